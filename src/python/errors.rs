//! Rust's errors as the exceptions of `jvmlab.errors`.

use pyo3::prelude::*;

use crate::classfile::FormatError;
use crate::verify;

pyo3::import_exception!(jvmlab.errors, AssembleError);
pyo3::import_exception!(jvmlab.errors, LoadError);
pyo3::import_exception!(jvmlab.errors, UnknownName);
pyo3::import_exception!(jvmlab.errors, VerifyError);

impl From<FormatError> for PyErr {
    fn from(error: FormatError) -> PyErr {
        LoadError::new_err(error.to_string())
    }
}

impl From<verify::VerifyError> for PyErr {
    fn from(error: verify::VerifyError) -> PyErr {
        let [expected, found] = [&error.expected, &error.found].map(|text| (!text.is_empty()).then(|| text.clone()));
        let method = format!("{}.{}", error.class_name, error.method);
        VerifyError::new_err((error.to_string(), method, error.pc, expected, found, error.line))
    }
}
