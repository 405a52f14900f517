//! The class-file reader, the verifier, the assembler and javap's text, against HotSpot and its tools.
//!
//! `JVMLAB_SEED` picks other random cases, and `JVMLAB_SCALE` multiplies their number.

mod classes;
mod formats;
mod hotspot;
mod library;
mod mutants;
mod random;
mod text;
