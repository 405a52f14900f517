"""What the assembler makes of a text, and what it says of a wrong one."""

import math
import random
import struct
from pathlib import Path

import pytest

import jvmlab

EVERYTHING = Path(__file__).with_name("Everything.j")


def text_of(body, header="", method="static f()V"):
    """A class whose `body` starts on line 4."""
    return f".class A\n{header}\n.method {method}\n{body}\n.end method\n"


def method_of(*args, **kwargs):
    return jvmlab.assemble(text_of(*args, **kwargs)).classes["A"].methods["f"]


def faults(text):
    with pytest.raises(jvmlab.AssembleError) as caught:
        jvmlab.assemble(text)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("line", "kind", "value"),
    [
        ("ldc2_w 0.1", "Double", 0.1),
        ("ldc 0.1", "Float", struct.unpack("f", struct.pack("f", 0.1))[0]),
        ("ldc 1.5d", "Float", 1.5),
        ("ldc 1e3", "Float", 1000.0),
        ("ldc .5f", "Float", 0.5),
        ("ldc2_w -Infinity", "Double", -math.inf),
        ("ldc2_w 7", "Long", 7),
        ("ldc2_w -9223372036854775808L", "Long", -(2**63)),
        ("ldc 0xFFFFFFFF", "Integer", -1),
        ("ldc 0x1d", "Integer", 29),
        ("ldc +010", "Integer", 10),
        (r'ldc "\0\47\477\u00e9\ud800 汉😀"', "String", "\0''7é\ud800 汉😀"),
        ('ldc "two\nlines"', "String", "two\nlines"),
        ("ldc java.util.List", "Class", "java.util.List"),
        ("ldc 'dynamic'", "Class", "dynamic"),
    ],
)
def test_constants(line, kind, value):
    constant = method_of(f"{line}\nreturn").at(0).constant
    assert (constant.kind, constant.value) == (kind, value)


def test_doubles_and_strings_survive_text_exactly():
    choose = random.Random(1)
    doubles = [struct.unpack("d", choose.randbytes(8))[0] for _ in range(500)] + [5e-324, -0.0, 1e23]
    doubles = [value for value in doubles if math.isfinite(value)]
    strings = [[choose.choice([choose.randrange(128), choose.randrange(65536)]) for _ in range(9)] for _ in range(500)]
    lines = [f"ldc2_w {value!r}" for value in doubles]
    lines += ['ldc "' + "".join(f"\\u{char:04x}" for char in chars) + '"' for chars in strings]
    once = jvmlab.assemble(text_of("\n".join([*lines, "return"]))).classes["A"]
    values = [i.operands[0] for i in jvmlab.assemble(once.jasmin()).classes["A"].methods["f"].instructions[:-1]]
    assert list(map(repr, values[: len(doubles)])) == list(map(repr, doubles))
    found = [value.encode("utf-16-le", "surrogatepass") for value in values[len(doubles) :]]
    assert found == [struct.pack("<9H", *chars) for chars in strings]


@pytest.mark.parametrize(
    ("line", "size"),
    [("iload 1", 2), ("iload 256", 4), ("iload_w 1", 4), ("wide\niload 1", 2), ("iinc 1 -128", 3), ("iinc 1 128", 6)],
)
def test_wide_is_added_where_needed_or_asked_for(line, size):
    assert method_of(f"{line}\nreturn").at(0).next_pc == size


def test_ldc_widens_when_the_pool_is_large():
    opcodes = [i.opcode for i in method_of("".join(f"ldc {n}\npop\n" for n in range(300)) + "return").instructions]
    assert (opcodes[0], opcodes[-3]) == ("ldc", "ldc_w")


def test_a_missing_limit_is_computed_and_a_stated_one_is_kept():
    body = "lconst_1\ndup2\nladd\nlstore 5\nreturn"
    computed = method_of(body)
    assert (computed.max_stack, computed.max_locals) == (4, 7)
    assert method_of(f".var 8 is d D\n{body}").max_locals == 10
    stated = method_of(f".limit stack 1\n.limit locals 99\n{body}")
    assert (stated.max_stack, stated.max_locals, stated.needed_stack, stated.needed_locals) == (1, 99, 4, 7)


