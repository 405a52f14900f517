//! The constant pool (JVMS 4.4): the names, descriptors, literals and symbolic references of one class.

use std::ops::Range;
use std::sync::Arc;

use super::error::require;
use super::{FormatError, Reader};

/// One entry. The `u16`s are indices of other entries, in the order in which the file has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Index 0, and the index after a `Long` or a `Double`.
    Unusable,
    Utf8(Text),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(u16),
    String(u16),
    Fieldref(u16, u16),
    Methodref(u16, u16),
    InterfaceMethodref(u16, u16),
    NameAndType(u16, u16),
    /// The reference kind (JVMS 5.4.3.5) and the member.
    MethodHandle(u8, u16),
    MethodType(u16),
    /// An index into `BootstrapMethods`, and a `NameAndType`.
    Dynamic(u16, u16),
    InvokeDynamic(u16, u16),
    Module(u16),
    Package(u16),
}

/// Where the characters of a `Utf8` entry are; [`ConstantPool::utf8`] reads them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text {
    start: u32,
    length: u16,
    /// Nearly all text is ASCII and is used where it lies. The rest has an index into `ConstantPool::decoded`.
    decoded: Option<u16>,
}

/// A `Fieldref`, `Methodref` or `InterfaceMethodref` with its indices followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    pub class_index: u16,
    pub class_name: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// The entries of one class. Asked for an entry of the wrong kind, an accessor gives empty text.
#[derive(Clone)]
pub struct ConstantPool {
    bytes: Arc<[u8]>,
    constants: Vec<Constant>,
    decoded: Vec<String>,
}

impl Constant {
    /// The specification's name for this kind of entry, without `CONSTANT_`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Utf8(..) => "Utf8",
            Self::Integer(..) => "Integer",
            Self::Float(..) => "Float",
            Self::Long(..) => "Long",
            Self::Double(..) => "Double",
            Self::Class(..) => "Class",
            Self::String(..) => "String",
            Self::Fieldref(..) => "Fieldref",
            Self::Methodref(..) => "Methodref",
            Self::InterfaceMethodref(..) => "InterfaceMethodref",
            Self::NameAndType(..) => "NameAndType",
            Self::MethodHandle(..) => "MethodHandle",
            Self::MethodType(..) => "MethodType",
            Self::Dynamic(..) => "Dynamic",
            Self::InvokeDynamic(..) => "InvokeDynamic",
            Self::Module(..) => "Module",
            Self::Package(..) => "Package",
            Self::Unusable => "Unusable",
        }
    }
}

impl ConstantPool {
    /// Reads the pool of the class file `bytes`, which starts at `offset`, and says where it ends.
    pub(super) fn read(bytes: &Arc<[u8]>, offset: usize) -> Result<(Self, usize), FormatError> {
        let reader = &mut Reader::within(bytes, offset..bytes.len());
        let count = usize::from(reader.u2()?);
        let mut constants = Vec::with_capacity(count);
        let mut decoded = Vec::new();
        constants.push(Constant::Unusable);
        while constants.len() < count {
            let constant = read_constant(reader, &mut decoded)?;
            constants.push(constant);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                constants.push(Constant::Unusable);
            }
        }
        require!(constants.len() == count, "Illegal constant pool size {count}");
        Ok((ConstantPool { bytes: bytes.clone(), constants, decoded }, reader.position()))
    }

    #[inline]
    pub(super) fn file_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's `constant_pool_count`: one more than the last index.
    pub fn len(&self) -> usize {
        self.constants.len()
    }

    /// Whether there is no usable entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 1
    }

    #[inline]
    pub fn get(&self, index: u16) -> Option<&Constant> {
        self.constants.get(usize::from(index))
    }

    /// The usable entries with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (u16, Constant)> {
        (0..=u16::MAX).zip(self.constants.iter().copied()).filter(|(_, entry)| !matches!(entry, Constant::Unusable))
    }

    /// The text of a `Utf8` entry. A lone surrogate, which a `str` cannot hold, becomes U+FFFD.
    #[inline]
    pub fn utf8(&self, index: u16) -> &str {
        match self.get(index) {
            Some(Constant::Utf8(Text { decoded: Some(decoded), .. })) => &self.decoded[usize::from(*decoded)],
            // SAFETY: `read_constant` found these bytes to be ASCII, and neither they nor the entry can change.
            Some(Constant::Utf8(text)) => unsafe { std::str::from_utf8_unchecked(&self.bytes[text.range()]) },
            _ => "",
        }
    }

    /// The exact `char`s of a `Utf8` entry, as a Java string holds them.
    pub fn utf16(&self, index: u16) -> Vec<u16> {
        decode(self.encoded(index))
    }

    /// The bytes of a `Utf8` entry, in modified UTF-8.
    pub fn encoded(&self, index: u16) -> &[u8] {
        match self.get(index) {
            Some(Constant::Utf8(text)) => &self.bytes[text.range()],
            _ => &[],
        }
    }

    /// The name in a `Class` entry, such as `java/lang/String` or `[I`.
    #[inline]
    pub fn class_name(&self, index: u16) -> &str {
        match self.get(index) {
            Some(&Constant::Class(name)) => self.utf8(name),
            _ => "",
        }
    }

    /// The name and the descriptor in a `NameAndType` entry.
    #[inline]
    pub fn name_and_type(&self, index: u16) -> (&str, &str) {
        match self.get(index) {
            Some(&Constant::NameAndType(name, descriptor)) => (self.utf8(name), self.utf8(descriptor)),
            _ => ("", ""),
        }
    }

    /// The field or method that an entry refers to. A dynamic constant or call site has no class.
    pub fn member(&self, index: u16) -> MemberRef<'_> {
        use Constant::{Fieldref, InterfaceMethodref, Methodref};
        let (class_index, name_and_type) = match self.get(index) {
            Some(&(Fieldref(class, rest) | Methodref(class, rest) | InterfaceMethodref(class, rest))) => (class, rest),
            Some(&(Constant::Dynamic(_, rest) | Constant::InvokeDynamic(_, rest))) => (0, rest),
            _ => (0, 0),
        };
        let (name, descriptor) = self.name_and_type(name_and_type);
        MemberRef { class_index, class_name: self.class_name(class_index), name, descriptor }
    }

    /// The bytes that each entry takes in the file, by index. An unusable index has an empty range.
    pub fn spans(&self) -> Vec<Range<usize>> {
        // The magic number, the two versions and the count come first.
        let mut end = 10;
        let span = |constant: &Constant| {
            use Constant::*;
            let start = end;
            end += match constant {
                Unusable => 0,
                Utf8(text) => 3 + usize::from(text.length),
                Class(_) | String(_) | MethodType(_) | Module(_) | Package(_) => 3,
                MethodHandle(..) => 4,
                Long(_) | Double(_) => 9,
                _ => 5,
            };
            start..end
        };
        self.constants.iter().map(span).collect()
    }
}

