//! Throwing (JVMS 2.10): pop frames until one has a handler for the exception.

use super::{Vm, report};
use crate::runtime::*;

impl Vm {
    pub(super) fn unwind(&mut self, mut exception: Ref) -> Result<()> {
        while let Some(&Frame { method, base, return_to, phase, .. }) = self.state.stack.frames.last() {
            let state = &mut self.state;
            state.unwound += u64::from(state.area.is_watched(method));
            let reported = state.reports_on(method) && phase != Phase::Entering;
            let mut tried = Vec::new();
            let handler = if phase == Phase::Entering {
                None
            } else {
                find_handler(state, exception, reported.then_some(&mut tried))
            };
            if reported {
                report::exception(state, exception, tried, handler.is_some());
            }
            if let Some(at) = handler {
                state.stack.slots[base as usize + state.area.method(method).body().flow.max_locals as usize] =
                    exception.to_slot();
                let frame = state.stack.top_mut();
                (frame.at, frame.phase) = (at as u32, Phase::Before);
                state.thread_mut().unwinding = false;
                return Ok(());
            }
            while state.exit_frame_monitors().is_err() {
                exception = state.new_throwable("java/lang/IllegalMonitorStateException", None)?;
            }
            let caller_at = state.stack.frames.len().checked_sub(2).map(|caller| state.stack.position(caller));
            state.stack.frames.pop();
            if return_to == Ip::run_loop() {
                // Only a plain call passes on the same exception for certain.
                state.thread_mut().unwinding &=
                    state.stack.continuations.last().is_some_and(|it| matches!(it.then, Then::Complete));
                return self.resume(Err(exception));
            }
            let caller = state.stack.top_mut();
            (caller.at, caller.phase) = (caller_at.expect("a caller") as u32, Phase::Begun);
        }
        self.task_ended(Err(exception))
    }
}

/// Tries the top frame's exception table in order, and returns the instruction of the first handler that matches.
fn find_handler(vm: &mut State, exception: Ref, mut tried: Option<&mut Vec<Attempt>>) -> Option<usize> {
    let Frame { method, at, .. } = *vm.stack.top();
    let (class, thrown) = (vm.area.owner(method).id, vm.heap.class_of(exception));
    let flow = &vm.area.method(method).body().flow;
    let pc = flow.nodes[at as usize].instruction.pc;
    for index in 0..flow.handlers.len() {
        let handler = vm.area.method(method).body().flow.handlers[index];
        // Verification has loaded every catch type, so resolving one runs no class loader.
        let catches = |vm: &mut State| {
            vm.resolve_class(class, handler.catch_type).is_ok_and(|it| vm.area.check_subtype(thrown, it))
        };
        let verdict = if !(handler.start_pc..handler.end_pc).contains(&pc) {
            Verdict::OutOfRange
        } else if handler.catch_type == 0 || catches(vm) {
            Verdict::Caught
        } else {
            Verdict::OtherClass
        };
        tried.iter_mut().for_each(|tried| tried.push(Attempt { handler: index, verdict }));
        if verdict == Verdict::Caught {
            return Some(vm.area.method(method).body().flow.target(at as usize, handler.handler_pc));
        }
    }
    None
}
