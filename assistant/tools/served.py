"""Tools that an MCP server runs, declared to the gate like any other."""

import json
from functools import cached_property, partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from jsonschema import Draft202012Validator

from assistant import Json
from assistant.integrations.tool_servers import reaching
from assistant.integrations.tool_servers.bindings import bound_value, without_bound
from assistant.integrations.tool_servers.definitions import LOCAL_NAME
from assistant.integrations.tool_servers.exchanges import Call, ServerError, ToolChanged
from assistant.integrations.tool_servers.listings import save_listing
from assistant.integrations.tool_servers.patterns import LinearValidator
from assistant.integrations.tool_servers.results import content_of, error_of
from assistant.language.llm.types import ToolSpec
from assistant.models import Definition, Permission, ServerFailure, ServerTool
from assistant.models.tool_servers import HEADING
from assistant.tools.declaration import (
    Audience,
    Caller,
    NotSent,
    OutcomeUnknown,
    Refusal,
    Terms,
    Tool,
    in_words,
)
from orders.actors import ASSISTANT, SYSTEM

SHARE_OF_THE_TURN = 0.5  # Of what is left of it. The model needs the rest to answer.


class ServedTool(Tool):
    @cached_property
    def validator(self) -> Draft202012Validator:
        validator: Draft202012Validator = LinearValidator(self.spec.schema)
        return validator


def served_tool(name: str) -> Tool | None:
    """Also one that has since been turned off, whose cards still need a title."""
    row = _approved().filter(name=name).first() if LOCAL_NAME.fullmatch(name) else None
    return _declared(row) if row else None


def served_tools() -> list[Tool]:
    return list(map(_declared, _approved().exclude(permission=Permission.OFF)))


def _approved() -> QuerySet[ServerTool]:
    return ServerTool.objects.filter(approved_definition__isnull=False).select_related("server")


def _declared(row: ServerTool) -> Tool:
    definition = row.approved
    assert definition
    schema = without_bound(json.loads(definition.usable_schema), row.bindings)
    title = definition.title or in_words(definition.name)
    return ServedTool(
        spec=ToolSpec(row.name, definition.description or title, schema),
        least_permission=Permission(row.permission) if row.server.is_in_use else Permission.OFF,
        label=_("Working on it"),
        run=partial(_run, row, definition),
        assess=partial(_assess, row),
        audience=Audience.ANYONE if row.is_for_guests else Audience.CUSTOMERS,
        is_available=lambda: row.is_listed,
        calls_out=True,
        title=_worded(row.card_words, HEADING, title),
        labels={name: _worded(row.card_words, name, "") for name in row.card_words},
    )


def _in_the_readers_language(words: Json, name: str, otherwise: str) -> str:
    language = (translation.get_language() or "")[:2]
    return str(words.get(name, {}).get(language) or otherwise)


_worded = lazy(_in_the_readers_language, str)


def _assess(row: ServerTool, caller: Caller, /, **arguments: Any) -> Terms:
    _check_still_approved(row, caller)
    return Terms(identity=arguments)


def _run(row: ServerTool, definition: Definition, caller: Caller, /, **arguments: Any) -> Json:
    _check_still_approved(row, caller)
    only_reads = row.permission == Permission.READ and not caller.request
    call = Call(definition.name, definition.fingerprint, arguments | _bound(row, definition, caller))
    try:
        answer = reaching.call_tool(row.server, call, _seconds(row, caller))
    except ToolChanged as change:
        save_listing(row.server, change.listing, actor=SYSTEM)
        raise _changed() from None
    except ServerError as error:
        raise _refusal(error, only_reads=only_reads) from None
    if answer.is_error:
        # The protocol gives a "no" and a crash halfway through the same flag.
        kind = Refusal if only_reads else OutcomeUnknown
        raise kind("tool_error", error_of(answer) or "The server answered with an error.")
    return content_of(answer)


def _check_still_approved(row: ServerTool, caller: Caller) -> None:
    """What a customer agreed to is never carried out by another version of the tool."""
    if row.has_changed or (caller.request and caller.request.proposed_at < row.approved_at):
        raise _changed()
    if row.permission == Permission.OFF or not row.server.is_in_use:
        raise Refusal("tool_off", "The shop has switched this tool off.")


def _bound(row: ServerTool, definition: Definition, caller: Caller) -> Json:
    schemas, values = json.loads(definition.usable_schema)["properties"], {}
    for name, binding in row.bindings.items():
        values[name] = bound_value(schemas[name], binding, caller.customer.trial_of or caller.customer)
        if values[name] is None:
            raise Refusal("tool_unusable", "This tool does not accept this customer. Offer a person.")
    return values


def _seconds(row: ServerTool, caller: Caller) -> float:
    # What was confirmed or approved is sent by a job, outside any turn.
    deadline = caller.conversation.deadline if caller.conversation and caller.actor == ASSISTANT else None
    left = (deadline - timezone.now()).total_seconds() if deadline else float("inf")
    return min(row.server.seconds_allowed, left * SHARE_OF_THE_TURN)


def _changed() -> Refusal:
    return Refusal("tool_changed", "Nothing was done: the tool has changed or gone. Go on without it.")


def _refusal(error: ServerError, *, only_reads: bool) -> Refusal:
    with translation.override("en"):
        cause = f"{error.failure.label} ({error.detail})" if error.detail else str(error.failure.label)
    if error.may_have_run and not only_reads:
        return OutcomeUnknown("outcome_unknown", f"{cause} It may have been done. Do not call it again.")
    kind = Refusal if error.failure == ServerFailure.REJECTED else NotSent
    return kind("server_failed", f"{cause} Nothing was done. Go on without it, or offer a person.")
