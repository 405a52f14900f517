//! `Workbench`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::trace::Trace;
use super::{Any, grouped, patiently, values};
use crate::observe::{self, Place};

/// One VM that outlives its calls, to make objects and call their methods from Python.
///
/// Limits apply to each call. A call that reaches one, deadlocks, exits or is interrupted is undone, so the objects
/// are as they were before it; it still counts in the totals.
#[pyclass(frozen, module = "jvmlab")]
pub struct Workbench(pub Arc<observe::Workbench>);

impl Workbench {
    fn place(&self) -> Place {
        Place::Bench(self.0.clone())
    }
}

#[pymethods]
impl Workbench {
    /// Make an object. The arguments choose the constructor, and so does a descriptor: `"Stack(I)V"`.
    #[pyo3(name = "new", signature = (class_name, /, *args))]
    fn construct<'py>(&self, class_name: &str, args: &Bound<'py, PyTuple>) -> Any<'py> {
        let inputs = values::inputs(args)?;
        let made = patiently(args.py(), |pulse| self.0.construct(class_name, &inputs, pulse))?;
        values::value(args.py(), &self.place(), &made)
    }

    /// Call a static method, such as `"Calc.add"`, and return its value. Raises `JavaException` if it throws.
    #[pyo3(signature = (method, /, *args))]
    fn call<'py>(&self, method: &str, args: &Bound<'py, PyTuple>) -> Any<'py> {
        let inputs = values::inputs(args)?;
        let answer = patiently(args.py(), |pulse| self.0.call(method, &inputs, pulse))?;
        values::returned(args.py(), &self.place(), &answer)
    }

    /// Make a live array of `"int"`, `"String"`, `"int[]"` and so on, to see what a method does to it.
    fn array<'py>(&self, element_type: &str, values: &Bound<'py, PyAny>) -> Any<'py> {
        values::value(values.py(), &self.place(), &self.0.array(element_type, &values::one_input(values)?)?)
    }

    /// The `Trace` of the latest call, even one that was undone. It is cut short after `instructions`, if given.
    #[pyo3(signature = (*, instructions = None))]
    fn trace(&self, py: Python, instructions: Option<u64>) -> PyResult<Trace> {
        Trace::record(py, |pulse| self.0.trace(instructions.unwrap_or(u64::MAX), pulse))
    }

    /// The steps of all calls so far.
    #[getter]
    fn steps(&self) -> PyResult<u64> {
        Ok(self.0.totals(|totals| totals.steps)?)
    }

    /// The instructions of all calls so far, the library's too.
    #[getter]
    fn instructions(&self) -> PyResult<u64> {
        Ok(self.0.totals(|totals| totals.instructions)?)
    }

    /// What all calls so far have printed.
    #[getter]
    fn stdout(&self) -> PyResult<String> {
        Ok(self.0.totals(|totals| values::text(&totals.output[0]))?)
    }

    /// What they have printed on standard error.
    #[getter]
    fn stderr(&self) -> PyResult<String> {
        Ok(self.0.totals(|totals| values::text(&totals.output[1]))?)
    }

    /// The static fields of the watched classes now: `statics["Class"]["field"]`.
    #[getter]
    fn statics<'py>(&self, py: Python<'py>) -> Any<'py> {
        values::statics(py, &self.place(), self.0.classes()?)
    }

    fn __repr__(&self) -> String {
        self.steps()
            .map_or("<Workbench in a call>".to_owned(), |steps| format!("<Workbench after {} steps>", grouped(steps)))
    }
}
