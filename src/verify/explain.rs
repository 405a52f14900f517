//! Puts the common faults into words, and guesses at what was meant.

use super::frame::{self, Frame};
use super::transfer::{ANY_ARRAY, Need, REFERENCE_ARRAY, Verifier};
use super::types::Type;
use super::{Arrival, VerifyError};
use crate::classfile::{Instruction, Opcode, descriptor};

pub(super) fn too_complex(what: &str) -> VerifyError {
    VerifyError::new(0, format!("the code has too many {what} for jvmlab to analyse"))
        .with_fix("split it into smaller methods and classes")
}

pub(super) fn too_few_slots(instruction: &Instruction, end: u32, max_locals: u16, needed: u16) -> VerifyError {
    let problem = format!(
        "{} uses slot {}, but the method has {}",
        instruction.opcode,
        end - 1,
        count(max_locals.into(), "slot")
    );
    VerifyError::new(instruction.pc, problem)
        .comparing(format!("at most {}", count(max_locals.into(), "slot")), count(end as usize, "slot"))
        .with_fix(format!("write .limit locals {needed}; slots count from 0, and a long or a double takes two"))
}

pub(super) fn overflow(instruction: &Instruction, depth: usize, max_stack: u16, needed: Option<u16>) -> VerifyError {
    let fix = match needed {
        Some(needed) => format!("write .limit stack {needed}, or leave the limit out to have it computed"),
        None => "look for a value that is pushed and never used, or raise .limit stack".to_owned(),
    };
    VerifyError::new(
        instruction.pc,
        format!("{} overflows the operand stack, whose limit is {max_stack}", instruction.opcode),
    )
    .comparing(format!("at most {}", count(max_stack.into(), "word")), count(depth, "word"))
    .with_fix(fix)
}

/// The instruction that returns this type, or nothing.
pub(super) fn return_opcode(result: Option<Type>) -> Opcode {
    result.and_then(|result| for_type(Opcode::Ireturn, result)).unwrap_or(Opcode::Return)
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O']) { "an" } else { "a" })
}

/// The letter with which the mnemonics for this type start.
fn prefix(value: Type) -> Option<char> {
    match value {
        Type::Int => Some('i'),
        Type::Long => Some('l'),
        Type::Float => Some('f'),
        Type::Double => Some('d'),
        _ => value.is_reference().then_some('a'),
    }
}

/// The opcode that does the same for another type, such as `dadd` for `iadd`.
fn for_type(opcode: Opcode, value: Type) -> Option<Opcode> {
    let operation = opcode.mnemonic().strip_prefix(['i', 'l', 'f', 'd', 'a'])?;
    Opcode::from_mnemonic(&format!("{}{operation}", prefix(value)?))
}

/// The class that boxes a primitive type, the type's descriptor and its name.
fn box_of(value: Type) -> Option<(&'static str, char, &'static str)> {
    match value {
        Type::Int => Some(("java/lang/Integer", 'I', "int")),
        Type::Long => Some(("java/lang/Long", 'J', "long")),
        Type::Float => Some(("java/lang/Float", 'F', "float")),
        Type::Double => Some(("java/lang/Double", 'D', "double")),
        _ => None,
    }
}

impl Verifier<'_, '_> {
    /// An error at the current instruction.
    pub(super) fn fault(&self, problem: impl Into<String>) -> VerifyError {
        VerifyError::new(self.instruction().pc, problem)
    }

    pub(super) fn showing(&self, frame: &Frame, mut error: VerifyError) -> VerifyError {
        error.frame = Some(self.frame_types(frame));
        error
    }

    /// Where a node is, by line too if that is known.
    pub(super) fn place(&self, node: usize) -> String {
        let pc = self.flow.nodes[node].instruction.pc;
        match self.file.code(self.method).and_then(|code| code.written_line_at(pc)) {
            Some(line) => format!("line {line} (pc {pc})"),
            None => format!("pc {pc}"),
        }
    }

