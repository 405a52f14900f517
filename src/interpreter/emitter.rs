//! Collects a method's ops, and keeps track of the pushes that folding has put off.
//!
//! `iload_1` emits nothing: it notes that the top of the stack is in slot 1, and the op that pops it
//! reads slot 1 itself. Each op remembers the pushes put off before it, so that the run loop can make
//! the frame true whenever the op stops.

use std::sync::Arc;

use super::dispatch::{Jump, Tick, handler};
use super::{calls, fuel, moves, pairs};
use crate::classfile::Opcode::{self, *};
use crate::runtime::{Code, CodeMap, Form, Handler, Op, OpOrigin, Source};
use crate::verify::{Flow, Node};

/// Pushes further down than this are made real, which keeps each op's list short.
const MAX_DEFERRED: usize = 6;

pub struct Emitter<'a> {
    flow: &'a Flow,
    folds: bool,
    ops: Vec<Op>,
    map: CodeMap,
    /// The instruction being translated, and the next one to translate.
    pub node: usize,
    following: usize,
    /// The slot above the top of the operand stack.
    pub top: u32,
    deferred: Vec<(u32, Source)>,
    deferred_before: std::ops::Range<u32>,
    /// An instruction at which control can arrive, and which has no op yet.
    arrival: Option<usize>,
    /// Each op that jumps, and the instruction that it jumps to.
    jumps: Vec<(usize, usize)>,
}

/// Whether the instruction always pays for the stretch that it ends.
fn pays(opcode: Opcode) -> bool {
    opcode.is_invoke() || !opcode.falls_through() || opcode.general() == Jsr
}

impl<'a> Emitter<'a> {
    pub fn new(flow: &'a Flow, form: Form, frame_size: usize, weight: i64) -> Emitter<'a> {
        let count = flow.nodes.len();
        let mut unpaid = vec![0; count + 1];
        for (index, node) in flow.nodes.iter().enumerate() {
            unpaid[index + 1] = if pays(node.instruction.opcode) { 0 } else { (unpaid[index] + 1) % fuel::STRETCH };
        }
        let (frame_size, origins) = (frame_size as u32, Vec::with_capacity(count));
        Emitter {
            flow,
            folds: form == Form::Folded,
            ops: Vec::with_capacity(count),
            map: CodeMap { frame_size, weight, unpaid, origins, ops: vec![None; count], deferred: Vec::new() },
            node: 0,
            following: 0,
            top: 0,
            deferred: Vec::new(),
            deferred_before: 0..0,
            arrival: None,
            jumps: Vec::new(),
        }
    }

    /// Whether a jump or a return can land on the instruction. The operand stack is true there.
    fn is_arrival(&self, index: usize) -> bool {
        let after_branch = || self.flow.nodes[index - 1].instruction.targets().next().is_some();
        self.flow.nodes[index].is_target || self.map.unpaid[index] == 0 || after_branch()
    }

    /// Moves on to the next instruction that can be reached.
    pub fn advance(&mut self) -> Option<&'a Node> {
        let index = (self.following..self.flow.nodes.len()).find(|&index| self.flow.nodes[index].reachable)?;
        let node = &self.flow.nodes[index];
        if !self.folds || self.is_arrival(index) {
            self.flush();
            let before = index.checked_sub(1).map(|before| &self.flow.nodes[before]);
            if self.map.unpaid[index] == 0 && before.is_some_and(|it| it.reachable && !pays(it.instruction.opcode)) {
                self.emit_jump(Op::new(handler::<Jump>, 0, 0, 0), index, 0);
            }
            // A pause must be able to tell from the op at which instruction it has arrived.
            if self.arrival.is_some() {
                self.emit(Op::new(handler::<moves::Nothing>, 0, 0, 0));
            }
            self.arrival = Some(index);
        }
        (self.node, self.following) = (index, index + 1);
        self.top = self.flow.top(index) as u32;
        let start = self.map.deferred.len() as u32;
        self.map.deferred.extend(&self.deferred);
        self.deferred_before = start..self.map.deferred.len() as u32;
        if !self.folds {
            let watched = self.map.weight == fuel::weight(true);
            let opcode = if watched { node.instruction.opcode as u32 } else { 255 };
            let cost = i32::from(self.map.unpaid[index]) * self.map.weight as i32;
            self.emit(Op { cost, ..Op::new(handler::<Tick>, opcode, index as u32, 0) });
        }
        self.map.ops[index] = Some(self.ops.len() as u32);
        Some(node)
    }

    pub fn folds(&self) -> bool {
        self.folds
    }

