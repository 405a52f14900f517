//! A step: the state of a run before one watched instruction, and the way to the steps around it.

use std::sync::Arc;

use super::machine::Machine;
use super::{Datum, Event, Filter, Frame, Outline, Pulse, Result, Seen, Slot, Timeline, event};
use crate::classfile::{ClassFile, Opcode, flags};
use crate::runtime::{Class, Ref, Resolved, Site, Stage, State, Status, ThreadId};
use crate::vm::{Stop, Until};

/// How many steps of callbacks, initialisers and other threads are searched for the rest of a step's events.
const EVENT_HORIZON: u64 = 10_000;

/// With the index after the last step, it stands for the end of the run.
#[derive(Clone)]
pub struct Step {
    pub timeline: Arc<Timeline>,
    pub index: u64,
}

/// A watched class in the method area.
pub struct ClassView {
    pub name: String,
    pub stage: Stage,
    pub statics: Vec<Slot>,
}

/// What [`Step::seek`] looks for.
pub struct Search {
    pub backward: bool,
    pub same_thread: bool,
    pub max_depth: Option<usize>,
    pub filter: Filter,
    /// The most steps that it may be away.
    pub within: u64,
}

impl Step {
    #[inline]
    pub(super) fn read<T>(&self, read: impl FnOnce(&mut Machine) -> T) -> T {
        self.timeline.read(self.index, read)
    }

    /// Shows `read` its method, and the number of its instruction.
    pub fn at_instruction<T>(&self, read: impl FnOnce(&Outline, usize) -> T) -> T {
        self.read(|machine| {
            let (outline, node) = machine.position();
            read(outline, node)
        })
    }

    pub fn thread(&self) -> ThreadId {
        self.read(|machine| machine.scheduler.current)
    }

    /// The live threads, without those that serve the library.
    pub fn threads(&self) -> Vec<ThreadId> {
        self.read(|machine| machine.live_threads().filter(|(_, it)| !it.service).map(|(id, _)| id).collect())
    }

    pub fn thread_name(&self, thread: ThreadId) -> String {
        self.read(|machine| machine.thread_name(thread))
    }

