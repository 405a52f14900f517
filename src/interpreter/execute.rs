//! Runs the handlers for one slice, and leaves the frame true and the counts exact afterwards.

use super::codes::{code, locate, usual_form};
use super::fuel::{self, MARGIN, SLICE};
use super::{link, slow};
use crate::runtime::*;

/// How many more instructions, and of those how many steps, may begin.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub instructions: u64,
    pub steps: u64,
}

/// What the run loop has to do after a slice.
pub enum Yield {
    /// Nothing: the top frame says where to go on.
    Paused,
    /// A frame that the run loop pushed has returned, and its result is in its slot 0.
    Returned,
    /// The call op at this address calls a method that the handlers cannot enter.
    Call(MethodId, Ip),
}

/// Runs the top frame from where it is. Unless its instruction has begun, the allowance must cover it.
pub fn execute(vm: &mut State, allowance: Allowance) -> Result<Yield> {
    let Frame { method, at, phase, .. } = *vm.stack.top();
    let (at, begun) = (at as usize, u64::from(phase == Phase::Begun));
    let mut budget = allowance.instructions.min(SLICE);
    if vm.registers.watched_form == Form::Folded {
        budget = budget.min(allowance.steps);
    }
    let mut form = if budget < MARGIN { Form::OneToOne } else { usual_form(vm, method) };
    vm.registers.ticks = (budget.min(allowance.steps) + begun).saturating_sub(1);
    if form == Form::Folded && code(vm, method, form).map.ops[at].is_none() {
        (form, vm.registers.ticks) = (Form::OneToOne, 0);
    }
    let code = code(vm, method, form);
    let ip = code.ip(code.map.ops[at].expect("a reachable instruction") as usize);
    let fuel = fuel::of_work(budget) - fuel::of_work(MARGIN);
    let already_run = (i64::from(code.map.unpaid[at]) + begun as i64) * code.map.weight;
    vm.registers.frame_limit = if vm.events.is_some() { 0 } else { vm.depth_limit().min(vm.stack.frames.capacity()) };
    let fp = vm.stack.fp();
    let exit = (ip.handler)(vm, ip, fp, fuel + already_run);
    stop(vm, exit, fuel - vm.registers.fuel)
}

fn stop(vm: &mut State, exit: Exit, paid: i64) -> Result<Yield> {
    let ip = vm.registers.ip;
    if ip == Ip::run_loop() {
        count(vm, paid);
        return Ok(Yield::Returned);
    } else if exit == Exit::Tick {
        count(vm, paid + i64::from(ip.cost));
        let frame = vm.stack.top_mut();
        (frame.at, frame.phase) = (ip.b, Phase::Before);
        return Ok(Yield::Paused);
    }
    let (method, fp) = (vm.stack.top().method, vm.stack.fp());
    let (form, Code { map, .. }, index) = locate(&vm.area, method, ip);
    let origin = &map.origins[index];
    let (at, phase) = if exit == Exit::Pause { (origin.first, Phase::Before) } else { (origin.own, Phase::Begun) };
    if phase == Phase::Begun {
        for &(slot, source) in &map.deferred[origin.deferred.start as usize..origin.deferred.end as usize] {
            match source {
                Source::Slot(from) => fp.copy(slot, from),
                Source::Constant(value) => fp.set(slot, value as i64),
            }
        }
    }
    count(vm, paid + (i64::from(map.unpaid[at as usize]) + i64::from(phase == Phase::Begun)) * map.weight);
    let frame = vm.stack.top_mut();
    (frame.at, frame.phase) = (at, phase);
    match exit {
        Exit::Pause | Exit::Tick => Ok(Yield::Paused),
        Exit::Call => Ok(Yield::Call(vm.registers.callee, ip)),
        Exit::Link => link::link(vm, form, index).map(|()| Yield::Paused),
        Exit::Slow => {
            let flow = &vm.area.method(method).body().flow;
            let top = vm.stack.top().base as usize + flow.top(at as usize);
            slow::finish(vm, flow.nodes[at as usize].instruction.clone(), ip, top)
        }
    }
}

fn count(vm: &mut State, fuel: i64) {
    let (instructions, steps) = fuel::counts(fuel);
    vm.charge(instructions);
    if steps > 0 {
        vm.counts.steps += steps;
        vm.thread_mut().last_step = Some(vm.counts.steps - 1);
    }
}

/// Finishes the top frame's instruction, which leaves a value of `width` words on the operand stack.
pub fn complete(vm: &mut State, value: Value, width: usize) {
    let frame = vm.stack.top_mut();
    (frame.at, frame.phase) = (frame.at + 1, Phase::Before);
    if width > 0 {
        let flow = &vm.area.method(frame.method).body().flow;
        let top = frame.base as usize + flow.top(frame.at as usize);
        vm.stack.slots[top - width] = value;
    }
}
