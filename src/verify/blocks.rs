//! Basic blocks: the control-flow graph as it is drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Flow;
use crate::classfile::{Opcode, Operand};

/// Instructions that are entered only at the first and left, exceptions apart, only after the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Indices into [`Flow::nodes`], which are also those of the method's instructions.
    pub nodes: Range<usize>,
    pub reachable: bool,
    pub edges: Vec<Edge>,
}

/// A way from one block to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub kind: EdgeKind,
    /// The index of the block.
    pub to: usize,
}

/// Why control takes an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EdgeKind {
    FallThrough,
    /// A `goto`, a `jsr` or a branch that is taken.
    Jump,
    Case(i32),
    Default,
    Ret,
    /// With the handler's `catch_type`.
    Exception(u16),
}

impl Flow {
    /// The blocks in pc order. A subroutine appears once, with an edge for each place that it returns to.
    pub fn blocks(&self) -> Vec<Block> {
        let pc = |node: usize| self.nodes[node].instruction.pc;
        let mut starts = BTreeSet::from([0]);
        starts.extend(self.handlers.iter().flat_map(|row| [row.start_pc, row.end_pc, row.handler_pc]));
        for node in &self.nodes[..self.originals] {
            let instruction = &node.instruction;
            starts.extend(instruction.targets());
            if instruction.targets().next().is_some() || !instruction.opcode.falls_through() {
                starts.extend(u16::try_from(instruction.next_pc));
            }
        }
        let starts: Vec<usize> = starts.into_iter().filter_map(|pc| self.node_at(pc)).collect();
        let block_at = |at: u16| starts.partition_point(|&start| pc(start) <= at) - 1;
        let mut reachable = vec![false; starts.len()];
        let mut returns = BTreeMap::<usize, BTreeSet<Edge>>::new();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.reachable) {
            reachable[block_at(pc(index))] = true;
            if node.instruction.opcode == Opcode::Ret {
                let edge = Edge { kind: EdgeKind::Ret, to: block_at(pc(self.ret_target(index))) };
                returns.entry(block_at(pc(index))).or_default().insert(edge);
            }
        }
        let block = |(index, &start): (usize, &usize)| {
            let end = starts.get(index + 1).copied().unwrap_or(self.originals);
            let last = &self.nodes[end - 1].instruction;
            let edge = |kind, pc| Edge { kind, to: block_at(pc) };
            let mut edges = returns.remove(&index).unwrap_or_default();
            if last.opcode.falls_through() && end < self.originals {
                edges.insert(edge(EdgeKind::FallThrough, pc(end)));
            }
            match &last.operand {
                Operand::Branch(target) => _ = edges.insert(edge(EdgeKind::Jump, *target)),
                Operand::Switch(switch) => {
                    edges.extend(switch.cases.iter().map(|&(key, target)| edge(EdgeKind::Case(key), target)));
                    edges.insert(edge(EdgeKind::Default, switch.default));
                }
                _ => {}
            }
            edges.extend(self.guards(start).map(|row| edge(EdgeKind::Exception(row.catch_type), row.handler_pc)));
            Block { nodes: start..end, reachable: reachable[index], edges: edges.into_iter().collect() }
        };
        starts.iter().enumerate().map(block).collect()
    }
}
