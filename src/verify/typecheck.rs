//! Verification by type checking (JVMS 4.10.1). The compiler has declared the frame at every jump target, so one
//! pass is enough: each path only has to fit the frame that it arrives at.

use super::error::Verified;
use super::frame::Frame;
use super::infer::Edges;
use super::stack_map::StackMap;
use super::transfer::Verifier;
use crate::classfile::Code;

const NEEDS_FRAME: &str = "declare the frame there with .stack, or use .bytecode 49.0, whose frames the JVM infers";

impl Verifier<'_, '_> {
    pub(super) fn type_check(&mut self, code: &Code) -> Verified {
        let mut map = self.stack_map(code)?;
        let mut shown = vec![0; self.flow.handlers.len()];
        let mut frame = self.entry_frame();
        let mut falls_through = true;
        for node in 0..self.flow.nodes.len() {
            if let Some(declared) = map.0.get(&node) {
                if falls_through {
                    self.check_fit(&frame, node, declared)?;
                }
                frame.clone_from(declared);
                self.slots_version += 1;
            } else if !falls_through {
                self.node = node;
                return Err(self
                    .fault("no stack map frame is declared after a jump, a return or a throw")
                    .with_fix(NEEDS_FRAME));
            }
            self.node = node;
            falls_through = self.step(&mut frame, &mut map, &mut shown)?;
        }
        Ok(())
    }

    /// Checks that `frame` can stand for the one declared at `target` (`frameIsAssignable`).
    fn check_fit(&mut self, frame: &Frame, target: usize, declared: &Frame) -> Verified {
        self.types.charge(8 + frame.words() + declared.words())?;
        let misfit = 'search: {
            if frame.stack.len() != declared.stack.len() {
                break 'search "the depth of the operand stack".to_owned();
            }
            for (slot, &wanted) in declared.locals.iter().enumerate() {
                if !self.types.is_assignable(frame.local(slot), wanted)? {
                    break 'search format!("slot {slot}");
                }
            }
            for (&word, &wanted) in frame.stack.iter().zip(&declared.stack) {
                if !self.types.is_assignable(word, wanted)? {
                    break 'search format!("the {} on the operand stack", self.describe(word));
                }
            }
            if frame.this_uninitialized && !declared.this_uninitialized {
                break 'search "this, which is not yet initialised,".to_owned();
            }
            return Ok(());
        };
        let show = |frame| {
            let types = self.frame_types(frame);
            format!("stack {}; slots {}", types.stack_text(), types.locals_text())
        };
        Err(self
            .fault(format!("{misfit} does not fit the stack map frame at {}", self.place(target)))
            .comparing(show(declared), show(frame))
            .with_fix("if the code is right, correct the frame, or use .bytecode 49.0, whose frames the JVM infers"))
    }
}

impl Edges for StackMap {
    fn follow(&mut self, verifier: &mut Verifier, frame: &Frame, target: usize) -> Verified {
        match self.0.get(&target) {
            Some(declared) => verifier.check_fit(frame, target, declared),
            None => Err(verifier
                .fault(format!("control can go to {}, where no stack map frame is declared", verifier.place(target)))
                .with_fix(NEEDS_FRAME)),
        }
    }
}
