//! The natives of the language's own classes. Those that face the platform are in `platform`.

mod array;
mod class;
mod class_loader;
mod members;
mod method_handles;
mod module;
mod object;
mod reference;
mod reflection;
mod stack_walker;
mod system;
mod thread;
mod throwable;
mod unsafe_memory;

use crate::runtime::{Args, ClassId, Native, Result, State, Value, give};

pub fn of(class_name: &str) -> Option<&'static [Native]> {
    Some(match class_name {
        "java/lang/Class" => class::CLASS,
        "java/lang/ClassLoader" => class_loader::CLASS_LOADER,
        "java/lang/Double" => object::DOUBLE,
        "java/lang/Float" => object::FLOAT,
        "java/lang/Module" => module::MODULE,
        "java/lang/NullPointerException" => throwable::NULL_POINTER_EXCEPTION,
        "java/lang/Object" => object::OBJECT,
        "java/lang/Runtime" => system::RUNTIME,
        "java/lang/Shutdown" => system::SHUTDOWN,
        "java/lang/StackFrameInfo" => stack_walker::FRAME_INFO,
        "java/lang/StackStreamFactory" => stack_walker::FACTORY,
        "java/lang/StackStreamFactory$AbstractStackWalker" => stack_walker::WALKER,
        "java/lang/StackTraceElement" => throwable::STACK_TRACE_ELEMENT,
        "java/lang/System" => system::SYSTEM,
        "java/lang/Thread" => thread::THREAD,
        "java/lang/Throwable" => throwable::THROWABLE,
        "java/lang/invoke/MethodHandleNatives" => method_handles::NATIVES,
        "java/lang/ref/Finalizer" | "java/lang/ref/Finalizer$FinalizerThread" | "jdk/internal/jvmlab/Finalizers" => {
            reference::FINALIZER
        }
        "java/lang/ref/PhantomReference" | "java/lang/ref/Reference" => reference::REFERENCE,
        "java/lang/reflect/Array" => array::ARRAY,
        "java/lang/reflect/Executable" => members::EXECUTABLE,
        "java/lang/reflect/Field" => members::FIELD,
        "jdk/internal/loader/BootLoader" => module::BOOT_LOADER,
        "jdk/internal/misc/CDS" => system::CDS,
        "jdk/internal/misc/PreviewFeatures" => system::PREVIEW_FEATURES,
        "jdk/internal/misc/ScopedMemoryAccess" => unsafe_memory::SCOPED_MEMORY_ACCESS,
        "jdk/internal/misc/Unsafe" => unsafe_memory::UNSAFE,
        "jdk/internal/misc/VM" => system::VM,
        "jdk/internal/module/SystemModuleFinders$SystemModuleReader" => module::READER,
        "jdk/internal/reflect/ConstantPool" => members::CONSTANT_POOL,
        "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor" => reflection::ACCESSOR,
        "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor" => reflection::ACCESSOR,
        "jdk/internal/reflect/Reflection" => reflection::REFLECTION,
        "jdk/internal/util/SystemProps$Raw" => system::PROPERTIES,
        "jdk/internal/vm/Continuation" | "jdk/internal/vm/ContinuationSupport" => thread::CONTINUATION,
        super::linkers::CONCAT => super::linkers::CONCAT_NATIVES,
        _ => return None,
    })
}

/// For a native whose job does not arise in this VM, such as a memory fence.
fn nothing(_: &mut State, _: Args) -> Result<Value> {
    give(())
}

/// The class that the `java.lang.Class` in `slot` stands for.
fn class_at(vm: &State, args: Args, slot: u32) -> Result<ClassId> {
    args.object(slot).map(|mirror| vm.mirrored(mirror))
}
