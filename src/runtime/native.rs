//! What the VM knows of the class library: where its classes are, and which methods Rust implements.

use std::sync::Arc;

use super::*;
use crate::classfile::flags;

pub trait Library: Send + Sync {
    /// The class file of this internal name in this module.
    fn class(&self, module: &str, name: &str) -> Option<Arc<Parsed>>;
    /// Any file of a module.
    fn resource(&self, module: &str, path: &str) -> Option<&[u8]>;
    fn natives(&self, class_name: &str) -> &'static [Native];
    /// The folder that holds the library's `lib` and `conf`.
    fn home(&self) -> &std::path::Path;
}

pub type NativeFn = fn(&mut State, Args) -> Result<Value>;
/// The instructions that a call is worth, judged from its arguments alone.
pub type Work = fn(&State, Args) -> u64;

/// A method written in Rust.
pub struct Native {
    /// A name matches the native methods of that name. With a descriptor, it matches one method, and
    /// replaces its bytecode if it has any.
    pub signature: &'static str,
    pub run: NativeFn,
    /// The handlers call a leaf directly. Its frames, counts and clock are out of date, and it wakes no
    /// thread. If it traps, the run loop calls it again in the ordinary way.
    pub leaf: bool,
    pub work: Option<Work>,
    /// It does what the method's bytecode does, only faster, and so steps aside when its class is watched.
    pub intrinsic: bool,
}

impl Native {
    pub const fn new(signature: &'static str, run: NativeFn) -> Native {
        Native { signature, run, leaf: false, work: None, intrinsic: false }
    }

    pub const fn leaf(signature: &'static str, run: NativeFn) -> Native {
        Native { leaf: true, ..Native::new(signature, run) }
    }

    pub const fn intrinsic(signature: &'static str, run: NativeFn) -> Native {
        Native { intrinsic: true, ..Native::leaf(signature, run) }
    }

    /// Makes it a leaf whose calls are charged by their size.
    pub const fn worth(self, work: Work) -> Native {
        Native { leaf: true, work: Some(work), ..self }
    }

    pub(super) fn implements(&self, method: &Method) -> bool {
        match self.signature.strip_prefix(method.name()) {
            Some("") => method.is(flags::NATIVE),
            Some(descriptor) => descriptor == method.descriptor(),
            None => false,
        }
    }
}

/// A native's arguments, by slot: the receiver is 0, and a `long` or `double` takes two.
#[derive(Clone, Copy)]
pub struct Args(pub Fp);

impl Args {
    #[inline(always)]
    pub fn get<T: Scalar>(self, slot: u32) -> T {
        self.0.get(slot)
    }

    pub fn int(self, slot: u32) -> i32 {
        self.get(slot)
    }

    pub fn long(self, slot: u32) -> i64 {
        self.get(slot)
    }

    /// A reference that may be null.
    pub fn reference(self, slot: u32) -> Ref {
        self.get(slot)
    }

    /// A reference, or `NullPointerException`.
    #[inline]
    pub fn object(self, slot: u32) -> Result<Ref> {
        self.reference(slot).non_null().map_or_else(null_pointer, Ok)
    }
}

/// A native's result; `()` for `void`.
#[inline(always)]
pub fn give<T: Scalar>(value: T) -> Result<Value> {
    Ok(value.to_slot())
}
