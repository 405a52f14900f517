//! What is wrong with a text, where, and what may have been meant.

use super::lexer::Token;

/// After so many faults, the rest are not worth reading.
const MOST_FAULTS: usize = 50;

/// A fault in Jasmin text. `line` and `column` count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub source_line: String,
}

/// A fault at a byte offset of the text.
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
}

pub(super) type Parsed<T = ()> = Result<T, Fault>;

#[derive(Default)]
pub(super) struct Faults(Vec<Fault>);

impl Faults {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_FAULTS
    }

    pub fn add(&mut self, fault: Fault) {
        if !self.is_full() {
            self.0.push(fault);
        }
    }

    /// Notes the fault, if this is one, so that assembly can go on and find others.
    pub fn note<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|fault| self.add(fault)).ok()
    }

    pub fn into_diagnostics(mut self, file: &str, text: &str) -> Vec<Diagnostic> {
        self.0.sort_by_key(|fault| fault.offset);
        let diagnostic = |Fault { offset, message }| {
            let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
            Diagnostic {
                file: file.to_owned(),
                line: text[..start].matches('\n').count() + 1,
                column: text[start..offset].chars().count() + 1,
                message,
                source_line: text[start..].lines().next().unwrap_or_default().to_owned(),
            }
        };
        let mut diagnostics: Vec<_> = self.0.into_iter().map(diagnostic).collect();
        diagnostics.dedup_by_key(|diagnostic| diagnostic.line);
        diagnostics
    }
}

impl Token<'_> {
    pub(super) fn fault(&self, message: impl ToString) -> Fault {
        Fault { offset: self.offset, message: message.to_string() }
    }

    /// The token in quotes, cut short if it is long.
    pub(super) fn shown(&self) -> String {
        let start: String = self.text.chars().take_while(|&char| char != '\n').take(60).collect();
        format!("'{start}{}'", if start.len() < self.text.len() { "..." } else { "" })
    }

    /// Says that this is no known `kind` of thing, and suggests the nearest that is.
    pub(super) fn unknown<'a>(&self, kind: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        let hint = match nearest(self.text, known) {
            _ if self.text.contains(';') => "; a comment needs a space before its ';'".to_owned(),
            Some(nearest) => format!("; did you mean '{nearest}'?"),
            None => String::new(),
        };
        self.fault(format_args!("unknown {kind} {}{hint}", self.shown()))
    }
}

/// The candidate that the fewest slips of the fingers would turn into `word`, if they are few.
fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    let comparable = |candidate: &&str| word.len() <= 64 && candidate.len().abs_diff(word.len()) <= allowed;
    let scored = candidates.into_iter().filter(comparable).map(|candidate| {
        let lower = candidate.to_lowercase();
        // Of equally near ones, prefer a long common start: `iad` is `iadd` sooner than `dadd`.
        let common = word.bytes().zip(lower.bytes()).take_while(|(a, b)| a == b).count();
        (strsim::osa_distance(&word, &lower), std::cmp::Reverse(common), candidate)
    });
    scored.min().filter(|best| best.0 <= allowed).map(|best| best.2)
}
