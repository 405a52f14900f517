//! The heap at a step: what the program can reach, and what keeps each object alive.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::object::named_fields;
use super::step::watched_classes;
use super::{Datum, Frame, Seen, Slot, Step};
use crate::runtime::{ELEMENTS, LIBRARY_IDS, Ref, Scalar, State, Strength, ThreadId};

/// How much of a path its description spells out.
const LINKS_SHOWN: usize = 12;

/// Where a reference is held outside the heap.
pub enum Holder {
    /// A local variable of the frame with this index.
    Local(ThreadId, usize),
    Operand(ThreadId, usize),
    /// A static field of the class with this name.
    Static(String),
}

impl Holder {
    pub fn frame(&self) -> Option<(ThreadId, usize)> {
        match *self {
            Holder::Local(thread, index) | Holder::Operand(thread, index) => Some((thread, index)),
            Holder::Static(_) => None,
        }
    }
}

/// A slot or a static field that keeps an object alive.
pub struct Root {
    pub holder: Holder,
    pub slot: Slot,
    /// A shortest chain of objects from the slot's to the one asked about.
    pub path: Vec<Seen>,
    /// How the first few of those lead to the next: `.next` or `[3]`.
    links: Vec<String>,
}

/// Every object in the heap, by id.
pub struct Census(Vec<(u32, Ref)>);

impl Step {
    pub fn heap_used(&self) -> usize {
        self.read(|machine| machine.heap.used())
    }

    pub fn census(&self) -> Census {
        self.read(|machine| {
            let all = machine.objects().map(|object| (machine.heap.id(object), object));
            // Objects lie in the order of their birth, so each range of ids is sorted already.
            let (mut own, library): (Vec<_>, Vec<_>) = all.partition(|row| row.0 < LIBRARY_IDS);
            own.extend(library);
            Census(own)
        })
    }

    /// The object with this id, alive or not, if the census of this step has it.
    pub fn object_by_id(&self, census: &Census, id: u32) -> Option<Seen> {
        let row = census.0.binary_search_by_key(&id, |row| row.0).ok()?;
        Some(self.read(|machine| Seen::of(machine, census.0[row].1)))
    }

    /// The objects that are strongly reachable from watched frames and statics, by id.
    pub fn reachable(&self) -> Vec<Seen> {
        self.read(|machine| {
            let roots = roots(machine);
            let objects = walk(machine, roots.iter().map(|root| root.2), |_, _| {});
            let mut objects: Vec<_> = objects.into_iter().map(|object| Seen::of(machine, object)).collect();
            objects.sort_unstable_by_key(|seen| seen.id);
            objects
        })
    }

    /// The slots and statics from which `target` is strongly reachable.
    pub fn roots_of(&self, target: &Seen) -> Vec<Root> {
        self.read(|machine| {
            let Ok(target) = target.find(machine) else { return Vec::new() };
            let (roots, mut edges) = (roots(machine), Vec::new());
            walk(machine, roots.iter().map(|root| root.2), |from, to| edges.push((to, from)));
            let onwards = ways_to(target, edges);
            let root = |(holder, slot, first): (Holder, Slot, Ref)| {
                onwards.contains_key(&first).then(|| {
                    let path: Vec<_> = std::iter::successors(Some(first), |object| onwards[object]).collect();
                    let links = path.windows(2).take(LINKS_SHOWN).map(|pair| link(machine, pair[0], pair[1])).collect();
                    Root { holder, slot, path: path.iter().map(|&it| Seen::of(machine, it)).collect(), links }
                })
            };
            roots.into_iter().filter_map(root).collect()
        })
    }

