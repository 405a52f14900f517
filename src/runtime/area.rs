//! The method area (JVMS 2.5.4): the loaded classes, and all that changes about them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::*;

/// How far a class has come (JVMS 5.5).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    Loaded,
    Linked,
    Initializing(ThreadId),
    Initialized,
    /// Its initialiser threw. The handle is the cause that later attempts report.
    Erroneous(Handle),
}

#[derive(Clone, Copy)]
pub struct ClassState {
    pub stage: Stage,
    pub watched: bool,
    /// Its `java.lang.Class`, once someone has asked for it.
    pub mirror: Option<Handle>,
    pub(super) array_class: Option<ClassId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LoaderId(pub u32);

impl LoaderId {
    pub const BOOT: LoaderId = LoaderId(0);
    pub const PLATFORM: LoaderId = LoaderId(1);
    pub const APP: LoaderId = LoaderId(2);
    /// The VM finds these loaders' classes itself, without running their Java code.
    pub const BUILT_IN: [LoaderId; 3] = [LoaderId::BOOT, LoaderId::PLATFORM, LoaderId::APP];
}

#[derive(Clone, Default)]
pub struct Loader {
    /// The `ClassLoader`; null for the bootstrap loader.
    pub object: Handle,
    /// The classes of which it is an initiating loader.
    pub classes: Layered<Box<str>, ClassId>,
    /// The packages of its named modules.
    pub packages: Layered<Box<str>, Package>,
}

#[derive(Clone, Copy)]
pub struct Package {
    /// An index into [`MethodArea::modules`].
    pub module: usize,
    /// Whether code in an unnamed module may use it.
    pub exported: bool,
}

#[derive(Clone)]
pub struct Module {
    pub name: Box<str>,
    pub version: Option<Box<str>>,
    pub loader: LoaderId,
    pub object: Handle,
}

#[derive(Clone)]
pub struct MethodArea {
    pub classes: Vec<Arc<Class>>,
    pub states: Vec<ClassState>,
    /// For each method, its class.
    pub owners: Vec<ClassId>,
    /// For each method, what a call does.
    pub entries: Vec<Entry>,
    pub translations: FxHashMap<MethodId, Translations>,
    /// Ops that were linked to a class while this thread initialised it, each with what it was before.
    pub provisional: Vec<(MethodId, Form, usize, Op)>,
    pub statics: Memory,
    pub static_references: Vec<u32>,
    /// The entries of every run-time constant pool that have been resolved.
    pub resolved: Layered<Site, Resolved>,
    /// The method selected for each receiver class and resolved method.
    pub selections: PairCache,
    /// Whether the first class is a subtype of the second.
    pub subtypes: PairCache,
    pub loaders: Vec<Loader>,
    /// For a class name, the groups of loaders that must agree on it.
    pub(super) constraints: Arc<FxHashMap<Box<str>, Vec<Vec<LoaderId>>>>,
    pub modules: Arc<Vec<Module>>,
    pub(super) strings: Layered<Box<[u16]>, Handle>,
}

impl Default for MethodArea {
    fn default() -> MethodArea {
        MethodArea {
            classes: Vec::new(),
            states: Vec::new(),
            owners: Vec::new(),
            entries: Vec::new(),
            translations: FxHashMap::default(),
            provisional: Vec::new(),
            statics: Memory::default(),
            static_references: Vec::new(),
            resolved: Layered::default(),
            selections: PairCache::default(),
            subtypes: PairCache::default(),
            loaders: vec![Loader::default(); LoaderId::BUILT_IN.len()],
            constraints: Arc::default(),
            modules: Arc::default(),
            strings: Layered::default(),
        }
    }
}

impl MethodArea {
    #[inline]
    pub fn class(&self, id: ClassId) -> &Arc<Class> {
        &self.classes[id.0 as usize]
    }

    pub fn state(&self, id: ClassId) -> &ClassState {
        &self.states[id.0 as usize]
    }

    pub fn state_mut(&mut self, id: ClassId) -> &mut ClassState {
        &mut self.states[id.0 as usize]
    }

    /// The class that declares a method.
    #[inline]
    pub fn owner(&self, id: MethodId) -> &Arc<Class> {
        self.class(self.owners[id.0 as usize])
    }

    #[inline]
    pub fn method(&self, id: MethodId) -> &Method {
        self.owner(id).method(id)
    }

    pub fn field(&self, id: FieldId) -> &Field {
        &self.class(id.0).fields[id.1 as usize]
    }

    pub fn loader(&self, id: LoaderId) -> &Loader {
        &self.loaders[id.0 as usize]
    }

    pub fn loader_mut(&mut self, id: LoaderId) -> &mut Loader {
        &mut self.loaders[id.0 as usize]
    }

    #[inline]
    pub fn is_watched(&self, method: MethodId) -> bool {
        self.state(self.owners[method.0 as usize]).watched
    }

    /// Whether stack traces leave the method out.
    pub fn is_hidden(&self, method: MethodId) -> bool {
        self.owner(method).hides(self.method(method))
    }

    /// A class and its superclasses, up to `Object`.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = &Arc<Class>> {
        std::iter::successors(Some(self.class(class)), |class| class.superclass.map(|id| self.class(id)))
    }

    /// What is left of an array class without its brackets; any other class itself.
    pub fn innermost(&self, class: ClassId) -> &Arc<Class> {
        let class = self.class(class);
        class.component().map_or(class, |component| self.innermost(component))
    }

    /// The package of a class, if it is in a named module.
    pub fn package(&self, class: ClassId) -> Option<Package> {
        let class = self.innermost(class);
        self.loader(class.loader).packages.get(if class.parsed.is_some() { class.package() } else { "java/lang" })
    }

    pub fn module(&self, class: ClassId) -> Option<&Module> {
        self.package(class).map(|package| &self.modules[package.module])
    }

    /// The rules of `checkcast` (JVMS 6.5).
    pub fn is_subtype(&self, from: ClassId, to: ClassId) -> bool {
        let (source, target) = (self.class(from), self.class(to));
        match (source.component(), target.component()) {
            _ if from == to => true,
            (Some(from), Some(to)) => self.is_subtype(from, to),
            _ if target.is_interface() => source.all_interfaces.contains(&to),
            _ => self.ancestry(from).any(|class| class.id == to),
        }
    }

    /// [`Self::is_subtype`], remembering the answer.
    pub fn check_subtype(&mut self, from: ClassId, to: ClassId) -> bool {
        if let Some(answer) = self.subtypes.recall(from.0, to.0) {
            return answer != 0;
        }
        let answer = self.is_subtype(from, to);
        self.subtypes.insert(from.0, to.0, answer.into());
        answer
    }

    /// Whether the class is the library's class of this name, or extends it.
    pub fn extends(&self, class: ClassId, name: &str) -> bool {
        self.ancestry(class).any(|class| &*class.name == name)
    }

    /// Makes the tables as they are now the part that all clones share.
    pub fn freeze(&mut self) {
        self.resolved.freeze();
        self.selections.freeze();
        self.subtypes.freeze();
        self.strings.freeze();
        for loader in &mut self.loaders {
            loader.classes.freeze();
            loader.packages.freeze();
        }
    }
}
