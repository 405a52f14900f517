//! `jdk.internal.misc.Unsafe`. An address is an object and an offset, and reaches only that object,
//! the static fields, or with null the VM's own [`NativeMemory`]. Threads are green, so every access
//! is atomic and volatile already.

use super::{class_at, members, nothing, reflection, thread};
use crate::classfile::flags;
use crate::runtime::*;

/// Offsets from here on are those of static fields.
const STATICS: usize = 1 << 40;

macro_rules! unsafe_natives {
    ($($name:literal $type:ty),*; $($atomic_name:literal $atomic:ty),*; $($other:expr),* $(,)?) => {
        &[$(
            Native::leaf(concat!("get", $name), get::<$type>),
            Native::leaf(concat!("get", $name, "Volatile"), get::<$type>),
            Native::leaf(concat!("put", $name), put::<$type>),
            Native::leaf(concat!("put", $name, "Volatile"), put::<$type>),
        )* $(
            Native::leaf(concat!("compareAndSet", $atomic_name), |vm, args| give(exchange::<$atomic>(vm, args)? == args.get::<$atomic>(4))),
            Native::leaf(concat!("compareAndExchange", $atomic_name), |vm, args| give(exchange::<$atomic>(vm, args)?)),
        )* $($other),*]
    };
}

const FIELD_OFFSET: NativeFn = |vm, args| give(offset(vm, members::field_of(vm, args.object(1)?)));

pub const UNSAFE: &[Native] = unsafe_natives![
    "Boolean" bool, "Byte" i8, "Char" u16, "Short" i16, "Int" i32, "Long" i64, "Float" f32, "Double" f64, "Reference" Ref;
    "Int" i32, "Long" i64, "Reference" Ref;
    Native::leaf("fullFence", nothing),
    Native::new("park", thread::park),
    Native::new("unpark", thread::unpark),
    Native::new("throwException", |_, args| Trap::Throw(args.object(1)?).into()),
    Native::leaf("allocateInstance", |vm, args| reflection::instantiate(vm, class_at(vm, args, 1)?).and_then(give)),
    Native::new("shouldBeInitialized0", |vm, args| give(vm.area.state(class_at(vm, args, 1)?).stage != Stage::Initialized)),
    Native::new("ensureClassInitialized0", |vm, args| vm.require_initialized(class_at(vm, args, 1)?).and_then(give)),
    Native::new("arrayBaseOffset0", |_, _| give(ELEMENTS as i32)),
    Native::new("arrayIndexScale0", |vm, args| give(vm.area.class(class_at(vm, args, 1)?).element().map_or(0, Type::size) as i32)),
    Native::new("objectFieldOffset0", FIELD_OFFSET),
    Native::new("staticFieldOffset0", FIELD_OFFSET),
    Native::new("staticFieldBase0", |vm, args| give(vm.field::<Ref>(args.object(1)?, "clazz"))),
    Native::new("objectFieldOffset1", |vm, args| {
        let name = vm.text(args.object(2)?);
        let field = vm.area.class(class_at(vm, args, 1)?).declared_field(&name);
        field.map_or_else(|| raise("java/lang/InternalError", name), |field| give(offset(vm, field.id)))
    }),
    Native::new("allocateMemory0", |vm, args| give(allocate(vm, args.long(1)) as i64)),
    Native::new("reallocateMemory0", reallocate),
    Native::new("freeMemory0", |vm, args| {
        vm.world.native_memory.free(args.long(1) as usize);
        give(())
    }),
    Native::new("setMemory0", |vm, args| {
        bytes(vm, args, 1, args.long(4) as usize)?.fill(args.int(6) as u8);
        give(())
    })
    .worth(|_, args| args.long(4) as u64 / 64),
    Native::new("copyMemory0", |vm, args| copy(vm, args, 1)).worth(COPY_WORK),
    Native::new("copySwapMemory0", |vm, args| copy(vm, args, args.long(9) as usize)).worth(COPY_WORK),
];

const COPY_WORK: Work = |_, args| args.long(7) as u64 / 32;

/// No other thread is ever in the middle of an access, so a scope can always close.
pub const SCOPED_MEMORY_ACCESS: &[Native] = &[Native::new("closeScope0", nothing)];

pub fn offset(vm: &State, id: FieldId) -> i64 {
    let field = vm.area.field(id);
    (field.offset + if field.is(flags::STATIC) { STATICS } else { 0 }) as i64
}

