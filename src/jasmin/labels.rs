//! The places in one method's code that its statements name: labels, and offsets in bytes.

use indexmap::IndexMap;

use super::fault::{Faults, Parsed};
use super::lexer::Token;
use super::statement::Statement;
use crate::classfile::{CodeWriter, Label};

struct Place<'a> {
    label: Label,
    /// Where it is defined, or until then, first used.
    token: Token<'a>,
    is_defined: bool,
}

#[derive(Default)]
pub(super) struct Labels<'a> {
    named: IndexMap<String, Place<'a>>,
    /// Places given as a number of bytes, each with its pc.
    offsets: Vec<(Label, Token<'a>, i128)>,
}

impl<'a> Labels<'a> {
    fn place(&mut self, code: &mut CodeWriter, token: Token<'a>) -> Parsed<&mut Place<'a>> {
        Ok(self.named.entry(token.value()?).or_insert_with(|| Place { label: code.label(), token, is_defined: false }))
    }

    pub fn define(&mut self, code: &mut CodeWriter, token: Token<'a>) -> Parsed {
        let place = self.place(code, token)?;
        if place.is_defined {
            return Err(token.fault(format_args!(
                "the label {} is already on line {}",
                token.shown(),
                place.token.line
            )));
        }
        (place.token, place.is_defined) = (token, true);
        code.place(place.label);
        Ok(())
    }

    /// Reads a label, a pc, or an offset from the instruction that is about to be written (`$+5` or `+5`).
    pub fn read(&mut self, code: &mut CodeWriter, statement: &mut Statement<'a>) -> Parsed<Label> {
        statement.text("a label")?;
        let token = statement.last();
        let number = Token { text: token.text.strip_prefix('$').unwrap_or(token.text), ..token };
        let Some(offset) = number.whole_number().filter(|_| number.text.starts_with(['+', '-'])) else {
            return self.place(code, token).map(|place| place.label);
        };
        let label = code.label();
        self.offsets.push((label, token, code.pc() as i128 + offset));
        Ok(label)
    }

    /// Places all that is not yet placed, or says why it cannot be. `starts` has the pc of each instruction.
    pub fn resolve(mut self, code: &mut CodeWriter, starts: &[(usize, Token)], faults: &mut Faults) {
        let defined = || self.named.iter().filter(|(_, place)| place.is_defined).map(|(name, _)| name.as_str());
        for place in self.named.values().filter(|place| !place.is_defined) {
            // A number is a pc only if no instruction has it as its label.
            match place.token.whole_number() {
                Some(pc) => self.offsets.push((place.label, place.token, pc)),
                None if faults.is_full() => {}
                None => faults.add(place.token.unknown("label", defined())),
            }
        }
        for (label, token, pc) in self.offsets {
            match usize::try_from(pc) {
                Ok(pc) if pc == code.pc() || starts.binary_search_by_key(&pc, |start| start.0).is_ok() => {
                    code.place_at(label, pc);
                }
                _ => faults.add(token.fault(format_args!("no instruction starts at pc {pc}"))),
            }
        }
    }
}
