//! `Result`, and the errors that carry one.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use super::values::{self, Copier, Reach};
use super::{Any, Keywords, display, grouped, method};
use crate::observe::{Place, Summary, Thrown};
use crate::python::errors::{Deadlock, LimitExceeded};

const MEMBERS: [&str; 9] =
    ["stdout", "stderr", "exit_code", "value", "exception", "statics", "files", "steps", "instructions"];

/// How a run ended, and what it left. When it is pickled, its objects become plain values or their `repr`.
#[pyclass(frozen, name = "Result", module = "jvmlab")]
pub struct RunResult {
    /// `None` after unpickling, when `known` has every member.
    summary: Option<Summary>,
    known: Py<PyDict>,
}

impl RunResult {
    pub fn new(py: Python, summary: Summary) -> RunResult {
        RunResult { summary: Some(summary), known: PyDict::new(py).unbind() }
    }

    /// A member, worked out when it is first asked for.
    fn member<'py, T: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        name: &str,
        make: impl FnOnce(&Summary) -> PyResult<T>,
    ) -> Any<'py> {
        let known = self.known.bind(py);
        if let Some(summary) = self.summary.as_ref().filter(|_| matches!(known.contains(name), Ok(false))) {
            known.set_item(name, make(summary)?)?;
        }
        known.as_any().get_item(name)
    }
}

/// A `JavaException` that has not been raised.
pub fn exception(py: Python, thrown: Option<Thrown>) -> Py<PyAny> {
    thrown.map_or_else(|| py.None(), |thrown| PyErr::from(thrown).into_value(py).into_any())
}

/// The error for a run that reached a limit or a deadlock.
pub fn stopped(py: Python, summary: Summary) -> PyErr {
    let result = RunResult::new(py, summary.clone());
    let Some((field, most)) = summary.limit() else { return Deadlock::new_err((summary.deadlock(), result)) };
    let unit = if field == "output" { "bytes of output" } else { field };
    let frames: Vec<_> = summary.frames().iter().map(|(outline, pc)| (method(outline), *pc)).collect();
    LimitExceeded::new_err((
        format!("the program reached its limit of {} {unit}", grouped(most)),
        field,
        result,
        frames,
    ))
}

#[pymethods]
impl RunResult {
    /// What the program printed.
    #[getter]
    fn stdout<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "stdout", |summary| Ok(values::text(&summary.end.output(usize::MAX)[0])))
    }

    /// What it printed on standard error, with the stack trace of any uncaught exception.
    #[getter]
    fn stderr<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "stderr", |summary| Ok(values::text(&summary.end.output(usize::MAX)[1])))
    }

    /// The status that `java` would exit with. It is 1 after an uncaught exception, a limit or a deadlock.
    #[getter]
    fn exit_code<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "exit_code", |summary| Ok(summary.exit_code()))
    }

    /// What the entry method returned, as `Program.call` gives it.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "value", |summary| values::returned(py, &Place::Step(summary.end.clone()), &summary.value()))
    }

    /// The `JavaException` that the entry method threw, or `None`.
    #[getter]
    fn exception<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "exception", |summary| Ok(exception(py, summary.exception())))
    }

    /// The static fields of the watched classes at the end: `statics["Class"]["field"]`.
    #[getter]
    fn statics<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "statics", |summary| values::statics(py, &summary.end, summary.end.classes()))
    }

    /// The bytes of each file, as the program left them.
    #[getter]
    fn files<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "files", |summary| {
            summary.files().into_iter().map(|(name, bytes)| (name, PyBytes::new(py, &bytes))).into_py_dict(py)
        })
    }

    /// How many instructions ran in watched code.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "steps", |summary| Ok(summary.end.index))
    }

    /// How many instructions ran in all, the library's too, but not those of the library's own initialisation.
    #[getter]
    fn instructions<'py>(&self, py: Python<'py>) -> Any<'py> {
        self.member(py, "instructions", |summary| Ok(summary.instructions()))
    }

    /// Once its exception has been raised, the traceback may lead back here.
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.known)
    }

    #[staticmethod]
    fn _restore(members: Py<PyDict>) -> RunResult {
        RunResult { summary: None, known: members }
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Any<'py> {
        let py = this.py();
        let members = MEMBERS
            .iter()
            .map(|name| Ok((name, this.getattr(name)?)))
            .collect::<PyResult<Vec<_>>>()?
            .into_py_dict(py)?;
        if let Some(summary) = &this.get().summary {
            let place = Place::Step(summary.end.clone());
            let mut copier = Copier::new(py, &place, Reach::Everything);
            members.set_item("value", copier.copy(&summary.value())?)?;
            let classes = summary.end.classes().into_iter().map(|class| {
                let fields = class.statics.iter().map(|slot| Ok((slot.name(), copier.copy(&slot.value)?)));
                let fields = fields.collect::<PyResult<Vec<_>>>()?.into_py_dict(py)?;
                Ok((class.name, fields.into_any()))
            });
            members.set_item("statics", values::by_class(py, classes)?)?;
        }
        (this.get_type().getattr("_restore")?, (members,)).into_bound_py_any(py)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let mut text = format!("<Result exit_code={} steps={}", this.getattr("exit_code")?, this.getattr("steps")?);
        for name in ["value", "exception", "stdout"] {
            let member = this.getattr(name)?;
            if !member.is_none() {
                let whole = member.repr()?.to_string();
                text += &format!(" {name}={whole:.200}{}", if whole.chars().nth(200).is_some() { "..." } else { "" });
            }
        }
        Ok(text + ">")
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}
