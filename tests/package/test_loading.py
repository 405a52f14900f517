import contextlib
import os
import pickle
import random

import pytest

import jvmlab
from jvmlab import _files

GREETING = '// 问候\npublic class 你好 {\n    static String text() {\n        return """\n            世界\n            """;\n    }\n}\n'  # noqa: E501
TWICE = """.class public Twice
.super java/lang/Object
.method public static of(I)I ; 两倍
    iload_0
    iconst_2
    imul
    ireturn
.end method
"""


def main(name, body=""):
    return f"public class {name} {{ public static void main(String[] args) throws Exception {{ {body} }} }}"


def classes(*texts):
    return jvmlab.compile(*texts).files


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("name", "text"), [("你好.java", GREETING), ("Twice.j", TWICE)], ids=["java", "jasmin"])
def test_a_byte_order_mark_and_line_ends_change_nothing(write, name, text, encoding, newline):
    saved = ("\ufeff" + text.replace("\n", newline)).encode(encoding)
    folder = write({f"clean/{name}": text, f"作业 (1)/{name}": saved})
    assert jvmlab.load(folder / "作业 (1)") == jvmlab.load(folder / "clean")


def test_gbk_needs_its_encoding_named(write):
    folder = write({"你好.java": GREETING.encode("gbk")})
    with pytest.raises(jvmlab.LoadError, match=r"你好\.java:1: .*encoding="):
        jvmlab.load(folder)
    assert jvmlab.load(folder, encoding="gbk") == jvmlab.compile(GREETING)


def test_utf16_without_a_mark_is_named(write):
    with pytest.raises(jvmlab.LoadError, match=r"UTF-16.*encoding="):
        jvmlab.load(write({"A.java": "class A {}".encode("utf-16-le")}))


def test_a_folder_as_it_is_handed_in(write):
    litter = ["__MACOSX/hw/._Main.java", "hw/._Main.java", "hw/.#Main.java", "hw/Main.java~", "hw/.git/Old.java"]
    folder = write(
        dict.fromkeys([*litter, "hw/.DS_Store", "hw/Thumbs.db"], b"\0\5\x16\7\xff")
        | {
            "hw/src/module-info.java": "module hw {}",
            "hw/src/app/main (final).JAVA": "package app;" + main("Main", "new app.util.Tool();"),
            "hw/src/app/util/Tool.java": "package app.util; public class Tool {}",
        }
    )
    assert sorted(jvmlab.load(folder).files) == ["app/Main.class", "app/util/Tool.class"]


@pytest.mark.parametrize(("file", "name"), [("Hw (1).java", "Hw"), ("作业-2.java", "作业"), ("01.java", "Main")])
def test_a_compact_source_file_whose_name_is_no_identifier(write, file, name):
    program = jvmlab.load(write({file: "void main() {}"}))
    assert (program.main_classes, program.classes[name].source_file, list(program.sources)) == ([name], file, [file])


def test_a_source_wins_over_what_was_compiled_from_it(write):
    old = classes("public class Hw { class Gone {} } class Removed {}", "class Given {}")
    folder = write(
        {f"out/{path}": data for path, data in old.items()} | {"src/Hw.class": b"broken", "src/Hw.java": main("Hw")}
    )
    assert jvmlab.load(folder).files == classes(main("Hw")) | {"Given.class": old["Given.class"]}


def test_a_class_file_is_placed_by_its_own_name(write):
    files = classes("package a.b; class C {}")
    assert jvmlab.load(write({"bin/renamed.class": files["a/b/C.class"]})).files == files


def test_java_and_jasmin_mix(write):
    folder = write({"Twice.j": TWICE, "Use.java": "class Use { static int get() { return Twice.of(21); } }"})
    assert jvmlab.load(folder, folder / "Use.java").call("Use.get") == 42


def test_resources_are_found_from_the_source_root(write):
    body = 'IO.print(new String(Read.class.getResourceAsStream("words.txt").readAllBytes()));'
    folder = write({"src/app/Read.java": "package app;" + main("Read", body), "src/app/words.txt": "kept"})
    assert jvmlab.load(folder).run().stdout == "kept"


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda data: data[:40], "(?i)truncated"), (lambda data: data[:7] + b"\x46" + data[8:], "version")],
)
def test_a_bad_class_file_is_named(write, change, cause):
    folder = write({"Bad.class": change(classes("class Bad {}")["Bad.class"])})
    with pytest.raises(jvmlab.LoadError, match=r"Bad\.class: .*") as caught:
        jvmlab.load(folder)
    assert caught.match(cause)


