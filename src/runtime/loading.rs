//! Loading (JVMS 5.3) and linking (JVMS 5.4): from a name to a verified class.

use std::sync::Arc;

use super::*;
use crate::classfile::{ClassFile, flags};
use crate::verify::{Hierarchy, Rejection, verify_class};

/// The longest chain of supertypes that one load follows.
const MAX_HIERARCHY_DEPTH: usize = 256;
/// Classes are never unloaded, so their number is limited.
const MAX_CLASSES: usize = 200_000;

/// A class file on its way to becoming a class.
#[derive(Clone)]
pub struct Definition {
    pub parsed: Arc<Parsed>,
    pub loader: LoaderId,
    pub origin: Origin,
    pub hidden: bool,
    pub nest: Option<ClassId>,
}

impl State {
    /// Loads a class by its internal name, as `loader` would.
    pub fn load(&mut self, loader: LoaderId, name: &str) -> Result<ClassId> {
        self.load_for(loader, name, &mut Vec::new())
    }

    /// Loads a class of `java.base`.
    pub fn library_class(&mut self, name: &str) -> Result<ClassId> {
        self.load(LoaderId::BOOT, name)
    }

    pub fn library_method(&mut self, class: &str, name: &str, descriptor: &str) -> Result<MethodId> {
        let id = self.library_class(class)?;
        match self.area.class(id).declared_method(name, descriptor) {
            Some(method) => Ok(method.id),
            None => raise("java/lang/NoSuchMethodError", format!("{class}.{name}{descriptor}")),
        }
    }

    /// Loads the class that a field descriptor names, which may be primitive.
    fn load_type(&mut self, loader: LoaderId, descriptor: &str) -> Result<ClassId> {
        match Type::of(descriptor) {
            Type::Reference if descriptor.starts_with('[') => self.load(loader, descriptor),
            Type::Reference => self.load(loader, descriptor.get(1..descriptor.len().max(1) - 1).unwrap_or("")),
            primitive => Ok(ClassId::primitive(primitive)),
        }
    }

    /// `waiting` lists the classes whose definition waits for this one.
    fn load_for(&mut self, loader: LoaderId, name: &str, waiting: &mut Vec<Arc<Parsed>>) -> Result<ClassId> {
        if let Some(component) = name.strip_prefix('[') {
            let component = self.load_type(loader, component)?;
            return Ok(self.array_of(component));
        }
        if let Some(class) = self.area.loader(loader).classes.get(name) {
            return Ok(class);
        }
        if !LoaderId::BUILT_IN.contains(&loader) {
            return Trap::Load(LoadRequest { loader, name: name.into(), optional: None }).into();
        }
        let Some(definition) = self.find_built_in(loader, name)? else { return self.missing_class(name) };
        match self.area.loader(definition.loader).classes.get(name) {
            Some(class) => Ok(class),
            None if definition.parsed.file.name() == name => self.derive(&definition, waiting),
            None => {
                let message = format!("{name} (wrong name: {})", definition.parsed.file.name());
                raise("java/lang/NoClassDefFoundError", message)
            }
        }
    }

    fn missing_class<T>(&mut self, name: &str) -> Result<T> {
        let cause = self.new_throwable("java/lang/ClassNotFoundException", Some(&name.replace('/', ".")))?;
        self.raise_caused("java/lang/NoClassDefFoundError", Some(name), cause)
    }

