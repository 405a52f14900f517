//! `VM`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, ffi};

use super::frame::Frame;
use super::heap::Heap;
use super::result::RunResult;
use super::step::{Frames, Step, Thread, method_name};
use super::{Any, Keywords, display, event, values};
use crate::observe::{Due, Goal, HookId, Session};
use crate::python::errors::Error;

/// A hook that is written in C never looks for Ctrl-C or lets other threads run, so that is done after so many calls.
const CALLS_BETWEEN_CHECKS: u32 = 1 << 14;

/// A paused JVM, which runs on when it is told to, and calls hooks as it goes.
///
/// An exception in a hook, or Ctrl-C, reaches the caller and leaves the VM paused: it can be read and resumed.
#[pyclass(frozen, name = "VM", module = "jvmlab")]
pub struct Vm {
    session: Session,
    hooks: Mutex<Vec<(HookId, Py<PyAny>)>>,
}

impl From<Session> for Vm {
    fn from(session: Session) -> Vm {
        Vm { session, hooks: Mutex::default() }
    }
}

/// One name, or several.
pub fn names(names: &Bound<PyAny>) -> PyResult<Vec<String>> {
    if names.is_instance_of::<PyString>() {
        Ok(vec![names.extract()?])
    } else {
        names.try_iter()?.map(|it| it?.extract()).collect()
    }
}

fn check_callable(hook: &Bound<PyAny>) -> PyResult<()> {
    if hook.is_callable() {
        Ok(())
    } else {
        Err(PyTypeError::new_err(format!("a hook must be a function, not {}", hook.repr()?)))
    }
}

/// `function(argument)`, without the tuple that pyo3 makes for the stable ABI.
fn call<'py>(function: &Bound<'py, PyAny>, argument: &Bound<'py, PyAny>) -> Any<'py> {
    // SAFETY: both are live objects, the arguments end with null, and the result is a new reference or null.
    unsafe {
        let end = std::ptr::null_mut::<ffi::PyObject>();
        Bound::from_owned_ptr_or_err(
            function.py(),
            ffi::PyObject_CallFunctionObjArgs(function.as_ptr(), argument.as_ptr(), end),
        )
    }
}

impl Vm {
    fn hooks(&self) -> MutexGuard<'_, Vec<(HookId, Py<PyAny>)>> {
        self.hooks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hook<'py>(&self, py: Python<'py>, id: HookId) -> Option<Bound<'py, PyAny>> {
        self.hooks().iter().find(|hook| hook.0 == id).map(|hook| hook.1.bind(py).clone())
    }

    fn go(&self, py: Python, goal: Goal, predicate: Option<&Bound<PyAny>>) -> PyResult<Option<Step>> {
        let was_done = self.done();
        self.session.begin(goal)?;
        let served = self.serve(py, predicate);
        self.session.end();
        served?;
        if !was_done {
            self.session.check()?;
        }
        Ok(self.current())
    }

    fn serve(&self, py: Python, predicate: Option<&Bound<PyAny>>) -> PyResult<()> {
        let (mut latest, mut spare, mut is_long) = (None, None, false);
        let mut step = |index| {
            if !spare.as_mut().is_some_and(|step| Step::reuse(step, index)) {
                spare = Some(Step::untracked(py, self.session.timeline.step(index))?);
            }
            spare.as_ref().into_bound_py_any(py)
        };
        for count in (0..CALLS_BETWEEN_CHECKS).cycle() {
            let due = if is_long || count + 1 == CALLS_BETWEEN_CHECKS {
                py.check_signals()?;
                py.detach(|| self.session.advance(is_long))
            } else {
                self.session.advance(false)
            };
            is_long = matches!(due, Due::Poll);
            let (id, argument) = match due {
                Due::Step(id, index) => (id, step(index)?),
                Due::Event(id, event) => (id, event::convert(py, &event)?),
                Due::Ask(index) if predicate.map_or(Ok(false), |it| call(it, &step(index)?)?.is_truthy())? => break,
                Due::Ask(_) | Due::Poll => continue,
                Due::Done => break,
            };
            if latest.as_ref().is_none_or(|(latest, _)| *latest != id) {
                latest = self.hook(py, id).map(|hook| (id, hook));
            }
            if let Some((_, hook)) = &latest {
                call(hook, &argument)?;
            }
        }
        Ok(())
    }

    /// The step at which it is paused, for members that mean nothing after the end.
    fn paused(&self) -> PyResult<Step> {
        self.current().ok_or_else(|| Error::new_err("the run is over, so there are no frames: see vm.result"))
    }
}

