import io
import zipfile

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes files, given as {path: text or bytes}, under a fresh folder, and returns the folder."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return write


@pytest.fixture
def jar():
    """Makes a jar's bytes from its entries and manifest lines."""

    def jar(entries, *manifest):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("META-INF/MANIFEST.MF", "\r\n".join(["Manifest-Version: 1.0", *manifest, "", ""]))
            for name, content in entries.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return jar
