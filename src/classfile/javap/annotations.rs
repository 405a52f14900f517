//! The text of annotations: each comes once as indices, and once with the indices followed.

use super::printer::{Printed, Printer};
use super::{constant, signature};
use crate::classfile::{Annotation, Constant, ElementValue, FormatError, Reader};

fn indices(annotation: &Annotation) -> String {
    let elements = annotation.elements.iter().map(|(name, value)| format!("#{name}={}", value_indices(value)));
    format!("#{}({})", annotation.descriptor, elements.collect::<Vec<_>>().join(","))
}

fn value_indices(value: &ElementValue) -> String {
    match value {
        ElementValue::Constant(tag, index) => format!("{tag}#{index}"),
        ElementValue::Enum { descriptor, name } => format!("e#{descriptor}.#{name}"),
        ElementValue::Class(index) => format!("c#{index}"),
        ElementValue::Annotation(annotation) => format!("@{}", indices(annotation)),
        ElementValue::Array(values) => format!("[{}]", values.iter().map(value_indices).collect::<Vec<_>>().join(",")),
    }
}

/// Reads where a type annotation is (JVMS 4.7.20.1).
fn target(body: &mut Reader) -> Result<String, FormatError> {
    let kind = body.u1()?;
    let (name, fields): (_, &[(&str, usize)]) = match kind {
        0x00 => ("CLASS_TYPE_PARAMETER", &[("param_index", 1)]),
        0x01 => ("METHOD_TYPE_PARAMETER", &[("param_index", 1)]),
        0x10 => ("CLASS_EXTENDS", &[("type_index", 2)]),
        0x11 => ("CLASS_TYPE_PARAMETER_BOUND", &[("param_index", 1), ("bound_index", 1)]),
        0x12 => ("METHOD_TYPE_PARAMETER_BOUND", &[("param_index", 1), ("bound_index", 1)]),
        0x13 => ("FIELD", &[]),
        0x14 => ("METHOD_RETURN", &[]),
        0x15 => ("METHOD_RECEIVER", &[]),
        0x16 => ("METHOD_FORMAL_PARAMETER", &[("param_index", 1)]),
        0x17 => ("THROWS", &[("type_index", 2)]),
        0x40 | 0x41 => {
            let name = if kind == 0x40 { "LOCAL_VARIABLE" } else { "RESOURCE_VARIABLE" };
            let ranges =
                body.table(|row| Ok(format!("start_pc={}, length={}, index={}", row.u2()?, row.u2()?, row.u2()?)))?;
            return Ok(format!("{name}, {{{}}}", ranges.join("; ")));
        }
        0x42 => ("EXCEPTION_PARAMETER", &[("exception_index", 2)]),
        0x43 => ("INSTANCEOF", &[("offset", 2)]),
        0x44 => ("NEW", &[("offset", 2)]),
        0x45 => ("CONSTRUCTOR_REFERENCE", &[("offset", 2)]),
        0x46 => ("METHOD_REFERENCE", &[("offset", 2)]),
        0x47 => ("CAST", &[("offset", 2), ("type_index", 1)]),
        0x48 => ("CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT", &[("offset", 2), ("type_index", 1)]),
        0x49 => ("METHOD_INVOCATION_TYPE_ARGUMENT", &[("offset", 2), ("type_index", 1)]),
        0x4a => ("CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT", &[("offset", 2), ("type_index", 1)]),
        0x4b => ("METHOD_REFERENCE_TYPE_ARGUMENT", &[("offset", 2), ("type_index", 1)]),
        _ => return Err(FormatError::Malformed(format!("Unknown annotation target {kind:#x}"))),
    };
    let mut text = name.to_owned();
    for &(field, size) in fields {
        text += &format!(", {field}={}", if size == 1 { body.u1()?.into() } else { body.u2()? });
    }
    Ok(text)
}

