//! The text of a method's code: instructions, the exception table and the stack map.

use super::constant;
use super::constants::with_kind;
use super::printer::{Printed, Printer, commented};
use crate::classfile::{
    ClassFile, Code, Instruction, Member, Opcode, Operand, Reader, StackMapFrame, VerificationType, array_type,
    descriptor, flags,
};

/// An instruction as `javap -c` prints it, pc first. A switch takes several lines.
///
/// javap 25 leaves out the operands of `jsr` and `ret`; they are here, as in its earlier releases.
pub fn instruction(file: &ClassFile, instruction: &Instruction) -> String {
    let Instruction { pc, opcode, wide, .. } = *instruction;
    let start = format!("{pc:4}: {:13}", format!("{opcode}{}", if wide { "_w" } else { "" }));
    let constant = |index, more: Option<u16>| {
        let more = more.map(|count| format!(",  {count}")).unwrap_or_default();
        commented(format_args!("{start} #{index}{more}"), with_kind(file, index))
    };
    match instruction.operand {
        Operand::Local(slot) if opcode.implied_slot().is_none() => format!("{start} {slot}"),
        Operand::None | Operand::Local(_) => start.trim_end().to_owned(),
        Operand::Int(value) => format!("{start} {value}"),
        Operand::Branch(target) => format!("{start} {target}"),
        Operand::Increment { local, by } => format!("{start} {local}, {by}"),
        Operand::ArrayType(code) => format!("{start}  {}", primitive_name(code)),
        Operand::MultiArray { class, dimensions } => constant(class, Some(dimensions.into())),
        Operand::Pool(index) if opcode == Opcode::Invokedynamic => constant(index, Some(0)),
        Operand::Pool(index) if opcode == Opcode::Invokeinterface => {
            constant(index, Some(descriptor::parameter_slots(file.pool.member(index).descriptor).saturating_add(1)))
        }
        Operand::Pool(index) => constant(index, None),
        Operand::Switch(ref switch) => {
            let size = match (opcode, switch.cases.first().zip(switch.cases.last())) {
                (Opcode::Tableswitch, Some((low, high))) => format!("{} to {}", low.0, high.0),
                _ => switch.cases.len().to_string(),
            };
            let cases: String =
                switch.cases.iter().map(|(key, target)| format!("\n      {key:12}: {target}")).collect();
            format!("{start} {{ // {size}{cases}\n      {:>12}: {}\n      }}", "default", switch.default)
        }
    }
}

/// The type that an operand of `newarray` stands for, such as `int`.
pub fn primitive_name(code: u8) -> String {
    array_type(code).map_or_else(|| code.to_string(), |array| descriptor::java_name(&array[1..]))
}

impl Printer<'_> {
    pub(super) fn code(&mut self, code: &Code, method: &Member) -> Printed {
        let file = self.file;
        let parameters = descriptor::parameters(file.pool.utf8(method.descriptor)).count();
        let arguments = parameters + usize::from(method.flags & flags::STATIC == 0);
        self.line(format_args!("stack={}, locals={}, args_size={arguments}", code.max_stack, code.max_locals))?;
        for decoded in code.instructions() {
            self.line(decoded.map_or_else(|error| format!("Error: {error}"), |decoded| instruction(file, &decoded)))?;
        }
        if !code.handlers.is_empty() {
            let rows = code.handlers.iter().map(|row| {
                let caught = match row.catch_type {
                    0 => "any".to_owned(),
                    class => format!("Class {}", constant(&file.pool, class)),
                };
                format!(" {:5} {:5} {:5}   {caught}", row.start_pc, row.end_pc, row.handler_pc)
            });
            self.list("Exception table:", std::iter::once(" from    to  target type".to_owned()).chain(rows))?;
        }
        self.attributes(&code.attributes, None)
    }

    pub(super) fn stack_map(&mut self, body: &mut Reader) -> Printed {
        let frames = body.table(StackMapFrame::read)?;
        self.section(format_args!("StackMapTable: number_of_entries = {}", frames.len()), |out| {
            frames.iter().try_for_each(|frame| out.frame(frame))
        })
    }

    fn frame(&mut self, frame: &StackMapFrame) -> Printed {
        let tag = frame.frame_type;
        let name = match tag {
            0..64 => "same",
            64..247 => "same_locals_1_stack_item",
            247 => "same_locals_1_stack_item_frame_extended",
            248..251 => "chop",
            251 => "same_frame_extended",
            252..255 => "append",
            255 => "full_frame",
        };
        self.section(format_args!("frame_type = {tag} /* {name} */"), |out| {
            if tag >= 247 {
                out.line(format_args!("offset_delta = {}", frame.offset_delta))?;
            }
            let parts = [("locals", &frame.locals), ("stack", &frame.stack)];
            let mut shown = parts.into_iter().filter(|(_, types)| tag == 255 || !types.is_empty());
            shown.try_for_each(|(part, types)| out.types(part, types))
        })
    }

    fn types(&mut self, part: &str, types: &[VerificationType]) -> Printed {
        let mut text = String::new();
        for (number, value) in (1..).zip(types) {
            let name = match *value {
                VerificationType::Object(class) => with_kind(self.file, class),
                VerificationType::Uninitialized(pc) => format!("uninitialized {pc}"),
                simple => {
                    ["top", "int", "float", "double", "long", "null", "this"][usize::from(simple.tag())].to_owned()
                }
            };
            text.extend([" ", &name, if number == types.len() { " " } else { "," }]);
            self.make_room(text.len())?;
        }
        self.line(format_args!("{part} = [{text}]"))
    }
}
