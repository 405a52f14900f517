"""The `jvm` fixture. Its programs have safe defaults for grading, and remember their latest run for the report."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jvmlab import _core, _options, loading
from jvmlab.limits import BOUNDED, Limits
from jvmlab.program import Program

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from jvmlab._options import Options

REPLAY_INSTRUCTIONS = 20_000_000
"""Replaying for a report stops here, so that an endless loop is not waited for twice."""


@dataclass
class Run:
    """A run that can be done again, this time with a trace."""

    program: Program
    expression: str
    replay: Callable[[], _core.Trace | None]
    result: _core.Result | None = None


@dataclass
class _Latest:
    run: Run | None = None


latest = _Latest()


class GradedProgram(Program):
    """A program that runs with assertions on and a limit on instructions, unless a run's options say otherwise."""

    def run(self, entry: str | None = None, args: Iterable[object] = (), **options: Unpack[Options]) -> _core.Result:
        """As `Program.run`."""
        args = _options.arguments(entry, args)
        run = self._remember(entry, args, options)
        run.result = super().run(entry, args, **options)
        return run.result

    def call(self, method: str, /, *args: object, **options: Unpack[Options]) -> Any:
        """As `Program.call`."""
        self._remember(method, list(args), options)
        return super().call(method, *args, **options)

    def trace(self, entry: str | None = None, args: Iterable[object] = (), **options: Unpack[Options]) -> _core.Trace:
        """As `Program.trace`."""
        args = _options.arguments(entry, args)
        self._remember(entry, args, options)
        return super().trace(entry, args, **options)

    def workbench(self, **options: Unpack[Options]) -> _core.Workbench:
        """As `Program.workbench`."""
        bench = super().workbench(**options)
        latest.run = Run(self, "workbench.trace()", lambda: bench.trace(instructions=REPLAY_INSTRUCTIONS))
        return bench

    def __add__(self, other: Program) -> Program:
        return _graded(super().__add__(other)) if isinstance(other, Program) else NotImplemented

    def __radd__(self, other: Program) -> Program:
        return _graded(Program.__add__(other, self)) if isinstance(other, Program) else NotImplemented

    def _settings(self, options: Options, limits: Limits) -> dict[str, Any]:
        return _options.normalise(options, limits | BOUNDED, assertions=True)

    def _remember(self, entry: str | None, args: list[object], options: Options) -> Run:
        def replay() -> _core.Trace:
            limits = options.get("limits") or Limits()
            short: Options = {"limits": limits | Limits(instructions=min(limits.instructions or cap, cap))}
            return Program.trace(self, entry, args, **(options | short))

        cap = REPLAY_INSTRUCTIONS
        words = [repr(entry), reprlib.repr(args), *(f"{name}={_brief(value)}" for name, value in options.items())]
        latest.run = Run(self, f"program.trace({', '.join(words)})", replay)
        return latest.run


def _brief(value: object) -> str:
    return repr(value) if isinstance(value, Limits) else reprlib.repr(value)


def _short(path: Path) -> str:
    """Messages go to students, who have no use for the grader's own folders."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _graded(program: Program) -> Program:
    return GradedProgram(*program._parts)


class Jvm:
    """`jvmlab.compile`, `assemble` and `load`, for programs that strangers wrote."""

    def __init__(self, submissions: list[Path]) -> None:
        self._submissions = set(submissions)

    def compile(self, *sources: str, target: int = 25, classpath: Program | None = None) -> Program:
        """As `jvmlab.compile`."""
        return _graded(loading.compile(*sources, target=target, classpath=classpath))

    def assemble(self, *sources: str) -> Program:
        """As `jvmlab.assemble`."""
        return _graded(loading.assemble(*sources))

    def load(
        self,
        *paths: str | os.PathLike[str],
        target: int = 25,
        classpath: Program | None = None,
        encoding: str = "utf-8",
    ) -> Program:
        """As `jvmlab.load`. A path into a submission stays inside it, whatever links are on the way."""
        loader = loading.Loader(encoding)
        for path in paths:
            whole = Path(os.path.abspath(path))
            owners = (folder for folder in whole.parents if folder in self._submissions)
            loader.add(_short(whole), next(map(_short, owners), None))
        return _graded(loader.program(target, classpath))
