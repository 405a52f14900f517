"""The inspector's tree: every item of a class file, with the bytes that it takes and what they mean."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from jvmlab.errors import LoadError
from jvmlab.inspector import graph

if TYPE_CHECKING:
    from jvmlab import Attribute, ClassFile, Constant, Field, Members, Method

# A saved notebook holds the whole tree, so past these budgets an item only says how to see the rest.
_GRAPH_BYTES = 12_000
_TEXT = 4_000_000
_LONGEST_LABEL = 300


class _Item(TypedDict):
    label: str
    note: str
    span: tuple[int, int]
    text: str


class Item(_Item, total=False):
    """A node of the tree. In `text`, `#7` is a link to the item whose `label` is that."""

    children: list[Item]
    graph: str


def clipped(text: str, length: int = _LONGEST_LABEL) -> str:
    """`text`, cut with an ellipsis if it is longer than `length`."""
    return text if len(text) <= length else text[:length] + "…"


def items(file: ClassFile) -> list[Item]:
    """The parts of the file, in its own order."""
    return _Builder(file).parts()


def _item(label: str, note: object, span: range, text: str, children: list[Item] | None = None) -> Item:
    item = Item(label=clipped(label), note=clipped(str(note)), span=(span.start, span.stop), text=text)
    if children:
        item["children"] = children
    return item


class _Builder:
    def __init__(self, file: ClassFile) -> None:
        self._file = file
        self._bytes = file.bytes
        self._pool = file.constant_pool
        self._graph_bytes = _GRAPH_BYTES
        self._text = _TEXT

    def parts(self) -> list[Item]:
        file, (major, minor) = self._file, self._file.version
        header = [
            _item("magic", "0xCAFEBABE", range(4), "Every class file starts with these four bytes."),
            _item("minor_version", minor, range(4, 6), f"minor_version: {minor}"),
            _item("major_version", major, range(6, 8), f"major_version: {major}\n\nThat of Java {_release(major)}."),
        ]
        pool = self._table("Constant pool", 8, [self._constant(constant) for constant in self._pool])
        at = pool["span"][1]
        identity = [self._flags(at, file.flags), self._link("this_class", at + 2), self._link("super_class", at + 4)]
        names = [self._link("interface", at + 8 + 2 * number) for number in range(len(file.interfaces))]
        interfaces = self._table("Interfaces", at + 6, names)
        fields = self._table("Fields", interfaces["span"][1], [self._member(field) for field in file.fields])
        methods = self._table("Methods", fields["span"][1], [self._method(method) for method in file.methods])
        return [
            _item("Header", f"version {major}.{minor}", range(8), _summary(header), header),
            pool,
            _item("Class", file.name, range(at, at + 6), _summary(identity), identity),
            interfaces,
            fields,
            methods,
            self._table("Attributes", methods["span"][1], self._attributes(file.attributes)),
        ]

    def _u2(self, at: int) -> int:
        return int.from_bytes(self._bytes[at : at + 2], "big")

    def _table(self, label: str, at: int, rows: list[Item]) -> Item:
        """A count in two bytes, and the rows after it."""
        span = range(at, rows[-1]["span"][1] if rows else at + 2)
        return _item(label, len(rows), span, self._spend(_summary(rows)) or "There are none.", rows)

    def _flags(self, at: int, flags: frozenset[str]) -> Item:
        bits, names = f"0x{self._u2(at):04X}", " ".join(sorted(flags))
        return _item("access_flags", f"{bits} {names}", range(at, at + 2), f"access_flags: {bits} {names}")

    def _link(self, label: str, at: int) -> Item:
        """Two bytes that are an index into the constant pool."""
        index = self._u2(at)
        target = f"#{index}  // {clipped(str(self._pool[index]))}" if index else "none"
        return _item(label, target, range(at, at + 2), f"{label}: {target}")

    def _constant(self, constant: Constant) -> Item:
        shown = self._spend(str(constant)) if self._text > 0 else "…"
        text = "\n".join([f"{constant.kind}  // {shown}", *self._references(constant, 1)])
        return _item(f"#{constant.index}", f"{constant.kind}  // {shown}", constant.span, text)

    def _references(self, constant: Constant, depth: int) -> list[str]:
        """The entries that `constant` is made of, and theirs in turn."""
        lines = []
        for part in map(self._pool.__getitem__, constant.references if self._text > 0 else ()):
            lines.append(f"{'    ' * depth}#{part.index} {part.kind}  // {self._spend(str(part))}")
            lines += self._references(part, depth + 1)
        return lines

    def _member(self, member: Field | Method) -> Item:
        at = member.span.start
        parts = [self._flags(at, member.flags), self._link("name", at + 2), self._link("descriptor", at + 4)]
        text = f"{clipped(member.declaration)}\n\n{_summary(parts)}"
        return _item(member.name, member.descriptor, member.span, text, parts + self._attributes(member.attributes))

    def _method(self, method: Method) -> Item:
        item = self._member(method)
        if "Code" in method.attributes:
            size = len(method.attributes["Code"].bytes)
            if size <= self._graph_bytes:
                self._graph_bytes -= size
                item["graph"] = graph.html(method)
            else:
                item["text"] += "\n\nThis class is large. Show the method in a cell of its own to see its graph."
        return item

    def _attributes(self, attributes: Members[Attribute]) -> list[Item]:
        return [
            _item(
                each.name,
                f"{len(each.bytes):,} bytes",
                each.span,
                self._decoded(each),
                self._attributes(each.attributes),
            )
            for each in attributes
        ]

    def _decoded(self, attribute: Attribute) -> str:
        try:
            return self._spend(str(attribute)) if self._text > 0 else "This class is large; javap() has this text."
        except LoadError as error:
            self._text = 0
            return str(error)

    def _spend(self, text: str) -> str:
        kept = clipped(text, max(self._text, _LONGEST_LABEL))
        self._text -= len(kept)
        return kept


def _summary(rows: list[Item]) -> str:
    width = min(max((len(row["label"]) for row in rows), default=0), 24)
    return "\n".join(f"{row['label']:{width}}  {row['note']}" for row in rows)


def _release(major: int) -> str:
    return str(major - 44) if major >= 49 else f"1.{major - 44}"
