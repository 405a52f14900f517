//! Whatever the verifier accepts, the VM runs: without a panic, and alike in both translations.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use jvmlab::classfile::ClassFile;
use jvmlab::runtime::{ClassPath, Ending, Limits};
use jvmlab::vm::{Options, Stop, Until, Vm};

use crate::classes::PROGRAMS;
use crate::generated::grow;
use crate::hotspot::{Case, verdict};
use crate::mutants::mutants;
use crate::random::cases;

static BOOTED: LazyLock<Vm> = LazyLock::new(|| Vm::boot(Path::new(env!("JVMLAB_BUILD_JDK"))).unwrap());

/// Runs the program that a class is part of, and gives its output and step count if it starts.
fn run(bytes: &[u8], until: &Until) -> Option<(Vec<u8>, u64)> {
    let file = ClassFile::parse(bytes.into()).unwrap();
    let main = file.name().split('$').next()?;
    let others = PROGRAMS.by_name.values().map(|other| &**other).filter(|other| other.name() != file.name());
    let files = others.chain([&file]).map(|class| (format!("{}.class", class.name()), class.bytes().into()));
    let limits = Limits { instructions: 1_000_000, heap: 32 << 20, ..Limits::default() };
    let mut vm = BOOTED.spawn(Arc::new(ClassPath::new(files)), &Options { limits, ..Options::default() });
    vm.start_main(main, &[]).ok()?;
    // A collection here and there has the collector read frames of the odd code.
    let mut until = Until { step: 0, ..*until };
    while vm.run(&until) != Stop::Ended {
        if until.step == 16 {
            vm.state.collect(0, false);
        }
        until.step = (4 * until.step).max(4);
    }
    if let Some(Ending::Broken(reason)) = &vm.ending {
        panic!("{reason}");
    }
    Some((vm.state.world.console.stdout.since(0), vm.state.counts.steps))
}

fn run_accepted(cases: &[Case]) {
    let (mut started, mut failed) = (0, 0);
    for Case { bytes, story } in cases.iter().filter(|case| verdict(&case.bytes) == "accept") {
        let both = catch_unwind(AssertUnwindSafe(|| {
            let folded = run(bytes, &Until::END);
            let one_to_one = run(bytes, &Until { opcodes: Some(&[false; 256]), ..Until::END });
            assert!(folded == one_to_one, "the translations differ");
            folded.is_some()
        }));
        match both {
            Ok(ran) => started += usize::from(ran),
            Err(_) => {
                failed += 1;
                println!("in {story}\n");
            }
        }
    }
    println!("{started} programs ran");
    assert_eq!(failed, 0);
    assert!(started > cases.len() / 20);
}

#[test]
fn accepted_mutants_run() {
    run_accepted(&mutants(&[49, 69], cases(1500)));
}

#[test]
fn accepted_generated_methods_run() {
    run_accepted(&grow(49, true, cases(1000)));
}
