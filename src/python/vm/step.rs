//! `Step`, `Thread`, `Frames` and `LoadedClass`.

use std::cell::UnsafeCell;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::frame::{self, Frame, Slot};
use super::heap::Heap;
use super::object::JavaObject;
use super::{Any, Keywords, display, event, lazy_iterator, method, patiently, same_items, subscript, values, view};
use crate::observe::{self, Search};
use crate::python::classfile::{Instruction, Method};
use crate::runtime::{Stage, ThreadId};

/// The state of a run before one watched instruction. It never changes, and stays readable when it is kept.
///
/// A step can stand for its index: in `trace[step]`, and in `step == 3`.
#[pyclass(frozen, module = "jvmlab")]
pub struct Step(UnsafeCell<observe::Step>);

// SAFETY: only `reuse` writes to the cell, while nobody else can reach the object.
unsafe impl Sync for Step {}

impl From<observe::Step> for Step {
    fn from(step: observe::Step) -> Step {
        Step(UnsafeCell::new(step))
    }
}

impl Step {
    pub fn inner(&self) -> &observe::Step {
        // SAFETY: whoever reads has a reference to the Python object, which keeps `reuse` from writing.
        unsafe { &*self.0.get() }
    }

    /// A step that Python's cycle collector leaves alone. It would visit all that a hook has kept, again and again.
    pub fn untracked(py: Python, step: observe::Step) -> PyResult<Bound<Step>> {
        let object = Bound::new(py, Step::from(step))?;
        // SAFETY: every `pyclass` has the collector's header, and a step refers to no Python object.
        unsafe { pyo3::ffi::PyObject_GC_UnTrack(object.as_ptr().cast()) };
        Ok(object)
    }

    /// Turns the object into the step with another index, if the hook that was given it has not kept it. That saves
    /// hooks a third of their time.
    pub fn reuse(this: &mut Bound<Step>, index: u64) -> bool {
        // SAFETY: the object is live, and is written only if `this`, which is not borrowed, is its one reference.
        unsafe { (pyo3::ffi::Py_REFCNT(this.as_ptr()) == 1).then(|| (*this.get().0.get()).index = index).is_some() }
    }
}

/// A `Method` or its name, as the name that a filter takes.
pub fn method_name(method: &Bound<PyAny>) -> PyResult<String> {
    if method.is_instance_of::<Method>() { Ok(method.str()?.to_string()) } else { method.extract() }
}

#[pymethods]
impl Step {
    /// How many steps came before it.
    #[getter]
    fn index(&self) -> u64 {
        self.inner().index
    }

    /// The thread that takes it.
    #[getter]
    fn thread(&self) -> Thread {
        Thread::new(self.inner(), self.inner().thread())
    }

    /// The method that runs.
    #[getter]
    fn method(&self) -> Method {
        self.inner().at_instruction(|outline, _| method(outline))
    }

    /// The offset of the instruction in the method's code.
    #[getter]
    fn pc(&self) -> Option<u16> {
        self.inner().at_instruction(|outline, node| outline.pc(node))
    }

    /// The source line, if the class file says: for assembled code, of the Jasmin text.
    #[getter]
    fn line(&self) -> Option<u16> {
        self.inner().at_instruction(|outline, node| outline.line(node))
    }

    /// The instruction that is about to run.
    #[getter]
    fn instruction(&self) -> Option<Instruction> {
        self.inner().at_instruction(frame::instruction)
    }

    /// The frame in which it runs.
    #[getter]
    pub fn frame(&self) -> Frame {
        Frame::new(self.inner(), self.inner().top_frame())
    }

    /// The watched frames of its thread, outermost first.
    #[getter]
    pub fn frames(&self) -> Frames {
        self.thread().frames()
    }

    /// The number of those frames.
    #[getter]
    fn depth(&self) -> usize {
        self.inner().depth(None, false)
    }

    /// The threads that have started and not ended, without those that serve the library.
    #[getter]
    pub fn threads(&self) -> Vec<Thread> {
        self.inner().threads().into_iter().map(|id| Thread::new(self.inner(), id)).collect()
    }

    /// The heap.
    #[getter]
    pub fn heap(&self) -> Heap {
        Heap::new(self.inner().clone())
    }

