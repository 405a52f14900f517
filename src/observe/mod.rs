//! Watching a run: steps, events, traces, explorations and the workbench.
//!
//! A run is deterministic, so nothing is logged as it goes. A [`Timeline`] keeps a few checkpoints, and a [`Step`] is
//! only a timeline and an index: to read one, a copy of the VM runs from a checkpoint up to that index.

mod arguments;
mod checkpoint;
mod collections;
mod difference;
mod error;
mod event;
mod explore;
mod filter;
mod frame;
mod heap;
mod launch;
mod machine;
mod names;
mod object;
mod outline;
mod profile;
mod result;
mod session;
mod step;
mod timeline;
mod trace;
mod workbench;

pub use arguments::Input;
pub use collections::Contents;
pub use difference::{Claim, Claimed, Comparison, Difference};
pub use error::{Error, Result};
pub use event::{Detail, Event, EventKind, Target, Tried};
pub use explore::{Exploration, Outcome, explore};
pub use filter::Filter;
pub use frame::{Frame, Slot};
pub use heap::{Census, Holder, Root};
pub use launch::{Launch, Setup, main_classes};
pub use machine::Pulse;
pub use object::{Datum, Object, Place, Seen};
pub use outline::Outline;
pub use profile::{Columns, Profile};
pub use result::{Summary, Thrown};
pub use session::{Due, Goal, HookId, Session};
pub use step::{ClassView, Search, Step};
pub use timeline::Timeline;
pub use trace::{Overview, Trace, check_listable};
pub use workbench::Workbench;
