//! How a run ended, and what it left.

use std::sync::Arc;

use super::checkpoint::Checkpoints;
use super::machine::Machine;
use super::{Datum, Error, Outline, Result, Step, Timeline};
use crate::runtime::{Argument, Ending, Handle, Limit, Limits, Ref, Scheduler, Stack, Status, Thread};
use crate::vm::{Answer, Until, Vm};

/// A program's own `getMessage` or `toString` may run for this many instructions.
const DESCRIBING: u64 = 50_000_000;

/// A run that is over.
#[derive(Clone)]
pub struct Summary {
    pub end: Step,
}

/// An exception that no Java code caught.
#[derive(Clone)]
pub struct Thrown {
    pub class_name: String,
    pub message: Option<String>,
    /// What `printStackTrace` prints.
    pub stack_trace: String,
}

impl Summary {
    /// For a machine whose earlier steps nobody will ask for.
    pub(super) fn of(machine: Machine) -> Summary {
        let index = machine.steps();
        Summary { end: Timeline::new(machine, Checkpoints::default()).step(index) }
    }

    /// Fails unless the program itself ended the run.
    pub(super) fn checked(self) -> Result<Summary> {
        match self.ending() {
            Some(Ending::Limit(_) | Ending::Deadlock(_)) => Err(Error::Stopped(self)),
            ending => check_sound(ending.as_ref()).map(|()| self),
        }
    }

    fn ending(&self) -> Option<Ending> {
        self.end.read(|machine| machine.vm.ending.clone())
    }

    /// The limit that the run reached, by the name of its field, and its value.
    pub fn limit(&self) -> Option<(&'static str, u64)> {
        self.end.read(|machine| limit(&machine.vm, machine.earlier_instructions))
    }

    /// Who holds and who waits for what, if no thread could go on.
    pub fn deadlock(&self) -> Option<String> {
        if let Some(Ending::Deadlock(text)) = self.ending() { Some(text) } else { None }
    }

    /// The method and the pc of each watched frame of the thread that ran last, outermost first.
    pub fn frames(&self) -> Vec<(Arc<Outline>, u16)> {
        self.end.read(|machine| {
            let indices = Vec::from(machine.watched_frames(machine.scheduler.current));
            let place = |index: u32| {
                let (method, node) =
                    (machine.stack.frames[index as usize].method, machine.stack.position(index as usize));
                let outline = machine.outline(method).clone();
                outline.pc(node).map(|pc| (outline, pc))
            };
            indices.into_iter().filter_map(place).collect()
        })
    }

    pub fn exit_code(&self) -> i32 {
        self.end.read(|machine| exit_code(&machine.vm))
    }

    pub fn instructions(&self) -> u64 {
        self.end.read(|machine| machine.counts.instructions - machine.earlier_instructions)
    }

    /// What the entry method returned.
    pub fn value(&self) -> Datum {
        self.end.read(|machine| value(&machine.vm))
    }

    /// What the entry method threw.
    pub fn exception(&self) -> Option<Thrown> {
        self.end.read(|machine| match machine.vm.answer {
            Some(Answer::Thrown(exception)) => Some(describe(&machine.vm, exception)),
            _ => None,
        })
    }

    /// The program's files, by name.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        self.end.read(|machine| machine.world.files.workspace())
    }
}

/// Fails if the run ended because a class was rejected, or because the VM could not go on.
pub(super) fn check_sound(ending: Option<&Ending>) -> Result<()> {
    match ending {
        Some(Ending::Rejected(error)) => Err(Error::Rejected(error.clone())),
        Some(Ending::Broken(text)) => Err(Error::Other(format!("the VM cannot go on: {text}"))),
        _ => Ok(()),
    }
}

/// Fails unless the host's call has returned.
pub(super) fn check_returned(vm: &Vm) -> Result<()> {
    match (&vm.ending, vm.answer) {
        (Some(Ending::Exit(code)), _) => {
            Err(Error::Other(format!("the method did not return: the program called System.exit({code})")))
        }
        (_, Some(Answer::Thrown(exception))) => Err(Error::Thrown(Box::new(describe(vm, exception)))),
        _ => Ok(()),
    }
}

/// A workbench raises the limit on instructions by the `earlier` ones.
pub(super) fn limit(vm: &Vm, earlier: u64) -> Option<(&'static str, u64)> {
    let Limits { steps, instructions, output, .. } = vm.state.limits;
    match vm.ending {
        Some(Ending::Limit(Limit::Steps)) => Some(("steps", steps)),
        Some(Ending::Limit(Limit::Instructions)) => Some(("instructions", instructions - earlier)),
        Some(Ending::Limit(Limit::Output)) => Some(("output", output)),
        _ => None,
    }
}

/// A run that was stopped has failed.
pub(super) fn exit_code(vm: &Vm) -> i32 {
    match (&vm.ending, vm.answer) {
        (Some(Ending::Exit(code)), _) => *code,
        (Some(_), _) | (_, Some(Answer::Thrown(_))) => 1,
        _ => 0,
    }
}

pub(super) fn value(vm: &Vm) -> Datum {
    match vm.answer {
        Some(Answer::Primitive(ty, bits)) => Datum::of(&vm.state, ty, bits),
        Some(Answer::Object(handle)) => Datum::reference(&vm.state, vm.state.heap.held(handle)),
        _ => Datum::Nothing,
    }
}

/// Asks the exception itself, in a copy of the VM, because the program may override what it says.
pub(super) fn describe(vm: &Vm, exception: Handle) -> Thrown {
    let (state, object) = (&vm.state, vm.state.heap.held(exception));
    let text = |state: &crate::runtime::State, string: Ref| string.non_null().map(|string| state.text(string));
    let (message, stack_trace) = ask(vm.clone(), object)
        .map(|(vm, texts)| {
            (text(&vm.state, vm.state.heap.element(texts, 0)), vm.state.text(vm.state.heap.element(texts, 1)))
        })
        .unwrap_or_else(|| {
            (text(state, state.field(object, "detailMessage")), state.describe_throwable(object) + "\n")
        });
    Thrown { class_name: state.class_of(object).binary_name(), message, stack_trace }
}

/// Brings the main thread back to life, alone, and has it give the message and the stack trace in an array.
fn ask(mut vm: Vm, exception: Ref) -> Option<(Vm, Ref)> {
    let state = &mut vm.state;
    let main = Thread { object: state.threads[0].object, ..Thread::default() };
    // The stacks are roots no longer, so no thread may run again.
    state.threads.iter_mut().for_each(|thread| *thread = Thread { status: Status::Terminated, ..Thread::default() });
    (state.threads[0], state.stack, state.scheduler) = (main, Stack::default(), Scheduler::default());
    state.world.console = Default::default();
    state.limits = Limits { instructions: state.counts.instructions.saturating_add(DESCRIBING), ..Limits::default() };
    state.heap.set_limit(state.limits.heap);
    state.listen(false);
    let method = state
        .library_method("jdk/internal/jvmlab/Host", "describe", "(Ljava/lang/Throwable;)[Ljava/lang/String;")
        .ok()?;
    (vm.ending, vm.persistent) = (None, true);
    vm.start_call(vm.state.area.owner(method).id, method, vec![Argument::Object(exception)]);
    vm.run(&Until::END);
    let Some(Answer::Object(texts)) = vm.answer else { return None };
    let texts = vm.state.heap.held(texts);
    Some((vm, texts))
}
