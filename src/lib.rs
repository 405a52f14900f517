//! A Java Virtual Machine for teaching.

pub mod classfile;
pub mod verify;
