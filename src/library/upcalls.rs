//! The parts of loading and resolution that Java code does: user-defined class loaders (JVMS 5.3.2),
//! method types and handles (5.4.3.5), dynamic constants and call sites (5.4.3.6).

use super::linkers;
use crate::classfile::{Constant, descriptor};
use crate::runtime::*;

const LINKER: &str = "java/lang/invoke/VmLinker";

pub fn ask_loader(vm: &mut State, request: LoadRequest) -> Result<()> {
    let object = vm.loader_object(request.loader);
    let load_class =
        vm.library_method("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;")?;
    let method = vm.select(vm.heap.class_of(object), load_class)?;
    let arguments = vec![object.to_slot(), vm.new_string(&request.name.replace('/', ".")).to_slot()];
    Trap::Call(Upcall::new(method, arguments, Then::Loaded(request))).into()
}

pub fn loader_answered(vm: &mut State, request: &LoadRequest, outcome: Outcome) -> Result<()> {
    const NOT_FOUND: &str = "java/lang/ClassNotFoundException";
    let LoadRequest { loader, name, optional } = request;
    let by_name = vm.stack.frames.last().is_some_and(|frame| vm.area.method(frame.method).name() == "forName0");
    let error = match outcome.map(|value| Ref::from_slot(value).non_null().map(|mirror| vm.mirrored(mirror))) {
        Ok(Some(class)) if vm.area.class(class).name == *name => return vm.record_class(*loader, name, class),
        Ok(_) => vm.new_throwable(if by_name { NOT_FOUND } else { "java/lang/NoClassDefFoundError" }, Some(name))?,
        Err(exception) if !by_name && vm.area.extends(vm.heap.class_of(exception), NOT_FOUND) => {
            let error = vm.new_throwable("java/lang/NoClassDefFoundError", Some(name))?;
            vm.set_field(error, "cause", exception);
            error
        }
        Err(exception) => exception,
    };
    let Some(site) = optional else { return Trap::Throw(error).into() };
    let failure = Resolved::Failed(vm.heap.hold(error));
    vm.record(*site, failure);
    Ok(())
}

/// Takes one step towards resolving `site`: resolves it, or first a constant that it needs.
pub fn resolve(vm: &mut State, mut site: Site) -> Result<()> {
    for _ in 0..vm.area.class(site.class).file().pool.len() {
        match resolve_one(vm, site).map_err(|trap| *trap) {
            Err(Trap::Resolve(needed)) => site = needed,
            result => return result.map_err(Box::new),
        }
    }
    raise("java/lang/StackOverflowError", "a dynamic constant depends on itself")
}

fn resolve_one(vm: &mut State, site: Site) -> Result<()> {
    if site.instruction.is_some()
        && let Some(adapter) = linkers::link_directly(vm, site)?
    {
        vm.record(site, adapter);
        return Ok(());
    }
    let (from, file) = (site.class, vm.area.class(site.class).file().clone());
    let linker = vm.initialized_class(LINKER)?;
    let (mut quiet, mut kept) = (true, Ref::NULL);
    let constant = *file.pool.get(site.index).expect("a checked pool");
    let (function, mut arguments) = match constant {
        Constant::MethodType(ty) => ("methodType", vec![types(vm, from, file.pool.utf8(ty))?.to_slot()]),
        Constant::MethodHandle(kind, index) => {
            ("methodHandle", [&member(vm, from, index)?[..], &[kind.into()]].concat())
        }
        Constant::Dynamic(bootstrap, _) | Constant::InvokeDynamic(bootstrap, _) => {
            let (bootstrap, symbolic) = (file.bootstrap_method(bootstrap), file.pool.member(site.index));
            let handle = vm.resolve_object(from, bootstrap.handle)?;
            let types = types(vm, from, symbolic.descriptor)?;
            let constants = constants(vm, from, &bootstrap.arguments)?;
            quiet = linkers::handle_target(&file.pool, bootstrap.handle).1.class_name.starts_with("java/");
            let arguments = [vm.mirror(from), vm.heap.held(handle), vm.interned(symbolic.name), types, constants];
            (if site.instruction.is_some() { "callSite" } else { "constant" }, arguments.map(Ref::to_slot).to_vec())
        }
        _ => ("polymorphicMethod", member(vm, from, site.index)?.to_vec()),
    };
    if matches!(function, "callSite" | "polymorphicMethod") {
        kept = vm.new_array(ClassId::array(Type::Reference), 1);
        arguments.push(kept.to_slot());
    }
    let method = vm.area.class(linker).method_named(function).expect("a method of VmLinker");
    Trap::Call(Upcall { method: method.id, arguments, then: Then::Resolved(site), kept, quiet }).into()
}

/// The caller, and the class, name and types of the member at `index`.
fn member(vm: &mut State, from: ClassId, index: u16) -> Result<[Value; 4]> {
    let file = vm.area.class(from).file().clone();
    let symbolic = file.pool.member(index);
    let (owner, types) = (vm.resolve_class(from, symbolic.class_index)?, types(vm, from, symbolic.descriptor)?);
    Ok([vm.mirror(from), vm.mirror(owner), vm.interned(symbolic.name), types].map(Ref::to_slot))
}

/// A `Class[]` with a field's type, or with a method's return type and then its parameter types.
fn types(vm: &mut State, from: ClassId, ty: &str) -> Result<Ref> {
    let is_method = ty.starts_with('(');
    let parameters = is_method.then(|| descriptor::parameters(ty)).into_iter().flatten();
    vm.load_mirrors(from, [if is_method { descriptor::return_type(ty) } else { ty }].into_iter().chain(parameters))
}

/// An `Object[]` of a bootstrap method's static arguments.
pub(super) fn constants(vm: &mut State, from: ClassId, indices: &[u16]) -> Result<Ref> {
    let mut resolve = |&index: &u16| match number(&vm.area.class(from).file().pool, index) {
        Some((ty, value)) => vm.new_box(ty, value),
        None => vm.resolve_object(from, index).map(|handle| vm.heap.held(handle)),
    };
    let objects = indices.iter().map(&mut resolve).collect::<Result<Vec<_>>>()?;
    Ok(vm.new_filled_array(ClassId::OBJECT, &objects))
}

/// Records what the library answered. `appendices` is null unless the site is a call.
pub fn library_resolved(vm: &mut State, site: Site, outcome: Outcome, appendices: Ref) -> Result<()> {
    let target = match outcome.map(Ref::from_slot) {
        Ok(object) if appendices.is_null() => Resolved::Object(vm.heap.hold(object)),
        Ok(member) => Resolved::Adapter {
            method: vm.member_method(member).expect("a resolved member"),
            appendix: vm.heap.element::<Ref>(appendices, 0).non_null().map(|appendix| vm.heap.hold(appendix)),
        },
        Err(error) if vm.area.extends(vm.heap.class_of(error), "java/lang/LinkageError") => {
            Resolved::Failed(vm.heap.hold(error))
        }
        Err(exception) => return Trap::Throw(exception).into(),
    };
    vm.record(site, target);
    Ok(())
}
