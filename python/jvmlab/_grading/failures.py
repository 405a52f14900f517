"""The Java side of a failed test: the stack trace with its source lines, the last steps, and the replay."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from jvmlab import _table
from jvmlab.errors import Deadlock, Error, JavaException, LimitExceeded, LoadError, SourceError, VerifyError

if TYPE_CHECKING:
    from jvmlab._core import Trace
    from jvmlab._grading.fixture import Run

LAST_STEPS = 8
MOST_TRACE_LINES = 24
MOST_OUTPUT = 600

_PACKAGE = Path(__file__).parents[1]
_JAVA_FRAME = re.compile(r"\s+at (?:(\S+)\.)?[^.\s]+\.[^.\s]+\((.+):(\d+)\)")


def hide_own_frames(excinfo: pytest.ExceptionInfo[BaseException]) -> None:
    """An error about a program should point at the test, not into jvmlab."""
    if isinstance(excinfo.value, Error):
        link = excinfo.tb
        while link.tb_next and not Path(link.tb_next.tb_frame.f_code.co_filename).is_relative_to(_PACKAGE):
            link = link.tb_next
        link.tb_next = None


def explain(report: pytest.TestReport, error: BaseException, run: Run | None, replays: Path | None) -> None:
    """Add to `report` what the latest run was doing."""
    if run is None or isinstance(error, (SourceError, LoadError, VerifyError)):
        return
    result = getattr(error, "result", None) if isinstance(error, (LimitExceeded, Deadlock)) else run.result
    thrown = error if isinstance(error, JavaException) else result and result.exception
    parts = []
    if thrown:
        parts.append(_with_source_lines(thrown.stack_trace, run.program.sources))
    if result and result.stdout:
        parts.append(f"Output:\n{'...' if len(result.stdout) > MOST_OUTPUT else ''}{result.stdout[-MOST_OUTPUT:]}")
    if trace := _replay(run):
        title = f"Last steps, up to the replay's limit on {trace.truncated}" if trace.truncated else "Last steps"
        last = (trace[index] for index in range(max(len(trace) - LAST_STEPS, 0), len(trace)))
        parts.append("\n".join([f"{title}:", *_table.rows(last)]))
    if trace and replays:
        parts.append(f"To step through this run, open {_save(trace, replays, report.nodeid)}")
    else:
        parts.append(f"To step through this run, add --replays DIR, or in a notebook: {run.expression}")
    text = "\n\n".join(part.rstrip() for part in parts)
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section("Java", text)
    else:
        report.sections.append(("Java", text))


def _replay(run: Run) -> Trace | None:
    try:
        return run.replay()
    except KeyboardInterrupt:
        raise
    except BaseException:
        return None  # The test's own failure says why the run cannot be done, and the other students must be graded.


def _with_source_lines(stack_trace: str, sources: dict[str, str]) -> str:
    lines = stack_trace.splitlines()
    shown = []
    for line in lines[:MOST_TRACE_LINES]:
        shown.append(line)
        if frame := _JAVA_FRAME.fullmatch(line):
            package, file, number = frame.groups()
            text = sources.get(f"{package.replace('.', '/')}/{file}" if package else file, "")
            shown += [f"\t    {code.strip()}" for code in text.split("\n")[int(number) - 1 : int(number)] if code]
    if len(lines) > MOST_TRACE_LINES:
        shown.append(f"\t... {len(lines) - MOST_TRACE_LINES} more lines")
    return "\n".join(shown)


def _save(trace: Trace, folder: Path, test: str) -> Path:
    readable = re.sub(r"\W+", "-", test.rpartition("::")[2], flags=re.ASCII)[:100].strip("-")
    page = folder / f"{readable}-{hashlib.sha256(test.encode()).hexdigest()[:8]}.html"
    folder.mkdir(parents=True, exist_ok=True)
    trace.save_html(page)
    return page
