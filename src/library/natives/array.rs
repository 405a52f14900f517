//! `System.arraycopy` and `java.lang.reflect.Array`.

use super::class_at;
use crate::classfile::descriptor;
use crate::runtime::*;

const ILLEGAL: &str = "java/lang/IllegalArgumentException";

/// `Array.getInt` and `Array.setInt`, and so on for each type.
macro_rules! array_natives {
    ($($name:literal $type:ident),*; $($other:expr),* $(,)?) => {
        &[$(
            Native::new(concat!("get", $name), |vm, args| get_as(vm, args, Type::$type)),
            Native::new(concat!("set", $name), |vm, args| set_from(vm, args, Some((Type::$type, args.long(2) as Value)))),
        )* $($other),*]
    };
}

pub const ARRAY: &[Native] = array_natives![
    "Boolean" Boolean, "Byte" Byte, "Char" Char, "Short" Short, "Int" Int, "Long" Long, "Float" Float, "Double" Double;
    Native::leaf("getLength", |vm, args| element_type(vm, args).and_then(|_| give(vm.heap.length(args.reference(0)) as i32))),
    Native::new("get", get),
    Native::new("set", set),
    Native::new("newArray", |vm, args| new(vm, args, &[args.int(1)])),
    Native::new("multiNewArray", |vm, args| new(vm, args, &vm.heap.elements(args.object(1)?).collect::<Vec<_>>())),
];

fn element_type(vm: &State, args: Args) -> Result<Type> {
    vm.class_of(args.object(0)?).element().map_or_else(|| raise(ILLEGAL, "Argument is not an array"), Ok)
}

/// The type and the address of the element that the first two arguments name.
fn element(vm: &State, args: Args) -> Result<(Type, usize)> {
    let (ty, array, index) = (element_type(vm, args)?, args.reference(0), args.int(1) as usize);
    if index >= vm.heap.length(array) {
        return Trap::Raise("java/lang/ArrayIndexOutOfBoundsException", None).into();
    }
    Ok((ty, array.address() + ELEMENTS + index * ty.size()))
}

fn get(vm: &mut State, args: Args) -> Result<Value> {
    let (ty, address) = element(vm, args)?;
    let value = vm.heap.memory.read_as(address, ty);
    if ty == Type::Reference { Ok(value) } else { vm.new_box(ty, value).and_then(give) }
}

fn get_as(vm: &mut State, args: Args, wanted: Type) -> Result<Value> {
    let (ty, address) = element(vm, args)?;
    if ty == Type::Reference {
        return raise(ILLEGAL, "Argument is not an array of primitive type");
    }
    ty.widen(vm.heap.memory.read_as(address, ty), wanted).map_or_else(|| raise(ILLEGAL, "argument type mismatch"), Ok)
}

fn set(vm: &mut State, args: Args) -> Result<Value> {
    let (value, class) = (args.reference(2), vm.class_of(args.object(0)?));
    match class.shape {
        Shape::Array { component, element: Type::Reference }
            if !value.is_null() && !vm.is_instance(value, component) =>
        {
            raise(ILLEGAL, "array element type mismatch")
        }
        Shape::Array { element: Type::Reference, .. } => set_from(vm, args, Some((Type::Reference, value.to_slot()))),
        _ => set_from(vm, args, vm.unbox(value)),
    }
}

fn set_from(vm: &mut State, args: Args, value: Option<(Type, Value)>) -> Result<Value> {
    let (ty, address) = element(vm, args)?;
    let Some(value) = value.and_then(|(given, value)| given.widen(value, ty)) else {
        return raise(ILLEGAL, "argument type mismatch");
    };
    vm.heap.memory.write_as(address, ty, value);
    give(())
}

