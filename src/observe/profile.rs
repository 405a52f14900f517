//! Figures over all the steps of a trace: totals, and columns with a row for each step.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::machine::{Machine, has_steps};
use super::{Outline, Pulse, Result, Trace, check_listable};
use crate::runtime::{ClassId, MethodId, ThreadId, What};
use crate::vm::{Stop, Until};

/// Counts by name, in the order in which the names first came up.
pub type Counter = IndexMap<String, u64>;
type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

#[derive(Default)]
pub struct Profile {
    /// Steps, by mnemonic.
    pub opcodes: Counter,
    /// Calls of watched methods, and watched code's calls of the library.
    pub calls: Counter,
    /// Steps, by `File.java:12`.
    pub lines: Counter,
    /// What watched code allocated, by class.
    pub allocations: Counter,
    /// The most frames of each method that one thread had at one time.
    pub recursion: Counter,
    pub max_depth: usize,
}

/// What has been counted of one method.
struct Tally {
    outline: Arc<Outline>,
    /// By instruction.
    steps: Vec<u64>,
    calls: u64,
    recursion: u64,
}

/// The watched frames of a thread, as indices of tallies, and how many there are of each.
#[derive(Default)]
struct Shadow {
    frames: Vec<usize>,
    open: Vec<u64>,
}

#[derive(Default)]
struct Profiler {
    methods: Map<MethodId, Tally>,
    threads: Map<ThreadId, Shadow>,
    allocations: Map<ClassId, u64>,
    max_depth: usize,
}

impl Profiler {
    fn tally(&mut self, machine: &mut Machine, method: MethodId) -> usize {
        let entry = self.methods.entry(method);
        let index = entry.index();
        entry.or_insert_with(|| Tally {
            outline: machine.outline(method).clone(),
            steps: Vec::new(),
            calls: 0,
            recursion: 0,
        });
        index
    }

    fn step(&mut self, machine: &mut Machine) {
        let (frame, entering, depth) = (*machine.stack.top(), machine.is_entering(), machine.depth());
        let index = self.tally(machine, frame.method);
        let (tally, node) = (&mut self.methods[index], frame.at as usize);
        tally.steps.resize(tally.steps.len().max(node + 1), 0);
        tally.steps[node] += 1;
        let shadow = self.threads.entry(machine.scheduler.current).or_default();
        let kept = shadow.frames.len().min(depth - usize::from(entering));
        shadow.frames.drain(kept..).for_each(|ended| shadow.open[ended] -= 1);
        if entering {
            shadow.frames.push(index);
            shadow.open.resize(shadow.open.len().max(index + 1), 0);
            shadow.open[index] += 1;
            (tally.calls, tally.recursion) = (tally.calls + 1, tally.recursion.max(shadow.open[index]));
        }
        self.max_depth = self.max_depth.max(depth);
    }

    /// A call of a method that has steps is counted at the first of them.
    fn event(&mut self, machine: &mut Machine, what: &What) {
        match *what {
            What::Allocate { object } => *self.allocations.entry(object.class).or_default() += 1,
            What::Call { selected, .. } if !machine.area.is_hidden(selected) && !has_steps(&machine.area, selected) => {
                let index = self.tally(machine, selected);
                self.methods[index].calls += 1;
            }
            _ => {}
        }
    }

    fn finish(self, machine: &Machine) -> Profile {
        let mut profile = Profile { max_depth: self.max_depth, ..Profile::default() };
        let add = |counter: &mut Counter, name: String, count: u64| {
            if count > 0 {
                *counter.entry(name).or_default() += count;
            }
        };
        for Tally { outline, steps, calls, recursion } in self.methods.into_values() {
            add(&mut profile.calls, outline.name(), calls);
            if recursion > 0 {
                // Two class loaders may each have a class of one name.
                let most = profile.recursion.entry(outline.name()).or_default();
                *most = recursion.max(*most);
            }
            for (node, count) in steps.into_iter().enumerate().filter(|(_, count)| *count > 0) {
                let opcode = outline.node(node).expect("an instruction that has run").instruction.opcode;
                add(&mut profile.opcodes, opcode.mnemonic().to_owned(), count);
                if let (Some(file), Some(line)) = (outline.file().written_file(), outline.line(node)) {
                    add(&mut profile.lines, format!("{file}:{line}"), count);
                }
            }
        }
        for (class, count) in self.allocations {
            add(&mut profile.allocations, machine.area.class(class).binary_name(), count);
        }
        profile
    }
}

/// A table with a row for each of some steps.
#[derive(Default)]
pub struct Columns {
    /// An index into `thread_names`.
    pub thread: Vec<u32>,
    /// An index into `method_names`.
    pub method: Vec<u32>,
    pub pc: Vec<u32>,
    /// 0 if there is none.
    pub line: Vec<u32>,
    /// An index into `opcode_names`.
    pub opcode: Vec<u32>,
    pub depth: Vec<u32>,
    pub stack_depth: Vec<u32>,
    pub heap_used: Vec<u64>,
    pub thread_names: Vec<String>,
    pub method_names: Vec<String>,
    pub opcode_names: Vec<String>,
}

impl Trace {
    pub fn profile(&self, pulse: &mut Pulse) -> Result<Profile> {
        let (mut machine, mut profiler, mut next) = (self.timeline.rewind(), Profiler::default(), 0);
        machine.vm.state.listen(true);
        loop {
            match machine.drive(&Until::step(next), pulse)? {
                Stop::Events => machine.take_events().iter().for_each(|it| profiler.event(&mut machine, &it.what)),
                Stop::Step => {
                    profiler.step(&mut machine);
                    next += 1;
                }
                _ => return Ok(profiler.finish(&machine)),
            }
        }
    }

    /// A row for every `stride`-th step.
    pub fn columns(&self, stride: usize, pulse: &mut Pulse) -> Result<Columns> {
        check_listable((self.steps() as usize).div_ceil(stride))?;
        let (mut machine, mut table) = (self.timeline.rewind(), Columns::default());
        let mut threads = IndexSet::<ThreadId, FxBuildHasher>::default();
        let mut methods = IndexSet::<MethodId, FxBuildHasher>::default();
        let mut opcodes = [None; 256];
        for index in (0..self.steps()).step_by(stride) {
            machine.drive(&Until::step(index), pulse)?;
            let (thread, is_new) = threads.insert_full(machine.scheduler.current);
            if is_new {
                table.thread_names.push(machine.thread_name(machine.scheduler.current));
            }
            table.thread.push(thread as u32);
            table.depth.push(machine.depth() as u32);
            table.heap_used.push(machine.heap.used() as u64);
            let (outline, at) = machine.position();
            let (method, is_new) = methods.insert_full(outline.method().id);
            if is_new {
                table.method_names.push(outline.name());
            }
            let node = outline.node(at).expect("a step has an instruction");
            table.method.push(method as u32);
            table.pc.push(node.instruction.pc.into());
            table.line.push(outline.line(at).unwrap_or(0).into());
            table.opcode.push(*opcodes[node.instruction.opcode as usize].get_or_insert_with(|| {
                table.opcode_names.push(node.instruction.opcode.mnemonic().to_owned());
                table.opcode_names.len() as u32 - 1
            }));
            table.stack_depth.push(node.depth.into());
        }
        Ok(table)
    }
}
