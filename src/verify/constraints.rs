//! The static constraints on code (JVMS 4.9.1): what must hold of each instruction, reachable or not.

use super::VerifyError;
use super::error::{Verified, ensure};
use super::transfer::{Rules, Verifier};
use crate::classfile::{Code, Constant, Instruction, Opcode, Operand, Switch, array_type, descriptor};

const MAX_DIMENSIONS: usize = 255;

impl Verifier<'_, '_> {
    pub(super) fn check_constraints(&mut self, code: &Code) -> Verified {
        self.types.charge(self.flow.nodes.len() * (16 + self.flow.handlers.len()))?;
        for node in 0..self.flow.originals {
            self.node = node;
            let Instruction { pc, next_pc, .. } = *self.instruction();
            self.check_instruction(&code.bytes[pc.into()..next_pc as usize])?;
        }
        let throwable = self.types.object("java/lang/Throwable");
        for handler in &code.handlers {
            let caught = self.caught_by(handler);
            if self.checks() && !self.types.is_assignable(caught, throwable)? {
                let caught = self.describe(caught);
                return Err(VerifyError::new(
                    handler.handler_pc,
                    format!("a handler catches {caught}, which cannot be thrown"),
                )
                .comparing("java.lang.Throwable", caught)
                .with_fix("catch a subclass of java/lang/Throwable"));
            }
        }
        if self.rules == Rules::TypeChecking {
            for variable in code.local_variables() {
                let (start, name) = (u32::from(variable.start_pc), self.file.pool.utf8(variable.name));
                ensure!(
                    self.flow.is_boundary(start) && self.flow.is_boundary(start + u32::from(variable.length)),
                    variable.start_pc,
                    "the scope of the variable {name} starts or ends in the middle of an instruction"
                );
            }
        }
        Ok(())
    }

    fn check_instruction(&mut self, bytes: &[u8]) -> Verified {
        use Opcode::*;
        let instruction = self.instruction();
        let Instruction { pc, opcode, .. } = *instruction;
        let class = self.file.pool.class_name(instruction.pool_index());
        let dimensions = class.bytes().take_while(|&byte| byte == b'[').count();
        match opcode.general() {
            Ldc | Ldc2W => self.check_constant()?,
            Getstatic | Putstatic | Getfield | Putfield => {
                self.check_entry(&["Fieldref"])?;
                let owner = self.file.pool.member(instruction.pool_index()).class_name;
                ensure!(self.rules != Rules::TypeChecking || !owner.starts_with('['), pc, "an array has no fields");
            }
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface | Invokedynamic => self.check_call(bytes)?,
            New | Anewarray | Multianewarray | Checkcast | Instanceof => self.check_entry(&["Class"])?,
            Jsr | Ret if self.rules == Rules::TypeChecking => {
                return Err(self
                    .fault(format!("{opcode} is not allowed in a class file of version {}", self.file.major_version))
                    .with_fix("copy the subroutine to where it is called, or use .bytecode 49.0"));
            }
            _ => {}
        }
        match instruction.operand {
            Operand::Pool(_) if opcode == New && dimensions > 0 => {
                return Err(self.fault("new cannot make an array").with_fix("use newarray or anewarray"));
            }
            Operand::Pool(_) if opcode == Anewarray => {
                ensure!(dimensions < MAX_DIMENSIONS, pc, "an array may have at most {MAX_DIMENSIONS} dimensions");
            }
            Operand::MultiArray { dimensions: made, .. } => {
                ensure!(
                    (1..=dimensions).contains(&made.into()),
                    pc,
                    "{opcode} cannot make {made} dimensions of {class}"
                );
            }
            Operand::ArrayType(code) => {
                ensure!(array_type(code).is_some(), pc, "{code} is not the code of a primitive type");
            }
            Operand::Switch(ref switch) => self.check_switch(switch, bytes)?,
            _ => {}
        }
        Ok(())
    }

