//! Filling, comparing and hashing arrays, and checking an index.

use super::{or_decline, per_array, per_element, span};
use crate::runtime::*;

const INDEX: NativeFn = |_, args| or_decline(Some(args.int(0)).filter(|index| (0..args.int(1)).contains(index)));

pub const CHECK_INDEX: &[Native] = &[
    Native::intrinsic("checkIndex(II)I", INDEX),
    Native::intrinsic("checkIndex(IILjava/util/function/BiFunction;)I", INDEX),
];

macro_rules! fills {
    ($($letter:literal $type:ty),*) => {
        &[$(
            Native::intrinsic(concat!("fill([", $letter, $letter, ")V"), |vm, args| {
                or_decline(fill::<$type>(vm, args.reference(0), 0, vm.heap.length(args.reference(0)) as i32, args.get(1)))
            })
            .worth(per_array::<0>),
            Native::intrinsic(concat!("fill([", $letter, "II", $letter, ")V"), |vm, args| {
                or_decline(fill::<$type>(vm, args.reference(0), args.int(1), args.int(2).saturating_sub(args.int(1)), args.get(3)))
            })
            .worth(|vm, args| per_array::<0>(vm, args).min(4 + args.int(2).abs_diff(args.int(1)) as u64 / 2)),
        )*]
    };
}

pub const ARRAYS: &[Native] = fills!("Z" bool, "B" i8, "C" u16, "S" i16, "I" i32, "J" i64, "F" f32, "D" f64);

pub const SUPPORT: &[Native] = &[
    Native::intrinsic("vectorizedHashCode(Ljava/lang/Object;IIII)I", |vm, args| or_decline(hash(vm, args)))
        .worth(per_element::<2>),
    Native::intrinsic("vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I", |vm, args| {
        or_decline(mismatch(vm, args))
    })
    .worth(per_element::<6>),
];

fn fill<T: Scalar>(vm: &mut State, array: Ref, start: i32, count: i32, value: T) -> Option<()> {
    let (place, bytes) = (span(vm, array, start, count, T::SIZE)?, value.to_slot().to_le_bytes());
    vm.heap.memory.0[place].chunks_exact_mut(T::SIZE).for_each(|element| element.copy_from_slice(&bytes[..T::SIZE]));
    Some(())
}

/// The last argument is a code of `newarray`, where `boolean` stands for unsigned bytes.
fn hash(vm: &State, args: Args) -> Option<i32> {
    let ty = Type::PRIMITIVES.get((args.int(4) as usize).checked_sub(4)?)?.0;
    let place = span(vm, args.reference(0), args.int(1), args.int(2), ty.size())?;
    let add = |hash: i32, element: i32| hash.wrapping_mul(31).wrapping_add(element);
    Some(match ty {
        Type::Boolean => vm.heap.memory.0[place].iter().map(|&byte| byte.into()).fold(args.int(3), add),
        _ => place.step_by(ty.size()).map(|address| vm.heap.memory.read_as(address, ty) as i32).fold(args.int(3), add),
    })
}

/// The index of the first difference, or else the complement of the number of elements left unchecked:
/// the bytecode leaves those that make no whole `long` or, if they are smaller than an `int`, no whole `int`.
fn mismatch(vm: &State, args: Args) -> Option<i32> {
    let shift = args.int(7) & 3;
    let size = args.int(6).checked_mul(1 << shift)?;
    let tail = size % if shift < 2 { 4 } else { 8 };
    let part =
        |slot| span(vm, args.reference(slot), (args.long(slot + 1) - ELEMENTS as i64).try_into().ok()?, size - tail, 1);
    let (left, right) = (&vm.heap.memory.0[part(0)?], &vm.heap.memory.0[part(3)?]);
    let difference = if left == right { None } else { left.iter().zip(right).position(|(a, b)| a != b) };
    Some(difference.map_or(!(tail >> shift), |byte| byte as i32 >> shift))
}
