//! The VM's classes: runs, snapshots, events and traces. Each wraps its namesake in [`crate::observe`].

mod event;
mod exploration;
mod frame;
mod heap;
mod launch;
mod object;
mod result;
mod session;
mod step;
mod trace;
mod values;
mod workbench;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyRange, PySequence, PySlice, PyTuple};

pub use result::stopped;

use super::classfile::Method;
use crate::observe::{self, Outline, Pulse};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<exploration::Exploration>()?;
    module.add_class::<exploration::Outcome>()?;
    module.add_class::<frame::Frame>()?;
    module.add_class::<frame::Locals>()?;
    module.add_class::<frame::OperandStack>()?;
    module.add_class::<frame::Slot>()?;
    module.add_class::<heap::Heap>()?;
    module.add_class::<heap::Root>()?;
    module.add_class::<object::JavaObject>()?;
    module.add_class::<result::RunResult>()?;
    module.add_class::<session::Vm>()?;
    module.add_class::<step::Frames>()?;
    module.add_class::<step::LoadedClass>()?;
    module.add_class::<step::Step>()?;
    module.add_class::<step::Thread>()?;
    module.add_class::<trace::Difference>()?;
    module.add_class::<trace::Profile>()?;
    module.add_class::<trace::Trace>()?;
    module.add_class::<workbench::Workbench>()?;
    event::register(module)?;
    launch::register(module)
}

/// Makes the sequences instances of `collections.abc.Sequence`. Importing that module would slow the shell's start, so
/// it waits until there are steps.
fn register_sequences(py: Python) -> PyResult<()> {
    static DONE: PyOnceLock<()> = PyOnceLock::new();
    let register = || {
        PySequence::register::<frame::Locals>(py)?;
        PySequence::register::<frame::OperandStack>(py)?;
        PySequence::register::<step::Frames>(py)?;
        PySequence::register::<trace::Trace>(py)
    };
    DONE.get_or_try_init(py, register).copied()
}

/// The result of most Python methods.
type Any<'py> = PyResult<Bound<'py, PyAny>>;
type Keywords<'py> = Bound<'py, PyDict>;

/// Does a long job while other Python threads run. Ctrl-C ends it, and `report` is told how far it has come.
fn reporting<T: Send>(
    py: Python,
    report: impl Fn(Python, u64) -> PyResult<()> + Send,
    job: impl FnOnce(&mut Pulse) -> observe::Result<T> + Send,
) -> PyResult<T> {
    let done = py.detach(move || {
        let mut host = |count| {
            let answer = Python::attach(|py| py.check_signals().and_then(|()| report(py, count)));
            answer.map_err(|error| observe::Error::Interrupted(Box::new(error)))
        };
        job(&mut Pulse::new(&mut host))
    });
    Ok(done?)
}

/// The same without a report.
fn patiently<T: Send>(py: Python, job: impl FnOnce(&mut Pulse) -> observe::Result<T> + Send) -> PyResult<T> {
    reporting(py, |_, _| Ok(()), job)
}

/// The same with a count of `unit` on display.
fn with_progress<T: Send>(
    py: Python,
    unit: &str,
    job: impl FnOnce(&mut Pulse) -> observe::Result<T> + Send,
) -> PyResult<T> {
    let progress = py.import("jvmlab.view")?.call_method1("Progress", (unit,))?;
    let report = progress.call_method0("__enter__")?.unbind();
    let done = reporting(py, |py, count| report.call1(py, (count,)).map(drop), job);
    progress.call_method1("__exit__", (py.None(), py.None(), py.None())).and(done)
}

/// Calls the function of `jvmlab.view` that presents `subject`.
fn view<'py>(
    function: &str,
    subject: &Bound<'py, PyAny>,
    args: &[Option<&Bound<'py, PyAny>>],
    keywords: Option<&Keywords<'py>>,
) -> Any<'py> {
    let args: Vec<_> = std::iter::once(subject).chain(args.iter().map_while(|arg| *arg)).collect();
    subject.py().import("jvmlab.view")?.call_method(function, PyTuple::new(subject.py(), args)?, keywords)
}

/// The rich display of `subject`.
fn display<'py>(subject: &Bound<'py, PyAny>, keywords: Option<&Keywords<'py>>) -> Any<'py> {
    view("mimebundle", subject, &[], keywords)
}

fn method(outline: &Outline) -> Method {
    Method::new(outline.file().clone(), outline.index)
}

/// What `sequence[key]` gives, for a sequence of `length` things: an item, or a list for a slice.
fn subscript<'py, T: IntoPyObject<'py>>(
    key: &Bound<'py, PyAny>,
    length: usize,
    things: &str,
    item: impl Fn(usize) -> PyResult<T>,
) -> Any<'py> {
    if let Ok(slice) = key.cast::<PySlice>() {
        let range = slice.indices(length as isize)?;
        let items = (0..range.slicelength as isize).map(|count| item((range.start + count * range.step) as usize));
        return Ok(PyList::new(key.py(), items.collect::<PyResult<Vec<_>>>()?)?.into_any());
    }
    let index: isize = key.extract()?;
    let position = if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) };
    let missing = || PyIndexError::new_err(format!("index {index} is out of range for {length} {things}"));
    item(position.filter(|&position| position < length).ok_or_else(missing)?)?.into_bound_py_any(key.py())
}

/// An iterator that asks a sequence for each item in turn.
fn lazy_iterator<'py>(sequence: &Bound<'py, PyAny>) -> Any<'py> {
    let indices = PyRange::new(sequence.py(), 0, sequence.len()? as isize)?;
    sequence.py().import("builtins")?.call_method1("map", (sequence.getattr("__getitem__")?, indices))
}

/// Whether `other` is a sequence of the same kind, a list or a tuple, with the same items as `sequence`.
fn same_items(sequence: &Bound<PyAny>, other: &Bound<PyAny>) -> PyResult<bool> {
    let list = |items| sequence.py().get_type::<PyList>().call1((items,));
    let comparable = other.get_type().is(sequence.get_type())
        || other.is_instance_of::<PyList>()
        || other.is_instance_of::<PyTuple>();
    Ok(comparable && list(sequence)?.eq(list(other)?)?)
}

/// `1,234,567`.
fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
