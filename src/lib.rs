//! A Java Virtual Machine for teaching.

pub mod classfile;
pub mod jasmin;
#[cfg(feature = "python")]
mod python;
pub mod verify;
