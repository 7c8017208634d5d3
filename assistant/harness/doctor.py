"""Tries a model with a real tool call and its result, and says what to fix. No tool is run."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import audit
from assistant.gate.arguments import valid_arguments
from assistant.harness import spending
from assistant.harness.model_choice import Candidate, candidates
from assistant.harness.prompts import Preamble
from assistant.language.llm.types import (
    CustomerMessage,
    Fact,
    Failure,
    ModelError,
    Prompt,
    Reply,
    ToolCall,
    ToolResult,
)
from assistant.models import Event, Rules
from assistant.tools import REGISTRY, Refusal, find_tool
from orders.actors import Actor

TOOL = "lookup_order"
QUESTION = "Please look up my order 1042, and tell me its status."
RESULT = {
    **{"order_number": "1042", "status": "shipped", "ordered_on": "2026-01-05", "delivered_on": None},
    **{"total": "20.00", "currency": "EUR", "tracking_numbers": [], "lines": [], "returns": []},
}


@dataclass(frozen=True)
class Finding:
    model: str
    ok: bool
    advice: str
    detail: str = ""


class _Misbehaved(ModelError):
    """The model answers, but not as the harness needs. The message is the advice."""


def examine_models(*, actor: Actor, timeout_seconds: float) -> list[Finding]:
    return [_examine(candidate, actor, timeout_seconds) for candidate in candidates()]


def _examine(candidate: Candidate, actor: Actor, timeout_seconds: float) -> Finding:
    name, started = candidate.model.name, time.monotonic()
    data = {"model": name, "ok": False}
    try:
        _round_trip(candidate, started + timeout_seconds)
    except ModelError as error:
        entry = audit.record(
            audit.SHOP_CHAIN, Event.MODEL_CHECKED, actor=actor, data=data, content={"text": str(error)}
        )
        spending.count_failure(candidate, error, entry)
        if isinstance(error, _Misbehaved):
            return Finding(name, False, str(error))
        return Finding(name, False, advice_for(error.failure, candidate), str(error))
    audit.record(audit.SHOP_CHAIN, Event.MODEL_CHECKED, actor=actor, data=data | {"ok": True})
    verdict = _("It called a tool and read the result, in %(seconds).1f s.")
    return Finding(name, True, verdict % {"seconds": time.monotonic() - started})


def _round_trip(candidate: Candidate, deadline: float) -> None:
    """With the shop's own prompt and tools, so that a schema that the provider rejects shows here."""

    def ask(prompt: Prompt) -> Reply:
        seconds = max(deadline - time.monotonic(), 0.1)
        # With no retry to make room for, a model that is still loading may have all the time.
        reply = candidate.model.reply(
            prompt, on_text=lambda _text: None, timeout_seconds=seconds, patience_seconds=seconds
        )
        spending.count_reply(candidate, reply.usage, None)
        return reply

    preamble = Preamble.under(Rules.current())
    tools = {TOOL: REGISTRY[TOOL].spec} | {spec.name: spec for spec in preamble.tools}
    today = Fact("turn", {"date": timezone.localdate().isoformat(), "language": "en"})
    prompt = Prompt(preamble.system, tuple(tools.values()), (today, CustomerMessage(QUESTION)))
    reply = ask(prompt)
    _check_calls(reply)
    for _step in range(3):
        results = [ToolResult(call.id, call.name, RESULT) for call in reply.calls]
        prompt = replace(prompt, messages=(*prompt.messages, reply, *results))
        reply = ask(prompt)
        if not reply.calls:
            break
    if reply.calls or reply.is_empty:
        raise _Misbehaved(_("It called a tool, but said nothing about the result. Try a stronger model."))


def _check_calls(reply: Reply) -> None:
    if not reply.calls:
        raise _Misbehaved(
            _(
                "It answered without calling a tool. Turn tool calling on in its server (llama.cpp: --jinja; "
                "vLLM: --enable-auto-tool-choice), use the prompted: prefix, or choose a stronger model."
            )
        )
    if not all(map(_is_valid, reply.calls)):
        raise _Misbehaved(_("It called a tool wrongly. Choose a stronger model."))


def _is_valid(call: ToolCall) -> bool:
    with suppress(Refusal):
        if tool := find_tool(call.name):
            valid_arguments(tool, call.arguments)
            return True
    return False


def advice_for(failure: Failure, candidate: Candidate) -> str:
    advice = {
        Failure.KEY_REJECTED: _("The key is missing or was rejected. Check %(setting)s_KEY, then restart."),
        Failure.NO_CREDIT: _("The provider's account has no credit left. Top it up."),
        Failure.NOT_FOUND: _(
            "The model or the address was not found. Check the name in %(setting)s, and that %(setting)s_URL "
            "ends in /v1."
        ),
        Failure.UNREACHABLE: _("The server did not answer. Check that it runs, and %(setting)s_URL."),
        Failure.PASSING: _("The provider is busy or failing. Try again in a moment."),
        Failure.OVERFLOW: _(
            "The model's context is too small for the prompt and tools. Give it a larger one."
        ),
        Failure.UNUSABLE: _(
            "The reply could not be used. Check the provider in %(setting)s, and %(setting)s_URL."
        ),
        Failure.REJECTED: _(
            "The provider rejected the request. Check the prefix in %(setting)s: use prompted: for a model "
            "without tool calling, and vllm: or llamacpp: for a server whose roles must alternate."
        ),
    }
    return advice[failure] % {"setting": candidate.setting}
