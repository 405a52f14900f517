//! The text of attributes.

use super::constants::with_kind;
use super::printer::{Printed, Printer, commented};
use super::{class_names, constant, dotted, field_declaration, modifiers};
use crate::classfile::flags::{self, Location};
use crate::classfile::{
    Annotation, Attribute, BootstrapMethod, Code, ElementValue, InnerClass, LineNumber, LocalVariable, Member, Reader,
};

impl<'a> Printer<'a> {
    /// `method` is their owner, if they are a method's. Like javap, this reports a broken attribute and goes on.
    pub(super) fn attributes(&mut self, attributes: &[Attribute], method: Option<&Member>) -> Printed {
        for attribute in attributes {
            let name = self.file.pool.utf8(attribute.name);
            if let Err(error) = self.attribute(name, &mut self.file.reader(attribute), method) {
                self.error(error.within(format_args!("the {name} attribute")))?;
            }
        }
        Ok(())
    }

    fn attribute(&mut self, name: &str, body: &mut Reader<'a>, method: Option<&Member>) -> Printed {
        let (file, pool) = (self.file, &self.file.pool);
        let heading = format!("{name}:");
        if let ("Code", Some(method)) = (name, method) {
            return self.section(heading, |out| out.code(&Code::read(file, body)?, method));
        }
        match name {
            "StackMapTable" => self.stack_map(body),
            "ConstantValue" | "NestHost" => self.line(format_args!("{name}: {}", with_kind(file, body.u2()?))),
            "Deprecated" | "Synthetic" => self.line(format_args!("{name}: true")),
            "SourceFile" => self.line(format_args!("{name}: \"{}\"", pool.utf8(body.u2()?))),
            "Signature" => body.u2().and_then(|text| self.commented(format_args!("{name}: #{text}"), pool.utf8(text))),
            "Exceptions" => {
                self.list(heading, [format!("throws {}", class_names(file, &body.table(Reader::u2)?).join(", "))])
            }
            "NestMembers" | "PermittedSubclasses" => {
                self.list(heading, body.table(Reader::u2)?.into_iter().map(|class| constant(pool, class)))
            }
            "EnclosingMethod" => {
                let (class, method) = (body.u2()?, body.u2()?);
                let dot = if method == 0 { "" } else { "." };
                let comment = format!("{}{dot}{}", dotted(pool.class_name(class)), pool.name_and_type(method).0);
                self.commented(format_args!("{name}: #{class}.#{method}"), comment)
            }
            "InnerClasses" => self.inner_classes(&body.table(InnerClass::read)?),
            "BootstrapMethods" => {
                self.section(heading, |out| out.bootstrap_methods(&body.table(BootstrapMethod::read)?))
            }
            "LineNumberTable" => {
                let rows = body.table(LineNumber::read)?;
                self.list(heading, rows.iter().map(|row| format!("line {}: {}", row.line, row.start_pc)))
            }
            "LocalVariableTable" | "LocalVariableTypeTable" => self.section(heading, |out| out.variables(body)),
            "MethodParameters" => self.section(heading, |out| out.parameters(body)),
            // A component's own `Record` would mean nothing, and could nest without end.
            "Record" if !self.is_indented() => self.section(heading, |out| out.components(body)),
            "SourceDebugExtension" => {
                let text = String::from_utf8_lossy(body.take(body.remaining())?);
                self.list(heading, text.split(['\r', '\n']).filter(|line| !line.is_empty()))
            }
            "AnnotationDefault" => self.section(heading, |out| out.annotation_default(&ElementValue::read(body)?)),
            "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => {
                self.section(heading, |out| out.annotations(&body.table(Annotation::read)?))
            }
            "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => {
                self.section(heading, |out| out.parameter_annotations(body))
            }
            "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => {
                self.section(heading, |out| out.type_annotations(body))
            }
            _ => self.unknown(name, body.take(body.remaining())?),
        }
    }

    fn unknown(&mut self, name: &str, bytes: &[u8]) -> Printed {
        self.line(format_args!("  {name}: length = {:#X} (unknown attribute)", bytes.len()))?;
        // A last row that is full has an empty one after it.
        let rows = bytes.chunks(16).chain(bytes.len().is_multiple_of(16).then_some(&[][..]));
        rows.map(|row| row.iter().map(|byte| format!(" {byte:02X}")).collect::<String>())
            .try_for_each(|row| self.line(format_args!("  {row}")))
    }

    fn inner_classes(&mut self, classes: &[InnerClass]) -> Printed {
        let file = self.file;
        let row = |&InnerClass { inner, outer, name, flags }: &InnerClass| {
            let (mut indices, mut comment) = (format!("#{inner}"), with_kind(file, inner));
            if name != 0 {
                (indices, comment) = (format!("#{name}= {indices}"), format!("{}={comment}", file.pool.utf8(name)));
            }
            if outer != 0 {
                (indices, comment) =
                    (format!("{indices} of #{outer}"), format!("{comment} of {}", with_kind(file, outer)));
            }
            commented(format_args!("{}{indices};", modifiers(flags, Location::InnerClass)), comment)
        };
        if classes.is_empty() { Ok(()) } else { self.list("InnerClasses:", classes.iter().map(row)) }
    }

    fn bootstrap_methods(&mut self, methods: &[BootstrapMethod]) -> Printed {
        let pool = &self.file.pool;
        let entry = |&index: &u16| format!("#{index} {}", constant(pool, index));
        for (number, method) in methods.iter().enumerate() {
            self.section(format_args!("{number}: {}", entry(&method.handle)), |out| {
                out.list("Method arguments:", method.arguments.iter().map(entry))
            })?;
        }
        Ok(())
    }

    fn variables(&mut self, body: &mut Reader) -> Printed {
        self.line("Start  Length  Slot  Name   Signature")?;
        for LocalVariable { start_pc, length, name, descriptor, slot } in body.table(LocalVariable::read)? {
            let [name, descriptor] = [name, descriptor].map(|index| constant(&self.file.pool, index));
            self.line(format_args!("{start_pc:5} {length:7} {slot:5} {name:>5}   {descriptor}"))?;
        }
        Ok(())
    }

    fn parameters(&mut self, body: &mut Reader) -> Printed {
        self.line(format_args!("{:31}Flags", "Name"))?;
        for _ in 0..body.u1()? {
            let (name, flags) = (body.u2()?, body.u2()?);
            let name = if name == 0 { "<no name>".to_owned() } else { constant(&self.file.pool, name) };
            let words = [(flags::FINAL, "final "), (flags::MANDATED, "mandated "), (flags::SYNTHETIC, "synthetic")];
            let words: String = words.iter().filter(|word| flags & word.0 != 0).map(|word| word.1).collect();
            self.line(format_args!("{name:31}{words}"))?;
        }
        Ok(())
    }

    fn components(&mut self, body: &mut Reader) -> Printed {
        for component in body.table(Member::read_component)? {
            self.section(field_declaration(self.file, &component) + ";", |out| {
                out.line(format_args!("descriptor: {}", out.file.pool.utf8(component.descriptor)))?;
                out.attributes(&component.attributes, None)?;
                out.line("")
            })?;
        }
        Ok(())
    }
}