fn new(vm: &mut State, args: Args, lengths: &[i32]) -> Result<Value> {
    let component = class_at(vm, args, 0)?;
    let dimensions = vm.area.class(component).name.bytes().take_while(|&byte| byte == b'[').count() + lengths.len();
    if component == ClassId::primitive(Type::Void) || lengths.is_empty() || dimensions > 255 {
        return Trap::Raise(ILLEGAL, None).into();
    }
    let class = lengths.iter().fold(component, |class, _| vm.array_of(class));
    vm.new_checked_array(class, lengths, Owner::Library).and_then(give)
}

pub fn copy_work(vm: &State, args: Args) -> u64 {
    let same_class = vm.heap.class_of(args.reference(0)) == vm.heap.class_of(args.reference(2));
    args.int(4).max(0) as u64 / if same_class { 8 } else { 1 }
}

pub fn copy(vm: &mut State, args: Args) -> Result<Value> {
    let (source, target) = (args.object(0)?, args.object(2)?);
    let (from, to) = (vm.class_of(source), vm.class_of(target));
    let Some(ty) = from.element().filter(|&ty| Some(ty) == to.element()) else { return mismatch(from, to) };
    let [start, place, count] = [1, 3, 4].map(|slot| args.get::<u32>(slot) as usize);
    if start + count > vm.heap.length(source) || place + count > vm.heap.length(target) {
        return out_of_bounds(vm, args, ty);
    }
    let (from, to) = (from.id, to.id);
    let mut admitted = count;
    if from != to && !vm.area.check_subtype(from, to) {
        let component = vm.area.class(to).component().expect("an array class");
        let fits = |element: Ref, area: &mut MethodArea| {
            element.is_null() || area.check_subtype(vm.heap.class_of(element), component)
        };
        admitted = (0..count).take_while(|index| fits(vm.heap.element(source, start + index), &mut vm.area)).count();
    }
    let first = source.address() + ELEMENTS + start * ty.size();
    vm.heap.memory.0.copy_within(first..first + admitted * ty.size(), target.address() + ELEMENTS + place * ty.size());
    if admitted < count { element_mismatch(vm, from, to) } else { give(()) }
}

fn type_name(ty: Type) -> String {
    if ty == Type::Reference { "object array".to_string() } else { descriptor::java_name(ty.descriptor()) }
}

#[cold]
fn mismatch(from: &Class, to: &Class) -> Result<Value> {
    let message = match (from.element(), to.element()) {
        (None, _) => format!("source type {} is not an array", from.binary_name()),
        (_, None) => format!("destination type {} is not an array", to.binary_name()),
        (Some(from), Some(to)) => format!("type mismatch: can not copy {}[] into {}[]", type_name(from), type_name(to)),
    };
    raise("java/lang/ArrayStoreException", format!("arraycopy: {message}"))
}

#[cold]
fn element_mismatch(vm: &State, from: ClassId, to: ClassId) -> Result<Value> {
    let name = |array| vm.area.class(array).component().map(|it| vm.area.class(it).binary_name()).unwrap_or_default();
    let message = if vm.area.is_subtype(to, from) {
        format!(
            "element type mismatch: can not cast one of the elements of {}[] to the type of the destination array, {}",
            name(from),
            name(to)
        )
    } else {
        format!("type mismatch: can not copy {}[] into {}[]", name(from), name(to))
    };
    raise("java/lang/ArrayStoreException", format!("arraycopy: {message}"))
}

#[cold]
fn out_of_bounds(vm: &State, args: Args, ty: Type) -> Result<Value> {
    let [start, place, count] = [1, 3, 4].map(|slot| i64::from(args.int(slot)));
    let [source, target] = [0, 2].map(|slot| vm.heap.length(args.reference(slot)) as i64);
    let outside = |what, index, length| format!("{what} index {index} out of bounds for {}[{length}]", type_name(ty));
    let message = match () {
        () if start < 0 => outside("source", start, source),
        () if place < 0 => outside("destination", place, target),
        () if count < 0 => format!("length {count} is negative"),
        () if start + count > source => outside("last source", start + count, source),
        () => outside("last destination", place + count, target),
    };
    raise("java/lang/ArrayIndexOutOfBoundsException", format!("arraycopy: {message}"))
}
