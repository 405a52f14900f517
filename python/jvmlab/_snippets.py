"""Makes a compilation unit of a notebook cell that holds bare statements or methods.

Text is only ever inserted within a line, so every line keeps its number.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from jvmlab.errors import CompileError, Diagnostic

_TOKEN = re.compile(
    r'''(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"""(?:\\.|[^\\])*?(?:"""|\\?\Z)'''
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[\w$]+|\S""",
    re.DOTALL,
)
_MODIFIERS = "public protected private static final abstract native strictfp sealed non - synchronized".replace(
    " ", "|"
)
_STATEMENTS = "if for while do try switch return throw new assert synchronized break continue else".replace(" ", "|")
# These match an item's outline: its tokens outside all brackets, each followed by a space.
_PREFIX = rf"(?:(?:{_MODIFIERS}) (?!\()|@ (?!interface )\S+ (?:\. \S+ )*(?:\( \) )?)*"
_TYPE = re.compile(rf"{_PREFIX}(?:class|interface|enum|@ interface|record(?= \S+ [(<])) ")
_DECLARED = rf"{_PREFIX}(?!(?:{_STATEMENTS}) )(?:[\w$]+ |[.<>,?&\[\]] )*?(?:[\w$]+|[>\]]) (?P<name>[\w$]+) "
_METHOD = re.compile(_DECLARED + r"\( \) [^=]*$")
_VARIABLE = re.compile(_DECLARED + r"[=;,\[]")
_LONGEST_OUTLINE = 200  # tokens: a declaration shows what it is well before that

Kind = Literal["import", "type", "method", "main", "field", "variable", "statement"]


@dataclass(frozen=True)
class _Item:
    kind: Kind
    start: int
    end: int
    static: bool


@dataclass(frozen=True)
class Snippet:
    """A cell, and the (offset, text) insertions that complete it."""

    cell: str
    insertions: list[tuple[int, str]]

    @property
    def unit(self) -> str:
        """What javac is given."""
        parts, copied = [], 0
        for offset, text in self.insertions:
            parts += [self.cell[copied:offset], text]
            copied = offset
        return "".join(parts) + self.cell[copied:]

    def locate(self, diagnostic: Diagnostic) -> Diagnostic:
        """A diagnostic about `unit`, moved to its place in the cell."""
        lines = self.cell.split("\n")
        if not 0 < diagnostic.line <= len(lines):
            return diagnostic
        start = sum(len(line) + 1 for line in lines[: diagnostic.line - 1])
        column = diagnostic.column
        for offset, text in self.insertions:
            if start <= offset < start + column - 1:
                column = max(column - len(text), offset - start + 1)
        return Diagnostic(diagnostic.file, diagnostic.line, column, diagnostic.message, lines[diagnostic.line - 1])


def complete(cell: str, target: int) -> Snippet:
    """Bare methods and fields become static members of a class `Main`, and bare statements its `main`."""
    items = list(_items(cell))
    bare = [item for item in items if item.kind not in ("import", "type")]
    if not bare or any(item.kind == "main" for item in bare):
        return Snippet(cell, [])  # Java 25 takes this as it is, in the second case as a compact source file.

    body = _main_body(cell, bare)
    first = next(item for item in items if item.kind != "import")
    insertions = [(first.start, "import module java.base; " if target >= 25 else "import java.util.*; ")]
    insertions.append((bare[0].start, "public class Main { "))
    for item in items:
        if body and item == body[0]:
            insertions.append((item.start, "public static void main(String[] args) throws Exception { "))
        in_body = bool(body) and body[0].start <= item.start <= body[-1].start
        if bare[0].start <= item.start <= bare[-1].start and not in_body and not item.static:
            insertions.append((item.start, "static "))
        if body and item == body[-1]:
            insertions.append((item.end, " }"))
    return Snippet(cell, [*insertions, (bare[-1].end, " }")])


def _main_body(cell: str, bare: list[_Item]) -> list[_Item]:
    """The statements with the variables next to them. Variables that a method or field cuts off are fields."""
    runs: list[list[_Item]] = [[]]
    for item in bare:
        if item.kind in ("variable", "statement"):
            runs[-1].append(item)
        else:
            runs.append([])
    bodies = [run for run in runs if any(item.kind == "statement" for item in run)]
    if len(bodies) > 1:
        lines = cell[: bodies[1][0].start].split("\n")
        message = "keep the statements together: all before the methods, or all after them"
        raise CompileError(
            [Diagnostic("Main.java", len(lines), len(lines[-1]) + 1, message, cell.split("\n")[len(lines) - 1])]
        )
    return bodies[0] if bodies else runs[-1]


def _items(cell: str) -> Iterator[_Item]:
    """The top-level declarations and statements. One statement may come in pieces, as `if` and `else` do."""
    outline: list[str] = []
    depth = start = end = 0
    for token in _TOKEN.finditer(cell):
        if token["comment"]:
            continue
        text, end = token[0], token.end()
        start = start if outline else token.start()
        depth -= text in (")", "]", "}")
        if depth <= 0:
            outline.append(text)
        depth += text in ("(", "[", "{")
        if depth <= 0 and (text == ";" or (text == "}" and "=" not in outline[:_LONGEST_OUTLINE])):
            if outline not in ([";"], ["}"]):  # A stray brace is javac's to report.
                yield _item(outline, start, end)
            outline, depth = [], 0
    if outline:
        yield _item(outline, start, end)


def _item(tokens: list[str], start: int, end: int) -> _Item:
    outline = "".join(f"{token} " for token in tokens[:_LONGEST_OUTLINE])
    static = "static" in tokens
    kind: Kind
    if tokens[0] in ("import", "package"):
        kind = "import"
    elif _TYPE.match(outline):
        kind = "type"
    elif method := _METHOD.match(outline):
        kind = "main" if method["name"] == "main" else "method"
    elif static or tokens[0] in ("public", "protected", "private"):
        kind = "field"
    else:
        kind = "variable" if _VARIABLE.match(outline) else "statement"
    return _Item(kind, start, end, static)
