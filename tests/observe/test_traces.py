"""A trace is the live run, at any step and in any order; and what can be asked of a whole one."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pytest

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"
SOURCES = sorted(p for p in PROGRAMS.glob("*/*") if p.suffix in (".java", ".j") and p.parent.name != "rejected")

CHURN = """public class Churn {
    static int[][] kept = new int[64][];
    static int total;
    public static void main(String[] args) throws Exception {
        var input = new java.util.Scanner(System.in);
        Runnable work = () -> {
            for (int i = 0; i < 60_000; i++) {
                (kept[i % 64] = new int[100])[0] = total++;
                if (i % 20_000 == 0) synchronized (input) { System.out.println(input.nextInt() + total); }
            }
        };
        Thread other = new Thread(work);
        other.start(); work.run(); other.join();
    }
}"""


def state(step):
    """All that a step shows, as plain values."""

    def plain(value):
        if isinstance(value, jvmlab.JavaObject):
            return value.id, value.size, repr(value), repr(value.fields), repr(value.elements(3))
        return repr(value)

    def frame(it):
        return str(it.method), it.pc, [(slot.type, plain(slot.value)) for slot in [*it.locals, *it.stack]]

    threads = [(t.name, t.state, t.depth, t.holds, [frame(it) for it in t.frames[-3:]]) for t in step.threads]
    statics = {name: {k: plain(v) for k, v in fields.items()} for name, fields in step.statics.items()}
    return step.thread.id, threads, statics, step.stdout, step.heap.used


def check_against_the_live_run(program, entry, samples, **options):
    trace, vm, dice = program.trace(entry, **options), program.start(entry, **options), random.Random(entry)
    indices, live = sorted(dice.sample(range(len(trace)), min(samples, len(trace)))), {}
    if dice.random() < 0.5:
        vm.on(jvmlab.Switch, lambda event: None)  # Listening makes the interpreter take other paths.
    for index in indices:
        live[index] = state(vm.step(index - vm.current.index))
    vm.run()
    for result in (vm.result, program.run(entry, **options)):
        assert (result.stdout, result.steps) == (trace.result.stdout, len(trace))
        assert result.instructions == trace.result.instructions
    for index in dice.sample(indices, len(indices)):
        assert state(trace[index]) == live[index], index
    return trace


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_trace_equals_the_live_run(source):
    stdin = source.with_suffix(".in").read_bytes() if source.with_suffix(".in").exists() else b""
    check_against_the_live_run(jvmlab.load(source), source.stem, 12, stdin=stdin, seed=1)


def test_it_does_so_across_checkpoints_collections_threads_and_input():
    trace = check_against_the_live_run(jvmlab.compile(CHURN), "Churn", 60, stdin="1 2 3 4 5 6", seed=3)
    assert len(trace) > 2_000_000
    assert len(trace.timeline(100)["collections"]) >= 4
    middle = len(trace) // 2
    forwards = [step.frames for step in trace[middle : middle + 40]]
    assert [step.frames for step in trace[middle + 39 : middle - 1 : -1]] == forwards[::-1]


def test_a_seed_fixes_a_race_and_other_seeds_lose_updates():
    program = jvmlab.compile("""static int count; void main() throws Exception {
        Runnable work = () -> { for (int i = 0; i < 2000; i++) count++; };
        Thread a = new Thread(work), b = new Thread(work);
        a.start(); b.start(); a.join(); b.join(); IO.println(count); }""")

    def outcome(result):
        return int(result.stdout), result.steps, result.instructions

    first = [outcome(program.run(seed=seed)) for seed in range(12)]
    jvmlab.load(PROGRAMS / "library/BigSums.java").run()  # What ran earlier leaves no mark.
    for seed, expected in enumerate(first):
        vm = program.start(seed=seed)
        vm.on_instruction(lambda step: None, opcodes=[None, "putstatic"][seed % 2])
        vm.run()
        assert outcome(vm.result) == outcome(program.run(seed=seed)) == expected
        watching = program.run(seed=seed, watch=["java.lang.*"])
        assert (int(watching.stdout), watching.instructions) == (expected[0], expected[2])
    assert len({count for count, _, _ in first}) > 3
    assert min(first)[0] < 4000


FIB = """public class Fib {
    static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }
    static int gcd(int a, int b) {
        while (b != 0) { int r = a % b; a = b; b = r; }
        return a;
    }
    static int run(int n) {
        try { new int[0].clone()[0]++; } catch (RuntimeException e) { new Object(); }
        return Math.negateExact(1L) < 0 ? fib(n) + gcd(12, 8) + gcd(12, 4) : 0;
    }
}"""


@pytest.fixture(scope="module")
def fib():
    return jvmlab.compile(FIB).trace("Fib.run", [6])


def test_it_is_a_sequence(fib):
    assert (fib.result.value, fib.truncated, fib.deadlock, len(fib)) == (16, None, None, fib.result.steps)
    assert (fib[-1].index, fib[-1].next, fib[3].next, fib[fib[5]].index) == (len(fib) - 1, None, fib[4], 5)
    assert [step.index for step in fib[2:9:3]] == [2, 5, 8]
    assert all(isinstance(it, Sequence) for it in (fib, fib[0].frames, fib[0].frame.locals, fib[0].frame.stack))
    assert list(fib) == list(reversed(fib))[::-1]
    with pytest.raises(IndexError):
        fib[len(fib)]
    vm = fib.vm_at(-20)
    assert (vm.frames, vm.run(), vm.result.value) == (fib[-20].frames, None, 16)


def test_find_and_seek_equal_a_plain_search(fib):
    steps = list(fib)
    assert fib.find(opcode=["iadd", "irem"]) == [s for s in steps if s.instruction.opcode in ("iadd", "irem")]
    assert fib.find(line=6) == fib.find(line="Fib.java:6", method="Fib.gcd") == [s for s in steps if s.line == 6]
    assert fib.find(method=fib[-1].method) == [s for s in steps if s.method.name == "run"]
    assert fib.find(line=999) == []
    dice = random.Random(0)
    for step in dice.sample(steps, 40):
        depth, within, backward = dice.randrange(1, 6), dice.randrange(1, 120), dice.random() < 0.5
        others = steps[: step.index][::-1] if backward else steps[step.index + 1 :]
        expected = next((other for other in others[:within] if other.depth <= depth), None)
        assert step.seek(backward=backward, max_depth=depth, within=within) == expected
        expected = next((other for other in others if (other.method.name, other.pc) == ("fib", 1)), None)
        assert step.seek(backward=backward, method="Fib.fib", pc=1) == expected


def test_history_has_each_value_of_each_call(fib):
    history = fib.history("Fib.gcd", "a")
    assert [value for _, value in history] == [12, 8, 4, 12, 4]
    assert all(step.frame.locals["a"].value == value for step, value in history)
    assert fib.history("Fib.gcd", 0) == history
    assert len(fib.history("Fib.fib", "n")) == 25
    with pytest.raises(jvmlab.UnknownName, match="no variable c"):
        fib.history("Fib.gcd", "c")


def test_the_profile_counts_what_the_steps_show(fib):
    profile = fib.profile
    assert profile.opcodes == Counter(step.instruction.opcode for step in fib)
    assert profile.lines == Counter(f"Fib.java:{step.line}" for step in fib)
    assert [profile.calls[name] for name in ("Fib.fib", "Fib.gcd", "java.lang.Math.negateExact(J)J")] == [25, 2, 1]
    assert (profile.recursion, profile.max_depth) == ({"Fib.run": 1, "Fib.fib": 6, "Fib.gcd": 1}, 7)
    assert profile.allocations == {"[I": 1, "java.lang.Object": 1}


def test_the_table_and_the_timeline_show_the_steps(fib):
    rows = [tuple(row) for row in fib.to_dataframe().itertuples(index=False)]
    assert rows == [
        (s.thread.name, str(s.method), s.pc, s.line, s.instruction.opcode, s.depth, s.frame.stack.depth, s.heap.used)
        for s in fib
    ]
    exact, coarse = fib.timeline(10**6), fib.timeline(7)
    assert (exact["depth"], exact["throws"]) == ([step.depth for step in fib], fib.find(opcode="iaload"))
    assert (len(coarse["depth"]), max(coarse["depth"]), coarse["thread"]) == (7, 7, [0] * 7)


def test_a_run_that_is_stopped_still_gives_its_trace():
    endless = jvmlab.compile("void main() { for (int i = 0; ; i++) {} }").trace(limits=jvmlab.Limits(steps=1000))
    assert (len(endless), endless.truncated, endless[-1].next) == (1000, "steps", None)
    assert "limit on steps" in repr(endless)
    stuck = jvmlab.compile("synchronized void main() throws Exception { wait(); }").trace()
    assert "waits for a notify" in stuck.deadlock
    assert stuck[-1].instruction.opcode == "invokevirtual"


def test_a_long_trace_refuses_to_list_more_than_memory_holds():
    trace = jvmlab.compile("void main() { for (int i = 0; ; i++) {} }").trace(limits=jvmlab.Limits(steps=30_000_000))
    for request in (lambda: trace[1:], trace.to_dataframe):
        with pytest.raises(jvmlab.Error, match="more than 20 million steps"):
            request()
    counts = [step.frame.locals["i"].value for step in trace[100::10_000_000]]
    assert [count - counts[0] for count in counts] == [0, 5_000_000, 10_000_000]


def test_a_run_without_steps_gives_an_empty_trace(lecture):
    trace = lecture("HelloWorld").trace(unwatch=["HelloWorld"])
    assert (list(trace), trace.events(), trace.find(), trace.result.stdout) == ([], [], [], "30\n")
    assert (trace.profile.max_depth, trace.timeline(5)["depth"], trace.first_difference([])) == (0, [], None)
    assert lecture("HelloWorld").start(unwatch=["HelloWorld"]).done


MIXED = """class Mixed {
    static int seed = 3;
    static double run(long n) {
        int[] a = {1}, b = {1}; Object none = null; return Other.x + 0.0 / (n - n) + a[0] + b[0]; }
}
class Other { static int x = twice(2); static int twice(int n) { return 2 * n; } }"""


@pytest.fixture
def mixed():
    """A trace, and the states of a correct interpreter that has lists for arrays."""
    trace, arrays = jvmlab.compile(MIXED).trace("Mixed.run", [7]), {}

    def own(slot):
        if slot.type == "top":
            return "junk"
        return arrays.setdefault(slot.value.id, [1]) if isinstance(slot.value, jvmlab.JavaObject) else slot.value

    steps = trace.find(method="Mixed.run")
    return trace, steps, [(s.pc, [own(it) for it in s.frame.locals], [own(it) for it in s.frame.stack]) for s in steps]


def test_a_correct_interpreter_has_no_difference(mixed):
    trace, _, states = mixed
    assert any(isinstance(value, float) and math.isnan(value) for _, _, stack in states for value in stack)
    assert trace.first_difference(iter(states)) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda pc, slots, stack: (pc + 1, slots, stack),
        lambda pc, slots, stack: (pc, [8, *slots[1:]], stack),
        lambda pc, slots, stack: (pc, slots, [*stack, 0]),
        lambda pc, slots, stack: (pc, slots[:3], stack),
        lambda pc, slots, stack: (pc, [*slots[:2], slots[3], slots[2], None], stack),
        lambda pc, slots, stack: (pc, [*slots[:3], [1], None], stack),
        lambda pc, slots, stack: (pc, [*slots[:4], 0], stack),
        lambda pc, slots, stack: (pc, slots, [0.0]),
    ],
)
def test_the_first_wrong_state_is_found(mixed, damage):
    trace, steps, states = mixed
    wrong = damage(*states[-1])
    difference = trace.first_difference([*states[:-1], wrong])
    assert (difference.step, difference.found, difference.expected[0]) == (steps[-1], wrong, steps[-1].pc)
    assert "dreturn" in str(difference)


def test_too_few_or_too_many_states_differ(mixed):
    trace, steps, states = mixed
    early, late = trace.first_difference(states[:4]), trace.first_difference([*states, states[0]])
    assert (early.step, early.found, late.expected, late.found) == (steps[4], None, None, states[0])
    with pytest.raises(TypeError, match=r"\(pc, locals, stack\)"):
        trace.first_difference([(0, [])])
