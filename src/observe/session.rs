//! A run that the host drives: it goes on towards a goal, and hands out the steps and events that hooks wait for.
//!
//! The host calls its hooks itself, between calls of [`Session::advance`], so a hook finds the VM unlocked.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::machine::{Machine, SLICE, STOP_COST};
use super::timeline::History;
use super::{Error, Event, EventKind, Filter, Launch, Pulse, Result, Step, Summary, Timeline, event};
use crate::runtime::{MethodId, Status, ThreadId};
use crate::vm::{Stop, Until};

/// What [`Session::advance`] runs at most when it is not to take long.
const MOMENT: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HookId(u64);

/// Where a run pauses next.
pub enum Goal {
    End,
    /// After this many steps.
    Steps(u64),
    /// At this thread's next step that is not in a callee.
    Over,
    /// At this thread's next step in a caller.
    Out,
    /// At this thread's next step on another line or in another frame.
    Line,
    Breakpoint(Box<Filter>),
    /// The host is asked at each step.
    Ask,
}

/// What the host has to do next.
pub enum Due {
    /// Call this hook with the step of this index.
    Step(HookId, u64),
    Event(HookId, Arc<Event>),
    /// Say, by going on or not, whether this step is the goal.
    Ask(u64),
    /// Look for an interrupt.
    Poll,
    /// The run has paused, or is over.
    Done,
}

struct StepHook {
    id: HookId,
    filter: Filter,
    /// The first step that it has not been offered.
    next: u64,
}

/// A step, as far as a goal is relative to it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Bearings {
    thread: ThreadId,
    depth: usize,
    method: MethodId,
    line: Option<u16>,
}

impl Bearings {
    fn of(machine: &mut Machine) -> Bearings {
        let (outline, node) = machine.position();
        let (method, line) = (outline.method().id, outline.line(node));
        Bearings { thread: machine.scheduler.current, depth: machine.depth(), method, line }
    }
}

/// The hooks of a timeline's head, and its goal.
#[derive(Default)]
pub(super) struct Hooks {
    made: u64,
    steps: Vec<StepHook>,
    events: Vec<(HookId, EventKind)>,
    /// Events are handed out at the next step, where their objects can be read and the run can pause.
    pending: VecDeque<(HookId, Arc<Event>)>,
    /// `None` while nothing runs.
    goal: Option<Goal>,
    from: Bearings,
    /// The step at which the run pauses in any case.
    last: u64,
    /// The first step that has not been compared with the goal.
    unjudged: u64,
    stops: Stops,
}

/// The steps at which the VM has to stop, for the goal's sake or for a hook's.
#[derive(Default)]
enum Stops {
    #[default]
    None,
    Marked(Box<[bool; 256]>),
    All,
}

impl Hooks {
    fn plan_stops(&mut self) {
        let breakpoint = match &self.goal {
            Some(Goal::Over | Goal::Out | Goal::Line | Goal::Ask) => return self.stops = Stops::All,
            Some(Goal::Breakpoint(filter)) => Some(&**filter),
            _ => None,
        };
        let mut marks = Box::new([false; 256]);
        for filter in self.steps.iter().map(|hook| &hook.filter).chain(breakpoint) {
            let Some(own) = filter.marks() else { return self.stops = Stops::All };
            marks.iter_mut().zip(own).for_each(|(mark, own)| *mark |= own);
        }
        self.stops = if marks.contains(&true) { Stops::Marked(marks) } else { Stops::None };
    }

    #[inline(always)]
    fn is_goal(&self, machine: &mut Machine) -> bool {
        let from = self.from;
        match &self.goal {
            _ if machine.steps() >= self.last => true,
            Some(Goal::Breakpoint(filter)) => filter.accepts(machine),
            Some(Goal::Over | Goal::Out | Goal::Line) if machine.scheduler.current != from.thread => {
                machine.threads[from.thread.0 as usize].status == Status::Terminated
            }
            Some(Goal::Over) => machine.depth() <= from.depth,
            Some(Goal::Out) => machine.depth() < from.depth,
            Some(Goal::Line) => from.line.is_none() || Bearings::of(machine) != from,
            _ => false,
        }
    }

    /// What is due at the step at which `machine` is.
    #[inline]
    fn due(&mut self, machine: &mut Machine) -> Option<Due> {
        let index = machine.steps();
        if index >= self.unjudged {
            self.unjudged = index + 1;
            if self.is_goal(machine) {
                return Some(Due::Done);
            } else if matches!(self.goal, Some(Goal::Ask)) {
                return Some(Due::Ask(index));
            }
        }
        self.steps.iter_mut().filter(|hook| hook.next <= index).find_map(|hook| {
            hook.next = index + 1;
            hook.filter.accepts(machine).then_some(Due::Step(hook.id, index))
        })
    }

    fn new_id(&mut self) -> HookId {
        self.made += 1;
        HookId(self.made)
    }
}

pub struct Session {
    pub timeline: Arc<Timeline>,
    pausing: AtomicBool,
}

impl Session {
    /// A run that is paused before its first step.
    pub fn start(launch: &Launch, pulse: &mut Pulse) -> Result<Session> {
        let mut head = launch.machine()?;
        let checkpoints = Timeline::begin(&mut head, pulse)?;
        let session = Session { timeline: Timeline::new(head, checkpoints), pausing: AtomicBool::new(false) };
        session.summary().map(Summary::checked).transpose().map(|_| session)
    }