/// The memory and the address of `size` bytes, from the object in `slot` and the offset after it. They
/// must be exactly a reference if `reference` is set, and otherwise no part of one.
#[inline]
fn locate(vm: &mut State, args: Args, slot: u32, size: usize, reference: bool) -> Result<(&mut Memory, usize)> {
    let (object, offset) = (args.reference(slot), args.long(slot + 1) as usize);
    let fits = |start: usize, room: std::ops::Range<usize>, references: &[u32]| {
        let end = start.saturating_add(size);
        let overlaps = |&place: &u32| (place as usize) < end && start < place as usize + Ref::SIZE;
        let is_well_typed =
            || if reference { references.contains(&(start as u32)) } else { !references.iter().any(overlaps) };
        room.start <= start && end <= room.end && is_well_typed()
    };
    let found = if object.is_null() {
        let memory = &mut vm.world.native_memory.memory;
        fits(offset, NativeMemory::THREAD_IDS..memory.0.len(), &[]).then_some((memory, offset))
    } else if let Some(offset) = offset.checked_sub(STATICS) {
        // Each static field has eight bytes to itself.
        let (field, places) = (offset / 8 * 8, &vm.area.static_references);
        let references = places.binary_search(&(field as u32)).map_or(&[][..], |index| &places[index..=index]);
        fits(offset, field..vm.area.statics.0.len().min(field + 8), references)
            .then_some((&mut vm.area.statics, offset))
    } else {
        let (class, end, element) = (vm.class_of(object), vm.size_of(object), [offset as u32 / 4 * 4]);
        let is_inside = match class.element() {
            Some(Type::Reference) => fits(offset, ELEMENTS..ELEMENTS + vm.heap.length(object) * Ref::SIZE, &element),
            Some(_) => fits(offset, ELEMENTS..end, &[]),
            None => fits(offset, FIELDS..end, &class.references),
        };
        is_inside.then_some((&mut vm.heap.memory, object.address() + offset))
    };
    found.map_or_else(|| raise("java/lang/InternalError", "a fault occurred in an unsafe memory access operation"), Ok)
}

fn bytes(vm: &mut State, args: Args, slot: u32, size: usize) -> Result<&mut [u8]> {
    locate(vm, args, slot, size, false).map(|(memory, address)| &mut memory.0[address..address + size])
}

fn get<T: Scalar>(vm: &mut State, args: Args) -> Result<Value> {
    locate(vm, args, 1, T::SIZE, T::IS_REFERENCE).map(|(memory, address)| memory.read::<T>(address).to_slot())
}

fn put<T: Scalar>(vm: &mut State, args: Args) -> Result<Value> {
    locate(vm, args, 1, T::SIZE, T::IS_REFERENCE)
        .map(|(memory, address)| memory.write(address, args.get::<T>(4)))
        .and_then(give)
}

/// Writes the second value if the first is there, and returns what was there.
fn exchange<T: Scalar + PartialEq>(vm: &mut State, args: Args) -> Result<T> {
    let (memory, address) = locate(vm, args, 1, T::SIZE, T::IS_REFERENCE)?;
    let found = memory.read::<T>(address);
    if found == args.get(4) {
        memory.write(address, args.get::<T>(4 + T::SIZE as u32 / 4));
    }
    Ok(found)
}

/// Copies memory, reversing each group of `swap` bytes.
fn copy(vm: &mut State, args: Args, swap: usize) -> Result<Value> {
    let size = args.long(7) as usize;
    let mut copied = bytes(vm, args, 1, size)?.to_vec();
    if swap > 1 {
        copied.chunks_mut(swap).for_each(<[u8]>::reverse);
    }
    bytes(vm, args, 4, size)?.copy_from_slice(&copied);
    give(())
}

/// 0 tells the library that memory has run out. A program may have as much as it has heap.
fn allocate(vm: &mut State, size: i64) -> usize {
    let address = vm.world.native_memory.allocate(size as usize, vm.limits.heap);
    vm.charge(address.map_or(0, |_| size as u64 / 64));
    address.unwrap_or(0)
}

fn reallocate(vm: &mut State, args: Args) -> Result<Value> {
    let (old, new) = (args.long(1) as usize, allocate(vm, args.long(3)));
    if new != 0 {
        let size = vm.world.native_memory.free(old).min(args.long(3) as usize);
        vm.world.native_memory.memory.0.copy_within(old..old + size, new);
    }
    give(new as i64)
}
