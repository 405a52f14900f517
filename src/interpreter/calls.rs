//! Calls and returns (JVMS 2.11.8).
//!
//! In a call op, `a` is the slot of the first argument, `b` the number of the invoke instruction, and
//! `c` the resolved method. The callee's frame starts at `a`, and leaves its result there.

use super::dispatch::{Meaning, arrive, handler, next, operand, slow, with_bits};
use super::fuel;
use super::objects::{class_of, read_field};
use crate::runtime::*;

/// Packs a move between two low slots into half of an op's constant.
pub fn pack_move(to: u32, from: u32) -> Option<u32> {
    (to <= 0xffff && from <= 0xffff).then_some(to << 16 | from)
}

/// Pushes the last arguments that were only loads, packed in `d` and `e`.
#[inline(always)]
fn push_arguments<const MOVES: usize>(ip: Ip, fp: Fp) {
    for packed in [ip.d, ip.e].into_iter().take(MOVES) {
        fp.copy(packed >> 16, packed & 0xffff);
    }
}

/// Pushes a frame that starts at slot `a`, if the stack has room for it.
#[inline(always)]
fn push_frame(vm: &mut State, ip: Ip, fp: Fp, method: MethodId, size: u32) -> bool {
    let (base, stack) = (vm.stack.base_of(fp.callee(ip.a)), &mut vm.stack);
    let fits = base + size as usize <= stack.slots.len() && stack.frames.len() < vm.registers.frame_limit;
    if fits {
        // SAFETY: `execute` keeps the limit within the capacity. This spares `push` its own test.
        unsafe { std::hint::assert_unchecked(stack.frames.len() != stack.frames.capacity()) };
        stack.frames.push(Frame::new(method, base, ip.offset(1), ip.a));
    }
    fits
}

/// The rarer kinds of entry have handlers of their own, which find the method in a register: on
/// Windows, a call with a fifth argument could not be a jump.
#[inline(always)]
fn enter(vm: &mut State, ip: Ip, fp: Fp, fuel: i64, method: MethodId) -> Exit {
    let entry = vm.area.entries.get(method.0 as usize).copied();
    if let Some(Entry::Code { frame_size, ip: start }) = entry
        && push_frame(vm, ip, fp, method, frame_size)
    {
        return arrive(vm, start, fp.callee(ip.a), fuel - i64::from(ip.cost));
    }
    // The commonest getters, of an `int` or a reference, are worth a copy in every handler that calls.
    if let Some(Entry::Getter { ty: Type::Int, offset, cost }) = entry
        && may_skip_frame(vm, fuel)
        && let Some(value) = read_field::<i32>(&vm.heap, fp.get(ip.a), offset)
    {
        fp.set(ip.a, value);
        return arrive(vm, ip.offset(1), fp, fuel - i64::from(ip.cost + cost));
    }
    vm.registers.callee = method;
    match entry {
        Some(Entry::Leaf(_)) => enter_leaf(vm, ip, fp, fuel),
        Some(Entry::Getter { .. } | Entry::Empty { .. }) => enter_trivial(vm, ip, fp, fuel),
        _ => enter_otherwise(vm, ip, fp, fuel),
    }
}

/// Close to an exact stop, or to the limit of depth, even a trivial method must really be called.
#[inline(always)]
fn may_skip_frame(vm: &State, fuel: i64) -> bool {
    fuel >= 0 && vm.stack.frames.len() < vm.registers.frame_limit
}

#[inline(always)]
fn callee_entry(vm: &State) -> Option<Entry> {
    vm.area.entries.get(vm.registers.callee.0 as usize).copied()
}

#[inline(never)]
fn enter_trivial(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let cost = match callee_entry(vm).filter(|_| may_skip_frame(vm, fuel)) {
        Some(Entry::Empty { cost }) => Some(cost),
        Some(Entry::Getter { ty, offset, cost }) => {
            let value = with_bits!(ty, T => read_field::<T>(&vm.heap, fp.get(ip.a), offset).map(T::to_slot));
            value.map(|value| fp.set(ip.a, value as i64)).map(|()| cost)
        }
        _ => None,
    };
    match cost {
        Some(cost) => arrive(vm, ip.offset(1), fp, fuel - i64::from(ip.cost + cost)),
        None => ask_run_loop(vm, ip, fp, fuel),
    }
}

#[inline(never)]
fn enter_leaf(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    match callee_entry(vm) {
        Some(Entry::Leaf(run)) if run_leaf(vm, fp.callee(ip.a), run) => {
            arrive(vm, ip.offset(1), fp, fuel - i64::from(ip.cost))
        }
        _ => ask_run_loop(vm, ip, fp, fuel),
    }
}

#[inline(never)]
fn enter_otherwise(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let (method, arguments, paid) = (vm.registers.callee, fp.callee(ip.a), fuel - i64::from(ip.cost));
    match callee_entry(vm) {
        Some(Entry::Charged(native)) => {
            let work = native.work.map_or(0, |work| work(vm, Args(arguments)));
            if run_leaf(vm, arguments, native.run) {
                return arrive(vm, ip.offset(1), fp, paid - fuel::of_work(work));
            }
        }
        Some(Entry::Synchronized { frame_size, ip: start }) if push_frame(vm, ip, fp, method, frame_size) => {
            let object = vm.method_monitor(method, arguments);
            if vm.try_lock(object) {
                vm.stack.top_mut().lock = object;
                return arrive(vm, start, arguments, paid);
            }
            vm.stack.frames.pop();
        }
        _ => {}
    }
    ask_run_loop(vm, ip, fp, fuel)
}

