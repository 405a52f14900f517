//! Attributes (JVMS 4.7), and the decoding of those of a class that the VM needs.

use std::ops::Range;

use super::{ClassFile, FormatError, Member, Reader};

/// Where an attribute lies in its file.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: u16,
    start: u32,
    length: u32,
}

/// An entry of `InnerClasses`. `outer` is 0 for a local class, and `name` for an anonymous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InnerClass {
    pub inner: u16,
    pub outer: u16,
    pub name: u16,
    pub flags: u16,
}

/// An entry of `BootstrapMethods`: a method handle and its static arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

impl Attribute {
    #[inline]
    pub fn read(reader: &mut Reader) -> Result<Attribute, FormatError> {
        let (name, length) = (reader.u2()?, reader.u4()?);
        let start = reader.position() as u32;
        reader.take(length as usize)?;
        Ok(Attribute { name, start, length })
    }

    /// The bytes after the name and the length.
    pub fn body(&self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }

    /// All its bytes in the file.
    pub fn span(&self) -> Range<usize> {
        self.body().start - 6..self.body().end
    }
}

impl InnerClass {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Ok(InnerClass { inner: reader.u2()?, outer: reader.u2()?, name: reader.u2()?, flags: reader.u2()? })
    }
}

impl BootstrapMethod {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Ok(BootstrapMethod { handle: reader.u2()?, arguments: reader.table(Reader::u2)? })
    }
}

impl ClassFile {
    /// Whether an attribute of this name has a meaning in this file's version (JVMS table 4.7-B).
    pub fn recognizes(&self, name: &str) -> bool {
        let since = match name {
            "PermittedSubclasses" => 61,
            "Record" => 60,
            "NestHost" | "NestMembers" => 55,
            "BootstrapMethods" => 51,
            "StackMapTable" => 50,
            "EnclosingMethod" | "Signature" | "LocalVariableTypeTable" | "AnnotationDefault" => 49,
            _ if name.ends_with("Annotations") => 49,
            _ => 45,
        };
        self.major_version >= since
    }

    /// A reader of an attribute's body.
    pub fn reader(&self, attribute: &Attribute) -> Reader<'_> {
        Reader::within(self.bytes(), attribute.body())
    }

    /// Readers of all the attributes with this name. A file that is older than the attribute has none.
    pub(super) fn readers(&self, attributes: &[Attribute], name: &str) -> impl Iterator<Item = Reader<'_>> {
        let named = move |attribute: &&Attribute| self.pool.utf8(attribute.name) == name && self.recognizes(name);
        attributes.iter().filter(named).map(|attribute| self.reader(attribute))
    }

    /// The body of the first attribute with this name.
    pub fn attribute(&self, attributes: &[Attribute], name: &str) -> Option<&[u8]> {
        let mut reader = self.readers(attributes, name).next()?;
        reader.take(reader.remaining()).ok()
    }

    fn decode<'a, T>(&'a self, name: &str, read: impl FnOnce(&mut Reader<'a>) -> Result<T, FormatError>) -> Option<T> {
        read(&mut self.readers(&self.attributes, name).next()?).ok()
    }

    pub fn source_file(&self) -> Option<&str> {
        self.decode("SourceFile", Reader::u2).map(|name| self.pool.utf8(name))
    }

    pub fn nest_host(&self) -> Option<u16> {
        self.decode("NestHost", Reader::u2)
    }

    pub fn nest_members(&self) -> Vec<u16> {
        self.decode("NestMembers", |reader| reader.table(Reader::u2)).unwrap_or_default()
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<u16>> {
        self.decode("PermittedSubclasses", |reader| reader.table(Reader::u2))
    }

    pub fn inner_classes(&self) -> Vec<InnerClass> {
        self.decode("InnerClasses", |reader| reader.table(InnerClass::read)).unwrap_or_default()
    }

    /// The `Class` around a local class, and the method's `NameAndType`, which is 0 in an initialiser.
    pub fn enclosing_method(&self) -> Option<(u16, u16)> {
        self.decode("EnclosingMethod", |reader| Ok((reader.u2()?, reader.u2()?)))
    }

    /// `None` unless the class is a record.
    pub fn record_components(&self) -> Option<Vec<Member>> {
        self.decode("Record", |reader| reader.table(Member::read_component))
    }

    pub fn bootstrap_methods(&self) -> &[BootstrapMethod] {
        let decode = || self.decode("BootstrapMethods", |reader| reader.table(BootstrapMethod::read));
        self.bootstrap_methods.get_or_init(|| decode().unwrap_or_default())
    }

    /// The bootstrap method that a `Dynamic` or `InvokeDynamic` entry of this file names.
    pub fn bootstrap_method(&self, index: u16) -> &BootstrapMethod {
        &self.bootstrap_methods()[usize::from(index)]
    }
}