    /// A new run that is paused before `step`, and has no hooks.
    pub fn at(step: &Step) -> Session {
        Session { timeline: step.timeline.fork(step.index), pausing: AtomicBool::new(false) }
    }

    /// Where it is: before a step, or at the end. If it was interrupted inside the library, that is the step that
    /// called the library.
    pub fn position(&self) -> Step {
        let head = &self.timeline.lock().head;
        self.timeline.step(if head.shows(head.steps()) { head.steps() } else { head.steps().saturating_sub(1) })
    }

    /// `None` until the run is over.
    pub fn summary(&self) -> Option<Summary> {
        let is_over = self.timeline.lock().head.is_over();
        is_over.then(|| Summary { end: self.position() })
    }

    /// The output so far.
    pub fn output(&self) -> [Vec<u8>; 2] {
        super::step::output(&self.timeline.lock().head, usize::MAX)
    }

    pub fn on_step(&self, filter: Filter) -> HookId {
        let History { head, hooks, .. } = &mut *self.timeline.lock();
        let id = hooks.new_id();
        hooks.steps.push(StepHook { id, filter, next: head.steps() });
        hooks.plan_stops();
        id
    }

    pub fn on_event(&self, kind: EventKind) -> HookId {
        let History { head, hooks, .. } = &mut *self.timeline.lock();
        let id = hooks.new_id();
        hooks.events.push((id, kind));
        head.vm.state.listen(true);
        id
    }

    pub fn remove_hook(&self, id: HookId) {
        let History { head, hooks, .. } = &mut *self.timeline.lock();
        hooks.steps.retain(|hook| hook.id != id);
        hooks.events.retain(|hook| hook.0 != id);
        hooks.pending.retain(|due| due.0 != id);
        hooks.plan_stops();
        head.vm.state.listen(!hooks.events.is_empty());
    }

    /// Has the run pause at the step at which it is, or else at the next.
    pub fn pause(&self) {
        self.pausing.store(true, Relaxed);
    }

    /// Sets out for `goal`. The host then calls [`Self::advance`] for as long as it likes, and at last [`Self::end`].
    pub fn begin(&self, goal: Goal) -> Result<()> {
        let here = self.position();
        let is_relative = matches!(goal, Goal::Over | Goal::Out | Goal::Line) && self.summary().is_none();
        let from = if is_relative { here.read(Bearings::of) } else { Bearings::default() };
        let History { head, hooks, .. } = &mut *self.timeline.lock();
        if hooks.goal.is_some() {
            return Err(Error::Other(
                "this VM is running already; a hook can pause() it, or run a fork() of it".into(),
            ));
        }
        // A frame that is there already is not entered again.
        head.depth();
        hooks.last = if let Goal::Steps(count) = goal { here.index.saturating_add(count) } else { u64::MAX };
        (hooks.goal, hooks.from, hooks.unjudged) = (Some(goal), from, here.index + 1);
        hooks.plan_stops();
        self.pausing.store(false, Relaxed);
        Ok(())
    }

    pub fn end(&self) {
        self.timeline.lock().hooks.goal = None;
    }

    /// Fails if the run is over, and the program itself did not end it.
    pub fn check(&self) -> Result<()> {
        self.summary().map(Summary::checked).transpose().map(drop)
    }

    /// Runs until something is due. Unless it is `patient`, it gives up after a fraction of a millisecond.
    #[inline]
    pub fn advance(&self, patient: bool) -> Due {
        let History { head, hooks, checkpoints, .. } = &mut *self.timeline.lock();
        let mut fuel = if patient { SLICE } else { MOMENT };
        loop {
            let is_settled = head.is_at_step() || head.is_over() || fuel == 0;
            if let Some((id, event)) = is_settled.then(|| hooks.pending.pop_front()).flatten() {
                return Due::Event(id, event);
            }
            let pausing = self.pausing.load(Relaxed);
            if let Some(due) = head.is_at_step().then(|| hooks.due(head)).flatten() {
                return due;
            } else if head.is_over() || pausing && head.is_at_step() {
                return Due::Done;
            } else if fuel == 0 {
                return Due::Poll;
            }
            let (next, before) = (head.steps() + u64::from(head.is_at_step()), head.work());
            // The last of the fuel goes on reaching a step, so that an interrupt finds the run at one.
            let winding_down = patient && fuel <= MOMENT;
            let until = match &hooks.stops {
                Stops::All => Until::step(next),
                _ if pausing || winding_down || !hooks.pending.is_empty() => Until::step(next),
                Stops::Marked(marks) => Until { opcodes: Some(marks), from: next, ..Until::step(hooks.last) },
                Stops::None => Until::step(hooks.last),
            };
            let stop = head.run(&Until { work: if patient && !winding_down { fuel - MOMENT } else { fuel }, ..until });
            if stop == Stop::Events {
                let wanted =
                    |it: &crate::runtime::Event| hooks.events.iter().any(|hook| hook.1 == EventKind::of(&it.what));
                for event in event::take(head, &self.timeline, wanted).into_iter().map(Arc::new) {
                    let waiting = hooks.events.iter().filter(|hook| hook.1 == event.kind);
                    hooks.pending.extend(waiting.map(|hook| (hook.0, event.clone())));
                }
            }
            checkpoints.offer(head);
            fuel = if winding_down && stop == Stop::Step {
                0
            } else {
                fuel.saturating_sub(head.work() - before + STOP_COST)
            };
        }
    }
}

impl Drop for Session {
    /// Events that still wait refer to the timeline, which would keep itself alive.
    fn drop(&mut self) {
        self.timeline.lock().hooks.pending.clear();
    }
}
