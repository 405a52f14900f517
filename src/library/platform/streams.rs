//! Reading and writing through a `FileDescriptor`: the natives of the three file classes of
//! `java.io`, and the same functions for channels. The console is three of those descriptors.

use std::ops::Range;

use super::disk::{self, now, spend};
use crate::runtime::*;

const CLOSED: i32 = -1;
/// The instructions that a read or a write is worth, besides its bytes.
const CALL_WORK: u64 = 50;

pub const DESCRIPTOR: &[Native] = &[
    Native::leaf("getHandle", |_, _| give(-1i64)),
    Native::leaf("getAppend", |_, _| give(false)),
    Native::new("close0", close),
    Native::new("sync0", |vm, args| {
        number(vm, args).map_or_else(|_| raise("java/io/SyncFailedException", "sync failed"), |_| give(()))
    }),
];

/// A forgotten file stays open until the run ends, which saves starting the cleaner's thread.
pub const CLEANABLE: &[Native] = &[Native::leaf("register(Ljava/io/FileDescriptor;)V", |_, _| give(()))];

pub const INPUT: &[Native] = &[
    Native::new("open0", |vm, args| open(vm, args, Access::READ)),
    Native::new("read0", read_byte),
    Native::new("readBytes", read_bytes),
    Native::new("length0", length),
    Native::new("position0", position),
    Native::new("skip0", skip),
    Native::new("available0", available),
    Native::new("isRegularFile0", |vm, args| {
        give(number(vm, args).is_ok_and(|it| vm.world.files.device(it).is_none()))
    }),
];

pub const OUTPUT: &[Native] = &[
    Native::new("open0", |vm, args| {
        open(vm, args, Access::WRITE | Access::CREATE | if args.get(2) { Access::APPEND } else { Access::TRUNCATE })
    }),
    Native::new("write", write_byte),
    Native::new("writeBytes", write_bytes),
];

pub const RANDOM_ACCESS: &[Native] = &[
    Native::new("open0", |vm, args| {
        const O_RDWR: i32 = 2;
        open(vm, args, Access::READ | if args.int(2) & O_RDWR != 0 { Access::WRITE | Access::CREATE } else { 0 })
    }),
    Native::new("read0", read_byte),
    Native::new("readBytes0", read_bytes),
    Native::new("write0", write_byte),
    Native::new("writeBytes0", write_bytes),
    Native::new("getFilePointer", position),
    Native::new("seek0", seek),
    Native::new("length0", length),
    Native::new("setLength0", set_length),
];

pub const CHANNEL: &[Native] = &[
    Native::new("read", read_bytes),
    Native::new("write", write_bytes),
    Native::new("available", available),
    Native::new("position", position),
    Native::new("seek", seek),
    Native::new("length", length),
    Native::new("setLength", set_length),
];

/// The first argument, or the descriptor of the stream that it is.
fn descriptor(vm: &State, args: Args) -> Result<Ref> {
    let object = args.object(0)?;
    if &*vm.class_of(object).name == "java/io/FileDescriptor" {
        return Ok(object);
    }
    vm.field::<Ref>(object, "fd").non_null().map_or_else(null_pointer, Ok)
}

fn number(vm: &State, args: Args) -> Result<i32> {
    match vm.field(descriptor(vm, args)?, "fd") {
        CLOSED => raise("java/io/IOException", "Stream Closed"),
        number => Ok(number),
    }
}

fn checked<T>(outcome: FileResult<T>) -> Result<T> {
    outcome.or_else(|error| raise("java/io/IOException", error.to_string()))
}

fn open(vm: &mut State, args: Args, access: i32) -> Result<Value> {
    let (descriptor, path) = (descriptor(vm, args)?, disk::path(vm, args, 1)?);
    match disk::open(vm, &path, Access(access), 0o666)? {
        Ok(number) => {
            vm.set_field(descriptor, "fd", number);
            vm.set_field(descriptor, "append", Access(access).has(Access::APPEND));
            give(())
        }
        Err(error) => raise("java/io/FileNotFoundException", format!("{path} ({error})")),
    }
}

fn close(vm: &mut State, args: Args) -> Result<Value> {
    let descriptor = descriptor(vm, args)?;
    let number = vm.field(descriptor, "fd");
    vm.world.files.close(number);
    vm.set_field(descriptor, "fd", CLOSED);
    give(())
}

