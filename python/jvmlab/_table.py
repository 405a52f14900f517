"""Steps as plain text and as JSON, for the shell and for the report of a failed test."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

from jvmlab._core import MemberRef
from jvmlab.view import listings, values

if TYPE_CHECKING:
    from jvmlab._core import Slot, Step

_HEADINGS = ("step", "line", "pc", "instruction", "operand stack", "locals")
_NUMERIC_COLUMNS = 3
_WIDEST_COLUMN = 40
_ROWS_MEASURED = 2_000


def rows(steps: Iterable[Step]) -> Iterator[str]:
    """A table with a row for each step, under a heading wherever the running frame changes."""
    entries = ((_heading(step), _cells(step)) for step in steps)
    first = list(islice(entries, _ROWS_MEASURED))
    columns = zip(_HEADINGS, *(cells for _, cells in first), strict=True)
    widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in columns]
    yield _row(_HEADINGS, widths)
    current = None
    for heading, cells in chain(first, entries):
        if heading != current:
            yield (current := heading)
        yield _row(cells, widths)


def _row(cells: tuple[str, ...], widths: list[int]) -> str:
    gaps = (" " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True))
    pairs = enumerate(zip(cells, gaps, strict=True))
    return "  ".join(gap + cell if i < _NUMERIC_COLUMNS else cell + gap for i, (cell, gap) in pairs).rstrip()


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(2 if east_asian_width(c) in "WF" else 1 for c in text)


def _heading(step: Step) -> str:
    thread = step.thread.name
    where = "" if thread == "main" else f", thread {thread}"
    return f"-- {step.method.class_name}.{step.method.name} (depth {step.depth}{where})"


def _cells(step: Step) -> tuple[str, ...]:
    frame = step.frame
    variables = [f"{s.index}:{s.name + '=' if s.name else ''}{_text(s)}" for s in frame.locals if s.type != "top"]
    stack = f"[{', '.join(map(_text, frame.stack))}]"
    return str(step.index), str(step.line or ""), str(step.pc), _instruction(step), stack, "  ".join(variables)


def _instruction(step: Step) -> str:
    """As in javap, but with what a constant means in place of its number."""
    instruction = step.instruction
    if (entry := instruction.constant) is not None:
        is_member = isinstance(entry.value, MemberRef)
        return f"{instruction.opcode} {values.member_name(entry.value) if is_member else listings.constant_text(entry)}"
    if instruction.opcode.endswith("switch"):
        return instruction.opcode
    return " ".join(instruction.text.split())


def _text(slot: Slot) -> str:
    suffix = {"long": "L", "float": "f", "uninitialized": "?"}.get(slot.type, "")
    return values.slot_value(slot) + suffix


def as_json(step: Step) -> dict[str, Any]:
    """One step's place and top frame, as values that JSON can hold."""
    return {
        "index": step.index,
        "thread": step.thread.name,
        "method": f"{step.method.class_name}.{step.method.name}",
        "descriptor": step.method.descriptor,
        "depth": step.depth,
        "line": step.line,
        "pc": step.pc,
        "opcode": step.instruction.opcode,
        "instruction": _instruction(step),
        "locals": [{"name": slot.name, **_json_slot(slot)} for slot in step.frame.locals],
        "stack": [_json_slot(slot) for slot in step.frame.stack],
    }


def _json_slot(slot: Slot) -> dict[str, Any]:
    value: Any = slot.value
    if slot.type in ("reference", "uninitialized") and value is not None:
        value = {"id": value.id, "class_name": value.class_name}
    elif isinstance(value, float) and not math.isfinite(value):
        value = json.dumps(value)  # "NaN" or "Infinity", for which JSON has no number.
    return {"type": slot.type, "value": value}
