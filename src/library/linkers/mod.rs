//! Links the `invokedynamic` sites that javac emits, without running their bootstrap methods.
//!
//! The library would spend up to millions of instructions on each. A linker that meets anything
//! unusual declines, and the real bootstrap method runs, with its real errors.

mod concat;
mod lambda;
mod record;

use std::sync::Arc;

pub use concat::{CONCAT, NATIVES as CONCAT_NATIVES};

use crate::classfile::{
    ClassFile, ClassWriter, CodeWriter, Constant, ConstantPool, MemberRef, Opcode, descriptor, flags,
};
use crate::runtime::*;

/// The name of the static method that a generated class has for its call site.
const TARGET: &str = "target";
const INVOKE_STATIC: u8 = 6;
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";

/// An `invokedynamic` instruction's symbolic parts.
struct CallSite<'a> {
    host: &'a Class,
    pool: &'a ConstantPool,
    name: &'a str,
    descriptor: &'a str,
    /// The pool entries of its static arguments.
    arguments: &'a [u16],
}

pub fn link_directly(vm: &mut State, site: Site) -> Result<Option<Resolved>> {
    let host = vm.area.class(site.class).clone();
    let pool = &host.file().pool;
    let Some(&Constant::InvokeDynamic(bootstrap, _)) = pool.get(site.index) else { return Ok(None) };
    let (bootstrap, MemberRef { name, descriptor, .. }) =
        (host.file().bootstrap_method(bootstrap), pool.member(site.index));
    let site = CallSite { host: &host, pool, name, descriptor, arguments: &bootstrap.arguments };
    let (INVOKE_STATIC, method) = handle_target(pool, bootstrap.handle) else { return Ok(None) };
    let owner = vm.load_from(host.id, method.class_name)?;
    if vm.area.class(owner).declared_method(method.name, method.descriptor).is_none() {
        return Ok(None);
    }
    match (method.class_name, method.name) {
        ("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory") => lambda::link(vm, &site),
        ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants") => concat::link(vm, &site),
        ("java/lang/runtime/ObjectMethods", "bootstrap") => record::link(vm, &site),
        ("java/lang/runtime/SwitchBootstraps", "typeSwitch" | "enumSwitch") => link_switch(vm, &site, method.name),
        _ => Ok(None),
    }
}

/// The kind and the member of a `MethodHandle` entry.
pub fn handle_target(pool: &ConstantPool, index: u16) -> (u8, MemberRef<'_>) {
    let Some(&Constant::MethodHandle(kind, member)) = pool.get(index) else { unreachable!("a checked method handle") };
    (kind, pool.member(member))
}

fn link_switch(vm: &mut State, site: &CallSite, function: &str) -> Result<Option<Resolved>> {
    let parameters: Vec<_> = descriptor::parameters(site.descriptor).map(Type::of).collect();
    if parameters != [Type::Reference, Type::Int] || descriptor::return_type(site.descriptor) != "I" {
        return Ok(None);
    }
    let labels = super::upcalls::constants(vm, site.host.id, site.arguments)?;
    let class = vm.library_class("jdk/internal/jvmlab/Switches")?;
    let method = vm.area.class(class).method_named(function).map(|method| method.id);
    Ok(method.map(|method| Resolved::Adapter { method, appendix: Some(vm.heap.hold(labels)) }))
}

fn new_class(name: &str) -> ClassWriter {
    ClassWriter::new(69, flags::FINAL | flags::SUPER | flags::SYNTHETIC, name, "java/lang/Object")
}

impl CallSite<'_> {
    /// Defines a generated class beside the host, and returns it with its target method.
    fn define(&self, vm: &mut State, class: &ClassWriter) -> Result<(ClassId, MethodId)> {
        let bytes = class.finish().or_else(|error| raise("java/lang/BootstrapMethodError", error.to_string()))?;
        let parsed = Parsed::new(ClassFile::parse_trusted(Arc::from(bytes)).expect("a well-formed generated class"));
        let nest = Some(self.host.id);
        let definition = Definition {
            parsed: parsed.clone(),
            loader: self.host.loader,
            origin: Origin::Generated,
            hidden: true,
            nest,
        };
        let class = vm.define(&definition)?;
        // No loader could find a hidden host by its name.
        for (index, constant) in parsed.file.pool.iter() {
            if matches!(constant, Constant::Class(_)) && parsed.file.pool.class_name(index) == &*self.host.name {
                vm.record(Site::entry(class, index), Resolved::Class(self.host.id));
            }
        }
        let target = vm.area.class(class).method_named(TARGET).expect("a target");
        Ok((class, target.id))
    }

    fn adapter(&self, vm: &mut State, class: &ClassWriter) -> Result<Option<Resolved>> {
        self.define(vm, class).map(|(_, method)| Some(Resolved::Adapter { method, appendix: None }))
    }
}

/// Each parameter of a method descriptor with its slot, counted from `first`.
fn slots(method_descriptor: &str, mut first: u16) -> impl Iterator<Item = (&str, u16)> {
    descriptor::parameters(method_descriptor).map(move |parameter| {
        first += descriptor::width(parameter);
        (parameter, first - descriptor::width(parameter))
    })
}

fn push_text(code: &mut CodeWriter, text: &str) {
    code.string(&text.encode_utf16().collect::<Vec<_>>());
}

/// Turns the value on the stack into a string, as `+` does.
fn stringify(code: &mut CodeWriter, ty: &str) {
    let parameter = match Type::of(ty) {
        Type::Reference => OBJECT,
        Type::Byte | Type::Short => "I",
        _ => ty,
    };
    code.member(Opcode::Invokestatic, "java/lang/String", "valueOf", &format!("({parameter}){STRING}"));
}
