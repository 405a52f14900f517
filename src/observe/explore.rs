//! Tries the thread schedules that have few preemptions, and keeps one for each distinct outcome.
//!
//! A thread is preempted only before an instruction through which it can affect another: an access to a field or an
//! array element, the entry to a monitor, or a call of code that is not watched. Switching anywhere else gives a
//! schedule with the same outcome as one of these. At each such point a copy of the VM takes the other way.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::checkpoint::memory_bytes;
use super::machine::{Choice, Machine, SLICE, STOP_COST};
use super::result::{check_sound, describe, exit_code, limit};
use super::{Contents, Datum, Launch, Pulse, Result, Thrown, Trace, collections, result, step};
use crate::classfile::Opcode::{self, *};
use crate::classfile::{descriptor, flags};
use crate::runtime::{Ending, Ref, Resolved, Scalar, Site, State, ThreadId};
use crate::vm::{Stop, Until, Vm};

const READS: [Opcode; 10] = [Getfield, Getstatic, Iaload, Laload, Faload, Daload, Aaload, Baload, Caload, Saload];
const WRITES: [Opcode; 10] =
    [Putfield, Putstatic, Iastore, Lastore, Fastore, Dastore, Aastore, Bastore, Castore, Sastore];
const OTHERS: [Opcode; 6] = [Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Monitorenter, Return];

/// Copying a VM is charged as this many instructions, and one more for every [`BYTES_PER_INSTRUCTION`] of its heap.
const COPY_COST: u64 = 50_000;
const BYTES_PER_INSTRUCTION: u64 = 64;
/// A byte of a schedule's output is charged as this many, which bounds the memory that outcomes take.
const OUTPUT_COST: u64 = 8;
/// What the copies that wait for their turn may take, each counted as its heap and a megabyte.
const WAITING_BYTES: usize = 1 << 30;
/// A thread that passes this many points while others wait has to give way, since it may be waiting for them.
const LONGEST_TURN: u64 = 10_000;
/// When every thread spins, they run for this many steps before they are looked at again.
const IDLE_STEPS: u64 = 1 << 20;

pub struct Exploration {
    pub outcomes: Vec<Outcome>,
    /// Whether every schedule within the bound was tried.
    pub complete: bool,
    pub schedules: u64,
}

/// One way in which the program can end.
pub struct Outcome {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub exit_code: i32,
    /// The first exception that ended a thread.
    pub exception: Option<Thrown>,
    pub deadlock: Option<String>,
    /// The limit that the run reached.
    pub truncated: Option<&'static str>,
    /// The least number of preemptions that leads here.
    pub preemptions: u32,
    start: Arc<Machine>,
    schedule: Arc<[Choice]>,
}

impl Outcome {
    /// Runs the program again, under this outcome's schedule.
    pub fn trace(&self, pulse: &mut Pulse) -> Result<Trace> {
        let mut machine = Machine::clone(&self.start);
        machine.schedule = self.schedule.clone();
        Trace::record(machine, pulse)
    }
}

/// A schedule that has been begun.
#[derive(Clone)]
struct Branch {
    vm: Vm,
    choices: Vec<Choice>,
    preemptions: u32,
    /// The first step that may be a point.
    from: u64,
    /// The threads that were preempted at a point, and have not passed it yet.
    held: Vec<ThreadId>,
    /// The threads that are known to spin for as long as memory has this fingerprint.
    spinning: (u64, Vec<ThreadId>),
    turn: Turn,
}

/// What a thread has done since it got the processor.
#[derive(Clone, Default)]
struct Turn {
    thread: ThreadId,
    points: u64,
    /// The frames that it has had at points since it last wrote, each with the fingerprint of memory at a repeat.
    frames: FxHashMap<u64, Option<u64>>,
}

struct Explorer {
    start: Arc<Machine>,
    marks: [bool; 256],
    /// The branches to come back to, the latest last.
    waiting: Vec<Branch>,
    seen: FxHashSet<(Vec<u8>, Vec<u8>, String)>,
    found: Exploration,
    /// The instructions that all schedules together may still take.
    budget: u64,
    /// Whether one more preemption would give more schedules.
    is_bounded: bool,
}

