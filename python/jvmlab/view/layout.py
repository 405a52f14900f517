"""Places a scene's cards in columns, and routes its arrows so that none crosses a card.

From left to right come the threads' stacks, the heap and the method area. An arrow runs vertically only in the gutters
between columns, and crosses a column only through a gap between two of its cards.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from jvmlab.view.cards import PAD, TITLE, Card, Link
from jvmlab.view.drawing import Picture, Point, arrow, group

WIDTH = 900
MARGIN = 10
GAP = 14
HEAP_GUTTER = 28
CLASS_WIDTH = 196
WIDE = 150
# By the number of stacks side by side: the width of a frame, of its value boxes, and of the gutter after it.
STACK_SIZES = {1: (296, 112, 44), 2: (250, 100, 28), 3: (226, 84, 24)}


@dataclass
class Scene:
    """What a diagram shows. Each stack, the heap and the method area are lists of cards, their headings first."""

    stacks: list[list[Card]] = field(default_factory=list)
    heap: list[Card] = field(default_factory=list)
    method_area: list[Card] = field(default_factory=list)

    def cards(self) -> list[Card]:
        """Every card."""
        return [card for cards in (*self.stacks, self.heap, self.method_area) for card in cards]


@dataclass
class _Column:
    gutter: float  # the one on its right
    cards: list[Card] = field(default_factory=list)
    x: float = 0
    width: float = 0

    @property
    def bottom(self) -> float:
        return self.cards[-1].y + self.cards[-1].height if self.cards else MARGIN - GAP

    def add(self, card: Card, no_higher_than: float = 0) -> None:
        card.y = max(self.bottom + GAP, no_higher_than)
        self.cards.append(card)
        self.width = max(self.width, card.width)

    def crossing(self, y: float) -> float:
        """The height nearest to `y` at which an arrow can pass through."""
        if not self.cards:
            return y
        gaps = [(above.y + above.height, below.y) for above, below in pairwise(self.cards)]
        gaps.append((self.bottom, float("inf")))
        if "heading" not in self.cards[0].style:
            gaps.append((MARGIN, self.cards[0].y))
        margins = [(top, bottom, min(GAP, bottom - top) / 2) for top, bottom in gaps]
        return min((min(max(y, top + m), bottom - m) for top, bottom, m in margins), key=lambda free: abs(free - y))


def draw(scene: Scene, width: float = 0) -> Picture:
    """The diagram of `scene`. Given a `width`, the method area keeps to its right edge, so that it stays in place."""
    columns = _stack_columns(scene.stacks)
    crowded = len(columns) > 1
    used = sum(column.width + column.gutter for column in columns) + 2 * MARGIN
    beside = bool(scene.method_area) and not (crowded and scene.heap)
    if scene.heap:
        room = WIDTH - used - (CLASS_WIDTH + HEAP_GUTTER if beside else 0)
        columns += _heap_columns(scene.heap, room, most=1 if crowded else 6)
    if beside:
        columns.append(_Column(HEAP_GUTTER))
    for card in scene.method_area:
        card.width, card.box = CLASS_WIDTH, 84
        home = columns[-1]
        home.add(card, home.bottom + 2 * GAP if home.cards and "heading" in card.style else 0)

    x = float(MARGIN)
    for column in columns:
        if beside and scene.heap and column is columns[-1]:
            x = max(x, width - MARGIN - CLASS_WIDTH)
        column.x = x
        for card in column.cards:
            card.x = x
        x += column.width + column.gutter
    arrows, right = _arrows(columns)
    right = max([right, *(card.x + card.width for card in scene.cards())])
    bottom = max((column.bottom for column in columns), default=0)
    markup = "".join(card.paint() for card in scene.cards()) + arrows
    return Picture(markup, max(width, right + MARGIN), bottom + GAP + 2)


def _stack_columns(stacks: list[list[Card]]) -> list[_Column]:
    if not stacks:
        return [_Column(12)]  # only a gutter, for the arrows that enter the next column from the left
    count = min(len(stacks), max(STACK_SIZES))
    width, box, gutter = STACK_SIZES[count]
    columns = [_Column(gutter) for _ in range(count)]
    for position, stack in enumerate(stacks):
        for card in stack:
            card.width, card.box = width, box
            columns[position % count].add(card)
    return columns


def _heap_columns(cards: list[Card], room: float, most: int) -> list[_Column]:
    """As many columns as fit. An object stands right of the first that refers to it, or else starts a new row."""
    for card in cards:
        card.fit(max(room, 250))
    linked = {key for card in cards for _, link in card.links() for key in (card.key, link.target)}
    wide = {card.key: card for card in cards[1:] if card.width > WIDE and card.key not in linked}
    for count in range(most, 0, -1):
        columns = [c for c in _place_objects([card for card in cards if card.key not in wide], count) if c.cards]
        width = sum(column.width + column.gutter for column in columns) - HEAP_GUTTER
        if width <= room + 60:
            break
    # A wide card that stands alone, such as an array of numbers, would widen a whole column. It goes beneath them all.
    first_width, top = columns[0].width, max(column.bottom for column in columns) + 10
    for card in wide.values():
        columns[0].add(card, top)
    columns[0].width = first_width
    columns[-1].width += max([0, *(card.width - width for card in wide.values())])
    return columns


def _place_objects(cards: list[Card], count: int) -> list[_Column]:
    columns = [_Column(HEAP_GUTTER) for _ in range(count)]
    unplaced = {card.key: card for card in cards}
    for root in cards:
        pending = [(root.key, 0, 0.0)]
        while pending:
            key, position, top = pending.pop()
            card = unplaced.pop(key, None)
            if card is None:
                continue
            columns[position].add(card, top)
            wraps = position + 1 == count
            place = (0, card.y + card.height + GAP) if wraps else (position + 1, card.y)
            pending += [(link.target, *place) for _, link in reversed(list(card.links()))]
    return columns


@dataclass
class _Route:
    """An arrow that changes from `heights[i]` to `heights[i + 1]` in `gutters[i]`. Gutter n is right of column n."""

    link: Link
    style: str
    start: float
    end: float
    gutters: list[int]
    heights: list[float]


def _routes(columns: list[_Column]) -> list[_Route]:
    homes = {card.key: (position, card) for position, column in enumerate(columns) for card in column.cards}
    crossings: dict[float, list[str]] = defaultdict(list)
    routes = []
    for source, card in homes.values():
        for offset, link in card.links():
            if link.target not in homes:
                continue
            position, target = homes[link.target]
            leftward = card.pane == "method_area" and position < source
            overhangs = [other.y for other in columns[position].cards if other.width > columns[position].width]
            beneath = bool(overhangs) and target.y >= overhangs[0]
            from_right = (leftward or position == source) and not beneath
            first, last = source - leftward, position if from_right else position - 1
            gutters = list(range(first, last + 1) if first <= last else range(first, last - 1, -1))
            heights = [card.y + offset]
            goal = _entry(target, columns[position if from_right else position - 1])
            # A list that wraps passes just above its next row, and so reads like lines of text.
            aim = (overhangs[0] if beneath else target.y) - GAP / 2 if first > last and not from_right else goal
            for crossed in map(max, pairwise(gutters)):
                # The dynamic link passes above the heap, apart from the references.
                y = MARGIN / 2 if link.style == "pool" else columns[crossed].crossing(aim)
                sharers = crossings[y]
                if link.target not in sharers:
                    sharers.append(link.target)
                heights.append(y + (0, 3, -3)[sharers.index(link.target) % 3])
            start = card.x if leftward else card.x + card.width - PAD - 7
            end = target.x + target.width if from_right else target.x
            style = f"{link.style} in-{card.pane} in-{target.pane}"
            if card.pane == "callers" and columns[source + 1].cards[0].pane in ("frame", "callers"):
                style += " faint"  # it has to find its way through another thread's stack
            routes.append(_Route(link, style, start, end, gutters, [*heights, goal]))
    return routes


def _entry(target: Card, beside: _Column) -> float:
    """The height at which arrows meet `target`: clear of the other arrows that leave `beside`, or they would merge."""
    others = [card.y + y for card in beside.cards for y, link in card.links() if link.target != target.key]
    choices = [target.y + TITLE / 2 + shift for shift in (0, -6, 6)]
    return max(choices, key=lambda y: min([5, *(abs(y - other) for other in others)]))


def _lanes(routes: list[_Route], columns: list[_Column]) -> dict[tuple[int, str], float]:
    """The x of each target's lane in each gutter. Arrows to one target merge; others share a lane only if apart."""
    spans: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for route in routes:
        for gutter, heights in zip(route.gutters, pairwise(route.heights), strict=True):
            spans[gutter][route.link.target] += heights
    places = {}
    for gutter, targets in spans.items():
        ends: list[float] = []
        lanes = {}
        for target, ys in sorted(targets.items(), key=lambda item: min(item[1])):
            lane = lanes[target] = next((n for n, end in enumerate(ends) if end + 6 < min(ys)), len(ends))
            ends[lane : lane + 1] = [max(ys)]
        column = columns[gutter]
        for target, lane in lanes.items():
            share = (lane + 0.5) / len(ends)
            places[gutter, target] = round(column.x + column.width + 4 + (column.gutter - 12) * (1 - share), 1)
    return places


def _arrows(columns: list[_Column]) -> tuple[str, float]:
    """The arrows' markup, and how far right they reach."""
    routes = _routes(columns)
    lanes = _lanes(routes, columns)
    parts = []
    for route in routes:
        points: list[Point] = [(route.start, route.heights[0])]
        for gutter, (before, after) in zip(route.gutters, pairwise(route.heights), strict=True):
            x = lanes[gutter, route.link.target]
            if route.link.style == "pool" and gutter == route.gutters[-1]:
                x = max(x, route.end - 12)
            points += [(x, before), (x, after)]
        points.append((route.end, route.heights[-1]))
        parts.append(group(f"arrow {route.style}", arrow(points), route.link.target))
    return "".join(parts), max(lanes.values(), default=0)
