//! Says who holds and who waits for what, when no thread can go on.

use crate::runtime::*;

pub fn describe(vm: &State) -> String {
    let threads = vm.live_threads().filter(|(_, thread)| !thread.service);
    let lines: Vec<_> = threads.map(|(id, _)| describe_thread(vm, id)).collect();
    format!("no thread can go on:\n  {}", lines.join("\n  "))
}

fn describe_thread(vm: &State, id: ThreadId) -> String {
    let held: Vec<_> = vm.locks.iter().filter(|lock| lock.owner == id).map(|lock| name(vm, lock.object)).collect();
    let holds = if held.is_empty() { String::new() } else { format!("holds {} and ", held.join(", ")) };
    let own_code =
        vm.stack_of(id).locations().find(|location| vm.area.owner(location.method).origin == Origin::Program);
    let place = own_code.map_or(String::new(), |location| {
        let (class, method) = (vm.area.owner(location.method), vm.area.method(location.method));
        let line = vm.area.line(location).map_or(String::new(), |line| format!(":{line}"));
        format!(
            ", at {}.{}({}{line})",
            class.binary_name(),
            method.name(),
            class.file().source_file().unwrap_or("Unknown Source")
        )
    });
    format!("\"{}\" {holds}{}{place}", vm.thread_name(id), describe_wait(vm, id))
}

fn describe_wait(vm: &State, id: ThreadId) -> String {
    let thread = &vm.threads[id.0 as usize];
    let wants_task = |frame: &Frame| {
        &*vm.area.owner(frame.method).name == "java/util/concurrent/ThreadPoolExecutor"
            && vm.area.method(frame.method).name() == "getTask"
    };
    let is_a = |object, class| vm.area.extends(vm.heap.class_of(object), class);
    let held_by =
        |owner: Option<ThreadId>| owner.map_or(String::new(), |id| format!(", held by \"{}\"", vm.thread_name(id)));
    match thread.status {
        Status::Blocked(object) => {
            format!("waits for the monitor of {}{}", name(vm, object), held_by(vm.lock_owner(object)))
        }
        Status::Waiting(object) if is_a(object, "java/lang/Thread") => {
            format!("waits for \"{}\" to end", vm.text(vm.field(object, "name")))
        }
        Status::Waiting(object) => format!("waits for a notify on {}", name(vm, object)),
        Status::AwaitingClass(class) => format!("waits for {} to be initialised", vm.area.class(class).binary_name()),
        _ if vm.stack_of(id).frames.iter().any(wants_task) => {
            "waits for a task: its executor has not been shut down".to_string()
        }
        Status::Sleeping => "sleeps for ever".to_string(),
        _ => match vm.field::<Ref>(thread.object, "parkBlocker").non_null() {
            Some(blocker) if is_a(blocker, "java/util/concurrent/locks/AbstractOwnableSynchronizer") => {
                let owner = vm.field::<Ref>(blocker, "exclusiveOwnerThread").non_null();
                let owner =
                    owner.map_or(String::new(), |it| format!(", held by \"{}\"", vm.text(vm.field(it, "name"))));
                format!("waits for {}{owner}", name(vm, blocker))
            }
            Some(blocker) => format!("waits for {}", name(vm, blocker)),
            None => "is parked".to_string(),
        },
    }
}

fn name(vm: &State, object: Ref) -> String {
    let (class, id) = (vm.class_of(object), vm.heap.id(object));
    if class.id == vm.known.class {
        format!("{}.class", vm.area.class(vm.mirrored(object)).binary_name())
    } else if id < LIBRARY_IDS {
        format!("{} #{id}", class.binary_name())
    } else {
        format!("a {}", class.binary_name())
    }
}
