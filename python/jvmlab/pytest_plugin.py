"""The pytest plugin: the `jvm` and `submission` fixtures, the `points` mark, and `--grades`.

pytest loads this module in every run, so all that it does not always need is imported from `_grading` on demand.
"""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from jvmlab._grading.fixture import Jvm

_SUBMISSIONS = pytest.StashKey[list[Path]]()
_JVM = pytest.StashKey["Jvm"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the command-line options."""
    group = parser.getgroup("jvmlab", "grading Java programs")
    group.addoption("--submissions", metavar="DIR", help="run the tests on each subfolder of DIR in turn")
    group.addoption("--grades", metavar="FILE", help="write the marks as CSV, or for Gradescope if FILE ends in .json")
    group.addoption("--replays", metavar="DIR", help="save each failed test's last Java run as a page to step through")


def _path_option(config: pytest.Config, name: str) -> Path | None:
    value: str | None = config.getoption(name)
    return None if value is None else config.invocation_params.dir / value


def pytest_configure(config: pytest.Config) -> None:
    """Find the submissions, and open the gradebook."""
    config.addinivalue_line("markers", "points(n): the marks that this test is worth; 1 without this mark")
    if folder := _path_option(config, "submissions"):
        from jvmlab._grading.gradebook import find_submissions

        config.stash[_SUBMISSIONS] = find_submissions(folder)
    if file := _path_option(config, "grades"):
        from jvmlab._grading.gradebook import Gradebook

        config.pluginmanager.register(Gradebook(config, file, config.stash.get(_SUBMISSIONS, None)))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """A student's own tests and `conftest.py` are no part of the grading."""
    submissions = config.stash.get(_SUBMISSIONS, None)
    return True if submissions and collection_path.resolve() == submissions[0].parent else None


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Repeat each test that needs a submission for every student. The student's name comes first in its id."""
    submissions = metafunc.config.stash.get(_SUBMISSIONS, None)
    if submissions and "submission" in metafunc.fixturenames:
        names = [folder.name for folder in submissions]
        metafunc.parametrize("submission", submissions, ids=names, indirect=True, scope="session")


@pytest.fixture(scope="session")
def submission(request: pytest.FixtureRequest) -> Path:
    """A student's folder: the current one, or each subfolder of `--submissions` in turn."""
    return getattr(request, "param", request.config.invocation_params.dir)


@pytest.fixture(scope="session")
def jvm(pytestconfig: pytest.Config) -> Jvm:
    """Has `compile`, `assemble` and `load`. Its programs run with assertions on and a limit on instructions."""
    from jvmlab._grading.fixture import Jvm

    made = pytestconfig.stash[_JVM] = Jvm(pytestconfig.stash.get(_SUBMISSIONS, [pytestconfig.invocation_params.dir]))
    return made


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Add the Java side to a failure."""
    if _JVM not in item.config.stash:
        return (yield)
    from jvmlab._grading import failures, fixture

    if call.excinfo:
        failures.hide_own_frames(call.excinfo)
    report = yield
    if report.failed and call.excinfo:
        failures.explain(report, call.excinfo.value, fixture.latest.run, _path_option(item.config, "replays"))
    if call.when == "teardown":
        fixture.latest.run = None
    return report
