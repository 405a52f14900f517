//! `Object`, `Float` and `Double`.

use super::thread;
use crate::runtime::*;

pub const OBJECT: &[Native] = &[
    Native::leaf("getClass", |vm, args| give(vm.mirror(vm.heap.class_of(args.reference(0))))),
    Native::leaf("hashCode", |vm, args| give(vm.identity_hash(args.reference(0)))),
    Native::new("clone", clone).worth(|vm, args| vm.size_of(args.reference(0)) as u64 / 32),
    Native::new("notify", |vm, args| vm.notify(args.reference(0), 1).and_then(give)),
    Native::new("notifyAll", |vm, args| vm.notify(args.reference(0), usize::MAX).and_then(give)),
    Native::new("wait0", thread::wait),
];

/// A slot holds a floating-point number as its bits, so there is nothing to convert.
const SAME_BITS: NativeFn = |_, args| give(args.long(0));
pub const FLOAT: &[Native] = &[Native::leaf("floatToRawIntBits", SAME_BITS), Native::leaf("intBitsToFloat", SAME_BITS)];
pub const DOUBLE: &[Native] =
    &[Native::leaf("doubleToRawLongBits", SAME_BITS), Native::leaf("longBitsToDouble", SAME_BITS)];

fn clone(vm: &mut State, args: Args) -> Result<Value> {
    let original = args.reference(0);
    let (class, size) = (vm.heap.class_of(original), vm.size_of(original));
    if !vm.area.class(class).all_interfaces.contains(&ClassId::CLONEABLE) {
        return raise("java/lang/CloneNotSupportedException", vm.area.class(class).binary_name());
    }
    vm.reserve(size)?;
    let copy = if vm.area.class(class).element().is_some() {
        vm.heap.allocate(class, size, Owner::Library)
    } else {
        vm.new_object(class)
    };
    vm.heap.memory.0.copy_within(original.address() + FIELDS..original.address() + size, copy.address() + FIELDS);
    give(copy)
}
