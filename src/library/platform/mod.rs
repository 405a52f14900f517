//! The natives that face the operating system. They answer from the virtual world, and never from the host.

mod absent;
mod disk;
mod streams;
mod system;
mod zip;

pub use absent::load_library;

use crate::runtime::Native;

pub fn natives(class_name: &str) -> &'static [Native] {
    match class_name {
        "java/io/Console" => system::CONSOLE,
        "java/io/FileCleanable" => streams::CLEANABLE,
        "java/io/FileDescriptor" => streams::DESCRIPTOR,
        "java/io/FileInputStream" => streams::INPUT,
        "java/io/FileOutputStream" => streams::OUTPUT,
        "java/io/ObjectStreamClass" => system::OBJECT_STREAM_CLASS,
        "java/io/RandomAccessFile" => streams::RANDOM_ACCESS,
        "java/lang/Terminator" => system::TERMINATOR,
        "java/nio/file/FileChannelLinesSpliterator" => system::LINES,
        "java/nio/file/FileSystems$DefaultFileSystemHolder" => system::DEFAULT_FILE_SYSTEM,
        "java/util/TimeZone" => system::TIME_ZONE,
        "java/util/zip/Adler32" => zip::ADLER32,
        "java/util/zip/CRC32" => zip::CRC32,
        "java/util/zip/Deflater" => zip::DEFLATER,
        "java/util/zip/Inflater" => zip::INFLATER,
        "jdk/internal/io/JdkConsoleImpl" => system::CONSOLE_ECHO,
        "jdk/internal/jimage/BasicImageReader" => system::IMAGE_READER,
        "jdk/internal/jvmlab/Descriptors" => streams::CHANNEL,
        "jdk/internal/jvmlab/Disk" => disk::NATIVES,
        "jdk/internal/misc/OSEnvironment" => system::OS_ENVIRONMENT,
        "jdk/internal/misc/Signal" => system::SIGNAL,
        "jdk/internal/perf/Perf" => system::PERF,
        "jdk/internal/util/OperatingSystem" => system::OPERATING_SYSTEM,
        "sun/security/provider/SeedGenerator" => system::SEED_GENERATOR,
        _ => absent::natives(class_name),
    }
}
