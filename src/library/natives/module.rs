//! Modules. The library keeps the module graph; the VM needs only each package's module, and whether
//! the program may use that package.

use std::sync::Arc;

use super::nothing;
use crate::runtime::*;

pub const MODULE: &[Native] = &[
    Native::new("defineModule0", define),
    Native::new("addExportsToAll0", export),
    Native::new("addExportsToAllUnnamed0", export),
    Native::new("addExports0", nothing),
    Native::new("addReads0", nothing),
];

pub const BOOT_LOADER: &[Native] = &[
    Native::new("setBootLoaderUnnamedModule0", |vm, args| {
        vm.known.boot_module = vm.heap.hold(args.reference(0));
        give(())
    }),
    Native::new("getSystemPackageLocation", |vm, args| {
        let package = vm.area.loader(LoaderId::BOOT).packages.get(vm.text(args.reference(0)).as_str());
        let module = package.map(|it| vm.area.modules[it.module].name.to_string());
        // A proxy's module is made at run time, and has no location.
        let module = module.filter(|name| vm.library.resource(name, "module-info.class").is_some());
        give(module.map_or(Ref::NULL, |name| vm.new_string(&format!("jrt:/{name}"))))
    }),
    Native::new("getSystemPackageNames", |vm, _| {
        let names = vm.area.loader(LoaderId::BOOT).classes.keys().map(|name| package_of(name).to_string());
        give(vm.new_strings(&Vec::from_iter(names.collect::<std::collections::BTreeSet<_>>())))
    }),
];

/// The library would read its own image through the platform's file channels.
pub const READER: &[Native] = &[
    Native::new("containsImageLocation(Ljava/lang/String;)Z", |vm, args| give(resource(vm, args)?.is_some())),
    Native::new("read(Ljava/lang/String;)Ljava/util/Optional;", |vm, args| {
        let wrap = vm.library_method("jdk/internal/jvmlab/Boot", "buffer", "([B)Ljava/util/Optional;")?;
        let bytes = resource(vm, args)?.map(<[u8]>::to_vec).map_or(Ref::NULL, |bytes| vm.new_bytes(&bytes));
        Trap::Call(Upcall::delegate(wrap, vec![bytes.to_slot()])).into()
    }),
    Native::new("release(Ljava/nio/ByteBuffer;)V", nothing),
];

fn resource(vm: &State, args: Args) -> Result<Option<&[u8]>> {
    Ok(vm.library.resource(&vm.text(vm.field(args.reference(0), "module")), &vm.text(args.object(1)?)))
}

fn define(vm: &mut State, args: Args) -> Result<Value> {
    let object = args.object(0)?;
    let (name, loader) = (vm.text(vm.field(object, "name")), vm.loader_of(vm.field(object, "loader")));
    let (module, is_base) = (vm.area.modules.len(), name == "java.base");
    let packages: Vec<_> =
        args.reference(4).non_null().iter().flat_map(|&names| vm.heap.elements(names)).map(|it| vm.text(it)).collect();
    for package in packages.iter().map(String::as_str).chain(is_base.then_some("jdk.internal.jvmlab")) {
        vm.area
            .loader_mut(loader)
            .packages
            .insert(package.replace('.', "/").into(), Package { module, exported: args.get(1) });
    }
    let version = args.reference(2).non_null().map(|version| vm.text(version).into());
    Arc::make_mut(&mut vm.area.modules).push(Module {
        name: name.into(),
        version,
        loader,
        object: vm.heap.hold(object),
    });
    if is_base {
        for handle in vm.area.states.iter().filter_map(|state| state.mirror).collect::<Vec<_>>() {
            vm.set_field(vm.heap.held(handle), "module", object);
        }
    }
    give(())
}

fn export(vm: &mut State, args: Args) -> Result<Value> {
    let (loader, name) =
        (vm.loader_of(vm.field(args.object(0)?, "loader")), vm.text(args.object(1)?).replace('.', "/"));
    let packages = &mut vm.area.loader_mut(loader).packages;
    if let Some(package) = packages.get(name.as_str()) {
        packages.insert(name.into(), Package { exported: true, ..package });
    }
    give(())
}
