//! `MethodHandleNatives`: ties a `MemberName` to a field or method. The library builds method handles
//! out of those, and checks access itself.

use super::{class, members, unsafe_memory};
use crate::classfile::flags;
use crate::runtime::*;

const IS_METHOD: i32 = 1 << 16;
const IS_CONSTRUCTOR: i32 = 1 << 17;
const IS_FIELD: i32 = 1 << 18;
const CALLER_SENSITIVE: i32 = 1 << 20;
const TRUSTED_FINAL: i32 = 1 << 21;
const HIDDEN_MEMBER: i32 = 1 << 22;
const KIND_SHIFT: i32 = 24;

// The kinds of JVMS 5.4.3.5. A setter's is its getter's plus 2.
const GET_FIELD: i32 = 1;
const GET_STATIC: i32 = 2;
const INVOKE_VIRTUAL: i32 = 5;
const INVOKE_STATIC: i32 = 6;
const INVOKE_SPECIAL: i32 = 7;
const INVOKE_INTERFACE: i32 = 9;

const FIELD_OFFSET: NativeFn = |vm, args| give(unsafe_memory::offset(vm, field_of(vm, args.object(0)?)));
const SET_TARGET: NativeFn = |vm, args| {
    vm.set_field(args.object(0)?, "target", args.reference(1));
    give(())
};

pub const NATIVES: &[Native] = &[
    Native::new("init", init),
    Native::new("expand", expand),
    Native::new("resolve", |vm, args| match resolve(vm, args.object(0)?) {
        Err(trap) if trap.is_exception() && args.get(3) => give(Ref::NULL),
        result => result.and(give(args.reference(0))),
    }),
    Native::new("objectFieldOffset", FIELD_OFFSET),
    Native::new("staticFieldOffset", FIELD_OFFSET),
    Native::new("staticFieldBase", |vm, args| give(vm.field::<Ref>(args.object(0)?, "clazz"))),
    Native::new("setCallSiteTargetNormal", SET_TARGET),
    Native::new("setCallSiteTargetVolatile", SET_TARGET),
];

fn field_of(vm: &State, member: Ref) -> FieldId {
    FieldId(vm.mirrored(vm.field(member, "clazz")), vm.heap.get(member, FIELDS))
}

/// Fills in a `MemberName` from a `Field`, `Method` or `Constructor`.
fn init(vm: &mut State, args: Args) -> Result<Value> {
    let (member, reflected) = (args.object(0)?, args.object(1)?);
    if &*vm.class_of(reflected).name == "java/lang/reflect/Field" {
        bind_field(vm, member, members::field_of(vm, reflected), false);
    } else if let method = members::method_of(vm, reflected)
        && !vm.area.method(method).is_signature_polymorphic()
    {
        bind_method(vm, member, method, vm.area.owner(method).id, false)?;
    }
    give(())
}

fn expand(vm: &mut State, args: Args) -> Result<Value> {
    let member = args.object(0)?;
    if let Some(method) = vm.member_method(member) {
        set_name_and_type(vm, member, method);
    }
    give(())
}

/// Fills in the `name` and `type` of a `MemberName` or a `StackFrameInfo`, where they are missing.
pub fn set_name_and_type(vm: &mut State, object: Ref, id: MethodId) {
    let method = vm.area.method(id);
    for (field, text) in [("name", method.name().to_string()), ("type", method.descriptor().to_string())] {
        if vm.field::<Ref>(object, field).is_null() {
            let string = vm.interned(&text);
            vm.set_field(object, field, string);
        }
    }
}

