//! The interpreter: translates bytecode into ops that name their slots, and runs them.
//!
//! The depth of the operand stack is fixed at each pc, so `iadd` at depth 2 always means "slot s0 =
//! s0 + s1", and no stack pointer is needed. Each instruction's meaning is written once, as a handler.
//! A handler does the common case and jumps to the next; anything else it leaves to [`slow`].

mod arithmetic;
mod branches;
mod calls;
mod codes;
mod dispatch;
mod emitter;
mod execute;
mod fuel;
mod link;
mod loops;
mod moves;
mod objects;
mod pairs;
mod slow;
mod translate;

pub use codes::{prepare_entry, retranslate, set_watched_form, unlink_provisional};
pub use execute::{Allowance, Yield, complete, execute};
pub use fuel::MARGIN;
