//! Arithmetic, conversions and comparisons (JVMS 2.11.3 and 2.11.4).
//!
//! Rust's `wrapping_` operations and `as` casts have just the meaning that Java asks for: shifts mask
//! their distance, and a float converts by rounding toward zero, saturating, with NaN giving 0.

use std::cmp::Ordering;

use super::dispatch::{attempt, next, operand};
use crate::classfile::Opcode::{self, *};
use crate::runtime::{Handler, Scalar};

/// `a = b <operator> c`
pub struct Binary {
    /// The words of the left operand, the right operand and the result.
    pub widths: [u32; 3],
    /// For a right operand in slot `c`, and for a constant one.
    pub handlers: [Handler; 2],
}

/// `a = <operator> b`
pub struct Unary {
    /// The words of the operand and the result.
    pub widths: [u32; 2],
    pub handler: Handler,
}

fn width<T: Scalar>() -> u32 {
    T::SIZE.div_ceil(4) as u32
}

/// An operation that gives `None` when it must throw.
macro_rules! partial {
    (($left:ty, $right:ty) -> $result:ty, $operation:expr) => {
        Binary {
            widths: [width::<$left>(), width::<$right>(), width::<$result>()],
            handlers: [
                partial!(false, $left, $right, $result, $operation),
                partial!(true, $left, $right, $result, $operation),
            ],
        }
    };
    ($constant:literal, $left:ty, $right:ty, $result:ty, $operation:expr) => {
        |vm, ip, fp, fuel| {
            let operation: fn($left, $right) -> Option<$result> = $operation;
            let result = operation(fp.get(ip.b), operand::<$right, $constant>(ip, fp, ip.c));
            attempt(vm, ip, fp, fuel, |_| result.map(|result| fp.set(ip.a, result)))
        }
    };
}

macro_rules! binary {
    ($type:ty, |$x:ident, $y:ident| $value:expr) => { binary!(($type, $type) -> $type, |$x, $y| $value) };
    (($left:ty, $right:ty) -> $result:ty, |$x:ident, $y:ident| $value:expr) => {
        partial!(($left, $right) -> $result, |$x, $y| Some($value))
    };
}

macro_rules! unary {
    ($from:ty => $to:ty) => { unary!($from => $to, |x| x as $to) };
    ($from:ty => $to:ty, $operation:expr) => {
        Unary {
            widths: [width::<$from>(), width::<$to>()],
            handler: |vm, ip, fp, fuel| {
                let operation: fn($from) -> $to = $operation;
                fp.set(ip.a, operation(fp.get(ip.b)));
                next(vm, ip, fp, fuel)
            },
        }
    };
}

/// -1, 0 or 1, or `unordered` if either is NaN.
fn compare<T: PartialOrd>(x: T, y: T, unordered: Ordering) -> i32 {
    x.partial_cmp(&y).unwrap_or(unordered) as i32
}

pub fn binary(opcode: Opcode) -> Option<Binary> {
    Some(match opcode {
        Iadd => binary!(i32, |x, y| x.wrapping_add(y)),
        Isub => binary!(i32, |x, y| x.wrapping_sub(y)),
        Imul => binary!(i32, |x, y| x.wrapping_mul(y)),
        Idiv => partial!((i32, i32) -> i32, |x, y| (y != 0).then(|| x.wrapping_div(y))),
        Irem => partial!((i32, i32) -> i32, |x, y| (y != 0).then(|| x.wrapping_rem(y))),
        Ishl => binary!(i32, |x, y| x.wrapping_shl(y as u32)),
        Ishr => binary!(i32, |x, y| x.wrapping_shr(y as u32)),
        Iushr => binary!(u32, |x, y| x.wrapping_shr(y)),
        Iand => binary!(i32, |x, y| x & y),
        Ior => binary!(i32, |x, y| x | y),
        Ixor => binary!(i32, |x, y| x ^ y),

        Ladd => binary!(i64, |x, y| x.wrapping_add(y)),
        Lsub => binary!(i64, |x, y| x.wrapping_sub(y)),
        Lmul => binary!(i64, |x, y| x.wrapping_mul(y)),
        Ldiv => partial!((i64, i64) -> i64, |x, y| (y != 0).then(|| x.wrapping_div(y))),
        Lrem => partial!((i64, i64) -> i64, |x, y| (y != 0).then(|| x.wrapping_rem(y))),
        Lshl => binary!((i64, u32) -> i64, |x, y| x.wrapping_shl(y)),
        Lshr => binary!((i64, u32) -> i64, |x, y| x.wrapping_shr(y)),
        Lushr => binary!((i64, u32) -> i64, |x, y| (x as u64).wrapping_shr(y) as i64),
        Land => binary!(i64, |x, y| x & y),
        Lor => binary!(i64, |x, y| x | y),
        Lxor => binary!(i64, |x, y| x ^ y),

        Fadd => binary!(f32, |x, y| x + y),
        Fsub => binary!(f32, |x, y| x - y),
        Fmul => binary!(f32, |x, y| x * y),
        Fdiv => binary!(f32, |x, y| x / y),
        Frem => binary!(f32, |x, y| x % y),

        Dadd => binary!(f64, |x, y| x + y),
        Dsub => binary!(f64, |x, y| x - y),
        Dmul => binary!(f64, |x, y| x * y),
        Ddiv => binary!(f64, |x, y| x / y),
        Drem => binary!(f64, |x, y| x % y),

        Lcmp => binary!((i64, i64) -> i32, |x, y| x.cmp(&y) as i32),
        Fcmpl => binary!((f32, f32) -> i32, |x, y| compare(x, y, Ordering::Less)),
        Fcmpg => binary!((f32, f32) -> i32, |x, y| compare(x, y, Ordering::Greater)),
        Dcmpl => binary!((f64, f64) -> i32, |x, y| compare(x, y, Ordering::Less)),
        Dcmpg => binary!((f64, f64) -> i32, |x, y| compare(x, y, Ordering::Greater)),
        _ => return None,
    })
}

/// Whether the operands may change places.
pub fn commutes(opcode: Opcode) -> bool {
    matches!(opcode, Iadd | Imul | Iand | Ior | Ixor | Ladd | Lmul | Land | Lor | Lxor | Fadd | Fmul | Dadd | Dmul)
}

pub fn unary(opcode: Opcode) -> Option<Unary> {
    Some(match opcode {
        Ineg => unary!(i32 => i32, i32::wrapping_neg),
        Lneg => unary!(i64 => i64, i64::wrapping_neg),
        Fneg => unary!(f32 => f32, |x| -x),
        Dneg => unary!(f64 => f64, |x| -x),
        I2l => unary!(i32 => i64),
        I2f => unary!(i32 => f32),
        I2d => unary!(i32 => f64),
        L2i => unary!(i64 => i32),
        L2f => unary!(i64 => f32),
        L2d => unary!(i64 => f64),
        F2i => unary!(f32 => i32),
        F2l => unary!(f32 => i64),
        F2d => unary!(f32 => f64),
        D2i => unary!(f64 => i32),
        D2l => unary!(f64 => i64),
        D2f => unary!(f64 => f32),
        I2b => unary!(i32 => i8),
        I2c => unary!(i32 => u16),
        I2s => unary!(i32 => i16),
        _ => return None,
    })
}
