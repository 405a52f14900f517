//! `java.lang.Thread`, and the three ways to wait: `sleep`, `Object.wait` and `LockSupport.park`.
//!
//! A native that blocks is called again when its thread wakes, and then finds `resuming` set.

use super::{nothing, throwable};
use crate::runtime::*;

const INTERRUPTED: &str = "java/lang/InterruptedException";
/// Virtual threads are cheap in Java, so the limit allows this many for each platform thread.
const VIRTUAL_THREADS_PER_THREAD: usize = 50;

const SERVICES: [&str; 3] = [
    "java/lang/ref/Reference$ReferenceHandler",
    "java/lang/ref/Finalizer$FinalizerThread",
    "jdk/internal/misc/InnocuousThread",
];

const CURRENT: NativeFn = |vm, _| give(vm.thread().object);

pub const THREAD: &[Native] = &[
    Native::leaf("currentThread", CURRENT),
    Native::leaf("currentCarrierThread", CURRENT),
    Native::new("start0", start),
    Native::new("sleepNanos0", sleep),
    Native::new("interrupt0", interrupt),
    Native::new("yield0", give_way),
    Native::leaf("holdsLock", |vm, args| give(vm.lock_owner(args.object(0)?) == Some(vm.scheduler.current))),
    Native::leaf("getNextThreadIdOffset", |_, _| give(NativeMemory::THREAD_IDS as i64)),
    Native::new("getThreads", |vm, _| {
        let threads = vm.live_threads().map(|(_, thread)| thread.object);
        let threads: Vec<_> = threads.filter(|&it| vm.thread_of(it).is_some() && !vm.is_virtual_thread(it)).collect();
        vm.library_class("java/lang/Thread").and_then(|class| give(vm.new_filled_array(class, &threads)))
    }),
    Native::new("getStackTrace0", |vm, args| stack_trace(vm, args.reference(0)).and_then(give)),
    Native::new("dumpThreads", |vm, args| {
        let threads: Vec<_> = vm.heap.elements(args.object(0)?).collect();
        let traces = threads.into_iter().map(|thread| stack_trace(vm, thread)).collect::<Result<Vec<_>>>()?;
        vm.library_class("[Ljava/lang/StackTraceElement;").and_then(|class| give(vm.new_filled_array(class, &traces)))
    }),
    Native::leaf("scopedValueCache", |vm, _| give(vm.thread().scoped_value_cache)),
    Native::leaf("setScopedValueCache", |vm, args| {
        vm.thread_mut().scoped_value_cache = args.reference(0);
        give(())
    }),
    Native::new("findScopedValueBindings", scoped_value_bindings),
    Native::leaf("ensureMaterializedForStackWalk", nothing),
    // These tell the operating system about a thread, and a green thread is unknown there.
    Native::leaf("setPriority0", nothing),
    Native::leaf("setNativeName", nothing),
    Native::leaf("clearInterruptEvent", nothing),
];

/// Without continuations, the library gives each virtual thread an ordinary one, which is green anyway.
pub const CONTINUATION: &[Native] =
    &[Native::new("isSupported0", |_, _| give(false)), Native::leaf("pin", nothing), Native::leaf("unpin", nothing)];

fn start(vm: &mut State, args: Args) -> Result<Value> {
    let object = args.reference(0);
    let (class, is_virtual) = (vm.heap.class_of(object), vm.is_virtual_thread(object));
    let service = vm.is_quiet() && SERVICES.iter().any(|name| vm.area.extends(class, name));
    let limit = vm.limits.threads.saturating_mul(if is_virtual { VIRTUAL_THREADS_PER_THREAD } else { 1 });
    if !service && vm.scheduler.population[usize::from(is_virtual)] >= limit {
        return raise(
            "java/lang/OutOfMemoryError",
            "unable to create native thread: possibly out of memory or process/resource limits reached",
        );
    }
    let run = vm.library_method("java/lang/Thread", "run", "()V")?;
    let task =
        Task { class, method: vm.select(class, run)?, arguments: vec![Argument::Object(object)], role: Role::Body };
    let daemon = is_virtual || vm.field(vm.field(object, "holder"), "daemon");
    vm.scheduler.population[usize::from(is_virtual)] += usize::from(!service);
    let quiet = if service { Quiet::Everything } else { Quiet::Nothing };
    vm.add_thread(Thread { object, daemon, service, quiet, tasks: [task].into(), ..Thread::default() });
    vm.charge(1000);
    give(())
}

