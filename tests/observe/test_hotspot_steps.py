"""A hook sees the instructions that HotSpot executes, in the same order."""

import subprocess
from itertools import groupby
from pathlib import Path

import pytest
from benches.peers import Peers

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"
SOURCES = sorted([*PROGRAMS.glob("lectures/*.java"), *PROGRAMS.glob("language/*.java")])
STEPPER = Path(__file__).parents[2] / "benches/peers/StepTrace.java"


@pytest.fixture(scope="module")
def stepper(tmp_path_factory):
    peers = Peers(tmp_path_factory.mktemp("stepper"))
    # Breakpoints are slow, so a stack should overflow early.
    flags = ["-XX:TieredStopAtLevel=1", "-Dsteptrace.flags=-Xint -Xss200k"]
    return [peers.java, *flags, "-cp", peers.compiled(STEPPER), "StepTrace", "--breakpoints"]


def specified(steps):
    """Leaves out what is up to the JVM: how deep `dive` gets before the stack overflows, and whether linking a pattern
    switch asks an enum for its values."""
    steps = [step for step in steps if not step.startswith("TokenMachine$Sign.values ")]
    runs = groupby(steps, lambda step: step.startswith("FinallyPaths.dive "))
    return [step for diving, run in runs for step in (dict.fromkeys(run) if diving else run)]


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_steps_equal_hotspots(source, stepper, tmp_path):
    program, seen = jvmlab.load(source), []
    program.save(tmp_path)
    vm = program.start(source.stem)
    if vm.current.method.name != "main":
        vm.run(until=lambda step: step.method.name == "main")

    @vm.on_instruction
    def note(step):
        if step.thread.id == 0:
            seen.append(f"{step.method.class_name}.{step.method.name} {step.method.descriptor} {step.pc}")

    vm.run()
    done = subprocess.run([*stepper, tmp_path, source.stem], input="", capture_output=True, encoding="utf-8")
    assert seen
    assert specified(seen) == specified(done.stdout.splitlines()), done.stderr[-500:]
