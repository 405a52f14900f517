"""Running, watching and starting, each beside the best peer for the job."""

import itertools
import json
import re
import sys
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import jvmlab
from benches.measure import Bench, Job, duration, report, timed
from benches.peers import DEBIAN_JARS, execute

HERE = Path(__file__).parent
PROGRAMS = HERE.parent / "tests/programs"
HELLO = PROGRAMS / "lectures/HelloWorld.java"
STEPPED = HERE / "samples/Stepped.java"
JAVAC_JAR = Path(jvmlab.__file__).with_name("javac.jar")
_SCRIPT = Path(sysconfig.get_path("scripts"), "jvmlab")
SHELL = [_SCRIPT] if _SCRIPT.exists() else [sys.executable, "-m", "jvmlab"]


def _against_hotspot(bench: Bench, name: str, words: list[object], folder: Path | None = None) -> tuple[float, float]:
    """Time whole processes. Returns jvmlab's speed over the interpreter's, and the JIT compiler's over jvmlab's."""
    outputs = set()

    def job(*command: object) -> Job:
        return timed(lambda: outputs.add(execute(*command, *words, folder=folder).stdout))

    java, grant = bench.peers.java, ["--dir", folder] if folder else []
    ours, interpreter, jit = bench.interleave(job(*SHELL, "run", *grant), job(java, "-Xint"), job(java))
    if len(outputs) != 1:
        raise RuntimeError(f"{name} printed different things: {outputs}")
    peers = f"-Xint {duration(interpreter):>9}  {interpreter / ours:.2f}x   JIT {duration(jit):>9}  {jit / ours:.2f}x"
    report(name, f"{duration(ours):>10}  {peers}")
    return interpreter / ours, ours / jit


def _workloads(bench: Bench, folder: str, target: float | None) -> None:
    sources = [path for path in sorted(HERE.glob(f"{folder}/*.java")) if bench.wants(path.stem)]
    if not sources:
        return
    classes = bench.peers.compiled(*sources)
    size = ["2"] if bench.quick else []
    results = [_against_hotspot(bench, path.stem, ["-cp", classes, path.stem, *size]) for path in sources]
    speeds, jit_leads = zip(*results, strict=True)
    mean = geometric_mean(speeds)
    figures = f"{mean:.2f}x -Xint, the least {min(speeds):.2f}x; the JIT is {geometric_mean(jit_leads):.1f}x jvmlab"
    met = target is None or (mean >= target and min(speeds) >= 1)
    report("geometric mean", figures, f"{target:g}x, none slower" if target else "", met)


def unwatched(bench: Bench) -> None:
    """the ten workloads, as whole processes, against java -Xint and java"""
    _workloads(bench, "workloads", 2)


def untuned(bench: Bench) -> None:
    """workloads in other styles, which the interpreter is not tuned on"""
    _workloads(bench, "untuned", None)


def large(bench: Bench) -> None:
    """javac and Rhino on jvmlab"""
    if bench.wants("javac"):
        folder = bench.peers.new_folder()
        (folder / HELLO.name).write_bytes(HELLO.read_bytes())
        _against_hotspot(
            bench, "javac HelloWorld.java", ["-cp", JAVAC_JAR, "com.sun.tools.javac.Main", HELLO.name], folder
        )
    script = f"function f(n) {{ return n < 2 ? n : f(n - 1) + f(n - 2) }} print(f({12 if bench.quick else 24}))"
    for name, level in (("Rhino, interpreted", -1), ("Rhino, compiled", 9)):
        if bench.wants(name):
            main = ["org.mozilla.javascript.tools.shell.Main", "-opt", level, "-e", script]
            _against_hotspot(bench, name, ["-cp", (DEBIAN_JARS / "rhino.jar").resolve(), *main])


def _per_step(size: int, watch: Callable[[jvmlab.Program, list[str]], object]) -> Job:
    program, args = jvmlab.load(STEPPED), [str(size)]
    steps = program.run(args=args).steps
    return lambda: timed(lambda: watch(program, args))() / steps


def _hooked(size: int, hook: Callable[[jvmlab.Step], object], opcodes: list[str] | None = None) -> Job:
    def watch(program: jvmlab.Program, args: list[str]) -> None:
        vm = program.start(args=args)
        vm.on_instruction(hook, opcodes=opcodes)
        vm.run()

    return _per_step(size, watch)


