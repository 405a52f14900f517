//! The Jasmin language: an assembler, and a disassembler whose text the assembler reads back.
//!
//! Assembly is one pass over the statements, straight into a [`ClassWriter`](crate::classfile::ClassWriter). What the
//! text leaves out, the limits and the stack map, is then worked out from that draft with the verifier's dataflow.

mod annotation;
mod attributes;
mod class;
mod complete;
mod disassemble;
mod fault;
mod frames;
mod instruction;
mod labels;
mod lexer;
mod literal;
mod method;
mod operand;
mod statement;

pub use disassemble::disassemble;
pub use fault::Diagnostic;

use class::Unit;
use fault::Faults;

/// Gives the bytes of a file that an `.attribute` directive names, if the program has that file.
pub type Attachments<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// One class of the text.
#[derive(Debug)]
pub struct Assembled {
    /// In internal form, such as `pkg/Main`.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Assembles each class in `text`. Stack traces and the viewer will call the text `file_name`, or if that is empty,
/// name it after the first class.
pub fn assemble(text: &str, file_name: &str, attachments: Attachments) -> Result<Vec<Assembled>, Vec<Diagnostic>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    let mut faults = Faults::default();
    let statements = lexer::statements(&text, &mut faults);
    let mut unit = Unit { file_name: file_name.to_owned(), attachments, attached: 0, faults };
    let classes = unit.classes(&statements);
    if unit.faults.is_empty() { Ok(classes) } else { Err(unit.faults.into_diagnostics(&unit.file_name, &text)) }
}
