"""What `lookup_order` tells a model of an order's delivery."""

from datetime import date, datetime

from django.utils import timezone

from assistant import Json
from assistant.models import Request, Rules
from orders.models import Order, Shipment
from orders.rules.outlook import Outlook, Stage

MOST_PARCELS = 10


def delivery_facts(order: Order, rules: Rules, cancellation: Request | None) -> Json:
    """A day's key says whose word it is: the check on stated dates goes by that."""
    outlook, address = order.outlook(rules.delivery_terms), order.delivery_address
    delivery = {
        "stage": outlook.stage,
        "ship_by": outlook.ship_by,
        "estimated_on" if outlook.is_estimate else "expected_on": outlook.expected_on,
        "was_expected_on": outlook.was_expected_on,
        "trouble": outlook.trouble,
        "parcels": list(filter(None, map(_parcel, list(order.shipments.all())[:MOST_PARCELS]))),
        "tell": _advice(outlook),
    }
    if cancellation and cancellation.state == Request.State.UNDER_WAY and outlook.stage == Stage.PREPARING:
        delivery = {"stage": "being_cancelled"}
    return {"delivery": _known(delivery)} | ({"address": _known(address.as_json())} if address else {})


def _parcel(shipment: Shipment) -> Json:
    facts = {
        "number": shipment.tracking_number,
        "carrier": shipment.carrier_name,
        "link": shipment.link,
        "shipped_on": shipment.shipped_on,
        "delivered_on": shipment.delivered_on,
    }
    if not shipment.delivered_on:
        facts |= {name: getattr(shipment, name) for name in ("status", "last_event", "last_event_at")}
    return _known(facts)


def _advice(outlook: Outlook) -> str:
    if outlook.stage == Stage.CANCELLED:
        return ""
    if outlook.stage == Stage.DELIVERED:
        return "If it never came, call handoff with parcel."
    if outlook.trouble:
        return "Give any link and the facts, then call handoff with parcel. Promise no date or refund."
    if outlook.was_expected_on:
        return "Give any link and the date. It may have arrived; if not, call handoff with parcel."
    return "Write out any link and the date" + (", as an estimate." if outlook.expected_on else ".")


def _known(facts: Json) -> Json:
    return {name: _plain(value) for name, value in facts.items() if value}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(timespec="minutes")
    return str(value) if isinstance(value, date | str) else value
