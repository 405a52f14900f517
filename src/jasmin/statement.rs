//! Cursors over the statements of a class and over the tokens of a statement.

use super::fault::{Fault, Parsed};
use super::lexer::{Kind, Token};
use crate::classfile::flags;

/// The statements that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Statements<'a>(pub &'a [Vec<Token<'a>>]);

/// The tokens of one statement, and how many of them have been read.
#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    tokens: &'a [Token<'a>],
    read: usize,
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        self.0.split_off_first().map(|tokens| Statement { tokens, read: 0 })
    }
}

impl<'a> Statements<'a> {
    /// The next statement, if it passes the test.
    pub fn next_if(&mut self, test: impl FnOnce(&[Token]) -> bool) -> Option<Statement<'a>> {
        if test(self.0.first()?) { self.next() } else { None }
    }

    /// The next statement inside a block such as `.stack`, or `None` at its `.end`.
    pub fn next_in_block(&mut self, opener: Token, name: &str) -> Parsed<Option<Statement<'a>>> {
        if let Some(mut end) = self.next_if(|tokens| ends(tokens, name)) {
            end.read = 2;
            return end.end().map(|()| None);
        }
        let statement = self.next_if(|tokens| !tokens[0].text.starts_with('.'));
        statement.map(Some).ok_or_else(|| opener.fault(format_args!("this {} has no .end {name}", opener.text)))
    }
}

/// Whether the statement is `.end NAME`.
pub(super) fn ends(tokens: &[Token], name: &str) -> bool {
    matches!(tokens, [Token { text: ".end", .. }, second, ..] if second.text == name)
}

/// The bit for an access keyword.
pub(super) fn access_flag(word: &str) -> Option<u16> {
    let word =
        if matches!(word, "fpstrict" | "strictfp") { "strict" } else { Some(word).filter(|&word| word != "strict")? };
    flags::NAMES.iter().find(|row| row.1 == word).map(|row| row.0)
}

impl<'a> Statement<'a> {
    pub fn first(&self) -> Token<'a> {
        self.tokens[0]
    }

    /// The token that was read last.
    pub fn last(&self) -> Token<'a> {
        self.tokens[self.read.max(1) - 1]
    }

    pub fn rest(&self) -> &'a [Token<'a>] {
        &self.tokens[self.read..]
    }

    /// Reads the first token.
    pub fn start(&mut self) -> Token<'a> {
        self.read = 1;
        self.first()
    }

    pub fn used_up(self) -> Self {
        Statement { read: self.tokens.len(), ..self }
    }

    /// The next token, which has to be there.
    pub fn token(&mut self, what: &str) -> Parsed<Token<'a>> {
        let missing = || {
            let last = self.last();
            last.fault(format_args!("expected {what} after {}", last.shown()))
        };
        let token = *self.rest().first().ok_or_else(missing)?;
        self.read += 1;
        Ok(token)
    }

    /// Reads this keyword or sign if it comes next.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let found = self.rest().first().is_some_and(|token| token.text == keyword);
        self.read += usize::from(found);
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Parsed {
        self.choice(&[keyword]).map(drop)
    }

    /// Reads one of these keywords, and says which.
    pub fn choice(&mut self, keywords: &[&str]) -> Parsed<usize> {
        if let Some(found) = keywords.iter().position(|keyword| self.accept(keyword)) {
            return Ok(found);
        }
        let what = format!("'{}'", keywords.join("' or '"));
        Err(self.token(&what)?.expected(&what))
    }

    /// A word, or text in either kind of quotes.
    pub fn text(&mut self, what: &str) -> Parsed<String> {
        let token = self.token(what)?;
        if token.kind == Kind::Sign { Err(token.expected(what)) } else { token.value() }
    }

    pub fn u2(&mut self, what: &str) -> Parsed<u16> {
        self.token(what)?.integer_in(what, 0, u16::MAX.into()).map(|value| value as u16)
    }

    /// Reads access keywords, but leaves the last `keep` tokens, so that a field may be called `bridge`.
    pub fn access(&mut self, keep: usize) -> u16 {
        let mut flags = 0;
        while let Some(flag) = self.rest().first().and_then(|token| access_flag(token.text)) {
            if self.rest().len() <= keep {
                break;
            }
            (flags, self.read) = (flags | flag, self.read + 1);
        }
        flags
    }

    /// Like [`Self::access`], where exactly `keep` tokens follow the keywords.
    pub fn only_access(&mut self, keep: usize) -> Parsed<u16> {
        let flags = self.access(keep);
        match self.rest() {
            [word, ..] if self.rest().len() > keep => {
                Err(word.unknown("access keyword", flags::NAMES.iter().map(|row| row.1)))
            }
            _ => Ok(flags),
        }
    }

    pub fn end(&self) -> Parsed {
        let Some(extra) = self.rest().first() else { return Ok(()) };
        let is_foreign_comment = extra.text.starts_with("//") || extra.text.starts_with('#');
        let hint = if is_foreign_comment { "; a comment starts with ';'" } else { "" };
        Err(extra.fault(format_args!("unexpected {} after {}{hint}", extra.shown(), self.last().shown())))
    }

    /// Runs `read`, which has to use up the statement.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let parsed = read(&mut self).and_then(|value| self.end().map(|()| value));
        parsed.map_err(|fault| self.runaway_string().unwrap_or(fault))
    }

    /// A string of several lines in a faulty statement has most likely lost its closing quote.
    fn runaway_string(&self) -> Option<Fault> {
        let string = self.tokens.iter().find(|token| token.text.contains('\n'))?;
        let end = string.line + string.text.matches('\n').count();
        Some(string.fault(format_args!("this string runs on to line {end}; is its closing \" missing?")))
    }
}
