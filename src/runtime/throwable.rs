//! Exceptions that the VM makes, and the stack trace that every exception carries.

use super::*;

/// As in HotSpot, a stack trace keeps only the innermost frames.
const MAX_TRACE_DEPTH: usize = 1024;

/// A frame of a stack trace.
#[derive(Clone, Copy)]
pub struct Location {
    pub method: MethodId,
    /// The number of the instruction in the method's flow graph.
    pub position: u32,
}

impl MethodArea {
    /// The pc of a location; `None` in a native method.
    pub fn pc(&self, location: Location) -> Option<u16> {
        let method = self.method(location.method);
        method.has_code().then(|| method.body().flow.nodes[location.position as usize].instruction.pc)
    }

    pub fn line(&self, location: Location) -> Option<u16> {
        self.method(location.method).line_at(self.pc(location)?)
    }
}

impl Stack {
    /// Where each frame is, innermost first.
    pub fn locations(&self) -> impl Iterator<Item = Location> {
        let locate =
            |index: usize| Location { method: self.frames[index].method, position: self.position(index) as u32 };
        (0..self.frames.len()).rev().map(locate)
    }
}

impl State {
    /// An exception of a library class, as its constructor would leave it. No Java code runs, so this
    /// works when the stack or the heap is full.
    pub fn new_throwable(&mut self, class_name: &str, message: Option<&str>) -> Result<Ref> {
        let class = self.library_class(class_name)?;
        let message = message.map_or(Ref::NULL, |text| self.new_string(text));
        let throwable = self.new_object(class);
        self.heap.set(throwable, self.known.message, message);
        self.heap.set(throwable, self.known.cause, throwable);
        for (field, value) in self.known.unset_fields {
            self.heap.set(throwable, field, self.area.statics.read::<Ref>(value));
        }
        if class_name == "java/lang/NullPointerException" {
            self.set_field(throwable, "extendedMessageState", 1);
        }
        self.fill_in_stack_trace(throwable, 0);
        Ok(throwable)
    }

    /// Throws a new exception with a cause.
    pub fn raise_caused<T>(&mut self, class_name: &str, message: Option<&str>, cause: Ref) -> Result<T> {
        let throwable = self.new_throwable(class_name, message)?;
        self.set_field(throwable, "cause", cause);
        Trap::Throw(throwable).into()
    }

    /// Records the running thread's frames, but for the innermost `skip`, as an `int[]`: whether the
    /// first frame is hidden, then a method and a position for each frame that is not.
    pub fn fill_in_stack_trace(&mut self, throwable: Ref, skip: usize) {
        let mut locations = self.stack.locations().skip(skip).peekable();
        let mut trace = Vec::with_capacity(32);
        trace.push(locations.peek().is_some_and(|top| self.area.is_hidden(top.method)).into());
        for location in locations.filter(|it| !self.area.is_hidden(it.method)).take(MAX_TRACE_DEPTH) {
            trace.extend([location.method.0, location.position]);
        }
        let backtrace = self.new_filled_array::<u32>(ClassId::primitive(Type::Int), &trace);
        let depth = trace.len() as u32 / 2;
        self.heap.set(throwable, self.known.backtrace, backtrace);
        self.heap.set(throwable, self.known.trace_depth, depth);
        self.charge(depth.into());
    }

    /// The frames in a throwable's `backtrace`, innermost first.
    pub fn backtrace(&self, backtrace: Ref) -> impl Iterator<Item = Location> {
        (0..self.heap.length(backtrace) / 2).map(move |index| Location {
            method: MethodId(self.heap.element(backtrace, 2 * index + 1)),
            position: self.heap.element(backtrace, 2 * index + 2),
        })
    }

    /// Where a throwable was made, unless that frame is hidden.
    pub fn birthplace(&self, throwable: Ref) -> Option<Location> {
        let backtrace = self.field::<Ref>(throwable, "backtrace").non_null()?;
        self.backtrace(backtrace).next().filter(|_| self.heap.element::<u32>(backtrace, 0) == 0)
    }

    /// The class and `detailMessage` of a throwable, as `toString` gives them by default.
    pub fn describe_throwable(&self, throwable: Ref) -> String {
        let name = self.class_of(throwable).binary_name();
        match self.field::<Ref>(throwable, "detailMessage").non_null() {
            Some(message) => format!("{name}: {}", self.text(message)),
            None => name,
        }
    }
}
