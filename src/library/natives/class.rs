//! `java.lang.Class`.

use std::sync::Arc;

use super::{class_at, class_loader, members};
use crate::classfile::{ClassFile, flags};
use crate::runtime::*;

pub const CLASS: &[Native] = &[
    Native::new("forName0", class_loader::for_name),
    Native::leaf("isInstance", |vm, args| {
        let (class, object) = (class_at(vm, args, 0)?, args.reference(1));
        give(!object.is_null() && vm.area.check_subtype(vm.heap.class_of(object), class))
    }),
    Native::leaf("isAssignableFrom", |vm, args| {
        give(vm.area.check_subtype(class_at(vm, args, 1)?, class_at(vm, args, 0)?))
    }),
    Native::leaf("isHidden", |vm, args| give(this(vm, args).hidden)),
    Native::leaf("getSuperclass", |vm, args| {
        let class = this(vm, args);
        mirror(vm, class.superclass.filter(|_| !class.is_interface()))
    }),
    Native::new("getInterfaces0", |vm, args| give(vm.new_mirrors(&this(vm, args).interfaces))),
    Native::new("initClassName", |vm, args| {
        let name = vm.interned(&this(vm, args).binary_name());
        vm.set_field(args.reference(0), "name", name);
        give(name)
    }),
    Native::new("getPrimitiveClass", |vm, args| {
        let name = vm.text(args.object(0)?);
        mirror(vm, Type::PRIMITIVES.iter().find(|row| row.2 == name).map(|row| ClassId::primitive(row.0)))
    }),
    Native::new("desiredAssertionStatus0", |vm, args| give(vm.world.assertions && !this(vm, args).is_trusted())),
    Native::new("getClassAccessFlagsRaw0", |vm, args| give(this(vm, args).flags)),
    Native::new("getClassFileVersion0", |vm, args| {
        give(file(vm, args).map_or(69, |file| u32::from(file.minor_version) << 16 | u32::from(file.major_version)))
    }),
    Native::new("isRecord0", |vm, args| give(file(vm, args).is_some_and(|file| file.record_components().is_some()))),
    Native::new("getNestHost0", |vm, args| vm.nest_host(this(vm, args).id).and_then(|host| mirror(vm, Some(host)))),
    Native::new("getNestMembers0", nest_members),
    Native::new("getPermittedSubclasses0", |vm, args| {
        match file(vm, args).and_then(|file| file.permitted_subclasses()) {
            Some(indices) => loadable(vm, &this(vm, args), &indices).and_then(|classes| give(vm.new_mirrors(&classes))),
            None => give(Ref::NULL),
        }
    }),
    Native::new("getDeclaredClasses0", declared_classes),
    Native::new("getDeclaringClass0", declaring_class),
    Native::new("getSimpleBinaryName0", |vm, args| {
        let class = this(vm, args);
        let entry = class.inner_class_entry().filter(|entry| entry.name != 0);
        give(entry.map_or(Ref::NULL, |entry| vm.interned(class.file().pool.utf8(entry.name))))
    }),
    Native::new("getEnclosingMethod0", enclosing_method),
    Native::new("getGenericSignature0", |vm, args| {
        give(file(vm, args).map_or(Ref::NULL, |it| members::signature(vm, &it, &it.attributes)))
    }),
    Native::new("getRawAnnotations", |vm, args| attribute(vm, args, members::ANNOTATIONS)),
    Native::new("getRawTypeAnnotations", |vm, args| attribute(vm, args, members::TYPE_ANNOTATIONS)),
    Native::new("getConstantPool", |vm, args| {
        let class = vm.initialized_class("jdk/internal/reflect/ConstantPool")?;
        let pool = vm.new_object(class);
        vm.set_field(pool, "constantPoolOop", args.reference(0));
        give(pool)
    }),
    Native::new("getDeclaredFields0", members::declared_fields),
    Native::new("getDeclaredMethods0", |vm, args| members::declared_executables(vm, args, false)),
    Native::new("getDeclaredConstructors0", |vm, args| members::declared_executables(vm, args, true)),
    Native::new("getRecordComponents0", members::record_components),
];

