//! The transfer function: what each instruction needs in the frame, and what it leaves there (JVMS 4.10.1.9).
//!
//! Every check comes before any change, so that an error can show the frame as the instruction found it.

use super::error::Verified;
use super::frame::{self, Frame};
use super::infer::Conflict;
use super::types::{Type, Types};
use super::{Flow, explain};
use crate::classfile::{
    ClassFile, Constant, Handler, Instruction, Member, Opcode, Operand, array_type, descriptor, flags,
};

/// Which checks the transfer function makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// None: the code is trusted, and only its types are wanted.
    Unchecked,
    /// JVMS 4.10.2, for class files before version 50.
    Inference,
    /// JVMS 4.10.1.
    TypeChecking,
}

/// What an instruction accepts as one of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// This type or a subtype.
    Value(Type),
    /// Any reference, initialised or not.
    Reference,
    /// What `astore` takes: a reference or a return address.
    Storable,
    Uninitialized,
    /// `null`, or an array whose components' descriptor starts with one of these letters.
    Array(&'static str),
}

pub(super) const ANY_ARRAY: Need = Need::Array("BCDFIJSZL[");
pub(super) const REFERENCE_ARRAY: Need = Need::Array("L[");
const INT: Need = Need::Value(Type::Int);

/// The state of the work on one method.
pub(super) struct Verifier<'a, 'class> {
    pub file: &'class ClassFile,
    pub method: &'a Member,
    pub flow: &'a Flow,
    pub types: &'a mut Types<'class>,
    pub rules: Rules,
    /// The node being looked at.
    pub node: usize,
    /// Counts the changes to slots, so that a handler need not be shown the same ones twice.
    pub slots_version: u64,
    pub conflicts: Vec<Conflict>,
}

impl<'a, 'class> Verifier<'a, 'class> {
    pub fn new(method: &'a Member, flow: &'a Flow, types: &'a mut Types<'class>, rules: Rules) -> Self {
        Verifier { file: types.file, method, flow, types, rules, node: 0, slots_version: 1, conflicts: Vec::new() }
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.flow.nodes[self.node].instruction
    }

    pub fn checks(&self) -> bool {
        self.rules != Rules::Unchecked
    }

    /// The frame in which the method starts: `this` and the arguments.
    pub fn entry_frame(&mut self) -> Frame {
        let (file, mut entry) = (self.file, Frame::default());
        if file.method_flags(self.method) & flags::STATIC == 0 {
            entry.this_uninitialized = file.pool.utf8(self.method.name) == "<init>" && file.super_class != 0;
            entry.locals.push(if entry.this_uninitialized { Type::UninitializedThis } else { self.this_class() });
        }
        for parameter in descriptor::parameters(file.pool.utf8(self.method.descriptor)) {
            frame::push(&mut entry.locals, self.types.of_descriptor(parameter));
        }
        entry
    }

    pub fn this_class(&mut self) -> Type {
        self.types.object(self.file.name())
    }

    pub fn caught_by(&mut self, handler: &Handler) -> Type {
        match handler.catch_type {
            0 => self.types.object("java/lang/Throwable"),
            class => self.types.object(self.file.pool.class_name(class)),
        }
    }

    /// Turns the frame before the current instruction into the frame after it.
    pub fn transfer(&mut self, frame: &mut Frame) -> Verified {
        use Opcode::*;
        let instruction = self.instruction();
        let opcode = instruction.opcode.general();
        let class = || self.file.pool.class_name(instruction.pool_index());
        match (opcode, &instruction.operand) {
            (AconstNull, _) => self.apply(frame, &[], Some(Type::Null)),
            (Ldc | Ldc2W, _) => {
                let constant = self.constant_type(instruction.pool_index());
                self.apply(frame, &[], constant)
            }
            (_, &(Operand::Local(slot) | Operand::Increment { local: slot, .. })) => self.local(frame, slot.into()),
            (Iaload | Laload | Faload | Daload | Aaload | Baload | Caload | Saload, _)
            | (Iastore | Lastore | Fastore | Dastore | Aastore | Bastore | Castore | Sastore, _) => self.element(frame),
            (Pop | Pop2 | Dup | DupX1 | DupX2 | Dup2 | Dup2X1 | Dup2X2 | Swap, _) => self.shuffle(frame),
            (Ifnull | Ifnonnull, _) => self.apply(frame, &[Need::Reference], None),
            (IfAcmpeq | IfAcmpne, _) if self.rules == Rules::TypeChecking => {
                self.apply(frame, &[Need::Reference; 2], None)
            }
            (Monitorenter | Monitorexit, _) if self.rules == Rules::TypeChecking => {
                self.apply(frame, &[Need::Reference], None)
            }
            (Jsr, _) => self.apply(frame, &[], self.flow.call_made_by(self.node).map(Type::ReturnAddress)),
            (Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return, _) => self.leave(frame),
            (Getstatic | Putstatic | Getfield | Putfield, _) => self.field(frame),
            (Invokevirtual | Invokespecial | Invokestatic | Invokeinterface | Invokedynamic, _) => self.invoke(frame),
            (New, _) => self.apply(frame, &[], Some(Type::Uninitialized(self.node as u32))),
            (Newarray, &Operand::ArrayType(code)) => {
                let array = array_type(code).map(|name| self.types.object(name));
                self.apply(frame, &[INT], array)
            }
            (Anewarray, _) => {
                let array = self.types.array_of(class());
                self.apply(frame, &[INT], Some(array))
            }
            (Multianewarray, &Operand::MultiArray { dimensions, .. }) => {
                let array = self.types.object(class());
                self.apply(frame, &[INT; 255][..dimensions.into()], Some(array))
            }
            (Arraylength, _) => self.apply(frame, &[ANY_ARRAY], Some(Type::Int)),
            (Athrow, _) => {
                let throwable = self.types.object("java/lang/Throwable");
                self.apply(frame, &[Need::Value(throwable)], None)
            }
            (Checkcast, _) => {
                let cast = self.types.object(class());
                self.apply(frame, &[Need::Value(Type::OBJECT)], Some(cast))
            }
            // For constants, arithmetic, comparisons and jumps, the opcode table says it all.
            _ => {
                let (pops, pushes) = self.table_types();
                let needs = pops.map(|popped| Need::Value(popped.unwrap_or(Type::Top)));
                self.apply(frame, &needs[..pops.iter().flatten().count()], pushes)
            }
        }
    }

