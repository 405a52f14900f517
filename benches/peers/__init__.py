"""The programs that jvmlab is measured against: HotSpot 25, its javac, and two ways to watch its instructions."""

import os
import re
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).parent
DEBIAN_JARS = Path("/usr/share/java")


def find_jdk() -> Path:
    """A full JDK 25: an installed one, or else the one that cjdk fetches."""
    installed = [*Path("/usr/lib/jvm").glob("*"), *Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home")]
    for home in [Path(os.environ.get("JAVA_HOME", os.curdir)), *sorted(installed)]:
        if any(home.glob("bin/javac*")) and 'JAVA_VERSION="25' in "".join(map(Path.read_text, home.glob("release"))):
            return home
    import cjdk

    return Path(cjdk.java_home(vendor="temurin", version="25"))


def execute(*command: object, stdin: str = "", folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Run a command that must succeed."""
    done = subprocess.run(list(map(str, command)), input=stdin, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{done.args} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done


class Peers:
    """The peers' commands, and a folder for what they write."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.jdk = find_jdk()
        self.java = self.jdk / "bin/java"
        self.javac = self.jdk / "bin/javac"

    def new_folder(self) -> Path:
        """An empty folder."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def compiled(self, *sources: Path) -> Path:
        """A folder of class files."""
        folder = self.new_folder()
        execute(self.javac, "-g", "-d", folder, *sources)
        return folder

    def agent_step(self, mode: str, classes: Path, *main: object) -> float:
        """The seconds that a step takes under the JVMTI agent, by its own clock."""
        return _step_seconds(execute(self.java, f"-agentpath:{self._agent}={mode}", "-cp", classes, *main).stderr)

    def jdi_step(self, classes: Path, *main: object) -> float:
        """The seconds that a step takes under JDI, by its own clock."""
        return _step_seconds(execute(self.java, "-cp", self._stepper, "StepTrace", classes, *main).stderr)

    @cached_property
    def _agent(self) -> Path:
        library = self.scratch / "libstep.so"
        includes = [f"-I{header.parent}" for header in self.jdk.glob("include/**/jni*.h")]
        execute("cc", "-O2", "-shared", "-fPIC", *includes, HERE / "step_agent.c", "-o", library)
        return library

    @cached_property
    def _stepper(self) -> Path:
        return self.compiled(HERE / "StepTrace.java")


def _step_seconds(report: str) -> float:
    return 1 / float(re.findall(r"steps/s=(\d+)", report)[-1])