    /// The method area: a `LoadedClass` for each watched class that has been loaded, by name.
    #[getter]
    fn classes<'py>(&self, py: Python<'py>) -> Any<'py> {
        let class = |class: observe::ClassView| {
            Ok((class.name.clone(), LoadedClass(class, self.inner().clone()).into_bound_py_any(py)?))
        };
        values::by_class(py, self.inner().classes().into_iter().map(class))
    }

    /// The static fields of those classes: `statics["Class"]["field"]`.
    #[getter]
    pub fn statics<'py>(&self, py: Python<'py>) -> Any<'py> {
        values::statics(py, self.inner(), self.inner().classes())
    }

    /// What the program has printed so far.
    #[getter]
    fn stdout(&self) -> String {
        values::text(&self.inner().output(usize::MAX)[0])
    }

    /// The last `limit` characters of what it has printed so far: standard output, then standard error.
    fn output_tail(&self, limit: usize) -> String {
        let text = values::text(&self.inner().output(limit.saturating_mul(4)).concat());
        text.chars().skip(text.chars().count().saturating_sub(limit)).collect()
    }

    /// The step after it, or `None` at the end.
    #[getter]
    fn next(&self, py: Python) -> PyResult<Option<Step>> {
        self.seek(py, false, false, None, None, None, None, None)
    }

    /// The events that its instruction causes, in order.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        event::list(py, &patiently(py, |pulse| self.inner().events(pulse))?)
    }

    /// The nearest later step, or earlier one, that meets all the conditions; `None` if there is none.
    ///
    /// `pc` goes with `method`. `line` is `"File.java:12"`, and is met where that line starts. `within` is the most
    /// steps that the search may go.
    #[pyo3(signature = (
        *, backward = false, same_thread = false, max_depth = None, method = None, pc = None,
        line = None, within = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn seek(
        &self,
        py: Python,
        backward: bool,
        same_thread: bool,
        max_depth: Option<usize>,
        method: Option<&Bound<PyAny>>,
        pc: Option<u16>,
        line: Option<&str>,
        within: Option<u64>,
    ) -> PyResult<Option<Step>> {
        let mut filter = self.inner().filter();
        if let Some(method) = method {
            filter = filter.method(&method_name(method)?, pc)?;
        } else if pc.is_some() {
            return Err(pyo3::exceptions::PyTypeError::new_err("pc needs a method"));
        }
        if let Some(line) = line {
            filter = filter.line(line, true)?;
        }
        let search = Search { backward, same_thread, max_depth, filter, within: within.unwrap_or(u64::MAX) };
        Ok(patiently(py, |pulse| self.inner().seek(&search, pulse))?.map(Step::from))
    }

    /// The name and the text of the file in which a method was written, or `None` if the program lacks it.
    fn source(&self, method: &Method) -> Option<(String, String)> {
        self.inner().source(&method.file)
    }

    /// What its instruction does, with the real values, in English or (`"zh"`) in Chinese.
    #[pyo3(signature = (lang = "en"))]
    fn explain<'py>(this: &Bound<'py, Self>, lang: &str) -> Any<'py> {
        view("explain", this, &[Some(&lang.into_bound_py_any(this.py())?)], None)
    }

    /// A figure of the state, as the text of an SVG file.
    #[pyo3(signature = (**view_options))]
    fn svg<'py>(this: &Bound<'py, Self>, view_options: Option<&Keywords<'py>>) -> Any<'py> {
        view("svg", this, &[], view_options)
    }

    fn __index__(&self) -> u64 {
        self.inner().index
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> bool {
        match other.cast::<Step>() {
            Ok(other) => {
                Arc::ptr_eq(&self.inner().timeline, &other.get().inner().timeline)
                    && self.inner().index == other.get().inner().index
            }
            Err(_) => other.extract().is_ok_and(|index: u64| index == self.inner().index),
        }
    }

    fn __hash__(&self) -> u64 {
        self.inner().index
    }

    pub fn __repr__(&self) -> String {
        self.inner().at_instruction(|outline, node| {
            let line = outline.line(node).map_or(String::new(), |line| format!(", line {line}"));
            let instruction =
                outline.node(node).map(|it| format!("pc {}: {}", it.instruction.pc, it.instruction.opcode));
            format!("<Step {} in {}{line}, {}>", self.inner().index, outline.name(), instruction.unwrap_or_default())
        })
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// A Java thread at one step. Two are equal if they have the same `id`.
#[pyclass(frozen, module = "jvmlab")]
pub struct Thread {
    step: observe::Step,
    id: ThreadId,
}

impl Thread {
    pub fn new(step: &observe::Step, id: ThreadId) -> Thread {
        Thread { step: step.clone(), id }
    }

    fn stack(&self, all: bool) -> Frames {
        Frames { step: self.step.clone(), thread: self.id, all, length: self.step.depth(Some(self.id), all) }
    }
}

#[pymethods]
impl Thread {
    /// A number that it keeps for the whole run. The main thread's is 0.
    #[getter]
    fn id(&self) -> u32 {
        self.id.0
    }

    /// Its name.
    #[getter]
    fn name(&self) -> String {
        self.step.thread_name(self.id)
    }

    /// The name of its `Thread.State`, such as `"RUNNABLE"` or `"BLOCKED"`.
    #[getter]
    fn state(&self) -> &'static str {
        self.step.thread_state(self.id)
    }

    /// Its watched frames, outermost first.
    #[getter]
    fn frames(&self) -> Frames {
        self.stack(false)
    }

    /// All its frames, with the library's.
    #[getter]
    fn all_frames(&self) -> Frames {
        self.stack(true)
    }

    /// The number of its watched frames.
    #[getter]
    fn depth(&self) -> usize {
        self.step.depth(Some(self.id), false)
    }

    /// The objects whose monitors it holds.
    #[getter]
    fn holds(&self) -> PyResult<Vec<JavaObject>> {
        values::objects(&self.step, &self.step.held_by(self.id))
    }

    /// The object whose monitor it wants, on which it waits, or for which it is parked; else `None`.
    #[getter]
    fn waiting_for<'py>(&self, py: Python<'py>) -> Any<'py> {
        values::value(py, &self.step, &self.step.awaited_by(self.id))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.id == other.id
    }

    fn __hash__(&self) -> u32 {
        self.id.0
    }

    fn __repr__(&self) -> String {
        format!("<Thread {:?} {}, depth {}>", self.name(), self.state(), self.depth())
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// A thread's frames, outermost first: a sequence that reads each frame only when it is asked for.
#[pyclass(frozen, sequence, module = "jvmlab")]
pub struct Frames {
    step: observe::Step,
    thread: ThreadId,
    all: bool,
    length: usize,
}

impl Frames {
    /// How many frames a `repr` shows at each end.
    const SHOWN: usize = 10;

    fn frame(&self, level: usize) -> Frame {
        Frame::new(&self.step, self.step.frame(self.thread, level, self.all))
    }
}

#[pymethods]
impl Frames {
    fn __len__(&self) -> usize {
        self.length
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Any<'py> {
        subscript(key, self.length, "frames", |level| Ok(self.frame(level)))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Any<'py> {
        lazy_iterator(this)
    }

    fn __eq__(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<bool> {
        same_items(this, other)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let folded = Frames::SHOWN..self.length.saturating_sub(Frames::SHOWN);
        let line = |level: usize| match folded.contains(&level) {
            true => Ok(format!("... {} more", folded.len())),
            false => self.frame(level).__repr__(py),
        };
        let levels = (0..self.length).filter(|level| *level == folded.start || !folded.contains(level));
        Ok(format!("[{}]", levels.map(line).collect::<PyResult<Vec<_>>>()?.join(",\n ")))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(&self, py: Python<'py>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        // The picture of a thread shows only its watched frames.
        if self.all {
            py.None().into_bound_py_any(py)
        } else {
            display(&Thread::new(&self.step, self.thread).into_bound_py_any(py)?, kwargs)
        }
    }
}

/// A watched class in the method area, at one step.
#[pyclass(frozen, module = "jvmlab")]
pub struct LoadedClass(observe::ClassView, observe::Step);

#[pymethods]
impl LoadedClass {
    /// Its name.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// `"loaded"`, `"linked"`, `"initializing"`, `"initialized"`, or `"erroneous"` if its initialiser threw.
    #[getter]
    fn state(&self) -> &'static str {
        match self.0.stage {
            Stage::Loaded => "loaded",
            Stage::Linked => "linked",
            Stage::Initializing(_) => "initializing",
            Stage::Initialized => "initialized",
            Stage::Erroneous(_) => "erroneous",
        }
    }

    /// Its static fields, as `Slot`s.
    #[getter]
    fn static_slots(&self, py: Python) -> PyResult<Vec<Slot>> {
        Slot::all(py, &self.1, &self.0.statics)
    }

    fn __repr__(&self) -> String {
        format!("<LoadedClass {}, {}>", self.name(), self.state())
    }
}
