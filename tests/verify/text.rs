//! Class files as text: javap's output, the round trip through Jasmin, and Jasmin that has been damaged.

use std::fs;

use indexmap::IndexSet;
use jvmlab::classfile::{ClassFile, javap};
use jvmlab::jasmin::{assemble, disassemble};
use jvmlab::verify::verify_class;

use crate::classes::{Among, JAVA_BASE, PROGRAMS, programs, run, tool, verify};
use crate::random::{cases, generator, pick};

fn assert_same_lines<'a>(name: &str, expected: impl Iterator<Item = &'a str>, found: impl Iterator<Item = &'a str>) {
    for (number, (expected, found)) in (1..).zip(expected.chain(["the end"]).zip(found.chain(["the end"]))) {
        assert_eq!(expected, found, "line {number} of {name}");
    }
}

#[test]
fn javap_equals_the_jdks() {
    let mut library: Vec<_> = JAVA_BASE.by_name.values().collect();
    generator().shuffle(&mut library);
    library.truncate(cases(500));
    let own: Vec<_> = PROGRAMS.by_name.values().collect();
    for (folder, files) in [(JAVA_BASE.folder.join("java.base"), library), (PROGRAMS.folder.clone(), own)] {
        let paths = files.iter().map(|file| folder.join(format!("{}.class", file.name())));
        let output = run(tool("javap").args(["-J-Dstdout.encoding=UTF-8", "-v", "-p"]).args(paths));
        let texts: Vec<_> = output.split(&format!("Classfile {}", folder.display())).skip(1).collect();
        assert_eq!(texts.len(), files.len());
        for (file, text) in files.iter().zip(texts) {
            assert_same_lines(file.name(), text.lines().skip(3), javap::class(file).unwrap().lines());
        }
    }
}

/// The text without what may rightly differ: pcs in labels, the width of `ldc`, and the order of attributes.
fn essence(text: &str) -> String {
    let (mut labels, mut code, mut directives) = (IndexSet::new(), Vec::new(), Vec::new());
    for line in text.lines().filter(|line| !line.trim_start().starts_with(';')) {
        if line.starts_with(".method") {
            labels.clear();
        }
        let words = line.split_whitespace().map(|word| match word.trim_end_matches(':').strip_prefix('L') {
            Some(pc) if pc.parse::<u16>().is_ok() => format!("L{}", labels.insert_full(pc).0),
            _ => word.replace("ldc_w", "ldc"),
        });
        let words = words.collect::<Vec<_>>().join(" ");
        let is_ordered = !labels.is_empty() || (line.starts_with("    ") && !words.contains(['.', '=']));
        if is_ordered && !words.starts_with(".end field") { &mut code } else { &mut directives }.push(words);
    }
    directives.retain(|line| line != ".end field" && line != ".end component");
    directives.sort();
    [code, directives].concat().join("\n")
}

#[test]
fn library_classes_survive_the_round_trip_and_still_verify() {
    let (mut methods, mut with_frames) = (0, 0);
    for file in JAVA_BASE.by_name.values() {
        let text = disassemble(file).unwrap();
        let assembled = assemble(&text, "", &|_| None).unwrap_or_else(|faults| panic!("{:?}", faults[0]));
        let again = ClassFile::parse(assembled[0].bytes[..].into()).unwrap();
        verify(&again).unwrap_or_else(|error| panic!("{error}"));
        if file.source_file().is_some() {
            assert_same_lines(file.name(), essence(&text).lines(), essence(&disassemble(&again).unwrap()).lines());
        }
        methods += file.methods.len();
        with_frames += text.split("\n.method ").filter(|method| method.contains("\n    .stack")).count();
    }
    println!("{} classes; {with_frames} of {methods} methods need .stack", JAVA_BASE.by_name.len());
    assert!(with_frames * 20 < methods, "most methods should be free to edit");
}

fn damage(text: &str, words: &[&str], random: &mut fastrand::Rng) -> String {
    const ODD: &[&str] =
        &["", ":", "=", "\"", "'", "{", "}", "\\", "\n", "$+3", "-1", "65535", "65536", "1e999", "é", "("];
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
        let word = if random.bool() { *pick(random, words) } else { *pick(random, ODD) };
        let mut own: Vec<_> = lines[at].split_whitespace().chain([""]).collect();
        lines[at] = match random.u8(..5) {
            0 => String::new(),
            1 => lines[other].clone(),
            2 => format!("{}\n{}", lines[at], lines[other]),
            3 => lines[at].chars().take(random.usize(..=lines[at].len())).chain(word.chars()).collect(),
            _ => {
                let place = random.usize(..own.len());
                own[place] = word;
                own.join(" ")
            }
        };
    }
    lines.join("\n")
}

#[test]
fn damaged_text_gives_a_legal_class_or_a_fault_with_its_place() {
    let written = ["jasmin", "rejected"].into_iter().flat_map(|kind| programs(kind, "j"));
    let mut texts: Vec<_> = written.map(|path| fs::read_to_string(path).unwrap()).collect();
    texts.extend(std::iter::repeat_n(include_str!("../jasmin/Everything.j").to_owned(), 40));
    texts.extend(PROGRAMS.by_name.values().map(|file| disassemble(file).unwrap()));
    let words: Vec<_> = texts.iter().flat_map(|text| text.split_whitespace()).collect();
    let (mut random, mut accepted, total) = (generator(), 0, cases(10_000));
    for _ in 0..total {
        let text = damage(pick(&mut random, &texts).as_str(), &words, &mut random);
        match assemble(&text, "Damaged.j", &|_| None) {
            Ok(classes) => {
                accepted += 1;
                for class in classes {
                    let file = ClassFile::parse(class.bytes.into()).unwrap_or_else(|error| panic!("{error}\n{text}"));
                    javap::class(&file).unwrap();
                    _ = (disassemble(&file), verify_class(&file, &mut Among(&[&JAVA_BASE, &PROGRAMS])));
                }
            }
            Err(faults) => {
                assert!(!faults.is_empty());
                for fault in faults {
                    assert_eq!(text.lines().nth(fault.line - 1), Some(&*fault.source_line), "{fault:?}");
                    assert!(fault.column <= fault.source_line.chars().count(), "{fault:?}");
                }
            }
        }
    }
    println!("{accepted} of {total} assembled");
    assert!((total / 10..total * 9 / 10).contains(&accepted), "{accepted}");
}
