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

/// As with `java --finalization=disabled`.
pub const FINALIZER: &[Native] = &[Native::new("isFinalizationEnabled", |_, _| give(false))];
