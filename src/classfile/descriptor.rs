//! Field and method descriptors (JVMS 4.3), such as `[I` and `(ILjava/lang/String;)V`.
//!
//! These functions expect legal descriptors. Given other text they return nonsense, but do not panic.

/// Splits the first field descriptor off `text`.
#[inline]
pub(super) fn split_first(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let dimensions = bytes.iter().position(|&byte| byte != b'[')?;
    let last = match bytes[dimensions] {
        b')' => return None,
        b'L' => bytes.iter().position(|&byte| byte == b';')?,
        _ => dimensions,
    };
    text.split_at_checked(last + 1)
}

/// The field descriptors of a method's parameters.
#[inline]
pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = method.get(1..).unwrap_or("");
    std::iter::from_fn(move || {
        let parameter;
        (parameter, rest) = split_first(rest)?;
        Some(parameter)
    })
}

/// The field descriptor of a method's result, or `V`.
pub fn return_type(method: &str) -> &str {
    // A class name may contain `)`, so searching for it would be wrong.
    method.get(parameters(method).map(str::len).sum::<usize>() + 2..).unwrap_or("")
}

/// How many slots, or words of the operand stack, a value of this type takes.
#[inline]
pub fn width(field: &str) -> u16 {
    match field.as_bytes() {
        b"V" => 0,
        b"J" | b"D" => 2,
        _ => 1,
    }
}

/// How many slots a method's parameters take, without `this`.
pub fn parameter_slots(method: &str) -> u16 {
    parameters(method).map(width).fold(0, u16::saturating_add)
}

/// The type as Java source writes it, such as `int[]` or `java.lang.String`.
pub fn java_name(field: &str) -> String {
    let element = field.trim_start_matches('[');
    let name = match element {
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "Z" => "boolean",
        "V" => "void",
        _ => class_name(element).unwrap_or(element),
    };
    name.replace('/', ".") + &"[]".repeat(field.len() - element.len())
}

/// The name that a `Class` entry has for this type: `java/lang/String` or `[I`. A primitive type has none.
pub fn class_name(field: &str) -> Option<&str> {
    if field.starts_with('[') { Some(field) } else { field.strip_prefix('L')?.strip_suffix(';') }
}

/// The field descriptor of the class or array type that a `Class` entry names.
pub fn of_class(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
}
