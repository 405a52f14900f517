//! `System`, `Runtime` and the library's questions about the VM.

use super::{array, nothing};
use crate::library::platform;
use crate::runtime::*;

/// What a program reads of its platform, which is the same everywhere.
const SETTINGS: &[[&str; 2]] = &[
    ["java.home", "/jdk"],
    ["java.class.path", "/classpath"],
    ["java.io.tmpdir", "/tmp"],
    ["java.library.path", ""],
    ["sun.boot.library.path", "/jdk/lib"],
    ["user.dir", "/work"],
    ["user.home", "/home/user"],
    ["user.name", "user"],
    ["user.language", "en"],
    ["user.country", "US"],
    ["user.timezone", "UTC"],
    ["os.name", "Linux"],
    ["os.arch", "amd64"],
    ["os.version", "6"],
    ["file.separator", "/"],
    ["path.separator", ":"],
    ["line.separator", "\n"],
    ["sun.arch.data.model", "64"],
    ["sun.cpu.endian", "little"],
    ["sun.io.unicode.encoding", "UnicodeLittle"],
    ["java.awt.headless", "true"],
    ["java.vm.name", "jvmlab"],
    ["java.vm.vendor", "jvmlab"],
    ["java.vm.version", env!("CARGO_PKG_VERSION")],
    ["java.vm.info", "interpreted mode"],
    ["java.vm.specification.name", "Java Virtual Machine Specification"],
    ["java.vm.specification.vendor", "Oracle Corporation"],
    ["java.vm.specification.version", "25"],
    ["jdk.debug", "release"],
    // Reflection calls the VM directly, and does not build method handles first.
    ["jdk.reflect.useNativeAccessorOnly", "true"],
];

pub const PROPERTIES: &[Native] = &[
    Native::new("vmProperties", |vm, _| give(vm.new_strings(SETTINGS.as_flattened()))),
    Native::new("platformProperties", platform_properties),
];

pub const SYSTEM: &[Native] = &[
    Native::new("arraycopy", array::copy).worth(array::copy_work),
    Native::leaf("identityHashCode", |vm, args| {
        give(args.reference(0).non_null().map_or(0, |it| vm.identity_hash(it)))
    }),
    Native::new("currentTimeMillis", |vm, _| give((EPOCH.saturating_add(vm.read_clock()) / 1_000_000) as i64)),
    Native::new("nanoTime", |vm, _| give(vm.world.nano_origin.wrapping_add(vm.read_clock()) as i64)),
    Native::new("setIn0", |vm, args| set_stream(vm, "in", args)),
    Native::new("setOut0", |vm, args| set_stream(vm, "out", args)),
    Native::new("setErr0", |vm, args| set_stream(vm, "err", args)),
    Native::new("mapLibraryName", |vm, args| give(vm.new_string(&format!("lib{}.so", vm.text(args.object(0)?))))),
];

pub const RUNTIME: &[Native] = &[
    Native::new("availableProcessors", |_, _| give(4)),
    Native::new("load0(Ljava/lang/Class;Ljava/lang/String;)V", platform::load_library),
    Native::new("loadLibrary0(Ljava/lang/Class;Ljava/lang/String;)V", platform::load_library),
    Native::new("maxMemory", |vm, _| give(vm.limits.heap as i64)),
    Native::new("totalMemory", |vm, _| give(vm.limits.heap as i64)),
    Native::new("freeMemory", |vm, _| give(vm.heap.free().min(vm.limits.heap) as i64)),
    Native::new("gc", |vm, _| {
        vm.collect(0, false);
        vm.charge(100_000);
        give(())
    }),
];

pub const SHUTDOWN: &[Native] =
    &[Native::new("beforeHalt", nothing), Native::new("halt0", |_, args| Trap::End(Ending::Exit(args.int(0))).into())];

pub const VM: &[Native] = &[
    Native::new("initialize", nothing),
    Native::new("getRuntimeArguments", |vm, _| give(vm.new_strings(&[""; 0]))),
    // Past this, the library collects dead direct buffers. The other half of native memory is room for gaps.
    Native::new("maxDirectMemory()J", |vm, _| give(vm.limits.heap as i64 / 2)),
    Native::new("getNanoTimeAdjustment", |vm, args| {
        let nanoseconds = i128::from(EPOCH) + i128::from(vm.read_clock()) - i128::from(args.long(0)) * 1_000_000_000;
        give(if nanoseconds.abs() < 1_000_000_000 << 32 { nanoseconds as i64 } else { -1 })
    }),
    Native::new("latestUserDefinedLoader0", |vm, _| {
        let mut loaders = vm.stack.locations().map(|location| vm.area.owner(location.method).loader);
        give(
            loaders
                .find(|it| ![LoaderId::BOOT, LoaderId::PLATFORM].contains(it))
                .map_or(Ref::NULL, |it| vm.loader_object(it)),
        )
    }),
];

/// There is no class data sharing. A seed "for dumping" fixes the order of `Set.of` and `Map.of`.
pub const CDS: &[Native] = &[
    Native::new("getCDSConfigStatus", |_, _| give(0)),
    Native::new("initializeFromArchive", nothing),
    Native::new("getRandomSeedForDumping", |_, _| give(25i64)),
];

pub const PREVIEW_FEATURES: &[Native] = &[Native::new("isPreviewEnabled", |_, _| give(false))];

/// The library insists on taking the encodings from here, and takes the rest from [`SETTINGS`].
fn platform_properties(vm: &mut State, _: Args) -> Result<Value> {
    let raw = vm.library_class("jdk/internal/util/SystemProps$Raw")?;
    let mut values = vec![Ref::NULL; vm.static_field::<i32>(raw, "FIXED_LENGTH") as usize];
    for index in ["_native_encoding_NDX", "_sun_jnu_encoding_NDX"].map(|name| vm.static_field::<i32>(raw, name)) {
        values[index as usize] = vm.new_string("UTF-8");
    }
    give(vm.new_filled_array(vm.known.string, &values))
}

/// The fields are final, so Java code cannot set them.
fn set_stream(vm: &mut State, name: &str, args: Args) -> Result<Value> {
    let system = vm.library_class("java/lang/System")?;
    vm.set_static_field(system, name, args.reference(0));
    give(())
}
