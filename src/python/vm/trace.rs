//! `Trace`, `Profile` and `Difference`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyByteArray, PyDict, PyFloat, PyInt, PyList, PySlice, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use super::frame::Frame;
use super::result::RunResult;
use super::session::{Vm, names};
use super::step::{Step, method_name};
use super::{Any, Keywords, display, event, grouped, lazy_iterator, patiently, subscript, values, view, with_progress};
use crate::observe::{self, Claim, Claimed, Comparison, Session};

/// A whole run, as a sequence of `Step`s with random access and slices. In a notebook it shows as the viewer.
#[pyclass(frozen, sequence, module = "jvmlab")]
pub struct Trace {
    trace: observe::Trace,
    /// The `Result`: for a run that was stopped, what it had done so far.
    #[pyo3(get)]
    result: Py<RunResult>,
    profile: PyOnceLock<Py<Profile>>,
}

impl Trace {
    /// Records one, and shows how far that has come.
    pub fn record(
        py: Python,
        job: impl FnOnce(&mut observe::Pulse) -> observe::Result<observe::Trace> + Send,
    ) -> PyResult<Trace> {
        super::register_sequences(py)?;
        let trace = with_progress(py, "steps", job)?;
        Ok(Trace { result: Py::new(py, RunResult::new(py, trace.summary.clone()))?, trace, profile: PyOnceLock::new() })
    }

    fn step(&self, index: u64) -> Step {
        Step::from(self.trace.timeline.step(index))
    }
}

