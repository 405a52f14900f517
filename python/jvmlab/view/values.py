"""How values, types and members are spelt for people: short, and as in Java source."""

from __future__ import annotations

import math
import re
import struct
from typing import TYPE_CHECKING

from jvmlab import JavaObject

if TYPE_CHECKING:
    from jvmlab import MemberRef, Method, Slot

TEXT_LIMIT = 24
FIRST_LIBRARY_ID = 1 << 31

_PRIMITIVES = {name[0].upper(): name for name in ("byte", "char", "short", "int", "float", "double", "void")}
_PRIMITIVES |= {"Z": "boolean", "J": "long"}
PRIMITIVE_TYPES = frozenset(_PRIMITIVES.values())
_BOXES = {f"java.lang.{box}": box.lower() for box in ("Boolean", "Byte", "Short", "Long", "Float", "Double")}
_BOXES |= {"java.lang.Integer": "int", "java.lang.Character": "char"}
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_DESCRIPTOR = re.compile(r"(\[*)(?:L([^;]*);|([A-Z]))")


def type_name(name: str) -> str:
    """A class or array type without its package or enclosing class: `Entry[]` for `[Ljava.util.Map$Entry;`."""
    if name.startswith("["):
        return descriptor_types(name)[0]
    # A hidden class, such as a lambda's, has an address after its name.
    return re.sub(r"^.+\$(?=[^\W\d])", "", re.split(r"[./]", re.sub(r"[./]0x[0-9a-f]+$", "", name))[-1])


def descriptor_types(descriptor: str) -> list[str]:
    """The types in a descriptor, in order: a method's return type comes last."""
    return [
        (_PRIMITIVES[letter] if letter else type_name(name)) + "[]" * len(brackets)
        for brackets, name, letter in _DESCRIPTOR.findall(descriptor)
    ]


def member_name(member: MemberRef | Method) -> str:
    """`Class.name`."""
    return f"{type_name(member.class_name)}.{member.name}"


def parameters(descriptor: str) -> str:
    """`(int, String)` for a method's descriptor, and nothing for a field's."""
    return f"({', '.join(descriptor_types(descriptor)[:-1])})" if descriptor.startswith("(") else ""


def signature(member: MemberRef | Method) -> str:
    """`Class.name(int, String)`, which tells overloads apart."""
    return member_name(member) + parameters(member.descriptor)


def quoted(content: str, quote: str = '"', limit: int = TEXT_LIMIT) -> str:
    """A Java literal, cut after `limit` characters."""

    def spelt(c: str) -> str:
        if c == quote:
            return "\\" + c
        return _ESCAPES.get(c) or (c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}")

    return quote + "".join(map(spelt, content[:limit])) + ("…" if len(content) > limit else "") + quote


def primitive(value: object, java_type: str | None = None) -> str:
    """A number, or the `boolean` or `char` that it stands for."""
    if java_type == "boolean" or isinstance(value, bool):
        return "true" if value else "false"
    if java_type == "char" and isinstance(value, int):
        return quoted(chr(value & 0xFFFF), "'")
    if isinstance(value, str):
        return quoted(value, "'" if java_type == "char" else '"')
    if not isinstance(value, float):
        return str(value)
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if java_type == "float":
        # Python holds it widened to a double, where 0.1f reads 0.10000000149011612.
        candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        bits = struct.pack("f", value)
        value = next(short for short in candidates if abs(short) <= 3.4028235e38 and struct.pack("f", short) == bits)
    return repr(value)


def number(obj: JavaObject) -> str:
    """`#3`, or nothing for an object that the library allocated."""
    return f"#{obj.id}" if obj.id < FIRST_LIBRARY_ID else ""


def element_type(obj: JavaObject) -> str | None:
    """The type of an array's elements, or `None` if `obj` is no array."""
    name = type_name(obj.class_name)
    return name[:-2] if name.endswith("[]") else None


def object_type(obj: JavaObject) -> str:
    """The class of `obj`, with an array's length in it: `int[3][]`. A `Class` reads as its literal."""
    if obj.mirrored is not None:
        return f"{type_name(obj.mirrored)}.class"
    name = type_name(obj.class_name)
    return name.replace("[]", f"[{len(obj)}]", 1) if name.endswith("[]") else name


def contents(obj: JavaObject, limit: int = TEXT_LIMIT) -> str | None:
    """What a string or a box holds, or `None` for any other object."""
    if obj.class_name in _BOXES:
        return primitive(obj["value"], _BOXES[obj.class_name])
    text = obj.text(limit + 1)
    return None if text is None else quoted(text, limit=limit)


def exception_message(obj: JavaObject) -> str | None:
    """The message that a `Throwable` holds, if `obj` is one and has one."""
    message = obj.fields.get("detailMessage")
    return contents(message, 4 * TEXT_LIMIT) if isinstance(message, JavaObject) else None


def describe(value: object, java_type: str | None = None) -> str:
    """A value in a sentence: `10`, `null`, `"hello"`, `Node #3`."""
    if value is None:
        return "null"
    if not isinstance(value, JavaObject):
        return primitive(value, java_type)
    held = contents(value)
    if held is not None and value.class_name == "java.lang.String":
        return held
    return " ".join(filter(None, (object_type(value), number(value), held)))


def describe_exception(exception: JavaObject) -> str:
    """`ArithmeticException "/ by zero"`."""
    return " ".join(filter(None, (describe(exception), exception_message(exception))))


def slot_value(slot: Slot) -> str:
    """The value of a slot. A `boolean` or `char` variable holds an int, so both readings are given."""
    if slot.type == "int" and slot.declared_type in ("boolean", "char"):
        return f"{slot.value} ({primitive(slot.value, slot.declared_type)})"
    return f"pc {slot.value}" if slot.type == "returnAddress" else describe(slot.value, slot.type)


def byte_size(count: int) -> str:
    """`24 B`, `1.5 KiB`, `64.0 MiB`."""
    for unit, size in (("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return f"{count} B"
