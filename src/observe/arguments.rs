//! From the host's values to a method's arguments, and from those to the overload that suits them best.
//!
//! Converting has two stages. [`plan`] checks a value against a descriptor and changes nothing; [`Plan::build`] then
//! makes the objects.

use std::sync::Arc;

use super::workbench::Pin;
use super::{Error, Result, Workbench, names};
use crate::classfile::{descriptor, flags};
use crate::runtime::{self, Argument, ClassId, Handle, LoaderId, Method, Ref, Scalar, State, Type, Value};

const OBJECT: &str = "Ljava/lang/Object;";
/// The supertypes of each kind of object that a value can become, nearest first.
const STRING: [&str; 5] =
    ["Ljava/lang/String;", "Ljava/lang/CharSequence;", "Ljava/lang/Comparable;", "Ljava/io/Serializable;", OBJECT];
const BOX: [&str; 4] = ["Ljava/lang/Number;", "Ljava/lang/Comparable;", "Ljava/io/Serializable;", OBJECT];
const LIST: [&str; 6] = [
    "Ljava/util/ArrayList;",
    "Ljava/util/List;",
    "Ljava/util/SequencedCollection;",
    "Ljava/util/Collection;",
    "Ljava/lang/Iterable;",
    OBJECT,
];

/// How far a conversion strays from a value's natural type. As in Java, widening comes before boxing, and both before
/// variable arity.
type Cost = usize;
const BOXING: Cost = 10;
const SUPERTYPE: Cost = 20;
const VARIABLE_ARITY: Cost = 1000;

/// A value of the host.
#[derive(Clone)]
pub enum Input {
    Null,
    Boolean(bool),
    Integer(i128),
    Real(f64),
    Text(Vec<u16>),
    Bytes(Vec<u8>),
    List(Vec<Input>),
    Object(Arc<Pin>),
}

/// A value that is ready to be made.
pub enum Plan {
    Primitive(Value),
    /// The default handle holds null.
    Held(Handle),
    Boxed(Type, Value),
    Text(Vec<u16>),
    Bytes(Vec<u8>),
    /// An array with this descriptor.
    Array(String, Vec<Plan>),
    List(Vec<Plan>),
}

impl Input {
    /// Fails if it holds an object that is not of `bench`.
    pub(super) fn check_home(&self, bench: Option<&Workbench>) -> Result<()> {
        match self {
            Input::Object(pin) if !bench.is_some_and(|bench| bench.owns(pin)) => {
                Err(Error::Type("a workbench's object can be passed only to calls on that workbench".into()))
            }
            Input::List(items) => items.iter().try_for_each(|item| item.check_home(bench)),
            _ => Ok(()),
        }
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Input::Null => "None".into(),
            Input::Boolean(value) => if *value { "True" } else { "False" }.into(),
            Input::Integer(value) => value.to_string(),
            Input::Real(value) => format!("{value:?}"),
            Input::Text(text) if text.len() <= 40 => format!("{:?}", String::from_utf16_lossy(text)),
            Input::Text(_) => "a string".into(),
            Input::Bytes(_) => "bytes".into(),
            Input::List(_) => "a list".into(),
            Input::Object(pin) => format!("a {}", descriptor::java_name(&pin.class.descriptor())),
        }
    }
}

