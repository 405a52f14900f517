//! What `jvmlab.Program` calls to start a run. It has checked the options already.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::exploration::Exploration;
use super::result::RunResult;
use super::session::Vm;
use super::trace::Trace;
use super::workbench::Workbench;
use super::{Any, patiently, values, with_progress};
use crate::observe::{self, Launch, Place, Session, Setup};
use crate::python::classfile::dotted;
use crate::runtime::{self, Limits, Workspace};
use crate::vm::Options;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ClassPath>()?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(explore, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(start, module)?)?;
    module.add_function(wrap_pyfunction!(trace, module)?)?;
    module.add_function(wrap_pyfunction!(workbench, module)?)
}

/// A program's files, with the Java runtime that it runs on. Its runs share its parsed classes.
#[pyclass(frozen, module = "jvmlab._core")]
struct ClassPath {
    java_home: PathBuf,
    class_path: Arc<runtime::ClassPath>,
}

fn contents(files: &Bound<PyDict>) -> PyResult<Vec<(String, Arc<[u8]>)>> {
    files.iter().map(|(name, bytes)| Ok((name.extract()?, bytes.cast::<PyBytes>()?.as_bytes().into()))).collect()
}

#[pymethods]
impl ClassPath {
    #[new]
    fn new(
        java_home: PathBuf,
        files: &Bound<PyDict>,
        sources: BTreeMap<String, String>,
        main_class: Option<String>,
    ) -> PyResult<Self> {
        let mut class_path = runtime::ClassPath::new(contents(files)?);
        (class_path.sources, class_path.main_class) = (sources, main_class);
        Ok(ClassPath { java_home, class_path: Arc::new(class_path) })
    }

    /// Load and verify every class.
    fn verify(&self, py: Python) -> PyResult<()> {
        let setup = self.plain();
        patiently(py, |pulse| setup.verify(pulse))
    }

    /// The names of the classes that `java` could start.
    fn main_classes(&self) -> Vec<String> {
        observe::main_classes(&self.class_path).into_iter().map(dotted).collect()
    }
}

impl ClassPath {
    fn plain(&self) -> Setup {
        let (options, watch, unwatch) = Default::default();
        Setup { java_home: self.java_home.clone(), class_path: self.class_path.clone(), options, watch, unwatch }
    }

    fn setup(&self, options: &Bound<PyAny>) -> PyResult<Setup> {
        let limits = options.get_item("limits")?;
        let limit = |name| Ok::<_, PyErr>(limits.get_item(name)?.extract::<Option<u64>>()?.unwrap_or(u64::MAX));
        let size = |name| limit(name).map(|limit| usize::try_from(limit).unwrap_or(usize::MAX));
        let workspace = match options.cast::<PyDict>()?.get_item("folder")? {
            Some(folder) => Workspace::of_folder(&folder.extract::<PathBuf>()?)?,
            None => {
                Workspace::of_files(contents(options.get_item("files")?.cast()?)?).map_err(PyValueError::new_err)?
            }
        };
        let (watch, unwatch) = (options.get_item("watch")?.extract()?, options.get_item("unwatch")?.extract()?);
        let options = Options {
            stdin: options.get_item("stdin")?.cast::<PyBytes>()?.as_bytes().to_vec(),
            limits: Limits {
                steps: limit("steps")?,
                instructions: limit("instructions")?,
                output: limit("output")?,
                heap: size("heap")?,
                threads: size("threads")?,
                depth: size("depth")?,
            },
            seed: options.get_item("seed")?.extract()?,
            assertions: options.get_item("assertions")?.extract()?,
            terminal: options.contains("terminal")?,
            workspace,
            ..Options::default()
        };
        Ok(Setup { options, watch, unwatch, ..self.plain() })
    }

    fn launch(&self, entry: Option<String>, args: &Bound<PyAny>, options: &Bound<PyAny>) -> PyResult<Launch> {
        Ok(Launch { setup: self.setup(options)?, entry, arguments: values::inputs(args)? })
    }
}

/// `Program.run`.
#[pyfunction]
fn run(
    class_path: &ClassPath,
    entry: Option<String>,
    args: &Bound<PyAny>,
    options: &Bound<PyAny>,
) -> PyResult<RunResult> {
    let launch = class_path.launch(entry, args, options)?;
    Ok(RunResult::new(args.py(), patiently(args.py(), |pulse| launch.run(pulse))?))
}

/// `Program.call`.
#[pyfunction]
fn call<'py>(
    class_path: &ClassPath,
    entry: Option<String>,
    args: &Bound<'py, PyAny>,
    options: &Bound<PyAny>,
) -> Any<'py> {
    let launch = class_path.launch(entry, args, options)?;
    let summary = patiently(args.py(), |pulse| launch.call(pulse))?;
    values::returned(args.py(), &Place::Step(summary.end.clone()), &summary.value())
}

/// `Program.start`.
#[pyfunction]
fn start(class_path: &ClassPath, entry: Option<String>, args: &Bound<PyAny>, options: &Bound<PyAny>) -> PyResult<Vm> {
    let launch = class_path.launch(entry, args, options)?;
    super::register_sequences(args.py())?;
    patiently(args.py(), |pulse| Session::start(&launch, pulse)).map(Vm::from)
}

/// `Program.trace`.
#[pyfunction]
fn trace(
    class_path: &ClassPath,
    entry: Option<String>,
    args: &Bound<PyAny>,
    options: &Bound<PyAny>,
) -> PyResult<Trace> {
    let launch = class_path.launch(entry, args, options)?;
    Trace::record(args.py(), |pulse| observe::Trace::of(&launch, pulse))
}

/// `Program.explore`.
#[pyfunction]
fn explore(
    class_path: &ClassPath,
    entry: Option<String>,
    args: &Bound<PyAny>,
    options: &Bound<PyAny>,
) -> PyResult<Exploration> {
    let (launch, preemptions) = (class_path.launch(entry, args, options)?, options.get_item("preemptions")?.extract()?);
    Exploration::new(
        args.py(),
        with_progress(args.py(), "schedules", |pulse| observe::explore(&launch, preemptions, pulse))?,
    )
}

/// `Program.workbench`.
#[pyfunction]
fn workbench(class_path: &ClassPath, options: &Bound<PyAny>) -> PyResult<Workbench> {
    let setup = class_path.setup(options)?;
    patiently(options.py(), |_| observe::Workbench::new(&setup)).map(Workbench)
}
