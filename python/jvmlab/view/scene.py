"""Turns snapshots into cards: decides what the diagram shows, and what it folds away.

Every read is bounded by the view's limits, so that a step with a million objects draws as fast as one with ten.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING

from jvmlab import JavaObject
from jvmlab.view import values
from jvmlab.view.cards import Card, Cell, Line, Link, Row, Strip
from jvmlab.view.drawing import FONT_SIZE, text_width, wrapped
from jvmlab.view.layout import Scene
from jvmlab.view.listings import constant_parts
from jvmlab.view.options import ViewOptions
from jvmlab.view.words import listed, say

if TYPE_CHECKING:
    from jvmlab import Frame, Frames, Locals, OperandStack, Slot, Step, Thread

_HUES = 6
_STRIP_WIDTH = 320
_TEXT_WIDTH = 200
_STACK_CELLS = 6  # spare capacity is drawn up to this height


class SceneBuilder:
    """Makes cards, and remembers the objects that they refer to, so that `heap` can draw those."""

    def __init__(self, options: ViewOptions) -> None:
        self._options = options
        self._referred: deque[JavaObject] = deque()
        self._uninitialized: set[int] = set()

    def step(self, step: Step) -> Scene:
        """The run-time data areas at `step`, as far as the chosen panes show them."""
        panes, scene = self._options.panes, Scene()
        if "callers" in panes:
            scene.stacks = self._threads(step)
        elif "frame" in panes:
            scene.stacks = [[self.frame(step.frame, f"frame {step.thread.id} {step.depth - 1}", current=True)]]
        elif "heap" in panes:
            self._threads(step)  # not drawn, but their slots are the heap's roots
        method_area = self._method_area(step)
        if "method_area" in panes:
            scene.method_area = method_area
        if "heap" in panes:
            scene.heap = [self._heading("heap"), *self.heap()]
        return scene

    def thread(self, thread: Thread, *, running: bool = False, limit: int | None = None) -> list[Card]:
        """A heading with the state of `thread`, then its frames."""
        rows: list[Row] = []
        if thread.holds:
            locks = listed(self._options.lang, [values.describe(lock) for lock in thread.holds[:3]])
            rows.append(Line(self._say("thread.holds", locks=locks)))
        if thread.waiting_for is not None:
            rows.append(Line(self._say("thread.waits", lock=values.describe(thread.waiting_for)), style="label alert"))
        state = self._say("thread.running" if running else f"thread.{thread.state}")
        title = self._say("thread" if thread.name else "thread.unnamed", name=thread.name, id=thread.id)
        style, pane = ("heading running", "frame") if running else ("heading", "callers")
        cards = [Card(f"thread {thread.id}", title, style, state, rows, pane)]
        return cards + self.frames(thread.frames, thread.id, running=running, limit=limit)

    def frames(self, frames: Frames, thread: int, *, running: bool = False, limit: int | None = None) -> list[Card]:
        """Frames from the top of the stack down. The middle of a deep stack is folded."""
        cards = []
        top = len(frames) - 1
        hidden = len(frames) - (limit or self._options.max_frames)
        for depth in [*range(top, hidden, -1), 0] if hidden > 1 else range(top, -1, -1):
            if depth == 0 and hidden > 1:
                cards.append(self._fold(f"frames {thread}", "frames", hidden, "callers"))
            cards.append(self.frame(frames[depth], f"frame {thread} {depth}", current=running and depth == top))
        return cards

    def frame(self, frame: Frame, key: str, *, current: bool) -> Card:
        """A frame, with its operand stack above its local variables. Only the current one shows its spare capacity."""
        method, back = frame.method, frame.return_address
        links = Line(
            self._say("frame.first") if back is None else self._say("frame.returns", pc=back),
            self._say("frame.pool")
            if current
            else self._say("frame.pool_of", name=values.type_name(method.class_name)),
            link=Link(f"class {method.class_name}", "pool") if current else None,
        )
        rows = [links, *self.stack_rows(frame.stack, spare=current), *self.local_rows(frame.locals)]
        style, pane = ("frame current", "frame") if current else ("frame", "callers")
        return Card(f"{key} {method.name}", values.member_name(method), style, f"pc {frame.pc}", rows, pane)

    def stack_rows(self, stack: OperandStack, *, spare: bool = True) -> list[Row]:
        """An operand stack, growing upward."""
        depth = self._say("frame.depth", depth=stack.depth, capacity=stack.capacity)
        rows: list[Row] = [Line(self._say("frame.stack"), depth, section=True)]
        if spare:
            free = range(min(stack.capacity, _STACK_CELLS), stack.depth, -1)
            rows += [Cell(f"stack {position - 1}", style="empty") for position in free]
        hidden = max(0, len(stack) - self._options.max_items)
        for position in reversed(range(hidden, len(stack))):
            rows.append(self.slot(stack[position], f"stack {position}"))
        return rows + self._more(hidden)

    def local_rows(self, slots: Locals) -> list[Row]:
        """The local variables, from slot 0."""
        rows: list[Row] = [Line(self._say("frame.locals"), section=True)] if len(slots) else []
        index = 0
        while index < min(len(slots), 2 * self._options.max_items):
            cell = self.slot(slots[index], f"local {index}")
            cell.index = " ".join(map(str, range(index, index + cell.span)))
            rows.append(cell)
            index += cell.span
        return rows + self._more(len(slots) - index)

    def slot(self, slot: Slot, key: str) -> Cell:
        """One value of a frame."""
        if slot.type == "top":
            return Cell(key, self._say("slot.unset"), style="empty")
        cell = Cell(key, values.slot_value(slot), name=slot.name or "", span=slot.width)
        cell.type = values.type_name(slot.declared_type or slot.type)
        if isinstance(slot.value, JavaObject):
            cell.link = self._link(slot.value)
            cell.value = self._reference(slot.value, named=True)
            if slot.type == "uninitialized":
                cell.type = self._say("slot.uninitialized")
                self._uninitialized.add(slot.value.id)
        if slot.stale:
            cell.name, cell.style = self._say("slot.stale"), "stale"
        return cell

    def heap(self, roots: Sequence[JavaObject] = ()) -> list[Card]:
        """The objects nearest to `roots` and to the cards made so far. The program's come first, the oldest on top."""
        self._referred += roots
        cards: dict[int, Card] = {}
        while self._referred and len(cards) < self._options.max_objects:
            obj = self._referred.popleft()
            if obj.id not in cards:
                cards[obj.id] = self._object(obj)
        # An object that another refers to follows it, so only the others may start a row.
        inner = {link.target for card in cards.values() for _, link in card.links() if link.target != card.key}
        # The sort is stable: the library's objects keep this order, in which the top of the stack moves no others.
        ids = list(reversed(cards))
        ids.sort(key=lambda id_: (cards[id_].key in inner, min(id_, values.FIRST_LIBRARY_ID)))
        ordered = [cards[id_] for id_ in ids]
        if any(obj.id not in cards for obj in self._referred):
            ordered.append(self._fold("objects", "objects", 0, "heap"))
        return ordered

    def _threads(self, step: Step) -> list[list[Card]]:
        current = step.thread.id
        threads = [thread for thread in step.threads if thread.depth]
        shown = sorted(threads, key=lambda thread: thread.id != current)[: self._options.max_frames + 2]
        # The running thread is built first, so that its objects are the last to be folded away.
        limit = max(2, self._options.max_frames // 2) if len(shown) > 3 else None
        built = {thread.id: self.thread(thread, running=thread.id == current, limit=limit) for thread in shown}
        stacks = [built[key] for key in sorted(built)]
        if len(shown) > 1:
            # Its way through the other stacks would cost more clarity than the dynamic link's arrow gives.
            next(row for row in built[current][1].rows if isinstance(row, Line)).link = None
            for heading, *_ in stacks:  # room for a line on locks, so that taking one moves no frame
                heading.rows = heading.rows or [Line("")]
        if len(threads) > len(shown):
            stacks[-1].append(self._fold("threads", "threads", len(threads) - len(shown), "callers"))
        return stacks

    def _object(self, obj: JavaObject) -> Card:
        style = f"object {_hue(obj)}" + (" uninitialized" if obj.id in self._uninitialized else "")
        card = Card(f"object {obj.id}", values.object_type(obj), style, values.number(obj), pane="heap")
        limit, element_type = self._options.max_items, values.element_type(obj)
        if (held := values.contents(obj, 6 * limit)) is not None:
            card.rows = [Line(line, style="contents", size=FONT_SIZE) for line in wrapped(held, _TEXT_WIDTH)]
        elif element_type is not None:
            card.rows = self._array_rows(obj, element_type)
        elif not obj.is_library:
            card.rows = self._field_rows(obj.field_slots)
        elif (elements := obj.elements(limit)) is not None:
            cells = [self._content(value, str(index), index=str(index)) for index, value in enumerate(elements[1])]
            card.rows = self._collection_rows(elements[0], cells)
        elif (entries := obj.entries(limit)) is not None:
            cells = [
                self._content(v, str(n), name=_inline(k) or values.describe(k)) for n, (k, v) in enumerate(entries[1])
            ]
            card.rows = self._collection_rows(entries[0], cells)
        elif message := values.exception_message(obj):
            card.rows = [Line(line, style="contents", size=FONT_SIZE) for line in wrapped(message, _TEXT_WIDTH)]
        else:  # An Optional or an atomic variable is all in its `value`; other fields of the library's are noise.
            card.rows = self._field_rows([slot for slot in obj.field_slots if slot.name == "value"])
        return card

    def _array_rows(self, array: JavaObject, element_type: str) -> list[Row]:
        flat = element_type in values.PRIMITIVE_TYPES
        size, elements = array.elements(self._options.max_items * (2 if flat else 1)) or (0, [])
        cells = [self._value(value, element_type, str(index), index=str(index)) for index, value in enumerate(elements)]
        rows: list[Row] = [*_strips(cells)] if flat else [*cells]
        return rows + self._more(size - len(cells))

    def _collection_rows(self, size: int, cells: list[Cell]) -> list[Row]:
        rows: list[Row] = [Line(self._say("object.size", size=size))]
        rows += cells if any(cell.link or cell.name for cell in cells) else _strips(cells)
        return rows + self._more(size - len(cells))

    def _field_rows(self, fields: Sequence[Slot]) -> list[Row]:
        shown = fields[: 2 * self._options.max_items]
        rows: list[Row] = []
        for slot in shown:
            owner, dot, name = (slot.name or "").rpartition(".")
            label = values.type_name(owner) + dot + name
            rows.append(self._value(slot.value, slot.declared_type, label, name=label))
        return rows + self._more(len(fields) - len(shown))

    def _method_area(self, step: Step) -> list[Card]:
        classes, own = step.classes, step.method.class_name
        # The frame's own class comes first, where the dynamic link reaches it; then those that have statics to show.
        names = sorted(classes, key=lambda name: (name != own, not classes[name].static_slots))
        cards = [self._heading("method_area")]
        for name in names[: self._options.max_frames + 2]:
            rows = self._pool_rows(step) if name == own else []
            if statics := classes[name].static_slots:
                rows += [Line(self._say("class.statics"), section=bool(rows)), *self._field_rows(statics)]
            state = classes[name].state
            note = "" if state == "initialized" else self._say(f"class.{state}")
            cards.append(Card(f"class {name}", values.type_name(name), "class", note, rows, "method_area"))
        if hidden := len(names) - (len(cards) - 1):
            cards.append(self._fold("classes", "classes", hidden, "method_area"))
        return cards

    def _pool_rows(self, step: Step) -> list[Row]:
        """Always three rows, so that the cards below stay in place."""
        named, title = step.instruction.constant, self._say("frame.pool")
        if named is None:
            return [Line(title), Line(self._say("pool.unused")), Line("")]
        entry = step.frame.constant_pool[named.index]
        state = "resolved" if entry.resolved else "symbolic"
        head = Line(f"{title} #{entry.index}", self._say(f"pool.{state}"), style=f"label {state}")
        return [head, *(Line(part, style="contents", size=12) for part in constant_parts(entry))]

    def _value(self, value: object, java_type: str | None, key: str, *, index: str = "", name: str = "") -> Cell:
        if isinstance(value, JavaObject):
            return Cell(key, self._reference(value, named=False), index, name, link=self._link(value))
        return Cell(key, values.describe(value, java_type), index, name)

    def _content(self, value: object, key: str, *, index: str = "", name: str = "") -> Cell:
        """An element of a collection: a string or a box is written in place, as the collection would print it."""
        held = _inline(value)
        return Cell(key, held, index, name) if held else self._value(value, None, key, index=index, name=name)

    def _reference(self, obj: JavaObject, *, named: bool) -> str:
        number = values.number(obj)
        if number and not (named and "heap" not in self._options.panes):
            return number
        return f"{number} {values.contents(obj, 9 if named else 5) or values.object_type(obj)}".strip()

    def _link(self, obj: JavaObject) -> Link:
        self._referred.append(obj)
        return Link(f"object {obj.id}", _hue(obj))

    def _more(self, count: int) -> list[Row]:
        return [Line("… " + self._say("fold.items", count=f"{count:,}"), style="label fold")] if count > 0 else []

    def _fold(self, key: str, what: str, count: int, pane: str) -> Card:
        return Card(key, "… " + self._say(f"fold.{what}", count=f"{count:,}"), "fold", pane=pane)

    def _heading(self, pane: str) -> Card:
        return Card(pane, self._say(f"pane.{pane}"), "heading", pane=pane)

    def _say(self, key: str, **fields: object) -> str:
        return say(self._options.lang, key, **fields)


def mark_changes(scene: Scene, before: Scene) -> None:
    """Highlight the values in `scene` that differ from `before`, and the objects that are new."""
    earlier = {card.key: {cell.key: (cell.value, cell.link) for cell in card.cells()} for card in before.cards()}
    for card in scene.cards():
        if card.key not in earlier and "current" not in card.style:
            # Under a fold, a card may have come into view without having changed.
            if card.style.startswith("object") and "objects" not in earlier:
                card.style += " changed"
            continue
        for cell in card.cells():
            if cell.style != "empty" and earlier.get(card.key, {}).get(cell.key) != (cell.value, cell.link):
                cell.style += " changed"


def _hue(obj: JavaObject) -> str:
    return f"hue{1 + (obj.id - 1) % _HUES}" if values.number(obj) else "hue0"


def _inline(value: object) -> str | None:
    return values.contents(value) if isinstance(value, JavaObject) else None


def _strips(cells: list[Cell]) -> list[Strip]:
    width = min(max([28, *(text_width(cell.value) + 10 for cell in cells)]), _STRIP_WIDTH / 2)
    count = min(10, int(_STRIP_WIDTH // width))
    return [Strip(cells[start : start + count], round(width)) for start in range(0, len(cells), count)]
