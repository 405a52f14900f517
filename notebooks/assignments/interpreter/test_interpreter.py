import runpy
from itertools import islice
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def check(jvm, submission):
    run = runpy.run_path(str(submission / "interpreter.py"))["run"]
    samples = jvm.load(Path(__file__).with_name("Samples.java"))

    def check(name, *arguments):
        trace = samples.trace(f"Samples.{name}", arguments)
        states = run(samples.classes["Samples"].methods[name], list(arguments))
        # Copy each state, since the interpreter goes on to change its lists; one more shows that it stops.
        copies = [(pc, list(slots), list(stack)) for pc, slots, stack in islice(states, len(trace) + 1)]
        difference = trace.first_difference(copies)
        assert difference is None, str(difference)

    return check


@pytest.mark.points(2)
def test_multiplication_and_addition(check):
    check("polynomial", 7)


@pytest.mark.points(2)
def test_subtraction_and_division(check):
    check("slope", 30, 4)


@pytest.mark.points(2)
def test_while_loop(check):
    check("gcd", 84, 36)


@pytest.mark.points(2)
def test_for_loop(check):
    check("factorial", 5)


def test_overflow(check):
    check("factorial", 14)


def test_negative_division(check):
    check("slope", -6, 2)
