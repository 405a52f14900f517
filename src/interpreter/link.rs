//! Links an op on its first run: resolves its symbolic reference and gives it its real handler.

use super::dispatch::{handler, slow, with_bits};
use super::{calls, codes, moves, objects};
use crate::classfile::Opcode::{self, *};
use crate::classfile::{Constant, Instruction, Operand, flags};
use crate::runtime::*;

const INCOMPATIBLE: &str = "java/lang/IncompatibleClassChangeError";

/// The handlers of a call op that itself pushes no, one or two arguments.
macro_rules! by_moves {
    ($kind:ident) => {
        [handler::<calls::$kind<0>>, handler::<calls::$kind<1>>, handler::<calls::$kind<2>>]
    };
}

/// Links op `index` of the top frame's method, which is at that op's instruction.
pub fn link(vm: &mut State, form: Form, index: usize) -> Result<()> {
    let Frame { method: id, at, .. } = *vm.stack.top();
    let class = vm.area.owner(id).clone();
    let method = class.method(id);
    let flow = &method.body().flow;
    let (node, op) = (&flow.nodes[at as usize], codes::code(vm, id, form).ops[index]);
    let top = flow.top(at as usize) as u32;
    let mut linker = Linker { vm, class: &class, method, op, top, needs: None };
    let linked = linker.instruction(&node.instruction)?;
    if let Some(needed) = linker.needs {
        vm.require_initialized(needed)?;
        if vm.area.state(needed).stage != Stage::Initialized {
            vm.area.provisional.push((id, form, index, op));
        }
    }
    codes::patch(vm, id, form, index, linked);
    Ok(())
}

struct Linker<'a> {
    vm: &'a mut State,
    class: &'a Class,
    method: &'a Method,
    op: Op,
    /// The slot above the top of the operand stack.
    top: u32,
    /// The class that must be initialised before the op runs.
    needs: Option<ClassId>,
}

