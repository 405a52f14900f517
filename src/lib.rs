//! A Java Virtual Machine for teaching.
