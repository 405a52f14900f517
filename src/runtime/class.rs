//! What never changes about a loaded class: its place in the hierarchy, its fields and its methods.

use std::sync::{Arc, OnceLock};

use super::*;
use crate::classfile::{ClassFile, Constant, Member, descriptor, flags};
use crate::verify::Flow;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug, PartialOrd, Ord)]
pub struct ClassId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug, PartialOrd, Ord)]
pub struct MethodId(pub u32);

/// A field, by its class and its index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FieldId(pub ClassId, pub u16);

impl ClassId {
    /// The classes that every VM starts with have fixed numbers.
    pub const OBJECT: ClassId = ClassId(0);
    pub const CLONEABLE: ClassId = ClassId(1);
    pub const SERIALIZABLE: ClassId = ClassId(2);

    pub const fn primitive(ty: Type) -> ClassId {
        ClassId(3 + ty as u32)
    }

    /// The class of an array of a primitive type, or `Object[]`.
    pub const fn array(element: Type) -> ClassId {
        ClassId(12 + if matches!(element, Type::Reference) { 8 } else { element as u32 })
    }
}

/// A class file and what has been worked out from it. Every VM in the process shares it.
pub struct Parsed {
    pub file: Arc<ClassFile>,
    bodies: Box<[OnceLock<Box<Body>>]>,
}

impl Parsed {
    pub fn new(file: ClassFile) -> Arc<Parsed> {
        Arc::new(Parsed { bodies: file.methods.iter().map(|_| OnceLock::new()).collect(), file: Arc::new(file) })
    }

    #[inline]
    pub fn body(&self, method: u16) -> &Body {
        self.bodies[method as usize].get_or_init(|| {
            let member = &self.file.methods[method as usize];
            let marked_hidden = has_annotation(&self.file, member, "Ljdk/internal/vm/annotation/Hidden;");
            Box::new(Body { flow: Flow::of(&self.file, member).expect("verified code"), marked_hidden })
        })
    }
}

/// Looks among the leading annotations without elements, which is where the library's marks for the VM are.
fn has_annotation(file: &ClassFile, member: &Member, descriptor: &str) -> bool {
    let Some([_, _, annotations @ ..]) = file.attribute(&member.attributes, "RuntimeVisibleAnnotations") else {
        return false;
    };
    let marks = annotations.chunks_exact(4).take_while(|annotation| annotation[2..] == [0, 0]);
    let mut names = marks.map(|annotation| u16::from_be_bytes([annotation[0], annotation[1]]));
    names.any(|index| matches!(file.pool.get(index), Some(Constant::Utf8(..))) && file.pool.utf8(index) == descriptor)
}

/// The decoded code of a method.
pub struct Body {
    pub flow: Flow,
    /// The library asks, with `@Hidden`, that stack traces leave this method out.
    marked_hidden: bool,
}

/// Where a class came from, which decides how far it is trusted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    /// The class library, and the classes that it defines for itself.
    Library,
    /// The program's class path.
    Program,
    /// Bytes that running code handed to a class loader.
    Defined,
    /// Written by the VM for a call site.
    Generated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Instance,
    Array { component: ClassId, element: Type },
    Primitive(Type),
}

/// How an instance holds its `referent`, if it is a `java.lang.ref.Reference`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Strong,
    Soft,
    Weak,
    Phantom,
}

pub struct Class {
    pub id: ClassId,
    /// In internal form: `java/lang/String`, `[I`, `int`.
    pub name: Box<str>,
    pub flags: u16,
    pub loader: LoaderId,
    pub origin: Origin,
    pub shape: Shape,
    /// A hidden class cannot be found by name, and stack traces leave it out.
    pub hidden: bool,
    /// For a hidden class, a class whose nest it joins.
    pub nest: Option<ClassId>,
    pub parsed: Option<Arc<Parsed>>,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// Every interface that it implements, however indirectly, each after its own superinterfaces.
    pub all_interfaces: Vec<ClassId>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// Where the fields of an instance end, and those of a subclass begin.
    pub fields_end: usize,
    /// The offsets of an instance's reference fields, inherited ones included.
    pub references: Vec<u32>,
    pub strength: Strength,
    /// It overrides `Object.finalize`, outside the library.
    pub has_finalizer: bool,
}

pub struct Field {
    pub id: FieldId,
    pub flags: u16,
    pub ty: Type,
    /// From the start of the object or, for a static field, of [`MethodArea::statics`].
    pub offset: usize,
    pub(super) parsed: Arc<Parsed>,
}

pub struct Method {
    pub id: MethodId,
    pub class: ClassId,
    /// Its place among the methods of its class file.
    pub index: u16,
    pub flags: u16,
    /// The Rust function that implements it, or stands in for its bytecode.
    pub native: Option<&'static Native>,
    pub parsed: Arc<Parsed>,
}

