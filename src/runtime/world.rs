//! All that a program can see of the world outside. None of it is the host's.

use super::*;

/// Every run starts at 2026-01-01T00:00:00Z, in nanoseconds since 1970.
pub const EPOCH: u64 = 1_767_225_600 * 1_000_000_000;

#[derive(Clone, Default)]
pub struct World {
    pub console: Console,
    pub files: Files,
    pub codecs: Codecs,
    /// The bytes written so far, to the console and to files.
    pub written: u64,
    /// The nanoseconds that the clock has skipped: mostly, while every thread slept.
    pub idle_time: u64,
    /// Where `System.nanoTime` starts. `new Random()` is seeded from it.
    pub nano_origin: u64,
    /// Identity hashes: the program's stream, and that of the library's housekeeping.
    pub hashes: [Random; 2],
    /// What `SecureRandom` draws.
    pub entropy: Random,
    pub native_memory: NativeMemory,
    /// Whether `assert` is on in the program's classes.
    pub assertions: bool,
}

impl State {
    /// Nanoseconds since the run began. An instruction takes one.
    pub fn now(&self) -> u64 {
        self.counts.instructions.saturating_add(self.world.idle_time)
    }

    /// The time, for the program. Each look takes a microsecond, so that a loop which only waits for
    /// the clock needs few instructions.
    pub fn read_clock(&mut self) -> u64 {
        self.world.idle_time += if self.is_quiet() { 0 } else { 1000 };
        self.now()
    }

    /// Derives every source of chance from `seed`.
    pub fn seed(&mut self, seed: u64) {
        let mut source = Random(seed);
        self.scheduler.random = Random(source.draw());
        self.world.hashes[0] = Random(source.draw());
        self.world.entropy = Random(source.draw());
        self.world.nano_origin = source.draw() >> 24;
    }

    /// Counts `count` bytes of output, and returns how many of them the limit allows.
    pub fn admit_output(&mut self, count: usize) -> usize {
        let allowed = self.limits.output.saturating_sub(self.world.written).min(count as u64);
        self.world.written += allowed;
        self.charge(allowed / 8);
        allowed as usize
    }
}

/// The SplitMix64 generator. Its sequence is part of what a seed means.
#[derive(Clone, Default)]
pub struct Random(pub u64);

impl Random {
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.draw() % bound
    }
}
