//! The extension module `jvmlab._core`. Its classes convert between Rust and Python, and decide nothing.

mod assemble;
pub mod classfile;
pub mod errors;
mod vm;

use pyo3::prelude::*;

/// The part of jvmlab that is written in Rust. Its public names are those of the `jvmlab` package.
#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(assemble::assemble, module)?)?;
    classfile::register(module)?;
    vm::register(module)
}
