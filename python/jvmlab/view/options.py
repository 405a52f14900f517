"""The options that every view of a step takes, checked in one place."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from jvmlab.view.words import LANGUAGES

PANES = ("source", "bytecode", "frame", "callers", "heap", "method_area", "explanation", "output", "timeline")
THEMES = ("auto", "light", "dark")
MOST_UNFOLDED = 500


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    """Raise a `ValueError` that lists the choices, unless `value` is one of them."""
    if value not in choices:
        raise ValueError(f"unknown {what} {value!r}: choose from {', '.join(map(repr, choices))}")


@dataclass(frozen=True)
class ViewOptions:
    """What to draw, in which language and colours, and where to fold."""

    panes: Sequence[str] = PANES
    lang: str = "en"
    theme: str = "auto"
    max_frames: int = 4
    max_objects: int = 24
    max_items: int = 10

    def __post_init__(self) -> None:
        object.__setattr__(self, "panes", (self.panes,) if isinstance(self.panes, str) else tuple(self.panes))
        for pane in self.panes:
            check_choice("pane", pane, PANES)
        check_choice("language", self.lang, LANGUAGES)
        check_choice("theme", self.theme, THEMES)
        for name in ("max_frames", "max_objects", "max_items"):
            limit = getattr(self, name)
            if not isinstance(limit, int) or not 2 <= limit <= MOST_UNFOLDED:
                raise ValueError(f"{name} must be a whole number from 2 to {MOST_UNFOLDED}, not {limit!r}")

    def unfolded(self, times: int) -> ViewOptions:
        """These options, with each folding limit doubled `times` times."""
        return replace(
            self,
            max_frames=min(self.max_frames << times, MOST_UNFOLDED),
            max_objects=min(self.max_objects << times, MOST_UNFOLDED),
            max_items=min(self.max_items << times, MOST_UNFOLDED),
        )
