"""Every program in tests/programs gives HotSpot's recorded output, or is rejected at the marked line."""

from pathlib import Path

import pytest

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"
SOURCES = sorted(path for path in PROGRAMS.glob("*/*") if path.suffix in (".java", ".j"))


def each(paths):
    return pytest.mark.parametrize("source", paths, ids=lambda path: f"{path.parent.name}/{path.stem}")


def beside(source, suffix):
    path = source.with_suffix(suffix)
    return path.read_bytes().decode() if path.exists() else ""


@each([path for path in SOURCES if path.parent.name != "rejected"])
def test_output_equals_hotspots(source):
    program = jvmlab.load(source)
    limits = jvmlab.Limits(instructions=2_000_000_000)
    for seed in range(20 if source.parent.name == "threads" else 1):
        result = program.run(source.stem, stdin=beside(source, ".in"), limits=limits, seed=seed)
        assert result.stdout == beside(source, ".out"), f"seed {seed}\n{result.stderr}"
        assert result.exit_code == int(beside(source, ".exit") or 0), f"seed {seed}\n{result.stderr}"


@each([path for path in SOURCES if path.parent.name == "rejected"])
def test_rejected_at_the_marked_line(source):
    marked = [number for number, line in enumerate(beside(source, ".j").split("\n"), 1) if "<- here" in line]
    with pytest.raises(jvmlab.VerifyError) as caught:
        jvmlab.load(source).verify()
    assert caught.value.line in marked