impl Linker<'_> {
    fn instruction(&mut self, instruction: &Instruction) -> Result<Op> {
        let opcode = instruction.opcode.general();
        let index = match instruction.operand {
            Operand::Pool(index) => index,
            Operand::ArrayType(code) => return Ok(self.new_array(primitive_array(code))),
            _ => unreachable!("{opcode:?} needs no linking"),
        };
        match opcode {
            Ldc | Ldc2W => self.constant(index),
            Getfield | Putfield | Getstatic | Putstatic => self.field(opcode, index),
            Invokedynamic => self.adapter(Site::call_site(self.method, index, instruction.pc)),
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface => self.invoke(opcode, index),
            _ => {
                let class = self.vm.resolve_class(self.class.id, index)?;
                match opcode {
                    New => self.new_object(class),
                    Checkcast => Ok(self.with(handler::<objects::CheckCast>, class.0)),
                    Instanceof => Ok(self.with(handler::<objects::InstanceOf>, class.0)),
                    _ => {
                        let array = self.vm.array_of(class);
                        Ok(self.new_array(array))
                    }
                }
            }
        }
    }

    fn with(&self, handler: Handler, c: u32) -> Op {
        Op { handler, c, ..self.op }
    }

    fn constant(&mut self, index: u16) -> Result<Op> {
        let handle = self.vm.resolve_object(self.class.id, index)?;
        let pool = &self.class.file().pool;
        let is_primitive = matches!(pool.get(index), Some(&Constant::Dynamic(_, it)) if Type::of(pool.name_and_type(it).1) != Type::Reference);
        Ok(match self.vm.unbox(self.vm.heap.held(handle)).filter(|_| is_primitive) {
            Some((_, value)) => self.with(handler::<moves::MoveConstant>, 0).with_constant(value),
            None => self.with(handler::<moves::MoveObject>, handle.0),
        })
    }

    fn new_object(&mut self, id: ClassId) -> Result<Op> {
        let class = self.vm.area.class(id);
        if class.is(flags::ABSTRACT | flags::INTERFACE) {
            return raise("java/lang/InstantiationError", class.binary_name());
        }
        self.needs = Some(id);
        // The collector must hear of an object that has a finalizer.
        Ok(self.allocation(
            if class.has_finalizer { slow } else { handler::<objects::NewObject> },
            id,
            class.instance_size(),
        ))
    }

    fn new_array(&self, class: ClassId) -> Op {
        self.allocation(handler::<objects::NewArray>, class, self.vm.area.class(class).element().map_or(0, Type::size))
    }

    fn allocation(&self, handler: Handler, class: ClassId, size: usize) -> Op {
        Op { d: size as u32, e: (self.class.origin == Origin::Program).into(), ..self.with(handler, class.0) }
    }

    fn field(&mut self, opcode: Opcode, index: u16) -> Result<Op> {
        let id = self.vm.resolve_field(self.class.id, index)?;
        let (field, wants_static) = (self.vm.area.field(id), matches!(opcode, Getstatic | Putstatic));
        let name = || format!("{}.{}", self.class.file().pool.member(index).class_name.replace('/', "."), field.name());
        let (kind, initializer) = if wants_static { ("static", "<clinit>") } else { ("non-static", "<init>") };
        if field.is(flags::STATIC) != wants_static {
            return raise(INCOMPATIBLE, format!("Expected {kind} field {}", name()));
        }
        if field.is(flags::FINAL) && matches!(opcode, Putfield | Putstatic) {
            let update = |from: String| {
                raise(
                    "java/lang/IllegalAccessError",
                    format!("Update to {kind} final field {} attempted from a different {from}", name()),
                )
            };
            if id.0 != self.class.id {
                return update(format!("class ({}) than the field's declaring class", self.class.binary_name()));
            } else if self.class.file().major_version >= 53 && self.method.name() != initializer {
                return update(format!("method ({}) than the initializer method {initializer} ", self.method.name()));
            }
        }
        self.needs = wants_static.then_some(id.0);
        let chosen = with_bits!(field.ty, T => match opcode {
            Getfield => handler::<objects::GetField<T>> as Handler,
            Putfield => handler::<objects::PutField<T>>,
            Getstatic => handler::<objects::GetStatic<T>>,
            _ => handler::<objects::PutStatic<T>>,
        });
        Ok(self.with(chosen, field.offset as u32))
    }

    fn invoke(&mut self, opcode: Opcode, index: u16) -> Result<Op> {
        let (from, id) = (self.class.id, self.vm.resolve_method(self.class.id, index)?);
        let named = self.vm.resolve_class(from, self.class.file().pool.member(index).class_index)?;
        let method = self.vm.area.method(id);
        if method.is(flags::STATIC) != (opcode == Invokestatic) {
            let expected = match opcode {
                Invokestatic => "Expected static method",
                Invokevirtual => "Expecting non-static method",
                _ => "Expected instance not static method",
            };
            return raise(INCOMPATIBLE, format!("{expected} {}", self.vm.describe_method(id)));
        }
        if method.is_signature_polymorphic() {
            let chosen = match method.name() {
                "invokeBasic" => calls::invoke_basic,
                "linkToStatic" => calls::link_to::<false, false>,
                "linkToSpecial" => calls::link_to::<true, false>,
                "linkToVirtual" | "linkToInterface" => calls::link_to::<true, true>,
                _ => return self.adapter(Site::entry(from, index)),
            };
            return Ok(Op { d: self.top - 1, ..self.with(chosen, id.0) });
        }
        let moves = usize::from(self.op.d != 0) + usize::from(self.op.e != 0);
        let is_fixed = opcode == Invokevirtual
            && (method.is(flags::PRIVATE | flags::FINAL) || self.vm.area.class(method.class).is(flags::FINAL));
        Ok(match opcode {
            Invokestatic => {
                self.needs = Some(method.class);
                self.with(by_moves!(InvokeStatic)[moves], id.0)
            }
            Invokespecial if method.class == ClassId::OBJECT && method.name() == "<init>" && moves == 1 => {
                self.with(handler::<calls::InvokeEmpty>, id.0)
            }
            Invokespecial => self.with(by_moves!(InvokeFixed)[moves], self.vm.select_special(from, named, id)?.0),
            _ if self.op.b == calls::NO_CLASS => {
                let (b, selected) = if is_fixed { Some((calls::ANY_CLASS, id)) } else { self.expectation(id) }
                    .unwrap_or((calls::NO_CLASS, id));
                Op { b, ..self.with(by_moves!(InvokeExpected)[moves], selected.0) }
            }
            _ if is_fixed => self.with(handler::<calls::InvokeFixed<0>>, id.0),
            _ => self.with(calls::invoke_selected, id.0),
        })
    }

    /// The class of the present receiver, and the method that it selects.
    fn expectation(&mut self, resolved: MethodId) -> Option<(u32, MethodId)> {
        let receiver = self.vm.stack.fp().get::<Ref>(self.op.a).non_null()?;
        let class = self.vm.heap.class_of(receiver);
        Some((class.0, self.vm.select(class, resolved).ok()?))
    }

    fn adapter(&mut self, site: Site) -> Result<Op> {
        let Some(Resolved::Adapter { method, appendix }) = self.vm.resolved(site)? else {
            return Trap::Resolve(site).into();
        };
        self.needs = Some(self.vm.area.owner(method).id);
        Ok(match appendix {
            Some(handle) => Op { d: self.top, e: handle.0, ..self.with(calls::invoke_adapter, method.0) },
            None => self.with(handler::<calls::InvokeStatic<0>>, method.0),
        })
    }
}

/// The array class that a code of `newarray` stands for.
fn primitive_array(code: u8) -> ClassId {
    ClassId::array(Type::PRIMITIVES[code as usize - 4].0)
}
