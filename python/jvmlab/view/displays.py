"""What a notebook shows for a snapshot, an event, a program or a result.

State is drawn with the viewer's own cards, as SVG; the rest are small HTML tables in the notebook's own colours.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

from jvmlab import (
    VM,
    Difference,
    Exploration,
    Frame,
    Frames,
    Heap,
    JavaObject,
    Locals,
    OperandStack,
    Outcome,
    Profile,
    Program,
    Result,
    Slot,
    Step,
    Thread,
    Trace,
)
from jvmlab.view import layout, listings, show, svg, values
from jvmlab.view.cards import Card, Row
from jvmlab.view.drawing import document
from jvmlab.view.happenings import explain_event
from jvmlab.view.options import ViewOptions
from jvmlab.view.scene import SceneBuilder

_ROWS = 10
_METHODS = 40
_OUTCOMES = 50
_CHARACTERS = 10_000
_PRE = "margin:0;text-align:left;white-space:pre-wrap;background:none"
_MUTED = "color:var(--jp-ui-font-color2,gray)"
_ERROR = "color:var(--jp-error-color1,firebrick)"
_CODE_STYLES = {
    "keyword": "color:var(--jp-mirror-editor-keyword-color,green)",
    "string": "color:var(--jp-mirror-editor-string-color,firebrick)",
    "comment": _MUTED,
}


def display(subject: object) -> Any:
    """The MIME bundle of `subject`."""
    match subject:
        case Trace():
            return show(subject)._repr_mimebundle_()
        case VM():
            return display(subject.current or subject.result)
        case Step():
            return {"image/svg+xml": svg(subject)}
        case Thread() | Frames() | Frame() | Locals() | OperandStack() | Slot() | JavaObject() | Heap():
            return {"image/svg+xml": document(layout.draw(_scene(subject)), "light")}
        case Program():
            markup = _program(subject)
        case Result():
            markup = _result(subject)
        case Profile():
            markup = _profile(subject)
        case Exploration():
            markup = _exploration(subject)
        case Outcome():
            markup = _outcomes([subject])
        case Difference():
            markup = _pre(str(subject))
        case None:
            return {}
        case _:
            markup = f"<p><b>{type(subject).__name__}</b> · {escape(explain_event(subject, 'en'))}</p>"
    # JupyterLab would set text between two dollar signs, as in a nested class's name, as mathematics.
    return {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'}


def _scene(subject: Thread | Frames | Frame | Locals | OperandStack | Slot | JavaObject | Heap) -> layout.Scene:
    """`subject`, with the objects that it refers to."""
    options = ViewOptions()
    builder = SceneBuilder(options)

    def part(rows: list[Row]) -> list[list[Card]]:
        return [[Card("part", type(subject).__name__, "frame", rows=rows, pane="frame")]]

    match subject:
        case Thread():
            stacks = [builder.thread(subject)]
        case Frames():
            stacks = [builder.frames(subject, 0)]
        case Frame():
            stacks = [[builder.frame(subject, "frame", current=True)]]
        case Locals():
            stacks = part(builder.local_rows(subject))
        case OperandStack():
            stacks = part(builder.stack_rows(subject))
        case Slot():
            cell = builder.slot(subject, "slot")
            cell.index = str(subject.index)
            stacks = part([cell])
        case JavaObject():
            return layout.Scene(heap=builder.heap([subject]))
        case Heap():
            own = [obj for obj in subject.objects[: options.max_objects + 1] if values.number(obj)]
            return layout.Scene(heap=builder.heap(own))
    return layout.Scene(stacks, builder.heap())


def _program(program: Program) -> str:
    classes = program.classes
    methods = (method for name in classes for method in classes[name].methods if method.instructions)
    shown = list(islice(methods, _METHODS + 1))
    blocks = []
    for method in shown[:_METHODS]:
        code = listings.bytecode(method)
        lines = [f'<b>{escape(code["title"])}</b>\n<span style="{_MUTED}">{code["limits"]}</span>']
        for row in code["rows"]:
            spans = (f'<span style="{_CODE_STYLES.get(s, "")}">{escape(text)}</span>' for s, text in row["tokens"])
            lines.append(f'<span style="{_MUTED}">{row["pc"]:>4}</span>  {"".join(spans)}')
        blocks.append(f'<pre style="{_PRE}">' + "\n".join(lines) + "</pre>")
    if len(shown) > _METHODS:
        blocks.append("<p>… and more methods: see <code>program.classes</code>.</p>")
    return _side_by_side(blocks) if blocks else _pre(repr(program))


def _result(result: Result) -> str:
    facts = f"exit code {result.exit_code} · {result.steps:,} steps · {result.instructions:,} instructions"
    if result.value is not None:
        facts += f" · value {result.value!r:.200}"
    return f'{_pre(result.stdout)}{_pre(result.stderr, _ERROR)}<small style="{_MUTED}">{escape(facts)}</small>'


def _profile(profile: Profile) -> str:
    tables = []
    for name in ("opcodes", "calls", "lines", "allocations", "recursion"):
        if common := getattr(profile, name).most_common(_ROWS):
            tables.append(_table([name, ""], ([_pre(str(key)), f"{count:,}"] for key, count in common)))
    return (
        f"<p>At most {profile.max_depth:,} frames at one time. The commonest of each kind:</p>{_side_by_side(tables)}"
    )


def _exploration(exploration: Exploration) -> str:
    outcomes = exploration.outcomes
    said = f"{len(outcomes)} distinct outcome{'' if len(outcomes) == 1 else 's'}"
    if len(outcomes) > _OUTCOMES:
        said += f", of which {_OUTCOMES} are shown"
    if exploration.complete:
        said += f". All {exploration.schedules:,} schedules within the bound on preemptions were tried."
    else:
        said += ". <b>The search stopped short: there may be others.</b>"
    return f"<p>{said}</p>{_outcomes(outcomes[:_OUTCOMES])}"


def _outcomes(outcomes: Sequence[Outcome]) -> str:
    def ending(outcome: Outcome) -> str:
        fault = outcome.deadlock or outcome.exception or (outcome.truncated and f"at its {outcome.truncated} limit")
        return _pre(str(fault), _ERROR) if fault else "normally"

    rows = ([str(n), _pre(o.stdout), ending(o), str(o.preemptions)] for n, o in enumerate(outcomes))
    return _table(["", "output", "ends", "preemptions"], rows)


def _pre(text: str, style: str = "") -> str:
    if len(text) > _CHARACTERS:
        text = f"… {len(text) - _CHARACTERS:,} earlier characters\n{text[-_CHARACTERS:]}"
    return f'<pre style="{_PRE};{style}">{escape(text.rstrip())}</pre>' if text else ""


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    """Headings and cells are markup."""
    head = "".join(f'<th style="text-align:left">{heading}</th>' for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table style="margin:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _side_by_side(blocks: list[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;align-items:flex-start;gap:1em 3em">{"".join(blocks)}</div>'
