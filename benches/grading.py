"""Grading a class with the pytest plugin, against javac for each submission and java for each test."""

import csv
import os
import subprocess
import sys
from functools import partial
from importlib import metadata
from pathlib import Path

import jvmlab
from benches.measure import Bench, duration, report, timed
from benches.scaling import in_fresh_process, resident_megabytes
from benches.speed import HERE

STUDENTS = 200
SAMPLE = 10
CASES = {str(n): str(sum(all(k % d for d in range(2, k)) for k in range(2, n + 1))) for n in range(10, 1_000, 100)}
MISTAKES = [("n <= limit", "n < limit / 2"), ("[limit + 1]", "[limit]"), ("return count;", "return count")]
TESTS = f"""
import pytest

@pytest.fixture(scope="module")
def program(jvm, submission):
    return jvm.load(submission)

@pytest.mark.parametrize(("limit", "count"), {list(CASES.items())})
def test_count(program, limit, count):
    assert program.run(args=[limit]).stdout.strip() == count
"""
PLUGIN = [] if metadata.entry_points(group="pytest11", name="jvmlab") else ["-p", "jvmlab.pytest_plugin"]


def _submission(number: int) -> str:
    """No two are alike, and every tenth is wrong."""
    text = (HERE / "samples/Primes.java").read_text()
    if number % 10 == 9:
        text = text.replace(*MISTAKES[number // 10 % len(MISTAKES)])
    return text.replace("crossed", f"crossed{number}")


def _grade(bench: Bench, folder: Path, *words: str) -> dict[str, int]:
    command = [sys.executable, "-m", "pytest", *PLUGIN, "-q", "--submissions", "class", "--grades", "marks.csv", *words]
    (folder / "marks.csv").unlink(missing_ok=True)
    empty_cache = os.environ | {"JVMLAB_CACHE": str(bench.peers.new_folder())}
    subprocess.run(command, cwd=folder, env=empty_cache, stdout=subprocess.DEVNULL)
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as marks:
        return {row["student"]: int(row["score"]) for row in csv.DictReader(marks)}


def _grade_on_hotspot(bench: Bench, student: Path) -> int:
    classes, run = bench.peers.new_folder(), partial(subprocess.run, capture_output=True, text=True)
    if run([bench.peers.javac, "-d", classes, student / "Primes.java"]).returncode:
        return 0
    return sum(run([bench.peers.java, "-cp", classes, "Primes", n]).stdout.strip() == c for n, c in CASES.items())


def _memory(students: int) -> tuple[float, float]:
    readings = []
    for number in range(students):
        program = jvmlab.compile(_submission(10 * number))
        for limit in CASES:
            program.run(args=[limit])
        if number in (students // 10, students - 1):
            readings.append(resident_megabytes())
    return readings[0], readings[-1]


def grading(bench: Bench) -> None:
    """200 submissions with 10 tests each, against javac for each submission and java for each test"""
    folder = bench.peers.new_folder()
    (folder / "test_primes.py").write_text(TESTS)
    students = [folder / f"class/{number:03}" for number in range(max(bench.size(STUDENTS), SAMPLE))]
    for number, student in enumerate(students):
        student.mkdir(parents=True)
        (student / "Primes.java").write_text(_submission(number))

    alone: dict[str, int] = {}
    shared: dict[str, int] = {}
    sample: dict[str, int] = {}
    peer = timed(lambda: sample.update({s.name: _grade_on_hotspot(bench, s) for s in students[:SAMPLE]}))
    ours = timed(lambda: alone.update(_grade(bench, folder)))
    bench.compare("one process", ours, "javac, java (scaled sample)", lambda: peer() * len(students) / SAMPLE, 10)
    seconds = timed(lambda: shared.update(_grade(bench, folder, "-n", "2")))()
    same = shared == alone and sample.items() <= alone.items()
    lost = sum(score < len(CASES) for score in alone.values())
    report("-n 2", f"{duration(seconds):>10}  {lost} of {len(alone)} lose marks", "the same marks in all three", same)

    early, late = in_fresh_process(partial(_memory, len(students)))
    figures = f"{early:7.0f} MB  after a tenth of {len(students) * len(CASES):,} runs; {late:.0f} MB after all"
    report("memory", figures, "flat", late < 1.1 * early)
