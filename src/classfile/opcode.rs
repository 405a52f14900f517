//! The one table of opcodes (JVMS 6.5): number, mnemonic, operand format and effect on the operand stack.

/// How the bytes after an opcode are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    None,
    /// A slot in one byte, or in two after `wide`.
    Local,
    /// A signed byte.
    Byte,
    /// A signed 16-bit number.
    Short,
    /// A constant-pool index in one byte.
    NarrowPool,
    /// A constant-pool index in two bytes.
    Pool,
    /// A constant-pool index, the number of argument words, and a zero.
    Interface,
    /// A constant-pool index and two zeros.
    Dynamic,
    /// A slot and a signed amount, of one byte each, or of two after `wide`.
    Increment,
    /// A signed 16-bit offset from this instruction.
    Branch,
    /// A signed 32-bit offset from this instruction.
    WideBranch,
    TableSwitch,
    LookupSwitch,
    /// The code of a primitive type.
    ArrayType,
    /// A constant-pool index and a number of dimensions.
    MultiArray,
    /// `wide`: another opcode follows.
    Prefix,
}

/// What an instruction pops and pushes, deepest value first, with a letter for each value: `I` int, `J` long,
/// `F` float, `D` double, `A` reference, and `?` for one word of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEffect {
    pub pops: &'static [u8],
    pub pushes: &'static [u8],
    /// The words popped: a long or a double takes two.
    pub popped: u16,
    /// The words pushed.
    pub pushed: u16,
}

impl StackEffect {
    /// Reads the table's last column: `pops>pushes`, or `*` if the effect depends on the operand.
    const fn parse(text: &'static str) -> Option<Self> {
        let (text, mut arrow) = (text.as_bytes(), 0);
        if text[0] == b'*' {
            return None;
        }
        while text[arrow] != b'>' {
            arrow += 1;
        }
        let (pops, pushes) = (text.split_at(arrow).0, text.split_at(arrow + 1).1);
        Some(StackEffect { pops, pushes, popped: Self::words(pops), pushed: Self::words(pushes) })
    }

    const fn words(values: &[u8]) -> u16 {
        match values {
            [] => 0,
            [b'J' | b'D', rest @ ..] => 2 + Self::words(rest),
            [_, rest @ ..] => 1 + Self::words(rest),
        }
    }
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $format:ident $effect:literal)+) => {
        /// The first byte of an instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Opcode {
            $($name = $byte,)+
        }

        static TABLE: [(&str, Format, Option<StackEffect>); Opcode::ALL.len()] =
            [$(($mnemonic, Format::$format, StackEffect::parse($effect)),)+];

        impl Opcode {
            /// Every opcode, in numerical order.
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)+];

            pub fn from_mnemonic(mnemonic: &str) -> Option<Opcode> {
                match mnemonic {
                    $($mnemonic => Some(Opcode::$name),)+
                    _ => None,
                }
            }
        }
    };
}

impl Opcode {
    #[inline]
    pub fn from_byte(byte: u8) -> Option<Opcode> {
        Self::ALL.get(usize::from(byte)).copied()
    }

    pub fn mnemonic(self) -> &'static str {
        TABLE[self as usize].0
    }

    #[inline]
    pub fn format(self) -> Format {
        TABLE[self as usize].1
    }

    /// `None` for field accesses, calls and `multianewarray`, whose effect depends on the operand.
    #[inline]
    pub fn stack_effect(self) -> Option<&'static StackEffect> {
        TABLE[self as usize].2.as_ref()
    }

    /// Splits an opcode such as `iload_1` into `iload` and the slot.
    #[inline]
    pub fn implied_slot(self) -> Option<(Opcode, u16)> {
        let (first, general) = match self as u8 {
            0x1a..=0x2d => (Opcode::Iload0, Opcode::Iload),
            0x3b..=0x4e => (Opcode::Istore0, Opcode::Istore),
            _ => return None,
        };
        let offset = self as usize - first as usize;
        Some((Self::ALL[general as usize + offset / 4], offset as u16 % 4))
    }

    /// The number that an opcode such as `iconst_m1` or `fconst_2` pushes.
    pub fn implied_constant(self) -> Option<i32> {
        let runs = [Opcode::Dconst0, Opcode::Fconst0, Opcode::Lconst0];
        let zero = runs.into_iter().find(|&zero| zero <= self).unwrap_or(Opcode::Iconst0);
        (Opcode::IconstM1..=Opcode::Dconst1).contains(&self).then_some(self as i32 - zero as i32)
    }

    /// The opcode of which this one is only a shorter or longer encoding: `iload` for `iload_1`, `ldc` for `ldc_w`.
    #[inline]
    pub fn general(self) -> Opcode {
        match self {
            Opcode::LdcW => Opcode::Ldc,
            Opcode::GotoW => Opcode::Goto,
            Opcode::JsrW => Opcode::Jsr,
            _ => self.implied_slot().map_or(self, |(general, _)| general),
        }
    }

    /// Whether control can pass straight on to the next instruction. After a `jsr` it gets there only by a `ret`.
    #[inline]
    pub fn falls_through(self) -> bool {
        use Opcode::*;
        !(Goto..=Return).contains(&self) && !matches!(self, Athrow | GotoW | JsrW)
    }

    /// Whether it is one of the five invoke instructions.
    #[inline]
    pub fn is_invoke(self) -> bool {
        (Opcode::Invokevirtual..=Opcode::Invokedynamic).contains(&self)
    }

    /// Whether it returns from a method, with a value or without.
    #[inline]
    pub fn is_return(self) -> bool {
        (Opcode::Ireturn..=Opcode::Return).contains(&self)
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.mnemonic())
    }
}

