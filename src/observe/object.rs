//! Values and objects outside the VM. An object is known by its id, and is read at a place: a step or a workbench.

use std::sync::Arc;

use super::workbench::Pin;
use super::{Contents, Error, Input, Result, Slot, Step, Workbench, collections, names};
use crate::classfile::{descriptor, flags};
use crate::runtime::{Class, ELEMENTS, Field, Origin, Ref, Scalar, Sighting, State, Type, Typed, Value};
use crate::with_type;

/// An object that has been seen. Two are equal if they are the same object, in whichever replay of a run.
#[derive(Clone)]
pub struct Seen {
    pub id: u32,
    pub class: Arc<Class>,
    /// Where it was. A collection may have moved it since.
    address: Ref,
}

impl PartialEq for Seen {
    fn eq(&self, other: &Seen) -> bool {
        self.id == other.id && self.class.name == other.class.name
    }
}

impl Seen {
    pub(super) fn of(state: &State, object: Ref) -> Seen {
        Seen { id: state.heap.id(object), class: state.class_of(object).clone(), address: object }
    }

    pub(super) fn sighted(state: &State, sighting: Sighting) -> Seen {
        Seen { id: sighting.id, class: state.area.class(sighting.class).clone(), address: sighting.object }
    }

    pub(super) fn find(&self, state: &State) -> Result<Ref> {
        let is_it = |&object: &Ref| {
            object.address() + ELEMENTS <= state.heap.used()
                && (state.heap.id(object), state.heap.class_of(object)) == (self.id, self.class.id)
        };
        let found = Some(self.address).filter(is_it).or_else(|| state.objects().find(is_it));
        found.ok_or_else(|| Error::Other(format!("{} #{} is not in the heap here", self.class.binary_name(), self.id)))
    }
}

#[derive(Clone, PartialEq)]
pub enum Datum {
    /// `null`, the result of a `void` method, or what an unset slot holds.
    Nothing,
    Primitive(Type, Value),
    Object(Seen),
}

impl Datum {
    #[inline]
    pub(super) fn of(state: &State, ty: Type, bits: Value) -> Datum {
        match ty {
            Type::Void => Datum::Nothing,
            Type::Reference => Datum::reference(state, Ref::from_slot(bits)),
            _ => Datum::Primitive(ty, with_type!(ty, T => canonical::<T>(bits))),
        }
    }

    pub(super) fn reference(state: &State, object: Ref) -> Datum {
        object.non_null().map_or(Datum::Nothing, |object| Datum::Object(Seen::of(state, object)))
    }

    pub(super) fn typed(state: &State, typed: Typed) -> Datum {
        match typed {
            Typed::Primitive(ty, bits) => Datum::of(state, ty, bits),
            Typed::Object(object) => object.map_or(Datum::Nothing, |it| Datum::Object(Seen::sighted(state, it))),
        }
    }

    pub(super) fn element(state: &State, array: Ref, ty: Type, index: usize) -> Datum {
        Datum::of(state, ty, state.heap.memory.read_as(array.address() + ELEMENTS + index * ty.size(), ty))
    }
}

/// Clears the bits that a value of this type does not use, so that equal values have equal bits.
fn canonical<T: Scalar>(bits: Value) -> Value {
    T::from_slot(bits).to_slot()
}

/// Where objects are read.
#[derive(Clone)]
pub enum Place {
    Step(Step),
    /// Whatever the workbench holds when it is read.
    Bench(Arc<Workbench>),
}

impl Place {
    pub(super) fn read<T>(&self, read: impl FnOnce(&State) -> T) -> Result<T> {
        match self {
            Place::Step(step) => Ok(step.read(|machine| read(machine))),
            Place::Bench(bench) => bench.read(read),
        }
    }

    /// An object that has just been seen here. A workbench keeps it alive for as long as the host does.
    pub fn object(&self, seen: Seen) -> Result<Object> {
        let pin = if let Place::Bench(bench) = self { Some(bench.pin(&seen)?) } else { None };
        Ok(Object { place: self.clone(), seen, pin })
    }

    /// Some elements of an array that has just been seen here.
    pub fn elements(&self, seen: &Seen, indices: std::ops::Range<usize>) -> Result<Vec<Datum>> {
        let ty = seen.class.element().expect("an array");
        self.read(|state| {
            seen.find(state).map(|array| indices.map(|at| Datum::element(state, array, ty, at)).collect())
        })?
    }

    /// What is in an object that has just been seen here, up to `limit` items.
    pub fn contents(&self, seen: &Seen, limit: usize) -> Result<Contents> {
        self.read(|state| Ok(collections::contents(state, seen.find(state)?, limit)))?
    }
}

impl Step {
    /// An object that has been seen at this step.
    pub fn object(&self, seen: Seen) -> Object {
        Object { place: Place::Step(self.clone()), seen, pin: None }
    }
}

#[derive(Clone)]
pub struct Object {
    pub place: Place,
    pub seen: Seen,
    pin: Option<Arc<Pin>>,
}

