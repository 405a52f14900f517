//! `Members`: a sequence whose items can also be asked for by name.

use std::sync::Arc;

use pyo3::PyClass;
use pyo3::prelude::*;
use pyo3::types::{PyGenericAlias, PyIterator, PyList, PyString, PyType};
use rustc_hash::FxHashMap;

use super::dotted;
use crate::classfile::{ClassFile, Member};
use crate::python::errors::UnknownName;

/// How many names an error lists.
const MOST_CANDIDATES: usize = 30;

/// The fields, methods or attributes of something: a sequence that also takes a name as its index.
#[pyclass(frozen, sequence, module = "jvmlab")]
pub struct Members {
    file: Arc<ClassFile>,
    kind: &'static str,
    /// The constant-pool indices of each name and descriptor.
    names: Vec<(u16, u16)>,
    items: Vec<Py<PyAny>>,
}

impl Members {
    pub fn new(file: &Arc<ClassFile>, kind: &'static str, entries: Vec<((u16, u16), Py<PyAny>)>) -> Self {
        let (names, items) = entries.into_iter().unzip();
        Members { file: file.clone(), kind, names, items }
    }

    /// `wrap` makes the object for an index into `members`.
    pub fn of<T: PyClass + Into<PyClassInitializer<T>>>(
        py: Python,
        file: &Arc<ClassFile>,
        kind: &'static str,
        members: &[Member],
        wrap: impl Fn(usize) -> T,
    ) -> PyResult<Self> {
        let entry = |(index, member): (_, &Member)| {
            Ok(((member.name, member.descriptor), Py::new(py, wrap(index))?.into_any()))
        };
        Ok(Self::new(file, kind, members.iter().enumerate().map(entry).collect::<PyResult<_>>()?))
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter().map(|&(name, descriptor)| (self.file.pool.utf8(name), self.file.pool.utf8(descriptor)))
    }

    /// The positions of the items that a name, with or without a descriptor, can mean.
    fn matches(&self, key: &str) -> Vec<usize> {
        let is_meant =
            |(name, descriptor)| key.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest == descriptor);
        self.texts().enumerate().filter(|&(_, texts)| is_meant(texts)).map(|(index, _)| index).collect()
    }

    fn find(&self, key: &str) -> PyResult<usize> {
        let (kind, class) = (self.kind, dotted(self.file.name()));
        let (problem, mut candidates) = match self.matches(key)[..] {
            [only] => return Ok(only),
            // Attributes of one name have nothing to tell them apart.
            [first, ..] if kind == "attribute" => return Ok(first),
            [] => (format!("{class} has no {kind} {key} here; there is"), self.keys()),
            ref several => {
                let keys = self.keys();
                (
                    format!("the {kind} {class}.{key} is overloaded:"),
                    several.iter().map(|&index| keys[index].clone()).collect(),
                )
            }
        };
        if candidates.len() > MOST_CANDIDATES {
            candidates.splice(MOST_CANDIDATES.., ["...".to_owned()]);
        }
        let list = if candidates.is_empty() { "none".to_owned() } else { candidates.join(", ") };
        Err(UnknownName::new_err(format!("{problem} {list}")))
    }
}

#[pymethods]
impl Members {
    /// The name of each item, with its descriptor where the name alone is ambiguous.
    fn keys(&self) -> Vec<String> {
        let mut counts = FxHashMap::<&str, usize>::default();
        self.texts().for_each(|(name, _)| *counts.entry(name).or_default() += 1);
        self.texts()
            .map(|(name, descriptor)| format!("{name}{}", if counts[name] > 1 { descriptor } else { "" }))
            .collect()
    }

    /// The items.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, &self.items)
    }

    /// Each key with its item.
    fn items(&self) -> Vec<(String, &Py<PyAny>)> {
        self.keys().into_iter().zip(&self.items).collect()
    }

    fn __len__(&self) -> usize {
        self.items.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.values(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        match key.cast::<PyString>() {
            Ok(name) => Ok(self.items[self.find(&name.to_cow()?)?].bind(key.py()).clone()),
            Err(_) => self.values(key.py())?.as_any().get_item(key),
        }
    }

    fn __contains__(&self, key: &Bound<PyAny>) -> PyResult<bool> {
        match key.cast::<PyString>() {
            Ok(name) => Ok(!self.matches(&name.to_cow()?).is_empty()),
            Err(_) => self.values(key.py())?.contains(key),
        }
    }

    #[classmethod]
    #[pyo3(signature = (item, /))]
    fn __class_getitem__<'py>(
        class: &Bound<'py, PyType>,
        item: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyGenericAlias>> {
        PyGenericAlias::new(class.py(), class.as_any(), item)
    }

    fn __repr__(&self) -> String {
        format!("<{}s [{}]>", self.kind, self.keys().join(", "))
    }
}
