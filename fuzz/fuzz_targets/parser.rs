//! Any bytes are refused, or give a class file that every accessor, javap and the disassembler can read.
#![no_main]

use jvmlab::classfile::{ClassFile, Constant};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = ClassFile::parse(bytes.into()) else { return };
    _ = (jvmlab::classfile::javap::class(&file), jvmlab::jasmin::disassemble(&file));
    let pool = &file.pool;
    for (index, constant) in pool.iter() {
        match constant {
            Constant::Utf8(_) => assert_eq!(pool.utf8(index), String::from_utf16_lossy(&pool.utf16(index))),
            Constant::Dynamic(bootstrap, _) | Constant::InvokeDynamic(bootstrap, _) => {
                assert!(matches!(pool.get(file.bootstrap_method(bootstrap).handle), Some(Constant::MethodHandle(..))));
            }
            Constant::Fieldref(..) | Constant::Methodref(..) | Constant::InterfaceMethodref(..) => {
                let member = pool.member(index);
                assert!(![member.class_name, member.name, member.descriptor].contains(&""));
            }
            _ => {}
        }
    }
    let classes = (file.nest_members().into_iter().chain(file.nest_host()))
        .chain(file.permitted_subclasses().unwrap_or_default())
        .chain(file.inner_classes().into_iter().map(|class| class.inner))
        .chain(file.enclosing_method().map(|(class, _)| class));
    classes.for_each(|class| assert_ne!(pool.class_name(class), ""));
    for member in file.fields.iter().chain(&file.methods).chain(&file.record_components().unwrap_or_default()) {
        assert_ne!(pool.utf8(member.descriptor), "");
    }
    for code in file.methods.iter().filter_map(|method| file.code(method)) {
        assert!(code.instructions().flatten().all(|instruction| instruction.next_pc as usize <= code.bytes.len()));
        assert!(code.local_variables().iter().all(|variable| variable.slot < code.max_locals));
        code.line_at(0);
    }
});
