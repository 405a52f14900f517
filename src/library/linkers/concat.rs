//! String `+`. The generated method turns objects and floating-point numbers into strings with Java
//! code, and then a native joins all the pieces at once.

use super::*;
use crate::classfile::MemberWriter;

pub const CONCAT: &str = "jdk/internal/jvmlab/Concat";
pub const NATIVES: &[Native] = &[Native::new("join", join).worth(|vm, args| 8 + measure(vm, args).0 as u64 / 16)];

/// In the library's recipe, where an argument goes and where a constant goes. In ours, the first is
/// followed by the first letter of the argument's descriptor, or by itself if it is plain text.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub fn link(vm: &mut State, site: &CallSite) -> Result<Option<Resolved>> {
    let Some((recipe, joined)) = recipe(site) else { return Ok(None) };
    let mut class = new_class(CONCAT);
    let mut code = CodeWriter::new(&mut class);
    code.string(&recipe);
    for (parameter, slot) in slots(site.descriptor, 0) {
        code.load(parameter, slot);
        if parameter != STRING && passed_as(parameter) == STRING {
            stringify(&mut code, parameter);
        }
    }
    code.member(Opcode::Invokestatic, CONCAT, "join", &joined);
    code.op(Opcode::Areturn);
    let locals = descriptor::parameter_slots(site.descriptor);
    code.finish(flags::STATIC, TARGET, site.descriptor, locals + 1, locals);
    class.methods.push(MemberWriter::new(&mut class.pool, flags::STATIC | flags::NATIVE, "join", &joined));
    site.adapter(vm, &class)
}

fn passed_as(parameter: &str) -> &str {
    if matches!(Type::of(parameter), Type::Reference | Type::Float | Type::Double) { STRING } else { parameter }
}

/// Our recipe, and the descriptor of its `join`.
fn recipe(site: &CallSite) -> Option<(Vec<u16>, String)> {
    let text = |index: &u16| {
        if let Some(&Constant::String(text)) = site.pool.get(*index) { Some(site.pool.utf16(text)) } else { None }
    };
    let (mut constants, mut parameters) =
        (site.arguments.iter().map(text), descriptor::parameters(site.descriptor).map(passed_as));
    let (mut recipe, mut joined) = (Vec::new(), format!("({STRING}"));
    for unit in constants.next()?? {
        match unit {
            ARGUMENT => {
                let parameter = parameters.next()?;
                recipe.extend([ARGUMENT, parameter.as_bytes()[0].into()]);
                joined.push_str(parameter);
            }
            CONSTANT => {
                recipe.extend(constants.next()??.iter().flat_map(|&unit| vec![unit; 1 + usize::from(unit == ARGUMENT)]))
            }
            _ => recipe.push(unit),
        }
    }
    let fits = descriptor::parameter_slots(site.descriptor) <= 200 && recipe.len() < 20_000;
    let usual =
        parameters.next().is_none() && constants.next().is_none() && descriptor::return_type(site.descriptor) == STRING;
    (fits && usual).then(|| (recipe, format!("{joined}){STRING}")))
}

enum Piece<'a> {
    Unit(u16),
    Number(i64),
    /// The bytes of a string, and whether they are UTF-16.
    Text(&'a [u8], bool),
}

fn for_each_piece<'a>(vm: &'a State, args: Args, mut visit: impl FnMut(Piece<'a>)) {
    let (recipe, wide) = vm.coded(args.reference(0));
    let mut units =
        recipe.chunks_exact(1 + usize::from(wide)).map(|it| u16::from_le_bytes([it[0], *it.get(1).unwrap_or(&0)]));
    let mut slot = 0;
    while let Some(unit) = units.next() {
        let tag = if unit == ARGUMENT { units.next().filter(|&tag| tag != ARGUMENT) } else { None };
        slot += u32::from(tag.is_some());
        visit(match tag.map(|tag| tag as u8) {
            None => Piece::Unit(unit),
            Some(b'C') => Piece::Unit(args.get(slot)),
            Some(b'Z') => Piece::Text(if args.get(slot) { b"true" } else { b"false" }, false),
            Some(b'L') => {
                let (bytes, wide) =
                    args.reference(slot).non_null().map_or((&b"null"[..], false), |string| vm.coded(string));
                Piece::Text(bytes, wide)
            }
            Some(b'J') => {
                slot += 1;
                Piece::Number(args.long(slot - 1))
            }
            Some(_) => Piece::Number(args.int(slot).into()),
        });
    }
}

/// At least the number of characters in the result, and whether it needs UTF-16.
fn measure(vm: &State, args: Args) -> (usize, bool) {
    let (mut total, mut wide) = (0, false);
    for_each_piece(vm, args, |piece| {
        let (length, is_wide) = match piece {
            Piece::Unit(unit) => (1, unit > 0xff),
            Piece::Number(_) => (20, false),
            Piece::Text(bytes, wide) => (bytes.len() >> u8::from(wide), wide),
        };
        (total, wide) = (total + length, wide || is_wide);
    });
    (total, wide)
}

fn join(vm: &mut State, args: Args) -> Result<Value> {
    let (size, wide) = measure(vm, args);
    if size << u8::from(wide) >= i32::MAX as usize {
        return raise("java/lang/OutOfMemoryError", "Overflow: String length out of range");
    }
    vm.reserve((size << u8::from(wide)) + 64)?;
    let mut out = Vec::with_capacity(size << u8::from(wide));
    for_each_piece(vm, args, |piece| {
        let mut digits = itoa::Buffer::new();
        let (bytes, is_wide) = match piece {
            Piece::Unit(unit) => return out.extend_from_slice(&unit.to_le_bytes()[..1 + usize::from(wide)]),
            Piece::Number(number) => (digits.format(number).as_bytes(), false),
            Piece::Text(bytes, is_wide) => (bytes, is_wide),
        };
        if wide == is_wide {
            out.extend_from_slice(bytes)
        } else {
            out.extend(bytes.iter().flat_map(|&byte| [byte, 0]))
        }
    });
    give(vm.new_coded_string(&out, wide))
}
