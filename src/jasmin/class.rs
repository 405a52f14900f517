//! A class: its header, its fields, and the checks of the finished file.

use super::attributes::Attributes;
use super::complete::{Missing, OBJECT};
use super::fault::{Fault, Faults, Parsed};
use super::instruction::is_mnemonic;
use super::lexer::Token;
use super::operand::Target;
use super::statement::{Statement, Statements, ends};
use super::{Assembled, Attachments};
use crate::classfile::{
    ClassFile, ClassWriter, JASMIN_FILE, MemberWriter, NEWEST_VERSION, OLDEST_VERSION, PoolWriter, flags, u2s,
};

/// The last version in which `jsr` is allowed and no stack map is asked for.
const DEFAULT_VERSION: u16 = 49;
const DIRECTIVES: &str = ".annotation .attribute .bytecode .catch .class .component .debug .deprecated .enclosing \
    .end .field .implements .inner .interface .limit .line .method .nesthost .nestmember .parameter .permits .record \
    .set .signature .source .stack .super .throws .var";

/// What the classes of one text share.
pub(super) struct Unit<'a> {
    pub file_name: String,
    pub attachments: Attachments<'a>,
    /// How many bytes `.attribute` has read so far.
    pub attached: usize,
    pub faults: Faults,
}

pub(super) struct Class<'a, 'u> {
    pub unit: &'u mut Unit<'a>,
    pub statements: Statements<'a>,
    pub writer: ClassWriter,
    pub version_is_stated: bool,
    /// Whether `.source` or `.line` describes a source other than this text.
    pub has_own_source: bool,
    /// Where each method starts, and what it left out.
    pub methods: Vec<(Token<'a>, Missing)>,
    fields: Vec<Token<'a>>,
    attributes: Attributes,
    source: Option<String>,
    debug: Vec<u16>,
}

/// The fault for a directive that has no meaning in this `place`.
pub(super) fn misplaced(directive: Token, place: &str) -> Fault {
    if DIRECTIVES.split(' ').any(|known| known == directive.text) {
        directive.fault(format_args!("{} is out of place {place}", directive.text))
    } else {
        directive.unknown("directive", DIRECTIVES.split(' '))
    }
}

fn opens_class(tokens: &[Token]) -> bool {
    matches!(tokens[0].text, ".class" | ".interface")
}

/// The statements of the first class: up to the `.source` and `.bytecode` that stand before the second.
fn first_class<'a>(statements: &'a [Vec<Token<'a>>]) -> &'a [Vec<Token<'a>>] {
    let Some((second, _)) = statements.iter().enumerate().filter(|(_, tokens)| opens_class(tokens)).nth(1) else {
        return statements;
    };
    let last = statements[..second].iter().rposition(|tokens| !matches!(tokens[0].text, ".source" | ".bytecode"));
    &statements[..=last.unwrap_or(0)]
}

/// Reads `.class` or `.interface`, and gives the flags and the name.
fn class_header(statement: &mut Statement) -> Parsed<(u16, String)> {
    let is_interface = statement.start().text == ".interface";
    let stated = statement.only_access(1)? | if is_interface { flags::INTERFACE } else { 0 };
    let implied = if stated & flags::INTERFACE != 0 { flags::ABSTRACT } else { flags::SUPER };
    Ok((stated | implied, statement.class_name()?))
}

impl<'a> Unit<'a> {
    pub fn classes(&mut self, mut statements: &'a [Vec<Token<'a>>]) -> Vec<Assembled> {
        let mut classes = indexmap::IndexMap::new();
        while !self.faults.is_full() {
            let own = first_class(statements);
            statements = &statements[own.len()..];
            let Some(header) = Statements(own).find(|statement| opens_class(statement.rest())) else {
                let offset = own.first().map_or(0, |tokens| tokens[0].offset);
                self.faults.add(Fault { offset, message: "the text needs a line such as '.class public Main'".into() });
                break;
            };
            let (flags, name) = self.faults.note(header.whole(class_header)).unwrap_or_default();
            let bytes = self.class(own, header.first(), flags, &name);
            if classes.insert(name, bytes).is_some() {
                self.faults.add(header.first().fault("the text already has a class of this name"));
            }
            if statements.is_empty() {
                break;
            }
        }
        classes.into_iter().filter_map(|(name, bytes)| Some(Assembled { name, bytes: bytes? })).collect()
    }

    fn class(&mut self, statements: &'a [Vec<Token<'a>>], opener: Token, flags: u16, name: &str) -> Option<Vec<u8>> {
        if self.file_name.is_empty() {
            self.file_name = format!("{}.j", name.rsplit('/').next().unwrap_or(name));
        }
        let mut class = Class {
            unit: self,
            statements: Statements(statements),
            writer: ClassWriter::new(DEFAULT_VERSION, flags, name, OBJECT),
            version_is_stated: false,
            has_own_source: statements.iter().flatten().any(|token| matches!(token.text, ".source" | ".line")),
            methods: Vec::new(),
            fields: Vec::new(),
            attributes: Attributes::default(),
            source: None,
            debug: Vec::new(),
        };
        if name == OBJECT {
            class.writer.super_class = 0;
        }
        while let Some(statement) = class.statements.next().filter(|_| !class.unit.faults.is_full()) {
            let parsed = statement.whole(|statement| class.statement(statement));
            class.unit.note(parsed, statement, &mut class.writer.pool);
        }
        let finished = class.unit.faults.is_empty().then(|| class.finish(opener))?;
        self.faults.note(finished)
    }

