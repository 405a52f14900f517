//! From a program, an entry point and options to a machine that is about to run.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::arguments::{self, Plan};
use super::machine::{Machine, SLICE};
use super::names::{self, Catalogue};
use super::{Error, Input, Pulse, Result, Summary};
use crate::classfile::flags;
use crate::runtime::{ClassId, ClassPath, Method, MethodId, State, Watch};
use crate::vm::{Options, Stop, Until, Vm, is_main_class};

/// A program and the options of its runs.
pub struct Setup {
    pub java_home: PathBuf,
    pub class_path: Arc<ClassPath>,
    /// Their `watch` is made from the two lists below.
    pub options: Options,
    /// Class names as people write them, or prefixes that end in `*`.
    pub watch: Vec<String>,
    pub unwatch: Vec<String>,
}

/// Something to run: a main class or a static method, by default the program's main class.
pub struct Launch {
    pub setup: Setup,
    pub entry: Option<String>,
    pub arguments: Vec<Input>,
}

/// The internal names of the classes that `java` could start.
pub fn main_classes(class_path: &ClassPath) -> Vec<&str> {
    let is_main = |name: &&str| class_path.class(name).and_then(|it| it.ok()).is_some_and(|it| is_main_class(&it.file));
    class_path.class_names().filter(is_main).collect()
}

/// The VM of which every run in the process is a copy.
fn booted(java_home: &Path) -> Result<&'static Vm> {
    static BOOTED: OnceLock<std::result::Result<Vm, String>> = OnceLock::new();
    let boot = || Vm::boot(java_home).and_then(|mut vm| vm.warm_up().map(|()| vm)).map_err(|error| error.to_string());
    BOOTED.get_or_init(boot).as_ref().map_err(|text| Error::Load(text.clone()))
}

impl Setup {
    /// A VM whose main thread has nothing to do yet.
    pub(super) fn spawn(&self) -> Result<Vm> {
        // The shell runs one program, for which warming up would cost more than it saves.
        let vm = if self.options.terminal { Vm::boot(&self.java_home)? } else { booted(&self.java_home)?.clone() };
        let catalogue = Catalogue::new(&vm.state, &self.class_path);
        let patterns = |written: &[String]| -> Result<Vec<String>> {
            written
                .iter()
                .map(|it| if it.ends_with('*') { Ok(it.replace('.', "/")) } else { catalogue.class_name(it) })
                .collect()
        };
        let watch = Arc::new(Watch { added: patterns(&self.watch)?, removed: patterns(&self.unwatch)? });
        Ok(vm.prepared(self.class_path.clone(), &Options { watch, ..self.options.clone() }))
    }

    /// Loads and verifies every class of the program.
    pub fn verify(&self, pulse: &mut Pulse) -> Result<()> {
        let mut vm = self.spawn()?;
        for name in self.class_path.class_names() {
            vm.load_class(name)?;
            pulse.beat(SLICE / 16, 0)?;
        }
        Ok(())
    }
}

impl Launch {
    pub(super) fn machine(&self) -> Result<Machine> {
        self.arguments.iter().try_for_each(|argument| argument.check_home(None))?;
        let mut vm = self.setup.spawn()?;
        let catalogue = Catalogue::new(&vm.state, &self.setup.class_path);
        let entry = self.entry.clone().map_or_else(|| default_entry(&self.setup.class_path), Ok)?;
        let is_method = |(class, _)| catalogue.class_name(class).is_ok();
        match catalogue.class_name(&entry) {
            Ok(class) => vm.start_main(&class, &self.command_line()?)?,
            Err(Error::UnknownName(_)) if names::split_method(&entry).is_some_and(is_method) => {
                let (class, member) = names::split_method(&entry).expect("it has just been split");
                let class = vm.load_class(&catalogue.class_name(class)?)?;
                let (method, plans) = static_call(&vm.state, class, member, &self.arguments)?;
                let (owner, ty) =
                    (vm.state.area.owner(method).id, vm.state.area.method(method).descriptor().to_owned());
                let slots = arguments::build_call(&mut vm.state, &ty, &plans)?;
                vm.start_call(owner, method, slots);
            }
            Err(error) => return Err(error),
        }
        let entry = vm.state.threads[0].tasks.back().expect("the call that has just been asked for").method;
        Ok(Machine::new(vm, entry))
    }

