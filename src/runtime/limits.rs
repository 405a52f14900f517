//! How much a run may use.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// These three end the run. They are compared with running totals.
    pub steps: u64,
    pub instructions: u64,
    pub output: u64,
    /// These three throw a Java error.
    pub heap: usize,
    pub threads: usize,
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            steps: u64::MAX,
            instructions: u64::MAX,
            output: 64 << 20,
            heap: 512 << 20,
            threads: 2000,
            depth: 20_000,
        }
    }
}

/// A limit that Java code cannot catch.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Limit {
    Steps,
    Instructions,
    Output,
}
