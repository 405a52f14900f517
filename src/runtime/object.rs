//! Making and reading objects from Rust: fields by name, arrays, strings and boxes.
//!
//! Nothing here collects, so a `Ref` stays valid. Call [`State::reserve`] before an allocation whose
//! size the program chooses.

use std::sync::Arc;

use super::*;
use crate::classfile::flags;

impl State {
    #[inline]
    pub fn class_of(&self, object: Ref) -> &Arc<Class> {
        self.area.class(self.heap.class_of(object))
    }

    pub fn size_of(&self, object: Ref) -> usize {
        self.class_of(object).size_of(&self.heap, object)
    }

    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.area.is_subtype(self.heap.class_of(object), class)
    }

    /// The offset of a library class's instance field. A subclass's field of that name does not hide it.
    pub fn offset_of(&self, class: ClassId, name: &str) -> usize {
        let library = self.area.ancestry(class).filter(|class| class.origin == Origin::Library);
        let fields = library.filter_map(|class| class.declared_field(name)).filter(|field| !field.is(flags::STATIC));
        let field = fields.last().unwrap_or_else(|| panic!("{} has no field {name}", self.area.class(class).name));
        field.offset
    }

    /// Reads a field that a library class declares.
    pub fn field<T: Scalar>(&self, object: Ref, name: &str) -> T {
        self.heap.get(object, self.offset_of(self.heap.class_of(object), name))
    }

    pub fn set_field<T: Scalar>(&mut self, object: Ref, name: &str, value: T) {
        self.heap.set(object, self.offset_of(self.heap.class_of(object), name), value);
    }

    pub(super) fn static_offset(&self, class: ClassId, name: &str) -> usize {
        self.area.class(class).declared_field(name).unwrap_or_else(|| panic!("no static field {name}")).offset
    }

    pub fn static_field<T: Scalar>(&self, class: ClassId, name: &str) -> T {
        self.area.statics.read(self.static_offset(class, name))
    }

    pub fn set_static_field<T: Scalar>(&mut self, class: ClassId, name: &str, value: T) {
        self.area.statics.write(self.static_offset(class, name), value);
    }

    /// An instance with all fields zero, on which no constructor has run.
    pub fn new_object(&mut self, class: ClassId) -> Ref {
        self.new_object_for(class, Owner::Library)
    }

    pub fn new_object_for(&mut self, id: ClassId, owner: Owner) -> Ref {
        let class = self.area.class(id);
        let object = self.heap.allocate(id, class.instance_size(), owner);
        if class.has_finalizer {
            self.heap.finalizable.push(object);
        }
        object
    }

    /// An array of the array class `class`.
    pub fn new_array(&mut self, class: ClassId, length: usize) -> Ref {
        self.new_array_for(class, length, Owner::Library)
    }

    fn new_array_for(&mut self, class: ClassId, length: usize, owner: Owner) -> Ref {
        let element = self.area.class(class).element().expect("an array class");
        let array = self.heap.allocate(class, array_size(element.size(), length), owner);
        self.heap.set(array, LENGTH, length as u32);
        array
    }

    /// An array, or with several `lengths` an array of arrays, with the checks of `multianewarray`.
    pub fn new_checked_array(&mut self, class: ClassId, lengths: &[i32], owner: Owner) -> Result<Ref> {
        if let Some(negative) = lengths.iter().find(|&&length| length < 0) {
            return raise("java/lang/NegativeArraySizeException", negative.to_string());
        }
        if lengths.iter().any(|&length| length > i32::MAX - 2) {
            return raise("java/lang/OutOfMemoryError", "Requested array size exceeds VM limit");
        }
        let (mut level, mut count, mut total, mut arrays) = (class, 1usize, 0usize, 0usize);
        for &length in lengths {
            let Shape::Array { component, element } = self.area.class(level).shape else { break };
            total = total.saturating_add(count.saturating_mul(array_size(element.size(), length as usize)));
            arrays = arrays.saturating_add(count);
            (level, count) = (component, count.saturating_mul(length as usize));
        }
        self.reserve(total)?;
        self.charge((arrays - 1 + if total > SMALL_ARRAY { total / 64 } else { 0 }) as u64);
        Ok(self.new_nested_array(class, lengths, owner))
    }

    fn new_nested_array(&mut self, class: ClassId, lengths: &[i32], owner: Owner) -> Ref {
        let array = self.new_array_for(class, lengths[0] as usize, owner);
        if let Some(component) = self.area.class(class).component().filter(|_| lengths.len() > 1) {
            for index in 0..lengths[0] as usize {
                let inner = self.new_nested_array(component, &lengths[1..], owner);
                self.heap.set_element(array, index, inner);
            }
        }
        array
    }

    /// An array of `component` that holds `elements`.
    pub fn new_filled_array<T: Scalar>(&mut self, component: ClassId, elements: &[T]) -> Ref {
        let class = self.array_of(component);
        let array = self.new_array(class, elements.len());
        elements.iter().enumerate().for_each(|(index, &element)| self.heap.set_element(array, index, element));
        array
    }

    pub fn new_bytes(&mut self, bytes: &[u8]) -> Ref {
        let array = self.new_array(ClassId::array(Type::Byte), bytes.len());
        self.heap.bytes_mut(array).copy_from_slice(bytes);
        array
    }

    pub fn new_string(&mut self, text: &str) -> Ref {
        if text.is_ascii() {
            return self.new_coded_string(text.as_bytes(), false);
        }
        self.new_utf16_string(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn new_utf16_string(&mut self, units: &[u16]) -> Ref {
        match units.iter().map(|&unit| u8::try_from(unit).ok()).collect::<Option<Vec<_>>>() {
            Some(latin1) => self.new_coded_string(&latin1, false),
            None => self.new_coded_string(&units.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(), true),
        }
    }

    /// A string from its `value`: Latin-1 or, if `wide`, UTF-16 with some character that Latin-1 lacks.
    pub fn new_coded_string(&mut self, bytes: &[u8], wide: bool) -> Ref {
        let (value, string) = (self.new_bytes(bytes), self.new_object(self.known.string));
        self.heap.set(string, self.known.string_value, value);
        self.heap.set(string, self.known.string_coder, wide);
        string
    }

    pub fn new_strings(&mut self, texts: &[impl AsRef<str>]) -> Ref {
        let strings: Vec<_> = texts.iter().map(|text| self.new_string(text.as_ref())).collect();
        self.new_filled_array(self.known.string, &strings)
    }

    /// A string's `value`, and whether that is UTF-16. It is empty until the constructor has run.
    #[inline]
    pub fn coded(&self, string: Ref) -> (&[u8], bool) {
        (
            self.heap.bytes(self.heap.get(string, self.known.string_value)),
            self.heap.get(string, self.known.string_coder),
        )
    }

    pub fn utf16(&self, string: Ref) -> Vec<u16> {
        match self.coded(string) {
            (bytes, true) => bytes.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect(),
            (bytes, false) => bytes.iter().map(|&byte| byte.into()).collect(),
        }
    }

    /// A string's text, with U+FFFD for a lone surrogate. Null reads as `null`.
    pub fn text(&self, string: Ref) -> String {
        if string.is_null() { "null".to_string() } else { String::from_utf16_lossy(&self.utf16(string)) }
    }

    /// The one string with this text that all literals share (JVMS 5.1).
    pub fn intern(&mut self, units: &[u16]) -> Handle {
        self.area.strings.get(units).unwrap_or_else(|| {
            let string = self.new_utf16_string(units);
            self.intern_object(string)
        })
    }

    /// The same, offering `string` itself if its text is new.
    pub fn intern_object(&mut self, string: Ref) -> Handle {
        let units = self.utf16(string).into_boxed_slice();
        self.area.strings.get(&units).unwrap_or_else(|| {
            let handle = self.heap.hold(string);
            self.area.strings.insert(units, handle);
            handle
        })
    }

    pub fn interned(&mut self, text: &str) -> Ref {
        let handle = self.intern(&text.encode_utf16().collect::<Vec<_>>());
        self.heap.held(handle)
    }

    /// A new `Integer`, `Double` and so on.
    pub fn new_box(&mut self, ty: Type, value: Value) -> Result<Ref> {
        let class = self.library_class(ty.box_class())?;
        let object = self.new_object(class);
        self.heap.memory.write_as(object.address() + self.offset_of(class, "value"), ty, value);
        Ok(object)
    }

    /// The value in a box; `None` for null or any other object.
    pub fn unbox(&self, object: Ref) -> Option<(Type, Value)> {
        let class = self.class_of(object.non_null()?);
        let ty = Type::boxed_by(&class.name)?;
        Some((ty, self.heap.memory.read_as(object.address() + self.offset_of(class.id, "value"), ty)))
    }

    /// `System.identityHashCode` of an object.
    pub fn identity_hash(&mut self, object: Ref) -> u32 {
        while self.heap.hash(object) == 0 {
            let stream = usize::from(self.is_quiet());
            self.heap.set_hash(object, (self.world.hashes[stream].draw() >> 33) as u32);
        }
        self.heap.hash(object)
    }
}