    pub(super) fn describe(&self, value: Type) -> String {
        let java_name = |class| descriptor::java_name(&descriptor::of_class(class));
        match value {
            Type::Object(name) => java_name(self.types.text(name)),
            Type::Uninitialized(_) => format!("uninitialized {}", java_name(self.class_being_made(value))),
            Type::UninitializedThis => "uninitialized this".to_owned(),
            Type::Null => "null".to_owned(),
            Type::ReturnAddress(_) => "returnAddress".to_owned(),
            _ => box_of(value).map_or("top", |(_, _, name)| name).to_owned(),
        }
    }

    /// A type within a sentence: "an int".
    pub(super) fn a(&self, value: Type) -> String {
        match value {
            Type::Top | Type::Conflict(_) => "nothing usable".to_owned(),
            Type::Null | Type::UninitializedThis => self.describe(value),
            _ => with_article(&self.describe(value)),
        }
    }

    fn describe_need(&self, need: Need) -> String {
        match need {
            Need::Value(value) => self.describe(value),
            Need::Reference | Need::Storable => "reference".to_owned(),
            Need::Uninitialized => "uninitialized object".to_owned(),
            ANY_ARRAY => "array".to_owned(),
            REFERENCE_ARRAY => "array of references".to_owned(),
            Need::Array(letters) => letters
                .chars()
                .map(|letter| descriptor::java_name(&format!("[{letter}")))
                .collect::<Vec<_>>()
                .join(" or "),
        }
    }

    /// The operand at `position` among the `needs` is missing or has the wrong type.
    pub(super) fn wrong_operands(&self, frame: &Frame, needs: &[Need], position: usize) -> VerifyError {
        let opcode = self.instruction().opcode;
        let stack: Vec<Type> = frame::values(&frame.stack).map(|(_, value)| value).collect();
        let found = &stack[stack.len().saturating_sub(needs.len())..];
        let error = if found.len() < needs.len() {
            let held = if found.is_empty() { "is empty".to_owned() } else { format!("holds only {}", found.len()) };
            self.fault(format!("{opcode} needs {}, but the operand stack {held}", count(needs.len(), "value")))
                .with_fix(self.fix_for_underflow(needs.len() - found.len()))
        } else {
            let (need, value) = (needs[position], found[position]);
            let (wanted, role) = (with_article(&self.describe_need(need)), self.role(position, needs.len()));
            self.fault(format!("{opcode} needs {wanted}{role}, but finds {}", self.a(value)))
                .with_fix(self.fix_for_operand(needs, found, position))
        };
        let expected: Vec<_> = needs.iter().map(|&need| self.describe_need(need)).collect();
        let found: Vec<_> = found.iter().map(|&value| self.describe(value)).collect();
        error.comparing(expected.join(", "), if found.is_empty() { "nothing".to_owned() } else { found.join(", ") })
    }

    fn has_receiver(&self) -> bool {
        use Opcode::*;
        matches!(self.instruction().opcode, Invokevirtual | Invokespecial | Invokeinterface | Getfield | Putfield)
    }

    /// What the operand at `position` is to the instruction.
    fn role(&self, position: usize, operands: usize) -> String {
        let opcode = self.instruction().opcode;
        if position == 0 && self.has_receiver() {
            " as its receiver".to_owned()
        } else if opcode.is_invoke() {
            format!(" as argument {}", position + usize::from(!self.has_receiver()))
        } else if operands > 1 {
            format!(" as operand {} of {operands}", position + 1)
        } else {
            String::new()
        }
    }

    fn fix_for_underflow(&self, missing: usize) -> String {
        if self.has_receiver() && missing == 1 {
            "push the object first and then any arguments; after new, dup keeps a reference for later use".to_owned()
        } else {
            format!("push {} first; a store or a call takes its values off the stack", count(missing, "more value"))
        }
    }