/// How `input` becomes a value of the type with the descriptor `ty`.
pub fn plan(state: &State, input: &Input, ty: &str) -> Result<(Plan, Cost)> {
    let rank = |supertypes: &[&str]| supertypes.iter().position(|it| *it == ty);
    let all = |items: &[Input], ty: &str| -> Result<(Vec<Plan>, Cost)> {
        let plans = items.iter().map(|item| plan(state, item, ty)).collect::<Result<Vec<_>>>()?;
        let cost = plans.iter().map(|it| it.1).max().unwrap_or(0);
        Ok((plans.into_iter().map(|it| it.0).collect(), cost))
    };
    if Type::of(ty) != Type::Reference {
        return primitive(input, Type::of(ty)).map(|(bits, cost)| (Plan::Primitive(bits), cost));
    }
    let planned = match (input, descriptor::class_name(ty).and_then(Type::boxed_by)) {
        (Input::Null, _) => Some((Plan::Held(Handle::default()), if ty == OBJECT { SUPERTYPE } else { 0 })),
        (Input::Object(pin), _) => distance(state, pin.class.id, ty).map(|cost| (Plan::Held(pin.handle), cost)),
        (_, Some(boxed)) => {
            Some(primitive(input, boxed).map(|(bits, cost)| (Plan::Boxed(boxed, bits), BOXING + cost))?)
        }
        (Input::Text(text), _) if ty == "[C" => {
            let units = text.iter().map(|&unit| Plan::Primitive(unit.into())).collect();
            Some((Plan::Array(ty.to_owned(), units), BOXING))
        }
        (Input::Text(text), _) => rank(&STRING).map(|cost| (Plan::Text(text.clone()), cost)),
        (Input::Bytes(bytes), _) => rank(&["[B", OBJECT]).map(|cost| (Plan::Bytes(bytes.clone()), cost)),
        (Input::List(items), _) => match (ty.strip_prefix('['), rank(&LIST)) {
            (Some(element), _) => {
                Some(all(items, element).map(|(plans, cost)| (Plan::Array(ty.to_owned(), plans), cost))?)
            }
            (_, Some(cost)) => Some((Plan::List(all(items, OBJECT)?.0), SUPERTYPE + cost)),
            _ => None,
        },
        (Input::Boolean(_), _) if ty == BOX[0] => None,
        (Input::Boolean(_) | Input::Integer(_) | Input::Real(_), _) => {
            let boxed = match *input {
                Input::Boolean(_) => Type::Boolean,
                Input::Integer(value) if i32::try_from(value).is_ok() => Type::Int,
                Input::Integer(_) => Type::Long,
                _ => Type::Double,
            };
            let bits = rank(&BOX).map(|cost| primitive(input, boxed).map(|(bits, _)| (bits, cost))).transpose()?;
            bits.map(|(bits, cost)| (Plan::Boxed(boxed, bits), SUPERTYPE + cost))
        }
    };
    planned.ok_or_else(|| mismatch(input, ty))
}

fn mismatch(input: &Input, ty: &str) -> Error {
    Error::Type(format!("{} is no {}", input.describe(), descriptor::java_name(ty)))
}

fn primitive(input: &Input, ty: Type) -> Result<(Value, Cost)> {
    fn whole<T: TryFrom<i128> + Scalar>(value: i128) -> Option<Value> {
        T::try_from(value).ok().map(T::to_slot)
    }
    let (bits, cost) = match (input, ty) {
        (Input::Boolean(value), Type::Boolean) => (Some(value.to_slot()), 0),
        (&Input::Integer(value), Type::Int) => (whole::<i32>(value), 0),
        (&Input::Integer(value), Type::Long) => (whole::<i64>(value), 1),
        (&Input::Integer(value), Type::Double) => {
            ((value as f64 as i128 == value).then(|| (value as f64).to_slot()), 2)
        }
        (&Input::Integer(value), Type::Float) => ((value as f32 as i128 == value).then(|| (value as f32).to_slot()), 3),
        (&Input::Integer(value), Type::Short) => (whole::<i16>(value), 4),
        (&Input::Integer(value), Type::Byte) => (whole::<i8>(value), 5),
        (&Input::Integer(value), Type::Char) => (whole::<u16>(value), 6),
        (Input::Real(value), Type::Double) => (Some(value.to_slot()), 0),
        // Like a literal in Java, it is rounded, but may become neither infinite nor zero.
        (&Input::Real(value), Type::Float) => {
            let rounded = value as f32;
            let fits = rounded.is_finite() == value.is_finite() && (rounded == 0.0) == (value == 0.0);
            (fits.then(|| rounded.to_slot()), 1)
        }
        (Input::Text(text), Type::Char) if text.len() == 1 => (Some(text[0].to_slot()), 5),
        _ => return Err(mismatch(input, ty.descriptor())),
    };
    let misfit = || {
        Error::Range(format!(
            "{} does not fit in the type {}",
            input.describe(),
            descriptor::java_name(ty.descriptor())
        ))
    };
    Ok((bits.ok_or_else(misfit)?, cost))
}

