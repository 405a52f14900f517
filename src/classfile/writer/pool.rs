//! Building a constant pool in which each entry occurs once.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{WriteError, count, u2s};

/// Each method gives the index of its entry, and adds the entry if it is new.
#[derive(Clone, Default)]
pub struct PoolWriter {
    bytes: Vec<u8>,
    indices: FxHashMap<Vec<u8>, u16>,
    last_index: u16,
    /// Each is a method handle followed by its arguments.
    bootstrap_methods: IndexSet<Vec<u16>>,
    bootstrap_attribute: u16,
    error: Option<WriteError>,
}

impl PoolWriter {
    pub(super) fn fail(&mut self, error: WriteError) {
        self.error.get_or_insert(error);
    }

    /// Hands over the kept fault, for a caller that can say where it arose.
    pub fn take_error(&mut self) -> Option<WriteError> {
        self.error.take()
    }

    fn entry(&mut self, tag: u8, body: &[u8]) -> u16 {
        let entry = [&[tag], body].concat();
        if let Some(&index) = self.indices.get(&entry) {
            return index;
        }
        // A long or a double takes two indices, and the count, which is one past the last, must fit a `u2` too.
        let width = if matches!(tag, 5 | 6) { 2 } else { 1 };
        if self.last_index >= u16::MAX - width {
            self.fail(WriteError::PoolFull);
            return 0;
        }
        let index = self.last_index + 1;
        self.last_index += width;
        self.bytes.extend_from_slice(&entry);
        self.indices.insert(entry, index);
        index
    }

    /// Modified UTF-8 (JVMS 4.4.7): zero takes two bytes, and each half of a surrogate pair takes three.
    pub fn encode(chars: impl Iterator<Item = u16>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let tail = |bits: u16| 0x80 | (bits & 0x3f) as u8;
        for char in chars {
            match char {
                0x01..=0x7f => bytes.push(char as u8),
                0x00 | 0x80..=0x7ff => bytes.extend([0xc0 | (char >> 6) as u8, tail(char)]),
                _ => bytes.extend([0xe0 | (char >> 12) as u8, tail(char >> 6), tail(char)]),
            }
        }
        bytes
    }

    /// A `Utf8` entry of Java `char`s, which may be lone surrogates.
    pub fn chars(&mut self, chars: impl Iterator<Item = u16>) -> u16 {
        let bytes = Self::encode(chars);
        let Ok(length) = count(bytes.len()) else {
            self.fail(WriteError::TextTooLong(bytes.len()));
            return 0;
        };
        self.entry(1, &[&length, &bytes[..]].concat())
    }

    pub fn utf8(&mut self, text: &str) -> u16 {
        self.chars(text.encode_utf16())
    }

    pub fn integer(&mut self, value: i32) -> u16 {
        self.entry(3, &value.to_be_bytes())
    }

    pub fn float(&mut self, value: f32) -> u16 {
        self.entry(4, &value.to_be_bytes())
    }

    pub fn long(&mut self, value: i64) -> u16 {
        self.entry(5, &value.to_be_bytes())
    }

    pub fn double(&mut self, value: f64) -> u16 {
        self.entry(6, &value.to_be_bytes())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(name);
        self.entry(7, &name.to_be_bytes())
    }

    pub fn string(&mut self, chars: &[u16]) -> u16 {
        let text = self.chars(chars.iter().copied());
        self.entry(8, &text.to_be_bytes())
    }

    fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let parts = [self.class(class), self.name_and_type(name, descriptor)];
        self.entry(tag, &u2s(&parts))
    }

    pub fn field_ref(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        self.member(9, class, name, descriptor)
    }

    pub fn method_ref(&mut self, class: &str, name: &str, descriptor: &str, in_interface: bool) -> u16 {
        self.member(if in_interface { 11 } else { 10 }, class, name, descriptor)
    }

    pub fn name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let parts = [self.utf8(name), self.utf8(descriptor)];
        self.entry(12, &u2s(&parts))
    }

    pub fn method_handle(&mut self, kind: u8, member: u16) -> u16 {
        let [high, low] = member.to_be_bytes();
        self.entry(15, &[kind, high, low])
    }

    pub fn method_type(&mut self, descriptor: &str) -> u16 {
        let descriptor = self.utf8(descriptor);
        self.entry(16, &descriptor.to_be_bytes())
    }

    /// A call site if the descriptor is a method's, else a dynamic constant. `bootstrap` is a method handle followed
    /// by its arguments.
    pub fn dynamic(&mut self, name: &str, descriptor: &str, bootstrap: Vec<u16>) -> u16 {
        self.bootstrap_attribute = self.utf8("BootstrapMethods");
        let parts = [self.bootstrap_methods.insert_full(bootstrap).0 as u16, self.name_and_type(name, descriptor)];
        self.entry(if descriptor.starts_with('(') { 18 } else { 17 }, &u2s(&parts))
    }

    pub(super) fn bootstrap_attribute(&self) -> Result<Option<(u16, Vec<u8>)>, WriteError> {
        let mut body = count(self.bootstrap_methods.len())?.to_vec();
        for (handle, arguments) in self.bootstrap_methods.iter().filter_map(|method| method.split_first()) {
            body.extend(handle.to_be_bytes());
            body.extend(count(arguments.len())?);
            body.extend(u2s(arguments));
        }
        Ok((!self.bootstrap_methods.is_empty()).then_some((self.bootstrap_attribute, body)))
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) -> Result<(), WriteError> {
        out.extend((self.last_index + 1).to_be_bytes());
        out.extend_from_slice(&self.bytes);
        self.error.clone().map_or(Ok(()), Err)
    }
}
