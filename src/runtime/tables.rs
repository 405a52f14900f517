//! Two kinds of table that keep a VM cheap to clone and calls cheap to dispatch.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A map that clones in constant time. What the boot put in is frozen and shared by every run;
/// what came later is copied when a clone first changes it.
#[derive(Clone)]
pub struct Layered<K, V> {
    frozen: Arc<FxHashMap<K, V>>,
    recent: Arc<FxHashMap<K, V>>,
}

impl<K, V> Default for Layered<K, V> {
    fn default() -> Self {
        Layered { frozen: Arc::default(), recent: Arc::default() }
    }
}

impl<K: Hash + Eq + Clone, V: Copy> Layered<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.recent.get(key).or_else(|| self.frozen.get(key)).copied()
    }

    pub fn insert(&mut self, key: K, value: V) {
        Arc::make_mut(&mut self.recent).insert(key, value);
    }

    /// Every key, in no particular order and perhaps twice.
    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.frozen.keys().chain(self.recent.keys())
    }

    pub fn freeze(&mut self) {
        let recent = std::mem::take(&mut self.recent);
        if self.frozen.is_empty() {
            self.frozen = recent;
        } else {
            Arc::make_mut(&mut self.frozen).extend(Arc::unwrap_or_clone(recent));
        }
    }
}

const LINES: usize = 2048;

/// Remembers an answer for each pair of numbers. The latest answers are one load away.
#[derive(Clone)]
pub struct PairCache {
    lines: Box<[(u64, u32); LINES]>,
    all: Layered<u64, u32>,
}

impl Default for PairCache {
    fn default() -> PairCache {
        PairCache { lines: Box::new([(u64::MAX, 0); LINES]), all: Layered::default() }
    }
}

#[inline(always)]
fn locate(first: u32, second: u32) -> (u64, usize) {
    (u64::from(second) << 32 | u64::from(first), second.wrapping_mul(613).wrapping_add(first) as usize % LINES)
}

impl PairCache {
    #[inline(always)]
    pub fn latest(&self, first: u32, second: u32) -> Option<u32> {
        let (key, line) = locate(first, second);
        (self.lines[line].0 == key).then_some(self.lines[line].1)
    }

    /// Finds any answer given before, and makes it the latest.
    pub fn recall(&mut self, first: u32, second: u32) -> Option<u32> {
        let (key, line) = locate(first, second);
        if self.lines[line].0 != key {
            self.lines[line] = (key, self.all.get(&key)?);
        }
        Some(self.lines[line].1)
    }

    pub fn insert(&mut self, first: u32, second: u32, answer: u32) {
        let (key, line) = locate(first, second);
        self.lines[line] = (key, answer);
        self.all.insert(key, answer);
    }

    pub fn freeze(&mut self) {
        self.all.freeze();
    }
}