    fn fix_for_operand(&self, needs: &[Need], found: &[Type], position: usize) -> String {
        let (opcode, need, value) = (self.instruction().opcode, needs[position], found[position]);
        if value == Type::UninitializedThis {
            let parent = self.file.super_name().unwrap_or_default();
            return format!("call a constructor on this first: aload_0, then invokespecial {parent}/<init>()V");
        }
        if value.is_uninitialized() {
            return format!(
                "construct it right after new: dup, then invokespecial {}/<init>()V",
                self.class_being_made(value)
            );
        }
        if need == Need::Uninitialized && value.is_reference() {
            return "call a constructor only once, on the result of new".to_owned();
        }
        let resembles = |need: Need, value: Type| match need {
            Need::Value(Type::Object(_)) | Need::Array(_) => value.is_reference(),
            _ => need == Need::Value(value),
        };
        if let (&[lower, upper], &[below, top]) = (needs, found)
            && !resembles(need, value)
            && resembles(lower, top)
            && resembles(upper, below)
        {
            return "push the two values in the other order".to_owned();
        }
        let sibling = match (need, self.types.component_descriptor(value)) {
            (Need::Array(_), Some(component)) => {
                let letter = match component.as_bytes()[0] {
                    b'J' => 'l',
                    b'Z' => 'b',
                    b'L' | b'[' => 'a',
                    letter => letter.to_ascii_lowercase().into(),
                };
                Opcode::from_mnemonic(&format!("{letter}{}", &opcode.mnemonic()[1..]))
            }
            (Need::Array(_), None) => None,
            _ if (Opcode::Ireturn..=Opcode::Areturn).contains(&opcode) || found.iter().any(|&other| other != value) => {
                None
            }
            _ => for_type(opcode, value),
        };
        match (sibling, need) {
            (Some(sibling), _) if sibling != opcode => format!("use {sibling}"),
            (_, Need::Value(wanted)) => self.conversion(value, wanted).unwrap_or_default(),
            _ => String::new(),
        }
    }

    /// How to make a `wanted` of a `value`.
    fn conversion(&self, value: Type, wanted: Type) -> Option<String> {
        Some(match (box_of(value), box_of(wanted), wanted) {
            (Some(_), Some(_), _) => {
                let (from, to) = (prefix(value)?, prefix(wanted)?);
                format!("convert it with {from}2{to} just after it is pushed")
            }
            (Some((_, letter, _)), _, Type::Object(name)) if self.types.text(name) == "java/lang/String" => {
                format!("convert it with invokestatic java/lang/String/valueOf({letter})Ljava/lang/String;")
            }
            (Some((class, letter, _)), _, Type::Object(name))
                if wanted == Type::OBJECT || self.types.text(name) == class =>
            {
                format!("box it with invokestatic {class}/valueOf({letter})L{class};")
            }
            (None, Some((class, letter, name)), _) if self.describe(value) == class.replace('/', ".") => {
                format!("unbox it with invokevirtual {class}/{name}Value(){letter}")
            }
            (None, _, Type::Object(name)) if value.is_reference() => {
                format!("if it really is one, say so with checkcast {}", self.types.text(name))
            }
            _ => return None,
        })
    }

    pub(super) fn too_few_words(&self, frame: &Frame, words: usize) -> VerifyError {
        let (opcode, depth) = (self.instruction().opcode, frame.stack.len());
        self.fault(format!("{opcode} needs {}, but the operand stack holds {depth}", count(words, "word")))
            .comparing(count(words, "word"), count(depth, "word"))
            .with_fix("check what was pushed before; a call of a void method leaves nothing")
    }

    /// A stack instruction would cut `value` in two, at the edge of the words that it moves or of those it passes.
    pub(super) fn parted_value(&self, value: Type, is_moved: bool) -> VerifyError {
        use Opcode::*;
        let opcode = self.instruction().opcode;
        let fix = match (opcode, is_moved) {
            (Pop, _) => "use pop2",
            (Dup, _) => "use dup2",
            (DupX1, true) => "use dup2_x1",
            (DupX1, false) => "use dup_x2",
            (DupX2, true) | (Dup2X1, false) => "use dup2_x2",
            (Swap, true) => "use dup2_x1 and pop2, or dup2_x2 and pop2 if both values take two words",
            (Swap, false) => "use dup_x2 and pop",
            _ => "count the words: a long or a double takes two, and any other value one",
        };
        self.fault(format!("{opcode} would split {}, which takes two words", self.a(value)))
            .comparing("whole values", format!("half of {}", self.a(value)))
            .with_fix(fix)
    }

