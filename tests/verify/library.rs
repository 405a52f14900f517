//! Real code is accepted, and the kinds found for it are those that its instructions work on.

use jvmlab::classfile::{ClassFile, Opcode, Operand};
use jvmlab::verify::{Flow, Kind, Kinds, needed_locals, needed_stack};

use crate::classes::{JAVA_BASE, verify};
use crate::mutants::with_version;

#[test]
fn every_class_of_java_base_verifies() {
    assert!(JAVA_BASE.by_name.len() > 7000);
    for file in JAVA_BASE.by_name.values() {
        verify(file).unwrap_or_else(|error| panic!("{error}"));
    }
    println!("{} classes", JAVA_BASE.by_name.len());
}

#[test]
fn java_base_also_verifies_by_inference() {
    let mut verified = 0;
    for file in JAVA_BASE.by_name.values() {
        // Version 49 has no lambdas, and no code in interfaces.
        let Ok(old) = ClassFile::parse(with_version(file.bytes(), 49).into()) else { continue };
        match verify(&old) {
            Ok(()) => verified += 1,
            Err(error) => assert_eq!(error.found, "InterfaceMethodref", "{error}"),
        }
    }
    assert!(verified > 5000, "{verified}");
}

#[test]
fn limits_and_kinds_agree_with_javac() {
    for file in JAVA_BASE.by_name.values().step_by(5) {
        check_kinds(file);
        for method in &file.methods {
            let Some(code) = file.code(method) else { continue };
            // javac also counts variables that are never used, and its optimiser leaves some stack unused.
            assert!(needed_locals(file, method) <= code.max_locals);
            assert!(needed_stack(file, method).unwrap() <= code.max_stack);
        }
    }
}

/// The collector relies on this: whatever an instruction of verified code reads has the kind that it expects.
pub fn check_kinds(file: &ClassFile) {
    let is = |kind, letter| match letter {
        b'I' => kind == Kind::Int,
        b'F' => kind == Kind::Float,
        b'J' => kind == Kind::Long,
        b'D' => kind == Kind::Double,
        b'A' => matches!(kind, Kind::Reference | Kind::Uninitialized | Kind::ReturnAddress),
        _ => true,
    };
    for method in file.methods.iter().filter(|method| file.code(method).is_some_and(|code| code.bytes.len() < 4000)) {
        let flow = Flow::of(file, method).unwrap();
        for (index, node) in flow.nodes.iter().enumerate().filter(|(_, node)| node.reachable) {
            let Some(effect) = node.instruction.opcode.stack_effect() else { continue };
            let Kinds { locals, stack } = flow.kinds(file, method, index);
            let context = || format!("{}.{} {node:?} {locals:?} {stack:?}", file.name(), file.pool.utf8(method.name));
            let mut word = stack.len() - usize::from(effect.popped);
            for &letter in effect.pops {
                assert!(is(stack[word], letter), "{}", context());
                word += if matches!(letter, b'J' | b'D') { 2 } else { 1 };
            }
            match (&node.instruction.operand, effect.pushes) {
                (&Operand::Local(slot), &[letter]) => assert!(is(locals[usize::from(slot)], letter), "{}", context()),
                (&Operand::Local(slot), _) if node.instruction.opcode == Opcode::Ret => {
                    assert_eq!(locals[usize::from(slot)], Kind::ReturnAddress, "{}", context());
                }
                _ => {}
            }
        }
    }
}
