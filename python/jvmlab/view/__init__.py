"""Everything that is drawn or written for people: the viewer, figures, plots and explanations.

The snapshot classes' presentation methods call the functions here. Each imports what it needs when it is first
called, so that a program that only runs Java never pays for pandas, matplotlib or the widget.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from jvmlab.view.progress import Progress

if TYPE_CHECKING:
    from os import PathLike

    from matplotlib.axes import Axes
    from pandas import DataFrame

    from jvmlab import Step, Trace
    from jvmlab.view.widget import Viewer

__all__ = ["Progress", "explain", "mimebundle", "plot", "save_html", "save_slides", "show", "svg", "to_dataframe"]


def explain(subject: object, lang: str = "en") -> str:
    """A step or an event in words, with its real values."""
    from jvmlab.view.explanations import explain

    return explain(subject, lang)


def svg(step: Step, **view_options: Any) -> str:
    """A figure of `step`, as the text of an SVG file."""
    from jvmlab.view.figure import step_figure
    from jvmlab.view.options import ViewOptions

    return step_figure(step, ViewOptions(**view_options))


def mimebundle(subject: object, **_: object) -> Any:
    """The rich display of a snapshot, an event, a trace, a program or a result."""
    from jvmlab.view.displays import display

    return display(subject)


def show(trace: Trace, step: SupportsIndex = 0, **view_options: Any) -> Viewer:
    """The interactive viewer, opened at `step`."""
    from jvmlab.view.options import ViewOptions
    from jvmlab.view.widget import Viewer

    return Viewer(trace, step.__index__(), ViewOptions(**view_options))


def save_html(trace: Trace, path: str | PathLike[str], steps: range | None = None, **view_options: Any) -> Path:
    """Write the viewer as one self-contained page, and return its path."""
    from jvmlab.view import page
    from jvmlab.view.options import ViewOptions

    page.save(trace, Path(path), steps, ViewOptions(**view_options))
    return Path(path)


def save_slides(
    trace: Trace, folder: str | PathLike[str], steps: Iterable[int] | None = None, **view_options: Any
) -> list[Path]:
    """Write an SVG figure for each of `steps`, and return their paths."""
    from jvmlab.view import figure
    from jvmlab.view.options import ViewOptions

    return figure.save_slides(trace, Path(folder), steps, ViewOptions(**view_options))


def plot(trace: Trace, kind: str = "depth", ax: Axes | None = None) -> Axes:
    """Plot `"depth"`, `"stack"`, `"heap"`, `"opcodes"` or `"threads"`."""
    from jvmlab.view.plots import draw

    return draw(trace, kind, ax)


def to_dataframe(trace: Trace) -> DataFrame:
    """A row for each step."""
    from jvmlab.view.plots import table

    return table(trace)
