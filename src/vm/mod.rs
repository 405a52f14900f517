//! The machine as a whole: booting it, giving it something to run, and the run loop.
//!
//! ```no_run
//! # use jvmlab::vm::{Options, Until, Vm};
//! # fn example(java_home: &std::path::Path, program: std::sync::Arc<jvmlab::runtime::ClassPath>) -> Result<(), jvmlab::vm::StartError> {
//! let booted = Vm::boot(java_home)?;
//! let mut vm = booted.spawn(program, &Options::default());
//! vm.start_main("HelloWorld", &[])?;
//! vm.run(&Until::END);
//! # Ok(()) }
//! ```

mod boot;
mod deadlock;
mod frames;
mod initialize;
mod launch;
mod lifecycle;
mod report;
mod run;
mod traps;
mod unwind;

pub use launch::{Options, StartError, is_main_class};
pub use run::{Stop, Until};

use crate::runtime::{Ending, Handle, State, ThreadId, Type, Value};

/// A JVM. Cloning one gives an independent copy that goes on in exactly the same way.
#[derive(Clone)]
pub struct Vm {
    pub state: State,
    /// Why the run is over, once it is.
    pub ending: Option<Ending>,
    /// How the main thread's latest call ended.
    pub answer: Option<Answer>,
    /// The first exception that ended a thread.
    pub uncaught: Option<Handle>,
    /// The main thread outlives its call: [`Vm::run`] stops with [`Stop::Idle`], and the host may start another.
    pub persistent: bool,
    /// The thread that runs the shutdown hooks, once it has begun to.
    last_thread: Option<ThreadId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// A primitive value, or nothing if the type is `Void`.
    Primitive(Type, Value),
    /// The handle may hold null.
    Object(Handle),
    Thrown(Handle),
}
