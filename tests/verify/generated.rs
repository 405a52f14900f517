//! Methods that no compiler would write. Each grows by random edits, and keeps those that leave it valid, so that
//! every case is one edit away from the line between right and wrong.

use fastrand::Rng;
use jvmlab::classfile::ClassFile;
use jvmlab::verify::Flow;

use crate::classes::assemble;
use crate::hotspot::{Case, compare, verdict};
use crate::random::{cases, generator, pick};

/// An edit on each line, with `|` between its instructions.
const VOCABULARY: &str = include_str!("vocabulary.txt");
const PARAMETERS: &str = "IFJDLjava/lang/String;[I[Ljava/lang/String;Ljava/lang/Integer;Ljava/util/List;";

fn skeleton(random: &mut Rng, subroutines: bool) -> (String, Vec<&'static str>) {
    let (name, result) = *pick(random, &[("<init>", "V"), ("m", "V"), ("m", "I"), ("m", "Ljava/lang/Number;")]);
    let handler =
        pick(random, &["", "", ".catch all from A to B using Caught", ".catch all from A to End using Caught"]);
    let head = format!(".method {name}({PARAMETERS}){result}\n.limit stack 6\n.limit locals 16\n{handler}");
    let mut lines = vec!["A: nop", "B: nop", "C: nop", "End: aconst_null | athrow"];
    if !handler.is_empty() {
        lines.extend(["Caught: nop", "aconst_null | athrow"]);
    }
    if subroutines {
        lines.splice(1..1, (0..random.u8(..4)).map(|_| *pick(random, &["jsr Outer", "jsr Inner"])));
        lines.extend(["Outer: astore 14", "ret 14", "Inner: astore 15", "ret 15"]);
    }
    (head, lines)
}

fn source(version: u16, head: &str, lines: &[&str]) -> String {
    let signature = head.split_whitespace().nth(1).unwrap();
    let construction = if signature.starts_with("<init>") { "" } else { " | dup | invokespecial Sample/<init>()V" };
    let class = include_str!("Sample.j")
        .replace("$METHOD", &format!("{head}\n{}\n.end method", lines.join("\n")))
        .replace("$RECEIVER", &format!("new Sample{construction}"))
        .replace("$SIGNATURE", signature);
    format!(".bytecode {version}.0\n{}", class.replace(" | ", "\n"))
}

/// Whether no more code is dead than in a skeleton, whose subroutines have no callers yet.
fn is_alive(bytes: &[u8], subroutines: bool) -> bool {
    let file = ClassFile::parse(bytes.into()).unwrap();
    let flow = Flow::of(&file, &file.methods[0]).unwrap();
    let dead = flow.blocks().into_iter().filter(|block| !block.reachable);
    dead.map(|block| block.nodes.len()).sum::<usize>() <= if subroutines { 4 } else { 0 }
}

pub fn grow(version: u16, subroutines: bool, count: usize) -> Vec<Case> {
    let edits: Vec<_> = VOCABULARY
        .lines()
        .filter(|edit| subroutines || !(edit.starts_with("jsr") || edit.starts_with("ret ")))
        .collect();
    let (mut random, mut cases) = (generator(), Vec::new());
    while cases.len() < count {
        let (head, mut lines) = skeleton(&mut random, subroutines);
        for _ in 0..200 {
            let mut edited = lines.clone();
            let at = random.usize(..edited.len());
            edited.splice(at..at, (0..random.u8(1..4)).map(|_| *pick(&mut random, &edits)));
            let text = source(version, &head, &edited);
            // The assembler has no stack map for some wrong code.
            let Ok(bytes) = assemble(&text, "Sample.j") else { continue };
            // Edits are seldom kept if they leave code unreachable, or soon they would test nothing.
            if verdict(&bytes) == "accept" && (is_alive(&bytes, subroutines) || random.u8(..200) == 0) {
                lines = edited;
            }
            cases.push(Case { bytes, story: text });
        }
    }
    cases
}

#[test]
fn inferred_methods() {
    compare("generated-49", &grow(49, false, cases(5000)));
}

#[test]
fn methods_with_subroutines() {
    compare("generated-jsr", &grow(49, true, cases(5000)));
}

#[test]
fn type_checked_methods() {
    compare("generated-52", &grow(52, false, cases(5000)));
}
