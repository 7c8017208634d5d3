"""Whose a card is. That is who first proposed it, however it was corrected or priced since."""

from django.db.models import Q

from assistant.models import Entry, Event, Request

_CUSTOMERS_OWN = "customers_own"


def is_from_customer(card: Request) -> bool:
    """They started it with ticks, or their own application did."""
    first = Entry.objects.filter(request_id=card.place, event=Event.REQUEST_PROPOSED)
    return first.filter(Q(actor_kind="customer") | Q(data__cause=_CUSTOMERS_OWN)).exists()


def is_unasked(card: Request) -> bool:
    """Staff made it, and pointed to no message: nothing on record says that the customer asked for it."""
    return card.is_from_staff and card.message_id is None and not is_from_customer(card)


def repricing_cause(stale: Request) -> str:
    """Code proposes the card with the new price, so its entry must say whose it stays."""
    return _CUSTOMERS_OWN if is_from_customer(stale) else ""
