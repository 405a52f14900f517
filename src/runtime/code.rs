//! The shape of translated code. The interpreter makes it and runs it; the state only holds it.

use std::sync::Arc;

use super::{MethodId, Native, NativeFn, Scalar, State, Type, Value};

/// Runs one op and then, as its last act, the next: the compiler turns that call into a jump.
/// The last argument is the fuel, which `interpreter::fuel` explains.
pub type Handler = fn(&mut State, Ip, Fp, i64) -> Exit;

/// Why the handlers gave control back to the run loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// They arrived at an op, and none of its instructions has begun.
    Pause,
    /// The same, at a tick, which says itself where that is.
    Tick,
    /// The op has not been linked yet.
    Link,
    /// The op's instruction must throw, or do something else that only the run loop can.
    Slow,
    /// The op calls [`Registers::callee`], which only the run loop can enter.
    Call,
}

/// One operation. What `a` to `e` mean is up to its handler; most are numbers of slots in the frame.
#[derive(Clone, Copy)]
pub struct Op {
    pub handler: Handler,
    pub a: u32,
    pub b: u32,
    pub c: u32,
    /// The fuel that it takes if it jumps, calls or returns.
    pub cost: i32,
    pub d: u32,
    pub e: u32,
}

impl Op {
    pub const fn new(handler: Handler, a: u32, b: u32, c: u32) -> Op {
        Op { handler, a, b, c, cost: 0, d: 0, e: 0 }
    }

    /// A constant operand, kept in `d` and `e`.
    #[inline(always)]
    pub fn constant(&self) -> Value {
        Value::from(self.d) | Value::from(self.e) << 32
    }

    pub fn with_constant(self, value: Value) -> Op {
        Op { d: value as u32, e: (value >> 32) as u32, ..self }
    }
}

/// The instruction pointer: the address of an op in a [`Code`] that the VM holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ip(*const Op);

// SAFETY: ops that are shared never change: a VM copies its code before it writes to it.
unsafe impl Send for Ip {}
// SAFETY: as for `Send`.
unsafe impl Sync for Ip {}

/// Where a frame that the run loop pushed returns to.
static RUN_LOOP: Op = Op::new(pause, 0, 0, 0);

/// Leaves the handlers, having arrived at `ip`.
#[inline(never)]
pub fn pause(vm: &mut State, ip: Ip, _: Fp, fuel: i64) -> Exit {
    vm.registers.leave(ip, fuel, Exit::Pause)
}

impl Ip {
    /// The return address of a frame that returns to the run loop.
    pub fn run_loop() -> Ip {
        Ip(&RUN_LOOP)
    }

    /// The op at a distance that the translator worked out, so inside the same code.
    #[inline(always)]
    pub fn offset(self, ops: isize) -> Ip {
        Ip(self.0.wrapping_offset(ops))
    }

    /// The same, for a distance in bytes.
    #[inline(always)]
    pub fn jump(self, bytes: i32) -> Ip {
        Ip(self.0.wrapping_byte_offset(bytes as isize))
    }
}

impl std::ops::Deref for Ip {
    type Target = Op;

    #[inline(always)]
    fn deref(&self) -> &Op {
        // SAFETY: control never leaves a method's ops (dataflow proves that), and whoever replaces a
        // method's code moves every return address and entry to the new code (`interpreter::codes`).
        unsafe { &*self.0 }
    }
}

/// The frame pointer: the address of the running frame's slot 0. It is valid only while handlers run.
#[derive(Clone, Copy)]
pub struct Fp(pub(super) *mut Value);

impl Fp {
    #[inline(always)]
    pub fn get<T: Scalar>(self, slot: u32) -> T {
        // SAFETY: the translator names only slots below the frame's size, and no frame is pushed
        // unless the stack has that many.
        T::from_slot(unsafe { *self.0.add(slot as usize) })
    }

    #[inline(always)]
    pub fn set<T: Scalar>(self, slot: u32, value: T) {
        // SAFETY: as in `get`.
        unsafe { *self.0.add(slot as usize) = value.to_slot() }
    }

    #[inline(always)]
    pub fn copy(self, to: u32, from: u32) {
        self.set(to, self.get::<i64>(from));
    }