    /// What the opcode table says that the instruction pops and pushes.
    fn table_types(&self) -> ([Option<Type>; 3], Option<Type>) {
        let effect = self.instruction().opcode.stack_effect();
        let (pops, pushes) = effect.map_or((&[][..], &[][..]), |effect| (effect.pops, effect.pushes));
        let of = |letter: Option<&u8>| letter.copied().map(Type::of_letter);
        (std::array::from_fn(|index| of(pops.get(index))), of(pushes.first()))
    }

    /// Pops values that meet the `needs`, deepest first, and pushes the result.
    pub fn apply(&mut self, frame: &mut Frame, needs: &[Need], result: Option<Type>) -> Verified {
        let base = self.operands(frame, needs)?;
        self.replace(frame, base, result)
    }

    /// Checks the values on top of the stack, and says at which word they start.
    pub fn operands(&mut self, frame: &Frame, needs: &[Need]) -> Verified<usize> {
        if !self.checks() {
            let width = |need: &Need| if let Need::Value(value) = need { value.width() } else { 1 };
            return Ok(frame.stack.len().saturating_sub(needs.iter().map(width).sum()));
        }
        let mut rest = &frame.stack[..];
        for (position, &need) in needs.iter().enumerate().rev() {
            match frame::split_last(rest) {
                Some((below, value)) if self.meets(value, need)? => rest = below,
                _ => return Err(self.wrong_operands(frame, needs, position)),
            }
        }
        Ok(rest.len())
    }

    /// Replaces the stack from word `base` up with the result.
    pub fn replace(&self, frame: &mut Frame, base: usize, result: Option<Type>) -> Verified {
        self.check_room(base + result.map_or(0, Type::width))?;
        frame.stack.truncate(base);
        if let Some(result) = result {
            frame::push(&mut frame.stack, result);
        }
        Ok(())
    }

    fn check_room(&self, depth: usize) -> Verified {
        if depth <= self.flow.max_stack.into() {
            return Ok(());
        }
        let needed = super::needed_stack(self.file, self.method).ok();
        Err(explain::overflow(self.instruction(), depth, self.flow.max_stack, needed))
    }

    pub fn meets(&mut self, value: Type, need: Need) -> Verified<bool> {
        Ok(match need {
            Need::Value(wanted) => self.types.is_assignable(value, wanted)?,
            Need::Reference => value.is_reference(),
            Need::Storable => value.is_reference() || matches!(value, Type::ReturnAddress(_)),
            Need::Uninitialized => value.is_uninitialized(),
            Need::Array(letters) => {
                let component = self.types.component_descriptor(value);
                value == Type::Null || component.is_some_and(|text| text.starts_with(|first| letters.contains(first)))
            }
        })
    }

    /// The type that `ldc` pushes for an entry, if it can load it.
    pub fn constant_type(&mut self, index: u16) -> Option<Type> {
        Some(match *self.file.pool.get(index)? {
            Constant::Integer(_) => Type::Int,
            Constant::Float(_) => Type::Float,
            Constant::Long(_) => Type::Long,
            Constant::Double(_) => Type::Double,
            Constant::String(_) => self.types.object("java/lang/String"),
            Constant::Class(_) => self.types.object("java/lang/Class"),
            Constant::MethodType(_) => self.types.object("java/lang/invoke/MethodType"),
            Constant::MethodHandle(..) => self.types.object("java/lang/invoke/MethodHandle"),
            Constant::Dynamic(_, rest) => self.types.of_descriptor(self.file.pool.name_and_type(rest).1),
            _ => return None,
        })
    }