def _against_agent(bench: Bench, ours: Job, mode: str, size: int, target: float) -> None:
    classes = bench.peers.compiled(STEPPED)
    peer = lambda: bench.peers.agent_step(mode, classes, "Stepped", bench.size(size))  # noqa: E731
    bench.compare("a step", ours, f"JVMTI {mode}", peer, target)


def record(bench: Bench) -> None:
    """a trace with full state, against a JVMTI agent that records only method and pc"""
    ours = _per_step(bench.size(20_000), lambda program, args: program.trace(args=args))
    _against_agent(bench, ours, "pcs", 3_000, target=5)


def hook(bench: Bench) -> None:
    """an empty Python hook, against JDI stepping"""
    classes = bench.peers.compiled(STEPPED)
    ours = _hooked(bench.size(2_000), lambda step: None)
    bench.compare("a step", ours, "JDI", lambda: bench.peers.jdi_step(classes, "Stepped", bench.size(50)), 100)


def reading(bench: Bench) -> None:
    """a Python hook that reads the top frame's slots and stack, against a JVMTI agent that reads int locals"""

    def read(step: jvmlab.Step) -> object:
        frame = step.frame
        return [slot.value for slot in frame.locals], frame.stack.values

    _against_agent(bench, _hooked(bench.size(500), read), "locals", 10, target=50)


def filtered(bench: Bench) -> None:
    """a hook on a rare opcode, against a JVMTI agent that only counts"""
    _against_agent(bench, _hooked(bench.size(20_000), lambda step: None, ["lmul"]), "count", 3_000, target=10)


def fresh(bench: Bench) -> None:
    """a fresh VM and a small program in a warm process, against starting java"""
    for source, stdin, target in ((HELLO, "", 20), (HERE / "samples/Average.java", "3 4 5\n", 5)):
        _fresh(bench, source, stdin, target)


def _fresh(bench: Bench, source: Path, stdin: str, target: float) -> None:
    program, classes = jvmlab.load(source), bench.peers.compiled(source)
    command = [bench.peers.java, "-cp", classes, source.stem]
    if program.run(stdin=stdin).stdout != execute(*command, stdin=stdin).stdout:
        raise RuntimeError(f"{source.name} printed different things")
    ours = timed(lambda: program.run(stdin=stdin), bench.size(50))
    bench.compare(source.stem, ours, "java", timed(lambda: execute(*command, stdin=stdin), bench.size(10)), target)


def jasmin(bench: Bench) -> None:
    """assembling and running a Jasmin test, against jasmin and then java"""
    source, folder, java = HERE / "samples/Sum.j", bench.peers.new_folder(), bench.peers.java
    text = source.read_text()

    def peer() -> str:
        execute(
            java, "-cp", f"{DEBIAN_JARS}/jasmin-sable.jar:{DEBIAN_JARS}/cup.jar", "jasmin.Main", "-d", folder, source
        )
        return execute(java, "-cp", folder, "Sum").stdout

    if jvmlab.assemble(text).run().stdout != peer():
        raise RuntimeError(f"{source.name} printed different things")
    bench.compare("Sum.j", timed(lambda: jvmlab.assemble(text).run(), bench.size(50)), "jasmin, java", timed(peer), 50)


def cell(bench: Bench) -> None:
    """from an edited cell to the viewer's first picture, warm, against javac and then java"""
    edits = itertools.count(time.time_ns() % 1_000_000)

    def edit() -> None:
        trace = jvmlab.compile(re.sub(r"\b10\b", str(next(edits)), HELLO.read_text())).trace()
        json.dumps(trace._repr_mimebundle_(), default=str)

    edit()
    peer = timed(lambda: execute(bench.peers.java, "-cp", bench.peers.compiled(HELLO), "HelloWorld"))
    bench.compare("HelloWorld", timed(edit, bench.size(5)), "javac, java", peer, 5)


def process(bench: Bench) -> None:
    """jvmlab run HelloWorld.class, the whole process, against java HelloWorld"""
    classes = bench.peers.compiled(HELLO)
    ours = timed(lambda: execute(*SHELL, "run", classes / "HelloWorld.class"), bench.size(10))
    ours()  # The first run writes Python's bytecode cache.
    peer = timed(lambda: execute(bench.peers.java, "-cp", classes, "HelloWorld"), bench.size(10))
    bench.compare("HelloWorld", ours, "java", peer, 0.5)


ROWS = (unwatched, untuned, large, record, hook, reading, filtered, fresh, jasmin, cell, process)
