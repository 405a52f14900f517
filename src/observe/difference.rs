//! Compares the states of a student's own interpreter with those of a trace, one step at a time.

use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::{Datum, Frame, Pulse, Result, Slot, Step, Trace};
use crate::runtime::{Scalar, ThreadId, Type};
use crate::verify::Kind;
use crate::vm::{Stop, Until};

/// A value as the student's interpreter has it.
pub enum Claimed {
    Nothing,
    /// It may stand for a reference too, as an index into a heap does.
    Integer(i128),
    Real(f64),
    /// Anything else. Equal tokens stand for the same thing.
    Token(usize),
}

/// The student's state before one step.
pub struct Claim {
    pub pc: Claimed,
    pub locals: Vec<Claimed>,
    pub stack: Vec<Claimed>,
}

pub struct Difference {
    /// `None` if the trace has no steps.
    pub step: Option<Step>,
    /// `None` if the run is over, and the student's interpreter goes on.
    pub expected: Option<Frame>,
}

pub struct Comparison<'a> {
    trace: &'a Trace,
    machine: Machine,
    /// The latest step that has been compared.
    latest: Option<u64>,
    /// The depth of the outermost class initialiser, while one runs.
    initializer: Option<usize>,
    /// The student's name for each object, and the object for each name.
    names: FxHashMap<u32, Name>,
    objects: FxHashMap<Name, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Integer(i128),
    Token(usize),
}

impl<'a> Comparison<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (names, objects) = Default::default();
        Comparison { trace, machine: trace.timeline.rewind(), latest: None, initializer: None, names, objects }
    }

    /// Compares the next step with `claim`, which is `None` once the student's interpreter has stopped.
    pub fn compare(&mut self, claim: Option<&Claim>, pulse: &mut Pulse) -> Result<Option<Difference>> {
        let expected = self.next_frame(pulse)?;
        let agrees = match (&expected, claim) {
            (Some(frame), Some(claim)) => self.agrees(frame, claim),
            (frame, claim) => frame.is_none() && claim.is_none(),
        };
        Ok((!agrees).then(|| Difference { step: self.latest.map(|index| self.trace.timeline.step(index)), expected }))
    }

    fn next_frame(&mut self, pulse: &mut Pulse) -> Result<Option<Frame>> {
        let (machine, mut index) = (&mut self.machine, self.latest.map_or(0, |latest| latest + 1));
        while machine.drive(&Until::step(index), pulse)? == Stop::Step {
            if machine.scheduler.current == ThreadId::MAIN {
                let (depth, top) = (machine.depth(), machine.stack.frames.len() - 1);
                let mut is_initializer = |depth: usize| {
                    let frame = machine.watched_frames(ThreadId::MAIN).get(depth - 1).copied();
                    frame.is_some_and(|it| {
                        machine.area.method(machine.stack.frames[it as usize].method).name() == "<clinit>"
                    })
                };
                self.initializer = self.initializer.into_iter().chain([depth]).find(|&depth| is_initializer(depth));
                if self.initializer.is_none() && (self.latest.is_some() || machine.stack.top().method == machine.entry)
                {
                    self.latest = Some(index);
                    return Ok(Some(Frame::of(machine, ThreadId::MAIN, top)));
                }
            }
            index += 1;
        }
        Ok(None)
    }

    fn agrees(&mut self, frame: &Frame, claim: &Claim) -> bool {
        let mut usable = frame.locals().iter().filter(|slot| slot.kind != Kind::Top);
        matches!(claim.pc, Claimed::Integer(pc) if frame.outline.pc(frame.node).map(i128::from) == Some(pc))
            && usable.all(|slot| claim.locals.get(slot.index).is_some_and(|claimed| self.is_same(slot, claimed)))
            && frame.stack().len() == claim.stack.len()
            && frame.stack().iter().zip(&claim.stack).all(|(slot, claimed)| self.is_same(slot, claimed))
    }

    fn is_same(&mut self, slot: &Slot, claimed: &Claimed) -> bool {
        let same_real = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
        match (&slot.value, claimed) {
            (Datum::Nothing, Claimed::Nothing) => true,
            (Datum::Object(seen), &Claimed::Integer(name)) => self.is_named(seen.id, Name::Integer(name)),
            (Datum::Object(seen), &Claimed::Token(name)) => self.is_named(seen.id, Name::Token(name)),
            (&Datum::Primitive(ty, bits), _) => {
                let real = ty
                    .widen(bits, Type::Double)
                    .map(f64::from_slot)
                    .filter(|_| matches!(ty, Type::Float | Type::Double));
                let whole = ty.widen(bits, Type::Long).map(|bits| i128::from(bits as i64));
                match *claimed {
                    Claimed::Integer(value) => whole == Some(value) || real == Some(value as f64),
                    Claimed::Real(value) => {
                        real.is_some_and(|real| same_real(real, value))
                            || value.fract() == 0.0 && whole == Some(value as i128)
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// The first time that an object is seen, any name will do that no other object has.
    fn is_named(&mut self, object: u32, name: Name) -> bool {
        *self.names.entry(object).or_insert(name) == name && *self.objects.entry(name).or_insert(object) == object
    }
}
