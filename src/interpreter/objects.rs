//! Objects, arrays, fields, type tests and monitors (JVMS 2.11.5 and 2.11.10).
//!
//! An op that meets null, a bad index or a full heap gives up, and [`super::slow`] finds out why.

use super::dispatch::{Simple, Unknown, next, operand, simple, unlinked};
use crate::runtime::*;

simple! {
    /// `a = new` instance of class `c`, which takes `d` bytes and belongs to the owner `e`.
    NewObject, |vm, ip, fp| vm.heap.allocate_fast(ClassId(ip.c), ip.d as usize, owner(ip.e != 0)).map(|it| fp.set(ip.a, it))
}

simple! {
    /// `a = new` array of class `c`, with `b` elements of `d` bytes.
    NewArray, |vm, ip, fp| {
        let length = fp.get::<u32>(ip.b);
        let size = Some(array_size(ip.d as usize, length as usize)).filter(|&size| size <= SMALL_ARRAY)?;
        let array = vm.heap.allocate_fast(ClassId(ip.c), size, owner(ip.e != 0))?;
        fp.set(ip.a, array);
        vm.heap.memory.try_write(array.address() + LENGTH, length)
    }
}

#[inline(always)]
pub fn owner(program: bool) -> Owner {
    if program { Owner::Program } else { Owner::Library }
}

#[inline(always)]
pub fn read_field<T: Scalar>(heap: &Heap, object: Ref, offset: u32) -> Option<T> {
    heap.memory.try_read(object.non_null()?.address() + offset as usize)
}

simple! {
    /// `a = b.field`, for the field at offset `c`. `arraylength` is one too.
    GetField<T>, |vm, ip, fp| read_field::<T>(&vm.heap, fp.get(ip.b), ip.c).map(|value| fp.set(ip.a, value))
}

simple! {
    /// `b.field = a`
    PutField<T>, |vm, ip, fp| {
        vm.heap.memory.try_write(fp.get::<Ref>(ip.b).non_null()?.address() + ip.c as usize, fp.get::<T>(ip.a))
    }
}

simple! {
    /// `a =` the static field at offset `c`.
    GetStatic<T>, |vm, ip, fp| vm.area.statics.try_read::<T>(ip.c as usize).map(|value| fp.set(ip.a, value))
}

simple! {
    PutStatic<T>, |vm, ip, fp| vm.area.statics.try_write(ip.c as usize, fp.get::<T>(ip.a))
}

/// The address of an element. Null has length 0, and a negative index is huge, so one test does for all.
#[inline(always)]
fn element<T: Scalar>(heap: &Heap, array: Ref, index: u32) -> Option<usize> {
    if index >= heap.memory.try_read(array.address() + LENGTH)? {
        return give_up();
    }
    Some(array.address() + ELEMENTS + index as usize * T::SIZE)
}

/// Tells the compiler which way a test nearly always goes.
#[cold]
fn give_up<T>() -> Option<T> {
    None
}

simple! {
    /// `a = b[c]`
    Load<T; CONSTANT>, |vm, ip, fp| {
        let address = element::<T>(&vm.heap, fp.get(ip.b), operand::<u32, CONSTANT>(ip, fp, ip.c))?;
        vm.heap.memory.try_read::<T>(address).map(|value| fp.set(ip.a, value))
    }
}

simple! {
    /// `b[c] = a`
    Store<T; CONSTANT>, |vm, ip, fp| {
        let address = element::<T>(&vm.heap, fp.get(ip.b), fp.get(ip.c))?;
        vm.heap.memory.try_write(address, operand::<T, CONSTANT>(ip, fp, ip.a))
    }
}

simple! {
    /// `bastore` serves `boolean[]` too, and keeps only the low bit there.
    StoreByte<; CONSTANT>, |vm, ip, fp| {
        if class_of(vm, fp.get(ip.b))? == ClassId::array(Type::Boolean).0 {
            Store::<bool, CONSTANT>::work(vm, ip, fp)
        } else {
            Store::<i8, CONSTANT>::work(vm, ip, fp)
        }
    }
}

simple! {
    /// `aastore` checks that the array's own component type admits the value.
    StoreReference<; CONSTANT>, |vm, ip, fp| {
        let (array, value) = (class_of(vm, fp.get(ip.b))?, operand::<Ref, CONSTANT>(ip, fp, ip.a));
        let admits_anything = value.is_null() || array == ClassId::array(Type::Reference).0;
        let admitted = admits_anything || is_a(vm, value, vm.area.classes.get(array as usize)?.component()?.0)?;
        if admitted { Store::<Ref, CONSTANT>::work(vm, ip, fp) } else { None }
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

simple! {
    /// Checks that `b` is null or an instance of class `c`.
    CheckCast, |vm, ip, fp| (fp.get::<Ref>(ip.b).is_null() || is_a(vm, fp.get(ip.b), ip.c)?).then_some(())
}

simple! {
    /// `a = b instanceof` class `c`
    InstanceOf, |vm, ip, fp| {
        fp.set(ip.a, !fp.get::<Ref>(ip.b).is_null() && is_a(vm, fp.get(ip.b), ip.c)?);
        Some(())
    }
}

/// A type test of null needs no class, so it does not resolve one.
pub fn unlinked_type_test<const PUSHES: bool>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    if !fp.get::<Ref>(ip.b).is_null() {
        return unlinked(vm, ip, fp, fuel);
    }
    if PUSHES {
        fp.set(ip.a, false);
    }
    next::<Unknown>(vm, ip, fp, fuel)
}

simple! {
    MonitorEnter, |vm, ip, fp| vm.try_lock(fp.get::<Ref>(ip.a).non_null()?).then(|| vm.stack.top_mut().count_entry())
}

simple! {
    MonitorExit, |vm, ip, fp| {
        (vm.stack.top().entered > 0 && vm.try_unlock(fp.get::<Ref>(ip.a).non_null()?)).then(|| vm.stack.top_mut().entered -= 1)
    }
}

simple! {
    /// Comes before each return of a method that takes monitors.
    MethodExit, |vm, _, _| {
        let Frame { lock, entered, .. } = *vm.stack.top();
        (entered == 0 && (lock.is_null() || vm.try_unlock(lock))).then_some(())
    }
}
