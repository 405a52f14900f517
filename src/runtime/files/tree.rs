//! The directories and files in memory. As on Unix, a directory maps names to numbered nodes, and a
//! node outlives its name while it is open.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::contents::Contents;
use super::{Device, FileError, FileKind, FileResult, FileStatus, PATH_MAX};
use crate::runtime::EPOCH;

/// The disk's size. It matters in the shell, where output has no limit.
const CAPACITY: usize = 1 << 30;
const MAX_NODES: usize = 1 << 20;
const ROOT: NodeId = 0;
pub const READABLE: u32 = 0o400;
pub const WRITABLE: u32 = 0o200;

pub type NodeId = usize;

#[derive(Clone)]
pub enum Body {
    Directory(BTreeMap<String, NodeId>),
    File(Contents),
    /// A file of the class path.
    Resource(Arc<[u8]>),
    /// A data file of the class library, on the host.
    Library(PathBuf),
    Device(Device),
}

#[derive(Clone)]
pub struct Node {
    pub body: Body,
    pub mode: u32,
    pub modified: i64,
    /// It belongs to the system, so the program cannot change its mode.
    fixed: bool,
    /// Its name, if it still has one, and its open descriptors.
    uses: u32,
}

#[derive(Clone)]
pub struct Tree {
    nodes: Arc<Vec<Arc<Node>>>,
    unused: Arc<Vec<NodeId>>,
    /// The bytes in all files that the program can write.
    used: usize,
}

impl Body {
    pub fn directory() -> Body {
        Body::Directory(BTreeMap::new())
    }
}

impl Node {
    fn installed(body: Body, writable: bool) -> Node {
        let mode = match body {
            Body::Directory(_) => 0o555,
            Body::Device(_) => 0o666,
            _ => 0o444,
        };
        Node {
            body,
            mode: mode | if writable { WRITABLE } else { 0 },
            modified: EPOCH as i64,
            fixed: !writable,
            uses: 1,
        }
    }

    pub fn status(&self) -> FileResult<FileStatus> {
        let (kind, size) = match &self.body {
            Body::Directory(_) => (FileKind::Directory, 4096),
            Body::File(contents) => (FileKind::Regular, contents.size() as u64),
            Body::Resource(bytes) => (FileKind::Regular, bytes.len() as u64),
            Body::Library(path) => (FileKind::Regular, path.metadata()?.len()),
            Body::Device(_) => (FileKind::Device, 0),
        };
        Ok(FileStatus { kind, size, modified: self.modified, mode: self.mode })
    }

    pub fn permit(&self, bits: u32) -> FileResult<&Node> {
        if self.mode & bits == bits { Ok(self) } else { Err(FileError::Denied) }
    }

    fn entries(&self) -> FileResult<&BTreeMap<String, NodeId>> {
        if let Body::Directory(entries) = &self.body { Ok(entries) } else { Err(FileError::NotADirectory) }
    }
}

impl Default for Tree {
    fn default() -> Tree {
        let root = Node::installed(Body::directory(), false);
        Tree { nodes: Arc::new(vec![Arc::new(root)]), unused: Arc::default(), used: 0 }
    }
}

