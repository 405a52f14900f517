//! Calls through reflection, and finding out who has called.

use super::{class_at, members};
use crate::classfile::flags;
use crate::runtime::*;

const ILLEGAL: &str = "java/lang/IllegalArgumentException";

pub const ACCESSOR: &[Native] = &[Native::new("invoke0", invoke), Native::new("newInstance0", new_instance)];

pub const REFLECTION: &[Native] = &[
    Native::new("getCallerClass", caller_class),
    Native::leaf("getClassAccessFlags", |vm, args| give(vm.area.class(class_at(vm, args, 0)?).flags)),
    Native::new("areNestMates", |vm, args| {
        give(vm.nest_host(class_at(vm, args, 0)?)? == vm.nest_host(class_at(vm, args, 1)?)?)
    }),
];

/// The class that called the method that asks. Reflection and method handles do not count as callers.
fn caller_class(vm: &mut State, _: Args) -> Result<Value> {
    let is_plumbing = |method: MethodId| {
        let class = vm.area.owner(method);
        let reflective = &*class.name == "java/lang/reflect/Method" && vm.area.method(method).name() == "invoke"
            || vm.area.extends(class.id, "jdk/internal/reflect/MethodAccessorImpl");
        reflective
            || class.package() == "java/lang/invoke" && vm.area.is_hidden(method) && class.origin == Origin::Library
    };
    let caller = vm.stack.locations().skip(2).find(|location| !is_plumbing(location.method));
    give(caller.map(|location| vm.area.owner(location.method).id).map_or(Ref::NULL, |class| vm.mirror(class)))
}

fn invoke(vm: &mut State, args: Args) -> Result<Value> {
    let mut method = members::method_of(vm, args.reference(0));
    let (class, mut slots) = (vm.area.owner(method).id, Vec::new());
    if vm.area.method(method).is(flags::STATIC) {
        vm.require_initialized(class)?;
    } else {
        let receiver = args.object(1)?;
        if !vm.is_instance(receiver, class) {
            let (actual, wanted) = (vm.class_of(receiver).binary_name(), vm.area.class(class).binary_name());
            return raise(ILLEGAL, format!("object of type {actual} is not an instance of {wanted}"));
        }
        method = vm.select(vm.heap.class_of(receiver), method)?;
        slots.push(receiver.to_slot());
    }
    push_arguments(vm, args.reference(0), args.reference(2), &mut slots)?;
    Trap::Call(Upcall::new(method, slots, Then::Native(invoked))).into()
}

fn invoked(vm: &mut State, args: Args, outcome: Outcome, _: Ref) -> Result<Value> {
    let value = outcome.or_else(|exception| wrap(vm, exception))?;
    match vm.area.method(members::method_of(vm, args.reference(0))).return_type() {
        Type::Reference => Ok(value),
        Type::Void => give(Ref::NULL),
        ty => {
            let value_of =
                vm.library_method(ty.box_class(), "valueOf", &format!("({})L{};", ty.descriptor(), ty.box_class()))?;
            Trap::Call(Upcall::delegate(value_of, vec![value; ty.width()])).into()
        }
    }
}

fn new_instance(vm: &mut State, args: Args) -> Result<Value> {
    let constructor = members::method_of(vm, args.reference(0));
    let mut slots = vec![0];
    push_arguments(vm, args.reference(0), args.reference(1), &mut slots)?;
    let kept = instantiate(vm, vm.area.owner(constructor).id)?;
    slots[0] = kept.to_slot();
    let then =
        Then::Native(|vm, _, outcome, object| outcome.or_else(|exception| wrap(vm, exception)).and(give(object)));
    Trap::Call(Upcall { kept, ..Upcall::new(constructor, slots, then) }).into()
}

/// What `new` does.
pub fn instantiate(vm: &mut State, id: ClassId) -> Result<Ref> {
    let class = vm.area.class(id);
    if class.is(flags::ABSTRACT | flags::INTERFACE) || id == vm.known.class {
        return raise("java/lang/InstantiationException", class.binary_name());
    }
    vm.require_initialized(id)?;
    vm.reserve(class.instance_size())?;
    Ok(vm.new_object(id))
}

fn wrap(vm: &mut State, exception: Ref) -> Result<Value> {
    let wrapper = vm.new_throwable("java/lang/reflect/InvocationTargetException", None)?;
    vm.set_field(wrapper, "cause", Ref::NULL);
    vm.set_field(wrapper, "target", exception);
    Trap::Throw(wrapper).into()
}

/// Checks and unboxes the `arguments` of an `Executable`. Null, like any empty array, has length 0.
fn push_arguments(vm: &State, executable: Ref, arguments: Ref, slots: &mut Vec<Value>) -> Result<()> {
    let types: Ref = vm.field(executable, "parameterTypes");
    let (given, wanted) = (vm.heap.length(arguments), vm.heap.length(types));
    if given != wanted {
        return raise(ILLEGAL, format!("wrong number of arguments: {given} expected: {wanted}"));
    }
    for (argument, ty) in vm.heap.elements::<Ref>(arguments).zip(vm.heap.elements(types)) {
        let class = vm.area.class(vm.mirrored(ty));
        let value = match class.value_type() {
            Type::Reference => (argument.is_null() || vm.is_instance(argument, class.id)).then_some(argument.to_slot()),
            _ if argument.is_null() => return raise(ILLEGAL, "java.lang.NullPointerException"),
            wanted => vm.unbox(argument).and_then(|(ty, value)| ty.widen(value, wanted)),
        };
        let Some(value) = value else { return raise(ILLEGAL, "argument type mismatch") };
        slots.extend(std::iter::repeat_n(value, class.value_type().width()));
    }
    Ok(())
}
