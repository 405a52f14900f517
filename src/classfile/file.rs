//! The `ClassFile` structure (JVMS 4.1). Parsing only finds where things are; attributes are decoded on demand.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::error::require;
use super::{Attribute, BootstrapMethod, ConstantPool, FormatError, Reader, check, flags};

/// The first four bytes of every class file.
pub const MAGIC: u32 = 0xCAFE_BABE;
/// The major version of Java 1.0.
pub const OLDEST_VERSION: u16 = 45;
/// The major version of Java 25.
pub const NEWEST_VERSION: u16 = 69;

/// A parsed class file, which owns its bytes. Each `u16` that is not a version or flags is a constant-pool index.
#[derive(Clone)]
pub struct ClassFile {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: ConstantPool,
    pub flags: u16,
    pub this_class: u16,
    /// 0 in `java.lang.Object`.
    pub super_class: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Vec<Attribute>,
    pub(super) bootstrap_methods: OnceLock<Vec<BootstrapMethod>>,
}

/// A field, a method or a record component.
#[derive(Clone, Debug)]
pub struct Member {
    pub flags: u16,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Vec<Attribute>,
    start: u32,
    end: u32,
}

impl ClassFile {
    /// Parses a class file and makes all the format checks of JVMS 4.8.
    pub fn parse(bytes: Arc<[u8]>) -> Result<ClassFile, FormatError> {
        let file = Self::parse_trusted(bytes)?;
        check::class(&file)?;
        Ok(file)
    }

    /// Parses a class of the library, or one that the VM made, and checks no more than its outline.
    pub fn parse_trusted(bytes: Arc<[u8]>) -> Result<ClassFile, FormatError> {
        require!(u32::try_from(bytes.len()).is_ok(), "A class file must be smaller than 4 GiB");
        let mut reader = Reader::new(&bytes);
        let magic = reader.u4()?;
        require!(magic == MAGIC, "Incompatible magic value {magic}: a class file starts with the bytes CA FE BA BE");
        let (minor, major) = (reader.u2()?, reader.u2()?);
        // Since Java 12, the minor version only marks preview features.
        if !(OLDEST_VERSION..=NEWEST_VERSION).contains(&major) || (major >= 56 && minor != 0) {
            return Err(FormatError::UnsupportedVersion { major, minor });
        }
        let (pool, pool_end) = ConstantPool::read(&bytes, reader.position())?;
        let mut reader = Reader::within(&bytes, pool_end..bytes.len());
        let file = ClassFile {
            minor_version: minor,
            major_version: major,
            pool,
            flags: reader.u2()?,
            this_class: reader.u2()?,
            super_class: reader.u2()?,
            interfaces: reader.table(Reader::u2)?,
            fields: reader.table(Member::read)?,
            methods: reader.table(Member::read)?,
            attributes: reader.table(Attribute::read)?,
            bootstrap_methods: OnceLock::new(),
        };
        require!(reader.remaining() == 0, "Extra bytes at the end of class file");
        Ok(file)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.pool.file_bytes()
    }

    /// The name in internal form, such as `java/lang/String`.
    pub fn name(&self) -> &str {
        self.pool.class_name(self.this_class)
    }

    pub fn super_name(&self) -> Option<&str> {
        (self.super_class != 0).then(|| self.pool.class_name(self.super_class))
    }

    pub fn is_interface(&self) -> bool {
        self.flags & flags::INTERFACE != 0
    }

    /// The flags that count for a method: whatever is written on `<clinit>`, it is just static (JVMS 4.6).
    pub fn method_flags(&self, method: &Member) -> u16 {
        if self.pool.utf8(method.name) == "<clinit>" { flags::STATIC } else { method.flags }
    }
}

impl std::fmt::Debug for ClassFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "ClassFile({})", self.name())
    }
}

impl Member {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Member, FormatError> {
        let start = reader.position() as u32;
        let flags = reader.u2()?;
        Ok(Member { flags, start, ..Self::read_component(reader)? })
    }

    /// A record component is laid out like a field without flags.
    #[inline]
    pub(super) fn read_component(reader: &mut Reader) -> Result<Member, FormatError> {
        Ok(Member {
            start: reader.position() as u32,
            flags: 0,
            name: reader.u2()?,
            descriptor: reader.u2()?,
            attributes: reader.table(Attribute::read)?,
            end: reader.position() as u32,
        })
    }

    /// The bytes that this member takes in the file.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
