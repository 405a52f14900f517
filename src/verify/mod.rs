//! The types in a method's frame at each pc, and why a method is rejected (JVMS 4.9, 4.10).
//!
//! [`Flow`] is a method's control-flow graph with the depth of the operand stack at each node. `transfer` says what
//! one instruction does to the types in a frame. Two drivers carry it over the graph: `infer` merges frames until
//! nothing changes, and `typecheck` compares them with those that the `StackMapTable` declares. Inference with the
//! checks switched off tells the collector and the display what each slot holds.

mod blocks;
mod constraints;
mod error;
mod explain;
mod flow;
mod frame;
mod infer;
mod kinds;
mod members;
mod stack_map;
mod subroutines;
mod transfer;
mod typecheck;
mod types;

use std::sync::Arc;

pub use blocks::{Block, Edge, EdgeKind};
pub use error::{Arrival, Report, VerifyError};
pub use flow::{Flow, Node, needed_locals, needed_stack};
pub use kinds::{FrameTypes, Kind, Kinds, frame_types};
pub use stack_map::{InferredFrame, infer_stack_map};

use crate::classfile::{ClassFile, Member};
use transfer::{Rules, Verifier};
use types::Types;

/// Where the verifier gets other classes. It asks only when it must know whether one class is a subclass of another.
pub trait Hierarchy {
    type Error;

    /// The class with this internal name, which is never that of an array.
    fn class(&mut self, name: &str) -> Result<Arc<ClassFile>, Self::Error>;
}

/// Why [`verify_class`] did not accept a class.
#[derive(Debug)]
pub enum Rejection<E> {
    Invalid(Box<VerifyError>),
    /// A class that the verifier needed could not be had, so there is no verdict.
    Hierarchy(E),
}

/// Verifies every method of a class that has passed [`ClassFile::parse`].
pub fn verify_class<H: Hierarchy>(file: &ClassFile, hierarchy: &mut H) -> Result<(), Rejection<H::Error>> {
    let mut failure = None;
    let mut load = |name: &str| match failure {
        None => hierarchy.class(name).map_err(|error| failure = Some(error)).ok(),
        Some(_) => None,
    };
    let mut types = Types::checked(file, &mut load);
    let mut verify = |rules| file.methods.iter().try_for_each(|method| verify_method(method, &mut types, rules));
    let verdict = match file.major_version {
        ..50 => verify(Rules::Inference),
        // Java 6 introduced stack maps but did not yet insist on them (JVMS 4.10).
        50 => verify(Rules::TypeChecking)
            .or_else(|error| if error.malformed { Err(error) } else { verify(Rules::Inference) }),
        _ => verify(Rules::TypeChecking),
    };
    match failure {
        Some(error) => Err(Rejection::Hierarchy(error)),
        None => verdict.map_err(|error| Rejection::Invalid(Box::new(error))),
    }
}

fn verify_method(method: &Member, types: &mut Types, rules: Rules) -> Result<(), VerifyError> {
    let file = types.file;
    let Some(code) = file.code(method) else { return Ok(()) };
    let mut check = || {
        let mut flow = Flow::graph(file, method, &code)?;
        let mut verifier = Verifier::new(method, &flow, types, rules);
        verifier.check_constraints(&code)?;
        match rules {
            Rules::TypeChecking => verifier.type_check(&code)?,
            _ => _ = verifier.infer()?,
        }
        // Faults of depth were found above, where the types can be shown. This leaves the limits on size.
        flow.measure(file)
    };
    check().map_err(|fault| fault.in_method(file, method))
}