/// Throws if the running thread has been interrupted, and clears that.
fn check_interrupt(vm: &mut State, message: Option<&str>) -> Result<Value> {
    let thread = vm.thread().object;
    if !vm.field::<bool>(thread, "interrupted") {
        return give(());
    }
    vm.set_field(thread, "interrupted", false);
    Trap::Raise(INTERRUPTED, message.map(str::to_string)).into()
}

fn sleep(vm: &mut State, args: Args) -> Result<Value> {
    let has_slept = std::mem::take(&mut vm.thread_mut().resuming);
    check_interrupt(vm, Some("sleep interrupted"))?;
    if has_slept {
        return give(());
    }
    vm.thread_mut().resuming = true;
    vm.block(Status::Sleeping, Some(args.long(0).max(0) as u64))
}

/// Housekeeping is never preempted, so it must really stop if it spins until another thread is done.
fn give_way(vm: &mut State, _: Args) -> Result<Value> {
    if !vm.is_quiet() {
        vm.end_quantum();
    } else if !std::mem::take(&mut vm.thread_mut().resuming) {
        vm.thread_mut().resuming = true;
        return vm.block(Status::Sleeping, Some(MOMENT));
    }
    give(())
}

pub fn wait(vm: &mut State, args: Args) -> Result<Value> {
    let (object, milliseconds) = (args.reference(0), args.long(1));
    if vm.thread().resuming {
        vm.end_wait(object)?;
        // A thread that was notified first must not swallow the notification by throwing.
        return if std::mem::take(&mut vm.thread_mut().notified) { give(()) } else { check_interrupt(vm, None) };
    }
    if milliseconds < 0 {
        return raise("java/lang/IllegalArgumentException", "timeout value is negative");
    } else if vm.lock_owner(object) == Some(vm.scheduler.current) {
        check_interrupt(vm, None)?;
    }
    vm.wait(object, (milliseconds > 0).then(|| (milliseconds as u64).saturating_mul(1_000_000)))
}

pub fn park(vm: &mut State, args: Args) -> Result<Value> {
    let (absolute, time, thread) = (args.get::<bool>(1), args.long(2), vm.thread_mut());
    let done = std::mem::take(&mut thread.resuming) | std::mem::take(&mut thread.permit);
    if done || time < 0 || vm.field(vm.thread().object, "interrupted") {
        return give(());
    }
    let until_deadline = (time as u64).saturating_mul(1_000_000).saturating_sub(EPOCH.saturating_add(vm.now()));
    vm.thread_mut().resuming = true;
    vm.block(Status::Parked, if absolute { Some(until_deadline) } else { (time > 0).then_some(time as u64) })
}

pub fn unpark(vm: &mut State, args: Args) -> Result<Value> {
    wake(vm, args.reference(1), |status| status == Status::Parked)
}

fn interrupt(vm: &mut State, args: Args) -> Result<Value> {
    wake(vm, args.reference(0), |status| matches!(status, Status::Parked | Status::Sleeping | Status::Waiting(_)))
}

/// Gives a thread the permit, and wakes it if it waits in a way that this ends.
fn wake(vm: &mut State, thread: Ref, ends: fn(Status) -> bool) -> Result<Value> {
    if let Some(id) = thread.non_null().and_then(|thread| vm.thread_of(thread)) {
        vm.threads[id.0 as usize].permit = true;
        if ends(vm.threads[id.0 as usize].status) {
            vm.wake(id);
        }
    }
    give(())
}

fn stack_trace(vm: &mut State, thread: Ref) -> Result<Ref> {
    let class = vm.initialized_class("java/lang/StackTraceElement")?;
    let locations = vm.thread_of(thread).into_iter().flat_map(|id| vm.stack_of(id).locations());
    let locations: Vec<_> = locations.filter(|location| !vm.area.is_hidden(location.method)).collect();
    let describe = |location| {
        let element = vm.new_object(class);
        throwable::describe(vm, element, location);
        element
    };
    let elements: Vec<_> = locations.into_iter().map(describe).collect();
    Ok(vm.new_filled_array(class, &elements))
}

/// The bindings in the innermost `runWith` frame, which a stack overflow may have kept from being restored.
fn scoped_value_bindings(vm: &mut State, _: Args) -> Result<Value> {
    let binds = |frame: &&Frame| {
        vm.area.method(frame.method).name() == "runWith"
            && matches!(&*vm.area.owner(frame.method).name, "java/lang/Thread" | "java/lang/ScopedValue$Carrier")
    };
    Ok(vm.stack.frames.iter().rev().find(binds).map_or(0, |frame| vm.stack.slots[frame.base as usize + 1]))
}
