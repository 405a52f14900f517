//! A cursor over the big-endian items `u1`, `u2` and `u4` of which a class file is made.

use std::ops::Range;

use super::FormatError;

/// Reads part of a file. Positions always count from the start of the whole file.
#[derive(Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader { rest: bytes, end: bytes.len() }
    }

    /// Reads only `range`, which must lie within `bytes`.
    pub fn within(bytes: &'a [u8], range: Range<usize>) -> Self {
        Reader { end: range.end, rest: &bytes[range] }
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], FormatError> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else { return Err(FormatError::Truncated) };
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let Some((taken, rest)) = self.rest.split_first_chunk() else { return Err(FormatError::Truncated) };
        self.rest = rest;
        Ok(*taken)
    }

    #[inline]
    pub fn u1(&mut self) -> Result<u8, FormatError> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u2(&mut self) -> Result<u16, FormatError> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u4(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_be_bytes)
    }

    /// Reads a `u2` count and then that many items.
    #[inline]
    pub fn table<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        let count = usize::from(self.u2()?);
        let mut items = Vec::with_capacity(count.min(self.remaining()));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
