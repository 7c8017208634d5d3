"""Completes a language model's answer on where an order is, if it left out the link or the date."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.harness.assertions.figures import days_in
from assistant.harness.assertions.sentences import plain
from assistant.language.llm.types import CustomerMessage, Message, ToolResult
from orders.dates import written_date

_ASKS_WHERE = re.compile(
    r"\b(?:where(?:'s| is| are)|track\w*|arrive|arrival|on its way|in transit|shipped yet"
    r"|ou (?:en )?(?:est|sont)|suivi|arriver\w*|en route|en chemin|acheminement)\b"
    r"|\b(?:when|quand)\b[^.?!]*\b(?:deliver|ship|get|come|receiv|livr|expedi|recev|part)"
)
_LOOKUPS = ("list_orders", "lookup_order")


def left_out_of(reply: str, exchange: Sequence[Message], earlier: Sequence[Message]) -> str:
    """Call in the conversation's language. A turn that used another tool is about something else."""
    results = [each for each in exchange if isinstance(each, ToolResult)]
    asked = (each.text for each in exchange if isinstance(each, CustomerMessage))
    is_about_it = any(_ASKS_WHERE.search(plain(text)) for text in (*asked, reply))
    if not is_about_it or any(each.name not in _LOOKUPS for each in results):
        return ""
    # Asked again, a model answers from the lookup that it has.
    orders = _looked_up(results) or [each for each in _looked_up(earlier) if _is_named(each, reply)]
    lines = []
    for order in orders:
        if missing := " ".join(_missing(order["delivery"], reply)):
            name = _("Order %(number)s") % {"number": order["order_number"]}
            lines.append(f"{name}. {missing}" if len(orders) > 1 else missing)
    return "\n\n".join(lines)


def _looked_up(messages: Sequence[Message]) -> list[Json]:
    """The latest word on each order, if it is still awaited."""
    results = (each.content for each in messages if isinstance(each, ToolResult) and each.name in _LOOKUPS)
    latest = {each["order_number"]: each for each in results if "delivery" in each}
    return [each for each in latest.values() if each["status"] not in ("delivered", "cancelled")]


def _is_named(order: Json, reply: str) -> bool:
    numbers = [order["order_number"], *order.get("tracking_numbers", ())]
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", reply) for each in numbers)


def _missing(delivery: Json, reply: str) -> Iterator[str]:
    today = timezone.localdate()
    said = {day for each in days_in(plain(reply), today, only_dates=True) for day in each.value}
    sentences = {
        "estimated_on": _("It should arrive by %(day)s. That is an estimate."),
        "expected_on": _("The carrier's estimate is %(day)s."),
    }
    for key in sentences.keys() & delivery.keys():
        if (day := date.fromisoformat(delivery[key])) >= today and day not in said:
            yield sentences[key] % {"day": written_date(day)}
    for parcel in delivery.get("parcels", ()):
        if "link" in parcel and "delivered_on" not in parcel and parcel["link"] not in reply:
            yield _("Track the parcel: %(link)s") % {"link": parcel["link"]}
