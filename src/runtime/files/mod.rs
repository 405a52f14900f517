//! The files that a program sees: a small Unix disk in memory, the same on every host.
//!
//! ```text
//! /work              the working directory: the files of the run, or one granted folder of the host
//! /tmp, /home/user   empty at first
//! /classpath         the program's classes and resources, read-only
//! /jdk               the class library's data files, read-only
//! /dev               null and the three standard streams
//! ```

mod contents;
mod descriptor;
mod error;
mod folder;
mod tree;
mod workspace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use descriptor::{OpenFile, Source};
use folder::Folder;
use tree::{Body, Tree};

use super::{ClassPath, Stream};

pub use descriptor::{Access, Device};
pub use error::{FileError, FileResult};
pub use workspace::Workspace;

/// Linux's limits on the bytes of a path and of a name in it.
const PATH_MAX: usize = 4095;
const NAME_MAX: usize = 255;

/// What the library reads from `java.home`. Nothing else of that folder is visible.
const LIBRARY_FILES: [&str; 13] = [
    "conf/jaxp.properties",
    "conf/logging.properties",
    "conf/net.properties",
    "conf/security/java.security",
    "conf/security/policy/unlimited/default_US_export.policy",
    "conf/security/policy/unlimited/default_local.policy",
    "lib/jrt-fs.jar",
    "lib/modules",
    "lib/security/blocked.certs",
    "lib/security/cacerts",
    "lib/security/public_suffix_list.dat",
    "lib/tzdb.dat",
    "release",
];

#[derive(Clone, Default)]
pub struct Files {
    tree: Tree,
    open: BTreeMap<i32, OpenFile>,
    /// Few programs look into `/classpath`, so it is filled on first use.
    unmounted: Option<Arc<ClassPath>>,
    granted: Option<Folder>,
    /// The program runs in the shell, whose user may expect it to see the host's files.
    in_shell: bool,
}

/// The order is that of the constants in `Disk.java`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FileKind {
    Regular,
    Directory,
    Link,
    Device,
}

#[derive(Clone, Copy, Debug)]
pub struct FileStatus {
    pub kind: FileKind,
    pub size: u64,
    /// Nanoseconds since 1970.
    pub modified: i64,
    /// Unix permission bits. The program is the owner.
    pub mode: u32,
}

/// Where a path leads.
enum Place {
    /// The names from the root down.
    Memory(Vec<String>),
    /// A path inside the granted folder.
    Host(Folder, PathBuf),
}

impl Files {
    pub fn new(java_home: &Path) -> Files {
        let mut files = Files::default();
        for name in LIBRARY_FILES {
            files.tree.install(&format!("jdk/{name}"), Body::Library(java_home.join(name)), false);
        }
        let streams = [Device::Input, Device::Output(Stream::Out), Device::Output(Stream::Err), Device::Null];
        for (name, device) in ["dev/stdin", "dev/stdout", "dev/stderr", "dev/null"].into_iter().zip(streams) {
            files.tree.install(name, Body::Device(device), false);
        }
        for (number, device) in (0..3).zip(streams) {
            let access = Access(if number == 0 { Access::READ } else { Access::WRITE });
            files.open.insert(number, OpenFile::new(Source::Device(device), access));
        }
        for (name, writable) in
            [("classpath", false), ("home", false), ("home/user", true), ("tmp", true), ("work", true)]
        {
            files.tree.install(name, Body::directory(), writable);
        }
        files
    }

    /// Gives the disk what belongs to one run.
    pub fn mount(&mut self, class_path: Arc<ClassPath>, workspace: &Workspace, in_shell: bool) {
        (self.unmounted, self.in_shell) = (Some(class_path), in_shell);
        workspace.mount(self);
    }

    /// The files in the working directory, by their relative names, in order. A granted folder gives none.
    pub fn workspace(&self) -> Vec<(String, Vec<u8>)> {
        self.tree.files_under("work")
    }

    pub fn status(&mut self, path: &str, follow_links: bool) -> FileResult<FileStatus> {
        let place = self.locate(path)?;
        self.status_at(&place, follow_links).map_err(|error| self.explain(error, &place))
    }

    /// The names in a directory, in order.
    pub fn list(&mut self, path: &str) -> FileResult<Vec<String>> {
        match self.locate(path)? {
            Place::Memory(names) => self.tree.list(&names),
            Place::Host(folder, path) => folder.list(&path),
        }
    }

