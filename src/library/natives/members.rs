//! The objects of `java.lang.reflect` that describe a class's members. The `slot` of each is its
//! index in the class file.

use super::class::{self, this};
use crate::classfile::{Attribute, ClassFile, Constant, descriptor, flags};
use crate::runtime::*;

pub const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
pub const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub const EXECUTABLE: &[Native] = &[
    Native::new("getParameters0", parameters),
    Native::new("getTypeAnnotationBytes0", |vm, args| {
        let method = vm.area.method(method_of(vm, args.reference(0)));
        let (file, index) = (method.file().clone(), method.index as usize);
        give(raw(vm, &file, &file.methods[index].attributes, TYPE_ANNOTATIONS))
    }),
];

pub const FIELD: &[Native] = &[Native::new("getTypeAnnotationBytes0", |vm, args| {
    let FieldId(class, index) = field_of(vm, args.reference(0));
    let file = vm.area.class(class).file().clone();
    give(raw(vm, &file, &file.fields[index as usize].attributes, TYPE_ANNOTATIONS))
})];

/// The library's annotation parser reads constants through these.
pub const CONSTANT_POOL: &[Native] = &[
    Native::new("getIntAt0", |vm, args| constant(vm, args, Type::Int)),
    Native::new("getLongAt0", |vm, args| constant(vm, args, Type::Long)),
    Native::new("getFloatAt0", |vm, args| constant(vm, args, Type::Float)),
    Native::new("getDoubleAt0", |vm, args| constant(vm, args, Type::Double)),
    Native::new("getUTF8At0", |vm, args| constant(vm, args, Type::Reference)),
];

fn constant(vm: &mut State, args: Args, wanted: Type) -> Result<Value> {
    let (file, index) = (vm.area.class(vm.mirrored(args.object(1)?)).file().clone(), args.get::<u16>(2));
    match (number(&file.pool, index), file.pool.get(index)) {
        (Some((ty, value)), _) if ty == wanted => Ok(value),
        (_, Some(Constant::Utf8(..))) if wanted == Type::Reference => {
            give(vm.new_utf16_string(&file.pool.utf16(index)))
        }
        _ => raise("java/lang/IllegalArgumentException", "Wrong type at constant pool index"),
    }
}

/// The method that a `Method` or a `Constructor` describes.
pub fn method_of(vm: &State, object: Ref) -> MethodId {
    vm.area.class(vm.mirrored(vm.field(object, "clazz"))).methods[vm.field::<i32>(object, "slot") as usize].id
}

pub fn field_of(vm: &State, object: Ref) -> FieldId {
    FieldId(vm.mirrored(vm.field(object, "clazz")), vm.field::<i32>(object, "slot") as u16)
}

/// The bytes of an attribute, or null.
pub fn raw(vm: &mut State, file: &ClassFile, attributes: &[Attribute], name: &str) -> Ref {
    file.attribute(attributes, name).map_or(Ref::NULL, |bytes| vm.new_bytes(bytes))
}

fn text_at(vm: &mut State, file: &ClassFile, index: u16) -> Ref {
    if matches!(file.pool.get(index), Some(Constant::Utf8(..))) {
        vm.interned(file.pool.utf8(index))
    } else {
        Ref::NULL
    }
}

pub fn signature(vm: &mut State, file: &ClassFile, attributes: &[Attribute]) -> Ref {
    file.attribute(attributes, "Signature")
        .and_then(|body| indices(body).next())
        .map_or(Ref::NULL, |index| text_at(vm, file, index))
}

fn indices(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.chunks_exact(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]]))
}

/// An instance of `kind` with the fields that all members have.
fn describe(vm: &mut State, kind: ClassId, class: &Class, attributes: &[Attribute]) -> Ref {
    let object = vm.new_object(kind);
    let values =
        [vm.mirror(class.id), signature(vm, class.file(), attributes), raw(vm, class.file(), attributes, ANNOTATIONS)];
    ["clazz", "signature", "annotations"]
        .into_iter()
        .zip(values)
        .for_each(|(name, value)| vm.set_field(object, name, value));
    object
}

fn set_name_and_type(vm: &mut State, object: Ref, class: &Class, name: &str, (field, ty): (&str, &str)) -> Result<()> {
    let ty = vm.load_type_from(class.id, ty)?;
    for (field, value) in [("name", vm.interned(name)), (field, vm.mirror(ty))] {
        vm.set_field(object, field, value);
    }
    Ok(())
}

