from functools import cache
from pathlib import Path

import pytest

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"


@pytest.fixture(scope="session")
def lecture():
    """Loads a program of tests/programs/lectures by its name."""
    return cache(lambda name: jvmlab.load(PROGRAMS / "lectures" / f"{name}.java"))
