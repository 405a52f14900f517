//! The entries of `StackMapTable` (JVMS 4.7.4), each of which is written as its difference from the one before.

use super::{FormatError, Reader};

/// A `verification_type_info`: one value, even if it takes two words. In a file, `Class` is a constant-pool index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerificationType<Class = u16> {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    Object(Class),
    /// With the pc of the `new`.
    Uninitialized(u16),
}

/// One entry as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackMapFrame {
    pub frame_type: u8,
    pub offset_delta: u16,
    /// All of them in a `full_frame`, and otherwise only those that are appended.
    pub locals: Vec<VerificationType>,
    pub stack: Vec<VerificationType>,
}

impl<Class> VerificationType<Class> {
    /// The byte that stands for this kind of type.
    pub fn tag(&self) -> u8 {
        match self {
            Self::Top => 0,
            Self::Integer => 1,
            Self::Float => 2,
            Self::Double => 3,
            Self::Long => 4,
            Self::Null => 5,
            Self::UninitializedThis => 6,
            Self::Object(_) => 7,
            Self::Uninitialized(_) => 8,
        }
    }

    /// The same type, with its class in another form.
    pub fn map<Other>(&self, convert: impl FnOnce(&Class) -> Other) -> VerificationType<Other> {
        match self {
            Self::Object(class) => VerificationType::Object(convert(class)),
            Self::Uninitialized(pc) => VerificationType::Uninitialized(*pc),
            simple => VerificationType::simple(simple.tag()).expect("the other types have no operand"),
        }
    }

    /// The type for a tag, if that is one without an operand.
    pub fn simple(tag: u8) -> Option<Self> {
        use VerificationType::*;
        [Top, Integer, Float, Double, Long, Null, UninitializedThis].into_iter().find(|simple| simple.tag() == tag)
    }
}

impl VerificationType {
    fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Ok(match reader.u1()? {
            7 => Self::Object(reader.u2()?),
            8 => Self::Uninitialized(reader.u2()?),
            tag => {
                Self::simple(tag).ok_or_else(|| FormatError::Malformed(format!("Unknown verification type {tag}")))?
            }
        })
    }
}

impl StackMapFrame {
    /// Reads one entry; `reader.table(StackMapFrame::read)` reads the whole attribute.
    pub fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        let frame_type = reader.u1()?;
        let offset_delta = match frame_type {
            0..128 => u16::from(frame_type % 64),
            128..247 => return Err(FormatError::Malformed(format!("Reserved frame type {frame_type}"))),
            247.. => reader.u2()?,
        };
        let mut types = |count| (0..count).map(|_| VerificationType::read(reader)).collect::<Result<Vec<_>, _>>();
        let (locals, stack) = match frame_type {
            // same_locals_1_stack_item_frame
            64..128 | 247 => (Vec::new(), types(1)?),
            // append_frame
            252..=254 => (types(frame_type - 251)?, Vec::new()),
            // full_frame
            255 => (reader.table(VerificationType::read)?, reader.table(VerificationType::read)?),
            // same_frame and chop_frame
            _ => (Vec::new(), Vec::new()),
        };
        Ok(StackMapFrame { frame_type, offset_delta, locals, stack })
    }

    /// How many of the previous frame's last locals this one drops, or `None` if it replaces them all.
    pub fn chopped(&self) -> Option<u8> {
        match self.frame_type {
            248..=250 => Some(251 - self.frame_type),
            255 => None,
            _ => Some(0),
        }
    }
}
