"""Finds the loops that a stopped program was in, since one of them is usually why it met a limit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jvmlab._core import Method

MOST_LOOPS = 4


def describe_loops(frames: Sequence[tuple[Method, int]]) -> str:
    """Say where the innermost frame was, and name the loops around it, innermost first."""
    # Recursion repeats a few places thousands of times.
    places = {(m.class_name, m.name, m.descriptor, pc): (m, pc) for m, pc in reversed(frames)}.values()
    loops = [_name(method, start, end) for method, pc in places for start, end in _loops_around(method, pc)]
    method, pc = frames[-1]
    lines = [f"The program was at {_name(method, pc, pc)}"]
    lines += [f"  in the loop at {loop}" for loop in list(dict.fromkeys(loops))[:MOST_LOOPS]]
    return "\n".join(lines)


def _loops_around(method: Method, pc: int) -> list[tuple[int, int]]:
    """A loop reaches from the target of a backward jump to the last jump to that target."""
    ends = {
        target: jump.pc
        for jump in method.instructions
        if jump.opcode.startswith(("if", "goto")) and (target := jump.operands[0]) <= jump.pc
    }
    return sorted(((start, end) for start, end in ends.items() if start <= pc <= end), reverse=True)


def _name(method: Method, start: int, end: int) -> str:
    lines = [i.line for i in method.instructions if start <= i.pc <= end and i.line is not None]
    unit, first, last = ("line", min(lines), max(lines)) if lines else ("pc", start, end)
    span = f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"
    return f"{span} of {method.class_name}.{method.name}"
