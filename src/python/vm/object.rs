//! `JavaObject`.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::frame::Slot;
use super::values::{self, Copier, Reach};
use super::{Any, Keywords, display, patiently, subscript};
use crate::observe::{self, Contents, Datum, Place};
use crate::python::classfile::java_string;
use crate::runtime::LIBRARY_IDS;

/// How much of a string a `repr` shows.
const SHOWN: usize = 40;

/// An object or an array in the heap. Read from a step, it stays as it was there; a workbench's is live.
///
/// `obj["x"]` is a field, and `obj["Parent.x"]` a hidden one. An array has `obj[3]`, slices and `len`.
#[pyclass(frozen, mapping, module = "jvmlab")]
pub struct JavaObject(pub observe::Object);

#[pymethods]
impl JavaObject {
    /// Its number, which survives collections. The program's objects count from 1, and the library's from 2**31.
    #[getter]
    fn id(&self) -> u32 {
        self.0.seen.id
    }

    /// The name of its class, as `getClass().getName()` gives it.
    #[getter]
    fn class_name(&self) -> String {
        self.0.seen.class.binary_name()
    }

    /// The bytes that it takes in the heap, without the objects that it refers to.
    #[getter]
    fn size(&self) -> PyResult<usize> {
        Ok(self.0.size()?)
    }

    /// Its fields by name, the superclass's first. A hidden field is named `Parent.x`.
    #[getter]
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        values::named(py, &self.0.place, &self.0.fields()?)
    }

    /// The same fields as `Slot`s, which tell their declared types too.
    #[getter]
    fn field_slots(&self, py: Python) -> PyResult<Vec<Slot>> {
        Slot::all(py, &self.0.place, &self.0.fields()?)
    }

    /// Whether its class belongs to the library and is not watched.
    #[getter]
    fn is_library(&self) -> PyResult<bool> {
        Ok(self.0.is_library()?)
    }

    /// For a `java.lang.Class`, the name of the class that it stands for; `None` for any other object.
    #[getter]
    fn mirrored(&self) -> PyResult<Option<String>> {
        Ok(self.0.mirrored()?)
    }

    /// A string, box, array or common collection as a `str`, number, `list`, `set` or `dict`, and so its contents.
    /// Any other object stays a `JavaObject`.
    fn to_python<'py>(&self, py: Python<'py>) -> Any<'py> {
        Copier::new(py, &self.0.place, Reach::Collections).copy(&Datum::Object(self.0.seen_now()?))
    }

    /// The first `limit` characters of a `String` or a `StringBuilder`; `None` for any other object.
    fn text<'py>(&self, py: Python<'py>, limit: usize) -> PyResult<Option<Bound<'py, PyString>>> {
        let Contents::Text(text) = self.0.contents(limit)? else { return Ok(None) };
        java_string(py, &text).map(Some)
    }

    /// The size of an array or a common collection, and its first `limit` items; `None` for any other object.
    fn elements<'py>(&self, py: Python<'py>, limit: usize) -> Any<'py> {
        match self.0.contents(limit)? {
            Contents::List { size, items } | Contents::Set { size, items } => {
                (size, values::values(py, &self.0.place, &items)?).into_bound_py_any(py)
            }
            _ => py.None().into_bound_py_any(py),
        }
    }

    /// The size of a common map, and its first `limit` keys with their values; `None` for any other object.
    fn entries<'py>(&self, py: Python<'py>, limit: usize) -> Any<'py> {
        let Contents::Map { size, entries } = self.0.contents(limit)? else { return py.None().into_bound_py_any(py) };
        let pairs = entries.iter().map(|(key, value)| Ok(values::values(py, &self.0.place, [key, value])?.to_tuple()));
        (size, pairs.collect::<PyResult<Vec<_>>>()?).into_bound_py_any(py)
    }

    /// Call a method of a workbench's object. The arguments choose among overloads, and so does a descriptor.
    #[pyo3(signature = (method, /, *args))]
    fn call<'py>(&self, method: &str, args: &Bound<'py, PyTuple>) -> Any<'py> {
        let (Place::Bench(bench), Some(pin)) = (&self.0.place, self.0.pin()) else {
            return Err(PyTypeError::new_err(
                "this object is part of a snapshot; only a workbench's objects can be called",
            ));
        };
        let inputs = values::inputs(args)?;
        let answer = patiently(args.py(), |pulse| bench.invoke(pin, method, &inputs, pulse))?;
        values::returned(args.py(), &self.0.place, &answer)
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Any<'py> {
        let value = |datum| values::value(key.py(), &self.0.place, &datum);
        match key.cast::<PyString>() {
            Ok(name) => value(self.0.field(&name.to_cow()?)?),
            Err(_) => subscript(key, self.0.length()?, "elements", |index| value(self.0.element(index)?)),
        }
    }

    fn __len__(&self) -> PyResult<usize> {
        Ok(self.0.length()?)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Any<'py> {
        super::lazy_iterator(this)
    }

    fn __bool__(&self) -> bool {
        true
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }

    fn __hash__(&self) -> u32 {
        self.id()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let number = if self.id() < LIBRARY_IDS { format!(" #{}", self.id()) } else { String::new() };
        let mut name = self.0.type_name();
        // An object that has been collected still has a name and a number.
        let held = match self.0.contents(SHOWN + 1).unwrap_or(Contents::Opaque) {
            Contents::Text(text) => {
                let more = if text.len() > SHOWN { "..." } else { "" };
                format!(" {}{more}", java_string(py, &text[..text.len().min(SHOWN)])?.repr()?)
            }
            Contents::Boxed(datum) => format!(" {}", values::value(py, &self.0.place, &datum)?.repr()?),
            Contents::List { size, .. } if name.ends_with("[]") => {
                name = name.replacen("[]", &format!("[{size}]"), 1);
                String::new()
            }
            Contents::List { size, .. } | Contents::Set { size, .. } | Contents::Map { size, .. } => {
                format!(" of {size}")
            }
            Contents::Opaque => String::new(),
        };
        Ok(format!("<{name}{number}{held}>"))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}
