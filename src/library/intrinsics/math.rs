//! `Math`, and the bit operations and boxing of `Integer` and `Long`.

use super::{declined, or_decline};
use crate::runtime::*;

/// `Math` may be a little inexact, and HotSpot's is nearly always exact, where the library's Java code
/// often is not. So these are correctly rounded, on every platform, and never step aside.
macro_rules! rounded {
    ($name:literal, $function:path) => {
        Native::leaf(concat!($name, "(D)D"), |_, args| give(canonical($function(args.get(0)))))
    };
}

const SQRT: Native = Native::intrinsic("sqrt(D)D", |_, args| give(canonical(args.get::<f64>(0).sqrt())));

pub const STRICT_MATH: &[Native] = &[SQRT];

pub const MATH: &[Native] = &[
    rounded!("sin", pxfm::f_sin),
    rounded!("cos", pxfm::f_cos),
    rounded!("tan", pxfm::f_tan),
    rounded!("exp", pxfm::f_exp),
    rounded!("log", pxfm::f_log),
    rounded!("log10", pxfm::f_log10),
    rounded!("cbrt", pxfm::f_cbrt),
    rounded!("tanh", pxfm::f_tanh),
    Native::leaf("pow(DD)D", |_, args| give(canonical(power(args.get(0), args.get(2))))),
    SQRT,
    Native::intrinsic("floor(D)D", |_, args| give(args.get::<f64>(0).floor())),
    Native::intrinsic("ceil(D)D", |_, args| give(args.get::<f64>(0).ceil())),
    // Its bytecode allocates, so stepping aside would change the run.
    Native::leaf("fma(DDD)D", |_, args| give(canonical(args.get::<f64>(0).mul_add(args.get(2), args.get(4))))),
    Native::intrinsic("abs(I)I", |_, args| give(args.int(0).wrapping_abs())),
    Native::intrinsic("abs(D)D", |_, args| give(args.get::<f64>(0).abs())),
    Native::intrinsic("min(II)I", |_, args| give(args.int(0).min(args.int(1)))),
    Native::intrinsic("max(II)I", |_, args| give(args.int(0).max(args.int(1)))),
    Native::intrinsic("min(JJ)J", |_, args| give(args.long(0).min(args.long(2)))),
    Native::intrinsic("max(JJ)J", |_, args| give(args.long(0).max(args.long(2)))),
    Native::intrinsic("multiplyHigh(JJ)J", |_, args| {
        give(((i128::from(args.long(0)) * i128::from(args.long(2))) >> 64) as i64)
    }),
];

/// Processors disagree on the bits of a NaN.
fn canonical(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value }
}

/// Unlike C, Java has no answer for 1 to a power that is NaN or infinite.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => pxfm::f_pow(base, exponent),
    }
}

pub const INTEGER: &[Native] = &[
    Native::intrinsic("valueOf(I)Ljava/lang/Integer;", |vm, args| value_of(vm, vm.known.integers, args.int(0))),
    Native::intrinsic("numberOfLeadingZeros(I)I", |_, args| give(args.int(0).leading_zeros())),
    Native::intrinsic("numberOfTrailingZeros(I)I", |_, args| give(args.int(0).trailing_zeros())),
    Native::intrinsic("bitCount(I)I", |_, args| give(args.int(0).count_ones())),
];

pub const LONG: &[Native] = &[
    Native::intrinsic("valueOf(J)Ljava/lang/Long;", |vm, args| value_of(vm, vm.known.longs, args.long(0))),
    Native::intrinsic("numberOfLeadingZeros(J)I", |_, args| give(args.long(0).leading_zeros())),
    Native::intrinsic("numberOfTrailingZeros(J)I", |_, args| give(args.long(0).trailing_zeros())),
    Native::intrinsic("bitCount(J)I", |_, args| give(args.long(0).count_ones())),
];

/// Values from -128 to 127 have one box each.
#[inline(always)]
fn value_of<T: Scalar + TryInto<i8>>(vm: &mut State, boxes: Boxes, value: T) -> Result<Value> {
    let Some(cache) = vm.area.statics.try_read::<Ref>(boxes.cache).and_then(Ref::non_null) else { return declined() };
    if let Ok(small) = value.try_into() {
        return give(vm.heap.element::<Ref>(cache, (i32::from(small) + 128) as usize));
    }
    let offset = FIELDS.next_multiple_of(T::SIZE);
    let object = vm.heap.allocate_fast(boxes.class, offset + T::SIZE, Owner::Library);
    or_decline(object.inspect(|&object| vm.heap.set(object, offset, value)))
}
