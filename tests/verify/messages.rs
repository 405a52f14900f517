//! What a student reads when a method is rejected.

use std::fs;

use jvmlab::classfile::ClassFile;
use jvmlab::verify::VerifyError;

use crate::classes::{assemble, programs, verify};

/// The error for Jasmin text, which must be on a line marked `; <- here`.
fn rejection(text: &str, file_name: &str) -> VerifyError {
    let file = ClassFile::parse(assemble(text, file_name).unwrap().into()).unwrap();
    let error = *verify(&file).expect_err(text);
    let line = text.lines().nth(usize::from(error.line.unwrap()) - 1).unwrap();
    assert!(line.ends_with("; <- here"), "{text}\n{error}");
    error
}

/// The error for a method's lines, which are separated by `|`, with `!` after the faulty one.
fn in_method(signature: &str, lines: &str) -> VerifyError {
    let body = lines.replace(" | ", "\n").replace('!', " ; <- here");
    rejection(&format!(".class T\n.super java/lang/Object\n.method {signature}\n{body}\n.end method\n"), "T.j")
}

#[test]
fn rejected_programs_are_explained() {
    let explain = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        format!("{}\n", rejection(&fs::read_to_string(path).unwrap(), name))
    };
    let messages: Vec<_> = programs("rejected", "j").iter().map(explain).collect();
    let messages = messages.join("\n");
    assert!(messages == include_str!("rejected.txt"), "the messages are now:\n{messages}");
}

#[test]
fn the_likely_fix_is_named() {
    let mistakes = [
        ("dconst_1 | dconst_1 | iadd! | return", "use dadd"),
        ("dconst_1 | iconst_1 | dadd! | return", "i2d"),
        ("fconst_1 | istore_1! | return", "use fstore_1"),
        ("aconst_null | astore_1 | iload_1! | return", "use aload_1"),
        ("lconst_1 | lstore_1 | iload_2! | return", "two slots"),
        ("iload_1! | return", "store an int in slot 1 first"),
        ("lconst_1 | pop! | return", "use pop2"),
        ("lconst_1 | iconst_1 | swap! | return", "use dup_x2 and pop"),
        ("lconst_1 | iconst_1 | dup_x1! | return", "use dup_x2"),
        ("aload_0 | iconst_0 | iaload! | return", "use aaload"),
        ("iconst_1 | newarray boolean | iconst_0 | iaload! | return", "use baload"),
        ("iconst_0 | aload_0 | aaload! | return", "other order"),
        ("iconst_1 | getstatic T/out LT; | invokevirtual T/print(I)V! | return", "other order"),
        ("iconst_1 | invokevirtual T/print(I)V! | return", "push the object first"),
        ("iconst_1 | putstatic T/s Ljava/lang/String;! | return", "String/valueOf(I)"),
        ("getstatic T/n Ljava/lang/Integer; | putstatic T/i I! | return", "Integer/intValue()I"),
        ("getstatic T/o Ljava/lang/Object; | putstatic T/s Ljava/lang/String;! | return", "checkcast java/lang/String"),
        ("new T | invokespecial java/lang/Object/<init>()V! | return", "call T/<init>"),
        ("new T | invokevirtual T/<init>()V! | return", "use invokespecial"),
        ("aload_0 | invokespecial java/lang/String/length()I! | return", "use invokevirtual"),
        ("iconst_1 | ireturn!", "use return"),
        ("iconst_1 | pop!", "end every path"),
        (".limit locals 2 | lconst_1 | lstore_1! | return", ".limit locals 3"),
        ("Loop: iconst_1! | goto Loop", "pop a result"),
        ("aload_0 | ifnull A | iconst_1 | goto B | A: fconst_1 | B: return!", "the same type"),
        ("ret 1!", "slot 1 first"),
    ];
    for (lines, fix) in mistakes {
        let error = in_method("static m([Ljava/lang/String;)V", lines);
        assert!(error.fix.contains(fix), "{lines}\n{error}");
    }
    assert!(in_method("<init>()V", "return!").fix.contains("invokespecial java/lang/Object/<init>()V"));
}

#[test]
fn a_conflict_is_traced_back_through_later_merges() {
    let lines = "iload_0 | ifeq A | iconst_1 | istore_1 | goto B | A: fconst_1 | fstore_1 \
                 | B: iload_0 | ifeq C | nop | C: iload_1! | return";
    let paths = &in_method("static m(I)V", lines).paths;
    let paths: Vec<_> = paths.iter().map(|path| (path.line, path.brings.as_str())).collect();
    assert_eq!(paths, [(Some(8), "an int in slot 1"), (Some(10), "a float in slot 1")]);
}
