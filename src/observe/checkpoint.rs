//! Saved copies of a machine. A copy's memory is cut into pages, which it shares with the copy before it.

use std::sync::Arc;

use super::machine::Machine;
use crate::runtime::{Memory, State};

const PAGE: usize = 16 << 10;
static ZEROS: [u8; PAGE] = [0; PAGE];
/// About what a machine takes apart from its memories and stacks.
const MACHINE_BYTES: usize = 1 << 20;
/// What the checkpoints of one run may take beside the largest of them.
const BUDGET: usize = 128 << 20;
/// The least number of instructions between two checkpoints.
const INTERVAL: u64 = 1 << 20;

/// The heap, and the memory behind direct buffers.
fn memories(state: &mut State) -> [&mut Memory; 2] {
    [&mut state.heap.memory, &mut state.world.native_memory.memory]
}

/// The bytes of those two.
pub fn memory_bytes(state: &State) -> usize {
    state.heap.used() + state.world.native_memory.memory.0.len()
}

struct Pages {
    /// `None` is a page of zeros.
    pages: Vec<Option<Arc<[u8]>>>,
    length: usize,
}

impl Pages {
    fn of(memory: &Memory, earlier: Option<&Pages>) -> Pages {
        let page = |(index, bytes): (usize, &[u8])| match earlier.and_then(|it| it.pages.get(index)) {
            Some(Some(old)) if **old == *bytes => Some(old.clone()),
            _ => (*bytes != ZEROS[..bytes.len()]).then(|| bytes.into()),
        };
        Pages { pages: memory.0.chunks(PAGE).enumerate().map(page).collect(), length: memory.0.len() }
    }

    fn restore(&self) -> Memory {
        // The system zeroes memory when it is first used, so a huge empty array costs nothing.
        let mut memory = vec![0; self.length];
        for (bytes, page) in memory.chunks_mut(PAGE).zip(&self.pages) {
            page.iter().for_each(|page| bytes.copy_from_slice(page));
        }
        Memory(memory)
    }

    /// The bytes that it does not share with `earlier`.
    fn own_bytes(&self, earlier: Option<&Pages>) -> usize {
        let old = |index: usize| earlier?.pages.get(index)?.as_ref();
        let is_own = |index, page: &Arc<[u8]>| old(index).is_none_or(|old| !Arc::ptr_eq(old, page));
        let own = self.pages.iter().enumerate().filter(|(index, page)| page.iter().any(|it| is_own(*index, it)));
        own.count() * PAGE + size_of_val(&self.pages[..])
    }
}

pub struct Checkpoint {
    /// Its memories are empty.
    shell: Machine,
    memories: [Pages; 2],
}

impl Checkpoint {
    pub fn of(machine: &mut Machine, earlier: Option<&Checkpoint>) -> Checkpoint {
        let taken = memories(&mut machine.vm.state).map(std::mem::take);
        let mut shell = machine.clone();
        shell.vm.state.listen(false);
        let pages = std::array::from_fn(|index| Pages::of(&taken[index], earlier.map(|it| &it.memories[index])));
        memories(&mut machine.vm.state).into_iter().zip(taken).for_each(|(memory, taken)| *memory = taken);
        Checkpoint { shell, memories: pages }
    }

    pub fn restore(&self) -> Machine {
        let mut machine = self.shell.clone();
        for (memory, pages) in memories(&mut machine.vm.state).into_iter().zip(&self.memories) {
            *memory = pages.restore();
        }
        machine
    }

    pub fn steps(&self) -> u64 {
        self.shell.steps()
    }

    pub fn work(&self) -> u64 {
        self.shell.work()
    }

    /// The bytes that it does not share with `earlier`.
    fn own_bytes(&self, earlier: Option<&Checkpoint>) -> usize {
        let pages = (0..2).map(|index| self.memories[index].own_bytes(earlier.map(|it| &it.memories[index])));
        let stacks = self.shell.threads.iter().map(|thread| &thread.stack).chain([&self.shell.stack]);
        let stacks = stacks.map(|stack| size_of_val(&stack.slots[..]) + size_of_val(&stack.frames[..]));
        MACHINE_BYTES + pages.sum::<usize>() + stacks.sum::<usize>()
    }
}

/// The instructions that are worth a checkpoint of `machine`: saving it takes a fraction of their time.
pub fn worthwhile_work(machine: &Machine) -> u64 {
    INTERVAL.max(memory_bytes(machine) as u64)
}

/// The checkpoints of one run, evenly spread, and thinned as the run grows.
#[derive(Default)]
pub struct Checkpoints {
    all: Vec<Arc<Checkpoint>>,
    /// What each takes of its own.
    bytes: Vec<usize>,
    interval: u64,
    /// The work at which the next is due.
    due: u64,
}

impl Checkpoints {
    /// Saves `machine` if it has come far enough since the last time.
    #[inline]
    pub fn offer(&mut self, machine: &mut Machine) {
        if machine.work() >= self.due {
            self.add(machine);
        }
    }

    fn add(&mut self, machine: &mut Machine) {
        let checkpoint = Checkpoint::of(machine, self.all.last().map(Arc::as_ref));
        self.push(Arc::new(checkpoint));
        let largest = self.bytes.iter().max().unwrap_or(&0);
        if self.bytes.iter().sum::<usize>() > BUDGET + largest {
            self.bytes.clear();
            std::mem::take(&mut self.all).into_iter().step_by(2).for_each(|kept| self.push(kept));
            self.interval = (machine.work() - self.all[0].work()) / self.all.len() as u64;
        }
        self.due = machine.work().saturating_add(self.interval.max(worthwhile_work(machine)));
    }

    fn push(&mut self, checkpoint: Arc<Checkpoint>) {
        self.bytes.push(checkpoint.own_bytes(self.all.last().map(Arc::as_ref)));
        self.all.push(checkpoint);
    }

    /// The latest from which step `index` can be reached.
    pub fn before(&self, index: u64) -> &Arc<Checkpoint> {
        &self.all[self.all.partition_point(|checkpoint| checkpoint.steps() <= index).max(1) - 1]
    }

    /// The checkpoints that a fork of the run starts with.
    pub fn share(&self) -> Checkpoints {
        Checkpoints { all: self.all.clone(), bytes: self.bytes.clone(), ..*self }
    }
}
