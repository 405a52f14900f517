//! Access control (JVMS 5.4.4), and the wording of errors about classes.

use super::*;
use crate::classfile::{descriptor, flags};

impl MethodArea {
    /// Whether two classes are in one run-time package.
    pub fn same_package(&self, first: ClassId, second: ClassId) -> bool {
        let (first, second) = (self.class(first), self.class(second));
        first.loader == second.loader && first.package() == second.package()
    }
}

impl State {
    /// Whether a public class is visible to a class of this name and loader. Modules that the program
    /// makes for itself are taken at their word; the library's are closed to it unless exported.
    pub(super) fn is_exported(&self, class: ClassId, loader: LoaderId, user: &str) -> bool {
        self.area.package(class).is_none_or(|package| package.exported)
            || self.area.innermost(class).origin != Origin::Library
            || self.area.loader(loader).packages.get(package_of(user)).is_some()
    }

    pub(super) fn check_class_access(&self, from: ClassId, class: ClassId) -> Result<()> {
        let (user, target) = (self.area.class(from), self.area.innermost(class));
        if user.is_trusted() || self.area.same_package(from, target.id) {
            return Ok(());
        }
        let (name, other) = (|| user.binary_name(), || target.binary_name());
        let message = if !target.is(flags::PUBLIC) {
            format!(
                "failed to access class {} from class {} ({})",
                other(),
                name(),
                self.describe_places(target.id, from)
            )
        } else if let Some(module) =
            self.area.module(class).filter(|_| !self.is_exported(class, user.loader, &user.name))
        {
            let (module, package) = (&module.name, target.package().replace('/', "."));
            format!(
                "class {} (in unnamed module) cannot access class {} (in module {module}) \
                 because module {module} does not export {package} to unnamed module",
                name(),
                other()
            )
        } else {
            return Ok(());
        };
        raise("java/lang/IllegalAccessError", message)
    }

    /// Checks that `from` may use a member of `owner` that it names through the class `named`.
    pub(super) fn check_member_access(
        &mut self,
        from: ClassId,
        named: ClassId,
        (owner, access): (ClassId, u16),
        describe: impl Fn(&State) -> (&'static str, String),
    ) -> Result<()> {
        let area = &self.area;
        let related = || access & flags::STATIC != 0 || area.is_subtype(named, from) || area.is_subtype(from, named);
        let allowed = if access & flags::PUBLIC != 0 || from == owner || area.class(from).is_trusted() {
            true
        } else if access & flags::PRIVATE != 0 {
            self.nest_host(from)? == self.nest_host(owner)?
        } else {
            area.same_package(from, owner)
                || access & flags::PROTECTED != 0 && area.is_subtype(from, owner) && related()
        };
        if allowed {
            return Ok(());
        }
        let level = [(flags::PRIVATE, "private "), (flags::PROTECTED, "protected ")];
        let level = level.iter().find(|row| access & row.0 != 0).map_or("", |row| row.1);
        let (user, (kind, member)) = (self.area.class(from).binary_name(), describe(self));
        let message =
            format!("class {user} tried to access {level}{kind} {member} ({})", self.describe_places(from, owner));
        raise("java/lang/IllegalAccessError", message)
    }

    /// The host of the class's nest: itself, unless it names a host that owns up to it.
    pub fn nest_host(&mut self, id: ClassId) -> Result<ClassId> {
        let class = self.area.class(id).clone();
        let named = class.parsed.as_ref().and_then(|parsed| parsed.file.nest_host()).filter(|_| !class.hidden);
        let Some(index) = named else { return class.nest.map_or(Ok(id), |member| self.nest_host(member)) };
        let Some(host) = self.load_if_possible(&class, index)? else { return Ok(id) };
        let lists = |parsed: &Parsed| {
            parsed.file.nest_members().iter().any(|&it| parsed.file.pool.class_name(it) == &*class.name)
        };
        let valid = self.area.same_package(id, host) && self.area.class(host).parsed.as_deref().is_some_and(lists);
        Ok(if valid { host } else { id })
    }

    pub fn describe_loader(&self, loader: LoaderId) -> String {
        match self.heap.held(self.area.loader(loader).object).non_null() {
            Some(object) => self.text(self.field(object, "nameAndId")),
            None => "'bootstrap'".to_string(),
        }
    }

    /// HotSpot's note on the module and loader of two classes.
    pub fn describe_places(&self, first: ClassId, second: ClassId) -> String {
        let place = |class| {
            let module =
                self.area.module(class).map_or("unnamed module".to_string(), |it| format!("module {}", it.name));
            format!("{module} of loader {}", self.describe_loader(self.area.class(class).loader))
        };
        let [one, two] = [first, second].map(|class| self.area.class(class).binary_name());
        if place(first) == place(second) {
            format!("{one} and {two} are in {}", place(first))
        } else {
            format!("{one} is in {}; {two} is in {}", place(first), place(second))
        }
    }

    /// A method as HotSpot's errors quote it: `'int Calc.add(int, int)'`.
    pub fn describe_method(&self, id: MethodId) -> String {
        let method = self.area.method(id);
        quote_method(&format!("{}.{}", self.area.owner(id).binary_name(), method.name()), method.descriptor())
    }
}

pub(super) fn quote_method(name: &str, method_descriptor: &str) -> String {
    format!("'{}'", spell_method(name, method_descriptor))
}

pub(super) fn spell_method(name: &str, method_descriptor: &str) -> String {
    let parameters: Vec<_> = descriptor::parameters(method_descriptor).map(descriptor::java_name).collect();
    format!("{} {name}({})", descriptor::java_name(descriptor::return_type(method_descriptor)), parameters.join(", "))
}
