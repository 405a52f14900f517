//! Strings: a `byte[]` of Latin-1 or of UTF-16.

use super::{or_decline, per_array, per_element, span};
use crate::runtime::*;

pub const STRING: &[Native] = &[
    Native::new("intern", intern).worth(|vm, args| vm.coded(args.reference(0)).0.len() as u64 / 4),
    Native::intrinsic("charAt(I)C", |vm, args| {
        let index = args.get::<u32>(1) as usize;
        or_decline(match vm.coded(args.reference(0)) {
            (bytes, false) => bytes.get(index).map(|&byte| byte.into()),
            (bytes, true) => bytes.as_chunks().0.get(index).map(|&pair| u16::from_le_bytes(pair)),
        })
    }),
    Native::intrinsic("length()I", |vm, args| {
        let (bytes, wide) = vm.coded(args.reference(0));
        give(bytes.len() as u32 >> u8::from(wide))
    }),
];

pub const LATIN1: &[Native] = &[
    Native::intrinsic("equals([B[B)Z", |vm, args| {
        or_decline(bytes(vm, args, 0).zip(bytes(vm, args, 1)).map(|(a, b)| a == b))
    })
    .worth(per_array::<0>),
    Native::intrinsic("compareTo([B[B)I", |vm, args| or_decline(compare(vm, args))).worth(per_array::<0>),
    // A search is charged by how far it gets, so that a scan of a long text costs no more than its length.
    Native::intrinsic("indexOfChar([BIII)I", |vm, args| or_decline(find_char(vm, args).map(|found| found.0)))
        .worth(|vm, args| find_char(vm, args).map_or(0, |found| found.1)),
    Native::intrinsic("indexOf([BI[BII)I", |vm, args| or_decline(find_text(vm, args).map(|found| found.0)))
        .worth(|vm, args| find_text(vm, args).map_or(0, |found| found.1)),
    Native::intrinsic("inflate([BI[CII)V", INFLATE).worth(per_element::<4>),
    Native::intrinsic("inflate([BI[BII)V", INFLATE).worth(per_element::<4>),
];

pub const UTF16: &[Native] = &[
    Native::intrinsic("compress([CI[BII)I", COMPRESS).worth(per_element::<4>),
    Native::intrinsic("compress([BI[BII)I", COMPRESS).worth(per_element::<4>),
];

pub const CODING: &[Native] = &[
    Native::intrinsic("countPositives([BII)I", |vm, args| or_decline(count_positives(vm, args)))
        .worth(|vm, args| 4 + u64::from(count_positives(vm, args).unwrap_or(0)) / 2),
    Native::intrinsic("implEncodeAsciiArray([CI[BII)I", ENCODE_ASCII).worth(per_element::<4>),
];

pub const DIGITS: &[Native] = &[
    Native::intrinsic("uncheckedGetCharsLatin1(II[B)I", |vm, args| or_decline(digits(vm, args.int(0).into(), args, 1))),
    Native::intrinsic("uncheckedGetCharsLatin1(JI[B)I", |vm, args| or_decline(digits(vm, args.long(0), args, 2))),
    Native::intrinsic("stringSize(I)I", |_, args| give(decimal_length(args.int(0).into()))),
    Native::intrinsic("stringSize(J)I", |_, args| give(decimal_length(args.long(0)))),
];

const INFLATE: NativeFn =
    |vm, args| or_decline(recode::<i8, u16>(vm, args, |byte| Some(u16::from(byte as u8))).map(drop));
const COMPRESS: NativeFn =
    |vm, args| or_decline(recode::<u16, i8>(vm, args, |unit| u8::try_from(unit).ok().map(|it| it as i8)));
const ENCODE_ASCII: NativeFn = |vm, args| or_decline(recode::<u16, i8>(vm, args, |unit| i8::try_from(unit).ok()));

fn intern(vm: &mut State, args: Args) -> Result<Value> {
    let handle = vm.intern_object(args.reference(0));
    give(vm.heap.held(handle))
}

fn bytes(vm: &State, args: Args, slot: u32) -> Option<&[u8]> {
    args.reference(slot).non_null().map(|array| vm.heap.bytes(array))
}

fn compare(vm: &State, args: Args) -> Option<i32> {
    let (left, right) = (bytes(vm, args, 0)?, bytes(vm, args, 1)?);
    let difference = left.iter().zip(right).find(|(a, b)| a != b).map(|(&a, &b)| i32::from(a) - i32::from(b));
    Some(difference.unwrap_or(left.len() as i32 - right.len() as i32))
}

/// The index in the whole text, or -1, and the work of having searched `part`, which begins at `start`.
fn outcome(position: Option<usize>, start: i32, part: &[u8]) -> (i32, u64) {
    (position.map_or(-1, |position| start + position as i32), 4 + position.unwrap_or(part.len()) as u64 / 2)
}

fn find_char(vm: &State, args: Args) -> Option<(i32, u64)> {
    let part = bytes(vm, args, 0)?.get(args.int(2) as usize..args.int(3).max(args.int(2)) as usize)?;
    Some(outcome(memchr::memchr(args.int(1) as u8, part), args.int(2), part))
}

fn find_text(vm: &State, args: Args) -> Option<(i32, u64)> {
    let part = bytes(vm, args, 0)?.get(args.int(4) as usize..args.int(1).max(args.int(4)) as usize)?;
    let wanted = bytes(vm, args, 2)?.get(..args.int(3) as usize).filter(|wanted| !wanted.is_empty())?;
    Some(outcome(memchr::memmem::find(part, wanted), args.int(4), part))
}

fn count_positives(vm: &State, args: Args) -> Option<u32> {
    let part = &vm.heap.memory.0[span(vm, args.reference(0), args.int(1), args.int(2), 1)?];
    Some(if part.is_ascii() { part.len() } else { part.iter().take_while(|byte| byte.is_ascii()).count() } as u32)
}

/// Converts units from a source and an index to a target and an index, until `convert` refuses one or
/// the count is reached, and returns how many it did.
fn recode<From: Scalar, To: Scalar>(vm: &mut State, args: Args, convert: impl Fn(From) -> Option<To>) -> Option<u32> {
    let source = span(vm, args.reference(0), args.int(1), args.int(4), From::SIZE)?;
    let target = span(vm, args.reference(2), args.int(3), args.int(4), To::SIZE)?;
    let memory = &mut vm.heap.memory;
    let pairs = source.step_by(From::SIZE).zip(target.step_by(To::SIZE));
    Some(pairs.map_while(|(from, to)| convert(memory.read(from)).map(|unit| memory.write(to, unit))).count() as u32)
}

fn decimal_length(number: i64) -> u32 {
    number.unsigned_abs().checked_ilog10().unwrap_or(0) + 1 + u32::from(number < 0)
}

/// Writes a number so that it ends at the index in `slot`, into the array after that, and returns its start.
fn digits(vm: &mut State, number: i64, args: Args, slot: u32) -> Option<i32> {
    let start = args.int(slot).checked_sub_unsigned(decimal_length(number))?;
    let place = span(vm, args.reference(slot + 1), start, decimal_length(number) as i32, 1)?;
    let mut rest = number.unsigned_abs();
    for byte in vm.heap.memory.0[place].iter_mut().rev() {
        *byte = if rest == 0 && number < 0 { b'-' } else { b'0' + (rest % 10) as u8 };
        rest /= 10;
    }
    Some(start)
}
