"""The cell magics `%%java` and `%%jasmin`, which `%load_ext jvmlab` registers."""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, NoReturn

from IPython.core.error import UsageError

from jvmlab._compiler import compile_java
from jvmlab._snippets import complete
from jvmlab.errors import CompileError, Error, VerifyError
from jvmlab.limits import Limits
from jvmlab.loading import assemble
from jvmlab.program import Program, source_place
from jvmlab.view import show
from jvmlab.view.options import PANES, THEMES
from jvmlab.view.words import LANGUAGES

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_STEPS = 10_000_000  # where an endless loop in a cell is cut short, unless --steps says otherwise


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage()}")


def _parser(language: str) -> _Parser:
    parser = _Parser(prog=f"%%{language}", add_help=False)
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="the Python variable to bind to the Program")
    add("--quiet", action="store_true", help="neither run nor show the cell")
    add("--bytecode", action="store_true", help="show the bytecode, and do not run")
    if language == "java":
        add("--target", type=int, default=25, choices=range(8, 26), metavar="8..25", help="the Java version")
    add("--entry", help="the main class, if the cell has several")
    add("--args", nargs="*", default=[], help="the program's arguments")
    add("--stdin", default="", help=r"the program's input, with \n between lines")
    add("--seed", type=int, default=0, help="for the thread schedule and random numbers")
    add("--watch", nargs="+", default=[], metavar="CLASS", help="library classes to step into")
    add("--steps", type=int, default=_STEPS, help="cut the run short after so many steps")
    add("--panes", nargs="+", default=PANES, choices=PANES, metavar="PANE", help=f"any of {', '.join(PANES)}")
    add("--lang", default="en", choices=LANGUAGES, help="the language of explanations and labels")
    add("--theme", default="auto", choices=THEMES, help="auto follows the notebook")
    return parser


class _Notebook:
    """The classes that the cells so far have defined."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._classes = Program({})

    def run(self, language: str, line: str, cell: str) -> object:
        parser = _parser(language)
        try:
            options = parser.parse_args(shlex.split(line))
        except ValueError as error:
            parser.error(str(error))
        if options.name and not options.name.isidentifier():
            parser.error(f"NAME must be a Python name, not {options.name!r}")
        # The magic's own line is the cell's first, so an empty one in its place keeps the editor's line numbers.
        text = "\n" + cell.replace("\r\n", "\n")
        try:
            return self._show(self._compile(text, options.target) if language == "java" else assemble(text), options)
        except Error as error:
            # IPython asks an exception for this method, and prints its lines in place of a Python traceback.
            lines = str(error).splitlines()
            vars(error)["_render_traceback_"] = lambda: lines
            raise

    def _compile(self, text: str, target: int) -> Program:
        snippet, earlier = complete(text, target), self._classes.files
        try:
            classes, (place,) = compile_java([("", snippet.unit)], target, earlier)
        except CompileError as error:
            raise CompileError(map(snippet.locate, error.diagnostics)) from None
        if place in (taken := self._without(Program(classes)).sources):
            # Classes of an earlier cell still show their source under this file name.
            names = (place.replace(".java", f"-{number}.java") for number in count(2))
            name = next(name for name in names if name not in taken).rpartition("/")[2]
            classes, (place,) = compile_java([(name, snippet.unit)], target, earlier)
        return Program(classes, {place: text})

    def _without(self, own: Program) -> Program:
        """The earlier classes, but for those that `own` defines again and what was nested in them."""
        replaced = {name.partition("$")[0] for name in own.classes}
        kept = [c for name, c in self._classes.classes.items() if name.partition("$")[0] not in replaced]
        files = {f"{c.name.replace('.', '/')}.class": c.bytes for c in kept}
        places = set(map(source_place, kept))
        return Program(files, {place: text for place, text in self._classes.sources.items() if place in places})

    def _show(self, own: Program, options: argparse.Namespace) -> object:
        merged = own + self._without(own)
        mains = [name for name in merged.main_classes if name in set(own.classes)]
        entry = options.entry or (mains[0] if len(mains) == 1 else None)
        program = Program(merged.files, merged.sources, entry)
        if options.name:
            self._shell.user_ns[options.name] = program
        _verify(program, own)
        self._classes = merged
        if options.quiet:
            return None
        if options.bytecode or not (mains or entry):
            return own
        if entry is None:
            raise UsageError(f"this cell has several main classes: choose one of {', '.join(mains)} with --entry")
        trace = program.trace(
            entry,
            options.args,
            stdin=options.stdin.replace("\\n", "\n"),
            seed=options.seed,
            watch=options.watch,
            limits=Limits(steps=options.steps),
        )
        return show(trace, panes=options.panes, lang=options.lang, theme=options.theme)


def _verify(program: Program, own: Program) -> None:
    """Refuse a cell for its own faults. An earlier class that it has made stale fails only if it is run."""
    try:
        program.verify()
    except VerifyError as error:
        if (error.method or "").startswith(tuple(f"{name}." for name in own.classes)):
            raise


def register(shell: InteractiveShell) -> None:
    """Give `shell` the two magics, which share one set of classes."""
    notebook = _Notebook(shell)

    def magic(language: str) -> Callable[[str, str], object]:
        def run(line: str, cell: str) -> object:
            return notebook.run(language, line, cell)

        summary = f"Run a cell of {language.title()} in the viewer, or show its bytecode if it has nothing to run."
        run.__doc__ = f"{summary}\n\n{_parser(language).format_help()}"
        return run

    for language in ("java", "jasmin"):
        shell.register_magic_function(magic(language), "cell", language)
