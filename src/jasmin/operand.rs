//! Operands that become constant-pool entries: names, descriptors, members and loadable constants.

use super::fault::Parsed;
use super::lexer::{Kind, Token};
use super::statement::Statement;
use crate::classfile::javap::REFERENCE_KINDS;
use crate::classfile::{ClassWriter, FormatError, NEWEST_VERSION, Names, descriptor};

/// How deep dynamic constants may lie within each other's arguments.
pub(super) const DEEPEST_CONSTANT: usize = 50;

/// The stricter rules of old versions are left to the check of the finished class.
const NAMES: Names = Names { version: NEWEST_VERSION };
const FIELD_TYPE: &str = "a descriptor such as I or Ljava/lang/String;";

/// A field or a method, as an instruction names it.
pub(super) struct Reference {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

fn slashed(name: &str) -> String {
    name.replace('.', "/")
}

fn legal(token: Token, checked: Result<(), FormatError>, hint: &str) -> Parsed {
    checked.map_err(|error| token.fault(format_args!("{}{hint}", error.to_string().replacen("Illegal", "illegal", 1))))
}

fn class_name(token: Token, name: &str) -> Parsed<String> {
    let name = slashed(name);
    let hint = match descriptor::class_name(&name) {
        Some(inner) if inner != name => format!("; a class goes without L and ; here: {inner}"),
        _ => String::new(),
    };
    legal(token, NAMES.class(&name), &hint).map(|()| name)
}

/// Splits `a/b/C/name` or `a.b.C.name`.
fn class_and_member<'a>(token: Token, path: &'a str, example: &str) -> Parsed<(String, &'a str)> {
    let (class, name) = path.rsplit_once(['/', '.']).ok_or_else(|| token.expected(example))?;
    Ok((class_name(token, class)?, name))
}

impl Statement<'_> {
    pub fn class_name(&mut self) -> Parsed<String> {
        let name = self.text("a class name")?;
        class_name(self.last(), &name)
    }

    pub fn field_name(&mut self) -> Parsed<String> {
        let name = self.text("a name")?;
        legal(self.last(), NAMES.field_name(&name), "").map(|()| name)
    }

    pub fn field_type(&mut self) -> Parsed<String> {
        let descriptor = slashed(&self.text(FIELD_TYPE)?);
        NAMES.field_type("", &descriptor).map(|()| descriptor).map_err(|_| self.last().expected(FIELD_TYPE))
    }

    fn method_type(&self, text: &str) -> Parsed<String> {
        let descriptor = slashed(text);
        let hint = "; it should be like (I[DLjava/lang/String;)V, without spaces or commas";
        legal(self.last(), NAMES.method_type(&descriptor), hint).map(|()| descriptor)
    }

    /// Splits `name(I)V`, in which a space may come before the descriptor.
    fn path_and_descriptor(&mut self, example: &str) -> Parsed<(String, String)> {
        let mut text = self.text(example)?;
        if self.rest().first().is_some_and(|next| next.text.trim_start_matches('\'').starts_with('(')) {
            let descriptor = self.text(example)?;
            return Ok((text, self.method_type(&descriptor)?));
        }
        let descriptor = text.split_off(text.find('(').ok_or_else(|| self.last().expected(example))?);
        Ok((text, self.method_type(&descriptor)?))
    }

    pub fn method_name_and_type(&mut self) -> Parsed<(String, String)> {
        let (name, descriptor) = self.path_and_descriptor("a name and a descriptor such as add(II)I")?;
        legal(self.last(), NAMES.method_name(&name), "").map(|()| (name, descriptor))
    }

    pub fn method_reference(&mut self) -> Parsed<Reference> {
        let example = "a class, a method and a descriptor such as java/lang/Math/abs(I)I";
        let (path, descriptor) = self.path_and_descriptor(example)?;
        let (class, name) = class_and_member(self.last(), &path, example)?;
        legal(self.last(), NAMES.method_name(name), "")?;
        if name.starts_with('<') && (name != "<init>" || descriptor::return_type(&descriptor) != "V") {
            return Err(self.last().fault("the only initialiser that can be called is <init>, and it returns V"));
        }
        Ok(Reference { class, name: name.to_owned(), descriptor })
    }

    pub fn field_reference(&mut self) -> Parsed<Reference> {
        let example = "a class and a field such as java/lang/System/out";
        let path = self.text(example)?;
        let (class, name) = class_and_member(self.last(), &path, example)?;
        legal(self.last(), NAMES.field_name(name), "")?;
        Ok(Reference { class, name: name.to_owned(), descriptor: self.field_type()? })
    }
}

/// A class under construction, whose version follows what the text uses unless `.bytecode` fixed it.
pub(super) struct Target<'a> {
    pub class: &'a mut ClassWriter,
    pub version_is_stated: bool,
}

