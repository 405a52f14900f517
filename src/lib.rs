//! A Java Virtual Machine for teaching.

pub mod classfile;
pub mod jasmin;
pub mod verify;
