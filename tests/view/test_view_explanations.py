"""`explain()`, for every opcode and every event, in both languages."""

import re
from string import Formatter

import pytest

import jvmlab
from jvmlab.view.words import WORDS

VALUES = {"i": "iconst_3", "l": "lconst_1", "f": "fconst_2", "d": "dconst_1", "a": "aconst_null"}
ARRAYS = dict(zip("ilfdbcs", ("int", "long", "float", "double", "byte", "char", "short"), strict=True))
OBJECT = "new A | dup | invokespecial A/<init>()V"

# Code that ends in the instruction to explain, and its explanation. A branch goes to End.
CASES = {
    "nop": "nop does nothing.",
    "iconst_m1": "iconst_m1 pushes the constant -1.",
    "aconst_null": "aconst_null pushes the constant null.",
    "ldc 0.1": "ldc pushes 0.1 from the constant pool.",
    'ldc "a\\n\\"{b}"': 'ldc pushes "a\\n\\"{b}" from the constant pool.',
    "lconst_1 | lstore 300": "lstore pops 1 into slots 300 and 301.",
    "iconst_5 | istore_2 | iload_2": "iload_2 pushes a copy of slot 2: 5.",
    "iconst_5 | istore_2 | iinc 2 -7": "iinc adds -7 to slot 2, from 5 to -2. The operand stack is not used.",
    "bipush 10 | bipush 20 | iadd": "iadd pops 10 and 20 and pushes 30.",
    "ldc 2147483647 | iconst_1 | iadd": "iadd pops 2147483647 and 1 and pushes -2147483648.",
    "fconst_0 | fconst_0 | fdiv": "fdiv pops 0.0 and 0.0 and pushes NaN.",
    "sipush 200 | i2b": "i2b pops the int 200, converts it to byte and pushes -56.",
    "lconst_0 | lconst_1 | lcmp": "lcmp compares 0 with 1 and pushes -1.",
    "iconst_1 | iconst_2 | pop2": "pop2 discards 1 and 2.",
    "iconst_2 | lconst_1 | pop2": "pop2 discards 1.",
    "iconst_2 | iconst_3 | lconst_1 | dup2_x2": "dup2_x2 copies 1 and inserts the copy beneath 2 and 3.",
    "new A | dup": "dup copies the reference to A #1. There is still one object.",
    "iconst_1 | iconst_2 | if_icmplt End": "if_icmplt pops 1 and 2. 1 < 2 is true, so it jumps to pc 6.",
    "iconst_1 | ifeq End": "ifeq pops 1. 1 == 0 is false, so it goes on to pc 4.",
    "iconst_2 | newarray int": "newarray pops the length 2, allocates int[2] #1 and pushes a reference to it.",
    "iconst_2 | newarray int | iconst_1 | iconst_5 | iastore": "iastore pops 5 into element 1 of int[2] #1.",
    f"{OBJECT} | iconst_4 | putfield A/x I": "putfield pops 4 into the field A.x of A #1.",
    "getstatic A/s I": "getstatic pushes the static field A.s: 0.",
    "iconst_m1 | invokestatic java/lang/Math/abs(I)I": "invokestatic calls Math.abs(int), a target fixed at resolution."
    " That code is not watched, so it runs within this step, and returns 1.",
    "iconst_1 | iconst_0 | idiv": 'idiv throws ArithmeticException "/ by zero".'
    " A.f has no handler, so its frame is popped.",
}


def other_code():
    """Code for the rest of the instruction set."""
    yield from (f"{t}const_{n}" for t, count in zip("ilfd", (6, 2, 3, 2), strict=True) for n in range(count))
    for t, value in VALUES.items():
        yield from (f"{value} | {t}store{slot} | {t}load{slot}" for slot in ("_0", "_1", "_2", "_3", " 4"))
        yield f"invokestatic A/get{t}(){'IJFD'['ilfd'.index(t)] if t != 'a' else 'LA;'}"
    for t in "ilfd":
        names = ["add", "sub", "mul", "div", "rem", "neg"]
        names += ["and", "or", "xor"] if t in "il" else ["cmpl", "cmpg"]
        yield from (f"{VALUES[t]} | {VALUES[t]} | {t}{name}" for name in names)
        yield from (f"{VALUES[t]} | {t}2{other}" for other in ("lfdcs" if t == "i" else "ilfd".replace(t, "")))
    yield from (f"{VALUES[t]} | iconst_1 | {t}{name}" for t in "il" for name in ("shl", "shr", "ushr"))
    for t, name in [*ARRAYS.items(), ("a", "")]:
        array = f"iconst_1 | {'newarray ' + name if name else 'anewarray A'} | dup | dup | arraylength | pop"
        yield f"{array} | iconst_0 | {VALUES.get(t, 'iconst_1')} | {t}astore | iconst_0 | {t}aload"
    for test in ("eq", "ne", "lt", "ge", "gt", "le"):
        yield from (f"iconst_0 | if{test} End", f"iconst_0 | dup | if_icmp{test} End")
    yield from (f"aconst_null | if{test} End" for test in ("null", "nonnull"))
    yield from (f"aconst_null | dup | if_acmp{test} End" for test in ("eq", "ne"))
    yield from ("goto End", "goto_w End", "jsr Sub | jsr_w Sub | return | Sub: | astore_0 | ret 0")
    yield "iconst_0 | tableswitch 0 | End | default : End"
    yield "iconst_0 | lookupswitch | 1 : End | default : End"
    yield "iconst_1 | iconst_2 | swap | dup_x1 | dup_x2 | dup2 | dup2_x1 | putstatic A/s I | ldc_w 1 | ldc2_w 2"
    yield "iconst_1 | iconst_2 | multianewarray [[I 2 | checkcast [[I | instanceof A"
    yield f"{OBJECT} | dup | dup | monitorenter | monitorexit | getfield A/x I | aconst_null | athrow"


