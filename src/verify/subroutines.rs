//! Copies each `jsr` subroutine for each place that calls it.
//!
//! Compilers before Java 6 made a `finally` block a subroutine. A slot that the subroutine leaves alone may hold an
//! int for one caller and a reference for another, so one set of types for each pc cannot describe it. Each copy
//! has one caller, and its `ret` is a plain jump.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Verified, ensure};
use super::{Flow, Node, explain};
use crate::classfile::{Instruction, Opcode, Operand};

/// The most nodes that a method may have, copies included.
const MAX_NODES: usize = 1 << 17;
/// How deep subroutines may call each other.
const MAX_NESTING: usize = 64;
/// The most work spent on finding bodies, where looking at a handler counts 1 and following an edge 16.
const MAX_WORK: usize = 1 << 28;

/// The calls in one method. Call 0 is the method itself; without a `jsr` the list is empty.
#[derive(Debug, Default)]
pub(super) struct Subroutines {
    calls: Vec<Call>,
    /// The call that the `jsr` at a pc makes from within another call.
    made_by: FxHashMap<(u32, u16), u32>,
}

#[derive(Debug, Default)]
struct Call {
    caller: u32,
    /// The original nodes of the `jsr` and of its target.
    site: usize,
    entry: usize,
    /// The node for each pc that belongs to this call. Code that a caller reaches too belongs to that caller:
    /// a subroutine that jumps or throws to it has ended.
    body: FxHashMap<u16, usize>,
}

impl Subroutines {
    /// This call and those around it, innermost first, without the method itself.
    fn chain(&self, call: u32) -> impl Iterator<Item = (u32, &Call)> {
        let known = |id: u32| (id != 0).then(|| (id, &self.calls[id as usize]));
        std::iter::successors(known(call), move |(_, call)| known(call.caller))
    }

    /// The call to which `pc` belongs, among `call` and those around it.
    fn owner(&self, call: u32, pc: u16) -> Option<u32> {
        let mut around = self.chain(call).map(|(id, _)| id).chain([0]);
        around.find(|&id| self.calls[id as usize].body.contains_key(&pc))
    }

    fn copy(&self, call: u32, pc: u16) -> Option<usize> {
        self.chain(call).find_map(|(_, call)| call.body.get(&pc).copied())
    }
}

/// What is learnt while the bodies are found.
#[derive(Default)]
struct Search {
    /// Whether a subroutine, known by its entry, has a `ret`.
    returns: FxHashMap<usize, bool>,
    work: usize,
}

impl Flow {
    /// The call that the `jsr` at `node` makes.
    pub(super) fn call_made_by(&self, node: usize) -> Option<u32> {
        let Node { call, instruction, .. } = &self.nodes[node];
        self.subroutines.made_by.get(&(*call, instruction.pc)).copied()
    }

    /// The call that the `ret` at `node` ends. That is the innermost, unless it names an outer one's return address.
    pub(super) fn call_ended_by(&self, node: usize) -> Option<u32> {
        let Node { call, instruction: ret, .. } = &self.nodes[node];
        let saves_in_slot = |(_, call): &(u32, &Call)| {
            let first = &self.nodes[call.entry].instruction;
            first.opcode.general() == Opcode::Astore && first.operand == ret.operand
        };
        let chain = || self.subroutines.chain(*call);
        chain().find(saves_in_slot).or_else(|| chain().next()).map(|(id, _)| id)
    }

    /// Where the `ret` at `node` goes, if it is in a subroutine whose `jsr` is not the last instruction.
    pub(super) fn return_point(&self, node: usize) -> Option<usize> {
        let call = &self.subroutines.calls[self.call_ended_by(node)? as usize];
        let pc = self.nodes[..self.originals].get(call.site + 1)?.instruction.pc;
        let owner = self.subroutines.owner(call.caller, pc)?;
        self.subroutines.calls[owner as usize].body.get(&pc).copied()
    }

    /// The copy of the instruction at `pc` that `node` would jump to, unless that is the original.
    #[inline]
    pub(super) fn copy_seen_from(&self, node: usize, pc: u16) -> Option<usize> {
        if self.subroutines.calls.is_empty() {
            return None;
        }
        self.subroutines.copy(self.call_made_by(node).unwrap_or(self.nodes[node].call), pc)
    }

    /// An instruction has one depth, whoever calls its subroutine (JVMS 4.9.2).
    pub(super) fn check_copies_agree(&self) -> Verified {
        let mut depths = FxHashMap::default();
        let copies = if self.subroutines.calls.is_empty() { &[] } else { &self.nodes[..] };
        for &Node { instruction: Instruction { pc, .. }, depth, .. } in copies.iter().filter(|node| node.reachable) {
            let first = *depths.entry(pc).or_insert(depth);
            ensure!(
                first == depth,
                pc,
                "the subroutine is called with {first} and with {depth} words on the operand stack"
            );
        }
        Ok(())
    }

