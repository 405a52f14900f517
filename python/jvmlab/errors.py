"""The errors that jvmlab raises. The VM, in Rust, raises these same classes."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing `typing` would take a good part of the shell's start-up time.
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from jvmlab._core import Method, Result


class Error(Exception):
    """The base class of every error that jvmlab raises about a program."""


class Diagnostic:
    """One fault in a source text. `line` and `column` count from 1, and are 0 for a fault with no place."""

    def __init__(self, file: str, line: int, column: int, message: str, source_line: str = "") -> None:
        self.file = file
        self.line = line
        self.column = column
        self.message = message
        self.source_line = source_line

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagnostic) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.file, self.line, self.column, self.message))

    def __repr__(self) -> str:
        return f"Diagnostic({self.file!r}, {self.line}, {self.column}, {self.message!r})"

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line, self.column) if part)
        headline, *details = self.message.split("\n")
        return "\n".join([f"{place} error: {headline}".lstrip(), *self._excerpt(), *details])

    def _excerpt(self) -> list[str]:
        """The source line, cut to the neighbourhood of the fault, over a caret."""
        from unicodedata import east_asian_width

        if not self.source_line:
            return []
        at = max(self.column - 1, 0)
        start = max(at - 100, 0)
        shown = self.source_line[start : at + 100]
        indent = "".join(c if c == "\t" else "  " if east_asian_width(c) in "WF" else " " for c in shown[: at - start])
        return [f"    {shown}", f"    {indent}^"]


class SourceError(Error):
    """Source text has faults, which `diagnostics` lists."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class CompileError(SourceError):
    """javac rejected the Java text."""


class AssembleError(SourceError):
    """The assembler rejected the Jasmin text."""


class LoadError(Error):
    """A file, class or entry point is missing, unreadable, malformed or too large."""


class UnknownName(LoadError, KeyError):
    """A name matches nothing, or more than one thing. The message lists the candidates."""

    def __str__(self) -> str:
        return str(self.args[0])  # `KeyError` would put it in quotes.


class VerifyError(Error):
    """The instruction at `pc` of `method` is unsafe: it needs `expected`, and there is `found`.

    `line` is the source line: for assembled code, of the Jasmin text.
    """

    def __init__(
        self,
        message: str,
        method: str | None = None,
        pc: int | None = None,
        expected: str | None = None,
        found: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.method = method
        self.pc = pc
        self.expected = expected
        self.found = found
        self.line = line


class JavaException(Error):
    """A throwable that Java code did not catch. `stack_trace` is the text that `printStackTrace` prints."""

    def __init__(self, class_name: str, message: str | None = None, stack_trace: str = "") -> None:
        super().__init__(class_name, message, stack_trace)
        self.class_name = class_name
        self.message = message
        self.stack_trace = stack_trace

    def __str__(self) -> str:
        return self.class_name if self.message is None else f"{self.class_name}: {self.message}"

    def __repr__(self) -> str:
        return f"JavaException({self.class_name!r}, {self.message!r})"


class LimitExceeded(Error):
    """A run reached the field of `Limits` that `limit` names. `result` is what it had done so far.

    The message names the loops that `frames` (each a method and its pc, outermost first) were in.
    """

    result: Result

    def __init__(
        self, message: str, limit: str = "", result: Result | None = None, frames: Sequence[tuple[Method, int]] = ()
    ) -> None:
        if frames:
            from jvmlab._loops import describe_loops

            message = f"{message}\n{describe_loops(frames)}"
        super().__init__(message)
        self.limit = limit
        if result is not None:
            self.result = result


class Deadlock(Error):
    """No thread can ever go on. The message says who holds and who waits for what; `result` is the run so far."""

    result: Result

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        if result is not None:
            self.result = result
