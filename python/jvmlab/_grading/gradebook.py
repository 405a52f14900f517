"""Collects each student's marks from pytest's reports, and writes them as CSV or in Gradescope's format.

Under pytest-xdist the tests run in other processes. All that the gradebook needs travels on the reports.
"""

from __future__ import annotations

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pytest

LONGEST_MESSAGE = 1_000
LONGEST_OUTPUT = 10_000
LONGEST_CELL = 30_000  # Excel holds 32,767 characters.


def find_submissions(folder: Path) -> list[Path]:
    """The students' folders, in order of name."""
    if not folder.is_dir():
        raise pytest.UsageError(f"--submissions: {folder} is not a folder")
    found = sorted(path for path in folder.resolve().iterdir() if path.is_dir() and _is_handed_in(path))
    if not found:
        raise pytest.UsageError(f"--submissions: {folder} must hold a subfolder for each student")
    return found


def _is_handed_in(path: Path) -> bool:
    return not path.name.startswith(".") and path.name not in ("__MACOSX", "__pycache__")


class Question(NamedTuple):
    """A test, whoever's submission it runs on."""

    file: str
    line: int
    name: str
    points: float


@dataclass
class Answer:
    """How one student did on one test."""

    passed: bool = False
    message: str = "this test did not run to its end"
    output: str = ""


class Gradebook:
    """A pytest plugin that is registered only when `--grades` is given."""

    def __init__(self, config: pytest.Config, file: Path, submissions: list[Path] | None) -> None:
        if file.is_dir() or not file.parent.is_dir():
            raise pytest.UsageError(f"--grades: cannot write {file}")
        self._file = file
        self._is_class = submissions is not None
        self._is_worker = hasattr(config, "workerinput")
        students = [folder.name for folder in submissions or [config.invocation_params.dir]]
        self._answers: dict[str, dict[Question, Answer]] = {student: {} for student in students}
        self._cases: dict[Question, tuple[int, ...]] = {}  # Orders the cases of a parametrised test.
        beside = sorted(submissions[0].parent.iterdir()) if submissions else []
        self._loose_files = [path.name for path in beside if path.is_file() and _is_handed_in(path)]
        self._faults: list[str] = []

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Refuse a bad weight before any test has run."""
        for item in items:
            _points(item)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Note tests that could not even be imported."""
        if report.failed:
            self._faults.append(report.nodeid)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Say on the report whose it is and what it is worth."""
        report = yield
        callspec = getattr(item, "callspec", None)
        name, case = item.nodeid.partition("::")[2], dict(callspec.indices if callspec else {})
        student = next(iter(self._answers))
        if self._is_class:
            if not callspec or case.pop("submission", None) is None:
                return report
            student = callspec.params["submission"].name
            name = _without_student(name, student)
        question = Question(str(item.path), item.location[1] or 0, name, _points(item))
        message = call.excinfo.exconly(tryshort=True).removeprefix("jvmlab.errors.") if call.excinfo else ""
        # pytest's account of each subexpression is too long for a cell, and holds addresses that differ between runs.
        message = re.sub(r"\n \+ +(where|and) .*", "", message)
        vars(report)["jvmlab_grade"] = student, tuple(question), tuple(case.values()), _printable(message)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A test earns its points only if its set-up, body and teardown all pass."""
        if self._is_worker or "jvmlab_grade" not in vars(report):
            return
        student, fields, case, message = vars(report)["jvmlab_grade"]
        answers, question = self._answers[student], Question(*fields)
        self._cases[question] = min(case, self._cases.get(question, case))
        if not report.passed:
            answers[question] = Answer(False, message or report.outcome, report.longreprtext[-LONGEST_OUTPUT:])
        elif report.when == "call":
            answers[question] = Answer(True, "")
        else:
            answers.setdefault(question, Answer())

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Say where the marks went, and who may have been overlooked."""
        if self._loose_files:
            terminalreporter.write_line(
                f"not graded, as they are not folders: {', '.join(self._loose_files)}", red=True
            )
        if self._is_complete():
            terminalreporter.write_sep("-", f"marks written to {self._file}")
        else:
            terminalreporter.write_sep("-", f"no marks written to {self._file}: the tests did not all run", red=True)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Write the file, unless it would give zeros for tests that were never tried."""
        finished = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if session.shouldstop or session.shouldfail or not finished:
            self._faults.append("interrupted")
        if self._is_worker or not self._is_complete():
            return
        questions = sorted(self._cases, key=lambda q: (q.file, q.line, self._cases[q], q.name))
        uses = Counter(question.name for question in questions)
        titles = {q: q.name if uses[q.name] == 1 else f"{Path(q.file).name}::{q.name}" for q in questions}
        if self._file.suffix.lower() == ".json":
            results = {student: _gradescope(titles, answers) for student, answers in self._answers.items()}
            whole = results if self._is_class else next(iter(results.values()))
            self._file.write_text(json.dumps(whole, indent=1) + "\n", encoding="ascii")
        else:
            self._write_csv(titles)

    def _is_complete(self) -> bool:
        return not self._faults and bool(self._cases)

    def _write_csv(self, titles: dict[Question, str]) -> None:
        # Excel reads a file as UTF-8 only if it starts with a byte order mark.
        with self._file.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            table = csv.writer(file)
            table.writerow(["student", "score", "max_score", *map(_as_text, titles.values()), "messages"])
            for student, answers in self._answers.items():
                marks = _gradescope(titles, answers)
                lost = [(title, answers.get(question, Answer())) for question, title in titles.items()]
                messages = "\n".join(f"{title}: {answer.message}" for title, answer in lost if not answer.passed)
                scores = [test["score"] for test in marks["tests"]]
                possible = _total([question.points for question in titles])
                table.writerow([_as_text(student), marks["score"], possible, *scores, _as_text(messages)])


def _gradescope(titles: dict[Question, str], answers: dict[Question, Answer]) -> dict[str, Any]:
    tests: list[dict[str, Any]] = []
    for question, title in titles.items():
        answer = answers.get(question, Answer())
        tests.append(
            {
                "name": title,
                "name_format": "text",
                "score": question.points if answer.passed else 0,
                "max_score": question.points,
                "status": "passed" if answer.passed else "failed",
                "output": answer.output or answer.message,
                "output_format": "text",
            }
        )
    return {"score": _total([test["score"] for test in tests]), "tests": tests}


def _total(points: list[float]) -> float:
    return round(sum(points), 6)


def _points(item: pytest.Item) -> float:
    mark = item.get_closest_marker("points")
    match [*mark.args, *mark.kwargs.values()] if mark else [1]:
        case [int(n) | float(n)] if math.isfinite(n) and n >= 0:
            return n
    raise pytest.UsageError(f"{item.nodeid}: points takes one number, 0 or more")


def _without_student(name: str, student: str) -> str:
    """`test[ann-3]` becomes `test[3]`, and `test[ann]` becomes `test`."""
    function, _, case = name.partition("[")
    escaped = student.encode("unicode_escape").decode()  # As pytest writes ids, unless it is told not to.
    case = case.removeprefix(escaped if case.startswith(escaped) else student)
    return function if case == "]" else f"{function}[{case.removeprefix('-')}"


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text[:LONGEST_MESSAGE])


def _as_text(cell: str) -> str:
    """A spreadsheet would take a cell that starts with one of these signs for a formula."""
    return ("'" if cell.lstrip().startswith(("=", "+", "-", "@")) else "") + cell[:LONGEST_CELL]
