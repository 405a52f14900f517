//! The class-file model. Each object is a shared, parsed file and a place in it, so making one costs next to nothing.

mod attribute;
mod class;
mod constant;
mod instruction;
mod members;
mod method;

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyRange, PyString};

pub use class::ClassFile;
pub use constant::{Constant, ConstantPool, MemberRef};
pub use instruction::Instruction;
pub use method::Method;

use crate::classfile::flags::{self, Location};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<attribute::Attribute>()?;
    module.add_class::<ClassFile>()?;
    module.add_class::<class::Field>()?;
    module.add_class::<Constant>()?;
    module.add_class::<ConstantPool>()?;
    module.add_class::<Instruction>()?;
    module.add_class::<MemberRef>()?;
    module.add_class::<members::Members>()?;
    module.add_class::<Method>()?;
    module.add_class::<method::BasicBlock>()?;
    module.add_class::<method::ExceptionHandler>()
}

/// A class's name as Python sees it: `java.lang.String`.
pub fn dotted(internal_name: &str) -> String {
    internal_name.replace('/', ".")
}

/// The `str` for Java `char`s. Both languages let a string hold a lone surrogate.
pub fn java_string<'py>(py: Python<'py>, chars: &[u16]) -> PyResult<Bound<'py, PyString>> {
    let bytes: Vec<u8> = chars.iter().flat_map(|char| char.to_le_bytes()).collect();
    PyString::from_encoded_object(&PyBytes::new(py, &bytes), Some(c"utf-16-le"), Some(c"surrogatepass"))
}

fn flag_names(py: Python<'_>, flags: u16, location: Location) -> PyResult<Bound<'_, PyFrozenSet>> {
    PyFrozenSet::new(py, flags::names(flags, location))
}

fn span(py: Python<'_>, range: Range<usize>) -> PyResult<Bound<'_, PyRange>> {
    PyRange::new(py, range.start as isize, range.end as isize)
}

/// The notebook display that `function` of the inspector makes.
fn inspect<'py>(function: &str, subject: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    subject.py().import("jvmlab.inspector")?.call_method1(function, (subject,))
}
