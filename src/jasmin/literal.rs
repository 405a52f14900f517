//! The values of tokens: numbers, strings and names, and how the disassembler writes them back.

use std::fmt::LowerExp;
use std::str::FromStr;

use super::fault::{Fault, Parsed};
use super::lexer::{Kind, Token};
use crate::classfile::javap::java_number;

const ESCAPES: [(char, char); 8] =
    [('n', '\n'), ('r', '\r'), ('t', '\t'), ('f', '\u{c}'), ('b', '\u{8}'), ('"', '"'), ('\'', '\''), ('\\', '\\')];

/// Reads what follows a backslash, as Java does.
fn escape(text: &str) -> Option<(u16, &str)> {
    let digits = |text: &str, radix, most| text.chars().take(most).take_while(|char| char.is_digit(radix)).count();
    let first = text.chars().next()?;
    let (radix, text, length) = match first {
        'u' => (16, &text[1..], Some(4).filter(|_| digits(&text[1..], 16, 4) == 4)?),
        '0'..='7' => (8, text, digits(text, 8, if first < '4' { 3 } else { 2 })),
        _ => return ESCAPES.iter().find(|row| row.0 == first).map(|row| (row.1 as u16, &text[1..])),
    };
    Some((u16::from_str_radix(&text[..length], radix).ok()?, &text[length..]))
}

impl Token<'_> {
    /// The Java `char`s of a string or a name.
    pub fn chars(&self) -> Parsed<Vec<u16>> {
        let is_quoted = matches!(self.kind, Kind::String | Kind::Quoted);
        let mut rest = if is_quoted { &self.text[1..self.text.len() - 1] } else { self.text };
        let mut chars = Vec::with_capacity(rest.len());
        while let Some((plain, after)) = rest.split_once('\\') {
            let char;
            (char, rest) = match escape(after).filter(|_| is_quoted || after.starts_with('u')) {
                Some(escaped) => escaped,
                None if is_quoted => {
                    return Err(self.fault(r"unknown escape in this string; a backslash is written \\"));
                }
                None => (b'\\'.into(), after),
            };
            chars.extend(plain.encode_utf16().chain([char]));
        }
        chars.extend(rest.encode_utf16());
        Ok(chars)
    }

    pub fn value(&self) -> Parsed<String> {
        if self.kind == Kind::Word && !self.text.contains('\\') {
            return Ok(self.text.to_owned());
        }
        self.chars().map(|chars| String::from_utf16_lossy(&chars))
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.'))
    }

    /// A decimal or hexadecimal integer, without the `L` that may follow it.
    pub fn whole_number(&self) -> Option<i128> {
        let text = self.text.strip_suffix(['L', 'l']).unwrap_or(self.text);
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (radix, digits) =
            digits.strip_prefix("0x").or(digits.strip_prefix("0X")).map_or((10, digits), |hex| (16, hex));
        let size = digits
            .starts_with(|first: char| first.is_digit(radix))
            .then(|| u64::from_str_radix(digits, radix).ok())??;
        Some(if text.starts_with('-') { -i128::from(size) } else { size.into() })
    }

    pub fn is_long(&self) -> bool {
        self.text.ends_with(['L', 'l'])
    }

    /// An integer from `low` to `high`. `what` names it in a message.
    pub fn integer_in(&self, what: &str, low: i64, high: i64) -> Parsed<i64> {
        let value = self.whole_number().ok_or_else(|| self.expected(what))?;
        let fitting = i64::try_from(value).ok().filter(|value| (low..=high).contains(value));
        fitting.ok_or_else(|| self.fault(format_args!("{what} must be from {low} to {high}, not {value}")))
    }

    /// A signed integer of so many bits. As in Java, hexadecimal digits may spell out the bits of a negative one.
    pub fn signed(&self, what: &str, bits: u32) -> Parsed<i64> {
        let unused = 64 - bits;
        match self.whole_number() {
            Some(value) if self.text.starts_with("0x") && value >> bits == 0 => Ok((value as i64) << unused >> unused),
            _ => self.integer_in(what, i64::MIN >> unused, i64::MAX >> unused),
        }
    }

    /// A `float` or a `double`, rounded once.
    pub fn real<T: FromStr + Into<f64> + Copy>(&self, what: &str) -> Parsed<T> {
        let value = match self.whole_number() {
            Some(whole) if whole != 0 => whole.to_string().parse(),
            _ => self.text.parse().or_else(|_| self.text.trim_end_matches(['f', 'F', 'd', 'D']).parse()),
        };
        match value {
            Ok(value) if T::into(value).is_infinite() && self.text.contains(|char: char| char.is_ascii_digit()) => {
                Err(self.fault(format_args!("{} is too large for {what}", self.shown())))
            }
            Ok(value) => Ok(value),
            Err(_) => Err(self.expected(what)),
        }
    }

    pub fn expected(&self, what: &str) -> Fault {
        let is_glued = self.kind == Kind::Word && self.is_number() && self.text.contains(';');
        let hint = if is_glued { "; a comment needs a space before its ';'" } else { "" };
        self.fault(format_args!("expected {what}, found {}{hint}", self.shown()))
    }
}

/// Java `char`s between quotes, escaped where they would not read back or could not be seen.
pub(super) fn quoted(chars: impl IntoIterator<Item = u16>, quote: char) -> String {
    let mut text = String::from(quote);
    for decoded in char::decode_utf16(chars) {
        match decoded {
            Ok(char @ ('"' | '\'')) if char != quote => text.push(char),
            Ok(char) => match ESCAPES.iter().find(|row| row.1 == char) {
                Some(row) => text.extend(['\\', row.0]),
                None if char.is_control() || (char.is_whitespace() && char != ' ') => {
                    text += &format!("\\u{:04x}", u32::from(char));
                }
                None => text.push(char),
            },
            Err(lone) => text += &format!("\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    text.push(quote);
    text
}

/// A real number that reads back as one: without a sign, `NaN` and `Infinity` would be names of classes.
pub(super) fn real<T: Copy + PartialEq + LowerExp + FromStr>(value: T) -> String {
    let text = java_number(value);
    if text.starts_with(['N', 'I']) { format!("+{text}") } else { text }
}
