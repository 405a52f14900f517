"""Large programs that others wrote run unmodified, and give what they give on HotSpot."""

import os
import re
from pathlib import Path

import pytest

import jvmlab

HERE = Path(__file__).parent
PROGRAMS = HERE.parent / "programs"
JAVAC = Path(jvmlab.__file__).with_name("javac.jar")


def debian_jar(name):
    path = Path("/usr/share/java", name)
    if not path.exists():
        pytest.skip(f"needs Debian's {name}")
    return path.resolve()


def test_javac_writes_identical_class_files(hotspot, tmp_path):
    sources = [PROGRAMS / "lectures/HelloWorld.java", PROGRAMS / "library/StaffStreams.java"]
    assert hotspot("-jar", JAVAC, "-g", "-d", tmp_path, *sources).returncode == 0
    expected = {f"out/{path.name}": path.read_bytes() for path in tmp_path.iterdir()}
    files = {path.name: path.read_bytes() for path in sources}

    result = jvmlab.load(JAVAC).run(args=["-g", "-d", "out", *files], files=files)

    assert (result.exit_code, result.stderr) == (0, "")
    assert "out/HelloWorld.class" in expected
    assert dict(result.files) == files | expected


def test_javac_reports_an_error():
    result = jvmlab.load(JAVAC).run(args=["A.java"], files={"A.java": 'class A { int x = "text"; }'})
    assert result.exit_code == 1
    assert result.stderr.startswith("A.java:1: error: incompatible types: String cannot be converted to int\n")


def test_junit_runs_passing_and_failing_tests(hotspot, tmp_path):
    jars = [debian_jar("junit4.jar"), debian_jar("hamcrest.jar")]
    program = jvmlab.load(HERE / "StackTest.java", classpath=jvmlab.load(*jars))
    program.save(tmp_path)
    expected = hotspot("-cp", os.fspath(tmp_path), "org.junit.runner.JUnitCore", "StackTest")

    result = program.run("org.junit.runner.JUnitCore", ["StackTest"])

    def timeless(report):
        return re.sub(r"Time: .*", "", report)

    assert "Tests run: 7,  Failures: 3" in result.stdout
    assert (timeless(result.stdout), result.exit_code) == (timeless(expected.stdout), 1)


@pytest.mark.parametrize("level", ["-1", "9"], ids=["interpreted", "compiled"])
def test_rhino_runs_a_script(hotspot, level):
    jar, main, script = debian_jar("js.jar"), "org.mozilla.javascript.tools.shell.Main", HERE / "script.js"
    expected = hotspot("-cp", jar, main, "-opt", level, script)

    result = jvmlab.load(jar).run(main, ["-opt", level, script.name], files={script.name: script.read_bytes()})

    assert '"fib":610' in expected.stdout
    assert (result.stdout, result.stderr, result.exit_code) == (expected.stdout, "", 0)
