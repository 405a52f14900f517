//! Instructions: from a mnemonic and its operands to bytes.

use rustc_hash::FxHashSet;

use super::fault::Parsed;
use super::lexer::Token;
use super::method::Method;
use super::statement::Statement;
use crate::classfile::javap::primitive_name;
use crate::classfile::{ARRAY_TYPES, Format, Label, Opcode, descriptor};

/// Names from before the specification settled, which Jasmin still uses.
const OLD_NAMES: [(&str, Opcode); 4] = [
    ("invokenonvirtual", Opcode::Invokespecial),
    ("int2byte", Opcode::I2b),
    ("int2char", Opcode::I2c),
    ("int2short", Opcode::I2s),
];

/// The opcode for a mnemonic, and whether that asks for the `wide` prefix, as `iload_w` does.
fn opcode(mnemonic: &str) -> Option<(Opcode, bool)> {
    let widened = || {
        let narrow = Opcode::from_mnemonic(mnemonic.strip_suffix("_w")?)?;
        matches!(narrow.format(), Format::Local | Format::Increment).then_some((narrow, true))
    };
    let plain =
        Opcode::from_mnemonic(mnemonic).or_else(|| OLD_NAMES.iter().find(|row| row.0 == mnemonic).map(|row| row.1));
    plain.map(|opcode| (opcode, false)).or_else(widened)
}

/// What to write for an instruction such as `iload_4`, which does not exist though its neighbours do.
fn beyond_short_forms(mnemonic: &str) -> Option<String> {
    let (stem, number) = mnemonic.split_once('_')?;
    let number: i32 = number.parse().ok()?;
    Some(match stem {
        "iconst" if number == -1 => "iconst_m1".to_owned(),
        "iconst" => format!("{} {number}", pusher(number.into())),
        "lconst" => format!("ldc2_w {number}"),
        "fconst" => format!("ldc {number}.0"),
        "dconst" => format!("ldc2_w {number}.0"),
        _ => format!("{} {number}", Opcode::from_mnemonic(stem).filter(|opcode| opcode.format() == Format::Local)?),
    })
}

/// The shortest instruction that takes this int as its operand.
fn pusher(value: i128) -> Opcode {
    match value {
        -128..=127 => Opcode::Bipush,
        -32768..=32767 => Opcode::Sipush,
        _ => Opcode::Ldc,
    }
}

fn immediate(statement: &mut Statement, opcode: Opcode, bits: u32) -> Parsed<i64> {
    let token = statement.token("an integer")?;
    token.signed(&format!("the integer of {opcode}"), bits).map_err(|mut fault| {
        fault.message.extend(token.whole_number().map(|value| format!("; use {}", pusher(value))));
        fault
    })
}

pub(super) fn is_mnemonic(word: &str) -> bool {
    opcode(word).is_some()
}

