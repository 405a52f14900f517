//! `java.lang.ClassLoader`, and `Class.forName`.

use std::sync::Arc;

use super::class_at;
use crate::classfile::ClassFile;
use crate::runtime::*;

const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

pub const CLASS_LOADER: &[Native] = &[
    Native::new("findBootstrapClass", |vm, args| find(vm, LoaderId::BOOT, args.reference(0))),
    Native::new("findLoadedClass0", |vm, args| {
        let loader = vm.loader_of(args.reference(0));
        find(vm, loader, args.reference(1))
    }),
    Native::new("defineClass0", define_for_lookup),
    Native::new("defineClass1", |vm, args| {
        let definition = parse(vm, args.reference(0), args.reference(1), slice(vm, args, 2)?)?;
        define(vm, &definition, args.reference(5)).and_then(give)
    }),
    Native::new("defineClass2", |vm, args| {
        let start = vm.field::<i64>(args.object(2)?, "address") as usize + args.int(3) as usize;
        let bytes = Arc::from(&vm.world.native_memory.memory.0[start..][..args.int(4) as usize]);
        let definition = parse(vm, args.reference(0), args.reference(1), bytes)?;
        define(vm, &definition, args.reference(5)).and_then(give)
    }),
    Native::new("retrieveDirectives", assertion_directives),
];

/// The internal form of a binary name. A name with a slash is not one.
fn internal_name(vm: &State, name: Ref) -> Option<String> {
    Some(vm.text(name.non_null()?)).filter(|name| !name.contains('/')).map(|name| name.replace('.', "/"))
}

/// A built-in loader counts as having loaded whatever it could, so its own Java code never has to.
fn find(vm: &mut State, loader: LoaderId, name: Ref) -> Result<Value> {
    let Some(name) = internal_name(vm, name) else { return give(Ref::NULL) };
    let known = vm.area.loader(loader).classes.get(name.as_str()).is_some();
    if !known && vm.find_built_in(loader, &name)?.is_none_or(|_| !LoaderId::BUILT_IN.contains(&loader)) {
        return give(Ref::NULL);
    }
    vm.load(loader, &name).and_then(|class| give(vm.mirror(class)))
}

pub fn for_name(vm: &mut State, args: Args) -> Result<Value> {
    let (given, loader) = (vm.text(args.object(0)?), vm.loader_of(args.reference(2)));
    let name = internal_name(vm, args.reference(0)).unwrap_or_default();
    let element = name.trim_start_matches('[');
    let class_name = if element.len() == name.len() {
        Some(element)
    } else {
        element.strip_prefix('L').and_then(|it| it.strip_suffix(';'))
    };
    let exists = match class_name {
        _ if name.len() - element.len() > 255 => false,
        Some(it) if it.is_empty() || it.contains(['[', ';']) => false,
        Some(it) if LoaderId::BUILT_IN.contains(&loader) => {
            vm.area.loader(loader).classes.get(it).is_some() || vm.find_built_in(loader, it)?.is_some()
        }
        Some(_) => true,
        None => element.len() == 1 && "ZCFDBSIJ".contains(element),
    };
    if !exists {
        return raise(
            "java/lang/ClassNotFoundException",
            class_name.filter(|it| !it.is_empty()).map_or(given, |it| it.replace('/', ".")),
        );
    }
    let class = vm.load(loader, &name)?;
    if args.get(1) {
        vm.require_initialized(class)?;
    }
    give(vm.mirror(class))
}

/// The bytes that an array, an offset and a length describe, from `slot` on.
fn slice(vm: &State, args: Args, slot: u32) -> Result<Arc<[u8]>> {
    let bytes = vm.heap.bytes(args.object(slot)?).get(args.int(slot + 1) as usize..);
    let bytes = bytes.and_then(|bytes| bytes.get(..args.int(slot + 2) as usize));
    bytes.map_or_else(|| Trap::Raise("java/lang/ArrayIndexOutOfBoundsException", None).into(), |bytes| Ok(bytes.into()))
}

fn parse(vm: &mut State, loader: Ref, name: Ref, bytes: Arc<[u8]>) -> Result<Definition> {
    vm.charge(bytes.len() as u64 * 8);
    let file = ClassFile::parse(bytes).or_else(|error| raise(error.java_class(), error.to_string()))?;
    let expected = name.non_null().map(|name| vm.text(name).replace('.', "/"));
    if let Some(expected) = expected.filter(|expected| expected != file.name()) {
        return raise("java/lang/NoClassDefFoundError", format!("{expected} (wrong name: {})", file.name()));
    }
    let loader = vm.loader_of(loader);
    let origin = if matches!(loader, LoaderId::BOOT | LoaderId::PLATFORM) { Origin::Library } else { Origin::Defined };
    if origin == Origin::Defined && file.name().starts_with("java/") {
        return raise(
            "java/lang/SecurityException",
            format!("Prohibited package name: {}", package_of(file.name()).replace('/', ".")),
        );
    }
    Ok(Definition { parsed: Parsed::new(file), loader, origin, hidden: false, nest: None })
}

fn define(vm: &mut State, definition: &Definition, domain: Ref) -> Result<Ref> {
    // The heap stands in for the memory that a class takes, so that its limit covers classes too.
    let size = definition.parsed.file.bytes().len();
    vm.reserve(size)?;
    let class = vm.define(definition)?;
    let (mirror, ballast) = (vm.mirror(class), vm.new_array(ClassId::array(Type::Byte), size));
    vm.heap.hold(ballast);
    vm.set_field(mirror, "protectionDomain", domain);
    Ok(mirror)
}

/// `Lookup.defineClass` and `Lookup.defineHiddenClass`.
fn define_for_lookup(vm: &mut State, args: Args) -> Result<Value> {
    let (options, initialize) = (
        args.int(8),
        vm.library_method("jdk/internal/jvmlab/Boot", "initialized", "(Ljava/lang/Class;)Ljava/lang/Class;")?,
    );
    let hidden = options & HIDDEN != 0;
    let definition =
        parse(vm, args.reference(0), if hidden { Ref::NULL } else { args.reference(2) }, slice(vm, args, 3)?)?;
    let nest = if options & NESTMATE != 0 { Some(class_at(vm, args, 1)?) } else { None };
    let mirror = define(vm, &Definition { hidden, nest, ..definition }, args.reference(6))?;
    vm.set_field(mirror, "classData", args.reference(9));
    if args.get(7) { Trap::Call(Upcall::delegate(initialize, vec![mirror.to_slot()])).into() } else { give(mirror) }
}

fn assertion_directives(vm: &mut State, _: Args) -> Result<Value> {
    let class = vm.initialized_class("java/lang/AssertionStatusDirectives")?;
    let (directives, names, switches) =
        (vm.new_object(class), vm.new_strings(&[""; 0]), vm.new_array(ClassId::array(Type::Boolean), 0));
    for (field, value) in
        [("classes", names), ("packages", names), ("classEnabled", switches), ("packageEnabled", switches)]
    {
        vm.set_field(directives, field, value);
    }
    vm.set_field(directives, "deflt", vm.world.assertions);
    give(directives)
}
