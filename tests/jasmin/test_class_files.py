"""The class-file model."""

import contextlib
import pickle
import random
from pathlib import Path

import pytest

import jvmlab

SOURCE = """package shop;
public abstract class Calc extends Number implements Runnable {
    static final long BIG = 1L << 40;
    private int[] cells;
    int add(int a, int b) { return a + b; }
    static double add(double a) { return a + 0.1; }
    abstract void nothing();
    int pick(int n) {
        try {
            switch (n) { case 1: return "é".length(); case 1000: n += 300; }
        } catch (RuntimeException e) {
            return -1;
        }
        return new int[n][2].length;
    }
}"""


@pytest.fixture(scope="module")
def calc():
    return jvmlab.compile(SOURCE).classes["Calc"]


def test_header(calc):
    assert (calc.name, calc.version, calc.superclass) == ("shop.Calc", (69, 0), "java.lang.Number")
    assert (calc.interfaces, calc.flags) == (["java.lang.Runnable"], {"public", "super", "abstract"})
    assert calc.attributes.keys() == ["SourceFile"]
    assert jvmlab.ClassFile(calc.bytes) == pickle.loads(pickle.dumps(calc)) == calc
    with pytest.raises(jvmlab.LoadError, match="Truncated"):
        jvmlab.ClassFile(calc.bytes[:50])


def test_members_by_position_and_by_name(calc):
    assert calc.methods.keys() == ["<init>", "add(II)I", "add(D)D", "nothing", "pick"]
    assert calc.methods[1] == calc.methods["add(II)I"] != calc.methods["add(D)D"]
    assert [str(method) for method in calc.methods[-3:-1]] == ["shop.Calc.add(D)D", "shop.Calc.nothing"]
    assert "add" in calc.methods and "ad" not in calc.methods
    assert [(field.name, field.value) for field in calc.fields] == [("BIG", 2**40), ("cells", None)]
    with pytest.raises(KeyError, match=r"overloaded: add\(II\)I, add\(D\)D"):
        calc.methods["add"]
    with pytest.raises(jvmlab.Error, match="BIG, cells"):
        calc.fields["size"]


def test_instructions(calc):
    add = calc.methods["add(II)I"]
    assert (add.max_stack, add.max_locals, add.needed_stack, add.needed_locals) == (2, 3, 2, 3)
    rows = [(i.pc, i.next_pc, i.line, i.opcode, i.operands) for i in add.instructions[1:3]]
    assert rows == [(1, 2, 5, "iload_2", (2,)), (2, 3, 5, "iadd", ())]
    assert calc.methods["nothing"].instructions == []
    pick = calc.methods["pick"]
    operands = {i.opcode: i.operands for i in pick.instructions}
    assert operands["lookupswitch"] == ({1: 28, 1000: 34}, 40)
    assert [operands[name] for name in ("ldc", "iinc", "iconst_m1")] == [("é",), (1, 300), (-1,)]
    assert operands["multianewarray"] == ("[[I", 2)
    (length,) = operands["invokevirtual"]
    assert (length.class_name, length.name, length.descriptor) == ("java.lang.String", "length", "()I")
    assert [pick.at(i.pc).line for i in pick.instructions] == [i.line for i in pick.instructions]
    with pytest.raises(ValueError, match="pc 2"):
        pick.at(2)


def test_str_is_javaps_line(calc):
    load = calc.methods["add(D)D"].at(1)
    assert f" {load}\n" in calc.javap()
    assert load.text == f"ldc2_w #{load.constant.index} // double 0.1d"


def test_constants(calc):
    pool = calc.constant_pool
    double = calc.methods["add(D)D"].at(1).constant
    assert (pool[double.index], double.kind, double.value, double.resolved) == (double, "Double", 0.1, None)
    assert [pool[index].kind for index in pool[1].references] == ["Class", "NameAndType"]
    assert len(pool) == len(list(pool)) == int.from_bytes(calc.bytes[8:10], "big") - 3
    for index in (0, double.index + 1, 70_000):
        with pytest.raises(IndexError):
            pool[index]


def test_spans_mark_the_bytes(calc):
    def marked(item):
        return calc.bytes[item.span.start : item.span.stop]

    assert marked(calc.methods["add(II)I"].at(2)) == b"\x60"
    assert marked(next(constant for constant in calc.constant_pool if constant.value == "cells")) == b"\1\0\5cells"
    assert calc.attributes[-1].span.stop == len(calc.bytes)


def test_control_flow(calc):
    pick = calc.methods["pick"]
    first = pick.exception_table[0]
    assert (first.start_pc, first.handler_pc, first.catch_type) == (0, 43, "java.lang.RuntimeException")
    caught = ("catch java.lang.RuntimeException", 43)
    assert pick.blocks[0].successors == [("case 1", 28), ("case 1000", 34), ("default", 40), caught]
    assert (pick.stack_types[1], pick.stack_types[43]) == (["int"], ["java.lang.RuntimeException"])


def test_unbalanced_code_is_listed_but_has_no_graph():
    (file,) = jvmlab.load(Path(__file__).parents[1] / "programs/rejected/Underflow.j").classes.values()
    method = file.methods["main"]
    assert method.at(7).opcode == "iadd"
    with pytest.raises(jvmlab.VerifyError) as caught:
        _ = method.needed_stack
    assert caught.value.line == 13
    assert "Underflow.j:13" in method._repr_html_()


def test_a_damaged_file_is_shown_or_refused_with_an_error_of_ours():
    originals = [file.bytes for file in jvmlab.load(Path(__file__).with_name("Everything.j")).classes.values()]
    choose, shown = random.Random(1), 0
    for _ in range(3000):
        data = bytearray(choose.choice(originals))
        # Most of a file is its constant pool, where nearly any change is refused at once.
        data[choose.randrange(len(data) * 2 // 3, len(data))] = choose.choice([0, 1, 2, choose.randrange(256)])
        with contextlib.suppress(jvmlab.Error):
            file = jvmlab.ClassFile(bytes(data))
            shown += file.javap().count("\n") > 10 and "<jvmlab-inspector" in file._repr_html_()
            jvmlab.assemble(file.jasmin())
    assert shown > 500
