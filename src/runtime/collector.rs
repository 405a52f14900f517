//! A precise mark-compact collector.
//!
//! It marks every word of every live object in a bitmap. An object's new address is then the number
//! of marked words before it, so objects slide down in order and need no forwarding pointers.

use super::*;
use crate::verify::Kind;

#[derive(Default)]
struct Marks {
    bits: Vec<u64>,
    /// For each word of `bits`, how many bits are set before it.
    before: Vec<u32>,
    objects: u64,
    /// The marked `java.lang.ref.Reference`s that do not keep their referents alive.
    references: Vec<Ref>,
}

impl Marks {
    fn contains(&self, object: Ref) -> bool {
        self.bits[object.0 as usize / 64] >> (object.0 % 64) & 1 != 0
    }

    fn insert(&mut self, object: Ref, size: usize) {
        let (mut word, end) = (object.0 as usize, object.0 as usize + size / 8);
        while word < end {
            let count = (64 - word % 64).min(end - word);
            self.bits[word / 64] |= (u64::MAX >> (64 - count)) << (word % 64);
            word += count;
        }
    }

    fn count(&mut self) {
        let mut total = 0;
        let running = |bits: &u64| {
            total += bits.count_ones();
            total - bits.count_ones()
        };
        self.before = self.bits.iter().map(running).collect();
    }

    fn new_place(&self, object: Ref) -> Ref {
        let index = object.0 as usize / 64;
        Ref(self.before[index] + (self.bits[index] & ((1 << (object.0 % 64)) - 1)).count_ones())
    }

    /// The first live object at or after `from`.
    fn next(&self, from: Ref) -> Option<Ref> {
        let mut index = from.0 as usize / 64;
        let mut bits = self.bits.get(index)? & (u64::MAX << (from.0 % 64));
        while bits == 0 {
            index += 1;
            bits = *self.bits.get(index)?;
        }
        Some(Ref(index as u32 * 64 + bits.trailing_zeros()))
    }
}

impl State {
    /// Makes room for `wanted` bytes, or throws `OutOfMemoryError`.
    pub fn make_room(&mut self, wanted: usize) -> Result<()> {
        // A heap that is all but full would collect for ever. The margin also lets a handler run.
        let needed = wanted.saturating_add(self.limits.heap / 64);
        if needed <= self.limits.heap {
            for clear_soft in [false, true] {
                self.collect(wanted, clear_soft);
                if self.heap.free() >= needed {
                    return Ok(());
                }
            }
        }
        raise("java/lang/OutOfMemoryError", "Java heap space")
    }

    /// Asks for a collection unless `size` bytes can be allocated now.
    pub fn reserve(&self, size: usize) -> Result<()> {
        if self.heap.has_room(size) { Ok(()) } else { Trap::Collect(size).into() }
    }

    /// Frees every unreachable object, and plans the next collection for after `wanted` more bytes.
    pub fn collect(&mut self, wanted: usize, clear_soft: bool) {
        let used_before = self.heap.used();
        let mut marks = self.mark(clear_soft);
        let census = self.events.is_some().then(|| {
            let own = self.objects().filter(|&object| self.heap.id(object) < LIBRARY_IDS);
            own.map(|object| (marks.contains(object), self.sighting(object))).collect::<Vec<_>>()
        });
        marks.count();
        self.visit_roots(&mut |root| *root = marks.new_place(*root));
        self.heap.finalizable.iter_mut().for_each(|object| *object = marks.new_place(*object));
        self.slide(&marks);
        self.heap.collections += 1;
        self.heap.plan_collection(wanted);
        // The rounding leaves out the library's own objects, whose number depends on the platform.
        self.charge(marks.objects >> 17 << 19);
        if let Some(census) = census {
            let select = |alive| census.iter().filter(|row| row.0 == alive).map(|row| row.1).collect();
            let used_after = self.heap.used();
            self.report(What::Collect { freed: select(false), kept: select(true), used_before, used_after });
        }
        if !self.heap.pending_references.is_null() || !self.heap.finalizing.is_empty() {
            self.wake_all(Queue::References);
        }
    }

    /// Finds what is alive, from the strongest kind of reachability to the weakest (JLS 12.6.1).
    fn mark(&mut self, clear_soft: bool) -> Marks {
        let mut marks = Marks { bits: vec![0; self.heap.top / 512 + 1], ..Marks::default() };
        marks.insert(Ref::NULL, ELEMENTS);
        let mut roots = Vec::new();
        self.visit_roots(&mut |root| roots.push(*root));
        self.trace(&mut marks, roots, clear_soft);
        self.clear_references(&marks, false);
        // An object comes back to life, once, for its finalizer.
        let dying: Vec<_> = self.heap.finalizable.extract_if(.., |object| !marks.contains(*object)).collect();
        self.heap.finalizing.extend(&dying);
        self.trace(&mut marks, dying, clear_soft);
        self.clear_references(&marks, true);
        marks
    }

