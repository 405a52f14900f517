"""Reads the host's files for `load`: within limits of size, and without following a link out of their folder."""

from __future__ import annotations

import os
import stat

from jvmlab import _core
from jvmlab.errors import LoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MIB = 1 << 20
SOURCE_BYTES = 4 * MIB
CLASS_BYTES = 16 * MIB
PROGRAM_BYTES = 256 * MIB
PROGRAM_FILES = 100_000

SOURCE_SUFFIXES = (".java", ".j")
CODE_SUFFIXES = (*SOURCE_SUFFIXES, ".class", ".jar")

# What editors, archivers and file managers leave behind. A module declaration means nothing on a class path.
_LITTER_NAMES = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "module-info.java", "module-info.class")
_LITTER_PREFIXES = (".", "#", "~")
_LITTER_SUFFIXES = ("~", ".bak", ".orig", ".swp")


def suffix(path: str) -> str:
    """The file name's extension, in lower case."""
    return os.path.splitext(path)[1].lower()


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name is no part of a program."""
    return name in _LITTER_NAMES or name.startswith(_LITTER_PREFIXES) or name.endswith(_LITTER_SUFFIXES)


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` lies in `folder`, once all links are followed."""
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def warn(message: str) -> None:
    """Say that something was left out."""
    import warnings

    warnings.warn(message, stacklevel=2)


def check_size(name: str, size: int) -> None:
    """Refuse a source or class file that is too large."""
    if suffix(name) == ".class" and size > CLASS_BYTES:
        raise LoadError(f"{name}: a class file may have at most {CLASS_BYTES // MIB} MiB")
    if suffix(name) in SOURCE_SUFFIXES and size > SOURCE_BYTES:
        raise LoadError(f"{name}: a source may have at most {SOURCE_BYTES // MIB} MiB")


class Reader:
    """Reads the files of one program, and refuses to go past a program's limits."""

    def __init__(self) -> None:
        self._bytes = 0
        self._entries = 0

    def charge(self, name: str, size: int = 0, entries: int = 1) -> None:
        """Count a file or folder before it is read."""
        self._bytes += size
        self._entries += entries
        if self._bytes > PROGRAM_BYTES:
            raise LoadError(f"{name}: a program may have at most {PROGRAM_BYTES // MIB} MiB, with its jars unpacked")
        if self._entries > PROGRAM_FILES:
            raise LoadError(f"{name}: a program may have at most {PROGRAM_FILES:,} files")

    def read(self, path: str) -> bytes:
        """The content of an ordinary file."""
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                raise LoadError(f"{path}: this is not an ordinary file")
            check_size(path, status.st_size)
            self.charge(path, status.st_size, entries=0)
            with open(path, "rb") as file:
                return file.read(status.st_size)
        except OSError as error:
            raise LoadError(f"{path}: {error.strerror}") from None

    def entries(self, folder: str, root: str) -> Iterator[os.DirEntry[str]]:
        """The files and subfolders of `folder` in order of name, without litter and without links out of `root`."""
        try:
            with os.scandir(folder) as listing:
                found = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            raise LoadError(f"{folder}: {error.strerror}") from None
        self.charge(folder, entries=len(found))
        for entry in found:
            if is_litter(entry.name):
                continue
            if entry.is_symlink() and not is_inside(entry.path, root):
                if suffix(entry.name) in CODE_SUFFIXES:
                    warn(f"{entry.path}: this link leads out of {root}, so it is not followed")
            # A link to a folder would only repeat that folder, perhaps for ever.
            elif entry.is_dir(follow_symlinks=False) or os.path.isfile(entry.path):
                yield entry

    def walk(self, root: str) -> Iterator[str]:
        """The paths of all files under `root`, the shallowest first."""
        folders = [root]
        for folder in folders:
            for entry in self.entries(folder, root):
                if entry.is_dir():
                    folders.append(entry.path)
                else:
                    yield entry.path


def decode(path: str, data: bytes, encoding: str) -> str:
    """A source file's text. A byte order mark says how it is encoded; without one, `encoding` does."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encoding = "utf-16"
    elif data.startswith(b"\xef\xbb\xbf"):
        encoding = "utf-8"
    advice = 'Save it as UTF-8, or name its encoding: encoding="gbk", say, or --encoding gbk in the shell'
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LoadError(f"{path}:{line}: this file is not {encoding} text. {advice}") from None
    if "\0" in text:
        raise LoadError(f"{path}: this file holds zero bytes, as UTF-16 or a binary file does. {advice}")
    return text


def parse_class(path: str, data: bytes) -> _core.ClassFile:
    """A class file, with `path` in any error."""
    try:
        return _core.ClassFile(data)
    except LoadError as error:
        raise LoadError(f"{path}: {error}") from None


def class_file_path(name: str) -> str:
    """Where a class path holds the class of this name."""
    return name.replace(".", "/") + ".class"
