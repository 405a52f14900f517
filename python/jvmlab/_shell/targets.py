"""Turns the shell's TARGET and `-cp` into a program and its main class.

A `Program` holds all of its files, but a target's folder may be a home folder, or hold a term's unrelated exercises.
So only what the target needs is taken from it.
"""

from __future__ import annotations

import os

from jvmlab import _files
from jvmlab.errors import CompileError, LoadError
from jvmlab.loading import Loader, load
from jvmlab.program import Program


def resolve(
    target: str, class_path: str | None = None, encoding: str = "utf-8", version: int = 25
) -> tuple[Program, list[str]]:
    """The program, and the names of the classes that `target` itself defines (none for a jar or folder)."""
    library = _class_path(class_path, encoding, version) if class_path else None
    program, names = _find(target, library, encoding, version)
    if not any(path.endswith(".class") for path in program.files):
        raise LoadError(f"{target}: this holds no class")
    return program, names


def _find(target: str, library: Program | None, encoding: str, version: int) -> tuple[Program, list[str]]:
    kind = _files.suffix(target)
    folder = os.path.dirname(target) or os.curdir
    if kind == ".java":
        program = _with_needed_sources(target, library, encoding, version)
        own = os.path.basename(target)
        return program, [name for name, parsed in program.classes.items() if parsed.source_file == own]
    if kind in (".j", ".class"):
        program = load(target, encoding=encoding)
        paths = list(program.files)
        for _ in range(paths[0].count("/") if paths and kind == ".class" else 0):
            folder = os.path.join(folder, os.pardir)
        names = [path.removesuffix(".class").replace("/", ".") for path in paths]
        return program + (library or _neighbours(folder, program.files)), names
    name = target.replace("/", ".")
    path = _files.class_file_path(name)
    if library and path in library.files:
        return library, [name]
    if not library and os.path.isfile(path):
        return _neighbours(os.curdir, {path: _files.Reader().read(path)}), [name]
    if kind == ".jar" or os.path.exists(target):
        return load(target, classpath=library, encoding=encoding, target=version), []
    hint = f"; did you mean {target}.java?" if os.path.isfile(f"{target}.java") else ""
    raise LoadError(
        f"there is no file {target}, and no class {name} {'on the class path' if library else 'in this folder'}{hint}"
    )


def main_class(program: Program, names: list[str], target: str) -> str | None:
    """Which of the target's own classes to start. `None` leaves the choice, or the complaint, to the VM."""
    if len(names) == 1:
        return names[0]
    mains = [name for name in program.main_classes if name in names] if names else []
    stem = os.path.splitext(os.path.basename(target))[0]
    mains = [name for name in mains if name.rpartition(".")[2] == stem] or mains
    return mains[0] if len(mains) == 1 else None


def _class_path(class_path: str, encoding: str, version: int) -> Program:
    program = Program({})
    for entry in class_path.split(os.pathsep):
        if os.path.basename(entry) == "*":
            folder = os.path.dirname(entry) or os.curdir
            paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if _files.suffix(name) == ".jar"]
        else:
            paths = [entry or os.curdir]
        for path in paths:
            loader = Loader(encoding)
            loader.add(os.path.realpath(path) if os.path.islink(path) else path, sources=False)
            program += loader.program(version)
    return program


def _neighbours(root: str, classes: dict[str, bytes]) -> Program:
    """`classes`, with the class files, resources and package folders under `root` whose names a class mentions."""
    reader = _files.Reader()
    files = dict(classes)
    waiting = {entry.name: entry for entry in reader.entries(root, root)}
    unread = list(classes.values())
    while unread:
        mentions, unread = b"\0".join(unread), []
        candidates = list(waiting.items())
        for path, entry in candidates:
            if not _is_mentioned(path, entry, mentions):
                continue
            del waiting[path]
            if entry.is_dir():
                inside = {f"{path}/{child.name}": child for child in reader.entries(entry.path, root)}
                waiting |= inside
                candidates += inside.items()
            elif path not in files and _files.suffix(path) not in _files.SOURCE_SUFFIXES:
                files[path] = reader.read(entry.path)
                if path.endswith(".class"):
                    unread.append(files[path])
    return Program(files)


def _is_mentioned(path: str, entry: os.DirEntry[str], mentions: bytes) -> bool:
    name = os.fsencode(entry.name)
    if entry.is_dir():
        return name + b"/" in mentions or name + b"." in mentions or path.startswith("META-INF")
    # Any class of a package in use may be asked for by a name that is only known at run time.
    return path.endswith(".class") or name in mentions or path.startswith("META-INF")


def _with_needed_sources(target: str, library: Program | None, encoding: str, version: int) -> Program:
    """Compile `target`, and add the files nearby that javac misses, as `java Main.java` does."""
    paths = [target]
    while True:
        try:
            return load(*paths, classpath=library, encoding=encoding, target=version)
        except CompileError as error:
            known = set(map(os.path.abspath, paths))
            missing = {path for found in error.diagnostics for path in _missed(found.file, found.message)} - known
            if not missing:
                raise
            paths += sorted(missing)


def _missed(source: str, message: str) -> list[str]:
    """The files that may define what one of javac's errors says is missing."""
    import re
    from pathlib import Path

    match = re.search(r"symbol: +(?:class|variable) (\S+)|package (\S+) does not exist", message)
    if not match:
        return []
    names = (match[1] or match[2]).split(".")
    folder = Path(source).resolve().parent
    found = [folder / f"{names[0]}{suffix}" for suffix in (".java", ".j", ".class")]
    if first := next(filter(Path.is_file, found), None):
        return [str(first)]
    declared = re.search(rb"^\s*package\s+([\w.]+)", Path(source).read_bytes(), re.MULTILINE)
    root = folder.joinpath(*[os.pardir] * (declared[1].count(b".") + 1 if declared else 0)).resolve()
    return [str(path) for path in root.joinpath(*names).glob("*.java")] if match[2] else []
