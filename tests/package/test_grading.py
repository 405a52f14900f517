import csv
import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import jvmlab

ASSIGNMENTS = Path(__file__).parents[2] / "notebooks/assignments"
PLUGIN = [] if metadata.entry_points(group="pytest11", name="jvmlab") else ["-p", "jvmlab.pytest_plugin"]

TESTS = """
import pytest, jvmlab

@pytest.mark.points(2.5)
@pytest.mark.parametrize("n", [30, 4])
def test_half(jvm, submission, n):
    assert jvm.load(submission / "src/Hw.java").call("Hw.half", n, limits=jvmlab.Limits(steps=9999)) == n // 2

def test_needs_no_compiler(submission):
    assert submission.is_dir()
"""


def homework(body):
    return f"class Hw {{\n    static int half(int n) {{\n        {body}\n    }}\n}}"


def grade(folder, *words):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *PLUGIN, *words]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300)


def read(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return {row["student"]: row for row in csv.DictReader(lines)}


@pytest.fixture
def course(write):
    folder = write(
        {
            "test_hw.py": TESTS,
            "class/ann-lee/src/Hw.java": homework("return n / 2;"),
            "class/ann-lee/test_mine.py": "raise SystemExit('a student file was collected')",
            "class/=1+1/src/Hw.java": homework("return 2;"),
            "class/张 三/src/Hw.java": homework("return m;"),
            "class/loops/src/Hw.java": homework("while (n > 0) {\nn |= 1; }\nreturn n;"),
            "class/throws/src/Hw.java": homework("return n / (n - n);"),
            "class/#empty/notes.txt": "",
            "class/late.zip": "",
            "class/links/notes.txt": "",
            "class/__MACOSX/litter": "",
        }
    )
    (folder / "class/links/src").symlink_to("../ann-lee/src")
    return folder


def test_a_class_is_graded_the_same_with_and_without_xdist(course):
    printed = grade(course, "--submissions", "class", "--grades", "one.csv", "--replays", "pages").stdout
    grade(course, "--submissions", "class", "--grades", "two.csv", "-n", "2")
    rows = read(course / "one.csv")
    scores = {student: float(row["score"]) for student, row in rows.items()}
    assert scores == {"'=1+1": 3.5, "ann-lee": 6, "#empty": 1, "links": 1, "loops": 1, "throws": 1, "张 三": 1}
    assert list(rows["#empty"])[1:] == [
        *("score", "max_score", "test_half[30]", "test_half[4]", "test_needs_no_compiler", "messages")
    ]
    assert ": class/张 三/src/Hw.java:3:16: error: cannot find symbol" in rows["张 三"]["messages"]
    assert "leads out" in rows["links"]["messages"]
    assert "in the loop at lines 3-4 of Hw.half" in rows["loops"]["messages"]
    assert (course / "one.csv").read_bytes() == (course / "two.csv").read_bytes()

    assert "not graded, as they are not folders: late.zip" in printed
    assert "_compiler.py" not in printed
    assert "at Hw.half(Hw.java:3)\n\t    return n / (n - n);" in printed
    assert "idiv [30, 0] 0:n=30" in " ".join(printed.split())
    pages = list(course.glob("pages/*.html"))
    assert len(pages) == 5
    assert all(str(page) in printed for page in pages)


def test_an_endless_loop_on_a_workbench_shows_its_last_steps(write):
    test = """
import jvmlab

def test_spin(jvm):
    program = jvm.compile("class Top { void spin(int n) { while (n > 0) n |= 1; } }")
    program.workbench(limits=jvmlab.Limits(instructions=30_000_000)).new("Top").call("spin", 6)
"""
    printed = " ".join(grade(write({"test_top.py": test})).stdout.split())
    assert "Last steps, up to the replay's limit on instructions" in printed
    assert "ior [7, 1] 0:this=Top #1 1:n=7" in printed


def test_gradescope_format_for_the_current_folder(course):
    grade(course / "class/=1+1", "../../test_hw.py", "--grades", course / "results.json")
    results = json.loads((course / "results.json").read_text())
    assert results["score"] == 3.5
    assert [(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        ("test_half[30]", 0, 2.5, "failed"),
        ("test_half[4]", 2.5, 2.5, "passed"),
        ("test_needs_no_compiler", 1, 1, "passed"),
    ]
    assert "program.trace('Hw.half', [30]" in results["tests"][0]["output"]


def test_a_run_that_stops_early_writes_no_marks(course):
    assert "no marks written" in grade(course, "--submissions", "class", "--grades", "marks.csv", "-x").stdout
    assert not (course / "marks.csv").exists()


def test_an_unrelated_run_does_not_load_the_vm(write):
    folder = write({"test_other.py": "import sys\ndef test_it(): assert 'jvmlab._core' not in sys.modules"})
    assert grade(folder).returncode == 0


def test_the_fixtures_defaults_last_through_addition():
    from jvmlab._grading.fixture import Jvm

    plain, graded = jvmlab.compile("class A { static void check() { assert false; } }"), Jvm([]).compile("class B {}")
    assert plain.call("A.check") is None
    for program in (plain + graded, graded + plain, jvmlab.compile("class C {}", classpath=graded) + plain):
        with pytest.raises(jvmlab.JavaException, match="AssertionError"):
            program.call("A.check", limits=jvmlab.Limits(heap=1 << 26))
        assert program.call("A.check", assertions=False) is None
        assert program._settings({}, jvmlab.Limits())["limits"]["instructions"] == 1_000_000_000


MARKS = {
    "queue": {
        "shifts-on-remove": 8,
        "grows-by-one": 8,
        "no-empty-check": 9,
        "endless-loop": 4,
        "does-not-compile": 0,
        "borrows-the-library": 9,
    },
    "backend": {"guesses-the-stack": 7, "stack-too-small": 7.5},
    "interpreter": {"python-integers": 8, "swaps-operands": 2},
}


@pytest.mark.parametrize("name", MARKS)
def test_example_assignment(name, tmp_path):
    shutil.copytree(ASSIGNMENTS / name, tmp_path, dirs_exist_ok=True)
    for folder in ("solution", "starter"):
        (tmp_path / folder).rename(tmp_path / "wrong" / folder)
    printed = grade(tmp_path, "--submissions", "wrong", "--grades", "marks.csv").stdout
    scores = {student: float(row["score"]) for student, row in read(tmp_path / "marks.csv").items()}
    assert scores.pop("starter") <= 3, printed
    assert scores == MARKS[name] | {"solution": 10}, printed
