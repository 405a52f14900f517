"""The viewer in a notebook. The browser asks for one step at a time, so a trace of any length opens at once."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from jvmlab.view import figure, page
from jvmlab.view.model import Model, notices, overview
from jvmlab.view.options import ViewOptions

if TYPE_CHECKING:
    from jvmlab import Step, Trace


class Viewer(anywidget.AnyWidget):
    """The interactive view of a trace. `step` is the index on show: it follows the controls, and can be set."""

    _esm = page.script("widget.js")
    _css = page.stylesheet()
    # The first step travels with the widget, so that it appears while the kernel is busy with later cells.
    _opening: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    step = traitlets.Int().tag(sync=True)

    def __init__(self, trace: Trace, step: int, options: ViewOptions) -> None:
        self.trace = trace
        self._options = options
        self._model = Model()
        first = [trace[step]] if len(trace) else []
        bundle = self._model.bundle(first, options)
        opening = {"overview": overview(trace, range(len(trace)), options), "bundle": bundle}
        super().__init__(_opening=opening, step=first[0].index if first else 0)
        self.on_msg(self._answer)

    @property
    def current(self) -> Step:
        """The `Step` on show."""
        return self.trace[self.step]

    @traitlets.validate("step")
    def _in_trace(self, proposal: dict[str, int]) -> int:
        return self.trace[proposal["value"]].index if len(self.trace) else 0

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        try:
            step: Step | None = self.trace[request["index"]]
            if step is not None and (query := request.get("seek")):
                step = self._seek(step, query)
            options = replace(self._options, panes=request["panes"]).unfolded(request["unfolded"])
            reply: dict[str, Any] = {"bundle": self._model.bundle([step] if step else [], options, request["known"])}
        except Exception as error:  # an error in a message handler would otherwise reach only the kernel's log
            reply = {"error": f"{type(error).__name__}: {error}"}
        self.send({"id": request["id"], **reply})

    def _seek(self, step: Step, query: dict[str, Any]) -> Step | None:
        return step.seek(
            backward=query["backward"],
            same_thread="maxDepth" in query,
            max_depth=query.get("maxDepth"),
            method=self._model.methods[query["method"]] if "method" in query else None,
            pc=query.get("pc"),
            line=f"{query['source'].rpartition('/')[2]}:{query['line']}" if "line" in query else None,
        )

    def __repr__(self) -> str:
        return " ".join([f"<Viewer of {len(self.trace):,} steps>", *notices(self.trace, "en")])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The widget, and a picture for where no kernel runs: GitHub, nbconvert."""
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None and len(self.trace):
            said = notices(self.trace, self._options.lang)
            bundle[0]["image/svg+xml"] = figure.step_figure(self.current, self._options, said)
        return bundle
