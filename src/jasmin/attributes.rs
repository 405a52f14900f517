//! The directives that a class, a field and a method have in common.

use super::annotation::Place;
use super::class::Unit;
use super::fault::Parsed;
use super::operand::Target;
use super::statement::{Statement, Statements};
use crate::classfile::{AttributeWriter, PoolWriter, flags, u2s};

/// How many bytes `.attribute` may read for one text.
const MOST_ATTACHED: usize = 16 << 20;

/// The attributes of one class, member or method body.
#[derive(Default)]
pub(super) struct Attributes {
    writer: AttributeWriter,
    /// For visible and for invisible annotations: those of each parameter.
    parameter_annotations: [Vec<Vec<Vec<u8>>>; 2],
    /// The name and the flags of each `.parameter`.
    parameters: Vec<[u16; 2]>,
}

impl Attributes {
    pub fn add(&mut self, pool: &mut PoolWriter, name: &str, body: Vec<u8>) {
        self.writer.add(pool.utf8(name), body);
    }

    /// Adds an attribute that is the index of one text.
    pub fn add_text(&mut self, pool: &mut PoolWriter, name: &str, text: &str) {
        let index = pool.utf8(text);
        self.add(pool, name, u2s(&[index]));
    }

    pub fn add_row(&mut self, pool: &mut PoolWriter, table: &str, row: &[u16]) {
        self.add_rows(pool, table, 1, &u2s(row));
    }

    pub fn add_rows(&mut self, pool: &mut PoolWriter, table: &str, count: usize, rows: &[u8]) {
        self.writer.add_rows(pool.utf8(table), count, rows);
    }

    /// Reads the rest of a statement if its directive is one of the common ones, and says whether it was.
    pub fn read<'a>(
        &mut self,
        target: &mut Target,
        statement: &mut Statement<'a>,
        statements: &mut Statements<'a>,
        unit: &mut Unit,
    ) -> Parsed<bool> {
        let pool = &mut target.class.pool;
        match statement.last().text {
            ".signature" => self.add_text(pool, "Signature", &statement.text("a signature")?),
            ".deprecated" => self.add(pool, "Deprecated", Vec::new()),
            ".attribute" => {
                let (name, file) = (statement.text("a name")?, statement.text("a file name")?);
                let missing =
                    || statement.last().fault(format_args!("the program has no file {file}; load its folder"));
                let bytes = (unit.attachments)(&file).ok_or_else(missing)?;
                unit.attached += bytes.len();
                if unit.attached > MOST_ATTACHED {
                    return Err(statement
                        .last()
                        .fault(format_args!("attributes add more than {} MiB", MOST_ATTACHED >> 20)));
                }
                self.add(pool, &name, bytes);
            }
            ".annotation" => {
                let (place, bytes) = target.annotation(statement, statements)?;
                self.annotation(&mut target.class.pool, place, bytes);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn annotation(&mut self, pool: &mut PoolWriter, place: Place, bytes: Vec<u8>) {
        match place {
            Place::Declaration { is_visible: true } => self.add_rows(pool, "RuntimeVisibleAnnotations", 1, &bytes),
            Place::Declaration { is_visible: false } => self.add_rows(pool, "RuntimeInvisibleAnnotations", 1, &bytes),
            Place::Type { is_visible: true } => self.add_rows(pool, "RuntimeVisibleTypeAnnotations", 1, &bytes),
            Place::Type { is_visible: false } => self.add_rows(pool, "RuntimeInvisibleTypeAnnotations", 1, &bytes),
            Place::Default => self.add(pool, "AnnotationDefault", bytes),
            Place::Parameter { is_visible, index } => {
                let parameters = &mut self.parameter_annotations[usize::from(!is_visible)];
                parameters.resize(parameters.len().max(index + 1), Vec::new());
                parameters[index].push(bytes);
            }
        }
    }

    /// `.parameter [final] [synthetic] [mandated] [NAME]`
    pub fn parameter(&mut self, pool: &mut PoolWriter, statement: &mut Statement) -> Parsed {
        if self.parameters.len() == usize::from(u8::MAX) {
            return Err(statement.last().fault("a method has at most 255 parameters"));
        }
        let flags = statement.access(0) | if statement.accept("mandated") { flags::MANDATED } else { 0 };
        let name = if statement.rest().is_empty() { 0 } else { pool.utf8(&statement.field_name()?) };
        self.parameters.push([name, flags]);
        Ok(())
    }

    /// `parameters` is how many the method has, if these are a method's attributes.
    pub fn finish(mut self, pool: &mut PoolWriter, parameters: usize) -> AttributeWriter {
        let names = ["RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"];
        for (name, mut annotated) in names.into_iter().zip(std::mem::take(&mut self.parameter_annotations)) {
            if !annotated.is_empty() {
                annotated.resize(annotated.len().max(parameters), Vec::new());
                let rows = annotated.iter().flat_map(|all| [u2s(&[all.len() as u16]), all.concat()].concat());
                self.add(pool, name, std::iter::once(annotated.len() as u8).chain(rows).collect());
            }
        }
        if !self.parameters.is_empty() {
            let body = [vec![self.parameters.len() as u8], u2s(self.parameters.as_flattened())].concat();
            self.add(pool, "MethodParameters", body);
        }
        self.writer
    }
}
