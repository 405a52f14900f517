"""A trace as one HTML file that needs neither a network nor a kernel."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from jvmlab.view import values
from jvmlab.view.drawing import static
from jvmlab.view.model import Model, overview
from jvmlab.view.options import ViewOptions
from jvmlab.view.progress import Progress
from jvmlab.view.words import say

if TYPE_CHECKING:
    from jvmlab import Trace

DEFAULT_STEPS = 2_000
MOST_STEPS = 20_000
_CHUNK = 100  # steps that are compressed together, and unpacked when one of them is wanted
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def script(entry: str) -> str:
    """The module `entry` with the modules that it imports, as one: neither a widget nor a page can fetch files."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = static(name)
        for imported in _IMPORT.findall(source):
            add(imported)
        modules.setdefault(name, _IMPORT.sub("", source))

    add(entry)
    return "\n".join(modules.values())


def stylesheet() -> str:
    """All of the viewer's CSS."""
    return "\n".join(map(static, ("theme.css", "viewer.css", "diagram.css")))


def save(trace: Trace, path: Path, steps: range | None, options: ViewOptions) -> None:
    """Write the page. It holds `steps`, or else as much of the trace's beginning as a page usually should."""
    steps = _checked(steps, len(trace))
    model = Model()
    chunks, known = [], set[str]()
    code: dict[str, dict[str, object]] = {"methods": {}, "sources": {}}
    places = []
    with Progress("steps") as report:
        for start in range(0, len(steps), _CHUNK):
            bundle = model.bundle((trace[index] for index in steps[start : start + _CHUNK]), options, known)
            code["methods"].update(bundle["methods"])
            code["sources"].update(bundle["sources"])
            known.update(bundle["methods"], bundle["sources"])
            chunks.append(_packed(bundle["states"]))
            places += [
                {**state, "explanation": "", "notes": [], "output": "", "diagram": None} for state in bundle["states"]
            ]
            report(len(places))
    index = {"overview": overview(trace, steps, options), "places": places, "chunk": _CHUNK, **code}
    title = values.type_name(trace[0].method.class_name) if len(trace) else say(options.lang, "ui.title")
    module = script("page.js")
    digest = base64.b64encode(hashlib.sha256(module.encode()).digest()).decode()
    path.write_bytes(
        f"""<!DOCTYPE html>
<html lang="{options.lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>{escape(title)} · jvmlab</title>
<style>{stylesheet()}</style>
<body class="jvm-page">
<script type="application/json" id="trace">{json.dumps([_packed(index), *chunks])}</script>
<script type="module">{module}</script>
</body>
</html>
""".encode()
    )


def _checked(steps: range | None, length: int) -> range:
    if steps is None:
        return range(min(length, DEFAULT_STEPS))
    if not isinstance(steps, range) or steps.step != 1 or steps.start < 0:
        raise ValueError(f"steps must be a range of neighbouring steps, such as range(100, 200), not {steps!r}")
    held = range(steps.start, min(steps.stop, length))
    if not held:
        raise ValueError(f"{steps!r} holds none of the trace's {length:,} steps")
    if len(held) > MOST_STEPS:
        raise ValueError(f"a page holds at most {MOST_STEPS:,} steps, and {steps!r} has {len(held):,}")
    return held


def _packed(data: object) -> str:
    """JSON, gzipped and in base 64, in which no text of the program's can be taken for markup."""
    return base64.b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()
