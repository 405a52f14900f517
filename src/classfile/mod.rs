//! The class file format (JVMS chapter 4): reading it, checking it, and the instruction set.

mod annotation;
mod attributes;
mod check;
mod code;
pub mod descriptor;
mod error;
mod file;
pub mod flags;
mod instruction;
pub mod javap;
mod opcode;
mod pool;
mod reader;
mod stack_map;
mod writer;

pub use annotation::{Annotation, DEEPEST_ANNOTATION, ElementValue};
pub use attributes::{Attribute, BootstrapMethod, InnerClass};
pub use check::Names;
pub use code::{Code, Handler, JASMIN_FILE, JASMIN_LINES, LineNumber, LocalVariable};
pub use error::FormatError;
pub use file::{ClassFile, MAGIC, Member, NEWEST_VERSION, OLDEST_VERSION};
pub use instruction::{ARRAY_TYPES, DecodeError, Instruction, Operand, Switch, array_type};
pub use opcode::{Format, Opcode, StackEffect};
pub use pool::{Constant, ConstantPool, MemberRef, Text};
pub use reader::Reader;
pub use stack_map::{StackMapFrame, VerificationType};
pub use writer::{
    AttributeWriter, ClassWriter, CodeWriter, Label, MemberWriter, MethodBody, PoolWriter, WriteError, u2s,
};
