//! A Java Virtual Machine for teaching.

pub mod classfile;
pub mod interpreter;
pub mod jasmin;
pub mod library;
pub mod observe;
#[cfg(feature = "python")]
mod python;
pub mod runtime;
pub mod verify;
pub mod vm;
