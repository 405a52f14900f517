//! Format checks of the constant pool (JVMS 4.4).

use super::{Checked, Checker};
use crate::classfile::error::require;
use crate::classfile::pool::split_char;
use crate::classfile::{Constant, FormatError, descriptor};

impl<'a> Checker<'a> {
    /// Requires that the entry at `index` is of one of these kinds.
    pub(super) fn entry(&self, index: u16, kinds: &[&str]) -> Checked {
        let found = self.file.pool.get(index).map_or("missing", Constant::kind);
        require!(kinds.contains(&found), "Constant #{index} is {found} where {} is needed", kinds.join(" or "));
        Ok(())
    }

    pub(super) fn utf8(&self, index: u16) -> Result<&'a str, FormatError> {
        self.entry(index, &["Utf8"]).map(|()| self.file.pool.utf8(index))
    }

    pub(super) fn class(&self, index: u16) -> Result<&'a str, FormatError> {
        self.entry(index, &["Class"]).map(|()| self.file.pool.class_name(index))
    }

    pub(super) fn constants(&self) -> Checked {
        // Links are checked first, so that the second pass can follow them.
        for check in [Self::links, Self::meaning] {
            for (index, constant) in self.file.pool.iter() {
                check(self, index, constant).map_err(|error| error.within(format_args!("constant #{index}")))?;
            }
        }
        Ok(())
    }

    fn links(&self, index: u16, constant: Constant) -> Checked {
        use Constant::*;
        let since = match constant {
            MethodHandle(..) | MethodType(_) | InvokeDynamic(..) => 51,
            Dynamic(..) => 55,
            _ => 45,
        };
        require!(self.version >= since, "{} needs class file version {since}, not {}", constant.kind(), self.version);
        match constant {
            Unusable | Integer(_) | Float(_) | Long(_) | Double(_) => Ok(()),
            Utf8(_) => self.encoding(self.file.pool.encoded(index)),
            Class(text) | String(text) | MethodType(text) => self.entry(text, &["Utf8"]),
            NameAndType(name, descriptor) => self.entry(name, &["Utf8"]).and(self.entry(descriptor, &["Utf8"])),
            Fieldref(class, rest) | Methodref(class, rest) | InterfaceMethodref(class, rest) => {
                self.entry(class, &["Class"]).and(self.entry(rest, &["NameAndType"]))
            }
            MethodHandle(1..=4, field) => self.entry(field, &["Fieldref"]),
            MethodHandle(6 | 7, method) if self.version >= 52 => {
                self.entry(method, &["Methodref", "InterfaceMethodref"])
            }
            MethodHandle(5..=8, method) => self.entry(method, &["Methodref"]),
            MethodHandle(9, method) => self.entry(method, &["InterfaceMethodref"]),
            MethodHandle(kind, _) => Err(FormatError::Malformed(format!("Bad method handle kind {kind}"))),
            Dynamic(bootstrap, rest) | InvokeDynamic(bootstrap, rest) => {
                let count = self.file.bootstrap_methods().len();
                require!(usize::from(bootstrap) < count, "Missing bootstrap method {bootstrap}");
                self.entry(rest, &["NameAndType"])
            }
            Module(_) | Package(_) => Err(FormatError::Malformed(format!("Misplaced {}", constant.kind()))),
        }
    }

    fn encoding(&self, mut encoded: &[u8]) -> Checked {
        while let Some((char, rest)) = split_char(encoded) {
            let shortest = match char {
                0x01..=0x7f => 1,
                0x00 | 0x80..=0x7ff => 2,
                _ => 3,
            };
            // Compilers before Java 1.4 sometimes used more bytes than a character needs.
            if encoded.len() - rest.len() > shortest && self.version > 47 {
                break;
            }
            encoded = rest;
        }
        require!(encoded.is_empty(), "Illegal UTF8 string");
        Ok(())
    }

    fn meaning(&self, _index: u16, constant: Constant) -> Checked {
        use Constant::*;
        let pool = &self.file.pool;
        match constant {
            Class(name) => self.once("class", name, || self.names.class(pool.utf8(name)))?,
            MethodType(text) => self.once("method type", text, || self.names.method_type(pool.utf8(text)))?,
            NameAndType(name, descriptor) if pool.utf8(descriptor).starts_with('(') => {
                self.method_name_and_type(name, descriptor)?;
            }
            NameAndType(name, descriptor) => self.field_name_and_type(name, descriptor)?,
            Fieldref(_, rest) | Dynamic(_, rest) => {
                let (name, descriptor) = pool.name_and_type(rest);
                require!(!descriptor.starts_with('('), "Field \"{name}\" has illegal signature \"{descriptor}\"");
            }
            Methodref(_, rest) | InterfaceMethodref(_, rest) | InvokeDynamic(_, rest) => {
                let (name, descriptor) = pool.name_and_type(rest);
                require!(descriptor.starts_with('('), "Method \"{name}\" has illegal signature \"{descriptor}\"");
                if matches!(constant, Methodref(..)) && name.starts_with('<') {
                    require!(name == "<init>", "Bad method name \"{name}\"");
                    require!(descriptor::return_type(descriptor) == "V", "<init> must return V, not {descriptor}");
                }
            }
            MethodHandle(kind @ 5..=8, method) => {
                let name = pool.member(method).name;
                require!((name == "<init>") == (kind == 8), "A method handle of kind {kind} cannot name {name}");
            }
            _ => {}
        }
        Ok(())
    }
}