fn resolve(vm: &mut State, member: Ref) -> Result<()> {
    let (named, name) = (vm.mirrored(vm.field(member, "clazz")), vm.text(vm.field(member, "name")));
    let (ty, bits) = (descriptor_of(vm, vm.field(member, "type")), vm.field::<i32>(member, "flags"));
    let kind = bits >> KIND_SHIFT & 0xf;
    vm.link(named)?;
    if bits & IS_FIELD != 0 {
        let field = vm.look_up_field(ClassId::OBJECT, named, &name, &ty)?;
        bind_field(vm, member, field, kind > GET_STATIC);
        return Ok(());
    }
    let method = vm.look_up_method(ClassId::OBJECT, named, &name, &ty)?;
    if vm.area.method(method).is(flags::STATIC) != (kind == INVOKE_STATIC) {
        let expected = if kind == INVOKE_STATIC { "Expected static method" } else { "Expecting non-static method" };
        return raise("java/lang/IncompatibleClassChangeError", format!("{expected} {}", vm.describe_method(method)));
    }
    bind_method(vm, member, method, named, kind == INVOKE_SPECIAL)
}

/// The descriptor of a `MethodType` or a `Class`, or one that is a string already.
fn descriptor_of(vm: &State, ty: Ref) -> String {
    if vm.heap.class_of(ty) == vm.known.string {
        vm.text(ty)
    } else if vm.heap.class_of(ty) == vm.known.class {
        vm.area.class(vm.mirrored(ty)).descriptor()
    } else {
        let parameters: String = vm.heap.elements(vm.field(ty, "ptypes")).map(|it| descriptor_of(vm, it)).collect();
        format!("({parameters}){}", descriptor_of(vm, vm.field(ty, "rtype")))
    }
}

fn bind_field(vm: &mut State, member: Ref, id: FieldId, setter: bool) {
    let field = vm.area.field(id);
    let kind = if field.is(flags::STATIC) { GET_STATIC } else { GET_FIELD } + 2 * i32::from(setter);
    let bits = i32::from(field.flags)
        | IS_FIELD
        | kind << KIND_SHIFT
        | if class::is_trusted_final(vm, field) { TRUSTED_FINAL } else { 0 };
    let mirror = vm.mirror(id.0);
    vm.set_field(member, "flags", bits);
    vm.set_field(member, "clazz", mirror);
    vm.heap.set(member, FIELDS, id.1);
}

fn bind_method(vm: &mut State, member: Ref, id: MethodId, named: ClassId, special: bool) -> Result<()> {
    let (method, owner) = (vm.area.method(id), vm.area.owner(id));
    let inherited_by_class = owner.is_interface() && !vm.area.class(named).is_interface();
    let kind = match () {
        () if method.is(flags::STATIC) => INVOKE_STATIC,
        () if special || method.is(flags::PRIVATE | flags::FINAL) || method.name() == "<init>" => INVOKE_SPECIAL,
        () if owner.is_interface() && !inherited_by_class => INVOKE_INTERFACE,
        () => INVOKE_VIRTUAL,
    };
    let holder = if inherited_by_class && kind == INVOKE_VIRTUAL { named } else { owner.id };
    let (bits, mirror, resolved) =
        (method_flags(vm, id) | kind << KIND_SHIFT, vm.mirror(holder), resolved_method_name(vm, id)?);
    vm.set_field(member, "flags", bits);
    vm.set_field(member, "clazz", mirror);
    vm.set_field(member, "method", resolved);
    Ok(())
}

pub fn method_flags(vm: &State, id: MethodId) -> i32 {
    let method = vm.area.method(id);
    let caller_sensitive =
        vm.area.owner(id).is_trusted() && method.has_annotation("Ljdk/internal/reflect/CallerSensitive;");
    let access = if method.is_signature_polymorphic() { method.flags & !flags::VARARGS } else { method.flags };
    let what = if method.name() == "<init>" { IS_CONSTRUCTOR } else { IS_METHOD };
    let hidden = vm.area.is_hidden(id);
    i32::from(access) | what | (CALLER_SENSITIVE * i32::from(caller_sensitive)) | (HIDDEN_MEMBER * i32::from(hidden))
}

pub fn resolved_method_name(vm: &mut State, method: MethodId) -> Result<Ref> {
    let class = vm.library_class("java/lang/invoke/ResolvedMethodName")?;
    let (object, holder) = (vm.new_object(class), vm.mirror(vm.area.owner(method).id));
    vm.heap.set(object, FIELDS, method.0);
    vm.set_field(object, "vmholder", holder);
    Ok(object)
}
