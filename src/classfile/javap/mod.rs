//! A class file as text, exactly as `javap -v -p` of Java 25 prints it. This file has the class and its members.

mod annotations;
mod attributes;
mod code;
mod constants;
mod printer;
mod signature;

pub use annotations::annotated_type;
pub use code::{instruction, primitive_name};
pub use constants::{REFERENCE_KINDS, constant, java_number, reference_kind};
pub use printer::LONGEST_TEXT;

use super::flags::{self, Location};
use super::{Attribute, ClassFile, FormatError, Member};
use printer::{Printed, Printer};
use signature::{ClassSignature, MethodSignature};

/// The whole class. javap's first lines, which give the file's path, date and checksum, are left out.
pub fn class(file: &ClassFile) -> Result<String, FormatError> {
    Printer::run(file, Printer::class)
}

/// One method with its code.
pub fn method(file: &ClassFile, method: &Member) -> Result<String, FormatError> {
    Printer::run(file, |out| out.method(method))
}

/// One attribute. `owner` is the method, if it is a method's.
pub fn attribute(file: &ClassFile, attribute: &Attribute, owner: Option<&Member>) -> Result<String, FormatError> {
    Printer::run(file, |out| out.attributes(&[*attribute], owner))
}

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

/// The flags that are keywords of Java, each followed by a space.
fn modifiers(flags: u16, location: Location) -> String {
    let implied = if flags & flags::INTERFACE != 0 { flags::ABSTRACT } else { 0 };
    let keyword = |name| match name {
        "super" | "bridge" | "varargs" | "interface" | "synthetic" | "annotation" | "enum" => String::new(),
        "strict" => "strictfp ".to_owned(),
        _ => format!("{name} "),
    };
    flags::names(flags & !implied, location).map(keyword).collect()
}

fn generic_signature<'a>(file: &'a ClassFile, attributes: &[Attribute]) -> Option<&'a str> {
    file.readers(attributes, "Signature").next()?.u2().ok().map(|index| file.pool.utf8(index))
}

fn class_names(file: &ClassFile, indices: &[u16]) -> Vec<String> {
    indices.iter().map(|&index| dotted(file.pool.class_name(index))).collect()
}

/// The class's first line in Java, such as `public class A extends B`.
pub fn class_declaration(file: &ClassFile) -> String {
    let (kind, implements) = if file.is_interface() { ("interface", "extends") } else { ("class", "implements") };
    let (parameters, parent, interfaces) =
        match generic_signature(file, &file.attributes).and_then(ClassSignature::parse) {
            Some(generic) => (generic.type_parameters, Some(generic.superclass), generic.interfaces.join(", ")),
            None => {
                let parent = file.super_name().filter(|&name| name != "java/lang/Object").map(dotted);
                (String::new(), parent, class_names(file, &file.interfaces).join(","))
            }
        };
    let mut text = format!("{}{kind} {}{parameters}", modifiers(file.flags, Location::Class), dotted(file.name()));
    if let Some(parent) = parent.filter(|_| !file.is_interface()) {
        text += &format!(" extends {parent}");
    }
    if !interfaces.is_empty() {
        text += &format!(" {implements} {interfaces}");
    }
    text
}

/// A field or a record component in Java, such as `private int count`.
pub fn field_declaration(file: &ClassFile, field: &Member) -> String {
    let generic = generic_signature(file, &field.attributes).and_then(signature::field);
    let java_type = generic.or_else(|| signature::field(file.pool.utf8(field.descriptor))).unwrap_or_default();
    format!("{}{java_type} {}", modifiers(field.flags, Location::Field), file.pool.utf8(field.name))
}

