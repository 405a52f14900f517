//! Encoding instructions (JVMS 6.5), with jumps to labels that may be placed later.

use super::{AttributeWriter, ClassWriter, MemberWriter, MethodBody, WriteError};
use crate::classfile::{Format, Opcode, descriptor};

/// A place in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

/// An offset that is filled in once every label has its place.
struct Jump {
    from: usize,
    at: usize,
    wide: bool,
    to: Label,
}

/// The code of one method.
pub struct CodeWriter<'a> {
    pub class: &'a mut ClassWriter,
    bytes: Vec<u8>,
    labels: Vec<Option<usize>>,
    jumps: Vec<Jump>,
}

/// Loads, stores and returns each come as a run of five opcodes: int, long, float, double, reference.
fn typed(first: Opcode, descriptor: &str) -> Opcode {
    let offset = match descriptor {
        "B" | "C" | "I" | "S" | "Z" => 0,
        "J" => 1,
        "F" => 2,
        "D" => 3,
        _ => 4,
    };
    Opcode::ALL[first as usize + offset]
}

impl<'a> CodeWriter<'a> {
    pub fn new(class: &'a mut ClassWriter) -> Self {
        CodeWriter { class, bytes: Vec::new(), labels: Vec::new(), jumps: Vec::new() }
    }

    /// Where the next instruction will be.
    pub fn pc(&self) -> usize {
        self.bytes.len()
    }

    pub fn op(&mut self, opcode: Opcode) {
        self.bytes.push(opcode as u8);
    }

    /// An opcode, and its operands as they are in the file.
    pub fn op_with(&mut self, opcode: Opcode, operands: &[u8]) {
        self.op(opcode);
        self.bytes.extend_from_slice(operands);
    }

    /// An instruction that names a constant. `ldc` becomes `ldc_w` if the index needs two bytes.
    pub fn pool_op(&mut self, opcode: Opcode, index: u16) {
        match (opcode, index.to_be_bytes()) {
            (Opcode::Ldc, [0, low]) => self.op_with(opcode, &[low]),
            (Opcode::Ldc, bytes) => self.op_with(Opcode::LdcW, &bytes),
            (_, bytes) => self.op_with(opcode, &bytes),
        }
    }

    /// Pushes an int with the shortest instruction that can.
    pub fn int(&mut self, value: i32) {
        match value {
            -1..=5 => self.op(Opcode::ALL[(Opcode::Iconst0 as i32 + value) as usize]),
            -128..=127 => self.op_with(Opcode::Bipush, &[value as u8]),
            -32768..=32767 => self.op_with(Opcode::Sipush, &(value as i16).to_be_bytes()),
            _ => {
                let index = self.class.pool.integer(value);
                self.pool_op(Opcode::Ldc, index);
            }
        }
    }

    pub fn string(&mut self, chars: &[u16]) {
        let index = self.class.pool.string(chars);
        self.pool_op(Opcode::Ldc, index);
    }

    /// A load, a store or `ret`. It gets the `wide` prefix if that is asked for or needed.
    pub fn local(&mut self, opcode: Opcode, slot: u16, wide: bool) {
        match slot.to_be_bytes() {
            [0, low] if !wide => self.op_with(opcode, &[low]),
            [high, low] => self.op_with(Opcode::Wide, &[opcode as u8, high, low]),
        }
    }

    pub fn increment(&mut self, slot: u16, by: i16, wide: bool) {
        let wide = wide || slot > 255 || i8::try_from(by).is_err();
        self.local(Opcode::Iinc, slot, wide);
        self.bytes.extend_from_slice(&by.to_be_bytes()[usize::from(!wide)..]);
    }

    fn shortest_local(&mut self, opcode: Opcode, slot: u16) {
        match Opcode::ALL.iter().find(|short| short.implied_slot() == Some((opcode, slot))) {
            Some(&short) => self.op(short),
            None => self.local(opcode, slot, false),
        }
    }

    pub fn load(&mut self, descriptor: &str, slot: u16) {
        self.shortest_local(typed(Opcode::Iload, descriptor), slot);
    }

    pub fn store(&mut self, descriptor: &str, slot: u16) {
        self.shortest_local(typed(Opcode::Istore, descriptor), slot);
    }

    /// Returns a value of this type, or nothing for `V`.
    pub fn return_value(&mut self, descriptor: &str) {
        self.op(if descriptor == "V" { Opcode::Return } else { typed(Opcode::Ireturn, descriptor) });
    }

    /// `new`, `checkcast`, `instanceof`, `anewarray`, or `ldc` of a class.
    pub fn class_op(&mut self, opcode: Opcode, class_name: &str) {
        let index = self.class.pool.class(class_name);
        self.pool_op(opcode, index);
    }

