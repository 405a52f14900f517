//! The state of a running JVM (JVMS 2.5), as one plain value that can be cloned at any instruction.
//!
//! Nothing here runs Java code. An operation that needs some to run first, or a collection, or
//! another thread, says so with a [`Trap`] before it has any effect, and is tried again afterwards.

mod access;
mod area;
mod class;
mod class_path;
mod code;
mod codec;
mod collector;
mod console;
mod constraints;
mod event;
mod files;
mod heap;
mod known;
mod layout;
mod limits;
mod loading;
mod memory;
mod mirror;
mod monitor;
mod native;
mod object;
mod resolution;
mod scheduler;
mod selection;
mod stack;
mod tables;
mod thread;
mod throwable;
mod trap;
mod value;
mod watch;
mod world;

use std::sync::Arc;

pub use area::*;
pub use class::*;
pub use class_path::*;
pub use code::*;
pub use codec::*;
pub use console::*;
pub use event::*;
pub use files::*;
pub use heap::*;
pub use known::*;
pub use limits::*;
pub use loading::*;
pub use memory::*;
pub use monitor::*;
pub use native::*;
pub use resolution::*;
pub use scheduler::*;
pub use stack::*;
pub use tables::*;
pub use thread::*;
pub use throwable::*;
pub use trap::*;
pub use value::*;
pub use watch::*;
pub use world::*;

/// Everything that a run can change.
#[derive(Clone)]
pub struct State {
    pub heap: Heap,
    pub area: MethodArea,
    /// The stack of the running thread. The others are in [`Self::threads`].
    pub stack: Stack,
    pub registers: Registers,
    pub threads: Vec<Thread>,
    pub scheduler: Scheduler,
    pub locks: Vec<Lock>,
    pub world: World,
    pub counts: Counts,
    /// How many watched frames exceptions have reached. It shows where there are throws without listening for them.
    pub unwound: u64,
    pub limits: Limits,
    pub known: Known,
    /// What has happened and has not been read yet; `None` while nobody listens.
    pub events: Option<Vec<Event>>,
    pub watch: Arc<Watch>,
    pub library: Arc<dyn Library>,
    pub class_path: Arc<ClassPath>,
}

/// How much has run.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Counts {
    /// Instructions begun in watched code. Before a step, this is its index.
    pub steps: u64,
    /// Instructions begun anywhere, and the work of natives. It drives the clock and the schedule.
    pub instructions: u64,
    /// Instructions of the library's own loading and initialisation, which drive nothing.
    pub quiet: u64,
}

impl State {
    /// A machine with one thread, no classes and an empty heap.
    pub fn new(library: Arc<dyn Library>) -> State {
        State {
            heap: Heap::default(),
            area: MethodArea::default(),
            stack: Stack::default(),
            registers: Registers::default(),
            threads: vec![Thread::default()],
            scheduler: Scheduler::default(),
            locks: Vec::new(),
            world: World { files: Files::new(library.home()), ..World::default() },
            counts: Counts::default(),
            unwound: 0,
            limits: Limits::default(),
            known: Known::default(),
            events: None,
            watch: Arc::default(),
            library,
            class_path: Arc::default(),
        }
    }

    /// Counts `work` instructions against the running thread.
    pub fn charge(&mut self, work: u64) {
        let count = if self.is_quiet() { &mut self.counts.quiet } else { &mut self.counts.instructions };
        *count = count.saturating_add(work);
    }
}
