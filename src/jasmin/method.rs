//! One method, from `.method` to `.end method`: its directives, and the tables that go with its code.

use super::attributes::Attributes;
use super::class::{Class, Unit, misplaced};
use super::complete::Missing;
use super::fault::Parsed;
use super::frames::WrittenFrames;
use super::labels::Labels;
use super::lexer::Token;
use super::operand::Target;
use super::statement::{Statement, Statements, ends};
use crate::classfile::{
    CodeWriter, Handler, JASMIN_LINES, Label, MemberWriter, MethodBody, WriteError, descriptor, flags, u2s,
};

struct Catch<'a> {
    token: Token<'a>,
    class: u16,
    labels: [Label; 3],
}

struct Variable<'a> {
    token: Token<'a>,
    slot: u16,
    width: u16,
    name: u16,
    descriptor: u16,
    signature: Option<u16>,
    /// `None` for the whole method.
    scope: Option<[Label; 2]>,
}

/// What the directives say of the code. It can be written only when every label has its place.
#[derive(Default)]
struct Tables<'a> {
    max_stack: Option<u16>,
    max_locals: Option<u16>,
    catches: Vec<Catch<'a>>,
    variables: Vec<Variable<'a>>,
    /// Each `.line`, with its pc.
    lines: Vec<(usize, usize)>,
    attributes: Attributes,
}

pub(super) struct Method<'a, 'w> {
    pub unit: &'w mut Unit<'a>,
    pub statements: &'w mut Statements<'a>,
    pub code: CodeWriter<'w>,
    /// The pc and the mnemonic of each instruction.
    pub starts: Vec<(usize, Token<'a>)>,
    pub frames: WrittenFrames<'a>,
    labels: Labels<'a>,
    tables: Tables<'a>,
    attributes: Attributes,
    /// How many slots `this` and the parameters take.
    arguments: u16,
    version_is_stated: bool,
}

/// Reads the flags, the name and the descriptor.
fn header(statement: &mut Statement) -> Parsed<(u16, String, String)> {
    let rest = statement.rest();
    let descriptor = rest.iter().position(|token| token.text.contains('(')).unwrap_or(rest.len().saturating_sub(1));
    let is_apart = rest.get(descriptor).is_some_and(|token| token.text.trim_start_matches('\'').starts_with('('));
    let flags = statement.only_access(rest.len() - descriptor + usize::from(is_apart))?;
    statement.method_name_and_type().map(|(name, descriptor)| (flags, name, descriptor))
}

impl<'a> Class<'a, '_> {
    /// Reads a method after its `.method`. A faulty header does not stop its statements from being read.
    pub(super) fn method(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let (opener, header) = (statement.first(), statement.whole(header));
        *statement = statement.used_up();
        let (flags, name, descriptor) =
            self.unit.faults.note(header).unwrap_or((flags::STATIC, String::new(), String::new()));
        let mut member = MemberWriter::new(&mut self.writer.pool, flags, &name, &descriptor);
        let is_static = flags & flags::STATIC != 0 || name == "<clinit>";
        let mut method = Method {
            unit: self.unit,
            statements: &mut self.statements,
            code: CodeWriter::new(&mut self.writer),
            starts: Vec::new(),
            frames: WrittenFrames::default(),
            labels: Labels::default(),
            tables: Tables::default(),
            attributes: Attributes::default(),
            arguments: descriptor::parameter_slots(&descriptor).saturating_add((!is_static).into()),
            version_is_stated: self.version_is_stated,
        };
        method.read_statements(opener)?;
        let parameters = descriptor::parameters(&descriptor).count();
        member.attributes = std::mem::take(&mut method.attributes).finish(&mut method.code.class.pool, parameters);
        let missing = method.missing();
        member.code = method.body(opener, flags, self.has_own_source)?;
        if self.writer.flags & flags::INTERFACE != 0 && member.code.is_some() && name != "<clinit>" {
            self.target().needs(52, opener)?;
        }
        self.writer.methods.push(member);
        self.methods.push((opener, missing));
        Ok(())
    }
}

