//! The class-file reader, the verifier, the assembler and javap's text, against HotSpot and its tools.
//!
//! `JVMLAB_SEED` picks other random cases, and `JVMLAB_SCALE` multiplies their number.

mod classes;
mod flow;
mod formats;
mod generated;
mod hotspot;
mod library;
mod messages;
mod mutants;
mod random;
mod running;
mod text;
