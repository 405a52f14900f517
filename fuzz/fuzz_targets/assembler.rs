//! Any text gives diagnostics, or class files that the reader accepts.
#![no_main]

use jvmlab::classfile::ClassFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match jvmlab::jasmin::assemble(text, "Fuzz.j", &|_| None) {
        Ok(classes) => classes.into_iter().for_each(|class| _ = ClassFile::parse(class.bytes.into()).unwrap()),
        Err(diagnostics) => assert!(!diagnostics.is_empty()),
    }
});
