"""Assembled classes run on HotSpot, and disassembly followed by assembly changes no program's output."""

from pathlib import Path

import pytest

import jvmlab

HERE = Path(__file__).parent
SOURCES = [
    path
    for path in sorted(HERE.parent.glob("programs/*/*"))
    if path.suffix in (".java", ".j") and path.parent.name != "rejected"
]


def each(paths):
    return pytest.mark.parametrize("source", paths, ids=lambda path: path.stem)


def beside(source, suffix):
    path = source.with_suffix(suffix)
    return path.read_bytes().decode() if path.exists() else ""


def main_class(program, source):
    return program.classes[source.stem].name


def reassembled(program):
    return jvmlab.assemble(*(file.jasmin() for file in program.classes.values()))


@each([HERE / "Everything.j", *(path for path in SOURCES if path.suffix == ".j")])
def test_saved_classes_run_on_hotspot(source, hotspot, tmp_path):
    program = jvmlab.load(source)
    program.save(tmp_path)
    result = hotspot("-cp", tmp_path, main_class(program, source), stdin=beside(source, ".in"))
    assert (result.stdout, result.stderr) == (beside(source, ".out"), "")


@each([HERE / "Everything.j", *SOURCES])
def test_output_survives_the_round_trip(source):
    program = reassembled(jvmlab.load(source))
    result = program.run(main_class(program, source), stdin=beside(source, ".in"))
    assert (result.stdout, result.exit_code) == (beside(source, ".out"), int(beside(source, ".exit") or 0))


# The other programs may write files, which on HotSpot would be real ones.
@each([HERE / "Everything.j", *(path for path in SOURCES if path.parent.name in ("jasmin", "language", "lectures"))])
def test_hotspot_agrees_after_the_round_trip(source, hotspot, tmp_path):
    program = reassembled(jvmlab.load(source))
    program.save(tmp_path)
    result = hotspot("-cp", tmp_path, main_class(program, source), stdin=beside(source, ".in"))
    assert (result.stdout, result.returncode) == (beside(source, ".out"), int(beside(source, ".exit") or 0))


def test_javacs_output_can_be_given_new_branches_and_dead_code(hotspot, tmp_path):
    source = """public class Sum { public static void main(String[] args) {
        int total = 0;
        try { for (int i = 1; i <= 4; i++) total += i; } finally { System.out.println("total " + total); } } }"""
    text = jvmlab.compile(source).classes["Sum"].jasmin()
    assert ".stack" not in text
    edit = "dup\nifne Keep\npop\niconst_1\nKeep: goto Use\nlconst_0\nUse: pop\nbipush 10\niadd"
    jvmlab.assemble(text.replace("iadd", edit).replace(".limit", ";")).save(tmp_path)
    result = hotspot("-cp", tmp_path, "Sum")
    assert (result.stdout, result.stderr) == ("total 40\n", "")
