"""Source text and bytecode as lines of styled tokens, which the viewer, figures and displays all show."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, TypedDict

from pygments.lexers.jvm import JasminLexer, JavaLexer
from pygments.token import Comment, Keyword, Number, String

from jvmlab import MemberRef
from jvmlab.view import values

if TYPE_CHECKING:
    from jvmlab import Constant, Instruction, Method

Tokens = list[tuple[str, str]]

_STYLES = ((Comment, "comment"), (Keyword, "keyword"), (String, "string"), (Number, "number"))
# The lexers take quadratic time on some long texts, which are therefore left plain.
_MOST_COLOURED = 50_000
_LONGEST_COLOURED_LINE = 500


class Source(TypedDict):
    """A source file."""

    title: str
    lines: list[Tokens]


class BytecodeRow(TypedDict):
    """An instruction."""

    pc: int
    line: int | None
    tokens: Tokens


class Bytecode(TypedDict):
    """A method's code."""

    title: str
    limits: str
    rows: list[BytecodeRow]


@lru_cache(maxsize=16)
def source(name: str, text: str) -> Source:
    """`text`, split where Java ends a line."""
    plain = [line.expandtabs(4) for line in re.split(r"\r\n|\r|\n", text.rstrip())]
    if len(text) > _MOST_COLOURED or max(map(len, plain)) > _LONGEST_COLOURED_LINE:
        return {"title": name, "lines": [[("", line)] for line in plain]}
    lexer = (JavaLexer if name.endswith(".java") else JasminLexer)(stripnl=False)
    lines: list[Tokens] = [[]]
    for token, content in lexer.get_tokens("\n".join(plain)):
        style = next((style for kind, style in _STYLES if kind in token.split()), "")
        for position, part in enumerate(content.split("\n")):
            if position:
                lines.append([])
            if part:
                lines[-1].append((style, part))
    return {"title": name, "lines": lines[: len(plain)]}


def bytecode(method: Method) -> Bytecode:
    """The instructions of `method`, with constants spelt as in Java."""
    limits = f"max_stack {method.max_stack} · max_locals {method.max_locals}"
    rows: list[BytecodeRow] = [{"pc": i.pc, "line": i.line, "tokens": _tokens(i)} for i in method.instructions]
    return {"title": values.signature(method), "limits": limits, "rows": rows}


def constant_parts(entry: Constant) -> tuple[str, str]:
    """A constant in two parts: a member's class and its name, or else the constant's kind and its value."""
    value = entry.value
    if isinstance(value, MemberRef):
        return values.type_name(value.class_name), f".{value.name}{values.parameters(value.descriptor)}"
    if entry.kind == "Class":
        return entry.kind, values.type_name(str(value))
    if entry.kind in ("String", "Integer", "Long", "Float", "Double"):
        return entry.kind, values.primitive(value, entry.kind.lower())
    if entry.kind in ("InvokeDynamic", "Dynamic"):
        return entry.kind, value[0] + values.parameters(value[1])
    return entry.kind, str(value)


def constant_text(entry: Constant) -> str:
    """A constant on one line: `PrintStream.println(int)`, `"hello"`."""
    first, second = constant_parts(entry)
    return first + second if isinstance(entry.value, MemberRef) else second


def _tokens(instruction: Instruction) -> Tokens:
    if instruction.opcode.endswith("switch"):
        cases, default = instruction.operands
        operands = "".join(f" {key}→{target}" for key, target in cases.items()) + f" default→{default}"
    else:
        operands = " " + instruction.text.partition("//")[0].partition(" ")[2]
    tokens = [("keyword", instruction.opcode), ("", operands.rstrip())]
    if (entry := instruction.constant) is not None:
        tokens.append(("string" if entry.kind == "String" else "comment", f"  {constant_text(entry)}"))
    return tokens
