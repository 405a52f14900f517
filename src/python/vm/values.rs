//! Values on their way between Python and Java.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple,
};
use rustc_hash::FxHashMap;

use super::Any;
use super::object::JavaObject;
use crate::observe::{ClassView, Contents, Datum, Input, Place, Seen, Step};
use crate::python::classfile::java_string;
use crate::runtime::{Scalar, Type};

/// How deep lists may lie in lists, in either direction.
const MAX_NESTING: usize = 256;
/// How many values the arguments of one call may hold. Lists that share their items could otherwise hold billions.
const MAX_VALUES: usize = 20_000_000;
/// So many characters or bytes count as one value.
const BYTES_PER_VALUE: usize = 16;
/// An array is read this many elements at a time, since they take far more memory on their way than at either end.
const CHUNK: usize = 1 << 16;

/// Where objects come from: a step, or any place.
pub trait Source {
    fn wrap(&self, seen: &Seen) -> PyResult<JavaObject>;
}

impl Source for Step {
    fn wrap(&self, seen: &Seen) -> PyResult<JavaObject> {
        Ok(JavaObject(self.object(seen.clone())))
    }
}

impl Source for Place {
    fn wrap(&self, seen: &Seen) -> PyResult<JavaObject> {
        Ok(JavaObject(self.object(seen.clone())?))
    }
}

/// A primitive as a Python value, and a reference as a `JavaObject` or `None`.
#[inline]
pub fn value<'py>(py: Python<'py>, place: &impl Source, datum: &Datum) -> Any<'py> {
    match *datum {
        Datum::Nothing => Ok(py.None().into_bound(py)),
        Datum::Object(ref seen) => place.wrap(seen)?.into_bound_py_any(py),
        Datum::Primitive(Type::Boolean, bits) => bool::from_slot(bits).into_bound_py_any(py),
        Datum::Primitive(Type::Char, bits) => Ok(java_string(py, &[u16::from_slot(bits)])?.into_any()),
        Datum::Primitive(Type::Float, bits) => f32::from_slot(bits).into_bound_py_any(py),
        Datum::Primitive(Type::Double, bits) => f64::from_slot(bits).into_bound_py_any(py),
        Datum::Primitive(Type::Long, bits) => i64::from_slot(bits).into_bound_py_any(py),
        Datum::Primitive(_, bits) => i32::from_slot(bits).into_bound_py_any(py),
    }
}

/// The same, as something that converts itself on its way into a list.
struct Value<'a, S>(&'a S, &'a Datum);

impl<'py, S: Source> IntoPyObject<'py> for Value<'_, S> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> Any<'py> {
        value(py, self.0, self.1)
    }
}

pub fn values<'a, 'py>(
    py: Python<'py>,
    place: &impl Source,
    data: impl IntoIterator<Item = &'a Datum, IntoIter: ExactSizeIterator>,
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, data.into_iter().map(|datum| Value(place, datum)))
}

pub fn objects(place: &impl Source, all: &[Seen]) -> PyResult<Vec<JavaObject>> {
    all.iter().map(|seen| place.wrap(seen)).collect()
}

/// Output as text.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// A dict by class name, which also takes a simple name.
pub fn by_class<'py>(
    py: Python<'py>,
    entries: impl Iterator<Item = PyResult<(String, Bound<'py, PyAny>)>>,
) -> Any<'py> {
    py.import("jvmlab._classes")?.call_method1("ByClass", (entries.collect::<PyResult<Vec<_>>>()?,))
}

/// The static fields of each class.
pub fn statics<'py>(py: Python<'py>, place: &impl Source, classes: Vec<ClassView>) -> Any<'py> {
    by_class(py, classes.into_iter().map(|class| Ok((class.name, named(py, place, &class.statics)?.into_any()))))
}

/// The values of those slots that have a name.
pub fn named<'py>(
    py: Python<'py>,
    place: &impl Source,
    slots: &[crate::observe::Slot],
) -> PyResult<Bound<'py, PyDict>> {
    let named = PyDict::new(py);
    for (name, slot) in slots.iter().filter_map(|slot| Some((slot.name()?, slot))) {
        named.set_item(name, value(py, place, &slot.value)?)?;
    }
    Ok(named)
}

/// How much of an object becomes Python's own values.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Strings, boxes and arrays: what a call returns.
    Plain,
    /// Collections too.
    Collections,
    /// The same, and any other object becomes its `repr`, so that all of it can be pickled.
    Everything,
}

/// Copies objects into Python values. An object that is met twice gives the same value, so a cycle stays one.
pub struct Copier<'a, 'py> {
    py: Python<'py>,
    place: &'a Place,
    reach: Reach,
    /// By id, and whether the value had to be hashable.
    copies: FxHashMap<(u32, bool), Bound<'py, PyAny>>,
}

impl<'a, 'py> Copier<'a, 'py> {
    pub fn new(py: Python<'py>, place: &'a Place, reach: Reach) -> Self {
        Copier { py, place, reach, copies: FxHashMap::default() }
    }

