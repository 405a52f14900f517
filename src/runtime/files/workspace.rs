//! What a run starts with in its working directory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::contents::Contents;
use super::folder::Folder;
use super::tree::Body;
use super::{Files, NAME_MAX, PATH_MAX};

#[derive(Clone, Default)]
pub struct Workspace {
    files: Arc<BTreeMap<String, Contents>>,
    granted: Option<Folder>,
}

impl Workspace {
    /// Files in memory, under relative names such as `data/scores.txt`.
    pub fn of_files(files: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Result<Workspace, String> {
        let mut checked = BTreeMap::new();
        for (path, bytes) in files {
            let names: Vec<_> = path.split('/').filter(|name| *name != ".").collect();
            if names.is_empty() || names.iter().any(|name| matches!(*name, "" | "..") || name.contains('\0')) {
                return Err(format!(
                    "a name in files must be a path inside the program's working directory, not {path:?}"
                ));
            }
            if path.len() > PATH_MAX || names.iter().any(|name| name.len() > NAME_MAX) {
                return Err(format!("{path:?} is too long: a name may have {NAME_MAX} bytes, and a path {PATH_MAX}"));
            }
            if checked.insert(names.join("/"), Contents::of(&bytes)).is_some() {
                return Err(format!("the file {path:?} is given twice"));
            }
        }
        let mut folders = checked.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        match folders.find(|folder| checked.contains_key(*folder)).map(str::to_string) {
            Some(folder) => Err(format!("{folder:?} cannot be both a file and a folder")),
            None => Ok(Workspace { files: Arc::new(checked), granted: None }),
        }
    }

    /// A folder of the host, which the program reads and writes for real.
    pub fn of_folder(path: &Path) -> std::io::Result<Workspace> {
        Ok(Workspace { files: Arc::default(), granted: Some(Folder::grant(path)?) })
    }

    pub(super) fn mount(&self, disk: &mut Files) {
        disk.granted = self.granted.clone();
        for (path, contents) in self.files.iter() {
            disk.tree.install(&format!("work/{path}"), Body::File(contents.clone()), true);
        }
    }
}
