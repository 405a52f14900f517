//! `Event` and its subclasses.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};
use pyo3::{IntoPyObjectExt, PyClass};

use super::step::{Step, Thread};
use super::values::Source;
use super::{Any, Keywords, display, method, values, view};
use crate::classfile::{self, ClassFile};
use crate::observe::{self, Detail, EventKind, Target, Tried};
use crate::python::classfile::{Constant, MemberRef, Method, dotted};
use crate::runtime::Verdict;

/// Something that watched code has made the VM do. Hooks and traces take this class to mean all its subclasses.
#[pyclass(frozen, subclass, module = "jvmlab")]
pub struct Event {
    step: observe::Step,
    /// The members that its `repr` shows.
    shown: &'static [&'static str],
}

#[pymethods]
impl Event {
    /// The step that caused it.
    #[getter]
    fn step(&self) -> Step {
        Step::from(self.step.clone())
    }

    /// What happened, with the real values, in English or (`"zh"`) in Chinese.
    #[pyo3(signature = (lang = "en"))]
    fn explain<'py>(this: &Bound<'py, Self>, lang: &str) -> Any<'py> {
        view("explain", this, &[Some(&lang.into_bound_py_any(this.py())?)], None)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let members = this.get().shown.iter().map(|name| Ok(format!(" {name}={}", this.getattr(name)?)));
        let members = members.collect::<PyResult<String>>()?;
        Ok(format!("<{} at step {}:{members}>", this.get_type().name()?, this.get().step.index))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// An invoke instruction calls a method.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Call {
    /// The instruction's mnemonic.
    opcode: &'static str,
    /// The reference in the constant pool. That of `invokedynamic` names no class.
    symbolic: Py<MemberRef>,
    /// The method that the reference resolves to.
    resolved: Method,
    /// The method that runs.
    selected: Method,
    /// The object whose method it is, or `None`.
    receiver: Py<PyAny>,
    /// The classes in which selection looked, in order; none if the instruction does not select.
    searched: Vec<String>,
    /// The arguments, without the receiver.
    args: Py<PyList>,
    /// Whether the method that runs is watched.
    watched: bool,
}

/// A watched method returns, or a library method returns to watched code.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Return {
    /// The method that returns.
    method: Method,
    /// Its result; `None` for `void`.
    value: Py<PyAny>,
}

/// An exception is thrown in a watched frame, or arrives there from the library.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Throw {
    /// The exception.
    exception: Py<PyAny>,
    /// The method of the frame.
    method: Method,
}

/// No handler of a frame matches an exception, so the frame is popped.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Unwind {
    /// The exception.
    exception: Py<PyAny>,
    /// The method of the frame.
    method: Method,
    /// Its handlers, each with the reason why it did not match.
    tried: Py<PyList>,
}

/// A handler matches an exception.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Catch {
    /// The exception.
    exception: Py<PyAny>,
    /// The method of the frame.
    method: Method,
    /// The handlers that were tried, of which the last matched.
    tried: Py<PyList>,
}

/// A row of an exception table that was tried.
#[pyclass(frozen, get_all, module = "jvmlab")]
pub struct TriedHandler {
    /// The first pc that it guards.
    start_pc: u16,
    /// The pc after the last that it guards.
    end_pc: u16,
    /// Where the handler's code starts.
    handler_pc: u16,
    /// The name of the class that it catches, or `None` for any.
    catch_type: Option<String>,
    /// `"out_of_range"`, `"wrong_type"` or `"matched"`.
    verdict: &'static str,
}

#[pymethods]
impl TriedHandler {
    fn __repr__(&self) -> String {
        let caught = self.catch_type.as_deref().unwrap_or("any");
        format!("<TriedHandler {caught} from {} to {}: {}>", self.start_pc, self.end_pc, self.verdict)
    }
}

/// An instruction makes an object or an array.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Allocate {
    /// The new object, before any constructor has run.
    object: Py<PyAny>,
}

/// A watched class is loaded.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Load {
    /// Its name.
    class_name: String,
    /// `"resolution"`, `"supertype"`, `"verification"`, or `"library"` for reflection and the like.
    reason: &'static str,
}

/// A watched class is initialised.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Initialize {
    /// Its name.
    class_name: String,
    /// `"new"`, `"static_field"`, `"static_method"`, `"supertype"`, or `"library"` for reflection and the like.
    reason: &'static str,
}

/// A symbolic reference of a watched class becomes a direct one.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Resolve {
    /// The entry of the constant pool.
    entry: Py<Constant>,
    /// A class's name, a `Method`, a `MemberRef` that names the class which declares a field, or a constant's value.
    target: Py<PyAny>,
}

/// The garbage collector runs.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Collect {
    /// The program's objects that it freed, as they were before.
    freed: Py<PyAny>,
    /// The program's objects that it kept.
    kept: Py<PyAny>,
    /// The bytes in use before it.
    used_before: usize,
    /// The bytes in use after it.
    used_after: usize,
}

/// Another thread gets the processor.
#[pyclass(frozen, extends = Event, get_all, module = "jvmlab")]
pub struct Switch {
    /// The thread that had it.
    from_thread: Py<Thread>,
    /// The thread that gets it.
    to_thread: Py<Thread>,
    /// What the first one did: `"preempted"`, `"blocked"`, `"waiting"`, `"sleeping"` or `"ended"`.
    reason: &'static str,
}

