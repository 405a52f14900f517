//! Damaged class files: we must accept exactly those that HotSpot accepts.

use std::ops::Range;

use fastrand::Rng;
use jvmlab::classfile::{ClassFile, Format, Opcode};

use crate::classes::PROGRAMS;
use crate::hotspot::{Case, compare, verdict};
use crate::random::{cases, generator, pick};

pub fn with_version(bytes: &[u8], major: u16) -> Vec<u8> {
    [&bytes[..6], &major.to_be_bytes(), &bytes[8..]].concat()
}

/// Changes one byte in a way that often leaves it plausible.
fn nudge(bytes: &mut [u8], within: Range<usize>, random: &mut Rng) -> String {
    let at = random.usize(within);
    let old = bytes[at];
    bytes[at] = match random.u8(..6) {
        0 => old.wrapping_add(1),
        1 => old.wrapping_sub(1),
        2 => old ^ 1 << random.u8(..8),
        3 => random.u8(..9),
        4 => *pick(random, b"IJFDVZL[;/.()<>"),
        _ => random.u8(..),
    };
    format!("byte {at}: {old:#04x} to {:#04x}", bytes[at])
}

/// Damages one method's code, limits, handlers or stack map.
fn mutate_code(file: &ClassFile, bytes: &mut [u8], random: &mut Rng) -> Option<String> {
    let method = random.choice(&file.methods)?;
    let code = file.code(method)?;
    let end = code.offset + code.bytes.len();
    let instructions: Vec<_> = code.instructions().map(Result::unwrap).collect();
    let instruction = pick(random, &instructions);
    let span = code.offset + usize::from(instruction.pc)..code.offset + instruction.next_pc as usize;
    let change = match random.u8(..10) {
        0..3 => {
            let length = |format| if format == Format::Branch { Format::Pool } else { format };
            let alike =
                Opcode::ALL.iter().filter(|other| length(other.format()) == length(instruction.opcode.format()));
            let other = **pick(random, &alike.collect::<Vec<_>>());
            bytes[span.start] = other as u8;
            format!("{instruction:?} to {other}")
        }
        3 => {
            bytes[span].fill(Opcode::Nop as u8);
            format!("{instruction:?} removed")
        }
        4 => {
            let donor = random
                .choice(instructions.iter().filter(|other| other.opcode == instruction.opcode).collect::<Vec<_>>())?;
            let operand = &code.bytes[donor.pc.into()..donor.next_pc as usize];
            bytes.get_mut(span).filter(|span| span.len() == operand.len())?.copy_from_slice(operand);
            format!("{instruction:?} to {donor:?}")
        }
        5 | 6 => format!("{instruction:?} {}", nudge(bytes, span, random)),
        7 if code.handlers.is_empty() => format!("limits {}", nudge(bytes, code.offset - 8..code.offset - 4, random)),
        7 => format!("handlers {}", nudge(bytes, end + 2..end + 2 + 8 * code.handlers.len(), random)),
        _ => {
            let table = code.attributes.iter().find(|attribute| file.pool.utf8(attribute.name) == "StackMapTable")?;
            format!("stack map {}", nudge(bytes, table.body(), random))
        }
    };
    Some(format!("{}: {change}", file.pool.utf8(method.name)))
}

fn mutate_structure(file: &ClassFile, bytes: &mut Vec<u8>, random: &mut Rng) -> Option<String> {
    let (length, pool_end) = (bytes.len(), file.pool.spans().last()?.end);
    Some(match random.u8(..20) {
        0 => {
            bytes.resize(random.usize(..length + 20), 0);
            format!("length {}", bytes.len())
        }
        1 => nudge(bytes, 0..10, random),
        2 => nudge(bytes, pool_end..pool_end + 10, random),
        3..7 => {
            let member = random.choice(file.fields.iter().chain(&file.methods).collect::<Vec<_>>())?.span();
            nudge(bytes, member.start..member.start + 6, random)
        }
        7..10 => nudge(bytes, random.choice(&file.attributes)?.span(), random),
        10..14 => nudge(bytes, pool_end..length, random),
        _ => {
            let (index, span) =
                random.choice(file.pool.spans().into_iter().enumerate()).filter(|(_, span)| !span.is_empty())?;
            format!("#{index} {:?} {}", file.pool.utf8(index as u16), nudge(bytes, span, random))
        }
    })
}

/// Mutants of the project's programs, restamped with any of these versions that they are legal in.
pub fn mutants(versions: &[u16], count: usize) -> Vec<Case> {
    let restamped =
        PROGRAMS.by_name.values().flat_map(|file| versions.iter().map(|&major| with_version(file.bytes(), major)));
    let originals: Vec<_> = restamped
        .filter(|bytes| verdict(bytes) == "accept")
        .map(|bytes| ClassFile::parse(bytes.into()).unwrap())
        .collect();
    let mut random = generator();
    let mutant = || {
        let file = pick(&mut random, &originals);
        let mut bytes = file.bytes().to_vec();
        let change = match random.u8(..3) {
            0 => mutate_structure(file, &mut bytes, &mut random)?,
            _ => mutate_code(file, &mut bytes, &mut random)?,
        };
        let story = format!("{} version {}, {change}", file.name(), file.major_version);
        (bytes != file.bytes()).then_some(Case { bytes, story })
    };
    std::iter::repeat_with(mutant).flatten().take(count).collect()
}

#[test]
pub fn mutants_with_stack_maps() {
    compare("type-checked", &mutants(&[51, 52, 55, 61, 69], cases(5000)));
}

#[test]
pub fn mutants_of_old_versions() {
    compare("inferred", &mutants(&[45, 48, 49, 50], cases(5000)));
}
