//! The JVM's data types (JVMS 2.2), and how each sits in a slot and in memory.

/// A reference: the object's address in the heap, in units of eight bytes. A collection changes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug, PartialOrd, Ord)]
pub struct Ref(pub u32);

impl Ref {
    pub const NULL: Ref = Ref(0);

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// The object's first byte.
    pub fn address(self) -> usize {
        self.0 as usize * 8
    }

    pub fn non_null(self) -> Option<Ref> {
        (!self.is_null()).then_some(self)
    }
}

/// The bits of a slot. They carry no type: dataflow knows it. A `long` or `double` is whole in the
/// first of its two slots.
pub type Value = u64;

/// A Rust type that stands for a JVM type.
pub trait Scalar: Copy {
    /// Bytes in a field or an array element.
    const SIZE: usize;
    const IS_REFERENCE: bool = false;
    fn from_slot(slot: Value) -> Self;
    fn to_slot(self) -> Value;
}

macro_rules! scalars {
    ($($type:ty: $size:literal, $from:expr, $to:expr;)*) => {$(
        impl Scalar for $type {
            const SIZE: usize = $size;
            #[inline(always)]
            fn from_slot(slot: Value) -> Self { $from(slot) }
            #[inline(always)]
            fn to_slot(self) -> Value { $to(self) }
        }
    )*};
}

scalars! {
    (): 0, |_| (), |()| 0;
    bool: 1, |slot| slot & 1 != 0, Value::from;
    i8: 1, |slot| slot as i8, |value| value as i32 as u32 as Value;
    u16: 2, |slot| slot as u16, Value::from;
    i16: 2, |slot| slot as i16, |value| value as i32 as u32 as Value;
    i32: 4, |slot| slot as i32, |value| value as u32 as Value;
    u32: 4, |slot| slot as u32, Value::from;
    i64: 8, |slot| slot as i64, |value| value as Value;
    f32: 4, |slot| f32::from_bits(slot as u32), |value: f32| Value::from(value.to_bits());
    f64: 8, f64::from_bits, f64::to_bits;
}

impl Scalar for Ref {
    const SIZE: usize = 4;
    const IS_REFERENCE: bool = true;

    #[inline(always)]
    fn from_slot(slot: Value) -> Ref {
        Ref(slot as u32)
    }

    #[inline(always)]
    fn to_slot(self) -> Value {
        self.0.into()
    }
}

/// The type of a field, an array element or a result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Type {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
    Void,
    Reference,
}

/// Evaluates an expression with `$T` standing for the Rust type of a [`Type`].
#[macro_export]
macro_rules! with_type {
    ($type:expr, $T:ident => $body:expr) => {
        $crate::with_type!($type, $T => $body;
            Boolean bool, Char u16, Float f32, Double f64, Byte i8, Short i16, Int i32, Long i64, Void (),
            Reference $crate::runtime::Ref)
    };
    ($type:expr, $T:ident => $body:expr; $($name:ident $rust:ty),*) => {
        match $type {
            $($crate::runtime::Type::$name => {
                type $T = $rust;
                $body
            })*
        }
    };
}

impl Type {
    /// The primitive types, in the order of `newarray`'s codes, each with its descriptor, keyword and box.
    pub const PRIMITIVES: [(Type, &str, &str, &str); 9] = [
        (Type::Boolean, "Z", "boolean", "java/lang/Boolean"),
        (Type::Char, "C", "char", "java/lang/Character"),
        (Type::Float, "F", "float", "java/lang/Float"),
        (Type::Double, "D", "double", "java/lang/Double"),
        (Type::Byte, "B", "byte", "java/lang/Byte"),
        (Type::Short, "S", "short", "java/lang/Short"),
        (Type::Int, "I", "int", "java/lang/Integer"),
        (Type::Long, "J", "long", "java/lang/Long"),
        (Type::Void, "V", "void", "java/lang/Void"),
    ];

    /// The type that a field descriptor names.
    pub fn of(descriptor: &str) -> Type {
        descriptor.bytes().next().map_or(Type::Reference, Type::of_letter)
    }

    #[inline]
    pub fn of_letter(letter: u8) -> Type {
        Type::PRIMITIVES.iter().find(|row| row.1.as_bytes()[0] == letter).map_or(Type::Reference, |row| row.0)
    }

    /// The primitive type that the class of this name boxes.
    pub fn boxed_by(class_name: &str) -> Option<Type> {
        Type::PRIMITIVES[..8].iter().find(|row| row.3 == class_name).map(|row| row.0)
    }

    /// The descriptor of a primitive type.
    pub fn descriptor(self) -> &'static str {
        Type::PRIMITIVES[self as usize].1
    }

    /// The class that boxes a primitive type.
    pub fn box_class(self) -> &'static str {
        Type::PRIMITIVES[self as usize].3
    }

    pub fn size(self) -> usize {
        with_type!(self, T => T::SIZE)
    }

    /// The slots that a value takes.
    pub fn width(self) -> usize {
        self.size().div_ceil(4)
    }

    /// Converts a primitive value by identity or widening (JLS 5.1.2), if Java allows that.
    pub fn widen(self, value: Value, to: Type) -> Option<Value> {
        use Type::*;
        let whole = if self == Long { value as i64 } else { i64::from(value as i32) };
        match (self, to) {
            _ if self == to => Some(value),
            (Byte, Short) | (Byte | Short | Char, Int) => Some(value),
            (Byte | Short | Char | Int, Long) => Some(whole.to_slot()),
            (Byte | Short | Char | Int | Long, Float) => Some((whole as f32).to_slot()),
            (Byte | Short | Char | Int | Long, Double) => Some((whole as f64).to_slot()),
            (Float, Double) => Some(f64::from(f32::from_slot(value)).to_slot()),
            _ => None,
        }
    }
}
