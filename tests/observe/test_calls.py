"""Entry points, arguments, results and errors of `run` and `call`."""

import math
import pickle

import pytest

import jvmlab

TYPES = ["boolean", "byte", "short", "char", "int", "long", "float", "double", "String", "Object", "Integer", "Number"]
TYPES += ["Character", "byte[]", "char[]", "int[][]", "String[]", "java.util.List<Object>"]


@pytest.fixture(scope="module")
def echo():
    methods = "".join(f"static {ty} m{n}({ty} x) {{ return x; }}" for n, ty in enumerate(TYPES))
    program = jvmlab.compile(f"class Echo {{ {methods} }}")
    return lambda ty, value: program.call(f"Echo.m{TYPES.index(ty)}", value)


@pytest.fixture(scope="module")
def program():
    return jvmlab.compile("""package course; public class Calc extends Base {
        static int calls; static String last = "none"; static Object thing = new Object();
        static int add(int a, int b) { calls++; return a + b; }
        static double add(double a, double b) { return a + b; }
        static int sum(int[] values) { return sum(values, 0); }
        private static int sum(int[] values, int i) { return i == values.length ? 0 : values[i] + sum(values, i + 1); }
        static String kinds(Object... all) {
            return java.util.Arrays.stream(all).map(it -> it.getClass().getSimpleName()).toList().toString(); }
        static boolean same(Object a, Object b) { return a == b; }
        static int length(String text) { return text.length(); }
        static void fail() {
            throw new RuntimeException("outer", new Error("inner")) { public String getMessage() { return "own"; } }; }
        static void rude() { throw new Error("plain") { public String getMessage() { for (;;) {} } }; }
        static void quit() { System.exit(3); }
        static void spin() {
            System.out.print("before");
            for (;;)
                calls++;
        }
        int instance() { return 1; }
        public static void main(String[] args) { System.out.println(String.join("|", args)); }
        static class Inner { static long twice(long n) { return 2 * n; } }
    }
    class Base { static int inherited() { return 9; } }""")


@pytest.mark.parametrize(
    ("ty", "value", "expected"),
    [
        *[(ty, value, value) for ty, value in [("boolean", True), ("byte", -128), ("short", 32767), ("char", "中")]],
        *[(ty, value, value) for ty, value in [("int", -(2**31)), ("long", 2**63 - 1), ("double", -math.inf)]],
        *[("Object", value, value) for value in [None, False, 2**40, 1.5, "a\ud800😀\0"]],
        *[(ty, value, value) for ty, value in [("Integer", 7), ("Number", 0.5), ("Character", "x")]],
        ("float", 0.1, 0.10000000149011612),
        ("double", 2**53, 2.0**53),
        ("char", 65, "A"),
        ("byte[]", b"\x01\xff", [1, -1]),
        ("char[]", "ab", ["a", "b"]),
        ("int[][]", [(1,), range(2), None], [[1], [0, 1], None]),
        ("String[]", ["a", None], ["a", None]),
    ],
)
def test_values_go_there_and_back(echo, ty, value, expected):
    found = echo(ty, value)
    assert (found, type(found)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("ty", "value", "error"),
    [
        *[(ty, value, OverflowError) for ty, value in [("int", 2**31), ("byte", 128), ("char", -1), ("long", 10**50)]],
        *[(ty, value, OverflowError) for ty, value in [("float", 1e39), ("float", 2**24 + 1), ("double", 2**53 + 1)]],
        *[(ty, value, OverflowError) for ty, value in [("Object", 2**63), ("int[][]", [[2**31]])]],
        *[(ty, value, TypeError) for ty, value in [("int", 1.0), ("int", True), ("int", None), ("boolean", 1)]],
        *[(ty, value, TypeError) for ty, value in [("char", "ab"), ("char", "😀"), ("String", 1), ("Number", True)]],
        *[(ty, value, TypeError) for ty, value in [("String[]", "ab"), ("Object", {}), ("Integer", 1.5)]],
    ],
)
def test_a_value_that_does_not_fit_raises(echo, ty, value, error):
    with pytest.raises(error):
        echo(ty, value)


def test_a_list_becomes_a_list_and_comes_back_as_an_object(echo):
    assert echo("java.util.List<Object>", [1, ["a"]]).to_python() == [1, ["a"]]
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        echo("Object", endless)


def test_long_arrays_cross_whole_and_absurd_arguments_are_refused(echo):
    rows = [list(range(200_000)), [1]]
    assert echo("int[][]", rows) == rows
    with pytest.raises(ValueError, match="more than 20,000,000 values"):
        echo("String[]", [bytes(400_000_000)] * 10**6)


def test_boxing_is_javas(program):
    assert (
        program.call("Calc.kinds", 1, 2**31, 1.0, True, "s", [])
        == "[Integer, Long, Double, Boolean, String, ArrayList]"
    )
    assert [program.call("Calc.same", value, value) for value in (127, -128, True, 128)] == [True, True, True, False]