/// A method's first line in Java, such as `static int add(int, int)`.
pub fn method_declaration(file: &ClassFile, method: &Member) -> String {
    let name = file.pool.utf8(method.name);
    let generic = generic_signature(file, &method.attributes).and_then(MethodSignature::parse);
    let signature = generic.or_else(|| MethodSignature::parse(file.pool.utf8(method.descriptor))).unwrap_or_default();
    let mut text = modifiers(method.flags, Location::Method);
    let is_default = file.method_flags(method) & (flags::ABSTRACT | flags::STATIC | flags::PRIVATE) == 0;
    if file.is_interface() && is_default {
        text += "default ";
    }
    if !signature.type_parameters.is_empty() {
        text += &format!("{} ", signature.type_parameters);
    }
    let mut parameters = signature.parameters.join(", ");
    if let Some(brackets) = parameters.rfind("[]").filter(|_| method.flags & flags::VARARGS != 0) {
        parameters.replace_range(brackets..brackets + 2, "...");
    }
    text += &match name {
        "<init>" => format!("{}({parameters})", dotted(file.name())),
        "<clinit>" => "{}".to_owned(),
        _ => format!("{} {name}({parameters})", signature.result),
    };
    if let Some(mut exceptions) = file.readers(&method.attributes, "Exceptions").next() {
        let erased = class_names(file, &exceptions.table(super::Reader::u2).unwrap_or_default());
        text += &format!(" throws {}", if signature.throws.is_empty() { erased } else { signature.throws }.join(", "));
    }
    text
}

impl Printer<'_> {
    /// javap complains of flags that mean nothing where they are, as on the classes that jlink makes. This gives them.
    fn stray_flags(&mut self, flags: u16, location: Location) -> Result<u16, FormatError> {
        let stray = flags::NAMES.iter().filter(|row| row.2.contains(&location)).fold(flags, |rest, row| rest & !row.0);
        if stray != 0 {
            let (place, release) = (format!("{location:?}").to_uppercase(), self.file.major_version - 44);
            let problem = format!("Unmatched bit position {stray:#x} for location {place}");
            self.error(format_args!("Access Flags: {problem} for class file format RELEASE_{release}"))?;
        }
        Ok(stray)
    }

    fn flags(&mut self, flags: u16, location: Location) -> Printed {
        let stray = self.stray_flags(flags, location)?;
        let named = flags::names(flags, location).map(|name| format!("ACC_{}", name.to_uppercase()));
        let unnamed = (0..16).rev().map(|bit| stray & 1 << bit).filter(|&bit| bit != 0).map(|bit| format!("{bit:#x}"));
        self.line(format_args!("flags: ({flags:#06x}) {}", named.chain(unnamed).collect::<Vec<_>>().join(", ")))
    }

    fn class(&mut self) -> Printed {
        let file = self.file;
        if let Some(source) = file.source_file() {
            self.indented(1, |out| out.line(format_args!("Compiled from \"{source}\"")))?;
        }
        self.stray_flags(file.flags, Location::Class)?;
        self.line(class_declaration(file))?;
        self.indented(1, Self::header)?;
        self.section("Constant pool:", Self::constant_pool)?;
        self.section("{", |out| {
            for field in &file.fields {
                out.section(field_declaration(file, field) + ";", |out| out.member(field, Location::Field))?;
                out.line("")?;
            }
            for (number, method) in file.methods.iter().enumerate() {
                if number > 0 {
                    out.line("")?;
                }
                out.method(method)?;
            }
            Ok(())
        })?;
        self.line("}")?;
        self.attributes(&file.attributes, None)
    }

    fn header(&mut self) -> Printed {
        let file = self.file;
        self.line(format_args!("minor version: {}", file.minor_version))?;
        self.line(format_args!("major version: {}", file.major_version))?;
        self.flags(file.flags, Location::Class)?;
        self.commented(format_args!("this_class: #{}", file.this_class), file.name())?;
        match file.super_name() {
            Some(name) => self.commented(format_args!("super_class: #{}", file.super_class), name)?,
            None => self.line("super_class: #0")?,
        }
        let (interfaces, fields, methods) = (file.interfaces.len(), file.fields.len(), file.methods.len());
        let attributes = file.attributes.len();
        self.line(format_args!(
            "interfaces: {interfaces}, fields: {fields}, methods: {methods}, attributes: {attributes}"
        ))
    }

    fn method(&mut self, method: &Member) -> Printed {
        self.section(method_declaration(self.file, method) + ";", |out| out.member(method, Location::Method))
    }

    fn member(&mut self, member: &Member, location: Location) -> Printed {
        self.line(format_args!("descriptor: {}", self.file.pool.utf8(member.descriptor)))?;
        self.flags(member.flags, location)?;
        self.attributes(&member.attributes, (location == Location::Method).then_some(member))
    }
}
