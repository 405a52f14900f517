//! `jdk.internal.jvmlab.Disk`: the operations on paths. Like system calls, they answer a failure with
//! a negative code, because `java.io` and `java.nio.file` report it in different ways.

use crate::runtime::*;

/// A new file or directory counts as this many bytes of output.
const ENTRY_BYTES: u64 = 128;
/// The instructions that an operation on a path is worth, besides its length.
const PATH_WORK: u64 = 200;

pub const NATIVES: &[Native] = &[
    Native::new("open", |vm, args| {
        let path = path(vm, args, 0)?;
        give(open(vm, &path, Access(args.int(1)), args.get(2))?.unwrap_or_else(FileError::code))
    }),
    Native::new("status", status),
    Native::new("list", list),
    Native::new("createDirectory", |vm, args| {
        let (path, now) = (path(vm, args, 0)?, now(vm));
        if vm.world.files.status(&path, false).is_err() {
            spend(vm, ENTRY_BYTES)?;
        }
        code(vm.world.files.create_directory(&path, args.get(1), now))
    }),
    Native::new("remove", |vm, args| {
        let (path, now) = (path(vm, args, 0)?, now(vm));
        code(vm.world.files.remove(&path, now))
    }),
    Native::new("rename", |vm, args| {
        let (from, to, now) = (path(vm, args, 0)?, path(vm, args, 1)?, now(vm));
        code(vm.world.files.rename(&from, &to, now))
    }),
    Native::new("setModified", |vm, args| {
        let path = path(vm, args, 0)?;
        code(vm.world.files.set_modified(&path, args.long(1)))
    }),
    Native::new("setMode", |vm, args| {
        let path = path(vm, args, 0)?;
        code(vm.world.files.set_mode(&path, args.get(1)))
    }),
    Native::new("canonical", |vm, args| {
        let path = path(vm, args, 0)?;
        give(vm.new_string(&vm.world.files.canonical(&path)))
    }),
    Native::new("reason", |vm, args| give(vm.new_string(&FileError::from_code(args.int(0)).to_string()))),
];

/// The virtual time, in nanoseconds since 1970.
pub fn now(vm: &State) -> i64 {
    EPOCH.saturating_add(vm.now()).min(i64::MAX as u64) as i64
}

/// Counts bytes against the limit on output, and ends the run if they do not fit.
pub fn spend(vm: &mut State, bytes: u64) -> Result<()> {
    if vm.admit_output(bytes as usize) as u64 == bytes {
        Ok(())
    } else {
        Trap::End(Ending::Limit(Limit::Output)).into()
    }
}

pub fn path(vm: &mut State, args: Args, slot: u32) -> Result<String> {
    let path = vm.text(args.object(slot)?);
    // Each `..` looks at all that comes before it.
    vm.charge(PATH_WORK + (path.len() * (1 + path.matches("..").count())) as u64);
    Ok(path)
}

pub fn open(vm: &mut State, path: &str, access: Access, mode: u32) -> Result<FileResult<i32>> {
    if access.has(Access::CREATE) && vm.world.files.status(path, false).is_err() {
        spend(vm, ENTRY_BYTES)?;
    }
    let now = now(vm);
    Ok(vm.world.files.open(path, access, mode, now))
}

fn code(outcome: FileResult<()>) -> Result<Value> {
    give(outcome.map_or_else(FileError::code, |()| 0))
}

fn status(vm: &mut State, args: Args) -> Result<Value> {
    let (path, answer) = (path(vm, args, 0)?, args.object(2)?);
    code(vm.world.files.status(&path, args.get(1)).map(|status| {
        vm.set_field(answer, "kind", status.kind as i32);
        vm.set_field(answer, "size", status.size as i64);
        vm.set_field(answer, "modified", status.modified);
        vm.set_field(answer, "mode", status.mode);
    }))
}

fn list(vm: &mut State, args: Args) -> Result<Value> {
    let path = vm.text(args.object(0)?);
    let Ok(names) = vm.world.files.list(&path) else { return give(Ref::NULL) };
    let size: usize = names.iter().map(|name| 64 + 2 * name.len()).sum();
    vm.reserve(size)?;
    vm.charge(PATH_WORK + size as u64 / 2);
    give(vm.new_strings(&names))
}