@pytest.mark.parametrize(
    ("text", "major"),
    [
        (text_of("return"), 49),
        (text_of("ldc methodtype ()V\nreturn"), 51),
        (text_of("invokestatic interface I/f()V\nreturn"), 52),
        (".interface A\n.method public f()V\nreturn\n.end method", 52),
        (text_of("return", ".nesthost B"), 55),
        (text_of("return", ".bytecode 45.3"), 45),
    ],
)
def test_the_version_is_the_least_that_the_text_needs(text, major):
    assert jvmlab.assemble(text).classes["A"].version[0] == major


def test_lines_are_those_of_the_text_while_stack_traces_follow_the_directives():
    plain = jvmlab.assemble(text_of("nop\n\nreturn")).classes["A"]
    assert (plain.source_file, [i.line for i in plain.methods["f"].instructions]) == ("A.j", [4, 6])
    assert "line 6: 1" in plain.javap()
    compiled = jvmlab.assemble(text_of(".line 70\nnop\nreturn", ".source a.mini")).classes["A"]
    assert (compiled.source_file, [i.line for i in compiled.methods["f"].instructions]) == ("A.j", [5, 6])
    assert str(compiled.attributes["SourceFile"]) == 'SourceFile: "a.mini"'
    assert str(compiled.methods["f"].attributes["Code"].attributes["LineNumberTable"]).endswith("line 70: 0")


@pytest.mark.parametrize(
    "spoil", [lambda t: "\ufeff" + t.replace("\n", "\r\n"), lambda t: t.replace("    ", "\t\u00a0\u3000"), str.rstrip]
)
def test_the_way_a_text_was_saved_changes_nothing(spoil):
    text = EVERYTHING.read_text(encoding="utf-8")
    assert dict(jvmlab.assemble(spoil(text)).classes) == dict(jvmlab.assemble(text).classes)


