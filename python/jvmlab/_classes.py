"""A program's class files by name, each parsed when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from jvmlab._core import ClassFile
from jvmlab._files import parse_class
from jvmlab.errors import UnknownName

MOST_CANDIDATES = 20


class Classes(Mapping[str, ClassFile]):
    """Maps dotted binary names to class files, and also takes `/` and simple names."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._paths = {
            path.removesuffix(".class").replace("/", "."): path for path in sorted(files) if path.endswith(".class")
        }

    def __getitem__(self, name: str) -> ClassFile:
        path = self._paths[self._full_name(str(name).replace("/", "."))]
        return parse_class(path, self._files[path])

    def _full_name(self, name: str) -> str:
        if name in self._paths:
            return name
        matches = [full for full in self._paths if full.endswith((f".{name}", f"${name}"))]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise UnknownName(f"the class name {name} is ambiguous: {', '.join(matches)}")
        near = get_close_matches(name, self._paths, MOST_CANDIDATES, cutoff=0)
        raise UnknownName(f"there is no class {name}; the program has {', '.join(near) or 'no classes'}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"<classes {', '.join(self._paths)}>"
