//! Format checks of the predefined attributes (JVMS 4.7). Any other attribute is skipped.

use rustc_hash::FxHashSet;

use super::{Checked, Checker};
use crate::classfile::error::require;
use crate::classfile::{
    Attribute, BootstrapMethod, Code, InnerClass, LineNumber, LocalVariable, Member, Reader, descriptor, flags,
};

/// What an attribute is attached to.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Class,
    Field(&'a Member),
    Method { arguments: u16 },
    Code(&'a Code<'a>),
    Component,
}

/// The kinds of entry that `ldc` or a bootstrap method can be given.
const LOADABLE: &[&str] =
    &["Integer", "Float", "Long", "Double", "Class", "String", "MethodHandle", "MethodType", "Dynamic"];

impl<'a> Checker<'a> {
    pub(super) fn attributes(&self, owner: Owner, attributes: &[Attribute]) -> Checked {
        let mut seen = Vec::new();
        for attribute in attributes {
            let name = self.utf8(attribute.name).map_err(|error| error.within("the name of an attribute"))?;
            if !self.file.recognizes(name) {
                continue;
            }
            if is_unique(owner, name) {
                require!(!seen.contains(&name), "Multiple {name} attributes");
                seen.push(name);
            }
            self.attribute(owner, name, &mut self.file.reader(attribute))
                .map_err(|error| error.within(format_args!("the {name} attribute")))?;
        }
        require!(!(seen.contains(&"NestHost") && seen.contains(&"NestMembers")), "Both NestHost and NestMembers");
        Ok(())
    }

    fn attribute(&self, owner: Owner, name: &str, body: &mut Reader<'a>) -> Checked {
        let class = |body: &mut Reader| self.entry(body.u2()?, &["Class"]);
        match (owner, name) {
            (Owner::Class | Owner::Field(_) | Owner::Method { .. }, "Synthetic" | "Deprecated") => {}
            (Owner::Class | Owner::Field(_) | Owner::Method { .. } | Owner::Component, "Signature")
            | (Owner::Class, "SourceFile") => self.entry(body.u2()?, &["Utf8"])?,
            (Owner::Field(field), "ConstantValue") if field.flags & flags::STATIC != 0 => {
                self.constant_value(field, body.u2()?)?;
            }
            (Owner::Method { arguments }, "Code") => self.code(&Code::read(self.file, body)?, arguments)?,
            (Owner::Method { .. }, "Exceptions") | (Owner::Class, "NestMembers") => _ = body.table(class)?,
            (Owner::Method { .. }, "MethodParameters") => {
                let count = body.u1()?;
                body.take(4 * usize::from(count))?;
            }
            (Owner::Code(code), "LineNumberTable") => {
                for LineNumber { start_pc, .. } in body.table(LineNumber::read)? {
                    require!(usize::from(start_pc) < code.bytes.len(), "Invalid pc {start_pc}");
                }
            }
            (Owner::Code(code), "LocalVariableTable" | "LocalVariableTypeTable") => {
                for variable in body.table(LocalVariable::read)? {
                    self.local_variable(code, variable, name == "LocalVariableTable")?;
                }
            }
            (Owner::Class, "InnerClasses") => {
                self.inner_classes(&body.table(InnerClass::read)?)?;
                if self.version < 49 {
                    return Ok(());
                }
            }
            (Owner::Class, "EnclosingMethod") => {
                class(body)?;
                self.optional_entry(body.u2()?, "NameAndType")?;
            }
            (Owner::Class, "NestHost") => class(body)?,
            (Owner::Class, "PermittedSubclasses") => {
                require!(self.file.flags & flags::FINAL == 0, "Subclasses of a final class");
                body.table(class)?;
            }
            (Owner::Class, "BootstrapMethods") => {
                for method in body.table(BootstrapMethod::read)? {
                    self.entry(method.handle, &["MethodHandle"])?;
                    method.arguments.iter().try_for_each(|&argument| self.entry(argument, LOADABLE))?;
                }
            }
            (Owner::Class, "Record") => {
                for component in body.table(Member::read_component)? {
                    self.field_name_and_type(component.name, component.descriptor)?;
                    self.attributes(Owner::Component, &component.attributes)?;
                }
            }
            _ => return Ok(()),
        }
        require!(body.remaining() == 0, "{} bytes too many", body.remaining());
        Ok(())
    }

    fn optional_entry(&self, index: u16, kind: &str) -> Checked {
        if index == 0 { Ok(()) } else { self.entry(index, &[kind]) }
    }

