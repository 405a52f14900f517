//! `.annotation` blocks, encoded as in JVMS 4.7.16.

use super::fault::Parsed;
use super::lexer::Token;
use super::operand::Target;
use super::statement::{Statement, Statements, ends};
use crate::classfile::{DEEPEST_ANNOTATION, WriteError, descriptor, u2s};

const TAG: &str = "a tag: one of B C D F I J S Z s e c @, after a [ for an array";

/// What an annotation is for.
pub(super) enum Place {
    Declaration { is_visible: bool },
    Parameter { is_visible: bool, index: usize },
    Type { is_visible: bool },
    Default,
}

/// The items after their count.
fn counted(token: Token, items: &[Vec<u8>]) -> Parsed<Vec<u8>> {
    let count = u16::try_from(items.len()).map_err(|_| token.fault(WriteError::TableTooLong(items.len())))?;
    Ok([u2s(&[count]), items.concat()].concat())
}

impl Target<'_> {
    /// Reads a block after its `.annotation`.
    pub fn annotation<'a>(
        &mut self,
        statement: &mut Statement<'a>,
        block: &mut Statements<'a>,
    ) -> Parsed<(Place, Vec<u8>)> {
        self.annotation_block(statement, block).inspect_err(|_| {
            // The rest of the block would only give more faults.
            while block.next_if(|tokens| !tokens[0].text.starts_with('.') || ends(tokens, "annotation")).is_some() {}
        })
    }

    fn annotation_block<'a>(
        &mut self,
        statement: &mut Statement<'a>,
        block: &mut Statements<'a>,
    ) -> Parsed<(Place, Vec<u8>)> {
        let opener = statement.last();
        let places =
            ["visible", "invisible", "visibleparam", "invisibleparam", "visibletype", "invisibletype", "default"];
        let mut bytes = Vec::new();
        let place = match statement.choice(&places)? {
            kind @ 0..2 => Place::Declaration { is_visible: kind == 0 },
            kind @ 2..4 => {
                let what = "a parameter's number";
                Place::Parameter {
                    is_visible: kind == 2,
                    index: statement.token(what)?.integer_in(what, 1, 255)? as usize - 1,
                }
            }
            // The target and the path within the type, byte by byte (JVMS 4.7.20).
            kind @ 4..6 => {
                while statement.rest().first().is_some_and(Token::is_number) {
                    bytes.push(statement.token("a byte")?.integer_in("a byte", 0, 255)? as u8);
                }
                Place::Type { is_visible: kind == 4 }
            }
            _ => {
                let line =
                    block.next_in_block(opener, "annotation")?.ok_or_else(|| opener.fault("expected a value"))?;
                let value = line.whole(|line| self.element_value(line, block, 0))?;
                return match block.next_in_block(opener, "annotation")? {
                    Some(second) => Err(second.first().fault("a default is only one value")),
                    None => Ok((Place::Default, value)),
                };
            }
        };
        let class = self.annotation_type(statement)?;
        bytes.extend(self.elements(class, opener, block, 0)?);
        Ok((place, bytes))
    }

    /// The descriptor of an annotation or an enum, which may be written as a class name.
    fn annotation_type(&mut self, statement: &mut Statement) -> Parsed<u16> {
        let is_descriptor =
            statement.rest().first().is_some_and(|token| token.text.trim_end_matches('\'').ends_with(';'));
        let text = if is_descriptor { statement.field_type()? } else { descriptor::of_class(&statement.class_name()?) };
        Ok(self.class.pool.utf8(&text))
    }

    fn elements(&mut self, class: u16, opener: Token, block: &mut Statements, depth: usize) -> Parsed<Vec<u8>> {
        // An array of annotations is two levels.
        if depth >= DEEPEST_ANNOTATION / 2 {
            return Err(opener.fault(format_args!("annotations nest more than {depth} deep")));
        }
        let mut elements = Vec::new();
        while let Some(line) = block.next_in_block(opener, "annotation")? {
            elements.push(line.whole(|line| {
                let name = self.class.pool.utf8(&line.text("an element's name")?);
                Ok([u2s(&[name]), self.element_value(line, block, depth)?].concat())
            })?);
        }
        Ok([u2s(&[class]), counted(opener, &elements)?].concat())
    }

    /// `TAG [TYPE] = VALUE...`
    fn element_value(&mut self, line: &mut Statement, block: &mut Statements, depth: usize) -> Parsed<Vec<u8>> {
        let token = line.token(TAG)?;
        let (is_array, tag) = token.text.strip_prefix('[').map_or((false, token.text), |tag| (true, tag));
        if tag.len() != 1 || !"BCDFIJSZsec@".contains(tag) {
            return Err(token.expected(TAG));
        }
        let class = if matches!(tag, "e" | "@") { self.annotation_type(line)? } else { 0 };
        line.expect("=")?;
        let mut values = Vec::new();
        let mut add = |value: Vec<u8>| values.push([tag.as_bytes(), &value].concat());
        while !line.rest().is_empty() {
            add(match tag {
                "@" => line.expect(".annotation").and_then(|()| self.elements(class, line.last(), block, depth + 1))?,
                "e" => u2s(&[class, self.class.pool.utf8(&line.text("an enum constant")?)]),
                "s" | "c" => u2s(&[self.class.pool.chars(line.token("a value")?.chars()?.into_iter())]),
                _ => u2s(&[self.literal(tag, line.token("a value")?)?]),
            });
        }
        while let Some(next) =
            block.next_if(|tokens| tag == "@" && matches!(tokens, [Token { text: ".annotation", .. }]))
        {
            add(self.elements(class, next.first(), block, depth + 1)?);
        }
        match &mut values[..] {
            _ if is_array => Ok([b"[".to_vec(), counted(token, &values)?].concat()),
            [value] => Ok(std::mem::take(value)),
            _ => Err(token.fault(format_args!("expected one value; an array has the tag [{tag}"))),
        }
    }
}
