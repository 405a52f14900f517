//! The graph and the kinds that the interpreter, the collector and the inspector work from.

use jvmlab::classfile::{ClassFile, Opcode};
use jvmlab::verify::{EdgeKind, Flow, Kind, Kinds, frame_types, needed_locals, needed_stack};

use crate::classes::{assemble, verify};

/// A class with one static method, whose lines are separated by `|`.
fn class(descriptor: &str, lines: &str) -> ClassFile {
    let body = lines.replace(" | ", "\n");
    let text = format!(".class T\n.super java/lang/Object\n.method static m{descriptor}\n{body}\n.end method\n");
    ClassFile::parse(assemble(&text, "T.j").unwrap().into()).unwrap()
}

fn verified(file: &ClassFile) -> Flow {
    verify(file).unwrap_or_else(|error| panic!("{error}"));
    Flow::of(file, &file.methods[0]).unwrap()
}

fn copies(flow: &Flow, opcode: Opcode) -> Vec<usize> {
    (0..flow.nodes.len())
        .filter(|&node| flow.nodes[node].reachable && flow.nodes[node].instruction.opcode == opcode)
        .collect()
}

#[test]
fn kinds_follow_a_constructor_call_and_a_long() {
    use Kind::*;
    let file = class("(J)V", "new T | dup | dup | astore_1 | invokespecial T/<init>()V | lconst_1 | return");
    let (flow, method) = (verified(&file), &file.methods[0]);
    let at = |node| {
        let Kinds { locals, stack } = flow.kinds(&file, method, node);
        (locals, stack)
    };
    assert_eq!(at(0), (vec![Long, Top], vec![]));
    assert_eq!(at(4), (vec![Top, Uninitialized], vec![Uninitialized; 2]));
    assert_eq!(at(6), (vec![Top, Reference], vec![Reference, Long, Top]));
    assert_eq!((needed_stack(&file, method), needed_locals(&file, method)), (Ok(3), 2));
    assert_eq!(frame_types(&file, method).unwrap()[6].as_ref().unwrap().stack, ["T", "long"]);
}

#[test]
fn each_caller_has_its_own_copy_of_a_subroutine() {
    let file = class("(I)V", "jsr S | aconst_null | astore_0 | jsr S | aload_0 | athrow | S: astore_1 | ret 1");
    let flow = verified(&file);
    let describe = |ret| (flow.kinds(&file, &file.methods[0], ret).locals, flow.ret_target(ret));
    let returns: Vec<_> = copies(&flow, Opcode::Ret).into_iter().map(describe).collect();
    assert_eq!(returns, [(vec![Kind::Int, Kind::ReturnAddress], 1), (vec![Kind::Reference, Kind::ReturnAddress], 4)]);
}

#[test]
fn a_subroutine_may_leave_without_its_own_ret() {
    // By a jump, as `continue` in a `finally` block does.
    let flow = verified(&class("(I)V", "Loop: jsr S | return | S: astore_1 | iload_0 | ifeq Loop | ret 1"));
    assert_eq!(copies(&flow, Opcode::Jsr), [0]);
    // By falling into its caller's code.
    let flow = verified(&class("(I)V", "iload_0 | ifeq End | jsr S | S: pop | End: return"));
    assert_eq!(flow.nodes[copies(&flow, Opcode::Pop)[0] + 1].instruction.opcode, Opcode::Return);
    // By the `ret` of the subroutine that called it.
    let flow = verified(&class("()V", "jsr A | return | A: astore_0 | jsr B | B: astore_1 | ret 0"));
    assert_eq!(flow.ret_target(copies(&flow, Opcode::Ret)[0]), 1);
}

#[test]
fn blocks_have_an_edge_of_each_kind() {
    use EdgeKind::*;
    let lines = ".catch all from A to B using C | iload_0 | lookupswitch | 7 : A | default : B | A: iload_0 | ifeq A \
                 | B: jsr S | return | return | C: athrow | S: astore_1 | ret 1";
    let blocks = verified(&class("(I)V", lines)).blocks();
    let edges: Vec<Vec<_>> =
        blocks.iter().map(|block| block.edges.iter().map(|edge| (edge.kind, edge.to)).collect()).collect();
    let first =
        [vec![(Case(7), 1), (Default, 2)], vec![(FallThrough, 2), (Jump, 1), (Exception(0), 5)], vec![(Jump, 6)]];
    assert_eq!(edges, [&first[..], &[vec![], vec![], vec![], vec![(Ret, 3)]]].concat());
    assert_eq!(blocks.iter().position(|block| !block.reachable), Some(4));
}

#[test]
fn code_that_would_take_too_long_is_refused() {
    let doubling: String =
        (0..40).map(|n| format!("S{n}: astore {n} | jsr S{0} | jsr S{0} | ret {n} | ", n + 1)).collect();
    let subroutines = format!("jsr S0 | return | {doubling}S40: astore 40 | ret 40");
    let jumps: String = (0..9000).map(|n| format!("goto L{n} | L{n}: ")).collect();
    let slots = format!("iconst_0 | istore 60000 | {jumps}return");
    let handlers = format!(
        "{}A: {}B: return | C: athrow",
        ".catch all from A to B using C | ".repeat(9000),
        "nop | ".repeat(9000)
    );
    for lines in [subroutines, slots, handlers] {
        let error = verify(&class("()V", &lines)).unwrap_err();
        assert!(error.problem.contains("too many"), "{error}");
    }
}
