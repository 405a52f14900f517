"""Unpacks jars as the JAR File Specification reads them: manifest, `Class-Path` and multi-release entries."""

from __future__ import annotations

import io
import os
import re
import zipfile
import zlib
from urllib.parse import unquote

from jvmlab._files import Reader, check_size, is_inside, warn
from jvmlab.errors import LoadError
from jvmlab.program import Program, add_files

MANIFEST = "META-INF/MANIFEST.MF"
_VERSIONED = re.compile(r"META-INF/versions/(9|1\d|2[0-5])/(?!META-INF/)(.+)")
_UTF8_NAME = 0x800


def unpack(jars: list[tuple[str, str]], reader: Reader) -> Program:
    """The contents of (jar, folder) pairs and of the jars that they name, as long as those lie in that folder."""
    files: dict[str, bytes] = {}
    main_classes = []
    seen = set()
    pending = jars[::-1]
    while pending:
        path, root = pending.pop()
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        entries = _entries(path, reader)
        manifest = _main_attributes(entries.get(MANIFEST, b""))
        if manifest.get("multi-release", "").lower() == "true":
            versioned = sorted((int(m[1]), m[2], m[0]) for m in map(_VERSIONED.fullmatch, entries) if m)
            entries |= {name: entries[stored] for _, name, stored in versioned}
        add_files(files, {name: data for name, data in entries.items() if _belongs(name)})
        main_classes.append(manifest.get("main-class", "").replace("/", ".") or None)
        pending += [(jar, root) for jar in reversed(_class_path(path, manifest.get("class-path", ""), root))]
    return Program(files, main_class=main_classes[0])


def _entries(path: str, reader: Reader) -> dict[str, bytes]:
    entries = {}
    try:
        with zipfile.ZipFile(io.BytesIO(reader.read(path))) as jar:
            members = [member for member in jar.infolist() if not member.filename.endswith("/")]
            reader.charge(path, sum(member.file_size for member in members), len(members))
            for member in members:
                name = member.filename
                if not member.flag_bits & _UTF8_NAME:  # A jar's names are UTF-8 even where they do not say so.
                    name = name.encode("cp437", "replace").decode(errors="replace")
                check_size(f"{path}: {name}", member.file_size)
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile(f"{name} is compressed in a way that Java does not read")
                with jar.open(member) as content:
                    entries[name] = content.read(member.file_size)  # With a size, it inflates no more than that.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise LoadError(f"{path}: this is not a readable jar ({error})") from None
    return entries


def _belongs(name: str) -> bool:
    parts = name.split("/")
    return not (
        name.startswith(("META-INF/versions/", "__MACOSX/")) or name == "module-info.class" or {"", ".."} & set(parts)
    )


def _main_attributes(manifest: bytes) -> dict[str, str]:
    # Lines are folded by bytes, even inside a character, so they are joined before they are decoded.
    section = b"\n".join(manifest.splitlines()).partition(b"\n\n")[0].replace(b"\n ", b"")
    pairs = (line.partition(":") for line in section.decode(errors="replace").split("\n"))
    return {name.lower(): value.strip() for name, _, value in pairs}


def _class_path(jar: str, attribute: str, root: str) -> list[str]:
    found = []
    for url in attribute.split():
        path = os.path.join(os.path.dirname(os.path.realpath(jar)), unquote(url.removeprefix("file:")))
        if "\0" in path:
            continue
        if not is_inside(path, root):
            warn(f"{jar}: its Class-Path entry {url} leads out of {root}, so it is not followed")
        elif os.path.isfile(path):  # `java` too passes over an entry that is missing.
            found.append(path)
    return found
