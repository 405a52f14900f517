import runpy
from pathlib import Path

import pytest

import jvmlab

READ = ("read",)
ARITHMETIC = [("print", ("-", 100_000, ("*", 6, ("/", -15, 2))))]
VARIABLES = [("set", "a", READ), ("set", "b", READ), ("print", ("-", "a", "b"))]
COUNTDOWN = [("set", "n", READ), ("while", "n", [("print", "n"), ("set", "n", ("-", "n", 1))])]
NEVER = [("while", 0, [("print", 1)]), ("print", 2)]
ROW = [("set", "j", "i"), ("while", "j", [("print", ("*", "i", "j")), ("set", "j", ("-", "j", 1))])]
TABLE = [("set", "i", 2), ("while", "i", [*ROW, ("set", "i", ("-", "i", 1))])]


@pytest.fixture(scope="module")
def build(jvm, submission):
    generate = runpy.run_path(str(submission / "backend.py"))["generate"]
    helper = jvm.load(Path(__file__).with_name("Io.java"))
    return lambda statements: jvm.assemble(generate(statements)) + helper


@pytest.mark.parametrize(
    ("statements", "stdin", "printed"),
    [
        pytest.param(ARITHMETIC, "", "100042", id="arithmetic"),
        pytest.param(VARIABLES, "50 8", "42", id="variables"),
        pytest.param(NEVER, "", "2", id="skipped-loop"),
        pytest.param(COUNTDOWN, "3", "3 2 1", id="loop", marks=pytest.mark.points(2)),
        pytest.param(TABLE, "", "4 2 1", id="nested-loops", marks=pytest.mark.points(2)),
    ],
)
def test_output(build, statements, stdin, printed):
    result = build(statements).run("Main", stdin=stdin, unwatch=["Io"], limits=jvmlab.Limits(steps=10_000))
    assert result.exception is None
    assert result.stdout.split() == printed.split()


@pytest.mark.points(1.5)
@pytest.mark.parametrize("statements", [ARITHMETIC, COUNTDOWN], ids=["arithmetic", "loop"])
def test_stack_limit_is_exact(build, statements):
    program = build(statements)
    program.verify()
    main = program.classes["Main"].methods["main"]
    assert main.max_stack == main.needed_stack
