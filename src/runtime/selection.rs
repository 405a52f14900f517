//! Selection (JVMS 5.4.6): which method a call runs, given the class of its receiver.
//!
//! The search below runs once for each pair of receiver class and resolved method. After that the
//! answer comes from [`MethodArea::selections`], which serves as vtable and itable for all classes.

use super::access::{quote_method, spell_method};
use super::*;
use crate::classfile::flags;

impl MethodArea {
    /// Whether `method` can override `other`, a method of a supertype with its name and descriptor (JVMS 5.4.5).
    fn can_override(&self, method: &Method, other: &Method) -> bool {
        if method.is(flags::PRIVATE | flags::STATIC) || other.is(flags::PRIVATE) {
            return false;
        }
        // A package-private method is also overridden through a visible method of a class in between.
        let between = self.ancestry(method.class).skip(1).take_while(|class| class.id != other.class);
        let mut between = between.filter_map(|class| class.declared_method(other.name(), other.descriptor()));
        other.is(flags::PUBLIC | flags::PROTECTED)
            || self.same_package(method.class, other.class)
            || between.any(|it| it.is(flags::PUBLIC | flags::PROTECTED) && self.same_package(it.class, other.class))
    }

    /// The first method, from `receiver` upwards, that is `resolved` or overrides it.
    fn select_in_classes(&self, receiver: ClassId, resolved: &Method) -> Option<&Method> {
        let mut declared =
            self.ancestry(receiver).filter_map(|it| it.declared_method(resolved.name(), resolved.descriptor()));
        declared.find(|method| method.id == resolved.id || self.can_override(method, resolved))
    }

    /// The classes in which selection looks before it finds `selected`, in order.
    pub fn searched(&self, receiver: ClassId, selected: MethodId) -> Vec<ClassId> {
        let owner = self.owner(selected).id;
        self.ancestry(receiver).map(|class| class.id).take_while(|&id| id != owner).chain([owner]).collect()
    }
}

impl State {
    /// The method that `invokevirtual` or `invokeinterface` runs.
    pub fn select(&mut self, receiver: ClassId, resolved: MethodId) -> Result<MethodId> {
        if let Some(selected) = self.area.selections.recall(receiver.0, resolved.0) {
            return Ok(MethodId(selected));
        }
        let (method, owner) = (self.area.method(resolved), self.area.owner(resolved));
        if !self.area.is_subtype(receiver, owner.id) {
            let (class, owner) = (self.area.class(receiver).binary_name(), owner.binary_name());
            let message = format!("Class {class} does not implement the requested interface {owner}");
            return raise("java/lang/IncompatibleClassChangeError", message);
        }
        let found =
            if method.is(flags::PRIVATE) { Some(method) } else { self.area.select_in_classes(receiver, method) };
        let selected = self.concrete(receiver, method, found)?;
        if owner.is_interface() && !self.area.method(selected).is(flags::PUBLIC | flags::PRIVATE) {
            return raise("java/lang/IllegalAccessError", self.describe_method(selected));
        }
        let owner = owner.clone();
        self.constrain(owner.method(resolved).descriptor(), owner.id, self.area.owner(selected).id)?;
        self.area.selections.insert(receiver.0, resolved.0, selected.0);
        Ok(selected)
    }

    /// The method that `invokespecial` runs when code of `from` names it through the class `named`.
    pub fn select_special(&self, from: ClassId, named: ClassId, resolved: MethodId) -> Result<MethodId> {
        let method = self.area.method(resolved);
        if method.name() == "<init>" {
            return Ok(resolved);
        }
        let through_superclass =
            named != from && !self.area.class(named).is_interface() && self.area.is_subtype(from, named);
        let start = self.area.class(from).superclass.filter(|_| through_superclass).unwrap_or(named);
        let mut declared =
            self.area.ancestry(start).filter_map(|it| it.declared_method(method.name(), method.descriptor()));
        self.concrete(start, method, declared.find(|it| !it.is(flags::STATIC)))
    }

    /// The method `found` in a class or, without one, the only default method.
    fn concrete(&self, receiver: ClassId, resolved: &Method, found: Option<&Method>) -> Result<MethodId> {
        let (name, ty) = (resolved.name(), resolved.descriptor());
        let mut candidates = found.map_or_else(|| self.area.maximally_specific(receiver, name, ty), |it| vec![it]);
        candidates.retain(|method| !method.is(flags::ABSTRACT));
        match candidates[..] {
            [only] => Ok(only.id),
            [] => {
                let owner = self.area.class(resolved.class);
                let kind = if owner.is_interface() { "interface" } else { "abstract class" };
                let method = if resolved.is(flags::ABSTRACT) {
                    format!("'abstract {}'", spell_method(name, ty))
                } else {
                    quote_method(name, ty)
                };
                let message = format!(
                    "Receiver class {} does not define or inherit an implementation of the resolved method {method} of {kind} {}.",
                    self.area.class(receiver).binary_name(),
                    owner.binary_name()
                );
                raise("java/lang/AbstractMethodError", message)
            }
            _ => {
                let names: Vec<_> =
                    candidates.iter().map(|it| format!("{}.{name}", self.area.class(it.class).name)).collect();
                raise(
                    "java/lang/IncompatibleClassChangeError",
                    format!("Conflicting default methods: {}", names.join(" ")),
                )
            }
        }
    }
}