impl<'a> Method<'a, '_> {
    pub fn target(&mut self) -> Target<'_> {
        Target { class: self.code.class, version_is_stated: self.version_is_stated }
    }

    pub fn label(&mut self, statement: &mut Statement<'a>) -> Parsed<Label> {
        self.labels.read(&mut self.code, statement)
    }

    fn read_statements(&mut self, opener: Token) -> Parsed {
        while let Some(statement) = self.statements.next_if(|tokens| !matches!(tokens[0].text, ".method" | ".field")) {
            if ends(statement.rest(), "method") {
                return statement.whole(|end| end.expect(".end").and_then(|()| end.expect("method")));
            }
            if !self.unit.faults.is_full() {
                let parsed = statement.whole(|statement| self.statement(statement));
                self.unit.note(parsed, statement, &mut self.code.class.pool);
            }
        }
        Err(opener.fault("this method has no .end method"))
    }

    fn statement(&mut self, statement: &mut Statement<'a>) -> Parsed {
        while let [label, Token { text: ":", .. }, ..] = *statement.rest() {
            statement.text("a label").and_then(|_| statement.expect(":"))?;
            self.labels.define(&mut self.code, label)?;
        }
        match statement.rest().first() {
            None => Ok(()),
            Some(first) if first.text.starts_with('.') => self.directive(statement),
            Some(_) => self.instruction(statement),
        }
    }

    fn directive(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let token = statement.token("a directive")?;
        match token.text {
            ".limit" => self.limit(statement)?,
            ".line" => self.tables.lines.push((self.code.pc(), statement.u2("a line number")?.into())),
            ".var" => self.variable(statement)?,
            ".stack" => self.frame(statement)?,
            ".catch" => {
                let class =
                    if statement.accept("all") { 0 } else { self.code.class.pool.class(&statement.class_name()?) };
                let [from, to] = self.range(statement)?;
                statement.expect("using")?;
                let labels = [from, to, self.label(statement)?];
                self.tables.catches.push(Catch { token, class, labels });
            }
            ".throws" => {
                let pool = &mut self.code.class.pool;
                let class = pool.class(&statement.class_name()?);
                self.attributes.add_row(pool, "Exceptions", &[class]);
            }
            ".parameter" => self.attributes.parameter(&mut self.code.class.pool, statement)?,
            name => {
                // An `.attribute` that comes after the code has begun belongs to the code.
                let has_begun = self.code.pc() > 0 || self.tables.max_stack.or(self.tables.max_locals).is_some();
                let owner =
                    if name == ".attribute" && has_begun { &mut self.tables.attributes } else { &mut self.attributes };
                let mut target = Target { class: self.code.class, version_is_stated: self.version_is_stated };
                if !owner.read(&mut target, statement, self.statements, self.unit)? {
                    return Err(misplaced(token, "inside a method"));
                }
            }
        }
        Ok(())
    }

    fn limit(&mut self, statement: &mut Statement) -> Parsed {
        let is_stack = statement.choice(&["stack", "locals", "vars"])? == 0;
        let limit = statement.u2("a limit")?;
        if !is_stack && limit < self.arguments {
            let problem =
                format!("the method's arguments, with 'this' if it has one, need .limit locals {}", self.arguments);
            return Err(statement.last().fault(problem));
        }
        *(if is_stack { &mut self.tables.max_stack } else { &mut self.tables.max_locals }) = Some(limit);
        Ok(())
    }

    fn range(&mut self, statement: &mut Statement<'a>) -> Parsed<[Label; 2]> {
        let from = statement.expect("from").and_then(|()| self.label(statement))?;
        Ok([from, statement.expect("to").and_then(|()| self.label(statement))?])
    }

    fn variable(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let (token, slot) = (statement.last(), statement.u2("a slot number")?);
        statement.expect("is")?;
        let (name, descriptor) = (statement.field_name()?, statement.field_type()?);
        let pool = &mut self.code.class.pool;
        let signature =
            if statement.accept("signature") { Some(pool.utf8(&statement.text("a signature")?)) } else { None };
        let (width, name, descriptor) = (descriptor::width(&descriptor), pool.utf8(&name), pool.utf8(&descriptor));
        let scope = if statement.rest().is_empty() { None } else { Some(self.range(statement)?) };
        self.tables.variables.push(Variable { token, slot, width, name, descriptor, signature, scope });
        Ok(())
    }

    fn missing(&self) -> Missing {
        let Tables { max_stack, max_locals, variables, .. } = &self.tables;
        let declared = variables.iter().map(|variable| variable.slot.saturating_add(variable.width)).max();
        Missing {
            max_stack: max_stack.is_none(),
            max_locals: max_locals.is_none().then_some(declared.unwrap_or(0)),
            frames: self.frames.is_empty(),
        }
    }

    /// The `Code` attribute. There is none for a method without instructions, or once the text has a fault.
    fn body(self, opener: Token, flags: u16, has_own_source: bool) -> Parsed<Option<MethodBody>> {
        let Method { unit, mut code, starts, frames, labels, mut tables, .. } = self;
        labels.resolve(&mut code, &starts, &mut unit.faults);
        match (starts.first(), flags & (flags::ABSTRACT | flags::NATIVE) == 0) {
            _ if !unit.faults.is_empty() => return Ok(None),
            (None, false) => return Ok(None),
            (None, true) => return Err(opener.fault("a method that is neither abstract nor native needs instructions")),
            (Some(first), false) => return Err(first.1.fault("an abstract or native method cannot have instructions")),
            (Some(_), true) if code.pc() > u16::MAX.into() => {
                return Err(opener.fault(WriteError::CodeTooLong(code.pc())));
            }
            (Some(_), true) => {}
        }
        let handlers = tables.catches.iter().map(|catch| catch.handler(&code)).collect::<Parsed<_>>()?;
        tables.write_lines(&mut code, &starts, has_own_source);
        tables.write_variables(&mut code)?;
        let mut attributes = tables.attributes.finish(&mut code.class.pool, 0);
        frames.write(&mut code, &mut attributes)?;
        let limits = [tables.max_stack, tables.max_locals].map(|limit| limit.unwrap_or(u16::MAX));
        let mut body = code.into_body(limits[0], limits[1]).map_err(|error| match error {
            WriteError::JumpTooFar { pc } => starts[starts.partition_point(|start| start.0 < pc)].1.fault(error),
            _ => opener.fault(error),
        })?;
        (body.handlers, body.attributes) = (handlers, attributes);
        Ok(Some(body))
    }
}

