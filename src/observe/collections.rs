//! What strings, boxes, arrays and the library's common collections hold, read from their fields.
//!
//! No Java code runs, and a step may be in the middle of a change, so nothing here relies on an invariant.

use std::iter::successors;

use super::Datum;
use crate::runtime::{Origin, Ref, State, Type};

/// How many wrappers, such as `Collections.unmodifiableList`, are looked through.
const MAX_WRAPPERS: usize = 64;

/// Each `size` counts all the items, of which only the first may be there.
pub enum Contents {
    Opaque,
    /// A `String`'s characters, or a `StringBuilder`'s.
    Text(Vec<u16>),
    Boxed(Datum),
    List {
        size: usize,
        items: Vec<Datum>,
    },
    Set {
        size: usize,
        items: Vec<Datum>,
    },
    Map {
        size: usize,
        entries: Vec<(Datum, Datum)>,
    },
}

/// What `object` holds, up to `limit` characters, items or entries.
pub fn contents(state: &State, object: Ref, limit: usize) -> Contents {
    // A damaged list could lead round in a circle.
    Reader { state, limit: limit.min(state.heap.used()), wrappers: 0 }.contents(object)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    state: &'a State,
    limit: usize,
    wrappers: usize,
}

impl<'a> Reader<'a> {
    fn contents(self, object: Ref) -> Contents {
        let state = self.state;
        if object.is_null() || self.wrappers > MAX_WRAPPERS {
            return Contents::Opaque;
        }
        if let Some(ty) = state.class_of(object).element() {
            let size = state.heap.length(object);
            let items = (0..size.min(self.limit)).map(|index| Datum::element(state, object, ty, index)).collect();
            return Contents::List { size, items };
        }
        if let Some((ty, bits)) = state.unbox(object).filter(|(ty, _)| *ty != Type::Void) {
            return Contents::Boxed(Datum::of(state, ty, bits));
        }
        let mut library = state.area.ancestry(state.heap.class_of(object)).filter(|it| it.origin == Origin::Library);
        library
            .find_map(|class| self.as_class(object, class.name.rsplit('/').next()?, class.package()))
            .unwrap_or(Contents::Opaque)
    }

    fn as_class(self, it: Ref, class: &str, package: &str) -> Option<Contents> {
        if !matches!(package, "java/lang" | "java/util" | "java/util/concurrent") {
            return None;
        }
        let get = |name| self.get(it, name);
        let count = |name| self.state.field::<i32>(it, name).max(0) as usize;
        let array = |name| self.array(get(name));
        let inner = |name| Reader { wrappers: self.wrappers + 1, ..self }.contents(get(name));
        Some(match class {
            "String" => self.text(it, usize::MAX),
            "AbstractStringBuilder" => self.text(it, count("count")),
            "ArrayList" => self.list(count("size"), array("elementData")),
            "Vector" => self.list(count("elementCount"), array("elementData")),
            "PriorityQueue" => self.list(count("size"), array("queue")),
            "LinkedList" => {
                self.list(count("size"), self.chain(get("first"), "next").map(|node| self.get(node, "item")))
            }
            "ArrayDeque" => {
                let (ring, head) = (array("elements").len().max(1), count("head"));
                let size = (count("tail") + ring).saturating_sub(head) % ring;
                self.list(size, array("elements").skip(head).chain(array("elements")))
            }
            "Arrays$ArrayList" => inner("a"),
            "CopyOnWriteArrayList" => inner("array"),
            "ImmutableCollections$ListN" => inner("elements"),
            "ImmutableCollections$List12" => self.listed(self.one_or_two(it)?),
            "ImmutableCollections$Set12" => as_set(self.listed(self.one_or_two(it)?)),
            "ImmutableCollections$SetN" => {
                as_set(self.list(count("size"), array("elements").filter(|it| !it.is_null())))
            }
            "Collections$EmptyList" => self.listed(Vec::new()),
            "Collections$EmptySet" => as_set(self.listed(Vec::new())),
            "Collections$SingletonList" => self.listed(vec![get("element")]),
            "Collections$SingletonSet" => as_set(self.listed(vec![get("element")])),
            "Collections$UnmodifiableCollection" | "Collections$SynchronizedCollection" => inner("c"),
            "Collections$UnmodifiableMap" | "Collections$SynchronizedMap" => inner("m"),
            "Properties" => inner("map"),
            "HashSet" => as_set(inner("map")),
            "TreeSet" => as_set(inner("m")),
            "LinkedHashMap" => self.nodes(count("size"), self.chain(get("head"), "after"), "value"),
            "HashMap" => self.nodes(count("size"), self.buckets(array("table")), "value"),
            "Hashtable" => self.nodes(count("count"), self.buckets(array("table").rev()), "value"),
            "ConcurrentHashMap" => {
                let nodes = || self.buckets(array("table")).filter(|&node| !self.get(node, "key").is_null());
                self.nodes(nodes().take(self.state.heap.used()).count(), nodes(), "val")
            }
            "TreeMap" => self.nodes(count("size"), self.in_order(get("root")), "value"),
            "Collections$EmptyMap" => self.map(0, std::iter::empty()),
            "Collections$SingletonMap" => self.map(1, [(get("k"), get("v"))].into_iter()),
            "ImmutableCollections$Map1" => self.map(1, [(get("k0"), get("v0"))].into_iter()),
            "ImmutableCollections$MapN" => {
                let pairs = array("table").step_by(2).zip(array("table").skip(1).step_by(2));
                self.map(count("size"), pairs.filter(|(key, _)| !key.is_null()))
            }
            _ => return None,
        })
    }

