//! `Method`, with its exception table and its control-flow graph.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyRange};

use super::attribute::attributes;
use super::members::Members;
use super::{Instruction, dotted, flag_names, inspect, span};
use crate::classfile::flags::Location;
use crate::classfile::{ClassFile, Code, Member, javap};
use crate::verify::{self, EdgeKind, Flow};

/// A method as its class file declares it. In a notebook it shows its control-flow graph.
#[pyclass(frozen, eq, hash, module = "jvmlab")]
#[derive(Clone)]
pub struct Method {
    pub file: Arc<ClassFile>,
    /// Its position in the file's methods.
    pub index: usize,
}

/// A row of a method's exception table.
#[pyclass(frozen, eq, hash, get_all, module = "jvmlab")]
#[derive(PartialEq, Eq, Hash)]
pub struct ExceptionHandler {
    /// The first pc that it guards.
    start_pc: u16,
    /// The pc after the last that it guards.
    end_pc: u16,
    /// Where the handler's code starts.
    handler_pc: u16,
    /// The name of the class that it catches, or `None` for any.
    catch_type: Option<String>,
}

/// Instructions that are entered only at the first and left, exceptions apart, only after the last.
#[pyclass(frozen, get_all, module = "jvmlab")]
pub struct BasicBlock {
    /// The pc of its first instruction.
    start_pc: u16,
    /// The pc after its last instruction.
    end_pc: u32,
    /// Whether any path from the method's entry leads here.
    reachable: bool,
    /// Each way out as a reason and a pc. The reason is `"next"`, `"jump"`, `"case 3"`, `"default"`, `"ret"`,
    /// `"catch java.io.IOException"` or `"catch any"`.
    successors: Vec<(String, u16)>,
}

impl Method {
    pub fn new(file: Arc<ClassFile>, index: usize) -> Self {
        Method { file, index }
    }

    fn member(&self) -> &Member {
        &self.file.methods[self.index]
    }

    pub(super) fn code(&self) -> Option<Code<'_>> {
        self.file.code(self.member())
    }

    /// Where the instructions start in the file: after the two limits and the length.
    pub(super) fn code_offset(&self) -> usize {
        let is_code = |attribute: &&crate::classfile::Attribute| self.file.pool.utf8(attribute.name) == "Code";
        self.member().attributes.iter().find(is_code).map_or(0, |code| code.body().start + 8)
    }

    fn catch_type(&self, index: u16) -> Option<String> {
        (index != 0).then(|| dotted(self.file.pool.class_name(index)))
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && (Arc::ptr_eq(&self.file, &other.file) || self.file.bytes() == other.file.bytes())
    }
}

impl Hash for Method {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.bytes().len(), self.index).hash(state);
    }
}

#[pymethods]
impl Method {
    /// The name of the class that declares it.
    #[getter]
    fn class_name(&self) -> String {
        dotted(self.file.name())
    }

    /// The name; a constructor's is `<init>`.
    #[getter]
    fn name(&self) -> &str {
        self.file.pool.utf8(self.member().name)
    }

    /// The types of its parameters and result, such as `(II)I`.
    #[getter]
    fn descriptor(&self) -> &str {
        self.file.pool.utf8(self.member().descriptor)
    }

