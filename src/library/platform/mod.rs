//! The natives that face the operating system. They answer from the virtual world, and never from the host.

mod disk;
mod streams;

use crate::runtime::Native;

pub fn natives(class_name: &str) -> &'static [Native] {
    match class_name {
        "java/io/FileCleanable" => streams::CLEANABLE,
        "java/io/FileDescriptor" => streams::DESCRIPTOR,
        "java/io/FileInputStream" => streams::INPUT,
        "java/io/FileOutputStream" => streams::OUTPUT,
        "java/io/RandomAccessFile" => streams::RANDOM_ACCESS,
        "jdk/internal/jvmlab/Descriptors" => streams::CHANNEL,
        "jdk/internal/jvmlab/Disk" => disk::NATIVES,
        _ => &[],
    }
}
