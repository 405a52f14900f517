//! Bytes that are read and written as JVM values: what the heap and the static fields are made of.

use super::{Scalar, Type, Value};
use crate::with_type;

/// Little-endian memory. Every access is checked, so no Java program can reach outside it.
#[derive(Clone, Default)]
pub struct Memory(pub Vec<u8>);

impl Memory {
    #[inline(always)]
    pub fn try_read<T: Scalar>(&self, address: usize) -> Option<T> {
        let mut bytes = [0; 8];
        bytes[..T::SIZE].copy_from_slice(self.0.get(address..address + T::SIZE)?);
        Some(T::from_slot(u64::from_le_bytes(bytes)))
    }

    #[inline(always)]
    pub fn try_write<T: Scalar>(&mut self, address: usize, value: T) -> Option<()> {
        self.0.get_mut(address..address + T::SIZE)?.copy_from_slice(&value.to_slot().to_le_bytes()[..T::SIZE]);
        Some(())
    }

    #[inline(always)]
    pub fn read<T: Scalar>(&self, address: usize) -> T {
        self.try_read(address).expect("an address inside memory")
    }

    #[inline(always)]
    pub fn write<T: Scalar>(&mut self, address: usize, value: T) {
        self.try_write(address, value).expect("an address inside memory");
    }

    /// Reads a value whose type is known only at run time, as a slot would hold it.
    pub fn read_as(&self, address: usize, ty: Type) -> Value {
        with_type!(ty, T => self.try_read(address).map(T::to_slot)).expect("an address inside memory")
    }

    pub fn write_as(&mut self, address: usize, ty: Type, value: Value) {
        self.0[address..][..ty.size()].copy_from_slice(&value.to_le_bytes()[..ty.size()]);
    }
}

/// What `Unsafe.allocateMemory` hands out, for direct buffers. Its addresses are indices here.
#[derive(Clone)]
pub struct NativeMemory {
    pub memory: Memory,
    /// The size of each block, by its address.
    blocks: std::collections::BTreeMap<usize, usize>,
}

impl NativeMemory {
    /// Where the library keeps its counter of thread ids.
    pub const THREAD_IDS: usize = 8;
    const FIRST: usize = 16;

    /// Finds a gap for `size` bytes below `limit`.
    pub fn allocate(&mut self, size: usize, limit: usize) -> Option<usize> {
        let size = size.checked_next_multiple_of(16)?;
        let ends = || [Self::FIRST].into_iter().chain(self.blocks.iter().map(|(start, size)| start + size));
        let fits = |start: usize, next: usize| next.saturating_sub(start) >= size;
        let gap = || ends().zip(self.blocks.keys()).find(|&(start, &next)| fits(start, next)).map(|gap| gap.0);
        let start = ends().next_back().filter(|&end| fits(end, limit)).or_else(gap)?;
        self.blocks.insert(start, size);
        self.memory.0.resize(self.memory.0.len().max(start + size), 0);
        Some(start)
    }

    /// Frees a block, and returns its size.
    pub fn free(&mut self, address: usize) -> usize {
        self.blocks.remove(&address).unwrap_or(0)
    }
}

impl Default for NativeMemory {
    fn default() -> NativeMemory {
        let mut memory = Memory(vec![0; Self::FIRST]);
        // The main thread's id is 3, and the library counts on from here.
        memory.write(Self::THREAD_IDS, 4i64);
        NativeMemory { memory, blocks: Default::default() }
    }
}