    /// The frame pointer of a callee whose arguments start at `slot`.
    #[inline(always)]
    pub fn callee(self, slot: u32) -> Fp {
        Fp(self.0.wrapping_add(slot as usize))
    }

    /// The inverse of [`Self::callee`].
    #[inline(always)]
    pub fn caller(self, slot: u32) -> Fp {
        Fp(self.0.wrapping_sub(slot as usize))
    }
}

/// What the run loop and the handlers tell each other.
#[derive(Clone)]
pub struct Registers {
    /// Where the handlers stopped, and with how much fuel.
    pub ip: Ip,
    pub fuel: i64,
    pub callee: MethodId,
    /// With this many frames, a call goes through the run loop.
    pub frame_limit: usize,
    /// How many more instructions may begin in one-to-one code.
    pub ticks: u64,
    /// The opcodes before which watched one-to-one code pauses.
    pub breaks: [bool; 256],
    /// The form in which watched methods run.
    pub watched_form: Form,
}

impl Default for Registers {
    fn default() -> Registers {
        let (ip, callee, watched_form) = (Ip::run_loop(), MethodId(0), Form::Folded);
        Registers { ip, fuel: 0, callee, frame_limit: 0, ticks: 0, breaks: [false; 256], watched_form }
    }
}

impl Registers {
    #[inline(always)]
    pub fn leave(&mut self, ip: Ip, fuel: i64, exit: Exit) -> Exit {
        (self.ip, self.fuel) = (ip, fuel);
        // If the compiler could see the result, it would return that constant after a call to
        // the exit, and the call would no longer be a jump.
        std::hint::black_box(exit)
    }
}

/// The two translations of a method.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// Loads and constants are folded into the ops that use them.
    Folded,
    /// Each instruction is done in full before the next, and a tick between them can pause.
    OneToOne,
}

pub type Translations = [Option<Arc<Code>>; 2];

#[derive(Clone)]
pub struct Code {
    pub ops: Box<[Op]>,
    /// For each op, its kind, if it is one that can share a handler with its neighbour.
    pub kinds: Box<[Option<u8>]>,
    pub map: Arc<CodeMap>,
}

/// How ops and instructions correspond. Instructions are numbered as the nodes of the method's flow graph.
#[derive(Default)]
pub struct CodeMap {
    /// The slots that a frame needs.
    pub frame_size: u32,
    /// The fuel that one instruction takes.
    pub weight: i64,
    /// One for each op.
    pub origins: Vec<OpOrigin>,
    /// For each instruction, the op with which to go on from it. `None` inside a fused op.
    pub ops: Vec<Option<u32>>,
    /// For each instruction, how many have run since fuel was last taken.
    pub unpaid: Vec<u8>,
    pub deferred: Vec<(u32, Source)>,
}

#[derive(Clone)]
pub struct OpOrigin {
    /// The instruction at which control is when it arrives at the op.
    pub first: u32,
    /// The instruction whose work the op does.
    pub own: u32,
    /// The pushes, in [`CodeMap::deferred`], that make the operand stack true for that instruction.
    pub deferred: std::ops::Range<u32>,
}

/// Where a value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Slot(u32),
    Constant(Value),
}

impl Code {
    pub fn ip(&self, index: usize) -> Ip {
        assert!(index < self.ops.len());
        Ip(self.ops.as_ptr().wrapping_add(index))
    }

    pub fn index_of(&self, ip: Ip) -> Option<usize> {
        let index = (ip.0 as usize).wrapping_sub(self.ops.as_ptr() as usize) / size_of::<Op>();
        (index < self.ops.len()).then_some(index)
    }
}

/// What a call to a method does.
#[derive(Clone, Copy)]
pub enum Entry {
    /// Pushes a frame and jumps.
    Code { frame_size: u32, ip: Ip },
    /// Reads a field of the receiver, which is all that the method would do.
    Getter { ty: Type, offset: u32, cost: i32 },
    /// Only takes the fuel: the method does nothing.
    Empty { cost: i32 },
    /// Takes the monitor of the receiver or the class, and then does as `Code`.
    Synchronized { frame_size: u32, ip: Ip },
    /// Runs a Rust function, without a frame.
    Leaf(NativeFn),
    /// The same, for one that is charged by its work.
    Charged(&'static Native),
    /// Leaves it to the run loop: the method is not translated yet, or is a full native.
    RunLoop,
}
