//! The classes that the tests work on: the JDK's `java.base`, and the project's own programs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use jvmlab::classfile::ClassFile;
use jvmlab::verify::{Hierarchy, Rejection, VerifyError, verify_class};

pub struct Classes {
    pub folder: PathBuf,
    pub by_name: BTreeMap<String, Arc<ClassFile>>,
}

pub static JAVA_BASE: LazyLock<Classes> = LazyLock::new(|| {
    let folder = scratch("library");
    let image = Path::new(env!("JVMLAB_BUILD_JDK")).join("lib/modules");
    run(tool("jimage")
        .args(["extract", "--include", r"regex:/java\.base/.*/.*\.class", "--dir"])
        .arg(&folder)
        .arg(image));
    Classes::read(folder)
});

pub static PROGRAMS: LazyLock<Classes> = LazyLock::new(|| {
    let folder = scratch("programs");
    let sources = ["language", "lectures"].into_iter().flat_map(|kind| programs(kind, "java"));
    // Without invokedynamic for `+`, most of the classes are also legal in old versions.
    run(tool("javac")
        .args(["-g", "-parameters", "-encoding", "UTF-8", "-XDstringConcat=inline", "-d"])
        .arg(&folder)
        .args(sources));
    Classes::read(folder)
});

impl Classes {
    fn read(folder: PathBuf) -> Classes {
        let parse = |path: PathBuf| {
            let file = ClassFile::parse(fs::read(&path).unwrap().into());
            let file = file.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            (file.name().to_owned(), Arc::new(file))
        };
        Classes { by_name: files(&folder, "class").into_iter().map(parse).collect(), folder }
    }
}

/// Finds classes in these sets, and fails with the name of any other.
pub struct Among<'a>(pub &'a [&'a Classes]);

impl Hierarchy for Among<'_> {
    type Error = String;

    fn class(&mut self, name: &str) -> Result<Arc<ClassFile>, String> {
        self.0.iter().find_map(|classes| classes.by_name.get(name).cloned()).ok_or_else(|| name.to_owned())
    }
}

/// Verifies a class that needs only `java.base`.
pub fn verify(file: &ClassFile) -> Result<(), Box<VerifyError>> {
    verify_class(file, &mut Among(&[&JAVA_BASE])).map_err(|rejection| match rejection {
        Rejection::Invalid(error) => error,
        Rejection::Hierarchy(name) => panic!("{} needs {name}", file.name()),
    })
}

pub fn programs(kind: &str, extension: &str) -> Vec<PathBuf> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(kind), extension)
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// An empty folder under `target`.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("verify").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn tool(name: &str) -> Command {
    Command::new(Path::new(env!("JVMLAB_BUILD_JDK")).join("bin").join(name))
}

pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The class file for Jasmin text, or its first fault.
pub fn assemble(text: &str, file_name: &str) -> Result<Vec<u8>, String> {
    let classes = jvmlab::jasmin::assemble(text, file_name, &|_| None);
    classes.map(|mut classes| classes.remove(0).bytes).map_err(|faults| format!("{:?}", faults[0]))
}
