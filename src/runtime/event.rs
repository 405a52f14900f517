//! What the VM reports to a listener, beside the steps themselves.

use super::*;
use crate::classfile::Opcode;

#[derive(Clone)]
pub struct Event {
    /// The step that caused it; `None` before the first.
    pub step: Option<u64>,
    pub thread: ThreadId,
    pub what: What,
}

/// An object as an event saw it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub id: u32,
    pub class: ClassId,
    /// Valid while [`Heap::collections`] equals `collections`.
    pub object: Ref,
    pub collections: u64,
}

/// A value with its type.
#[derive(Clone, Copy, Debug)]
pub enum Typed {
    Primitive(Type, Value),
    Object(Option<Sighting>),
}

/// An entry of an exception table that was considered.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// Its index in the table.
    pub handler: usize,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    OutOfRange,
    OtherClass,
    Caught,
}

#[derive(Clone)]
pub enum What {
    /// `site.index` is the pool entry of the symbolic reference. `arguments` leaves out the receiver.
    Call {
        opcode: Opcode,
        site: Site,
        resolved: MethodId,
        selected: MethodId,
        receiver: Option<Sighting>,
        arguments: Vec<Typed>,
    },
    Return {
        method: MethodId,
        value: Typed,
    },
    /// An exception is thrown in watched code, or arrives there from the library.
    Throw {
        exception: Sighting,
        method: MethodId,
    },
    /// No handler matched, and the frame is popped.
    Unwind {
        exception: Sighting,
        method: MethodId,
        pc: u16,
        tried: Vec<Attempt>,
    },
    Catch {
        exception: Sighting,
        method: MethodId,
        pc: u16,
        tried: Vec<Attempt>,
    },
    Allocate {
        object: Sighting,
    },
    /// `subtype` names the class whose loading needs this one, if that is the reason.
    Load {
        class: ClassId,
        subtype: Option<String>,
    },
    /// `subtype` is the class whose initialisation needs this one's, if that is the reason.
    Initialize {
        class: ClassId,
        subtype: Option<ClassId>,
    },
    Resolve {
        site: Site,
        target: Resolved,
    },
    /// The program's objects, as they were before the collection.
    Collect {
        freed: Vec<Sighting>,
        kept: Vec<Sighting>,
        used_before: usize,
        used_after: usize,
    },
    /// `status` is that of `from`: still runnable if its quantum ended.
    Switch {
        from: ThreadId,
        to: ThreadId,
        status: Status,
    },
}

impl State {
    /// Starts or stops the reporting of events.
    pub fn listen(&mut self, on: bool) {
        self.events = on.then(|| self.events.take().unwrap_or_default());
        self.settle();
    }

    /// Whether someone listens, and `method` is watched.
    #[inline]
    pub fn reports_on(&self, method: MethodId) -> bool {
        self.events.is_some() && self.area.is_watched(method)
    }

    pub fn report(&mut self, what: What) {
        let step = self.thread().last_step.or(self.counts.steps.checked_sub(1));
        if let Some(events) = &mut self.events {
            events.push(Event { step, thread: self.scheduler.current, what });
        }
    }

    pub fn sighting(&self, object: Ref) -> Sighting {
        Sighting {
            id: self.heap.id(object),
            class: self.heap.class_of(object),
            object,
            collections: self.heap.collections,
        }
    }

    pub fn typed(&self, ty: Type, value: Value) -> Typed {
        match ty {
            Type::Reference => Typed::Object(Ref::from_slot(value).non_null().map(|object| self.sighting(object))),
            _ => Typed::Primitive(ty, value),
        }
    }
}
