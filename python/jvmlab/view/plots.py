"""A trace as a pandas table and as matplotlib plots. Both read whole columns from Rust, never single steps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from jvmlab.view.drawing import palette
from jvmlab.view.options import check_choice
from jvmlab.view.words import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from jvmlab import Trace

_POINTS = 200_000
_OPCODES = 20
_CURVES = {
    "depth": ("depth", "frames on the stack"),
    "stack": ("stack_depth", "operand stack depth (slots)"),
    "heap": ("heap_used", "heap in use (MiB)"),
}


def table(trace: Trace, stride: int = 1) -> pd.DataFrame:
    """A row for every `stride`-th step, indexed by step."""
    raw = trace.columns(stride)
    columns: dict[str, Any] = {}
    for name in ("thread", "method", "pc", "line", "opcode", "depth", "stack_depth", "heap_used"):
        # Signed, so that a difference between two rows can be negative.
        column: NDArray[Any] = np.frombuffer(raw[name], np.int64 if name == "heap_used" else np.int32)
        if (names := raw.get(f"{name}_names")) is not None:
            # Two threads may have one name, and categories must differ.
            codes, categories = pd.factorize(pd.Index(names))
            columns[name] = pd.Categorical.from_codes(codes.astype(np.int32)[column], categories)
        else:
            columns[name] = pd.arrays.IntegerArray(column, column == 0) if name == "line" else column
    frame = pd.DataFrame(columns, index=pd.RangeIndex(0, len(trace), stride, name="step"), copy=False)
    frame.attrs["truncated"] = trace.truncated
    return frame


def draw(trace: Trace, kind: str, ax: Axes | None) -> Axes:
    """One of the plots of `Trace.plot`."""
    check_choice("plot", kind, (*_CURVES, "opcodes", "threads"))
    if ax is None:
        ax = pyplot.figure(figsize=(8, 4 if kind == "opcodes" else 2.8), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if kind == "opcodes":
        _opcodes(trace, ax)
    else:
        stride = len(trace) // _POINTS + 1
        rows = table(trace, stride)
        if kind == "threads":
            _threads(rows, len(trace), ax)
        else:
            _curve(rows, len(trace), kind, ax)
        ax.set_xlabel("step" if stride == 1 else f"step (one in {stride:,} is plotted)")
        ax.set_xlim(0, max(1, len(trace)))
    if trace.truncated:
        ax.set_title(say("en", "notice.truncated", limit=trace.truncated), color=_colour("danger"), fontsize="medium")
    return ax


def _curve(rows: pd.DataFrame, length: int, kind: str, ax: Axes) -> None:
    column, label = _CURVES[kind]
    heights = rows[column] / (1 << 20) if kind == "heap" else rows[column]
    # The last value is repeated, so that the last step is as wide as the others.
    steps, levels = np.append(rows.index, length)[: 2 * len(rows)], np.append(heights, heights.iloc[-1:])
    (line,) = ax.step(steps, levels, where="post", linewidth=1.5)
    ax.fill_between(steps, levels, step="post", color=line.get_color(), alpha=0.15, linewidth=0)
    ax.set_ylabel(label)
    ax.set_ylim(0, None, auto=None)
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=kind != "heap"))


def _opcodes(trace: Trace, ax: Axes) -> None:
    opcodes = trace.profile.opcodes
    common = opcodes.most_common(_OPCODES)[::-1]
    ax.bar_label(ax.barh([name for name, _ in common], [count for _, count in common]), fmt="{:,.0f}", padding=3)
    ax.set_xlabel(
        "steps" if len(opcodes) <= _OPCODES else f"steps (the {_OPCODES} commonest of {len(opcodes)} opcodes)"
    )
    ax.margins(x=0.1, y=0.02)


def _threads(rows: pd.DataFrame, length: int, ax: Axes) -> None:
    codes = rows["thread"].cat.codes.to_numpy()
    changes = np.flatnonzero(np.diff(codes, prepend=-1))
    starts = rows.index.to_numpy()[changes]
    runs = np.column_stack([starts, np.diff(starts, append=length)])
    names = list(rows["thread"].cat.categories)
    for code in range(len(names)):
        colour = _colour(f"hue{code % 6 + 1}" if code else "accent")  # as on the viewer's timeline
        ax.broken_barh(runs[codes[changes] == code].tolist(), (code - 0.35, 0.7), color=colour)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.invert_yaxis()


def _colour(name: str) -> str:
    return palette("light")[name]
