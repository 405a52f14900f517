//! Rust versions of the library's hottest small methods. Each gives exactly the bytecode's result,
//! and declines any call that would throw.

use crate::runtime::*;

pub fn of(class_name: &str) -> Option<&'static [Native]> {
    Some(match class_name {
        "java/lang/StrictMath" => STRICT_MATH,
        _ => return None,
    })
}

const STRICT_MATH: &[Native] = &[Native::intrinsic("sqrt(D)D", |_, args| give(args.get::<f64>(0).sqrt()))];

pub fn char_at(vm: &mut State, args: Args) -> Result<Value> {
    let index = args.get::<u32>(1) as usize;
    let unit = match vm.coded(args.reference(0)) {
        (bytes, false) => bytes.get(index).map(|&byte| byte.into()),
        (bytes, true) => bytes.as_chunks().0.get(index).map(|&pair| u16::from_le_bytes(pair)),
    };
    unit.map_or_else(|| Trap::Bytecode.into(), give)
}

pub fn length(vm: &mut State, args: Args) -> Result<Value> {
    let (bytes, wide) = vm.coded(args.reference(0));
    give(bytes.len() as u32 >> u8::from(wide))
}
