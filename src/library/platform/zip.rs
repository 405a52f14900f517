//! `java.util.zip`: compression and checksums.
//!
//! Most natives come in variants, because bytes are either in an array (the array, an offset and a
//! length) or in a direct buffer (an address and a length). Both take three slots.

use std::ops::Range;

use super::absent::not_provided;
use super::streams::slice;
use crate::runtime::*;

const ARRAY: bool = false;
const BUFFER: bool = true;

const GET_ADLER: Native =
    Native::new("getAdler", |vm, args| give(codec(&mut vm.world.codecs, args.long(0))?.checksum()));
const RESET: Native = Native::new("reset", |vm, args| {
    vm.charge(SETUP_WORK);
    codec(&mut vm.world.codecs, args.long(0))?.reset();
    give(())
});
const END: Native = Native::new("end", |vm, args| {
    vm.world.codecs.remove(args.long(0));
    give(())
});
const NO_DICTIONARY: NativeFn = |_, _| not_provided("java/lang/UnsupportedOperationException", "preset dictionaries");
/// The instructions that clearing a codec's tables is worth.
const SETUP_WORK: u64 = 10_000;

pub const INFLATER: &[Native] = &[
    Native::new("init", |vm, args| add(vm, Codec::inflater(args.get(0)))),
    Native::new("inflateBytesBytes", inflate::<ARRAY, ARRAY>),
    Native::new("inflateBytesBuffer", inflate::<ARRAY, BUFFER>),
    Native::new("inflateBufferBytes", inflate::<BUFFER, ARRAY>),
    Native::new("inflateBufferBuffer", inflate::<BUFFER, BUFFER>),
    Native::new("setDictionary", NO_DICTIONARY),
    Native::new("setDictionaryBuffer", NO_DICTIONARY),
    GET_ADLER,
    RESET,
    END,
];

pub const DEFLATER: &[Native] = &[
    Native::new("init", |vm, args| add(vm, Codec::deflater(args.int(0), args.int(1), args.get(2)))),
    Native::new("deflateBytesBytes", deflate::<ARRAY, ARRAY>),
    Native::new("deflateBytesBuffer", deflate::<ARRAY, BUFFER>),
    Native::new("deflateBufferBytes", deflate::<BUFFER, ARRAY>),
    Native::new("deflateBufferBuffer", deflate::<BUFFER, BUFFER>),
    Native::new("setDictionary", NO_DICTIONARY),
    Native::new("setDictionaryBuffer", NO_DICTIONARY),
    GET_ADLER,
    RESET,
    END,
];

pub const CRC32: &[Native] = &[
    Native::leaf("update", |_, args| give(crc32(args.get(0), &[args.int(1) as u8]))),
    Native::new("updateBytes0", |vm, args| sum(vm, args, ARRAY, crc32)),
    Native::new("updateByteBuffer0", |vm, args| sum(vm, args, BUFFER, crc32)),
];

pub const ADLER32: &[Native] = &[
    Native::leaf("update", |_, args| give(adler32(args.get(0), &[args.int(1) as u8]))),
    Native::new("updateBytes", |vm, args| sum(vm, args, ARRAY, adler32)),
    Native::new("updateByteBuffer", |vm, args| sum(vm, args, BUFFER, adler32)),
];

/// Some bytes of an array or, without one, of the memory outside the heap.
struct Region(Option<Ref>, Range<usize>);

impl Region {
    fn at(vm: &State, args: Args, slot: u32, direct: bool) -> Result<Region> {
        if direct {
            return Region::direct(vm, args.long(slot), args.int(slot + 2));
        }
        slice(vm, args, slot).map(|(array, range)| Region(Some(array), range))
    }

    fn direct(vm: &State, address: i64, length: i32) -> Result<Region> {
        let range = address as usize..(address as usize).wrapping_add(length as usize);
        match vm.world.native_memory.memory.0.get(range.clone()) {
            Some(_) => Ok(Region(None, range)),
            None => raise("java/lang/InternalError", "a buffer lies outside the VM's memory"),
        }
    }

    fn bytes<'a>(self, heap: &'a Heap, outside: &'a Memory) -> &'a [u8] {
        &self.0.map_or(&outside.0[..], |array| heap.bytes(array))[self.1]
    }

    fn fill(self, vm: &mut State, bytes: &[u8]) {
        let whole = self.0.map_or(&mut vm.world.native_memory.memory.0[..], |array| vm.heap.bytes_mut(array));
        whole[self.1][..bytes.len()].copy_from_slice(bytes);
    }
}

fn add(vm: &mut State, codec: Codec) -> Result<Value> {
    vm.charge(SETUP_WORK);
    let too_many =
        || raise("java/lang/OutOfMemoryError", "too many Inflaters and Deflaters are open: close each after use");
    vm.world.codecs.add(codec).map_or_else(too_many, give)
}

fn codec(codecs: &mut Codecs, number: i64) -> Result<&mut Codec> {
    codecs.get(number).map_or_else(null_pointer, Ok)
}

fn run(vm: &mut State, args: Args, [direct_in, direct_out]: [bool; 2], flush: i32) -> Result<Progress> {
    let (input, output) = (Region::at(vm, args, 3, direct_in)?, Region::at(vm, args, 6, direct_out)?);
    let input = input.bytes(&vm.heap, &vm.world.native_memory.memory);
    let mut made = vec![0; output.1.len()];
    let progress = codec(&mut vm.world.codecs, args.long(1))?.run(input, &mut made, flush);
    output.fill(vm, &made[..progress.written]);
    vm.charge((4 * progress.read + progress.written + made.len() / 64) as u64);
    Ok(progress)
}

fn pack(progress: Progress) -> Result<Value> {
    give(progress.read as i64 | (progress.written as i64) << 31 | i64::from(progress.finished) << 62)
}

fn inflate<const IN: bool, const OUT: bool>(vm: &mut State, args: Args) -> Result<Value> {
    let progress = run(vm, args, [IN, OUT], 0)?;
    if !progress.failed {
        return pack(progress);
    }
    vm.set_field(args.reference(0), "inputConsumed", progress.read as i32);
    vm.set_field(args.reference(0), "outputConsumed", progress.written as i32);
    raise("java/util/zip/DataFormatException", "invalid compressed data")
}

fn deflate<const IN: bool, const OUT: bool>(vm: &mut State, args: Args) -> Result<Value> {
    // The lowest bit asks for a change of settings: the next two are the strategy, and the rest the level.
    let (flush, settings) = (args.int(9), args.int(10));
    if settings & 1 != 0 {
        codec(&mut vm.world.codecs, args.long(1))?.configure(settings >> 3, settings >> 1 & 3);
    }
    pack(run(vm, args, [IN, OUT], flush)?)
}

fn sum(vm: &mut State, args: Args, direct: bool, update: fn(u32, &[u8]) -> u32) -> Result<Value> {
    let region = match direct {
        BUFFER => Region::direct(vm, args.long(1).wrapping_add(args.int(3).into()), args.int(4))?,
        ARRAY => Region::at(vm, args, 1, ARRAY)?,
    };
    vm.charge(region.1.len() as u64 / 8);
    give(update(args.get(0), region.bytes(&vm.heap, &vm.world.native_memory.memory)))
}

fn crc32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far);
    hasher.update(bytes);
    hasher.finalize()
}

fn adler32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut hasher = adler2::Adler32::from_checksum(so_far);
    hasher.write_slice(bytes);
    hasher.checksum()
}
