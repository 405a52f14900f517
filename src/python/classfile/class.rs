//! `ClassFile` and `Field`.

use std::hash::BuildHasher;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyRange, PyType};

use super::attribute::attributes;
use super::members::Members;
use super::{ConstantPool, Method, constant, dotted, flag_names, inspect, span};
use crate::classfile::flags::Location;
use crate::classfile::{self, Member, Reader, javap};
use crate::jasmin;

/// A class file, parsed from its bytes. In a notebook it shows as an inspector.
#[pyclass(frozen, module = "jvmlab")]
pub struct ClassFile(pub Arc<classfile::ClassFile>);

#[pymethods]
impl ClassFile {
    #[new]
    fn parse(data: &[u8]) -> PyResult<Self> {
        Ok(ClassFile(Arc::new(classfile::ClassFile::parse(data.into())?)))
    }

    /// The dotted binary name, such as `pkg.Outer$Inner`.
    #[getter]
    fn name(&self) -> String {
        dotted(self.0.name())
    }

    /// The major and the minor version: `(69, 0)` for Java 25.
    #[getter]
    fn version(&self) -> (u16, u16) {
        (self.0.major_version, self.0.minor_version)
    }

    /// The access flags, such as `{"public", "super"}`.
    #[getter]
    fn flags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        flag_names(py, self.0.flags, Location::Class)
    }

    /// The superclass's name, or `None` for `java.lang.Object`.
    #[getter]
    fn superclass(&self) -> Option<String> {
        self.0.super_name().map(dotted)
    }

    /// The names of the interfaces that the class itself declares.
    #[getter]
    fn interfaces(&self) -> Vec<String> {
        self.0.interfaces.iter().map(|&index| dotted(self.0.pool.class_name(index))).collect()
    }

    /// The name of the file that the user wrote: for assembled code, the Jasmin text.
    #[getter]
    fn source_file(&self) -> Option<&str> {
        self.0.written_file()
    }

    /// The class's first line as Java, such as `public class A extends B`.
    #[getter]
    fn declaration(&self) -> String {
        javap::class_declaration(&self.0)
    }

    /// The constants, by index.
    #[getter]
    fn constant_pool(&self) -> ConstantPool {
        ConstantPool::new(self.0.clone(), None)
    }

    /// The fields, in the file's order and by name.
    #[getter]
    fn fields(&self, py: Python) -> PyResult<Members> {
        Members::of(py, &self.0, "field", &self.0.fields, |index| Field { file: self.0.clone(), index })
    }

    /// The methods, in the file's order and by name. An overloaded name needs its descriptor: `"add(II)I"`.
    #[getter]
    fn methods(&self, py: Python) -> PyResult<Members> {
        Members::of(py, &self.0, "method", &self.0.methods, |index| Method::new(self.0.clone(), index))
    }

    /// The class's own attributes, in the file's order and by name.
    #[getter]
    fn attributes(&self, py: Python) -> PyResult<Members> {
        attributes(py, &self.0, &self.0.attributes, None)
    }

    /// The whole file.
    #[getter]
    fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The text that `javap -v -p` prints, without its first three lines on the file's path, date and checksum.
    fn javap(&self, py: Python) -> PyResult<String> {
        Ok(py.detach(|| javap::class(&self.0))?)
    }

    /// Jasmin text that assembles to the same program.
    fn jasmin(&self, py: Python) -> PyResult<String> {
        Ok(py.detach(|| jasmin::disassemble(&self.0))?)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.bytes() == other.0.bytes()
    }

    fn __hash__(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self.0.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&[u8],)) {
        (py.get_type::<Self>(), (self.0.bytes(),))
    }

    fn __repr__(&self) -> String {
        format!("<ClassFile {}>", self.name())
    }

    fn _repr_html_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        inspect("class_html", this)
    }
}

/// A field as its class file declares it.
#[pyclass(frozen, module = "jvmlab")]
pub struct Field {
    file: Arc<classfile::ClassFile>,
    index: usize,
}

impl Field {
    fn member(&self) -> &Member {
        &self.file.fields[self.index]
    }
}

#[pymethods]
impl Field {
    /// The name of the class that declares it.
    #[getter]
    fn class_name(&self) -> String {
        dotted(self.file.name())
    }

    /// The name.
    #[getter]
    fn name(&self) -> &str {
        self.file.pool.utf8(self.member().name)
    }

    /// The type's descriptor, such as `[I`.
    #[getter]
    fn descriptor(&self) -> &str {
        self.file.pool.utf8(self.member().descriptor)
    }

    /// The access flags, such as `{"private", "final"}`.
    #[getter]
    fn flags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        flag_names(py, self.member().flags, Location::Field)
    }

    /// The field as Java, such as `private int count`.
    #[getter]
    fn declaration(&self) -> String {
        javap::field_declaration(&self.file, self.member())
    }

    /// The value in its `ConstantValue` attribute, or `None`.
    #[getter]
    fn value(&self, py: Python) -> PyResult<Py<PyAny>> {
        let body = self.file.attribute(&self.member().attributes, "ConstantValue");
        constant::value(py, &self.file, body.and_then(|body| Reader::new(body).u2().ok()).unwrap_or(0))
    }

    /// The attributes, in the file's order and by name.
    #[getter]
    fn attributes(&self, py: Python) -> PyResult<Members> {
        attributes(py, &self.file, &self.member().attributes, None)
    }

    /// The offsets of its bytes in the class file.
    #[getter]
    fn span<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        span(py, self.member().span())
    }

    fn __repr__(&self) -> String {
        format!("<Field {}.{} {}>", self.class_name(), self.name(), self.descriptor())
    }
}
