//! Class initialisation (JVMS 5.5), without recursion: the classes that wait for a supertype's
//! initialiser are a list in that initialiser's continuation.

use super::Vm;
use crate::classfile::flags;
use crate::interpreter;
use crate::runtime::*;

impl Vm {
    pub(super) fn initialize(&mut self, class: ClassId) -> Result<()> {
        self.state.link(class)?;
        self.proceed(Vec::new(), Some(class))
    }

    /// Goes on until an initialiser has to run. `waiting` holds the classes that this thread has
    /// claimed, each a subtype of the next; `wanted` is one more to claim.
    fn proceed(&mut self, mut waiting: Vec<ClassId>, mut wanted: Option<ClassId>) -> Result<()> {
        let state = &mut self.state;
        loop {
            if let Some(class) = wanted {
                match state.area.state(class).stage {
                    Stage::Erroneous(cause) => {
                        let message = format!("Could not initialize class {}", state.area.class(class).binary_name());
                        self.fail(&waiting, cause);
                        let cause = self.state.heap.held(cause);
                        return self.state.raise_caused("java/lang/NoClassDefFoundError", Some(&message), cause);
                    }
                    Stage::Initializing(_) => {
                        waiting.iter().for_each(|&class| state.area.state_mut(class).stage = Stage::Linked);
                        state.wake_all(Queue::AnyClass);
                        return state.block(Status::AwaitingClass(class), None);
                    }
                    _ => {
                        state.area.state_mut(class).stage = Stage::Initializing(state.scheduler.current);
                        assign_constants(state, class)?;
                        waiting.push(class);
                    }
                }
            }
            let Some(class) = waiting.last().map(|&class| state.area.class(class).clone()) else { return Ok(()) };
            wanted = prerequisites(&state.area, &class).find(|&supertype| !state.is_ready(supertype));
            if wanted.is_some() {
                continue;
            }
            if state.area.state(class.id).watched {
                state.report(What::Initialize { class: class.id, subtype: waiting.iter().rev().nth(1).copied() });
            }
            if let Some(initializer) = class.declared_method("<clinit>", "()V") {
                let call = Upcall::new(initializer.id, Vec::new(), Then::Initialized(waiting.clone()));
                return self.upcall(Upcall { quiet: class.is_trusted(), ..call }).or_else(|_| {
                    let overflow = self.state.new_throwable("java/lang/StackOverflowError", None)?;
                    self.initializer_ended(waiting, Some(overflow))
                });
            }
            succeed(state, &mut waiting);
        }
    }

    pub(super) fn initializer_ended(&mut self, mut waiting: Vec<ClassId>, exception: Option<Ref>) -> Result<()> {
        const WRAPPER: &str = "java/lang/ExceptionInInitializerError";
        let state = &mut self.state;
        let Some(exception) = exception else {
            succeed(state, &mut waiting);
            return self.proceed(waiting, None);
        };
        // Later attempts get a summary as their cause, with the first exception's stack trace.
        let (what, thread) = (state.describe_throwable(exception), state.thread_name(state.scheduler.current));
        let summary = state.new_throwable(WRAPPER, Some(&format!("Exception {what} [in thread \"{thread}\"]")))?;
        state.set_field(summary, "backtrace", state.field::<Ref>(exception, "backtrace"));
        state.set_field(summary, "depth", state.field::<i32>(exception, "depth"));
        let summary = state.heap.hold(summary);
        self.fail(&waiting, summary);
        if self.state.area.extends(self.state.heap.class_of(exception), "java/lang/Error") {
            return Trap::Throw(exception).into();
        }
        self.state.raise_caused(WRAPPER, None, exception)
    }

    fn fail(&mut self, classes: &[ClassId], cause: Handle) {
        classes.iter().for_each(|&class| self.state.area.state_mut(class).stage = Stage::Erroneous(cause));
        interpreter::unlink_provisional(&mut self.state);
        self.state.wake_all(Queue::AnyClass);
    }
}

fn succeed(vm: &mut State, waiting: &mut Vec<ClassId>) {
    vm.area.state_mut(waiting.pop().expect("a class in progress")).stage = Stage::Initialized;
    let initializing = |it: &Continuation| matches!(it.then, Then::Initialized(_));
    if waiting.is_empty() && !vm.stack.continuations.iter().any(initializing) {
        vm.area.provisional.clear();
    }
    vm.wake_all(Queue::AnyClass);
}

/// A class needs its superclass, and those superinterfaces that have default methods. An interface needs none.
fn prerequisites<'a>(area: &'a MethodArea, class: &'a Class) -> impl Iterator<Item = ClassId> + 'a {
    let has_default = |id: &ClassId| {
        area.class(*id).methods.iter().any(|it| !it.is(flags::ABSTRACT | flags::STATIC) && it.name() != "<clinit>")
    };
    let supertypes = class.superclass.into_iter().chain(class.all_interfaces.iter().copied().filter(has_default));
    supertypes.filter(|_| !class.is_interface())
}

/// Gives static fields the values of their `ConstantValue` attributes.
fn assign_constants(vm: &mut State, id: ClassId) -> Result<()> {
    let class = vm.area.class(id).clone();
    for field in class.fields.iter().filter(|field| field.is(flags::STATIC)) {
        let Some(&[high, low]) = field.attribute("ConstantValue") else { continue };
        let index = u16::from_be_bytes([high, low]);
        let value = match number(&class.file().pool, index) {
            Some((_, value)) => value,
            None => vm.resolve_object(id, index).map(|string| vm.heap.held(string).to_slot())?,
        };
        vm.area.statics.write_as(field.offset, field.ty, value);
    }
    Ok(())
}