impl<'a> Method<'a, '_> {
    pub(super) fn instruction(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let mnemonic = statement.token("an instruction")?;
        let (opcode, wide) = opcode(mnemonic.text).ok_or_else(|| match beyond_short_forms(mnemonic.text) {
            Some(instead) => {
                mnemonic.fault(format_args!("unknown instruction {}; write '{instead}'", mnemonic.shown()))
            }
            None => mnemonic.unknown("instruction", Opcode::ALL.iter().map(|opcode| opcode.mnemonic())),
        })?;
        // The prefix is written wherever an operand needs it.
        if opcode != Opcode::Wide {
            self.starts.push((self.code.pc(), mnemonic));
        }
        match opcode.format() {
            Format::Prefix => {}
            Format::None => self.code.op(opcode),
            Format::Local => self.code.local(opcode, statement.u2("a slot number")?, wide),
            Format::Increment => {
                let (slot, by) =
                    (statement.u2("a slot number")?, statement.token("an amount")?.signed("an amount", 16)?);
                self.code.increment(slot, by as i16, wide);
            }
            Format::Byte => self.code.op_with(opcode, &[immediate(statement, opcode, 8)? as u8]),
            Format::Short => self.code.op_with(opcode, &(immediate(statement, opcode, 16)? as i16).to_be_bytes()),
            Format::Branch | Format::WideBranch => {
                let label = self.label(statement)?;
                self.code.branch(opcode, label);
            }
            Format::TableSwitch => self.table_switch(statement)?,
            Format::LookupSwitch => self.lookup_switch(mnemonic)?,
            Format::ArrayType => {
                let names = ARRAY_TYPES.map(|row| primitive_name(row.0));
                let found = statement.choice(&names.each_ref().map(String::as_str))?;
                self.code.op_with(opcode, &[ARRAY_TYPES[found].0]);
            }
            Format::MultiArray => {
                let [high, low] = self.code.class.pool.class(&statement.class_name()?).to_be_bytes();
                let what = "the number of dimensions";
                self.code.op_with(opcode, &[high, low, statement.token(what)?.integer_in(what, 1, 255)? as u8]);
            }
            Format::Dynamic => {
                let [high, low] = self.target().call_site(statement)?.to_be_bytes();
                self.code.op_with(opcode, &[high, low, 0, 0]);
            }
            Format::NarrowPool | Format::Pool | Format::Interface => self.pool_instruction(opcode, statement)?,
        }
        Ok(())
    }

    fn pool_instruction(&mut self, opcode: Opcode, statement: &mut Statement) -> Parsed {
        use Opcode::*;
        let index = match opcode {
            Ldc | LdcW => self.target().narrow_constant(statement)?,
            Ldc2W => self.target().wide_constant(statement)?,
            Getstatic | Putstatic | Getfield | Putfield => {
                let field = statement.field_reference()?;
                self.code.class.pool.field_ref(&field.class, &field.name, &field.descriptor)
            }
            Invokevirtual | Invokespecial | Invokestatic => {
                let in_interface = opcode != Invokevirtual && self.target().interface_mark(statement)?;
                let method = statement.method_reference()?;
                self.code.class.pool.method_ref(&method.class, &method.name, &method.descriptor, in_interface)
            }
            Invokeinterface => return self.invoke_interface(statement),
            _ => self.code.class.pool.class(&statement.class_name()?),
        };
        self.code.pool_op(opcode, index);
        Ok(())
    }

    fn invoke_interface(&mut self, statement: &mut Statement) -> Parsed {
        let method = statement.method_reference()?;
        let words = descriptor::parameter_slots(&method.descriptor).saturating_add(1);
        if !statement.rest().is_empty() && statement.u2("the number of argument words")? != words {
            let reason = "one for the receiver, two for each long or double, and one for each other argument";
            return Err(statement.last().fault(format_args!("the count must be {words}: {reason}")));
        }
        self.code.member(Opcode::Invokeinterface, &method.class, &method.name, &method.descriptor);
        Ok(())
    }

    /// Reads the lines of a switch with `case`, up to `default : LABEL`, and gives that label.
    fn cases(&mut self, switch: Token, mut case: impl FnMut(&mut Self, &mut Statement<'a>) -> Parsed) -> Parsed<Label> {
        let is_case = |tokens: &[Token]| match tokens {
            [first, ..] if first.text.starts_with('.') => false,
            [_] => true,
            [first, second, ..] => second.text == ":" && (tokens.len() > 2 || first.is_number()),
            [] => false,
        };
        while let Some(mut statement) = self.statements.next_if(is_case) {
            if statement.accept("default") {
                return statement.whole(|rest| rest.expect(":").and_then(|()| self.label(rest)));
            }
            let parsed = statement.whole(|statement| case(self, statement));
            self.unit.faults.note(parsed);
        }
        Err(switch.fault(format_args!("{} must end with a line 'default : LABEL'", switch.text)))
    }

    fn lookup_switch(&mut self, switch: Token) -> Parsed {
        let (mut cases, mut keys) = (Vec::new(), FxHashSet::default());
        let default = self.cases(switch, |method, statement| {
            let key = statement.token("a key")?.signed("a key", 32)? as i32;
            if !keys.insert(key) {
                return Err(statement.last().fault(format_args!("the key {key} is already in this switch")));
            }
            statement.expect(":")?;
            method.label(statement).map(|label| cases.push((key, label)))
        })?;
        self.code.lookup_switch(default, &cases);
        Ok(())
    }

    fn table_switch(&mut self, statement: &mut Statement<'a>) -> Parsed {
        let (switch, mut cases) = (statement.last(), Vec::new());
        // The cases are read first, so that a fault in this line does not make them look like instructions.
        let default = self.cases(switch, |method, statement| method.label(statement).map(|label| cases.push(label)))?;
        let low = statement.token("the lowest key")?.signed("the lowest key", 32)?;
        let count = cases.len() as i64;
        let high = match statement.rest() {
            [] => low + count - 1,
            _ => statement.token("the highest key")?.signed("the highest key", 32)?,
        };
        if count == 0 || high > i32::MAX.into() {
            return Err(switch.fault("tableswitch needs at least one label before 'default', and keys that are ints"));
        }
        if high - low + 1 != count {
            let needed = (high - low + 1).max(0);
            return Err(switch.fault(format_args!("the keys {low} to {high} need {needed} labels, not {count}")));
        }
        self.code.table_switch(default, low as i32, high as i32, &cases);
        Ok(())
    }
}
