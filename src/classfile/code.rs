//! The `Code` attribute (JVMS 4.7.3) and the debugging tables inside it.

use super::{Attribute, ClassFile, DecodeError, FormatError, Instruction, Member, Reader};

/// Where `.source` or `.line` claims the standard attributes for a compiler's input, the assembler describes the Jasmin
/// text in attributes of its own. This one is laid out like `SourceFile`.
pub const JASMIN_FILE: &str = "JasminFile";
/// Laid out like `LineNumberTable`.
pub const JASMIN_LINES: &str = "JasminLines";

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
    /// The file that tools show and errors point into: the Jasmin text of an assembled class, else the source file.
    pub fn written_file(&self) -> Option<&str> {
        let name = self.readers(&self.attributes, JASMIN_FILE).next().and_then(|mut body| body.u2().ok());
        name.map(|name| self.pool.utf8(name)).or_else(|| self.source_file())
    }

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

    /// The same code with another `max_stack` and `max_locals`.
    pub fn with_limits(self, max_stack: u16, max_locals: u16) -> Self {
        Code { max_stack, max_locals, ..self }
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

    /// The source line of the instruction at `pc`, as a stack trace gives it.
    pub fn line_at(&self, pc: u16) -> Option<u16> {
        nearest_line(self.line_numbers(), pc)
    }

    /// The lines of the text that the user wrote: see [`ClassFile::written_file`].
    pub fn written_lines(&self) -> impl Iterator<Item = LineNumber> {
        let assembled = self.file.attribute(&self.file.attributes, JASMIN_FILE).is_some();
        self.rows(if assembled { JASMIN_LINES } else { "LineNumberTable" }, LineNumber::read)
    }

    /// The line of [`ClassFile::written_file`] that has the instruction at `pc`.
    pub fn written_line_at(&self, pc: u16) -> Option<u16> {
        nearest_line(self.written_lines(), pc)
    }

    pub fn local_variables(&self) -> Vec<LocalVariable> {
        self.rows("LocalVariableTable", LocalVariable::read).collect()
    }

    /// The rows of `LocalVariableTypeTable`, whose `descriptor` is a generic signature.
    pub fn generic_variables(&self) -> impl Iterator<Item = LocalVariable> {
        self.rows("LocalVariableTypeTable", LocalVariable::read)
    }
}

/// The rows may be in any order.
fn nearest_line(rows: impl Iterator<Item = LineNumber>, pc: u16) -> Option<u16> {
    let mut nearest: Option<LineNumber> = None;
    for row in rows.filter(|row| row.start_pc <= pc) {
        if row.start_pc == pc {
            return Some(row.line);
        }
        if nearest.is_none_or(|nearest| nearest.start_pc <= row.start_pc) {
            nearest = Some(row);
        }
    }
    nearest.map(|row| row.line)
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