pub fn declared_fields(vm: &mut State, args: Args) -> Result<Value> {
    let (class, kind) = (this(vm, args), vm.initialized_class("java/lang/reflect/Field")?);
    vm.link(class.id)?;
    let mut objects = Vec::new();
    for field in class.fields.iter().filter(|field| field.is(flags::PUBLIC) || !args.get::<bool>(1)) {
        let object = describe(vm, kind, &class, &field.member().attributes);
        set_name_and_type(vm, object, &class, field.name(), ("type", field.descriptor()))?;
        vm.set_field(object, "slot", i32::from(field.id.1));
        vm.set_field(object, "modifiers", i32::from(field.flags));
        vm.set_field(object, "trustedFinal", class::is_trusted_final(vm, field));
        objects.push(object);
    }
    give(vm.new_filled_array(kind, &objects))
}

pub fn declared_executables(vm: &mut State, args: Args, constructors: bool) -> Result<Value> {
    let class = this(vm, args);
    let kind =
        vm.initialized_class(if constructors { "java/lang/reflect/Constructor" } else { "java/lang/reflect/Method" })?;
    vm.link(class.id)?;
    let wanted = |method: &&Method| (method.name() == "<init>") == constructors && method.name() != "<clinit>";
    let methods = class.methods.iter().filter(wanted).filter(|method| method.is(flags::PUBLIC) || !args.get::<bool>(1));
    let objects = methods.map(|method| executable(vm, kind, &class, method)).collect::<Result<Vec<_>>>()?;
    give(vm.new_filled_array(kind, &objects))
}

fn executable(vm: &mut State, kind: ClassId, class: &Class, method: &Method) -> Result<Ref> {
    let (file, attributes) = (class.file(), &method.member().attributes);
    let thrown = indices(method.attribute("Exceptions").unwrap_or_default()).skip(1);
    let thrown = thrown.filter(|&index| matches!(file.pool.get(index), Some(Constant::Class(_))));
    let thrown = thrown.map(|index| class::load(vm, class, index)).collect::<Result<Vec<_>>>()?;
    let object = describe(vm, kind, class, attributes);
    for (field, value) in [
        ("parameterTypes", vm.load_mirrors(class.id, descriptor::parameters(method.descriptor()))?),
        ("exceptionTypes", vm.new_mirrors(&thrown)),
        ("parameterAnnotations", raw(vm, file, attributes, "RuntimeVisibleParameterAnnotations")),
    ] {
        vm.set_field(object, field, value);
    }
    vm.set_field(object, "slot", i32::from(method.index));
    vm.set_field(object, "modifiers", i32::from(method.flags));
    if method.name() != "<init>" {
        set_name_and_type(
            vm,
            object,
            class,
            method.name(),
            ("returnType", descriptor::return_type(method.descriptor())),
        )?;
        let default = raw(vm, file, attributes, "AnnotationDefault");
        vm.set_field(object, "annotationDefault", default);
    }
    Ok(object)
}

pub fn record_components(vm: &mut State, args: Args) -> Result<Value> {
    let class = this(vm, args);
    let Some(components) = class.parsed.as_ref().and_then(|parsed| parsed.file.record_components()) else {
        return give(Ref::NULL);
    };
    let (kind, method_kind) =
        (vm.initialized_class("java/lang/reflect/RecordComponent")?, vm.initialized_class("java/lang/reflect/Method")?);
    let (file, mut objects) = (class.file(), Vec::new());
    for component in &components {
        let (name, ty) = (file.pool.utf8(component.name), file.pool.utf8(component.descriptor));
        let object = describe(vm, kind, &class, &component.attributes);
        set_name_and_type(vm, object, &class, name, ("type", ty))?;
        let accessor = class
            .declared_method(name, &format!("(){ty}"))
            .map(|it| executable(vm, method_kind, &class, it))
            .transpose()?;
        for (field, value) in [
            ("accessor", accessor.unwrap_or_default()),
            ("typeAnnotations", raw(vm, file, &component.attributes, TYPE_ANNOTATIONS)),
        ] {
            vm.set_field(object, field, value);
        }
        objects.push(object);
    }
    give(vm.new_filled_array(kind, &objects))
}

fn parameters(vm: &mut State, args: Args) -> Result<Value> {
    let kind = vm.initialized_class("java/lang/reflect/Parameter")?;
    let method = vm.area.method(method_of(vm, args.reference(0)));
    let Some([_, rows @ ..]) = method.attribute("MethodParameters") else { return give(Ref::NULL) };
    let (file, rows, mut objects) = (method.file().clone(), indices(rows).collect::<Vec<_>>(), Vec::new());
    for (index, row) in rows.chunks_exact(2).enumerate() {
        let (object, name) = (vm.new_object(kind), text_at(vm, &file, row[0]));
        vm.set_field(object, "name", name);
        vm.set_field(object, "modifiers", i32::from(row[1]));
        vm.set_field(object, "executable", args.reference(0));
        vm.set_field(object, "index", index as i32);
        objects.push(object);
    }
    give(vm.new_filled_array(kind, &objects))
}