    /// The access flags, such as `{"public", "static"}`.
    #[getter]
    fn flags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        flag_names(py, self.member().flags, Location::Method)
    }

    /// Its first line as Java, such as `static int add(int, int)`.
    #[getter]
    fn declaration(&self) -> String {
        javap::method_declaration(&self.file, self.member())
    }

    /// The words of operand stack that the class file asks for; 0 for a method without code.
    #[getter]
    fn max_stack(&self) -> u16 {
        self.code().map_or(0, |code| code.max_stack)
    }

    /// The slots that the class file asks for; 0 for a method without code.
    #[getter]
    fn max_locals(&self) -> u16 {
        self.code().map_or(0, |code| code.max_locals)
    }

    /// The least `max_stack` that would do. Raises `VerifyError` if the code's pushes and pops do not balance.
    #[getter]
    fn needed_stack(&self) -> PyResult<u16> {
        Ok(verify::needed_stack(&self.file, self.member())?)
    }

    /// The least `max_locals` that would do.
    #[getter]
    fn needed_locals(&self) -> u16 {
        verify::needed_locals(&self.file, self.member())
    }

    /// The instructions in order. Raises `VerifyError` for bytes that are no instruction.
    #[getter]
    fn instructions(&self) -> PyResult<Vec<Instruction>> {
        let Some(code) = self.code() else { return Ok(Vec::new()) };
        let Ok(decoded) = code.instructions().collect::<Result<Vec<_>, _>>() else {
            // The verifier meets the same fault, and says where it is.
            return Ok(Flow::of(&self.file, self.member()).map(|_| Vec::new())?);
        };
        let mut lines = BTreeMap::new();
        code.written_lines().for_each(|row| _ = lines.entry(row.start_pc).or_insert(row.line));
        let line = |pc| lines.range(..=pc).next_back().map(|(_, &line)| line);
        Ok(decoded
            .into_iter()
            .map(|one| (line(one.pc), Instruction::new(self.clone(), one)))
            .map(|(line, one)| one.with_line(line))
            .collect())
    }

    /// The instruction that starts at `pc`.
    fn at(&self, pc: i64) -> PyResult<Instruction> {
        let found = self.code().and_then(|code| code.instructions().flatten().find(|one| i64::from(one.pc) == pc));
        let missing = || PyValueError::new_err(format!("no instruction of {} starts at pc {pc}", self.__str__()));
        found.map(|decoded| Instruction::new(self.clone(), decoded)).ok_or_else(missing)
    }

    /// The exception handlers, in the order in which they are tried.
    #[getter]
    fn exception_table(&self) -> Vec<ExceptionHandler> {
        let rows = self.code().into_iter().flat_map(|code| code.handlers);
        rows.map(|row| ExceptionHandler {
            start_pc: row.start_pc,
            end_pc: row.end_pc,
            handler_pc: row.handler_pc,
            catch_type: self.catch_type(row.catch_type),
        })
        .collect()
    }

    /// The control-flow graph, in pc order. Raises `VerifyError` if the code's pushes and pops do not balance.
    #[getter]
    fn blocks(&self) -> PyResult<Vec<BasicBlock>> {
        let Some(flow) = self.code().map(|_| Flow::of(&self.file, self.member())).transpose()? else {
            return Ok(Vec::new());
        };
        let blocks = flow.blocks();
        let start_pc = |block: &verify::Block| flow.nodes[block.nodes.start].instruction.pc;
        let reason = |kind| match kind {
            EdgeKind::FallThrough => "next".to_owned(),
            EdgeKind::Jump => "jump".to_owned(),
            EdgeKind::Case(key) => format!("case {key}"),
            EdgeKind::Default => "default".to_owned(),
            EdgeKind::Ret => "ret".to_owned(),
            EdgeKind::Exception(class) => format!("catch {}", self.catch_type(class).as_deref().unwrap_or("any")),
        };
        let convert = |block: &verify::Block| BasicBlock {
            start_pc: start_pc(block),
            end_pc: flow.nodes[block.nodes.end - 1].instruction.next_pc,
            reachable: block.reachable,
            successors: block.edges.iter().map(|edge| (reason(edge.kind), start_pc(&blocks[edge.to]))).collect(),
        };
        Ok(blocks.iter().map(convert).collect())
    }

    /// For each reachable pc, the types on the operand stack before its instruction, bottom first. Where two different
    /// classes meet, the type is `Object`. Raises `VerifyError` if the code is too wrong to have types.
    #[getter]
    fn stack_types(&self) -> PyResult<BTreeMap<u16, Vec<String>>> {
        let frames = verify::frame_types(&self.file, self.member())?;
        let instructions = self.code().into_iter().flat_map(|code| code.instructions()).flatten();
        Ok(instructions.zip(frames).filter_map(|(instruction, frame)| Some((instruction.pc, frame?.stack))).collect())
    }

    /// The attributes, in the file's order and by name.
    #[getter]
    fn attributes(&self, py: Python) -> PyResult<Members> {
        attributes(py, &self.file, &self.member().attributes, Some(self.index))
    }

    /// The offsets of its bytes in the class file.
    #[getter]
    fn span<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        span(py, self.member().span())
    }

    /// The method's part of `ClassFile.javap()`.
    fn javap(&self) -> PyResult<String> {
        Ok(javap::method(&self.file, self.member())?)
    }

    /// `Class.name`, with the descriptor if the name is overloaded.
    fn __str__(&self) -> String {
        let namesakes = self.file.methods.iter().filter(|method| self.file.pool.utf8(method.name) == self.name());
        format!("{}.{}{}", self.class_name(), self.name(), if namesakes.count() > 1 { self.descriptor() } else { "" })
    }

    fn __repr__(&self) -> String {
        format!("<Method {}.{}{}>", self.class_name(), self.name(), self.descriptor())
    }

    fn _repr_html_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        inspect("method_html", this)
    }
}

#[pymethods]
impl ExceptionHandler {
    fn __repr__(&self) -> String {
        let caught = self.catch_type.as_deref().unwrap_or("any");
        format!("<ExceptionHandler {caught} from {} to {} using {}>", self.start_pc, self.end_pc, self.handler_pc)
    }
}

#[pymethods]
impl BasicBlock {
    fn __repr__(&self) -> String {
        format!("<BasicBlock from {} to {}>", self.start_pc, self.end_pc)
    }
}