impl Tree {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        Arc::make_mut(&mut Arc::make_mut(&mut self.nodes)[id])
    }

    pub fn find(&self, names: &[String]) -> FileResult<NodeId> {
        names.iter().try_fold(ROOT, |id, name| self.node(id).entries()?.get(name).copied().ok_or(FileError::NotFound))
    }

    /// A node whose attributes the program may change.
    pub fn owned(&mut self, names: &[String]) -> FileResult<&mut Node> {
        let id = self.find(names)?;
        if self.node(id).fixed { Err(FileError::NotPermitted) } else { Ok(self.node_mut(id)) }
    }

    pub fn list(&self, names: &[String]) -> FileResult<Vec<String>> {
        Ok(self.node(self.find(names)?).permit(READABLE)?.entries()?.keys().cloned().collect())
    }

    /// Puts something on the disk before the program looks, with the directories that lead to it.
    /// If a name is taken, the first to come keeps it.
    pub fn install(&mut self, path: &str, body: Body, writable: bool) {
        let names: Vec<_> = path.split('/').filter(|name| !matches!(*name, "" | "." | "..")).collect();
        let bodies = names[1..].iter().map(|_| Body::directory()).chain([body]);
        let mut parent = ROOT;
        for (&name, body) in names.iter().zip(bodies) {
            let Ok(entries) = self.node(parent).entries() else { return };
            parent = entries.get(name).copied().unwrap_or_else(|| {
                let id = self.add(Node::installed(body, writable));
                self.set_entry(parent, name, Some(id), EPOCH as i64);
                id
            });
        }
    }

    pub fn create(&mut self, names: &[String], body: Body, mode: u32, now: i64) -> FileResult<NodeId> {
        if self.find(names).is_ok() {
            return Err(FileError::Exists);
        }
        let (parent, name) = self.writable_parent(names)?;
        if self.nodes.len() - self.unused.len() >= MAX_NODES {
            return Err(FileError::NoSpace);
        }
        // The usual umask takes away the others' right to write.
        let id = self.add(Node { body, mode: mode & 0o755, modified: now, fixed: false, uses: 1 });
        self.set_entry(parent, name, Some(id), now);
        Ok(id)
    }

    pub fn remove(&mut self, names: &[String], now: i64) -> FileResult<()> {
        let (id, (parent, name)) = (self.find(names)?, self.writable_parent(names)?);
        if self.node(id).entries().is_ok_and(|entries| !entries.is_empty()) {
            return Err(FileError::NotEmpty);
        }
        self.set_entry(parent, name, None, now);
        self.release(id);
        Ok(())
    }

    pub fn rename(&mut self, from: &[String], to: &[String], now: i64) -> FileResult<()> {
        let ((old_parent, old_name), (new_parent, new_name)) = (self.writable_parent(from)?, self.writable_parent(to)?);
        let id = self.find(from)?;
        if to.starts_with(from) {
            return if to == from { Ok(()) } else { Err(FileError::Invalid) };
        }
        if let Ok(replaced) = self.find(to) {
            match (self.node(id).entries().is_ok(), self.node(replaced).entries().is_ok()) {
                (true, false) => return Err(FileError::NotADirectory),
                (false, true) if !from.starts_with(to) => return Err(FileError::IsADirectory),
                _ => self.remove(to, now)?,
            }
        }
        self.set_entry(old_parent, old_name, None, now);
        self.set_entry(new_parent, new_name, Some(id), now);
        Ok(())
    }

    /// The contents of a file that is about to change, at their new size.
    pub fn change(&mut self, id: NodeId, size: u64, now: i64) -> FileResult<&mut Contents> {
        let others = self.used - self.node(id).status()?.size as usize;
        self.used = match (others as u64).saturating_add(size) {
            total if total <= CAPACITY.max(self.used) as u64 => total as usize,
            _ => return Err(FileError::NoSpace),
        };
        let node = self.node_mut(id);
        let Body::File(contents) = &mut node.body else { unreachable!("only a file is opened as a node") };
        node.modified = now;
        contents.resize(size as usize);
        Ok(contents)
    }

    pub fn retain(&mut self, id: NodeId) {
        self.node_mut(id).uses += 1;
    }

    pub fn release(&mut self, id: NodeId) {
        let node = self.node_mut(id);
        node.uses -= 1;
        if node.uses == 0 {
            if let Body::File(contents) = std::mem::replace(&mut node.body, Body::directory()) {
                self.used -= contents.size();
            }
            Arc::make_mut(&mut self.unused).push(id);
        }
    }

    /// The files below a top-level directory, but for those that renaming has put beyond any path's reach.
    pub fn files_under(&self, top: &str) -> Vec<(String, Vec<u8>)> {
        let mut pending = Vec::from_iter(self.find(&[top.to_string()]).map(|id| (String::new(), id)));
        let mut files = Vec::new();
        while let Some((path, id)) = pending.pop() {
            match &self.node(id).body {
                _ if path.len() > PATH_MAX + 1 => {}
                Body::Directory(entries) => {
                    pending.extend(entries.iter().map(|(name, &id)| (format!("{path}/{name}"), id)))
                }
                Body::File(contents) => files.push((path[1..].to_string(), contents.to_vec())),
                _ => {}
            }
        }
        files.sort();
        files
    }

    fn writable_parent<'a>(&self, names: &'a [String]) -> FileResult<(NodeId, &'a str)> {
        let (name, above) = names.split_last().ok_or(FileError::Denied)?;
        let parent = self.find(above)?;
        self.node(parent).entries()?;
        self.node(parent).permit(WRITABLE).map(|_| (parent, name.as_str()))
    }

    fn add(&mut self, node: Node) -> NodeId {
        if let Body::File(contents) = &node.body {
            self.used += contents.size();
        }
        let nodes = Arc::make_mut(&mut self.nodes);
        let id = Arc::make_mut(&mut self.unused).pop().unwrap_or(nodes.len());
        nodes.splice(id..nodes.len().min(id + 1), [Arc::new(node)]);
        id
    }

    fn set_entry(&mut self, directory: NodeId, name: &str, target: Option<NodeId>, now: i64) {
        let node = self.node_mut(directory);
        let Body::Directory(entries) = &mut node.body else { unreachable!("a parent is a directory") };
        match target {
            Some(id) => entries.insert(name.to_string(), id),
            None => entries.remove(name),
        };
        node.modified = now;
    }
}