@pytest.mark.parametrize(
    ("name", "cause"), [("Nothing.java", "no such file"), ("a.txt", "not a .java"), ("a.jar", "jar")]
)
def test_a_path_that_is_no_program(write, name, cause):
    with pytest.raises(jvmlab.LoadError, match=f"{name}: .*{cause}"):
        jvmlab.load(write({"a.txt": "", "a.jar": "not a zip"}) / name)


def test_a_pipe_is_not_read(tmp_path):
    os.mkfifo(tmp_path / "Pipe.java")
    assert jvmlab.load(tmp_path).files == {}
    with pytest.raises(jvmlab.LoadError, match="not an ordinary file"):
        jvmlab.load(tmp_path / "Pipe.java")


def test_links_out_of_the_folder_are_not_followed(write):
    folder = write({"ann/Own.java": "class Own {}", "ann-2/Answer.java": "class Answer {}", "ann-2/key.txt": "key"})
    for name, target in {"Answer.java": "../ann-2/Answer.java", "key.txt": "../ann-2/key.txt", "all": ".."}.items():
        (folder / "ann" / name).symlink_to(target)
    for name, target in {"here": ".", "Alias.java": "Own.java", "loop": "loop", "broken": "none"}.items():
        (folder / "ann" / name).symlink_to(target)
    with pytest.warns(UserWarning, match=r"Answer\.java: this link leads out"):
        assert list(jvmlab.load(folder / "ann").files) == ["Own.class"]
    with pytest.raises(jvmlab.LoadError, match="leads out"):
        jvmlab.load(folder / "ann/Answer.java")


def test_a_jar_with_main_class_class_path_and_services(write, jar):
    listing = "for (var r : java.util.ServiceLoader.load(Runnable.class)) r.run();"
    one, two = (f'public class {n} implements Runnable {{ public void run() {{ IO.print("{n}"); }} }}' for n in "AB")
    service = "META-INF/services/java.lang.Runnable"
    app = classes(main("App", listing), main("Other"), one) | {service: "A"}
    folder = write(
        {
            "app.jar": jar(app, "Main-Class: App", "Class-Path: missing.jar my%20l", " ib/b.jar"),
            "my lib/b.jar": jar(classes(two) | {service: "B"}, "Main-Class: B", "Class-Path: ../app.jar"),
        }
    )
    program = jvmlab.load(folder / "app.jar")
    assert program.run().stdout == "AB"
    assert jvmlab.compile(main("Own", "IO.print(1);"), classpath=program).run("Own").stdout == "1"


@pytest.mark.parametrize(
    "entry", ["../other/secret.jar", "{folder}/other/secret.jar", "link.jar", "%2e%2e/other/secret.jar"]
)
def test_a_class_path_out_of_the_folder_is_not_followed(write, jar, tmp_path, entry):
    write(
        {"ann/app.jar": jar({}, f"Class-Path: {entry.format(folder=tmp_path)}"), "other/secret.jar": jar({"key": ""})}
    )
    (tmp_path / "ann/link.jar").symlink_to("../other/secret.jar")
    for path in ("ann", "ann/app.jar"):
        with pytest.warns(UserWarning, match="leads out"):
            assert "key" not in jvmlab.load(tmp_path / path).files


@pytest.mark.parametrize(("manifest", "chosen"), [(["Multi-Release: true"], b"21"), ([], b"base")])
def test_a_multi_release_jar(write, jar, manifest, chosen):
    entries = {f"META-INF/versions/{n}/which": str(n) for n in (26, 21, 9)} | {"which": "base"}
    assert jvmlab.load(write({"a.jar": jar(entries, *manifest)})).files["which"] == chosen


