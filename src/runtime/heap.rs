//! The heap (JVMS 2.5.3): one arena in which objects lie end to end, oldest first.
//!
//! ```text
//! byte  0       4               8    12
//!       class   hash, lock bit  id   fields...            an instance
//!       class   hash, lock bit  id   length  elements...  an array
//! ```

use super::{ClassId, Memory, Ref, Scalar};

const HASH: usize = 4;
const ID: usize = 8;
const LOCKED: u32 = 1 << 31;
pub const FIELDS: usize = 12;
pub const LENGTH: usize = 12;
pub const ELEMENTS: usize = 16;
/// The ids of the library's objects start here, and the program's at 1.
pub const LIBRARY_IDS: u32 = 1 << 31;
/// Memory is zeroed this much at a time, so that it is still in the cache when objects arrive.
const CHUNK: usize = 32 << 10;
/// The least that is allocated between two collections.
const MIN_ALLOWANCE: usize = 8 << 20;
/// A reference has 32 bits and counts units of eight bytes.
const ADDRESS_SPACE: usize = 30 << 30;

/// Whose code allocates an object, which decides the range of its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Program,
    Library,
}

/// A reference that the VM itself holds. Unlike a [`Ref`], it stays valid across collections.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct Handle(pub u32);

#[derive(Clone)]
pub struct Heap {
    /// Zero from `top` to its end.
    pub memory: Memory,
    pub(super) top: usize,
    /// Up to here, an instruction allocates without asking anyone.
    fast_end: usize,
    /// An allocation that would pass this address collects first.
    trigger: usize,
    /// While the library initialises itself, the distance to the trigger waits here.
    held_allowance: Option<usize>,
    /// The most that `top` may be.
    pub(super) capacity: usize,
    /// Sends every allocation through the run loop, which reports it.
    reporting: bool,
    /// Collects before every allocation, to flush out missing roots.
    pub stress: bool,
    last_ids: [u32; 2],
    pub(super) handles: Vec<Ref>,
    /// Cleared references that wait for the Reference Handler thread.
    pub pending_references: Ref,
    /// The objects whose `finalize` has not been called, and those for which it is due.
    pub(super) finalizable: Vec<Ref>,
    pub finalizing: std::collections::VecDeque<Ref>,
    /// How many collections have run. A `Ref` is valid while this stays the same.
    pub collections: u64,
}

impl Default for Heap {
    fn default() -> Heap {
        // The first bytes belong to no object and stay zero, so null looks like an empty array.
        Heap {
            memory: Memory(vec![0; ELEMENTS]),
            top: ELEMENTS,
            fast_end: 0,
            trigger: MIN_ALLOWANCE,
            held_allowance: None,
            capacity: ADDRESS_SPACE,
            reporting: false,
            stress: false,
            last_ids: [0, LIBRARY_IDS],
            handles: vec![Ref::NULL],
            pending_references: Ref::NULL,
            finalizable: Vec::new(),
            finalizing: Default::default(),
            collections: 0,
        }
    }
}

impl Heap {
    /// The bytes that objects take, dead ones included.
    pub fn used(&self) -> usize {
        self.top
    }

    /// Lets the program allocate `bytes` on top of what the booted library holds.
    pub fn set_limit(&mut self, bytes: usize) {
        self.capacity = self.top.saturating_add(bytes).min(ADDRESS_SPACE);
        self.plan_collection(0);
    }

    pub fn free(&self) -> usize {
        self.capacity.saturating_sub(self.top)
    }

    /// Allocates if that needs neither a collection nor more memory.
    #[inline(always)]
    pub fn allocate_fast(&mut self, class: ClassId, size: usize, owner: Owner) -> Option<Ref> {
        if self.top + size > self.fast_end {
            return None;
        }
        self.place(class, size, owner)
    }

    /// Allocates `size` bytes, a multiple of eight. It never collects and never refuses, so whoever
    /// lets the program choose the size asks [`Self::has_room`] first.
    pub fn allocate(&mut self, class: ClassId, size: usize, owner: Owner) -> Ref {
        if self.top + size > self.memory.0.len() {
            self.memory.0.resize(self.top + size + CHUNK, 0);
            self.update_fast_end();
        }
        self.place(class, size, owner).expect("memory has just grown")
    }

    #[inline(always)]
    fn place(&mut self, class: ClassId, size: usize, owner: Owner) -> Option<Ref> {
        let (address, id) = (self.top, self.last_ids[owner as usize].wrapping_add(1));
        let header = self.memory.0.get_mut(address..)?.first_chunk_mut::<FIELDS>()?;
        header[..4].copy_from_slice(&class.0.to_le_bytes());
        header[ID..].copy_from_slice(&id.to_le_bytes());
        self.last_ids[owner as usize] = id;
        self.top = address + size;
        Some(Ref((address / 8) as u32))
    }