pub fn explore(launch: &Launch, preemptions: u32, pulse: &mut Pulse) -> Result<Exploration> {
    let mut start = launch.machine()?;
    start.vm.state.scheduler.manual = true;
    let mut explorer = Explorer {
        budget: start.limits.instructions,
        start: Arc::new(start),
        marks: std::array::from_fn(|byte| READS.iter().chain(&WRITES).chain(&OTHERS).any(|it| *it as usize == byte)),
        waiting: Vec::new(),
        seen: FxHashSet::default(),
        found: Exploration { outcomes: Vec::new(), complete: true, schedules: 0 },
        is_bounded: true,
    };
    // The bound grows, so that a search that stops short has tried the simplest schedules.
    for bound in 0..=preemptions {
        if !std::mem::take(&mut explorer.is_bounded) {
            break;
        }
        let (vm, turn) = (explorer.start.vm.clone(), Turn::default());
        let (choices, held, spinning) = Default::default();
        explorer.waiting.push(Branch { vm, choices, preemptions: 0, from: 0, held, spinning, turn });
        while let Some(branch) = explorer.waiting.pop() {
            if explorer.budget == 0 {
                return Ok(Exploration { complete: false, ..explorer.found });
            }
            explorer.follow(branch, bound, pulse)?;
        }
    }
    Ok(explorer.found)
}

impl Explorer {
    /// Runs a branch to its end, or to where it divides.
    fn follow(&mut self, mut branch: Branch, bound: u32, pulse: &mut Pulse) -> Result<()> {
        loop {
            let state = &branch.vm.state;
            let (before, ready) = (state.counts.instructions + state.counts.quiet, state.scheduler.ready.len());
            // Points do not matter until another thread could run.
            let until = match ready {
                0 => Until { ready, ..Until::END },
                _ => Until { opcodes: Some(&self.marks), from: branch.from, ..Until::END },
            };
            let stop = branch.vm.run(&Until { work: SLICE, ..until });
            let state = &branch.vm.state;
            self.spend(state.counts.instructions + state.counts.quiet - before + STOP_COST, pulse)?;
            let everyone: Vec<_> = (0..state.scheduler.ready.len()).collect();
            let (others, stays) = match stop {
                Stop::Ended => return self.record(branch, bound),
                Stop::Choose => (everyone, false),
                Stop::Step => match self.at_point(&mut branch, bound, pulse)? {
                    Some(division) => division,
                    None => continue,
                },
                _ => continue,
            };
            return self.divide(branch, stop, &others, stays, pulse);
        }
    }

    /// At a marked step: the ready threads that may take over, and whether the running one may stay as well.
    fn at_point(&mut self, branch: &mut Branch, bound: u32, pulse: &mut Pulse) -> Result<Option<(Vec<usize>, bool)>> {
        let state = &branch.vm.state;
        let (thread, ready) = (state.scheduler.current, &state.scheduler.ready);
        branch.from = state.counts.steps + 1;
        if branch.turn.thread != thread {
            branch.turn = Turn { thread, ..Turn::default() };
        }
        let was_held = branch.held.iter().position(|&held| held == thread).map(|index| branch.held.swap_remove(index));
        if was_held.is_some() || ready.is_empty() || state.is_quiet() || !is_point(state) {
            return Ok(None);
        }
        branch.turn.points += 1;
        if let Some(memory) = self.spins(state, &mut branch.turn, pulse)? {
            if branch.spinning.0 != memory {
                branch.spinning = (memory, Vec::new());
            }
            branch.spinning.1.push(thread);
            let others: Vec<_> = (0..ready.len()).filter(|&it| !branch.spinning.1.contains(&ready[it])).collect();
            if !others.is_empty() {
                return Ok(Some((others, false)));
            }
            // Only the clock can help now.
            let (steps, before) = (state.counts.steps + IDLE_STEPS, state.counts.instructions);
            branch.vm.run(&Until { ready: ready.len(), work: SLICE, ..Until::step(steps) });
            branch.spinning.1.pop();
            return self.spend(branch.vm.state.counts.instructions - before, pulse).map(|()| None);
        }
        let everyone = (0..ready.len()).collect();
        if branch.turn.points > LONGEST_TURN {
            self.found.complete = false;
            return Ok(Some((everyone, false)));
        }
        self.is_bounded |= branch.preemptions == bound;
        Ok((branch.preemptions < bound).then_some((everyone, true)))
    }

