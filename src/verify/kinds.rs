//! What each word of a frame holds at each pc: inference with the checks off, which loads no class.
//!
//! `StackMapTable` would not do for this. It forgets a variable that has left its scope, while the slot still keeps
//! its object alive.

use super::error::Verified;
use super::frame::{self, Frame};
use super::infer::Frames;
use super::transfer::{Rules, Verifier};
use super::types::{Type, Types};
use super::{Flow, VerifyError};
use crate::classfile::{ClassFile, Member};

/// How many values of a stack or of the slots a message shows.
const SHOWN: usize = 16;

/// What one word of a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Nothing usable, or the second word of a long or a double.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// An object, an array or `null`.
    Reference,
    /// A reference to an object whose constructor has not run.
    Uninitialized,
    ReturnAddress,
}

/// The kinds of all the slots, and of the words on the operand stack from the bottom up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kinds {
    pub locals: Vec<Kind>,
    pub stack: Vec<Kind>,
}

/// The types in a frame as Java writes them, with one item for each value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrameTypes {
    /// The slots that hold something usable, with their numbers.
    pub locals: Vec<(u16, String)>,
    /// Bottom first.
    pub stack: Vec<String>,
}

impl FrameTypes {
    /// Such as `[int, long]`, with only the top of a deep stack.
    pub fn stack_text(&self) -> String {
        let hidden = self.stack.len().saturating_sub(SHOWN);
        let more = if hidden > 0 { format!("({hidden} more), ") } else { String::new() };
        format!("[{more}{}]", self.stack[hidden..].join(", "))
    }

    /// Such as `0: int, 1: long`, with only the first of many slots.
    pub fn locals_text(&self) -> String {
        let mut items: Vec<_> = self.locals.iter().take(SHOWN).map(|(slot, name)| format!("{slot}: {name}")).collect();
        match self.locals.len() {
            0 => items.push("none set".to_owned()),
            count if count > SHOWN => items.push(format!("({} more)", count - SHOWN)),
            _ => {}
        }
        items.join(", ")
    }
}

impl From<Type> for Kind {
    fn from(word: Type) -> Kind {
        match word {
            Type::Top | Type::Conflict(_) => Kind::Top,
            Type::Int => Kind::Int,
            Type::Float => Kind::Float,
            Type::Long => Kind::Long,
            Type::Double => Kind::Double,
            Type::Null | Type::Object(_) => Kind::Reference,
            Type::Uninitialized(_) | Type::UninitializedThis => Kind::Uninitialized,
            Type::ReturnAddress(_) => Kind::ReturnAddress,
        }
    }
}

impl Flow {
    /// The kinds before `node`, for a method that is verified or trusted. At an unreachable node all are `Top`.
    pub fn kinds(&self, file: &ClassFile, method: &Member, node: usize) -> Kinds {
        let mut types = Types::erased(file);
        let mut verifier = Verifier::new(method, self, &mut types, Rules::Unchecked);
        let frames = self.erased_frames.get_or_init(|| verifier.infer().unwrap_or_default());
        let frame = verifier.frame_before(node, frames).unwrap_or_default();
        let kinds = |words: &[Type], count: u16| {
            (0..count.into()).map(|index| words.get(index).map_or(Kind::Top, |&word: &Type| word.into())).collect()
        };
        Kinds { locals: kinds(&frame.locals, self.max_locals), stack: kinds(&frame.stack, self.nodes[node].depth) }
    }
}

/// The types before each of a method's instructions, or `None` for one that is unreachable. No class is loaded, so
/// two different classes merge to `Object`. In a subroutine they are the types for its first caller.
pub fn frame_types(file: &ClassFile, method: &Member) -> Result<Vec<Option<FrameTypes>>, VerifyError> {
    let Some(code) = file.code(method) else { return Ok(Vec::new()) };
    let flow = Flow::of(file, method)?;
    let mut types = Types::named(file);
    let mut verifier = Verifier::new(method, &flow, &mut types, Rules::Unchecked);
    let all = verifier.check_constraints(&code).and_then(|()| verifier.all_frame_types());
    all.map_err(|error| error.in_method(file, method))
}

impl Verifier<'_, '_> {
    /// Only frames at jump targets are kept; any other follows from the one before it.
    fn frame_before(&mut self, node: usize, frames: &Frames) -> Option<Frame> {
        let nodes = &self.flow.nodes;
        let start = nodes[..=node].iter().rposition(|node| node.is_target).unwrap_or(0);
        let mut frame = frames.get(&start).filter(|_| nodes[node].reachable)?.frame.clone();
        for passed in start..node {
            self.node = passed;
            self.transfer(&mut frame).ok()?;
        }
        Some(frame)
    }

    fn all_frame_types(&mut self) -> Verified<Vec<Option<FrameTypes>>> {
        let (flow, frames) = (self.flow, self.infer()?);
        let mut all = vec![None; flow.originals];
        let mut frame = Frame::default();
        for (index, node) in flow.nodes.iter().enumerate().filter(|(_, node)| node.reachable) {
            if let Some(join) = frames.get(&index) {
                frame.clone_from(&join.frame);
            }
            self.types.charge(64 * frame.words())?;
            if let Some(original) = flow.node_at(node.instruction.pc) {
                all[original].get_or_insert_with(|| self.frame_types(&frame));
            }
            self.node = index;
            self.transfer(&mut frame)?;
        }
        Ok(all)
    }

    pub(super) fn frame_types(&self, frame: &Frame) -> FrameTypes {
        let usable = frame::values(&frame.locals).filter(|&(_, value)| Kind::from(value) != Kind::Top);
        FrameTypes {
            locals: usable.map(|(slot, value)| (slot as u16, self.describe(value))).collect(),
            stack: frame::values(&frame.stack).map(|(_, value)| self.describe(value)).collect(),
        }
    }
}
