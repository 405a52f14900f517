//! The text of constant-pool entries.

use std::fmt::LowerExp;
use std::str::FromStr;

use super::printer::{Printed, Printer, commented};
use crate::classfile::{ClassFile, Constant, ConstantPool};

/// The kinds of method handle (JVMS 5.4.3.5), from 1, without their `REF_`.
pub const REFERENCE_KINDS: [&str; 9] = [
    "getField",
    "getStatic",
    "putField",
    "putStatic",
    "invokeVirtual",
    "invokeStatic",
    "invokeSpecial",
    "newInvokeSpecial",
    "invokeInterface",
];

pub fn reference_kind(kind: u8) -> &'static str {
    REFERENCE_KINDS.get(usize::from(kind).wrapping_sub(1)).unwrap_or(&"?")
}

/// A `float` or a `double` as Java's `toString` writes it.
pub fn java_number<T: Copy + PartialEq + LowerExp + FromStr>(value: T) -> String {
    let shortest = format!("{value:e}");
    let Some((digits, _)) = shortest.split_once('e') else { return shortest.replace("inf", "Infinity") };
    // Java takes at least two digits, and of those that identify the value, the nearest: 4.9E-324, not 5E-324.
    let decimals = digits.bytes().filter(u8::is_ascii_digit).count().max(2) - 1;
    let nearest = format!("{value:.decimals$e}");
    let text = if nearest.parse().is_ok_and(|back: T| back == value) { &nearest } else { &shortest };
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    let (padded, point, suffix) = match exponent.parse::<isize>().unwrap_or(0) {
        exponent @ -3..0 => ("0".repeat(exponent.unsigned_abs()) + &digits, 1, String::new()),
        exponent @ 0..7 => (format!("{digits:0<7}"), exponent as usize + 1, String::new()),
        exponent => (digits, 1, format!("E{exponent}")),
    };
    let (whole, fraction) = padded.split_at(point);
    format!("{sign}{whole}.{:0<1}{suffix}", fraction.trim_end_matches('0'))
}

/// Quotes a name that is not made of Java identifiers.
fn name(text: &str) -> String {
    let is_part = |char: char| char.is_alphanumeric() || matches!(char, '_' | '$');
    let is_identifier = |part: &str| part.starts_with(|first: char| !first.is_numeric()) && part.chars().all(is_part);
    if text.split('/').all(is_identifier) {
        return text.to_owned();
    }
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t"))
}

fn escaped(chars: Vec<u16>) -> String {
    let mut text = String::new();
    for char in char::decode_utf16(chars).map(|decoded| decoded.unwrap_or('?')) {
        match char {
            '\t' | '\n' | '\r' | '"' | '\'' | '\\' => text.extend(char.escape_default()),
            '\u{8}' => text += "\\b",
            '\u{c}' => text += "\\f",
            _ if char.is_control() => text += &format!("\\u{:04x}", u32::from(char)),
            _ => text.push(char),
        }
    }
    text
}

fn name_and_type((member, descriptor): (&str, &str)) -> String {
    format!("{}:{descriptor}", name(member))
}

fn member(pool: &ConstantPool, index: u16) -> String {
    let member = pool.member(index);
    format!("{}.{}", name(member.class_name), name_and_type((member.name, member.descriptor)))
}

/// An entry with its links followed, such as `java/lang/Object."<init>":()V`.
pub fn constant(pool: &ConstantPool, index: u16) -> String {
    use Constant::*;
    match *pool.get(index).unwrap_or(&Unusable) {
        Unusable => format!("#{index}"),
        Utf8(_) => escaped(pool.utf16(index)),
        Integer(value) => value.to_string(),
        Float(value) => java_number(value) + "f",
        Long(value) => format!("{value}l"),
        Double(value) => java_number(value) + "d",
        Class(text) | Module(text) | Package(text) => name(pool.utf8(text)),
        String(text) => escaped(pool.utf16(text)),
        Fieldref(..) | Methodref(..) | InterfaceMethodref(..) => member(pool, index),
        NameAndType(..) => name_and_type(pool.name_and_type(index)),
        MethodHandle(kind, target) => format!("REF_{} {}", reference_kind(kind), member(pool, target)),
        MethodType(descriptor) => pool.utf8(descriptor).to_owned(),
        Dynamic(bootstrap, rest) | InvokeDynamic(bootstrap, rest) => {
            format!("#{bootstrap}:{}", name_and_type(pool.name_and_type(rest)))
        }
    }
}

/// An entry after a word for its kind, as in the comment on an instruction. The file's own class goes unnamed.
pub(super) fn with_kind(file: &ClassFile, index: u16) -> String {
    use Constant::*;
    let entry = file.pool.get(index).unwrap_or(&Unusable);
    let shown = match *entry {
        Fieldref(class, rest) | Methodref(class, rest) | InterfaceMethodref(class, rest)
            if class == file.this_class =>
        {
            rest
        }
        _ => index,
    };
    let kind = match entry {
        Integer(_) => "int",
        Float(_) => "float",
        Long(_) => "long",
        Double(_) => "double",
        Class(_) => "class",
        other => other.kind().trim_end_matches("ref"),
    };
    format!("{kind} {}", constant(&file.pool, shown))
}

impl Printer<'_> {
    pub(super) fn constant_pool(&mut self) -> Printed {
        use Constant::*;
        let pool = &self.file.pool;
        let width = pool.len().to_string().len() + 1;
        for (index, entry) in pool.iter() {
            let start = format!("{:>width$} = {:<18}", format!("#{index}"), entry.kind());
            let text = constant(pool, index);
            self.line(match entry {
                Unusable | Utf8(_) | Integer(_) | Float(_) | Long(_) | Double(_) => format!("{start} {text}"),
                Class(link) | String(link) | Module(link) | Package(link) => {
                    commented(format!("{start} #{link}"), text)
                }
                MethodType(link) => commented(format!("{start} #{link}"), format!(" {text}")),
                Fieldref(a, b) | Methodref(a, b) | InterfaceMethodref(a, b) => {
                    commented(format!("{start} #{a}.#{b}"), text)
                }
                NameAndType(a, b) | Dynamic(a, b) | InvokeDynamic(a, b) => {
                    commented(format!("{start} #{a}:#{b}"), text)
                }
                MethodHandle(kind, link) => commented(format!("{start} {kind}:#{link}"), text),
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::java_number;

    #[test]
    fn numbers_read_as_in_java() {
        let doubles = [0.0, -0.0, 100.0, 1e7, 9999999.5, 0.001, 0.00025, 5e-324, 2e23, f64::NAN, f64::NEG_INFINITY];
        let texts = "0.0 -0.0 100.0 1.0E7 9999999.5 0.001 2.5E-4 4.9E-324 2.0E23 NaN -Infinity";
        assert_eq!(doubles.map(java_number).join(" "), texts);
        assert_eq!([0.1f32, 1e-45, f32::MAX].map(java_number).join(" "), "0.1 1.4E-45 3.4028235E38");
    }
}
