//! The state behind each open `Inflater` and `Deflater`, kept here so that it is cloned with the VM.

use std::collections::BTreeMap;
use std::sync::Arc;

use miniz_oxide::deflate::core::{CompressorOxide, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::stream::InflateState;
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

/// A compressor holds about 300 kB outside the Java heap.
const MAX_OPEN: usize = 1000;

#[derive(Clone, Default)]
pub struct Codecs {
    open: BTreeMap<i64, Arc<Codec>>,
    last: i64,
}

#[derive(Clone)]
pub enum Codec {
    Inflater(Box<InflateState>, DataFormat),
    Deflater {
        raw: bool,
        /// `miniz_oxide` cannot change its settings within a stream, so these are for the next one.
        flags: u32,
        stream: Option<Box<CompressorOxide>>,
        /// Nothing has come in since a complete flush, so another would add nothing.
        flushed: bool,
    },
}

#[derive(Default)]
pub struct Progress {
    pub read: usize,
    pub written: usize,
    pub finished: bool,
    pub failed: bool,
}

impl Codecs {
    /// Gives the number by which Java knows the codec, unless too many are open.
    pub fn add(&mut self, codec: Codec) -> Option<i64> {
        (self.open.len() < MAX_OPEN).then(|| {
            self.last += 1;
            self.open.insert(self.last, Arc::new(codec));
            self.last
        })
    }

    pub fn get(&mut self, number: i64) -> Option<&mut Codec> {
        self.open.get_mut(&number).map(Arc::make_mut)
    }

    pub fn remove(&mut self, number: i64) {
        self.open.remove(&number);
    }
}

impl Codec {
    /// A `raw` stream has no zlib header and checksum.
    pub fn inflater(raw: bool) -> Codec {
        let format = if raw { DataFormat::Raw } else { DataFormat::Zlib };
        Codec::Inflater(InflateState::new_boxed(format), format)
    }

    pub fn deflater(level: i32, strategy: i32, raw: bool) -> Codec {
        let mut codec = Codec::Deflater { raw, flags: 0, stream: None, flushed: false };
        codec.configure(level, strategy);
        codec
    }

    pub fn configure(&mut self, level: i32, strategy: i32) {
        if let Codec::Deflater { raw, flags, .. } = self {
            *flags = create_comp_flags_from_zip_params(level, if *raw { -15 } else { 15 }, strategy);
        }
    }

    pub fn reset(&mut self) {
        match self {
            Codec::Inflater(state, format) => state.reset(*format),
            Codec::Deflater { stream, flushed, .. } => (*stream, *flushed) = (None, false),
        }
    }

    /// The Adler-32 checksum of the uncompressed bytes so far.
    pub fn checksum(&mut self) -> u32 {
        match self {
            Codec::Inflater(state, _) => state.decompressor().adler32().unwrap_or(1),
            Codec::Deflater { stream, .. } => stream.as_ref().map_or(1, |state| state.adler32()),
        }
    }

    /// Goes as far as the input and the room allow. `flush` is one of zlib's codes.
    pub fn run(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let (flush, mut done) = (MZFlush::new(flush).unwrap_or(MZFlush::None), Progress::default());
        loop {
            let (input, output) = (&input[done.read..], &mut output[done.written..]);
            let step = match self {
                Codec::Inflater(state, _) => miniz_oxide::inflate::stream::inflate(state, input, output, flush),
                Codec::Deflater { flushed: true, .. } if input.is_empty() && flush != MZFlush::Finish => return done,
                Codec::Deflater { flags, stream, flushed, .. } => {
                    let state = stream.get_or_insert_with(|| Box::new(CompressorOxide::new(*flags)));
                    let step = miniz_oxide::deflate::stream::deflate(state, input, output, flush);
                    *flushed = flush != MZFlush::None && step.bytes_written < output.len();
                    step
                }
            };
            done.read += step.bytes_consumed;
            done.written += step.bytes_written;
            done.finished = step.status == Ok(MZStatus::StreamEnd);
            done.failed = step.status == Err(MZError::Data);
            if step.status != Ok(MZStatus::Ok) || step.bytes_consumed + step.bytes_written == 0 {
                return done;
            }
        }
    }
}