/// How far above `class` the type with the descriptor `ty` is, if it is a supertype. It may not be loaded yet.
fn distance(state: &State, class: ClassId, ty: &str) -> Option<Cost> {
    let area = &state.area;
    if let (Some(component), Some(wanted)) = (area.class(class).component(), ty.strip_prefix('[')) {
        return distance(state, component, wanted);
    }
    let interfaces = area.class(class).all_interfaces.iter().rev().map(|&id| area.class(id));
    let (object, classes): (Vec<_>, Vec<_>) = area.ancestry(class).partition(|it| it.id == ClassId::OBJECT);
    classes.into_iter().chain(interfaces).chain(object).position(|it| it.descriptor() == ty)
}

/// The arguments of a call of `method`, without the receiver.
fn plan_call(state: &State, method: &Method, inputs: &[Input]) -> Result<(Vec<Plan>, Cost)> {
    let parameters: Vec<_> = descriptor::parameters(method.descriptor()).collect();
    let name = names::method_name(method.file(), method.index.into());
    let fixed = |inputs: &[Input]| {
        if inputs.len() != parameters.len() {
            let types = parameters.iter().map(|ty| descriptor::java_name(ty)).collect::<Vec<_>>().join(", ");
            let arguments = if parameters.len() == 1 { "argument" } else { "arguments" };
            return Err(Error::Type(format!(
                "{name} takes {} {arguments} ({types}), not {}",
                parameters.len(),
                inputs.len()
            )));
        }
        let (mut plans, mut total) = (Vec::new(), 0);
        for (number, (input, ty)) in (1..).zip(inputs.iter().zip(&parameters)) {
            let (plan, cost) = plan(state, input, ty).map_err(|error| match error {
                Error::Type(text) => Error::Type(format!("argument {number} of {name}: {text}")),
                Error::Range(text) => Error::Range(format!("argument {number} of {name}: {text}")),
                other => other,
            })?;
            plans.push(plan);
            total += cost;
        }
        Ok((plans, total))
    };
    fixed(inputs).or_else(|error| {
        let leading =
            parameters.len().checked_sub(1).filter(|&count| method.is(flags::VARARGS) && count <= inputs.len());
        let (leading, rest) = inputs.split_at(leading.ok_or(error)?);
        fixed(&[leading, &[Input::List(rest.to_vec())]].concat()).map(|(plans, cost)| (plans, cost + VARIABLE_ARITY))
    })
}

/// Whether `method` can be given this many arguments.
pub fn takes(method: &Method, count: usize) -> bool {
    let parameters = descriptor::parameters(method.descriptor()).count();
    count == parameters || method.is(flags::VARARGS) && count + 1 >= parameters
}

/// The one of `methods`, all called `written`, that suits `inputs` best, and its arguments.
pub fn choose<'a>(
    state: &State,
    written: &str,
    methods: &[&'a Method],
    inputs: &[Input],
) -> Result<(&'a Method, Vec<Plan>)> {
    let name =
        |method: &Method| format!("{}.{}{}", names::dotted(method.file().name()), method.name(), method.descriptor());
    let right_count: Vec<_> = methods.iter().copied().filter(|method| takes(method, inputs.len())).collect();
    if let ([only], _) | (_, [only]) = (methods, &right_count[..]) {
        return plan_call(state, only, inputs).map(|(plans, _)| (*only, plans));
    }
    let mut fitting: Vec<_> =
        right_count.iter().filter_map(|&it| Some((it, plan_call(state, it, inputs).ok()?))).collect();
    let best = fitting.iter().map(|(_, (_, cost))| *cost).min();
    fitting.retain(|(_, (_, cost))| Some(*cost) == best);
    if fitting.len() > 1 {
        return Err(names::overloaded(written, fitting.iter().map(|it| name(it.0))));
    }
    fitting.pop().map(|(method, (plans, _))| (method, plans)).ok_or_else(|| {
        let given = inputs.iter().map(Input::describe).collect::<Vec<_>>().join(", ");
        let candidates = methods.iter().map(|method| name(method)).collect::<Vec<_>>().join(", ");
        Error::Type(format!("no {written} takes ({given}); the candidates are {candidates}"))
    })
}

