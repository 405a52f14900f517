"""`%%java` and `%%jasmin`."""

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

import jvmlab
from jvmlab.view.widget import Viewer


@pytest.fixture
def shell(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    jvmlab.load_ipython_extension(shell)
    yield shell
    InteractiveShell.clear_instance()


@pytest.fixture
def java(shell):
    return lambda cell, line="": shell.run_cell_magic("java", line, cell)


@pytest.mark.parametrize(
    "cell",
    [
        "class A { public static void main(String[] a) { System.out.print(6); } }",
        "void main() { IO.print(6); }",
        "System.out.print(6); // ends in a comment }",
        "int x = 2;\r\nint[] y = {3};\r\nIO.print(x * y[0]);",
        "int twice(int n) { return 2 * n; }\nIO.print(twice(3));",
        "IO.print(twice(3));\nprivate static int twice(int n) { return 2 * n; }",
        "int total = 5;\nvoid add() { total++; }\nadd();\nIO.print(total);",
        "static int total = 6;\nIO.print(total);",
        "import java.util.List;\nrecord Box(int n) {}\nfor (Box b : List.of(new Box(6))) IO.print(b.n());",
        "<T extends Comparable<T>> T max(T a, T b) { return a.compareTo(b) > 0 ? a : b; }\nIO.print(max(6, 1));",
        '@SuppressWarnings("all") List<int[]> none() throws Exception { return null; }\n'
        "if (none() == null) { IO.print(6); } else if (true) {}",
        'String s = "}{;" + \'}\' + """\n  ;}""";\nIO.print(s.length());',
        "Runnable r = () -> { IO.print(6); };\nsynchronized (r) { r.run(); }",
        "new Object() { void f() { IO.print(6); } }.f();",
        "int n = 0;\ndo { n += 3; } while (n < 5);\ntry { Thread.sleep(1); } finally { IO.print(n); }",
    ],
)
def test_a_cell_with_something_to_run_shows_the_viewer(java, cell):
    viewer = java(cell)
    assert isinstance(viewer, Viewer)
    assert viewer.trace.result.stdout == "6"


def test_a_cell_with_nothing_to_run_shows_its_bytecode(shell, java):
    java("class Earlier {}")
    shown = java("int square(int n) { return n * n; }", "maths")
    markup = shown._repr_mimebundle_()["text/html"]
    assert "imul" in markup and "Earlier" not in markup
    assert shell.user_ns["maths"].call("Main.square", 7) == 49


def test_a_cell_sees_the_latest_definition_of_earlier_classes(shell, java):
    java("class A { static int f() { return 1; } class Inner {} public static void main(String[] a) {} }")
    java("class A { static int f() { return 2; } public static void main(String[] a) {} }")
    java("IO.print(A.f());", "program --quiet")
    assert shell.user_ns["program"].run().stdout == "2"
    assert "A$Inner" not in list(shell.user_ns["program"].classes)


def test_an_earlier_class_keeps_its_own_source(java):
    java("class Helper { static int f() { return 1; } }\nHelper.f();")
    trace = java("int other = Helper.f();").trace
    texts = [step.source(step.method)[1] for step in trace[:2]]
    assert texts == ["\nint other = Helper.f();", "\nclass Helper { static int f() { return 1; } }\nHelper.f();"]


@pytest.mark.parametrize(
    ("cell", "line", "column", "message"),
    [
        ("class A {\n  int x = y;\n}", 3, 11, "cannot find symbol"),
        ("int x = y;", 2, 9, "cannot find symbol"),
        ("void f() {} int x = y; f();", 2, 21, "cannot find symbol"),
        ("f();\nvoid f() {}\n  f();", 4, 3, "keep the statements together"),
    ],
)
def test_an_error_is_placed_in_the_cell(java, cell, line, column, message):
    with pytest.raises(jvmlab.CompileError) as caught:
        java(cell)
    (fault,) = caught.value.diagnostics
    assert (fault.line, fault.column, fault.source_line) == (line, column, cell.split("\n")[line - 2])
    assert message in fault.message


def test_an_error_fails_the_cell_without_a_traceback(shell, capsys):
    assert not shell.run_cell(
        "%%jasmin\n.class A\n.super java/lang/Object\n.method f()V\n  retrun\n.end method"
    ).success
    printed = capsys.readouterr().out
    assert ":5:3: error" in printed and "Traceback" not in printed


def test_one_cell_s_fault_does_not_fail_the_next(shell, java):
    with pytest.raises(jvmlab.VerifyError):
        shell.run_cell_magic("jasmin", "--quiet", ".class A\n.super java/lang/Object\n.method f()V\nnop\n.end method")
    java("class Shape {} class Circle extends Shape {} class User { Shape f() { return new Circle(); } }")
    assert list(java("class Circle {}").classes) == ["Circle"]


def test_options(java):
    cell = "System.out.print(new Scanner(System.in).next() + args[1]);"
    viewer = java(cell, r'--target 8 --stdin "a\nb" --args x "y z" --lang zh')
    assert viewer.trace.result.stdout == "ay z"
    assert java("while (true) {}", "--steps 50").trace.truncated == "steps"


@pytest.mark.parametrize("line", ["not-a-name", "--lang fr", "--panes stack", "--unknown", '--stdin "open'])
def test_a_bad_line_shows_the_usage(java, line):
    with pytest.raises(UsageError, match="usage: %%java"):
        java("int x;", line)


def test_several_main_classes_need_a_choice(java):
    cell = "class A { static void main() {} }\nclass B { static void main() { IO.print('b'); } }"
    with pytest.raises(UsageError, match="A, B"):
        java(cell)
    assert java(cell, "--entry B").trace.result.stdout == "b"
