//! The inner loops of `BigInteger`, whose magnitudes are `int[]`s with the most significant word first.

use super::{or_decline, per_element, span};
use crate::runtime::*;

pub const BIG_INTEGER: &[Native] = &[
    Native::intrinsic("implMultiplyToLen([II[II[I)[I", |vm, args| or_decline(multiply(vm, args, 2, 4)))
        .worth(|_, args| product_work(args.int(1), args.int(3))),
    Native::intrinsic("implSquareToLen([II[II)[I", |vm, args| or_decline(multiply(vm, args, 0, 2)))
        .worth(|_, args| product_work(args.int(1), args.int(1))),
    Native::intrinsic("implMulAdd([I[IIII)I", |vm, args| or_decline(multiply_add(vm, args))).worth(per_element::<3>),
    Native::intrinsic("shiftLeftImplWorker([I[IIII)V", |vm, args| or_decline(shift(vm, args, true)))
        .worth(per_element::<4>),
    Native::intrinsic("shiftRightImplWorker([I[IIII)V", |vm, args| or_decline(shift(vm, args, false)))
        .worth(per_element::<4>),
];

fn product_work(left: i32, right: i32) -> u64 {
    20 + (left.max(0) as u64 * right.max(0) as u64).min(1 << 40)
}

fn read(vm: &State, array: Ref, start: i32, count: i32) -> Option<Vec<u32>> {
    Some(
        vm.heap.memory.0[span(vm, array, start, count, 4)?]
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect(),
    )
}

fn write(vm: &mut State, array: Ref, start: i32, words: &[u32]) -> Option<()> {
    let place = span(vm, array, start, words.len() as i32, 4)?;
    vm.heap.memory.0[place]
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(words)
        .for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    Some(())
}

/// `sum += words * factor`, giving the carry.
fn add_product(sum: &mut [u32], words: &[u32], factor: u32) -> u32 {
    sum.iter_mut().zip(words).rev().fold(0, |carry, (place, &word)| {
        let total = u64::from(word) * u64::from(factor) + u64::from(*place) + u64::from(carry);
        *place = total as u32;
        (total >> 32) as u32
    })
}

/// Multiplies the array and length in slots 0 and 1 by those from `other` on, into the array in `result`.
fn multiply(vm: &mut State, args: Args, other: u32, result: u32) -> Option<Ref> {
    let (left, right) =
        (read(vm, args.reference(0), 0, args.int(1))?, read(vm, args.reference(other), 0, args.int(other + 1))?);
    let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
    let mut product = vec![0; short.len() + long.len()];
    for (index, &factor) in short.iter().enumerate().rev() {
        product[index] = add_product(&mut product[index + 1..][..long.len()], &long, factor);
    }
    write(vm, args.reference(result), 0, &product).map(|()| args.reference(result))
}

fn multiply_add(vm: &mut State, args: Args) -> Option<u32> {
    let (out, count) = (args.reference(0), args.int(3));
    let start = (vm.heap.length(out) as i32).checked_sub(args.int(2))?.checked_sub(count)?;
    let mut sum = read(vm, out, start, count)?;
    let carry = add_product(&mut sum, &read(vm, args.reference(1), 0, count)?, args.get(4));
    write(vm, out, start, &sum).map(|()| carry)
}

/// Each new word is cut from two neighbours among the first old ones.
fn shift(vm: &mut State, args: Args, left: bool) -> Option<()> {
    let distance = Some(args.get::<u32>(3)).filter(|distance| (1..32).contains(distance))?;
    let old = read(vm, args.reference(1), 0, args.int(4).checked_add(1)?)?;
    let cut = |pair: &[u32]| {
        ((u64::from(pair[0]) << 32 | u64::from(pair[1])) >> if left { 32 - distance } else { distance }) as u32
    };
    write(vm, args.reference(0), args.int(2), &old.windows(2).map(cut).collect::<Vec<_>>())
}
