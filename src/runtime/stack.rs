//! A thread's Java stack (JVMS 2.5.2): one array of slots, and frames that are windows into it.
//!
//! ```text
//! | caller's locals | caller's operand stack | arguments |
//!                                            | callee's locals ... | callee's operand stack |
//! ```
//!
//! The windows overlap, so arguments become the callee's first locals without being copied.

use super::*;
use crate::classfile::{descriptor, flags};
use crate::verify::{Kind, Kinds, Node};

#[derive(Clone, Copy)]
pub struct Frame {
    /// Where the caller goes on.
    pub return_to: Ip,
    /// The index of its slot 0.
    pub base: u32,
    /// The number of that slot in the caller's frame.
    pub offset: u32,
    pub method: MethodId,
    /// The instruction at which it last stopped. While it calls, the callee's `return_to` knows better.
    pub at: u32,
    pub phase: Phase,
    /// False when it is pushed. An observer sets it, so as to look at each frame of a deep stack only once.
    pub counted: bool,
    /// The monitor that a synchronized method has entered.
    pub lock: Ref,
    /// How many `monitorenter`s it has not yet matched with a `monitorexit`.
    pub entered: u16,
}

impl Frame {
    #[inline(always)]
    pub fn new(method: MethodId, base: usize, return_to: Ip, offset: u32) -> Frame {
        Frame {
            return_to,
            base: base as u32,
            offset,
            method,
            at: 0,
            phase: Phase::Before,
            lock: Ref::NULL,
            entered: 0,
            counted: false,
        }
    }

    pub fn count_entry(&mut self) {
        self.entered = self.entered.saturating_add(1);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Phase {
    /// The instruction has not begun. Only here can a thread be paused or preempted.
    Before,
    /// The instruction has been counted, and will be tried again.
    Begun,
    /// The frame holds only its arguments: it waits for its monitor, or it is native.
    Entering,
}

/// What the run loop does when a frame that it pushed ends. It is why Java calls never recurse in Rust.
#[derive(Clone)]
pub struct Continuation {
    pub then: Then,
    /// The frame's method and base, for when the frame is gone.
    pub method: MethodId,
    pub base: u32,
    /// An object that `then` needs.
    pub kept: Ref,
    /// The thread's [`Quiet`] from before the frame was pushed.
    pub quiet: Quiet,
    /// The thread's latest step when the frame was pushed.
    pub step: Option<u64>,
}

/// How a frame ended: with a value, or with an exception.
pub type Outcome = std::result::Result<Value, Ref>;

#[derive(Clone)]
pub enum Then {
    /// Finish the caller's invoke instruction.
    Complete,
    /// Give the outcome, and the kept object, to the second half of the native below.
    Native(fn(&mut State, Args, Outcome, Ref) -> Result<Value>),
    /// The last of these classes has run its initialiser; the others wait for it.
    Initialized(Vec<ClassId>),
    /// A class loader has answered.
    Loaded(LoadRequest),
    /// The library has resolved a constant or, with an appendix in the kept array, linked an adapter.
    Resolved(Site),
    /// The thread's first task is done.
    Task,
}

#[derive(Clone, Default)]
pub struct Stack {
    pub slots: Vec<Value>,
    pub frames: Vec<Frame>,
    /// One for each frame that returns to the run loop, in the same order.
    pub continuations: Vec<Continuation>,
}

impl Stack {
    pub fn top(&self) -> &Frame {
        self.frames.last().expect("a running frame")
    }

    pub fn top_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a running frame")
    }

    /// The frame pointer of the top frame.
    pub fn fp(&mut self) -> Fp {
        let base = self.top().base as usize;
        Fp(self.slots.as_mut_ptr().wrapping_add(base))
    }

    /// The index of the slot at `fp`.
    #[inline(always)]
    pub fn base_of(&self, fp: Fp) -> usize {
        (fp.0 as usize - self.slots.as_ptr() as usize) / size_of::<Value>()
    }

    /// The number of the instruction at which frame `index` is: in a caller, its invoke instruction.
    #[inline]
    pub fn position(&self, index: usize) -> usize {
        match self.frames.get(index + 1) {
            Some(callee) if callee.return_to != Ip::run_loop() => callee.return_to.offset(-1).b as usize,
            _ => self.frames[index].at as usize,
        }
    }

    /// That instruction; `None` in a native method.
    pub fn node<'a>(&self, area: &'a MethodArea, index: usize) -> Option<&'a Node> {
        let method = area.method(self.frames[index].method);
        method.has_code().then(|| &method.body().flow.nodes[self.position(index)])
    }

    /// What each slot of frame `index` holds. Its locals start at its base, and its operand stack
    /// follows them, without the arguments that it has passed on.
    pub fn kinds(&self, area: &MethodArea, index: usize) -> Kinds {
        let frame = &self.frames[index];
        let method = area.method(frame.method);
        if !method.has_code() {
            return Kinds { locals: argument_kinds(method), stack: Vec::new() };
        }
        let mut kinds = method.body().flow.kinds(method.file(), method.member(), self.position(index));
        if let Some(callee) = self.frames.get(index + 1) {
            kinds.stack.truncate((callee.base - frame.base) as usize - kinds.locals.len());
        }
        kinds
    }

    /// The first slot that the top frame cannot use.
    pub fn end(&self, area: &MethodArea) -> usize {
        self.frames.last().map_or(0, |frame| frame.base as usize + frame_size(area.method(frame.method)))
    }
}

/// The slots of a frame: locals and operand stack, and one more for an appendix or a result.
pub fn frame_size(method: &Method) -> usize {
    if !method.has_code() {
        return method.argument_slots() + 1;
    }
    let flow = &method.body().flow;
    flow.max_locals as usize + flow.max_stack as usize + 1
}

fn argument_kinds(method: &Method) -> Vec<Kind> {
    let mut kinds = if method.is(flags::STATIC) { Vec::new() } else { vec![Kind::Reference] };
    for parameter in descriptor::parameters(method.descriptor()) {
        kinds.extend_from_slice(match Type::of(parameter) {
            Type::Reference => &[Kind::Reference],
            Type::Long => &[Kind::Long, Kind::Top],
            Type::Double => &[Kind::Double, Kind::Top],
            Type::Float => &[Kind::Float],
            _ => &[Kind::Int],
        });
    }
    kinds
}
