import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import jvmlab
from jvmlab import _compiler


def diagnostics(*sources, **options):
    with pytest.raises(jvmlab.CompileError) as caught:
        jvmlab.compile(*sources, **options)
    return caught.value.diagnostics


def class_names(text):
    return list(jvmlab.compile(text).classes)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("class Helper {} public class Chosen {}", "Chosen.java"),
        ('/* public class No */ class First { String s = "public class Nor"; } class Second {}', "First.java"),
        ("package a.b; public record 点(int x) {}", "a/b/点.java"),
        ("void main() {}", "Main.java"),
    ],
)
def test_the_file_name_comes_from_the_text(text, place):
    program = jvmlab.compile(text)
    assert program.sources == {place: text}
    assert {parsed.source_file for parsed in program.classes.values()} == {place.rpartition("/")[2]}


def test_the_bytes_equal_javacs(write, hotspot):
    text = 'public class Same { public static void main(String[] a) { Runnable r = () -> IO.println("n" + a); } }'
    folder = write({"Same.java": text})
    assert hotspot("-jar", _compiler.JAR, "-g", folder / "Same.java").returncode == 0
    assert jvmlab.compile(text).files == {"Same.class": (folder / "Same.class").read_bytes()}


def test_an_error_gives_file_line_column_and_text():
    [found] = diagnostics('class A {\r\n\tint 中 = "😀".length() + z;\r\n}')
    assert (found.file, found.line, found.column) == ("A.java", 2, 25)
    assert found.message.startswith("cannot find symbol")
    assert str(found).split("\n")[:3] == [
        "A.java:2:25: error: cannot find symbol",
        '    \tint 中 = "😀".length() + z;',
        "    \t" + " " * 25 + "^",
    ]


def test_an_error_at_the_end_of_the_text():
    assert [(d.file, d.line) for d in diagnostics("class Fine {}", "class Open {\n")] == [("Open.java", 1)]


def test_compile_errors_can_be_pickled():
    error = jvmlab.CompileError(diagnostics("class A { int x = y; }"))
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.diagnostics, str(copy)) == (error.diagnostics, str(error))


@pytest.mark.parametrize(("target", "major"), [(8, 52), (17, 61), (25, 69)])
def test_target(target, major):
    assert jvmlab.compile("class T {}", target=target).files["T.class"][7] == major


@pytest.mark.parametrize("target", [7, 26, "8", 8.0])
def test_an_unknown_target(target):
    with pytest.raises(ValueError, match="from 8 to 25"):
        jvmlab.compile("class T {}", target=target)


def test_the_class_path_is_seen_and_included_and_then_forgotten():
    library = jvmlab.compile("package lib; public class Two { public static int get() { return 2; } }")
    user = "class User { static int four() { return 2 * lib.Two.get(); } }"
    assert list(jvmlab.compile(user, classpath=library).classes) == ["User", "lib.Two"]
    assert "package lib does not exist" in diagnostics(user)[0].message


def test_the_compilers_own_classes_are_not_seen():
    assert "does not exist" in diagnostics("class Peek { jvmlab.CompileServer server; }")[0].message


def test_a_file_name_in_place_of_text():
    with pytest.raises(jvmlab.LoadError, match=r"jvmlab\.load"):
        jvmlab.compile("Main.java")


def test_nesting_too_deep_for_javac():
    [found] = diagnostics("class Deep { int x = " + "(" * 300_000 + "1" + ")" * 300_000 + "; }")
    assert "nested too deeply" in found.message
    assert class_names("class AfterDeep {}") == ["AfterDeep"]


def test_the_limit_on_compile_time(monkeypatch):
    monkeypatch.setattr(_compiler, "COMPILE_SECONDS", 0)
    assert "took more than 0 s" in diagnostics("class Slow {}")[0].message
    monkeypatch.undo()
    assert class_names("class Slow {}") == ["Slow"]


def test_the_cache_is_used_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("JVMLAB_CACHE", str(tmp_path))
    first = jvmlab.compile("class Cached {}")
    with monkeypatch.context() as patch:
        patch.setattr(_compiler, "_server", None)
        assert jvmlab.compile("class Cached {}") == first
    [entry] = tmp_path.glob("javac/*/*")
    entry.write_bytes(entry.read_bytes()[:-9] + bytes(9))
    assert jvmlab.compile("class Cached {}") == first


def test_a_cache_that_cannot_be_written(write, monkeypatch):
    monkeypatch.setenv("JVMLAB_CACHE", str(write({"file": ""}) / "file"))
    assert class_names("class Uncached {}") == ["Uncached"]


def test_the_cache_drops_old_entries(tmp_path):
    for name in range(5):
        _compiler._store(tmp_path / str(name), bytes(_compiler.CACHE_BYTES_PER_SHELF * 2 // 5))
        os.utime(tmp_path / str(name), (name, name))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["3", "4"]


def test_threads_get_their_own_replies():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(class_names, [f"class Thread{i} {{}}" for i in range(12)]))
    assert found == [[f"Thread{i}"] for i in range(12)]


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_forked_children_get_their_own_replies():
    class_names("class BeforeFork {}")
    with multiprocessing.get_context("fork").Pool(2) as pool:
        found = pool.map_async(class_names, [f"class Child{i} {{}}" for i in range(6)])
        assert class_names("class Parent {}") == ["Parent"]
        assert found.get(120) == [[f"Child{i}"] for i in range(6)]


def test_an_interrupt_does_not_shift_the_replies():
    class_names("class BeforeInterrupt {}")
    _compiler._server._process.send_signal(signal.SIGSTOP)
    threading.Timer(0.5, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        class_names("class Interrupted {}")
    assert class_names("class AfterInterrupt {}") == ["AfterInterrupt"]


def test_the_server_ends_with_its_parent_and_ignores_java_options():
    script = "import os, jvmlab; jvmlab.compile('class Orphan {}'); print(jvmlab._compiler._server._process.pid, flush=True); os._exit(0)"  # noqa: E501
    environment = os.environ | {"JAVA_TOOL_OPTIONS": "-XX:+NoSuchFlag"}
    pid = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip()
    for _ in range(300):
        if subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout[:1] in ("", "Z"):
            return
        time.sleep(0.1)
    pytest.fail("the compiler outlived its parent")