    fn command_line(&self) -> Result<Vec<String>> {
        let word = |argument: &Input| match argument {
            Input::Text(text) => Ok(String::from_utf16_lossy(text)),
            other => {
                Err(Error::Type(format!("the arguments of a main class are strings, and {} is none", other.describe())))
            }
        };
        self.arguments.iter().map(word).collect()
    }

    /// Runs to the end, as `java` would.
    pub fn run(&self, pulse: &mut Pulse) -> Result<Summary> {
        finish(self.machine()?, pulse)
    }

    /// Runs until the entry method returns. It is an error if it throws or exits.
    pub fn call(&self, pulse: &mut Pulse) -> Result<Summary> {
        let mut machine = self.machine()?;
        machine.vm.persistent = true;
        let summary = finish(machine, pulse)?;
        summary.end.read(|machine| super::result::check_returned(&machine.vm)).map(|()| summary)
    }
}

fn finish(mut machine: Machine, pulse: &mut Pulse) -> Result<Summary> {
    while machine.drive(&Until::END, pulse)? == Stop::Input {
        let (console, mut buffer) = (&mut machine.vm.state.world.console, [0; 8192]);
        match std::io::stdin().read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => pulse.beat(SLICE, 0)?,
            Ok(0) | Err(_) => console.interactive = false,
            Ok(count) => console.feed(&buffer[..count]),
        }
    }
    Summary::of(machine).checked()
}

fn default_entry(class_path: &ClassPath) -> Result<String> {
    if let Some(name) = &class_path.main_class {
        return Ok(name.clone());
    }
    match main_classes(class_path)[..] {
        [only] => Ok(only.to_owned()),
        [] => {
            // A class that cannot be read may be the one that has it.
            if let Some((name, error)) =
                class_path.class_names().find_map(|it| Some((it, class_path.class(it)?.err()?)))
            {
                return Err(Error::Load(format!("{name}.class: {error}")));
            }
            let problem = "no class has a main method, so name a static method of one, as Class.method";
            Err(names::unknown(problem, "", class_path.class_names().map(names::dotted)))
        }
        ref several => {
            let problem = "several classes have a main method, so name one";
            Err(names::unknown(problem, "", several.iter().map(|name| names::dotted(name))))
        }
    }
}

/// The methods of a loaded class and of its supertypes that `member` can mean.
pub(super) fn members<'a>(state: &'a State, class: ClassId, member: &str) -> Result<Vec<&'a Method>> {
    let area = &state.area;
    let interfaces = area.class(class).all_interfaces.iter().rev().map(|&id| area.class(id));
    let classes: Vec<_> = area.ancestry(class).chain(interfaces).filter(|it| it.parsed.is_some()).collect();
    let files: Vec<_> = classes.iter().map(|class| class.file().clone()).collect();
    Ok(names::methods_called(&files, member)?.into_iter().map(|(file, index)| &classes[file].methods[index]).collect())
}

/// The static method that `member` names, and its arguments. Of overloads, only their number of parameters may choose.
pub(super) fn static_call(
    state: &State,
    class: ClassId,
    member: &str,
    inputs: &[Input],
) -> Result<(MethodId, Vec<Plan>)> {
    let written = format!("{}.{member}", state.area.class(class).binary_name());
    let mut methods = members(state, class, member)?;
    methods.retain(|method| method.is(flags::STATIC) && method.name() != "<clinit>");
    if methods.is_empty() {
        let hint = "make an object on a workbench, and use its call()";
        return Err(Error::Load(format!("{written} is not a static method that can be called: {hint}")));
    }
    if methods.len() > 1 && methods.iter().filter(|method| arguments::takes(method, inputs.len())).count() != 1 {
        let candidates = methods.iter().map(|method| format!("{written}{}", method.descriptor()));
        return Err(names::overloaded(&written, candidates));
    }
    arguments::choose(state, &written, &methods, inputs).map(|(method, plans)| (method.id, plans))
}
