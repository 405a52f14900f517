//! Stack map frames (JVMS 4.7.4): reading `.stack` blocks, and encoding `StackMapTable`.

use super::fault::Parsed;
use super::lexer::Token;
use super::method::{Method, pc_of};
use super::statement::Statement;
use crate::classfile::{AttributeWriter, CodeWriter, Label, PoolWriter, VerificationType, u2s};

/// Jasmin's words for the verification types, in the order of their tags.
pub(super) const TYPE_NAMES: [&str; 9] =
    ["Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"];

/// How many types the frames of one method may hold. `.stack use locals` repeats many in one line.
pub(super) const MOST_TYPES: usize = 1 << 20;

/// All the types at one pc.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub pc: u16,
    pub locals: Vec<VerificationType>,
    pub stack: Vec<VerificationType>,
}

/// The `.stack` blocks of one method. Until they are written, each pc in them is an index into `labels`.
#[derive(Default)]
pub(super) struct WrittenFrames<'a> {
    frames: Vec<(Token<'a>, Frame)>,
    labels: Vec<Label>,
    types: usize,
}

impl<'a> Method<'a, '_> {
    /// Reads a block after its `.stack`.
    pub(super) fn frame(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let (opener, here) = (statement.last(), self.code.label());
        self.code.place(here);
        let mut frame = Frame { pc: self.frames.index_of(here), ..Frame::default() };
        if statement.accept("use") {
            let previous = self.frames.frames.last().map_or(&[][..], |previous| &previous.1.locals);
            let (mut count, what) = (previous.len(), "the number of locals to use");
            if !statement.accept("locals") {
                count = statement.token(what)?.integer_in(what, 0, count as i64)? as usize;
                statement.expect("locals")?;
            }
            frame.locals = previous[..count].to_vec();
        }
        while let Some(line) = self.statements.next_in_block(opener, "stack")? {
            let parsed = line.whole(|line| {
                match line.choice(&["offset", "locals", "stack"])? {
                    0 => frame.pc = self.label(line).map(|label| self.frames.index_of(label))?,
                    1 => frame.locals.push(self.verification_type(line)?),
                    _ => frame.stack.push(self.verification_type(line)?),
                }
                Ok(())
            });
            self.unit.faults.note(parsed);
        }
        self.frames.types += frame.locals.len() + frame.stack.len();
        let longest = frame.locals.len().max(frame.stack.len()).max(self.frames.labels.len());
        if self.frames.types > MOST_TYPES || longest > u16::MAX.into() {
            return Err(opener.fault("the stack map frames of this method are too large"));
        }
        self.frames.frames.push((opener, frame));
        Ok(())
    }

    fn verification_type(&mut self, line: &mut Statement<'a>) -> Parsed<VerificationType> {
        Ok(match VerificationType::simple(line.choice(&TYPE_NAMES)? as u8) {
            Some(simple) => simple,
            None if line.last().text == "Object" => {
                VerificationType::Object(self.code.class.pool.class(&line.class_name()?))
            }
            None => VerificationType::Uninitialized(self.label(line).map(|label| self.frames.index_of(label))?),
        })
    }
}

impl WrittenFrames<'_> {
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    fn index_of(&mut self, label: Label) -> u16 {
        self.labels.push(label);
        (self.labels.len() - 1) as u16
    }

    pub fn write(mut self, code: &mut CodeWriter, attributes: &mut AttributeWriter) -> Parsed {
        let place = |index: &mut u16| *index = pc_of(code, self.labels[usize::from(*index)]);
        for (_, frame) in &mut self.frames {
            place(&mut frame.pc);
            for value in frame.locals.iter_mut().chain(&mut frame.stack) {
                if let VerificationType::Uninitialized(new) = value {
                    place(new);
                }
            }
        }
        self.frames.sort_by_key(|(_, frame)| frame.pc);
        if let Some(pair) = self.frames.windows(2).find(|pair| pair[0].1.pc == pair[1].1.pc) {
            return Err(pair[1].0.fault(format_args!("line {} already has a frame for this place", pair[0].0.line)));
        }
        write_table(self.frames.iter().map(|(_, frame)| frame), &mut code.class.pool, attributes);
        Ok(())
    }
}

/// Writes frames, which are in pc order, each as its difference from the one before.
pub(super) fn write_table<'a>(
    frames: impl Iterator<Item = &'a Frame>,
    pool: &mut PoolWriter,
    attributes: &mut AttributeWriter,
) {
    let mut previous: Option<&Frame> = None;
    for frame in frames {
        let delta = previous.map_or(frame.pc, |previous| frame.pc - previous.pc - 1);
        let tagged = |tag: usize| [vec![tag as u8], u2s(&[delta])].concat();
        let (locals, stack) = (&frame.locals[..], &frame.stack[..]);
        let row = match (previous.map(|previous| &previous.locals[..]), stack.len()) {
            (Some(before), 0 | 1) if before == locals => {
                let (short, extended) = if stack.is_empty() { (0, 251) } else { (64, 247) };
                [if delta < 64 { vec![short + delta as u8] } else { tagged(extended) }, types(stack)].concat()
            }
            // `chop` and `append`.
            (Some(before), 0)
                if before.len().abs_diff(locals.len()) <= 3 && before.iter().zip(locals).all(|(a, b)| a == b) =>
            {
                [tagged(251 + locals.len() - before.len()), types(locals.get(before.len()..).unwrap_or_default())]
                    .concat()
            }
            _ => {
                let [locals, stack] = [locals, stack].map(|part| [u2s(&[part.len() as u16]), types(part)].concat());
                [tagged(255), locals, stack].concat()
            }
        };
        attributes.add_rows(pool.utf8("StackMapTable"), 1, &row);
        previous = Some(frame);
    }
}

fn types(types: &[VerificationType]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in types {
        bytes.push(value.tag());
        if let VerificationType::Object(operand) | VerificationType::Uninitialized(operand) = value {
            bytes.extend(operand.to_be_bytes());
        }
    }
    bytes
}
