//! Indented lines, with comments in a column of their own.

use std::fmt::Display;

use crate::classfile::error::require;
use crate::classfile::{ClassFile, FormatError};

/// The most bytes of text made of one class. A small file can name one long string many thousand times.
pub const LONGEST_TEXT: usize = 64 << 20;

pub(super) type Printed = Result<(), FormatError>;

pub(super) struct Printer<'a> {
    pub file: &'a ClassFile,
    text: String,
    depth: usize,
}

/// Puts `comment` in the comment column.
pub(super) fn commented(text: impl Display, comment: impl Display) -> String {
    format!("{:<39} // {comment}", text.to_string())
}

impl<'a> Printer<'a> {
    pub fn run(file: &'a ClassFile, print: impl FnOnce(&mut Self) -> Printed) -> Result<String, FormatError> {
        let mut printer = Printer { file, text: String::new(), depth: 0 };
        print(&mut printer).map(|()| printer.text)
    }

    /// Fails if so many more bytes would pass the limit.
    pub fn make_room(&self, length: usize) -> Printed {
        let name = self.file.name();
        require!(self.text.len() + length < LONGEST_TEXT, "the text of {name} is over {} MiB", LONGEST_TEXT >> 20);
        Ok(())
    }

    /// Prints each line of `text` at the current depth.
    pub fn line(&mut self, text: impl Display) -> Printed {
        self.make_room(0)?;
        for line in text.to_string().split('\n').map(|line| line.trim_end_matches(' ')) {
            if !line.is_empty() {
                self.text.extend(std::iter::repeat_n("  ", self.depth));
            }
            self.text.extend([line, "\n"]);
        }
        Ok(())
    }

    pub fn commented(&mut self, text: impl Display, comment: impl Display) -> Printed {
        self.line(commented(text, comment))
    }

    /// A complaint about the file, which is never indented.
    pub fn error(&mut self, problem: impl Display) -> Printed {
        self.text += &format!("Error: {problem}\n");
        self.make_room(0)
    }

    pub fn is_indented(&self) -> bool {
        self.depth > 0
    }

    pub fn indented(&mut self, levels: usize, print: impl FnOnce(&mut Self) -> Printed) -> Printed {
        self.depth += levels;
        let printed = print(self);
        self.depth -= levels;
        printed
    }

    /// A heading, and what `print` puts one level deeper.
    pub fn section(&mut self, heading: impl Display, print: impl FnOnce(&mut Self) -> Printed) -> Printed {
        self.line(heading)?;
        self.indented(1, print)
    }

    /// A heading over a line for each row.
    pub fn list(&mut self, heading: impl Display, rows: impl IntoIterator<Item = impl Display>) -> Printed {
        self.section(heading, |out| rows.into_iter().try_for_each(|row| out.line(row)))
    }
}
