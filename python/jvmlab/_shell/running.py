"""`jvmlab run`: a program with the terminal for its standard streams, as under `java`."""

from __future__ import annotations

import os

from jvmlab import _core
from jvmlab._shell import targets
from jvmlab.errors import LoadError
from jvmlab.limits import Limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(
    target: str,
    args: list[str],
    main: str | None = None,
    folder: str | None = None,
    seed: int = 0,
    assertions: bool = False,
    limits: Limits | None = None,
    **loading: Any,
) -> int:
    """Run `target`, and return its exit status."""
    program, names = targets.resolve(target, **loading)
    class_path, entry, values, settings = program._launch(
        main or targets.main_class(program, names, target),
        args,
        {"seed": seed, "assertions": assertions, "limits": limits},
        Limits(output=None),
    )
    if folder is not None:
        if not os.path.isdir(folder):
            raise LoadError(f"--dir {folder}: there is no such folder")
        settings["folder"] = os.path.realpath(folder)
    return _core.run(class_path, entry, values, settings | {"terminal": True}).exit_code
