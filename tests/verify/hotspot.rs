//! Compares our verdict on class files with HotSpot's.

use std::collections::BTreeMap;
use std::fs;

use jvmlab::classfile::ClassFile;
use jvmlab::verify::{Rejection, verify_class};

use crate::classes::{Among, JAVA_BASE, PROGRAMS, run, scratch, tool};
use crate::library::check_kinds;

/// A class file, and how it came about.
pub struct Case {
    pub bytes: Vec<u8>,
    pub story: String,
}

/// Our verdict, in the form in which `Judge.java` prints HotSpot's.
pub fn verdict(bytes: &[u8]) -> String {
    let file = match ClassFile::parse(bytes.into()) {
        Ok(file) => file,
        Err(error) => return format!("define {}: {error}", error.java_class().replace('/', ".")),
    };
    match verify_class(&file, &mut Among(&[&JAVA_BASE, &PROGRAMS])) {
        Ok(()) => {
            check_kinds(&file);
            "accept".to_owned()
        }
        Err(Rejection::Invalid(error)) => format!("link {}: {error}", error.java_class().replace('/', ".")),
        Err(Rejection::Hierarchy(name)) => format!("link java.lang.NoClassDefFoundError: {name}"),
    }
}

/// HotSpot's verdicts on these cases.
pub fn judge(name: &str, cases: &[Case]) -> Vec<String> {
    let mut batch = (cases.len() as u32).to_be_bytes().to_vec();
    for Case { bytes, .. } in cases {
        batch.extend((bytes.len() as u32).to_be_bytes());
        batch.extend(bytes);
    }
    let folder = scratch(name);
    fs::write(folder.join("batch"), batch).unwrap();
    let mut java = tool("java");
    java.current_dir(&folder).args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    let printed = run(java
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verify/Judge.java"))
        .arg("batch")
        .arg(&PROGRAMS.folder));
    fs::remove_dir_all(folder).unwrap();
    assert_eq!(printed.lines().count(), cases.len());
    printed.lines().map(str::to_owned).collect()
}

/// Says whether two verdicts agree, or why they are not compared.
fn outcome(bytes: &[u8], ours: &str, theirs: &str) -> &'static str {
    let is_format_error = ["ClassFormatError", "UnsupportedClassVersionError"].iter().any(|name| theirs.contains(name));
    if (theirs.starts_with("define") && !is_format_error) || theirs.contains("IncompatibleClassChangeError") {
        // Loading superclasses is the VM's job, not the reader's.
        return "not loadable";
    }
    match (ours == "accept", theirs == "accept") {
        (true, true) => "both accept",
        (false, false) if ours.starts_with("define") && theirs.starts_with("define") => "both find it malformed",
        (false, false) => "both reject",
        _ if bytes[6..8] == [0, 50]
            && [ours, theirs].iter().any(|text| text.starts_with("link java.lang.ClassFormatError")) =>
        {
            "documented: damaged stack map in version 50"
        }
        _ => "differ",
    }
}

/// Fails unless we accept exactly the cases that HotSpot accepts.
pub fn compare(name: &str, cases: &[Case]) {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (case, theirs) in cases.iter().zip(judge(name, cases)) {
        let ours = verdict(&case.bytes);
        let outcome = outcome(&case.bytes, &ours, &theirs);
        *counts.entry(outcome).or_default() += 1;
        if outcome == "differ" {
            println!("{}\nours: {ours}\nHotSpot: {theirs:.400}\n", case.story);
        }
    }
    println!("{name}: {counts:?}");
    assert!(!counts.contains_key("differ"));
    assert!((5..95).contains(&(100 * counts["both accept"] / cases.len())), "the cases are one-sided");
    let documented = counts.iter().filter(|(outcome, _)| outcome.starts_with("documented")).map(|(_, count)| count);
    assert!(documented.sum::<usize>() <= cases.len() / 100);
}
