//! Loads, stores, constants and stack shuffles (JVMS 2.11.2 and 2.11.6): all are moves between slots.

use super::dispatch::{attempt, next};
use crate::runtime::{Exit, Fp, Handle, Ip, State};

/// `a = b`
pub fn copy(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    fp.set(ip.a, fp.get::<i64>(ip.b));
    next(vm, ip, fp, fuel)
}

/// `a = b; c = d`
pub fn copy_two(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    fp.set(ip.a, fp.get::<i64>(ip.b));
    fp.set(ip.c, fp.get::<i64>(ip.d));
    next(vm, ip, fp, fuel)
}

/// `a = constant`
pub fn constant(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    fp.set(ip.a, ip.constant() as i64);
    next(vm, ip, fp, fuel)
}

/// `a =` the object of handle `c`: `ldc` of a string, a class and the like.
pub fn object(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| vm.heap.try_held(Handle(ip.c)).map(|object| fp.set(ip.a, object)))
}

/// Exchanges `a` with the slot above it.
pub fn swap(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let (under, top): (i64, i64) = (fp.get(ip.a), fp.get(ip.a + 1));
    fp.set(ip.a, top);
    fp.set(ip.a + 1, under);
    next(vm, ip, fp, fuel)
}

/// Inserts a copy of the top `COUNT` words below the `UNDER` words under them, which start at `a`.
pub fn duplicate_under<const COUNT: u32, const UNDER: u32>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let bottom = ip.a;
    (0..COUNT + UNDER).rev().for_each(|word| fp.set(bottom + word + COUNT, fp.get::<i64>(bottom + word)));
    (0..COUNT).for_each(|word| fp.set(bottom + word, fp.get::<i64>(bottom + UNDER + COUNT + word)));
    next(vm, ip, fp, fuel)
}
