//! OpenJDK's class library, and what it needs from a VM: natives, and the linking of call sites.
//!
//! The classes in `java/` are ours. They join `java.base`, and one of them replaces a library class
//! of the same name.

mod image;
mod intrinsics;
mod linkers;
mod natives;
mod null_message;
pub mod platform;
mod upcalls;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use image::Image;
use rustc_hash::FxHashMap;
pub use upcalls::{ask_loader, library_resolved, loader_answered, resolve};

use crate::classfile::ClassFile;
use crate::runtime::{Library, MethodId, Native, Parsed, Result, State, raise};

/// The compiled classes of `java/`, by name.
const SUPPORT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// A Java 25 runtime on disk.
pub struct OpenJdk {
    home: PathBuf,
    image: Image,
    parsed: Mutex<FxHashMap<Box<str>, Arc<Parsed>>>,
}

impl OpenJdk {
    pub fn open(home: &Path) -> std::result::Result<OpenJdk, String> {
        Ok(OpenJdk {
            home: home.to_owned(),
            image: Image::open(&home.join("lib").join("modules"))?,
            parsed: Mutex::default(),
        })
    }
}

impl Library for OpenJdk {
    fn class(&self, module: &str, name: &str) -> Option<Arc<Parsed>> {
        let cache = || self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(parsed) = cache().get(name) {
            return Some(parsed.clone());
        }
        let ours = SUPPORT.iter().find(|class| class.0 == name).map(|class| class.1);
        let bytes = ours.or_else(|| self.resource(module, &format!("{name}.class")))?;
        let parsed = Parsed::new(ClassFile::parse_trusted(bytes.into()).ok()?);
        Some(cache().entry(name.into()).or_insert(parsed).clone())
    }

    fn resource(&self, module: &str, path: &str) -> Option<&[u8]> {
        self.image.find(&format!("/{module}/{path}"))
    }

    fn natives(&self, class_name: &str) -> &'static [Native] {
        natives::of(class_name).or_else(|| intrinsics::of(class_name)).unwrap_or_else(|| platform::natives(class_name))
    }

    fn home(&self) -> &Path {
        &self.home
    }
}

/// Stands in for a native method that has no Rust function. Those that only tell HotSpot's own
/// libraries to look up fields and functions have nothing to do here.
pub fn missing_native(vm: &State, id: MethodId) -> Result<u64> {
    let method = vm.area.method(id);
    if vm.area.owner(id).is_trusted()
        && matches!((method.name(), method.descriptor()), ("registerNatives" | "initIDs", "()V"))
    {
        return Ok(0);
    }
    raise(
        "java/lang/UnsatisfiedLinkError",
        format!("jvmlab does not provide the native method {}", vm.describe_method(id)),
    )
}