    /// Whether `size` more bytes fit before the next collection is due.
    pub fn has_room(&self, size: usize) -> bool {
        self.top.saturating_add(size) <= self.trigger
    }

    /// Sets the next collection, after `wanted` bytes and then several times as many as are alive, or
    /// in a large heap about as many.
    /// Rounding keeps small differences between platforms' libraries from moving it.
    pub(super) fn plan_collection(&mut self, wanted: usize) {
        let live = self.top.next_power_of_two();
        let allowance = if self.stress { 0 } else { (live * 4).clamp(MIN_ALLOWANCE, 4 * MIN_ALLOWANCE).max(live / 2) };
        let allowance = allowance.saturating_add(wanted);
        match &mut self.held_allowance {
            Some(held) => *held = allowance,
            None => self.trigger = self.top.saturating_add(allowance).min(self.capacity),
        }
        self.update_fast_end();
    }

    /// Stops or restarts the countdown to the next collection. The capacity always holds.
    pub(super) fn set_quiet(&mut self, quiet: bool) {
        if quiet {
            self.held_allowance.get_or_insert(self.trigger.saturating_sub(self.top));
            self.trigger = self.capacity;
        } else if let Some(allowance) = self.held_allowance.take() {
            self.trigger = self.top.saturating_add(allowance).min(self.capacity);
        }
        self.update_fast_end();
    }

    pub(super) fn set_reporting(&mut self, reporting: bool) {
        self.reporting = reporting;
        self.update_fast_end();
    }

    fn update_fast_end(&mut self) {
        self.fast_end = if self.reporting { 0 } else { self.trigger.min(self.memory.0.len()) };
    }

    #[inline(always)]
    pub fn class_of(&self, object: Ref) -> ClassId {
        ClassId(self.memory.read(object.address()))
    }

    /// The object's number, which survives collections.
    pub fn id(&self, object: Ref) -> u32 {
        self.get(object, ID)
    }

    /// The identity hash, or 0 if nobody has asked for it yet.
    pub(super) fn hash(&self, object: Ref) -> u32 {
        self.get::<u32>(object, HASH) & !LOCKED
    }

    pub(super) fn set_hash(&mut self, object: Ref, hash: u32) {
        self.set(object, HASH, self.get::<u32>(object, HASH) | hash);
    }

    pub(super) fn is_locked(&self, object: Ref) -> bool {
        self.get::<u32>(object, HASH) & LOCKED != 0
    }

    pub(super) fn set_locked(&mut self, object: Ref, locked: bool) {
        self.set(object, HASH, self.hash(object) | if locked { LOCKED } else { 0 });
    }

    /// Reads the field at `offset`.
    #[inline(always)]
    pub fn get<T: Scalar>(&self, object: Ref, offset: usize) -> T {
        self.memory.read(object.address() + offset)
    }

    #[inline(always)]
    pub fn set<T: Scalar>(&mut self, object: Ref, offset: usize, value: T) {
        self.memory.write(object.address() + offset, value);
    }

    #[inline(always)]
    pub fn length(&self, array: Ref) -> usize {
        self.get::<u32>(array, LENGTH) as usize
    }

    pub fn element<T: Scalar>(&self, array: Ref, index: usize) -> T {
        self.get(array, ELEMENTS + index * T::SIZE)
    }

    pub fn set_element<T: Scalar>(&mut self, array: Ref, index: usize, value: T) {
        self.set(array, ELEMENTS + index * T::SIZE, value);
    }

    pub fn elements<T: Scalar>(&self, array: Ref) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        (0..self.length(array)).map(move |index| self.element(array, index))
    }

    /// The contents of a `byte[]`.
    pub fn bytes(&self, array: Ref) -> &[u8] {
        &self.memory.0[array.address() + ELEMENTS..][..self.length(array)]
    }

    pub fn bytes_mut(&mut self, array: Ref) -> &mut [u8] {
        let length = self.length(array);
        &mut self.memory.0[array.address() + ELEMENTS..][..length]
    }

    /// Keeps an object alive until the handle is overwritten.
    pub fn hold(&mut self, object: Ref) -> Handle {
        self.handles.push(object);
        Handle(self.handles.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn try_held(&self, handle: Handle) -> Option<Ref> {
        self.handles.get(handle.0 as usize).copied()
    }

    pub fn held(&self, handle: Handle) -> Ref {
        self.handles[handle.0 as usize]
    }

    pub fn release(&mut self, handle: Handle) {
        self.handles[handle.0 as usize] = Ref::NULL;
    }
}

/// The bytes of an array of `length` elements of `element_size` bytes.
#[inline(always)]
pub fn array_size(element_size: usize, length: usize) -> usize {
    (ELEMENTS + element_size * length).next_multiple_of(8)
}

/// Zeroing an array of more bytes than this is charged as work.
pub const SMALL_ARRAY: usize = 1024;
