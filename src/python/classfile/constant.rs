//! `ConstantPool`, `Constant` and `MemberRef`.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyRange, PyTuple};

use super::{dotted, java_string, span};
use crate::classfile::Constant::Unusable;
use crate::classfile::{self, ClassFile, javap};

/// A symbolic reference to a field or a method: only names, until the JVM resolves it.
#[pyclass(frozen, eq, hash, get_all, module = "jvmlab")]
#[derive(PartialEq, Eq, Hash)]
pub struct MemberRef {
    /// The dotted name of the class in which the search starts.
    class_name: String,
    /// The member's name.
    name: String,
    /// The member's descriptor, such as `(II)I`.
    descriptor: String,
}

impl From<classfile::MemberRef<'_>> for MemberRef {
    fn from(member: classfile::MemberRef) -> Self {
        MemberRef {
            class_name: dotted(member.class_name),
            name: member.name.into(),
            descriptor: member.descriptor.into(),
        }
    }
}

#[pymethods]
impl MemberRef {
    fn __str__(&self) -> String {
        let colon = if self.descriptor.starts_with('(') { "" } else { ":" };
        format!("{}.{}{colon}{}", self.class_name, self.name, self.descriptor)
    }

    fn __repr__(&self) -> String {
        format!("<MemberRef {}>", self.__str__())
    }
}

/// The Python value of an entry; `None` if there is no such entry.
pub fn value(py: Python, file: &ClassFile, index: u16) -> PyResult<Py<PyAny>> {
    use classfile::Constant::*;
    let pool = &file.pool;
    match *pool.get(index).unwrap_or(&Unusable) {
        Unusable => Ok(py.None()),
        Utf8(_) => java_string(py, &pool.utf16(index))?.into_py_any(py),
        String(text) | MethodType(text) | Module(text) | Package(text) => {
            java_string(py, &pool.utf16(text))?.into_py_any(py)
        }
        Integer(value) => value.into_py_any(py),
        Long(value) => value.into_py_any(py),
        Float(value) => value.into_py_any(py),
        Double(value) => value.into_py_any(py),
        Class(_) => dotted(pool.class_name(index)).into_py_any(py),
        Fieldref(..) | Methodref(..) | InterfaceMethodref(..) => MemberRef::from(pool.member(index)).into_py_any(py),
        NameAndType(..) => pool.name_and_type(index).into_py_any(py),
        Dynamic(_, rest) | InvokeDynamic(_, rest) => pool.name_and_type(rest).into_py_any(py),
        MethodHandle(kind, member) => {
            (javap::reference_kind(kind), MemberRef::from(pool.member(member))).into_py_any(py)
        }
    }
}

/// Where each entry is in the file. Finding one means passing all before it, so a pool's entries share the work.
type Spans = Arc<OnceLock<Vec<Range<usize>>>>;

/// One entry of a constant pool. `str()` reads as in javap.
#[pyclass(frozen, module = "jvmlab")]
pub struct Constant {
    file: Arc<ClassFile>,
    /// Its number in the pool, from 1.
    #[pyo3(get)]
    index: u16,
    /// Whether the VM has resolved it yet, if it was read from a frame; otherwise `None`.
    #[pyo3(get)]
    resolved: Option<bool>,
    spans: Spans,
}

impl Constant {
    pub fn new(file: Arc<ClassFile>, index: u16, resolved: Option<bool>) -> Self {
        Constant { file, index, resolved, spans: Spans::default() }
    }

    fn entry(&self) -> classfile::Constant {
        *self.file.pool.get(self.index).unwrap_or(&Unusable)
    }
}

#[pymethods]
impl Constant {
    /// The specification's name for its kind, such as `"Utf8"`, `"Class"` or `"Methodref"`.
    #[getter]
    fn kind(&self) -> &'static str {
        self.entry().kind()
    }

    /// A number, a string, a dotted class name or a `MemberRef`; `(name, descriptor)` for `NameAndType` and the
    /// dynamic kinds; `(kind, MemberRef)` for a method handle.
    #[getter]
    fn value(&self, py: Python) -> PyResult<Py<PyAny>> {
        value(py, &self.file, self.index)
    }

    /// The indices of the entries that it is made of.
    #[getter]
    fn references<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        use classfile::Constant::*;
        match self.entry() {
            Unusable | Utf8(_) | Integer(_) | Float(_) | Long(_) | Double(_) => Ok(PyTuple::empty(py)),
            Class(a) | String(a) | MethodType(a) | Module(a) | Package(a) => PyTuple::new(py, [a]),
            MethodHandle(_, a) | Dynamic(_, a) | InvokeDynamic(_, a) => PyTuple::new(py, [a]),
            Fieldref(a, b) | Methodref(a, b) | InterfaceMethodref(a, b) | NameAndType(a, b) => PyTuple::new(py, [a, b]),
        }
    }

    /// The offsets of its bytes in the class file.
    #[getter]
    fn span<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        span(
            py,
            self.spans.get_or_init(|| self.file.pool.spans()).get(usize::from(self.index)).cloned().unwrap_or(0..0),
        )
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.index == other.index && (Arc::ptr_eq(&self.file, &other.file) || self.file.bytes() == other.file.bytes())
    }

    fn __hash__(&self) -> u16 {
        self.index
    }

    fn __str__(&self) -> String {
        javap::constant(&self.file.pool, self.index)
    }

    fn __repr__(&self) -> String {
        format!("<Constant #{} {} {}>", self.index, self.kind(), self.__str__())
    }
}

/// A class's constants. `pool[7]` is entry #7; iteration skips the index that a long or a double leaves unused.
#[pyclass(frozen, mapping, module = "jvmlab")]
pub struct ConstantPool {
    file: Arc<ClassFile>,
    resolved: Option<Vec<bool>>,
    spans: Spans,
}

impl ConstantPool {
    /// `resolved` says for each index whether a running VM has resolved it.
    pub fn new(file: Arc<ClassFile>, resolved: Option<Vec<bool>>) -> Self {
        ConstantPool { file, resolved, spans: Spans::default() }
    }

    fn constant(&self, index: u16) -> Constant {
        let resolved = self.resolved.as_ref().map(|all| all.get(usize::from(index)) == Some(&true));
        Constant { file: self.file.clone(), index, resolved, spans: self.spans.clone() }
    }
}

#[pymethods]
impl ConstantPool {
    fn __len__(&self) -> usize {
        self.file.pool.iter().count()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let constants: Vec<_> = self.file.pool.iter().map(|(index, _)| self.constant(index)).collect();
        PyList::new(py, constants)?.try_iter()
    }

    fn __getitem__(&self, index: i64) -> PyResult<Constant> {
        let (pool, last) = (&self.file.pool, self.file.pool.len() - 1);
        match u16::try_from(index).ok().filter(|&index| index > 0).and_then(|index| Some((index, pool.get(index)?))) {
            Some((_, Unusable)) => {
                Err(PyIndexError::new_err(format!("#{index} is the unused half of a long or a double")))
            }
            Some((index, _)) => Ok(self.constant(index)),
            None => Err(PyIndexError::new_err(format!("the constant pool has #1 to #{last}, and no #{index}"))),
        }
    }

    fn __repr__(&self) -> String {
        format!("<ConstantPool of {}, {} constants>", dotted(self.file.name()), self.__len__())
    }

    fn _repr_html_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        super::inspect("pool_html", this)
    }
}
