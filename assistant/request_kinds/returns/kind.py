"""The return, as a request kind. The model names units and a reason; code does the rest."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.withdrawals import close_statements
from assistant.customers.presentation.filters import money
from assistant.models import Conversation, Request, ReviewReason, Rules, Topic, Withdrawal
from assistant.request_kinds.returns import photos, possible_withdrawals
from assistant.request_kinds.returns.costs import NO_PARCEL
from assistant.request_kinds.returns.customer_returns import Pick
from assistant.request_kinds.returns.facts import card_facts, proposal_facts, return_facts
from assistant.request_kinds.returns.issuing import issue_for
from assistant.request_kinds.returns.pickers import Picker, pickers_in
from assistant.request_kinds.returns.reasons import TOOL, Fit, fit_of, is_late, is_withdrawal, reason_of
from assistant.request_kinds.returns.staff_form import StaffReturnForm
from assistant.request_kinds.returns.terms import MOST_LINES, WHOLE_NUMBER, assess_return, returnable_units
from assistant.request_kinds.returns.units_left import UnitsLeft
from assistant.tools import Caller
from assistant.tools.declaration import object_schema
from assistant.tools.editors import Page
from assistant.tools.kinds import RequestKind, register
from assistant.tools.orders import ORDER_NUMBER
from assistant.tools.voucher_facts import fee_facts
from orders.models import Order, Reason, Remedy


@register
class Return(RequestKind):
    name, api_name, listed_under = TOOL, "return_voucher", "returns"
    title, label = _("Return"), _("Preparing your return")
    topic = Topic.RETURN
    description = (
        "Propose a return from one order, or show its card again. Code prices it; the customer picks a "
        "remedy. A replacement is the same item, size and colour."
    )
    mcp_description = (
        "Propose a return voucher for units of one order. Look the order up first. The amount is computed "
        "for you. The customer is sent a card, on which only they can confirm and pick a remedy. The same "
        "call again sends nothing new; a different one for the same lines replaces the card. "
        "A replacement is the same item again: for another size or colour, call exchange_items."
    )
    parameters = {
        "order_number": ORDER_NUMBER,
        "items": {
            "type": "array",
            "minItems": 1,
            "maxItems": MOST_LINES,
            "items": object_schema({"line": WHOLE_NUMBER, "quantity": WHOLE_NUMBER}),
        },
        "reason": {"type": "string", "enum": Reason.values, "description": "Omit if none is given."},
        "fit": {"type": "string", "enum": Fit.values},
        "comment": {"type": "string", "description": "The customer's words.", "maxLength": 1000},
    }
    optional = ("reason", "fit", "comment")
    kept_arguments = ("items", "reason", "fit")
    remedies = tuple(Remedy)
    is_replaceable = False
    can_be_reduced = outlives_its_switch = True
    has_dashboard_line = False  # Its vouchers have whole panels.
    obstacle = _("The order has changed, and this return is no longer possible.")
    staff_form = StaffReturnForm
    card_template = "returns/templates/card.html"
    approval_template = "returns/templates/approval.html"

    assess = staticmethod(assess_return)
    is_withdrawal = staticmethod(is_withdrawal)
    facts = staticmethod(return_facts)
    proposal_facts = staticmethod(proposal_facts)
    card_facts = staticmethod(card_facts)
    on_shown = staticmethod(photos.credit_photo)
    on_replaced = staticmethod(possible_withdrawals.keep_replaced)
    on_declined = staticmethod(possible_withdrawals.close_declined)
    on_abandoned = staticmethod(possible_withdrawals.keep_expired)

    def is_available(self) -> bool:
        return True

    def run(self, caller: Caller, request: Request) -> Json:
        return issue_for(caller, request, reason=reason_of(request), remedy=request.remedy)

    def conflicts_with(self, request: Request, other: Request) -> bool:
        return False  # It takes only units that nothing else holds.

    def more_reasons(self, request: Request, amounts: list[tuple[int, str]], rules: Rules) -> list[str]:
        return [ReviewReason.NO_PHOTO] if photos.lacks_photo(request, amounts, rules) else []

    def offer(self, request: Request) -> object:
        return request.amount_cents, fit_of(request), request.fees

    def remedies_for(self, request: Request) -> list[Remedy]:
        """What does not fit would not fit again."""
        is_bad_fit = fit_of(request) and request.remedy != Remedy.REPLACEMENT
        return [each for each in Remedy if not (is_bad_fit and each == Remedy.REPLACEMENT)]

    def alternative_to(self, request: Request) -> str:
        return "exchange_items" if is_withdrawal(request) else ""

    def editor(self, request: Request, page: Page) -> Picker | None:
        return Picker.of_card(request, page)

    def corrected(self, request: Request, entered: Mapping[str, Any]) -> Json | None:
        assert request.order
        pick = Pick.entered(entered, request)
        if pick == Pick.of(request):
            return None
        return pick.checked_arguments(request.order, request.arguments.get("comment", ""))

    def starter(self, order: Order, page: Page) -> Picker:
        return Picker(order, units_left=UnitsLeft.on(page, order), template="returns/templates/on_order.html")

    def started(self, order: Order, entered: Mapping[str, Any]) -> Json:
        return Pick.entered(entered).checked_arguments(order)

    def starters_asked(self, conversation: Conversation, page: Page) -> dict[int, Picker]:
        return pickers_in(conversation, page.entries)

    def cancels(self, request: Request) -> bool:
        return False

    def title_of(self, request: Request) -> str:
        if request.calculation.get("postage") != NO_PARCEL or is_withdrawal(request):
            return str(self.title)
        return gettext("Missing item") if reason_of(request) == Reason.MISSING else gettext("Damaged item")

    def subtitle(self, request: Request) -> str:
        if reason_of(request) not in Reason.values:
            return ""
        label, fit = Reason(reason_of(request)).label, fit_of(request)
        return f"{label} ({fit.label.lower()})" if fit else str(label)

    def details(self, request: Request) -> list[tuple[str, str]]:
        return []

    def question(self, request: Request) -> str:
        if not request.amount_cents:
            return gettext(
                "Our records show nothing to pay back for this. Ask our team for a refund all the same?"
            )
        if fee_cents := request.fees.get(Remedy.REFUND, 0):
            text = gettext("Would you like a refund of %(amount)s, after a return fee of %(fee)s?")
        else:
            text = gettext("Would you like a refund of %(amount)s?")
        if Remedy.REPLACEMENT in self.remedies_for(request):
            text += " " + gettext("You can also choose a replacement or store credit.")
        else:
            text += " " + gettext("You can also choose store credit.")
        cents, currency = request.cents_with(Remedy.REFUND), request.currency
        return text % {"amount": money(cents, currency), "fee": money(fee_cents, currency)}

    def approval_context(self, request: Request) -> Json:
        """Part of a late change of mind may have been asked for in time."""
        is_stated_late = is_withdrawal(request) and is_late(request)
        stated = Withdrawal.about(request.order) if is_stated_late and request.order else []
        return {
            "is_withdrawal": is_withdrawal(request),
            "earlier_statements": [each for each in stated if each.stated_at < request.asked_at],
        }

    def api_fields(self, request: Request) -> Json:
        return {"reason": reason_of(request) or None, "fit": fit_of(request)} | fee_facts(request)

    def grants(self, request: Request) -> list[str]:
        return ["voucher", *([request.remedy] if request.remedy else Remedy.values)]

    def erase(self, request: Request) -> None:
        """Its arithmetic stays. The comment goes even while it is open, since it runs without."""
        asked = request.arguments
        request.arguments = {name: asked[name] for name in asked if name in self.kept_arguments}
        if request.is_open and request.order:
            request.arguments["order_number"] = request.order.number

    def on_confirmed(self, request: Request) -> None:
        possible_withdrawals.close_returned(request)
        if is_withdrawal(request) and request.order and not returnable_units(request.order):
            close_statements(request.order)

    def on_approved(self, request: Request) -> None:
        if is_withdrawal(request):
            possible_withdrawals.close_returned(request)
