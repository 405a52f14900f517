//! Chooses the op for each instruction. Both forms come from here: for the one-to-one form, the
//! emitter only declines to fold.

use super::dispatch::{Jump, handler, slow, unlinked, with_bits};
use super::emitter::Emitter;
use super::loops::Test;
use super::{arithmetic, branches, calls, fuel, moves, objects};
use crate::classfile::Opcode::{self, *};
use crate::classfile::{ConstantPool, Instruction, Operand, Switch, descriptor, flags};
use crate::runtime::{Code, Form, Handler, LENGTH, Method, Op, Ref, Scalar, Source, Type, frame_size, number};
use crate::verify::Flow;

pub fn translate(method: &Method, form: Form, watched: bool) -> Code {
    let flow = &method.body().flow;
    let out = Emitter::new(flow, form, frame_size(method), fuel::weight(watched));
    let takes_monitors =
        method.is(flags::SYNCHRONIZED) || flow.nodes.iter().any(|node| node.instruction.opcode == Monitorenter);
    let mut translator = Translator { out, flow, pool: &method.file().pool, method, takes_monitors };
    while let Some(node) = translator.out.advance() {
        translator.instruction(&node.instruction);
    }
    translator.out.finish()
}

/// The value and width that an instruction pushes, if it does nothing else.
pub fn simple_push(pool: &ConstantPool, instruction: &Instruction) -> Option<(Source, u32)> {
    let opcode = instruction.opcode.general();
    let above = |first: Opcode| opcode as i32 - first as i32;
    let (value, width) = match (opcode, &instruction.operand) {
        (Iload | Fload | Aload, &Operand::Local(slot)) => return Some((Source::Slot(slot.into()), 1)),
        (Lload | Dload, &Operand::Local(slot)) => return Some((Source::Slot(slot.into()), 2)),
        (AconstNull, _) => (Ref::NULL.to_slot(), 1),
        (IconstM1 | Iconst0 | Iconst1 | Iconst2 | Iconst3 | Iconst4 | Iconst5, _) => (above(Iconst0).to_slot(), 1),
        (Lconst0 | Lconst1, _) => (i64::from(above(Lconst0)).to_slot(), 2),
        (Fconst0 | Fconst1 | Fconst2, _) => ((above(Fconst0) as f32).to_slot(), 1),
        (Dconst0 | Dconst1, _) => (f64::from(above(Dconst0)).to_slot(), 2),
        (Bipush | Sipush, &Operand::Int(value)) => (value.to_slot(), 1),
        (Ldc | Ldc2W, &Operand::Pool(index)) => number(pool, index).map(|(ty, value)| (value, ty.width() as u32))?,
        _ => return None,
    };
    Some((Source::Constant(value), width))
}

/// The local and width of a store instruction.
fn store(instruction: &Instruction) -> Option<(u32, u32)> {
    match (instruction.opcode.general(), &instruction.operand) {
        (Istore | Fstore | Astore, &Operand::Local(slot)) => Some((slot.into(), 1)),
        (Lstore | Dstore, &Operand::Local(slot)) => Some((slot.into(), 2)),
        _ => None,
    }
}

/// The element type of an array load or store.
pub fn element_type(opcode: Opcode) -> Option<Type> {
    Some(match opcode {
        Iaload | Iastore => Type::Int,
        Laload | Lastore => Type::Long,
        Faload | Fastore => Type::Float,
        Daload | Dastore => Type::Double,
        Aaload | Aastore => Type::Reference,
        Baload | Bastore => Type::Byte,
        Caload | Castore => Type::Char,
        Saload | Sastore => Type::Short,
        _ => return None,
    })
}

struct Translator<'a> {
    out: Emitter<'a>,
    flow: &'a Flow,
    pool: &'a ConstantPool,
    method: &'a Method,
    takes_monitors: bool,
}

