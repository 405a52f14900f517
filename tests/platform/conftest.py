import pytest

import jvmlab


@pytest.fixture(scope="session")
def java():
    """Compiles statements as the body of a `main` that sees all of java.base."""
    return lambda body, members="": jvmlab.compile(f"{members}\nvoid main(String[] args) throws Throwable {{ {body} }}")
