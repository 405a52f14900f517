//! A class file as Jasmin text that assembles to the same program. This file has the class and its members.

mod annotation;
mod code;
mod frames;
mod operand;

use std::fmt::Display;

use super::literal::quoted;
use crate::classfile::flags::{self, Location};
use crate::classfile::javap::LONGEST_TEXT;
use crate::classfile::{Attribute, ClassFile, Constant, FormatError, InnerClass, JASMIN_FILE, Member, Reader};
use operand::name;

type Written = Result<(), FormatError>;

struct Disassembler<'a> {
    file: &'a ClassFile,
    text: String,
}

/// Fails for code that cannot be decoded, and for text beyond [`LONGEST_TEXT`].
pub fn disassemble(file: &ClassFile) -> Result<String, FormatError> {
    let mut disassembler = Disassembler { file, text: String::new() };
    disassembler.class().map(|()| disassembler.text)
}

/// The access keywords, each followed by a space.
fn access(flags: u16, location: Location) -> String {
    let implied = if flags & flags::INTERFACE != 0 { flags::INTERFACE | flags::ABSTRACT } else { 0 };
    let keywords = flags::names(flags & !implied, location).filter(|&keyword| keyword != "super");
    keywords.map(|keyword| if keyword == "strict" { "fpstrict" } else { keyword }.to_owned() + " ").collect()
}

fn kind(flags: u16) -> &'static str {
    if flags & flags::INTERFACE != 0 { "interface" } else { "class" }
}