#[pymethods]
impl Vm {
    /// Run `n` steps, and return the step before which it pauses; `None` at the end.
    #[pyo3(signature = (n = 1))]
    fn step(&self, py: Python, n: i64) -> PyResult<Option<Step>> {
        match u64::try_from(n) {
            Ok(0) => Ok(self.current()),
            Ok(count) => self.go(py, Goal::Steps(count), None),
            Err(_) => {
                Err(PyValueError::new_err("a VM runs only forwards: go back with a trace, or with current.seek()"))
            }
        }
    }

    /// Run to this thread's next step that is not inside a call.
    fn step_over(&self, py: Python) -> PyResult<Option<Step>> {
        self.go(py, Goal::Over, None)
    }

    /// Run until the current frame has ended.
    fn step_out(&self, py: Python) -> PyResult<Option<Step>> {
        self.go(py, Goal::Out, None)
    }

    /// Run until this thread is on another line, or in another frame.
    fn step_line(&self, py: Python) -> PyResult<Option<Step>> {
        self.go(py, Goal::Line, None)
    }

    /// Run to the end, or to `until`: the entry of a method such as `"Calc.add"`, the start of a line such as
    /// `"Calc.java:12"`, or a step for which a function returns true. It always advances.
    #[pyo3(signature = (until = None))]
    fn run(&self, py: Python, until: Option<&Bound<PyAny>>) -> PyResult<Option<Step>> {
        let goal = match until {
            None => Goal::End,
            Some(predicate) if predicate.is_callable() => Goal::Ask,
            Some(place) => {
                Goal::Breakpoint(Box::new(self.session.position().filter().breakpoint(&method_name(place)?)?))
            }
        };
        self.go(py, goal, until)
    }

    /// The step before which it is paused; `None` at the end. After Ctrl-C inside a long call of the library, it is
    /// the step that made the call.
    #[getter]
    fn current(&self) -> Option<Step> {
        (!self.done()).then(|| Step::from(self.session.position()))
    }

    /// Short for `current.frame`.
    #[getter]
    fn frame(&self) -> PyResult<Frame> {
        Ok(self.paused()?.frame())
    }

    /// Short for `current.frames`; at the end, any that a limit or an exit left.
    #[getter]
    fn frames(&self) -> Frames {
        Step::from(self.session.position()).frames()
    }

    /// Short for `current.threads`.
    #[getter]
    fn threads(&self) -> Vec<Thread> {
        Step::from(self.session.position()).threads()
    }

    /// Short for `current.heap`; at the end, the heap as the program left it.
    #[getter]
    fn heap(&self) -> Heap {
        Step::from(self.session.position()).heap()
    }

