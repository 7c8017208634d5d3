"""An entry in a line: who did it, what it is part of, and what it says."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _

from assistant.audit.finding.filters import DECISIONS, decision_of
from assistant.backoffice.audit_log import wording
from assistant.backoffice.inbox.team_events import sentences_for
from assistant.backoffice.trace.wording import RULES
from assistant.customers.presentation.filters import money
from assistant.models import TOOL_CALL_EVENTS, AccessToken, Entry, Event
from assistant.tools.kinds import reasons_logged
from orders.models import Order, Remedy

SUMMARY_CHARACTERS = 160
_SAID_APART = {"amount_cents", "currency", "order", "order_number"}
_BADGES = {"declined": "refused", "refused": "refused", "escalated": "awaiting_approval", "ran": ""}
# What an edited row, or one in a shape that nobody foresaw, can raise. The list must still open.
_ODD_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Row:
    entry: Entry
    actor: str
    summary: str = ""
    amount: str = ""
    decision: str = ""
    under: str = ""

    @property
    def event_label(self) -> str:
        """`get_event_display` would translate every label to find this one."""
        return str(wording.CODES["event"].get(self.entry.event, self.entry.event))

    @property
    def depth(self) -> int:
        return 2 if "task" in self.entry.data else 1

    @property
    def decision_label(self) -> str:
        return str(DECISIONS.get(self.decision, ""))

    @property
    def badge(self) -> str:
        return _BADGES.get(self.decision, "completed")


def rows_of(entries: Sequence[Entry]) -> list[Row]:
    logins = _names(User, "username", (each.actor_id for each in entries if each.actor_kind == "staff"))
    tokens = _names(AccessToken, "name", (_id_in(each, "mcp_token") for each in entries))
    orders = _names(Order, "number", (_id_in(each, "order") for each in entries))
    rows = (
        _row(each, _actor(each, logins, tokens), orders.get(_id_in(each, "order"), "")) for each in entries
    )
    sentences = sentences_for(entries)
    return [replace(row, summary=sentences.get(row.entry.pk, row.summary)) for row in rows]


def parents(entry: Entry) -> list[tuple[str, int]]:
    """What it is part of, each with its position in the chain."""
    data, task = entry.data, _("task %(number)s")
    found = [(task, "asked_in", "number"), (task, "task", "number")]
    found.append((_("step %(step)s of the plan"), "plan", "step"))
    return [(label % data, data[key]) for label, key, number in found if key in data and number in data]


def summary(entry: Entry, order_number: str = "") -> str:
    try:
        facts = [fact for fact in _facts(entry) if fact] or _plain_facts(entry)
        if number := order_number or entry.content.get("order_number"):
            facts.insert(0, _("Order %(number)s") % {"number": number})
        if entry.data.get("is_copy"):
            facts.insert(0, _("Copy, in another conversation"))
    except _ODD_SHAPE:
        facts = [str(entry.data)]
    line = " · ".join(str(fact)[: 2 * SUMMARY_CHARACTERS] for fact in facts)
    return Truncator(line).chars(SUMMARY_CHARACTERS)


def _row(entry: Entry, actor: str, order_number: str) -> Row:
    try:
        data = entry.data
        has_amount = {"amount_cents", "currency"} <= data.keys()
        amount = money(data["amount_cents"], data["currency"]) if has_amount else ""
        decision = decision_of(entry)
        under = ", ".join(label for label, _position in parents(entry))
    except _ODD_SHAPE:
        return Row(entry, actor, summary(entry))
    return Row(entry, actor, summary(entry, order_number), amount, decision, under)


def _id_in(entry: Entry, key: str) -> int | None:
    found = entry.data.get(key) if isinstance(entry.data, dict) else None
    return found if isinstance(found, int) else None


def _names(model: type[Model], column: str, ids: Iterable[int | None]) -> dict[Any, str]:
    return dict(model._default_manager.filter(pk__in=set(ids) - {None}).values_list("pk", column))


def _actor(entry: Entry, logins: dict[Any, str], tokens: dict[Any, str]) -> str:
    who: str = entry.get_actor_kind_display()
    if entry.actor_kind == "staff":
        who = f"{who} · {logins.get(entry.actor_id, entry.actor_id)}"
    token = tokens.get(_id_in(entry, "mcp_token"))
    return f"{who} · MCP · {token}" if token and entry.event == Event.TOOL_CALLED else who


def _facts(entry: Entry) -> list[str]:
    data = entry.data
    if entry.event in TOOL_CALL_EVENTS:
        return [data["tool"] or _("unknown tool"), str(RULES.get(data["rule"], data["rule"]))]
    if entry.event == Event.RULES_CHANGED:
        return list(dict.fromkeys(capfirst(str(wording.SETTINGS.get(name, name))) for name in data["fields"]))
    if entry.request_id and isinstance(result := entry.content.get("result"), dict):
        return [data["tool"], str(result.get("message", "")) if "error" in result else ""]
    if entry.event in (Event.LOG_VIEWED, Event.LOG_EXPORTED):
        return [data.get("format", ""), *(_in_words(entry.content | data["filters"]) or [_("No filter")])]
    return [
        data.get("model", ""),
        _("Tokens: %(input_tokens)s in, %(output_tokens)s out") % data if data.get("input_tokens") else "",
        _("Codes or links removed: %(removed)s") % data if data.get("removed") else "",
        ", ".join(data.get("tools", [])),
        str(Remedy(data["remedy"]).label) if data.get("remedy") else "",
        *reasons_logged(data),
        entry.content.get("progress", {}).get("correction_reason") or entry.content.get("staff_reason", ""),
        entry.text,
    ]


def _plain_facts(entry: Entry) -> list[str]:
    """The summary of an event that has no wording of its own."""
    if entry.request_id or entry.event == Event.TURN_STARTED:
        return []
    values = entry.content | entry.data
    if entry.event in wording.CODES["event"]:
        return _in_words(values)
    # An event that this version does not know has only its own keys to go by.
    return _in_words(values, {key: key.removesuffix("_cents") for key in values.keys() - _SAID_APART})


def _in_words(values: dict[str, Any], names: Mapping[str, Any] = wording.NAMES) -> list[str]:
    """The plain values that have a label or a name."""
    said, currency = [], values.get("currency")
    for name, value in values.items():
        if not isinstance(value, str | int | float) or value == "":
            continue
        if label := wording.CODES.get(name, {}).get(value):
            said.append(str(label))
        elif name in names:
            if isinstance(value, bool):
                value = _("Yes") if value else _("No")
            elif name.endswith("_cents") and currency:
                value = money(int(value), currency)
            said.append(_("%(name)s: %(value)s") % {"name": names[name], "value": value})
    return said