    /// If the thread has come round to the very same state, so that it will for ever: the fingerprint of memory.
    fn spins(&mut self, state: &State, turn: &mut Turn, pulse: &mut Pulse) -> Result<Option<u64>> {
        let (frame, top) = (state.stack.top(), state.stack.frames.len() - 1);
        let node = state.stack.node(&state.area, top).expect("a step has an instruction");
        if WRITES.contains(&node.instruction.opcode) {
            turn.frames.clear();
            return Ok(None);
        }
        let words = usize::from(state.area.method(frame.method).body().flow.max_locals + node.depth);
        let slots = &state.stack.slots[..frame.base as usize + words];
        let key = FxBuildHasher.hash_one((frame.method, frame.at, top, &slots[frame.base as usize..]));
        let Some(earlier) = turn.frames.get_mut(&key) else { return Ok(turn.frames.insert(key, None).flatten()) };
        self.spend(state.heap.used() as u64 / BYTES_PER_INSTRUCTION, pulse)?;
        let memory = FxBuildHasher.hash_one((&state.heap.memory.0, &state.area.statics.0));
        let all = FxBuildHasher.hash_one((memory, slots));
        Ok((earlier.replace(all) == Some(all)).then_some(memory))
    }

    /// Leaves a branch for each of `others` that takes over, and `branch` itself if its thread `stays`.
    fn divide(&mut self, branch: Branch, stop: Stop, others: &[usize], stays: bool, pulse: &mut Pulse) -> Result<()> {
        let heap = memory_bytes(&branch.vm.state) + size_of_val(&branch.choices[..]);
        let room = (WAITING_BYTES / (heap + (1 << 20))).saturating_sub(self.waiting.len());
        let copies = (others.len() - usize::from(!stays)).min(room);
        self.found.complete &= copies + usize::from(!stays) == others.len();
        self.spend(copies as u64 * (COPY_COST + heap as u64 / BYTES_PER_INSTRUCTION), pulse)?;
        let mut branches = vec![branch; copies + 1].into_iter();
        self.waiting.extend(branches.by_ref().take(stays.into()));
        for (mut branch, &ready) in branches.zip(others) {
            let (step, thread) = (branch.vm.state.counts.steps, branch.vm.state.scheduler.current);
            if stop == Stop::Choose {
                branch.choices.push(Choice::Pick(ready));
                branch.vm.state.run_ready(ready);
            } else {
                branch.choices.push(Choice::Preempt { step, ready });
                branch.vm.preempt(ready);
                branch.held.push(thread);
            }
            (branch.from, branch.preemptions) = (step, branch.preemptions + u32::from(stays));
            branch.turn = Turn::default();
            self.waiting.push(branch);
        }
        Ok(())
    }

    fn spend(&mut self, work: u64, pulse: &mut Pulse) -> Result<()> {
        self.budget = self.budget.saturating_sub(work);
        pulse.beat(work, self.found.schedules)
    }

