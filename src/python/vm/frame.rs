//! `Frame`, `Locals`, `OperandStack` and `Slot`.

use std::ops::Range;
use std::sync::Mutex;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyString, PyTuple};

use super::values::Source;
use super::{Any, Keywords, display, method, same_items, subscript, values};
use crate::observe::{self, Datum, Outline};
use crate::python::classfile::{ConstantPool, Instruction, Method};
use crate::verify::Kind;

/// A local variable or a value on an operand stack. Slots compare by content.
#[pyclass(frozen, module = "jvmlab")]
pub struct Slot(Home);

enum Home {
    /// Hooks make several of these at each step, so they copy nothing.
    Frame(Py<Frame>, usize),
    /// Its value is made at once, since a workbench's object could be gone later.
    Own(observe::Slot, Py<PyAny>),
}

impl Slot {
    pub fn new(py: Python, place: &impl Source, slot: &observe::Slot) -> PyResult<Slot> {
        Ok(Slot(Home::Own(slot.clone(), values::value(py, place, &slot.value)?.unbind())))
    }

    pub fn all(py: Python, place: &impl Source, slots: &[observe::Slot]) -> PyResult<Vec<Slot>> {
        slots.iter().map(|slot| Slot::new(py, place, slot)).collect()
    }

    #[inline]
    fn slot(&self) -> &observe::Slot {
        match &self.0 {
            Home::Frame(frame, index) => &frame.get().frame.slots()[*index],
            Home::Own(slot, _) => slot,
        }
    }
}

/// `a=10`, or only the value.
fn brief(slot: &observe::Slot, value: &Bound<PyAny>) -> PyResult<String> {
    let value = value.repr()?;
    let value = match slot.kind {
        Kind::Top => "top".to_owned(),
        Kind::Uninitialized => format!("uninitialized {value}"),
        _ => value.to_string(),
    };
    Ok(slot.name().map_or(value.clone(), |name| format!("{name}={value}")))
}

#[pymethods]
impl Slot {
    /// Its number among the locals; on an operand stack, the depth below it.
    #[getter]
    fn index(&self) -> usize {
        self.slot().index
    }

