//! Runs class files without Python, for profiling the VM:
//! `cargo run --release --example java -- FOLDER MainClass [ARGS...]`.
//!
//! The class library is that of the JDK that built the crate, or of the folder in `JVMLAB_RUNTIME`.

use std::error::Error;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jvmlab::runtime::{ClassPath, Ending, Limits};
use jvmlab::vm::{Options, Stop, Until, Vm};

fn read_folder(folder: &Path, prefix: &str, files: &mut Vec<(String, Arc<[u8]>)>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push((name, std::fs::read(entry.path())?.into()));
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, folder, main_class, rest @ ..] = &arguments[..] else {
        return Err("usage: java FOLDER MainClass [ARGS...]".into());
    };
    let mut files = Vec::new();
    read_folder(Path::new(folder), "", &mut files)?;
    let home = std::env::var_os("JVMLAB_RUNTIME").map_or(env!("JVMLAB_BUILD_JDK").into(), PathBuf::from);
    let options =
        Options { terminal: true, limits: Limits { output: u64::MAX, ..Limits::default() }, ..Options::default() };
    let mut vm = Vm::boot(&home)
        .map_err(|error| error.to_string().replace('\n', " "))?
        .prepared(Arc::new(ClassPath::new(files)), &options);
    vm.start_main(&main_class.replace('.', "/"), rest)?;
    while vm.run(&Until::END) == Stop::Input {
        let mut buffer = [0; 8192];
        let count = std::io::stdin().read(&mut buffer)?;
        vm.state.world.console.feed(&buffer[..count]);
        vm.state.world.console.interactive = count > 0;
    }
    match vm.ending {
        Some(Ending::Exit(status)) => std::process::exit(status),
        Some(Ending::Deadlock(text) | Ending::Broken(text)) => Err(text.into()),
        Some(Ending::Rejected(error)) => Err(error.to_string().into()),
        _ => Err("a limit was reached".into()),
    }
}
