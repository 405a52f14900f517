//! Decodes `StackMapTable` (JVMS 4.7.4), in which each frame is written as its difference from the one before.

use rustc_hash::FxHashMap;

use super::VerifyError;
use super::error::{Verified, ensure};
use super::frame::{self, Frame};
use super::transfer::Verifier;
use super::types::Type;
use crate::classfile::{Code, FormatError, Opcode, Reader};

/// The declared frames, by node.
pub(super) struct StackMap(pub FxHashMap<usize, Frame>);

impl From<FormatError> for VerifyError {
    fn from(_: FormatError) -> Self {
        VerifyError::new(0, "the StackMapTable is shorter than its contents")
    }
}

impl Verifier<'_, '_> {
    pub(super) fn stack_map(&mut self, code: &Code) -> Verified<StackMap> {
        let mut frames = FxHashMap::default();
        let table = self.file.attribute(&code.attributes, "StackMapTable").filter(|table| !table.is_empty());
        let Some(reader) = &mut table.map(Reader::new) else { return Ok(StackMap(frames)) };
        let mut frame = self.entry_frame();
        let mut earliest = 0;
        for _ in 0..reader.u2()? {
            let offset = earliest + u32::from(self.next_frame(reader, &mut frame)?);
            let node = u16::try_from(offset).ok().and_then(|pc| self.flow.node_at(pc));
            let Some(node) = node else {
                return Err(VerifyError::new(
                    0,
                    format!("the StackMapTable has a frame for pc {offset}, where no instruction starts"),
                ));
            };
            ensure!(
                frame.locals.len() <= code.max_locals.into() && frame.stack.len() <= code.max_stack.into(),
                offset as u16,
                "the stack map frame is larger than max_locals and max_stack allow"
            );
            self.types.charge(16 * frame.words())?;
            frames.insert(node, frame.clone());
            earliest = offset + 1;
        }
        ensure!(reader.remaining() == 0, 0, "the StackMapTable is longer than its contents");
        Ok(StackMap(frames))
    }

    /// Turns `frame` into the next one, and gives its `offset_delta`.
    fn next_frame(&mut self, reader: &mut Reader, frame: &mut Frame) -> Verified<u16> {
        let tag = reader.u1()?;
        ensure!(!(128..247).contains(&tag), 0, "the StackMapTable has a frame of the reserved type {tag}");
        let delta = if tag < 128 { u16::from(tag % 64) } else { reader.u2()? };
        frame.stack.clear();
        match tag {
            // same_locals_1_stack_item
            64..=127 | 247 => self.read_types(reader, 1, &mut frame.stack)?,
            // chop
            248..=250 => {
                for _ in tag..251 {
                    let rest = frame::split_last(&frame.locals).map(|(rest, _)| rest.len());
                    frame.locals.truncate(
                        rest.ok_or_else(|| VerifyError::new(0, "the StackMapTable removes more slots than there are"))?,
                    );
                }
            }
            // append
            252..=254 => self.read_types(reader, u16::from(tag - 251), &mut frame.locals)?,
            // full_frame
            255 => {
                frame.locals.clear();
                for words in [&mut frame.locals, &mut frame.stack] {
                    let count = reader.u2()?;
                    self.read_types(reader, count, words)?;
                }
            }
            // same
            _ => {}
        }
        frame.this_uninitialized = frame.locals.iter().chain(&frame.stack).any(|&word| word == Type::UninitializedThis);
        Ok(delta)
    }

    fn read_types(&mut self, reader: &mut Reader, count: u16, words: &mut Vec<Type>) -> Verified {
        for _ in 0..count {
            let value = match reader.u1()? {
                0 => Type::Top,
                1 => Type::Int,
                2 => Type::Float,
                3 => Type::Double,
                4 => Type::Long,
                5 => Type::Null,
                6 => Type::UninitializedThis,
                7 => {
                    let index = reader.u2()?;
                    let name = self.file.pool.class_name(index);
                    ensure!(!name.is_empty(), 0, "the StackMapTable names constant #{index}, which is not a class");
                    self.types.object(name)
                }
                8 => {
                    let pc = reader.u2()?;
                    let new =
                        self.flow.node_at(pc).filter(|&node| self.flow.nodes[node].instruction.opcode == Opcode::New);
                    let missing = || {
                        VerifyError::new(0, format!("the StackMapTable names a new at pc {pc}, where there is none"))
                    };
                    Type::Uninitialized(new.ok_or_else(missing)? as u32)
                }
                tag => return Err(VerifyError::new(0, format!("the StackMapTable has the unknown type {tag}"))),
            };
            frame::push(words, value);
        }
        Ok(())
    }
}
