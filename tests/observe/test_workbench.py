"""Objects that outlive their calls."""

import _thread
import threading

import pytest

import jvmlab

STACK = """public class Stack implements Comparable<Stack> {
    static int made;
    int[] items; int size; Stack below;
    Stack() { this(2); }
    Stack(int capacity) { items = new int[capacity]; made++; }
    Stack(String text) { this(Integer.parseInt(text)); }
    void push(int value) {
        if (size == items.length) items = java.util.Arrays.copyOf(items, 2 * size);
        items[size++] = value;
    }
    int pop() { return items[--size]; }
    void put(Stack other) { below = other; }
    String kind(int x) { return "int"; }
    String kind(long x) { return "long"; }
    String kind(double x) { return "double"; }
    String kind(Object x) { return "Object"; }
    String kind(Comparable<?> x) { return "Comparable"; }
    String kind(int[] x) { return "int[]"; }
    String kind(String[] x) { return "String[]"; }
    public int compareTo(Stack other) { return size - other.size; }
    synchronized void spin() { System.out.print("spinning"); for (;;) size++; }
    synchronized void stall() throws Exception { size = -1; wait(); }
    void quit() { size = -1; System.exit(2); }
    static void churn() { for (int i = 0; i < 40; i++) { int[] garbage = new int[100_000]; } }
    static Runnable printer(String text) { return () -> System.out.print(text); }
    static Object weak(Object it) { return new java.lang.ref.WeakReference<>(it); }
}"""


@pytest.fixture(scope="module")
def program():
    return jvmlab.compile(STACK)


@pytest.fixture
def bench(program):
    return program.workbench(limits=jvmlab.Limits(instructions=1_000_000))


def test_objects_are_live_and_survive_collections(bench):
    bench.call("Stack.churn")
    stack, other = bench.new("Stack"), bench.new("Stack", "5")
    for value in (1, 2, 3):
        stack.call("push", value)
    items = stack["items"]
    other.call("put", stack)
    bench.call("Stack.churn")
    stack.call("push", 4)
    assert (items.to_python(), stack["size"], other["below"], len(other["items"])) == ([1, 2, 3, 4], 4, stack, 5)
    assert (stack.call("pop"), stack.call("compareTo", other), bench.statics["Stack"]["made"]) == (4, 3, 2)


def test_an_object_is_let_go_when_python_drops_it(bench):
    stack = bench.new("Stack")
    weak = bench.call("Stack.weak", stack)
    bench.call("System.gc")
    assert weak.call("get") == stack
    del stack
    bench.call("System.gc")
    assert weak.call("get") is None


def test_arguments_choose_among_overloads(bench):
    stack = bench.new("Stack(I)V", 1)
    values = {"int": 1, "long": 2**40, "double": 0.5, "Comparable": "s", "int[]": [1], "String[]": ["s"], "Object": b""}
    assert [stack.call("kind", value) for value in values.values()] == list(values)
    assert (stack.call("kind", stack), stack.call("kind(D)Ljava/lang/String;", 1)) == ("Comparable", "double")
    with pytest.raises(jvmlab.UnknownName, match="overloaded"):
        stack.call("kind", [])
    with pytest.raises(TypeError, match=r"no Stack\.<init> takes \(1\.5\); the candidates are Stack\.<init>\(\)V"):
        bench.new("Stack", 1.5)
    with pytest.raises(jvmlab.UnknownName, match=r"no method peek.*Stack\.pop"):
        stack.call("peek")


def test_library_objects_lambdas_and_arrays(bench):
    numbers = bench.new("java.util.ArrayList", [3, 1, 2])
    assert (numbers.call("remove", 0), numbers.call("add", "x"), numbers.call("toString")) == (3, True, "[1, 2, x]")
    assert bench.new("StringBuilder", "a").call("append", 1).call("append", "b").to_python() == "a1b"
    bench.call("Stack.printer", "hello").call("run")
    array = bench.array("int", [3, 1, 2])
    bench.call("java.util.Arrays.sort([I)V", array)
    assert (array.to_python(), bench.stdout) == ([1, 2, 3], "hello")
    assert bench.array("Stack[]", [[bench.new("Stack"), None]])[0][0]["size"] == 0
    with pytest.raises(TypeError, match="abstract"):
        bench.new("java.util.List")


def test_only_its_own_objects_can_be_passed(bench, program):
    stack, foreign = bench.new("Stack"), program.workbench().new("Stack")
    assert (stack.id, stack == foreign) == (foreign.id, False)
    snapshot = bench.trace()[0].frame.locals[0].value
    for misuse in (
        lambda: stack.call("put", foreign),
        lambda: bench.array("Stack", [foreign]),
        lambda: program.call("Stack.weak", stack),
        lambda: stack.call("put", snapshot),
        lambda: snapshot.call("pop"),
    ):
        with pytest.raises(TypeError, match="workbench"):
            misuse()


def test_an_exception_leaves_its_changes(bench):
    stack = bench.new("Stack")
    with pytest.raises(jvmlab.JavaException, match="Index -1") as caught:
        stack.call("pop")
    assert "at Stack.pop(Stack.java:11)" in caught.value.stack_trace
    assert (stack["size"], bench.trace()[-1].instruction.opcode, bench.trace().result.exit_code) == (-1, "iaload", 1)
    with pytest.raises(jvmlab.JavaException, match="NumberFormatException"):
        bench.new("Stack", "x")


@pytest.mark.parametrize(
    ("method", "error"), [("spin", jvmlab.LimitExceeded), ("stall", jvmlab.Deadlock), ("quit", jvmlab.Error)]
)
def test_a_call_that_does_not_end_is_undone(bench, method, error):
    stack = bench.new("Stack")
    for round in range(1, 4):
        stack.call("push", 7)
        before = bench.steps
        with pytest.raises(error):
            stack.call(method)
        trace = bench.trace()
        assert (stack["size"], trace[0].method.name, len(trace)) == (round, method, bench.steps - before)
    assert bench.stdout == ("spinning" * 3 if method == "spin" else "")


def test_a_limit_is_reported_as_it_was_given(bench):
    with pytest.raises(jvmlab.LimitExceeded, match="limit of 1,000,000 instructions") as caught:
        bench.new("Stack").call("spin")
    assert (caught.value.result.instructions, caught.value.result.stdout) == (1_000_000, "spinning")


def test_an_interrupted_call_is_undone(program):
    stack = program.workbench().new("Stack")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        stack.call("spin")
    assert stack["size"] == 0


def test_limits_apply_to_each_call_and_totals_run_on(program):
    bench = program.workbench(limits=jvmlab.Limits(steps=40, instructions=2000, output=5))
    stack, printer = bench.new("Stack"), bench.call("Stack.printer", "12345")
    for value in range(5000):
        steps, instructions = bench.steps, bench.instructions
        stack.call("push", value)
        if value % 1024 == 0:
            trace = bench.trace()
            assert trace[0].frame.locals["this"].value["size"] == value
            assert (len(trace), trace.result.instructions) == (bench.steps - steps, bench.instructions - instructions)
            printer.call("run")
    assert (bench.stdout, bench.trace().result.stdout) == ("12345" * 5, "")