    /// Short for `current.statics`; at the end, the statics as the program left them.
    #[getter]
    fn statics<'py>(&self, py: Python<'py>) -> Any<'py> {
        Step::from(self.session.position()).statics(py)
    }

    /// Whether the run is over.
    #[getter]
    fn done(&self) -> bool {
        self.session.summary().is_some()
    }

    /// The `Result`; `None` until the run is over.
    #[getter]
    fn result(&self, py: Python) -> Option<RunResult> {
        self.session.summary().map(|summary| RunResult::new(py, summary))
    }

    /// What the program has printed so far.
    #[getter]
    fn stdout(&self) -> String {
        values::text(&self.session.output()[0])
    }

    /// Call `fn(step)` before each step, from the paused one on, or before those with one of these `opcodes` and in
    /// this `method`. Without `fn`, it returns a decorator.
    #[pyo3(signature = (r#fn = None, *, opcodes = None, method = None))]
    fn on_instruction<'py>(
        this: &Bound<'py, Self>,
        r#fn: Option<Bound<'py, PyAny>>,
        opcodes: Option<&Bound<'py, PyAny>>,
        method: Option<&Bound<'py, PyAny>>,
    ) -> Any<'py> {
        let (py, session, opcodes) = (this.py(), &this.get().session, opcodes.map(names).transpose()?);
        let mut filter = session.position().filter();
        if let Some(opcodes) = &opcodes {
            filter = filter.opcodes(opcodes)?;
        }
        if let Some(method) = method {
            filter = filter.method(&method_name(method)?, None)?;
        }
        let Some(hook) = r#fn else {
            let filters = [("opcodes", opcodes.into_bound_py_any(py)?), ("method", method.into_bound_py_any(py)?)];
            return py.import("functools")?.call_method(
                "partial",
                (this.getattr("on_instruction")?,),
                Some(&filters.into_py_dict(py)?),
            );
        };
        check_callable(&hook)?;
        let id = session.on_step(filter);
        this.get().hooks().push((id, hook.clone().unbind()));
        Ok(hook)
    }

    /// Call `fn(event)` for each event of a class, such as `jvmlab.Call`, once the VM has come to the next step.
    /// Without `fn`, it returns a decorator.
    #[pyo3(signature = (event_type, r#fn = None))]
    fn on<'py>(this: &Bound<'py, Self>, event_type: &Bound<'py, PyAny>, r#fn: Option<Bound<'py, PyAny>>) -> Any<'py> {
        let kinds = event::kinds(event_type)?;
        let Some(hook) = r#fn else {
            return this.py().import("functools")?.call_method1("partial", (this.getattr("on")?, event_type));
        };
        check_callable(&hook)?;
        for kind in kinds {
            let id = this.get().session.on_event(kind);
            this.get().hooks().push((id, hook.clone().unbind()));
        }
        Ok(hook)
    }

    /// Stop calling `fn`, for steps and for events.
    fn remove_hook(&self, r#fn: &Bound<PyAny>) -> PyResult<()> {
        // Comparing and dropping can run Python code, so neither happens under the lock.
        let all: Vec<_> = self.hooks().iter().map(|(id, hook)| (*id, hook.bind(r#fn.py()).clone())).collect();
        let mut found = false;
        for (id, hook) in &all {
            if hook.eq(r#fn)? {
                self.session.remove_hook(*id);
                self.hooks().retain(|hook| hook.0 != *id);
                found = true;
            }
        }
        if found { Ok(()) } else { Err(PyValueError::new_err(format!("{} is not a hook of this VM", r#fn.repr()?))) }
    }

    /// In a hook, make the running `run` or `step` return.
    fn pause(&self) {
        self.session.pause();
    }

    /// An independent copy of the paused VM, without its hooks.
    fn fork(&self) -> Vm {
        Session::at(&self.session.position()).into()
    }

    fn __repr__(&self) -> String {
        match self.current() {
            Some(step) => step.__repr__().replacen("<Step", "<VM paused before step", 1),
            None => format!("<VM done after {} steps>", super::grouped(self.session.position().index)),
        }
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }

    /// A hook often refers to its VM.
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.hooks.try_lock().map_or(Ok(()), |hooks| hooks.iter().try_for_each(|hook| visit.call(&hook.1)))
    }

    fn __clear__(&self) {
        let hooks = std::mem::take(&mut *self.hooks());
        drop(hooks);
    }
}