    /// `"int"`, `"long"`, `"float"`, `"double"`, `"reference"`, `"uninitialized"`, `"returnAddress"`, or `"top"` if
    /// it is unset or the second half of a `long` or a `double`.
    #[getter]
    fn r#type(&self) -> &'static str {
        match self.slot().kind {
            Kind::Top => "top",
            Kind::Int => "int",
            Kind::Float => "float",
            Kind::Long => "long",
            Kind::Double => "double",
            Kind::Reference => "reference",
            Kind::Uninitialized => "uninitialized",
            Kind::ReturnAddress => "returnAddress",
        }
    }

    /// A number, a `JavaObject`, or `None` for null and for `"top"`.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> Any<'py> {
        match &self.0 {
            Home::Frame(frame, _) => values::value(py, &frame.get().step, &self.slot().value),
            Home::Own(_, value) => Ok(value.bind(py).clone()),
        }
    }

    /// 2 for a `long` or a `double`, and otherwise 1.
    #[getter]
    fn width(&self) -> usize {
        self.slot().width()
    }

    /// The name of the variable that is in scope here, or `None`.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.slot().name()
    }

    /// That variable's type as Java writes it, such as `"boolean"` or `"java.lang.String[]"`.
    #[getter]
    fn declared_type(&self) -> Option<&str> {
        self.slot().variable.as_ref().map(|variable| variable.declared_type.as_str())
    }

    /// Whether it still holds the value of a variable that has left scope.
    #[getter]
    fn stale(&self) -> bool {
        self.slot().stale
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.slot() == other.slot()
    }

    fn __hash__(&self) -> u64 {
        self.slot().fingerprint()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let ty = if matches!(self.slot().kind, Kind::Top | Kind::Uninitialized) { "" } else { self.r#type() };
        Ok(format!(
            "<Slot {}: {}>",
            self.slot().index,
            format!("{ty} {}", brief(self.slot(), &self.value(py)?)?).trim_start()
        ))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// One call of a method: its local variables, its operand stack, its dynamic link and its return address.
/// Frames compare by content.
#[pyclass(frozen, module = "jvmlab")]
pub struct Frame {
    step: observe::Step,
    frame: observe::Frame,
}

impl Frame {
    pub fn new(step: &observe::Step, frame: observe::Frame) -> Frame {
        Frame { step: step.clone(), frame }
    }

    /// What `slots[key]` gives, for some of its slots.
    fn item<'py>(this: &Py<Frame>, slots: Range<usize>, key: &Bound<'py, PyAny>) -> Any<'py> {
        subscript(key, slots.len(), "slots", |index| {
            Ok(Slot(Home::Frame(this.clone_ref(key.py()), slots.start + index)))
        })
    }

    /// Most slots are the same from one step to the next, so a hook that walks them gets the same objects again.
    /// That is not so for a reference, whose object belongs to one step.
    fn iterator<'py>(this: &Bound<'py, Frame>, slots: Range<usize>) -> PyResult<Bound<'py, PyIterator>> {
        static RECENT: Mutex<[Option<Py<Slot>>; 32]> = Mutex::new([const { None }; 32]);
        let (py, frame, mut recent) = (this.py(), this.get(), RECENT.try_lock().ok());
        let mut items = Vec::with_capacity(slots.len());
        for (index, slot) in slots.clone().zip(&frame.frame.slots()[slots]) {
            let reusable = recent.as_mut().filter(|_| !matches!(slot.value, Datum::Object(_)));
            items.push(match reusable.and_then(|recent| recent.get_mut(index)) {
                Some(Some(old)) if old.get().slot() == slot => old.clone_ref(py),
                Some(old) => old.insert(Py::new(py, Slot::new(py, &frame.step, slot)?)?).clone_ref(py),
                None => Py::new(py, Slot(Home::Frame(this.clone().unbind(), index)))?,
            });
        }
        PyTuple::new(py, items)?.try_iter()
    }

    fn values<'py>(&self, py: Python<'py>, slots: &[observe::Slot]) -> PyResult<Bound<'py, PyList>> {
        values::values(py, &self.step, slots.iter().map(|slot| &slot.value))
    }

    fn brief(&self, py: Python, slots: &[observe::Slot]) -> PyResult<String> {
        let texts = slots.iter().map(|slot| brief(slot, &values::value(py, &self.step, &slot.value)?));
        Ok(format!("[{}]", texts.collect::<PyResult<Vec<_>>>()?.join(", ")))
    }

    /// `(pc, locals, stack)`, as plain values.
    pub fn state<'py>(&self, py: Python<'py>) -> Any<'py> {
        (self.pc(), self.values(py, self.frame.locals())?, self.values(py, self.frame.stack())?).into_bound_py_any(py)
    }
}

/// The instruction with this number; `None` in a native method.
pub fn instruction(outline: &Outline, node: usize) -> Option<Instruction> {
    Some(Instruction::new(method(outline), outline.node(node)?.instruction.clone()))
}

#[pymethods]
impl Frame {
    /// The method that it runs.
    #[getter]
    fn method(&self) -> Method {
        method(&self.frame.outline)
    }

    /// The pc of its next instruction or, in a caller, of its invoke instruction. It is -1 in a native method.
    #[getter]
    fn pc(&self) -> i32 {
        self.frame.outline.pc(self.frame.node).map_or(-1, i32::from)
    }

    /// The source line of that instruction, if the class file says.
    #[getter]
    fn line(&self) -> Option<u16> {
        self.frame.outline.line(self.frame.node)
    }

    /// The local variables.
    #[getter]
    fn locals(this: Py<Self>) -> Locals {
        Locals(this)
    }

    /// The operand stack. A caller's no longer holds the arguments that it passed.
    #[getter]
    fn stack(this: Py<Self>) -> OperandStack {
        OperandStack(this)
    }

    /// The dynamic link: the run-time constant pool of the method's class, whose entries know if they are resolved.
    #[getter]
    fn constant_pool(&self) -> ConstantPool {
        ConstantPool::new(self.frame.outline.file().clone(), Some(self.step.resolved(&self.frame.outline.class)))
    }

