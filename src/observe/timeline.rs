//! One run, at any of its steps: the machine at its head, its checkpoints, and the cursors that replay it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::checkpoint::{Checkpoint, Checkpoints, memory_bytes};
use super::machine::Machine;
use super::session::Hooks;
use super::{Pulse, Result, Step};
use crate::vm::Until;

/// A viewer reads a step and its neighbours by turns, so several cursors are kept...
const CURSORS: usize = 4;
/// ...unless their heaps take more than this.
const CURSOR_BYTES: usize = 512 << 20;
/// Steps that are this close together cost next to nothing to replay.
const NEAR: u64 = 1024;
/// Restoring a checkpoint takes about as long as this many instructions.
const RESTORE_COST: u64 = 200_000;

pub struct Timeline(Mutex<History>);

pub(super) struct History {
    /// The run itself, as far as it has come.
    pub head: Machine,
    pub checkpoints: Checkpoints,
    /// They share the head's lock, so that a step with a hook takes only one.
    pub hooks: Hooks,
    /// The one used last comes last.
    cursors: Vec<Machine>,
    /// An extra checkpoint, just ahead of someone who reads backwards.
    landmark: Option<Arc<Checkpoint>>,
}

/// A replay that has been taken out of its timeline, to run on without the lock.
pub struct Cursor<'a> {
    timeline: &'a Timeline,
    machine: Option<Machine>,
}

impl Timeline {
    pub(super) fn new(head: Machine, checkpoints: Checkpoints) -> Arc<Timeline> {
        let history = History { head, checkpoints, hooks: Hooks::default(), cursors: Vec::new(), landmark: None };
        Arc::new(Timeline(Mutex::new(history)))
    }

    /// Runs `head` up to its first step, and saves it there.
    pub(super) fn begin(head: &mut Machine, pulse: &mut Pulse) -> Result<Checkpoints> {
        head.drive(&Until::step(0), pulse)?;
        let mut checkpoints = Checkpoints::default();
        checkpoints.offer(head);
        Ok(checkpoints)
    }

    #[inline]
    pub(super) fn lock(&self) -> MutexGuard<'_, History> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn step(self: &Arc<Self>, index: u64) -> Step {
        Step { timeline: self.clone(), index }
    }

    /// Shows `read` the machine before step `index`; after the last step, at the end.
    #[inline]
    pub(super) fn read<T>(&self, index: u64, read: impl FnOnce(&mut Machine) -> T) -> T {
        let mut history = self.lock();
        if history.head.shows(index) { read(&mut history.head) } else { read(history.replay(index)) }
    }

    /// A replay that is before step `index`.
    pub(super) fn cursor(&self, index: u64) -> Cursor<'_> {
        let mut history = self.lock();
        history.replay(index);
        Cursor { timeline: self, machine: history.cursors.pop() }
    }

    /// A new replay from the first step, in which no frame has been counted yet.
    pub(super) fn rewind(&self) -> Machine {
        let first = self.lock().checkpoints.before(0).clone();
        first.restore()
    }

    /// A timeline with the same past and future, whose head is before step `index`.
    pub(super) fn fork(&self, index: u64) -> Arc<Timeline> {
        let mut head = self.read(index, |machine| machine.clone());
        head.vm.state.listen(false);
        Timeline::new(head, self.lock().checkpoints.share())
    }
}

impl History {
    fn replay(&mut self, index: u64) -> &mut Machine {
        let found = self.cursors.iter().rposition(|cursor| cursor.shows(index)).or_else(|| self.cursor_before(index));
        match found {
            Some(found) => self.cursors[found..].rotate_left(1),
            None => {
                let restored = self.restore(index);
                self.keep(restored);
            }
        }
        let cursor = self.cursors.last_mut().expect("a cursor has just been put there");
        if !cursor.shows(index) {
            cursor.run(&Until::step(index));
        }
        cursor
    }

    /// Of the cursors close behind, the one that was used longest ago, since the others may be wanted again.
    /// Otherwise the nearest, if that is quicker than a checkpoint.
    fn cursor_before(&self, index: u64) -> Option<usize> {
        let behind = || self.cursors.iter().enumerate().filter(|(_, cursor)| cursor.steps() <= index);
        let close = behind().find(|(_, cursor)| index - cursor.steps() <= NEAR);
        let (found, cursor) = close.or_else(|| behind().max_by_key(|(_, cursor)| cursor.work()))?;
        (cursor.work() + RESTORE_COST >= self.checkpoint_before(index).work()).then_some(found)
    }

    fn checkpoint_before(&self, index: u64) -> &Arc<Checkpoint> {
        let regular = self.checkpoints.before(index);
        self.landmark.as_ref().filter(|it| it.steps() <= index && it.work() > regular.work()).unwrap_or(regular)
    }

    fn restore(&mut self, index: u64) -> Machine {
        let checkpoint = self.checkpoint_before(index).clone();
        let mut machine = checkpoint.restore();
        let goes_backwards = self.cursors.iter().any(|cursor| (index..index + NEAR).contains(&cursor.steps()));
        if goes_backwards && index - machine.steps() > 8 * NEAR {
            machine.run(&Until::step(index - 4 * NEAR));
            self.landmark = Some(Arc::new(Checkpoint::of(&mut machine, Some(&checkpoint))));
        }
        machine
    }

    fn keep(&mut self, cursor: Machine) {
        self.cursors.push(cursor);
        let bytes = |cursors: &[Machine]| cursors.iter().map(|cursor| memory_bytes(cursor)).sum::<usize>();
        while self.cursors.len() > CURSORS || self.cursors.len() > 1 && bytes(&self.cursors) > CURSOR_BYTES {
            self.cursors.remove(0);
        }
    }
}

impl Cursor<'_> {
    pub fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("it is there until the cursor is dropped")
    }
}

impl Drop for Cursor<'_> {
    fn drop(&mut self) {
        if let Some(mut machine) = self.machine.take() {
            machine.vm.state.listen(false);
            self.timeline.lock().keep(machine);
        }
    }
}
