//! Counting instructions without touching a counter at each one.
//!
//! Straight-line code runs for free. An op that jumps, calls or returns pays for the whole stretch
//! before it, with a cost worked out at translation, and pauses if the fuel is then negative. When the
//! handlers stop in mid-stretch, [`CodeMap::unpaid`](crate::runtime::CodeMap) gives the rest.
//!
//! One number holds two counts: instructions from bit 16 up, and steps in the bits below.

/// No stretch is longer than this: the translator cuts one with a jump to the next instruction.
pub const STRETCH: u8 = 48;
/// The fuel runs out this many instructions early, so a stretch, with the loop test or the accessor
/// that is fused to its end, never overshoots. One-to-one code then runs up to the exact stop.
pub const MARGIN: u64 = STRETCH as u64 + 8;
/// The most instructions in one slice. It keeps the steps inside their bits, and bounds the Rust
/// stack if a compiler does not turn the handlers' tail calls into jumps.
pub const SLICE: u64 = 8192;

/// The fuel of one instruction.
pub fn weight(watched: bool) -> i64 {
    1 << 16 | i64::from(watched)
}

/// The fuel of unwatched work.
#[inline(always)]
pub fn of_work(instructions: u64) -> i64 {
    (instructions as i64) << 16
}

/// The instructions and the steps that an amount of fuel stands for.
pub fn counts(fuel: i64) -> (u64, u64) {
    (fuel as u64 >> 16, fuel as u64 & 0xffff)
}
