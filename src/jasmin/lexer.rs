//! Splits Jasmin text into statements, and those into tokens.
//!
//! A statement is a line, or several while a `{` is open. A word runs to the next space, `:` or `=`. It may hold a `;`,
//! as descriptors do, so a comment starts only where a token could.

use rustc_hash::FxHashMap;

use super::fault::{Fault, Faults, Parsed};

/// How many bytes `.set` variables may put into one text.
const MOST_SUBSTITUTED: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A directive, a keyword, a number or a name.
    Word,
    /// A name in single quotes, which is never a keyword or a number.
    Quoted,
    String,
    /// `:` or `=`.
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// As written, with any quotes and escapes.
    pub text: &'a str,
    pub offset: usize,
    pub line: usize,
}

/// The tokens of each statement that has any, with `.set` variables replaced.
pub(super) fn statements<'a>(text: &'a str, faults: &mut Faults) -> Vec<Vec<Token<'a>>> {
    let mut lexer = Lexer { text, offset: 0, line: 1, variables: FxHashMap::default(), substituted: 0 };
    let mut statements = Vec::new();
    while lexer.offset < text.len() && !faults.is_full() {
        match faults.note(lexer.statement()).unwrap_or_default() {
            tokens if tokens.is_empty() => {}
            tokens if tokens[0].text == ".set" => _ = faults.note(lexer.set(&tokens)),
            tokens => statements.push(tokens),
        }
    }
    statements
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    variables: FxHashMap<&'a str, Token<'a>>,
    substituted: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn skip_to(&mut self, found: impl FnMut(char) -> bool) {
        self.offset += self.rest().find(found).unwrap_or(self.rest().len());
    }

    fn statement(&mut self) -> Parsed<Vec<Token<'a>>> {
        let (mut tokens, mut open_braces) = (Vec::new(), 0usize);
        loop {
            self.skip_to(|char| char == '\n' || !char.is_whitespace());
            match self.rest().chars().next() {
                None => return Ok(tokens),
                Some(';') => self.skip_to(|char| char == '\n'),
                Some('\n') => {
                    (self.offset, self.line) = (self.offset + 1, self.line + 1);
                    // A brace that is never closed should not swallow the methods after it.
                    if open_braces == 0 || self.rest().trim_start_matches([' ', '\t']).starts_with(".end") {
                        return Ok(tokens);
                    }
                }
                Some(first) => {
                    let token = self.token(first)?;
                    open_braces =
                        (open_braces + usize::from(token.text == "{")).saturating_sub((token.text == "}").into());
                    tokens.push(self.substitute(token)?);
                }
            }
        }
    }

    fn token(&mut self, first: char) -> Parsed<Token<'a>> {
        let (offset, line) = (self.offset, self.line);
        self.offset += first.len_utf8();
        let kind = match first {
            ':' | '=' => Kind::Sign,
            '"' | '\'' => {
                self.skip_quoted(first)
                    .ok_or_else(|| Fault { offset, message: format!("this {first} is never closed") })?;
                if first == '"' { Kind::String } else { Kind::Quoted }
            }
            _ => {
                self.skip_to(|char| char.is_whitespace() || matches!(char, ':' | '='));
                Kind::Word
            }
        };
        Ok(Token { kind, text: &self.text[offset..self.offset], offset, line })
    }

    /// A string may go on over several lines, as compilers that do not escape their literals make it.
    fn skip_quoted(&mut self, quote: char) -> Option<()> {
        let (rest, mut escaped) = (self.rest(), false);
        let end = rest.find(|char| {
            let ends = (char == quote && !escaped) || (char == '\n' && quote == '\'');
            escaped = char == '\\' && !escaped;
            ends
        });
        let Some(end) = end.filter(|&end| rest[end..].starts_with(quote)) else {
            self.skip_to(|char| char == '\n');
            return None;
        };
        self.line += rest[..end].matches('\n').count();
        self.offset += end + 1;
        Some(())
    }

    fn set(&mut self, tokens: &[Token<'a>]) -> Parsed {
        match *tokens {
            [_, name, value] | [_, name, Token { text: "=", .. }, value] => _ = self.variables.insert(name.text, value),
            _ => return Err(tokens[0].fault("expected .set NAME = VALUE")),
        }
        Ok(())
    }

    fn substitute(&mut self, token: Token<'a>) -> Parsed<Token<'a>> {
        let Some(value) = token.text.strip_prefix('$').and_then(|name| self.variables.get(name)) else {
            return Ok(token);
        };
        self.substituted += value.text.len();
        if self.substituted > MOST_SUBSTITUTED {
            return Err(token.fault(format_args!("variables add more than {} MiB to the text", MOST_SUBSTITUTED >> 20)));
        }
        Ok(Token { kind: value.kind, text: value.text, ..token })
    }
}
