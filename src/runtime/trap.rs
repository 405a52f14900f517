//! The ways in which an instruction or a native asks the run loop for help.

use super::*;
use crate::verify::VerifyError;

pub type Result<T> = std::result::Result<T, Box<Trap>>;

/// The first two throw. After most others the run loop does what is asked and tries again, so
/// whoever traps must not have changed anything yet.
pub enum Trap {
    Throw(Ref),
    /// Throw a new exception of this library class.
    Raise(&'static str, Option<String>),
    /// Ask a user-defined class loader for a class.
    Load(LoadRequest),
    Initialize(ClassId),
    /// Have the library resolve a method type, a method handle, a dynamic constant or a call site.
    Resolve(Site),
    /// Make room for this many bytes.
    Collect(usize),
    /// Call a Java method; its continuation says what happens then.
    Call(Upcall),
    /// The thread has blocked.
    Block,
    /// Wait for the host to supply more of standard input.
    Input,
    /// An intrinsic declines this call: run the method's bytecode.
    Bytecode,
    /// The run is over.
    End(Ending),
}

#[derive(Clone)]
pub struct LoadRequest {
    pub loader: LoaderId,
    pub name: Box<str>,
    /// If this is given, a failure is recorded there and not thrown.
    pub optional: Option<Site>,
}

pub struct Upcall {
    /// Its class must be initialised.
    pub method: MethodId,
    /// One for each slot.
    pub arguments: Vec<Value>,
    pub then: Then,
    pub kept: Ref,
    pub quiet: bool,
}

impl Upcall {
    pub fn new(method: MethodId, arguments: Vec<Value>, then: Then) -> Upcall {
        Upcall { method, arguments, then, kept: Ref::NULL, quiet: false }
    }

    /// A call whose outcome becomes that of the native that makes it.
    pub fn delegate(method: MethodId, arguments: Vec<Value>) -> Upcall {
        Upcall::new(method, arguments, Then::Native(|_, _, outcome, _| outcome.or_else(|it| Trap::Throw(it).into())))
    }
}

/// Why a run is over.
#[derive(Clone)]
pub enum Ending {
    /// The last thread that is no daemon ended, or the program called `System.exit`.
    Exit(i32),
    Limit(Limit),
    /// Threads remain, and none can go on. The text says who holds and who waits for what.
    Deadlock(String),
    /// One of the program's classes failed verification.
    Rejected(Box<VerifyError>),
    /// The VM met a state that it cannot handle, such as a heap damaged through `Unsafe`.
    Broken(String),
}

impl Trap {
    pub fn is_exception(&self) -> bool {
        matches!(self, Trap::Throw(_) | Trap::Raise(..))
    }
}

impl<T> From<Trap> for Result<T> {
    fn from(trap: Trap) -> Result<T> {
        Err(Box::new(trap))
    }
}

/// Throws a new exception of the library class `class`.
#[cold]
pub fn raise<T>(class: &'static str, message: impl Into<String>) -> Result<T> {
    Trap::Raise(class, Some(message.into())).into()
}

#[cold]
pub fn null_pointer<T>() -> Result<T> {
    Trap::Raise("java/lang/NullPointerException", None).into()
}

#[cold]
pub fn index_out_of_bounds<T>(index: i32, length: usize) -> Result<T> {
    raise("java/lang/ArrayIndexOutOfBoundsException", format!("Index {index} out of bounds for length {length}"))
}
