"""A program's class files by name, each parsed when it is asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import TypeVar

from jvmlab._core import ClassFile
from jvmlab._files import parse_class
from jvmlab.errors import UnknownName

MOST_CANDIDATES = 20

_Value = TypeVar("_Value")


def _full_name(written: str, names: Collection[str], holder: str = "the program has") -> str:
    name = str(written).replace("/", ".")
    if name in names:
        return name
    matches = [full for full in names if full.endswith((f".{name}", f"${name}"))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UnknownName(f"the class name {name} is ambiguous: {', '.join(matches)}")
    near = get_close_matches(name, names, MOST_CANDIDATES, cutoff=0)
    raise UnknownName(f"there is no class {name}; {holder} {', '.join(near) or 'no classes'}")


class ByClass(dict[str, _Value]):
    """Something for each loaded class, by dotted binary name. It also takes `/` and simple names."""

    def __missing__(self, name: str) -> _Value:
        return self[_full_name(name, self, "so far the VM has loaded")]


class Classes(Mapping[str, ClassFile]):
    """Maps dotted binary names to class files, and also takes `/` and simple names."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._paths = {
            path.removesuffix(".class").replace("/", "."): path for path in sorted(files) if path.endswith(".class")
        }

    def __getitem__(self, name: str) -> ClassFile:
        path = self._paths[_full_name(name, self._paths)]
        return parse_class(path, self._files[path])

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"<classes {', '.join(self._paths)}>"