    pub fn create_directory(&mut self, path: &str, mode: u32, now: i64) -> FileResult<()> {
        match self.locate(path)? {
            Place::Memory(names) => self.tree.create(&names, Body::directory(), mode, now).map(drop),
            Place::Host(folder, path) => folder.create_directory(&path),
        }
    }

    /// Removes a file or an empty directory.
    pub fn remove(&mut self, path: &str, now: i64) -> FileResult<()> {
        match self.locate(path)? {
            Place::Memory(names) => self.tree.remove(&names, now),
            Place::Host(folder, path) => folder.remove(&path),
        }
    }

    /// Renames as Unix does, replacing a file or an empty directory.
    pub fn rename(&mut self, from: &str, to: &str, now: i64) -> FileResult<()> {
        match (self.locate(from)?, self.locate(to)?) {
            (Place::Memory(from), Place::Memory(to)) => self.tree.rename(&from, &to, now),
            (Place::Host(folder, from), Place::Host(_, to)) => folder.rename(&from, &to),
            _ => Err(FileError::CrossDevice),
        }
    }

    pub fn set_modified(&mut self, path: &str, time: i64) -> FileResult<()> {
        match self.locate(path)? {
            Place::Memory(names) => self.tree.owned(&names).map(|node| node.modified = time),
            Place::Host(folder, path) => folder.set_modified(&path, time),
        }
    }

    /// The host's permissions stay as they are.
    pub fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()> {
        match self.locate(path)? {
            Place::Memory(names) => self.tree.owned(&names).map(|node| node.mode = mode & 0o777),
            Place::Host(folder, path) if folder.status(&path, true)?.mode == mode => Ok(()),
            Place::Host(..) => Err(FileError::NotPermitted),
        }
    }

    /// The absolute path without `.`, `..` and links. The file need not exist.
    pub fn canonical(&self, path: &str) -> String {
        let mut names = Vec::new();
        for name in steps(path) {
            if name == ".." { drop(names.pop()) } else { names.push(name.to_string()) }
        }
        if let Place::Host(folder, path) = self.place(names.clone())
            && let Some(real) = folder.canonical(&path)
        {
            names.splice(1.., real);
        }
        format!("/{}", names.join("/"))
    }

    /// `..` is resolved here, on the virtual disk, so it never reaches the host.
    fn locate(&mut self, path: &str) -> FileResult<Place> {
        if path.len() > PATH_MAX || steps(path).any(|name| name.len() > NAME_MAX) {
            return Err(FileError::NameTooLong);
        }
        if path.is_empty() {
            return Err(FileError::NotFound);
        }
        let mut names = Vec::new();
        for name in steps(path) {
            if name == ".." {
                if self.status_at(&self.place(names.clone()), true)?.kind != FileKind::Directory {
                    return Err(FileError::NotADirectory);
                }
                names.pop();
                continue;
            }
            names.push(name.to_string());
            if names == ["classpath"] {
                self.mount_class_path();
            }
        }
        Ok(self.place(names))
    }

    fn place(&self, names: Vec<String>) -> Place {
        match (&self.granted, names.split_first()) {
            (Some(folder), Some((first, rest))) if first == "work" => {
                Place::Host(folder.clone(), ["."].into_iter().chain(rest.iter().map(String::as_str)).collect())
            }
            _ => Place::Memory(names),
        }
    }

    fn status_at(&self, place: &Place, follow_links: bool) -> FileResult<FileStatus> {
        match place {
            Place::Memory(names) => self.tree.node(self.tree.find(names)?).status(),
            Place::Host(folder, path) => folder.status(path, follow_links),
        }
    }

    fn mount_class_path(&mut self) {
        let Some(class_path) = self.unmounted.take() else { return };
        for (path, bytes) in class_path.paths("").filter_map(|path| Some((path, class_path.file(path)?))) {
            self.tree.install(&format!("classpath/{path}"), Body::Resource(bytes.clone()), false);
        }
    }

    /// In the shell, a file is most likely missing because it is the host's.
    fn explain(&self, error: FileError, place: &Place) -> FileError {
        let elsewhere = matches!(place, Place::Memory(names) if names.first().is_some_and(|first| first != "tmp"));
        if error == FileError::NotFound && self.in_shell && elsewhere { FileError::NotGranted } else { error }
    }
}

/// The names that lead from the root to `path`, `..` among them.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    let start = (!path.starts_with('/')).then_some("work");
    start.into_iter().chain(path.split('/').filter(|name| !matches!(*name, "" | ".")))
}
