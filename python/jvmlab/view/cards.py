"""Cards, the boxes of the diagram: a frame, an object or a class is a title above rows.

This module knows their sizes and how to paint them. `scene` fills them in, and `layout` places them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from jvmlab.view.drawing import FONT_SIZE, SMALL, group, rect, text, text_width

TITLE = 26
HEADING = 16
ROW = 22
LINE = 17
PAD = 8


@dataclass(frozen=True)
class Link:
    """An arrow to the card with the key `target`."""

    target: str
    style: str


@dataclass
class Cell:
    """A box with one value: a slot, a field or an element. `key` identifies it within its card from step to step."""

    key: str
    value: str = ""
    index: str = ""
    name: str = ""
    type: str = ""
    span: int = 1
    style: str = ""
    link: Link | None = None

    @property
    def height(self) -> float:
        return ROW * self.span

    @property
    def box_width(self) -> float:
        return min(170, max(40, text_width(self.value) + 10 + (10 if self.link else 0)))

    @property
    def label_width(self) -> float:
        return min(130, text_width(self.index, SMALL) + text_width(self.name) + 6)

    def paint(self, y: float, width: float, box: float) -> str:
        left, middle = width - PAD - box, y + self.height / 2
        parts = [rect(left, y + 1, box, self.height - 2, "box")]
        x = float(PAD)
        if self.index:
            indices = self.index.split()
            room = max(11, *(text_width(index, SMALL) for index in indices))
            for row, index in enumerate(indices):
                parts.append(text(x, y + ROW * (row + 0.5), index, "muted", room=room, size=SMALL))
            x += room + 4
        room = left - 4 - x
        crowded = self.link and self.type and text_width(self.name) + text_width(self.type, 10) + 6 > room
        kind = "ref" if crowded else self.type
        name_room = min(text_width(self.name), max(room * 0.6, room - text_width(kind, 10) - 6 * bool(kind)))
        parts.append(text(x, middle, self.name, "name", room=name_room))
        parts.append(text(left - 5, middle, kind, "muted end", room=room - name_room - 5, size=SMALL))
        inner = box - (10 if self.link else 0)
        # A long or a double has room for a second line, so that no digit need be cut.
        half = len(self.value) // 2 if self.span == 2 and text_width(self.value, SMALL) > inner - 8 else 0
        for offset, part in ((-8, self.value[:half]), (8 if half else 0, self.value[half:])):
            parts.append(text(left + inner / 2, middle + offset, part, "value middle", room=inner - 8))
        style = f"cell {self.style} {self.link.style if self.link else ''}"
        return group(style, "".join(parts), self.link.target if self.link else None)


@dataclass
class Strip:
    """Neighbouring elements of an array, side by side above their indices."""

    cells: list[Cell]
    cell_width: float
    height = ROW + 13

    def paint(self, y: float) -> str:
        parts = []
        for position, cell in enumerate(self.cells):
            x, width = PAD + position * self.cell_width, self.cell_width
            markup = rect(x, y + 1, width - 2, ROW - 2, "box")
            markup += text(x + width / 2 - 1, y + ROW / 2, cell.value, "value middle", room=width - 6)
            markup += text(x + width / 2 - 1, y + ROW + 5, cell.index, "muted middle", room=width, size=10)
            parts.append(group(f"cell {cell.style}", markup))
        return "".join(parts)


@dataclass
class Line:
    """A line of text, with an optional part set against the right edge."""

    left: str
    right: str = ""
    style: str = "label"
    size: float = SMALL
    link: Link | None = None
    section: bool = False  # opens a section of the card, beneath a rule

    @property
    def height(self) -> float:
        return LINE + 3 * self.section

    @property
    def width(self) -> float:
        return text_width(self.left + self.right, self.size) + 8 * bool(self.right) + 2 * PAD

    def paint(self, y: float, width: float) -> str:
        edge = width - PAD - (14 if self.link else 0)
        rule = f'<path d="M1 {y + 2:g}H{width - 1:g}" class="rule"/>' if self.section else ""
        return group(self.style, rule + _ends(self.left, self.right, y + self.height - LINE / 2, edge, self.size))


Row = Cell | Strip | Line


@dataclass
class Card:
    """A titled box. One with the style `heading` is only its text, and one with `fold` stands for cards left out."""

    key: str
    title: str
    style: str
    note: str = ""
    rows: list[Row] = field(default_factory=list)
    pane: str = ""
    width: float = 0
    box: float = 0
    x: float = 0
    y: float = 0

    @property
    def height(self) -> float:
        if "heading" in self.style:
            return HEADING + sum(row.height for row in self.rows)
        return TITLE + (sum(row.height for row in self.rows) + 8 if self.rows else 0)

    def cells(self) -> Iterator[Cell]:
        """Every value on the card."""
        for row in self.rows:
            if isinstance(row, Strip):
                yield from row.cells
            elif isinstance(row, Cell):
                yield row

    def links(self) -> Iterator[tuple[float, Link]]:
        """Each arrow that leaves the card, with its distance from the top."""
        for y, row in self._placed_rows():
            if not isinstance(row, Strip) and row.link:
                yield y + row.height / 2, row.link

    def fit(self, widest: float) -> None:
        """Take the width that the contents need, up to `widest`."""
        cells = [row for row in self.rows if isinstance(row, Cell)]
        box = max((cell.box_width for cell in cells), default=0)
        labels = max((cell.label_width for cell in cells), default=0)
        needs = [text_width(self.title) + text_width(self.note, SMALL) + 8 * bool(self.note), labels + box]
        needs += [len(row.cells) * row.cell_width for row in self.rows if isinstance(row, Strip)]
        needs += [row.width - 2 * PAD for row in self.rows if isinstance(row, Line)]
        self.width = math.ceil(min(widest, max(needs) + 2 * PAD))
        self.box = math.floor(max(self.width - 2 * PAD - labels, min(box, self.width * 0.5)))

    def paint(self) -> str:
        """The card, at its place."""
        if "heading" in self.style:
            parts = [group("title", _ends(self.title, self.note, 9, self.width - PAD, FONT_SIZE))]
        else:
            parts = [rect(0, 0, self.width, self.height, "body", 6)]
            if self.rows:
                parts.append(f'<path d="M0 {TITLE}V6q0-6 6-6H{self.width - 6:g}q6 0 6 6V{TITLE}z" class="band"/>')
            else:
                parts.append(rect(0, 0, self.width, TITLE, "band", 6))
            parts.append(group("title", _ends(self.title, self.note, TITLE / 2, self.width - PAD, FONT_SIZE)))
            parts.append(rect(0, 0, self.width, self.height, "edge", 6))
        for y, row in self._placed_rows():
            if isinstance(row, Cell):
                parts.append(row.paint(y, self.width, self.box))
            else:
                parts.append(row.paint(y) if isinstance(row, Strip) else row.paint(y, self.width))
        moved = f'<g transform="translate({self.x:g} {self.y:g})">{"".join(parts)}</g>'
        return group(f"card {self.style} in-{self.pane}", moved, self.key if self.pane == "heap" else None)

    def _placed_rows(self) -> Iterator[tuple[float, Row]]:
        y: float = HEADING if "heading" in self.style else TITLE + 3
        for row in self.rows:
            yield y, row
            y += row.height


def _ends(left: str, right: str, y: float, edge: float, size: float) -> str:
    """Two texts on one line, against its two ends."""
    right_room = min(text_width(right, SMALL), max((edge - PAD) / 2, edge - PAD - text_width(left, size) - 6))
    return text(PAD, y, left, "first", room=edge - PAD - right_room - 6 * bool(right), size=size) + text(
        edge, y, right, "second end", room=right_room, size=SMALL
    )
