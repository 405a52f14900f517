"""Makes a `Program` from Java text, Jasmin text or files."""

from __future__ import annotations

import codecs
import os

from jvmlab import _core, _files
from jvmlab.errors import AssembleError, Diagnostic, LoadError
from jvmlab.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Source = tuple[str, str]  # A file's name, or "" if there is no file, and its text.


def compile(*sources: str, target: int = 25, classpath: Program | None = None) -> Program:
    """Compile Java texts with debug information, for the Java version `target`. Raises `CompileError`.

    Each text is named after its class. It sees the classes of `classpath`, which the result includes.
    """
    return _compile(_nameless(sources, ".java"), target, _checked(classpath))


def assemble(*sources: str) -> Program:
    """Assemble Jasmin texts. Raises `AssembleError`."""
    return _assemble(_nameless(sources, ".j"), {})


def load(
    *paths: str | os.PathLike[str], target: int = 25, classpath: Program | None = None, encoding: str = "utf-8"
) -> Program:
    """Load any mix of `.java`, `.j`, `.class` and `.jar` files and folders of them. Raises `LoadError`.

    A folder's other files become resources. A source wins over a class file that was compiled from it. Links and a
    jar's `Class-Path` are followed only inside the folder that was named, or that holds the file that was named.
    """
    loader = Loader(encoding)
    for path in paths:
        loader.add(os.fspath(path))
    return loader.program(target, classpath)


class Loader:
    """Gathers files, and then turns them into a program."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = codecs.lookup(encoding).name
        self._reader = _files.Reader()
        self._seen: set[str] = set()
        self._sources: dict[str, str] = {}
        self._classes: dict[str, bytes] = {}
        self._resources: list[tuple[str, str, bytes]] = []
        self._jars: list[tuple[str, str]] = []
        self._names_jar = False
        self._is_new = True

    def add(self, path: str, root: str | None = None, *, sources: bool = True) -> None:
        """Add a file or a folder, following no link out of `root`. Without `sources`, a folder's are left out."""
        self._is_new = False
        is_folder = os.path.isdir(path)
        root = root or (path if is_folder else os.path.dirname(path) or os.curdir)
        if not os.path.lexists(path):
            text = "\n" in path or "{" in path
            raise LoadError("load takes paths; compile takes Java text" if text else f"{path}: there is no such file")
        if not _files.is_inside(path, root):
            raise LoadError(f"{path}: this link leads out of {root}, so it is not followed")
        if is_folder:
            self._add_folder(path, root, sources)
        elif _files.suffix(path) in _files.CODE_SUFFIXES:
            self._names_jar |= _files.suffix(path) == ".jar"
            self._add_code(path, root)
        else:
            raise LoadError(f"{path}: this is not a .java, .j, .class or .jar file, or a folder")

    def _add_folder(self, folder: str, root: str, sources: bool) -> None:
        for path in self._reader.walk(folder):
            kind = _files.suffix(path)
            if kind not in _files.CODE_SUFFIXES:
                self._resources.append((folder, path, self._reader.read(path)))
            elif sources or kind not in _files.SOURCE_SUFFIXES:
                self._add_code(path, root)

    def _add_code(self, path: str, root: str) -> None:
        if (real := os.path.realpath(path)) in self._seen:
            return
        self._seen.add(real)
        if _files.suffix(path) == ".jar":
            self._jars.append((path, root))
        elif _files.suffix(path) == ".class":
            self._classes[path] = self._reader.read(path)
        else:
            self._sources[path] = _clean(_files.decode(path, self._reader.read(path), self._encoding))

    def program(self, target: int = 25, classpath: Program | None = None) -> Program:
        """Sources come first on the class path, then loose classes, jars, and `classpath`."""
        if self._is_new:
            raise TypeError("load needs at least one path")
        classpath = _checked(classpath)
        attachments = self._resource_files({}) if self._texts(".j") else {}
        program = _assemble(self._texts(".j"), attachments) + Program(self._fresh_classes())
        if self._jars:
            from jvmlab._jars import unpack

            jars = unpack(self._jars, self._reader)
            # A jar that lies in a folder is a library, whatever its manifest says.
            program += jars if self._names_jar else Program(jars.files)
        if classpath is not None:
            program += classpath
        if java := self._texts(".java"):
            program = _compile(java, target, program)
        return Program(self._resource_files(program.sources)) + program

    def _texts(self, suffix: str) -> list[Source]:
        texts = self._sources.items()
        return [(path.replace(os.sep, "/"), text) for path, text in texts if _files.suffix(path) == suffix]

    def _fresh_classes(self) -> dict[str, bytes]:
        """The loose class files by their own names, without those left from an earlier state of the sources."""
        stems = {os.path.splitext(path)[0] for path in self._sources}
        places = {place for path in self._sources for place in _endings(path)}
        classes: dict[str, bytes] = {}
        for path, data in self._classes.items():
            folder, name = os.path.split(path)
            if os.path.join(folder, name[: -len(".class")].partition("$")[0]) in stems:
                continue
            parsed = _files.parse_class(path, data)
            if _source_place(parsed) not in places:
                classes.setdefault(_files.class_file_path(parsed.name), data)
        return classes

    def _resource_files(self, places: dict[str, str]) -> dict[str, bytes]:
        """Each resource by its path from the folder that was named, and from a root of the sources such as `src`."""
        if not self._resources:
            return {}
        roots = {_root(path, places) for path in self._sources}
        files: dict[str, bytes] = {}
        for folder, path, data in self._resources:
            files.setdefault(os.path.relpath(path, folder).replace(os.sep, "/"), data)
            endings = _endings(path)
            for ending in endings:
                root = endings[0].removesuffix(ending)
                if root in roots or f"/{root}".endswith("/main/resources/"):
                    files.setdefault(ending, data)
        return files


