//! Which classes are watched: those whose instructions are steps.

use super::{Class, Origin};

/// Patterns that add to and take from the program's own classes. A pattern is a class's internal
/// name, which covers its nested classes too, or a prefix that ends in `*`.
#[derive(Default)]
pub struct Watch {
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

impl Watch {
    pub fn covers(&self, class: &Class) -> bool {
        !class.hidden && class.parsed.is_some() && self.covers_name(&class.name, class.origin)
    }

    pub fn covers_name(&self, name: &str, origin: Origin) -> bool {
        let matches = |pattern: &String| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name.strip_prefix(pattern.as_str()).is_some_and(|it| it.is_empty() || it.starts_with('$')),
        };
        (origin == Origin::Program || self.added.iter().any(matches)) && !self.removed.iter().any(matches)
    }
}
