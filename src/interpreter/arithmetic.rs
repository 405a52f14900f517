//! Arithmetic, conversions and comparisons (JVMS 2.11.3 and 2.11.4), each named after its opcode.
//!
//! Rust's `wrapping_` operations and `as` casts have just the meaning that Java asks for: shifts mask
//! their distance, and a float converts by rounding toward zero, saturating, with NaN giving 0.

use std::cmp::Ordering;

use super::dispatch::{Simple, handler, operand, simple};
use crate::classfile::Opcode;
use crate::runtime::{Fp, Handler, Ip, Scalar, State};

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

/// In a row, `?` gives up, and the slow path throws.
macro_rules! binary {
    ($($name:ident($x:ident: $left:ty, $y:ident: $right:ty) -> $result:ty = $value:expr;)*) => {
        $(simple! {
            $name<; CONSTANT>, |_, ip, fp| {
                let ($x, $y): ($left, $right) = (fp.get(ip.b), operand::<$right, CONSTANT>(ip, fp, ip.c));
                fp.set::<$result>(ip.a, $value);
                Some(())
            }
        })*

        pub fn binary(opcode: Opcode) -> Option<Binary> {
            match opcode {
                $(Opcode::$name => Some(Binary {
                    widths: [width::<$left>(), width::<$right>(), width::<$result>()],
                    handlers: [handler::<$name<false>>, handler::<$name<true>>],
                }),)*
                _ => None,
            }
        }
    };
}

binary! {
    Iadd(x: i32, y: i32) -> i32 = x.wrapping_add(y);
    Isub(x: i32, y: i32) -> i32 = x.wrapping_sub(y);
    Imul(x: i32, y: i32) -> i32 = x.wrapping_mul(y);
    Idiv(x: i32, y: i32) -> i32 = x.wrapping_div(divisor(y)?);
    Irem(x: i32, y: i32) -> i32 = x.wrapping_rem(divisor(y)?);
    Ishl(x: i32, y: u32) -> i32 = x.wrapping_shl(y);
    Ishr(x: i32, y: u32) -> i32 = x.wrapping_shr(y);
    Iushr(x: u32, y: u32) -> u32 = x.wrapping_shr(y);
    Iand(x: i32, y: i32) -> i32 = x & y;
    Ior(x: i32, y: i32) -> i32 = x | y;
    Ixor(x: i32, y: i32) -> i32 = x ^ y;

    Ladd(x: i64, y: i64) -> i64 = x.wrapping_add(y);
    Lsub(x: i64, y: i64) -> i64 = x.wrapping_sub(y);
    Lmul(x: i64, y: i64) -> i64 = x.wrapping_mul(y);
    Ldiv(x: i64, y: i64) -> i64 = x.wrapping_div(divisor(y)?);
    Lrem(x: i64, y: i64) -> i64 = x.wrapping_rem(divisor(y)?);
    Lshl(x: i64, y: u32) -> i64 = x.wrapping_shl(y);
    Lshr(x: i64, y: u32) -> i64 = x.wrapping_shr(y);
    Lushr(x: i64, y: u32) -> i64 = (x as u64).wrapping_shr(y) as i64;
    Land(x: i64, y: i64) -> i64 = x & y;
    Lor(x: i64, y: i64) -> i64 = x | y;
    Lxor(x: i64, y: i64) -> i64 = x ^ y;

    Fadd(x: f32, y: f32) -> f32 = x + y;
    Fsub(x: f32, y: f32) -> f32 = x - y;
    Fmul(x: f32, y: f32) -> f32 = x * y;
    Fdiv(x: f32, y: f32) -> f32 = x / y;
    Frem(x: f32, y: f32) -> f32 = x % y;

    Dadd(x: f64, y: f64) -> f64 = x + y;
    Dsub(x: f64, y: f64) -> f64 = x - y;
    Dmul(x: f64, y: f64) -> f64 = x * y;
    Ddiv(x: f64, y: f64) -> f64 = x / y;
    Drem(x: f64, y: f64) -> f64 = x % y;

    Lcmp(x: i64, y: i64) -> i32 = x.cmp(&y) as i32;
    Fcmpl(x: f32, y: f32) -> i32 = x.partial_cmp(&y).unwrap_or(Ordering::Less) as i32;
    Fcmpg(x: f32, y: f32) -> i32 = x.partial_cmp(&y).unwrap_or(Ordering::Greater) as i32;
    Dcmpl(x: f64, y: f64) -> i32 = x.partial_cmp(&y).unwrap_or(Ordering::Less) as i32;
    Dcmpg(x: f64, y: f64) -> i32 = x.partial_cmp(&y).unwrap_or(Ordering::Greater) as i32;
}

#[inline(always)]
fn divisor<T: PartialEq + Default>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// Whether the operands may change places.
pub fn commutes(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Iadd | Imul | Iand | Ior | Ixor | Ladd | Lmul | Land | Lor | Lxor | Fadd | Fmul | Dadd | Dmul)
}

macro_rules! unary {
    ($($name:ident($x:ident: $from:ty) -> $to:ty = $value:expr;)*) => {
        $(simple! {
            $name, |_, ip, fp| {
                let $x: $from = fp.get(ip.b);
                fp.set::<$to>(ip.a, $value);
                Some(())
            }
        })*

        pub fn unary(opcode: Opcode) -> Option<Unary> {
            match opcode {
                $(Opcode::$name => Some(Unary { widths: [width::<$from>(), width::<$to>()], handler: handler::<$name> }),)*
                _ => None,
            }
        }
    };
}

unary! {
    Ineg(x: i32) -> i32 = x.wrapping_neg();
    Lneg(x: i64) -> i64 = x.wrapping_neg();
    Fneg(x: f32) -> f32 = -x;
    Dneg(x: f64) -> f64 = -x;
    I2l(x: i32) -> i64 = x.into();
    I2f(x: i32) -> f32 = x as f32;
    I2d(x: i32) -> f64 = x.into();
    L2i(x: i64) -> i32 = x as i32;
    L2f(x: i64) -> f32 = x as f32;
    L2d(x: i64) -> f64 = x as f64;
    F2i(x: f32) -> i32 = x as i32;
    F2l(x: f32) -> i64 = x as i64;
    F2d(x: f32) -> f64 = x.into();
    D2i(x: f64) -> i32 = x as i32;
    D2l(x: f64) -> i64 = x as i64;
    D2f(x: f64) -> f32 = x as f32;
    I2b(x: i32) -> i8 = x as i8;
    I2c(x: i32) -> u16 = x as u16;
    I2s(x: i32) -> i16 = x as i16;
}
