//! Keeps each method's translations, and keeps every pointer into them valid.
//!
//! Clones of a VM share code. Before a VM changes an op it takes its own copy, and moves its return
//! addresses and the method's entry over to it.

use std::sync::Arc;

use super::{fuel, pairs, translate::translate};
use crate::classfile::Opcode::*;
use crate::classfile::{Operand, flags};
use crate::runtime::*;

/// A method's code in this form, translated on first use.
#[inline]
pub fn code(vm: &mut State, method: MethodId, form: Form) -> &Arc<Code> {
    let area = &mut vm.area;
    area.translations.entry(method).or_default()[form as usize].get_or_insert_with(|| {
        let class = &area.classes[area.owners[method.0 as usize].0 as usize];
        Arc::new(translate(class.method(method), form, area.states[class.id.0 as usize].watched))
    })
}

/// The code of `method` that holds `ip`, and the op's index there.
#[inline]
pub fn locate(area: &MethodArea, method: MethodId, ip: Ip) -> (Form, &Code, usize) {
    let forms = [Form::Folded, Form::OneToOne].into_iter().zip(&area.translations[&method]);
    let mut found = forms.filter_map(|(form, code)| Some((form, code.as_deref()?, code.as_ref()?.index_of(ip)?)));
    found.next().expect("an ip inside the frame's method")
}

/// The form in which a method runs when there is fuel enough.
#[inline]
pub fn usual_form(vm: &State, method: MethodId) -> Form {
    if vm.area.is_watched(method) { vm.registers.watched_form } else { Form::Folded }
}

/// Lets the handlers call `id` by themselves from now on, if they can.
pub fn prepare_entry(vm: &mut State, id: MethodId) {
    let (method, watched, form) = (vm.area.method(id), vm.area.is_watched(id), usual_form(vm, id));
    vm.area.entries[id.0 as usize] = match method.native {
        Some(native) if native.leaf && !(native.intrinsic && watched || method.is(flags::SYNCHRONIZED)) => {
            if native.work.is_some() { Entry::Charged(native) } else { Entry::Leaf(native.run) }
        }
        None if method.has_code() && method.is(flags::SYNCHRONIZED) => {
            let code = code(vm, id, form);
            Entry::Synchronized { frame_size: code.map.frame_size, ip: code.ip(0) }
        }
        None if method.has_code() => trivial_entry(vm, method).filter(|_| form == Form::Folded).unwrap_or_else(|| {
            let code = code(vm, id, form);
            Entry::Code { frame_size: code.map.frame_size, ip: code.ip(0) }
        }),
        _ => Entry::RunLoop,
    };
}

/// The entry of a method that does nothing, or only reads a field that has been resolved.
fn trivial_entry(vm: &State, method: &Method) -> Option<Entry> {
    let nodes = &method.body().flow.nodes;
    let cost = nodes.len() as i32 * fuel::weight(vm.area.is_watched(method.id)) as i32;
    match &nodes[..] {
        [only] if only.instruction.opcode == Return => Some(Entry::Empty { cost }),
        [load, get, last] if load.instruction.opcode == Aload0 && get.instruction.opcode == Getfield => {
            let Operand::Pool(index) = get.instruction.operand else { return None };
            let Resolved::Field(id) = vm.area.resolved.get(&Site::entry(method.class, index))? else { return None };
            let (field, returns) =
                (vm.area.field(id), (Ireturn as u8..=Areturn as u8).contains(&(last.instruction.opcode as u8)));
            let ty = if field.ty.size() == 4 { Type::Int } else { field.ty };
            let entry = Entry::Getter { ty, offset: field.offset as u32, cost };
            (returns && !field.is(flags::STATIC) && field.ty == method.return_type()).then_some(entry)
        }
        _ => None,
    }
}

/// Replaces one op.
pub fn patch(vm: &mut State, method: MethodId, form: Form, index: usize, op: Op) {
    let forms = vm.area.translations.get_mut(&method).expect("a translated method");
    let code = forms[form as usize].as_mut().expect("a translated form");
    let shared = Arc::get_mut(code).is_none().then(|| code.clone());
    let own = Arc::make_mut(code);
    (own.ops[index], own.kinds[index]) = (op, pairs::kind(op.handler));
    (index.saturating_sub(1)..=index).for_each(|index| pairs::join(own, index));
    if let Some((shared, own)) = shared.map(|shared| (shared, code.clone())) {
        redirect_returns(vm, |_, _, ip| shared.index_of(ip).map(|index| own.ip(index)));
    }
    prepare_entry(vm, method);
}

/// Offers `redirect` the method, instruction and return address of every frame that is in a call.
fn redirect_returns(vm: &mut State, mut redirect: impl FnMut(&mut State, Location, Ip) -> Option<Ip>) {
    for id in (0..vm.threads.len() as u32).map(ThreadId) {
        for index in 1..vm.stack_of(id).frames.len() {
            let stack = vm.stack_of(id);
            let (method, ip) = (stack.frames[index - 1].method, stack.frames[index].return_to);
            let location = Location { method, position: stack.position(index - 1) as u32 };
            if let Some(ip) = (ip != Ip::run_loop()).then(|| redirect(vm, location, ip)).flatten() {
                let stack =
                    if id == vm.scheduler.current { &mut vm.stack } else { &mut vm.threads[id.0 as usize].stack };
                stack.frames[index].return_to = ip;
            }
        }
    }
}

/// Makes the calls that `affected` methods are in return to one-to-one code.
fn return_to_one_to_one(vm: &mut State, affected: impl Fn(&State, MethodId) -> bool) {
    redirect_returns(vm, |vm, Location { method, position }, _| {
        let code = affected(vm, method).then(|| code(vm, method, Form::OneToOne))?;
        Some(code.ip(code.map.ops[position as usize]? as usize + 1))
    });
}

/// Chooses the form of watched code. Only in the one-to-one form can it stop at every step.
#[inline]
pub fn set_watched_form(vm: &mut State, form: Form) {
    if std::mem::replace(&mut vm.registers.watched_form, form) != form {
        change_form(vm, form);
    }
}

fn change_form(vm: &mut State, form: Form) {
    let watched = vm.area.classes.iter().zip(&vm.area.states).filter(|(_, state)| state.watched);
    for method in watched.flat_map(|(class, _)| &class.methods) {
        vm.area.entries[method.id.0 as usize] = Entry::RunLoop;
    }
    if form == Form::OneToOne {
        return_to_one_to_one(vm, |vm, method| vm.area.is_watched(method));
    }
}

/// Forgets the code of classes that have become watched, or have ceased to be.
pub fn retranslate(vm: &mut State, classes: &[ClassId]) {
    let methods: Vec<_> =
        classes.iter().flat_map(|&class| &vm.area.class(class).methods).map(|method| method.id).collect();
    methods.iter().for_each(|method| vm.area.entries[method.0 as usize] = Entry::RunLoop);
    // Return addresses point into the old code until they have been moved.
    let old: Vec<_> = methods.iter().filter_map(|method| vm.area.translations.remove(method)).collect();
    return_to_one_to_one(vm, |vm, method| classes.contains(&vm.area.owner(method).id));
    drop(old);
}

/// Ops that were linked to a class in mid-initialisation skip the check that it is ready. That is
/// right only for the initialising thread, and only while the initialiser has not failed.
pub fn unlink_provisional(vm: &mut State) {
    for (method, form, index, op) in std::mem::take(&mut vm.area.provisional) {
        patch(vm, method, form, index, op);
    }
}
