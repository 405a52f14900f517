//! The frames of a `StackMapTable`: those that a method declares, and those that an assembler should declare.

use rustc_hash::FxHashMap;

use super::error::Verified;
use super::frame::{self, Frame};
use super::transfer::{Rules, Verifier};
use super::types::{Type, Types};
use super::{Flow, VerifyError};
use crate::classfile::{ClassFile, Code, FormatError, Member, Opcode, Reader, StackMapFrame, VerificationType};

/// The declared frames, by node.
pub(super) struct StackMap(pub FxHashMap<usize, Frame>);

/// The types at one pc, with an item for each value and no `Top` after the last local.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InferredFrame {
    pub pc: u16,
    pub locals: Vec<VerificationType<String>>,
    pub stack: Vec<VerificationType<String>>,
}

/// The frame at each reachable jump target and handler, in pc order, for code without subroutines.
///
/// No class is loaded: `common` names the type that two different classes merge to.
pub fn infer_stack_map(
    file: &ClassFile,
    method: &Member,
    common: &mut dyn FnMut(&str, &str) -> String,
) -> Result<Vec<InferredFrame>, VerifyError> {
    let flow = Flow::of(file, method)?;
    let mut types = Types::guessed(file, common);
    let mut verifier = Verifier::new(method, &flow, &mut types, Rules::Unchecked);
    let frames = verifier.infer().map_err(|error| error.in_method(file, method))?;
    let targets = flow.nodes[..flow.originals].iter().enumerate().filter(|(_, node)| node.is_target);
    let inferred = targets.filter_map(|(index, node)| {
        let Frame { locals, stack, .. } = &frames.get(&index)?.frame;
        let used = locals.iter().rposition(|&word| word != Type::Top).map_or(0, |last| last + 1);
        let (locals, stack) = (verifier.to_written(&locals[..used]), verifier.to_written(stack));
        Some(InferredFrame { pc: node.instruction.pc, locals, stack })
    });
    Ok(inferred.collect())
}

impl Verifier<'_, '_> {
    pub(super) fn stack_map(&mut self, code: &Code) -> Verified<StackMap> {
        let mut frames = FxHashMap::default();
        let table = self.file.attribute(&code.attributes, "StackMapTable").filter(|table| !table.is_empty());
        let Some(mut reader) = table.map(Reader::new) else { return Ok(StackMap(frames)) };

        self.node = 0;

        let mut frame = self.entry_frame();
        let mut earliest = 0;
        for _ in 0..reader.u2().map_err(|error| self.unreadable(error))? {
            let entry = StackMapFrame::read(&mut reader).map_err(|error| self.unreadable(error))?;
            let offset = earliest + u32::from(entry.offset_delta);
            let Some(node) = u16::try_from(offset).ok().and_then(|pc| self.flow.node_at(pc)) else {
                return Err(VerifyError::new(
                    0,
                    format!("a stack map frame is for pc {offset}, where no instruction starts"),
                ));
            };
            self.node = node;
            self.advance(&mut frame, &entry)?;
            if frame.locals.len() > code.max_locals.into() || frame.stack.len() > code.max_stack.into() {
                return Err(self.fault("the stack map frame is larger than max_locals and max_stack allow"));
            }
            self.types.charge(16 * frame.words())?;
            frames.insert(node, frame.clone());
            earliest = offset + 1;
        }
        self.node = 0;
        if reader.remaining() > 0 {
            return Err(self.malformed("the StackMapTable is longer than its contents"));
        }
        Ok(StackMap(frames))
    }

    fn unreadable(&self, error: FormatError) -> VerifyError {
        self.malformed(error.within("the StackMapTable").to_string())
    }

    fn malformed(&self, problem: impl Into<String>) -> VerifyError {
        let mut error = self.fault(problem);
        error.malformed = true;
        error
    }

    /// Turns `frame` into the one that the next entry declares.
    fn advance(&mut self, frame: &mut Frame, entry: &StackMapFrame) -> Verified {
        frame.stack.clear();
        if entry.chopped().is_none() {
            frame.locals.clear();
        }
        for _ in 0..entry.chopped().unwrap_or(0) {
            let Some((rest, _)) = frame::split_last(&frame.locals) else {
                return Err(self.malformed("the stack map frame removes more slots than there are"));
            };
            frame.locals.truncate(rest.len());
        }
        for (words, values) in [(&mut frame.locals, &entry.locals), (&mut frame.stack, &entry.stack)] {
            for &value in values {
                frame::push(words, self.of_written(value)?);
            }
        }
        frame.this_uninitialized = frame.locals.contains(&Type::UninitializedThis);
        Ok(())
    }

    fn of_written(&mut self, value: VerificationType) -> Verified<Type> {
        Ok(match value {
            VerificationType::Top => Type::Top,
            VerificationType::Integer => Type::Int,
            VerificationType::Float => Type::Float,
            VerificationType::Double => Type::Double,
            VerificationType::Long => Type::Long,
            VerificationType::Null => Type::Null,
            VerificationType::UninitializedThis => Type::UninitializedThis,
            VerificationType::Object(index) => match self.file.pool.class_name(index) {
                "" => return Err(self.malformed(format!("the stack map frame names #{index}, which is not a class"))),
                name => self.types.object(name),
            },
            VerificationType::Uninitialized(pc) => match self.flow.node_at(pc) {
                Some(new) if self.flow.nodes[new].instruction.opcode == Opcode::New => Type::Uninitialized(new as u32),
                _ => return Err(self.fault(format!("the stack map frame names a new at pc {pc}, where there is none"))),
            },
        })
    }

    fn to_written(&self, words: &[Type]) -> Vec<VerificationType<String>> {
        let written = |(_, value)| match value {
            Type::Top | Type::Conflict(_) | Type::ReturnAddress(_) => VerificationType::Top,
            Type::Int => VerificationType::Integer,
            Type::Float => VerificationType::Float,
            Type::Double => VerificationType::Double,
            Type::Long => VerificationType::Long,
            Type::Null => VerificationType::Null,
            Type::UninitializedThis => VerificationType::UninitializedThis,
            Type::Object(name) => VerificationType::Object(self.types.text(name).to_owned()),
            Type::Uninitialized(new) => VerificationType::Uninitialized(self.flow.nodes[new as usize].instruction.pc),
        };
        frame::values(words).map(written).collect()
    }
}
