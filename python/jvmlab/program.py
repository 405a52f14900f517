"""A program: the classes and resources on a class path, and the ways to run them."""

from __future__ import annotations

import os

from jvmlab import _core, _options, _runtime
from jvmlab.errors import LoadError
from jvmlab.limits import BOUNDED, Limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from typing_extensions import Unpack

    from jvmlab._options import Options

SERVICES = "META-INF/services/"
_DEFAULT_LIMITS = Limits()


def source_place(found: _core.ClassFile) -> str:
    """The name under which a program holds the text of this class."""
    return "/".join([*found.name.split(".")[:-1], found.source_file or ""])


def add_files(files: dict[str, bytes], later: Mapping[str, bytes]) -> None:
    """Add files from later on a class path: the earlier file wins, except that all service providers count."""
    for path, content in later.items():
        if files.setdefault(path, content) != content and path.startswith(SERVICES):
            files[path] += b"\n" + content


class Program:
    """Classes and resources, as `compile`, `assemble` and `load` give them. Immutable and picklable.

    `a + b` holds the classes of both; on a clash `a` wins, as on a class path.

    Where a method takes `entry`, that is a main class (`args` are its command-line strings), a static method such as
    `"Calc.add"` (`args` are its parameters), or `None` for the only main class or a jar's `Main-Class`.

    The options of a run are `stdin` (text or bytes), `files` (name to text or bytes: all that the program can
    open), `limits` (a `Limits`), `seed` (for the thread schedule and random numbers), `watch` and `unwatch` (class
    names, or patterns such as `"java.util.*"`, to step into or over) and `assertions`.
    """

    def __init__(
        self, files: Mapping[str, bytes], sources: Mapping[str, str] | None = None, main_class: str | None = None
    ) -> None:
        self._files = dict(files)
        self._sources = dict(sources or {})
        self._main_class = main_class
        self._made_class_path: _core.ClassPath | None = None

    @property
    def files(self) -> dict[str, bytes]:
        """The class files and resources, by their paths on the class path."""
        return dict(self._files)

    @property
    def sources(self) -> dict[str, str]:
        """The Java and Jasmin texts, each by its class's package folder and `SourceFile`.

        Where `+` has joined two texts of one such name, the second is there by the paths of its class files.
        """
        return dict(self._sources)

    @property
    def classes(self) -> Mapping[str, _core.ClassFile]:
        """The class files by name. A name may also be written with `/`, or as a simple name that is unique."""
        from jvmlab._classes import Classes

        return Classes(self._files)

    @property
    def main_classes(self) -> list[str]:
        """The names of the classes that `java` could start."""
        return self._class_path.main_classes()

    def run(self, entry: str | None = None, args: Iterable[object] = (), **options: Unpack[Options]) -> _core.Result:
        """Run to the end in a fresh VM. An uncaught exception is part of the result, as it is for `java`."""
        return _core.run(*self._launch(entry, args, options))

    def call(self, method: str, /, *args: object, **options: Unpack[Options]) -> Any:
        """Call a static method in a fresh VM and return its value. Raises `JavaException` if it throws."""
        return _core.call(*self._launch(method, args, options))

    def start(self, entry: str | None = None, args: Iterable[object] = (), **options: Unpack[Options]) -> _core.VM:
        """A VM that is paused before the program's first instruction."""
        return _core.start(*self._launch(entry, args, options))

    def trace(self, entry: str | None = None, args: Iterable[object] = (), **options: Unpack[Options]) -> _core.Trace:
        """Record the whole run, to look at any step of it afterwards."""
        return _core.trace(*self._launch(entry, args, options, BOUNDED))

    def explore(
        self, entry: str | None = None, args: Iterable[object] = (), preemptions: int = 2, **options: Unpack[Options]
    ) -> _core.Exploration:
        """Try the thread schedules that have at most `preemptions` forced switches, and list each outcome."""
        if not isinstance(preemptions, int) or not 0 <= preemptions < 2**31:
            raise ValueError(f"preemptions must be a small whole number, not {preemptions!r}")
        class_path, entry, values, settings = self._launch(entry, args, options, BOUNDED)
        return _core.explore(class_path, entry, values, settings | {"preemptions": preemptions})

    def workbench(self, **options: Unpack[Options]) -> _core.Workbench:
        """One VM in which to make objects and call their methods from Python."""
        return _core.workbench(self._class_path, self._settings(options, _DEFAULT_LIMITS))

    def verify(self) -> None:
        """Check every class's bytecode, and raise `VerifyError` for the first that is unsafe."""
        self._class_path.verify()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the class files and resources under `folder`, where `java -cp` can run them."""
        root = os.path.join(os.path.abspath(folder), "")
        targets = {path: os.path.abspath(os.path.join(root, path)) for path in self._files}
        for path, target in targets.items():
            if not target.startswith(root):
                raise LoadError(f"{path}: this name leads out of {root}")
        for path, target in targets.items():
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(target, "wb") as file:
                file.write(self._files[path])

    def __add__(self, other: Program) -> Program:
        if not isinstance(other, Program):
            return NotImplemented
        files = dict(self._files)
        add_files(files, other._files)
        main_class = self._main_class
        if main_class is None and other._main_class is not None and not self.main_classes:
            main_class = other._main_class
        return Program(files, self._with_sources_of(other), main_class)

    def _with_sources_of(self, other: Program) -> dict[str, str]:
        """Both programs' texts. Where two share a name, each class that only `other` has keeps its own."""
        shadowed = {place for place in other._sources if place.endswith(".class") and place in self._files}
        sources = {place: text for place, text in other._sources.items() if place not in shadowed} | self._sources
        if hidden := {place: text for place, text in other._sources.items() if self._sources.get(place, text) != text}:
            for found in other.classes.values():
                path, place = f"{found.name.replace('.', '/')}.class", source_place(found)
                if place in hidden and path not in self._files:
                    sources.setdefault(path, hidden[place])
        return sources

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(frozenset(self._files.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parts

    def __repr__(self) -> str:
        names = list(self.classes)
        more = f" and {len(names) - 8} more" if len(names) > 8 else ""
        return f"<Program {', '.join(names[:8]) or 'without classes'}{more}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from jvmlab.view import mimebundle

        return mimebundle(self, **kwargs)

    @property
    def _parts(self) -> tuple[dict[str, bytes], dict[str, str], str | None]:
        return self._files, self._sources, self._main_class

    @property
    def _class_path(self) -> _core.ClassPath:
        """Made once, so that all runs share the parsed and verified classes."""
        if self._made_class_path is None:
            self._made_class_path = _runtime.class_path(*self._parts)
        return self._made_class_path

    def _settings(self, options: Options, limits: Limits) -> dict[str, Any]:
        return _options.normalise(options, limits, assertions=False)

    def _launch(
        self, entry: str | None, args: Iterable[object], options: Options, limits: Limits = _DEFAULT_LIMITS
    ) -> tuple[_core.ClassPath, str | None, list[object], dict[str, Any]]:
        return self._class_path, entry, _options.arguments(entry, args), self._settings(options, limits)
