//! Verification types (JVMS 4.10.1.2): which can stand for which, and what two have in common.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::error::Verified;
use super::{VerifyError, explain};
use crate::classfile::{ClassFile, descriptor, flags};

/// How many words of frames may be copied and compared for any class; a larger file is given more.
const BASE_BUDGET: usize = 1 << 28;

/// The type of one word of a frame. `boolean`, `byte`, `char` and `short` are all `Int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Nothing usable: a slot that was never set, or the second word of a long or a double.
    Top,
    /// Like `Top`, but because paths disagreed. The number finds the record of where they did.
    Conflict(u32),
    Int,
    Float,
    Long,
    Double,
    Null,
    /// A class, an interface or an array.
    Object(Name),
    /// What the `new` at this node made, until its constructor has run.
    Uninitialized(u32),
    UninitializedThis,
    /// What `jsr` pushed for this subroutine call.
    ReturnAddress(u32),
}

/// A name as a `Class` entry has it, interned so that types are small and compare quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name(u32);

const OBJECT: Name = Name(0);

impl Type {
    pub const OBJECT: Type = Type::Object(OBJECT);

    /// The type for a letter of a descriptor or of the opcode table. Any reference is just an `Object`.
    pub fn of_letter(letter: u8) -> Type {
        match letter {
            b'B' | b'C' | b'I' | b'S' | b'Z' => Type::Int,
            b'F' => Type::Float,
            b'J' => Type::Long,
            b'D' => Type::Double,
            _ => Type::OBJECT,
        }
    }

    pub fn width(self) -> usize {
        if matches!(self, Type::Long | Type::Double) { 2 } else { 1 }
    }

    pub fn is_uninitialized(self) -> bool {
        matches!(self, Type::Uninitialized(_) | Type::UninitializedThis)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Type::Null | Type::Object(_)) || self.is_uninitialized()
    }
}

type Loader<'a> = &'a mut dyn FnMut(&str) -> Option<Arc<ClassFile>>;

type Guess<'a> = &'a mut dyn FnMut(&str, &str) -> String;

/// The names that one class's code uses, and what has been learnt of the classes behind them.
pub(super) struct Types<'a> {
    pub file: &'a ClassFile,
    /// `None` if names are erased, which makes every class `Object`.
    names: Option<IndexSet<Rc<str>, FxBuildHasher>>,
    loader: Option<Loader<'a>>,
    /// Without a loader, this may say what two classes merge to.
    guess: Option<Guess<'a>>,
    loaded: FxHashMap<Name, Arc<ClassFile>>,
    budget: usize,
}

impl<'a> Types<'a> {
    /// Types that do not tell one class from another.
    pub fn erased(file: &'a ClassFile) -> Self {
        Types { file, names: None, loader: None, guess: None, loaded: FxHashMap::default(), budget: usize::MAX }
    }

    /// Types with names, but no knowledge of other classes: two different ones have only `Object` in common.
    pub fn named(file: &'a ClassFile) -> Self {
        let names = Some(IndexSet::from_iter([Rc::from("java/lang/Object")]));
        Types { names, budget: BASE_BUDGET + 64 * file.bytes().len(), ..Self::erased(file) }
    }

    pub fn guessed(file: &'a ClassFile, guess: Guess<'a>) -> Self {
        Types { guess: Some(guess), ..Self::named(file) }
    }

    pub fn checked(file: &'a ClassFile, loader: Loader<'a>) -> Self {
        Types { loader: Some(loader), ..Self::named(file) }
    }

    /// Counts work, so that no class keeps the verifier busy for long.
    pub fn charge(&mut self, words: usize) -> Verified {
        self.budget = self.budget.checked_sub(words).ok_or_else(|| explain::too_complex("slots and branches"))?;
        Ok(())
    }

