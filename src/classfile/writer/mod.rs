//! Writing class files, for the assembler and for the classes that the VM generates.
//!
//! No call fails: the first fault is kept, and [`ClassWriter::finish`] reports it.

mod code;
mod pool;

pub use code::{CodeWriter, Label};
pub use pool::PoolWriter;

use super::{Handler, MAGIC};

/// Something that the class file format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("the constant pool is full: it has room for 65,534 entries")]
    PoolFull,
    #[error("a name or a string takes {0} bytes, and the limit is 65,535")]
    TextTooLong(usize),
    #[error("a table of the class file has {0} rows, and the limit is 65,535")]
    TableTooLong(usize),
    #[error("the method takes {0} bytes of code, and the limit is 65,535")]
    CodeTooLong(usize),
    #[error("the jump spans more than 32,767 bytes, which only goto_w and jsr_w can")]
    JumpTooFar { pc: usize },
    #[error("the jump at pc {pc} goes to a label that was never placed")]
    UnplacedLabel { pc: usize },
}

/// A class under construction.
#[derive(Clone)]
pub struct ClassWriter {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: PoolWriter,
    pub flags: u16,
    pub this_class: u16,
    pub super_class: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<MemberWriter>,
    pub methods: Vec<MemberWriter>,
    pub attributes: AttributeWriter,
}

/// A field or a method under construction.
#[derive(Clone)]
pub struct MemberWriter {
    pub flags: u16,
    pub name: u16,
    pub descriptor: u16,
    pub code: Option<MethodBody>,
    pub attributes: AttributeWriter,
}

/// The contents of a `Code` attribute.
#[derive(Clone)]
pub struct MethodBody {
    name: u16,
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: Vec<u8>,
    pub handlers: Vec<Handler>,
    pub attributes: AttributeWriter,
}

/// The attributes of a class, a member or a method's code. Their names are indices of `Utf8` entries.
#[derive(Clone, Default)]
pub struct AttributeWriter {
    single: Vec<(u16, Vec<u8>)>,
    /// Attributes that are a count and that many rows.
    tables: Vec<(u16, usize, Vec<u8>)>,
}

/// These numbers as `u2` items.
pub fn u2s(items: &[u16]) -> Vec<u8> {
    items.iter().flat_map(|item| item.to_be_bytes()).collect()
}

fn count(rows: usize) -> Result<[u8; 2], WriteError> {
    u16::try_from(rows).map(u16::to_be_bytes).map_err(|_| WriteError::TableTooLong(rows))
}

fn write_attribute(out: &mut Vec<u8>, name: u16, parts: &[&[u8]]) {
    out.extend(name.to_be_bytes());
    out.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    parts.iter().for_each(|part| out.extend_from_slice(part));
}

impl AttributeWriter {
    pub fn add(&mut self, name: u16, body: Vec<u8>) {
        self.single.push((name, body));
    }

    /// Adds rows to the table of this name, which the first call creates.
    pub fn add_rows(&mut self, name: u16, count: usize, rows: &[u8]) {
        match self.tables.iter_mut().find(|table| table.0 == name) {
            Some((_, total, bytes)) => {
                *total += count;
                bytes.extend_from_slice(rows);
            }
            None => self.tables.push((name, count, rows.to_vec())),
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) -> Result<(), WriteError> {
        self.write_after(None, out)
    }

    fn write_after(&self, first: Option<(u16, Vec<u8>)>, out: &mut Vec<u8>) -> Result<(), WriteError> {
        out.extend(count(usize::from(first.is_some()) + self.single.len() + self.tables.len())?);
        for (name, body) in first.iter().chain(&self.single) {
            write_attribute(out, *name, &[body]);
        }
        for (name, total, rows) in &self.tables {
            write_attribute(out, *name, &[&count(*total)?, rows]);
        }
        Ok(())
    }
}

impl MethodBody {
    fn attribute(&self) -> Result<(u16, Vec<u8>), WriteError> {
        let mut out = u2s(&[self.max_stack, self.max_locals]);
        out.extend((self.bytes.len() as u32).to_be_bytes());
        out.extend_from_slice(&self.bytes);
        out.extend(count(self.handlers.len())?);
        for row in &self.handlers {
            out.extend(u2s(&[row.start_pc, row.end_pc, row.handler_pc, row.catch_type]));
        }
        self.attributes.write(&mut out)?;
        Ok((self.name, out))
    }
}

impl MemberWriter {
    pub fn new(pool: &mut PoolWriter, flags: u16, name: &str, descriptor: &str) -> Self {
        let (name, descriptor) = (pool.utf8(name), pool.utf8(descriptor));
        MemberWriter { flags, name, descriptor, code: None, attributes: AttributeWriter::default() }
    }
}

impl ClassWriter {
    /// Names are in internal form, such as `java/lang/Object`.
    pub fn new(major_version: u16, flags: u16, name: &str, super_name: &str) -> Self {
        let mut pool = PoolWriter::default();
        ClassWriter {
            minor_version: 0,
            major_version,
            flags,
            this_class: pool.class(name),
            super_class: pool.class(super_name),
            pool,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: AttributeWriter::default(),
        }
    }