#[pymethods]
impl Trace {
    /// The field of `Limits` that the run reached, or `None`.
    #[getter]
    fn truncated(&self) -> Option<&'static str> {
        self.trace.summary.limit().map(|limit| limit.0)
    }

    /// If the run ended in a deadlock, who holds and who waits for what; else `None`.
    #[getter]
    fn deadlock(&self) -> Option<String> {
        self.trace.summary.deadlock()
    }

    /// The events of a class, such as `jvmlab.Call`, in order; by default, all events.
    #[pyo3(signature = (event_type = None))]
    fn events<'py>(&self, py: Python<'py>, event_type: Option<&Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyList>> {
        let kinds = event::kinds(event_type.unwrap_or(&py.get_type::<event::Event>()))?;
        event::list(py, &with_progress(py, "steps", |pulse| self.trace.events(&kinds, pulse))?)
    }

    /// The steps in `method`, with `opcode` (one or several), and on `line` (`12` or `"File.java:12"`).
    #[pyo3(signature = (method = None, opcode = None, line = None))]
    fn find(
        &self,
        py: Python,
        method: Option<&Bound<PyAny>>,
        opcode: Option<&Bound<PyAny>>,
        line: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<Step>> {
        let mut filter = self.trace.summary.end.filter();
        if let Some(method) = method {
            filter = filter.method(&method_name(method)?, None)?;
        }
        if let Some(opcode) = opcode {
            filter = filter.opcodes(&names(opcode)?)?;
        }
        if let Some(line) = line {
            filter = filter.line(&line.str()?.to_cow()?, false)?;
        }
        let found = with_progress(py, "steps", |pulse| self.trace.find(&filter, pulse))?;
        Ok(found.into_iter().map(|index| self.step(index)).collect())
    }

    /// `(step, value)` for each value that a variable takes in each call of `method`, with the first step that shows
    /// it. Code without variable names takes the number of a slot.
    fn history<'py>(
        &self,
        method: &Bound<'py, PyAny>,
        variable: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<(Step, Bound<'py, PyAny>)>> {
        let (py, method, variable) = (method.py(), method_name(method)?, variable.str()?.to_string());
        let history = with_progress(py, "steps", |pulse| self.trace.history(&method, &variable, pulse))?;
        let row = |(step, datum): (observe::Step, _)| Ok((Step::from(step.clone()), values::value(py, &step, &datum)?));
        history.into_iter().map(row).collect()
    }

    /// A new `VM` that is paused before step `i`.
    fn vm_at<'py>(&self, i: isize, py: Python<'py>) -> Any<'py> {
        subscript(&i.into_bound_py_any(py)?, self.__len__(), "steps", |index| {
            Ok(Vm::from(Session::at(self.step(index as u64).inner())))
        })
    }

    /// Totals over the whole run.
    #[getter]
    fn profile(&self, py: Python) -> PyResult<&Py<Profile>> {
        self.profile.get_or_try_init(py, || {
            Py::new(py, Profile::new(py, with_progress(py, "steps", |pulse| self.trace.profile(pulse))?)?)
        })
    }

    /// Check an interpreter of your own, given its `(pc, locals, stack)` before each step: `None`, or a `Difference`.
    ///
    /// It starts at the entry method, follows the main thread, and skips class initialisers. `"top"` slots are
    /// ignored, `None` is null, other references match up to renaming, and NaN equals NaN.
    fn first_difference(&self, states: &Bound<PyAny>) -> PyResult<Option<Difference>> {
        let (py, mut comparison) = (states.py(), Comparison::new(&self.trace));
        let tokens = Tokens { numbers: PyDict::new(py), kept: PyDict::new(py) };
        for state in states.try_iter()?.map(|state| state.map(Some)).chain([Ok(None)]) {
            let (claim, found) = state?.map(|state| tokens.claim(&state)).transpose()?.unzip();
            if let Some(difference) = patiently(py, |pulse| comparison.compare(claim.as_ref(), pulse))? {
                let expected =
                    difference.step.as_ref().zip(difference.expected).map(|(step, it)| Frame::new(step, it).state(py));
                let (expected, found) = (expected.transpose()?.into_py_any(py)?, found.into_py_any(py)?);
                return Ok(Some(Difference { step: difference.step, expected, found }));
            }
        }
        Ok(None)
    }

    /// The raw columns of `to_dataframe`, for every `stride`-th step: bytearrays of native 32-bit numbers (`heap_used`
    /// has 64 bits), of which `thread`, `method` and `opcode` are indices into the lists `thread_names` and so on.
    #[pyo3(signature = (stride = std::num::NonZero::<usize>::MIN), text_signature = "($self, stride=1)")]
    fn columns<'py>(&self, py: Python<'py>, stride: std::num::NonZero<usize>) -> PyResult<Bound<'py, PyDict>> {
        fn bytes<'py, T: Copy, const N: usize>(
            py: Python<'py>,
            column: Vec<T>,
            encode: fn(T) -> [u8; N],
        ) -> PyResult<Bound<'py, PyByteArray>> {
            PyByteArray::new_with(py, N * column.len(), |bytes| {
                bytes.chunks_exact_mut(N).zip(column).for_each(|(bytes, value)| bytes.copy_from_slice(&encode(value)));
                Ok(())
            })
        }
        let table = with_progress(py, "steps", |pulse| self.trace.columns(stride.get(), pulse))?;
        let columns = [
            ("thread_names", table.thread_names),
            ("method_names", table.method_names),
            ("opcode_names", table.opcode_names),
        ];
        let columns = columns.into_py_dict(py)?;
        columns.set_item("heap_used", bytes(py, table.heap_used, u64::to_ne_bytes)?)?;
        for (name, column) in [
            ("thread", table.thread),
            ("method", table.method),
            ("pc", table.pc),
            ("line", table.line),
            ("opcode", table.opcode),
            ("depth", table.depth),
            ("stack_depth", table.stack_depth),
        ] {
            columns.set_item(name, bytes(py, column, u32::to_ne_bytes)?)?;
        }
        Ok(columns)
    }

    /// The run in at most `buckets` equal stretches: the greatest `depth` and the first `thread` of each, and at most
    /// one step of each among `throws` and `collections`. For a long run it comes from samples.
    fn timeline<'py>(&self, py: Python<'py>, buckets: u64) -> PyResult<Bound<'py, PyDict>> {
        let overview = patiently(py, |pulse| self.trace.overview(buckets, pulse))?;
        let timeline = [("throws", overview.throws), ("collections", overview.collections)].into_py_dict(py)?;
        timeline.set_item("depth", overview.depth)?;
        timeline.set_item("thread", overview.thread)?;
        Ok(timeline)
    }

    /// A pandas table with a row for each step: `thread`, `method`, `pc`, `line`, `opcode`, `depth`, `stack_depth`
    /// and `heap_used`.
    fn to_dataframe<'py>(this: &Bound<'py, Self>) -> Any<'py> {
        view("to_dataframe", this, &[], None)
    }

    /// Plot `"depth"`, `"stack"`, `"heap"`, `"opcodes"` or `"threads"`, and return the matplotlib `Axes`.
    #[pyo3(signature = (kind = "depth", ax = None))]
    fn plot<'py>(this: &Bound<'py, Self>, kind: &str, ax: Option<&Bound<'py, PyAny>>) -> Any<'py> {
        view("plot", this, &[Some(&kind.into_bound_py_any(this.py())?), ax], None)
    }

    /// The interactive viewer, opened at `step` or at the first.
    #[pyo3(signature = (step = None, **view_options))]
    fn show<'py>(
        this: &Bound<'py, Self>,
        step: Option<&Bound<'py, PyAny>>,
        view_options: Option<&Keywords<'py>>,
    ) -> Any<'py> {
        view("show", this, &[step], view_options)
    }

    /// Write the viewer as one page that needs no network and no kernel, with all steps or the range `steps`.
    #[pyo3(signature = (path, steps = None, **view_options))]
    fn save_html<'py>(
        this: &Bound<'py, Self>,
        path: &Bound<'py, PyAny>,
        steps: Option<&Bound<'py, PyAny>>,
        view_options: Option<&Keywords<'py>>,
    ) -> Any<'py> {
        view("save_html", this, &[Some(path), steps], view_options)
    }

    /// Write an SVG figure for each step, or for those in `steps`, and return their paths.
    #[pyo3(signature = (folder, steps = None, **view_options))]
    fn save_slides<'py>(
        this: &Bound<'py, Self>,
        folder: &Bound<'py, PyAny>,
        steps: Option<&Bound<'py, PyAny>>,
        view_options: Option<&Keywords<'py>>,
    ) -> Any<'py> {
        view("save_slides", this, &[Some(folder), steps], view_options)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.result)
    }

    fn __len__(&self) -> usize {
        self.trace.steps() as usize
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Any<'py> {
        if let Ok(slice) = key.cast::<PySlice>() {
            observe::check_listable(slice.indices(self.__len__() as isize)?.slicelength)?;
        }
        subscript(key, self.__len__(), "steps", |index| Ok(self.step(index as u64)))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Any<'py> {
        lazy_iterator(this)
    }

    fn __repr__(&self) -> String {
        let ending = match (self.truncated(), self.deadlock()) {
            (Some(limit), _) => format!(", cut short by the limit on {limit}"),
            (_, Some(_)) => ", ending in a deadlock".to_owned(),
            _ => String::new(),
        };
        format!("<Trace of {} steps{ending}>", grouped(self.trace.steps()))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// Numbers for the things that stand for references in a student's interpreter.
struct Tokens<'py> {
    /// By the thing itself or, if it cannot be hashed, by its address.
    numbers: Bound<'py, PyDict>,
    /// The latter, so that no address is used again.
    kept: Bound<'py, PyDict>,
}

