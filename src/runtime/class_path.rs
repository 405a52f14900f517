//! A program: its class files, its resources and the source texts that they came from.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::Parsed;
use crate::classfile::{ClassFile, FormatError};

type Parse = Result<Arc<Parsed>, Arc<FormatError>>;

#[derive(Default)]
pub struct ClassPath {
    files: BTreeMap<String, (Arc<[u8]>, OnceLock<Parse>)>,
    /// Source texts, by package folder and file name: `pkg/Main.java`. One that is here by the path
    /// of a class file is that class's, whatever else has its name.
    pub sources: BTreeMap<String, String>,
    /// The `Main-Class` of a jar.
    pub main_class: Option<String>,
}

impl ClassPath {
    /// `files` are named as in a jar: `pkg/Main.class`.
    pub fn new(files: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> ClassPath {
        let files = files.into_iter().map(|(path, bytes)| (path, (bytes, OnceLock::new()))).collect();
        ClassPath { files, ..ClassPath::default() }
    }

    pub fn file(&self, path: &str) -> Option<&Arc<[u8]>> {
        self.files.get(path).map(|file| &file.0)
    }

    /// The paths that start with `prefix`, in order.
    pub fn paths<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from = (std::ops::Bound::Included(prefix), std::ops::Bound::Unbounded);
        self.files.range::<str, _>(from).map(|(path, _)| path.as_str()).take_while(move |path| path.starts_with(prefix))
    }

    /// The internal names of the classes, in order.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.keys().filter_map(|path| path.strip_suffix(".class"));
        names.filter(|name| !name.starts_with("META-INF/") && !name.ends_with("module-info"))
    }

    /// The class file of this internal name, parsed on first use.
    pub fn class(&self, name: &str) -> Option<Parse> {
        let (bytes, parsed) = self.files.get(&format!("{name}.class"))?;
        Some(parsed.get_or_init(|| ClassFile::parse(bytes.clone()).map(Parsed::new).map_err(Arc::new)).clone())
    }
}
