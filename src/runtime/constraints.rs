//! Loading constraints (JVMS 5.3.4): where classes of two loaders share a field or a method, the
//! names in its descriptor must mean the same classes to both.

use std::sync::Arc;

use super::*;
use crate::classfile::descriptor;

impl State {
    /// Binds the loaders of two classes to agree on every class that `member_descriptor` names.
    pub(super) fn constrain(&mut self, member_descriptor: &str, first: ClassId, second: ClassId) -> Result<()> {
        let pair = [first, second].map(|class| self.area.class(class).loader);
        // The built-in loaders always agree.
        if pair[0] == pair[1] || pair.iter().all(|loader| LoaderId::BUILT_IN.contains(loader)) {
            return Ok(());
        }
        let is_method = member_descriptor.starts_with('(');
        let last = if is_method { descriptor::return_type(member_descriptor) } else { member_descriptor };
        let types = is_method.then(|| descriptor::parameters(member_descriptor)).into_iter().flatten().chain([last]);
        let names = types.filter_map(|ty| ty.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';'));
        // Only the built-in loaders can define a class under `java`.
        for name in names.filter(|name| !name.starts_with("java/")) {
            let mut loaders: Vec<_> = pair.iter().flat_map(|&loader| self.bound_to(name, loader)).collect();
            loaders.sort_unstable_by_key(|loader| loader.0);
            loaders.dedup();
            self.check_agreement(name, &loaders, None)?;
            let groups = Arc::make_mut(&mut self.area.constraints).entry(name.into()).or_default();
            groups.retain(|group| !loaders.contains(&group[0]));
            groups.push(loaders);
        }
        Ok(())
    }

    /// Records that `name` means `class` to `loader`, if no constraint forbids that.
    pub fn record_class(&mut self, loader: LoaderId, name: &str, class: ClassId) -> Result<()> {
        if !self.area.constraints.is_empty() {
            self.check_agreement(name, &self.bound_to(name, loader), Some(class))?;
        }
        self.area.loader_mut(loader).classes.insert(name.into(), class);
        Ok(())
    }

    /// The loaders that must agree with `loader` on `name`, itself included.
    fn bound_to(&self, name: &str, loader: LoaderId) -> Vec<LoaderId> {
        let mut groups = self.area.constraints.get(name).into_iter().flatten();
        groups.find(|group| group.contains(&loader)).cloned().unwrap_or(vec![loader])
    }

    fn check_agreement(&self, name: &str, loaders: &[LoaderId], newcomer: Option<ClassId>) -> Result<()> {
        let mut classes =
            loaders.iter().filter_map(|&loader| self.area.loader(loader).classes.get(name)).chain(newcomer);
        let Some((one, other)) = classes.next().and_then(|one| Some((one, classes.find(|&class| class != one)?)))
        else {
            return Ok(());
        };
        let [one, other] = [one, other].map(|class| self.describe_loader(self.area.class(class).loader));
        let name = name.replace('/', ".");
        raise(
            "java/lang/LinkageError",
            format!(
                "loader constraint violation: the loaders {one} and {other} have different Class objects for the type {name}"
            ),
        )
    }
}
