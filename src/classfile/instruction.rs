//! Decoding one instruction from a method's bytes (JVMS 6.5).

use super::error::require;
use super::{Format, FormatError, Opcode, Reader};

/// An opcode with its operand, at its place in a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub pc: u16,
    pub next_pc: u32,
    /// After a `wide` prefix, this is the opcode that it widens.
    pub opcode: Opcode,
    pub wide: bool,
    pub operand: Operand,
}

/// What an instruction works on, apart from the operand stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    /// A slot, also where the opcode implies it, as `iload_1` does.
    Local(u16),
    Int(i32),
    Pool(u16),
    Increment {
        local: u16,
        by: i16,
    },
    /// The pc of the target, not the offset to it.
    Branch(u16),
    Switch(Box<Switch>),
    ArrayType(u8),
    MultiArray {
        class: u16,
        dimensions: u8,
    },
}

/// The keys and target pcs of either kind of switch, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub default: u16,
    pub cases: Vec<(i32, u16)>,
}

/// The operands of `newarray`, each with the descriptor of the array that it makes.
pub const ARRAY_TYPES: [(u8, &str); 8] =
    [(4, "[Z"), (5, "[C"), (6, "[F"), (7, "[D"), (8, "[B"), (9, "[S"), (10, "[I"), (11, "[J")];

/// The descriptor of the array that `newarray` makes for this operand.
pub fn array_type(code: u8) -> Option<&'static str> {
    ARRAY_TYPES.iter().find(|row| row.0 == code).map(|row| row.1)
}

/// Bytes that are no instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason} at pc {pc}")]
pub struct DecodeError {
    pub pc: u16,
    pub reason: String,
}

impl Instruction {
    /// Decodes the instruction that starts at `pc`, which must be within `code`.
    #[inline]
    pub(super) fn decode(code: &[u8], pc: usize) -> Result<Instruction, DecodeError> {
        let mut decoder = Decoder { reader: Reader::within(code, pc..code.len()), pc, length: code.len() };
        decoder.instruction().map_err(|error| {
            let reason = match error {
                FormatError::Truncated => "the code ends in the middle of an instruction".to_owned(),
                other => other.to_string(),
            };
            DecodeError { pc: pc as u16, reason }
        })
    }

    /// The constant-pool index in the operand, or 0 if there is none.
    #[inline]
    pub fn pool_index(&self) -> u16 {
        match self.operand {
            Operand::Pool(index) | Operand::MultiArray { class: index, .. } => index,
            _ => 0,
        }
    }

    /// The pcs that a branch, a `jsr` or a switch names.
    pub fn targets(&self) -> impl Iterator<Item = u16> {
        let (cases, last) = match &self.operand {
            Operand::Branch(target) => (&[][..], Some(*target)),
            Operand::Switch(switch) => (&switch.cases[..], Some(switch.default)),
            _ => (&[][..], None),
        };
        cases.iter().map(|case| case.1).chain(last)
    }
}

struct Decoder<'a> {
    reader: Reader<'a>,
    pc: usize,
    length: usize,
}

impl Decoder<'_> {
    #[inline]
    fn instruction(&mut self) -> Result<Instruction, FormatError> {
        let mut opcode = self.opcode()?;
        let wide = opcode == Opcode::Wide;
        if wide {
            opcode = self.opcode()?;
            require!(matches!(opcode.format(), Format::Local | Format::Increment), "wide cannot modify {opcode}");
        }
        let operand = self.operand(opcode, wide)?;
        Ok(Instruction { pc: self.pc as u16, next_pc: self.reader.position() as u32, opcode, wide, operand })
    }

    #[inline]
    fn opcode(&mut self) -> Result<Opcode, FormatError> {
        let byte = self.reader.u1()?;
        Opcode::from_byte(byte).ok_or_else(|| FormatError::Malformed(format!("{byte:#04x} is not an opcode")))
    }

    #[inline]
    fn operand(&mut self, opcode: Opcode, wide: bool) -> Result<Operand, FormatError> {
        let reader = &mut self.reader;
        Ok(match opcode.format() {
            Format::None | Format::Prefix => opcode.implied_slot().map_or(Operand::None, |(_, n)| Operand::Local(n)),
            Format::Local if wide => Operand::Local(reader.u2()?),
            Format::Local => Operand::Local(reader.u1()?.into()),
            Format::Byte => Operand::Int((reader.u1()? as i8).into()),
            Format::Short => Operand::Int((reader.u2()? as i16).into()),
            Format::NarrowPool => Operand::Pool(reader.u1()?.into()),
            Format::Pool => Operand::Pool(reader.u2()?),
            Format::Interface | Format::Dynamic => {
                let index = reader.u2()?;
                reader.take(2)?;
                Operand::Pool(index)
            }
            Format::Increment if wide => Operand::Increment { local: reader.u2()?, by: reader.u2()? as i16 },
            Format::Increment => Operand::Increment { local: reader.u1()?.into(), by: (reader.u1()? as i8).into() },
            Format::Branch => {
                let offset = reader.u2()? as i16;
                Operand::Branch(self.target(offset.into())?)
            }
            Format::WideBranch => Operand::Branch(self.wide_target()?),
            Format::TableSwitch | Format::LookupSwitch => Operand::Switch(Box::new(self.switch(opcode)?)),
            Format::ArrayType => Operand::ArrayType(reader.u1()?),
            Format::MultiArray => Operand::MultiArray { class: reader.u2()?, dimensions: reader.u1()? },
        })
    }

    fn switch(&mut self, opcode: Opcode) -> Result<Switch, FormatError> {
        // Padding aligns the table to four bytes from the start of the method.
        self.reader.take(3 - self.pc % 4)?;
        let default = self.wide_target()?;
        let cases: Result<_, _> = if opcode == Opcode::Tableswitch {
            let (low, high) = (self.int()?, self.int()?);
            require!(low <= high, "the low key {low} of tableswitch is above its high key {high}");
            (low..=high).map(|key| Ok((key, self.wide_target()?))).collect()
        } else {
            (0..self.reader.u4()?).map(|_| Ok((self.int()?, self.wide_target()?))).collect()
        };
        cases.map(|cases| Switch { default, cases })
    }

    fn int(&mut self) -> Result<i32, FormatError> {
        self.reader.array().map(i32::from_be_bytes)
    }

    fn wide_target(&mut self) -> Result<u16, FormatError> {
        let offset = self.int()?;
        self.target(offset)
    }

    fn target(&self, offset: i32) -> Result<u16, FormatError> {
        let target = self.pc as i64 + i64::from(offset);
        require!((0..self.length as i64).contains(&target), "the jump to pc {target} leaves the method's code");
        Ok(target as u16)
    }
}
