//! Stack traces, and the message of a `NullPointerException`.

use super::stack_walker;
use crate::library::null_message;
use crate::runtime::*;

pub const THROWABLE: &[Native] = &[Native::new("fillInStackTrace(I)Ljava/lang/Throwable;", fill_in_stack_trace)];

pub const STACK_TRACE_ELEMENT: &[Native] = &[
    Native::new("initStackTraceElements", |vm, args| {
        let locations: Vec<_> = vm.backtrace(args.object(1)?).collect();
        for (index, location) in locations.into_iter().enumerate().take(vm.heap.length(args.reference(0))) {
            describe(vm, vm.heap.element(args.reference(0), index), location);
        }
        give(())
    }),
    Native::new("initStackTraceElement", |vm, args| {
        describe(vm, args.object(0)?, stack_walker::location(vm, args.object(1)?));
        give(())
    }),
];

pub const NULL_POINTER_EXCEPTION: &[Native] = &[Native::new("getExtendedNPEMessage", |vm, args| {
    let place = vm.birthplace(args.reference(0)).filter(|it| vm.area.method(it.method).has_code());
    let message = place.and_then(|it| null_message::describe(vm.area.method(it.method), it.position as usize));
    give(message.map_or(Ref::NULL, |message| vm.new_string(&message)))
})];

/// The trace starts where the exception is made, below its own `fillInStackTrace` and constructors.
fn fill_in_stack_trace(vm: &mut State, args: Args) -> Result<Value> {
    let (throwable, class) = (args.reference(0), vm.heap.class_of(args.reference(0)));
    let mut methods = vm.stack.frames.iter().rev().map(|frame| vm.area.method(frame.method)).peekable();
    let mut skip = 0;
    for name in ["fillInStackTrace", "<init>"] {
        while methods.next_if(|method| method.name() == name && vm.area.is_subtype(class, method.class)).is_some() {
            skip += 1;
        }
    }
    vm.fill_in_stack_trace(throwable, skip);
    give(throwable)
}

/// Fills in a `StackTraceElement`.
pub fn describe(vm: &mut State, element: Ref, location: Location) {
    let class = vm.area.owner(location.method).clone();
    let method = class.method(location.method);
    let module = vm.area.module(class.id).cloned();
    // `java` reflects through method handles, and shows the accessor that this one is nested in.
    let name = class.binary_name().replace("HandleAccessor$NativeAccessor", "HandleAccessor");
    let texts = [
        ("declaringClass", Some(name.as_str())),
        ("methodName", Some(method.name())),
        ("fileName", class.file().source_file()),
        ("moduleName", module.as_ref().map(|module| &*module.name)),
        ("moduleVersion", module.as_ref().and_then(|module| module.version.as_deref())),
    ];
    for (field, text) in texts {
        let string = text.map_or(Ref::NULL, |text| vm.interned(text));
        vm.set_field(element, field, string);
    }
    let (mirror, loader) = (vm.mirror(class.id), vm.loader_object(class.loader).non_null());
    vm.set_field(element, "declaringClassObject", mirror);
    vm.set_field(element, "classLoaderName", loader.map_or(Ref::NULL, |loader| vm.field(loader, "name")));
    vm.set_field(
        element,
        "lineNumber",
        if method.has_code() { vm.area.line(location).map_or(-1, i32::from) } else { -2 },
    );
    vm.charge(200);
}
