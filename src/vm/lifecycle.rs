//! The bottom of a thread's stack: its tasks, its death, and the end of the run (JVMS 5.7).

use super::{Answer, Stop, Vm};
use crate::runtime::*;

impl Vm {
    /// The current thread has no frames: starts its next task, or ends it.
    pub(super) fn next_task(&mut self) -> Result<Option<Stop>> {
        let state = &mut self.state;
        if let Some(task) = state.thread().tasks.front() {
            state.require_initialized(task.class)?;
            let slot = |argument: &Argument| match *argument {
                Argument::Primitive(value) => value,
                Argument::Object(object) => object.to_slot(),
            };
            let call = Upcall::new(task.method, task.arguments.iter().map(slot).collect(), Then::Task);
            let quiet = task.role == Role::Housekeeping;
            self.upcall(Upcall { quiet, ..call })?;
        } else if self.persistent && state.scheduler.current == ThreadId::MAIN {
            return Ok(Some(Stop::Idle));
        } else if self.last_thread == Some(state.scheduler.current) {
            let failed = matches!(self.answer, Some(Answer::Thrown(_)));
            self.ending = Some(Ending::Exit(failed.into()));
        } else if !std::mem::replace(&mut state.thread_mut().exiting, true) {
            add_task(state, "java/lang/Thread", "exit", "()V", None, Role::Housekeeping)?;
        } else {
            self.die()?;
        }
        Ok(None)
    }

    pub(super) fn task_ended(&mut self, outcome: Outcome) -> Result<()> {
        let state = &mut self.state;
        let Some(task) = state.thread_mut().tasks.pop_front().filter(|task| task.role == Role::Body) else {
            return Ok(());
        };
        let is_main = state.scheduler.current == ThreadId::MAIN;
        if is_main {
            self.answer = Some(match (outcome, state.area.method(task.method).return_type()) {
                (Err(exception), _) => Answer::Thrown(state.heap.hold(exception)),
                (Ok(value), Type::Reference) => Answer::Object(state.heap.hold(Ref::from_slot(value))),
                (Ok(value), ty) => Answer::Primitive(ty, value),
            });
        }
        let Err(exception) = outcome else { return Ok(()) };
        state.thread_mut().tasks.clear();
        if self.persistent && is_main {
            return Ok(());
        }
        self.uncaught.get_or_insert_with(|| state.heap.hold(exception));
        add_task(
            state,
            "java/lang/Thread",
            "dispatchUncaughtException",
            "(Ljava/lang/Throwable;)V",
            Some(exception),
            Role::Report,
        )
    }

    /// Wakes those who joined the thread. The last thread that is no daemon then runs the shutdown hooks.
    fn die(&mut self) -> Result<()> {
        let state = &mut self.state;
        let (id, object) = (state.scheduler.current, state.thread().object);
        state.lock(object)?;
        state.set_status(id, Status::Terminated, None);
        state.set_field(object, "eetop", 0i64);
        state.notify(object, usize::MAX)?;
        state.release_all();
        state.stack = Stack::default();
        let is_virtual = state.is_virtual_thread(object);
        state.scheduler.population[usize::from(is_virtual)] -= usize::from(!state.thread().service);
        state.scheduler.user_threads -= usize::from(!state.thread().daemon);
        if state.scheduler.user_threads == 0 && self.last_thread.is_none() {
            self.last_thread = Some(id);
            state.wake(id);
            return add_task(state, "java/lang/Shutdown", "shutdown", "()V", None, Role::Housekeeping);
        }
        if id != ThreadId::MAIN {
            state.thread_mut().last_name = state.thread_name(id);
            state.thread_mut().object = Ref::NULL;
        }
        Ok(())
    }
}

/// Has the current thread call a method of its own `Thread`, or a static one.
fn add_task(
    vm: &mut State,
    class: &str,
    name: &str,
    descriptor: &str,
    argument: Option<Ref>,
    role: Role,
) -> Result<()> {
    let method = vm.library_method(class, name, descriptor)?;
    let receiver = Some(vm.thread().object).filter(|_| class == "java/lang/Thread");
    let arguments = receiver.into_iter().chain(argument).map(Argument::Object).collect();
    let task = Task { class: vm.area.owner(method).id, method, arguments, role };
    vm.thread_mut().tasks.push_back(task);
    Ok(())
}
