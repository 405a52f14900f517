"""Driving a VM: goals, hooks, pauses, interrupts and forks."""

import _thread
import contextlib
import gc
import random
import threading
import weakref

import pytest

import jvmlab

LOOPS = """public class Loops {
    static int countDown(int n) {
        do { n--; } while (n > 0);
        return n;
    }
    static int twice(int n) { return 2 * n; }
    static int twice(int n, int m) { return 2 * n * m; }
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            sum += countDown(3) + twice(i);
        }
        System.out.println(sum);
    }
}"""


@pytest.fixture(scope="module")
def loops():
    return jvmlab.compile(LOOPS)


def test_over_out_and_line(lecture):
    vm = lecture("HelloWorld").start()
    assert (vm.current.index, vm.step(0).index, vm.step(2).index, vm.step_over().index) == (0, 0, 2, 6)
    assert [(step.index, step.line) for step in (vm.step_line(), vm.step_line())] == [(7, 4), (12, 8)]
    assert vm.step_out().frame.stack.values[-1] == 30
    assert (vm.done, vm.result) == (False, None)
    assert (vm.step_out(), vm.done, vm.current, vm.result.stdout, vm.frames) == (None, True, None, "30\n", [])
    assert (vm.step(), vm.run(), vm.step_line()) == (None, None, None)
    with pytest.raises(jvmlab.Error, match="over"):
        _ = vm.frame


def test_a_run_starts_in_the_class_initialiser():
    vm = jvmlab.compile("class A { static int x = 4; public static void main(String[] a) {} }").start()
    assert (vm.frame.method.name, vm.statics) == ("<clinit>", {"A": {"x": 0}})
    vm.run()
    assert vm.statics["A"]["x"] == vm.result.statics["A"]["x"] == 4


def test_until_a_method_is_its_entry_even_if_a_loop_leads_back_there(loops):
    vm = loops.start()
    assert [step.frame.locals["n"].value for step in iter(lambda: vm.run(until="Loops.countDown"), None)] == [3] * 30


def test_until_a_line_or_a_predicate_always_advances(loops):
    vm = loops.start()
    assert [vm.run(until="Loops.java:11").frame.locals["i"].value for _ in range(3)] == [0, 1, 2]
    first = vm.current.index
    assert vm.run(until=lambda step: True).index == first + 1
    assert vm.run(until=lambda step: step.instruction.opcode == "imul").frame.stack.values == [2, 2]


@pytest.mark.parametrize(
    ("until", "message"),
    [
        ("Loops.twice", r"overloaded.*Loops\.twice\(I\)I, Loops\.twice\(II\)I"),
        ("Loops.thrice", r"no method thrice.*Loops\.countDown"),
        ("Hoops.main", "no class Hoops; the candidates are Loops"),
        ("countDown", r"Class\.name.*Loops\.countDown"),
        ("Loops.java:1000", "no instruction at"),
        ("Hoops.java:3", r"Hoops\.java; the candidates are Loops\.java"),
        ("Loops.java:x", r"File\.java:12"),
        ("java.util.ArrayList.clear", "not watched"),
    ],
)
def test_a_bad_goal_names_its_candidates(loops, until, message):
    vm = loops.start()
    with pytest.raises(jvmlab.UnknownName, match=message):
        vm.run(until=until)
    assert vm.current.index == 0


@pytest.mark.parametrize("seed", range(8))
def test_each_step_and_event_reaches_each_hook_once_however_the_run_is_split(loops, seed):
    trace, vm, dice = loops.trace(), loops.start(), random.Random(seed)
    seen = {name: [] for name in ("first", "second", "filtered", "events")}

    def hook(name):
        def note(it):
            seen[name].append(getattr(it, "step", it).index)
            if (chance := dice.random()) < 0.03:
                vm.pause()
            elif chance < 0.06:
                raise ZeroDivisionError

        return note

    if seed % 2:
        vm.on_instruction(hook("first"))
        vm.on_instruction(hook("second"))
    vm.on_instruction(hook("filtered"), opcodes=["iinc", "imul"], method="Loops.countDown")
    vm.on((jvmlab.Call, jvmlab.Return), hook("events"))
    moves = [vm.run, vm.step_over, vm.step_out, vm.step_line, lambda: vm.step(dice.randrange(90))]
    moves += [lambda: vm.run(until="Loops.twice(I)I"), lambda: vm.run(until=lambda step: step.pc == 4)]
    while not vm.done:
        with contextlib.suppress(ZeroDivisionError):
            dice.choice(moves)()
    assert seen["first"] == seen["second"] == list(range(len(trace) if seed % 2 else 0))
    assert seen["filtered"] == trace.find(method="Loops.countDown", opcode="iinc")
    assert seen["events"] == [event.step for event in trace.events((jvmlab.Call, jvmlab.Return))]
    assert vm.result.stdout == "870\n"


