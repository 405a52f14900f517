//! One VM that outlives its calls.
//!
//! All that the host does to it is a [`Command`], and the commands since the last checkpoint are kept. Replaying them
//! gives the state before the latest call: to trace that call, or to undo it if it did not come to an end.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError, Weak};

use rustc_hash::FxHashMap;

use super::arguments::{self, Plan};
use super::checkpoint::{Checkpoint, worthwhile_work};
use super::machine::Machine;
use super::names::{self, Catalogue};
use super::{ClassView, Datum, Error, Input, Pulse, Result, Seen, Setup, Summary, Trace, launch, result, step};
use crate::classfile::{descriptor, flags};
use crate::runtime::{Argument, Class, ClassId, Handle, Limits, MethodId, Owner, Ref, Scalar, State, Type};
use crate::vm::{Answer, Until};

/// A command costs about as much to replay as this many instructions.
const COMMAND_COST: u64 = 500;

type Released = Mutex<Vec<(u32, Handle)>>;

/// Keeps an object alive for as long as the host has it.
pub struct Pin {
    pub(super) handle: Handle,
    pub(super) class: Arc<Class>,
    id: u32,
    released: Arc<Released>,
}

impl Drop for Pin {
    fn drop(&mut self) {
        self.released.lock().unwrap_or_else(PoisonError::into_inner).push((self.id, self.handle));
    }
}

enum Command {
    Load(String),
    Hold(Ref),
    Release(Handle),
    /// Makes a value, which becomes the answer.
    Make(Plan),
    Call(Arc<Call>),
}

struct Call {
    method: MethodId,
    receiver: Receiver,
    arguments: Vec<Plan>,
}

#[derive(Clone, Copy)]
enum Receiver {
    None,
    Held(Handle),
    New,
}

pub struct Workbench {
    bench: Mutex<Bench>,
    released: Arc<Released>,
}

struct Bench {
    machine: Machine,
    /// Those of each call.
    limits: Limits,
    saved: Checkpoint,
    log: Vec<Command>,
    /// The bytes of the values in the log.
    logged_bytes: usize,
    /// The latest call, and how many commands of the log came before it.
    latest: Option<(Arc<Call>, usize)>,
    pins: FxHashMap<u32, Weak<Pin>>,
    totals: Totals,
}

/// What all calls so far have done, those that were undone included.
#[derive(Clone, Default)]
pub struct Totals {
    pub steps: u64,
    pub instructions: u64,
    /// Standard output and standard error.
    pub output: [Vec<u8>; 2],
}

impl Workbench {
    pub fn new(setup: &Setup) -> Result<Arc<Workbench>> {
        let mut vm = setup.spawn()?;
        vm.persistent = true;
        let mut machine = Machine::new(vm, MethodId::default());
        let (saved, limits) = (Checkpoint::of(&mut machine, None), machine.limits);
        let (log, latest, pins, totals) = Default::default();
        let bench = Mutex::new(Bench { machine, limits, saved, log, logged_bytes: 0, latest, pins, totals });
        Ok(Arc::new(Workbench { bench, released: Arc::default() }))
    }

