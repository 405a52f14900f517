//! Format checking (JVMS 4.8): everything that must hold of a class file before its code is even looked at.
//!
//! Where the specification and HotSpot differ, these checks follow HotSpot, so that the same files load.

mod attributes;
mod constants;
mod names;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::error::require;
use super::flags::*;
use super::{ClassFile, FormatError, Member, descriptor};
use attributes::Owner;
pub use names::Names;

type Checked = Result<(), FormatError>;

struct Checker<'a> {
    file: &'a ClassFile,
    version: u16,
    names: Names,
    /// The `Utf8` entries already found legal, each with the role in which it was.
    legal: RefCell<FxHashSet<(&'static str, u16)>>,
}

pub(super) fn class(file: &ClassFile) -> Checked {
    let version = file.major_version;
    let checker = Checker { file, version, names: Names { version }, legal: RefCell::default() };
    checker.class_flags(file.flags)?;
    checker.constants()?;
    checker.header()?;
    checker.members("field", &file.fields, Checker::field)?;
    checker.members("method", &file.methods, Checker::method)?;
    checker.attributes(Owner::Class, &file.attributes)
}

fn at_most_one_visibility(flags: u16) -> bool {
    (flags & (PUBLIC | PRIVATE | PROTECTED)).count_ones() <= 1
}

impl Checker<'_> {
    /// Checks a text once in each role, however many entries share it.
    fn once(&self, role: &'static str, index: u16, check: impl FnOnce() -> Checked) -> Checked {
        if self.legal.borrow_mut().insert((role, index)) { check() } else { Ok(()) }
    }

    fn field_name_and_type(&self, name: u16, descriptor: u16) -> Checked {
        let (name_text, descriptor_text) = (self.utf8(name)?, self.utf8(descriptor)?);
        self.once("field", name, || self.names.field_name(name_text))?;
        self.once("field type", descriptor, || self.names.field_type(name_text, descriptor_text))
    }

    fn method_name_and_type(&self, name: u16, descriptor: u16) -> Checked {
        let (name_text, descriptor_text) = (self.utf8(name)?, self.utf8(descriptor)?);
        self.once("method", name, || self.names.method_name(name_text))?;
        self.once("method type", descriptor, || self.names.method_type(descriptor_text))
    }

    /// These flags if the file is of `version` or later, else none: earlier versions gave them no meaning.
    fn since(&self, version: u16, flags: u16) -> u16 {
        if self.version >= version { flags } else { 0 }
    }

    fn class_flags(&self, flags: u16) -> Checked {
        require!(flags & self.since(53, MODULE) == 0, "This is a module declaration, not a class");
        let legal = if flags & INTERFACE != 0 {
            let required = self.since(50, ABSTRACT);
            flags & required == required && flags & (FINAL | self.since(49, SUPER | ENUM)) == 0
        } else {
            flags & (ABSTRACT | FINAL) != ABSTRACT | FINAL && flags & self.since(49, ANNOTATION) == 0
        };
        require!(legal, "Illegal class modifiers {flags:#06x}");
        Ok(())
    }

    fn header(&self) -> Checked {
        let file = self.file;
        let named = |index, role: &str| {
            let name = self.class(index).map_err(|error| error.within(role))?;
            require!(!name.starts_with('['), "The array type {name} cannot be {role}");
            Ok(name)
        };
        if named(file.this_class, "this class")? != "java/lang/Object" || file.super_class != 0 {
            let parent = named(file.super_class, "the superclass")?;
            require!(
                !file.is_interface() || parent == "java/lang/Object",
                "Interfaces must have java.lang.Object as superclass"
            );
        }
        let mut seen = FxHashSet::default();
        for &interface in &file.interfaces {
            let name = named(interface, "an interface")?;
            require!(seen.insert(name), "Duplicate interface name \"{name}\"");
        }
        Ok(())
    }

    fn members(&self, kind: &str, members: &[Member], check: fn(&Self, &Member) -> Checked) -> Checked {
        let pool = &self.file.pool;
        let mut seen = FxHashSet::default();
        for member in members {
            let (name, descriptor) = (pool.utf8(member.name), pool.utf8(member.descriptor));
            check(self, member).map_err(|error| error.within(format_args!("{kind} {name}")))?;
            require!(
                seen.insert((pool.encoded(member.name), pool.encoded(member.descriptor))),
                "Duplicate {kind} name \"{name}\" with signature \"{descriptor}\""
            );
        }
        Ok(())
    }

    fn field(&self, field: &Member) -> Checked {
        self.field_name_and_type(field.name, field.descriptor)?;
        let flags = field.flags;
        let legal = if self.file.is_interface() {
            let required = PUBLIC | STATIC | FINAL;
            flags & (required | VOLATILE | TRANSIENT | self.since(49, ENUM)) == required
        } else {
            flags & (FINAL | VOLATILE) != FINAL | VOLATILE
        };
        require!(legal && at_most_one_visibility(flags), "Illegal field modifiers {flags:#06x}");
        self.attributes(Owner::Field(field), &field.attributes)
    }

    fn method(&self, method: &Member) -> Checked {
        self.method_name_and_type(method.name, method.descriptor)?;
        let (name, descriptor) = (self.utf8(method.name)?, self.utf8(method.descriptor)?);
        require!(
            !name.starts_with('<') || descriptor::return_type(descriptor) == "V",
            "An initialiser must return V, but has the signature \"{descriptor}\""
        );
        if name == "<clinit>" {
            require!(
                self.version < 51 || (method.flags & STATIC != 0 && descriptor == "()V"),
                "A class initialiser must be static and take no arguments"
            );
        } else {
            require!(name != "<init>" || !self.file.is_interface(), "An interface cannot have a constructor");
            require!(self.legal_method_flags(name, method.flags), "Illegal method modifiers {:#06x}", method.flags);
        }
        let flags = self.file.method_flags(method);
        let arguments = descriptor::parameter_slots(descriptor).saturating_add((flags & STATIC == 0).into());
        require!(arguments <= 255, "Too many arguments ({arguments} slots, where the limit is 255)");
        self.attributes(Owner::Method { arguments }, &method.attributes)?;
        let has_code = self.file.attribute(&method.attributes, "Code").is_some();
        if flags & (ABSTRACT | NATIVE) == 0 {
            require!(has_code, "Absent Code attribute, though it is neither native nor abstract,");
        } else {
            require!(!has_code, "Code attribute, though it is native or abstract,");
        }
        Ok(())
    }

    fn legal_method_flags(&self, name: &str, flags: u16) -> bool {
        let none = |forbidden: u16| flags & forbidden == 0;
        // Since Java 17 all arithmetic is strict, and the flag means nothing.
        let strict = if self.version < 61 { STRICT } else { 0 };
        let abstract_is_legal =
            none(ABSTRACT) || none(FINAL | NATIVE | PRIVATE | STATIC | self.since(49, SYNCHRONIZED | strict));
        if !self.file.is_interface() {
            let not_on_constructors = STATIC | FINAL | SYNCHRONIZED | NATIVE | ABSTRACT | self.since(49, BRIDGE);
            at_most_one_visibility(flags) && abstract_is_legal && (name != "<init>" || none(not_on_constructors))
        } else if self.version >= 52 {
            none(PUBLIC) != none(PRIVATE) && none(PROTECTED | FINAL | NATIVE | SYNCHRONIZED) && abstract_is_legal
        } else {
            let forbidden = STATIC | FINAL | NATIVE | self.since(49, PRIVATE | PROTECTED | SYNCHRONIZED | STRICT);
            !none(PUBLIC) && !none(ABSTRACT) && none(forbidden)
        }
    }
}
