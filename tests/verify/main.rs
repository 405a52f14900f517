//! The class-file reader and the verifier, against HotSpot.
//!
//! `JVMLAB_SEED` picks other random cases, and `JVMLAB_SCALE` multiplies their number.

mod classes;
mod formats;
mod hotspot;
mod library;
mod mutants;
mod random;
