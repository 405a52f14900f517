//! Serves what an instruction or a native has asked for.

use super::{Stop, Vm};
use crate::library;
use crate::runtime::*;

impl Vm {
    /// Serving one trap may raise another, as when a class fails to initialise; a loop takes them in turn.
    pub(super) fn serve(&mut self, mut trap: Trap) -> Option<Stop> {
        loop {
            let state = &mut self.state;
            let served = match trap {
                Trap::Throw(exception) => self.unwind(exception),
                Trap::Raise(class, message) => {
                    state.new_throwable(class, message.as_deref()).and_then(|exception| self.unwind(exception))
                }
                Trap::Load(request) => library::ask_loader(state, request),
                Trap::Initialize(class) => self.initialize(class),
                Trap::Resolve(site) => library::resolve(state, site),
                Trap::Collect(size) => state.make_room(size),
                Trap::Call(call) => self.upcall(call),
                Trap::Block => Ok(()),
                Trap::Input => return Some(Stop::Input),
                Trap::Bytecode => unreachable!("only an intrinsic declines, and its frame handles that"),
                Trap::End(ending) => {
                    self.ending = Some(ending);
                    Ok(())
                }
            };
            trap = *served.err()?;
        }
    }
}
