"""Figures, plots, tables, rich displays and progress."""

import io
import subprocess
import sys
from html.parser import HTMLParser
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import jvmlab
from jvmlab.view import Progress, progress

MARKUP = "</script><b>bold</b>"


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def shown(subject):
    """The text of a rich display, in which nothing of the program's may have become a tag."""
    bundle = subject._repr_mimebundle_()
    if "image/svg+xml" in bundle:
        return " ".join(texts(bundle["image/svg+xml"]))
    assert "</script>" not in bundle["text/html"]
    parts = []
    parser = HTMLParser()
    parser.handle_data = parts.append
    parser.feed(bundle["text/html"])
    return " ".join(parts)


@pytest.fixture
def axes():
    return Figure().add_subplot()


def test_a_figure_is_well_formed_and_has_only_the_chosen_panes(traced):
    last = traced("Assorted")[-1]
    assert {MARKUP, f'"{MARKUP}"', "Heap", "Method area"} <= set(texts(last.svg()))
    assert "var(" not in last.svg(theme="dark") != last.svg()
    alone = texts(last.svg(panes="frame", lang="zh"))
    assert alone[0] == "Assorted.main" and "操作数栈" in alone and "堆" not in alone


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"panes": ["stack"]}, "'callers'"),
        ({"lang": "fr"}, "'zh'"),
        ({"theme": 1}, "'dark'"),
        ({"max_items": 0}, "from 2"),
    ],
)
def test_a_bad_option_lists_the_good_ones(traced, options, message):
    with pytest.raises(ValueError, match=message):
        traced("HelloWorld")[0].svg(**options)


def test_slides_have_one_size(traced, tmp_path):
    trace = traced("HelloWorld")
    paths = trace.save_slides(tmp_path / "new folder")
    assert len(paths) == len(trace) and paths == sorted(paths)
    assert len({ElementTree.parse(path).getroot().get("viewBox") for path in paths}) == 1
    with pytest.raises(ValueError, match="steps="):
        traced("Deep").save_slides(tmp_path)


def test_the_data_frame_agrees_with_the_steps(traced):
    trace = traced("Three")
    rows = trace.to_dataframe()
    assert list(rows) == ["thread", "method", "pc", "line", "opcode", "depth", "stack_depth", "heap_used"]
    assert list(rows.itertuples(index=False, name=None)) == [
        (
            *(step.thread.name, f"Three.{step.method.name}", step.pc, step.line, step.instruction.opcode),
            *(step.depth, step.frame.stack.depth, step.heap.used),
        )
        for step in trace
    ]


def test_plots_show_the_trace(traced, axes):
    trace = traced("HelloWorld")
    assert trace.plot(ax=axes) is axes
    trace.plot("stack", ax=axes)
    depth, stack = (list(line.get_ydata()[:-1]) for line in axes.lines)
    assert axes.lines[0].get_xdata()[-1] == len(trace)
    assert depth == [step.depth for step in trace]
    assert stack == [step.frame.stack.depth for step in trace]


def test_the_heap_plot_is_in_mebibytes(traced, axes):
    heights = traced("SlotReuse").plot("heap", ax=axes).lines[0].get_ydata()
    assert 64 <= max(heights) - min(heights) < 130


def test_the_opcode_plot_counts_every_step(traced, axes):
    trace = traced("HelloWorld")
    assert sum(bar.get_width() for bar in trace.plot("opcodes", ax=axes).patches) == len(trace)


def test_the_thread_plot_gives_each_thread_its_steps(traced, axes):
    trace = traced("Three")
    trace.plot("threads", ax=axes)
    for label, bars in zip(axes.get_yticklabels(), axes.collections, strict=True):
        length = sum(path.get_extents().width for path in bars.get_paths())
        assert length == sum(step.thread.name == label.get_text() for step in trace)


def test_every_display_of_a_truncated_trace_says_so(axes, tmp_path):
    trace = jvmlab.compile("void main() { while (true); }").trace(limits=jvmlab.Limits(steps=20))
    bundle, _ = trace._repr_mimebundle_()
    (slide,) = trace.save_slides(tmp_path, [0])
    for display in (
        bundle["text/plain"],
        bundle["image/svg+xml"],
        slide.read_text("utf-8"),
        trace.plot(ax=axes).get_title(),
    ):
        assert "steps limit" in display


def test_a_deadlocked_trace_says_so():
    trace = jvmlab.compile("void main() throws Exception { Thread.currentThread().join(); }").trace()
    assert "ends in a deadlock" in repr(trace.show())


def test_snapshots_have_rich_displays(traced):
    trace = traced("Assorted")
    step = trace.find(opcode="invokevirtual")[-1]
    slot = step.frame.locals["markup"]
    for subject in (
        step,
        step.thread,
        step.frames,
        step.frame,
        step.frame.locals,
        step.frame.stack,
        slot,
        slot.value,
        step.heap,
    ):
        assert MARKUP in shown(subject), type(subject)
    assert MARKUP in shown(trace.result) and "exit code 1" in shown(trace.result)
    assert MARKUP in shown(trace.events(jvmlab.Throw)[0])
    assert "iastore" in shown(trace.profile)


def test_programs_and_explorations_have_rich_displays():
    program = jvmlab.compile(f'void main() {{ IO.print("{MARKUP}"); }}')
    exploration = program.explore()
    for subject in (program, exploration, exploration.outcomes[0]):
        assert MARKUP in shown(subject)
    vm = program.start()
    assert "Main.<init>" in shown(vm)
    vm.run()
    assert "exit code 0" in shown(vm)


@pytest.mark.parametrize(
    ("terminal", "quiet_seconds", "seen"), [(True, 0, True), (False, 0, False), (True, 1e9, False)]
)
def test_progress_shows_only_for_a_long_job_at_a_terminal(monkeypatch, terminal, quiet_seconds, seen):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet_seconds)
    with Progress("steps") as report:
        report(1234)
    assert ("1,234 steps" in stream.getvalue()) == seen
    assert stream.getvalue().rstrip("\r").rpartition("\r")[2].strip() == ""


def test_progress_in_a_notebook_is_one_line_that_is_wiped(monkeypatch):
    display = Mock()
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_in_notebook", lambda: True)
    monkeypatch.setattr("IPython.display.display", display)
    with Progress("steps") as report:
        report(1)
        report(2)
    display.assert_called_once()
    counted, wiped = (call.args[0]["text/plain"] for call in display.return_value.update.call_args_list)
    assert "2 steps" in counted and wiped == ""


def test_explaining_imports_no_heavy_package():
    code = """
import sys, jvmlab
jvmlab.compile("void main() {}").trace()[0].explain()
print({"pandas", "matplotlib", "anywidget", "IPython"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
