//! Conditional branches and switches (JVMS 2.11.7). Each jumps by `c` bytes.

use std::hint::select_unpredictable;

use super::dispatch::{Meaning, handler, jump, next, operand};
use crate::classfile::Opcode::{self, *};
use crate::runtime::{Exit, Fp, Handler, Ip, Scalar, State, Type};

/// The outcomes of a comparison on which a branch is taken, a bit for each.
pub type Condition = u8;
pub const LESS: Condition = 1;
pub const EQUAL: Condition = 2;
pub const GREATER: Condition = 4;
pub const UNORDERED: Condition = 8;

/// The condition of a branch instruction, and whether it compares two operands or one with zero.
pub fn condition(opcode: Opcode) -> Option<(Condition, bool)> {
    let condition = match opcode {
        Ifeq | IfIcmpeq | IfAcmpeq | Ifnull => EQUAL,
        Ifne | IfIcmpne | IfAcmpne | Ifnonnull => LESS | GREATER,
        Iflt | IfIcmplt => LESS,
        Ifge | IfIcmpge => EQUAL | GREATER,
        Ifgt | IfIcmpgt => GREATER,
        Ifle | IfIcmple => LESS | EQUAL,
        _ => return None,
    };
    Some((condition, (IfIcmpeq as u8..=IfAcmpne as u8).contains(&(opcode as u8))))
}

#[inline(always)]
pub fn holds<T: PartialOrd, const WHEN: Condition>(x: T, y: T) -> bool {
    let unordered = WHEN & UNORDERED != 0 && x.partial_cmp(&y).is_none();
    (WHEN & LESS != 0) & (x < y) | (WHEN & EQUAL != 0) & (x == y) | (WHEN & GREATER != 0) & (x > y) | unordered
}

/// Evaluates an expression with the constant `$WHEN` standing for a condition.
macro_rules! with_condition {
    ($condition:expr, $WHEN:ident => $body:expr) => { with_condition!($condition, $WHEN => $body; 1 2 3 4 5 6) };
    ($condition:expr, $WHEN:ident => $body:expr; $($value:literal)*) => {
        match $condition {
            $($value => {
                const $WHEN: Condition = $value;
                $body
            })*
            other => unreachable!("no instruction has the condition {other}"),
        }
    };
}
pub(super) use with_condition;

/// Compares `a` with `b` or a constant.
pub struct Branch<T, const WHEN: Condition, const CONSTANT: bool>(T);

impl<T: Scalar + PartialOrd, const WHEN: Condition, const CONSTANT: bool> Meaning for Branch<T, WHEN, CONSTANT> {
    #[inline(always)]
    fn run<Next: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
        let taken = holds::<T, WHEN>(fp.get(ip.a), operand::<T, CONSTANT>(ip, fp, ip.b));
        if taken { jump(vm, ip, fp, fuel) } else { next::<Next>(vm, ip, fp, fuel) }
    }
}

/// The handlers of a branch, for a second operand in a slot and for a constant one. References
/// compare as `int`s.
pub fn handlers(ty: Type, condition: Condition) -> [Handler; 2] {
    fn of<T: Scalar + PartialOrd, const WHEN: Condition>() -> [Handler; 2] {
        [handler::<Branch<T, WHEN, false>>, handler::<Branch<T, WHEN, true>>]
    }
    match ty {
        Type::Float => with_condition!(condition, WHEN => of::<f32, WHEN>(); 1 2 3 4 6 9 11 12 13 14),
        Type::Double => with_condition!(condition, WHEN => of::<f64, WHEN>(); 1 2 3 4 6 9 11 12 13 14),
        Type::Long => with_condition!(condition, WHEN => of::<i64, WHEN>()),
        _ => with_condition!(condition, WHEN => of::<i32, WHEN>()),
    }
}

/// `b` jumps follow, for the keys from `d` up, and then one for the default. `a` holds the key.
pub fn table_switch(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let case = fp.get::<u32>(ip.a).wrapping_sub(ip.d).min(ip.b);
    jump(vm, ip.offset(1 + case as isize), fp, fuel)
}

/// `b` jumps follow, sorted by the key in their `d`, and then one for the default.
pub fn lookup_switch(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    let (key, case) = (fp.get::<i32>(ip.a), |index: u32| ip.offset(1 + index as isize));
    let (mut low, mut count) = (0, ip.b);
    // A binary search, and then a scan of a few keys, which the processor can compare all at once.
    while count > 8 {
        let middle = low + count / 2;
        low = select_unpredictable(case(middle).d as i32 <= key, middle, low);
        count -= count / 2;
    }
    let found =
        (low..low + count).fold(ip.b, |found, index| select_unpredictable(case(index).d as i32 == key, index, found));
    jump(vm, case(found), fp, fuel)
}
