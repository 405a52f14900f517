//! Rust versions of the library's hottest small methods.
//!
//! Each gives exactly the bytecode's result, and declines any call that would throw. The bytecode
//! runs then, as it does when its class is watched.

mod arrays;
mod big_integer;
mod math;
mod strings;

use crate::runtime::*;

pub fn of(class_name: &str) -> Option<&'static [Native]> {
    Some(match class_name {
        "java/lang/Integer" => math::INTEGER,
        "java/lang/Long" => math::LONG,
        "java/lang/Math" => math::MATH,
        "java/lang/StrictMath" => math::STRICT_MATH,
        "java/lang/String" => strings::STRING,
        "java/lang/StringCoding" => strings::CODING,
        "java/lang/StringLatin1" => strings::LATIN1,
        "java/lang/StringUTF16" => strings::UTF16,
        "java/math/BigInteger" => big_integer::BIG_INTEGER,
        "java/util/Arrays" => arrays::ARRAYS,
        "java/util/Objects" | "jdk/internal/util/Preconditions" => arrays::CHECK_INDEX,
        "jdk/internal/util/ArraysSupport" => arrays::SUPPORT,
        "jdk/internal/util/DecimalDigits" => strings::DIGITS,
        _ => return None,
    })
}

/// The result, or else the bytecode's turn.
#[inline(always)]
fn or_decline<T: Scalar>(result: Option<T>) -> Result<Value> {
    result.map_or_else(declined, give)
}

#[cold]
fn declined() -> Result<Value> {
    Trap::Bytecode.into()
}

/// The addresses of `count` elements of `size` bytes from index `start` on, if the array has them.
/// A `byte[]` may hold wider units, as a UTF-16 string's does.
fn span(vm: &State, array: Ref, start: i32, count: i32, size: usize) -> Option<std::ops::Range<usize>> {
    let (start, count) = (usize::try_from(start).ok()? * size, usize::try_from(count).ok()? * size);
    let capacity = vm.heap.length(array) * vm.class_of(array.non_null()?).element()?.size();
    let first = array.address() + ELEMENTS + start;
    (start + count <= capacity).then_some(first..first + count)
}

/// The work of a loop over as many elements as the argument in `SLOT` says, several at a time.
fn per_element<const SLOT: u32>(_: &State, args: Args) -> u64 {
    4 + args.int(SLOT).max(0) as u64 / 2
}

/// The same, over the whole array in `SLOT`.
fn per_array<const SLOT: u32>(vm: &State, args: Args) -> u64 {
    4 + vm.heap.length(args.reference(SLOT)) as u64 / 2
}
