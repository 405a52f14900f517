//! However a run is translated, sliced, watched, cloned or collected, it is the same run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use jvmlab::runtime::{ClassPath, Counts, Ending, Random, Value, Watch};
use jvmlab::verify::Kind;
use jvmlab::vm::{Options, Stop, Until, Vm};

const FOLDERS: [&str; 3] = ["language", "lectures", "threads"];

static BOOTED: LazyLock<Vm> = LazyLock::new(|| Vm::boot(Path::new(env!("JVMLAB_BUILD_JDK"))).unwrap());

/// The main class and the expected output of each program, and all their classes.
static PROGRAMS: LazyLock<Vec<(String, String, Arc<ClassPath>)>> =
    LazyLock::new(|| FOLDERS.iter().flat_map(|folder| compile(folder)).collect());

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    paths.sort();
    paths
}

fn compile(folder: &str) -> Vec<(String, String, Arc<ClassPath>)> {
    let sources = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(folder), "java");
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{folder}-{}", std::process::id()));
    let mut javac = Command::new(Path::new(env!("JVMLAB_BUILD_JDK")).join("bin/javac"));
    assert!(javac.args(["-g", "-nowarn", "-d"]).arg(&out).args(&sources).status().unwrap().success());
    let read = |path: PathBuf| (path.file_name().unwrap().display().to_string(), std::fs::read(path).unwrap().into());
    let classes = Arc::new(ClassPath::new(files(&out, "class").into_iter().map(read)));
    std::fs::remove_dir_all(out).unwrap();
    let program = |source: &PathBuf| {
        let expected = std::fs::read_to_string(source.with_extension("out")).unwrap();
        (source.file_stem().unwrap().display().to_string(), expected, classes.clone())
    };
    sources.iter().map(program).collect()
}

fn start(name: &str, classes: &Arc<ClassPath>, options: &Options) -> Vm {
    let mut vm = BOOTED.spawn(classes.clone(), options);
    vm.start_main(name, &[]).unwrap();
    vm
}

/// Runs to the end, and returns all that must not depend on how it got there.
fn finish(mut vm: Vm, until: &Until) -> (String, u64, u64) {
    let mut until = *until;
    while vm.run(&until) != Stop::Ended {
        until.from = vm.state.counts.steps + 1;
        vm.state.events.iter_mut().for_each(Vec::clear);
    }
    assert!(matches!(vm.ending, Some(Ending::Exit(_))));
    let stdout = String::from_utf8(vm.state.world.console.stdout.since(0)).unwrap();
    (stdout, vm.state.counts.instructions, vm.state.heap.collections)
}

/// The counts, and the position and live slots of every frame of the running thread.
fn picture(vm: &Vm) -> (Counts, Vec<(usize, Vec<Value>)>) {
    let stack = &vm.state.stack;
    let frame = |index: usize| {
        let kinds = stack.kinds(&vm.state.area, index);
        let slots = kinds.locals.iter().chain(&kinds.stack).zip(&stack.slots[stack.frames[index].base as usize..]);
        (stack.position(index), slots.filter(|slot| *slot.0 != Kind::Top).map(|slot| *slot.1).collect())
    };
    (vm.state.counts, (0..stack.frames.len()).map(frame).collect())
}

#[test]
fn stepping_and_listening_change_nothing() {
    for (seed, (name, expected, classes)) in (0..).zip(PROGRAMS.iter()) {
        let vm = start(name, classes, &Options { seed, ..Options::default() });
        let plain = finish(vm.clone(), &Until::END);
        assert_eq!(&plain.0, expected, "{name}");
        assert_eq!(finish(vm.clone(), &Until { opcodes: Some(&[true; 256]), ..Until::END }), plain, "{name}");
        assert_eq!(finish(vm.clone(), &Until { work: 100, ..Until::END }), plain, "{name}");
        let mut heard = vm;
        heard.state.listen(true);
        assert_eq!(finish(heard, &Until::END), plain, "{name}");
    }
}

#[test]
fn watching_the_whole_library_changes_nothing() {
    let watch = Arc::new(Watch { added: vec!["*".to_string()], removed: Vec::new() });
    for (name, _, classes) in PROGRAMS.iter() {
        let watched = start(name, classes, &Options { watch: watch.clone(), ..Options::default() });
        let plain = finish(start(name, classes, &Options::default()), &Until::END);
        assert_eq!(finish(watched.clone(), &Until::END), plain, "{name}");
        assert_eq!(finish(watched, &Until { opcodes: Some(&[false; 256]), ..Until::END }), plain, "{name}");
    }
}

#[test]
fn folded_code_stops_in_the_state_that_one_to_one_code_reaches() {
    let mut random = Random(1);
    // Each clone of this one would copy 64 MB.
    for (name, _, classes) in PROGRAMS.iter().filter(|program| program.0 != "SlotReuse") {
        let mut stepped = start(name, classes, &Options::default());
        let mut checkpoint = stepped.clone();
        loop {
            let step = stepped.state.counts.steps + 1 + random.below(40 + stepped.state.counts.steps / 4);
            if stepped.run(&Until { opcodes: Some(&[false; 256]), ..Until::step(step) }) == Stop::Ended {
                break;
            }
            let mut replay = checkpoint.clone();
            assert_eq!(replay.run(&Until::step(step)), Stop::Step);
            assert_eq!(picture(&replay), picture(&stepped), "{name} at step {step}");
            if random.below(8) == 0 {
                checkpoint = replay;
            }
        }
    }
}

#[test]
fn a_collection_at_every_allocation_loses_nothing() {
    /// Each collection visits the whole booted heap, so only this many are made for one program.
    const COLLECTIONS: u64 = 600;
    for (index, (name, expected, classes)) in PROGRAMS.iter().enumerate() {
        let mut vm = start(name, classes, &Options::default());
        vm.state.heap.stress = true;
        vm.state.collect(0, false);
        let until = Until { work: 100, opcodes: (index % 2 == 0).then_some(&[false; 256]), ..Until::END };
        while vm.state.heap.collections < COLLECTIONS && vm.run(&until) != Stop::Ended {}
        assert!(vm.state.heap.collections > 1, "{name}");
        vm.state.heap.stress = false;
        assert_eq!(&finish(vm, &Until::END).0, expected, "{name}");
    }
}
