//! The VM's events, in a form that outlives the moment at which they happened.
//!
//! An event's objects are read at a step: the one that caused it, or the next if that one does not have them yet.

use std::sync::Arc;

use super::machine::{Machine, has_steps};
use super::{Datum, Outline, Seen, Step, Timeline};
use crate::classfile::{Handler, Opcode, Operand};
use crate::runtime::{self, Attempt, Class, ClassId, MethodId, Phase, Resolved, Sighting, State, Status};
use crate::runtime::{ThreadId, Verdict, What};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    Call,
    Return,
    Throw,
    Unwind,
    Catch,
    Allocate,
    Load,
    Initialize,
    Resolve,
    Collect,
    Switch,
}

impl EventKind {
    pub(super) fn of(what: &What) -> EventKind {
        match what {
            What::Call { .. } => EventKind::Call,
            What::Return { .. } => EventKind::Return,
            What::Throw { .. } => EventKind::Throw,
            What::Unwind { .. } => EventKind::Unwind,
            What::Catch { .. } => EventKind::Catch,
            What::Allocate { .. } => EventKind::Allocate,
            What::Load { .. } => EventKind::Load,
            What::Initialize { .. } => EventKind::Initialize,
            What::Resolve { .. } => EventKind::Resolve,
            What::Collect { .. } => EventKind::Collect,
            What::Switch { .. } => EventKind::Switch,
        }
    }
}

pub struct Event {
    pub kind: EventKind,
    /// The step that caused it.
    pub step: Step,
    /// The index of the step at which its objects and threads are read.
    pub seen_at: u64,
    pub detail: Detail,
}

/// A row of an exception table that was considered.
pub struct Tried {
    pub handler: Handler,
    pub verdict: Verdict,
}

pub enum Detail {
    Call {
        opcode: Opcode,
        /// The class whose constant pool has the symbolic reference, and the entry's index.
        entry: (Arc<Class>, u16),
        resolved: Arc<Outline>,
        selected: Arc<Outline>,
        receiver: Datum,
        searched: Vec<Arc<Class>>,
        arguments: Vec<Datum>,
        watched: bool,
    },
    Return {
        method: Arc<Outline>,
        value: Datum,
    },
    /// A throw, for which nothing has been tried yet, an unwind or a catch.
    Exception {
        exception: Seen,
        method: Arc<Outline>,
        tried: Vec<Tried>,
    },
    Allocate(Seen),
    /// A load or an initialisation.
    Class {
        name: String,
        reason: &'static str,
    },
    Resolve {
        entry: (Arc<Class>, u16),
        target: Target,
    },
    Collect {
        freed: Vec<Seen>,
        kept: Vec<Seen>,
        used_before: usize,
        used_after: usize,
    },
    Switch {
        from: ThreadId,
        to: ThreadId,
        reason: &'static str,
    },
}

/// What a symbolic reference has become.
pub enum Target {
    Class(Arc<Class>),
    /// The field with this index in its class.
    Field(Arc<Class>, usize),
    Method(Arc<Outline>),
    Constant(Datum),
}

impl Event {
    /// A measure of the memory that it takes: a collection names any number of objects.
    pub(super) fn weight(&self) -> usize {
        if let Detail::Collect { freed, kept, .. } = &self.detail { 1 + freed.len() + kept.len() } else { 1 }
    }

    pub(super) fn enters_watched_code(&self) -> bool {
        matches!(&self.detail, Detail::Call { watched: true, selected, .. } if selected.method().has_code())
    }
}

/// The wanted ones of the events that have just happened.
pub(super) fn take(
    machine: &mut Machine,
    timeline: &Arc<Timeline>,
    wanted: impl Fn(&runtime::Event) -> bool,
) -> Vec<Event> {
    let mut events = Vec::new();
    for event in machine.take_events().into_iter().filter(wanted) {
        let (next, kind) = (machine.steps(), EventKind::of(&event.what));
        // On a workbench, a thread may still name a step of an earlier call.
        let Some(step) = event.step.zip(next.checked_sub(1)).map(|(step, latest)| step.min(latest)) else { continue };
        let seen_at = match event.what {
            What::Call { .. } => step,
            What::Return { method, .. } if has_steps(&machine.area, method) => step,
            What::Collect { .. } => next - 1,
            _ => next,
        };
        events.push(Event { kind, step: timeline.step(step), seen_at, detail: detail(machine, event.what) });
    }
    events
}

