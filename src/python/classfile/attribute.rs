//! `Attribute`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyRange;

use super::members::Members;
use super::span;
use crate::classfile::{self, ClassFile, javap};

/// An attribute of a class, a field, a method or its code. `str()` decodes it as javap does.
#[pyclass(frozen, module = "jvmlab")]
pub struct Attribute {
    file: Arc<ClassFile>,
    attribute: classfile::Attribute,
    /// The index of the method that owns it.
    method: Option<usize>,
}

pub fn attributes(
    py: Python,
    file: &Arc<ClassFile>,
    all: &[classfile::Attribute],
    method: Option<usize>,
) -> PyResult<Members> {
    let entry = |&attribute: &classfile::Attribute| {
        Ok(((attribute.name, 0), Py::new(py, Attribute { file: file.clone(), attribute, method })?.into_any()))
    };
    Ok(Members::new(file, "attribute", all.iter().map(entry).collect::<PyResult<_>>()?))
}

#[pymethods]
impl Attribute {
    /// The name, such as `SourceFile`.
    #[getter]
    fn name(&self) -> &str {
        self.file.pool.utf8(self.attribute.name)
    }

    /// Its contents, after the name and the length.
    #[getter]
    fn bytes(&self) -> &[u8] {
        &self.file.bytes()[self.attribute.body()]
    }

    /// The offsets of all its bytes in the class file.
    #[getter]
    fn span<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        span(py, self.attribute.span())
    }

    /// The attributes inside a `Code` attribute. Any other has none.
    #[getter]
    fn attributes(&self, py: Python) -> PyResult<Members> {
        let code =
            self.method.filter(|_| self.name() == "Code").and_then(|index| self.file.code(&self.file.methods[index]));
        attributes(py, &self.file, code.as_ref().map_or(&[], |code| &code.attributes), None)
    }

    fn __str__(&self) -> PyResult<String> {
        let text = javap::attribute(&self.file, &self.attribute, self.method.map(|index| &self.file.methods[index]))?;
        Ok(text.trim_end().to_owned())
    }

    fn __repr__(&self) -> String {
        format!("<Attribute {}, {} bytes>", self.name(), self.bytes().len())
    }
}