impl Translator<'_> {
    fn instruction(&mut self, instruction: &Instruction) {
        let opcode = instruction.opcode.general();
        if let Some((source, width)) = simple_push(self.pool, instruction) {
            self.out.push(source, width);
        } else if let Some((local, width)) = store(instruction) {
            let source = self.out.pop(width);
            self.out.protect(local, width);
            self.out.emit_move(local, source);
        } else if let (true, &Operand::Pool(index)) = (opcode.is_invoke(), &instruction.operand) {
            self.invoke(opcode, index);
        } else if let Some((condition, has_two_operands)) = branches::condition(opcode) {
            let right = if has_two_operands { self.out.pop(1) } else { Source::Constant(0) };
            self.branch(Type::Int, condition, right, instruction);
        } else if let Some(ty) = element_type(opcode) {
            self.array_access(opcode, ty);
        } else if let Some(binary) = arithmetic::binary(opcode) {
            self.binary(opcode, binary);
        } else if let Some(arithmetic::Unary { widths: [from, to], handler }) = arithmetic::unary(opcode) {
            let operand = self.out.pop_slot(from);
            self.produce(to, Op::new(handler, 0, operand, 0));
        } else {
            self.other(opcode, instruction);
        }
    }

    fn other(&mut self, opcode: Opcode, instruction: &Instruction) {
        let out = &mut self.out;
        match (opcode, &instruction.operand) {
            (Nop, _) => {}
            (Pop, _) => drop(out.pop(1)),
            (Pop2, _) => drop(out.pop(2)),
            (Dup, _) => out.push(out.source(out.top - 1), 1),
            (Dup2, _) => (0..2).for_each(|_| out.push(out.source(out.top - 2), 1)),
            (DupX1, _) => self.on_true_stack(handler::<moves::DuplicateUnder<1, 1>>, 2),
            (DupX2, _) => self.on_true_stack(handler::<moves::DuplicateUnder<1, 2>>, 3),
            (Dup2X1, _) => self.on_true_stack(handler::<moves::DuplicateUnder<2, 1>>, 3),
            (Dup2X2, _) => self.on_true_stack(handler::<moves::DuplicateUnder<2, 2>>, 4),
            (Swap, _) => self.on_true_stack(handler::<moves::Exchange>, 2),
            (Athrow | Multianewarray, _) => self.on_true_stack(slow, 1),
            (Iinc, &Operand::Increment { local, by }) => self.increment(local.into(), by),
            (Goto, &Operand::Branch(pc)) => {
                if let Some(test) = Test::after(self.flow, self.pool, out.node).filter(|_| out.folds()) {
                    out.emit_jump(test.op(None), test.body, test.length);
                }
                self.jump_to(Op::new(handler::<Jump>, 0, 0, 0), pc);
            }
            (Jsr, &Operand::Branch(pc)) => {
                out.push(Source::Constant(instruction.next_pc.into()), 1);
                self.jump_to(Op::new(handler::<Jump>, 0, 0, 0), pc);
            }
            // Each `jsr` has its own copy of the subroutine, so `ret` knows where it goes.
            (Ret, _) => out.emit_jump(Op::new(handler::<Jump>, 0, 0, 0), self.flow.ret_target(out.node), 0),
            (_, Operand::Switch(switch)) => self.switch(opcode, switch),
            _ if opcode.is_return() => self.return_from_method(),
            (Getfield | Putfield | Getstatic | Putstatic, &Operand::Pool(index)) => self.field(opcode, index),
            (Ldc | Ldc2W, _) => self.produce(if opcode == Ldc { 1 } else { 2 }, Op::new(unlinked, 0, 0, 0)),
            (New, _) => out.emit(Op::new(unlinked, out.top, 0, 0)),
            (Newarray | Anewarray, _) => {
                let length = out.pop_slot(1);
                out.emit(Op::new(unlinked, out.top, length, 0));
            }
            (Arraylength, _) => {
                let array = out.pop_slot(1);
                self.produce(1, Op::new(handler::<objects::GetField<i32>>, 0, array, LENGTH as u32));
            }
            (Checkcast, _) => {
                let object = out.pop_slot(1);
                out.emit(Op::new(objects::unlinked_type_test::<false>, 0, object, 0));
                out.push(Source::Slot(object), 1);
            }
            (Instanceof, _) => {
                let object = out.pop_slot(1);
                self.produce(1, Op::new(objects::unlinked_type_test::<true>, 0, object, 0));
            }
            (Monitorenter | Monitorexit, _) => {
                let object = out.pop_slot(1);
                out.emit(Op::new(
                    if opcode == Monitorenter {
                        handler::<objects::MonitorEnter>
                    } else {
                        handler::<objects::MonitorExit>
                    },
                    object,
                    0,
                    0,
                ));
            }
            _ => unreachable!("{opcode:?} has the wrong operand"),
        }
    }

    /// Emits an op with a result, which goes straight into a local if the next instruction stores it there.
    fn produce(&mut self, width: u32, op: Op) {
        match self.out.fusable().and_then(|next| store(&next.instruction)) {
            Some((local, _)) => {
                self.out.protect(local, width);
                self.out.emit(Op { a: local, ..op });
                self.out.fuse();
            }
            None => self.out.emit(Op { a: self.out.top, ..op }),
        }
    }

    /// Emits an op that works on the top `words` of the operand stack itself.
    fn on_true_stack(&mut self, handler: Handler, words: u32) {
        self.out.flush();
        self.out.emit(Op::new(handler, self.out.top - words, 0, 0));
    }

    fn binary(&mut self, opcode: Opcode, arithmetic::Binary { widths, handlers }: arithmetic::Binary) {
        let mut right = self.out.pop(widths[1]);
        if self.compare_and_branch(opcode, right) {
            return;
        }
        let mut left = self.out.pop(widths[0]);
        if matches!((left, right), (Source::Constant(_), Source::Slot(_))) && arithmetic::commutes(opcode) {
            (left, right) = (right, left);
        }
        let left = self.out.in_slot(left, self.out.top);
        self.produce(widths[2], Emitter::choose(handlers, right, |handler, right| Op::new(handler, 0, left, right)));
    }

    /// Fuses `lcmp` or one of its kin with the `if` that tests its result.
    fn compare_and_branch(&mut self, opcode: Opcode, right: Source) -> bool {
        let (ty, nan_counts_as) = match opcode {
            Lcmp => (Type::Long, 0),
            Fcmpl => (Type::Float, branches::LESS),
            Fcmpg => (Type::Float, branches::GREATER),
            Dcmpl => (Type::Double, branches::LESS),
            Dcmpg => (Type::Double, branches::GREATER),
            _ => return false,
        };
        let Some(next) = self.out.fusable() else { return false };
        let Some((condition, false)) = branches::condition(next.instruction.opcode) else { return false };
        self.out.fuse();
        let on_nan = if condition & nan_counts_as != 0 { branches::UNORDERED } else { 0 };
        self.branch(ty, condition | on_nan, right, &next.instruction);
        true
    }

    fn branch(&mut self, ty: Type, condition: branches::Condition, right: Source, instruction: &Instruction) {
        let Operand::Branch(pc) = instruction.operand else { unreachable!("a branch has a target") };
        let left = self.out.pop_slot(ty.width() as u32);
        let handlers = branches::handlers(ty, condition);
        self.jump_to(Emitter::choose(handlers, right, |handler, right| Op::new(handler, left, right, 0)), pc);
    }

    fn jump_to(&mut self, op: Op, pc: u16) {
        self.out.emit_jump(op, self.flow.target(self.out.node, pc), 0);
    }

    fn increment(&mut self, local: u32, by: i16) {
        self.out.protect(local, 1);
        let test = self.out.fusable().and_then(|_| Test::after(self.flow, self.pool, self.out.node + 1));
        match test.filter(|test| test.variable == local) {
            Some(test) => self.out.emit_jump(test.op(Some(by)), test.body, 1 + test.length),
            None => {
                let add = arithmetic::binary(Iadd).expect("iadd is binary").handlers[1];
                self.out.emit(Op::new(add, local, local, 0).with_constant(i32::from(by).to_slot()));
            }
        }
    }

    fn switch(&mut self, opcode: Opcode, switch: &Switch) {
        let key = self.out.pop_slot(1);
        self.out.flush();
        let search: Handler = if opcode == Tableswitch { branches::table_switch } else { branches::lookup_switch };
        let lowest = switch.cases.first().map_or(0, |case| case.0);
        self.out.emit(Op { d: lowest as u32, ..Op::new(search, key, switch.cases.len() as u32, 0) });
        for &(key, pc) in switch.cases.iter().chain([&(0, switch.default)]) {
            self.jump_to(Op { d: key as u32, ..Op::new(handler::<Jump>, 0, 0, 0) }, pc);
        }
    }

    fn return_from_method(&mut self) {
        if self.takes_monitors {
            self.out.emit(Op::new(handler::<objects::MethodExit>, 0, 0, 0));
        }
        let ty = self.method.return_type();
        let value = self.out.pop(ty.width() as u32);
        let handlers = with_bits!(ty, T => [handler::<calls::Return<T, false>>, handler::<calls::Return<T, true>>]);
        // Whatever lies under the result goes with the frame.
        self.out.pop(self.out.top - u32::from(self.flow.max_locals));
        self.out.emit_paying(Emitter::choose(handlers, value, |handler, slot| Op::new(handler, slot, 0, 0)), 0);
    }

    fn array_access(&mut self, opcode: Opcode, ty: Type) {
        let width = ty.width() as u32;
        if (opcode as u8) < Iastore as u8 {
            let (index, array) = (self.out.pop(1), self.out.pop_slot(1));
            let handlers = with_bits!(ty, T => [handler::<objects::Load<T, false>>, handler::<objects::Load<T, true>>]);
            return self
                .produce(width, Emitter::choose(handlers, index, |handler, index| Op::new(handler, 0, array, index)));
        }
        let (value, index, array) = (self.out.pop(width), self.out.pop_slot(1), self.out.pop_slot(1));
        let handlers: [Handler; 2] = match ty {
            Type::Byte => [handler::<objects::StoreByte<false>>, handler::<objects::StoreByte<true>>],
            Type::Reference => [handler::<objects::StoreReference<false>>, handler::<objects::StoreReference<true>>],
            _ => with_bits!(ty, T => [handler::<objects::Store<T, false>>, handler::<objects::Store<T, true>>]),
        };
        self.out.emit(Emitter::choose(handlers, value, |handler, value| Op::new(handler, value, array, index)));
    }

    fn field(&mut self, opcode: Opcode, index: u16) {
        let width = descriptor::width(self.pool.member(index).descriptor).into();
        let value = matches!(opcode, Putfield | Putstatic).then(|| self.out.pop_slot(width));
        let object = if matches!(opcode, Getfield | Putfield) { self.out.pop_slot(1) } else { 0 };
        match value {
            Some(value) => self.out.emit(Op::new(unlinked, value, object, 0)),
            None => self.produce(width, Op::new(unlinked, 0, object, 0)),
        }
    }

    fn invoke(&mut self, opcode: Opcode, index: u16) {
        let method = self.pool.member(index);
        let may_be_adapted = opcode == Invokedynamic
            || matches!(method.class_name, "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle");
        let receiver = u32::from(!matches!(opcode, Invokestatic | Invokedynamic));
        let first = self.out.top - receiver - u32::from(descriptor::parameter_slots(method.descriptor));
        // An adapter's op needs `d` and `e` for itself.
        let (d, e) = if may_be_adapted { (0, 0) } else { (self.out.take_move(), self.out.take_move()) };
        self.out.flush();
        let call = Op::new(unlinked, first, self.out.node as u32, 0);
        if self.out.folds() && matches!(opcode, Invokevirtual | Invokeinterface) && !may_be_adapted {
            self.out.emit(Op { b: calls::NO_CLASS, d, e, ..call });
            self.out.emit_paying(call, 0);
        } else {
            self.out.emit_paying(Op { d, e, ..call }, 0);
        }
    }
}