pub fn this(vm: &State, args: Args) -> Arc<Class> {
    vm.area.class(vm.mirrored(args.reference(0))).clone()
}

fn file(vm: &State, args: Args) -> Option<Arc<ClassFile>> {
    this(vm, args).parsed.as_ref().map(|parsed| parsed.file.clone())
}

fn mirror(vm: &mut State, class: Option<ClassId>) -> Result<Value> {
    give(class.map_or(Ref::NULL, |class| vm.mirror(class)))
}

fn attribute(vm: &mut State, args: Args, name: &str) -> Result<Value> {
    give(file(vm, args).map_or(Ref::NULL, |file| members::raw(vm, &file, &file.attributes, name)))
}

/// Loads the class at an index of the pool, which needs no right to access it.
pub fn load(vm: &mut State, class: &Class, index: u16) -> Result<ClassId> {
    vm.load_from(class.id, class.file().pool.class_name(index))
}

/// Those of the classes at these indices that exist.
fn loadable(vm: &mut State, class: &Class, indices: &[u16]) -> Result<Vec<ClassId>> {
    indices.iter().filter_map(|&index| vm.load_if_possible(class, index).transpose()).collect()
}

fn nest_members(vm: &mut State, args: Args) -> Result<Value> {
    let host = vm.nest_host(this(vm, args).id)?;
    let host = vm.area.class(host).clone();
    let members = loadable(vm, &host, &host.file().nest_members())?;
    give(vm.new_mirrors(&[&[host.id], &members[..]].concat()))
}

fn declared_classes(vm: &mut State, args: Args) -> Result<Value> {
    let class = this(vm, args);
    let entries = file(vm, args).map(|file| file.inner_classes()).unwrap_or_default();
    let members =
        entries.iter().filter(|entry| entry.outer != 0 && class.file().pool.class_name(entry.outer) == &*class.name);
    let classes = members.map(|entry| load(vm, &class, entry.inner)).collect::<Result<Vec<_>>>()?;
    give(vm.new_mirrors(&classes))
}

fn declaring_class(vm: &mut State, args: Args) -> Result<Value> {
    let class = this(vm, args);
    let Some(entry) = class.inner_class_entry().filter(|entry| entry.outer != 0 && !class.hidden) else {
        return give(Ref::NULL);
    };
    let outer = load(vm, &class, entry.outer).map(|outer| vm.area.class(outer).clone())?;
    let mut entries = outer.parsed.iter().flat_map(|parsed| parsed.file.inner_classes());
    match entries.find(|entry| outer.file().pool.class_name(entry.inner) == &*class.name) {
        Some(entry) if load(vm, &outer, entry.inner)? == class.id => mirror(vm, Some(outer.id)),
        _ => {
            let message =
                format!("{} and {} disagree on InnerClasses attribute", outer.binary_name(), class.binary_name());
            raise("java/lang/IncompatibleClassChangeError", message)
        }
    }
}

fn enclosing_method(vm: &mut State, args: Args) -> Result<Value> {
    let class = this(vm, args);
    let Some((outer, method)) = file(vm, args).and_then(|file| file.enclosing_method()) else { return give(Ref::NULL) };
    let outer = load(vm, &class, outer)?;
    let mut parts = [vm.mirror(outer), Ref::NULL, Ref::NULL];
    if method != 0 {
        let (name, descriptor) = class.file().pool.name_and_type(method);
        (parts[1], parts[2]) = (vm.interned(name), vm.interned(descriptor));
    }
    give(vm.new_filled_array(ClassId::OBJECT, &parts))
}

/// Whether reflection and method handles must refuse to write a final field.
pub fn is_trusted_final(vm: &State, field: &Field) -> bool {
    let class = vm.area.class(field.id.0);
    field.is(flags::FINAL) && (field.is(flags::STATIC) || class.hidden || vm.area.extends(class.id, "java/lang/Record"))
}
