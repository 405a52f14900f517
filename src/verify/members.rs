//! The part of the transfer function for fields and calls, whose types come from the constant pool.

use super::error::Verified;
use super::frame::Frame;
use super::transfer::{Need, Rules, Verifier};
use super::types::Type;
use crate::classfile::{Constant, MemberRef, Opcode, descriptor};

fn package(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

impl Verifier<'_, '_> {
    pub(super) fn field(&mut self, frame: &mut Frame) -> Verified {
        let field = self.file.pool.member(self.instruction().pool_index());
        let value = self.types.of_descriptor(field.descriptor);
        let owner = Need::Value(self.types.object(field.class_name));
        let (base, result) = match self.instruction().opcode {
            Opcode::Getstatic => return self.apply(frame, &[], Some(value)),
            Opcode::Putstatic => return self.apply(frame, &[Need::Value(value)], None),
            Opcode::Getfield => (self.operands(frame, &[owner])?, Some(value)),
            _ => {
                // A constructor may set its own class's fields early, as inner classes do with `this$0`.
                let receiver = frame.stack.iter().rev().nth(value.width());
                if receiver == Some(&Type::UninitializedThis) && self.declares(field)? {
                    return self.apply(frame, &[Need::Uninitialized, Need::Value(value)], None);
                }
                (self.operands(frame, &[owner, Need::Value(value)])?, None)
            }
        };
        if self.checks() {
            self.check_protected(field, frame.stack[base])?;
        }
        self.replace(frame, base, result)
    }

    fn declares(&mut self, field: MemberRef) -> Verified<bool> {
        self.types.charge(self.file.fields.len())?;
        let pool = &self.file.pool;
        let mut own = self.file.fields.iter().map(|own| (pool.utf8(own.name), pool.utf8(own.descriptor)));
        Ok(field.class_name == self.file.name() && own.any(|own| own == (field.name, field.descriptor)))
    }

    pub(super) fn invoke(&mut self, frame: &mut Frame) -> Verified {
        let opcode = self.instruction().opcode;
        let method = self.file.pool.member(self.instruction().pool_index());
        let constructs = method.name == "<init>";
        self.types.charge(method.descriptor.len())?;
        let mut needs = Vec::from_iter(match opcode {
            Opcode::Invokestatic | Opcode::Invokedynamic => None,
            Opcode::Invokespecial if constructs => Some(Need::Uninitialized),
            Opcode::Invokespecial => Some(Need::Value(self.this_class())),
            _ => Some(Need::Value(self.types.object(method.class_name))),
        });
        needs.extend(descriptor::parameters(method.descriptor).map(|text| Need::Value(self.types.of_descriptor(text))));
        let base = self.operands(frame, &needs)?;
        match (opcode, frame.stack.get(base)) {
            (Opcode::Invokespecial, Some(&receiver)) if constructs => self.construct(frame, method, receiver)?,
            (Opcode::Invokespecial, _) if self.rules == Rules::TypeChecking => self.check_special(method)?,
            (Opcode::Invokevirtual, Some(&receiver)) if self.checks() => self.check_protected(method, receiver)?,
            _ => {}
        }
        let result = descriptor::return_type(method.descriptor);
        let result = (result != "V").then(|| self.types.of_descriptor(result));
        self.replace(frame, base, result)
    }

    /// The class of the object that an uninitialised type stands for.
    pub(super) fn class_being_made(&self, uninitialized: Type) -> &str {
        match uninitialized {
            Type::Uninitialized(new) => {
                self.file.pool.class_name(self.flow.nodes[new as usize].instruction.pool_index())
            }
            _ => self.file.name(),
        }
    }

    fn construct(&mut self, frame: &mut Frame, constructor: MemberRef, receiver: Type) -> Verified {
        let (class, called) = (self.class_being_made(receiver).to_owned(), constructor.class_name);
        let object = self.types.object(&class);
        if self.checks() {
            let is_this = receiver == Type::UninitializedThis;
            let parent = self.file.super_name().filter(|_| is_this);
            if called != class && Some(called) != parent {
                let allowed = parent.map_or(class.clone(), |parent| format!("{parent} or {class}"));
                return Err(self
                    .fault(format!("a constructor of {called} cannot initialise {}", self.describe(receiver)))
                    .comparing(format!("a constructor of {allowed}"), format!("a constructor of {called}"))
                    .with_fix(format!("call {}/<init>", parent.unwrap_or(&class))));
            }
            if !is_this {
                self.check_protected(constructor, object)?;
            }
        }
        self.types.charge(frame.words())?;
        frame.initialize(receiver, object);
        self.slots_version += 1;
        Ok(())
    }

    /// `invokespecial` skips overriding, so a class may use it only on its own methods and those that it inherits.
    pub(super) fn check_special(&mut self, method: MemberRef) -> Verified {
        let (file, class) = (self.file, method.class_name);
        let of_interface =
            matches!(file.pool.get(self.instruction().pool_index()), Some(Constant::InterfaceMethodref(..)));
        let legal = class == file.name()
            || Some(class) == file.super_name()
            || if self.rules == Rules::Inference {
                self.types.is_superclass(class)?
            } else {
                let (this, named) = (self.this_class(), self.types.object(class));
                file.interfaces.iter().any(|&interface| file.pool.class_name(interface) == class)
                    || (self.types.is_assignable(this, named)? && !of_interface)
            };
        if legal {
            return Ok(());
        }
        Err(self
            .fault(format!("invokespecial names {class}, which is not this class, a superclass or a direct interface"))
            .with_fix("use invokevirtual or invokeinterface"))
    }

    /// A protected member of a superclass in another package is only for objects of this class (JVMS 4.10.1.8).
    fn check_protected(&mut self, member: MemberRef, receiver: Type) -> Verified {
        let this = self.this_class();
        if receiver == this || receiver == Type::Null || !self.types.is_superclass(member.class_name)? {
            return Ok(());
        }
        let Some(owner) = self.types.protected_owner(member.class_name, member.name, member.descriptor)? else {
            return Ok(());
        };
        // Arrays make `Object.clone` public.
        let clones_array = member.name == "clone" && self.types.component_descriptor(receiver).is_some();
        let plain_object_in_interface = receiver == Type::OBJECT && self.file.is_interface();
        if package(&owner) == package(self.file.name())
            || clones_array
            || (!plain_object_in_interface && self.types.is_assignable(receiver, this)?)
        {
            return Ok(());
        }
        let (this, name) = (self.describe(this), member.name);
        Err(self
            .fault(format!("{name} is protected in {owner}, so this class may use it only on a {this}"))
            .comparing(this, self.describe(receiver))
            .with_fix(format!("make {name} public, or use it on this")))
    }
}
