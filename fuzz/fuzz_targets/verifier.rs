//! Any class is rejected with a message, or has a graph and kinds for each method, as the interpreter assumes.
#![no_main]

use std::convert::Infallible;
use std::sync::Arc;

use jvmlab::classfile::{ClassFile, ClassWriter, Opcode, flags};
use jvmlab::verify::{self, Flow, Hierarchy, Rejection};

/// Makes up every class that is asked for, guessing its kind from its name.
struct Invented;

impl Hierarchy for Invented {
    type Error = Infallible;

    fn class(&mut self, name: &str) -> Result<Arc<ClassFile>, Infallible> {
        let throwable = name.ends_with("Exception") || name.ends_with("Error");
        let parent = if throwable { "java/lang/Throwable" } else { "java/lang/Object" };
        let flags = if name.starts_with("java/util/") && !throwable { flags::INTERFACE } else { 0 };
        let bytes = ClassWriter::new(49, flags, "Invented", parent).finish().unwrap();
        Ok(Arc::new(ClassFile::parse_trusted(bytes.into()).unwrap()))
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = ClassFile::parse(bytes.into()) else { return };
    let verdict = verify::verify_class(&file, &mut Invented);
    if let Err(Rejection::Invalid(error)) = &verdict {
        assert!(error.to_string().contains(&error.problem));
    }
    for method in file.methods.iter().filter(|method| file.code(method).is_some()) {
        // The inspector and the assembler ask for these even of wrong code.
        _ = (verify::needed_stack(&file, method), verify::frame_types(&file, method));
        _ = verify::infer_stack_map(&file, method, &mut |a, b| a.min(b).to_owned());
        let flow = Flow::of(&file, method).inspect(|flow| assert!(flow.blocks()[0].reachable));
        if verdict.is_err() {
            continue;
        }
        let flow = flow.unwrap();
        for (index, node) in flow.nodes.iter().enumerate().filter(|(_, node)| node.reachable).take(200) {
            assert!(flow.jumps(index).all(|target| flow.nodes[target].reachable && flow.nodes[target].is_target));
            if node.instruction.opcode.falls_through() {
                assert_eq!(u32::from(flow.nodes[index + 1].instruction.pc), node.instruction.next_pc);
            }
            if node.instruction.opcode == Opcode::Areturn {
                assert_eq!(flow.kinds(&file, method, index).stack.last(), Some(&verify::Kind::Reference));
            }
        }
    }
});
