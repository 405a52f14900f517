//! `Instruction`.

use std::sync::OnceLock;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyRange, PyString, PyTuple};

use super::{Constant, Method, constant, span};
use crate::classfile::{self, Opcode, Operand, javap};

/// One instruction of a method. `str()` reads as in `javap -c`.
#[pyclass(frozen, module = "jvmlab")]
pub struct Instruction {
    method: Method,
    decoded: classfile::Instruction,
    line: OnceLock<Option<u16>>,
}

impl Instruction {
    pub fn new(method: Method, decoded: classfile::Instruction) -> Self {
        Instruction { method, decoded, line: OnceLock::new() }
    }

    /// For a caller that knows the line, which otherwise takes a search.
    pub fn with_line(self, line: Option<u16>) -> Self {
        Instruction { line: line.into(), ..self }
    }

    /// The mnemonic. Hooks read and compare it at every step, so each is made once.
    pub fn mnemonic(py: Python<'_>, opcode: Opcode) -> &Py<PyString> {
        static ALL: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
        let make = || Opcode::ALL.iter().map(|opcode| PyString::intern(py, opcode.mnemonic()).unbind()).collect();
        &ALL.get_or_init(py, make)[opcode as usize]
    }
}

#[pymethods]
impl Instruction {
    /// The offset of its first byte in the method's code.
    #[getter]
    fn pc(&self) -> u16 {
        self.decoded.pc
    }

    /// The offset just after its last byte.
    #[getter]
    fn next_pc(&self) -> u32 {
        self.decoded.next_pc
    }

    /// The source line, if the class file says: for assembled code, of the Jasmin text.
    #[getter]
    fn line(&self) -> Option<u16> {
        *self.line.get_or_init(|| self.method.code()?.written_line_at(self.decoded.pc))
    }

    /// The mnemonic as in the class file, such as `"iload_1"`. After `wide`, it is that of the widened instruction.
    #[getter]
    fn opcode<'py>(&self, py: Python<'py>) -> &'py Py<PyString> {
        Self::mnemonic(py, self.decoded.opcode)
    }

    /// The decoded operands: a slot (`(1,)` for `iload_1`), a number, a target's pc or a constant's value. A switch has
    /// a dict from keys to pcs, and the default's pc.
    #[getter]
    fn operands<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let value = |index| constant::value(py, &self.method.file, index);
        match self.decoded.operand {
            Operand::None => match self.decoded.opcode.implied_constant() {
                Some(number) if self.decoded.opcode >= Opcode::Fconst0 => (f64::from(number),).into_pyobject(py),
                Some(number) => (number,).into_pyobject(py),
                None => Ok(PyTuple::empty(py)),
            },
            Operand::Local(number) | Operand::Branch(number) => (number,).into_pyobject(py),
            Operand::Int(number) => (number,).into_pyobject(py),
            Operand::Increment { local, by } => (local, by).into_pyobject(py),
            Operand::Pool(index) => (value(index)?,).into_pyobject(py),
            Operand::ArrayType(code) => (javap::primitive_name(code),).into_pyobject(py),
            Operand::MultiArray { class, dimensions } => (value(class)?, dimensions).into_pyobject(py),
            Operand::Switch(ref switch) => {
                (switch.cases.iter().copied().into_py_dict(py)?.into_py_any(py)?, switch.default).into_pyobject(py)
            }
        }
    }

    /// The constant-pool entry that it names, or `None`.
    #[getter]
    fn constant(&self) -> Option<Constant> {
        let (Operand::Pool(index) | Operand::MultiArray { class: index, .. }) = self.decoded.operand else {
            return None;
        };
        Some(Constant::new(self.method.file.clone(), index, None))
    }

    /// Like `str()`, without the pc and the padding.
    #[getter]
    fn text(&self) -> String {
        let line = self.__str__();
        let text = line.split_once(": ").map_or("", |(_, text)| text);
        // The comment on a constant may hold a string, whose spaces count.
        let (code, comment) =
            text.split_at(text.find("// ").filter(|_| self.constant().is_some()).unwrap_or(text.len()));
        code.split_whitespace().chain((!comment.is_empty()).then_some(comment)).collect::<Vec<_>>().join(" ")
    }

    /// The offsets of its bytes in the class file.
    #[getter]
    fn span<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        let start = self.method.code_offset();
        span(py, start + usize::from(self.decoded.pc)..start + self.decoded.next_pc as usize)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.decoded.pc == other.decoded.pc && self.method == other.method
    }

    fn __hash__(&self) -> usize {
        self.method.index << 16 | usize::from(self.decoded.pc)
    }

    fn __str__(&self) -> String {
        javap::instruction(&self.method.file, &self.decoded).trim_start().to_owned()
    }

    fn __repr__(&self) -> String {
        format!("<Instruction {}: {}>", self.decoded.pc, self.text())
    }
}
