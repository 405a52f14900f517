"""SVG primitives. All text goes through `text`, which is what keeps a program's strings from becoming markup.

Nothing here can ask a browser how wide a string is, so values are set in a monospaced font and measured by counting.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from itertools import pairwise

Point = tuple[float, float]

FONT_SIZE = 13.0
SMALL = 11.0
_ADVANCE = 0.61  # of the font size: DejaVu Sans Mono and Menlo are 0.602, Consolas is narrower
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Picture:
    """SVG elements that fill the rectangle from the origin to (`width`, `height`)."""

    markup: str
    width: float
    height: float

    def at(self, x: float, y: float) -> str:
        """The elements, moved."""
        return f'<g transform="translate({x:g} {y:g})">{self.markup}</g>'


def static(name: str) -> str:
    """The text of one of the viewer's scripts or style sheets."""
    return (files("jvmlab.view") / "static" / name).read_text(encoding="utf-8")


def text_width(content: str, size: float = FONT_SIZE) -> float:
    """The most that `content` measures. East Asian characters and emoji are square."""
    if content.isascii():
        return len(content) * _ADVANCE * size
    return sum(1.05 if unicodedata.east_asian_width(c) in "WF" else _ADVANCE for c in content) * size


def shortened(content: str, room: float, size: float = FONT_SIZE) -> str:
    """`content`, cut with an ellipsis if it is wider than `room`."""
    if text_width(content, size) <= room + 0.01:
        return content
    kept = content[: max(0, int(room / (_ADVANCE * size)))]
    while kept and text_width(kept + "…", size) > room:
        kept = kept[:-1]
    return kept + "…"


def wrapped(content: str, room: float, size: float = FONT_SIZE) -> list[str]:
    """`content` as lines no wider than `room`, broken at spaces and between Chinese characters."""
    lines = [""]
    for word in re.findall(r"[^\s\u3000-\uffef]{1,40}[\s，。：；、）]*|.[\s，。：；、）]*", content):
        if lines[-1] and text_width((lines[-1] + word).rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def escaped(content: str) -> str:
    """`content` as XML character data."""
    return escape(_NOT_XML.sub("\ufffd", content), quote=False)


def text(x: float, y: float, content: str, style: str = "", *, room: float, size: float = FONT_SIZE) -> str:
    """Text centred on the height `y`. If wider than `room` it shrinks a little, then is cut and gets a tooltip."""
    if not content:
        return ""
    width = text_width(content, size)
    if width > room:
        size = max(int(size * room / width * 2) / 2, min(size, 10.0))
    shown = shortened(content, room, size)
    tooltip = "" if shown == content else f"<title>{escaped(content)}</title>"
    return (
        f'<text x="{x:g}" y="{y + size * 0.35:g}" font-size="{size:g}" class="{style}">{escaped(shown)}{tooltip}</text>'
    )


def rect(x: float, y: float, width: float, height: float, style: str, radius: float = 3) -> str:
    """A rounded rectangle."""
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" class="{style}"/>'


def group(style: str, markup: str, target: str | None = None) -> str:
    """A group. The viewer lights up all groups of one `target` when the pointer is over any of them."""
    link = f' data-target="{escape(target)}"' if target else ""
    return f'<g class="{style}"{link}>{markup}</g>'


def arrow(points: list[Point]) -> str:
    """A line with rounded corners through `points`, which ends horizontally: a dot at its start, a head at its end."""
    points = [points[0], *(b for a, b in pairwise(points) if a != b)]
    (x0, y0), (x1, y1) = points[0], points[-1]
    back = -7 if points[-2][0] < x1 else 7
    path = f"M{x0:g} {y0:g}"
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path += "L{:g} {:g}Q{:g} {:g} {:g} {:g}".format(*_towards(corner, before), *corner, *_towards(corner, after))
    return (
        f'<path d="{path}L{x1 + back / 2:g} {y1:g}" class="line"/><circle cx="{x0:g}" cy="{y0:g}" r="3" class="tip"/>'
        f'<path d="M{x1:g} {y1:g}l{back} -4v8z" class="tip"/>'
    )


def _towards(corner: Point, other: Point) -> Point:
    """Where the rounding of `corner` meets its horizontal or vertical edge to `other`."""
    x, y = (max(-6.0, min(6.0, (far - near) / 2)) + near for near, far in zip(corner, other, strict=True))
    return round(x, 1), round(y, 1)


@cache
def palette(theme: str) -> dict[str, str]:
    """The variables of theme.css, whose first block is the light theme and whose second overrides it for the dark."""
    light, dark = re.findall(r"\{(.*?)\}", static("theme.css"), re.DOTALL)
    return dict(re.findall(r"--([\w-]+):\s*([^;]+);", light + dark if theme == "dark" else light))


@cache
def _stylesheet(theme: str) -> str:
    """diagram.css with its variables filled in, because slide programs do not know CSS variables."""
    rules = re.sub(r"/\*.*?\*/", "", static("diagram.css"), flags=re.DOTALL)
    rules = re.sub(r"var\(--([\w-]+)\)", lambda name: palette(theme)[name[1]], rules)
    return " ".join(rules.replace(".jvm-diagram", f".jvm-figure-{theme}").split())


def document(picture: Picture, theme: str) -> str:
    """A standalone SVG file."""
    width, height = picture.width, picture.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="jvm-figure-{theme}" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}" xml:space="preserve"><style>{_stylesheet(theme)}</style>'
        f"{rect(0, 0, width, height, 'paper', 6)}{picture.markup}</svg>"
    )
