//! How one handler passes control to the next, or back to the run loop.

use crate::runtime::{Exit, Fp, Ip, Scalar, State, pause};

/// Goes on with the following op.
#[inline(always)]
pub fn next(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let ip = ip.offset(1);
    (ip.handler)(vm, ip, fp, fuel)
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

/// Does `work` and goes on. If that gives up, having changed nothing, the slow path takes over.
#[inline(always)]
pub fn attempt(vm: &mut State, ip: Ip, fp: Fp, fuel: i64, work: impl FnOnce(&mut State) -> Option<()>) -> Exit {
    match work(vm) {
        Some(()) => next(vm, ip, fp, fuel),
        None => slow(vm, ip, fp, fuel),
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

/// Comes before each instruction of one-to-one code. `a` is its opcode if it is watched.
pub fn tick(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    if vm.registers.ticks == 0 || vm.registers.breaks[ip.a as u8 as usize] {
        return pause(vm, ip, fp, fuel);
    }
    vm.registers.ticks -= 1;
    next(vm, ip, fp, fuel)
}
