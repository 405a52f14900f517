//! A method's code, with a label `L<pc>` wherever something names a pc.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::frames::needed_frames;
use super::operand::name;
use super::{Disassembler, Written};
use crate::classfile::javap::primitive_name;
use crate::classfile::{Code, FormatError, Instruction, Member, Opcode, Operand, VerificationType, descriptor};

impl Disassembler<'_> {
    pub(super) fn code(&mut self, method: &Member, code: &Code) -> Written {
        let instructions = code.instructions().collect::<Result<Vec<_>, _>>();
        let instructions = instructions.map_err(|error| FormatError::Malformed(error.to_string()))?;
        let frames = needed_frames(self.file, method, code).unwrap_or_default();
        self.line(1, format_args!(".limit stack {}", code.max_stack))?;
        self.line(1, format_args!(".limit locals {}", code.max_locals))?;
        let mut labels: BTreeSet<u16> = instructions.iter().flat_map(Instruction::targets).collect();
        self.tables(code, &mut labels)?;
        for value in frames.values().flat_map(|frame| frame.locals.iter().chain(&frame.stack)) {
            if let &VerificationType::Uninitialized(pc) = value {
                labels.insert(pc);
            }
        }
        let mut lines = BTreeMap::<u16, Vec<u16>>::new();
        code.line_numbers().for_each(|row| lines.entry(row.start_pc).or_default().push(row.line));
        let mut previous_frame = None;
        for instruction in &instructions {
            let pc = instruction.pc;
            if labels.contains(&pc) {
                self.line(0, format_args!("L{pc}:"))?;
            }
            lines.get(&pc).into_iter().flatten().try_for_each(|line| self.line(1, format_args!(".line {line}")))?;
            if let Some(frame) = frames.get(&pc) {
                self.frame(frame, previous_frame.replace(frame))?;
            }
            self.instruction(instruction)?;
        }
        let end = code.bytes.len() as u16;
        if labels.contains(&end) { self.line(0, format_args!("L{end}:")) } else { Ok(()) }
    }

    /// Writes `.var` and `.catch`, and adds the pcs that they name to `labels`.
    fn tables(&mut self, code: &Code, labels: &mut BTreeSet<u16>) -> Written {
        let pool = &self.file.pool;
        let signatures: FxHashMap<_, _> =
            code.generic_variables().map(|row| ((row.start_pc, row.slot), row.descriptor)).collect();
        for row in code.local_variables() {
            let [variable, descriptor] = [row.name, row.descriptor].map(|text| name(pool.utf8(text)));
            self.line(1, format_args!(".var {} is {variable} {descriptor}", row.slot))?;
            if let Some(&signature) = signatures.get(&(row.start_pc, row.slot)) {
                self.put(format_args!(" signature {}", self.string(signature)))?;
            }
            let (start, end) = (row.start_pc, row.start_pc.saturating_add(row.length));
            if usize::from(row.length) < code.bytes.len() {
                self.put(format_args!(" from L{start} to L{end}"))?;
                labels.extend([start, end]);
            }
        }
        for row in &code.handlers {
            let caught = if row.catch_type == 0 { "all".to_owned() } else { self.class_name(row.catch_type) };
            self.line(
                1,
                format_args!(".catch {caught} from L{} to L{} using L{}", row.start_pc, row.end_pc, row.handler_pc),
            )?;
            labels.extend([row.start_pc, row.end_pc, row.handler_pc]);
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Written {
        let opcode = instruction.opcode;
        self.line(1, format_args!("{opcode}{}", if instruction.wide { "_w" } else { "" }))?;
        match instruction.operand {
            Operand::Local(slot) if opcode.implied_slot().is_none() => self.put(format_args!(" {slot}")),
            Operand::None | Operand::Local(_) => Ok(()),
            Operand::Int(value) => self.put(format_args!(" {value}")),
            Operand::Increment { local, by } => self.put(format_args!(" {local} {by}")),
            Operand::Branch(target) => self.put(format_args!(" L{target}")),
            Operand::ArrayType(code) => self.put(format_args!(" {}", primitive_name(code))),
            Operand::MultiArray { class, dimensions } => {
                self.put(format_args!(" {} {dimensions}", self.class_name(class)))
            }
            Operand::Pool(index) if opcode == Opcode::Invokeinterface => {
                self.put(' ').and_then(|()| self.member(index, true))?;
                let words = descriptor::parameter_slots(self.file.pool.member(index).descriptor).saturating_add(1);
                self.put(format_args!(" {words}"))
            }
            Operand::Pool(index) => self.put(' ').and_then(|()| self.constant(index, 0)),
            Operand::Switch(ref switch) => {
                let is_table = opcode == Opcode::Tableswitch;
                if is_table {
                    self.put(format_args!(" {}", switch.cases[0].0))?;
                }
                for (key, target) in &switch.cases {
                    self.line(2, if is_table { format!("L{target}") } else { format!("{key} : L{target}") })?;
                }
                self.line(2, format_args!("default : L{}", switch.default))
            }
        }
    }
}
