//! Makes the events of calls, returns and exceptions, for whoever listens.

use crate::classfile::{Opcode, Operand, descriptor};
use crate::runtime::*;

/// Reports that the top frame calls `selected`, with arguments from slot `base` on.
pub fn call(state: &mut State, selected: MethodId, base: usize) {
    let (stack, area) = (&state.stack, &state.area);
    let instruction = &stack.node(area, stack.frames.len() - 1).expect("an invoke instruction").instruction;
    let Operand::Pool(index) = instruction.operand else { return };
    let (caller, opcode) = (area.method(stack.top().method), instruction.opcode);
    let method_type = caller.file().pool.member(index).descriptor;
    let site = if opcode == Opcode::Invokedynamic {
        Site::call_site(caller, index, instruction.pc)
    } else {
        Site::entry(caller.class, index)
    };
    let resolved = if let Some(Resolved::Method(resolved)) = area.resolved.get(&site) { resolved } else { selected };
    let has_receiver = site.instruction.is_none() && opcode != Opcode::Invokestatic;
    let receiver = Ref::from_slot(stack.slots[base]).non_null().filter(|_| has_receiver).map(|it| state.sighting(it));
    let mut slot = base + usize::from(has_receiver);
    let mut take = |ty: Type| {
        slot += ty.width();
        state.typed(ty, stack.slots[slot - ty.width()])
    };
    let arguments = descriptor::parameters(method_type).map(|parameter| take(Type::of(parameter))).collect();
    state.report(What::Call { opcode, site, resolved, selected, receiver, arguments });
}

/// Reports the step that is about to be taken, if it is a return, and says whether it is.
pub fn coming_return(state: &mut State) -> bool {
    let State { stack, area, .. } = &*state;
    if !stack.node(area, stack.frames.len() - 1).is_some_and(|node| node.instruction.opcode.is_return()) {
        return false;
    }
    let method = area.method(stack.top().method);
    let (ty, top) = (method.return_type(), method.body().flow.top(stack.top().at as usize));
    let value = state.typed(ty, stack.slots[stack.top().base as usize + top - ty.width()]);
    let what = What::Return { method: method.id, value };
    state.thread_mut().last_step = Some(state.counts.steps);
    state.report(what);
    true
}

/// Reports what the top frame does with an exception, and before that the throw, if it is new.
pub fn exception(vm: &mut State, exception: Ref, tried: Vec<Attempt>, caught: bool) {
    let (method, exception) = (vm.stack.top().method, vm.sighting(exception));
    let pc = vm.stack.node(&vm.area, vm.stack.frames.len() - 1).map_or(0, |node| node.instruction.pc);
    if !std::mem::replace(&mut vm.thread_mut().unwinding, true) {
        vm.report(What::Throw { exception, method });
    }
    vm.report(if caught {
        What::Catch { exception, method, pc, tried }
    } else {
        What::Unwind { exception, method, pc, tried }
    });
}