    fn intern(&mut self, name: &str) -> Name {
        let Some(names) = &mut self.names else { return OBJECT };
        self.budget = self.budget.saturating_sub(name.len() / 8);
        Name(names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0) as u32)
    }

    pub fn text(&self, name: Name) -> &str {
        self.names.as_ref().map_or("java/lang/Object", |names| &names[name.0 as usize])
    }

    /// The type of a class or an array, named as in a `Class` entry.
    pub fn object(&mut self, name: &str) -> Type {
        Type::Object(self.intern(name))
    }

    pub fn of_descriptor(&mut self, field: &str) -> Type {
        match descriptor::class_name(field) {
            Some(name) => self.object(name),
            None => Type::of_letter(field.bytes().next().unwrap_or_default()),
        }
    }

    pub fn array_of(&mut self, class: &str) -> Type {
        self.object(&format!("[{}", descriptor::of_class(class)))
    }

    /// The descriptor of an array's components.
    pub fn component_descriptor(&self, array: Type) -> Option<&str> {
        let Type::Object(name) = array else { return None };
        self.text(name).strip_prefix('[')
    }

    /// The type of the components of an array of references.
    pub fn component(&mut self, array: Name) -> Option<Name> {
        let name = descriptor::class_name(self.text(array).strip_prefix('[')?)?.to_owned();
        Some(self.intern(&name))
    }

    fn is_array(&self, name: Name) -> bool {
        self.text(name).starts_with('[')
    }

    /// Whether every array implements this interface (JLS 4.10.3).
    fn is_array_interface(&self, name: Name) -> bool {
        matches!(self.text(name), "java/lang/Cloneable" | "java/io/Serializable")
    }

    fn class(&mut self, name: Name) -> Verified<&ClassFile> {
        if self.text(name) == self.file.name() {
            return Ok(self.file);
        }
        if !self.loaded.contains_key(&name) {
            let text = self.text(name).to_owned();
            // `verify_class` reports the loader's own error in place of this one.
            let class = self.loader.as_mut().and_then(|load| load(&text));
            self.loaded.insert(name, class.ok_or_else(|| VerifyError::new(0, format!("{text} cannot be loaded")))?);
        }
        Ok(&self.loaded[&name])
    }

    /// A class and its superclasses, nearest first.
    fn lineage(&mut self, class: Name) -> Verified<IndexSet<Name, FxBuildHasher>> {
        let mut lineage = IndexSet::default();
        let mut next = Some(class);
        // A circular hierarchy is for the loader to refuse; here it only must not loop.
        while let Some(name) = next.filter(|&name| lineage.insert(name) && name != OBJECT) {
            self.charge(32)?;
            let parent = self.class(name)?.super_name().map(str::to_owned);
            next = parent.map(|parent| self.intern(&parent));
        }
        Ok(lineage)
    }

    /// Whether `name` is a superclass of the class being verified.
    pub fn is_superclass(&mut self, name: &str) -> Verified<bool> {
        let (this, name) = (self.intern(self.file.name()), self.intern(name));
        Ok(name != this && self.lineage(this)?.contains(&name))
    }

    /// The class that declares a member which `class` has or inherits, if that member is protected.
    pub fn protected_owner(&mut self, class: &str, name: &str, descriptor: &str) -> Verified<Option<String>> {
        let class = self.intern(class);
        for ancestor in self.lineage(class)? {
            let file = self.class(ancestor)?;
            let members = if descriptor.starts_with('(') { &file.methods } else { &file.fields };
            let (pool, count) = (&file.pool, members.len());
            if let Some(member) =
                members.iter().find(|m| pool.utf8(m.name) == name && pool.utf8(m.descriptor) == descriptor)
            {
                return Ok((member.flags & flags::PROTECTED != 0).then(|| file.name().to_owned()));
            }
            self.charge(count)?;
        }
        Ok(None)
    }

    /// Whether a value of type `from` may be used as a `to`.
    #[inline]
    pub fn is_assignable(&mut self, from: Type, to: Type) -> Verified<bool> {
        match (from, to) {
            (_, Type::Top) | (Type::Null, Type::Object(_)) => Ok(true),
            (Type::Object(from), Type::Object(to)) => self.is_subtype(from, to),
            _ => Ok(from == to),
        }
    }

    fn is_subtype(&mut self, from: Name, to: Name) -> Verified<bool> {
        if from == to || to == OBJECT {
            return Ok(true);
        }
        if self.is_array(to) {
            self.charge(self.text(from).len() + self.text(to).len())?;
            return match (self.component(from), self.component(to)) {
                (Some(from), Some(to)) => self.is_subtype(from, to),
                _ => Ok(false),
            };
        }
        let to_interface = self.class(to)?.is_interface();
        if self.is_array(from) {
            // HotSpot's old verifier takes an array of a primitive type for an `Object`, so old code may rely on that.
            let passes_for_object = self.file.major_version <= 50 && self.component(from).is_none();
            return Ok(self.is_array_interface(to) || (to_interface && passes_for_object));
        }
        // The verifier lets any object pass for an interface. `invokeinterface` checks it when it runs.
        Ok(to_interface || self.lineage(from)?.contains(&to))
    }

    /// The most exact type that both can stand for (JVMS 4.10.2.2), if they have one.
    #[inline]
    pub fn merge(&mut self, a: Type, b: Type) -> Verified<Option<Type>> {
        Ok(match (a, b) {
            _ if a == b => Some(a),
            (Type::Null, object @ Type::Object(_)) | (object @ Type::Object(_), Type::Null) => Some(object),
            (Type::Object(a), Type::Object(b)) => Some(Type::Object(self.common_supertype(a, b)?)),
            _ => None,
        })
    }

    fn common_supertype(&mut self, a: Name, b: Name) -> Verified<Name> {
        if a == b {
            return Ok(a);
        }
        self.charge(self.text(a).len() + self.text(b).len())?;
        if let (Some(a), Some(b)) = (self.component(a), self.component(b)) {
            let common = self.common_supertype(a, b)?;
            return Ok(self.intern(&format!("[{}", descriptor::of_class(self.text(common)))));
        }
        if self.is_array(a) || self.is_array(b) {
            return Ok([a, b].into_iter().find(|&name| self.is_array_interface(name)).unwrap_or(OBJECT));
        }
        if a == OBJECT || b == OBJECT {
            return Ok(OBJECT);
        }
        if self.loader.is_none() {
            let [a, b] = [a, b].map(|name| self.text(name).to_owned());
            let guess = self.guess.as_mut().map(|guess| guess(&a, &b));
            return Ok(guess.map_or(OBJECT, |name| self.intern(&name)));
        }
        let of_a = self.lineage(a)?;
        Ok(self.lineage(b)?.into_iter().find(|name| of_a.contains(name)).unwrap_or(OBJECT))
    }
}