fn detail(machine: &mut Machine, what: What) -> Detail {
    let class = |machine: &Machine, id| machine.area.class(id).clone();
    let all = |machine: &Machine, objects: Vec<_>| objects.into_iter().map(|it| Seen::sighted(machine, it)).collect();
    match what {
        What::Call { opcode, site, resolved, selected, receiver, arguments } => {
            let dispatched = receiver.filter(|_| matches!(opcode, Opcode::Invokevirtual | Opcode::Invokeinterface));
            let dispatched = dispatched.filter(|_| !machine.area.method(resolved).is(crate::classfile::flags::PRIVATE));
            let searched = dispatched.map(|it| machine.area.searched(it.class, selected)).unwrap_or_default();
            Detail::Call {
                opcode,
                entry: (class(machine, site.class), site.index),
                resolved: machine.outline(resolved).clone(),
                selected: machine.outline(selected).clone(),
                receiver: Datum::typed(machine, runtime::Typed::Object(receiver)),
                searched: searched.into_iter().map(|id| class(machine, id)).collect(),
                arguments: arguments.into_iter().map(|argument| Datum::typed(machine, argument)).collect(),
                watched: machine.area.is_watched(selected),
            }
        }
        What::Return { method, value } => {
            Detail::Return { method: machine.outline(method).clone(), value: Datum::typed(machine, value) }
        }
        What::Throw { exception, method } => handling(machine, exception, method, &[]),
        What::Unwind { exception, method, tried, .. } | What::Catch { exception, method, tried, .. } => {
            handling(machine, exception, method, &tried)
        }
        What::Allocate { object } => Detail::Allocate(Seen::sighted(machine, object)),
        What::Load { class: id, subtype } => {
            let reason = if subtype.is_some() { "supertype" } else { load_reason(machine, id) };
            Detail::Class { name: machine.area.class(id).binary_name(), reason }
        }
        What::Initialize { class: id, subtype } => {
            let reason = match trigger(machine).map(|(_, instruction)| instruction.opcode) {
                _ if subtype.is_some() => "supertype",
                Some(Opcode::New) => "new",
                Some(Opcode::Getstatic | Opcode::Putstatic) => "static_field",
                Some(Opcode::Invokestatic) => "static_method",
                _ => "library",
            };
            Detail::Class { name: machine.area.class(id).binary_name(), reason }
        }
        What::Resolve { site, target } => {
            let target = match target {
                Resolved::Class(id) => Target::Class(class(machine, id)),
                Resolved::Field(id) => Target::Field(class(machine, id.0), id.1.into()),
                Resolved::Method(method) | Resolved::Adapter { method, .. } => {
                    Target::Method(machine.outline(method).clone())
                }
                Resolved::Object(it) | Resolved::Failed(it) => {
                    Target::Constant(Datum::reference(machine, machine.heap.held(it)))
                }
            };
            Detail::Resolve { entry: (class(machine, site.class), site.index), target }
        }
        What::Collect { freed, kept, used_before, used_after } => {
            Detail::Collect { freed: all(machine, freed), kept: all(machine, kept), used_before, used_after }
        }
        What::Switch { from, to, status } => {
            let reason = match status {
                Status::Runnable => "preempted",
                Status::Blocked(_) => "blocked",
                Status::Sleeping => "sleeping",
                Status::Terminated => "ended",
                _ => "waiting",
            };
            Detail::Switch { from, to, reason }
        }
    }
}

fn handling(machine: &mut Machine, exception: Sighting, method: MethodId, attempts: &[Attempt]) -> Detail {
    let method = machine.outline(method).clone();
    let tried = |it: &Attempt| Tried { handler: method.method().body().flow.handlers[it.handler], verdict: it.verdict };
    Detail::Exception {
        exception: Seen::sighted(machine, exception),
        tried: attempts.iter().map(tried).collect(),
        method,
    }
}

/// The watched instruction that needs a class just now, and its method; `None` if the library asked for the class.
fn trigger(state: &State) -> Option<(&runtime::Method, &crate::classfile::Instruction)> {
    let is_initializer =
        |it: &runtime::Frame| it.phase == Phase::Entering && state.area.method(it.method).name() == "<clinit>";
    let index = state.stack.frames.iter().rposition(|frame| !is_initializer(frame))?;
    let method = Some(state.stack.frames[index].method).filter(|&method| state.area.is_watched(method))?;
    Some((state.area.method(method), &state.stack.node(&state.area, index)?.instruction))
}

fn load_reason(state: &State, class: ClassId) -> &'static str {
    let Some((method, instruction)) = trigger(state) else { return "library" };
    let (Operand::Pool(index) | Operand::MultiArray { class: index, .. }) = instruction.operand else {
        return "verification";
    };
    let (pool, name) = (&method.file().pool, &*state.area.class(class).name);
    let is_named = |it: &str| it == name || it.trim_start_matches('[') == state.area.class(class).descriptor();
    let named = is_named(pool.class_name(index)) || is_named(pool.member(index).class_name);
    if named || instruction.opcode == Opcode::Invokedynamic { "resolution" } else { "verification" }
}