/// The pc of a label, once all are placed and the code is known to be short enough.
pub(super) fn pc_of(code: &CodeWriter, label: Label) -> u16 {
    code.position(label).unwrap_or_default() as u16
}

impl Catch<'_> {
    fn handler(&self, code: &CodeWriter) -> Parsed<Handler> {
        let [start_pc, end_pc, handler_pc] = self.labels.map(|label| pc_of(code, label));
        if start_pc >= end_pc {
            return Err(self.token.fault("this .catch guards no instruction: 'to' must come after 'from'"));
        }
        if usize::from(handler_pc) == code.pc() {
            return Err(self.token.fault("no instruction follows the label after 'using'"));
        }
        Ok(Handler { start_pc, end_pc, handler_pc, catch_type: self.class })
    }
}

impl Tables<'_> {
    fn write_lines(&mut self, code: &mut CodeWriter, starts: &[(usize, Token)], has_own_source: bool) {
        let written = starts.iter().map(|(pc, token)| (*pc, token.line)).collect();
        let written_name = if has_own_source { JASMIN_LINES } else { "LineNumberTable" };
        for (name, rows) in [("LineNumberTable", &self.lines), (written_name, &written)] {
            // A table cannot hold a line past 65,535, and with some rows missing it would give wrong lines.
            if !rows.is_empty() && rows.iter().all(|row| row.1 <= u16::MAX.into()) {
                let before_end = rows.iter().filter(|row| row.0 < code.pc());
                let items: Vec<_> = before_end.flat_map(|&(pc, line)| [pc as u16, line as u16]).collect();
                self.attributes.add_rows(&mut code.class.pool, name, items.len() / 2, &u2s(&items));
            }
        }
    }

    fn write_variables(&mut self, code: &mut CodeWriter) -> Parsed {
        for &Variable { token, slot, width, name, descriptor, signature, scope } in &self.variables {
            let [start, end] = scope.map_or([0, code.pc() as u16], |labels| labels.map(|label| pc_of(code, label)));
            if end < start {
                return Err(token.fault("the label after 'to' comes before the one after 'from'"));
            }
            let needed = u32::from(slot) + u32::from(width);
            if needed > self.max_locals.unwrap_or(u16::MAX).into() {
                return Err(token.fault(format_args!("this variable needs .limit locals {needed}")));
            }
            // A scope that starts after the last instruction is empty, and a JVM refuses a row for it.
            if usize::from(start) < code.pc() {
                let tables = [("LocalVariableTable", Some(descriptor)), ("LocalVariableTypeTable", signature)];
                for (table, text) in tables.into_iter().filter_map(|(table, text)| Some((table, text?))) {
                    self.attributes.add_row(&mut code.class.pool, table, &[start, end - start, name, text, slot]);
                }
            }
        }
        Ok(())
    }
}