impl Text {
    #[inline]
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[inline]
fn read_constant(reader: &mut Reader, decoded: &mut Vec<String>) -> Result<Constant, FormatError> {
    Ok(match reader.u1()? {
        1 => {
            let length = reader.u2()?;
            let start = reader.position() as u32;
            let encoded = reader.take(length.into())?;
            let decoded = (!encoded.is_ascii()).then(|| {
                decoded.push(String::from_utf16_lossy(&decode(encoded)));
                (decoded.len() - 1) as u16
            });
            Constant::Utf8(Text { start, length, decoded })
        }
        3 => Constant::Integer(i32::from_be_bytes(reader.array()?)),
        4 => Constant::Float(f32::from_be_bytes(reader.array()?)),
        5 => Constant::Long(i64::from_be_bytes(reader.array()?)),
        6 => Constant::Double(f64::from_be_bytes(reader.array()?)),
        7 => Constant::Class(reader.u2()?),
        8 => Constant::String(reader.u2()?),
        9 => Constant::Fieldref(reader.u2()?, reader.u2()?),
        10 => Constant::Methodref(reader.u2()?, reader.u2()?),
        11 => Constant::InterfaceMethodref(reader.u2()?, reader.u2()?),
        12 => Constant::NameAndType(reader.u2()?, reader.u2()?),
        15 => Constant::MethodHandle(reader.u1()?, reader.u2()?),
        16 => Constant::MethodType(reader.u2()?),
        17 => Constant::Dynamic(reader.u2()?, reader.u2()?),
        18 => Constant::InvokeDynamic(reader.u2()?, reader.u2()?),
        19 => Constant::Module(reader.u2()?),
        20 => Constant::Package(reader.u2()?),
        tag => return Err(FormatError::Malformed(format!("Unknown constant tag {tag}"))),
    })
}

/// Splits the first `char` off modified UTF-8 (JVMS 4.4.7), or gives `None` if the bytes start with no `char`.
pub(super) fn split_char(encoded: &[u8]) -> Option<(u16, &[u8])> {
    let low = |byte: u8| u16::from(byte & 0x3f);
    match *encoded {
        [a @ 0x01..=0x7f, ref rest @ ..] => Some((a.into(), rest)),
        [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ref rest @ ..] => Some((low(a) << 6 | low(b), rest)),
        [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ref rest @ ..] => {
            Some((low(a & 0x0f) << 12 | low(b) << 6 | low(c), rest))
        }
        _ => None,
    }
}

fn decode(mut encoded: &[u8]) -> Vec<u16> {
    let mut chars = Vec::with_capacity(encoded.len());
    while let Some((char, rest)) = split_char(encoded) {
        chars.push(char);
        encoded = rest;
    }
    chars
}
