"""Draws the ticks, counts and reason of a return: on its card, on an order's card, or under a reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from assistant import Json
from assistant.models import CARD_EVENTS, Conversation, Entry, Event, Request
from assistant.request_kinds.returns.reasons import TOOL, Fit, fit_of, reason_of
from assistant.request_kinds.returns.units_left import UnitsLeft
from assistant.tools.editors import Page
from orders import queries
from orders.models import Line, Order, Reason

LINES_IN_SIGHT = 6  # Of a longer order, a card shows its own, and folds the others away.


@dataclass(frozen=True)
class PickerLine:
    line: Line
    most: int
    quantity: int  # 0 if it is not ticked.
    cents: int | None  # For that quantity, on a card.


@dataclass(frozen=True)
class Picker:
    order: Order
    reason: str | None = Reason.CHANGED_MIND  # None if the customer must choose one.
    fit: str | None = None
    priced: Sequence[Mapping[str, int]] = ()  # A card's items, as in its calculation.
    units_left: UnitsLeft | None = None
    ticked: Sequence[Mapping[str, int]] = ()  # What the customer has already said plainly.
    template: str = "returns/templates/picker.html"

    @classmethod
    def of_card(cls, card: Request, page: Page) -> "Picker | None":
        if not (card.order and card.order.customer_id == card.customer_id):
            return None
        units_left = UnitsLeft.on(page, card.order)
        return cls(card.order, reason_of(card), fit_of(card), card.calculation["items"], units_left)

    @classmethod
    def asked_for(cls, order: Order, asked: Mapping[str, Any]) -> "Picker":
        reason = asked["reason"] if asked.get("reason") in Reason.values else None
        has_fit = reason == Reason.CHANGED_MIND and asked.get("fit") in Fit.values
        fit, ticked = asked["fit"] if has_fit else None, asked.get("items", ())
        return cls(order, reason, fit, ticked=ticked, template="returns/templates/under_reply.html")

    @cached_property
    def lines(self) -> list[PickerLine]:
        """Empty if nothing can be returned. A card keeps its own lines, whatever has become of them."""
        left = (self.units_left or UnitsLeft([self.order.pk])).of(self.order)
        priced = {item["line"]: item for item in self.priced}
        ticked = {item["line"]: item["quantity"] for item in self.ticked}
        lines = []
        for line in self.order.lines.all():
            item = priced.get(line.number, {})
            if most := max(left.get(line.number, 0), item.get("quantity", 0)):
                quantity = item.get("quantity") or min(ticked.get(line.number, 0), most)
                lines.append(PickerLine(line, most, quantity, item.get("cents")))
        return lines

    @property
    def api_fields(self) -> Json:
        lines = [
            {"line": each.line.number, "title": each.line.name, "most": each.most, "quantity": each.quantity}
            for each in self.lines
        ]
        chosen = {"reason": self.reason, "fit": self.fit}
        return {"picker": {"order_number": self.order.number, "lines": lines} | chosen}

    @property
    def folded(self) -> list[PickerLine]:
        is_long = bool(self.priced) and len(self.lines) > LINES_IN_SIGHT
        return [each for each in self.lines if is_long and not each.quantity]

    @property
    def in_sight(self) -> list[PickerLine]:
        return [each for each in self.lines if each.quantity] if self.folded else self.lines

    @property
    def reasons(self) -> list[tuple[str, str]]:
        """A fit reads as one more reason, though it is recorded under a change of mind."""
        faults = [each for each in Reason if each != Reason.CHANGED_MIND]
        return [(each.value, str(each.label)) for each in (Reason.CHANGED_MIND, *Fit, *faults)]


def pickers_in(conversation: Conversation, entries: Sequence[Entry]) -> dict[int, Picker]:
    if not (found := picker_asked(conversation, entries, TOOL)):
        return {}
    position, order, asked = found
    picker = Picker.asked_for(order, asked)
    return {position: picker} if picker.lines else {}


def picker_asked(
    conversation: Conversation, entries: Sequence[Entry], tool: str
) -> tuple[int, Order, Json] | None:
    """The last picker that a reply asked for, if it is this tool's and no card for its order has followed.

    It is a model's, so its order is looked for among the customer's own. Without a `kind`, it is a return's.
    """
    replies = (each for each in reversed(entries) if each.event == Event.MODEL_REPLIED)
    reply = next((each for each in replies if each.content.get("picker")), None)
    if not (reply and conversation.customer) or (asked := reply.content["picker"]).get("kind", TOOL) != tool:
        return None
    try:
        order = queries.find_order(conversation.customer, str(asked.get("order_number", "")))
    except (queries.OrderNotFound, queries.AmbiguousOrder):
        return None
    cards = (each for each in entries if each.position > reply.position and each.event in CARD_EVENTS)
    is_answered = any(each.data.get("order") == order.pk for each in cards)
    return None if is_answered else (reply.position, order, asked)
