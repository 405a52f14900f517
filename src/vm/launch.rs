//! Sets up a run: a clone of the booted VM gets a program, options and something to call (JVMS 5.2).

use std::sync::Arc;

use super::Vm;
use crate::classfile::{ClassFile, flags};
use crate::interpreter;
use crate::runtime::*;
use crate::verify::VerifyError;

const MAIN_DESCRIPTORS: [&str; 2] = ["([Ljava/lang/String;)V", "()V"];

#[derive(Clone, Default)]
pub struct Options {
    pub stdin: Vec<u8>,
    pub workspace: Workspace,
    pub limits: Limits,
    pub seed: u64,
    pub watch: Arc<Watch>,
    pub assertions: bool,
    /// Output goes to the process's own streams, and reading input stops the run with `Stop::Input`.
    pub terminal: bool,
}

/// Why there is nothing to run.
#[derive(thiserror::Error, Debug)]
pub enum StartError {
    #[error("{0}")]
    Load(String),
    #[error("{0}")]
    Rejected(Box<VerifyError>),
}

/// Whether a class declares a method that `java` could start (JLS 12.1.4).
pub fn is_main_class(file: &ClassFile) -> bool {
    file.methods.iter().any(|method| {
        let (name, descriptor) = (file.pool.utf8(method.name), file.pool.utf8(method.descriptor));
        name == "main"
            && MAIN_DESCRIPTORS.contains(&descriptor)
            && method.flags & (flags::PRIVATE | flags::ABSTRACT) == 0
    })
}

impl Vm {
    /// A copy of this booted VM, set up for a program. Its main thread has nothing to do yet.
    pub fn spawn(&self, class_path: Arc<ClassPath>, options: &Options) -> Vm {
        self.clone().prepared(class_path, options)
    }

    /// The same without the copy, for a process that runs only once.
    pub fn prepared(mut self, class_path: Arc<ClassPath>, options: &Options) -> Vm {
        let state = &mut self.state;
        state.world.files.mount(class_path.clone(), &options.workspace, options.terminal);
        (state.class_path, state.watch, state.limits) = (class_path, options.watch.clone(), options.limits);
        state.heap.set_limit(options.limits.heap);
        state.seed(options.seed);
        state.world.assertions = options.assertions;
        state.world.console.feed(&options.stdin);
        (state.world.console.streaming, state.world.console.interactive) = (options.terminal, options.terminal);
        if !options.watch.added.is_empty() {
            let classes: Vec<_> =
                state.area.classes.iter().filter(|it| options.watch.covers(it)).map(|it| it.id).collect();
            classes.iter().for_each(|&class| state.area.state_mut(class).watched = true);
            interpreter::retranslate(state, &classes);
        }
        state.settle();
        self.persistent = false;
        self
    }

    /// Loads and verifies a class of the program or the library, by its internal name.
    pub fn load_class(&mut self, name: &str) -> std::result::Result<ClassId, StartError> {
        let state = &mut self.state;
        state.load(LoaderId::APP, name).and_then(|class| state.link(class).map(|()| class)).map_err(|trap| {
            let cause = match *trap {
                Trap::End(Ending::Rejected(error)) => return StartError::Rejected(error),
                Trap::Raise(class, message) => format!("{}: {}", class.replace('/', "."), message.unwrap_or_default()),
                Trap::Throw(exception) => state.describe_throwable(exception),
                _ => unreachable!("the built-in loaders run no Java code"),
            };
            StartError::Load(format!("cannot load class {}: {cause}", name.replace('/', ".")))
        })
    }

    /// Has the main thread run the `main` method of this class, as `java` would.
    pub fn start_main(&mut self, class_name: &str, arguments: &[String]) -> std::result::Result<(), StartError> {
        let id = self.load_class(class_name)?;
        let (state, name) = (&mut self.state, class_name.replace('/', "."));
        let candidates =
            MAIN_DESCRIPTORS.iter().filter_map(|descriptor| state.area.find_method(id, "main", descriptor));
        let Some(main) = candidates.into_iter().find(|method| !method.is(flags::PRIVATE)) else {
            return Err(StartError::Load(format!(
                "class {name} has no main method: define it as `public static void main(String[] args)`"
            )));
        };
        let (method, is_static, takes_arguments) = (main.id, main.is(flags::STATIC), main.descriptor() != "()V");
        let mut slots = Vec::new();
        if !is_static {
            let class = state.area.class(id).clone();
            let constructor = class
                .declared_method("<init>", "()V")
                .filter(|it| !it.is(flags::PRIVATE) && !class.is(flags::ABSTRACT));
            let Some(constructor) = constructor else {
                return Err(StartError::Load(format!(
                    "the main method of {name} is not static, so the class must not be abstract, \
                     and needs a constructor that takes no arguments and is not private"
                )));
            };
            slots.push(Argument::Object(state.new_object_for(id, Owner::Program)));
            self.start_call(id, constructor.id, slots.clone());
        }
        if takes_arguments {
            slots.push(Argument::Object(self.state.new_strings(arguments)));
        }
        self.start_call(id, method, slots);
        Ok(())
    }

    /// Has the main thread initialise `class` and call exactly `method`, with an argument for each slot.
    pub fn start_call(&mut self, class: ClassId, method: MethodId, arguments: Vec<Argument>) {
        self.answer = None;
        self.state.threads[0].tasks.push_back(Task { class, method, arguments, role: Role::Body });
    }
}
