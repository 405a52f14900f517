//! The run loop: between slices of the interpreter it switches threads, checks limits and serves traps.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Vm, report};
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
        let state = &self.state;
        let phase = state.stack.frames.last().map(|frame| frame.phase);
        let decision = if state.is_quiet() { u64::MAX } else { state.next_decision() };
        let is_preempted = phase == Some(Phase::Before) && state.counts.instructions >= decision;
        if is_preempted || state.thread().status != Status::Runnable {
            return Ok(self.switch());
        }
        match phase {
            None => return self.next_task(),
            Some(Phase::Entering) => self.enter()?,
            Some(Phase::Begun) => self.run_slice(until, decision, false)?,
            Some(Phase::Before) => {
                let is_step = state.area.is_watched(state.stack.top().method);
                self.check_limits(is_step)?;
                if is_step && self.is_wanted(until) {
                    return Ok(Some(Stop::Step));
                }
                self.run_slice(until, decision, is_step)?;
            }
        }
        Ok(None)
    }

    /// Ends the run if one more instruction would be too many.
    fn check_limits(&self, is_step: bool) -> Result<()> {
        let State { counts, limits, .. } = &self.state;
        let (used, allowed) = if self.state.is_quiet() {
            (counts.quiet, limits.instructions.max(QUIET_CAP))
        } else {
            (counts.instructions, limits.instructions)
        };
        if is_step && counts.steps >= limits.steps {
            Trap::End(Ending::Limit(Limit::Steps)).into()
        } else if used >= allowed {
            Trap::End(Ending::Limit(Limit::Instructions)).into()
        } else {
            Ok(())
        }
    }

    /// Interprets, at most up to the scheduler's next `decision`, a limit, or the step that the host wants.
    fn run_slice(&mut self, until: &Until, decision: u64, is_step: bool) -> Result<()> {
        let state = &mut self.state;
        let end = if state.is_quiet() { u64::MAX } else { decision.min(state.limits.instructions) };
        let instructions = end.saturating_sub(state.counts.instructions);
        let mut steps = until.step.min(state.limits.steps).saturating_sub(state.counts.steps);
        if until.opcodes.is_some() || state.events.is_some() || steps <= MARGIN {
            interpreter::set_watched_form(state, Form::OneToOne);
        } else if steps > 64 * MARGIN + state.stack.frames.len() as u64 * 16 {
            // Changing back visits every frame, so a short way ahead is not worth it.
            interpreter::set_watched_form(state, Form::Folded);
        }
        if is_step && state.events.is_some() && report::coming_return(state) {
            steps = 1;
        }
        match interpreter::execute(state, Allowance { instructions, steps })? {
            Yield::Paused => Ok(()),
            Yield::Returned => self.returned(),
            Yield::Call(method, ip) => self.call(method, ip),
        }
    }

    /// Whether the host wants to stop before the step at which the top frame is.
    fn is_wanted(&self, until: &Until) -> bool {
        let State { counts, stack, area, .. } = &self.state;
        let opcode = || stack.node(area, stack.frames.len() - 1).map_or(0, |node| node.instruction.opcode as usize);
        counts.steps >= until.step || counts.steps >= until.from && until.opcodes.is_some_and(|marked| marked[opcode()])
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