    fn constant_value(&self, field: &Member, index: u16) -> Checked {
        let kind = match self.utf8(field.descriptor)? {
            "B" | "C" | "I" | "S" | "Z" => "Integer",
            "F" => "Float",
            "J" => "Long",
            "D" => "Double",
            other => {
                let name = descriptor::java_name(other);
                require!(other == "Ljava/lang/String;" || index == 0, "A constant of type {name}");
                "String"
            }
        };
        self.optional_entry(index, kind)
    }

    fn code(&self, code: &Code, arguments: u16) -> Checked {
        let (length, max_locals) = (code.bytes.len(), code.max_locals);
        require!((1..=65535).contains(&length), "Invalid method Code length {length}");
        require!(
            arguments <= max_locals,
            "Arguments can't fit into locals (they need .limit locals {arguments}, not {max_locals})"
        );
        for handler in &code.handlers {
            let (start, end, target) = (handler.start_pc, handler.end_pc, handler.handler_pc);
            require!(start < end && usize::from(end) <= length, "Illegal exception table range {start} to {end}");
            require!(usize::from(target) < length, "Illegal exception table handler {target}");
            self.optional_entry(handler.catch_type, "Class")?;
        }
        self.attributes(Owner::Code(code), &code.attributes)?;
        if self.version >= 49 { self.variables_are_distinct(code) } else { Ok(()) }
    }

    /// A row of `LocalVariableTypeTable` has a generic signature, which is not checked, in place of a descriptor.
    fn local_variable(&self, code: &Code, variable: LocalVariable, has_descriptor: bool) -> Checked {
        let (name, type_text) = (self.utf8(variable.name)?, self.utf8(variable.descriptor)?);
        let (start, slot) = (usize::from(variable.start_pc), variable.slot);
        let end = start + usize::from(variable.length);
        require!(start < code.bytes.len() && end <= code.bytes.len(), "Invalid range {start} to {end} of {name}");
        let width = if has_descriptor {
            self.field_name_and_type(variable.name, variable.descriptor)?;
            descriptor::width(type_text)
        } else {
            self.once("field", variable.name, || self.names.field_name(name))?;
            1
        };
        require!(slot.checked_add(width).is_some_and(|end| end <= code.max_locals), "Invalid slot {slot} of {name}");
        Ok(())
    }

    fn variables_are_distinct(&self, code: &Code) -> Checked {
        let key = |variable: LocalVariable| (variable.start_pc, variable.length, variable.name, variable.slot);
        let name = |variable: LocalVariable| self.file.pool.utf8(variable.name);
        let mut variables = FxHashSet::default();
        for variable in code.local_variables() {
            require!(variables.insert(key(variable)), "Duplicated LocalVariableTable entry '{}'", name(variable));
        }
        if self.file.attribute(&code.attributes, "LocalVariableTable").is_some() {
            for mut table in self.file.readers(&code.attributes, "LocalVariableTypeTable") {
                for generic in table.table(LocalVariable::read)? {
                    require!(
                        variables.remove(&key(generic)),
                        "LocalVariableTypeTable entry '{}' has no LocalVariableTable entry of its own",
                        name(generic)
                    );
                }
            }
        }
        Ok(())
    }

    fn inner_classes(&self, classes: &[InnerClass]) -> Checked {
        let mut seen = FxHashSet::default();
        for class in classes {
            let name = self.class(class.inner)?;
            self.optional_entry(class.outer, "Class")?;
            self.optional_entry(class.name, "Utf8")?;
            require!(!self.file.pool.class_name(class.outer).starts_with('['), "The outer class of {name} is an array");
            require!(class.inner != class.outer, "{name} is both outer and inner class");
            self.class_flags(class.flags)?;
            require!(seen.insert(class) || self.version < 49, "Duplicate entry for {name}");
        }
        Ok(())
    }
}

/// Whether the owner may have only one attribute of this name.
fn is_unique(owner: Owner, name: &str) -> bool {
    match name {
        "Signature"
        | "RuntimeVisibleAnnotations"
        | "RuntimeInvisibleAnnotations"
        | "RuntimeVisibleTypeAnnotations"
        | "RuntimeInvisibleTypeAnnotations" => !matches!(owner, Owner::Code(_)),
        "ConstantValue" => matches!(owner, Owner::Field(field) if field.flags & flags::STATIC != 0),
        "Code"
        | "MethodParameters"
        | "AnnotationDefault"
        | "RuntimeVisibleParameterAnnotations"
        | "RuntimeInvisibleParameterAnnotations" => matches!(owner, Owner::Method { .. }),
        "StackMapTable" => matches!(owner, Owner::Code(_)),
        "SourceFile"
        | "SourceDebugExtension"
        | "InnerClasses"
        | "EnclosingMethod"
        | "BootstrapMethods"
        | "NestHost"
        | "NestMembers"
        | "Record"
        | "PermittedSubclasses" => matches!(owner, Owner::Class),
        _ => false,
    }
}