def _endings(path: str) -> list[str]:
    """For a/b/C.java: itself, b/C.java and C.java."""
    parts = path.split(os.sep)
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _root(source: str, places: dict[str, str]) -> str:
    """The folder in which a source's package folders start."""
    endings = _endings(source)
    return endings[0].removesuffix(next((ending for ending in endings if ending in places), endings[-1]))


def _source_place(parsed: _core.ClassFile) -> str:
    """The package folder and `SourceFile`, by which a class refers to its text."""
    package = parsed.name.split(".")[:-1]
    return "/".join([*package, parsed.source_file or ""])


def _clean(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _nameless(texts: Iterable[object], suffix: str) -> list[Source]:
    sources = []
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a source must be text, not {type(text).__name__}; jvmlab.load reads files")
        if text.endswith(suffix) and not set(text) & set("\n{;"):
            raise LoadError(f"{text} is a file's name, not its text; jvmlab.load reads files")
        _files.check_size(f"text{suffix}", len(text))
        sources.append(("", _clean(text)))
    if not sources:
        raise TypeError("at least one source text is needed")
    return sources


def _checked(classpath: object) -> Program | None:
    if classpath is None or isinstance(classpath, Program):
        return classpath
    raise TypeError(f"classpath must be a Program, such as jvmlab.load(path), not {type(classpath).__name__}")


def _compile(sources: list[Source], target: int, classpath: Program | None) -> Program:
    from jvmlab._compiler import compile_java

    classes, places = compile_java(sources, target, classpath.files if classpath else {})
    program = Program(classes, {place: text for place, (_, text) in zip(places, sources, strict=True)})
    return program + classpath if classpath else program


def _assemble(sources: list[Source], attachments: dict[str, bytes]) -> Program:
    """`attachments` are the files that an `.attribute` directive may name."""
    classes: dict[str, bytes] = {}
    texts: dict[str, str] = {}
    diagnostics: list[Diagnostic] = []
    for name, text in sources:
        try:
            assembled = _core.assemble(text, name, attachments.get)
        except AssembleError as error:
            diagnostics += error.diagnostics
            continue
        for path, data in assembled.items():
            parsed = _files.parse_class(name or path, data)
            if path in classes:
                diagnostics.append(Diagnostic(name, 0, 0, f"duplicate class: {parsed.name}"))
            classes[path] = data
            texts[_source_place(parsed)] = text
    if diagnostics:
        raise AssembleError(diagnostics)
    return Program(classes, texts)
