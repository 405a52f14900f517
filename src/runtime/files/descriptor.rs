//! Open files, each with a number and a position.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::contents::Contents;
use super::tree::{Body, NodeId, READABLE, WRITABLE};
use super::{FileError, FileResult, Files, Place};
use crate::runtime::Stream;

const MAX_OPEN: usize = 10_000;

/// How a file is opened. `Disk.java` has the same bits.
#[derive(Clone, Copy)]
pub struct Access(pub i32);

impl Access {
    pub const READ: i32 = 1;
    pub const WRITE: i32 = 2;
    pub const APPEND: i32 = 4;
    pub const TRUNCATE: i32 = 8;
    pub const CREATE: i32 = 16;
    /// With `CREATE`: the file must be new.
    pub const EXCLUSIVE: i32 = 32;

    pub fn has(self, bit: i32) -> bool {
        self.0 & bit != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Input,
    Output(Stream),
    Null,
}

#[derive(Clone)]
pub enum Source {
    Node(NodeId),
    Resource(Arc<[u8]>),
    /// Clones of the VM share it, so each access seeks first.
    Host(Arc<Mutex<File>>),
    Device(Device),
}

#[derive(Clone)]
pub struct OpenFile {
    source: Source,
    access: Access,
    position: u64,
}

impl OpenFile {
    pub fn new(source: Source, access: Access) -> OpenFile {
        OpenFile { source, access, position: 0 }
    }
}

impl Files {
    /// Opens a file and gives its descriptor. A new file gets the permissions `mode`.
    pub fn open(&mut self, path: &str, access: Access, mode: u32, now: i64) -> FileResult<i32> {
        if self.open.len() >= MAX_OPEN {
            return Err(FileError::TooManyOpen);
        }
        let place = self.locate(path)?;
        let source = match &place {
            Place::Memory(names) => self.open_node(names, access, mode, now),
            Place::Host(folder, path) => folder.open(path, access).map(host),
        };
        let source = source.map_err(|error| self.explain(error, &place))?;
        if let Source::Node(id) = source {
            self.tree.retain(id);
        }
        let next = self.open.last_key_value().map_or(0, |(last, _)| last.saturating_add(1));
        let number = (next..i32::MAX).chain(0..).find(|number| !self.open.contains_key(number)).expect("a free number");
        self.open.insert(number, OpenFile::new(source, access));
        Ok(number)
    }

    fn open_node(&mut self, names: &[String], access: Access, mode: u32, now: i64) -> FileResult<Source> {
        let id = match self.tree.find(names) {
            Err(FileError::NotFound) if access.has(Access::CREATE) => {
                return self.tree.create(names, Body::File(Contents::default()), mode, now).map(Source::Node);
            }
            Ok(_) if access.has(Access::EXCLUSIVE) => return Err(FileError::Exists),
            found => found?,
        };
        let node = self.tree.node(id);
        let source = match &node.body {
            Body::Directory(_) => return Err(FileError::IsADirectory),
            Body::File(_) => Source::Node(id),
            Body::Resource(bytes) => Source::Resource(bytes.clone()),
            Body::Library(path) => host(File::open(path)?),
            Body::Device(device) => Source::Device(*device),
        };
        let needs = |bit, permission| if access.has(bit) { permission } else { 0 };
        node.permit(needs(Access::READ, READABLE) | needs(Access::WRITE, WRITABLE))?;
        if access.has(Access::WRITE) && access.has(Access::TRUNCATE) && matches!(source, Source::Node(_)) {
            self.tree.change(id, 0, now)?;
        }
        Ok(source)
    }

    pub fn close(&mut self, descriptor: i32) {
        if let Some(OpenFile { source: Source::Node(id), .. }) = self.open.remove(&descriptor) {
            self.tree.release(id);
        }
    }

    /// The device behind a descriptor. The caller serves those: here they are all like `/dev/null`.
    pub fn device(&self, descriptor: i32) -> Option<Device> {
        if let Source::Device(device) = self.open.get(&descriptor)?.source { Some(device) } else { None }
    }

    pub fn size(&self, descriptor: i32) -> FileResult<u64> {
        Ok(match &self.file(descriptor, 0)?.source {
            Source::Node(id) => self.tree.node(*id).status()?.size,
            Source::Resource(bytes) => bytes.len() as u64,
            Source::Host(file) => lock(file).metadata()?.len(),
            Source::Device(_) => 0,
        })
    }

    pub fn position(&self, descriptor: i32) -> FileResult<u64> {
        Ok(self.file(descriptor, 0)?.position)
    }

    pub fn seek(&mut self, descriptor: i32, position: u64) -> FileResult<()> {
        self.open.get_mut(&descriptor).map(|file| file.position = position).ok_or(FileError::BadDescriptor)
    }

    /// Reads into `buffer`, and says how many bytes came: none at the end.
    pub fn read(&mut self, descriptor: i32, buffer: &mut [u8]) -> FileResult<usize> {
        let OpenFile { source, position, .. } = self.file(descriptor, Access::READ)?;
        let count = match source {
            Source::Node(id) => match &self.tree.node(*id).body {
                Body::File(contents) => contents.read(*position as usize, buffer),
                _ => unreachable!("only a file is opened as a node"),
            },
            Source::Resource(bytes) => bytes.get(*position as usize..).unwrap_or_default().read(buffer)?,
            Source::Host(file) => at(file, *position)?.read(buffer)?,
            Source::Device(_) => 0,
        };
        self.seek(descriptor, position + count as u64).map(|()| count)
    }

    /// The zeros that the next write must put between the end of the file and its position.
    pub fn gap(&self, descriptor: i32) -> FileResult<u64> {
        let file = self.file(descriptor, Access::WRITE)?;
        Ok(if file.access.has(Access::APPEND) { 0 } else { file.position.saturating_sub(self.size(descriptor)?) })
    }

    pub fn write(&mut self, descriptor: i32, bytes: &[u8], now: i64) -> FileResult<()> {
        let (file, size) = (self.file(descriptor, Access::WRITE)?, self.size(descriptor)?);
        let start = if file.access.has(Access::APPEND) { size } else { file.position };
        let end = start.saturating_add(bytes.len() as u64);
        match &file.source {
            &Source::Node(id) => self.tree.change(id, size.max(end), now)?.write(start as usize, bytes),
            Source::Host(file) => at(file, start)?.write_all(bytes)?,
            _ => return Ok(()),
        }
        self.seek(descriptor, end)
    }

    pub fn resize(&mut self, descriptor: i32, size: u64, now: i64) -> FileResult<()> {
        let file = self.file(descriptor, Access::WRITE).map_err(|_| FileError::Invalid)?;
        let position = file.position.min(size);
        match &file.source {
            &Source::Node(id) => drop(self.tree.change(id, size, now)?),
            Source::Host(file) => lock(file).set_len(size)?,
            _ => return Err(FileError::Invalid),
        }
        self.seek(descriptor, position)
    }

    fn file(&self, descriptor: i32, needs: i32) -> FileResult<&OpenFile> {
        self.open.get(&descriptor).filter(|file| file.access.0 & needs == needs).ok_or(FileError::BadDescriptor)
    }
}

fn host(file: File) -> Source {
    Source::Host(Arc::new(Mutex::new(file)))
}

fn lock(file: &Mutex<File>) -> MutexGuard<'_, File> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

fn at(file: &Mutex<File>, position: u64) -> FileResult<MutexGuard<'_, File>> {
    let mut file = lock(file);
    file.seek(SeekFrom::Start(position))?;
    Ok(file)
}