def test_names(program):
    assert program.call("course.Calc.add(II)I", 1, 2) == program.call("course/Calc/add(II)I", 1, 2) == 3
    assert [program.call(f"{name}.twice", 4) for name in ("Inner", "Calc.Inner", "course.Calc$Inner")] == [8] * 3
    assert (program.call("Calc.sum", [1, 2]), program.call("Calc.inherited"), program.call("Math.cbrt", 8)) == (3, 9, 2)
    assert program.run(args=["a b", "中"]).stdout == program.run("Calc", ["a b", "中"]).stdout == "a b|中\n"


@pytest.mark.parametrize(
    ("entry", "args", "error", "message"),
    [
        ("Calc.add", [1, 2], jvmlab.UnknownName, r"Calc\.add\(II\)I, course\.Calc\.add\(DD\)D"),
        ("Calc.ad", [], jvmlab.UnknownName, r"no method ad; .*course\.Calc\.length"),
        ("Calk.add", [], jvmlab.UnknownName, r"no class Calk.*course\.Calc"),
        ("Calc.instance", [], jvmlab.LoadError, "not a static method"),
        ("Base", [], jvmlab.LoadError, r"course\.Base has no main method"),
        ("Calc.length", [], TypeError, r"takes 1 argument \(java\.lang\.String\), not 0"),
        ("Calc.sum", [[1, "2"]], TypeError, r'argument 1 of course\.Calc\.sum\(\[I\)I: "2" is no int'),
        (None, [1], TypeError, "strings, and 1 is none"),
        ("", [], jvmlab.UnknownName, "no class"),
    ],
)
def test_a_bad_entry_names_its_cause(program, entry, args, error, message):
    with pytest.raises(error, match=message):
        program.run(entry, args)


def test_a_missing_or_ambiguous_main_is_named():
    main = "public static void main(String[] args) {}"
    with pytest.raises(jvmlab.UnknownName, match=r"several classes have a main method.*A, B"):
        jvmlab.compile(f"class A {{ {main} }} class B {{ {main} }}").run()
    with pytest.raises(jvmlab.UnknownName, match=r"no class has a main method.*A"):
        jvmlab.compile("class A {}").run()


def test_a_damaged_or_missing_class_is_named():
    files = jvmlab.compile("""
        class A extends B { public static void main(String[] args) { new C(); } } class B {} class C {}""").files
    newer = files["A.class"][:7] + bytes([70]) + files["A.class"][8:]
    for damaged, message in [(files["A.class"][:-9], r"A\.class: .*[Tt]runcated"), (newer, r"A\.class: .*70")]:
        for entry in (None, "A"):
            with pytest.raises(jvmlab.LoadError, match=message):
                jvmlab.Program(files | {"A.class": damaged}).run(entry)
    with pytest.raises(jvmlab.LoadError, match="NoClassDefFoundError: B"):
        jvmlab.Program({"A.class": files["A.class"]}).run()
    del files["C.class"]
    exception = jvmlab.Program(files).run().exception
    assert (exception.class_name, exception.message) == ("java.lang.NoClassDefFoundError", "C")


def test_an_exception_is_a_result_of_run_and_an_error_of_call(program):
    result = program.run("Calc.fail")
    with pytest.raises(jvmlab.JavaException) as caught:
        program.call("Calc.fail")
    for exception in (result.exception, caught.value):
        assert (exception.class_name, exception.message) == ("course.Calc$1", "own")
        assert result.stderr == f'Exception in thread "main" {exception.stack_trace}'
    assert "Caused by: java.lang.Error: inner" in result.stderr
    assert (result.exit_code, result.value) == (1, None)
    with pytest.raises(jvmlab.JavaException, match='because "text" is null'):
        program.call("Calc.length", None)


def test_an_exception_that_will_not_describe_itself_is_still_raised(program):
    with pytest.raises(jvmlab.JavaException, match="plain"):
        program.call("Calc.rude")


def test_an_exit_is_a_result_of_run_and_an_error_of_call(program):
    assert program.run("Calc.quit").exit_code == 3
    with pytest.raises(jvmlab.Error, match=r"System\.exit\(3\)"):
        program.call("Calc.quit")


def test_a_limit_names_its_loop_and_carries_the_result_so_far(program):
    with pytest.raises(jvmlab.LimitExceeded, match=r"100,000 instructions\n.*\n.*loop at line 18 of course") as caught:
        program.call("Calc.spin", limits=jvmlab.Limits(instructions=100_000))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.limit, error.result.stdout, error.result.instructions) == ("instructions", "before", 100_000)
    assert error.result.statics["Calc"] == {
        "calls": caught.value.result.statics["Calc"]["calls"],
        "last": "none",
        "thing": "<java.lang.Object #1>",
    }


def test_instructions_count_the_library_and_steps_do_not():
    program = jvmlab.compile("class T { static int find(java.util.List<Object> list) { return list.indexOf(-1); } }")
    short, long = (program.run("T.find", [range(size)]) for size in (10, 1000))
    assert (short.steps, short.value) == (long.steps, -1)
    assert long.instructions > 20 * short.instructions


def test_files_and_input_go_in_and_files_come_out():
    program = jvmlab.compile("""void main() throws Exception {
        Files.writeString(Path.of("out.txt"), Files.readString(Path.of("data/in.txt")) + IO.readln()); }""")
    assert program.run(files={"data/in.txt": "a"}, stdin="é\n").files == {"data/in.txt": b"a", "out.txt": "aé".encode()}