/// Reads which part of the type is annotated (JVMS 4.7.20.2).
fn type_path(body: &mut Reader) -> Result<String, FormatError> {
    let steps = (0..body.u1()?).map(|_| {
        Ok(match body.array()? {
            [0, _] => "ARRAY".to_owned(),
            [1, _] => "INNER_TYPE".to_owned(),
            [2, _] => "WILDCARD".to_owned(),
            [_, argument] => format!("TYPE_ARGUMENT({argument})"),
        })
    });
    let steps = steps.collect::<Result<Vec<_>, FormatError>>()?;
    Ok(if steps.is_empty() { String::new() } else { format!(", location=[{}]", steps.join(", ")) })
}

/// Reads all that a type annotation has before the annotation itself, and puts it in words.
pub fn annotated_type(body: &mut Reader) -> Result<String, FormatError> {
    Ok(target(body)? + &type_path(body)?)
}

impl Printer<'_> {
    pub(super) fn annotations(&mut self, annotations: &[Annotation]) -> Printed {
        annotations.iter().enumerate().try_for_each(|(number, annotation)| self.annotation(number, annotation, ""))
    }

    pub(super) fn parameter_annotations(&mut self, body: &mut Reader) -> Printed {
        for (number, annotations) in Annotation::read_parameters(body)?.iter().enumerate() {
            self.section(format_args!("parameter {number}:"), |out| out.annotations(annotations))?;
        }
        Ok(())
    }

    pub(super) fn type_annotations(&mut self, body: &mut Reader) -> Printed {
        for number in 0..body.u2()? {
            let place = format!(": {}", annotated_type(body)?);
            self.annotation(number.into(), &Annotation::read(body)?, &place)?;
        }
        Ok(())
    }

    pub(super) fn annotation_default(&mut self, value: &ElementValue) -> Printed {
        self.section(format_args!("default_value: {}", value_indices(value)), |out| out.element("", value))
    }

    fn annotation(&mut self, number: usize, annotation: &Annotation, place: &str) -> Printed {
        self.section(format_args!("{number}: {}{place}", indices(annotation)), |out| {
            let mut line = String::new();
            out.resolved(&mut line, annotation)?;
            out.line(line)
        })
    }

    fn element(&mut self, start: &str, value: &ElementValue) -> Printed {
        let mut line = start.to_owned();
        self.resolved_value(&mut line, value)?;
        self.line(line)
    }

    /// Continues `line`, and leaves the unfinished last line in it.
    fn resolved(&mut self, line: &mut String, annotation: &Annotation) -> Printed {
        let pool = &self.file.pool;
        *line += &signature::field(pool.utf8(annotation.descriptor)).unwrap_or_default();
        if annotation.elements.is_empty() {
            return Ok(());
        }
        self.section(std::mem::replace(line, ")".to_owned()) + "(", |out| {
            annotation.elements.iter().try_for_each(|(name, value)| out.element(&(constant(pool, *name) + "="), value))
        })
    }

    fn resolved_value(&mut self, line: &mut String, value: &ElementValue) -> Printed {
        let pool = &self.file.pool;
        match *value {
            ElementValue::Constant(tag, index) => {
                *line += &match (tag, pool.get(index)) {
                    ('B', _) => format!("(byte) {}", constant(pool, index)),
                    ('S', _) => format!("(short) {}", constant(pool, index)),
                    ('C', Some(&Constant::Integer(code))) => {
                        format!("'{}'", char::from_u32(code as u32).unwrap_or('?'))
                    }
                    ('Z', Some(&Constant::Integer(truth))) => (truth != 0).to_string(),
                    ('s', _) => format!("\"{}\"", constant(pool, index)),
                    _ => constant(pool, index),
                }
            }
            ElementValue::Enum { descriptor, name } => {
                *line += &format!("{}.{}", constant(pool, descriptor), constant(pool, name));
            }
            ElementValue::Class(index) => *line += &format!("class {}", constant(pool, index)),
            ElementValue::Annotation(ref annotation) => {
                line.push('@');
                self.resolved(line, annotation)?;
            }
            ElementValue::Array(ref values) => {
                line.push('[');
                for (number, value) in values.iter().enumerate() {
                    line.extend((number > 0).then_some(','));
                    self.resolved_value(line, value)?;
                    self.make_room(line.len())?;
                }
                line.push(']');
            }
        }
        Ok(())
    }
}
