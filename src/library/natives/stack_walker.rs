//! `StackWalker`: the library asks for the frames a batch at a time.

use super::method_handles;
use crate::runtime::*;

const CLASSES_ONLY: i32 = 0x2;
const SHOW_HIDDEN: i32 = 0x20;
const ABSTRACT_WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";
/// The slot of `callStackWalk` in which a walk keeps the number of frames that it has still to see.
const CURSOR: usize = 2;

pub const FACTORY: &[Native] = &[Native::new("checkStackWalkModes", |vm, _| {
    let factory = vm.library_class("java/lang/StackStreamFactory")?;
    give(
        ["CLASS_INFO_ONLY", "SHOW_HIDDEN_FRAMES"].map(|name| vm.static_field::<i32>(factory, name))
            == [CLASSES_ONLY, SHOW_HIDDEN],
    )
})];

pub const WALKER: &[Native] = &[
    Native::new("callStackWalk", begin),
    Native::new("fetchStackFrames(IJIII[Ljava/lang/Object;)I", |vm, args| {
        fill(vm, args.int(1), args.long(2) as usize, args.int(6)..args.int(5), args.object(7)?).and_then(give)
    }),
];

pub const FRAME_INFO: &[Native] = &[Native::new("expandStackFrameInfo", |vm, args| {
    method_handles::set_name_and_type(vm, args.reference(0), location(vm, args.reference(0)).method);
    give(())
})];

fn begin(vm: &mut State, args: Args) -> Result<Value> {
    let walk = vm.library_method(ABSTRACT_WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;")?;
    let is_walker =
        |class: &Class| &*class.name == "java/lang/StackWalker" || vm.area.extends(class.id, ABSTRACT_WALKER);
    let own = vm.stack.locations().take_while(|location| is_walker(vm.area.owner(location.method))).count();
    let (skip, start, anchor) = (args.int(2), args.int(6), vm.stack.top().base as usize + CURSOR);
    vm.stack.slots[anchor] = vm.stack.frames.len().saturating_sub(own + skip as usize) as Value;
    let count = fill(vm, args.int(1), anchor, start..args.int(5), args.object(7)?)?;
    let numbers = [skip, count, start, start + count].map(i32::to_slot);
    Trap::Call(Upcall::delegate(walk, [&[args.reference(0).to_slot(), anchor as Value, 0], &numbers[..]].concat()))
        .into()
}

/// Describes the next frames in these elements of `infos`, and returns how many there were.
fn fill(vm: &mut State, mode: i32, anchor: usize, mut places: std::ops::Range<i32>, infos: Ref) -> Result<i32> {
    let first = places.start;
    while !places.is_empty() && vm.stack.slots[anchor] > 0 {
        vm.stack.slots[anchor] -= 1;
        let index = vm.stack.slots[anchor] as usize;
        let method = vm.stack.frames[index].method;
        if mode & SHOW_HIDDEN == 0 && vm.area.is_hidden(method) {
            continue;
        }
        let info: Ref = vm.heap.element(infos, places.start as usize);
        places.start += 1;
        let subject = if mode & CLASSES_ONLY != 0 {
            vm.mirror(vm.area.owner(method).id)
        } else {
            vm.set_field(info, "bci", vm.stack.node(&vm.area, index).map_or(0, |node| i32::from(node.instruction.pc)));
            method_handles::resolved_method_name(vm, method)?
        };
        vm.set_field(info, "classOrMemberName", subject);
        vm.set_field(
            info,
            "flags",
            vm.field::<i32>(info, "flags") & !0xff_ffff | method_handles::method_flags(vm, method),
        );
    }
    Ok(places.start - first)
}

/// Where a `StackFrameInfo` is.
pub fn location(vm: &State, info: Ref) -> Location {
    let (id, pc) =
        (MethodId(vm.heap.get(vm.field(info, "classOrMemberName"), FIELDS)), vm.field::<i32>(info, "bci") as u16);
    let nodes = Some(vm.area.method(id)).filter(|method| method.has_code()).map(|method| &method.body().flow.nodes);
    Location {
        method: id,
        position: nodes.and_then(|nodes| nodes.iter().position(|it| it.instruction.pc == pc)).unwrap_or(0) as u32,
    }
}