    /// Notes a statement's fault, which may be that the constant pool could not take what it added.
    pub fn note(&mut self, parsed: Parsed, statement: Statement, pool: &mut PoolWriter) {
        let overflow = pool.take_error().map(|error| statement.first().fault(error));
        self.faults.note(parsed.and(overflow.map_or(Ok(()), Err)));
    }
}

impl<'a> Class<'a, '_> {
    pub fn target(&mut self) -> Target<'_> {
        Target { class: &mut self.writer, version_is_stated: self.version_is_stated }
    }

    fn statement(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let token = statement.start();
        let pool = &mut self.writer.pool;
        match token.text {
            ".class" | ".interface" => *statement = statement.used_up(),
            ".bytecode" => self.version(statement)?,
            ".source" => self.source = Some(statement.text("a file name")?),
            ".super" => self.writer.super_class = pool.class(&statement.class_name()?),
            ".implements" => self.writer.interface(&statement.class_name()?),
            ".debug" => self.debug.extend(statement.token("a string")?.chars()?),
            ".enclosing" => self.enclosing(statement)?,
            ".inner" => self.inner(statement)?,
            ".nesthost" => {
                let host = pool.class(&statement.class_name()?);
                self.attributes.add(pool, "NestHost", u2s(&[host]));
                self.target().needs(55, token)?;
            }
            ".nestmember" | ".permits" => {
                let (table, version) =
                    if token.text == ".permits" { ("PermittedSubclasses", 61) } else { ("NestMembers", 55) };
                let class = pool.class(&statement.class_name()?);
                self.attributes.add_row(pool, table, &[class]);
                self.target().needs(version, token)?;
            }
            ".record" => self.add_components(token, 0, &[])?,
            ".component" => self.component(statement)?,
            ".field" => self.field(statement)?,
            ".method" => self.method(statement)?,
            text if text.starts_with('.') => {
                let mut target = Target { class: &mut self.writer, version_is_stated: self.version_is_stated };
                if !self.attributes.read(&mut target, statement, &mut self.statements, self.unit)? {
                    return Err(self.stray(misplaced(token, "outside a method")));
                }
            }
            text if is_mnemonic(text) => return Err(self.stray(token.fault("an instruction must be inside a .method"))),
            _ => return Err(self.stray(token.expected("a directive such as .field or .method"))),
        }
        Ok(())
    }

    /// Skips what follows a statement that makes no sense here: it is likely the rest of a method.
    fn stray(&mut self, fault: Fault) -> Fault {
        while self.statements.next_if(|tokens| !matches!(tokens[0].text, ".method" | ".field")).is_some() {}
        fault
    }

    fn version(&mut self, statement: &mut Statement) -> Parsed {
        let what = format!("a version from {OLDEST_VERSION}.0 to {NEWEST_VERSION}.0");
        let token = statement.token(&what)?;
        let (major, minor) = token.text.split_once('.').unwrap_or((token.text, "0"));
        let major = major.parse().ok().filter(|major| (OLDEST_VERSION..=NEWEST_VERSION).contains(major));
        (self.writer.major_version, self.writer.minor_version) =
            major.zip(minor.parse().ok()).ok_or_else(|| token.expected(&what))?;
        self.version_is_stated = true;
        Ok(())
    }

    /// `.enclosing method CLASS`, or with a method of that class.
    fn enclosing(&mut self, statement: &mut Statement) -> Parsed {
        statement.expect("method")?;
        let pool = &mut self.writer.pool;
        let indices = if statement.rest().iter().any(|token| token.text.contains('(')) {
            let method = statement.method_reference()?;
            [pool.class(&method.class), pool.name_and_type(&method.name, &method.descriptor)]
        } else {
            [pool.class(&statement.class_name()?), 0]
        };
        self.attributes.add(pool, "EnclosingMethod", u2s(&indices));
        Ok(())
    }

    /// `.inner class|interface ACCESS... [NAME] inner CLASS [outer CLASS]`
    fn inner(&mut self, statement: &mut Statement) -> Parsed {
        let kind = [0, flags::INTERFACE | flags::ABSTRACT][statement.choice(&["class", "interface"])?];
        let (flags, pool) = (kind | statement.access(0), &mut self.writer.pool);
        let mut name = 0;
        if !statement.accept("inner") {
            name = pool.utf8(&statement.text("a name")?);
            statement.expect("inner")?;
        }
        let inner = pool.class(&statement.class_name()?);
        let outer = if statement.accept("outer") { pool.class(&statement.class_name()?) } else { 0 };
        self.attributes.add_row(pool, "InnerClasses", &[inner, outer, name, flags]);
        Ok(())
    }

    fn field(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let rest = statement.rest();
        let is_tail =
            |pair: &[Token]| pair[0].text == "=" || (pair[0].text == "signature" && pair[1].text.starts_with('"'));
        let flags = statement.only_access(2 + rest.windows(2).position(is_tail).map_or(0, |tail| rest.len() - tail))?;
        let field = self.member(statement, flags, "field")?;
        self.writer.fields.push(field);
        self.fields.push(statement.first());
        Ok(())
    }

    fn component(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let component = self.member(statement, 0, "component")?;
        let mut row = u2s(&[component.name, component.descriptor]);
        component.attributes.write(&mut row).map_err(|error| statement.first().fault(error))?;
        self.add_components(statement.first(), 1, &row)
    }

    fn add_components(&mut self, token: Token, count: usize, rows: &[u8]) -> Parsed {
        self.attributes.add_rows(&mut self.writer.pool, "Record", count, rows);
        self.target().needs(60, token)
    }

    /// `NAME DESCRIPTOR [signature "..."] [= VALUE]`, and the directives that follow it up to an `.end KIND`.
    fn member(&mut self, statement: &mut Statement<'a>, flags: u16, kind: &str) -> Parsed<MemberWriter> {
        let (name, descriptor) = (statement.field_name()?, statement.field_type()?);
        let mut target = Target { class: &mut self.writer, version_is_stated: self.version_is_stated };
        let mut attributes = Attributes::default();
        if statement.accept("signature") {
            attributes.add_text(&mut target.class.pool, "Signature", &statement.text("a signature")?);
        }
        if statement.accept("=") {
            let value = target.literal(&descriptor, statement.token("a value")?)?;
            attributes.add(&mut target.class.pool, "ConstantValue", u2s(&[value]));
        }
        let is_own =
            |tokens: &[Token]| matches!(tokens[0].text, ".signature" | ".deprecated" | ".attribute" | ".annotation");
        while let Some(own) = self.statements.next_if(is_own) {
            own.whole(|own| {
                own.start();
                attributes.read(&mut target, own, &mut self.statements, self.unit)
            })?;
        }
        self.statements.next_if(|tokens| ends(tokens, kind));
        let pool = &mut self.writer.pool;
        Ok(MemberWriter {
            attributes: attributes.finish(pool, 0),
            ..MemberWriter::new(pool, flags, &name, &descriptor)
        })
    }

    fn finish(mut self, opener: Token) -> Parsed<Vec<u8>> {
        let (pool, file_name) = (&mut self.writer.pool, &self.unit.file_name);
        self.attributes.add_text(pool, "SourceFile", self.source.as_ref().unwrap_or(file_name));
        if self.has_own_source {
            self.attributes.add_text(pool, JASMIN_FILE, file_name);
        }
        if !self.debug.is_empty() {
            self.attributes.add(pool, "SourceDebugExtension", PoolWriter::encode(self.debug.iter().copied()));
        }
        self.writer.attributes = std::mem::take(&mut self.attributes).finish(pool, 0);
        let draft = checked(&self.writer).map_err(|problem| self.culprit().unwrap_or(opener).fault(problem))?;
        for ((method, drafted), (_, missing)) in self.writer.methods.iter_mut().zip(&draft.methods).zip(&self.methods) {
            if let Some(body) = &mut method.code {
                missing.complete(&draft, drafted, body, &mut self.writer.pool);
            }
        }
        self.writer.finish().map_err(|error| opener.fault(error))
    }

    /// The first member with which the class fails the format checks, or `None` if it fails without any.
    fn culprit(&self) -> Option<Token<'a>> {
        let members: Vec<_> = self.fields.iter().copied().chain(self.methods.iter().map(|method| method.0)).collect();
        let passes = |&count: &usize| {
            let mut part = self.writer.clone();
            part.fields.truncate(count);
            part.methods.truncate(count.saturating_sub(self.fields.len()));
            checked(&part).is_ok()
        };
        let failing = (0..members.len()).collect::<Vec<_>>().partition_point(passes);
        failing.checked_sub(1).map(|index| members[index])
    }
}

/// Writes the class and reads it back as the JVM will, so that its rules are stated only there.
fn checked(writer: &ClassWriter) -> Result<ClassFile, String> {
    let bytes = writer.finish().map_err(|error| error.to_string())?;
    ClassFile::parse(bytes.into()).map_err(|error| error.to_string())
}
