//! The one folder of the host that the shell may grant. Every access goes through `cap-std`, which
//! refuses a path or a link that leads out of it.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use cap_std::fs::{Dir, OpenOptions};

use super::{Access, FileError, FileKind, FileResult, FileStatus};

#[derive(Clone)]
pub struct Folder(Arc<Dir>);

impl Folder {
    pub fn grant(path: &Path) -> io::Result<Folder> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(|dir| Folder(Arc::new(dir)))
    }

    pub fn status(&self, path: &Path, follow_links: bool) -> FileResult<FileStatus> {
        let metadata = if follow_links { self.0.metadata(path) } else { self.0.symlink_metadata(path) }?;
        let (kind, mode) = match metadata.file_type() {
            it if it.is_file() => (FileKind::Regular, 0o444),
            it if it.is_dir() => (FileKind::Directory, 0o555),
            it if it.is_symlink() => (FileKind::Link, 0o555),
            _ => (FileKind::Device, 0o444),
        };
        let modified = metadata.modified()?.into_std().duration_since(UNIX_EPOCH).map_or(0, |it| it.as_nanos() as i64);
        let mode = mode | if metadata.permissions().readonly() { 0 } else { 0o200 };
        Ok(FileStatus { kind, size: metadata.len(), modified, mode })
    }

    pub fn open(&self, path: &Path, access: Access) -> FileResult<File> {
        match self.status(path, true).map(|status| status.kind) {
            Ok(_) if access.has(Access::EXCLUSIVE) => return Err(FileError::Exists),
            Ok(FileKind::Directory) => return Err(FileError::IsADirectory),
            // Opening a pipe could wait for ever.
            Ok(FileKind::Device) => return Err(FileError::Denied),
            _ => {}
        }
        let mut options = OpenOptions::new();
        options.read(access.has(Access::READ)).write(access.has(Access::WRITE)).truncate(access.has(Access::TRUNCATE));
        options.create(access.has(Access::CREATE)).create_new(access.has(Access::EXCLUSIVE));
        Ok(self.0.open_with(path, &options)?.into_std())
    }

    pub fn list(&self, path: &Path) -> FileResult<Vec<String>> {
        let names = self.0.read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<FileResult<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    pub fn create_directory(&self, path: &Path) -> FileResult<()> {
        Ok(self.0.create_dir(path)?)
    }

    pub fn remove(&self, path: &Path) -> FileResult<()> {
        let is_directory = self.status(below(path)?, false)?.kind == FileKind::Directory;
        Ok(if is_directory { self.0.remove_dir(path) } else { self.0.remove_file(path) }?)
    }

    pub fn rename(&self, from: &Path, to: &Path) -> FileResult<()> {
        Ok(self.0.rename(below(from)?, &self.0, below(to)?)?)
    }

    pub fn set_modified(&self, path: &Path, nanoseconds: i64) -> FileResult<()> {
        let time = UNIX_EPOCH + Duration::from_nanos(nanoseconds.max(0) as u64);
        Ok(self.open(path, Access(Access::WRITE))?.set_modified(time)?)
    }

    /// The names that lead to an existing file, with links resolved.
    pub fn canonical(&self, path: &Path) -> Option<Vec<String>> {
        let real = self.0.canonicalize(path).ok()?;
        Some(real.iter().filter(|name| *name != ".").map(|name| name.to_string_lossy().into_owned()).collect())
    }
}

/// Refuses the folder itself.
fn below(path: &Path) -> FileResult<&Path> {
    path.file_name().map(|_| path).ok_or(FileError::Denied)
}
