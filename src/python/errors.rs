//! Rust's errors as the exceptions of `jvmlab.errors`.

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;

use crate::classfile::FormatError;
use crate::{observe, verify};

pyo3::import_exception!(jvmlab.errors, AssembleError);
pyo3::import_exception!(jvmlab.errors, Deadlock);
pyo3::import_exception!(jvmlab.errors, Error);
pyo3::import_exception!(jvmlab.errors, JavaException);
pyo3::import_exception!(jvmlab.errors, LimitExceeded);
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

impl From<observe::Thrown> for PyErr {
    fn from(thrown: observe::Thrown) -> PyErr {
        JavaException::new_err((thrown.class_name, thrown.message, thrown.stack_trace))
    }
}

impl From<observe::Error> for PyErr {
    fn from(error: observe::Error) -> PyErr {
        match error {
            observe::Error::Load(text) => LoadError::new_err(text),
            observe::Error::UnknownName(text) => UnknownName::new_err(text),
            observe::Error::Rejected(error) => (*error).into(),
            observe::Error::Type(text) => PyTypeError::new_err(text),
            observe::Error::Range(text) => PyOverflowError::new_err(text),
            observe::Error::Thrown(thrown) => (*thrown).into(),
            observe::Error::Stopped(summary) => Python::attach(|py| super::vm::stopped(py, summary)),
            observe::Error::Interrupted(error) => {
                error.downcast().map_or_else(|it| Error::new_err(it.to_string()), |it| *it)
            }
            observe::Error::Other(text) => Error::new_err(text),
        }
    }
}
