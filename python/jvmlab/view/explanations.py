"""Explains a step in a sentence or two, with its real values. The wording is in `words`.

Nothing here computes a result: each is read from the step that follows in the same frame.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, cached_property

from jvmlab import Call, Catch, Collect, Event, Initialize, Resolve, Step, Switch, Throw, Unwind
from jvmlab.view import values
from jvmlab.view.happenings import explain_event
from jvmlab.view.listings import constant_text
from jvmlab.view.options import check_choice
from jvmlab.view.words import LANGUAGES, listed, say, sentences

# How far to look for the frame's next step. A class initialiser, a callback or another thread may run first.
_LOOK_AHEAD = 100_000
_FRAMES_TOLD = 3
_NOTES = 3
_TYPES = dict(zip("ilfdbcs", ("int", "long", "float", "double", "byte", "char", "short"), strict=True))
_TESTS = {"eq": "==", "ne": "!=", "lt": "<", "ge": ">=", "gt": ">", "le": "<=", "null": "==", "nonnull": "!="}


def explain(subject: object, lang: str) -> str:
    """A step or an event, in `lang`."""
    check_choice("language", lang, LANGUAGES)
    return explain_step(subject, lang) if isinstance(subject, Step) else explain_event(subject, lang)


def explain_step(step: Step, lang: str) -> str:
    """What the instruction of `step` is about to do."""
    explainer = _Explainer(step, lang)
    return explainer.throwing() or family(step.instruction.opcode)(explainer)


def side_notes(step: Step, lang: str) -> list[str]:
    """What the VM does on the way: linking, collecting and switching threads."""
    events, named = step.events, step.instruction.constant
    noted: list[Event] = [event for event in events if isinstance(event, Collect | Switch)]
    # Resolving one entry resolves those that it is made of, which would only repeat it.
    noted += [event for event in events if isinstance(event, Resolve) and named and event.entry.index == named.index]
    noted += [event for event in events if isinstance(event, Initialize)]
    return [explain_event(event, lang) for event in noted[:_NOTES]]


class _Explainer:
    """One method for each family of opcodes."""

    def __init__(self, step: Step, lang: str) -> None:
        self.step, self.lang = step, lang
        self.instruction = step.instruction
        self.op = self.instruction.opcode
        self.stack = step.frame.stack

    def constant(self) -> str:
        value = self.instruction.operands[0] if self.op != "aconst_null" else None
        return self.say("const", value=values.describe(value))

    def load_constant(self) -> str:
        return self.say("ldc", value=self.entry)

    def load(self) -> str:
        slot = self.step.frame.locals[self.operand(0)]
        return self.say(
            "ret" if self.op == "ret" else "load", slot=self.slot(slot.width), value=values.slot_value(slot)
        )

    def store(self) -> str:
        return self.say("store", slot=self.slot(self.stack[-1].width), value=self.top())

    def increment(self) -> str:
        index = self.operand(0)
        result = values.slot_value(self.after.frame.locals[index]) if self.after else self.say("result")
        before = values.slot_value(self.step.frame.locals[index])
        return self.say("iinc", amount=self.operand(1), slot=self.slot(1), value=before, result=result)

    def shuffle(self) -> str:
        name, _, under = self.op.partition("_x")
        count = self.values_in(2 if name in ("pop2", "dup2", "swap") else 1)
        if under:
            reach = self.values_in(int(under) + (2 if name == "dup2" else 1))
            return self.say("dup.under", values=self.tops(count), under=self.tops(reach, skip=count))
        is_object = name == "dup" and self.stack[-1].type in ("reference", "uninitialized") and self.top() != "null"
        return self.say("dup.reference" if is_object else name.removesuffix("2"), values=self.tops(count))

    def compute(self) -> str:
        return self.say("compute", values=self.tops(1 if self.op.endswith("neg") else 2), result=self.result)

    def convert(self) -> str:
        source, target = _TYPES[self.op[0]], _TYPES[self.op[2]]
        return self.say("convert", source=source, target=target, value=self.top(), result=self.result)

    def compare(self) -> str:
        return self.say("compare", left=self.top(1), right=self.top(), result=self.result)

    def branch(self) -> str:
        both = "cmp" in self.op
        left, right = (self.top(1), self.top()) if both else (self.top(), "null" if "null" in self.op else "0")
        test = f"{left} {_TESTS[re.sub('^if(_.cmp)?', '', self.op)]} {right}"
        target = self.operand(0)
        if self.after is None or target == self.instruction.next_pc:
            key = "if"
        else:
            key, target = "if.taken" if self.after.pc == target else "if.not_taken", self.after.pc
        return self.say(key, values=self.tops(2 if both else 1), test=test, target=target)

    def jump(self) -> str:
        return self.say(self.op.removesuffix("_w"), target=self.operand(0), back=self.instruction.next_pc)

    def switch(self) -> str:
        cases, default = self.instruction.operands
        key = self.stack[-1].value
        return self.say("switch" if key in cases else "switch.default", value=key, target=cases.get(key, default))

    def leave(self) -> str:
        method, frame = values.member_name(self.step.method), self.step.frame
        if self.op == "return":
            parts = [self.say("return", method=method)]
        else:
            parts = [self.say("return.value", method=method, value=self.top())]
        if frame.caller is not None and frame.return_address is not None:
            caller = values.member_name(frame.caller.method)
            parts.append(self.say("return.resume", method=caller, target=frame.return_address))
        return sentences(self.lang, parts)

    def field(self) -> str:
        if self.op.startswith("put"):
            owner = self.top(1) if self.op == "putfield" else ""
            return self.say(self.op, field=self.entry, value=self.top(), object=owner)
        owner = self.top() if self.op == "getfield" else ""
        return self.say(self.op, field=self.entry, object=owner, result=self.result)

    def invoke(self) -> str:
        call = next((event for event in self.step.events if isinstance(event, Call)), None)
        if call is None:
            return self.say("invoke", symbolic=self.entry)
        parts = [explain_event(call, self.lang)]
        if not call.watched:
            parts.append(self.stepped_over(call))
        elif count := len(call.args) + (call.receiver is not None):
            parts.append(self.say("call.arguments", values=self.tops(count)))
        return sentences(self.lang, parts)

    def stepped_over(self, call: Call) -> str:
        following = self.step.seek(same_thread=True, within=_LOOK_AHEAD)
        if following is not None and following.depth > self.step.depth:
            return self.say("call.back", method=values.member_name(following.method))
        if self.after is None or call.symbolic.descriptor.endswith(")V"):
            return self.say("call.unwatched")
        return self.say("call.unwatched.value", result=self.result)

    def new(self) -> str:
        return self.say("new", result=self.result if self.after else self.entry)

    def new_array(self) -> str:
        dimensions = self.operand(1) if self.op == "multianewarray" else 1
        return self.say("newarray", values=self.tops(dimensions), result=self.result)

    def array_length(self) -> str:
        return self.say("arraylength", array=self.top(), result=self.result)

    def array_load(self) -> str:
        return self.say("array.load", array=self.top(1), index=self.top(), result=self.result)

    def array_store(self) -> str:
        return self.say("array.store", array=self.top(2), index=self.top(1), value=self.top())

    def check_type(self) -> str:
        return self.say(self.op, value=self.top(), type=self.entry, result=self.result)

    def on_top(self) -> str:
        return self.say(self.op, value=self.top())

    def nop(self) -> str:
        return self.say("nop")

    def throwing(self) -> str | None:
        """If the instruction throws: what, and the search for a handler."""
        events = self.step.events
        throw = next((event for event in events if isinstance(event, Throw)), None)
        if throw is None:
            return None
        exception = values.describe_exception(throw.exception)
        if self.op.startswith("invoke"):
            parts = [self.say("throws.call", symbolic=self.entry, exception=exception)]
        else:
            parts = [self.say("throws", exception=exception)]
        unwinds = [event for event in events if isinstance(event, Unwind)]
        told = unwinds if len(unwinds) <= _FRAMES_TOLD else unwinds[:1]
        parts += [explain_event(event, self.lang) for event in told]
        if len(told) < len(unwinds):
            parts.append(self.say("unwind.more", count=f"{len(unwinds) - len(told):,}"))
        parts += [explain_event(event, self.lang) for event in events if isinstance(event, Catch)]
        return sentences(self.lang, parts)

    @cached_property
    def after(self) -> Step | None:
        """The next step of this frame, if the run reaches it soon."""
        after = self.step.seek(same_thread=True, max_depth=self.step.depth, within=_LOOK_AHEAD)
        return (
            after if after is not None and (after.depth, after.method) == (self.step.depth, self.step.method) else None
        )

    @property
    def result(self) -> str:
        """What the instruction pushes."""
        return (
            values.slot_value(self.after.frame.stack[-1])
            if self.after and self.after.frame.stack
            else self.say("result")
        )

    @property
    def entry(self) -> str:
        """The constant that the instruction names."""
        entry = self.instruction.constant
        return "" if entry is None else constant_text(entry)

    def operand(self, position: int) -> int:
        return int(self.instruction.operands[position])

    def slot(self, width: int) -> str:
        """The slot that the instruction names. A variable comes into scope only after the store that sets it."""
        index = self.operand(0)
        slot = self.say("slot" if width == 1 else "slots", index=index, second=index + 1)
        name = self.step.frame.locals[index].name or (self.after and self.after.frame.locals[index].name)
        return self.say("named", slot=slot, name=name) if name else slot

    def values_in(self, slots: int) -> int:
        """How many values fill the top `slots` slots of the operand stack."""
        count = 0
        while slots > 0:
            count += 1
            slots -= self.stack[-count].width
        return count

    def top(self, beneath: int = 0) -> str:
        return values.slot_value(self.stack[-1 - beneath])

    def tops(self, count: int, skip: int = 0) -> str:
        return listed(self.lang, [self.top(beneath) for beneath in reversed(range(skip, count))])

    def say(self, key: str, **fields: object) -> str:
        return say(self.lang, key, op=self.op, **fields)


_FAMILIES: dict[str, Callable[[_Explainer], str]] = {
    "nop": _Explainer.nop,
    ".const_.*|[bs]ipush": _Explainer.constant,
    "ldc.*": _Explainer.load_constant,
    ".load(_.)?|ret": _Explainer.load,
    ".store(_.)?": _Explainer.store,
    "iinc": _Explainer.increment,
    "pop2?|dup.*|swap": _Explainer.shuffle,
    ".(add|sub|mul|div|rem|neg|shl|shr|ushr|and|or|xor)": _Explainer.compute,
    ".2.": _Explainer.convert,
    ".cmp[lg]?": _Explainer.compare,
    "if.*": _Explainer.branch,
    "(goto|jsr)(_w)?": _Explainer.jump,
    ".*switch": _Explainer.switch,
    ".?return": _Explainer.leave,
    "(get|put)(static|field)": _Explainer.field,
    "invoke.*": _Explainer.invoke,
    "new": _Explainer.new,
    ".*newarray": _Explainer.new_array,
    "arraylength": _Explainer.array_length,
    ".aload": _Explainer.array_load,
    ".astore": _Explainer.array_store,
    "checkcast|instanceof": _Explainer.check_type,
    "athrow|monitor.*": _Explainer.on_top,
}


@cache
def family(opcode: str) -> Callable[[_Explainer], str]:
    """The method that explains `opcode`."""
    return next(method for pattern, method in _FAMILIES.items() if re.fullmatch(pattern, opcode))
