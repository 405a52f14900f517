//! A method's control-flow graph, and the depth of its operand stack before each instruction.
//!
//! The depth at a pc is the same on every path to it (JVMS 4.9.2). That is what lets the interpreter give each word
//! of the operand stack a fixed place in the frame.

use std::sync::OnceLock;

use super::error::{Verified, ensure};
use super::infer::Frames;
use super::subroutines::Subroutines;
use super::{VerifyError, explain};
use crate::classfile::{ClassFile, Code, Handler, Instruction, Member, Opcode, Operand, descriptor, flags};

/// The most that a method's instructions times its exception handlers may be.
const MAX_GUARDS: usize = 1 << 26;
/// The most that a method's jump targets times the words in its frame may be.
const MAX_CELLS: usize = 1 << 24;

/// The graph of one method. Node 0 is the entry, and an instruction that falls through goes to the next node.
///
/// There is a node for each instruction, in pc order. After them comes a copy of each subroutine for each `jsr`
/// that calls it, so several nodes may have one pc.
#[derive(Debug)]
pub struct Flow {
    pub nodes: Vec<Node>,
    pub handlers: Vec<Handler>,
    pub max_stack: u16,
    pub max_locals: u16,
    pub(super) needed_stack: u16,
    pub(super) needed_locals: u16,
    /// How many nodes come before the copies.
    pub(super) originals: usize,
    pub(super) subroutines: Subroutines,
    pub(super) erased_frames: OnceLock<Frames>,
}

/// An instruction in the graph.
#[derive(Clone, Debug)]
pub struct Node {
    pub instruction: Instruction,
    /// The words on the operand stack before the instruction.
    pub depth: u16,
    pub reachable: bool,
    /// Whether a jump, a switch, a `ret` or an exception handler leads here.
    pub is_target: bool,
    /// The subroutine call that this copy belongs to, or 0 for the method itself.
    pub(super) call: u32,
}

/// The least `max_stack` that a method could have, whatever it states. Unbalanced code has none.
pub fn needed_stack(file: &ClassFile, method: &Member) -> Result<u16, VerifyError> {
    let Some(code) = file.code(method) else { return Ok(0) };
    let unlimited = code.with_limits(u16::MAX, u16::MAX);
    Flow::of_code(file, method, &unlimited).map(|flow| flow.needed_stack)
}

/// The least `max_locals` that a method could have, whatever it states.
pub fn needed_locals(file: &ClassFile, method: &Member) -> u16 {
    let Some(code) = file.code(method) else { return 0 };
    let used = code.instructions().flatten().filter_map(|instruction| slots_end(&instruction)).max();
    used.map_or(0, |end| u16::try_from(end).unwrap_or(u16::MAX)).max(argument_slots(file, method))
}

fn argument_slots(file: &ClassFile, method: &Member) -> u16 {
    let this = file.method_flags(method) & flags::STATIC == 0;
    descriptor::parameter_slots(file.pool.utf8(method.descriptor)).saturating_add(this.into())
}

/// One more than the last slot that an instruction touches.
fn slots_end(instruction: &Instruction) -> Option<u32> {
    let (Operand::Local(slot) | Operand::Increment { local: slot, .. }) = instruction.operand else { return None };
    let effect = instruction.opcode.stack_effect()?;
    Some(u32::from(slot) + u32::from(effect.popped.max(effect.pushed).max(1)))
}

/// The words that an instruction pops and pushes.
fn stack_words(file: &ClassFile, instruction: &Instruction) -> (u16, u16) {
    use Opcode::*;
    let index = match (instruction.opcode.stack_effect(), &instruction.operand) {
        (Some(effect), _) => return (effect.popped, effect.pushed),
        (None, &Operand::MultiArray { dimensions, .. }) => return (dimensions.into(), 1),
        (None, _) => instruction.pool_index(),
    };
    let text = file.pool.member(index).descriptor;
    let receiver = u16::from(!matches!(instruction.opcode, Getstatic | Putstatic | Invokestatic | Invokedynamic));
    match instruction.opcode {
        Getstatic | Getfield => (receiver, descriptor::width(text)),
        Putstatic | Putfield => (receiver + descriptor::width(text), 0),
        _ => {
            let result = descriptor::width(descriptor::return_type(text));
            (descriptor::parameter_slots(text).saturating_add(receiver), result)
        }
    }
}

