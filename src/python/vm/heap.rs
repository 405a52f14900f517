//! `Heap` and `Root`.

use std::sync::OnceLock;

use pyo3::prelude::*;

use super::frame::{Frame, Slot};
use super::object::JavaObject;
use super::step::Thread;
use super::values::Source;
use super::{Any, Keywords, display, grouped, values};
use crate::observe::{self, Census, Holder};
use crate::python::errors::UnknownName;

/// The heap at one step. `heap[id]` is the object with that id, if it has not been collected.
#[pyclass(frozen, mapping, module = "jvmlab")]
pub struct Heap {
    step: observe::Step,
    census: OnceLock<Census>,
}

impl Heap {
    pub fn new(step: observe::Step) -> Heap {
        Heap { step, census: OnceLock::new() }
    }

    fn find(&self, id: i64) -> Option<observe::Seen> {
        self.step.object_by_id(self.census.get_or_init(|| self.step.census()), id.try_into().ok()?)
    }
}

#[pymethods]
impl Heap {
    /// The objects that are strongly reachable from watched frames and statics, in the order of their ids.
    #[getter]
    fn objects(&self) -> PyResult<Vec<JavaObject>> {
        values::objects(&self.step, &self.step.reachable())
    }

    /// The bytes that objects take: the library's too, and garbage that has not been collected yet.
    #[getter]
    fn used(&self) -> usize {
        self.step.heap_used()
    }

    /// A `Root` for each slot or static field of watched code that keeps `obj` alive.
    fn roots(&self, obj: &JavaObject) -> Vec<Root> {
        self.step.roots_of(&obj.0.seen).into_iter().map(|root| Root { step: self.step.clone(), root }).collect()
    }

    fn __getitem__(&self, id: i64) -> PyResult<JavaObject> {
        let missing = || UnknownName::new_err(format!("the heap has no object #{id} at this step"));
        self.step.wrap(&self.find(id).ok_or_else(missing)?)
    }

    fn __contains__(&self, key: &Bound<PyAny>) -> PyResult<bool> {
        Ok(match key.cast::<JavaObject>() {
            Ok(object) => self.find(object.get().0.seen.id.into()).is_some_and(|seen| seen == object.get().0.seen),
            Err(_) => self.find(key.extract()?).is_some(),
        })
    }

    fn __repr__(&self) -> String {
        format!(
            "<Heap with {} reachable objects, {} bytes in use>",
            self.step.reachable().len(),
            grouped(self.used() as u64)
        )
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// A slot or a static field that keeps an object alive. `str()` says which, and by what path.
#[pyclass(frozen, module = "jvmlab")]
pub struct Root {
    step: observe::Step,
    root: observe::Root,
}

#[pymethods]
impl Root {
    /// `"local"`, `"stack"` or `"static"`.
    #[getter]
    fn kind(&self) -> &'static str {
        match self.root.holder {
            Holder::Local(..) => "local",
            Holder::Operand(..) => "stack",
            Holder::Static(_) => "static",
        }
    }

    /// The slot, or the static field as a `Slot`.
    #[getter]
    fn slot(&self, py: Python) -> PyResult<Slot> {
        Slot::new(py, &self.step, &self.root.slot)
    }

    /// The frame that has the slot; `None` for a static field.
    #[getter]
    fn frame(&self) -> Option<Frame> {
        self.root.holder.frame().map(|(thread, index)| Frame::new(&self.step, self.step.frame(thread, index, true)))
    }

    /// The thread that has that frame.
    #[getter]
    fn thread(&self) -> Option<Thread> {
        self.root.holder.frame().map(|(thread, _)| Thread::new(&self.step, thread))
    }

    /// A shortest chain of objects, from the one in the slot to the one that is kept alive.
    #[getter]
    fn path(&self) -> PyResult<Vec<JavaObject>> {
        values::objects(&self.step, &self.root.path)
    }

    fn __str__(&self) -> String {
        self.step.describe_root(&self.root)
    }

    fn __repr__(&self) -> String {
        format!("<Root {}>", self.__str__())
    }
}
