//! Loads, stores, constants and stack shuffles (JVMS 2.11.2 and 2.11.6): all are moves between slots.

use super::dispatch::{Simple, simple};
use crate::runtime::{Fp, Handle, Ip, State};

simple! {
    Nothing, |_, _, _| Some(())
}

simple! {
    /// `a = b`
    Move, |_, ip, fp| {
        fp.copy(ip.a, ip.b);
        Some(())
    }
}

simple! {
    /// `a = b; c = d`
    MoveTwo, |_, ip, fp| {
        fp.copy(ip.a, ip.b);
        fp.copy(ip.c, ip.d);
        Some(())
    }
}

simple! {
    /// `a = constant`
    MoveConstant, |_, ip, fp| {
        fp.set(ip.a, ip.constant() as i64);
        Some(())
    }
}

simple! {
    /// `a =` the object of handle `c`: `ldc` of a string, a class and the like.
    MoveObject, |vm, ip, fp| vm.heap.try_held(Handle(ip.c)).map(|object| fp.set(ip.a, object))
}

simple! {
    /// Exchanges `a` with the slot above it.
    Exchange, |_, ip, fp| {
        let under = fp.get::<i64>(ip.a);
        fp.copy(ip.a, ip.a + 1);
        fp.set(ip.a + 1, under);
        Some(())
    }
}

/// Inserts a copy of the top `COUNT` words below the `UNDER` words under them, which start at `a`.
pub struct DuplicateUnder<const COUNT: u32, const UNDER: u32>;

impl<const COUNT: u32, const UNDER: u32> Simple for DuplicateUnder<COUNT, UNDER> {
    fn work(_: &mut State, ip: Ip, fp: Fp) -> Option<()> {
        let words = fp.callee(ip.a);
        (0..COUNT + UNDER).rev().for_each(|word| words.copy(word + COUNT, word));
        (0..COUNT).for_each(|word| words.copy(word, UNDER + COUNT + word));
        Some(())
    }
}
