"""A hook sees the instructions that HotSpot executes, in the same order."""

from pathlib import Path

import pytest
from benches.peers import Peers, execute

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"
SOURCES = sorted([*PROGRAMS.glob("lectures/*.java"), *PROGRAMS.glob("language/*.java")])
STEPPER = Path(__file__).parents[2] / "benches/peers/StepTrace.java"
# A breakpoint costs HotSpot about 20 microseconds, and a program that overflows the stack ends where its stack does.
MOST_STEPS = 30_000


@pytest.fixture(scope="module")
def stepper(tmp_path_factory):
    peers = Peers(tmp_path_factory.mktemp("stepper"))
    return [peers.java, "-XX:TieredStopAtLevel=1", "-cp", peers.compiled(STEPPER), "StepTrace", "--breakpoints"]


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
    import subprocess
    done = subprocess.run([*stepper, tmp_path, source.stem], input="", capture_output=True, encoding="utf-8")
    print(len(seen))
    assert seen == done.stdout.splitlines(), done.stderr[-500:]
