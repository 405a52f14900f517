//! How one op passes control to the next, or back to the run loop.
//!
//! Each kind of op is a type, so that the compiler can make a handler for it alone, and handlers for
//! [pairs](super::pairs) of ops, from one definition.

use crate::runtime::{Exit, Fp, Ip, Scalar, State, pause};

/// What an op does.
pub trait Meaning {
    /// Runs the op at `ip`. `Next` runs the op after it, if control gets there.
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit;
}

/// What an op does that never jumps.
pub trait Simple {
    /// Gives up with `None`, having changed nothing, if the slow path must take over.
    fn work(vm: &mut State, ip: Ip, fp: Fp) -> Option<()>;
}

impl<S: Simple> Meaning for S {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        match S::work(vm, ip, fp) {
            Some(()) => next::<Next>(vm, ip, fp, fuel),
            None => slow(vm, ip, fp, fuel),
        }
    }
}

/// Defines a type and its [`Simple`] meaning.
macro_rules! simple {
    ($(#[$doc:meta])* $name:ident $(<$($T:ident)? $(; $C:ident)?>)?, |$vm:pat_param, $ip:pat_param, $fp:pat_param| $work:expr) => {
        $(#[$doc])*
        pub struct $name$(<$($T,)? $(const $C: bool)?>($($T)?))?;

        impl$(<$($T: Scalar,)? $(const $C: bool)?>)? Simple for $name$(<$($T,)? $($C)?>)? {
            #[inline(always)]
            fn work($vm: &mut State, $ip: Ip, $fp: Fp) -> Option<()> {
                $work
            }
        }
    };
}
pub(super) use simple;

/// The handler of one kind of op.
#[inline(never)]
pub fn handler<M: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    M::run::<Unknown>(vm, ip, fp, fuel)
}

/// An op whose kind is known only at run time, from its handler.
pub struct Unknown;

impl Meaning for Unknown {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        (ip.handler)(vm, ip, fp, fuel)
    }
}

/// Goes on with the following op.
#[inline(always)]
pub fn next<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    Next::run::<Unknown>(vm, ip.offset(1), fp, fuel)
}

/// Goes on at `ip`, after a jump, call or return that has paid for its stretch.
#[inline(always)]
pub fn arrive(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    if fuel < 0 { pause(vm, ip, fp, fuel) } else { (ip.handler)(vm, ip, fp, fuel) }
}

/// Jumps by `c` bytes.
#[inline(always)]
pub fn jump(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    arrive(vm, ip.jump(ip.c as i32), fp, fuel - i64::from(ip.cost))
}

pub struct Jump;

impl Meaning for Jump {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        jump(vm, ip, fp, fuel)
    }
}

/// An op's last operand: its constant, or else the value in `slot`.
#[inline(always)]
pub fn operand<T: Scalar, const CONSTANT: bool>(ip: Ip, fp: Fp, slot: u32) -> T {
    if CONSTANT { T::from_slot(ip.constant()) } else { fp.get(slot) }
}

#[cold]
#[inline(never)]
pub fn slow(vm: &mut State, ip: Ip, _: Fp, fuel: i64) -> Exit {
    vm.registers.leave(ip, fuel, Exit::Slow)
}

/// The handler of an op whose symbolic reference has not been resolved.
pub fn unlinked(vm: &mut State, ip: Ip, _: Fp, fuel: i64) -> Exit {
    vm.registers.leave(ip, fuel, Exit::Link)
}

/// Comes before each instruction of one-to-one code. `a` is its opcode if it is watched, `b` its
/// number, and `cost` the fuel of the unpaid instructions before it.
pub struct Tick;

impl Meaning for Tick {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        if vm.registers.ticks == 0 || vm.registers.breaks[ip.a as u8 as usize] {
            return pause_at_tick(vm, ip, fp, fuel);
        }
        vm.registers.ticks -= 1;
        next::<Next>(vm, ip, fp, fuel)
    }
}

#[inline(never)]
fn pause_at_tick(vm: &mut State, ip: Ip, _: Fp, fuel: i64) -> Exit {
    vm.registers.leave(ip, fuel, Exit::Tick)
}

/// Like [`with_type`](crate::with_type), for ops that only move bits: types of one size share a handler.
macro_rules! with_bits {
    ($type:expr, $T:ident => $body:expr) => {
        $crate::with_type!($type, $T => $body;
            Boolean bool, Char u16, Float i32, Double i64, Byte i8, Short i16, Int i32, Long i64, Void (), Reference i32)
    };
}
pub(super) use with_bits;
