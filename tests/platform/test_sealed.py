"""A program sees its own files and nothing of the host, and leaves nothing for the next run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import jvmlab

# Prints what each way of reading and writing makes of each argument.
TOUCH = """
void attempt(Callable<?> action) {
    try { IO.println(action.call()); } catch (Exception e) { IO.println(e); }
}

void main(String[] args) {
    for (String name : args) {
        attempt(() -> new Scanner(new File(name)).nextLine());
        attempt(() -> Files.readString(Path.of(name)));
        attempt(() -> Files.list(Path.of(name).getParent()).toList());
        attempt(() -> new File(name).getCanonicalPath());
        attempt(() -> new File(name).setLastModified(0));
        attempt(() -> Files.writeString(Path.of(name), "changed"));
        attempt(() -> Files.writeString(Path.of(name + ".new"), "made"));
        attempt(() -> new File(name + ".dir").mkdir());
        attempt(() -> new File(name).renameTo(new File("moved")));
        attempt(() -> Files.readString(Path.of("moved")));
        attempt(() -> new File(name).delete());
    }
}"""


@pytest.fixture
def outside(tmp_path):
    """A file of the host beside the folder `granted`. No test may reveal or change it."""
    (tmp_path / "granted").mkdir()
    (tmp_path / "other").mkdir()
    path = tmp_path / "other" / "marks.txt"
    path.write_text("confidential")
    modified = path.stat().st_mtime_ns
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert (path.read_text(), path.stat().st_mtime_ns) == ("confidential", modified)


def shell(folder, source, *options, args=()):
    (folder / "Main.java").write_text(source)
    command = [sys.executable, "-m", "jvmlab", "run", *options, "Main.java", *map(str, args)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)


def test_files_go_in_and_come_out(java):
    program = java("""
        Files.writeString(Path.of("out/../数据 1.txt"), Files.readString(Path.of("out/in.txt")).toUpperCase());
        Files.writeString(Path.of("/tmp/scratch"), "not a result");
        new File("old.bin").delete();
        new FileWriter("unflushed.txt").write("lost, as it is on java");""")
    result = program.run(files={"./out/in.txt": "é\r\n", "old.bin": b"\0"})
    assert result.files == {"out/in.txt": "é\r\n".encode(), "数据 1.txt": "É\r\n".encode(), "unflushed.txt": b""}


@pytest.mark.parametrize(
    "names", [["/a"], ["../a"], ["a/../../b"], [""], ["a/"], ["a", "a/b"], ["a", "./a"], ["a" * 256]]
)
def test_a_bad_file_name_is_refused(java, names):
    with pytest.raises(ValueError, match=r"file|too long"):
        java("").run(files=dict.fromkeys(names, ""))


def test_a_fork_has_files_of_its_own(java):
    program = java(
        'try (var out = new FileOutputStream("log", true)) { out.write(49); half(); out.write(50); }', "void half() {}"
    )
    vm = program.start(files={"log": "0"})
    vm.run(until=lambda step: step.method.name == "half")
    twin = vm.fork()
    vm.run()
    twin.run()
    assert vm.result.files == twin.result.files == {"log": b"012"}


def test_the_class_path_and_the_library_are_read_only(java):
    program = java("""
        for (File file : List.of(new File("/classpath").listFiles()[0], new File("/jdk/lib/tzdb.dat"))) {
            IO.println(file.canRead() + " " + file.setWritable(true) + " " + file.delete());
            try { new FileOutputStream(file); } catch (IOException e) { IO.println(e.getMessage().split(" ", 2)[1]); }
        }""")
    assert program.run().stdout == "true false false\n(Permission denied)\n" * 2


def test_no_file_of_the_host_is_reachable(outside, monkeypatch):
    monkeypatch.chdir(outside.parent)
    result = jvmlab.compile(TOUCH).run(args=[outside.name, str(outside), f"../..{outside}", f"/jdk/../..{outside}"])
    assert result.exit_code == 0
    assert result.stdout.count("FileNotFoundException") == 4
    assert "confidential" not in result.stdout


def test_nothing_describes_the_host(java, monkeypatch):
    monkeypatch.setenv("COURSE_SETTING", "on the host")
    program = java("""
        IO.println(System.getenv() + " " + System.getenv("COURSE_SETTING") + " " + new ProcessBuilder().environment());
        IO.println(List.of(new File("/").list()));
        IO.println(InetAddress.getLocalHost() + " " + Instant.now().truncatedTo(ChronoUnit.HOURS));
        System.getProperties().values().stream().map(Object::toString)
            .filter(it -> it.matches("/.+")).sorted().forEach(IO::println);""")
    assert program.run().stdout.splitlines() == [
        "{} null {}",
        "[classpath, dev, home, jdk, tmp, work]",
        "localhost/127.0.0.1 2026-01-01T00:00:00Z",
        *["/classpath", "/home/user", "/jdk", "/jdk/lib", "/tmp", "/work"],
    ]


def test_nothing_carries_over_to_the_next_run(java):
    program = java(
        """
        IO.println(runs++ + " " + System.getProperty("seen") + " " + Locale.getDefault());
        IO.println(TimeZone.getDefault().getID());
        for (String name : List.of("seen", "/tmp/seen", "/home/user/seen")) IO.println(new File(name).createNewFile());
        IO.println(UUID.randomUUID() + " " + Math.random() + " " + new Object().hashCode() + " " + System.nanoTime());
        System.setProperty("seen", "yes");
        Locale.setDefault(Locale.FRANCE);
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        System.out.close();""",
        "static int runs;",
    )
    first, second, other_seed = program.run(), program.run(), program.run(seed=1)
    assert first.stdout.startswith("0 null en_US\nUTC\ntrue\ntrue\ntrue\n")
    assert (second.stdout, second.instructions) == (first.stdout, first.instructions)
    chances = (result.stdout.splitlines()[-1].split() for result in (first, other_seed))
    assert all(mine != theirs for mine, theirs in zip(*chances, strict=True))


def test_what_is_absent_says_so():
    lines = jvmlab.load(Path(__file__).with_name("Absent.java")).run().stdout.splitlines()
    assert len(lines) > 20
    for line in lines:
        assert f"jvmlab does not provide {line.split(':')[0]}" in line


@pytest.mark.parametrize("read", ['new FileReader("data.txt")', 'Files.readString(Path.of("data.txt"))'])
def test_the_shell_says_how_to_grant_a_folder(tmp_path, read):
    source = f"void main() throws Exception {{ {read}; }}"
    (tmp_path / "data.txt").write_text("")
    assert "--dir" in shell(tmp_path, source).stderr
    assert shell(tmp_path, source, "--dir", ".").returncode == 0
    (tmp_path / "data.txt").unlink()
    assert "data.txt" in (stderr := shell(tmp_path, source, "--dir", ".").stderr)
    assert "--dir" not in stderr


@pytest.mark.parametrize("name", ["GradeBookFile", "FolderTidy", "RecordStore", "Archives"])
def test_a_granted_folder_behaves_as_it_does_on_java(tmp_path, name):
    source = Path(__file__).parents[1] / "programs" / "files" / f"{name}.java"
    command = [sys.executable, "-m", "jvmlab", "run", "--dir", tmp_path, source]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.stdout == source.with_suffix(".out").read_text(encoding="utf-8"), done.stderr
    assert any(tmp_path.iterdir())


def test_there_is_no_way_out_of_a_granted_folder(tmp_path, outside):
    granted = tmp_path / "granted"
    (granted / "inside.txt").write_text("allowed")
    links = {"alias": "inside.txt", "file": "../other/marks.txt", "folder": "../other", "absolute": outside}
    for name, target in {**links, "dangling": "../other/new.txt"}.items():
        (granted / name).symlink_to(target)
    names = ["alias", "../other/marks.txt", outside, "file", "folder/marks.txt", "folder/../other/marks.txt"]

    done = shell(tmp_path, TOUCH, "--dir", "granted", args=[*names, "absolute", "dangling"])

    assert done.stdout.startswith("allowed\nallowed\n"), done.stderr
    assert "confidential" not in done.stdout
    assert (granted / "inside.txt").read_text() == "changed"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_there_is_a_console_at_a_terminal(tmp_path):
    source = tmp_path / "Main.java"
    source.write_text('void main() { IO.print("hello " + System.console().readLine("name? ")); }')
    ours, theirs = os.openpty()
    with subprocess.Popen([sys.executable, "-m", "jvmlab", "run", source], stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal:
            assert terminal.read(6) == b"name? "
            terminal.write(b"Ada\n")
            assert process.wait() == 0
            assert terminal.read(99) == b"Ada\r\nhello Ada"
