//! Chooses steps by opcode, method and line.
//!
//! The interpreter itself can stop at marked opcodes. A filter marks those that its instructions have, and checks the
//! rest of its conditions only there.

use std::sync::Arc;

use super::machine::Machine;
use super::names::{self, Catalogue};
use super::{Error, Pulse, Result};
use crate::classfile::{ClassFile, Instruction, Member, Opcode};
use crate::runtime::State;
use crate::vm::{Stop, Until};

#[derive(Clone)]
pub struct Filter {
    catalogue: Catalogue,
    /// `None` marks every opcode.
    marks: Option<Box<[bool; 256]>>,
    method: Option<(Arc<ClassFile>, usize)>,
    /// Only the first step of a call.
    entering: bool,
    pc: Option<u16>,
    line: Option<Line>,
}

#[derive(Clone)]
struct Line {
    file: Option<String>,
    number: u16,
    /// Only where the line starts, as for a breakpoint.
    start: bool,
}

impl Line {
    fn is_in(&self, file: &ClassFile) -> bool {
        self.file.as_deref().is_none_or(|name| Some(name) == file.written_file())
    }

    fn starts_at(&self, file: &ClassFile, method: &Member, pc: u16) -> bool {
        file.code(method)
            .is_some_and(|code| code.written_lines().any(|row| (row.start_pc, row.line) == (pc, self.number)))
    }
}

impl Filter {
    /// One that lets every step through.
    pub(super) fn new(state: &State) -> Filter {
        let catalogue = Catalogue::new(state, &state.class_path);
        Filter { catalogue, marks: None, method: None, entering: false, pc: None, line: None }
    }

    fn narrow(mut self, opcodes: impl IntoIterator<Item = Opcode>) -> Filter {
        let mut marks = Box::new([false; 256]);
        for opcode in opcodes {
            marks[opcode as usize] = self.marks.as_ref().is_none_or(|old| old[opcode as usize]);
        }
        self.marks = Some(marks);
        self
    }

    pub fn opcodes(self, mnemonics: &[String]) -> Result<Filter> {
        let opcode = |name: &String| {
            let all = Opcode::ALL.iter().map(|opcode| opcode.mnemonic().to_owned());
            Opcode::from_mnemonic(name).ok_or_else(|| names::unknown(&format!("there is no opcode {name}"), name, all))
        };
        Ok(self.narrow(mnemonics.iter().map(opcode).collect::<Result<Vec<_>>>()?))
    }

    /// The steps of a method or, with a `pc`, of one of its instructions.
    pub fn method(mut self, written: &str, pc: Option<u16>) -> Result<Filter> {
        let (file, index) = self.catalogue.watched_method(written)?;
        let chosen = instructions(&file, &file.methods[index]).filter(|it| pc.is_none_or(|pc| pc == it.pc));
        let opcodes: Vec<_> = chosen.map(|instruction| instruction.opcode).collect();
        (self.method, self.pc) = (Some((file, index)), pc);
        Ok(self.narrow(opcodes))
    }

    /// The steps on a line, written `File.java:12` or `12`; with `start`, only those at which the line starts.
    pub fn line(mut self, written: &str, start: bool) -> Result<Filter> {
        let (file, number) = written.rsplit_once(':').map_or((None, written), |(file, number)| (Some(file), number));
        let number = number
            .trim()
            .parse()
            .map_err(|_| Error::UnknownName(format!("write a line as File.java:12, not as {written:?}")))?;
        let line =
            Line { file: file.and_then(|path| path.rsplit(['/', '\\']).next()).map(str::to_owned), number, start };
        self.line = Some(line.clone());
        // Which classes of the library will be watched is not known yet, so any opcode may be on the line.
        if !self.catalogue.watch.added.is_empty() {
            return Ok(self);
        }
        let files: Vec<_> = self.catalogue.program_files().filter(|file| line.is_in(file)).collect();
        if let Some(name) = file.filter(|_| files.is_empty()) {
            let all = self.catalogue.program_files().filter_map(|file| file.written_file().map(str::to_owned));
            let all: std::collections::BTreeSet<_> = all.collect();
            return Err(names::unknown(&format!("no class was written in a file {name}"), name, all));
        }
        let mut opcodes = Vec::new();
        for file in &files {
            let bodies = file.methods.iter().filter_map(|method| file.code(method));
            for code in bodies.filter(|code| code.written_lines().any(|row| row.line == number)) {
                let on_line = code.instructions().flatten().filter(|it| code.written_line_at(it.pc) == Some(number));
                opcodes.extend(on_line.map(|instruction| instruction.opcode));
            }
        }
        Ok(self.narrow(opcodes))
    }

    /// The steps at which a run stops for a breakpoint: the start of a line, or the entry of a method.
    pub fn breakpoint(self, written: &str) -> Result<Filter> {
        let filter = if written.contains(':') {
            self.line(written, true)?
        } else {
            Filter { entering: true, ..self.method(written, Some(0))? }
        };
        if filter.marks.as_ref().is_some_and(|marks| !marks.contains(&true)) {
            return Err(Error::UnknownName(format!("there is no instruction at {written}")));
        }
        Ok(filter)
    }

    pub(super) fn chosen_method(&self) -> Option<&(Arc<ClassFile>, usize)> {
        self.method.as_ref()
    }

    pub(super) fn marks(&self) -> Option<&[bool; 256]> {
        self.marks.as_deref()
    }

    /// Whether it lets through the step at which `machine` is.
    #[inline]
    pub(super) fn accepts(&self, machine: &mut Machine) -> bool {
        self.marks.is_none() && self.line.is_none() || self.examine(machine)
    }

    fn examine(&self, machine: &mut Machine) -> bool {
        let (outline, node) = machine.position();
        let Some(Instruction { opcode, pc, .. }) = outline.node(node).map(|node| &node.instruction) else {
            return false;
        };
        let is_on = |line: &Line| {
            outline.line(node) == Some(line.number)
                && line.is_in(outline.file())
                && (!line.start || line.starts_at(outline.file(), outline.method().member(), *pc))
        };
        self.marks().is_none_or(|marks| marks[*opcode as usize])
            && self.pc.is_none_or(|wanted| wanted == *pc)
            && self
                .method
                .as_ref()
                .is_none_or(|(file, index)| *index == outline.index && file.name() == &*outline.class.name)
            && self.line.as_ref().is_none_or(is_on)
            && (!self.entering || machine.is_entering())
    }

    /// Runs to the first step that it lets through from `from` to `last`, and says whether there is one.
    pub(super) fn advance(&self, machine: &mut Machine, mut from: u64, last: u64, pulse: &mut Pulse) -> Result<bool> {
        while from <= last {
            let until = match self.marks() {
                None => Until::step(from),
                opcodes => Until { opcodes, from, ..Until::step(last) },
            };
            if machine.drive(&until, pulse)? != Stop::Step {
                break;
            } else if self.accepts(machine) {
                return Ok(true);
            }
            from = machine.steps() + 1;
        }
        Ok(false)
    }
}

fn instructions<'a>(file: &'a ClassFile, method: &Member) -> impl Iterator<Item = Instruction> + use<'a> {
    file.code(method).into_iter().flat_map(|code| code.instructions().flatten())
}
