"""The page on which an agent makes a return for the customer: first the units, then the amount."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.backoffice.fields import UnitsForm
from assistant.backoffice.pages import actor_of, whole_number
from assistant.backoffice.telling import how_told
from assistant.conversations.handover import HandoverConflict
from assistant.customers.presentation.cards import RequestCard
from assistant.models import Conversation, Request
from assistant.request_kinds.returns.staff_returns import StaffReturn, confirmed_returns
from assistant.request_kinds.returns.terms import returnable_units
from orders.models import Order, Reason, Remedy


class ReasonForm(forms.Form):
    reason = forms.ChoiceField(label=_("Reason"), choices=[("", "—"), *Reason.choices])


class ReturnPage:
    """The units and the reason are in the address, so what is posted is what was priced."""

    def __init__(self, request: HttpRequest, conversation: Conversation, order: Order) -> None:
        self._request, self._order = request, order
        chosen = request.GET if "reason" in request.GET else None
        self._seen_returns = confirmed_returns(order)
        left = returnable_units(order)
        lines = [(line, left[line.number], 0) for line in order.lines.all() if line.number in left]
        self._units = UnitsForm(chosen, lines)
        self._reason = ReasonForm(chosen, label_suffix="")
        self._return, self._error = None, ""
        if self._units.is_valid() and self._reason.is_valid():
            quantities, reason = self._units.quantities, self._reason.cleaned_data["reason"]
            seen = whole_number(request.POST.get("seen_position"))
            self._return = StaffReturn(conversation, order, quantities, reason, actor_of(request), seen)

    def submit(self) -> bool:
        posted = self._request.POST
        cents, returns = whole_number(posted.get("seen_cents")), whole_number(posted.get("seen_returns"))
        if not self._return or cents is None or returns is None:
            self._error = gettext("Nothing was done. Check what is left to return, and try again.")
            return False
        try:
            if posted.get("step") == "refund":
                made = self._return.refund_now(seen_cents=cents, seen_returns=returns)
            else:
                made = self._return.send_card(seen_cents=cents)
        except (gate.Conflict, HandoverConflict) as error:
            self._error = str(error)
            return False
        messages.success(self._request, _outcome(made))
        return True

    def context(self) -> dict[str, Any]:
        try:
            card = RequestCard(self._return.preview()) if self._return else None
        except gate.Conflict as error:
            card, self._error = None, self._error or str(error)
        return {
            "order": self._order,
            "units": self._units,
            "reason_form": self._reason,
            "card": card,
            "seen_cents": card and card.request.cents_with(Remedy.REFUND),
            "seen_returns": self._seen_returns,
            "error": self._error,
        }


def _outcome(made: Request) -> str:
    if made.voucher:
        issued = gettext("Voucher %(code)s is issued.") % {"code": made.voucher.code}
        return f"{issued} {how_told(made)}"
    if made.state == Request.State.AWAITING_APPROVAL:
        return gettext("The return waits in the approval queue.")
    return gettext("The customer has the card, and can now choose a remedy.")
