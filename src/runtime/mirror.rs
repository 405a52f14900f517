//! The Java objects that stand for the VM's own things: `Class` for a class, `ClassLoader` for a loader.

use super::*;
use crate::classfile::flags;

impl State {
    /// The `java.lang.Class` of a class.
    #[inline]
    pub fn mirror(&mut self, class: ClassId) -> Ref {
        let handle = self.mirror_handle(class);
        self.heap.held(handle)
    }

    #[inline]
    pub fn mirror_handle(&mut self, class: ClassId) -> Handle {
        self.area.state(class).mirror.unwrap_or_else(|| self.create_mirror(class))
    }

    fn create_mirror(&mut self, id: ClassId) -> Handle {
        let class = self.area.class(id).clone();
        let component = class.component().map_or(Ref::NULL, |component| self.mirror(component));
        let mirror = self.new_object(self.known.class);
        self.heap.set(mirror, FIELDS, id.0);
        self.set_field(mirror, "classLoader", self.loader_object(class.loader));
        self.set_field(mirror, "module", self.module_object(id));
        self.set_field(mirror, "componentType", component);
        self.set_field(mirror, "modifiers", self.modifiers(id));
        self.set_field(mirror, "primitive", matches!(class.shape, Shape::Primitive(_)));
        if class.origin == Origin::Program {
            self.set_field(mirror, "protectionDomain", self.heap.held(self.known.program_domain));
        }
        *self.area.states[id.0 as usize].mirror.insert(self.heap.hold(mirror))
    }

    /// A `Class[]`.
    pub fn new_mirrors(&mut self, classes: &[ClassId]) -> Ref {
        let mirrors: Vec<_> = classes.iter().map(|&class| self.mirror(class)).collect();
        self.new_filled_array(self.known.class, &mirrors)
    }

    /// A `Class[]` of the types that these descriptors mean to the class `from`.
    pub fn load_mirrors<'a>(&mut self, from: ClassId, descriptors: impl Iterator<Item = &'a str>) -> Result<Ref> {
        let classes =
            descriptors.map(|descriptor| self.load_type_from(from, descriptor)).collect::<Result<Vec<_>>>()?;
        Ok(self.new_mirrors(&classes))
    }

    /// The class that a `java.lang.Class` stands for.
    #[inline]
    pub fn mirrored(&self, mirror: Ref) -> ClassId {
        ClassId(self.heap.get(mirror, FIELDS))
    }

    /// `Class.getModifiers`: for a nested class, the flags that its source gave it.
    fn modifiers(&self, id: ClassId) -> u16 {
        let class = self.area.class(id);
        if let Some(component) = class.component() {
            let visibility = self.modifiers(component) & (flags::PUBLIC | flags::PRIVATE | flags::PROTECTED);
            return visibility | flags::ABSTRACT | flags::FINAL;
        }
        class.inner_class_entry().map_or(class.flags, |entry| entry.flags) & 0x7fff & !flags::SUPER
    }

    /// The `java.lang.Module` of a class; null until the boot has made it.
    pub fn module_object(&self, class: ClassId) -> Ref {
        match (self.area.module(class), self.loader_object(self.area.class(class).loader).non_null()) {
            (Some(module), _) => self.heap.held(module.object),
            (None, Some(loader)) => self.field(loader, "unnamedModule"),
            (None, None) => self.heap.held(self.known.boot_module),
        }
    }

    pub fn loader_object(&self, loader: LoaderId) -> Ref {
        self.heap.held(self.area.loader(loader).object)
    }

    /// The loader that a `ClassLoader`, or null, stands for.
    pub fn loader_of(&mut self, object: Ref) -> LoaderId {
        if !object.is_null() && self.heap.get::<u32>(object, FIELDS) == 0 {
            let id = match &*self.class_of(object).name {
                "jdk/internal/loader/ClassLoaders$PlatformClassLoader" => LoaderId::PLATFORM,
                "jdk/internal/loader/ClassLoaders$AppClassLoader" => LoaderId::APP,
                _ => {
                    self.area.loaders.push(Loader::default());
                    LoaderId(self.area.loaders.len() as u32 - 1)
                }
            };
            self.area.loader_mut(id).object = self.heap.hold(object);
            self.heap.set(object, FIELDS, id.0);
        }
        LoaderId(self.heap.get(object, FIELDS))
    }

    /// The method that a resolved `java.lang.invoke.MemberName` stands for.
    #[inline(always)]
    pub fn member_method(&self, member: Ref) -> Option<MethodId> {
        let resolved: Ref = self.heap.memory.try_read(member.non_null()?.address() + self.known.member_method)?;
        self.heap.memory.try_read(resolved.non_null()?.address() + FIELDS).map(MethodId)
    }
}

impl Class {
    /// The entry about this class in its own `InnerClasses` attribute.
    pub fn inner_class_entry(&self) -> Option<crate::classfile::InnerClass> {
        let file = &self.parsed.as_ref()?.file;
        file.inner_classes().into_iter().find(|entry| file.pool.class_name(entry.inner) == &*self.name)
    }
}
