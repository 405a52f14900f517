"""A method's control-flow graph as SVG.

The blocks stand in one column, in the order of the code, so that the picture reads like the listing. Jumps run
beside them in lanes: backward ones, which make loops, on the left, and forward ones on the right.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jvmlab.errors import VerifyError
from jvmlab.view.drawing import SMALL, escaped, shortened, text_width

if TYPE_CHECKING:
    from jvmlab import BasicBlock, Instruction, Method

MOST_INSTRUCTIONS = 2_000
MOST_EDGES = 500
_ROW, _PAD, _GAP, _LANE, _PORT = 20, 8, 22, 12, 16
_BASELINE = 4.5
_WIDEST_CODE, _WIDEST_STACK, _WIDEST_LABEL = 400, 320, 150
_PACKAGE = re.compile(r"\b(?:[a-z_]\w*\.)+(?=[A-Z])")


@dataclass
class _Edge:
    source: int
    target: int
    label: str
    is_exception: bool
    start_y: float = 0
    end_y: float = 0
    lane: int = 0

    @property
    def is_backward(self) -> bool:
        return self.target <= self.source


def html(method: Method) -> str:
    """The graph, or the listing and the reason why there is none."""
    if "Code" not in method.attributes:
        return '<p class="jvm-graph-note">The method has no code.</p>'
    limits = f'<p class="jvm-graph-note">max_stack {method.max_stack}, max_locals {method.max_locals}</p>'
    try:
        instructions, blocks = method.instructions, method.blocks
        if len(instructions) > MOST_INSTRUCTIONS or len(edges := _edges(blocks, instructions)) > MOST_EDGES:
            return f'{limits}<p class="jvm-graph-note">The method is too large to draw; javap() lists it.</p>'
        return limits + _Drawing(instructions, blocks, edges, method.stack_types).svg()
    except VerifyError as error:
        listing = "\n".join(method.javap().splitlines()[:MOST_INSTRUCTIONS])
        return f'<pre class="jvm-graph-fault">{escaped(str(error))}</pre><pre>{escaped(listing)}</pre>'


def _simple(text: str) -> str:
    """`text` without the packages of the classes that it names."""
    return _PACKAGE.sub("", text[:500])


def _edges(blocks: list[BasicBlock], instructions: list[Instruction]) -> list[_Edge]:
    """An edge for each pair of blocks, with all its reasons in one label. Falling through is drawn apart."""
    position = {block.start_pc: index for index, block in enumerate(blocks)}
    ending_at = {instruction.next_pc: instruction.opcode for instruction in instructions}
    reasons: dict[tuple[int, int, bool], list[str]] = {}
    for index, block in enumerate(blocks):
        for reason, pc in block.successors:
            word = ("true" if ending_at[block.end_pc].startswith("if") else "") if reason == "jump" else reason
            if reason != "next":
                key = (index, position[pc], reason.startswith("catch "))
                reasons.setdefault(key, []).append(_simple(word.removeprefix("case ").removeprefix("catch ")))
    return [_Edge(source, target, ", ".join(words), catches) for (source, target, catches), words in reasons.items()]


def _operands(instruction: Instruction) -> str:
    """A short form of the operands; the tooltip has the whole."""
    constant = instruction.constant
    if constant is None:
        return "" if instruction.opcode.endswith("switch") else instruction.text.partition(" ")[2]
    match constant.kind:
        case "Fieldref" | "Methodref" | "InterfaceMethodref":
            return f"{constant.value.class_name.rpartition('.')[2]}.{constant.value.name}"
        case "InvokeDynamic" | "Dynamic":
            return str(constant.value[0])
        case "Class":
            return _simple(constant.value)
    return f'"{constant}"' if constant.kind == "String" else str(constant)


def _assign_lanes(edges: list[_Edge]) -> int:
    """Give the edges to each block the innermost lane that is free along them, and return how many lanes there are."""
    bundles: dict[tuple[int, bool], list[_Edge]] = {}
    for edge in edges:
        bundles.setdefault((edge.target, edge.is_exception), []).append(edge)

    def extent(bundle: list[_Edge]) -> tuple[float, float]:
        heights = [bundle[0].end_y, *(edge.start_y for edge in bundle)]
        return min(heights), max(heights)

    lanes: list[list[tuple[float, float]]] = []
    for bundle in sorted(bundles.values(), key=lambda bundle: extent(bundle)[1] - extent(bundle)[0]):
        top, bottom = extent(bundle)
        free = (n for n, taken in enumerate(lanes) if all(bottom + 4 < low or high < top - 4 for low, high in taken))
        lane = next(free, len(lanes))
        if lane == len(lanes):
            lanes.append([])
        lanes[lane].append((top, bottom))
        for edge in bundle:
            edge.lane = lane
    return len(lanes)


def _text(x: float, y: float, content: str, style: str) -> str:
    """Text that is centred on the height `y`."""
    return f'<text x="{x:g}" y="{y + _BASELINE:g}" class="{style}">{escaped(content)}</text>' if content else ""


class _Drawing:
    """The blocks' left edge is at x = 0."""

    def __init__(
        self,
        instructions: list[Instruction],
        blocks: list[BasicBlock],
        edges: list[_Edge],
        stacks: dict[int, list[str]],
    ) -> None:
        self._blocks, self._edges, self._types = blocks, edges, stacks
        pcs = [instruction.pc for instruction in instructions]
        self._rows = [instructions[bisect_left(pcs, b.start_pc) : bisect_left(pcs, b.end_pc)] for b in blocks]
        self._stacks = {pc: self._stack_text(types) for pc, types in stacks.items()}
        self._code_x = _PAD + text_width(str(pcs[-1])) + _PAD
        widest = max(text_width("".join(self._words(instruction))) for instruction in instructions)
        self._stack_x = self._code_x + max(widest, 90) + 2 * _PAD
        self._width = self._stack_x + max(90, *map(text_width, self._stacks.values())) + _PAD
        self._tops = [float(_ROW + 4)]
        for index, rows in enumerate(self._rows):
            self._tops.append(self._tops[-1] + self._place_edges(index, len(rows) * _ROW + _PAD) + _GAP)

    @staticmethod
    def _words(instruction: Instruction) -> tuple[str, str, str]:
        """The opcode, the constant's index and the other operands."""
        index = f" #{instruction.constant.index}" if instruction.constant else ""
        room = _WIDEST_CODE - text_width(instruction.opcode + index)
        return instruction.opcode, index, shortened(f" {_operands(instruction)}".rstrip(), room)

    @staticmethod
    def _stack_text(types: list[str]) -> str:
        """The top of the stack is on the right, so a deep stack loses its left end."""
        text = ", ".join(_simple(name).replace("uninitialized", "uninit") for name in types[-40:])
        return f"[{shortened(text[::-1], _WIDEST_STACK)[::-1]}]"

    def _place_edges(self, index: int, least: float) -> float:
        """Edges arrive near a block's top and leave near its bottom. Returns the height that leaves room for them."""
        sides = [[edge for edge in self._edges if edge.is_backward == backward] for backward in (False, True)]
        leaving = [[edge for edge in side if edge.source == index] for side in sides]
        arriving = [[edge for edge in side if edge.target == index] for side in sides]
        height = max(
            least, *((len(out) + bool(into)) * _PORT + _PORT for out, into in zip(leaving, arriving, strict=True))
        )
        for out, into in zip(leaving, arriving, strict=True):
            for edge in into:
                edge.end_y = self._tops[index] + 14
            # The edge that goes farthest leaves first, so that it passes outside the others.
            for number, edge in enumerate(sorted(out, key=lambda edge: (edge.is_exception, edge.target))):
                edge.start_y = self._tops[index] + height - 14 - number * _PORT
        return height

    def svg(self) -> str:
        margins, parts = [], []
        for backward in (True, False):
            edges = [edge for edge in self._edges if edge.is_backward == backward]
            inner = min(max((text_width(edge.label, SMALL) for edge in edges), default=0), _WIDEST_LABEL) + 16
            margins.append((inner + _assign_lanes(edges) * _LANE if edges else 0) + 2)
            parts += [self._edge(edge, inner) for edge in edges]
        parts += [_text(_PAD, 10, "pc", "muted small"), _text(self._code_x, 10, "instruction", "muted small")]
        parts += [_text(self._stack_x, 10, "stack before", "muted small"), *map(self._block, range(len(self._blocks)))]
        width, height = margins[0] + self._width + margins[1], self._tops[-1] - _GAP + 2
        return (
            f'<svg class="jvm-graph" viewBox="{-margins[0]:g} 0 {width:g} {height:g}" width="{width:g}" '
            f'style="min-width:{width * 0.75:g}px" aria-label="control-flow graph">{"".join(parts)}</svg>'
        )

    def _edge(self, edge: _Edge, inner: float) -> str:
        side, out = (0.0, -1) if edge.is_backward else (self._width, 1)
        x, down = side + out * (inner + edge.lane * _LANE), -5 if edge.is_backward else 5
        path = (
            f"M{side:g} {edge.start_y:g}H{x - 5 * out:g}q{5 * out} 0 {5 * out} {down}V{edge.end_y - down:g}"
            f"q0 {down} {-5 * out} {down}H{side + 6 * out:g}"
        )
        head = f"M{side + out:g} {edge.end_y:g}l{8 * out} -4v8z"
        label = shortened(edge.label, _WIDEST_LABEL, SMALL)
        return (
            f'<g class="edge{" exception" * edge.is_exception}"><title>{escaped(edge.label[:500])}</title>'
            f'<path d="{path}"/><path class="head" d="{head}"/>'
            f"{_text(side + 5 * out, edge.start_y - 8, label, 'small end' if edge.is_backward else 'small')}</g>"
        )

    def _block(self, index: int) -> str:
        block, rows = self._blocks[index], self._rows[index]
        top, bottom = self._tops[index], self._tops[index + 1] - _GAP
        parts = [f'<rect class="box" y="{top:g}" width="{self._width:g}" height="{bottom - top:g}" rx="5"/>']
        parts.append(f'<path class="rule" d="M{self._stack_x - _PAD:g} {top:g}V{bottom:g}"/>')
        parts += [self._row(instruction, top + _PAD / 2 + number * _ROW) for number, instruction in enumerate(rows)]
        if any(reason == "next" for reason, _ in block.successors):
            x, label = self._code_x + 20, "false" * rows[-1].opcode.startswith("if")
            arrow = f'<path d="M{x:g} {bottom:g}v{_GAP - 6}"/>'
            arrow += f'<path class="head" d="M{x:g} {bottom + _GAP - 1:g}l-4 -8h8z"/>'
            parts.append(f'<g class="edge">{arrow}{_text(x + 8, bottom + _GAP / 2, label, "small")}</g>')
        return f'<g class="block{" unreachable" * (not block.reachable)}">{"".join(parts)}</g>'

    def _row(self, instruction: Instruction, top: float) -> str:
        opcode, index, operands = self._words(instruction)
        y, span = top + _ROW / 2, instruction.span
        line = "" if instruction.line is None else f"\nline {instruction.line}"
        stack = ", ".join(name[:100] for name in self._types.get(instruction.pc, [])[-16:])
        tooltip = escaped(f"{instruction.text[:500]}\nstack: [{stack}]{line}")
        link = f'<tspan> </tspan><tspan class="link">{index.strip()}</tspan>' if index else ""
        return (
            f'<g class="row" data-span="{span.start},{span.stop}"><title>{tooltip}</title>'
            f'<rect x="1" y="{top:g}" width="{self._width - 2:g}" height="{_ROW}"/>'
            f"{_text(self._code_x - _PAD, y, str(instruction.pc), 'muted end')}"
            f'<text x="{self._code_x:g}" y="{y + _BASELINE:g}">'
            f'<tspan class="opcode">{opcode}</tspan>{link}{escaped(operands)}</text>'
            f"{_text(self._stack_x, y, self._stacks.get(instruction.pc, 'unreachable'), 'muted')}</g>"
        )
