//! A Java thread: what it has still to do, and what it waits for.

use std::collections::VecDeque;

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug, PartialOrd, Ord)]
pub struct ThreadId(pub u32);

impl ThreadId {
    pub const MAIN: ThreadId = ThreadId(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Status {
    #[default]
    Runnable,
    /// It wants the monitor of this object.
    Blocked(Ref),
    /// In `Object.wait` on this object.
    Waiting(Ref),
    Sleeping,
    Parked,
    /// Another thread is initialising this class.
    AwaitingClass(ClassId),
    /// The Reference Handler or the Finalizer has nothing to do.
    AwaitingReferences,
    Terminated,
}

/// A call that the VM makes at the bottom of a thread's stack.
#[derive(Clone)]
pub struct Task {
    /// Is initialised first.
    pub class: ClassId,
    pub method: MethodId,
    /// One for each slot.
    pub arguments: Vec<Argument>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Primitive(Value),
    Object(Ref),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What the thread is for: `main`, `run`, or the host's call.
    Body,
    /// Reports an uncaught exception.
    Report,
    /// The VM's own work around those, which runs quietly.
    Housekeeping,
}

/// How much of what a thread does is left out of the run's accounts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Quiet {
    #[default]
    Nothing,
    /// It runs the bytecode of an intrinsic, whose work has been charged already.
    Instructions,
    /// Allocation too: it does the library's housekeeping.
    Everything,
}

#[derive(Clone, Default)]
pub struct Thread {
    /// Its `java.lang.Thread`.
    pub object: Ref,
    /// Empty while it runs: see [`State::stack_of`].
    pub stack: Stack,
    pub tasks: VecDeque<Task>,
    /// Its body has ended, and only the tasks that end a thread remain.
    pub exiting: bool,
    pub status: Status,
    /// The queue in which it waits, and its ticket there.
    pub place: Option<(Queue, u64)>,
    /// When, on the virtual clock, it wakes by itself.
    pub deadline: Option<u64>,
    /// The native on top of its stack has blocked once, and is being tried again.
    pub resuming: bool,
    /// How many times it had entered the monitor on which it waits.
    pub saved_entries: u32,
    /// It was woken to take a monitor, for which others may still be blocked.
    pub successor: bool,
    /// Its wait ended by a notification.
    pub notified: bool,
    /// The permit of `LockSupport`.
    pub permit: bool,
    pub scoped_value_cache: Ref,
    pub daemon: bool,
    /// It belongs to the library, as the Reference Handler does, and is outside the seeded schedule.
    pub service: bool,
    pub quiet: Quiet,
    /// The exception on its way down the stack has been reported as thrown.
    pub unwinding: bool,
    /// The name that it had when it ended and let go of its object.
    pub last_name: String,
    /// The index of its latest step.
    pub last_step: Option<u64>,
}

impl Thread {
    pub(super) fn visit_roots(&mut self, visit: &mut dyn FnMut(&mut Ref)) {
        visit(&mut self.object);
        visit(&mut self.scoped_value_cache);
        if let Status::Blocked(object) | Status::Waiting(object) = &mut self.status {
            visit(object);
        }
        for argument in self.tasks.iter_mut().flat_map(|task| &mut task.arguments) {
            if let Argument::Object(object) = argument {
                visit(object);
            }
        }
    }

    /// The value of `Thread.FieldHolder.threadStatus`, in JVMTI's bits.
    pub(super) fn java_status(&self) -> i32 {
        const ALIVE: i32 = 0x1;
        let waiting = ALIVE | 0x80 | if self.deadline.is_some() { 0x20 } else { 0x10 };
        match self.status {
            Status::Runnable | Status::AwaitingClass(_) | Status::AwaitingReferences => ALIVE | 0x4,
            Status::Blocked(_) => ALIVE | 0x400,
            Status::Waiting(_) => waiting | 0x100,
            Status::Sleeping => waiting | 0x40,
            Status::Parked => waiting | 0x200,
            Status::Terminated => 0x2,
        }
    }

    /// The name of its `Thread.State`.
    pub fn state_name(&self) -> &'static str {
        match self.status {
            Status::Runnable | Status::AwaitingClass(_) | Status::AwaitingReferences => "RUNNABLE",
            Status::Blocked(_) => "BLOCKED",
            Status::Terminated => "TERMINATED",
            _ if self.deadline.is_some() => "TIMED_WAITING",
            _ => "WAITING",
        }
    }
}

impl State {
    /// The running thread.
    #[inline]
    pub fn thread(&self) -> &Thread {
        &self.threads[self.scheduler.current.0 as usize]
    }

    #[inline]
    pub fn thread_mut(&mut self) -> &mut Thread {
        &mut self.threads[self.scheduler.current.0 as usize]
    }

    pub fn stack_of(&self, id: ThreadId) -> &Stack {
        if id == self.scheduler.current { &self.stack } else { &self.threads[id.0 as usize].stack }
    }

    /// The threads that have started and not ended.
    pub fn live_threads(&self) -> impl Iterator<Item = (ThreadId, &Thread)> {
        (0..).map(ThreadId).zip(&self.threads).filter(|(_, thread)| thread.status != Status::Terminated)
    }

    /// The thread that a `java.lang.Thread` stands for, while it is alive.
    pub fn thread_of(&self, object: Ref) -> Option<ThreadId> {
        (self.field::<i64>(object, "eetop") as u32).checked_sub(1).map(ThreadId)
    }

    pub fn is_virtual_thread(&self, object: Ref) -> bool {
        self.area.extends(self.heap.class_of(object), "java/lang/BaseVirtualThread")
    }

    pub fn thread_name(&self, id: ThreadId) -> String {
        let thread = &self.threads[id.0 as usize];
        thread.object.non_null().map_or_else(|| thread.last_name.clone(), |it| self.text(self.field(it, "name")))
    }

    /// Whether the running thread does the library's own housekeeping: loading, initialising, or
    /// linking. That differs between platforms and between a cold and a warm start, so it moves no
    /// clock, quantum or collection, and is never preempted.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.thread().quiet != Quiet::Nothing
    }

    pub fn set_quiet(&mut self, quiet: Quiet) {
        if std::mem::replace(&mut self.thread_mut().quiet, quiet) != quiet {
            self.settle();
        }
    }

    /// Brings the heap up to date, after a change of thread, of quietness or of listeners.
    pub fn settle(&mut self) {
        self.heap.set_quiet(self.thread().quiet == Quiet::Everything);
        self.heap.set_reporting(self.events.is_some());
    }

    /// Housekeeping may go deeper, so that an overflowing program does not break the library's classes.
    pub fn depth_limit(&self) -> usize {
        self.limits.depth.saturating_add(if self.is_quiet() { 1000 } else { 0 })
    }
}
