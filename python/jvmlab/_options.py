"""Checks the options of a run, and puts them in the one form that the VM takes."""

from __future__ import annotations

import os

from jvmlab.limits import DEFAULTS, Limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, TypedDict

    class Options(TypedDict, total=False):
        stdin: str | bytes
        files: Mapping[str, str | bytes]
        limits: Limits | None
        seed: int
        watch: Iterable[str]
        unwatch: Iterable[str]
        assertions: bool


NAMES = ("stdin", "files", "limits", "seed", "watch", "unwatch", "assertions")


def normalise(given: Mapping[str, Any], limits: Limits, assertions: bool) -> dict[str, Any]:
    """Every option, with `limits` and `assertions` standing where `given` is silent."""
    for name in given:
        if name not in NAMES:
            hint = f"; write limits=jvmlab.Limits({name}=...)" if name in DEFAULTS else ""
            raise TypeError(f"there is no option {name!r}; the options are {', '.join(NAMES)}{hint}")
    if given.get("limits") is not None:
        limits |= _typed("limits", given["limits"], Limits)
    files = given.get("files") or {}
    if not hasattr(files, "items"):
        raise TypeError("files must map each file's name to its text or bytes")
    return {
        "stdin": _content("stdin", given.get("stdin", b"")),
        "files": {_file_name(name): _content(f"the file {name!r}", content) for name, content in files.items()},
        "limits": {name: getattr(limits, name) for name in DEFAULTS},
        "seed": _typed("seed", given.get("seed", 0), int) % 2**64,
        "watch": _class_patterns("watch", given.get("watch", ())),
        "unwatch": _class_patterns("unwatch", given.get("unwatch", ())),
        "assertions": _typed("assertions", given.get("assertions", assertions), bool),
    }


def arguments(entry: str | None, args: Iterable[object]) -> list[object]:
    """The arguments for `entry`, after a check of both."""
    if entry is not None:
        _typed("entry", entry, str)
    if isinstance(args, (str, bytes)):
        raise TypeError(f"args must be a list: write args=[{args!r}]")
    return list(args)


def _typed(name: str, value: object, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")
    return value


def _content(name: str, value: object) -> bytes:
    if isinstance(value, str):
        return value.encode()
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    raise TypeError(f"{name} must be text or bytes, not {type(value).__name__}")


def _file_name(name: str) -> str:
    return os.fspath(name).replace(os.sep, "/")


def _class_patterns(name: str, patterns: Iterable[str]) -> list[str]:
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return [_typed(f"each name in {name}", pattern, str).replace("/", ".") for pattern in patterns]