    /// The next instruction, if this one's op may do its work too.
    pub fn fusable(&self) -> Option<&'a Node> {
        self.flow.nodes.get(self.following).filter(|_| self.folds && !self.is_arrival(self.following))
    }

    /// Takes over the next instruction.
    pub fn fuse(&mut self) {
        self.following += 1;
    }

    pub fn emit(&mut self, op: Op) {
        let first = self.arrival.take().unwrap_or(self.node) as u32;
        self.map.origins.push(OpOrigin { first, own: self.node as u32, deferred: self.deferred_before.clone() });
        self.ops.push(op);
    }

    /// Emits an op that pays for its stretch, and for `extra` more instructions.
    pub fn emit_paying(&mut self, op: Op, extra: usize) {
        let stretch = self.map.unpaid[self.following - 1] as usize + 1 + extra;
        self.emit(Op { cost: stretch as i32 * self.map.weight as i32, ..op });
    }

    pub fn emit_jump(&mut self, op: Op, target: usize, extra: usize) {
        self.flush();
        self.jumps.push((self.ops.len(), target));
        self.emit_paying(op, extra);
    }

    /// Emits the one of two handlers that suits where `source` is. `place` puts a slot into the op.
    pub fn choose(handlers: [Handler; 2], source: Source, place: impl Fn(Handler, u32) -> Op) -> Op {
        match source {
            Source::Slot(slot) => place(handlers[0], slot),
            Source::Constant(value) => place(handlers[1], 0).with_constant(value),
        }
    }

    pub fn emit_move(&mut self, to: u32, from: Source) {
        self.emit(Self::choose([handler::<moves::Move>, handler::<moves::MoveConstant>], from, |handler, from| {
            Op::new(handler, to, from, 0)
        }));
    }

    /// Pushes a value of `width` words, without moving it.
    pub fn push(&mut self, source: Source, width: u32) {
        if source != Source::Slot(self.top) {
            self.deferred.push((self.top, source));
        }
        self.top += width;
        if self.deferred.len() > MAX_DEFERRED {
            let (slot, source) = self.deferred.remove(0);
            self.emit_move(slot, source);
        }
    }

    /// Where the value that belongs in a stack slot is.
    pub fn source(&self, slot: u32) -> Source {
        self.deferred.iter().find(|push| push.0 == slot).map_or(Source::Slot(slot), |push| push.1)
    }

    pub fn pop(&mut self, width: u32) -> Source {
        self.top -= width;
        let (top, source) = (self.top, self.source(self.top));
        self.deferred.retain(|push| push.0 < top);
        source
    }

    /// Pops a value for an op that cannot take a constant there.
    pub fn pop_slot(&mut self, width: u32) -> u32 {
        let source = self.pop(width);
        self.in_slot(source, self.top)
    }

    /// The slot of `source`. A constant is first moved to `home`.
    pub fn in_slot(&mut self, source: Source, home: u32) -> u32 {
        match source {
            Source::Slot(slot) => slot,
            constant => {
                self.emit_move(home, constant);
                home
            }
        }
    }

    /// Makes the operand stack true.
    pub fn flush(&mut self) {
        self.flush_where(|_| true);
    }

    /// Does the pushes that read a local, which is about to change.
    pub fn protect(&mut self, local: u32, width: u32) {
        self.flush_where(|source| matches!(source, Source::Slot(slot) if (local..local + width).contains(&slot)));
    }

    fn flush_where(&mut self, due: impl Fn(Source) -> bool) {
        let mut single = None;
        while let Some(index) = self.deferred.iter().position(|push| due(push.1)) {
            match (self.deferred.remove(index), single) {
                ((to, Source::Slot(from)), None) => single = Some((to, from)),
                ((c, Source::Slot(d)), Some((a, b))) => {
                    self.emit(Op { d, ..Op::new(handler::<moves::MoveTwo>, a, b, c) });
                    single = None;
                }
                ((to, constant), _) => self.emit_move(to, constant),
            }
        }
        if let Some((to, from)) = single {
            self.emit_move(to, Source::Slot(from));
        }
    }

    /// Takes a push that a call op can do itself; 0 if there is none.
    pub fn take_move(&mut self) -> u32 {
        let pack =
            |push: &(u32, Source)| if let Source::Slot(from) = push.1 { calls::pack_move(push.0, from) } else { None };
        let index = self.deferred.iter().position(|push| pack(push).is_some());
        index.and_then(|index| pack(&self.deferred.remove(index))).unwrap_or(0)
    }

    pub fn finish(mut self) -> Code {
        for (index, target) in self.jumps {
            // In one-to-one code, a jump lands on the tick before the instruction.
            let landing = self.map.ops[target].expect("a jump lands on an op") as isize - isize::from(!self.folds);
            self.ops[index].c = ((landing - index as isize) * size_of::<Op>() as isize) as u32;
            self.ops[index].cost -= i32::from(self.map.unpaid[target]) * self.map.weight as i32;
        }
        let kinds = self.ops.iter().map(|op| pairs::kind(op.handler)).collect();
        let mut code = Code { ops: self.ops.into(), kinds, map: Arc::new(self.map) };
        (0..code.ops.len()).for_each(|index| pairs::join(&mut code, index));
        code
    }
}
