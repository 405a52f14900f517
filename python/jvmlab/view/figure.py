"""A step as a standalone SVG figure: its code, its explanation and its diagram, from the same model as the viewer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from jvmlab.view.drawing import FONT_SIZE, Picture, document, escaped, rect, shortened, text, text_width, wrapped
from jvmlab.view.layout import MARGIN, WIDTH
from jvmlab.view.listings import Tokens
from jvmlab.view.model import Model, notices
from jvmlab.view.options import ViewOptions
from jvmlab.view.words import say

if TYPE_CHECKING:
    from jvmlab import Step, Trace

MOST_SLIDES = 500
_CODE_ROWS = 7
_CODE_SIZE = 12
_LEADING = 18
_OUTPUT_ROWS = 4


def step_figure(step: Step, options: ViewOptions, warnings: Sequence[str] = ()) -> str:
    """The SVG file of one step."""
    return document(_picture(step, options, warnings), options.theme)


def save_slides(trace: Trace, folder: Path, steps: Iterable[int] | None, options: ViewOptions) -> list[Path]:
    """One file for each step, all of one size, so that nothing jumps from slide to slide."""
    indices = list(islice(range(len(trace)) if steps is None else steps, MOST_SLIDES + 1))
    if len(indices) > MOST_SLIDES:
        raise ValueError(f"at most {MOST_SLIDES} slides are saved at once: choose fewer with steps=")
    said = notices(trace, options.lang)
    pictures = {step.index: _picture(step, options, said) for step in map(trace.__getitem__, indices)}
    width = max((picture.width for picture in pictures.values()), default=0)
    height = max((picture.height for picture in pictures.values()), default=0)
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for index, picture in pictures.items():
        paths.append(folder / f"step-{index:0{len(str(len(trace)))}}.svg")
        paths[-1].write_text(document(Picture(picture.markup, width, height), options.theme), encoding="utf-8")
    return paths


def _picture(step: Step, options: ViewOptions, warnings: Sequence[str]) -> Picture:
    bundle = Model().bundle([step], options)
    state, panes = bundle["states"][0], options.panes
    diagram = Picture(**state["diagram"])
    listings: list[tuple[str, list[tuple[int, Tokens]], int | None]] = []
    if "source" in panes and state["source"]:
        source = bundle["sources"][state["source"]]
        listings.append((source["title"], list(enumerate(source["lines"], 1)), state["line"]))
    if "bytecode" in panes:
        method = bundle["methods"][state["method"]]
        listings.append((method["title"], [(row["pc"], row["tokens"]) for row in method["rows"]], state["pc"]))
    least = WIDTH if len(listings) == 2 else WIDTH / 2 if listings or state["explanation"] or warnings else 0
    width = max(diagram.width, least)
    room = width - 2 * MARGIN

    parts = [_paragraph(wrapped(warning, room), "prose number", room) for warning in warnings]
    if listings:
        share = (room + MARGIN) / len(listings)
        panels = [_code(*listing, share - MARGIN) for listing in listings]
        markup = "".join(panel.at(MARGIN + n * share, MARGIN) for n, panel in enumerate(panels))
        parts.append(Picture(markup, width, panels[0].height + MARGIN))
    if state["explanation"]:
        caption = f"{say(options.lang, 'caption', index=f'{step.index:,}')} · {state['explanation']}"
        lines = wrapped(caption, room)
        parts.append(_paragraph(lines + [""] * (2 - len(lines)), "prose", room))
    parts.append(diagram)
    if "output" in panes and state["output"]:
        lines = state["output"].expandtabs().splitlines()[-_OUTPUT_ROWS:]
        parts.append(_paragraph([say(options.lang, "pane.output")], "prose muted", room))
        parts.append(_paragraph([*lines, ""], "", room, top=0))

    y, placed = 0.0, []
    for part in parts:
        placed.append(part.at(0, y))
        y += part.height
    return Picture("".join(placed), width, y)


def _paragraph(lines: list[str], style: str, room: float, top: float = 8) -> Picture:
    markup = "".join(text(MARGIN, top + _LEADING * (n + 0.5), line, style, room=room) for n, line in enumerate(lines))
    return Picture(markup, room, 1.5 * top + _LEADING * len(lines))


def _code(title: str, rows: list[tuple[int, Tokens]], marked: int | None, width: float) -> Picture:
    """The rows around the marked one, without the indentation that they all share."""
    here = next((n for n, (label, _) in enumerate(rows) if label == marked), 0)
    start = max(0, min(here - _CODE_ROWS // 2, len(rows) - _CODE_ROWS))
    rows = rows[start : start + _CODE_ROWS]
    plain = ["".join(content for _, content in tokens) for _, tokens in rows]
    indent = min((len(line) - len(line.lstrip()) for line in plain if line.strip()), default=0)
    height = 30 + _CODE_ROWS * _LEADING
    parts = [rect(0, 0, width, height, "body", 6), text(8, 13, title, "muted", room=width - 16, size=FONT_SIZE - 1)]
    for n, (label, tokens) in enumerate(rows):
        y = 26 + n * _LEADING
        if label == marked:
            parts.append(rect(2, y, width - 4, _LEADING, "here"))
        parts.append(text(32, y + _LEADING / 2, str(label), "muted end", room=30, size=_CODE_SIZE - 1))
        spans = _spans(tokens, indent, width - 46)
        parts.append(f'<text x="40" y="{y + 13}" font-size="{_CODE_SIZE}">{spans}</text>')
    return Picture("".join(parts), width, height)


def _spans(tokens: Tokens, skip: int, room: float) -> str:
    spans = []
    for style, whole in tokens:
        content, skip = whole[skip:], max(0, skip - len(whole))
        shown = shortened(content, room, _CODE_SIZE)
        spans.append(f'<tspan class="{style}">{escaped(shown)}</tspan>')
        if shown != content:
            break
        room -= text_width(content, _CODE_SIZE)
    return "".join(spans)
