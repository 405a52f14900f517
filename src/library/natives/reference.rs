//! `java.lang.ref`: the collector clears references, and the Reference Handler thread queues them.

use crate::runtime::*;

pub const REFERENCE: &[Native] = &[
    Native::leaf("get0", |vm, args| give(vm.heap.get::<Ref>(args.reference(0), vm.known.referent))),
    Native::leaf("refersTo0", |vm, args| {
        give(vm.heap.get::<Ref>(args.reference(0), vm.known.referent) == args.reference(1))
    }),
    Native::leaf("clear0", |vm, args| {
        vm.heap.set(args.reference(0), vm.known.referent, Ref::NULL);
        give(())
    }),
    Native::new("hasReferencePendingList", |vm, _| give(!vm.heap.pending_references.is_null())),
    Native::new("getAndClearReferencePendingList", |vm, _| give(std::mem::take(&mut vm.heap.pending_references))),
    Native::new("waitForReferencePendingList", |vm, _| {
        if vm.heap.pending_references.is_null() { vm.block(Status::AwaitingReferences, None) } else { give(()) }
    }),
];

/// The collector keeps its own list of the objects to finalize, so the library's thread runs our loop.
pub const FINALIZER: &[Native] = &[
    Native::new("isFinalizationEnabled", |_, _| give(true)),
    Native::new("run()V", |vm, _| {
        let run = vm.library_method("jdk/internal/jvmlab/Finalizers", "finalizeAll", "()V")?;
        Trap::Call(Upcall::delegate(run, Vec::new())).into()
    }),
    Native::new("next", |vm, _| {
        vm.heap.finalizing.pop_front().map_or_else(|| vm.block(Status::AwaitingReferences, None), give)
    }),
];