impl Flow {
    /// Builds the graph of a method, and checks that its stack and slots stay within the frame.
    pub fn of(file: &ClassFile, method: &Member) -> Result<Flow, VerifyError> {
        let code = file.code(method);
        let code = code.ok_or_else(|| VerifyError::new(0, "the method has no code").in_method(file, method))?;
        Self::of_code(file, method, &code)
    }

    fn of_code(file: &ClassFile, method: &Member, code: &Code) -> Verified<Flow> {
        let measured = Self::graph(file, method, code).and_then(|mut flow| flow.measure(file).map(|()| flow));
        measured.map_err(|error| error.in_method(file, method))
    }

    /// The nodes and edges, with no depths yet.
    pub(super) fn graph(file: &ClassFile, method: &Member, code: &Code) -> Verified<Flow> {
        let mut nodes = Vec::with_capacity(code.bytes.len() / 2 + 1);
        let mut needed_locals = argument_slots(file, method);
        let mut has_subroutines = false;
        for instruction in code.instructions() {
            let instruction = instruction.map_err(|error| VerifyError::new(error.pc, error.reason))?;
            if let Some(end) = slots_end(&instruction) {
                if end > code.max_locals.into() {
                    return Err(explain::too_few_slots(
                        &instruction,
                        end,
                        code.max_locals,
                        self::needed_locals(file, method),
                    ));
                }
                needed_locals = needed_locals.max(end as u16);
            }
            has_subroutines |= matches!(instruction.opcode, Opcode::Jsr | Opcode::JsrW);
            nodes.push(Node { instruction, depth: 0, reachable: false, is_target: false, call: 0 });
        }
        ensure!(!nodes.is_empty(), 0, "the method has no instructions");
        let mut flow = Flow {
            originals: nodes.len(),
            nodes,
            handlers: code.handlers.clone(),
            max_stack: code.max_stack,
            max_locals: code.max_locals,
            needed_stack: 0,
            needed_locals,
            subroutines: Subroutines::default(),
            erased_frames: OnceLock::new(),
        };
        flow.check_boundaries()?;
        if has_subroutines {
            flow.copy_subroutines()?;
        }
        flow.mark_targets()?;
        Ok(flow)
    }

    /// The original node of the instruction that starts at `pc`.
    pub fn node_at(&self, pc: u16) -> Option<usize> {
        self.nodes[..self.originals].binary_search_by_key(&pc, |node| node.instruction.pc).ok()
    }

    /// The node that a branch, a switch case, a `jsr` or an exception handler at `pc` means, seen from `node`.
    pub fn target(&self, node: usize, pc: u16) -> usize {
        self.copy_seen_from(node, pc).or_else(|| self.node_at(pc)).expect("targets were checked")
    }

    /// The number of the frame's first slot above the operand stack, before `node`.
    #[inline]
    pub fn top(&self, node: usize) -> usize {
        self.max_locals as usize + self.nodes[node].depth as usize
    }

    /// The node to which this reachable copy of a `ret` returns.
    pub fn ret_target(&self, node: usize) -> usize {
        self.return_point(node).expect("a reachable ret was checked")
    }

    /// The nodes to which `node` can jump, without the next one and without exception handlers.
    pub fn jumps(&self, node: usize) -> impl Iterator<Item = usize> {
        let instruction = &self.nodes[node].instruction;
        let returns = if instruction.opcode == Opcode::Ret { self.return_point(node) } else { None };
        instruction.targets().map(move |pc| self.target(node, pc)).chain(returns)
    }

    /// The exception handlers that guard `node`, in the order in which they are tried.
    pub fn guards(&self, node: usize) -> impl Iterator<Item = &Handler> {
        let pc = self.nodes[node].instruction.pc;
        self.handlers.iter().filter(move |handler| handler.covers(pc))
    }

    /// Whether `pc` is the start of an instruction or the end of the code.
    pub(super) fn is_boundary(&self, pc: u32) -> bool {
        pc == self.code_length() || u16::try_from(pc).is_ok_and(|pc| self.node_at(pc).is_some())
    }

    fn code_length(&self) -> u32 {
        self.nodes[self.originals - 1].instruction.next_pc
    }