opcodes! {
    0x00 Nop             "nop"             None          ">"
    0x01 AconstNull      "aconst_null"     None          ">A"
    0x02 IconstM1        "iconst_m1"       None          ">I"
    0x03 Iconst0         "iconst_0"        None          ">I"
    0x04 Iconst1         "iconst_1"        None          ">I"
    0x05 Iconst2         "iconst_2"        None          ">I"
    0x06 Iconst3         "iconst_3"        None          ">I"
    0x07 Iconst4         "iconst_4"        None          ">I"
    0x08 Iconst5         "iconst_5"        None          ">I"
    0x09 Lconst0         "lconst_0"        None          ">J"
    0x0a Lconst1         "lconst_1"        None          ">J"
    0x0b Fconst0         "fconst_0"        None          ">F"
    0x0c Fconst1         "fconst_1"        None          ">F"
    0x0d Fconst2         "fconst_2"        None          ">F"
    0x0e Dconst0         "dconst_0"        None          ">D"
    0x0f Dconst1         "dconst_1"        None          ">D"
    0x10 Bipush          "bipush"          Byte          ">I"
    0x11 Sipush          "sipush"          Short         ">I"
    0x12 Ldc             "ldc"             NarrowPool    ">?"
    0x13 LdcW            "ldc_w"           Pool          ">?"
    0x14 Ldc2W           "ldc2_w"          Pool          ">??"
    0x15 Iload           "iload"           Local         ">I"
    0x16 Lload           "lload"           Local         ">J"
    0x17 Fload           "fload"           Local         ">F"
    0x18 Dload           "dload"           Local         ">D"
    0x19 Aload           "aload"           Local         ">A"
    0x1a Iload0          "iload_0"         None          ">I"
    0x1b Iload1          "iload_1"         None          ">I"
    0x1c Iload2          "iload_2"         None          ">I"
    0x1d Iload3          "iload_3"         None          ">I"
    0x1e Lload0          "lload_0"         None          ">J"
    0x1f Lload1          "lload_1"         None          ">J"
    0x20 Lload2          "lload_2"         None          ">J"
    0x21 Lload3          "lload_3"         None          ">J"
    0x22 Fload0          "fload_0"         None          ">F"
    0x23 Fload1          "fload_1"         None          ">F"
    0x24 Fload2          "fload_2"         None          ">F"
    0x25 Fload3          "fload_3"         None          ">F"
    0x26 Dload0          "dload_0"         None          ">D"
    0x27 Dload1          "dload_1"         None          ">D"
    0x28 Dload2          "dload_2"         None          ">D"
    0x29 Dload3          "dload_3"         None          ">D"
    0x2a Aload0          "aload_0"         None          ">A"
    0x2b Aload1          "aload_1"         None          ">A"
    0x2c Aload2          "aload_2"         None          ">A"
    0x2d Aload3          "aload_3"         None          ">A"
    0x2e Iaload          "iaload"          None          "AI>I"
    0x2f Laload          "laload"          None          "AI>J"
    0x30 Faload          "faload"          None          "AI>F"
    0x31 Daload          "daload"          None          "AI>D"
    0x32 Aaload          "aaload"          None          "AI>A"
    0x33 Baload          "baload"          None          "AI>I"
    0x34 Caload          "caload"          None          "AI>I"
    0x35 Saload          "saload"          None          "AI>I"
    0x36 Istore          "istore"          Local         "I>"
    0x37 Lstore          "lstore"          Local         "J>"
    0x38 Fstore          "fstore"          Local         "F>"
    0x39 Dstore          "dstore"          Local         "D>"
    0x3a Astore          "astore"          Local         "A>"
    0x3b Istore0         "istore_0"        None          "I>"
    0x3c Istore1         "istore_1"        None          "I>"
    0x3d Istore2         "istore_2"        None          "I>"
    0x3e Istore3         "istore_3"        None          "I>"
    0x3f Lstore0         "lstore_0"        None          "J>"
    0x40 Lstore1         "lstore_1"        None          "J>"
    0x41 Lstore2         "lstore_2"        None          "J>"
    0x42 Lstore3         "lstore_3"        None          "J>"
    0x43 Fstore0         "fstore_0"        None          "F>"
    0x44 Fstore1         "fstore_1"        None          "F>"
    0x45 Fstore2         "fstore_2"        None          "F>"
    0x46 Fstore3         "fstore_3"        None          "F>"
    0x47 Dstore0         "dstore_0"        None          "D>"
    0x48 Dstore1         "dstore_1"        None          "D>"
    0x49 Dstore2         "dstore_2"        None          "D>"
    0x4a Dstore3         "dstore_3"        None          "D>"
    0x4b Astore0         "astore_0"        None          "A>"
    0x4c Astore1         "astore_1"        None          "A>"
    0x4d Astore2         "astore_2"        None          "A>"
    0x4e Astore3         "astore_3"        None          "A>"
    0x4f Iastore         "iastore"         None          "AII>"
    0x50 Lastore         "lastore"         None          "AIJ>"
    0x51 Fastore         "fastore"         None          "AIF>"
    0x52 Dastore         "dastore"         None          "AID>"
    0x53 Aastore         "aastore"         None          "AIA>"
    0x54 Bastore         "bastore"         None          "AII>"
    0x55 Castore         "castore"         None          "AII>"
    0x56 Sastore         "sastore"         None          "AII>"
    0x57 Pop             "pop"             None          "?>"
    0x58 Pop2            "pop2"            None          "??>"
    0x59 Dup             "dup"             None          "?>??"
    0x5a DupX1           "dup_x1"          None          "??>???"
    0x5b DupX2           "dup_x2"          None          "???>????"
    0x5c Dup2            "dup2"            None          "??>????"
    0x5d Dup2X1          "dup2_x1"         None          "???>?????"
    0x5e Dup2X2          "dup2_x2"         None          "????>??????"
    0x5f Swap            "swap"            None          "??>??"
    0x60 Iadd            "iadd"            None          "II>I"
    0x61 Ladd            "ladd"            None          "JJ>J"
    0x62 Fadd            "fadd"            None          "FF>F"
    0x63 Dadd            "dadd"            None          "DD>D"
    0x64 Isub            "isub"            None          "II>I"
    0x65 Lsub            "lsub"            None          "JJ>J"
    0x66 Fsub            "fsub"            None          "FF>F"
    0x67 Dsub            "dsub"            None          "DD>D"
    0x68 Imul            "imul"            None          "II>I"
    0x69 Lmul            "lmul"            None          "JJ>J"
    0x6a Fmul            "fmul"            None          "FF>F"
    0x6b Dmul            "dmul"            None          "DD>D"
    0x6c Idiv            "idiv"            None          "II>I"
    0x6d Ldiv            "ldiv"            None          "JJ>J"
    0x6e Fdiv            "fdiv"            None          "FF>F"
    0x6f Ddiv            "ddiv"            None          "DD>D"
    0x70 Irem            "irem"            None          "II>I"
    0x71 Lrem            "lrem"            None          "JJ>J"
    0x72 Frem            "frem"            None          "FF>F"
    0x73 Drem            "drem"            None          "DD>D"
    0x74 Ineg            "ineg"            None          "I>I"
    0x75 Lneg            "lneg"            None          "J>J"
    0x76 Fneg            "fneg"            None          "F>F"
    0x77 Dneg            "dneg"            None          "D>D"
    0x78 Ishl            "ishl"            None          "II>I"
    0x79 Lshl            "lshl"            None          "JI>J"
    0x7a Ishr            "ishr"            None          "II>I"
    0x7b Lshr            "lshr"            None          "JI>J"
    0x7c Iushr           "iushr"           None          "II>I"
    0x7d Lushr           "lushr"           None          "JI>J"
    0x7e Iand            "iand"            None          "II>I"
    0x7f Land            "land"            None          "JJ>J"
    0x80 Ior             "ior"             None          "II>I"
    0x81 Lor             "lor"             None          "JJ>J"
    0x82 Ixor            "ixor"            None          "II>I"
    0x83 Lxor            "lxor"            None          "JJ>J"
    0x84 Iinc            "iinc"            Increment     ">"
    0x85 I2l             "i2l"             None          "I>J"
    0x86 I2f             "i2f"             None          "I>F"
    0x87 I2d             "i2d"             None          "I>D"
    0x88 L2i             "l2i"             None          "J>I"
    0x89 L2f             "l2f"             None          "J>F"
    0x8a L2d             "l2d"             None          "J>D"
    0x8b F2i             "f2i"             None          "F>I"
    0x8c F2l             "f2l"             None          "F>J"
    0x8d F2d             "f2d"             None          "F>D"
    0x8e D2i             "d2i"             None          "D>I"
    0x8f D2l             "d2l"             None          "D>J"
    0x90 D2f             "d2f"             None          "D>F"
    0x91 I2b             "i2b"             None          "I>I"
    0x92 I2c             "i2c"             None          "I>I"
    0x93 I2s             "i2s"             None          "I>I"
    0x94 Lcmp            "lcmp"            None          "JJ>I"
    0x95 Fcmpl           "fcmpl"           None          "FF>I"
    0x96 Fcmpg           "fcmpg"           None          "FF>I"
    0x97 Dcmpl           "dcmpl"           None          "DD>I"
    0x98 Dcmpg           "dcmpg"           None          "DD>I"
    0x99 Ifeq            "ifeq"            Branch        "I>"
    0x9a Ifne            "ifne"            Branch        "I>"
    0x9b Iflt            "iflt"            Branch        "I>"
    0x9c Ifge            "ifge"            Branch        "I>"
    0x9d Ifgt            "ifgt"            Branch        "I>"
    0x9e Ifle            "ifle"            Branch        "I>"
    0x9f IfIcmpeq        "if_icmpeq"       Branch        "II>"
    0xa0 IfIcmpne        "if_icmpne"       Branch        "II>"
    0xa1 IfIcmplt        "if_icmplt"       Branch        "II>"
    0xa2 IfIcmpge        "if_icmpge"       Branch        "II>"
    0xa3 IfIcmpgt        "if_icmpgt"       Branch        "II>"
    0xa4 IfIcmple        "if_icmple"       Branch        "II>"
    0xa5 IfAcmpeq        "if_acmpeq"       Branch        "AA>"
    0xa6 IfAcmpne        "if_acmpne"       Branch        "AA>"
    0xa7 Goto            "goto"            Branch        ">"
    0xa8 Jsr             "jsr"             Branch        ">?"
    0xa9 Ret             "ret"             Local         ">"
    0xaa Tableswitch     "tableswitch"     TableSwitch   "I>"
    0xab Lookupswitch    "lookupswitch"    LookupSwitch  "I>"
    0xac Ireturn         "ireturn"         None          "I>"
    0xad Lreturn         "lreturn"         None          "J>"
    0xae Freturn         "freturn"         None          "F>"
    0xaf Dreturn         "dreturn"         None          "D>"
    0xb0 Areturn         "areturn"         None          "A>"
    0xb1 Return          "return"          None          ">"
    0xb2 Getstatic       "getstatic"       Pool          "*"
    0xb3 Putstatic       "putstatic"       Pool          "*"
    0xb4 Getfield        "getfield"        Pool          "*"
    0xb5 Putfield        "putfield"        Pool          "*"
    0xb6 Invokevirtual   "invokevirtual"   Pool          "*"
    0xb7 Invokespecial   "invokespecial"   Pool          "*"
    0xb8 Invokestatic    "invokestatic"    Pool          "*"
    0xb9 Invokeinterface "invokeinterface" Interface     "*"
    0xba Invokedynamic   "invokedynamic"   Dynamic       "*"
    0xbb New             "new"             Pool          ">A"
    0xbc Newarray        "newarray"        ArrayType     "I>A"
    0xbd Anewarray       "anewarray"       Pool          "I>A"
    0xbe Arraylength     "arraylength"     None          "A>I"
    0xbf Athrow          "athrow"          None          "A>"
    0xc0 Checkcast       "checkcast"       Pool          "A>A"
    0xc1 Instanceof      "instanceof"      Pool          "A>I"
    0xc2 Monitorenter    "monitorenter"    None          "A>"
    0xc3 Monitorexit     "monitorexit"     None          "A>"
    0xc4 Wide            "wide"            Prefix        "*"
    0xc5 Multianewarray  "multianewarray"  MultiArray    "*"
    0xc6 Ifnull          "ifnull"          Branch        "A>"
    0xc7 Ifnonnull       "ifnonnull"       Branch        "A>"
    0xc8 GotoW           "goto_w"          WideBranch    ">"
    0xc9 JsrW            "jsr_w"           WideBranch    ">?"
}
