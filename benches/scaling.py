"""Jobs whose cost must grow no faster than they do, and the budgets of a long trace and of an exploration."""

import multiprocessing
import os
import random
import sys
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import jvmlab
from benches.measure import Bench, Job, duration, report, timed
from benches.peers import execute
from benches.speed import HERE, PROGRAMS, STEPPED

T = TypeVar("T")
LINEAR = 15  # Ten times the work may take this many times as long: caches and noise account for the rest.


def in_fresh_process(function: Callable[[], T]) -> T:
    """Call `function` where nothing is warm and no memory has been used."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function).result()


def resident_megabytes() -> float:
    """The memory that this process holds now."""
    return int(execute("ps", "-o", "rss=", "-p", os.getpid()).stdout) / 1024


def _stepped(steps: int) -> tuple[jvmlab.Program, list[str]]:
    """A program and arguments for about so many steps."""
    program = jvmlab.load(STEPPED)
    return program, [str(max(round(100 * steps / program.run(args=["100"]).steps), 1))]


def _trace(steps: int) -> jvmlab.Trace:
    program, args = _stepped(steps)
    return program.trace(args=args)


def _hook_seconds(program: jvmlab.Program, args: list[str], hook: Callable[[jvmlab.Step], object]) -> float:
    vm = program.start(args=args)
    vm.on_instruction(hook)
    return timed(vm.run)()


def _dataframe(_: Bench, steps: int) -> Job:
    _trace(1).to_dataframe()  # Imports pandas.
    return lambda: timed(_trace(steps).to_dataframe)()


def _iteration(_: Bench, steps: int) -> Job:
    trace = _trace(steps)
    return timed(lambda: sum(step.frame.stack.depth for step in trace))


def _kept_steps(_: Bench, steps: int) -> Job:
    program, args = _stepped(steps)
    return lambda: _hook_seconds(program, args, list[jvmlab.Step]().append)


def _deep_hook(_: Bench, depth: int) -> Job:
    program = jvmlab.compile("class Deep { static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } }")

    def work() -> None:
        vm = program.start("Deep.down", [depth], limits=jvmlab.Limits(depth=depth + 100))
        vm.on_instruction(lambda step: (step.depth, step.frame.stack.values))
        vm.run()

    return timed(work)


def _large_jar(bench: Bench, classes: int) -> Job:
    jar = bench.peers.new_folder() / "large.jar"
    texts = [f".class C{n}\n.super java/lang/Object\n.field static text I = {n}\n" for n in range(classes)]
    program = jvmlab.assemble(*texts, (HERE / "samples/Sum.j").read_text())
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in program.files.items():
            archive.writestr(path, data)
    return timed(lambda: jvmlab.load(jar).run())


def _first_big_decimal(count: int) -> float:
    program = jvmlab.compile("""
        void main(String[] args) {
            var sum = BigDecimal.ZERO;
            for (int i = Integer.parseInt(args[0]); i > 0; i--) sum = sum.add(new BigDecimal("0.10"));
        }""")
    jvmlab.compile("void main() {}").run()
    return timed(lambda: program.run(args=[str(count)]))()


def _big_decimal(_: Bench, count: int) -> Job:
    return lambda: in_fresh_process(partial(_first_big_decimal, count))


_GROWING = {
    "first BigDecimal, sums": (_big_decimal, 1_000),
    "to_dataframe, steps": (_dataframe, 1_000_000),
    "iterating a trace, steps": (_iteration, 200_000),
    "keeping every Step": (_kept_steps, 200_000),
    "hook at depth": (_deep_hook, 10_000),
    "loading a jar, classes": (_large_jar, 2_000),
}


def scaling(bench: Bench) -> None:
    """jobs at their usual size and at ten times that"""
    if bench.wants("import"):
        codes = ("pass", "import jvmlab", "from jvmlab import load")
        bare, package, loader = bench.interleave(*(timed(partial(execute, sys.executable, "-c", c), 5) for c in codes))
        report(
            "import jvmlab", f"{duration(package):>10}  with the VM {duration(loader)}; Python alone {duration(bare)}"
        )
    for name, (job, usual) in _GROWING.items():
        if bench.wants(name):
            size = bench.size(usual)
            small, large = bench.interleave(job(bench, size), job(bench, 10 * size))
            figures = f"{duration(small):>10}  for {size:,}; {duration(large)} for ten times that: {large / small:.1f}x"
            report(name, figures, f"under {LINEAR}x", large / small < LINEAR)


def _long_trace(steps: int) -> tuple[float, float, float]:
    _trace(1)._repr_mimebundle_()
    before = resident_megabytes()
    trace, dice = _trace(steps), random.Random(0)
    seek = median(timed(lambda: trace[dice.randrange(len(trace))].frame.stack.values)() for _ in range(200))
    return seek, timed(trace._repr_mimebundle_)(), resident_megabytes() - before


def _traced_megabytes(source: Path) -> float:
    trace = jvmlab.load(source).trace()
    for step in trace:
        len(step.heap.objects)
    return resident_megabytes()


def trace(bench: Bench) -> None:
    """a trace of ten million steps"""
    seek, opening, megabytes = in_fresh_process(partial(_long_trace, bench.size(10_000_000)))
    report("memory", f"{megabytes:7.0f} MB", "300 MB", megabytes < 300)
    report("random seek, median", f"{duration(seek):>10}", "20 ms", seek < 0.020)
    report("opening the viewer", f"{duration(opening):>10}", "1 s", opening < 1)
    megabytes = in_fresh_process(partial(_traced_megabytes, PROGRAMS / "lectures/SlotReuse.java"))
    report("SlotReuse, whole process", f"{megabytes:7.0f} MB", "1,000 MB", megabytes < 1_000)


def explore(bench: Bench) -> None:
    """every outcome of two threads with three increments each"""
    program = jvmlab.load(HERE / "samples/Race.java")
    outcomes: set[str] = set()
    [seconds] = bench.interleave(timed(lambda: outcomes.update(found.stdout for found in program.explore().outcomes)))
    report("Race", f"{duration(seconds):>10}  counts {' '.join(sorted(map(str.strip, outcomes)))}", "2 s", seconds < 2)


ROWS = (scaling, trace, explore)
