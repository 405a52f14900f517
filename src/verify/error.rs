//! The report on a rejected method.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::FrameTypes;
use crate::classfile::{ClassFile, Constant, Instruction, Member, Operand, array_type, descriptor};

/// Why a method was rejected. It dereferences to its [`Report`], which is boxed to keep results small.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VerifyError(Box<Report>);

/// All that is known of a fault. Types are written as in Java, and text that does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// With dots, as in `pkg.Outer$Inner`.
    pub class_name: String,
    pub method: String,
    pub descriptor: String,
    pub source_file: Option<String>,
    pub pc: u16,
    pub line: Option<u16>,
    pub instruction: String,
    pub problem: String,
    pub expected: String,
    pub found: String,
    /// The frame before the instruction, if the types got that far.
    pub frame: Option<FrameTypes>,
    /// The two paths that disagree, if the fault comes from a merge.
    pub paths: Vec<Arrival>,
    pub fix: String,
    /// Whether the fault is in the encoding of the `StackMapTable`, not in the code.
    pub(super) malformed: bool,
}

/// What one path brings to a place where paths meet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// The last instruction on the path, or `None` for the method's entry.
    pub pc: Option<u16>,
    pub line: Option<u16>,
    pub brings: String,
}

pub(super) type Verified<T = ()> = Result<T, VerifyError>;

/// Returns a [`VerifyError`] at `pc` with the message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $pc:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::verify::VerifyError::new($pc, format!($($message)+)));
        }
    };
}
pub(super) use ensure;

impl VerifyError {
    pub(super) fn new(pc: u16, problem: impl Into<String>) -> Self {
        VerifyError(Box::new(Report { pc, problem: problem.into(), ..Report::default() }))
    }

    /// The error that a Java program sees.
    pub fn java_class(&self) -> &'static str {
        if self.malformed { "java/lang/ClassFormatError" } else { "java/lang/VerifyError" }
    }

    pub(super) fn comparing(mut self, expected: impl Into<String>, found: impl Into<String>) -> Self {
        (self.expected, self.found) = (expected.into(), found.into());
        self
    }

    pub(super) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Adds what the place of the fault tells: names, lines and the instruction.
    pub(super) fn in_method(mut self, file: &ClassFile, method: &Member) -> Self {
        self.class_name = file.name().replace('/', ".");
        self.method = file.pool.utf8(method.name).to_owned();
        self.descriptor = file.pool.utf8(method.descriptor).to_owned();
        self.source_file = file.written_file().map(str::to_owned);
        if let Some(code) = file.code(method) {
            self.line = code.written_line_at(self.pc);
            let instruction = code.instructions().flatten().find(|instruction| instruction.pc == self.pc);
            self.instruction = instruction.map(|instruction| describe(file, &instruction)).unwrap_or_default();
            for path in &mut self.paths {
                path.line = path.pc.and_then(|pc| code.written_line_at(pc));
            }
        }
        self
    }
}

/// An instruction much as Jasmin writes it. Its operand may be illegal.
fn describe(file: &ClassFile, instruction: &Instruction) -> String {
    let (pool, opcode) = (&file.pool, instruction.opcode);
    let operand = match instruction.operand {
        Operand::Local(slot) if opcode.implied_slot().is_none() => slot.to_string(),
        Operand::None | Operand::Local(_) | Operand::Switch(_) => return opcode.to_string(),
        Operand::Int(value) => value.to_string(),
        Operand::Increment { local, by } => format!("{local} {by}"),
        Operand::Branch(target) => target.to_string(),
        Operand::ArrayType(code) => array_type(code).map_or(code.to_string(), |name| descriptor::java_name(&name[1..])),
        Operand::MultiArray { class, dimensions } => format!("{} {dimensions}", pool.class_name(class)),
        Operand::Pool(index) => match (pool.get(index), pool.member(index)) {
            (Some(Constant::Class(_)), _) => pool.class_name(index).to_owned(),
            (Some(Constant::Fieldref(..)), field) => {
                format!("{}/{} {}", field.class_name, field.name, field.descriptor)
            }
            (Some(Constant::Methodref(..) | Constant::InterfaceMethodref(..)), method) => {
                format!("{}/{}{}", method.class_name, method.name, method.descriptor)
            }
            _ => format!("#{index}"),
        },
    };
    format!("{opcode} {operand}")
}

impl Deref for VerifyError {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl DerefMut for VerifyError {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

impl std::error::Error for VerifyError {}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.source_file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (_, None) => {}
        }
        f.write_str(&self.problem)?;
        let mut row = |label: &str, text: &str| match text {
            "" => Ok(()),
            _ => write!(f, "\n  {label:<12} {text}"),
        };
        row("method:", &format!("{}.{}{}", self.class_name, self.method, self.descriptor))?;
        row(&format!("at pc {}:", self.pc), if self.instruction.is_empty() { "?" } else { &self.instruction })?;
        row("expected:", &self.expected)?;
        row("found:", &self.found)?;
        if let Some(frame) = &self.frame {
            row("stack:", &frame.stack_text())?;
            row("slots:", &frame.locals_text())?;
        }
        for (label, path) in ["one path:", "another:"].iter().zip(&self.paths) {
            let origin = match (path.pc, path.line) {
                (Some(pc), Some(line)) => format!("line {line} (pc {pc})"),
                (Some(pc), None) => format!("pc {pc}"),
                (None, _) => "the method's entry".to_owned(),
            };
            row(label, &format!("comes from {origin} with {}", path.brings))?;
        }
        row("likely fix:", &self.fix)
    }
}
