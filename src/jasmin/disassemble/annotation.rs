//! Annotations as `.annotation` blocks.

use super::operand::name;
use super::{Disassembler, Written};
use crate::classfile::javap::annotated_type;
use crate::classfile::{Annotation, ElementValue, FormatError, Reader};

impl Disassembler<'_> {
    /// Writes the attribute if it is one of those that hold annotations, and says whether it was.
    pub(super) fn annotations(
        &mut self,
        depth: usize,
        attribute: &str,
        body: &mut Reader,
    ) -> Result<bool, FormatError> {
        let visibility = if attribute.starts_with("RuntimeVisible") { "visible" } else { "invisible" };
        let placed = match attribute {
            "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => {
                vec![(visibility.to_owned(), body.table(Annotation::read)?)]
            }
            "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => (1..)
                .map(|number| format!("{visibility}param {number}"))
                .zip(Annotation::read_parameters(body)?)
                .collect(),
            "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => body.table(|body| {
                let mut start = body.clone();
                annotated_type(body)?;
                let bytes = start.take(body.position() - start.position())?;
                let numbers: String = bytes.iter().map(|byte| format!(" {byte:#04x}")).collect();
                Ok((format!("{visibility}type{numbers}"), vec![Annotation::read(body)?]))
            })?,
            "AnnotationDefault" => {
                self.line(depth, ".annotation default")?;
                self.element(depth + 1, "", &ElementValue::read(body)?)?;
                return self.line(depth, ".end annotation").map(|()| true);
            }
            _ => return Ok(false),
        };
        for (place, annotations) in &placed {
            for annotation in annotations {
                self.line(depth, format_args!(".annotation {place} {}", self.utf8_name(annotation.descriptor)))?;
                self.elements(depth, annotation)?;
            }
        }
        Ok(true)
    }

    fn utf8_name(&self, index: u16) -> String {
        name(self.file.pool.utf8(index))
    }

    fn elements(&mut self, depth: usize, annotation: &Annotation) -> Written {
        for (element, value) in &annotation.elements {
            self.element(depth + 1, &(self.utf8_name(*element) + " "), value)?;
        }
        self.line(depth, ".end annotation")
    }

    fn element(&mut self, depth: usize, start: &str, value: &ElementValue) -> Written {
        let (bracket, values) = match value {
            ElementValue::Array(values) => ("[", &values[..]),
            single => ("", std::slice::from_ref(single)),
        };
        let tag = match values.first() {
            Some(ElementValue::Constant(tag, _)) => tag.to_string(),
            Some(ElementValue::Enum { descriptor, .. }) => format!("e {}", self.utf8_name(*descriptor)),
            Some(ElementValue::Annotation(nested)) => format!("@ {}", self.utf8_name(nested.descriptor)),
            Some(ElementValue::Class(_)) => "c".to_owned(),
            // The file does not say what an empty array is of, and any tag gives the same bytes.
            Some(ElementValue::Array(_)) | None => "s".to_owned(),
        };
        self.line(depth, format_args!("{start}{bracket}{tag} ="))?;
        for (number, value) in values.iter().enumerate() {
            match *value {
                ElementValue::Constant('s', text) => self.put(format_args!(" {}", self.string(text)))?,
                ElementValue::Constant(_, index) => self.put(' ').and_then(|()| self.constant(index, 0))?,
                ElementValue::Enum { name, .. } | ElementValue::Class(name) => {
                    self.put(format_args!(" {}", self.utf8_name(name)))?
                }
                ElementValue::Annotation(ref nested) => {
                    if number == 0 { self.put(" .annotation") } else { self.line(depth, ".annotation") }?;
                    self.elements(depth, nested)?;
                }
                ElementValue::Array(_) => {
                    return Err(FormatError::Malformed("an annotation has an array of arrays".into()));
                }
            }
        }
        Ok(())
    }
}
