//! The run loop: between slices of the interpreter it switches threads, checks limits and serves traps.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Vm;
use crate::classfile::Opcode;
use crate::interpreter::{self, Allowance, MARGIN, Yield};
use crate::runtime::*;

/// Housekeeping counts against no limit, but it cannot go on for ever under one.
const QUIET_CAP: u64 = 2_000_000_000;

/// When [`Vm::run`] gives control back, other than at the end. None of it changes the run.
#[derive(Clone, Copy)]
pub struct Until<'a> {
    /// Stop before the step with this index, or at once if the VM is before it or a later one.
    pub step: u64,
    /// Also stop before a step whose opcode is marked here...
    pub opcodes: Option<&'a [bool; 256]>,
    /// ...if its index is at least this.
    pub from: u64,
    /// Stop after about this many instructions, so that the host can look for Ctrl-C.
    pub work: u64,
    /// Stop in the same way as soon as more threads than this are ready to run.
    pub ready: usize,
}

impl Until<'_> {
    pub const END: Until<'static> = Until::step(u64::MAX);

    pub const fn step(step: u64) -> Until<'static> {
        Until { step, opcodes: None, from: 0, work: u64::MAX, ready: usize::MAX }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    /// The top frame is before the step with the index `counts.steps`.
    Step,
    /// There are events to take from [`State::events`]. Their objects can be read now.
    Events,
    /// [`Until::work`] is used up, or [`Until::ready`] is passed.
    Poll,
    /// The program reads an interactive console that has no input: feed it or close it.
    Input,
    /// The scheduler is manual, and the host must call [`State::run_ready`].
    Choose,
    /// A persistent main thread has finished its call: see [`Vm::answer`].
    Idle,
    /// See [`Vm::ending`].
    Ended,
}

impl Vm {
    pub fn run(&mut self, until: &Until) -> Stop {
        catch_unwind(AssertUnwindSafe(|| self.run_loop(until))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            self.ending = Some(Ending::Broken(text.unwrap_or("an internal error").to_string()));
            Stop::Ended
        })
    }

    fn run_loop(&mut self, until: &Until) -> Stop {
        let work = |counts: Counts| counts.instructions.wrapping_add(counts.quiet);
        let (start, listening) = (work(self.state.counts), self.state.events.is_some());
        self.state.registers.breaks = *until.opcodes.unwrap_or(&[false; 256]);
        if listening {
            self.state.registers.breaks[Opcode::Ireturn as usize..=Opcode::Return as usize].fill(true);
        }
        loop {
            if listening && self.state.events.as_ref().is_some_and(|events| !events.is_empty()) {
                return Stop::Events;
            } else if self.ending.is_some() {
                return Stop::Ended;
            } else if work(self.state.counts).wrapping_sub(start) > until.work
                || self.state.scheduler.ready.len() > until.ready
            {
                return Stop::Poll;
            }
            if let Some(stop) = self.turn(until).unwrap_or_else(|trap| self.serve(*trap)) {
                return stop;
            }
        }
    }

    /// Does the next thing that the current thread has to do.
    fn turn(&mut self, until: &Until) -> Result<Option<Stop>> {
        let state = &mut self.state;
        let phase = state.stack.frames.last().map(|frame| frame.phase);
        let (quiet, counts, limits) = (state.is_quiet(), state.counts, state.limits);
        let decision = if quiet { u64::MAX } else { state.next_decision() };
        if state.thread().status != Status::Runnable || phase == Some(Phase::Before) && counts.instructions >= decision
        {
            return Ok(self.switch());
        }
        let watched = match phase {
            None => return self.next_task(),
            Some(Phase::Entering) => return self.enter().map(|()| None),
            Some(Phase::Begun) => false,
            Some(Phase::Before) => state.area.is_watched(state.stack.top().method),
        };
        if phase == Some(Phase::Before) {
            if watched && counts.steps >= limits.steps {
                return Trap::End(Ending::Limit(Limit::Steps)).into();
            } else if if quiet {
                counts.quiet >= limits.instructions.max(QUIET_CAP)
            } else {
                counts.instructions >= limits.instructions
            } {
                return Trap::End(Ending::Limit(Limit::Instructions)).into();
            } else if watched && self.is_wanted(until) {
                return Ok(Some(Stop::Step));
            }
        }
        let state = &mut self.state;
        let instructions =
            if quiet { u64::MAX } else { decision.min(limits.instructions).saturating_sub(counts.instructions) };
        let steps = until.step.min(limits.steps).saturating_sub(counts.steps);
        // Changing form visits every frame, so a short way ahead is not worth it.
        if until.opcodes.is_some() || state.events.is_some() || steps <= MARGIN {
            interpreter::set_watched_form(state, Form::OneToOne);
        } else if steps > 64 * MARGIN + state.stack.frames.len() as u64 * 16 {
            interpreter::set_watched_form(state, Form::Folded);
        }
        let returning = if watched && state.events.is_some() { self.pending_return() } else { None };
        let allowance = Allowance { instructions, steps: if returning.is_some() { 1 } else { steps } };
        let outcome = interpreter::execute(&mut self.state, allowance);
        if let Some(what) = returning {
            let (step, thread) = (Some(counts.steps), self.state.scheduler.current);
            self.state
                .events
                .iter_mut()
                .for_each(|events| events.insert(0, Event { step, thread, what: what.clone() }));
        }
        match outcome? {
            Yield::Paused => Ok(None),
            Yield::Returned => self.returned().map(|()| None),
            Yield::Call(method, ip) => self.call(method, ip).map(|()| None),
        }
    }

    /// Whether the host wants to stop before the step at which the top frame is.
    fn is_wanted(&self, until: &Until) -> bool {
        let State { counts, stack, area, .. } = &self.state;
        let opcode = || stack.node(area, stack.frames.len() - 1).map_or(0, |node| node.instruction.opcode as usize);
        counts.steps >= until.step || counts.steps >= until.from && until.opcodes.is_some_and(|marked| marked[opcode()])
    }

    /// The event of the top frame's instruction, if that is a return.
    fn pending_return(&self) -> Option<What> {
        let State { stack, area, .. } = &self.state;
        let (node, method) = (stack.node(area, stack.frames.len() - 1)?, area.method(stack.top().method));
        (Opcode::Ireturn as u8..=Opcode::Return as u8).contains(&(node.instruction.opcode as u8)).then(|| {
            let (ty, top) = (method.return_type(), method.body().flow.max_locals as usize + node.depth as usize);
            What::Return {
                method: method.id,
                value: self.state.typed(ty, stack.slots[stack.top().base as usize + top - ty.width()]),
            }
        })
    }

    fn switch(&mut self) -> Option<Stop> {
        interpreter::unlink_provisional(&mut self.state);
        match self.state.schedule() {
            Turn::Go => None,
            Turn::Choose => Some(Stop::Choose),
            Turn::Stuck => {
                self.ending = Some(Ending::Deadlock(super::deadlock::describe(&self.state)));
                None
            }
        }
    }

    /// At a step, in a manual schedule: preempts the current thread for the one at this index of
    /// [`Scheduler::ready`].
    pub fn preempt(&mut self, index: usize) {
        interpreter::unlink_provisional(&mut self.state);
        self.state.run_ready(index);
    }
}
