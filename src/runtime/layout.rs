//! Creates a class in the method area, and gives each of its fields a place (JVMS 5.4.2).

use std::sync::Arc;

use super::*;
use crate::classfile::flags;

/// Instances of these classes begin with an `int` that only the VM sees, at [`FIELDS`]: the number
/// of the class, loader, module or method that they stand for.
const WITH_VM_WORD: [&str; 5] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/ResolvedMethodName",
];

impl State {
    /// A class without members, not yet in the method area.
    fn outline(&self, name: &str, superclass: Option<ClassId>, interfaces: Vec<ClassId>) -> Class {
        let parent = superclass.map(|id| self.area.class(id));
        let mut all_interfaces = parent.map_or(Vec::new(), |parent| parent.all_interfaces.clone());
        for &interface in &interfaces {
            for &id in self.area.class(interface).all_interfaces.iter().chain([&interface]) {
                if !all_interfaces.contains(&id) {
                    all_interfaces.push(id);
                }
            }
        }
        Class {
            id: ClassId(self.area.classes.len() as u32),
            name: name.into(),
            flags: flags::PUBLIC | flags::FINAL | flags::ABSTRACT,
            loader: LoaderId::BOOT,
            origin: Origin::Library,
            shape: Shape::Instance,
            hidden: false,
            nest: None,
            parsed: None,
            superclass,
            interfaces,
            all_interfaces,
            fields: Vec::new(),
            methods: Vec::new(),
            fields_end: parent.map_or(FIELDS, |parent| parent.fields_end),
            references: parent.map_or(Vec::new(), |parent| parent.references.clone()),
            has_finalizer: parent.is_some_and(|parent| parent.has_finalizer),
            strength: match name {
                "java/lang/ref/SoftReference" => Strength::Soft,
                "java/lang/ref/WeakReference" => Strength::Weak,
                "java/lang/ref/PhantomReference" => Strength::Phantom,
                _ => parent.map_or(Strength::Strong, |parent| parent.strength),
            },
        }
    }

    fn add_class(&mut self, class: Class) -> ClassId {
        let stage = if class.parsed.is_some() { Stage::Loaded } else { Stage::Initialized };
        let watched = self.watch.covers(&class);
        self.area.states.push(ClassState { stage, watched, mirror: None, array_class: None });
        self.area.owners.extend(class.methods.iter().map(|method| method.class));
        self.area.entries.resize(self.area.owners.len(), Entry::RunLoop);
        self.area.classes.push(Arc::new(class));
        ClassId(self.area.classes.len() as u32 - 1)
    }

    pub(super) fn create_class(
        &mut self,
        definition: &Definition,
        superclass: Option<ClassId>,
        interfaces: Vec<ClassId>,
    ) -> ClassId {
        let Definition { parsed, loader, origin, hidden, nest } = definition.clone();
        let outline = self.outline(parsed.file.name(), superclass, interfaces);
        let mut class = Class { flags: parsed.file.flags, loader, origin, hidden, nest, ..outline };
        self.place_fields(&mut class, &parsed);
        let natives = if class.is_trusted() { self.library.natives(&class.name) } else { &[] };
        for (index, member) in parsed.file.methods.iter().enumerate() {
            let id = MethodId((self.area.owners.len() + index) as u32);
            let (index, flags, parsed) = (index as u16, parsed.file.method_flags(member), parsed.clone());
            let mut method = Method { id, class: class.id, index, flags, native: None, parsed };
            method.native = natives.iter().find(|native| native.implements(&method));
            class.methods.push(method);
        }
        class.has_finalizer |= !class.is_trusted() && class.declared_method("finalize", "()V").is_some();
        class.parsed = Some(parsed);
        self.add_class(class)
    }

    /// Packs the largest fields first, and fills a gap with smaller ones, as HotSpot does.
    fn place_fields(&mut self, class: &mut Class, parsed: &Arc<Parsed>) {
        if WITH_VM_WORD.contains(&&*class.name) {
            class.fields_end += 4;
        }
        for (index, member) in parsed.file.fields.iter().enumerate() {
            let (id, ty) = (FieldId(class.id, index as u16), Type::of(parsed.file.pool.utf8(member.descriptor)));
            class.fields.push(Field { id, flags: member.flags, ty, offset: 0, parsed: parsed.clone() });
        }
        let (statics, mut fields): (Vec<_>, Vec<_>) = class.fields.iter_mut().partition(|f| f.is(flags::STATIC));
        for field in statics {
            field.offset = self.area.statics.0.len();
            self.area.statics.0.resize(field.offset + 8, 0);
            if field.ty == Type::Reference {
                self.area.static_references.push(field.offset as u32);
            }
        }
        fields.sort_by_key(|field| std::cmp::Reverse(field.ty.size()));
        let mut gap = 0..0;
        for field in fields {
            let size = field.ty.size();
            if gap.len() >= size {
                gap.end -= size;
                field.offset = gap.end;
            } else {
                field.offset = class.fields_end.next_multiple_of(size);
                if field.offset > class.fields_end {
                    gap = class.fields_end..field.offset;
                }
                class.fields_end = field.offset + size;
            }
            if field.ty == Type::Reference {
                class.references.push(field.offset as u32);
            }
        }
    }

    /// Creates the classes to which [`ClassId`] gives fixed numbers.
    pub(super) fn create_first_classes(&mut self) -> Result<()> {
        for name in ["java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"] {
            self.library_class(name)?;
        }
        for (ty, _, keyword, _) in Type::PRIMITIVES {
            self.add_class(Class { shape: Shape::Primitive(ty), ..self.outline(keyword, None, Vec::new()) });
        }
        for row in &Type::PRIMITIVES[..8] {
            self.array_of(ClassId::primitive(row.0));
        }
        self.array_of(ClassId::OBJECT);
        Ok(())
    }

    /// The class of arrays of `component` (JVMS 5.3.3).
    pub fn array_of(&mut self, component: ClassId) -> ClassId {
        if let Some(array) = self.area.state(component).array_class {
            return array;
        }
        let inner = self.area.class(component);
        let array = self.add_class(Class {
            flags: inner.flags & flags::PUBLIC | flags::FINAL | flags::ABSTRACT,
            loader: inner.loader,
            shape: Shape::Array { component, element: inner.value_type() },
            ..self.outline(
                &format!("[{}", inner.descriptor()),
                Some(ClassId::OBJECT),
                vec![ClassId::CLONEABLE, ClassId::SERIALIZABLE],
            )
        });
        self.area.state_mut(component).array_class = Some(array);
        array
    }
}