    /// A field access or a call.
    pub fn member(&mut self, opcode: Opcode, class_name: &str, name: &str, descriptor: &str) {
        let index = match opcode {
            Opcode::Invokeinterface => return self.interface_member(opcode, class_name, name, descriptor),
            _ if descriptor.starts_with('(') => self.class.pool.method_ref(class_name, name, descriptor, false),
            _ => self.class.pool.field_ref(class_name, name, descriptor),
        };
        self.pool_op(opcode, index);
    }

    /// A call of an interface's method, by any of the invoke instructions.
    pub fn interface_member(&mut self, opcode: Opcode, class_name: &str, name: &str, descriptor: &str) {
        let index = self.class.pool.method_ref(class_name, name, descriptor, true);
        self.pool_op(opcode, index);
        if opcode == Opcode::Invokeinterface {
            self.bytes.extend([descriptor::parameter_slots(descriptor).saturating_add(1) as u8, 0]);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Puts the label before the next instruction.
    pub fn place(&mut self, label: Label) {
        self.place_at(label, self.pc());
    }

    pub fn place_at(&mut self, label: Label, pc: usize) {
        self.labels[label.0] = Some(pc);
    }

    pub fn position(&self, label: Label) -> Option<usize> {
        self.labels[label.0]
    }

    fn jump(&mut self, from: usize, to: Label, wide: bool) {
        self.jumps.push(Jump { from, at: self.pc(), wide, to });
        self.bytes.extend_from_slice(if wide { &[0; 4] } else { &[0; 2] });
    }

    pub fn branch(&mut self, opcode: Opcode, label: Label) {
        let from = self.pc();
        self.op(opcode);
        self.jump(from, label, opcode.format() == Format::WideBranch);
    }

    /// Writes what both switches start with, and gives the instruction's pc.
    fn switch(&mut self, opcode: Opcode, default: Label) -> usize {
        let from = self.pc();
        self.op(opcode);
        self.bytes.resize(self.pc().next_multiple_of(4), 0);
        self.jump(from, default, true);
        from
    }

    /// The cases may be in any order.
    pub fn lookup_switch(&mut self, default: Label, cases: &[(i32, Label)]) {
        let from = self.switch(Opcode::Lookupswitch, default);
        let mut cases = cases.to_vec();
        cases.sort_by_key(|case| case.0);
        self.bytes.extend((cases.len() as u32).to_be_bytes());
        for (key, label) in cases {
            self.bytes.extend(key.to_be_bytes());
            self.jump(from, label, true);
        }
    }

    /// `cases` has a label for each key from `low` to `high`.
    pub fn table_switch(&mut self, default: Label, low: i32, high: i32, cases: &[Label]) {
        let from = self.switch(Opcode::Tableswitch, default);
        self.bytes.extend([low, high].map(i32::to_be_bytes).as_flattened());
        cases.iter().for_each(|&label| self.jump(from, label, true));
    }

    /// Fills in the jumps and gives the code, for a caller that has handlers or attributes to add.
    pub fn into_body(mut self, max_stack: u16, max_locals: u16) -> Result<MethodBody, WriteError> {
        if self.pc() > usize::from(u16::MAX) {
            return Err(WriteError::CodeTooLong(self.pc()));
        }
        for &Jump { from: pc, at, wide, to } in &self.jumps {
            let offset = self.labels[to.0].ok_or(WriteError::UnplacedLabel { pc })? as i32 - pc as i32;
            if wide {
                self.bytes[at..at + 4].copy_from_slice(&offset.to_be_bytes());
            } else {
                let offset = i16::try_from(offset).map_err(|_| WriteError::JumpTooFar { pc })?;
                self.bytes[at..at + 2].copy_from_slice(&offset.to_be_bytes());
            }
        }
        let (name, attributes) = (self.class.pool.utf8("Code"), AttributeWriter::default());
        Ok(MethodBody { name, max_stack, max_locals, bytes: self.bytes, handlers: Vec::new(), attributes })
    }

    /// Adds the code to its class as a method.
    pub fn finish(self, flags: u16, name: &str, descriptor: &str, max_stack: u16, max_locals: u16) {
        let CodeWriter { class, bytes, labels, jumps } = self;
        let mut method = MemberWriter::new(&mut class.pool, flags, name, descriptor);
        match (CodeWriter { class, bytes, labels, jumps }).into_body(max_stack, max_locals) {
            Ok(body) => method.code = Some(body),
            Err(error) => class.pool.fail(error),
        }
        class.methods.push(method);
    }
}
