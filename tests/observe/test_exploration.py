"""Every outcome over thread schedules."""

import pytest

import jvmlab


def two_threads(first, second, after="", members="static int count;"):
    return jvmlab.compile(f"""{members}
        void main() throws Exception {{
            Thread a = new Thread(() -> {{ {first} }}, "a"), b = new Thread(() -> {{ {second} }}, "b");
            a.start(); b.start(); a.join(); b.join(); {after}
        }}""")


def outputs(program, **options):
    exploration = program.explore(**options)
    assert exploration.complete
    for outcome in exploration.outcomes:
        trace = outcome.trace()
        assert (trace.result.stdout, trace.result.stderr) == (outcome.stdout, outcome.stderr)
        assert trace.deadlock == outcome.deadlock
    return sorted("deadlock" if outcome.deadlock else outcome.stdout for outcome in exploration.outcomes)


THRICE = "for (int i = 0; i < 3; i++) count++;"


@pytest.mark.parametrize(("preemptions", "counts"), [(0, "6"), (1, "36"), (2, "3456"), (4, "23456")])
def test_more_preemptions_lose_more_updates(preemptions, counts):
    assert outputs(two_threads(THRICE, THRICE, "IO.print(count);"), preemptions=preemptions) == list(counts)


@pytest.mark.parametrize(
    ("members", "increment", "expected"),
    [
        ("static volatile int n;", "n++;", ["1", "2"]),
        (
            'int[] c = {0}; Object n = new Object() { public String toString() { return c[0] + ""; } };',
            "c[0]++;",
            ["1", "2"],
        ),
        ("static AtomicInteger n = new AtomicInteger();", "n.set(n.get() + 1);", ["1", "2"]),
        ("static AtomicInteger n = new AtomicInteger();", "n.incrementAndGet();", ["2"]),
        ("static int n; synchronized void add() { n++; }", "add();", ["2"]),
        (
            "static int n; synchronized int get() { return n; } synchronized void set(int v) { n = v; }",
            "set(get() + 1);",
            ["1", "2"],
        ),
        ("static int n;", "synchronized (this) { n++; }", ["2"]),
        ("static int n; Lock lock = new ReentrantLock();", "lock.lock(); n++; lock.unlock();", ["2"]),
        (
            "static int n; AtomicBoolean busy = new AtomicBoolean();",
            "while (busy.getAndSet(true)) {} n++; busy.set(false);",
            ["2"],
        ),
    ],
)
def test_only_a_real_race_has_two_outcomes(members, increment, expected):
    assert outputs(two_threads(increment, increment, "IO.print(n);", members)) == expected


def test_a_lock_order_deadlock_is_found_and_its_mending_has_one_outcome():
    def locking(outer, inner):
        return f"synchronized ({outer}) {{ synchronized ({inner}) {{ IO.print(1); }} }}"

    locks = "Object x = new Object(), y = new Object();"
    assert outputs(two_threads(locking("x", "y"), locking("y", "x"), members=locks)) == ["11", "deadlock"]
    assert outputs(two_threads(locking("x", "y"), locking("x", "y"), members=locks)) == ["11"]


def test_petersons_algorithm_holds_and_a_broken_one_does_not():
    members = "volatile boolean[] wants = new boolean[2]; volatile int turn; int count;"

    def program(entry):
        bodies = [f"int me = {me}; {entry} count++; wants[me] = false;" for me in (0, 1)]
        return two_threads(*bodies, "IO.print(count);", members)

    assert outputs(program("wants[me] = true; turn = 1 - me; while (wants[1 - me] && turn != me) {}")) == ["2"]
    assert outputs(program("while (wants[1 - me]) Thread.yield(); wants[me] = true;")) == ["1", "2"]


def test_an_outcome_replays_at_any_step_and_names_a_threads_exception():
    program = two_threads("if (text != null) text.length();", "text = null;", members='String text = "";')
    normal, failed = program.explore().outcomes
    assert (normal.exception, normal.preemptions, failed.preemptions) == (None, 0, 1)
    assert failed.exception.class_name == "java.lang.NullPointerException"
    trace = failed.trace()
    (throw,) = trace.events(jvmlab.Throw)
    assert (throw.step.thread.name, throw.step.frame.stack.values) == ("a", [None])
    assert "preempted" in [switch.reason for switch in trace.events(jvmlab.Switch)]
    vm = trace.vm_at(3)
    vm.run()
    assert vm.result.stderr == failed.stderr


def test_a_daemon_may_or_may_not_get_to_run():
    program = jvmlab.compile("void main() { Thread t = new Thread(() -> IO.print(1)); t.setDaemon(true); t.start(); }")
    assert outputs(program) == ["", "1"]


def test_a_lost_wakeup_is_a_deadlock():
    program = two_threads(
        "if (count == 0) rest();",
        "synchronized (this) { count = 1; notify(); }",
        members="""
        int count; synchronized void rest() { try { wait(); } catch (InterruptedException e) {} }""",
    )
    assert outputs(program) == ["", "deadlock"]


def test_a_race_inside_the_library_is_found_when_its_class_is_watched():
    program = two_threads("list.add(1);", "list.add(2);", "IO.print(list);", "List<Integer> list = new ArrayList<>(2);")
    assert outputs(program) == ["[1, 2]", "[2, 1]"]
    assert "[1]" in outputs(program, watch=["ArrayList"])


def test_results_of_a_method_are_outcomes_too():
    program = jvmlab.compile("""class T { static int n; static int[] run() throws Exception {
        Thread t = new Thread(() -> n++); t.start(); n++; t.join(); return new int[] {n}; } }""")
    assert sorted(outcome.value for outcome in program.explore("T.run").outcomes) == [[1], [2]]


def test_a_search_that_stops_short_says_so():
    many = "for (int i = 0; i < 500; i++) count++;"
    exploration = two_threads(many, many, "IO.print(count);").explore(limits=jvmlab.Limits(instructions=5_000_000))
    assert (exploration.complete, exploration.outcomes[0].stdout) == (False, "1000")
    assert len(exploration.outcomes) > 1


def test_a_schedule_that_never_ends_is_an_outcome():
    exploration = two_threads("while (count == 0) {}", "while (count == 0) {}").explore(
        limits=jvmlab.Limits(steps=3_000_000)
    )
    assert (exploration.complete, [outcome.truncated for outcome in exploration.outcomes]) == (False, ["steps"])