    /// Loads, stores, `iinc` and `ret`.
    fn local(&mut self, frame: &mut Frame, slot: usize) -> Verified {
        let ([stored, ..], loaded) = self.table_types();
        if let Some(stored) = stored {
            let base =
                self.operands(frame, &[if stored == Type::OBJECT { Need::Storable } else { Need::Value(stored) }])?;
            let value = if stored == Type::OBJECT { frame.stack.get(base).copied() } else { None };
            frame.stack.truncate(base);
            self.types.charge(slot.saturating_sub(frame.locals.len()))?;
            frame.store(slot, value.unwrap_or(stored));
            self.slots_version += 1;
            return Ok(());
        }
        let need = match loaded {
            Some(Type::OBJECT) => Need::Reference,
            Some(primitive) => Need::Value(primitive),
            None if self.instruction().opcode == Opcode::Iinc => INT,
            None => Need::Value(Type::ReturnAddress(self.flow.call_ended_by(self.node).unwrap_or(0))),
        };
        let value = frame.local(slot);
        if self.checks() && !self.meets(value, need)? {
            return Err(self.wrong_slot(frame, slot, need));
        }
        self.apply(frame, &[], if need == Need::Reference { Some(value) } else { loaded })
    }

    /// Loads from and stores into arrays.
    fn element(&mut self, frame: &mut Frame) -> Verified {
        use Opcode::*;
        let opcode = self.instruction().opcode;
        let array = Need::Array(match opcode {
            Iaload | Iastore => "I",
            Laload | Lastore => "J",
            Faload | Fastore => "F",
            Daload | Dastore => "D",
            Baload | Bastore => "BZ",
            Caload | Castore => "C",
            Saload | Sastore => "S",
            _ => "L[",
        });
        let ([_, _, stored], mut loaded) = self.table_types();
        if let Some(stored) = stored {
            // Whether an object suits the array is checked at run time, by ArrayStoreException.
            return self.apply(frame, &[array, INT, Need::Value(stored)], None);
        }
        let base = self.operands(frame, &[array, INT])?;
        match frame.stack.get(base) {
            Some(&Type::Object(name)) if opcode == Aaload => {
                loaded = self.types.component(name).map(Type::Object).or(loaded)
            }
            Some(Type::Null) if opcode == Aaload => loaded = Some(Type::Null),
            _ => {}
        }
        self.replace(frame, base, loaded)
    }

    /// `pop`, `dup` and `swap` move words of any type, but may not part the two words of a long or a double.
    fn shuffle(&mut self, frame: &mut Frame) -> Verified {
        use Opcode::*;
        let opcode = self.instruction().opcode;
        // The words on top that move, and the words below that they move past.
        let (moved, passed) = match opcode {
            Pop | Dup => (1, 0),
            Pop2 | Dup2 => (2, 0),
            DupX1 | Swap => (1, 1),
            DupX2 => (1, 2),
            Dup2X1 => (2, 1),
            _ => (2, 2),
        };
        let depth = frame.stack.len();
        let Some(base) = depth.checked_sub(moved + passed) else {
            return Err(self.too_few_words(frame, moved + passed));
        };
        let top = depth - moved;
        if self.checks() {
            if let Some(cut) = [top, base].into_iter().find(|&cut| frame::is_second_word(&frame.stack, cut)) {
                return Err(self.parted_value(frame.stack[cut - 1], cut == top));
            }
            if frame::values(&frame.stack[base..]).any(|(_, value)| value == Type::Top) {
                return Err(self.fault(format!("{opcode} moves a word that the stack map declares unusable")));
            }
        }
        match opcode {
            Pop | Pop2 => frame.stack.truncate(top),
            Swap => frame.stack.swap(base, top),
            _ => {
                self.check_room(depth + moved)?;
                frame.stack.extend_from_within(top..);
                frame.stack[base..].rotate_right(moved);
            }
        }
        Ok(())
    }

    /// The return instructions.
    fn leave(&mut self, frame: &mut Frame) -> Verified {
        if !self.checks() {
            return Ok(());
        }
        let declared = descriptor::return_type(self.file.pool.utf8(self.method.descriptor));
        let result = (declared != "V").then(|| self.types.of_descriptor(declared));
        if self.instruction().opcode != explain::return_opcode(result) {
            return Err(self.wrong_return(declared, result));
        }
        if frame.this_uninitialized {
            let parent = self.file.super_name().unwrap_or_default();
            return Err(self
                .fault("the constructor returns without having called another constructor on this")
                .with_fix(format!("start it with aload_0 and invokespecial {parent}/<init>()V")));
        }
        self.apply(frame, result.map(Need::Value).as_slice(), None)
    }
}
