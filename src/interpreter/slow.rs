//! The uncommon cases of instructions: throwing, blocking, collecting, and first-time lookups.
//!
//! The frame is true here, so the operands are where the specification says that they are.

use super::execute::{Yield, complete};
use super::objects::owner;
use super::translate::element_type;
use crate::classfile::Opcode::*;
use crate::classfile::{Instruction, Operand};
use crate::runtime::*;

/// Does the top frame's instruction, whose op at `ip` has given up. `top` is the index of the slot
/// above the operand stack.
pub fn finish(vm: &mut State, instruction: Instruction, ip: Ip, top: usize) -> Result<Yield> {
    let word = |vm: &State, depth: usize| vm.stack.slots[top - depth];
    let object = |vm: &State, depth: usize| Ref::from_slot(word(vm, depth)).non_null().map_or_else(null_pointer, Ok);
    let class = vm.area.owner(vm.stack.top().method);
    let (class, owner) = (class.id, owner(class.origin == Origin::Program));
    let mut result = None;
    match (instruction.opcode, &instruction.operand) {
        (Athrow, _) => return Trap::Throw(object(vm, 1)?).into(),
        (Idiv | Irem | Ldiv | Lrem, _) => return raise("java/lang/ArithmeticException", "/ by zero"),
        (Invokevirtual | Invokespecial | Invokeinterface | Invokestatic, _) => {
            let receiver = vm.stack.fp().get::<Ref>(ip.a).non_null().map_or_else(null_pointer, Ok)?;
            return Ok(Yield::Call(vm.select(vm.heap.class_of(receiver), vm.registers.callee)?, ip));
        }
        (New, _) => {
            vm.reserve(ip.d as usize)?;
            result = Some(vm.new_object_for(ClassId(ip.c), owner));
        }
        (Newarray | Anewarray, _) => {
            result = Some(vm.new_checked_array(ClassId(ip.c), &[word(vm, 1) as i32], owner)?)
        }
        (Multianewarray, &Operand::MultiArray { class: index, dimensions }) => {
            let lengths: Vec<_> = (1..=dimensions as usize).rev().map(|depth| word(vm, depth) as i32).collect();
            let array_class = vm.resolve_class(class, index)?;
            result = Some(vm.new_checked_array(array_class, &lengths, owner)?);
        }
        (Checkcast, _) => check_cast(vm, object(vm, 1)?, ClassId(ip.c))?,
        (Instanceof, _) => {
            // The op may be fused with a store, but this is only the instruction itself.
            let answer = vm.area.check_subtype(vm.heap.class_of(object(vm, 1)?), ClassId(ip.c));
            complete(vm, answer.to_slot(), 1);
            return Ok(Yield::Paused);
        }
        (opcode, _) if opcode.is_return() => {
            return vm.exit_frame_monitors().map(|()| Yield::Paused);
        }
        (Monitorenter, _) => vm.lock(object(vm, 1)?).map(|()| vm.stack.top_mut().count_entry())?,
        (Monitorexit, _) => vm.exit_monitor(object(vm, 1)?)?,
        (opcode, _) => {
            let Some(ty) = element_type(opcode) else { return null_pointer() };
            let depth = 2 + if opcode as u8 >= Iastore as u8 { ty.width() } else { 0 };
            store_checked(
                vm,
                object(vm, depth)?,
                word(vm, depth - 1) as i32,
                Ref::from_slot(word(vm, 1)),
                opcode == Aastore,
            )?;
        }
    }
    if let Some(object) = result.filter(|_| vm.reports_on(vm.stack.top().method)) {
        vm.report(What::Allocate { object: vm.sighting(object) });
    }
    complete(vm, result.unwrap_or_default().to_slot(), result.is_some().into());
    Ok(Yield::Paused)
}

/// Of all array accesses, only `aastore` can give up with a good index.
fn store_checked(vm: &mut State, array: Ref, index: i32, value: Ref, is_aastore: bool) -> Result<()> {
    if index as usize >= vm.heap.length(array) {
        return index_out_of_bounds(index, vm.heap.length(array));
    }
    let component = vm.class_of(array).component().filter(|_| is_aastore).expect("an array inside the heap");
    if !vm.area.check_subtype(vm.heap.class_of(value), component) {
        return raise("java/lang/ArrayStoreException", vm.class_of(value).binary_name());
    }
    vm.heap.set_element(array, index as usize, value);
    Ok(())
}

fn check_cast(vm: &mut State, object: Ref, target: ClassId) -> Result<()> {
    let actual = vm.heap.class_of(object);
    if vm.area.check_subtype(actual, target) {
        return Ok(());
    }
    let [from, to] = [actual, target].map(|class| vm.area.class(class).binary_name());
    let places = vm.describe_places(actual, target);
    raise("java/lang/ClassCastException", format!("class {from} cannot be cast to class {to} ({places})"))
}
