//! A copy of one frame: its local variables and its operand stack, with the type of each value.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::machine::Machine;
use super::outline::{Variable, kind_of};
use super::{Datum, Outline, Result, names};
use crate::runtime::{Field, State, ThreadId, Type, Value, frame_size};
use crate::verify::Kind;

/// A local variable, a value on an operand stack, or a field.
#[derive(Clone)]
pub struct Slot {
    /// On an operand stack, the index of its first word.
    pub index: usize,
    pub kind: Kind,
    pub value: Datum,
    pub variable: Option<&'static Variable>,
    /// Its variable has left scope, and its value has not been overwritten.
    pub stale: bool,
}

impl Slot {
    #[inline(always)]
    fn new(state: &State, index: usize, kind: Kind, bits: Value) -> Slot {
        let ty = match kind {
            Kind::Top => Type::Void,
            Kind::Int | Kind::ReturnAddress => Type::Int,
            Kind::Float => Type::Float,
            Kind::Long => Type::Long,
            Kind::Double => Type::Double,
            Kind::Reference | Kind::Uninitialized => Type::Reference,
        };
        Slot { index, kind, value: Datum::of(state, ty, bits), variable: None, stale: false }
    }

    /// The value has the field's own type, so a `boolean` is no `int` here.
    pub(super) fn of_field(index: usize, field: &Field, name: &str, value: Datum) -> Slot {
        let variable = Some(Variable::intern(name, field.descriptor()));
        Slot { index, kind: kind_of(field.descriptor()), value, variable, stale: false }
    }

    pub fn name(&self) -> Option<&str> {
        self.variable.as_ref().map(|variable| variable.name.as_str())
    }

    /// A number that equal slots share.
    pub fn fingerprint(&self) -> u64 {
        let bits = match &self.value {
            Datum::Nothing => 0,
            Datum::Primitive(_, bits) => *bits,
            Datum::Object(seen) => seen.id.into(),
        };
        FxBuildHasher.hash_one((self.index, bits))
    }

    /// The words that it takes.
    pub fn width(&self) -> usize {
        if matches!(self.kind, Kind::Long | Kind::Double) { 2 } else { 1 }
    }
}

impl PartialEq for Slot {
    fn eq(&self, other: &Slot) -> bool {
        let label = |slot: &Slot| (slot.index, slot.kind, slot.variable.map(std::ptr::from_ref), slot.stale);
        label(self) == label(other) && self.value == other.value
    }
}

pub struct Frame {
    pub outline: Arc<Outline>,
    /// The number of its instruction: in a caller, the invoke.
    pub node: usize,
    pub thread: ThreadId,
    /// Its place among all the frames of its thread.
    pub index: usize,
    slots: Vec<Slot>,
    locals: usize,
}

impl Frame {
    pub(super) fn of(machine: &mut Machine, thread: ThreadId, index: usize) -> Frame {
        let outline = machine.outline(machine.stack_of(thread).frames[index].method).clone();
        let stack = machine.stack_of(thread);
        let (base, node) = (stack.frames[index].base as usize, stack.position(index));
        let words = &stack.slots[base..];
        let Some(layout) = outline.layout(node) else {
            let kinds = stack.kinds(&machine.area, index).locals.into_iter().enumerate();
            let slots: Vec<_> = kinds.map(|(slot, kind)| Slot::new(machine, slot, kind, words[slot])).collect();
            return Frame { outline, node, thread, index, locals: slots.len(), slots };
        };
        let locals = layout.locals.len();
        let mut slots = Vec::with_capacity(locals + layout.stack.len());
        slots.extend(layout.locals.iter().enumerate().map(|(slot, label)| Slot {
            variable: label.variable,
            stale: label.stale,
            ..Slot::new(machine, slot, label.kind, words[slot])
        }));
        // The arguments that it has passed are its callee's locals now.
        let kept = stack.frames.get(index + 1).map_or(usize::MAX, |callee| callee.base as usize - base - locals);
        let operands = layout.stack.iter().take(kept).enumerate().filter(|(_, kind)| **kind != Kind::Top);
        for (word, &kind) in operands {
            slots.push(Slot::new(machine, word, kind, words[locals + word]));
        }
        Frame { outline, node, thread, index, slots, locals }
    }

    /// The locals, then the operand stack.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn locals(&self) -> &[Slot] {
        &self.slots[..self.locals]
    }

    /// The slot of the variable that is in scope under this name.
    pub fn variable(&self, name: &str) -> Result<&Slot> {
        self.locals().iter().find(|slot| slot.name() == Some(name)).ok_or_else(|| {
            let problem = format!("no variable {name} is in scope at this point of {}", self.outline.name());
            names::unknown(&problem, name, self.locals().iter().filter_map(Slot::name).map(str::to_owned))
        })
    }

    /// One slot for each value, bottom first.
    pub fn stack(&self) -> &[Slot] {
        &self.slots[self.locals..]
    }

    /// `max_stack`.
    pub fn capacity(&self) -> u16 {
        self.outline.node(0).map_or(0, |_| self.outline.method().body().flow.max_stack)
    }

    /// The index of the frame that called it. A watched frame looks past the library's.
    pub(super) fn caller(&self, machine: &mut Machine) -> Option<usize> {
        let watched = machine.watched_frames(self.thread);
        match watched.binary_search(&(self.index as u32)) {
            Ok(level) => level.checked_sub(1).map(|below| watched[below] as usize),
            Err(_) => self.index.checked_sub(1),
        }
    }

    /// The pc at which the caller goes on. After a class initialiser, that is the instruction that needed it.
    pub(super) fn return_address(&self, machine: &mut Machine) -> Option<u32> {
        let caller = self.caller(machine)?;
        let (area, stack) = (&machine.area, machine.stack_of(self.thread));
        let instruction = &stack.node(area, caller)?.instruction;
        // An invoke's callee overlaps the caller, and a frame that the VM pushed for itself lies above it.
        let end = stack.frames[caller].base as usize + frame_size(area.method(stack.frames[caller].method));
        let invoked = (stack.frames[caller + 1].base as usize) < end;
        Some(if invoked { instruction.next_pc } else { instruction.pc.into() })
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Frame) -> bool {
        let (ours, theirs) = (&self.outline, &other.outline);
        (&ours.class.name, ours.index, ours.pc(self.node)) == (&theirs.class.name, theirs.index, theirs.pc(other.node))
            && self.slots == other.slots
    }
}