    /// Checks that control has somewhere to go after `node`.
    pub(super) fn check_exit(&self, node: usize) -> Verified {
        let Instruction { pc, opcode, next_pc, .. } = self.nodes[node].instruction;
        if opcode.falls_through() && next_pc == self.code_length() {
            return Err(VerifyError::new(pc, "control falls off the end of the method")
                .with_fix("end every path with a return instruction, athrow or goto"));
        }
        if opcode == Opcode::Ret && self.return_point(node).is_none() {
            return Err(VerifyError::new(pc, "ret has no instruction after a jsr to return to")
                .with_fix("enter a subroutine only by jsr; to leave a method, use return"));
        }
        Ok(())
    }

    fn check_boundaries(&self) -> Verified {
        for Node { instruction, .. } in &self.nodes {
            for target in instruction.targets() {
                ensure!(
                    self.node_at(target).is_some(),
                    instruction.pc,
                    "pc {target} is not the start of an instruction"
                );
            }
        }
        for &Handler { start_pc, end_pc, handler_pc, .. } in &self.handlers {
            ensure!(
                self.node_at(start_pc).is_some()
                    && self.is_boundary(end_pc.into())
                    && self.node_at(handler_pc).is_some(),
                start_pc,
                "the handler at pc {handler_pc} for pcs {start_pc} to {end_pc} names the middle of an instruction"
            );
        }
        Ok(())
    }

    fn mark_targets(&mut self) -> Verified {
        if self.nodes.len().saturating_mul(self.handlers.len()) > MAX_GUARDS {
            return Err(explain::too_complex("exception handlers"));
        }
        let mut targets = Vec::new();
        for node in 0..self.nodes.len() {
            targets.extend(self.jumps(node));
            targets.extend(self.guards(node).map(|handler| self.target(node, handler.handler_pc)));
            for target in targets.drain(..) {
                self.nodes[target].is_target = true;
            }
        }
        Ok(())
    }

    /// Finds which nodes are reachable, and the depth at each.
    pub(super) fn measure(&mut self, file: &ClassFile) -> Verified {
        let mut pending = vec![(0, 0)];
        while let Some((mut node, mut depth)) = pending.pop() {
            while self.arrive(node, depth)? {
                let instruction = &self.nodes[node].instruction;
                let (popped, pushed) = stack_words(file, instruction);
                ensure!(
                    popped <= depth,
                    instruction.pc,
                    "{} pops more than the operand stack holds",
                    instruction.opcode
                );
                let after = u32::from(depth - popped) + u32::from(pushed);
                if after > self.max_stack.into() {
                    return Err(explain::overflow(instruction, after as usize, self.max_stack, None));
                }
                depth = after as u16;
                self.needed_stack = self.needed_stack.max(depth);
                self.check_exit(node)?;
                pending.extend(self.jumps(node).map(|target| (target, depth)));
                // A handler starts with only the exception on the stack.
                let handlers = self.guards(node).map(|handler| (self.target(node, handler.handler_pc), 1));
                pending.extend(
                    handlers.filter(|&(target, _)| !self.nodes[target].reachable || self.nodes[target].depth != 1),
                );
                if !instruction.opcode.falls_through() {
                    break;
                }
                node += 1;
            }
        }
        self.check_copies_agree()?;
        let words = usize::from(self.needed_locals) + usize::from(self.needed_stack);
        if self.nodes.iter().filter(|node| node.is_target).count().saturating_mul(words) > MAX_CELLS {
            return Err(explain::too_complex("slots and jump targets"));
        }
        Ok(())
    }

    /// Records the depth with which a path reaches `node`, and says whether it is the first to do so.
    fn arrive(&mut self, node: usize, depth: u16) -> Verified<bool> {
        let Node { instruction, depth: known, reachable, .. } = &mut self.nodes[node];
        if *reachable {
            ensure!(*known == depth, instruction.pc, "paths meet with {known} and {depth} words on the operand stack");
            return Ok(false);
        }
        ensure!(depth <= self.max_stack, instruction.pc, "the operand stack has no room for the exception");
        (*reachable, *known) = (true, depth);
        self.needed_stack = self.needed_stack.max(depth);
        Ok(true)
    }
}
