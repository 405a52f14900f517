//! Works out what a method's text left unsaid: its limits, and from version 51 on, its stack map.
//!
//! Code that is wrong is not refused here. It is left so that the verifier, which explains better, finds the real fault.

use std::ops::Range;

use super::frames::{Frame, write_table};
use crate::classfile::{ClassFile, Handler, Member, MethodBody, Opcode, PoolWriter, VerificationType};
use crate::verify::{self, Flow, InferredFrame};

pub(super) const OBJECT: &str = "java/lang/Object";

/// What the text did not state. A limit that is missing is 65,535 in the draft.
pub(super) struct Missing {
    pub max_stack: bool,
    /// With the slots that `.var` declares.
    pub max_locals: Option<u16>,
    pub frames: bool,
}

impl Missing {
    /// `method` is the same method as `body`, in a draft of the class.
    pub fn complete(&self, draft: &ClassFile, method: &Member, body: &mut MethodBody, pool: &mut PoolWriter) {
        if self.max_stack {
            // Unbalanced code has no true need.
            body.max_stack = verify::needed_stack(draft, method).unwrap_or(u16::MAX);
        }
        if let Some(declared) = self.max_locals {
            body.max_locals = verify::needed_locals(draft, method).max(declared);
        }
        if self.frames
            && let Some((flow, inferred)) = infer(draft, method)
        {
            let mut written = |types: &[VerificationType<String>]| {
                types.iter().map(|value| value.map(|class| pool.class(class))).collect()
            };
            let live = |frame: &InferredFrame| Frame {
                pc: frame.pc,
                locals: written(&frame.locals),
                stack: written(&frame.stack),
            };
            let mut frames: Vec<_> = inferred.iter().map(live).collect();
            frames.extend(unreachable_stretches(&flow).map(|dead| blank_out(body, dead, pool)));
            frames.sort_by_key(|frame| frame.pc);
            write_table(frames.iter(), pool, &mut body.attributes);
        }
    }
}

/// The frames that a method needs, if its version asks for any and its code can have them.
///
/// No class is loaded, so where two different classes meet, all that is known is `Object`.
pub(super) fn infer(file: &ClassFile, method: &Member) -> Option<(Flow, Vec<InferredFrame>)> {
    let flow = (file.major_version >= 51).then(|| Flow::of(file, method).ok())??;
    let has_subroutines = flow.nodes.iter().any(|node| node.instruction.opcode.general() == Opcode::Jsr);
    let frames =
        (!has_subroutines).then(|| verify::infer_stack_map(file, method, &mut |_, _| OBJECT.to_owned()).ok())??;
    Some((flow, frames))
}

fn unreachable_stretches(flow: &Flow) -> impl Iterator<Item = Range<u16>> {
    let stretches = flow.nodes.chunk_by(|a, b| a.reachable == b.reachable).filter(|nodes| !nodes[0].reachable);
    stretches.map(|nodes| nodes[0].instruction.pc..nodes[nodes.len() - 1].instruction.next_pc as u16)
}

/// A stack map has to give types even for code that nothing reaches, and there may be none that fit. So such code
/// becomes `nop`s and an `athrow`, outside every handler, for which one frame always does.
fn blank_out(body: &mut MethodBody, dead: Range<u16>, pool: &mut PoolWriter) -> Frame {
    body.bytes[dead.start.into()..dead.end.into()].fill(Opcode::Nop as u8);
    body.bytes[usize::from(dead.end) - 1] = Opcode::Athrow as u8;
    body.max_stack = body.max_stack.max(1);
    let around = |&row: &Handler| {
        [Handler { end_pc: row.end_pc.min(dead.start), ..row }, Handler { start_pc: row.start_pc.max(dead.end), ..row }]
    };
    // A table that has grown too long is refused when the class is written.
    if body.handlers.len() <= u16::MAX.into() {
        body.handlers = body.handlers.iter().flat_map(around).filter(|row| row.start_pc < row.end_pc).collect();
    }
    Frame {
        pc: dead.start,
        locals: Vec::new(),
        stack: vec![VerificationType::Object(pool.class("java/lang/Throwable"))],
    }
}
