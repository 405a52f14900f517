//! Annotations (JVMS 4.7.16), decoded for display. The VM hands them to the library as bytes.

use super::error::require;
use super::{FormatError, Reader};

/// How deep annotations and arrays may lie within each other.
pub const DEEPEST_ANNOTATION: usize = 100;

/// The `u16`s here and in [`ElementValue`] are constant-pool indices.
pub struct Annotation {
    pub descriptor: u16,
    pub elements: Vec<(u16, ElementValue)>,
}

pub enum ElementValue {
    /// The tag is a primitive type's descriptor, or `s` for a string.
    Constant(char, u16),
    Enum {
        descriptor: u16,
        name: u16,
    },
    Class(u16),
    Annotation(Annotation),
    Array(Vec<ElementValue>),
}

impl Annotation {
    pub fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Self::read_nested(reader, 0)
    }

    /// Reads the annotations of each parameter of a method.
    pub fn read_parameters(reader: &mut Reader) -> Result<Vec<Vec<Self>>, FormatError> {
        (0..reader.u1()?).map(|_| reader.table(Self::read)).collect()
    }

    fn read_nested(reader: &mut Reader, depth: usize) -> Result<Self, FormatError> {
        let element = |reader: &mut Reader| Ok((reader.u2()?, ElementValue::read_nested(reader, depth)?));
        Ok(Annotation { descriptor: reader.u2()?, elements: reader.table(element)? })
    }
}

impl ElementValue {
    pub fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Self::read_nested(reader, 0)
    }

    fn read_nested(reader: &mut Reader, depth: usize) -> Result<Self, FormatError> {
        require!(depth <= DEEPEST_ANNOTATION, "Annotations nest more than {DEEPEST_ANNOTATION} deep");
        Ok(match char::from(reader.u1()?) {
            tag @ ('B' | 'C' | 'D' | 'F' | 'I' | 'J' | 'S' | 'Z' | 's') => Self::Constant(tag, reader.u2()?),
            'e' => Self::Enum { descriptor: reader.u2()?, name: reader.u2()? },
            'c' => Self::Class(reader.u2()?),
            '@' => Self::Annotation(Annotation::read_nested(reader, depth + 1)?),
            '[' => Self::Array(reader.table(|reader| Self::read_nested(reader, depth + 1))?),
            tag => return Err(FormatError::Malformed(format!("Unknown annotation tag {tag:?}"))),
        })
    }
}