    fn record(&mut self, Branch { vm, choices, preemptions, .. }: Branch, bound: u32) -> Result<()> {
        check_sound(vm.ending.as_ref())?;
        // A schedule with fewer preemptions has been tried under a lower bound.
        if preemptions < bound {
            return Ok(());
        }
        self.found.schedules += 1;
        let (truncated, exit_code) = (limit(&vm, 0).map(|it| it.0), exit_code(&vm));
        self.found.complete &= truncated.is_none();
        let deadlock = if let Some(Ending::Deadlock(text)) = &vm.ending { Some(text.clone()) } else { None };
        let [stdout, stderr] = step::output(&vm.state, usize::MAX);
        self.budget = self.budget.saturating_sub((stdout.len() + stderr.len()) as u64 * OUTPUT_COST);
        let ending = format!("{exit_code} {truncated:?} {deadlock:?} {}", spell(&vm.state, &result::value(&vm), 0));
        if self.seen.insert((stdout.clone(), stderr.clone(), ending)) {
            let exception = vm.uncaught.map(|exception| describe(&vm, exception));
            let (start, schedule) = (self.start.clone(), choices.into());
            let outcome =
                Outcome { stdout, stderr, exit_code, exception, deadlock, truncated, preemptions, start, schedule };
            self.found.outcomes.push(outcome);
        }
        Ok(())
    }
}

/// A text that is the same for two results exactly if their contents are, down to a few levels.
fn spell(state: &State, value: &Datum, depth: usize) -> String {
    let all = |items: &[Datum]| items.iter().map(|item| spell(state, item, depth + 1)).collect::<Vec<_>>().join(",");
    let seen = match value {
        Datum::Nothing => return String::new(),
        Datum::Primitive(_, bits) => return bits.to_string(),
        Datum::Object(seen) => seen,
    };
    match seen.find(state).ok().filter(|_| depth < 4).map(|object| collections::contents(state, object, usize::MAX)) {
        Some(Contents::Text(text)) => format!("{text:?}"),
        Some(Contents::Boxed(value)) => all(&[value]),
        Some(Contents::List { items, .. } | Contents::Set { items, .. }) => format!("[{}]", all(&items)),
        Some(Contents::Map { entries, .. }) => {
            entries.into_iter().map(|(key, value)| format!("({})", all(&[key, value]))).collect()
        }
        _ => seen.class.name.to_string(),
    }
}

/// Whether the marked instruction of the top frame can affect another thread, or be affected by one.
fn is_point(state: &State) -> bool {
    let (area, frame) = (&state.area, state.stack.top());
    let method = area.method(frame.method);
    let node = &method.body().flow.nodes[frame.at as usize];
    let instruction = &node.instruction;
    let resolved = || area.resolved.get(&Site::entry(method.class, instruction.pool_index()));
    match instruction.opcode {
        // The end of the last thread that is no daemon ends the others.
        Return => {
            let mut callers = state.stack.frames.iter().rev().skip(1);
            state.scheduler.user_threads == 1 && !state.thread().daemon && !callers.any(|it| area.is_watched(it.method))
        }
        // Before its entry is resolved, an instruction may yet initialise a class.
        Getstatic | Getfield => match resolved() {
            Some(Resolved::Field(field)) => {
                let is_constant = area.field(field).is(flags::FINAL) && instruction.opcode == Getstatic;
                !(is_constant && state.is_ready(field.0))
            }
            _ => true,
        },
        Invokevirtual | Invokespecial | Invokestatic | Invokeinterface => {
            let symbolic = method.file().pool.member(instruction.pool_index());
            if (symbolic.class_name, symbolic.name) == ("java/lang/Object", "<init>") {
                return false;
            }
            let Some(Resolved::Method(resolved)) = resolved() else { return true };
            let top = frame.base as usize + usize::from(method.body().flow.max_locals + node.depth);
            let receiver = || {
                Ref::from_slot(
                    state.stack.slots[top - usize::from(descriptor::parameter_slots(symbolic.descriptor)) - 1],
                )
            };
            let selected = match instruction.opcode {
                Invokestatic | Invokespecial => Some(area.method(resolved)),
                _ => receiver()
                    .non_null()
                    .and_then(|it| area.find_method(state.heap.class_of(it), symbolic.name, symbolic.descriptor)),
            };
            selected.is_none_or(|it| {
                !area.is_watched(it.id) || it.is(flags::SYNCHRONIZED | flags::NATIVE) || !state.is_ready(it.class)
            })
        }
        _ => true,
    }
}
