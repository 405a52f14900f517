//! Objects, arrays, fields, type tests and monitors (JVMS 2.11.5 and 2.11.10).
//!
//! A handler that meets null, a bad index or a full heap gives up, and [`super::slow`] finds out why.

use super::dispatch::{attempt, next, operand, slow};
use crate::runtime::*;

/// `a = new` instance of class `c`, which takes `d` bytes.
pub fn new<const PROGRAM: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        vm.heap.allocate_fast(ClassId(ip.c), ip.d as usize, owner(PROGRAM)).map(|object| fp.set(ip.a, object))
    })
}

/// `a = new` array of class `c`, with `b` elements of `d` bytes.
pub fn new_array<const PROGRAM: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        let length = fp.get::<u32>(ip.b);
        let size = Some(array_size(ip.d as usize, length as usize)).filter(|&size| size <= SMALL_ARRAY)?;
        let array = vm.heap.allocate_fast(ClassId(ip.c), size, owner(PROGRAM))?;
        fp.set(ip.a, array);
        vm.heap.memory.try_write(array.address() + LENGTH, length)
    })
}

#[inline(always)]
pub fn owner(program: bool) -> Owner {
    if program { Owner::Program } else { Owner::Library }
}

#[inline(always)]
pub fn read_field<T: Scalar>(heap: &Heap, object: Ref, offset: u32) -> Option<T> {
    heap.memory.try_read(object.non_null()?.address() + offset as usize)
}

/// `a = b.field`, for the field at offset `c`. `arraylength` is one too.
pub fn get_field<T: Scalar>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| read_field::<T>(&vm.heap, fp.get(ip.b), ip.c).map(|value| fp.set(ip.a, value)))
}

/// `b.field = a`
pub fn put_field<T: Scalar>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        vm.heap.memory.try_write(fp.get::<Ref>(ip.b).non_null()?.address() + ip.c as usize, fp.get::<T>(ip.a))
    })
}

/// `a =` the static field at offset `c`.
pub fn get_static<T: Scalar>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| vm.area.statics.try_read::<T>(ip.c as usize).map(|value| fp.set(ip.a, value)))
}

pub fn put_static<T: Scalar>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| vm.area.statics.try_write(ip.c as usize, fp.get::<T>(ip.a)))
}

/// The address of an element. Null has length 0, and a negative index is huge, so one test does for all.
#[inline(always)]
fn element<T: Scalar>(heap: &Heap, array: Ref, index: u32) -> Option<usize> {
    let length: u32 = heap.memory.try_read(array.address() + LENGTH)?;
    (index < length).then(|| array.address() + ELEMENTS + index as usize * T::SIZE)
}

/// `a = b[c]`
pub fn load<T: Scalar, const CONSTANT: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        let address = element::<T>(&vm.heap, fp.get(ip.b), operand::<u32, CONSTANT>(ip, fp, ip.c))?;
        vm.heap.memory.try_read::<T>(address).map(|value| fp.set(ip.a, value))
    })
}

/// `b[c] = a`
pub fn store<T: Scalar, const CONSTANT: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        let address = element::<T>(&vm.heap, fp.get(ip.b), fp.get(ip.c))?;
        vm.heap.memory.try_write(address, operand::<T, CONSTANT>(ip, fp, ip.a))
    })
}

/// `bastore` serves `boolean[]` too, and keeps only the low bit there.
pub fn store_byte<const CONSTANT: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    if class_of(vm, fp.get(ip.b)) == Some(ClassId::array(Type::Boolean).0) {
        store::<bool, CONSTANT>(vm, ip, fp, fuel)
    } else {
        store::<i8, CONSTANT>(vm, ip, fp, fuel)
    }
}

/// `aastore` checks that the array's own component type admits the value.
pub fn store_reference<const CONSTANT: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let admits = |array: u32, value: Ref| {
        let component = || vm.area.classes.get(array as usize)?.component();
        value.is_null()
            || array == ClassId::array(Type::Reference).0
            || component().and_then(|it| is_a(vm, value, it.0)) == Some(true)
    };
    if class_of(vm, fp.get(ip.b)).is_some_and(|array| admits(array, operand::<Ref, CONSTANT>(ip, fp, ip.a))) {
        store::<Ref, CONSTANT>(vm, ip, fp, fuel)
    } else {
        slow(vm, ip, fp, fuel)
    }
}

#[inline(always)]
pub fn class_of(vm: &State, object: Ref) -> Option<u32> {
    read_field(&vm.heap, object, 0)
}

/// Whether an object is an instance of a class, if the answer is at hand.
#[inline(always)]
fn is_a(vm: &State, object: Ref, class: u32) -> Option<bool> {
    let actual = class_of(vm, object)?;
    if actual == class { Some(true) } else { vm.area.subtypes.latest(actual, class).map(|answer| answer != 0) }
}

/// Checks that `b` is null or an instance of class `c`.
pub fn check_cast(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let object: Ref = fp.get(ip.b);
    if object.is_null() || is_a(vm, object, ip.c) == Some(true) {
        next(vm, ip, fp, fuel)
    } else {
        slow(vm, ip, fp, fuel)
    }
}

/// `a = b instanceof` class `c`
pub fn instance_of(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| {
        let answer = fp.get::<Ref>(ip.b).non_null().map_or(Some(false), |object| is_a(vm, object, ip.c));
        answer.map(|answer| fp.set(ip.a, answer))
    })
}

/// A type test of null needs no class, so it does not resolve one.
pub fn unlinked_type_test<const PUSHES: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    if !fp.get::<Ref>(ip.b).is_null() {
        return super::dispatch::unlinked(vm, ip, fp, fuel);
    }
    if PUSHES {
        fp.set(ip.a, false);
    }
    next(vm, ip, fp, fuel)
}

pub fn monitor_enter(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| vm.try_lock(fp.get::<Ref>(ip.a).non_null()?).then_some(()))
}

pub fn monitor_exit(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    attempt(vm, ip, fp, fuel, |vm| vm.try_unlock(fp.get::<Ref>(ip.a).non_null()?).then_some(()))
}