impl Object {
    fn read<T>(&self, read: impl FnOnce(&State, Ref) -> T) -> Result<T> {
        self.place.read(|state| {
            let object = self.pin.as_ref().map_or_else(|| self.seen.find(state), |pin| Ok(state.heap.held(pin.handle)));
            object.map(|object| read(state, object))
        })?
    }

    /// The object where it is now: a workbench's may have moved.
    pub fn seen_now(&self) -> Result<Seen> {
        self.read(Seen::of)
    }

    /// What keeps it alive, if it is a workbench's.
    pub fn pin(&self) -> Option<&Pin> {
        self.pin.as_deref()
    }

    /// Snapshots of one object are the same in every replay and fork, but each workbench has objects of its own.
    pub fn is_same(&self, other: &Object) -> bool {
        let apart = matches!((&self.place, &other.place), (Place::Bench(a), Place::Bench(b)) if !Arc::ptr_eq(a, b));
        self.seen == other.seen && !apart
    }

    /// The bytes that it takes.
    pub fn size(&self) -> Result<usize> {
        self.read(|state, object| state.size_of(object))
    }

    /// Whether its class is the library's, and is not watched.
    pub fn is_library(&self) -> Result<bool> {
        let class = &self.seen.class;
        self.place.read(|state| class.origin == Origin::Library && !state.area.state(class.id).watched)
    }

    /// For a `java.lang.Class`, the name of the class that it stands for.
    pub fn mirrored(&self) -> Result<Option<String>> {
        let name = |state: &State, object| state.area.class(state.mirrored(object)).binary_name();
        (&*self.seen.class.name == "java/lang/Class").then(|| self.read(name)).transpose()
    }

    pub fn contents(&self, limit: usize) -> Result<Contents> {
        self.read(|state, object| collections::contents(state, object, limit))
    }

    /// The length of an array.
    pub fn length(&self) -> Result<usize> {
        self.element_type()?;
        self.read(|state, array| state.heap.length(array))
    }

    fn element_type(&self) -> Result<Type> {
        self.seen.class.element().ok_or_else(|| Error::Type(format!("a {} is no array", self.type_name())))
    }

    /// Its class as Java source writes it.
    pub fn type_name(&self) -> String {
        descriptor::java_name(&self.seen.class.descriptor())
    }

    /// An element of an array. `index` is below its length.
    pub fn element(&self, index: usize) -> Result<Datum> {
        let ty = self.element_type()?;
        self.read(|state, array| Datum::element(state, array, ty, index))
    }

    /// Its fields, the superclass's first. A hidden one is named `Parent.x`.
    pub fn fields(&self) -> Result<Vec<Slot>> {
        self.read(|state, object| {
            let slot = |(index, (field, name)): (_, (_, String))| {
                Slot::of_field(index, field, &name, field_value(state, object, field))
            };
            named_fields(state, object).into_iter().enumerate().map(slot).collect()
        })
    }

    /// The field `x` that its class sees or, for `Parent.x`, the one that that superclass sees.
    pub fn field(&self, name: &str) -> Result<Datum> {
        self.read(|state, object| {
            let (owner, simple) = name.rsplit_once('.').map_or((None, name), |(owner, simple)| (Some(owner), simple));
            let is_below = |class: &&Arc<Class>| owner.is_some_and(|owner| !names::is_called(&class.name, owner));
            let classes = state.area.ancestry(self.seen.class.id).skip_while(is_below);
            let field = classes.flat_map(|class| instance_fields(class)).find(|field| field.name() == simple);
            field.map(|field| field_value(state, object, field)).ok_or_else(|| {
                let candidates = named_fields(state, object).into_iter().map(|(_, name)| name);
                names::unknown(&format!("{} has no field {name}", self.type_name()), name, candidates)
            })
        })?
    }

    /// The object as an argument of a call.
    pub fn to_input(&self) -> Result<Input> {
        let snapshot = || Error::Type("only a workbench's objects are live, and this one is part of a snapshot".into());
        self.pin.clone().map(Input::Object).ok_or_else(snapshot)
    }
}

fn instance_fields(class: &Class) -> impl DoubleEndedIterator<Item = &Field> {
    class.fields.iter().filter(|field| !field.is(flags::STATIC))
}

fn field_value(state: &State, object: Ref, field: &Field) -> Datum {
    Datum::of(state, field.ty, state.heap.memory.read_as(object.address() + field.offset, field.ty))
}

/// An object's fields with the names that tell them apart, the superclass's first.
pub(super) fn named_fields(state: &State, object: Ref) -> Vec<(&Field, String)> {
    let mut taken = rustc_hash::FxHashSet::default();
    let mut named = Vec::new();
    for class in state.area.ancestry(state.heap.class_of(object)) {
        for field in instance_fields(class).rev() {
            let own = field.name().to_owned();
            let short = format!("{}.{own}", names::simple_name(&class.name));
            let full = format!("{}.{own}", class.binary_name());
            named.push((field, [own, short].into_iter().find(|name| taken.insert(name.clone())).unwrap_or(full)));
        }
    }
    named.reverse();
    named
}