def test_an_attribute_comes_only_from_the_programs_own_files(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/data.bin").write_bytes(b"\1\2")
    (tmp_path / "outside.bin").write_bytes(b"\3")
    (tmp_path / "in/A.j").write_text(text_of('.attribute M "data.bin"\nreturn\n.attribute C "data.bin"'))
    method = jvmlab.load(tmp_path / "in").classes["A"].methods["f"]
    assert method.attributes["M"].bytes == method.attributes["Code"].attributes["C"].bytes == b"\1\2"
    (tmp_path / "in/A.j").write_text(text_of("return", '.attribute X "../outside.bin"'))
    with pytest.raises(jvmlab.AssembleError, match="no file"):
        jvmlab.load(tmp_path / "in")


@pytest.mark.parametrize(
    ("body", "line", "column", "message"),
    [
        ("  iad", 4, 3, "did you mean 'iadd'?"),
        ("IRETURN", 4, 1, "did you mean 'ireturn'?"),
        ("iload_4", 4, 1, "write 'iload 4'"),
        ("iconst_200", 4, 1, "write 'sipush 200'"),
        ("Loop: goto Lopo", 4, 12, "did you mean 'Loop'?"),
        ("循环: goto 结束", 4, 10, "unknown label '结束'"),
        ("L:\nL:", 5, 1, "already on line 4"),
        ("iadd; sum", 4, 1, "a comment needs a space"),
        ("iadd // sum", 4, 6, "a comment starts with ';'"),
        (".limt stack 2", 4, 1, "did you mean '.limit'?"),
        (".super B", 4, 1, "out of place inside a method"),
        ("bipush 128", 4, 8, "from -128 to 127, not 128; use sipush"),
        ("ldc 5000000000", 4, 5, "only ldc2_w"),
        ("ldc 1e39", 4, 5, "too large for a float"),
        ('ldc "a', 4, 5, "never closed"),
        ('ldc "a\nldc "b', 4, 5, "runs on to line 5"),
        (r'ldc "C:\data"', 4, 5, "unknown escape"),
        ("iload", 4, 1, "expected a slot number"),
        ("getstatic java/lang/System/out Ljava/io/PrintStream", 4, 32, "expected a descriptor"),
        ("invokestatic A/f(I,I)V", 4, 14, "illegal method signature"),
        ("invokestatic f()V", 4, 14, "expected a class, a method and a descriptor"),
        ("new Ljava/lang/String;", 4, 5, "without L and ; here: java/lang/String"),
        ("invokeinterface I/f(J)V 2", 4, 25, "must be 3"),
        ("newarray String", 4, 10, "'int'"),
        ("L: tableswitch 0 2\nL\nL\ndefault: L", 4, 4, "need 3 labels, not 2"),
        ("L: lookupswitch\n1: L\n1: L\ndefault: L", 6, 1, "already in this switch"),
        ("L: lookupswitch\n1: L", 4, 4, "default : LABEL"),
        ("L:\n.catch all from L to L using L", 5, 1, "guards no instruction"),
        (".limit locals 1\n.var 0 is x J", 5, 1, "needs .limit locals 2"),
        ("goto $+1", 4, 6, "no instruction starts at pc 1"),
        ("invokedynamic f()V {\ninvokeStatic A/b()V", 4, 20, "never closed"),
        (".stack\nlocals Int\n.end stack", 5, 8, "'Integer'"),
        pytest.param("goto L\n" + "nop\n" * 33_000 + "L:", 4, 1, "goto_w", id="far"),
        pytest.param("nop\n" * 66_000, 3, 1, "the limit is 65,535", id="long code"),
        pytest.param(f'ldc "{"x" * 66_000}"', 4, 1, "the limit is 65,535", id="long string"),
        pytest.param("ldc" + " dynamic a I { invokeStatic A/b()V" * 5000, 4, 1739, "nest more than", id="deep"),
    ],
)
def test_a_fault_in_code_has_its_place_and_cause(body, line, column, message):
    fault = faults(text_of(f"{body}\nreturn"))[0]
    assert (fault.file, fault.line, fault.column) == ("A.j", line, column)
    assert message in fault.message


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, ".class public Main"),
        (".class pubic A", 1, "did you mean 'public'?"),
        (".class ../A", 1, "illegal class name"),
        (".class A\n.class A", 2, "already has a class"),
        (".class A\niadd\nisub", 2, "inside a .method"),
        (".class A\n.method f()V\nreturn", 2, "no .end method"),
        (".class A\n.method f()V\n.end method", 2, "needs instructions"),
        (".class A\n.field a I\n.field b I\n.field a I\n.field c I", 4, "Duplicate field"),
        ('.class A\n.field static a I = "1"', 2, "expected an int"),
        (text_of(".limit locals 2\nreturn", method="f(J)V"), 4, "need .limit locals 3"),
        (text_of("return", method="public private f()V"), 3, "Illegal method modifiers"),
        (text_of("return", method="statc f()V"), 3, "did you mean 'static'?"),
        (text_of("ldc methodtype ()V\nreturn", ".bytecode 49.0"), 4, "needs .bytecode 51.0"),
        (text_of("return", ".bytecode 70.0"), 2, "45.0 to 69.0"),
        pytest.param(".class A\n" + "".join(f".field f{n} I\n" for n in range(65_530)), 65_531, "full", id="pool"),
    ],
)
def test_a_fault_in_a_class_has_its_line_and_cause(text, line, message):
    (fault,) = faults(text)
    assert fault.line == line
    assert message in fault.message


def test_every_faulty_line_is_reported_up_to_a_limit():
    assert [fault.line for fault in faults(text_of("goto X\niadd\nfoo\nbipush\nreturn"))] == [4, 6, 7]
    assert len(faults(text_of("foo\n" * 10_000))) == 50