    fn trace(&self, marks: &mut Marks, mut work: Vec<Ref>, clear_soft: bool) {
        while let Some(object) = work.pop() {
            if marks.contains(object) {
                continue;
            }
            marks.objects += 1;
            let class = self.class_of(object);
            marks.insert(object, class.size_of(&self.heap, object));
            let weak = class.strength != Strength::Strong && (class.strength != Strength::Soft || clear_soft);
            if weak {
                marks.references.push(object);
            }
            class.reference_offsets(self.heap.length(object), |offset| {
                let target = self.heap.get(object, offset);
                if !(marks.contains(target) || weak && offset == self.known.referent) {
                    work.push(target);
                }
            });
        }
    }

    /// Clears the references whose referents died, and lists those with a queue for the Reference Handler.
    fn clear_references(&mut self, marks: &Marks, phantoms_too: bool) {
        for &reference in &marks.references {
            let due = phantoms_too || self.class_of(reference).strength != Strength::Phantom;
            if due && !marks.contains(self.heap.get(reference, self.known.referent)) {
                self.heap.set(reference, self.known.referent, Ref::NULL);
                let queue: Ref = self.field(reference, "queue");
                let is_cleaner = &*self.class_of(reference).name == "jdk/internal/ref/Cleaner";
                if is_cleaner || !queue.is_null() && &*self.class_of(queue).name != "java/lang/ref/ReferenceQueue$Null"
                {
                    self.set_field(reference, "discovered", self.heap.pending_references);
                    self.heap.pending_references = reference;
                }
            }
        }
    }

    fn slide(&mut self, marks: &Marks) {
        let (heap, mut from, mut top) = (&mut self.heap, Ref(ELEMENTS as u32 / 8), ELEMENTS);
        while let Some(object) = marks.next(from) {
            let class = self.area.class(heap.class_of(object));
            let size = class.size_of(heap, object);
            class.reference_offsets(heap.length(object), |offset| {
                heap.set(object, offset, marks.new_place(heap.get(object, offset)));
            });
            if top != object.address() {
                heap.memory.0.copy_within(object.address()..object.address() + size, top);
            }
            top += size;
            from = Ref(object.0 + size as u32 / 8);
        }
        heap.top = top;
        heap.memory.0.truncate(top);
    }

    /// Shows `visit` every reference that is held outside the heap.
    fn visit_roots(&mut self, visit: &mut dyn FnMut(&mut Ref)) {
        self.heap.handles.iter_mut().for_each(&mut *visit);
        visit(&mut self.heap.pending_references);
        self.heap.finalizing.iter_mut().for_each(&mut *visit);
        for &address in &self.area.static_references {
            let mut root = self.area.statics.read(address as usize);
            visit(&mut root);
            self.area.statics.write(address as usize, root);
        }
        self.locks.iter_mut().for_each(|lock| visit(&mut lock.object));
        visit_stack(&self.area, &mut self.stack, visit);
        for thread in &mut self.threads {
            thread.visit_roots(visit);
            visit_stack(&self.area, &mut thread.stack, visit);
        }
    }

    /// Every object in the heap, oldest first, with the dead ones that are not yet collected.
    pub fn objects(&self) -> impl Iterator<Item = Ref> {
        let inside = |object: Ref| (object.address() < self.heap.top).then_some(object);
        let next = move |&object: &Ref| inside(Ref(object.0 + self.size_of(object) as u32 / 8));
        std::iter::successors(inside(Ref(ELEMENTS as u32 / 8)), next)
    }
}

/// A slot is a root for as long as it holds a reference, whether or not its variable is in scope.
fn visit_stack(area: &MethodArea, stack: &mut Stack, visit: &mut dyn FnMut(&mut Ref)) {
    for index in 0..stack.frames.len() {
        let kinds = stack.kinds(area, index);
        let slots = &mut stack.slots[stack.frames[index].base as usize..];
        for (slot, kind) in slots.iter_mut().zip(kinds.locals.iter().chain(&kinds.stack)) {
            if matches!(kind, Kind::Reference | Kind::Uninitialized) {
                let mut root = Ref::from_slot(*slot);
                visit(&mut root);
                *slot = root.to_slot();
            }
        }
    }
    stack.frames.iter_mut().for_each(|frame| visit(&mut frame.lock));
    stack.continuations.iter_mut().for_each(|continuation| visit(&mut continuation.kept));
}
