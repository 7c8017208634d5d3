"""The goodwill gesture, as a request kind. It is paid through a voucher, like a return."""

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.goodwill.limit import most_goodwill_cents
from assistant.request_kinds.goodwill.staff_form import StaffGoodwillForm
from assistant.tools import Audience, Caller, Refusal, Terms
from assistant.tools.kinds import RequestKind, register
from assistant.tools.orders import ORDER_NUMBER, own_order
from assistant.tools.voucher_facts import issue_facts
from orders.actions.vouchers import issue_goodwill

TOOL = "make_goodwill_gesture"


@register
class Goodwill(RequestKind):
    name, api_name, listed_under = TOOL, "goodwill", "goodwill"
    title = _("Goodwill gesture")
    description = "Give back part of what was paid for an order, with no goods in return."
    parameters = {"order_number": ORDER_NUMBER, "cents": {"type": "integer", "minimum": 1}}
    audience = Audience.NOBODY
    is_replaceable = False
    staff_form = StaffGoodwillForm
    kept_arguments = ("cents",)
    review_reasons = {"goodwill": _("Only staff can make a goodwill gesture")}

    def assess(self, caller: Caller, order_number: str, cents: int) -> Terms:
        order = own_order(caller, order_number)
        if not 0 < cents <= most_goodwill_cents(order):
            raise Refusal("more_than_paid", "It is more than is left of what was paid.")
        return Terms(order=order, amount_cents=cents, doubts=["goodwill"])

    def run(self, caller: Caller, request: Request) -> Json:
        assert request.order
        request.voucher = issue_goodwill(
            request.order,
            request.amount_cents or 0,
            remedy=request.remedy,
            idempotency_key=str(request.pk),
            actor=caller.actor,
            language=request.conversation.language if request.conversation else "",
        )
        return {"voucher_code": request.voucher.code} | issue_facts(request.voucher)

    def conflicts_with(self, request: Request, other: Request) -> bool:
        return False  # What follows it is capped instead.

    def cancels(self, request: Request) -> bool:
        return False

    def details(self, request: Request) -> list[tuple[str, str]]:
        return []

    def facts(self, request: Request) -> Json:
        return super().facts(request) | {"remedy": request.remedy}

    def grants(self, request: Request) -> list[str]:
        return ["voucher", request.remedy]