    pub(super) fn wrong_return(&self, declared: &str, result: Option<Type>) -> VerifyError {
        let (opcode, declared) = (self.instruction().opcode, descriptor::java_name(declared));
        let returned = match opcode.stack_effect().and_then(|effect| effect.pops.first()) {
            Some(b'A') => "reference".to_owned(),
            Some(&letter) => self.describe(Type::of_letter(letter)),
            None => "void".to_owned(),
        };
        self.fault(format!("{opcode} cannot end a method that returns {declared}"))
            .comparing(declared, returned)
            .with_fix(format!("use {}, or change the method's descriptor", return_opcode(result)))
    }

    pub(super) fn wrong_slot(&self, frame: &Frame, slot: usize, need: Need) -> VerifyError {
        let (opcode, value, wanted) = (self.instruction().opcode, frame.local(slot), self.describe_need(need));
        let mut paths = Vec::new();
        let conflict = if let Type::Conflict(id) = value { self.conflicts.get(id as usize) } else { None };
        let (reason, fix) = if frame::is_second_word(&frame.locals, slot) {
            let whole = self.a(frame.local(slot - 1));
            (
                format!("it is the second half of {whole}"),
                format!("give {whole} two slots, and number the next variable after them"),
            )
        } else if let Some(conflict) = conflict {
            let brings = |value| if value == Type::Top { "nothing".to_owned() } else { self.a(value) };
            paths.extend(
                conflict.paths.map(|(from, value)| self.arrival(from, format!("{} in slot {slot}", brings(value)))),
            );
            (
                format!("the paths that meet at {} disagree about it", self.place(conflict.node)),
                format!("store {} in slot {slot} on every path, or before they part", with_article(&wanted)),
            )
        } else if matches!(value, Type::Top | Type::Conflict(_)) {
            ("it is not set".to_owned(), format!("store {} in slot {slot} first", with_article(&wanted)))
        } else if let (Type::ReturnAddress(_), Opcode::Ret) = (value, opcode) {
            (
                "it holds that of another call".to_owned(),
                "start each subroutine with astore to a slot of its own".to_owned(),
            )
        } else {
            let sibling = for_type(opcode, value).map(|sibling| format!("use {sibling}, or "));
            (format!("it holds {}", self.a(value)), format!("{}check the slot's number", sibling.unwrap_or_default()))
        };
        let mut error = self
            .fault(format!("{opcode} needs {} in slot {slot}, but {reason}", with_article(&wanted)))
            .comparing(wanted, self.describe(value))
            .with_fix(fix);
        error.paths = paths;
        error
    }

    /// The current instruction brings `target` a stack that does not merge with the one that came from `first`.
    pub(super) fn uneven_stacks(
        &self,
        target: usize,
        first: Option<usize>,
        known: &Frame,
        arriving: &Frame,
    ) -> VerifyError {
        let (difference, fix) = if known.stack.len() == arriving.stack.len() {
            ("different types on the operand stack", "convert the value on one path, so that both leave the same type")
        } else {
            (
                "operand stacks of different depths",
                "pop a result that is not used, or push the value that one path lacks",
            )
        };
        let [known, arriving] = [known, arriving].map(|frame| self.frame_types(frame).stack_text());
        let pc = self.flow.nodes[target].instruction.pc;
        let mut error = VerifyError::new(pc, format!("two paths meet here with {difference}")).with_fix(fix);
        error.paths = vec![
            self.arrival(first, format!("the stack {known}")),
            self.arrival(Some(self.node), format!("the stack {arriving}")),
        ];
        error.comparing(known, arriving)
    }

    fn arrival(&self, from: Option<usize>, brings: String) -> Arrival {
        Arrival { pc: from.map(|node| self.flow.nodes[node].instruction.pc), line: None, brings }
    }
}