    /// Finds a class file as the built-in loaders do: in the module that has its package, or else on the class path.
    pub fn find_built_in(&self, loader: LoaderId, name: &str) -> Result<Option<Definition>> {
        let define = |parsed, loader, origin| Definition { parsed, loader, origin, hidden: false, nest: None };
        let visible = if loader == LoaderId::BOOT { &LoaderId::BUILT_IN[..1] } else { &LoaderId::BUILT_IN[..] };
        let package = visible.iter().find_map(|&id| self.area.loader(id).packages.get(package_of(name)));
        if let Some(module) = package.map(|package| &self.area.modules[package.module]) {
            return Ok(self.library.class(&module.name, name).map(|it| define(it, module.loader, Origin::Library)));
        }
        match loader {
            LoaderId::BOOT => Ok(self.library.class("java.base", name).map(|it| define(it, loader, Origin::Library))),
            LoaderId::APP if !name.starts_with("java/") => match self.class_path.class(name) {
                Some(Ok(parsed)) => Ok(Some(define(parsed, loader, Origin::Program))),
                Some(Err(error)) => raise(error.java_class(), format!("{name}.class: {error}")),
                None => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// Derives a class from its class file (JVMS 5.3.5).
    pub fn define(&mut self, definition: &Definition) -> Result<ClassId> {
        let name = definition.parsed.file.name();
        if !definition.hidden && self.area.loader(definition.loader).classes.get(name).is_some() {
            let (loader, name) = (self.describe_loader(definition.loader), name.replace('/', "."));
            let parent = self.loader_object(definition.loader).non_null().map(|object| self.field(object, "parent"));
            let parent = parent
                .map(|parent| self.loader_of(parent))
                .map(|parent| format!(", parent loader {}", self.describe_loader(parent)));
            let place = format!("{name} is in unnamed module of loader {loader}{}", parent.unwrap_or_default());
            let message = format!("loader {loader} attempted duplicate class definition for {name}. ({place})");
            return raise("java/lang/LinkageError", message);
        }
        self.derive(definition, &mut Vec::new())
    }

    fn derive(&mut self, definition: &Definition, waiting: &mut Vec<Arc<Parsed>>) -> Result<ClassId> {
        let (file, loader) = (&definition.parsed.file, definition.loader);
        if waiting.iter().any(|other| Arc::ptr_eq(other, &definition.parsed)) {
            return raise("java/lang/ClassCircularityError", file.name());
        }
        if waiting.len() == MAX_HIERARCHY_DEPTH {
            let message = format!("{} is more than {MAX_HIERARCHY_DEPTH} supertypes deep", waiting[0].file.name());
            return raise("java/lang/LinkageError", message);
        }
        if self.area.classes.len() >= MAX_CLASSES {
            return raise("java/lang/OutOfMemoryError", "Metaspace");
        }
        waiting.push(definition.parsed.clone());
        let interfaces =
            file.interfaces.iter().map(|&index| self.load_for(loader, file.pool.class_name(index), waiting));
        let interfaces = interfaces.collect::<Result<Vec<_>>>()?;
        let superclass = file.super_name().map(|name| self.load_for(loader, name, waiting)).transpose()?;
        waiting.pop();
        if matches!(definition.origin, Origin::Program | Origin::Defined) {
            self.check_supertypes(definition, superclass, &interfaces)?;
        }
        let class = self.create_class(definition, superclass, interfaces);
        if !definition.hidden {
            self.record_class(loader, file.name(), class)?;
        }
        if self.area.state(class).watched {
            let subtype = waiting.last().map(|parsed| parsed.file.name().replace('/', "."));
            self.report(What::Load { class, subtype });
        }
        Ok(class)
    }

    fn check_supertypes(&self, new: &Definition, superclass: Option<ClassId>, interfaces: &[ClassId]) -> Result<()> {
        let file = &new.parsed.file;
        let name = file.name().replace('/', ".");
        for (&id, as_interface) in superclass.iter().map(|id| (id, false)).chain(interfaces.iter().map(|id| (id, true)))
        {
            let parent = self.area.class(id);
            let other = parent.binary_name();
            let same_package = parent.loader == new.loader && parent.package() == package_of(file.name());
            let permitted = parent.parsed.as_ref().and_then(|parsed| parsed.file.permitted_subclasses());
            let permits = |list: Vec<u16>| list.iter().any(|&it| parent.file().pool.class_name(it) == file.name());
            let fault = match (as_interface, parent.is_interface()) {
                (false, true) => format!("class {name} has interface {other} as super class"),
                (true, false) => format!("class {name} can not implement {other}, because it is not an interface"),
                _ if parent.is(flags::FINAL) => format!("class {name} cannot inherit from final class {other}"),
                _ if !permitted.is_none_or(permits) && as_interface => {
                    format!("class {name} cannot implement sealed interface {other}")
                }
                _ if !parent.file().permitted_subclasses().is_none_or(permits) => {
                    format!("class {name} cannot inherit from sealed class {other}")
                }
                _ if same_package || parent.is(flags::PUBLIC) && self.is_exported(id, new.loader, file.name()) => {
                    continue;
                }
                _ => {
                    let role = if as_interface { "superinterface" } else { "superclass" };
                    return raise(
                        "java/lang/IllegalAccessError",
                        format!("class {name} cannot access its {role} {other}"),
                    );
                }
            };
            return raise("java/lang/IncompatibleClassChangeError", fault);
        }
        superclass.map_or(Ok(()), |superclass| self.check_final_methods(new, superclass))
    }

    fn check_final_methods(&self, new: &Definition, superclass: ClassId) -> Result<()> {
        let file = &new.parsed.file;
        let overriding = |member: &&crate::classfile::Member| member.flags & (flags::PRIVATE | flags::STATIC) == 0;
        for parent in self.area.ancestry(superclass) {
            let same_package = parent.loader == new.loader && parent.package() == package_of(file.name());
            let visible = |method: &&Method| same_package || method.is(flags::PUBLIC | flags::PROTECTED);
            for method in
                parent.methods.iter().filter(|it| it.is(flags::FINAL) && overriding(&it.member())).filter(visible)
            {
                let (name, descriptor) = (method.name(), method.descriptor());
                let mut own = file.methods.iter().filter(overriding);
                if own.any(|it| file.pool.utf8(it.name) == name && file.pool.utf8(it.descriptor) == descriptor) {
                    let (class, parent) = (file.name().replace('/', "."), parent.binary_name());
                    let message = format!("class {class} overrides final method {parent}.{name}{descriptor}");
                    return raise("java/lang/IncompatibleClassChangeError", message);
                }
            }
        }
        Ok(())
    }

    /// Verifies a class, after its supertypes (JVMS 5.4.1).
    pub fn link(&mut self, id: ClassId) -> Result<()> {
        if self.area.state(id).stage != Stage::Loaded {
            return Ok(());
        }
        let mut order = self.area.class(id).all_interfaces.clone();
        order.extend(self.area.ancestry(id).map(|class| class.id).collect::<Vec<_>>().iter().rev());
        for id in order {
            if self.area.state(id).stage == Stage::Loaded {
                self.verify(id)?;
                self.area.state_mut(id).stage = Stage::Linked;
            }
        }
        Ok(())
    }

    fn verify(&mut self, id: ClassId) -> Result<()> {
        let class = self.area.class(id).clone();
        if class.is_trusted() {
            return Ok(());
        }
        match verify_class(class.file(), &mut Loading { state: self, class: &class }) {
            Ok(()) => Ok(()),
            Err(Rejection::Hierarchy(trap)) => Err(trap),
            Err(Rejection::Invalid(error)) if class.origin == Origin::Program => {
                Trap::End(Ending::Rejected(error)).into()
            }
            Err(Rejection::Invalid(error)) => raise(error.java_class(), error.to_string()),
        }
    }

    /// Whether the running thread may use the class without initialising it first.
    pub fn is_ready(&self, class: ClassId) -> bool {
        let stage = self.area.state(class).stage;
        stage == Stage::Initialized || stage == Stage::Initializing(self.scheduler.current)
    }

    /// Asks for the class to be initialised unless it [is ready](Self::is_ready).
    pub fn require_initialized(&self, class: ClassId) -> Result<()> {
        if self.is_ready(class) { Ok(()) } else { Trap::Initialize(class).into() }
    }

    /// A class of `java.base`, loaded and initialised.
    pub fn initialized_class(&mut self, name: &str) -> Result<ClassId> {
        let class = self.library_class(name)?;
        self.require_initialized(class).map(|()| class)
    }

    /// Loads a class that `from` names. A hidden class can name itself, though no loader knows it.
    pub fn load_from(&mut self, from: ClassId, name: &str) -> Result<ClassId> {
        let class = self.area.class(from);
        if &*class.name == name { Ok(from) } else { self.load(class.loader, name) }
    }

    /// Loads the class at an index of `from`'s pool, unless that fails.
    pub fn load_if_possible(&mut self, from: &Class, index: u16) -> Result<Option<ClassId>> {
        let site = Site::entry(from.id, index);
        match self
            .resolved(site)
            .and_then(|_| self.load_from(from.id, from.file().pool.class_name(index)))
            .map_err(|trap| *trap)
        {
            Ok(class) => Ok(Some(class)),
            Err(Trap::Load(request)) => Trap::Load(LoadRequest { optional: Some(site), ..request }).into(),
            Err(trap) if trap.is_exception() => Ok(None),
            Err(trap) => trap.into(),
        }
    }

    /// [`Self::load_from`] for a field descriptor.
    pub fn load_type_from(&mut self, from: ClassId, descriptor: &str) -> Result<ClassId> {
        let class = self.area.class(from);
        if class.hidden && class.descriptor() == descriptor {
            Ok(from)
        } else {
            self.load_type(class.loader, descriptor)
        }
    }
}

/// Loads the classes that the verifier asks about.
struct Loading<'a> {
    state: &'a mut State,
    class: &'a Class,
}

impl Hierarchy for Loading<'_> {
    type Error = Box<Trap>;

    fn class(&mut self, name: &str) -> Result<Arc<ClassFile>> {
        let id = self.state.load_from(self.class.id, name)?;
        Ok(self.state.area.class(id).file().clone())
    }
}