def trace_of(code):
    returning = zip(VALUES.items(), ("I", "J", "F", "D", "LA;"), strict=True)
    methods = "".join(
        f".method static get{t}(){r} | {value} | {t}return | .end method | " for (t, value), r in returning
    )
    text = f""".class A | .super java/lang/Object | .field x I | .field static s I | {methods}
        .method <init>()V | aload_0 | invokespecial java/lang/Object/<init>()V | return | .end method
        .method static f()V | {code} | return | End: | return | .end method"""
    return jvmlab.assemble(text.replace("|", "\n")).trace("A.f")


@pytest.mark.parametrize("code", CASES)
def test_an_explanation_has_the_real_values(code):
    assert trace_of(code).find(method="A.f")[code.count("|")].explain() == CASES[code]


def test_every_opcode_is_explained_in_both_languages(traced):
    explained = set()
    for trace in (*map(trace_of, [*CASES, *other_code()]), traced("FiveInvokes")):
        for step in trace:
            opcode = step.instruction.opcode
            english, chinese = step.explain(), step.explain(lang="zh")
            assert english.startswith(opcode) and english.endswith(".") and "None" not in english, english
            assert chinese.startswith(opcode) and chinese.endswith("。"), chinese
            explained.add(opcode)
    assert len(explained) == 201  # JVMS 6.5 has 202, of which `wide` is folded into the instruction that it widens


def test_both_languages_name_the_same_fields():
    for key, templates in WORDS.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in templates)
        assert english == chinese, key


def test_a_virtual_call_names_the_reference_the_receiver_and_the_selection(traced):
    assert traced("Overrides").find(opcode="invokevirtual")[0].explain() == (
        "invokevirtual names Animal.speak(); the receiver's class is Dog, so Dog.speak is selected."
        " It moves Dog #1 from the operand stack into the new frame's slots."
    )


def test_a_call_of_a_lambda_says_where_it_leads(traced):
    assert traced("FiveInvokes").find(opcode="invokeinterface")[0].explain() == (
        "invokeinterface names IntUnaryOperator.applyAsInt(int); the receiver's class is Lambda, so Lambda.applyAsInt"
        " is selected. That code is not watched, so the next step is in FiveInvokes.lambda$main$0, which it calls."
    )


def test_a_throw_names_each_handler_tried():
    trace = jvmlab.compile("""
    class T {
        static int f(int n) {
            try { n++; } catch (RuntimeException e) { }
            try { return 1 / (n - 1); } catch (NullPointerException e) { return 1; } catch (Exception e) { return 2; }
        }
    }""").trace("T.f", [0])
    assert trace.find(opcode="idiv")[0].explain() == (
        'idiv throws ArithmeticException "/ by zero". In T.f, the handler for RuntimeException at pc 6 covers only'
        " pc 0 up to 3; the handler for NullPointerException at pc 13 is for another type; the handler for Exception"
        " at pc 16 matches: it starts with only the exception on the operand stack."
    )


def test_a_long_unwinding_is_summed_up(traced):
    assert "4,998 more frames are popped. In Deep.main," in traced("Deep").find(opcode="idiv")[0].explain()


def test_a_result_is_found_past_a_class_initialiser():
    trace = jvmlab.compile("class A { static int f() { return B.x; } } class B { static int x = 7; }").trace("A.f")
    assert trace[0].explain() == "getstatic pushes the static field B.x: 7."


def test_a_live_step_is_explained_without_disturbing_the_run():
    vm = jvmlab.compile("void main() { int a = 10; IO.println(a + 20); }").start()
    said = []
    vm.on_instruction(lambda step: said.append(step.explain()))
    vm.run()
    assert "iadd pops 10 and 20 and pushes 30." in said and vm.result.stdout == "30\n"


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("Call", "FiveInvokes"), ("Return", "FiveInvokes"), ("Resolve", "FiveInvokes"), ("Allocate", "Assorted")),
        *(("Throw", "Caught"), ("Unwind", "Uncaught"), ("Catch", "Caught"), ("Collect", "SlotReuse")),
        *(("Load", "Linked"), ("Initialize", "HiddenFields"), ("Switch", "Three")),
    ],
)
def test_every_event_is_explained_in_both_languages(traced, kind, name):
    events = traced(name).events(getattr(jvmlab, kind))
    assert events
    for event in events:
        assert re.fullmatch(r"[ -~→]+\.", event.explain()) and "None" not in event.explain()
        assert event.explain("zh").endswith("。")