impl Target<'_> {
    /// Notes that `token` is something that came with this version of the format.
    pub fn needs(&mut self, version: u16, token: Token) -> Parsed {
        if self.version_is_stated && self.class.major_version < version {
            return Err(token.fault(format_args!("{} here needs .bytecode {version}.0 or later", token.shown())));
        }
        self.class.major_version = self.class.major_version.max(version);
        Ok(())
    }

    /// The value of a field or an annotation element, of the type that `descriptor` gives.
    pub fn literal(&mut self, descriptor: &str, token: Token) -> Parsed<u16> {
        let pool = &mut self.class.pool;
        Ok(match descriptor {
            "B" | "C" | "I" | "S" | "Z" => pool.integer(token.signed("an int", 32)? as i32),
            "J" => pool.long(token.signed("a long", 64)?),
            "F" => pool.float(token.real("a float")?),
            "D" => pool.double(token.real("a double")?),
            "Ljava/lang/String;" if token.kind == Kind::String => pool.string(&token.chars()?),
            "Ljava/lang/String;" => return Err(token.expected("a string in double quotes")),
            _ => return Err(token.fault("only a field of a primitive type or of String can be given a value here")),
        })
    }

    /// The operand of `ldc` or `ldc_w`.
    pub fn narrow_constant(&mut self, statement: &mut Statement) -> Parsed<u16> {
        match statement.rest().first().filter(|token| token.is_number()) {
            Some(number) if number.whole_number().is_none() => self.literal("F", statement.token("a number")?),
            Some(number) if number.is_long() || number.signed("", 32).is_err() => {
                Err(number.fault(format_args!("{} is a long, which only ldc2_w loads", number.shown())))
            }
            _ => self.constant(statement, 0),
        }
    }

    /// The operand of `ldc2_w`.
    pub fn wide_constant(&mut self, statement: &mut Statement) -> Parsed<u16> {
        match statement.token("a long or a double")? {
            token if token.text == "dynamic" => self.dynamic_constant(statement, 0),
            token if token.kind == Kind::String => Err(token.fault("a string is loaded by ldc, not by ldc2_w")),
            token => self.literal(if token.whole_number().is_some() { "J" } else { "D" }, token),
        }
    }

    /// Any loadable constant (JVMS 4.4). A long needs its `L` here, and a double its `d`.
    fn constant(&mut self, statement: &mut Statement, depth: usize) -> Parsed<u16> {
        let token = statement.token("a constant")?;
        match token.text {
            _ if token.kind == Kind::String => self.literal("Ljava/lang/String;", token),
            _ if token.whole_number().is_some() => self.literal(if token.is_long() { "J" } else { "I" }, token),
            text if token.is_number() => self.literal(if text.ends_with(['d', 'D']) { "D" } else { "F" }, token),
            "dynamic" => self.dynamic_constant(statement, depth),
            "methodhandle" => self.method_handle(statement),
            "methodtype" => {
                self.needs(51, token)?;
                let text = statement.text("a method descriptor")?;
                Ok(self.class.pool.method_type(&statement.method_type(&text)?))
            }
            _ => Ok(self.class.pool.class(&class_name(token, &token.value()?)?)),
        }
    }

    /// Reads the word `interface`, by which a static or special call says that its method is an interface's.
    pub fn interface_mark(&mut self, statement: &mut Statement) -> Parsed<bool> {
        if statement.accept("interface") { self.needs(52, statement.last()).map(|()| true) } else { Ok(false) }
    }

    fn method_handle(&mut self, statement: &mut Statement) -> Parsed<u16> {
        let token = statement.token("a kind of method handle such as invokeStatic")?;
        let found = REFERENCE_KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(token.text));
        let kind = found.ok_or_else(|| token.unknown("kind of method handle", REFERENCE_KINDS))? as u8 + 1;
        self.needs(51, token)?;
        let member = if kind <= 4 {
            let field = statement.field_reference()?;
            self.class.pool.field_ref(&field.class, &field.name, &field.descriptor)
        } else {
            let in_interface = kind == 9 || (matches!(kind, 6 | 7) && self.interface_mark(statement)?);
            let method = statement.method_reference()?;
            if (method.name == "<init>") != (kind == 8) {
                return Err(token.fault("newInvokeSpecial is the kind for <init>, and for nothing else"));
            }
            self.class.pool.method_ref(&method.class, &method.name, &method.descriptor, in_interface)
        };
        Ok(self.class.pool.method_handle(kind, member))
    }

    /// The operand of `invokedynamic`.
    pub fn call_site(&mut self, statement: &mut Statement) -> Parsed<u16> {
        self.needs(51, statement.last())?;
        let (name, descriptor) = statement.method_name_and_type()?;
        let bootstrap = self.bootstrap(statement, 0)?;
        Ok(self.class.pool.dynamic(&name, &descriptor, bootstrap))
    }

    fn dynamic_constant(&mut self, statement: &mut Statement, depth: usize) -> Parsed<u16> {
        self.needs(55, statement.last())?;
        if depth > DEEPEST_CONSTANT {
            return Err(statement.last().fault(format_args!("constants nest more than {DEEPEST_CONSTANT} deep")));
        }
        let (name, descriptor) = (statement.field_name()?, statement.field_type()?);
        let bootstrap = self.bootstrap(statement, depth)?;
        Ok(self.class.pool.dynamic(&name, &descriptor, bootstrap))
    }

    /// A method handle and its static arguments, in braces.
    fn bootstrap(&mut self, statement: &mut Statement, depth: usize) -> Parsed<Vec<u16>> {
        if !statement.accept("{") {
            return Err(statement
                .last()
                .fault("expected the bootstrap method next: { invokeStatic METHOD ARGUMENTS }"));
        }
        let (opener, mut entries) = (statement.last(), vec![self.method_handle(statement)?]);
        while !statement.accept("}") {
            if statement.rest().is_empty() {
                return Err(opener.fault("this { is never closed; its } has to stand apart"));
            }
            entries.push(self.constant(statement, depth + 1)?);
        }
        Ok(entries)
    }
}
