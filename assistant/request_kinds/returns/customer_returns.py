"""The ticks with which a customer starts a return, or corrects its card."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from assistant import Json
from assistant.gate.rivals import blocker_of
from assistant.models import Request
from assistant.request_kinds.returns.reasons import TOOL, Fit, fit_of, reason_of
from assistant.request_kinds.returns.terms import MOST_LINES, arguments_for, returnable_units
from assistant.tools.editors import InvalidChoice
from orders.models import Order, Reason


@dataclass(frozen=True)
class Pick:
    """What the customer has ticked."""

    quantities: Mapping[int, int]  # By line number.
    reason: str
    fit: str | None = None

    @classmethod
    def of(cls, card: Request) -> "Pick":
        return cls(card.quantities, reason_of(card), fit_of(card))

    @classmethod
    def entered(cls, entered: Mapping[str, Any], card: Request | None = None) -> "Pick":
        """From a card's form, or from the API, where a correction that gives no reason keeps the card's."""
        reason, fit = entered.get("reason"), entered.get("fit")
        if isinstance(entered, QueryDict):  # A line of one unit has no count, and a fit is one more reason.
            counts = {line: entered.get(f"count_{line}", "1") for line in entered.getlist("line")}
            ticked = {whole_number(line): whole_number(count) for line, count in counts.items()}
            return (
                cls(ticked, Reason.CHANGED_MIND.value, reason)
                if reason in Fit.values
                else cls(ticked, reason or "")
            )
        if any(item.get("sku") for item in entered["items"]):
            raise InvalidChoice(_("A return names no other variant. Ask for an exchange instead."))
        quantities = {item["line"]: item["quantity"] for item in entered["items"]}
        if card and reason is None and fit is None:
            return cls(quantities, reason_of(card), fit_of(card))
        return cls(quantities, Reason.CHANGED_MIND.value if reason is None else reason, fit)

    def checked_arguments(self, order: Order, comment: str = "") -> Json:
        self._check(order)
        said = {name: value for name, value in {"fit": self.fit, "comment": comment}.items() if value}
        return arguments_for(order, self.quantities, self.reason) | said

    def _check(self, order: Order) -> None:
        """The gate would refuse the same, but in words for a model."""
        if self.reason not in Reason.values:
            raise InvalidChoice(
                _("The reason must be one of: %(list)s.") % {"list": ", ".join(Reason.values)}
            )
        if self.fit is not None and (self.fit not in Fit.values or self.reason != Reason.CHANGED_MIND):
            raise InvalidChoice(_("The fit is too_small or too_big, and only a change of mind has one."))
        check_units(order, self.quantities)


def check_units(order: Order, quantities: Mapping[int, int]) -> None:
    if not quantities:
        raise InvalidChoice(_("Tick at least one item."))
    if len(quantities) > MOST_LINES:
        raise InvalidChoice(_("One request takes %(most)s different items at most.") % {"most": MOST_LINES})
    names = {line.number: line.name for line in order.lines.all()}
    if _is_ruled_out(order, quantities):
        return  # The gate says so, and logs it.
    left = returnable_units(order)
    for number, count in quantities.items():
        if number not in names:
            raise InvalidChoice(_("This order has no line %(line)s.") % {"line": number})
        told = {"item": names[number], "most": left.get(number)}
        if number not in left:
            raise InvalidChoice(_("“%(item)s” is in another request already.") % told)
        if not 0 < count <= left[number]:
            raise InvalidChoice(_("For “%(item)s”, choose a quantity from 1 to %(most)s.") % told)


def whole_number(text: str) -> int:
    """0 for what is no whole number: there is no such order, line or quantity."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else 0


def _is_ruled_out(order: Order, quantities: Mapping[int, int]) -> bool:
    """By a request of another kind."""
    wanted = Request(tool=TOOL, order=order, calculation=arguments_for(order, quantities, ""))
    return bool(order.cancellation or blocker_of(wanted, list(order.requests.exclude(tool=TOOL))))
