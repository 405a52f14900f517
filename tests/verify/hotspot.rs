//! Compares our verdict on class files with HotSpot's.

use std::collections::BTreeMap;
use std::fs;

use jvmlab::classfile::ClassFile;
use jvmlab::verify::{Rejection, verify_class};

use crate::classes::{Among, JAVA_BASE, PROGRAMS, scratch, tool};
use crate::library::check_kinds;

/// How many cases one `java` process judges.
const BATCH: usize = 20_000;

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
fn judge(name: &str, cases: &[Case]) -> Vec<String> {
    let folder = scratch(name);
    let mut verdicts = Vec::new();
    while verdicts.len() < cases.len() {
        let next = &cases[verdicts.len()..cases.len().min(verdicts.len() + BATCH)];
        let mut batch = (next.len() as u32).to_be_bytes().to_vec();
        for Case { bytes, .. } in next {
            batch.extend((bytes.len() as u32).to_be_bytes());
            batch.extend(bytes);
        }
        fs::write(folder.join("batch"), batch).unwrap();
        let mut java = tool("java");
        java.current_dir(&folder).args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-CreateCoredumpOnCrash"]);
        java.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verify/Judge.java")).arg("batch").arg(&PROGRAMS.folder);
        let output = java.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        verdicts.extend(printed.lines().take_while(|line| !line.starts_with('#')).map(str::to_owned));
        if !output.status.success() {
            // The old verifier crashes on a few tangled subroutines.
            assert!(printed.contains("libverify"), "{}", String::from_utf8_lossy(&output.stderr));
            verdicts.push("crash".to_owned());
        }
    }
    fs::remove_dir_all(folder).unwrap();
    verdicts
}

/// How two verdicts relate. `docs/verifier.md` explains the last four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    BothAccept,
    BothFindMalformed,
    BothReject,
    /// HotSpot could not load a superclass or an interface, which is no matter for the reader or the verifier.
    NotLoadable,
    Differ,
    DamagedMapInVersion50,
    SubroutineOnlyWeAccept,
    SubroutineOnlyHotSpotAccepts,
    HotSpotCrashes,
}

impl Outcome {
    fn of(case: &Case, ours: &str, theirs: &str) -> Outcome {
        let is_format_error = theirs.contains("ClassFormatError") || theirs.contains("UnsupportedClassVersionError");
        let map_is_damaged = [ours, theirs].iter().any(|text| text.starts_with("link java.lang.ClassFormatError"));
        let has_subroutine = case.story.contains("jsr ");
        match (ours == "accept", theirs == "accept") {
            _ if theirs == "crash" => Self::HotSpotCrashes,
            _ if theirs.starts_with("define") && !is_format_error => Self::NotLoadable,
            _ if theirs.contains("IncompatibleClassChangeError") => Self::NotLoadable,
            (true, true) => Self::BothAccept,
            (false, false) if ours.starts_with("define") && theirs.starts_with("define") => Self::BothFindMalformed,
            (false, false) => Self::BothReject,
            _ if map_is_damaged && case.bytes[6..8] == [0, 50] => Self::DamagedMapInVersion50,
            (true, false) if has_subroutine => Self::SubroutineOnlyWeAccept,
            (false, true) if has_subroutine => Self::SubroutineOnlyHotSpotAccepts,
            _ => Self::Differ,
        }
    }

    /// The share of the cases that may end like this, so that a known difference cannot hide a new one.
    fn allowance(self) -> f64 {
        match self {
            Self::BothAccept | Self::BothFindMalformed | Self::BothReject => 0.95,
            Self::NotLoadable => 0.02,
            Self::SubroutineOnlyWeAccept => 0.1,
            Self::DamagedMapInVersion50 | Self::SubroutineOnlyHotSpotAccepts | Self::HotSpotCrashes => 0.001,
            Self::Differ => 0.0,
        }
    }
}

/// Fails unless we accept just the cases that HotSpot accepts.
pub fn compare(name: &str, cases: &[Case]) {
    let mut counts = BTreeMap::<Outcome, usize>::new();
    for (case, theirs) in cases.iter().zip(judge(name, cases)) {
        let ours = verdict(&case.bytes);
        let outcome = Outcome::of(case, &ours, &theirs);
        *counts.entry(outcome).or_default() += 1;
        if outcome == Outcome::Differ {
            println!("{}\nours: {ours}\nHotSpot: {theirs:.400}\n", case.story);
        }
    }
    println!("{name}: {counts:?}");
    for (outcome, count) in counts {
        assert!(count as f64 <= outcome.allowance() * cases.len() as f64, "{count} times {outcome:?}");
    }
}