    pub fn thread_state(&self, thread: ThreadId) -> &'static str {
        self.read(|machine| machine.threads[thread.0 as usize].state_name())
    }

    /// The objects whose monitors a thread holds, in the order in which it entered them.
    pub fn held_by(&self, thread: ThreadId) -> Vec<Seen> {
        self.read(|machine| {
            machine
                .locks
                .iter()
                .filter(|lock| lock.owner == thread)
                .map(|lock| Seen::of(machine, lock.object))
                .collect()
        })
    }

    /// The object on whose monitor a thread waits, or for whose sake it is parked.
    pub fn awaited_by(&self, thread: ThreadId) -> Datum {
        self.read(|machine| {
            let thread = &machine.threads[thread.0 as usize];
            let object = match thread.status {
                Status::Blocked(object) | Status::Waiting(object) => object,
                Status::Parked => machine.field(thread.object, "parkBlocker"),
                _ => Ref::NULL,
            };
            Datum::reference(machine, object)
        })
    }

    /// How many frames a thread has, the running one by default: all of them, or the watched ones.
    pub fn depth(&self, thread: Option<ThreadId>, all: bool) -> usize {
        self.read(|machine| {
            let thread = thread.unwrap_or(machine.scheduler.current);
            if all { machine.stack_of(thread).frames.len() } else { machine.watched_frames(thread).len() }
        })
    }

    /// The frame that takes the step.
    pub fn top_frame(&self) -> Frame {
        self.read(|machine| Frame::of(machine, machine.scheduler.current, machine.stack.frames.len() - 1))
    }

    /// One of the frames that [`Self::depth`] counts, from the outermost.
    pub fn frame(&self, thread: ThreadId, level: usize, all: bool) -> Frame {
        self.read(|machine| {
            let index = if all { level } else { machine.watched_frames(thread)[level] as usize };
            Frame::of(machine, thread, index)
        })
    }

    pub fn caller(&self, frame: &Frame) -> Option<Frame> {
        self.read(|machine| frame.caller(machine).map(|index| Frame::of(machine, frame.thread, index)))
    }

    pub fn return_address(&self, frame: &Frame) -> Option<u32> {
        self.read(|machine| frame.return_address(machine))
    }

    /// For each index of a class's constant pool, whether that entry has been resolved.
    pub fn resolved(&self, class: &Class) -> Vec<bool> {
        self.read(|machine| {
            let is_resolved =
                |site| machine.area.resolved.get(&site).is_some_and(|it| !matches!(it, Resolved::Failed(_)));
            let indices = 0..class.file().pool.len();
            let mut all: Vec<_> = indices.map(|index| is_resolved(Site::entry(class.id, index as u16))).collect();
            // Each `invokedynamic` resolves its entry for itself.
            for method in class.methods.iter().filter(|method| method.has_code()) {
                let instructions = method.body().flow.nodes.iter().map(|node| &node.instruction);
                for call in instructions.filter(|it| it.opcode == Opcode::Invokedynamic) {
                    all[call.pool_index() as usize] |= is_resolved(Site::call_site(method, call.pool_index(), call.pc));
                }
            }
            all
        })
    }

    pub fn classes(&self) -> Vec<ClassView> {
        self.read(|machine| watched_classes(machine))
    }

    /// The name and the text of the file in which a class was written.
    pub fn source(&self, file: &ClassFile) -> Option<(String, String)> {
        let (name, class_path) = (file.written_file()?, self.timeline.lock().head.class_path.clone());
        let path = file.name().rsplit_once('/').map_or(name.to_owned(), |(package, _)| format!("{package}/{name}"));
        let own = class_path.sources.get(&format!("{}.class", file.name()));
        Some((name.to_owned(), own.or(class_path.sources.get(&path))?.clone()))
    }

    /// The last `limit` bytes of standard output so far, and those of standard error.
    pub fn output(&self, limit: usize) -> [Vec<u8>; 2] {
        self.read(|machine| output(machine, limit))
    }

    /// An empty filter, to be narrowed by names that this step's run knows.
    pub fn filter(&self) -> Filter {
        Filter::new(&self.timeline.lock().head)
    }

    /// The nearest other step that meets the search.
    pub fn seek(&self, search: &Search, pulse: &mut Pulse) -> Result<Option<Step>> {
        let thread = search.same_thread.then(|| self.thread());
        let mut scan = |first: u64, end: u64, earliest: bool| -> Result<Option<u64>> {
            // An earlier step certainly exists, so getting there needs no watching over.
            let mut cursor = self.timeline.cursor(first.min(self.index));
            let (machine, mut found) = (cursor.machine(), None);
            let mut from = first;
            while from < end && search.filter.advance(machine, from, end - 1, pulse)? {
                from = machine.steps() + 1;
                if thread.is_none_or(|thread| thread == machine.scheduler.current)
                    && search.max_depth.is_none_or(|most| machine.depth() <= most)
                {
                    found = Some(machine.steps());
                    if earliest {
                        break;
                    }
                }
            }
            Ok(found)
        };
        let mut found = None;
        if search.backward {
            let (first, mut end, mut width) = (self.index.saturating_sub(search.within), self.index, 1);
            while found.is_none() && end > first {
                let start = end.saturating_sub(width).max(first);
                (found, end, width) = (scan(start, end, false)?, start, width.saturating_mul(8));
            }
        } else {
            found = scan(self.index + 1, (self.index + 1).saturating_add(search.within), true)?;
        }
        Ok(found.map(|index| self.timeline.step(index)))
    }

    /// The events that its instruction causes.
    pub fn events(&self, pulse: &mut Pulse) -> Result<Vec<Event>> {
        let mut cursor = self.timeline.cursor(self.index);
        let machine = cursor.machine();
        let (thread, depth) = (machine.scheduler.current, machine.depth());
        let (mut events, mut next) = (Vec::<Event>::new(), self.index + 1);
        machine.vm.state.listen(true);
        while next <= self.index + EVENT_HORIZON {
            match machine.drive(&Until::step(next), pulse)? {
                Stop::Events => events.extend(event::take(machine, &self.timeline, |it| it.step == Some(self.index))),
                Stop::Step => {
                    let is_done = machine.depth() <= depth || events.iter().any(Event::enters_watched_code);
                    if is_done && machine.scheduler.current == thread {
                        break;
                    }
                    next += 1;
                }
                _ => break,
            }
        }
        Ok(events)
    }
}

pub(super) fn output(state: &State, limit: usize) -> [Vec<u8>; 2] {
    let console = &state.world.console;
    [&console.stdout, &console.stderr].map(|text| text.since(text.len().saturating_sub(limit)))
}

pub(super) fn watched_classes(state: &State) -> Vec<ClassView> {
    let watched = state.area.classes.iter().zip(&state.area.states).filter(|(_, it)| it.watched);
    let view = |class: &Class| {
        let fields = class.fields.iter().filter(|field| field.is(flags::STATIC)).enumerate();
        let statics = fields.map(|(index, field)| {
            let value = Datum::of(state, field.ty, state.area.statics.read_as(field.offset, field.ty));
            Slot::of_field(index, field, field.name(), value)
        });
        ClassView { name: class.binary_name(), stage: state.area.state(class.id).stage, statics: statics.collect() }
    };
    watched.map(|(class, _)| view(class)).collect()
}