    /// A call holds the lock while it lets the host in, so waiting for it could be for ever.
    fn lock(&self) -> Result<MutexGuard<'_, Bench>> {
        self.bench.try_lock().or_else(|error| match error {
            TryLockError::Poisoned(poisoned) => Ok(poisoned.into_inner()),
            TryLockError::WouldBlock => Err(Error::Other("this workbench is in the middle of a call".into())),
        })
    }

    /// Takes the lock for a request with these inputs, and lets go of the objects that the host has dropped.
    fn open(&self, inputs: &[Input]) -> Result<MutexGuard<'_, Bench>> {
        inputs.iter().try_for_each(|input| input.check_home(Some(self)))?;
        let mut bench = self.lock()?;
        let released = std::mem::take(&mut *self.released.lock().unwrap_or_else(PoisonError::into_inner));
        for (id, handle) in released {
            if bench.pins.get(&id).is_some_and(|pin| pin.strong_count() == 0) {
                bench.pins.remove(&id);
            }
            bench.perform(Command::Release(handle))?;
        }
        Ok(bench)
    }

    pub(super) fn owns(&self, pin: &Pin) -> bool {
        Arc::ptr_eq(&self.released, &pin.released)
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&State) -> T) -> Result<T> {
        Ok(read(&self.lock()?.machine))
    }

    pub(super) fn pin(&self, seen: &Seen) -> Result<Arc<Pin>> {
        let mut bench = self.lock()?;
        if let Some(pin) = bench.pins.get(&seen.id).and_then(Weak::upgrade) {
            return Ok(pin);
        }
        let object = seen.find(&bench.machine)?;
        bench.log.push(Command::Hold(object));
        let handle = bench.machine.vm.state.heap.hold(object);
        let pin = Arc::new(Pin { handle, class: seen.class.clone(), id: seen.id, released: self.released.clone() });
        bench.pins.insert(seen.id, Arc::downgrade(&pin));
        Ok(pin)
    }

    pub fn totals<T>(&self, read: impl FnOnce(&Totals) -> T) -> Result<T> {
        Ok(read(&self.lock()?.totals))
    }

    pub fn classes(&self) -> Result<Vec<ClassView>> {
        self.read(step::watched_classes)
    }

    /// Makes an object. The class's name may be followed by the descriptor of a constructor.
    pub fn construct(&self, written: &str, inputs: &[Input], pulse: &mut Pulse) -> Result<Datum> {
        let mut bench = self.open(inputs)?;
        let (name, ty) = written.split_at(written.find('(').unwrap_or(written.len()));
        let class = bench.load(name)?;
        if bench.machine.area.class(class).is(flags::ABSTRACT | flags::INTERFACE) {
            return Err(Error::Type(format!("{name} is abstract, so there can be no object of just that class")));
        }
        let constructors = launch::members(&bench.machine, class, &format!("<init>{ty}"))?;
        let (method, arguments) = arguments::choose(&bench.machine, &format!("{name}.<init>"), &constructors, inputs)?;
        let call = Call { method: method.id, receiver: Receiver::New, arguments };
        bench.call(call, pulse)
    }

    /// Calls a static method.
    pub fn call(&self, written: &str, inputs: &[Input], pulse: &mut Pulse) -> Result<Datum> {
        let mut bench = self.open(inputs)?;
        let malformed = || Error::UnknownName(format!("write a method as Class.name, not as {written:?}"));
        let (class, member) = names::split_method(written).ok_or_else(malformed)?;
        let class = bench.load(class)?;
        let (method, arguments) = launch::static_call(&bench.machine, class, member, inputs)?;
        bench.call(Call { method, receiver: Receiver::None, arguments }, pulse)
    }

    /// Calls a method of an object, as `invokevirtual` would.
    pub fn invoke(&self, object: &Pin, member: &str, inputs: &[Input], pulse: &mut Pulse) -> Result<Datum> {
        let mut bench = self.open(inputs)?;
        let mut methods = launch::members(&bench.machine, object.class.id, member)?;
        let written = format!("{}.{member}", object.class.binary_name());
        methods.retain(|method| !method.name().starts_with('<') && !method.is(flags::ABSTRACT));
        if object.class.is_trusted() && methods.iter().any(|method| method.is(flags::PUBLIC)) {
            methods.retain(|method| method.is(flags::PUBLIC));
        }
        let (method, arguments) = arguments::choose(&bench.machine, &written, &methods, inputs)?;
        let receiver = if method.is(flags::STATIC) { Receiver::None } else { Receiver::Held(object.handle) };
        let call = Call { method: method.id, receiver, arguments };
        bench.call(call, pulse)
    }

    /// Makes an array whose elements are of the type `written`, such as `int`, `String` or `int[]`.
    pub fn array(&self, written: &str, values: &Input) -> Result<Datum> {
        let mut bench = self.open(std::slice::from_ref(values))?;
        let name = written.trim_end_matches("[]");
        let element = match Type::PRIMITIVES[..8].iter().find(|row| row.2 == name) {
            Some(row) => row.1.to_owned(),
            None => descriptor::of_class(&bench.catalogue().class_name(name)?),
        };
        let dimensions = 1 + (written.len() - name.len()) / 2;
        if dimensions > 255 {
            return Err(Error::Type("an array has at most 255 dimensions".into()));
        }
        let (plan, _) = arguments::plan(&bench.machine, values, &("[".repeat(dimensions) + &element))?;
        bench.logged_bytes += plan.size();
        bench.perform(Command::Make(plan))?;
        Ok(result::value(&bench.machine.vm))
    }

    /// Records the latest call, by making it again on a copy, for at most `instructions`.
    pub fn trace(&self, instructions: u64, pulse: &mut Pulse) -> Result<Trace> {
        let bench = self.lock()?;
        let (call, earlier) = bench.latest.clone().ok_or_else(|| Error::Other("nothing has been called yet".into()))?;
        let mut machine = bench.replay(earlier)?;
        begin(
            &mut machine,
            &call,
            Limits { instructions: instructions.min(bench.limits.instructions), ..bench.limits },
        )?;
        drop(bench);
        Trace::record(machine, pulse)
    }
}

impl Bench {
    fn catalogue(&self) -> Catalogue {
        Catalogue::new(&self.machine, &self.machine.class_path)
    }

    fn load(&mut self, written: &str) -> Result<ClassId> {
        let name = self.catalogue().class_name(written)?;
        // Even a load that fails may have loaded other classes.
        self.log.push(Command::Load(name.clone()));
        Ok(self.machine.vm.load_class(&name)?)
    }