fn classes(py: Python<'_>) -> [(EventKind, Bound<'_, PyType>); 11] {
    [
        (EventKind::Call, py.get_type::<Call>()),
        (EventKind::Return, py.get_type::<Return>()),
        (EventKind::Throw, py.get_type::<Throw>()),
        (EventKind::Unwind, py.get_type::<Unwind>()),
        (EventKind::Catch, py.get_type::<Catch>()),
        (EventKind::Allocate, py.get_type::<Allocate>()),
        (EventKind::Load, py.get_type::<Load>()),
        (EventKind::Initialize, py.get_type::<Initialize>()),
        (EventKind::Resolve, py.get_type::<Resolve>()),
        (EventKind::Collect, py.get_type::<Collect>()),
        (EventKind::Switch, py.get_type::<Switch>()),
    ]
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Event>()?;
    module.add_class::<TriedHandler>()?;
    classes(module.py()).into_iter().try_for_each(|(_, class)| module.add(class.name()?, class))
}

/// The kinds of event that a class, or a tuple or union of classes, stands for.
pub fn kinds(wanted: &Bound<PyAny>) -> PyResult<Vec<EventKind>> {
    let matching = classes(wanted.py()).into_iter().filter(|(_, class)| class.is_subclass(wanted).unwrap_or(false));
    let kinds: Vec<_> = matching.map(|(kind, _)| kind).collect();
    if kinds.is_empty() {
        return Err(PyTypeError::new_err(format!("{} is no class of events, such as jvmlab.Call", wanted.repr()?)));
    }
    Ok(kinds)
}

pub fn list<'py>(py: Python<'py>, events: &[observe::Event]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, events.iter().map(|event| convert(py, event)).collect::<PyResult<Vec<_>>>()?)
}

pub fn convert<'py>(py: Python<'py>, event: &observe::Event) -> Any<'py> {
    fn make<'py, T: PyClass<BaseType = Event>>(
        py: Python<'py>,
        event: &observe::Event,
        shown: &'static [&str],
        own: T,
    ) -> Any<'py> {
        let base = PyClassInitializer::from(Event { step: event.step.clone(), shown });
        Ok(Bound::new(py, base.add_subclass(own))?.into_any())
    }
    let seen_at = event.step.timeline.step(event.seen_at);
    let value = |datum| values::value(py, &seen_at, datum).map(Bound::unbind);
    let object = |seen| seen_at.wrap(seen)?.into_py_any(py);
    match &event.detail {
        Detail::Call { opcode, entry, resolved, selected, receiver, searched, arguments, watched } => {
            let call = Call {
                opcode: opcode.mnemonic(),
                symbolic: Py::new(py, MemberRef::from(entry.0.file().pool.member(entry.1)))?,
                resolved: method(resolved),
                selected: method(selected),
                receiver: value(receiver)?,
                searched: searched.iter().map(|class| class.binary_name()).collect(),
                args: values::values(py, &seen_at, arguments)?.unbind(),
                watched: *watched,
            };
            make(py, event, &["opcode", "selected", "args"], call)
        }
        Detail::Return { method: outline, value: result } => {
            make(py, event, &["method", "value"], Return { method: method(outline), value: value(result)? })
        }
        Detail::Exception { exception, method: outline, tried } => {
            let (exception, method, shown) = (object(exception)?, method(outline), &["exception", "method"]);
            let tried = PyList::new(py, tried.iter().map(|it| tried_handler(outline.file(), it)))?.unbind();
            match event.kind {
                EventKind::Throw => make(py, event, shown, Throw { exception, method }),
                EventKind::Unwind => make(py, event, shown, Unwind { exception, method, tried }),
                _ => make(py, event, shown, Catch { exception, method, tried }),
            }
        }
        Detail::Allocate(seen) => make(py, event, &["object"], Allocate { object: object(seen)? }),
        Detail::Class { name, reason } => match (event.kind, name.clone(), &["class_name", "reason"]) {
            (EventKind::Load, class_name, shown) => make(py, event, shown, Load { class_name, reason }),
            (_, class_name, shown) => make(py, event, shown, Initialize { class_name, reason }),
        },
        Detail::Resolve { entry, target } => {
            let target = match target {
                Target::Class(class) => class.binary_name().into_py_any(py)?,
                Target::Field(class, index) => {
                    let (name, descriptor) = (class.fields[*index].name(), class.fields[*index].descriptor());
                    MemberRef::from(classfile::MemberRef { class_index: 0, class_name: &class.name, name, descriptor })
                        .into_py_any(py)?
                }
                Target::Method(outline) => method(outline).into_py_any(py)?,
                Target::Constant(datum) => value(datum)?,
            };
            let entry = Py::new(py, Constant::new(entry.0.file().clone(), entry.1, Some(true)))?;
            make(py, event, &["entry", "target"], Resolve { entry, target })
        }
        &Detail::Collect { ref freed, ref kept, used_before, used_after } => {
            let [freed, kept] = [freed, kept].map(|all| values::objects(&seen_at, all)?.into_py_any(py));
            make(
                py,
                event,
                &["used_before", "used_after"],
                Collect { freed: freed?, kept: kept?, used_before, used_after },
            )
        }
        &Detail::Switch { from, to, reason } => {
            let [from, to] = [from, to].map(|id| Py::new(py, Thread::new(&seen_at, id)));
            make(
                py,
                event,
                &["from_thread", "to_thread", "reason"],
                Switch { from_thread: from?, to_thread: to?, reason },
            )
        }
    }
}

fn tried_handler(file: &ClassFile, Tried { handler, verdict }: &Tried) -> TriedHandler {
    TriedHandler {
        start_pc: handler.start_pc,
        end_pc: handler.end_pc,
        handler_pc: handler.handler_pc,
        catch_type: (handler.catch_type != 0).then(|| dotted(file.pool.class_name(handler.catch_type))),
        verdict: match verdict {
            Verdict::OutOfRange => "out_of_range",
            Verdict::OtherClass => "wrong_type",
            Verdict::Caught => "matched",
        },
    }
}
