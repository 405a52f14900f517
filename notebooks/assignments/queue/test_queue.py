import random
from collections import deque

import pytest

import jvmlab

# A loop in Java is quicker than thousands of calls from Python.
DRIVER = """
class Driver {
    static void add(IntQueue queue, int n) { for (int i = 0; i < n; i++) queue.add(i); }
    static void remove(IntQueue queue, int n) { for (int i = 0; i < n; i++) queue.remove(); }
}"""


@pytest.fixture(scope="module")
def program(jvm, submission):
    return jvm.load(submission)


@pytest.fixture
def bench(jvm, program):
    return jvm.compile(DRIVER, classpath=program).workbench(limits=jvmlab.Limits(instructions=50_000_000))


def test_a_new_queue_is_empty(bench):
    assert bench.new("IntQueue").call("size") == 0


def test_first_in_first_out(bench):
    queue = bench.new("IntQueue")
    for value in (3, 1, 4):
        queue.call("add", value)
    assert [queue.call("remove") for _ in range(3)] == [3, 1, 4]


def test_removing_from_an_empty_queue_throws(bench):
    with pytest.raises(jvmlab.JavaException, match=r"java\.util\.NoSuchElementException"):
        bench.new("IntQueue").call("remove")


@pytest.mark.points(2)
def test_many_mixed_operations(bench):
    queue, model, dice = bench.new("IntQueue"), deque(), random.Random(1)
    for value in range(200):
        if model and dice.random() < 0.4:
            assert queue.call("remove") == model.popleft()
        else:
            queue.call("add", value)
            model.append(value)
        assert queue.call("size") == len(model)


@pytest.mark.points(2)
@pytest.mark.parametrize("operation", ["add", "remove"])
def test_cost_does_not_grow(bench, operation):
    def cost_of_each(n):
        queue, costs = bench.new("IntQueue"), {}
        for name in ("add", "remove"):
            before = bench.instructions
            bench.call(f"Driver.{name}", queue, n)
            costs[name] = (bench.instructions - before) / n
        return costs[operation]

    short, long = cost_of_each(100), cost_of_each(2_000)
    assert long < 2 * short, f"each {operation} takes {short:.0f} instructions for 100 values, {long:.0f} for 2,000"


def test_keeps_its_values_in_an_array(program):
    fields = program.classes["IntQueue"].fields
    assert "[I" in [field.descriptor for field in fields]
    assert not [field.name for field in fields if field.descriptor.startswith("Ljava/util/")]
