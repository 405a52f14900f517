//! `Exploration` and `Outcome`.

use pyo3::prelude::*;

use super::trace::Trace;
use super::{Any, Keywords, display, grouped, result, values};
use crate::observe;

/// The ways in which a program can end under different thread schedules.
#[pyclass(frozen, module = "jvmlab")]
pub struct Exploration {
    outcomes: Vec<Py<Outcome>>,
    /// Whether every schedule within the bound on preemptions was tried. The search stops short when all schedules
    /// together have reached the limit on `instructions`.
    #[pyo3(get)]
    complete: bool,
    /// How many schedules were tried.
    #[pyo3(get)]
    schedules: u64,
}

impl Exploration {
    pub fn new(py: Python, found: observe::Exploration) -> PyResult<Exploration> {
        let outcomes =
            found.outcomes.into_iter().map(|outcome| Py::new(py, Outcome(outcome))).collect::<PyResult<_>>()?;
        Ok(Exploration { outcomes, complete: found.complete, schedules: found.schedules })
    }
}

#[pymethods]
impl Exploration {
    /// One `Outcome` for each distinct result; those that need fewer preemptions come first.
    #[getter]
    fn outcomes(&self) -> Vec<&Py<Outcome>> {
        self.outcomes.iter().collect()
    }

    fn __repr__(&self) -> String {
        let extent = if self.complete { "complete" } else { "stopped short" };
        format!(
            "<Exploration with {} outcomes of {} schedules, {extent}>",
            self.outcomes.len(),
            grouped(self.schedules)
        )
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// One way in which a program can end.
#[pyclass(frozen, module = "jvmlab")]
pub struct Outcome(observe::Outcome);

#[pymethods]
impl Outcome {
    /// What the program printed.
    #[getter]
    fn stdout(&self) -> String {
        values::text(&self.0.stdout)
    }

    /// What it printed on standard error.
    #[getter]
    fn stderr(&self) -> String {
        values::text(&self.0.stderr)
    }

    /// The status that `java` would exit with.
    #[getter]
    fn exit_code(&self) -> i32 {
        self.0.exit_code
    }

    /// What the entry method returned, as `Program.call` gives it.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> Any<'py> {
        Bound::new(py, self.trace(py)?)?.getattr("result")?.getattr("value")
    }

    /// The first `JavaException` that ended a thread, or `None`.
    #[getter]
    fn exception(&self, py: Python) -> Py<PyAny> {
        result::exception(py, self.0.exception.clone())
    }

    /// If no thread could go on, who holds and who waits for what; else `None`.
    #[getter]
    fn deadlock(&self) -> Option<&str> {
        self.0.deadlock.as_deref()
    }

    /// The field of `Limits` that this schedule reached, or `None`.
    #[getter]
    fn truncated(&self) -> Option<&'static str> {
        self.0.truncated
    }

    /// The least number of preemptions that leads here.
    #[getter]
    fn preemptions(&self) -> u32 {
        self.0.preemptions
    }

    /// The `Trace` of a schedule that ends this way.
    fn trace(&self, py: Python) -> PyResult<Trace> {
        Trace::record(py, |pulse| self.0.trace(pulse))
    }

    fn __repr__(&self) -> String {
        let endings = [
            self.0.exception.as_ref().map(|thrown| format!(", {}", thrown.class_name)),
            self.0.deadlock.as_ref().map(|_| ", deadlock".to_owned()),
            self.0.truncated.map(|limit| format!(", cut short by the limit on {limit}")),
        ];
        format!(
            "<Outcome stdout={:?}{}>",
            format!("{:.200}", self.stdout()),
            endings.into_iter().flatten().collect::<String>()
        )
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}
