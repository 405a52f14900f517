//! The `Code` attribute (JVMS 4.7.3) and the debugging tables inside it.

use super::{Attribute, ClassFile, DecodeError, FormatError, Instruction, Member, Reader};

/// The body of a method.
#[derive(Clone)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: &'a [u8],
    /// Where `bytes` starts in the file.
    pub offset: usize,
    pub handlers: Vec<Handler>,
    pub attributes: Vec<Attribute>,
    file: &'a ClassFile,
}

/// A row of the exception table. `end_pc` is exclusive, and a `catch_type` of 0 catches everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start_pc: u16,
    pub end_pc: u16,
    pub handler_pc: u16,
    pub catch_type: u16,
}

/// A row of `LineNumberTable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber {
    pub start_pc: u16,
    pub line: u16,
}

/// A row of `LocalVariableTable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    pub start_pc: u16,
    pub length: u16,
    pub name: u16,
    pub descriptor: u16,
    pub slot: u16,
}

impl ClassFile {
    /// `None` for an abstract or native method.
    pub fn code(&self, method: &Member) -> Option<Code<'_>> {
        Code::read(self, &mut self.readers(&method.attributes, "Code").next()?).ok()
    }
}

impl<'a> Code<'a> {
    pub(super) fn read(file: &'a ClassFile, reader: &mut Reader<'a>) -> Result<Self, FormatError> {
        let (max_stack, max_locals, length) = (reader.u2()?, reader.u2()?, reader.u4()?);
        Ok(Code {
            max_stack,
            max_locals,
            offset: reader.position(),
            bytes: reader.take(length as usize)?,
            handlers: reader.table(Handler::read)?,
            attributes: reader.table(Attribute::read)?,
            file,
        })
    }

    /// The instructions in order. Only unverified code can give an error, which is then the last item.
    pub fn instructions(&self) -> impl Iterator<Item = Result<Instruction, DecodeError>> + use<'a> {
        let (bytes, mut pc) = (self.bytes, 0);
        std::iter::from_fn(move || {
            let decoded = (pc < bytes.len()).then(|| Instruction::decode(bytes, pc))?;
            pc = decoded.as_ref().map_or(bytes.len(), |instruction| instruction.next_pc as usize);
            Some(decoded)
        })
    }

    /// The rows of every table of this name: a method may have several.
    fn rows<T>(&self, name: &str, read: fn(&mut Reader) -> Result<T, FormatError>) -> impl Iterator<Item = T> {
        self.file.readers(&self.attributes, name).flat_map(move |mut reader| {
            let count = reader.u2().unwrap_or(0);
            (0..count).map_while(move |_| read(&mut reader).ok())
        })
    }

    pub fn line_numbers(&self) -> impl Iterator<Item = LineNumber> {
        self.rows("LineNumberTable", LineNumber::read)
    }

    /// The source line of the instruction at `pc`. The rows may be in any order.
    pub fn line_at(&self, pc: u16) -> Option<u16> {
        let mut nearest: Option<LineNumber> = None;
        for row in self.line_numbers().filter(|row| row.start_pc <= pc) {
            if row.start_pc == pc {
                return Some(row.line);
            }
            if nearest.is_none_or(|nearest| nearest.start_pc <= row.start_pc) {
                nearest = Some(row);
            }
        }
        nearest.map(|row| row.line)
    }

    pub fn local_variables(&self) -> Vec<LocalVariable> {
        self.rows("LocalVariableTable", LocalVariable::read).collect()
    }
}

impl Handler {
    fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Ok(Handler { start_pc: reader.u2()?, end_pc: reader.u2()?, handler_pc: reader.u2()?, catch_type: reader.u2()? })
    }

    /// Whether this row guards the instruction at `pc`.
    pub fn covers(&self, pc: u16) -> bool {
        (self.start_pc..self.end_pc).contains(&pc)
    }
}

impl LineNumber {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Ok(LineNumber { start_pc: reader.u2()?, line: reader.u2()? })
    }
}

impl LocalVariable {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        let (start_pc, length) = (reader.u2()?, reader.u2()?);
        Ok(LocalVariable { start_pc, length, name: reader.u2()?, descriptor: reader.u2()?, slot: reader.u2()? })
    }
}
