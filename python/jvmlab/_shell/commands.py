"""The shell's subcommands and their options."""

from __future__ import annotations

import argparse
import codecs
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

import jvmlab
from jvmlab._files import Reader
from jvmlab._shell import running, targets
from jvmlab.limits import DEFAULTS, Limits

_TARGET = "a .java, .j, .class or .jar file, a folder, or a class name"


def dispatch(words: list[str]) -> int:
    """Parse the command line, carry it out, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a legacy code page, which most names and texts do not fit.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if words == ["--version"]:
        print(f"jvmlab {jvmlab.__version__}")
        return 0
    options = _parser().parse_args(words)
    status: int = options.command(options)
    sys.stdout.flush()
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="jvmlab", description="A JVM for teaching.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Any, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        summary = function.__doc__
        added = commands.add_parser(function.__name__, parents=parents, help=summary, description=summary)
        added.set_defaults(command=function)
        return added

    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument("--encoding", default="utf-8", type=_encoding, help="of source files (default: utf-8)")
    loading = argparse.ArgumentParser(add_help=False, parents=[reading])
    loading.add_argument("-cp", "-classpath", "--class-path", metavar="PATH", help="folders and jars, as for java")
    loading.add_argument("--target", dest="version", type=int, choices=range(8, 26), default=25, metavar="N",
                         help="the Java version to compile for, 8 to 25")  # fmt: skip
    loading.add_argument("target", metavar="TARGET", help=_TARGET)
    launching = argparse.ArgumentParser(add_help=False, parents=[loading])
    launching.add_argument("--main", metavar="CLASS", help="the class to start, where TARGET has several")
    launching.add_argument("-ea", "--assertions", action="store_true", help="enable assert statements")
    launching.add_argument("--seed", type=int, default=0, help="chooses the thread schedule and random numbers")
    launching.add_argument("--limit", type=_limit, action="append", default=[], metavar="NAME=N",
                           help=f"set one of {', '.join(DEFAULTS)}")  # fmt: skip

    options = command(run, launching)
    options.add_argument("--dir", metavar="PATH", help="the one folder that the program may read and write")
    options.add_argument("args", metavar="ARGS", nargs=argparse.REMAINDER, help="passed to main").required = False
    options.add_argument("-jar", action="store_true", help="as for java; a jar runs without it too")

    options = command(trace, launching)
    options.add_argument("args", metavar="ARGS", nargs="*", default=[], help="passed to main")
    options.add_argument("--html", metavar="FILE", help="write the viewer as one page, in place of the table")
    options.add_argument("--json", action="store_true", help="print the steps as JSON, in place of the table")
    options.add_argument("--stdin", metavar="FILE", help="the program's input; - for this command's own")
    options.add_argument("--watch", action="append", default=[], metavar="CLASS", help="step into a library class")
    options.add_argument("--unwatch", action="append", default=[], metavar="CLASS", help="step over a class")

    command(javap, loading).add_argument("--jasmin", action="store_true", help="print Jasmin text")

    options = command(asm, reading)
    options.add_argument("-d", dest="folder", metavar="DIR", default=os.curdir, help="where to write the class files")
    options.add_argument("files", metavar="FILE.j", nargs="+")

    command(lectures).add_argument("folder", metavar="DIR")
    return parser


def _encoding(name: str) -> str:
    try:
        b"  ".decode(name, "ignore")
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no text encoding {name!r}") from None
    return codecs.lookup(name).name


def _limit(text: str) -> Limits:
    name, _, value = text.partition("=")
    try:
        return Limits(**{name: int(value)})
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{error}; write, for example, steps=1000") from None


def _loading(options: argparse.Namespace) -> dict[str, Any]:
    return {"class_path": options.class_path, "encoding": options.encoding, "version": options.version}


def _launching(options: argparse.Namespace) -> dict[str, Any]:
    limits = Limits()
    for limit in options.limit:
        limits |= limit
    return {"seed": options.seed, "assertions": options.assertions, "limits": limits}


def run(options: argparse.Namespace) -> int:
    """Run a program, as java does."""
    return running.run(
        options.target, options.args, options.main, options.dir, **_launching(options), **_loading(options)
    )


def trace(options: argparse.Namespace) -> int:
    """Show each instruction with the local variables and operand stack before it."""
    from jvmlab import _table

    program, names = targets.resolve(options.target, **_loading(options))
    stdin = b""
    if options.stdin:
        stdin = sys.stdin.buffer.read() if options.stdin == "-" else Path(options.stdin).read_bytes()
    entry = options.main or targets.main_class(program, names, options.target)
    steps = program.trace(
        entry, options.args, stdin=stdin, watch=options.watch, unwatch=options.unwatch, **_launching(options)
    )
    result = steps.result
    if options.html:
        steps.save_html(options.html)
    if options.json:
        outcome = {name: getattr(result, name) for name in ("stdout", "stderr", "exit_code")}
        print(f'{{"result": {json.dumps(outcome)}, "truncated": {json.dumps(steps.truncated)}, "steps": [', end="")
        for step in steps:
            print("," if step.index else "", json.dumps(_table.as_json(step)), sep="\n", end="")
        print("\n]}")
    elif not options.html:
        for line in _table.rows(steps):
            print(line)
        for title, text in (("stdout", result.stdout), ("stderr", result.stderr)):
            if text:
                print(f"\n{title}:\n{text}".removesuffix("\n"))
        print(
            f"\n{len(steps):,} steps"
            + ("" if steps.truncated or steps.deadlock else f", exit status {result.exit_code}")
        )
    if steps.deadlock:
        print(f"jvmlab: {steps.deadlock}", file=sys.stderr)
    if steps.truncated:
        print(f"jvmlab: the trace ends early, at the limit on {steps.truncated}", file=sys.stderr)
    return 0


def javap(options: argparse.Namespace) -> int:
    """Print class files, as javap -v -p does."""
    program, names = targets.resolve(options.target, **_loading(options))
    classes = program.classes
    for name in names or classes:
        print((classes[name].jasmin() if options.jasmin else classes[name].javap()).removesuffix("\n"))
    return 0


def asm(options: argparse.Namespace) -> int:
    """Assemble Jasmin files into class files."""
    for file in options.files:
        if not file.lower().endswith(".j"):
            raise jvmlab.LoadError(f"{file}: a Jasmin file's name ends in .j")
    program = jvmlab.load(*options.files, encoding=options.encoding)
    program.save(options.folder)
    for path in program.files:
        print(f"Generated: {os.path.normpath(os.path.join(options.folder, path))}")
    return 0


def lectures(options: argparse.Namespace) -> int:
    """Copy the lecture notebooks and example assignments into a folder. Overwrites nothing."""
    course = Path(jvmlab.__file__).with_name("notebooks")
    copied = 0
    for source in map(Path, Reader().walk(str(course))):
        copy = Path(options.folder, source.relative_to(course))
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with copy.open("xb") as file:
                file.write(source.read_bytes())
            copied += 1
        except FileExistsError:
            print(f"kept {copy}")
    print(f"copied {copied} files to {options.folder}")
    return 0
