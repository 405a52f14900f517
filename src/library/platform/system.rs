//! The library's small questions to the operating system, answered alike on every host.

use std::io::{IsTerminal, stderr, stdin, stdout};

use crate::runtime::*;

/// Linux's signals from 1 on, as far as Java programs name them.
const SIGNALS: [&str; 15] =
    ["HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"];

pub const OPERATING_SYSTEM: &[Native] = &[
    Native::leaf("isLinux()Z", |_, _| give(true)),
    Native::leaf("isMacOS()Z", |_, _| give(false)),
    Native::leaf("isWindows()Z", |_, _| give(false)),
];

pub const OS_ENVIRONMENT: &[Native] = &[Native::new("initialize()V", |_, _| give(()))];

pub const TIME_ZONE: &[Native] = &[Native::new("getSystemTimeZoneID", |vm, _| give(vm.new_string("UTC")))];

/// Ctrl-C is for the host to handle.
pub const TERMINATOR: &[Native] = &[Native::new("setup()V", |_, _| give(()))];

/// A program may handle signals, but gets only those that it raises itself.
pub const SIGNAL: &[Native] = &[
    Native::new("findSignal0", |vm, args| {
        let name = vm.text(args.object(0)?);
        give(SIGNALS.iter().position(|known| *known == name).map_or(-1, |index| index as i32 + 1))
    }),
    Native::new("handle0", |_, _| give(0i64)),
    Native::new("raise0", |vm, args| {
        delegate(vm, "jdk/internal/misc/Signal", "dispatch", "(I)V", vec![args.int(0).to_slot()])
    }),
];

/// There is a `System.console()` only when the shell has connected the program to a terminal.
pub const CONSOLE: &[Native] = &[Native::new("ttyStatus", |vm, _| {
    let terminals = [stderr().is_terminal(), stdout().is_terminal(), stdin().is_terminal()];
    give(terminals.iter().fold(0, |bits, &is| bits << 1 | i32::from(is && vm.world.console.streaming)))
})];

/// The terminal is the shell's, so a password is echoed like any other line.
pub const CONSOLE_ECHO: &[Native] = &[Native::new("echo", |_, _| give(true))];

pub const SEED_GENERATOR: &[Native] = &[Native::new("generateSeed", |vm, args| {
    let bytes = vm.heap.bytes_mut(args.object(0)?);
    for piece in bytes.chunks_mut(8) {
        piece.copy_from_slice(&vm.world.entropy.draw().to_le_bytes()[..piece.len()]);
    }
    let work = bytes.len() as u64 / 8;
    vm.charge(work);
    give(())
})];

pub const OBJECT_STREAM_CLASS: &[Native] = &[
    Native::new("initNative", |_, _| give(())),
    Native::new("hasStaticInitializer", |vm, args| {
        give(vm.area.class(vm.mirrored(args.object(0)?)).declared_method("<clinit>", "()V").is_some())
    }),
];

/// The library's way to its default file system names a class of the host's system.
pub const DEFAULT_FILE_SYSTEM: &[Native] = &[Native::new("defaultFileSystem()Ljava/nio/file/FileSystem;", |vm, _| {
    delegate(vm, "sun/nio/fs/DefaultFileSystemProvider", "theFileSystem", "()Ljava/nio/file/FileSystem;", Vec::new())
})];

/// A parallel `Files.lines` would map its file in order to split it.
pub const LINES: &[Native] = &[Native::new("trySplit()Ljava/util/Spliterator;", |_, _| give(Ref::NULL))];

/// With all its switches off, the reader behind `jrt:` reads `/jdk/lib/modules` piece by piece, and does not map it.
pub const IMAGE_READER: &[Native] =
    &[Native::new("isSystemProperty(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Z", |_, _| give(false))];

/// The counters that class loaders and zip files keep for profilers. Nobody reads them here.
pub const PERF: &[Native] = &[Native::new("createLong", |vm, _| {
    delegate(vm, "java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;", vec![8])
})];

fn delegate(vm: &mut State, class: &str, name: &str, descriptor: &str, arguments: Vec<Value>) -> Result<Value> {
    vm.initialized_class(class)?;
    Trap::Call(Upcall::delegate(vm.library_method(class, name, descriptor)?, arguments)).into()
}
