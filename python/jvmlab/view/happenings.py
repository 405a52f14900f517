"""Explains an event in a sentence. The wording is in `words`."""

from __future__ import annotations

from jvmlab import (
    Allocate,
    Call,
    Catch,
    Collect,
    Initialize,
    Load,
    MemberRef,
    Method,
    Resolve,
    Return,
    Switch,
    Throw,
    Unwind,
)
from jvmlab.view import values
from jvmlab.view.listings import constant_text
from jvmlab.view.words import say


def explain_event(event: object, lang: str) -> str:
    """`event`, in `lang`."""
    kind = type(event).__name__
    match event:
        case Call():
            return _call(event, lang)
        case Return():
            method, returned = values.member_name(event.method), values.descriptor_types(event.method.descriptor)[-1]
            key = kind if returned == "void" else "Return.value"
            return say(lang, key, method=method, value=values.describe(event.value, returned))
        case Throw():
            exception = values.describe_exception(event.exception)
            return say(lang, kind, exception=exception, method=values.member_name(event.method))
        case Unwind() | Catch():
            key = "Unwind.tried" if kind == "Unwind" and event.tried else kind
            return say(lang, key, method=values.member_name(event.method), tried=_handlers(event, lang))
        case Allocate():
            return say(lang, kind, object=values.describe(event.object), size=values.byte_size(event.object.size))
        case Load() | Initialize():
            return say(lang, kind, name=values.type_name(event.class_name), reason=say(lang, f"reason.{event.reason}"))
        case Resolve() if event.entry.kind == "InvokeDynamic":
            return say(lang, "Resolve.site", index=event.entry.index)
        case Resolve():
            target = event.target
            name = values.signature(target) if isinstance(target, Method | MemberRef) else constant_text(event.entry)
            return say(lang, kind, index=event.entry.index, target=name)
        case Collect():
            before, after = values.byte_size(event.used_before), values.byte_size(event.used_after)
            return say(lang, kind, freed=len(event.freed), kept=len(event.kept), before=before, after=after)
        case Switch():
            reason = say(lang, f"reason.{event.reason}")
            return say(lang, kind, source=event.from_thread.name, target=event.to_thread.name, reason=reason)
    raise TypeError(f"only a step or an event can be explained, not {kind}")


def _call(call: Call, lang: str) -> str:
    symbolic = values.signature(call.symbolic)
    if call.opcode == "invokedynamic":
        return say(lang, "call.dynamic", site=call.symbolic.name + values.parameters(call.symbolic.descriptor))
    selected = values.signature(call.selected)
    if call.receiver is None:
        return say(lang, "call.static", op=call.opcode, selected=selected)
    if call.opcode == "invokespecial":
        return say(lang, "call.special", op=call.opcode, selected=selected, receiver=values.describe(call.receiver))
    return say(
        lang,
        "call.searched" if len(call.searched) > 1 else "call.virtual",
        op=call.opcode,
        symbolic=symbolic,
        receiver=values.type_name(call.receiver.class_name),
        searched=" → ".join(map(values.type_name, call.searched)),
        selected=values.member_name(call.selected),
    )


def _handlers(event: Unwind | Catch, lang: str) -> str:
    verdicts = []
    for tried in event.tried:
        caught = values.type_name(tried.catch_type) if tried.catch_type else say(lang, "handler.any")
        handler = say(lang, "handler", type=caught, target=tried.handler_pc)
        verdicts.append(say(lang, f"handler.{tried.verdict}", handler=handler, start=tried.start_pc, end=tried.end_pc))
    return say(lang, "handler.separator").join(verdicts)
