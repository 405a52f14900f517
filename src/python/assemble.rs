//! The assembler.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};

use super::errors::AssembleError;
use crate::jasmin::{self, Diagnostic};

/// The class files for Jasmin text, by path. `read` gives the bytes of a file that `.attribute` names, or `None`.
#[pyfunction]
#[pyo3(signature = (text, file_name, read=None))]
pub fn assemble<'py>(
    py: Python<'py>,
    text: &str,
    file_name: &str,
    read: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let attachment = |name: &str| {
        Python::attach(|py| Some(read.as_ref()?.call1(py, (name,)).ok()?.extract::<PyBackedBytes>(py).ok()?.to_vec()))
    };
    let base_name = file_name.rsplit(std::path::is_separator).next().unwrap_or_default();
    match py.detach(|| jasmin::assemble(text, base_name, &attachment)) {
        Ok(classes) => classes
            .iter()
            .map(|class| (format!("{}.class", class.name), PyBytes::new(py, &class.bytes)))
            .into_py_dict(py),
        Err(diagnostics) => {
            let class = py.import("jvmlab.errors")?.getattr("Diagnostic")?;
            let convert = |Diagnostic { file, line, column, message, source_line }| {
                let file = if file_name.is_empty() { file } else { file_name.to_owned() };
                class.call1((file, line, column, message, source_line)).map(Bound::unbind)
            };
            Err(AssembleError::new_err((diagnostics.into_iter().map(convert).collect::<PyResult<Vec<_>>>()?,)))
        }
    }
}
