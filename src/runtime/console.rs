//! The program's standard input, output and error.

use std::io::Write;
use std::sync::Arc;

/// Text that only grows. Clones share all but its last few kilobytes.
#[derive(Clone, Default)]
pub struct Transcript {
    sealed: Arc<Vec<Arc<[u8]>>>,
    open: Vec<u8>,
}

const PIECE: usize = 16 << 10;

impl Transcript {
    fn append(&mut self, bytes: &[u8]) {
        self.open.extend_from_slice(bytes);
        if self.open.len() >= PIECE {
            let whole = self.open.len() / PIECE * PIECE;
            Arc::make_mut(&mut self.sealed).extend(self.open[..whole].chunks(PIECE).map(Arc::from));
            self.open.drain(..whole);
        }
    }

    pub fn len(&self) -> usize {
        self.sealed.len() * PIECE + self.open.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes from `start` on.
    pub fn since(&self, start: usize) -> Vec<u8> {
        let first = (start / PIECE).min(self.sealed.len());
        let pieces: Vec<&[u8]> = self.sealed[first..].iter().map(|it| &**it).chain([&*self.open]).collect();
        let mut bytes = pieces.concat();
        bytes.drain(..(start - first * PIECE).min(bytes.len()));
        bytes
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

#[derive(Clone, Default)]
pub struct Console {
    pub stdout: Transcript,
    pub stderr: Transcript,
    /// Output goes to the process's own streams as it is printed, and is not kept.
    pub streaming: bool,
    input: Arc<Vec<u8>>,
    consumed: usize,
    /// More input may come: a read that finds none asks the host.
    pub interactive: bool,
}

impl Console {
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> std::io::Result<()> {
        match (stream, self.streaming) {
            (Stream::Out, false) => self.stdout.append(bytes),
            (Stream::Err, false) => self.stderr.append(bytes),
            (Stream::Out, true) => std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush())?,
            (Stream::Err, true) => std::io::stderr().write_all(bytes)?,
        }
        Ok(())
    }

    /// Adds to standard input.
    pub fn feed(&mut self, bytes: &[u8]) {
        let input = Arc::make_mut(&mut self.input);
        input.drain(..std::mem::take(&mut self.consumed));
        input.extend_from_slice(bytes);
    }

    pub fn available(&self) -> usize {
        self.input.len() - self.consumed
    }

    /// Takes up to `count` bytes of input; none at its end. `None` if the host must be asked first.
    pub fn read(&mut self, count: usize) -> Option<&[u8]> {
        if self.interactive && self.available() == 0 {
            return None;
        }
        let start = self.consumed;
        self.consumed += count.min(self.available());
        Some(&self.input[start..self.consumed])
    }
}
