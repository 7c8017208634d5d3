"""Writes and deletes the team's saved replies, and fills in their placeholders."""

import re
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant import audit
from assistant.models import Event, Rules, SavedReply
from assistant.plumbing.typed_text import InvalidText, checked_text
from orders.actors import Actor
from orders.dates import written_date
from orders.models import Order
from orders.rules.eligibility import has_deadlines, withdrawal_deadline

ORDER_PLACEHOLDERS = {
    "order_number": gettext_lazy("order number"),
    "tracking_link": gettext_lazy("tracking link"),
    "tracking_number": gettext_lazy("tracking number"),
    "carrier": gettext_lazy("carrier"),
    "order_date": gettext_lazy("order date"),
    "shipping_date": gettext_lazy("shipping date"),
    "expected_date": gettext_lazy("expected delivery date"),
    "delivery_date": gettext_lazy("delivery date"),
    "return_deadline": gettext_lazy("return deadline"),
}
PLACEHOLDERS = {
    "first_name": gettext_lazy("first name"),
    "full_name": gettext_lazy("name"),
    "agent_name": gettext_lazy("your first name"),
    "shop_name": gettext_lazy("shop name"),
    **ORDER_PLACEHOLDERS,
}
LISTED_PLACEHOLDERS = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
_OPTIONAL = ("first_name", "full_name")
_KNOWN = re.compile(rf"\{{\s*({'|'.join(PLACEHOLDERS)})\s*\}}", re.IGNORECASE | re.ASCII)
_PLACEHOLDER = re.compile(r"( ?)\{([^{}]{1,40})\}")


def checked_reply(text: str) -> str:
    """One language's text, which may be empty. A mistyped placeholder would reach customers as it is."""
    text = checked_text(text, SavedReply.MAX_CHARACTERS) if text.strip() else ""
    for _space, name in _PLACEHOLDER.findall(text):
        if name not in PLACEHOLDERS:
            message = _("There is no placeholder %(name)s. Choose from: %(known)s.")
            raise InvalidText(message % {"name": f"{{{name}}}", "known": LISTED_PLACEHOLDERS})
    return text


def filled_in(text: str, values: Mapping[str, str]) -> str:
    """A guest's name goes with the space before it: "Hello,". Any other that is unknown stays, in braces."""

    def fill(found: re.Match[str]) -> str:
        space, name = found.groups()
        if value := values.get(name):
            return space + value
        return "" if name in _OPTIONAL else found[0]

    return _PLACEHOLDER.sub(fill, text)


def placeholders_in(text: str) -> list[str]:
    return list(dict.fromkeys(name.lower() for name in _KNOWN.findall(text)))


def refuse_if_unfilled(text: str) -> None:
    """For all that staff write to a customer."""
    if names := placeholders_in(text):
        message = _("Nothing was sent, because this is not filled in: %(names)s. Replace it or delete it.")
        raise InvalidText(
            message % {"names": ", ".join(f"{{{name}}} ({PLACEHOLDERS[name]})" for name in names)}
        )


def order_values(order: Order, rules: Rules) -> dict[str, str]:
    """In the active language, and by the same rules as the customer's own card. Parcels are all named."""
    parcels, journey = order.shipments.all(), order.journey
    has_a_deadline = has_deadlines(journey, timezone.localdate(), rules.windows)
    days = {
        "order_date": order.ordered_on,
        "shipping_date": max((each.shipped_on for each in parcels if each.shipped_on), default=None),
        "expected_date": order.outlook(rules.delivery_terms).expected_on,
        "delivery_date": journey.delivered_on,
        "return_deadline": withdrawal_deadline(journey, rules.windows) if has_a_deadline else None,
    }
    return {
        "order_number": order.number,
        "tracking_link": _listed((each.link for each in parcels), " · "),  # A comma would join the link.
        "tracking_number": _listed(each.tracking_number for each in parcels),
        "carrier": _listed(each.carrier_name for each in parcels),
        **{name: written_date(day) for name, day in days.items() if day},
    }


def _listed(values: Iterable[str], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(filter(None, values)))


@transaction.atomic
def save_reply(reply: SavedReply, *, actor: Actor) -> None:
    reply.text_en, reply.text_fr = checked_reply(reply.text_en), checked_reply(reply.text_fr)
    reply.save()
    _record(Event.REPLY_SAVED, reply, actor)


@transaction.atomic
def delete_reply(reply: SavedReply, *, actor: Actor) -> None:
    _record(Event.REPLY_DELETED, reply, actor)
    reply.delete()


def _record(event: Event, reply: SavedReply, actor: Actor) -> None:
    content = {"text": reply.title, "en": reply.text_en, "fr": reply.text_fr}
    audit.record(audit.SHOP_CHAIN, event, actor=actor, data={"reply": reply.pk}, content=content)