    pub fn interface(&mut self, name: &str) {
        self.interfaces.push(self.pool.class(name));
    }

    pub fn field(&mut self, flags: u16, name: &str, descriptor: &str) {
        self.fields.push(MemberWriter::new(&mut self.pool, flags, name, descriptor));
    }

    /// The class file as it stands.
    pub fn finish(&self) -> Result<Vec<u8>, WriteError> {
        let mut out = MAGIC.to_be_bytes().to_vec();
        out.extend(u2s(&[self.minor_version, self.major_version]));
        self.pool.write(&mut out)?;
        out.extend(u2s(&[self.flags, self.this_class, self.super_class]));
        out.extend(count(self.interfaces.len())?);
        out.extend(u2s(&self.interfaces));
        for members in [&self.fields, &self.methods] {
            out.extend(count(members.len())?);
            for member in members {
                out.extend(u2s(&[member.flags, member.name, member.descriptor]));
                let code = member.code.as_ref().map(MethodBody::attribute).transpose()?;
                member.attributes.write_after(code, &mut out)?;
            }
        }
        self.attributes.write_after(self.pool.bootstrap_attribute()?, &mut out)?;
        Ok(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classfile::{ClassFile, Opcode, Operand, Switch, flags};

    fn written(write: impl FnOnce(&mut CodeWriter)) -> Result<Vec<u8>, WriteError> {
        let mut class = ClassWriter::new(49, flags::SUPER, "A", "java/lang/Object");
        let mut code = CodeWriter::new(&mut class);
        write(&mut code);
        code.finish(flags::STATIC, "f", "()V", 4, 400);
        class.finish()
    }

    #[test]
    fn what_is_written_reads_back_in_its_shortest_form() {
        let bytes = written(|code| {
            let end = code.label();
            [-1, 127, 128, 32768].into_iter().for_each(|value| code.int(value));
            code.load("J", 3);
            code.store("[I", 4);
            code.load("Z", 300);
            code.lookup_switch(end, &[(7, end), (-7, end)]);
            code.place(end);
            code.return_value("V");
        });
        let file = ClassFile::parse(bytes.unwrap().into()).unwrap();
        let code: Vec<_> = file.code(&file.methods[0]).unwrap().instructions().map(Result::unwrap).collect();
        let names: Vec<_> = code.iter().map(|instruction| instruction.opcode.mnemonic()).collect();
        assert_eq!(names.join(" "), "iconst_m1 bipush sipush ldc lload_3 astore iload lookupswitch return");
        assert_eq!((code[6].wide, &code[6].operand), (true, &Operand::Local(300)));
        let end = code[8].pc;
        assert_eq!(
            code[7].operand,
            Operand::Switch(Box::new(Switch { default: end, cases: vec![(-7, end), (7, end)] }))
        );
    }

    #[test]
    fn faults_are_kept_until_the_end() {
        assert_eq!(written(|code| code.string(&[0; 40_000])), Err(WriteError::TextTooLong(80_000)));
        assert_eq!(
            written(|code| (0..70_000).for_each(|_| code.op(Opcode::Nop))),
            Err(WriteError::CodeTooLong(70_000))
        );
        let unplaced = written(|code| {
            let label = code.label();
            code.branch(Opcode::Goto, label);
        });
        assert_eq!(unplaced, Err(WriteError::UnplacedLabel { pc: 0 }));
    }
}