/// The array in `slot`, and the part of it that the next two slots give as offset and length.
pub fn slice(vm: &State, args: Args, slot: u32) -> Result<(Ref, Range<usize>)> {
    let (array, offset, length) = (args.object(slot)?, args.int(slot + 1), args.int(slot + 2));
    if offset < 0 || length < 0 || offset as usize + length as usize > vm.heap.length(array) {
        return Trap::Raise("java/lang/IndexOutOfBoundsException", None).into();
    }
    Ok((array, offset as usize..offset as usize + length as usize))
}

fn read(world: &mut World, number: i32, buffer: &mut [u8]) -> Result<usize> {
    if world.files.device(number) != Some(Device::Input) {
        return checked(world.files.read(number, buffer));
    }
    let Some(bytes) = world.console.read(buffer.len()) else { return Trap::Input.into() };
    buffer[..bytes.len()].copy_from_slice(bytes);
    Ok(bytes.len())
}

fn read_byte(vm: &mut State, args: Args) -> Result<Value> {
    let (number, mut byte) = (number(vm, args)?, [0]);
    let count = read(&mut vm.world, number, &mut byte)?;
    vm.charge(CALL_WORK);
    give(if count == 0 { -1 } else { i32::from(byte[0]) })
}

fn read_bytes(vm: &mut State, args: Args) -> Result<Value> {
    let (array, range) = slice(vm, args, 1)?;
    if range.is_empty() {
        return give(0);
    }
    let number = number(vm, args)?;
    let count = read(&mut vm.world, number, &mut vm.heap.bytes_mut(array)[range])?;
    vm.charge(CALL_WORK + count as u64 / 8);
    give(if count == 0 { -1 } else { count as i32 })
}

/// Writes as much as the limit on output allows, and ends the run if that is not all.
fn write(vm: &mut State, args: Args, bytes: &[u8]) -> Result<Value> {
    let number = number(vm, args)?;
    vm.charge(CALL_WORK);
    spend(vm, checked(vm.world.files.gap(number))?)?;
    let (allowed, now) = (&bytes[..vm.admit_output(bytes.len())], now(vm));
    checked(match vm.world.files.device(number) {
        Some(Device::Output(stream)) => vm.world.console.write(stream, allowed).map_err(FileError::from),
        _ => vm.world.files.write(number, allowed, now),
    })?;
    if allowed.len() < bytes.len() { Trap::End(Ending::Limit(Limit::Output)).into() } else { give(()) }
}

fn write_byte(vm: &mut State, args: Args) -> Result<Value> {
    write(vm, args, &[args.int(1) as u8])
}

fn write_bytes(vm: &mut State, args: Args) -> Result<Value> {
    let (array, range) = slice(vm, args, 1)?;
    let bytes = vm.heap.bytes(array)[range].to_vec();
    if bytes.is_empty() { give(()) } else { write(vm, args, &bytes) }
}

fn length(vm: &mut State, args: Args) -> Result<Value> {
    let number = number(vm, args)?;
    give(checked(vm.world.files.size(number))? as i64)
}

fn set_length(vm: &mut State, args: Args) -> Result<Value> {
    let (number, now) = (number(vm, args)?, now(vm));
    let size = checked(u64::try_from(args.long(1)).map_err(|_| FileError::Invalid))?;
    vm.charge(CALL_WORK);
    spend(vm, size.saturating_sub(checked(vm.world.files.size(number))?))?;
    give(checked(vm.world.files.resize(number, size, now))?)
}

fn position(vm: &mut State, args: Args) -> Result<Value> {
    let number = number(vm, args)?;
    let is_pipe = vm.world.files.device(number).is_some_and(|device| device != Device::Null);
    give(checked(if is_pipe { Err(FileError::IllegalSeek) } else { vm.world.files.position(number) })? as i64)
}

fn seek(vm: &mut State, args: Args) -> Result<Value> {
    let number = number(vm, args)?;
    give(checked(vm.world.files.seek(number, args.long(1) as u64))?)
}

fn skip(vm: &mut State, args: Args) -> Result<Value> {
    let number = number(vm, args)?;
    let target = (checked(vm.world.files.position(number))? as i64).checked_add(args.long(1)).filter(|&it| it >= 0);
    checked(target.ok_or(FileError::Invalid).and_then(|target| vm.world.files.seek(number, target as u64)))?;
    give(args.long(1))
}

fn available(vm: &mut State, args: Args) -> Result<Value> {
    let (number, files) = (number(vm, args)?, &vm.world.files);
    let count = match files.device(number) {
        Some(Device::Input) => vm.world.console.available() as u64,
        _ => checked(files.size(number))?.saturating_sub(checked(files.position(number))?),
    };
    give(count.min(i32::MAX as u64) as i32)
}