/// What fields and methods have in common.
macro_rules! member_accessors {
    () => {
        pub fn file(&self) -> &Arc<ClassFile> {
            &self.parsed.file
        }

        pub fn name(&self) -> &str {
            self.file().pool.utf8(self.member().name)
        }

        pub fn descriptor(&self) -> &str {
            self.file().pool.utf8(self.member().descriptor)
        }

        pub fn attribute(&self, name: &str) -> Option<&[u8]> {
            self.file().attribute(&self.member().attributes, name)
        }

        /// Whether it has any of these access flags.
        pub fn is(&self, flags: u16) -> bool {
            self.flags & flags != 0
        }
    };
}

impl Field {
    member_accessors!();

    pub fn member(&self) -> &Member {
        &self.parsed.file.fields[self.id.1 as usize]
    }
}

impl Method {
    member_accessors!();

    pub fn member(&self) -> &Member {
        &self.parsed.file.methods[self.index as usize]
    }

    pub fn has_code(&self) -> bool {
        !self.is(flags::NATIVE | flags::ABSTRACT)
    }

    /// The code of a method that has some, in a class that has been verified or is trusted.
    pub fn body(&self) -> &Body {
        self.parsed.body(self.index)
    }

    pub fn has_annotation(&self, descriptor: &str) -> bool {
        has_annotation(self.file(), self.member(), descriptor)
    }

    /// The slots that its arguments take, with the receiver's.
    pub fn argument_slots(&self) -> usize {
        descriptor::parameter_slots(self.descriptor()) as usize + usize::from(!self.is(flags::STATIC))
    }

    pub fn return_type(&self) -> Type {
        match self.descriptor().as_bytes() {
            [.., b')', letter] => Type::of_letter(*letter),
            _ => Type::Reference,
        }
    }

    pub fn line_at(&self, pc: u16) -> Option<u16> {
        self.file().code(self.member())?.line_at(pc)
    }

    /// Whether it takes any arguments at all, as `MethodHandle.invoke` does (JVMS 2.9.3).
    pub fn is_signature_polymorphic(&self) -> bool {
        self.is(flags::NATIVE)
            && self.is(flags::VARARGS)
            && matches!(self.file().name(), "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle")
    }
}

impl Class {
    /// The class file of a class that is neither an array nor primitive.
    pub fn file(&self) -> &Arc<ClassFile> {
        &self.parsed.as_ref().expect("a class with a class file").file
    }

    pub fn is(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn is_interface(&self) -> bool {
        self.is(flags::INTERFACE)
    }

    /// Trusted code is neither verified nor checked for access.
    pub fn is_trusted(&self) -> bool {
        matches!(self.origin, Origin::Library | Origin::Generated)
    }

    pub fn package(&self) -> &str {
        package_of(&self.name)
    }

    /// What `Class.getName` returns.
    pub fn binary_name(&self) -> String {
        let name = self.name.replace('/', ".");
        if self.hidden { format!("{name}/0x{:016x}", self.id.0) } else { name }
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Instance => format!("L{};", self.name),
            Shape::Array { .. } => self.name.to_string(),
            Shape::Primitive(ty) => ty.descriptor().to_string(),
        }
    }

    /// The type of a variable of this class.
    pub fn value_type(&self) -> Type {
        if let Shape::Primitive(ty) = self.shape { ty } else { Type::Reference }
    }

    /// For an array class, the type of its elements.
    pub fn element(&self) -> Option<Type> {
        if let Shape::Array { element, .. } = self.shape { Some(element) } else { None }
    }

    pub fn component(&self) -> Option<ClassId> {
        if let Shape::Array { component, .. } = self.shape { Some(component) } else { None }
    }

    /// One of its own methods, which are numbered in a row.
    #[inline]
    pub fn method(&self, id: MethodId) -> &Method {
        &self.methods[(id.0 - self.methods[0].id.0) as usize]
    }

    pub fn declared_method(&self, name: &str, descriptor: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name() == name && method.descriptor() == descriptor)
    }

    /// Its first method of this name, for the VM's own classes, which overload nothing.
    pub fn method_named(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name() == name)
    }

    pub fn declared_field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name() == name)
    }

    pub fn instance_size(&self) -> usize {
        self.fields_end.next_multiple_of(8)
    }

    #[inline(always)]
    pub(super) fn size_of(&self, heap: &Heap, object: Ref) -> usize {
        self.element().map_or(self.instance_size(), |element| array_size(element.size(), heap.length(object)))
    }

    /// Shows `visit` the offset of each reference in an instance. `length` matters for arrays only.
    #[inline(always)]
    pub fn reference_offsets(&self, length: usize, mut visit: impl FnMut(usize)) {
        if self.element() == Some(Type::Reference) {
            (0..length).for_each(|index| visit(ELEMENTS + index * Ref::SIZE));
        } else {
            self.references.iter().for_each(|&offset| visit(offset as usize));
        }
    }

    /// Whether stack traces leave out the frames of `method`, one of this class's.
    pub fn hides(&self, method: &Method) -> bool {
        // `java` reflects without a native, so the one that does it here stays out of sight.
        let marked =
            || if method.has_code() { method.body().marked_hidden } else { self.name.ends_with("$NativeAccessor") };
        self.hidden || self.origin == Origin::Library && marked()
    }
}

pub fn package_of(class_name: &str) -> &str {
    class_name.rsplit_once('/').map_or("", |(package, _)| package)
}
