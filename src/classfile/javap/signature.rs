//! Generic signatures (JVMS 4.7.9.1) in Java's notation. A descriptor is a signature too.
//!
//! The JVM never checks a signature, so any text may arrive here; what is malformed gives `None`.

use super::dotted;
use crate::classfile::descriptor;

const DEEPEST_TYPE_ARGUMENT: usize = 100;

pub struct ClassSignature {
    pub type_parameters: String,
    pub superclass: String,
    pub interfaces: Vec<String>,
}

#[derive(Default)]
pub struct MethodSignature {
    pub type_parameters: String,
    pub parameters: Vec<String>,
    pub result: String,
    pub throws: Vec<String>,
}

pub fn field(text: &str) -> Option<String> {
    Parser(text).java_type(0)
}

impl ClassSignature {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(text);
        let (type_parameters, superclass) = (parser.type_parameters()?, parser.java_type(0)?);
        let interfaces = parser.types_while(|parser| !parser.0.is_empty())?;
        Some(ClassSignature { type_parameters, superclass, interfaces })
    }
}

impl MethodSignature {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(text);
        let type_parameters = parser.type_parameters()?;
        parser.eat('(').then_some(())?;
        let (parameters, result) = (parser.types_while(|parser| !parser.eat(')'))?, parser.java_type(0)?);
        Some(MethodSignature {
            type_parameters,
            parameters,
            result,
            throws: parser.types_while(|parser| parser.eat('^'))?,
        })
    }
}

/// The text that is left.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn eat(&mut self, char: char) -> bool {
        self.0.strip_prefix(char).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(length)?;
        Some(taken)
    }

    fn identifier(&mut self) -> Option<&'a str> {
        self.take(self.0.find(['.', ';', '<', ':'])?)
    }

    fn types_while(&mut self, more: impl Fn(&mut Self) -> bool) -> Option<Vec<String>> {
        std::iter::from_fn(|| more(self).then(|| self.java_type(0))).collect()
    }

    fn type_parameters(&mut self) -> Option<String> {
        if !self.eat('<') {
            return Some(String::new());
        }
        let mut parameters = Vec::new();
        while !self.eat('>') {
            let name = self.identifier()?;
            // A parameter whose bounds are all interfaces starts with an empty class bound.
            self.0.starts_with("::").then(|| self.eat(':'));
            let bounds = self.types_while(|parser| parser.eat(':')).filter(|bounds| !bounds.is_empty())?;
            parameters.push(format!("{name} extends {}", bounds.join(" & ")));
        }
        Some(format!("<{}>", parameters.join(", ")))
    }

    fn java_type(&mut self, depth: usize) -> Option<String> {
        let dimensions = self.take(self.0.find(|char| char != '[')?)?.len();
        let element = match self.take(1)? {
            "L" | "T" if depth < DEEPEST_TYPE_ARGUMENT => self.class_type(depth)?,
            letter if "BCDFIJSVZ".contains(letter) => descriptor::java_name(letter),
            _ => return None,
        };
        Some(element + &"[]".repeat(dimensions))
    }

    fn class_type(&mut self, depth: usize) -> Option<String> {
        let mut text = String::new();
        loop {
            text += &dotted(self.identifier()?);
            if self.eat('<') {
                let arguments = std::iter::from_fn(|| (!self.eat('>')).then(|| self.type_argument(depth + 1)));
                text += &format!("<{}>", arguments.collect::<Option<Vec<_>>>()?.join(", "));
            }
            if !self.eat('.') {
                return self.eat(';').then_some(text);
            }
            text.push('.');
        }
    }

    fn type_argument(&mut self, depth: usize) -> Option<String> {
        if self.eat('*') {
            return Some("?".to_owned());
        }
        let bound = [('+', "? extends "), ('-', "? super ")].into_iter().find(|bound| self.eat(bound.0));
        Some(bound.map_or("", |bound| bound.1).to_owned() + &self.java_type(depth)?)
    }
}
