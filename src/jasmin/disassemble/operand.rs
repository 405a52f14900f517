//! Names and constants as the assembler reads them.

use super::{Disassembler, Written};
use crate::classfile::javap::REFERENCE_KINDS;
use crate::classfile::{Constant, FormatError};
use crate::jasmin::literal::{quoted, real};
use crate::jasmin::operand::DEEPEST_CONSTANT;
use crate::jasmin::statement::access_flag;

/// Words that have a meaning of their own in some place where a name can stand.
const KEYWORDS: [&str; 10] =
    ["", "{", "}", "all", "dynamic", "inner", "mandated", "methodhandle", "methodtype", "signature"];

/// A name, in single quotes if it would not read back without them.
pub(super) fn name(text: &str) -> String {
    let is_plain = !text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.' | '"' | '\'' | ';'))
        && !text.contains(|char: char| char.is_whitespace() || char.is_control() || matches!(char, ':' | '=' | '\\'))
        && !KEYWORDS.contains(&text)
        && access_flag(text).is_none();
    if is_plain { text.to_owned() } else { quoted(text.encode_utf16(), '\'') }
}

pub(super) fn method(path: &str, descriptor: &str) -> String {
    if path.contains('(') {
        format!("{} {}", name(path), name(descriptor))
    } else {
        name(&format!("{path}{descriptor}"))
    }
}

impl Disassembler<'_> {
    /// A field or a method. `implies_interface` is whether the instruction already says that it is an interface's.
    pub(super) fn member(&mut self, index: u16, implies_interface: bool) -> Written {
        let member = self.file.pool.member(index);
        let path = format!("{}/{}", member.class_name, member.name);
        match self.file.pool.get(index) {
            Some(Constant::Fieldref(..)) => self.put(format_args!("{} {}", name(&path), name(member.descriptor))),
            Some(Constant::InterfaceMethodref(..)) if !implies_interface => {
                self.put(format_args!("interface {}", method(&path, member.descriptor)))
            }
            _ => self.put(method(&path, member.descriptor)),
        }
    }

    /// An operand from the constant pool. `depth` is 0 unless it is an argument of a bootstrap method.
    pub(super) fn constant(&mut self, index: u16, depth: usize) -> Written {
        use Constant::*;
        let pool = &self.file.pool;
        // Only among arguments does a number have to say its own width.
        let suffix = |letter| if depth > 0 { letter } else { "" };
        match *pool.get(index).unwrap_or(&Unusable) {
            Integer(value) => self.put(value),
            Long(value) => self.put(format_args!("{value}{}", suffix("L"))),
            Float(value) => self.put(real(value)),
            Double(value) => self.put(real(value) + suffix("d")),
            String(text) => self.put(self.string(text)),
            Class(_) => self.put(self.class_name(index)),
            Fieldref(..) | Methodref(..) | InterfaceMethodref(..) => self.member(index, false),
            MethodType(text) => self.put(format_args!("methodtype {}", name(pool.utf8(text)))),
            MethodHandle(..) => self.put("methodhandle ").and_then(|()| self.method_handle(index)),
            Dynamic(bootstrap, rest) if depth <= DEEPEST_CONSTANT => {
                let (constant, descriptor) = pool.name_and_type(rest);
                self.put(format_args!("dynamic {} {}", name(constant), name(descriptor)))?;
                self.bootstrap(bootstrap, depth)
            }
            InvokeDynamic(bootstrap, rest) => {
                let (site, descriptor) = pool.name_and_type(rest);
                self.put(method(site, descriptor))?;
                self.bootstrap(bootstrap, depth)
            }
            _ => Err(FormatError::Malformed(format!("constant #{index} cannot be written as an operand"))),
        }
    }

    fn method_handle(&mut self, index: u16) -> Written {
        let Some(&Constant::MethodHandle(kind @ 1..=9, member)) = self.file.pool.get(index) else {
            return Err(FormatError::Malformed(format!("constant #{index} is not a method handle")));
        };
        self.put(format_args!("{} ", REFERENCE_KINDS[usize::from(kind) - 1]))?;
        self.member(member, kind == 9)
    }

    fn bootstrap(&mut self, index: u16, depth: usize) -> Written {
        let bootstrap = self.file.bootstrap_method(index);
        self.put(" {")?;
        self.line(depth + 2, "")?;
        self.method_handle(bootstrap.handle)?;
        for &argument in &bootstrap.arguments {
            self.line(depth + 2, "")?;
            self.constant(argument, depth + 1)?;
        }
        self.line(depth + 1, "}")
    }
}
