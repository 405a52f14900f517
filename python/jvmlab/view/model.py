"""The view model: the JSON from which the notebook viewer, a saved page and a figure are all drawn.

The types here are mirrored, for the viewer's scripts, in static/types.d.ts.
"""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypedDict

from jvmlab.view import layout, listings
from jvmlab.view.explanations import explain_step, side_notes
from jvmlab.view.options import PANES, ViewOptions
from jvmlab.view.scene import SceneBuilder, mark_changes
from jvmlab.view.words import WORDS, say

if TYPE_CHECKING:
    from jvmlab import Method, Step, Trace

_OUTPUT_TAIL = 2000
_TIMELINE_BUCKETS = 600


class State(TypedDict):
    """One step. `method` and `source` are keys into a `Bundle`; `diagram` is SVG, as `layout` draws it."""

    index: int
    thread: int
    depth: int
    method: str
    source: str | None
    pc: int
    line: int | None
    explanation: str
    notes: list[str]
    output: str
    diagram: dict[str, Any]


class Bundle(TypedDict):
    """Some steps, with the code that they show."""

    states: list[State]
    methods: dict[str, listings.Bytecode]
    sources: dict[str, listings.Source]


class Model:
    """Builds view models, and remembers which method each key that it gave out stands for."""

    def __init__(self) -> None:
        self.methods: dict[str, Method] = {}

    def bundle(self, steps: Iterable[Step], options: ViewOptions, known: Collection[str] = ()) -> Bundle:
        """The model of `steps`, without the methods and sources whose keys are `known`."""
        bundle: Bundle = {"states": [], "methods": {}, "sources": {}}
        for step in steps:
            method, source = step.method, step.source(step.method)
            key = f"{method.class_name}.{method.name}{method.descriptor}"
            self.methods[key] = method
            if key not in known and key not in bundle["methods"]:
                bundle["methods"][key] = listings.bytecode(method)
            # Two files may have one name. The widget reads the name back from after the slash.
            source_key = source and f"{zlib.crc32(source[1].encode(errors='replace')):x}/{source[0]}"
            if source and source_key and source_key not in known and source_key not in bundle["sources"]:
                bundle["sources"][source_key] = listings.source(*source)
            bundle["states"].append(_state(step, key, source_key, options))
        return bundle


def _state(step: Step, method: str, source: str | None, options: ViewOptions) -> State:
    scene = SceneBuilder(options).step(step)
    if (previous := step.seek(backward=True)) is not None:
        mark_changes(scene, SceneBuilder(options).step(previous))
    explained = "explanation" in options.panes
    return {
        "index": step.index,
        "thread": step.thread.id,
        "depth": step.depth,
        "method": method,
        "source": source,
        "pc": step.pc,
        "line": step.line,
        "explanation": explain_step(step, options.lang) if explained else "",
        "notes": side_notes(step, options.lang) if explained else [],
        "output": step.output_tail(_OUTPUT_TAIL),
        "diagram": asdict(layout.draw(scene, layout.WIDTH if scene.heap and scene.method_area else 0)),
    }


def notices(trace: Trace, lang: str) -> list[str]:
    """What every display of `trace` must say about it."""
    said = [say(lang, "notice.truncated", limit=trace.truncated)] if trace.truncated else []
    if trace.deadlock:
        said.append(say(lang, "notice.deadlock"))
    return said if len(trace) else [*said, say(lang, "notice.empty")]


def overview(trace: Trace, steps: range, options: ViewOptions) -> dict[str, Any]:
    """What the viewer needs besides the steps themselves. It can reach only those in `steps`."""
    lang, said = options.lang, notices(trace, options.lang)
    if len(steps) < len(trace):
        said.append(say(lang, "notice.partial", first=f"{steps[0]:,}", last=f"{steps[-1]:,}", count=f"{len(trace):,}"))
    result = trace.result
    return {
        "length": len(trace),
        "first": steps.start,
        "last": steps.stop - 1,
        "notices": said,
        # A step shows the state before its instruction, so what the last one leads to is told apart.
        "ending": trace.deadlock or ("" if trace.truncated else say(lang, "end.exit", code=result.exit_code)),
        "finalOutput": (result.stdout + result.stderr)[-_OUTPUT_TAIL:],
        "timeline": trace.timeline(_TIMELINE_BUCKETS) if len(steps) == len(trace) else _timeline(trace, steps),
        "lang": lang,
        "theme": options.theme,
        "panes": list(options.panes),
        "offered": list(PANES),
        "labels": {key: say(lang, key) for key in WORDS if key.startswith(("ui.", "pane."))},
    }


def _timeline(trace: Trace, steps: range) -> dict[str, list[int]]:
    """The timeline of a few steps, of which the whole trace's would be too coarse."""
    timeline: dict[str, list[int]] = {"depth": [], "thread": [], "throws": [], "collections": []}
    for index in steps:
        step = trace[index]
        timeline["depth"].append(step.depth)
        timeline["thread"].append(step.thread.id)
        kinds = {type(event).__name__ for event in step.events}
        for marks, kind in (("throws", "Throw"), ("collections", "Collect")):
            if kind in kinds:
                timeline[marks].append(index)
    return timeline