def test_a_hook_that_raises_leaves_the_vm_at_its_step(lecture):
    vm = lecture("HelloWorld").start()

    @vm.on_instruction(opcodes="iadd")
    def fail(step):
        raise LookupError(step.index)

    with pytest.raises(LookupError):
        vm.run()
    assert (vm.current.index, vm.frame.stack.values) == (14, [10, 20])
    assert (vm.run(), vm.stdout) == (None, "30\n")


def test_a_hook_can_pause_remove_itself_and_fork_but_not_run(lecture):
    vm, seen = lecture("HelloWorld").start(), []

    @vm.on_instruction
    def once(step):
        seen.append((step.index, vm.fork().step(3).index, step.next.index))
        with pytest.raises(jvmlab.Error, match="running already"):
            vm.step()
        if step.index == 1:
            vm.remove_hook(once)
            vm.pause()

    assert (vm.run().index, vm.run(), seen) == (1, None, [(0, 3, 1), (1, 4, 2)])
    with pytest.raises(ValueError, match="not a hook"):
        vm.remove_hook(once)


def test_bad_hooks_are_refused_at_once(lecture):
    vm = lecture("HelloWorld").start()
    with pytest.raises(jvmlab.UnknownName, match="no opcode iad; the candidates are iadd"):
        vm.on_instruction(opcodes=["iad"])
    with pytest.raises(TypeError, match="must be a function"):
        vm.on_instruction(["iadd"])
    with pytest.raises(TypeError, match="no class of events"):
        vm.on("Call", print)


def test_a_fork_is_independent_and_remembers_the_past(loops):
    vm, seen = loops.start(), []
    vm.step(100)
    vm.on_instruction(seen.append)
    fork = vm.fork()
    assert fork.frames == vm.frames
    assert fork.current.seek(backward=True).frames == loops.trace()[99].frames
    fork.run()
    assert (fork.stdout, vm.stdout, vm.current.index, seen) == ("870\n", "", 100, [])


def test_a_limit_is_raised_once_and_leaves_a_result(loops):
    vm = loops.start(limits=jvmlab.Limits(steps=50))
    with pytest.raises(jvmlab.LimitExceeded, match="50 steps"):
        vm.run()
    assert (vm.done, vm.result.steps, vm.run()) == (True, 50, None)


@pytest.mark.parametrize("body", ["while (!stop()) {}", "new Random().ints().sum();"], ids=["watched", "library"])
@pytest.mark.parametrize("hooked", [False, True])
def test_ctrl_c_leaves_a_vm_that_resumes(body, hooked):
    vm, seen = jvmlab.compile(f"boolean stop() {{ return false; }} void main() {{ {body} }}").start(), []
    if hooked:
        vm.on_instruction(seen.append, opcodes="iconst_0")
    indices = []
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, _thread.interrupt_main).start()
            vm.run()
        assert vm.frames[0].method.name == "main"
        indices.append(vm.current.index)
    assert indices[0] < indices[1] or "Random" in body
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("job", ["run", "trace", "explore"])
def test_ctrl_c_ends_any_long_job(job):
    program = jvmlab.compile("void main() { for (;;) {} }")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        getattr(program, job)(limits=jvmlab.Limits(instructions=10**12))


def test_a_vm_whose_hook_refers_to_it_is_collected(lecture):
    def start():
        vm = lecture("HelloWorld").start()
        return weakref.ref(vm.on_instruction(lambda step: vm.pause()))

    hook = start()
    gc.collect()
    assert hook() is None


def test_watch_and_unwatch_choose_the_steps():
    program = jvmlab.compile("""package p; public class A {
        public static void main(String[] a) { Io.add(new java.util.ArrayList<>()); } }
        class Io { static void add(java.util.List<Integer> list) { list.add(1); } }""")

    def classes(**options):
        return {step.method.class_name for step in program.trace(**options)}

    assert (classes(), classes(unwatch=["Io"])) == ({"p.A", "p.Io"}, {"p.A"})
    assert classes(watch=["java/util/ArrayList"], unwatch=["p.*"]) == {"java.util.ArrayList"}
    assert program.start(watch=["ArrayList"]).run(until="ArrayList.grow()[Ljava/lang/Object;").depth == 5
    with pytest.raises(jvmlab.UnknownName, match="no class Oi"):
        program.run(unwatch=["Oi"])