    fn get(self, object: Ref, field: &str) -> Ref {
        self.state.field(object, field)
    }

    /// Null reads as an empty array.
    fn array(self, array: Ref) -> impl DoubleEndedIterator<Item = Ref> + ExactSizeIterator + 'a {
        self.state.heap.elements(array)
    }

    fn chain(self, first: Ref, link: &'static str) -> impl Iterator<Item = Ref> + 'a {
        successors(first.non_null(), move |&node| self.get(node, link).non_null())
    }

    fn buckets(self, table: impl Iterator<Item = Ref> + 'a) -> impl Iterator<Item = Ref> + 'a {
        table.filter(|bucket| !bucket.is_null()).flat_map(move |bucket| {
            let is_tree = self.state.class_of(bucket).name.ends_with("$TreeBin");
            self.chain(if is_tree { self.get(bucket, "first") } else { bucket }, "next")
        })
    }

    fn in_order(self, root: Ref) -> impl Iterator<Item = Ref> + 'a {
        // A red-black tree of 2^31 nodes is at most this high.
        const MAX_HEIGHT: usize = 64;
        let mut path: Vec<_> = self.chain(root, "left").take(MAX_HEIGHT).collect();
        std::iter::from_fn(move || {
            let node = path.pop()?;
            path.extend(self.chain(self.get(node, "right"), "left").take(MAX_HEIGHT));
            Some(node)
        })
    }

    /// The library marks the lack of a second element with an object of its own.
    fn one_or_two(self, object: Ref) -> Option<Vec<Ref>> {
        let class =
            self.state.area.loader(crate::runtime::LoaderId::BOOT).classes.get("java/util/ImmutableCollections")?;
        let absent: Ref = self.state.static_field(class, "EMPTY");
        Some(["e0", "e1"].into_iter().map(|name| self.get(object, name)).filter(|&it| it != absent).collect())
    }

    fn text(self, object: Ref, length: usize) -> Contents {
        let (bytes, length) = (self.state.heap.bytes(self.get(object, "value")), length.min(self.limit));
        Contents::Text(if self.state.field::<bool>(object, "coder") {
            bytes.chunks_exact(2).take(length).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect()
        } else {
            bytes.iter().take(length).map(|&byte| byte.into()).collect()
        })
    }

    fn list(self, size: usize, items: impl Iterator<Item = Ref>) -> Contents {
        let items = items.take(size.min(self.limit)).map(|item| Datum::reference(self.state, item)).collect();
        Contents::List { size, items }
    }

    fn listed(self, items: Vec<Ref>) -> Contents {
        self.list(items.len(), items.into_iter())
    }

    fn nodes(self, size: usize, nodes: impl Iterator<Item = Ref>, value: &str) -> Contents {
        self.map(size, nodes.map(|node| (self.get(node, "key"), self.get(node, value))))
    }

    fn map(self, size: usize, entries: impl Iterator<Item = (Ref, Ref)>) -> Contents {
        let entry = |(key, value)| (Datum::reference(self.state, key), Datum::reference(self.state, value));
        Contents::Map { size, entries: entries.take(size.min(self.limit)).map(entry).collect() }
    }
}

/// A list's items, or a map's keys.
fn as_set(contents: Contents) -> Contents {
    match contents {
        Contents::List { size, items } => Contents::Set { size, items },
        Contents::Map { size, entries } => Contents::Set { size, items: entries.into_iter().map(|it| it.0).collect() },
        other => other,
    }
}
