//! Green threads: who runs next, and for how long, follows from the seed alone.

use std::collections::{BTreeSet, VecDeque};

use super::*;

/// A wait of more than a century, in nanoseconds, has no end.
const FOR_EVER: u64 = 100 * 365 * 24 * 3600 * 1_000_000_000;

/// How long a thread that cannot be preempted sleeps when it yields.
pub const MOMENT: u64 = 1000;

#[derive(Clone, Default)]
pub struct Scheduler {
    pub current: ThreadId,
    /// The other threads that could run.
    pub ready: Vec<ThreadId>,
    /// Service threads that could run. They go first, and draw nothing from the seed.
    services: VecDeque<ThreadId>,
    /// The last thread that ran and is not a service.
    foreground: ThreadId,
    /// The instruction count at which the foreground thread is preempted, if another is ready.
    quantum_end: u64,
    timers: BTreeSet<(u64, ThreadId)>,
    /// The threads that wait for something, longest waiting first.
    queues: BTreeSet<(Queue, u64, ThreadId)>,
    tickets: u64,
    pub random: Random,
    /// No thread is preempted, and the host chooses whenever there is a choice.
    pub manual: bool,
    /// How many live threads are not daemons.
    pub user_threads: usize,
    /// How many live threads count against the limit: platform threads, then virtual ones.
    pub population: [usize; 2],
}

/// What several threads can wait for. An object is named by its id, which no collection changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Queue {
    Monitor(u32),
    Notification(u32),
    AnyClass,
    References,
}

/// What [`State::schedule`] found.
#[derive(PartialEq, Eq)]
pub enum Turn {
    /// The current thread, perhaps a new one, can run.
    Go,
    /// The host must choose among the ready threads.
    Choose,
    /// No thread will ever run again.
    Stuck,
}

impl State {
    pub fn add_thread(&mut self, thread: Thread) -> ThreadId {
        let id = ThreadId(self.threads.len() as u32);
        self.scheduler.user_threads += usize::from(!thread.daemon);
        self.set_field(thread.object, "eetop", i64::from(id.0) + 1);
        self.threads.push(Thread { status: Status::Parked, ..thread });
        self.wake(id);
        id
    }

    /// Changes a thread's status, here and where `Thread.getState` reads it.
    pub fn set_status(&mut self, id: ThreadId, status: Status, deadline: Option<u64>) {
        let thread = &mut self.threads[id.0 as usize];
        if let Some(old) = std::mem::replace(&mut thread.deadline, deadline) {
            self.scheduler.timers.remove(&(old, id));
        }
        if let Some(new) = deadline.filter(|&time| time < FOR_EVER) {
            self.scheduler.timers.insert((new, id));
        }
        let queue = match status {
            Status::Blocked(object) => Some(Queue::Monitor(self.heap.id(object))),
            Status::Waiting(object) => Some(Queue::Notification(self.heap.id(object))),
            Status::AwaitingClass(_) => Some(Queue::AnyClass),
            Status::AwaitingReferences => Some(Queue::References),
            _ => None,
        };
        self.scheduler.tickets += 1;
        if let Some((queue, ticket)) = std::mem::replace(&mut thread.place, queue.zip(Some(self.scheduler.tickets))) {
            self.scheduler.queues.remove(&(queue, ticket, id));
        }
        self.scheduler.queues.extend(thread.place.map(|(queue, ticket)| (queue, ticket, id)));
        thread.status = status;
        let (object, code) = (thread.object, thread.java_status());
        if self.thread_of(object).is_some()
            && let Some(holder) = self.field::<Ref>(object, "holder").non_null()
        {
            self.set_field(holder, "threadStatus", code);
        }
    }

    /// Stops the running thread until it is woken or `nanoseconds` have passed.
    pub fn block<T>(&mut self, status: Status, nanoseconds: Option<u64>) -> Result<T> {
        // A service's long timeouts only make it poll, and would hide a deadlock.
        let nanoseconds = nanoseconds.filter(|&time| time <= MOMENT || !self.thread().service);
        let deadline = nanoseconds.map(|time| self.now().saturating_add(time));
        self.set_status(self.scheduler.current, status, deadline);
        Trap::Block.into()
    }

