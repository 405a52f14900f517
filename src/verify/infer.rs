//! Verification by type inference (JVMS 4.10.2): carry frames along every path, and merge them where paths meet,
//! until no frame changes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::error::Verified;
use super::frame::Frame;
use super::transfer::{Rules, Verifier};
use super::types::Type;
use crate::classfile::Opcode;

/// How many conflicts are remembered. Later ones only get a poorer message.
const MAX_CONFLICTS: usize = 1 << 16;

/// The frame at the entry and at each reachable jump target.
pub(super) type Frames = FxHashMap<usize, Join>;

/// What is known at a node where paths may meet.
#[derive(Debug)]
pub(super) struct Join {
    pub frame: Frame,
    /// The node from which the first path came, or `None` for the method's entry.
    first: Option<usize>,
}

/// Two paths that brought a slot unrelated types. That is a fault only if the slot is read later.
pub(super) struct Conflict {
    pub node: usize,
    pub paths: [(Option<usize>, Type); 2],
}

/// A way to treat the frames that leave an instruction.
pub(super) trait Edges {
    /// The current instruction passes `frame` on to `target`.
    fn follow(&mut self, verifier: &mut Verifier, frame: &Frame, target: usize) -> Verified;
}

#[derive(Default)]
struct Inference {
    frames: Frames,
    /// Taken in pc order, so that an `if` is finished before what follows it, and the first fault is reported.
    changed: BTreeSet<usize>,
}

impl Verifier<'_, '_> {
    pub(super) fn infer(&mut self) -> Verified<Frames> {
        let mut inference = Inference::default();
        let mut shown = vec![0; self.flow.handlers.len()];
        inference.frames.insert(0, Join { frame: self.entry_frame(), first: None });
        inference.changed.insert(0);
        while let Some(start) = inference.changed.pop_first() {
            let mut frame = inference.frames[&start].frame.clone();
            self.node = start;
            self.slots_version += 1;
            while self.step(&mut frame, &mut inference, &mut shown)? {
                if self.flow.nodes[self.node + 1].is_target {
                    inference.follow(self, &frame, self.node + 1)?;
                    break;
                }
                self.node += 1;
            }
        }
        Ok(inference.frames)
    }

    /// Takes `frame` through the current instruction and along its jumps and handlers, and says whether it also
    /// falls through. `shown` has the version of the slots that each handler saw last.
    pub(super) fn step(&mut self, frame: &mut Frame, edges: &mut impl Edges, shown: &mut [u64]) -> Verified<bool> {
        let (flow, instruction) = (self.flow, self.instruction());
        self.types.charge(16 + flow.handlers.len())?;
        self.throw(frame, edges, shown)?;
        let (version, this_uninitialized) = (self.slots_version, frame.this_uninitialized);
        self.transfer(frame).map_err(|error| self.showing(frame, error))?;
        // A constructor can throw before or after it has initialised its object, so a handler must suit both.
        if self.checks() && instruction.opcode == Opcode::Invokespecial && version != self.slots_version {
            self.throw(&Frame { locals: frame.locals.clone(), stack: Vec::new(), this_uninitialized }, edges, shown)?;
        }
        flow.check_exit(self.node)?;
        for target in flow.jumps(self.node) {
            edges.follow(self, frame, target)?;
        }
        Ok(instruction.opcode.falls_through())
    }

    fn throw(&mut self, frame: &Frame, edges: &mut impl Edges, shown: &mut [u64]) -> Verified {
        let (flow, pc) = (self.flow, self.instruction().pc);
        for (handler, shown) in flow.handlers.iter().zip(shown) {
            if handler.covers(pc) && *shown != self.slots_version {
                *shown = self.slots_version;
                let caught = frame.catching(self.caught_by(handler));
                edges.follow(self, &caught, flow.target(self.node, handler.handler_pc))?;
            }
        }
        Ok(())
    }

    /// The type of a slot in which `known` and `arriving` have nothing in common.
    fn conflict(&mut self, target: usize, first: Option<usize>, known: Type, arriving: Type) -> Type {
        match (known, arriving) {
            _ if self.rules == Rules::Unchecked => Type::Top,
            (conflict @ Type::Conflict(_), _) | (_, conflict @ Type::Conflict(_)) => conflict,
            _ if self.conflicts.len() == MAX_CONFLICTS => Type::Conflict(u32::MAX),
            _ => {
                self.conflicts.push(Conflict { node: target, paths: [(first, known), (Some(self.node), arriving)] });
                Type::Conflict(self.conflicts.len() as u32 - 1)
            }
        }
    }
}

impl Edges for Inference {
    fn follow(&mut self, verifier: &mut Verifier, frame: &Frame, target: usize) -> Verified {
        let Some(Join { frame: known, first }) = self.frames.get_mut(&target) else {
            // Keeping a frame is charged more than reading one, which bounds the memory.
            verifier.types.charge(16 * frame.words())?;
            self.frames.insert(target, Join { frame: frame.clone(), first: Some(verifier.node) });
            self.changed.insert(target);
            return Ok(());
        };
        let growth = frame.locals.len().saturating_sub(known.locals.len());
        verifier.types.charge(8 + 2 * known.words() + 16 * growth)?;
        if known.stack.len() != frame.stack.len() {
            return Err(verifier.uneven_stacks(target, *first, known, frame));
        }
        let mut changed = frame.this_uninitialized && !known.this_uninitialized;
        known.this_uninitialized |= frame.this_uninitialized;
        for (index, &arriving) in frame.stack.iter().enumerate() {
            let merged = match verifier.types.merge(known.stack[index], arriving)? {
                Some(merged) => merged,
                None if verifier.checks() => return Err(verifier.uneven_stacks(target, *first, known, frame)),
                None => Type::Top,
            };
            changed |= std::mem::replace(&mut known.stack[index], merged) != merged;
        }
        known.locals.resize(known.locals.len() + growth, Type::Top);
        for (slot, word) in known.locals.iter_mut().enumerate() {
            let arriving = frame.local(slot);
            let merged = verifier.types.merge(*word, arriving)?;
            let merged = merged.unwrap_or_else(|| verifier.conflict(target, *first, *word, arriving));
            changed |= std::mem::replace(word, merged) != merged;
        }
        if changed {
            self.changed.insert(target);
        }
        Ok(())
    }
}