impl Disassembler<'_> {
    /// Adds to the current line.
    fn put(&mut self, text: impl Display) -> Written {
        self.text += &text.to_string();
        if self.text.len() > LONGEST_TEXT {
            return Err(FormatError::Malformed(format!("the Jasmin text is over {} MiB", LONGEST_TEXT >> 20)));
        }
        Ok(())
    }

    /// Starts a new line.
    fn line(&mut self, depth: usize, text: impl Display) -> Written {
        self.put(format_args!("\n{:indent$}{text}", "", indent = 4 * depth))
    }

    fn string(&self, index: u16) -> String {
        quoted(self.file.pool.utf16(index), '"')
    }

    fn class_name(&self, index: u16) -> String {
        name(self.file.pool.class_name(index))
    }

    fn class(&mut self) -> Written {
        let file = self.file;
        self.put(format_args!(".bytecode {}.{}", file.major_version, file.minor_version))?;
        if let Some(source) = file.source_file() {
            self.line(0, format_args!(".source {}", name(source)))?;
        }
        self.line(
            0,
            format_args!(".{} {}{}", kind(file.flags), access(file.flags, Location::Class), name(file.name())),
        )?;
        self.classes(0, ".super", (file.super_class != 0).then_some(file.super_class))?;
        self.classes(0, ".implements", file.interfaces.iter().copied())?;
        self.attributes(0, &file.attributes)?;
        if !file.fields.is_empty() {
            self.put('\n')?;
        }
        file.fields.iter().try_for_each(|field| self.field("field", field))?;
        file.methods.iter().try_for_each(|method| self.method(method))?;
        self.put('\n')
    }

    fn classes(&mut self, depth: usize, directive: &str, classes: impl IntoIterator<Item = u16>) -> Written {
        classes
            .into_iter()
            .try_for_each(|class| self.line(depth, format_args!("{directive} {}", self.class_name(class))))
    }

    fn field(&mut self, kind: &str, field: &Member) -> Written {
        let (file, pool) = (self.file, &self.file.pool);
        let [field_name, descriptor] = [field.name, field.descriptor].map(|text| name(pool.utf8(text)));
        self.line(0, format_args!(".{kind} {}{field_name} {descriptor}", access(field.flags, Location::Field)))?;
        let value = file.attribute(&field.attributes, "ConstantValue").and_then(|body| Reader::new(body).u2().ok());
        // The JVM neither checks nor uses the value of a field that is not static.
        if let Some(value) = value.filter(|&value| value != 0 && field.flags & flags::STATIC != 0) {
            self.put(" = ")?;
            self.constant(value, 0)?;
        }
        let before = self.text.len();
        self.attributes(1, &field.attributes)?;
        if self.text.len() > before { self.line(0, format_args!(".end {kind}")) } else { Ok(()) }
    }

    fn method(&mut self, method: &Member) -> Written {
        let pool = &self.file.pool;
        let signature = operand::method(pool.utf8(method.name), pool.utf8(method.descriptor));
        self.line(0, format_args!("\n.method {}{signature}", access(method.flags, Location::Method)))?;
        self.attributes(1, &method.attributes)?;
        if let Some(code) = self.file.code(method) {
            self.code(method, &code)?;
        }
        self.line(0, ".end method")
    }

    /// `depth` is 0 for the class's own.
    fn attributes(&mut self, depth: usize, attributes: &[Attribute]) -> Written {
        for attribute in attributes {
            let name = self.file.pool.utf8(attribute.name);
            let body = &mut self.file.reader(attribute);
            let is_written = self.file.recognizes(name)
                && (self.common_attribute(depth, name, body)? || (depth == 0 && self.class_attribute(name, body)?));
            if !is_written {
                self.line(depth, format_args!("; The attribute {} is left out.", quoted(name.encode_utf16(), '"')))?;
            }
        }
        Ok(())
    }

    fn common_attribute(&mut self, depth: usize, name: &str, body: &mut Reader) -> Result<bool, FormatError> {
        match name {
            "Code" | "ConstantValue" => {}
            "Signature" => self.line(depth, format_args!(".signature {}", self.string(body.u2()?)))?,
            "Deprecated" => self.line(depth, ".deprecated")?,
            "Exceptions" => self.classes(depth, ".throws", body.table(Reader::u2)?)?,
            "MethodParameters" => (0..body.u1()?).try_for_each(|_| self.parameter(body.u2()?, body.u2()?))?,
            _ => return self.annotations(depth, name, body),
        }
        Ok(true)
    }

    fn parameter(&mut self, parameter: u16, flags: u16) -> Written {
        let mandated = if flags & flags::MANDATED != 0 { "mandated " } else { "" };
        let parameter = if parameter == 0 { String::new() } else { name(self.file.pool.utf8(parameter)) };
        self.line(1, format!(".parameter {}{mandated}{parameter}", access(flags, Location::Field)).trim_end())
    }

    fn class_attribute(&mut self, name: &str, body: &mut Reader) -> Result<bool, FormatError> {
        let file = self.file;
        match name {
            "SourceFile" | JASMIN_FILE | "BootstrapMethods" => {}
            "NestHost" => self.classes(0, ".nesthost", file.nest_host())?,
            "NestMembers" => self.classes(0, ".nestmember", file.nest_members())?,
            "PermittedSubclasses" => self.classes(0, ".permits", file.permitted_subclasses().unwrap_or_default())?,
            "InnerClasses" => file.inner_classes().into_iter().try_for_each(|class| self.inner(class))?,
            "SourceDebugExtension" => {
                let text = String::from_utf8_lossy(body.take(body.remaining())?);
                self.line(0, format_args!(".debug {}", quoted(text.encode_utf16(), '"')))?;
            }
            "EnclosingMethod" => {
                let (class, method) = (body.u2()?, body.u2()?);
                let (method_name, descriptor) = file.pool.name_and_type(method);
                let place = match file.pool.get(method) {
                    Some(Constant::NameAndType(..)) => {
                        operand::method(&format!("{}/{method_name}", file.pool.class_name(class)), descriptor)
                    }
                    _ => self.class_name(class),
                };
                self.line(0, format_args!(".enclosing method {place}"))?;
            }
            "Record" => {
                self.line(0, ".record")?;
                file.record_components()
                    .iter()
                    .flatten()
                    .try_for_each(|component| self.field("component", component))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn inner(&mut self, class: InnerClass) -> Written {
        self.line(0, format_args!(".inner {} {}", kind(class.flags), access(class.flags, Location::InnerClass)))?;
        if class.name != 0 {
            self.put(name(self.file.pool.utf8(class.name)) + " ")?;
        }
        self.put(format_args!("inner {}", self.class_name(class.inner)))?;
        if class.outer == 0 { Ok(()) } else { self.put(format_args!(" outer {}", self.class_name(class.outer))) }
    }
}