    fn perform(&mut self, command: Command) -> Result<()> {
        let outcome = apply(&mut self.machine, &command, self.limits);
        self.log.push(command);
        outcome
    }

    /// The machine after the first `count` commands of the log.
    fn replay(&self, count: usize) -> Result<Machine> {
        let mut machine = self.saved.restore();
        // A command that failed the first time fails again, to the same effect.
        self.log[..count].iter().for_each(|command| _ = apply(&mut machine, command, self.limits));
        Ok(machine)
    }

    fn call(&mut self, call: Call, pulse: &mut Pulse) -> Result<Datum> {
        let work = self.machine.work() - self.saved.work() + self.log.len() as u64 * COMMAND_COST;
        if work + self.logged_bytes as u64 > worthwhile_work(&self.machine) {
            (self.saved, self.log) = (Checkpoint::of(&mut self.machine, Some(&self.saved)), Vec::new());
            self.logged_bytes = 0;
        }
        self.logged_bytes += call.arguments.iter().map(Plan::size).sum::<usize>();
        let call = Arc::new(call);
        self.latest = Some((call.clone(), self.log.len()));
        let outcome = run(&mut self.machine, &call, self.limits, pulse);
        self.totals.steps += self.machine.steps();
        self.totals.instructions += self.machine.counts.instructions - self.machine.earlier_instructions;
        let printed = step::output(&self.machine, usize::MAX);
        self.totals.output.iter_mut().zip(printed).for_each(|(all, new)| all.extend(new));
        if outcome.is_ok() && self.machine.vm.ending.is_none() {
            self.log.push(Command::Call(call));
            return result::check_returned(&self.machine.vm).map(|()| result::value(&self.machine.vm));
        }
        let before = self.replay(self.log.len())?;
        let stopped = std::mem::replace(&mut self.machine, before);
        outcome?;
        Summary::of(stopped).checked()?.end.read(|machine| result::check_returned(&machine.vm)).map(|()| Datum::Nothing)
    }
}

fn apply(machine: &mut Machine, command: &Command, limits: Limits) -> Result<()> {
    match command {
        Command::Load(name) => _ = machine.vm.load_class(name)?,
        Command::Hold(object) => _ = machine.vm.state.heap.hold(*object),
        Command::Release(handle) => machine.vm.state.heap.release(*handle),
        Command::Make(plan) => {
            tidy(machine);
            let object = Ref::from_slot(plan.build(&mut machine.vm.state)?);
            machine.vm.answer = Some(Answer::Object(machine.vm.state.heap.hold(object)));
        }
        Command::Call(call) => run(machine, call, limits, &mut Pulse::new(&mut |_| Ok(())))?,
    }
    Ok(())
}

/// Lets go of the last answer. What the host allocates never collects, so that is made up for here.
fn tidy(machine: &mut Machine) {
    let vm = &mut machine.vm;
    if let Some(Answer::Object(handle) | Answer::Thrown(handle)) = vm.answer.take() {
        vm.state.heap.release(handle);
    }
    if !vm.state.heap.has_room(0) {
        vm.state.collect(0, false);
    }
}

/// Sets the machine up for a call, whose steps, output and limits start afresh. Returns the object that it constructs.
fn begin(machine: &mut Machine, call: &Call, limits: Limits) -> Result<Option<Handle>> {
    tidy(machine);
    (machine.entry, machine.earlier_instructions) = (call.method, machine.counts.instructions);
    let state = &mut machine.vm.state;
    (state.counts.steps, state.world.written) = (0, 0);
    (state.world.console.stdout, state.world.console.stderr) = Default::default();
    state.limits.instructions = state.counts.instructions.saturating_add(limits.instructions);
    state.threads.iter_mut().for_each(|thread| thread.last_step = None);
    let class = state.area.owner(call.method).clone();
    let ty = state.area.method(call.method).descriptor().to_owned();
    let mut slots = arguments::build_call(state, &ty, &call.arguments)?;
    let receiver = match call.receiver {
        Receiver::None => None,
        Receiver::Held(handle) => Some(state.heap.held(handle)),
        Receiver::New => Some(state.new_object_for(class.id, Owner::Program)),
    };
    slots.splice(..0, receiver.map(Argument::Object));
    let made = receiver.filter(|_| matches!(call.receiver, Receiver::New)).map(|object| state.heap.hold(object));
    machine.vm.start_call(class.id, call.method, slots);
    Ok(made)
}

fn run(machine: &mut Machine, call: &Call, limits: Limits, pulse: &mut Pulse) -> Result<()> {
    let made = begin(machine, call, limits)?;
    machine.drive(&Until::END, pulse)?;
    match (made, machine.vm.answer) {
        (Some(object), Some(Answer::Primitive(..))) => machine.vm.answer = Some(Answer::Object(object)),
        (Some(object), _) => machine.vm.state.heap.release(object),
        _ => {}
    }
    Ok(())
}
