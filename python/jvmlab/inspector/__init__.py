"""The notebook displays of class files: the inspector, a method's control-flow graph, and a constant pool.

Each is plain HTML with all its data inside, so it keeps working in a saved notebook, without a kernel.
"""

from __future__ import annotations

import base64
import json
from functools import cache
from html import escape
from importlib.resources import files
from itertools import islice
from typing import TYPE_CHECKING

from jvmlab.inspector import graph, tree
from jvmlab.view.drawing import escaped, static

if TYPE_CHECKING:
    from jvmlab import ClassFile, ConstantPool, Method

LARGEST_FILE = 1 << 20
_LISTED = 200
# Jupyter would set the text between two dollar signs, as in `A$B$C`, as a formula.
_NO_MATH = 'class="tex2jax_ignore mathjax_ignore"'
_PRE = "text-align:left;white-space:pre-wrap;background:none"


def class_html(file: ClassFile) -> str:
    """The inspector. Where scripts may not run, the outline of the class shows in its place."""
    members = [field.declaration for field in file.fields] + [method.declaration for method in file.methods]
    lines = [f"  {tree.clipped(member)};" for member in members[:_LISTED]] + ["  …"] * (len(members) > _LISTED)
    outline = _preformatted("\n".join([tree.clipped(file.declaration) + " {", *lines, "}"]))
    if len(file.bytes) > LARGEST_FILE:
        return f"{outline}<p>The inspector takes files of up to {LARGEST_FILE >> 20} MiB; use javap() for this one.</p>"
    model = {
        "title": tree.clipped(file.declaration),
        "bytes": base64.b64encode(file.bytes).decode(),
        "items": tree.items(file),
        "style": static("theme.css") + _own("inspector.css") + _own("graph.css"),
    }
    data = escape(json.dumps(model, separators=(",", ":")), quote=False).replace("'", "&#39;")
    inspector = f"<jvmlab-inspector data-model='{data}'>{outline}</jvmlab-inspector>"
    return f'{inspector}<script type="module">{_script()}</script>'


def method_html(method: Method) -> str:
    """The control-flow graph under the method's declaration."""
    title = f"<b>{escaped(tree.clipped(method.declaration))}</b> in {escaped(tree.clipped(method.class_name))}"
    return (
        f'<div {_NO_MATH}><style>{_own("graph.css")}</style><pre style="{_PRE};margin:0 0 6px">{title}</pre>'
        f'<div style="overflow-x:auto">{graph.html(method)}</div></div>'
    )


def pool_html(pool: ConstantPool) -> str:
    """A table of the first constants. One that was read from a frame also says which are resolved."""
    rows = []
    for constant in islice(pool, _LISTED):
        references = " ".join(f"#{index}" for index in constant.references)
        cells = [f"#{constant.index}", constant.kind, references, tree.clipped(str(constant))]
        cells += [] if constant.resolved is None else ["resolved" * constant.resolved]
        rows.append("".join(f'<td style="text-align:left">{escaped(cell)}</td>' for cell in cells))
    more = f"<p>… and {len(pool) - _LISTED:,} more</p>" if len(pool) > _LISTED else ""
    return f'<table {_NO_MATH} style="font-family:monospace"><tr>{"</tr><tr>".join(rows)}</tr></table>{more}'


def _preformatted(text: str) -> str:
    return f'<pre style="{_PRE}">{escaped(text)}</pre>'


@cache
def _own(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _script() -> str:
    """A notebook cannot fetch modules, so the one that the script imports takes the place of its import."""
    lines = _own("inspector.js").splitlines()
    return "\n".join(static("dom.js") if line.startswith("import ") else line for line in lines)
