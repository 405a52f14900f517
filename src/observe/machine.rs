//! A VM together with what its observer must carry along: the schedule that it follows, and which frames are watched.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Outline, Result};
use crate::runtime::{self, MethodArea, MethodId, State, ThreadId};
use crate::vm::{Stop, Until, Vm};

/// About how many instructions run between two calls of the host: some milliseconds' worth.
pub const SLICE: u64 = 4 << 20;
/// Stopping the VM takes about as long as this many instructions.
pub const STOP_COST: u64 = 32;

/// Lets the host show progress and interrupt a long job. It is given a count of what has been done.
pub struct Pulse<'a> {
    host: &'a mut dyn FnMut(u64) -> Result<()>,
    work: u64,
}

impl<'a> Pulse<'a> {
    pub fn new(host: &'a mut dyn FnMut(u64) -> Result<()>) -> Self {
        Pulse { host, work: 0 }
    }

    /// Notes `work` more instructions, and calls the host if it is time to.
    pub fn beat(&mut self, work: u64, count: u64) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work < SLICE {
            return Ok(());
        }
        self.work = 0;
        (self.host)(count)
    }
}

/// A decision of a manual schedule. Threads are named by their index among those that are ready.
#[derive(Clone, Copy)]
pub enum Choice {
    /// Switch, just before the step with this index.
    Preempt { step: u64, ready: usize },
    /// The running thread has stopped, and this one goes on.
    Pick(usize),
}

/// Whether a method is watched, and is not native.
pub fn has_steps(area: &MethodArea, method: MethodId) -> bool {
    area.is_watched(method) && area.method(method).has_code()
}

#[derive(Clone)]
pub struct Machine {
    pub vm: Vm,
    /// The method that the host asked for.
    pub entry: MethodId,
    /// The instructions that a workbench had run before this call.
    pub earlier_instructions: u64,
    pub schedule: Arc<[Choice]>,
    chosen: usize,
    stop: Stop,
    /// For each thread, the indices of the watched frames among those marked as counted.
    watched: Vec<Vec<u32>>,
    outlines: FxHashMap<MethodId, Arc<Outline>>,
}

impl std::ops::Deref for Machine {
    type Target = State;

    fn deref(&self) -> &State {
        &self.vm.state
    }
}

impl Machine {
    /// `vm` is about to call `entry`.
    pub fn new(vm: Vm, entry: MethodId) -> Machine {
        Machine {
            earlier_instructions: vm.state.counts.instructions,
            vm,
            entry,
            schedule: Arc::default(),
            chosen: 0,
            stop: Stop::Poll,
            watched: Vec::new(),
            outlines: FxHashMap::default(),
        }
    }

    /// The steps begun so far, which is the index of the next.
    pub fn steps(&self) -> u64 {
        self.counts.steps
    }

    /// All the instructions run so far: a measure of the time that a replay takes.
    pub fn work(&self) -> u64 {
        self.counts.instructions.saturating_add(self.counts.quiet)
    }

    /// Whether the top frame is about to take a step.
    pub fn is_at_step(&self) -> bool {
        self.stop == Stop::Step
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stop, Stop::Ended | Stop::Idle)
    }

    /// Whether it shows the state before step `index` or, if there is no such step, at the end.
    pub fn shows(&self, index: u64) -> bool {
        self.steps() == index && (self.is_at_step() || self.is_over())
    }

    /// [`Vm::run`], following the schedule.
    #[inline]
    pub fn run(&mut self, until: &Until) -> Stop {
        self.stop = if self.chosen < self.schedule.len() { self.follow(until) } else { self.vm.run(until) };
        self.stop
    }

    fn follow(&mut self, until: &Until) -> Stop {
        while let Some(&choice) = self.schedule.get(self.chosen) {
            let due = if let Choice::Preempt { step, .. } = choice { step } else { u64::MAX };
            match (self.vm.run(&Until { step: until.step.min(due), ..*until }), choice) {
                (Stop::Step, Choice::Preempt { step, ready }) if step == self.steps() => self.vm.preempt(ready),
                (Stop::Choose, Choice::Pick(ready)) => self.vm.state.run_ready(ready),
                (stop, _) => return stop,
            }
            self.chosen += 1;
        }
        self.vm.run(until)
    }

    /// The same, but it lets the host in from time to time in place of stopping with [`Stop::Poll`].
    #[inline]
    pub fn drive(&mut self, until: &Until, pulse: &mut Pulse) -> Result<Stop> {
        loop {
            let before = self.work();
            let stop = self.run(&Until { work: SLICE, ..*until });
            pulse.beat(self.work() - before + STOP_COST, self.steps())?;
            if stop != Stop::Poll {
                return Ok(stop);
            }
        }
    }

    /// The events that have just happened.
    pub fn take_events(&mut self) -> Vec<runtime::Event> {
        self.vm.state.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The indices of a thread's watched frames. Only frames pushed since the last time are looked at, so a hook
    /// costs the same at any depth.
    pub fn watched_frames(&mut self, thread: ThreadId) -> &[u32] {
        let (state, id) = (&mut self.vm.state, thread.0 as usize);
        let stack = if thread == state.scheduler.current { &mut state.stack } else { &mut state.threads[id].stack };
        if self.watched.len() <= id {
            self.watched.resize(id + 1, Vec::new());
        }
        let watched = &mut self.watched[id];
        let known = stack.frames.iter().rposition(|frame| frame.counted).map_or(0, |index| index + 1);
        while watched.pop_if(|index| *index as usize >= known).is_some() {}
        for (index, frame) in stack.frames.iter_mut().enumerate().skip(known) {
            frame.counted = true;
            if has_steps(&state.area, frame.method) {
                watched.push(index as u32);
            }
        }
        watched
    }

    /// How many watched frames the running thread has.
    pub fn depth(&mut self) -> usize {
        self.watched_frames(self.scheduler.current).len()
    }

    /// At a step: whether it is the first of its frame. If a loop leads back to the method's first instruction, only
    /// the first to ask at that step is told so.
    pub fn is_entering(&mut self) -> bool {
        let frame = *self.stack.top();
        let loops_back = || self.area.method(frame.method).body().flow.nodes[0].is_target;
        let entering = frame.at == 0 && !(frame.counted && loops_back());
        self.depth();
        entering
    }

    pub fn outline(&mut self, method: MethodId) -> &Arc<Outline> {
        self.outlines.entry(method).or_insert_with(|| Arc::new(Outline::new(&self.vm.state.area, method)))
    }

    /// At a step: its method, and the number of its instruction.
    pub fn position(&mut self) -> (&Arc<Outline>, usize) {
        let frame = *self.stack.top();
        (self.outline(frame.method), frame.at as usize)
    }
}
