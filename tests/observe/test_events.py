"""Each kind of event, from hooks, from a trace and from single steps."""

import pytest

import jvmlab


def test_calls_name_what_was_resolved_and_selected(lecture):
    calls = lecture("FiveInvokes").trace().events(jvmlab.Call)
    first = {call.opcode: call for call in reversed(calls)}
    assert len(first) == 5
    virtual, static = first["invokevirtual"], first["invokestatic"]
    assert (str(virtual.symbolic), str(virtual.resolved)) == ("FiveInvokes$Base.level()I", "FiveInvokes$Base.level")
    assert (virtual.selected.class_name, virtual.searched) == ("FiveInvokes$Derived", ["FiveInvokes$Derived"])
    assert virtual.receiver == virtual.step.frame.stack[-1].value
    assert (static.args, static.receiver, static.searched, static.watched) == ([5_000_000_000, 2], None, [], True)
    assert (first["invokedynamic"].args, first["invokeinterface"].args) == ([2], [40])


def test_selection_searches_upward():
    program = jvmlab.compile("""
        class A { void f() {} } class B extends A { void f() {} } class C extends B {}
        class T { static void run() { A a = new C(); a.f(); } }""")
    assert program.trace("T.run").events(jvmlab.Call)[-1].searched == ["C", "B"]


def test_returns_of_the_library_belong_to_their_call():
    trace = jvmlab.compile("""
        static boolean yes() { return true; }
        void main() { Optional.of("a").map(text -> text + yes()).get(); }""").trace()
    returns = {event.method.name: event for event in trace.events(jvmlab.Return)}
    assert (returns["yes"].value, returns["get"].value.to_python()) == (True, "atrue")
    assert returns["map"].step.instruction.operands[0].name == "map"
    assert [type(event).__name__ for event in returns["map"].step.events][-2:] == ["Call", "Return"]


def test_an_exception_tries_each_handler():
    trace = jvmlab.compile("""
        void inner() { try { int x = 1 / 0; } catch (IllegalStateException e) {} }
        void main() {
            try { toString(); } catch (Error e) {}
            try { inner(); } catch (RuntimeException e) {}
        }""").trace()
    throw, unwind, catch = trace.events((jvmlab.Throw, jvmlab.Unwind, jvmlab.Catch))
    assert [(type(e), e.method.name) for e in (throw, unwind, catch)] == [
        (jvmlab.Throw, "inner"),
        (jvmlab.Unwind, "inner"),
        (jvmlab.Catch, "main"),
    ]
    assert throw.step == catch.step == trace.find(opcode="idiv")[0]
    assert throw.exception["detailMessage"].to_python() == "/ by zero"
    assert [(it.catch_type, it.verdict) for it in unwind.tried] == [("java.lang.IllegalStateException", "wrong_type")]
    assert [it.verdict for it in catch.tried] == ["out_of_range", "matched"]
    assert (catch.step.next.pc, catch.step.next.frame.stack.values) == (catch.tried[1].handler_pc, [throw.exception])


def test_loading_and_initialisation_have_reasons():
    trace = jvmlab.compile("""
        class Top { static int t = 1; } class Sub extends Top {} class F { static int f = 1; }
        class M { static void m() {} } class R { static int r = 1; } class Wide {} class Narrow extends Wide {}
        class V { static Wide v() { return new Narrow(); } static void nothing() {} }
        class T { static void run() throws Exception { new Sub(); F.f++; M.m(); Class.forName("R"); V.nothing(); } }
        """).trace("T.run")
    assert {event.class_name: event.reason for event in trace.events(jvmlab.Initialize)} == {
        "Top": "supertype",
        "Sub": "new",
        "F": "static_field",
        "M": "static_method",
        "R": "library",
        "V": "static_method",
    }
    loads = {event.class_name: event.reason for event in trace.events(jvmlab.Load)}
    assert [loads[name] for name in ("Top", "Sub", "R", "Wide")] == [
        "supertype",
        "resolution",
        "library",
        "verification",
    ]
    assert [type(event).__name__ for event in trace[0].events][-3:] == ["Initialize", "Initialize", "Allocate"]


def test_an_entry_is_resolved_once():
    trace = jvmlab.compile("""
        class A { int x; } class B extends A {}
        class T { static void run() { for (int i = 0; i < 3; i++) new B().x = "s".length(); } }""").trace("T.run")
    resolved = [event for event in trace.events(jvmlab.Resolve) if event.step.method.name == "run"]
    assert len({event.entry.index for event in resolved}) == len(resolved)
    targets = {event.entry.kind: event.target for event in resolved}
    assert (str(targets["Fieldref"]), targets["String"].to_python()) == ("A.x:I", "s")


def test_a_collection_names_the_freed_and_the_kept():
    trace = jvmlab.compile("""class T { static void run() {
        int[] lost = {1}, kept = {2}; lost = null; System.gc(); } }""").trace("T.run")
    (collection,) = trace.events(jvmlab.Collect)
    assert [[obj.to_python() for obj in objects] for objects in (collection.freed, collection.kept)] == [[[1]], [[2]]]
    assert collection.used_after < collection.used_before
    assert [event.object for event in trace.events(jvmlab.Allocate)] == collection.freed + collection.kept


def test_switches_name_their_threads_even_after_their_end():
    trace = jvmlab.compile("""void main() throws Exception {
        Thread worker = new Thread(() -> {}, "worker"); worker.start(); Thread.sleep(5); worker.join(); }""").trace()
    last = trace.events(jvmlab.Switch)[-1]
    assert (last.from_thread.name, last.from_thread.state, last.to_thread.name) == ("worker", "TERMINATED", "main")
    assert last.reason == "ended"


@pytest.mark.parametrize("name", ["FiveInvokes", "Caught", "Uncaught", "HiddenFields", "SlotReuse"])
def test_hooks_traces_and_steps_agree(lecture, name):
    vm, hooked, trace = lecture(name).start(), [], lecture(name).trace()
    vm.on(jvmlab.Event)(lambda event: hooked.append(repr(event)))
    vm.run()
    events = trace.events()
    assert hooked == [repr(event) for event in events]
    by_step = sorted(events, key=lambda event: event.step.index)
    assert [repr(event) for step in trace for event in step.events] == [repr(event) for event in by_step]
