//! Superinstructions. Jumping to the next handler costs more than most ops do, so an op of a common
//! kind that is followed by another gets a handler that runs both.
//!
//! Nothing else changes: both ops keep their operands, control can still arrive at the second, and
//! either can stop.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::arithmetic::*;
use super::branches::{Branch, EQUAL, GREATER, LESS};
use super::calls::{InvokeEmpty, InvokeExpected, InvokeFixed, InvokeStatic, Return};
use super::dispatch::{Jump, Meaning, Tick, handler};
use super::loops::{ARRAY_LENGTH, CONSTANT, Repeat, SLOT};
use super::moves::*;
use super::objects::*;
use crate::runtime::{Code, Exit, Fp, Handler, Ip, State};

fn pair<First: Meaning, Second: Meaning>(vm: &mut State, ip: Ip, fp: Fp, fuel: i64) -> Exit {
    First::run::<Second>(vm, ip, fp, fuel)
}

/// `KINDS` lists the handlers of the kinds that can come first, and then of those that only end a
/// pair. `PAIRS` has a row for each of the former, and a column for each of all.
macro_rules! pairs {
    ([$($first:ty),* $(,)?] [$($last:ty),* $(,)?]) => { pairs!(@ [$($first),*] [$($first,)* $($last),*]); };
    (@ [$($first:ty),*] $all:tt) => {
        static KINDS: &[Handler] = pairs!(@kinds $all);
        static PAIRS: &[&[Handler]] = &[$(pairs!(@row $first, $all)),*];
    };
    (@kinds [$($kind:ty),*]) => { &[$(handler::<$kind>),*] };
    (@row $first:ty, [$($second:ty),*]) => { &[$(pair::<$first, $second>),*] };
}

const UNEQUAL: u8 = LESS | GREATER;
const AT_LEAST: u8 = EQUAL | GREATER;
const AT_MOST: u8 = LESS | EQUAL;

#[cfg(not(debug_assertions))]
pairs!([
    Tick, Move, MoveTwo, MoveConstant, NewObject, CheckCast, InstanceOf,
    GetField<i32>, GetField<i64>, PutField<i32>, PutField<i64>, GetStatic<i32>,
    Load<i32, false>, Load<i64, false>, Load<i8, false>, Store<i32, false>,
    Iadd<false>, Iadd<true>, Isub<false>, Isub<true>, Imul<false>, Imul<true>, Iand<false>, Iand<true>, Ixor<false>,
    Ishl<true>, Ishr<true>, Iushr<true>, Ladd<false>, Ladd<true>, Lmul<true>, Lushr<true>, Lxor<false>, I2l, L2i,
    Dadd<false>, Dsub<false>, Dmul<false>,
    Branch<i32, EQUAL, true>, Branch<i32, UNEQUAL, true>, Branch<i32, UNEQUAL, false>, Branch<i32, AT_LEAST, false>,
    InvokeEmpty,
] [
    Branch<i32, EQUAL, false>, Branch<i32, LESS, false>, Branch<i32, GREATER, false>, Branch<i32, AT_MOST, false>,
    Branch<i32, LESS, true>, Branch<i32, GREATER, true>, Branch<i32, AT_MOST, true>, Branch<i32, AT_LEAST, true>,
    Jump, Repeat<LESS, SLOT, true>, Repeat<LESS, CONSTANT, true>, Repeat<LESS, ARRAY_LENGTH, true>,
    Return<(), false>, Return<i32, false>, Store<i32, true>, Store<i64, false>,
    InvokeStatic<0>, InvokeStatic<1>, InvokeStatic<2>, InvokeFixed<0>, InvokeFixed<1>, InvokeFixed<2>,
    InvokeExpected<0>, InvokeExpected<1>, InvokeExpected<2>,
]);

// The full table takes long to compile, so a development build has a sample of it.
#[cfg(debug_assertions)]
pairs!([Tick, Move, GetField<i32>, Iadd<true>, Branch<i32, AT_LEAST, false>, Branch<i32, UNEQUAL, true>, InvokeEmpty] [
    Branch<i32, AT_MOST, true>, Jump, Return<i32, false>, InvokeStatic<1>, InvokeFixed<1>, InvokeExpected<1>,
    Repeat<LESS, SLOT, true>, Repeat<LESS, CONSTANT, true>, Repeat<LESS, ARRAY_LENGTH, true>,
]);

static KIND_OF: LazyLock<FxHashMap<usize, u8>> =
    LazyLock::new(|| KINDS.iter().map(|&it| it as usize).zip(0..).collect());

/// The number of a handler's kind, if it takes part in pairs.
pub fn kind(handler: Handler) -> Option<u8> {
    KIND_OF.get(&(handler as usize)).copied()
}

/// Gives op `index` the best handler for it and the op that now follows it.
pub fn join(code: &mut Code, index: usize) {
    let Some(first) = code.kinds[index].map(usize::from) else { return };
    let second = code.kinds.get(index + 1).copied().flatten();
    code.ops[index].handler = PAIRS.get(first).zip(second).map_or(KINDS[first], |(row, second)| row[second as usize]);
}