    pub fn copy(&mut self, datum: &Datum) -> Any<'py> {
        self.copy_at(datum, 0, false)
    }

    fn copy_at(&mut self, datum: &Datum, depth: usize, as_key: bool) -> Any<'py> {
        let Datum::Object(seen) = datum else { return value(self.py, self.place, datum) };
        if let Some(copy) = self.copies.get(&(seen.id, as_key)) {
            return Ok(copy.clone());
        }
        if depth > MAX_NESTING {
            return Err(PyValueError::new_err(format!("this Java value is nested more than {MAX_NESTING} deep")));
        }
        let class = &seen.class;
        let is_plain =
            class.element().is_some() || &*class.name == "java/lang/String" || Type::boxed_by(&class.name).is_some();
        let contents = if is_plain || self.reach != Reach::Plain {
            self.place.contents(seen, if class.element().is_some() && !as_key { 0 } else { usize::MAX })?
        } else {
            Contents::Opaque
        };
        let copy = self.fill(seen, contents, depth + 1, as_key)?;
        self.copies.insert((seen.id, as_key), copy.clone());
        Ok(copy)
    }

    fn fill(&mut self, seen: &Seen, contents: Contents, depth: usize, as_key: bool) -> Any<'py> {
        let py = self.py;
        let mut keys =
            |items: &[Datum]| items.iter().map(|it| self.copy_at(it, depth, true)).collect::<PyResult<Vec<_>>>();
        Ok(match contents {
            Contents::Text(text) => java_string(py, &text)?.into_any(),
            Contents::Boxed(datum) => value(py, self.place, &datum)?,
            Contents::List { items, .. } if as_key => PyTuple::new(py, keys(&items)?)?.into_any(),
            Contents::Set { items, .. } if as_key => PyFrozenSet::new(py, keys(&items)?)?.into_any(),
            Contents::Set { items, .. } => PySet::new(py, keys(&items)?)?.into_any(),
            Contents::List { size, items } => {
                let list = PyList::empty(py);
                self.copies.insert((seen.id, false), list.clone().into_any());
                let place = self.place;
                let mut append =
                    |items: Vec<Datum>| items.iter().try_for_each(|it| list.append(self.copy_at(it, depth, false)?));
                append(items)?;
                for start in (0..size).step_by(CHUNK).filter(|_| seen.class.element().is_some()) {
                    append(place.elements(seen, start..size.min(start + CHUNK))?)?;
                    py.check_signals()?;
                }
                list.into_any()
            }
            Contents::Map { entries, .. } if !as_key => {
                let dict = PyDict::new(py);
                self.copies.insert((seen.id, false), dict.clone().into_any());
                for (key, item) in &entries {
                    dict.set_item(self.copy_at(key, depth, true)?, self.copy_at(item, depth, false)?)?;
                }
                dict.into_any()
            }
            _ => {
                let object = self.place.wrap(seen)?.into_bound_py_any(py)?;
                if self.reach == Reach::Everything { object.repr()?.into_any() } else { object }
            }
        })
    }
}

/// What a call returns for a value.
pub fn returned<'py>(py: Python<'py>, place: &Place, datum: &Datum) -> Any<'py> {
    Copier::new(py, place, Reach::Plain).copy(datum)
}

/// The arguments of a call.
pub fn inputs(arguments: &Bound<PyAny>) -> PyResult<Vec<Input>> {
    items(arguments, 0, &mut 0)
}

fn items(iterable: &Bound<PyAny>, depth: usize, count: &mut usize) -> PyResult<Vec<Input>> {
    if depth > MAX_NESTING {
        return Err(PyValueError::new_err(format!("an argument is nested more than {MAX_NESTING} deep")));
    }
    iterable.try_iter()?.map(|item| input(&item?, depth, count)).collect()
}

fn input(value: &Bound<PyAny>, depth: usize, count: &mut usize) -> PyResult<Input> {
    let is_text = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>();
    *count += 1 + if is_text { value.len()? / BYTES_PER_VALUE } else { 0 };
    if *count > MAX_VALUES {
        return Err(PyValueError::new_err(format!(
            "the arguments hold more than {} values",
            super::grouped(MAX_VALUES as u64)
        )));
    }
    Ok(if value.is_none() {
        Input::Null
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Input::Boolean(flag.is_true())
    } else if value.is_instance_of::<PyInt>() {
        let huge = |_| PyOverflowError::new_err("an int of more than 127 bits does not fit in any Java type");
        Input::Integer(value.extract::<i64>().map(i128::from).or_else(|_| value.extract().map_err(huge))?)
    } else if let Ok(real) = value.cast::<PyFloat>() {
        Input::Real(real.value())
    } else if value.is_instance_of::<PyString>() {
        let bytes = value.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
        Input::Text(
            bytes.extract::<&[u8]>()?.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect(),
        )
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        Input::Bytes(bytes.as_bytes().to_vec())
    } else if let Ok(bytes) = value.cast::<PyByteArray>() {
        Input::Bytes(bytes.to_vec())
    } else if let Ok(object) = value.cast::<JavaObject>() {
        object.get().0.to_input()?
    } else if value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<pyo3::types::PyRange>()
    {
        Input::List(items(value, depth + 1, count)?)
    } else if depth < MAX_NESTING && value.hasattr("tolist")? {
        // NumPy's numbers and arrays, and `array.array`.
        input(&value.call_method0("tolist")?, depth + 1, count)?
    } else {
        let kinds = "None, a bool, int, float, str, bytes or list, or a workbench's object";
        return Err(PyTypeError::new_err(format!(
            "a {} cannot be passed to Java: pass {kinds}",
            value.get_type().name()?
        )));
    })
}

/// The same for one value.
pub fn one_input(value: &Bound<PyAny>) -> PyResult<Input> {
    input(value, 0, &mut 0)
}
