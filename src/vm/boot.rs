//! Starts the class library, in HotSpot's order.

use std::path::Path;
use std::sync::Arc;

use super::{Answer, StartError, Stop, Until, Vm};
use crate::library::OpenJdk;
use crate::runtime::*;

const SYSTEM: &str = "java/lang/System";

impl Vm {
    /// Boots the library of the Java runtime in the folder `java_home`.
    pub fn boot(java_home: &Path) -> std::result::Result<Vm, StartError> {
        let library = OpenJdk::open(java_home).map_err(StartError::Load)?;
        let mut vm = Vm {
            state: State::new(Arc::new(library)),
            ending: None,
            answer: None,
            uncaught: None,
            persistent: true,
            last_thread: None,
        };
        vm.prepare(Vm::start_library).map(|()| vm)
    }

    /// Runs a fixed list of things that most programs need, such as `Scanner` and `printf`, so that
    /// each clone finds them loaded, initialised and linked.
    pub fn warm_up(&mut self) -> std::result::Result<(), StartError> {
        self.prepare(|vm| vm.call_library("jdk/internal/jvmlab/WarmUp", "run", "()V", &[]))
    }

    /// Does some work quietly, and leaves a VM in which nothing seems to have run.
    fn prepare(&mut self, work: fn(&mut Vm) -> Result<()>) -> std::result::Result<(), StartError> {
        self.state.set_quiet(Quiet::Everything);
        work(self).map_err(|trap| {
            let cause = match *trap {
                Trap::Throw(exception) => self.describe_failure(exception),
                Trap::Raise(class, message) => format!("{class}: {}", message.unwrap_or_default()),
                Trap::End(Ending::Broken(text) | Ending::Deadlock(text)) => text,
                _ => "it stopped early".to_string(),
            };
            StartError::Load(format!(
                "the class library in {} does not start: {cause}",
                self.state.library.home().display()
            ))
        })?;
        let state = &mut self.state;
        state.set_quiet(Quiet::Nothing);
        state.area.freeze();
        (state.counts, state.world.idle_time, state.world.written, self.answer) = (Counts::default(), 0, 0, None);
        state.world.console = Console::default();
        Ok(())
    }

    fn start_library(&mut self) -> Result<()> {
        self.state.load_first_classes()?;
        self.state.scheduler.user_threads = 1;
        self.state.scheduler.population[0] = 1;
        self.initialize_all(&["java/lang/String", SYSTEM, "java/lang/Class", "java/lang/ThreadGroup"])?;
        self.create_main_thread()?;
        self.initialize_all(&["java/lang/Module", "jdk/internal/misc/UnsafeConstants"])?;
        let constants = self.state.library_class("jdk/internal/misc/UnsafeConstants")?;
        self.state.set_static_field(constants, "ADDRESS_SIZE0", 8);
        self.state.set_static_field(constants, "PAGE_SIZE", 4096);
        self.state.set_static_field(constants, "UNALIGNED_ACCESS", true);
        self.initialize_all(&["java/lang/reflect/Method", "java/lang/ref/Finalizer", "java/lang/Throwable"])?;
        self.call_library(SYSTEM, "initPhase1", "()V", &[])?;
        self.initialize_all(&["java/lang/invoke/MethodHandleNatives"])?;
        self.call_library(SYSTEM, "initPhase2", "(ZZ)I", &[Argument::Primitive(1); 2])?;
        if !matches!(self.answer, Some(Answer::Primitive(_, 0))) {
            let printed = String::from_utf8_lossy(&self.state.world.console.stderr.since(0)).into_owned();
            return Trap::End(Ending::Broken(printed)).into();
        }
        self.call_library(SYSTEM, "initPhase3", "()V", &[])?;
        self.call_library("jdk/internal/jvmlab/Boot", "programDomain", "()Ljava/security/ProtectionDomain;", &[])?;
        if let Some(Answer::Object(domain)) = self.answer {
            self.state.known.program_domain = domain;
        }
        Ok(())
    }

    /// The main thread must be current before its constructor runs.
    fn create_main_thread(&mut self) -> Result<()> {
        let (group, with_group_and_name) = ("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
        let [system, main, thread] = [group, group, "java/lang/Thread"].map(|name| self.state.library_class(name));
        let [system, main, thread] = [system?, main?, thread?].map(|class| self.state.new_object(class));
        let name = self.state.new_string("main");
        self.state.thread_mut().object = thread;
        self.state.set_field(thread, "eetop", 1i64);
        // Nothing is collected during the boot, so these references stay valid.
        let [system, main, thread, name] = [system, main, thread, name].map(Argument::Object);
        self.call_library(group, "<init>", "()V", &[system])?;
        let with_priority = "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V";
        self.call_library(
            group,
            "<init>",
            with_priority,
            &[main, system, name, Argument::Primitive(10), Argument::Primitive(0)],
        )?;
        self.call_library("java/lang/Thread", "<init>", with_group_and_name, &[thread, main, name])?;
        self.state.set_status(ThreadId::MAIN, Status::Runnable, None);
        Ok(())
    }

    fn initialize_all(&mut self, names: &[&str]) -> Result<()> {
        // A task initialises its class before it calls its method, and this method does nothing.
        let nothing = self.state.library_method("java/lang/Object", "<init>", "()V")?;
        names.iter().try_for_each(|name| {
            let class = self.state.library_class(name)?;
            self.run_call(class, nothing, &[Argument::Object(Ref::NULL)])
        })
    }

    fn call_library(&mut self, class: &str, name: &str, descriptor: &str, arguments: &[Argument]) -> Result<()> {
        let method = self.state.library_method(class, name, descriptor)?;
        self.run_call(self.state.area.owner(method).id, method, arguments)
    }

    fn run_call(&mut self, class: ClassId, method: MethodId, arguments: &[Argument]) -> Result<()> {
        self.start_call(class, method, arguments.to_vec());
        match (self.run(&Until::END), self.answer) {
            (Stop::Idle, Some(Answer::Thrown(exception))) => Trap::Throw(self.state.heap.held(exception)).into(),
            (Stop::Idle, _) => Ok(()),
            _ => Trap::End(self.ending.clone().unwrap_or(Ending::Exit(1))).into(),
        }
    }

    /// An exception with its frames and causes. The library cannot be trusted to print it.
    fn describe_failure(&self, exception: Ref) -> String {
        let state = &self.state;
        let frames = state.backtrace(state.field(exception, "backtrace"));
        let frames: String = frames.map(|frame| format!("\n\tat {}", state.describe_method(frame.method))).collect();
        let cause = state.field::<Ref>(exception, "cause").non_null().filter(|&cause| cause != exception);
        let cause = cause.map_or(String::new(), |cause| format!("\nCaused by: {}", self.describe_failure(cause)));
        format!("{}{frames}{cause}", state.describe_throwable(exception))
    }
}
