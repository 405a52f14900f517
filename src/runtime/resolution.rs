//! Resolution (JVMS 5.4.3): a symbolic reference becomes a direct one, once.

use super::access::quote_method;
use super::*;
use crate::classfile::{Constant, descriptor, flags};

const INCOMPATIBLE: &str = "java/lang/IncompatibleClassChangeError";

/// Something that is resolved once: an entry of a constant pool or, for `invokedynamic`, one
/// instruction's use of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Site {
    pub class: ClassId,
    pub index: u16,
    /// The method and pc of an `invokedynamic`.
    pub instruction: Option<(MethodId, u16)>,
}

impl Site {
    pub fn entry(class: ClassId, index: u16) -> Site {
        Site { class, index, instruction: None }
    }

    pub fn call_site(method: &Method, index: u16, pc: u16) -> Site {
        Site { class: method.class, index, instruction: Some((method.id, pc)) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Resolved {
    Class(ClassId),
    Field(FieldId),
    Method(MethodId),
    /// A string, method type, method handle or dynamic constant, boxed if it is primitive.
    Object(Handle),
    /// A call site or a signature-polymorphic method: the static method that stands for it, and an
    /// extra last argument for that method.
    Adapter {
        method: MethodId,
        appendix: Option<Handle>,
    },
    /// Resolution failed with this error, and always will.
    Failed(Handle),
}

impl State {
    /// What the site has been resolved to, if it has been.
    pub fn resolved(&self, site: Site) -> Result<Option<Resolved>> {
        match self.area.resolved.get(&site) {
            Some(Resolved::Failed(error)) => Trap::Throw(self.heap.held(error)).into(),
            other => Ok(other),
        }
    }

    /// Records a resolution, unless another thread was first.
    pub fn record(&mut self, site: Site, target: Resolved) {
        if self.area.resolved.get(&site).is_none() {
            self.area.resolved.insert(site, target);
            if self.area.state(site.class).watched && !matches!(target, Resolved::Failed(_)) {
                self.report(What::Resolve { site, target });
            }
        }
    }

    pub fn resolve_class(&mut self, from: ClassId, index: u16) -> Result<ClassId> {
        if let Some(Resolved::Class(class)) = self.resolved(Site::entry(from, index))? {
            return Ok(class);
        }
        let file = self.area.class(from).file().clone();
        let class = self.load_from(from, file.pool.class_name(index))?;
        self.check_class_access(from, class)?;
        self.record(Site::entry(from, index), Resolved::Class(class));
        Ok(class)
    }

    pub fn resolve_field(&mut self, from: ClassId, index: u16) -> Result<FieldId> {
        if let Some(Resolved::Field(field)) = self.resolved(Site::entry(from, index))? {
            return Ok(field);
        }
        let file = self.area.class(from).file().clone();
        let symbolic = file.pool.member(index);
        let named = self.resolve_class(from, symbolic.class_index)?;
        let field = self.look_up_field(from, named, symbolic.name, symbolic.descriptor)?;
        self.constrain(symbolic.descriptor, from, field.0)?;
        self.record(Site::entry(from, index), Resolved::Field(field));
        Ok(field)
    }

    /// Field lookup (JVMS 5.4.3.2): the class, then its interfaces, then its superclass.
    pub fn look_up_field(&mut self, from: ClassId, named: ClassId, name: &str, ty: &str) -> Result<FieldId> {
        let area = &self.area;
        let declared =
            |class: ClassId| area.class(class).fields.iter().find(|it| it.name() == name && it.descriptor() == ty);
        let in_class = |class: &std::sync::Arc<Class>| {
            let mut work = vec![class.id];
            let mut seen = Vec::new();
            while let Some(next) = work.pop() {
                if let Some(field) = declared(next) {
                    return Some(field);
                }
                seen.push(next);
                work.extend(area.class(next).interfaces.iter().rev().filter(|it| !seen.contains(it)));
            }
            None
        };
        let Some((id, access)) = area.ancestry(named).find_map(in_class).map(|field| (field.id, field.flags)) else {
            let (class, ty) = (area.class(named).binary_name(), descriptor::java_name(ty));
            return raise(
                "java/lang/NoSuchFieldError",
                format!("Class {class} does not have member field '{ty} {name}'"),
            );
        };
        let describe = |vm: &State| ("field", format!("{}.{name}", vm.area.class(id.0).binary_name()));
        self.check_member_access(from, named, (id.0, access), describe).map(|()| id)
    }

    /// Resolves a method reference. For a signature-polymorphic method, that is only the first half:
    /// the library then links an [adapter](Resolved::Adapter).
    pub fn resolve_method(&mut self, from: ClassId, index: u16) -> Result<MethodId> {
        if let Some(Resolved::Method(method)) = self.resolved(Site::entry(from, index))? {
            return Ok(method);
        }
        let file = self.area.class(from).file().clone();
        let symbolic = file.pool.member(index);
        let named = self.resolve_class(from, symbolic.class_index)?;
        let as_interface = matches!(file.pool.get(index), Some(Constant::InterfaceMethodref(..)));
        if as_interface != self.area.class(named).is_interface() {
            let name = self.area.class(named).binary_name();
            let is_static =
                self.area.find_method(named, symbolic.name, symbolic.descriptor).is_some_and(|it| it.is(flags::STATIC));
            let method = quote_method(&format!("{name}.{}", symbolic.name), symbolic.descriptor);
            let message = match (is_static, as_interface) {
                (true, true) => format!("Method {method} must be Methodref constant"),
                (true, false) => format!("Method {method} must be InterfaceMethodref constant"),
                (false, true) => format!("Found class {name}, but interface was expected"),
                (false, false) => format!("Found interface {name}, but class was expected"),
            };
            return raise(INCOMPATIBLE, message);
        }
        let method = self.look_up_method(from, named, symbolic.name, symbolic.descriptor)?;
        if !self.area.method(method).is_signature_polymorphic() {
            self.constrain(symbolic.descriptor, from, self.area.owner(method).id)?;
            self.record(Site::entry(from, index), Resolved::Method(method));
        }
        Ok(method)
    }

    /// Method lookup (JVMS 5.4.3.3 and 5.4.3.4), with its access check.
    pub fn look_up_method(&mut self, from: ClassId, named: ClassId, name: &str, ty: &str) -> Result<MethodId> {
        let found = self.area.find_method(named, name, ty);
        if name == "<init>" && found.is_some_and(|inherited| inherited.class != named) {
            let class = self.area.class(named).binary_name();
            return raise(
                "java/lang/NoSuchMethodError",
                format!("{class}: method {} not found", quote_method(name, ty)),
            );
        }
        let Some((id, owner, mut access)) = found.map(|method| (method.id, method.class, method.flags)) else {
            let name = format!("{}.{name}", self.area.class(named).binary_name());
            return raise("java/lang/NoSuchMethodError", quote_method(&name, ty));
        };
        if name == "clone" && self.area.class(named).component().is_some() {
            access = flags::PUBLIC;
        }
        self.check_member_access(from, named, (owner, access), |vm| ("method", vm.describe_method(id))).map(|()| id)
    }

    /// The object that a loadable entry other than a number stands for.
    pub fn resolve_object(&mut self, from: ClassId, index: u16) -> Result<Handle> {
        let site = Site::entry(from, index);
        if let Some(Resolved::Object(object)) = self.resolved(site)? {
            return Ok(object);
        }
        let pool = &self.area.class(from).file().pool;
        match pool.get(index) {
            Some(&Constant::String(text)) => {
                let string = self.intern(&pool.utf16(text));
                self.record(site, Resolved::Object(string));
                Ok(string)
            }
            Some(Constant::Class(_)) => self.resolve_class(from, index).map(|class| self.mirror_handle(class)),
            _ => Trap::Resolve(site).into(),
        }
    }
}

impl MethodArea {
    /// The method that a name and descriptor mean in `class`, inherited or not.
    pub fn find_method(&self, class: ClassId, name: &str, ty: &str) -> Option<&Method> {
        let from_interface = self.class(class).is_interface();
        let in_classes = self.ancestry(class).find_map(|owner| {
            let matches = |it: &&Method| it.name() == name && (it.descriptor() == ty || it.is_signature_polymorphic());
            // An interface sees only the public methods of Object.
            owner.methods.iter().find(matches).filter(|it| !from_interface || owner.id == class || it.is(flags::PUBLIC))
        });
        in_classes.or_else(|| {
            let candidates = self.maximally_specific(class, name, ty);
            candidates.iter().find(|it| !it.is(flags::ABSTRACT)).or(candidates.first()).copied()
        })
    }

    /// The superinterface methods of this name and descriptor that no other one overrides.
    pub(super) fn maximally_specific(&self, class: ClassId, name: &str, ty: &str) -> Vec<&Method> {
        let declared =
            self.class(class).all_interfaces.iter().filter_map(|&it| self.class(it).declared_method(name, ty));
        let all: Vec<_> = declared.filter(|it| !it.is(flags::PRIVATE | flags::STATIC)).collect();
        let overridden =
            |method: &Method| all.iter().any(|it| self.class(it.class).all_interfaces.contains(&method.class));
        all.iter().copied().filter(|method| !overridden(method)).collect()
    }
}

/// The primitive constant at `index`, if it is one.
pub fn number(pool: &crate::classfile::ConstantPool, index: u16) -> Option<(Type, Value)> {
    match *pool.get(index)? {
        Constant::Integer(value) => Some((Type::Int, value.to_slot())),
        Constant::Float(value) => Some((Type::Float, value.to_slot())),
        Constant::Long(value) => Some((Type::Long, value.to_slot())),
        Constant::Double(value) => Some((Type::Double, value.to_slot())),
        _ => None,
    }
}
