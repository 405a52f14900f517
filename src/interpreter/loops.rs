//! Loop inversion: the `goto` at the end of a loop does the loop's test itself, and jumps straight
//! into the body. If the test fails, the real `goto` and the real test run, so nothing else changes.

use super::branches::{Condition, EQUAL, GREATER, LESS, condition, holds, with_condition};
use super::dispatch::{Meaning, handler, jump, next};
use super::translate::simple_push;
use crate::classfile::{ConstantPool, Opcode, Operand};
use crate::runtime::{Exit, Fp, Handler, Ip, LENGTH, Op, Ref, Source, State};
use crate::verify::Flow;

/// What the loop variable is compared with.
pub const SLOT: u8 = 0;
pub const CONSTANT: u8 = 1;
pub const ARRAY_LENGTH: u8 = 2;

/// Adds `d` to `a` if `COUNTS`, and jumps if `a` then compares with `b` as `WHEN` says.
pub struct Repeat<const WHEN: Condition, const BOUND: u8, const COUNTS: bool>;

impl<const WHEN: Condition, const BOUND: u8, const COUNTS: bool> Meaning for Repeat<WHEN, BOUND, COUNTS> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        let mut variable = fp.get::<i32>(ip.a);
        if COUNTS {
            variable = variable.wrapping_add(ip.d as i32);
            fp.set(ip.a, variable);
        }
        let bound = match BOUND {
            SLOT => Some(fp.get(ip.b)),
            CONSTANT => Some(ip.b as i32),
            _ => fp.get::<Ref>(ip.b).non_null().and_then(|array| vm.heap.memory.try_read(array.address() + LENGTH)),
        };
        let again = bound.is_some_and(|bound| holds::<i32, WHEN>(variable, bound));
        if again { jump(vm, ip, fp, fuel) } else { next::<Next>(vm, ip, fp, fuel) }
    }
}

/// The test at the head of a loop.
pub struct Test {
    pub variable: u32,
    bound: (u8, u32),
    /// When the loop goes on.
    condition: Condition,
    /// The instruction after the test.
    pub body: usize,
    pub length: usize,
}

impl Test {
    /// The test to which the instruction `node` jumps back, if it is a `goto` and the test is simple.
    pub fn after(flow: &Flow, pool: &ConstantPool, node: usize) -> Option<Test> {
        let goto = &flow.nodes.get(node)?.instruction;
        let (Opcode::Goto, &Operand::Branch(pc)) = (goto.opcode, &goto.operand) else { return None };
        let head = Some(flow.target(node, pc)).filter(|&head| head < node)?;
        let at = |offset: usize| flow.nodes.get(head + offset).map(|node| &node.instruction);
        let (Source::Slot(variable), 1) = simple_push(pool, at(0)?)? else { return None };
        let (bound, length) = match simple_push(pool, at(1)?) {
            None => ((CONSTANT, 0), 2),
            Some((Source::Slot(array), 1)) if at(2)?.opcode == Opcode::Arraylength => ((ARRAY_LENGTH, array), 4),
            Some((Source::Slot(slot), 1)) => ((SLOT, slot), 3),
            Some((Source::Constant(value), 1)) => ((CONSTANT, value as u32), 3),
            Some(_) => return None,
        };
        let (exit, has_two_operands) = condition(at(length - 1)?.opcode)?;
        let condition = exit ^ (LESS | EQUAL | GREATER);
        (has_two_operands == (length > 2)).then_some(Test { variable, bound, condition, body: head + length, length })
    }

    /// The op that does the test, after adding `increment` to its variable.
    pub fn op(&self, increment: Option<i16>) -> Op {
        fn pick<const WHEN: Condition, const COUNTS: bool>(bound: u8) -> Handler {
            [
                handler::<Repeat<WHEN, SLOT, COUNTS>>,
                handler::<Repeat<WHEN, CONSTANT, COUNTS>>,
                handler::<Repeat<WHEN, ARRAY_LENGTH, COUNTS>>,
            ][bound as usize]
        }
        let handler = match increment {
            Some(_) => with_condition!(self.condition, WHEN => pick::<WHEN, true>(self.bound.0)),
            None => with_condition!(self.condition, WHEN => pick::<WHEN, false>(self.bound.0)),
        };
        Op { d: increment.unwrap_or(0) as u32, ..Op::new(handler, self.variable, self.bound.1, 0) }
    }
}