    /// Such as `slot 1 (list) of Main.main, through .head.next`.
    pub fn describe_root(&self, Root { holder, slot, path, links }: &Root) -> String {
        let method =
            holder.frame().map(|(thread, index)| self.frame(thread, index, true).outline.name()).unwrap_or_default();
        let name = slot.name().or(slot.stale.then_some("out of scope"));
        let start = match holder {
            Holder::Local(..) => {
                format!("slot {}{} of {method}", slot.index, name.map_or(String::new(), |it| format!(" ({it})")))
            }
            Holder::Operand(..) => format!("the operand stack of {method}"),
            Holder::Static(class) => format!("the static field {class}.{}", name.unwrap_or_default()),
        };
        match path.len() - 1 {
            0 => start,
            count if count <= LINKS_SHOWN => format!("{start}, through {}", links.concat()),
            count => format!("{start}, through {} and {} more", links.concat(), count - LINKS_SHOWN),
        }
    }
}

fn roots(machine: &mut Machine) -> Vec<(Holder, Slot, Ref)> {
    let mut slots = Vec::new();
    for thread in (0..machine.threads.len() as u32).map(ThreadId) {
        for index in Vec::from(machine.watched_frames(thread)) {
            let frame = Frame::of(machine, thread, index as usize);
            slots.extend(frame.locals().iter().map(|slot| (Holder::Local(thread, frame.index), slot.clone())));
            slots.extend(frame.stack().iter().map(|slot| (Holder::Operand(thread, frame.index), slot.clone())));
        }
    }
    for class in watched_classes(machine) {
        slots.extend(class.statics.into_iter().map(|slot| (Holder::Static(class.name.clone()), slot)));
    }
    let with_object = |(holder, slot): (Holder, Slot)| {
        let Datum::Object(seen) = &slot.value else { return None };
        seen.find(machine).ok().map(|object| (holder, slot, object))
    };
    slots.into_iter().filter_map(with_object).collect()
}

/// Shows `visit` the offset and the target of each strong reference in `object`.
fn references(state: &State, object: Ref, mut visit: impl FnMut(usize, Ref)) {
    let class = state.class_of(object);
    class.reference_offsets(state.heap.length(object), |offset| {
        let (target, weak) = (state.heap.get::<Ref>(object, offset), class.strength != Strength::Strong);
        if !(target.is_null() || weak && offset == state.known.referent) {
            visit(offset, target);
        }
    });
}

/// The objects that `roots` lead to. `edge` is shown each reference between two of them.
fn walk(state: &State, roots: impl Iterator<Item = Ref>, mut edge: impl FnMut(Ref, Ref)) -> FxHashSet<Ref> {
    let mut found: FxHashSet<_> = roots.collect();
    let mut work: Vec<_> = found.iter().copied().collect();
    while let Some(object) = work.pop() {
        references(state, object, |_, target| {
            edge(object, target);
            if found.insert(target) {
                work.push(target);
            }
        });
    }
    found
}

/// For each object that leads to `target`, the next on a shortest way. An edge is an object and one that refers to it.
fn ways_to(target: Ref, mut edges: Vec<(Ref, Ref)>) -> FxHashMap<Ref, Option<Ref>> {
    edges.sort_unstable();
    let (mut onwards, mut queue) = (FxHashMap::from_iter([(target, None)]), VecDeque::from([target]));
    while let Some(object) = queue.pop_front() {
        let first = edges.partition_point(|edge| edge.0 < object);
        for &(_, referrer) in edges[first..].iter().take_while(|edge| edge.0 == object) {
            if let Entry::Vacant(entry) = onwards.entry(referrer) {
                entry.insert(Some(object));
                queue.push_back(referrer);
            }
        }
    }
    onwards
}

fn link(state: &State, from: Ref, to: Ref) -> String {
    let mut found = None;
    references(state, from, |offset, target| found = found.or((target == to).then_some(offset)));
    match named_fields(state, from).into_iter().find(|(field, _)| Some(field.offset) == found) {
        Some((_, name)) => format!(".{name}"),
        None => format!("[{}]", found.map_or(0, |offset| offset.saturating_sub(ELEMENTS) / Ref::SIZE)),
    }
}
