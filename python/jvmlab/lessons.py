"""Exercises that check themselves, for lecture notebooks."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Verdict:
    """What `check` says of an answer. It is true if the answer is correct."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        colour = "seagreen" if self.correct else "darkorange"
        style = f"border-left:4px solid {colour};padding:.3em .8em"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{escape(self.message)}</div>'


def check(answer: object, expected: object, hint: str = "") -> Verdict:
    """Compare an answer with the expected value, which stays secret. `...` stands for no answer.

    It never raises, so that Run All passes over the exercises that a student has yet to do.
    """
    if answer is ...:
        return Verdict(False, "Not answered yet: replace the three dots, and run the cell again.")
    if answer == expected:
        return Verdict(True, f"✓ Correct: {answer!r}")
    return Verdict(False, f"✗ Not yet: {answer!r}. {hint}".strip())
