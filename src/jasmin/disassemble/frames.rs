//! `.stack` blocks. Most methods get none, so that their code can be edited freely: the assembler infers the frames.

use std::collections::BTreeMap;

use super::operand::name;
use super::{Disassembler, Written};
use crate::classfile::VerificationType::{self, *};
use crate::classfile::{ClassFile, Code, Member, Reader, StackMapFrame, descriptor, flags};
use crate::jasmin::complete::{OBJECT, infer};
use crate::jasmin::frames::{MOST_TYPES, TYPE_NAMES};

/// All the types at one pc.
#[derive(Clone, Default)]
pub(super) struct Frame<'a> {
    pub locals: Vec<VerificationType<&'a str>>,
    pub stack: Vec<VerificationType<&'a str>>,
}

/// The frames that the file declares, by pc, if the assembler could not find equally good ones.
pub(super) fn needed_frames<'a>(file: &'a ClassFile, method: &Member, code: &Code) -> Option<BTreeMap<u16, Frame<'a>>> {
    let (flow, inferred) = infer(file, method)?;
    let declared = declared_frames(file, method, code)?;
    let is_needed = flow.nodes.iter().any(|node| !node.reachable)
        || inferred.iter().any(|ours| {
            let differs = |theirs: &Frame| {
                loses_a_class(&ours.locals, &theirs.locals) || loses_a_class(&ours.stack, &theirs.stack)
            };
            declared.get(&ours.pc).is_some_and(differs)
        });
    is_needed.then_some(declared)
}

fn by_word<Class>(types: &[VerificationType<Class>]) -> impl Iterator<Item = &VerificationType<Class>> {
    types.iter().flat_map(|value| std::iter::repeat_n(value, if matches!(value, Long | Double) { 2 } else { 1 }))
}

/// Whether inference gave up on a value, calling it `Object` or an array of that, of which the file knows more.
fn loses_a_class(inferred: &[VerificationType<String>], declared: &[VerificationType<&str>]) -> bool {
    let is_vague = |name: &str| name == OBJECT || name.ends_with("[Ljava/lang/Object;");
    by_word(inferred).zip(by_word(declared)).any(|pair| match pair {
        (Object(ours), &Object(theirs)) => is_vague(ours) && ours != theirs && theirs != OBJECT,
        _ => false,
    })
}

fn entry_locals<'a>(file: &'a ClassFile, method: &Member) -> Vec<VerificationType<&'a str>> {
    let is_constructing = file.pool.utf8(method.name) == "<init>" && file.super_class != 0;
    let this = if is_constructing { UninitializedThis } else { Object(file.name()) };
    let parameters = descriptor::parameters(file.pool.utf8(method.descriptor)).map(|parameter| match parameter {
        "F" => Float,
        "J" => Long,
        "D" => Double,
        _ => descriptor::class_name(parameter).map_or(Integer, Object),
    });
    (file.method_flags(method) & flags::STATIC == 0).then_some(this).into_iter().chain(parameters).collect()
}

fn declared_frames<'a>(file: &'a ClassFile, method: &Member, code: &Code) -> Option<BTreeMap<u16, Frame<'a>>> {
    let entries = Reader::new(file.attribute(&code.attributes, "StackMapTable")?).table(StackMapFrame::read).ok()?;
    let named = |value: &VerificationType| value.map(|&class| file.pool.class_name(class));
    let (mut frames, mut locals, mut types) = (BTreeMap::new(), entry_locals(file, method), 0);
    for entry in &entries {
        let earliest = frames.last_key_value().map_or(Some(0), |(pc, _)| u16::checked_add(*pc, 1))?;
        locals.truncate(entry.chopped().map_or(Some(0), |count| locals.len().checked_sub(count.into()))?);
        locals.extend(entry.locals.iter().map(named));
        types = Some(types + locals.len()).filter(|&types| types <= MOST_TYPES)?;
        let frame = Frame { locals: locals.clone(), stack: entry.stack.iter().map(named).collect() };
        frames.insert(earliest.checked_add(entry.offset_delta)?, frame);
    }
    Some(frames)
}

impl Disassembler<'_> {
    pub(super) fn frame(&mut self, frame: &Frame, previous: Option<&Frame>) -> Written {
        let before = previous.map_or(&[][..], |previous| &previous.locals);
        let kept = before.iter().zip(&frame.locals).take_while(|(a, b)| a == b).count();
        match kept {
            0 => self.line(1, ".stack")?,
            _ if kept == before.len() => self.line(1, ".stack use locals")?,
            _ => self.line(1, format_args!(".stack use {kept} locals"))?,
        }
        for (part, types) in [("locals", &frame.locals[kept..]), ("stack", &frame.stack)] {
            for value in types {
                self.line(2, format_args!("{part} {}", TYPE_NAMES[usize::from(value.tag())]))?;
                match value {
                    Object(class) => self.put(format_args!(" {}", name(class)))?,
                    Uninitialized(pc) => self.put(format_args!(" L{pc}"))?,
                    _ => {}
                }
            }
        }
        self.line(1, ".end stack")
    }
}