/// One argument for each slot of the parameters in `method`, a descriptor.
pub fn build_call(state: &mut State, method: &str, plans: &[Plan]) -> Result<Vec<Argument>> {
    let mut slots = Vec::new();
    for (plan, ty) in plans.iter().zip(descriptor::parameters(method)) {
        let bits = plan.build(state)?;
        match Type::of(ty) {
            Type::Reference => slots.push(Argument::Object(Ref::from_slot(bits))),
            ty => slots.extend(std::iter::repeat_n(Argument::Primitive(bits), ty.width())),
        }
    }
    Ok(slots)
}

impl Plan {
    /// About the bytes that it takes.
    pub fn size(&self) -> usize {
        size_of::<Plan>()
            + match self {
                Plan::Text(text) => size_of_val(&text[..]),
                Plan::Bytes(bytes) => bytes.len(),
                Plan::Array(_, items) | Plan::List(items) => items.iter().map(Plan::size).sum(),
                _ => 0,
            }
    }

    /// Makes the value. Nothing is collected meanwhile.
    pub fn build(&self, state: &mut State) -> Result<Value> {
        let missing = |ty: &str| Error::Load(format!("cannot load the class of {}", descriptor::java_name(ty)));
        let object = match self {
            Plan::Primitive(bits) => return Ok(*bits),
            Plan::Held(handle) => state.heap.held(*handle),
            Plan::Boxed(ty, bits) => boxed(state, *ty, *bits).map_err(|_| missing(ty.descriptor()))?,
            Plan::Text(text) => state.new_utf16_string(text),
            Plan::Bytes(bytes) => state.new_bytes(bytes),
            Plan::Array(ty, items) => {
                let class = state.load(LoaderId::APP, ty).map_err(|_| missing(ty))?;
                array(state, class, items)?
            }
            Plan::List(items) => {
                let class = state.library_class("java/util/ArrayList").map_err(|_| missing(LIST[0]))?;
                let (list, elements) = (state.new_object(class), array(state, ClassId::array(Type::Reference), items)?);
                state.set_field(list, "elementData", elements);
                state.set_field(list, "size", items.len() as i32);
                list
            }
        };
        Ok(object.to_slot())
    }
}

fn array(state: &mut State, class: ClassId, items: &[Plan]) -> Result<Ref> {
    let (array, ty) = (state.new_array(class, items.len()), state.area.class(class).element().expect("an array class"));
    for (index, item) in items.iter().enumerate() {
        let bits = item.build(state)?;
        state.heap.memory.write_as(array.address() + runtime::ELEMENTS + index * ty.size(), ty, bits);
    }
    Ok(array)
}

/// What `valueOf` gives: small values share their boxes (JLS 5.1.7), and a program may rely on that.
fn boxed(state: &mut State, ty: Type, bits: Value) -> runtime::Result<Ref> {
    let (name, value) = (ty.box_class(), if ty == Type::Long { bits as i64 } else { i64::from(bits as i32) });
    let shared = match ty {
        Type::Float | Type::Double => Ref::NULL,
        Type::Boolean => {
            let class = state.library_class(name)?;
            state.static_field(class, if value == 0 { "FALSE" } else { "TRUE" })
        }
        _ => {
            let class = state.library_class(&format!("{name}${}Cache", names::simple_name(name)))?;
            let (cache, first) = (state.static_field(class, "cache"), if ty == Type::Char { 0 } else { -128 });
            let index = usize::try_from(value.saturating_sub(first)).ok().filter(|&it| it < state.heap.length(cache));
            index.map_or(Ref::NULL, |index| state.heap.element(cache, index))
        }
    };
    shared.non_null().map_or_else(|| state.new_box(ty, bits), Ok)
}