impl<'py> Tokens<'py> {
    /// A state as a claim, and a copy of it that the student's interpreter cannot change.
    fn claim(&self, state: &Bound<'py, PyAny>) -> PyResult<(Claim, Bound<'py, PyTuple>)> {
        let items = |iterable: &Bound<'py, PyAny>| iterable.try_iter()?.collect::<PyResult<Vec<_>>>();
        let Ok([pc, locals, stack]) = <[_; 3]>::try_from(items(state)?) else {
            return Err(PyTypeError::new_err(format!("each state must be (pc, locals, stack), not {}", state.repr()?)));
        };
        let (locals, stack) = (items(&locals)?, items(&stack)?);
        let all =
            |values: &[Bound<'py, PyAny>]| values.iter().map(|value| self.claimed(value)).collect::<PyResult<_>>();
        let claim = Claim { pc: self.claimed(&pc)?, locals: all(&locals)?, stack: all(&stack)? };
        Ok((claim, (pc, locals, stack).into_pyobject(state.py())?))
    }

    fn claimed(&self, value: &Bound<'py, PyAny>) -> PyResult<Claimed> {
        if value.is_none() {
            return Ok(Claimed::Nothing);
        }
        // NumPy's scalars are a handy way to get 32-bit arithmetic.
        let is_scalar =
            !value.is_instance_of::<PyInt>() && value.getattr_opt("ndim")?.is_some_and(|it| it.eq(0).unwrap_or(false));
        let number = if is_scalar { value.call_method0("item")? } else { value.clone() };
        if let Ok(real) = number.cast::<PyFloat>() {
            return Ok(Claimed::Real(real.value()));
        } else if let Some(whole) = number.cast::<PyInt>().ok().and_then(|it| it.extract().ok()) {
            return Ok(Claimed::Integer(whole));
        }
        let key = if value.hash().is_ok() {
            value.clone()
        } else {
            self.kept.set_item(value.as_ptr() as usize, value)?;
            (value.as_ptr() as usize).into_bound_py_any(value.py())?
        };
        Ok(Claimed::Token(self.numbers.call_method1("setdefault", (key, self.numbers.len()))?.extract()?))
    }
}

/// Totals over a trace. Methods are named as `Class.name`, with the descriptor where the name is overloaded.
#[pyclass(frozen, get_all, module = "jvmlab")]
pub struct Profile {
    /// The steps with each opcode.
    opcodes: Py<PyAny>,
    /// The calls of each watched method, and of each library method that watched code calls.
    calls: Py<PyAny>,
    /// The steps on each line, by `"File.java:12"`.
    lines: Py<PyAny>,
    /// The objects and arrays that watched instructions made, by class name.
    allocations: Py<PyAny>,
    /// The most frames of each method that one thread had at one time.
    recursion: Py<PyAny>,
    /// The most watched frames that one thread had at one time.
    max_depth: usize,
}

impl Profile {
    fn new(py: Python, profile: observe::Profile) -> PyResult<Profile> {
        let class = py.import("collections")?.getattr("Counter")?;
        let counter =
            |counts: indexmap::IndexMap<String, u64>| class.call1((counts.into_py_dict(py)?,)).map(Bound::unbind);
        Ok(Profile {
            opcodes: counter(profile.opcodes)?,
            calls: counter(profile.calls)?,
            lines: counter(profile.lines)?,
            allocations: counter(profile.allocations)?,
            recursion: counter(profile.recursion)?,
            max_depth: profile.max_depth,
        })
    }
}

#[pymethods]
impl Profile {
    fn __repr__(&self, py: Python) -> PyResult<String> {
        let total = |counter: &Py<PyAny>| counter.call_method0(py, "total")?.extract(py).map(grouped);
        let (steps, calls, allocations) = (total(&self.opcodes)?, total(&self.calls)?, total(&self.allocations)?);
        Ok(format!(
            "<Profile of {steps} steps, {calls} calls, {allocations} allocations, max_depth {}>",
            self.max_depth
        ))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// The first state in which an interpreter differs from the JVM. `str()` explains it.
#[pyclass(frozen, module = "jvmlab")]
pub struct Difference {
    step: Option<observe::Step>,
    /// The JVM's `(pc, locals, stack)`; `None` if its run is over.
    #[pyo3(get)]
    expected: Py<PyAny>,
    /// The interpreter's; `None` if it has stopped.
    #[pyo3(get)]
    found: Py<PyAny>,
}

#[pymethods]
impl Difference {
    /// The `Step` that has the expected state or, if the run is over, its last. It equals its own index.
    #[getter]
    fn step(&self) -> Option<Step> {
        self.step.clone().map(Step::from)
    }

    fn __str__(&self, py: Python) -> PyResult<String> {
        let state =
            |state: &Py<PyAny>, absent: &str| match state.extract::<(Bound<PyAny>, Bound<PyAny>, Bound<PyAny>)>(py) {
                Ok((pc, locals, stack)) => format!("pc {pc}, locals {locals}, stack {stack}"),
                Err(_) => absent.to_owned(),
            };
        let (expected, found) = (state(&self.expected, "the end of the run"), state(&self.found, "no more states"));
        let is_over = self.expected.is_none(py);
        let mut text = match self.step() {
            Some(step) => format!("the states differ {} {}", if is_over { "after" } else { "before" }, step.__repr__()),
            None => "the run has no steps".to_owned(),
        };
        if let Some(step) = self.step.as_ref().filter(|step| step.index > 0 && !is_over) {
            text += &format!("\n  just after {}", Step::from(step.timeline.step(step.index - 1)).__repr__());
        }
        Ok(format!("{text}\n  expected: {expected}\n  found:    {found}"))
    }

    fn __repr__(&self, py: Python) -> String {
        let step = self.step.as_ref().map_or("None".to_owned(), |step| step.index.to_string());
        format!("Difference(step={step}, expected={}, found={})", self.expected.bind(py), self.found.bind(py))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}
