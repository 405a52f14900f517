"""The installed package works on its own: outside the checkout, with no `java` on PATH and no JAVA_HOME."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

import jvmlab

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
EXAMPLE = '''
import jvmlab

program = jvmlab.compile("""
public class HelloWorld {
    public static void main(String[] args) { System.out.println(new HelloWorld().add(10, 20)); }
    int add(int a, int b) { return a + b; }
}""")
assert program.run().stdout == "30\\n"
vm = program.start()
vm.run(until="HelloWorld.add")
assert vm.frame.locals["a"].value == 10
vm.step(2)
assert vm.frame.stack.values == [10, 20]
depths = []
vm.on_instruction(lambda step: depths.append(step.frame.stack.depth))
vm.run()
trace = program.trace()
trace.plot()
trace.show()
print(depths, len(trace.to_dataframe()))
'''


@pytest.fixture
def bare(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"}
    environment |= {"PATH": "", "JVMLAB_CACHE": str(tmp_path / "cache")}
    return lambda *command: subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)


def test_the_first_example(bare):
    assert bare(sys.executable, "-c", EXAMPLE).splitlines()[-1] == "[2, 1, 2, 0] 16"


def test_lectures_copies_the_course_and_overwrites_nothing(bare, write):
    course = write({"course/assignments/README.md": "my notes"}) / "course"
    printed = bare(Path(sysconfig.get_path("scripts"), "jvmlab"), "lectures", "course")
    assert f"kept {Path('course/assignments/README.md')}" in printed
    assert (course / "assignments/README.md").read_text() == "my notes"
    for pattern in ("*.ipynb", "assignments/*/*/*.java", "assignments/*/test_*.py"):
        wanted = {path.relative_to(NOTEBOOKS) for path in NOTEBOOKS.glob(pattern)}
        assert wanted
        assert {path.relative_to(course) for path in course.glob(pattern)} == wanted


def test_the_licences_travel_with_the_package():
    assert {"LICENSE-MIT", "LICENSE-APACHE", "NOTICE"} <= {path.name for path in metadata.files("jvmlab")}
    with zipfile.ZipFile(Path(jvmlab.__file__).with_name("javac.jar")) as jar:
        assert b"CLASSPATH" in jar.read("META-INF/LICENSE")
        assert b'JAVA_VERSION="25' in jar.read("META-INF/NOTICE")


def test_every_public_name_has_a_docstring():
    public = {name: getattr(jvmlab, name) for name in jvmlab.__all__}
    for owner, kind in list(public.items()):
        members = vars(kind) if isinstance(kind, type) else {}
        public |= {f"{owner}.{name}": member for name, member in members.items() if not name.startswith("_")}
    assert [name for name, value in public.items() if not value.__doc__] == []