/// Whether the native ran. While events are reported, the frame limit is 0 and none runs here.
#[inline(always)]
fn run_leaf(vm: &mut State, arguments: Fp, run: NativeFn) -> bool {
    vm.registers.frame_limit != 0
        && run(vm, Args(arguments)).map(|value| arguments.set(0, value as i64)).map_err(discard).is_ok()
}

/// Apart from its caller, whose last call could not be a jump if it had something to drop.
#[cold]
#[inline(never)]
fn discard(trap: Box<Trap>) {
    drop(trap);
}

#[inline(never)]
fn ask_run_loop(vm: &mut State, ip: Ip, _: Fp, fuel: i64) -> Exit {
    vm.registers.leave(ip, fuel, Exit::Call)
}

pub struct InvokeStatic<const MOVES: usize>;

impl<const MOVES: usize> Meaning for InvokeStatic<MOVES> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        push_arguments::<MOVES>(ip, fp);
        enter(vm, ip, fp, fuel, MethodId(ip.c))
    }
}

/// Calls an instance method that was fixed at linking: `invokespecial`, or one that cannot be overridden.
pub struct InvokeFixed<const MOVES: usize>;

impl<const MOVES: usize> Meaning for InvokeFixed<MOVES> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        push_arguments::<MOVES>(ip, fp);
        if fp.get::<Ref>(ip.a).is_null() { slow(vm, ip, fp, fuel) } else { enter(vm, ip, fp, fuel, MethodId(ip.c)) }
    }
}

/// A constructor's call of one that does nothing, as `Object`'s does. Its receiver cannot be null.
pub struct InvokeEmpty;

impl Meaning for InvokeEmpty {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        if let Some(&Entry::Empty { cost }) = vm.area.entries.get(ip.c as usize)
            && fuel >= i64::from(ip.cost + cost)
            && vm.stack.frames.len() < vm.registers.frame_limit
        {
            return next::<Next>(vm, ip, fp, fuel - i64::from(ip.cost + cost));
        }
        handler::<InvokeFixed<1>>(vm, ip, fp, fuel)
    }
}

/// What [`InvokeExpected`] expects of a method that cannot be overridden, and until it has met a class.
pub const ANY_CLASS: u32 = u32::MAX;
pub const NO_CLASS: u32 = u32::MAX - 1;

/// An inline cache, in front of the op for `invokevirtual` or `invokeinterface`. Most such calls meet
/// only one class, so if the receiver is of class `b`, as the first was, it calls `c` on that op's behalf.
pub struct InvokeExpected<const MOVES: usize>;

impl<const MOVES: usize> Meaning for InvokeExpected<MOVES> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        push_arguments::<MOVES>(ip, fp);
        match class_of(vm, fp.get(ip.a)) {
            Some(class) if class == ip.b || ip.b == ANY_CLASS => enter(vm, ip.offset(1), fp, fuel, MethodId(ip.c)),
            _ => next::<Next>(vm, ip, fp, fuel),
        }
    }
}

/// `invokevirtual` and `invokeinterface`: the receiver's class selects the method.
pub fn invoke_selected(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    enter_selected(vm, ip, fp, fuel, MethodId(ip.c))
}

#[inline(always)]
fn enter_selected(vm: &mut State, ip: Ip, fp: Fp, fuel: i64, resolved: MethodId) -> Exit {
    match class_of(vm, fp.get(ip.a)).and_then(|class| vm.area.selections.latest(class, resolved.0)) {
        Some(selected) => enter(vm, ip, fp, fuel, MethodId(selected)),
        None => {
            vm.registers.callee = resolved;
            slow(vm, ip, fp, fuel)
        }
    }
}

/// Calls an [adapter](Resolved::Adapter), with the object of handle `e` as one more argument, in slot `d`.
pub fn invoke_adapter(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let Some(appendix) = vm.heap.try_held(Handle(ip.e)) else { return slow(vm, ip, fp, fuel) };
    fp.set(ip.d, appendix);
    enter(vm, ip, fp, fuel, MethodId(ip.c))
}

/// `MethodHandle.invokeBasic`: calls the method that the library made from the handle's lambda form.
pub fn invoke_basic(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let form = read_field(&vm.heap, fp.get(ip.a), vm.known.handle_form as u32);
    let member = form.and_then(|form| read_field(&vm.heap, form, vm.known.form_entry as u32));
    match member.and_then(|member| vm.member_method(member)) {
        Some(method) => enter(vm, ip, fp, fuel, method),
        None => slow(vm, ip, fp, fuel),
    }
}

/// `MethodHandle.linkToStatic` and its kin: calls the `MemberName` in slot `d`, the last argument.
pub fn link_to<const RECEIVER: bool, const SELECTS: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    match vm.member_method(fp.get(ip.d)).filter(|_| !(RECEIVER && fp.get::<Ref>(ip.a).is_null())) {
        Some(method) if SELECTS => enter_selected(vm, ip, fp, fuel, method),
        Some(method) => enter(vm, ip, fp, fuel, method),
        None => slow(vm, ip, fp, fuel),
    }
}

/// Returns `a`, narrowed to the method's return type `T`.
pub struct Return<T, const CONSTANT: bool>(T);

impl<T: Scalar, const CONSTANT: bool> Meaning for Return<T, CONSTANT> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        if T::SIZE > 0 {
            fp.set(0, operand::<T, CONSTANT>(ip, fp, ip.a));
        }
        let Some(Frame { return_to, offset, .. }) = vm.stack.frames.pop() else { return slow(vm, ip, fp, fuel) };
        arrive(vm, return_to, fp.caller(offset), fuel - i64::from(ip.cost))
    }
}