    fn check_entry(&self, kinds: &[&str]) -> Verified {
        let (opcode, index) = (self.instruction().opcode, self.instruction().pool_index());
        let found = self.file.pool.get(index).map_or("missing", Constant::kind);
        if kinds.contains(&found) {
            return Ok(());
        }
        let fix = match (opcode, found) {
            (Opcode::Invokevirtual, "InterfaceMethodref") => "call an interface's method with invokeinterface",
            (Opcode::Invokeinterface, "Methodref") => "call a class's method with invokevirtual",
            (Opcode::Invokestatic | Opcode::Invokespecial, "InterfaceMethodref") => "use .bytecode 52.0 or later",
            _ => "",
        };
        Err(self
            .fault(format!("{opcode} cannot use constant #{index}"))
            .comparing(kinds.join(" or "), found)
            .with_fix(fix))
    }

    fn check_constant(&mut self) -> Verified {
        let (opcode, index) = (self.instruction().opcode, self.instruction().pool_index());
        let Some(constant) = self.constant_type(index) else { return self.check_entry(&["a loadable constant"]) };
        if (constant.width() == 2) != (opcode == Opcode::Ldc2W) {
            let fix = if opcode == Opcode::Ldc2W { "use ldc" } else { "use ldc2_w" };
            return Err(self.fault(format!("{opcode} cannot load {}", self.a(constant))).with_fix(fix));
        }
        if self.file.major_version < 49 && matches!(self.file.pool.get(index), Some(Constant::Class(_))) {
            return Err(self.fault("ldc can load a class only from version 49 on").with_fix("use .bytecode 49.0"));
        }
        Ok(())
    }

    fn check_call(&mut self, bytes: &[u8]) -> Verified {
        use Opcode::*;
        let Instruction { pc, opcode, .. } = *self.instruction();
        self.check_entry(match opcode {
            Invokeinterface => &["InterfaceMethodref"],
            Invokedynamic => &["InvokeDynamic"],
            Invokespecial | Invokestatic if self.file.major_version >= 52 => &["Methodref", "InterfaceMethodref"],
            _ => &["Methodref"],
        })?;
        let method = self.file.pool.member(self.instruction().pool_index());
        self.types.charge(method.descriptor.len())?;
        if method.name == "<init>" {
            if opcode != Invokespecial {
                return Err(self.fault(format!("{opcode} cannot call a constructor")).with_fix("use invokespecial"));
            }
            ensure!(descriptor::return_type(method.descriptor) == "V", pc, "a constructor returns nothing");
        } else {
            ensure!(!method.name.starts_with('<'), pc, "only the JVM calls {}", method.name);
            if opcode == Invokespecial && self.rules == Rules::Inference {
                self.check_special(method)?;
            }
        }
        if let (Invokeinterface, &[.., count, _]) = (opcode, bytes) {
            let words = usize::from(descriptor::parameter_slots(method.descriptor)) + 1;
            if usize::from(count) != words {
                return Err(self
                    .fault("the count of invokeinterface is not the number of words that it pops")
                    .comparing(words.to_string(), count.to_string())
                    .with_fix(format!(
                        "write {words}: one for the receiver, two for a long or a double, one for any other argument"
                    )));
            }
        }
        let reserved = match opcode {
            Invokeinterface => &bytes[4..],
            Invokedynamic => &bytes[3..],
            _ => &[],
        };
        ensure!(reserved.iter().all(|&byte| byte == 0), pc, "the reserved bytes of {opcode} are not zero");
        Ok(())
    }

    fn check_switch(&self, switch: &Switch, bytes: &[u8]) -> Verified {
        let pc = self.instruction().pc;
        let padding = &bytes[1..4 - usize::from(pc % 4)];
        ensure!(
            self.file.major_version >= 51 || padding.iter().all(|&byte| byte == 0),
            pc,
            "the padding of a switch is not zero"
        );
        match switch.cases.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            Some(pair) => Err(self
                .fault(format!("the key {} of lookupswitch comes after {}", pair[1].0, pair[0].0))
                .with_fix("list each key once, in increasing order")),
            None => Ok(()),
        }
    }
}