    pub(super) fn copy_subroutines(&mut self) -> Verified {
        let mut search = Search::default();
        self.subroutines.calls.push(Call::default());
        // Callers come first, so that they have claimed their code before their subroutines are looked at.
        let mut id = 0;
        while let Some(call) = self.subroutines.calls.get(id as usize) {
            let mut body = self.reach(call.entry, Some(id), &mut search)?;
            body.sort_unstable();
            for &original in &body {
                self.add_to_call(id, original)?;
            }
            if self.nodes.len() + self.subroutines.calls.len() > MAX_NODES {
                return Err(explain::too_complex("subroutine calls"));
            }
            id += 1;
        }
        Ok(())
    }

    fn add_to_call(&mut self, call: u32, original: usize) -> Verified {
        let Instruction { pc, opcode, .. } = self.nodes[original].instruction;
        let node = if call == 0 { original } else { self.push_copy(call, original) };
        self.subroutines.calls[call as usize].body.insert(pc, node);
        if let Some(entry) = self.subroutine_called_by(original) {
            let chain = || self.subroutines.chain(call);
            ensure!(chain().all(|(_, call)| call.entry != entry), pc, "{opcode} calls a subroutine from within itself");
            if chain().count() >= MAX_NESTING {
                return Err(explain::too_complex("nested subroutines"));
            }
            self.subroutines.made_by.insert((call, pc), self.subroutines.calls.len() as u32);
            self.subroutines.calls.push(Call { caller: call, site: original, entry, body: FxHashMap::default() });
        }
        // A copy that falls into its caller's code needs that code after it, up to the next jump.
        let mut next = original + 1;
        while call != 0 && next < self.originals && self.nodes[next - 1].instruction.opcode.falls_through() {
            let Some(owner) = self.subroutines.owner(call, self.nodes[next].instruction.pc) else { break };
            self.push_copy(owner, next);
            next += 1;
        }
        Ok(())
    }

    fn push_copy(&mut self, call: u32, original: usize) -> usize {
        self.nodes.push(Node { call, ..self.nodes[original].clone() });
        self.nodes.len() - 1
    }

    fn subroutine_called_by(&self, original: usize) -> Option<usize> {
        match self.nodes[original].instruction {
            Instruction { opcode: Opcode::Jsr | Opcode::JsrW, operand: Operand::Branch(pc), .. } => self.node_at(pc),
            _ => None,
        }
    }

    /// The original nodes that control reaches from `entry`, stepping over subroutines. For a `call`, that leaves
    /// out its callers' code and what follows a `jsr` that never returns.
    fn reach(&self, entry: usize, call: Option<u32>, search: &mut Search) -> Verified<Vec<usize>> {
        let mut reached = FxHashSet::default();
        let mut pending = vec![entry];
        while let Some(node) = pending.pop() {
            search.work += 16;
            let Some(Node { instruction, .. }) = self.nodes[..self.originals].get(node) else { continue };
            let claimed = call.is_some_and(|call| self.subroutines.owner(call, instruction.pc).is_some());
            if claimed || !reached.insert(node) {
                continue;
            }
            search.work += self.handlers.len();
            if search.work > MAX_WORK {
                return Err(explain::too_complex("subroutine calls"));
            }
            pending.extend(self.guards(node).filter_map(|handler| self.node_at(handler.handler_pc)));
            let goes_on = match self.subroutine_called_by(node) {
                Some(subroutine) => call.is_none() || self.returns(subroutine, search)?,
                None => {
                    pending.extend(instruction.targets().filter_map(|pc| self.node_at(pc)));
                    instruction.opcode.falls_through()
                }
            };
            pending.extend(goes_on.then_some(node + 1));
        }
        Ok(reached.into_iter().collect())
    }

    /// Whether the subroutine at `entry` may return, by a `ret` of its own or of one that it calls.
    fn returns(&self, entry: usize, search: &mut Search) -> Verified<bool> {
        if let Some(&known) = search.returns.get(&entry) {
            return Ok(known);
        }
        let leads_to_ret = |&node: &usize| matches!(self.nodes[node].instruction.opcode.general(), Opcode::Ret);
        let mut entries = vec![entry];
        let mut next = 0;
        let mut returns = false;
        while !returns && next < entries.len() {
            let body = self.reach(entries[next], None, search)?;
            returns = body.iter().any(leads_to_ret);
            for callee in body.iter().filter_map(|&node| self.subroutine_called_by(node)) {
                search.work += entries.len();
                if !entries.contains(&callee) {
                    entries.push(callee);
                }
            }
            next += 1;
        }
        search.returns.insert(entry, returns);
        Ok(returns)
    }
}