    /// The frame that called it, or `None`. For a watched frame, that is the watched frame below it.
    #[getter]
    fn caller(&self) -> Option<Frame> {
        self.step.caller(&self.frame).map(|caller| Frame::new(&self.step, caller))
    }

    /// The pc at which the caller resumes, or `None` without a caller.
    #[getter]
    fn return_address(&self) -> Option<u32> {
        self.step.return_address(&self.frame)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.frame == other.frame
    }

    fn __hash__(&self) -> u64 {
        let slots = self.frame.slots().iter();
        slots.fold(self.pc() as u64, |hash, slot| hash.rotate_left(7) ^ slot.fingerprint())
    }

    pub fn __repr__(&self, py: Python) -> PyResult<String> {
        let (locals, stack) = (self.brief(py, self.frame.locals())?, self.brief(py, self.frame.stack())?);
        Ok(format!("<Frame {} pc={} locals={locals} stack={stack}>", self.frame.outline.name(), self.pc()))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// A frame's local variables: a sequence of `max_locals` `Slot`s, which also takes the name of a variable in scope.
#[pyclass(frozen, sequence, module = "jvmlab")]
pub struct Locals(Py<Frame>);

#[pymethods]
impl Locals {
    /// The values of the variables in scope, by name.
    #[getter]
    fn variables<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        values::named(py, &self.0.get().step, self.0.get().frame.locals())
    }

    /// The value of each slot.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.0.get().values(py, self.0.get().frame.locals())
    }

    fn __len__(&self) -> usize {
        self.0.get().frame.locals().len()
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Any<'py> {
        let Frame { frame, step } = self.0.get();
        match key.cast::<PyString>() {
            Ok(name) => Slot::new(key.py(), step, frame.variable(&name.to_cow()?)?)?.into_bound_py_any(key.py()),
            Err(_) => Frame::item(&self.0, 0..self.__len__(), key),
        }
    }

    fn __contains__(&self, key: &Bound<PyAny>) -> bool {
        let (name, wanted) = (key.extract::<&str>().ok(), key.cast::<Slot>().ok());
        let is_meant = |slot: &observe::Slot| {
            name.is_some() && slot.name() == name || wanted.is_some_and(|it| it.get().slot() == slot)
        };
        self.0.get().frame.locals().iter().any(is_meant)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        Frame::iterator(self.0.bind(py), 0..self.__len__())
    }

    fn __eq__(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<bool> {
        same_items(this, other)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<Locals {}>", self.0.get().brief(py, self.0.get().frame.locals())?))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}

/// A frame's operand stack: a sequence with one `Slot` for each value, bottom first.
#[pyclass(frozen, sequence, module = "jvmlab")]
pub struct OperandStack(Py<Frame>);

impl OperandStack {
    fn slots(&self) -> Range<usize> {
        self.0.get().frame.locals().len()..self.0.get().frame.slots().len()
    }
}

#[pymethods]
impl OperandStack {
    /// The values, bottom first.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.0.get().values(py, self.0.get().frame.stack())
    }

    /// The words in use: a `long` or a `double` counts 2.
    #[getter]
    fn depth(&self) -> usize {
        self.0.get().frame.stack().iter().map(observe::Slot::width).sum()
    }

    /// The method's `max_stack`.
    #[getter]
    fn capacity(&self) -> u16 {
        self.0.get().frame.capacity()
    }

    fn __len__(&self) -> usize {
        self.0.get().frame.stack().len()
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Any<'py> {
        Frame::item(&self.0, self.slots(), key)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        Frame::iterator(self.0.bind(py), self.slots())
    }

    fn __eq__(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<bool> {
        same_items(this, other)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<OperandStack {}>", self.0.get().brief(py, self.0.get().frame.stack())?))
    }

    #[pyo3(signature = (**kwargs))]
    fn _repr_mimebundle_<'py>(this: &Bound<'py, Self>, kwargs: Option<&Keywords<'py>>) -> Any<'py> {
        display(this, kwargs)
    }
}