    pub fn wake(&mut self, id: ThreadId) {
        self.set_status(id, Status::Runnable, None);
        if self.threads[id.0 as usize].service {
            self.scheduler.services.push_back(id);
        } else if id != self.scheduler.foreground {
            if self.scheduler.ready.is_empty() {
                self.start_quantum();
            }
            self.scheduler.ready.push(id);
        }
    }

    pub fn first_in(&self, queue: Queue) -> Option<ThreadId> {
        let mut rest = self.scheduler.queues.range((queue, 0, ThreadId::MAIN)..);
        rest.next().filter(|entry| entry.0 == queue).map(|entry| entry.2)
    }

    pub fn wake_all(&mut self, queue: Queue) {
        while let Some(id) = self.first_in(queue) {
            self.wake(id);
        }
    }

    /// Short quanta split statements, and long ones keep switching cheap, so both are common.
    fn start_quantum(&mut self) {
        let scale = 4 << self.scheduler.random.below(12);
        self.scheduler.quantum_end = self.counts.instructions + scale + self.scheduler.random.below(scale);
    }

    pub fn end_quantum(&mut self) {
        self.scheduler.quantum_end = 0;
    }

    /// The instruction count at which [`Self::schedule`] next has something to do.
    #[inline]
    pub fn next_decision(&self) -> u64 {
        let scheduler = &self.scheduler;
        if !scheduler.services.is_empty() {
            return 0;
        }
        let timer = scheduler.timers.first().map_or(u64::MAX, |timer| timer.0.saturating_sub(self.world.idle_time));
        if scheduler.ready.is_empty() || scheduler.manual { timer } else { timer.min(scheduler.quantum_end) }
    }

    /// Decides who runs. The current thread has stopped, or is between two instructions.
    pub fn schedule(&mut self) -> Turn {
        let foreground = self.scheduler.foreground;
        let can_run = |vm: &State| vm.threads[foreground.0 as usize].status == Status::Runnable;
        while let Some(&(deadline, id)) = self.scheduler.timers.first() {
            if deadline > self.now()
                && (can_run(self) || !self.scheduler.ready.is_empty() || !self.scheduler.services.is_empty())
            {
                break;
            }
            self.world.idle_time += deadline.saturating_sub(self.now());
            self.wake(id);
        }
        if let Some(service) = self.scheduler.services.pop_front() {
            self.switch_to(service);
            return Turn::Go;
        }
        let stays = can_run(self);
        let Scheduler { ready, random, manual, quantum_end, .. } = &mut self.scheduler;
        if stays && (ready.is_empty() || *manual || self.counts.instructions < *quantum_end) {
            self.switch_to(foreground);
        } else if ready.is_empty() {
            return Turn::Stuck;
        } else if *manual && ready.len() > 1 {
            return Turn::Choose;
        } else {
            let next = random.below(ready.len() as u64) as usize;
            self.run_ready(next);
        }
        Turn::Go
    }

    /// Gives the processor to the thread at this index of [`Scheduler::ready`].
    pub fn run_ready(&mut self, index: usize) {
        let (from, to) = (self.scheduler.foreground, self.scheduler.ready.swap_remove(index));
        let status = self.threads[from.0 as usize].status;
        if status == Status::Runnable {
            self.scheduler.ready.push(from);
        }
        self.report(What::Switch { from, to, status });
        self.scheduler.foreground = to;
        self.start_quantum();
        self.switch_to(to);
    }

    fn switch_to(&mut self, id: ThreadId) {
        let old = std::mem::replace(&mut self.scheduler.current, id);
        std::mem::swap(&mut self.stack, &mut self.threads[old.0 as usize].stack);
        std::mem::swap(&mut self.stack, &mut self.threads[id.0 as usize].stack);
        self.settle();
    }
}
