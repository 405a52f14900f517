//! The types in one frame, a word at a time.

use super::types::Type;

/// A long or a double takes two words, of which the second is `Top`.
#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    /// Every slot beyond these is `Top`, so a generous `max_locals` costs nothing.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// Whether a constructor has yet to call another one (`flagThisUninit` in JVMS 4.10.1.4).
    pub this_uninitialized: bool,
}

/// Appends the words of one value.
pub(super) fn push(words: &mut Vec<Type>, value: Type) {
    words.push(value);
    if value.width() == 2 {
        words.push(Type::Top);
    }
}

/// The values that these words hold, each with the index of its first word.
pub(super) fn values(words: &[Type]) -> impl Iterator<Item = (usize, Type)> {
    (0..words.len()).filter(|&index| !is_second_word(words, index)).map(|index| (index, words[index]))
}

pub(super) fn is_second_word(words: &[Type], index: usize) -> bool {
    index > 0 && words.get(index - 1).is_some_and(|before| before.width() == 2)
}

/// Takes the last value off these words.
pub(super) fn split_last(words: &[Type]) -> Option<(&[Type], Type)> {
    let last = words.len().checked_sub(1)?;
    let start = last - usize::from(is_second_word(words, last));
    Some((&words[..start], words[start]))
}

impl Frame {
    pub fn local(&self, slot: usize) -> Type {
        self.locals.get(slot).copied().unwrap_or(Type::Top)
    }

    pub fn store(&mut self, slot: usize, value: Type) {
        let end = slot + value.width();
        if self.locals.len() < end {
            self.locals.resize(end, Type::Top);
        }
        // Half a long is of no use.
        if is_second_word(&self.locals, slot) {
            self.locals[slot - 1] = Type::Top;
        }
        self.locals[end - 1] = Type::Top;
        self.locals[slot] = value;
    }

    /// A constructor has run: every copy of the reference is now an object of its class.
    pub fn initialize(&mut self, uninitialized: Type, object: Type) {
        for word in self.locals.iter_mut().chain(&mut self.stack).filter(|word| **word == uninitialized) {
            *word = object;
        }
        self.this_uninitialized &= uninitialized != Type::UninitializedThis;
    }

    /// The frame in which a handler starts if `exception` is thrown now.
    pub fn catching(&self, exception: Type) -> Frame {
        Frame { locals: self.locals.clone(), stack: vec![exception], this_uninitialized: self.this_uninitialized }
    }

    pub fn words(&self) -> usize {
        self.locals.len() + self.stack.len()
    }
}
