//! Which names and descriptors are legal (JVMS 4.2, 4.3).

use crate::classfile::error::require;
use crate::classfile::{FormatError, descriptor};

/// The rules for names in class files of one version.
#[derive(Clone, Copy)]
pub struct Names {
    pub version: u16,
}

impl Names {
    /// Before Java 5, every name had to be a Java identifier.
    fn is_unqualified(self, name: &str) -> bool {
        !name.is_empty()
            && if self.version < 49 {
                name.chars().all(is_identifier_part)
            } else {
                !name.contains(['.', ';', '[', '/'])
            }
    }

    fn starts_well(self, name: &str) -> bool {
        self.version >= 49 || !name.starts_with(|first: char| first.is_ascii_digit())
    }

    fn is_binary_name(self, name: &str) -> bool {
        // HotSpot lets a name in an old file start or end with a slash.
        let lenient = self.version < 49 && !name.is_empty() && !name.contains("//");
        self.starts_well(name) && name.split('/').all(|part| self.is_unqualified(part) || (lenient && part.is_empty()))
    }

    fn is_field_descriptor(self, text: &str) -> bool {
        let element = text.trim_start_matches('[');
        text.len() - element.len() <= 255
            && (matches!(element, "B" | "C" | "D" | "F" | "I" | "J" | "S" | "Z")
                || descriptor::class_name(element).is_some_and(|name| self.is_binary_name(name)))
    }

    fn is_method_descriptor(self, text: &str) -> bool {
        let Some(mut rest) = text.strip_prefix('(') else { return false };
        while let Some((parameter, after)) = descriptor::split_first(rest) {
            if !self.is_field_descriptor(parameter) {
                return false;
            }
            rest = after;
        }
        rest.strip_prefix(')').is_some_and(|result| result == "V" || self.is_field_descriptor(result))
    }

    pub fn class(self, name: &str) -> Result<(), FormatError> {
        let legal = if name.starts_with('[') { self.is_field_descriptor(name) } else { self.is_binary_name(name) };
        require!(legal && !name.ends_with('/'), "Illegal class name \"{name}\"");
        Ok(())
    }

    pub fn field_name(self, name: &str) -> Result<(), FormatError> {
        require!(self.starts_well(name) && self.is_unqualified(name), "Illegal field name \"{name}\"");
        Ok(())
    }

    pub fn field_type(self, name: &str, descriptor: &str) -> Result<(), FormatError> {
        require!(self.is_field_descriptor(descriptor), "Field \"{name}\" has illegal signature \"{descriptor}\"");
        Ok(())
    }

    pub fn method_type(self, descriptor: &str) -> Result<(), FormatError> {
        require!(self.is_method_descriptor(descriptor), "Illegal method signature \"{descriptor}\"");
        Ok(())
    }

    pub fn method_name(self, name: &str) -> Result<(), FormatError> {
        let ordinary = self.starts_well(name) && self.is_unqualified(name) && !name.contains(['<', '>']);
        require!(ordinary || matches!(name, "<init>" | "<clinit>"), "Illegal method name \"{name}\"");
        Ok(())
    }
}

/// Beyond ASCII this is a little more generous than `Character.isJavaIdentifierPart`.
fn is_identifier_part(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '$' | '\0') || !(char.is_ascii() || char.is_whitespace())
}