def test_a_damaged_jar_gives_a_load_error(write, jar):
    whole, dice, refused = jar({"a/b.txt": "text " * 50, "中.txt": "x"}, "Class-Path: b.jar"), random.Random(0), 0
    for _ in range(1_000):
        damaged = bytearray(whole)
        damaged[dice.randrange(len(whole))] = dice.randrange(256)
        refused += 1
        with contextlib.suppress(jvmlab.LoadError):
            jvmlab.load(write({"a.jar": bytes(damaged)}))
            refused -= 1
    assert refused > 300


def test_limits_of_size(write, jar, monkeypatch):
    monkeypatch.setattr(_files, "PROGRAM_BYTES", 32 * _files.MIB)
    monkeypatch.setattr(_files, "PROGRAM_FILES", 50)
    cases = {
        "Big.java": (b" " * (_files.SOURCE_BYTES + 1), "source may have at most 4 MiB"),
        "Big.class": (bytes(_files.CLASS_BYTES + 1), "class file may have at most 16 MiB"),
        "big.jar": (jar({"zeros": bytes(32 * _files.MIB)}), "at most 32 MiB, with its jars unpacked"),
        "many.jar": (jar(dict.fromkeys(map(str, range(50)), "")), "at most 50 files"),
    }
    for name, (content, cause) in cases.items():
        with pytest.raises(jvmlab.LoadError, match=f"{name}: .*{cause}"):
            jvmlab.load(write({name: content}) / name)


def test_the_left_program_wins_and_programs_pickle():
    one, two = (jvmlab.compile(f"class N {{ static int n() {{ return {n}; }} }} class Only{n} {{}}") for n in (1, 2))
    both = pickle.loads(pickle.dumps(one + two))
    assert (list(both.classes), both.call("N.n"), (two + one).call("N.n")) == (["N", "Only1", "Only2"], 1, 2)


def test_a_class_keeps_its_source_when_another_file_has_the_same_name():
    texts = [f"class N {{}} class Only{n} {{ static void f() {{}} }}" for n in (1, 2)]
    both = jvmlab.compile(texts[0]) + jvmlab.compile(texts[1])
    steps = [both.start(f"Only{n}.f").current for n in (1, 2)]
    assert [step.source(step.method) for step in steps] == [("N.java", text) for text in texts]


def test_class_names():
    found = jvmlab.compile("package a; class Same { class In {} }", "package b; class Same {}").classes
    assert [found[name].name for name in ("a/Same", "In", "Same$In")] == ["a.Same", "a.Same$In", "a.Same$In"]
    assert "Nothing" not in found
    with pytest.raises(jvmlab.Error, match=r"ambiguous: a\.Same, b\.Same"):
        found["Same"]


def test_a_missing_main_and_two_mains_are_named():
    with pytest.raises(jvmlab.LoadError, match="main"):
        jvmlab.compile("class Quiet {}").run()
    with pytest.raises(jvmlab.LoadError, match=r"One.*Two"):
        jvmlab.compile(main("One"), main("Two")).run()


def test_what_is_saved_runs_on_hotspot(tmp_path, hotspot):
    jvmlab.compile("package a.b;" + main("Saved", "IO.print(7);")).save(tmp_path / "new")
    assert hotspot("-cp", tmp_path / "new", "a.b.Saved").stdout == "7"
    with pytest.raises(jvmlab.LoadError, match="leads out"):
        jvmlab.Program({"../escape": b""}).save(tmp_path / "new")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"steps": 5}, r"Limits\(steps="),
        ({"args": "one"}, "must be a list"),
        ({"stdin": 5}, "text or bytes"),
        ({"files": {"../up": ""}}, "inside the program's working directory"),
        ({"limits": {"steps": 5}}, "Limits"),
        ({"seed": 1.5}, "seed"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        jvmlab.compile(main("Options")).run(**options)


def test_limits_override_only_what_they_name():
    limits = pickle.loads(pickle.dumps(jvmlab.Limits(steps=1, depth=5) | jvmlab.Limits(steps=None)))
    assert (limits.steps, limits.depth, limits.threads) == (None, 5, 2_000)
    for fields in ({"step": 1}, {"heap": None}, {"steps": -1}, {"steps": 1e6}, {"depth": 0}):
        with pytest.raises((TypeError, ValueError), match="limit"):
            jvmlab.Limits(**fields)
