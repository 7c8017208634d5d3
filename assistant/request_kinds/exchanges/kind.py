"""The exchange, as a request kind. The model names units and the variant wanted; code does the rest."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.integrations.shop.products import refresh_product
from assistant.models import ERASED, Conversation, Request, Topic
from assistant.request_kinds.exchanges import granting, wording
from assistant.request_kinds.exchanges.changes import (
    TOOL,
    asked_in,
    changes_of,
    difference_of,
    is_swap,
    wanted_by_line,
)
from assistant.request_kinds.exchanges.facts import exchange_facts, variants_by_line
from assistant.request_kinds.exchanges.pickers import MOST_CHARACTERS, Stock, VariantPicker
from assistant.request_kinds.exchanges.picks import checked_arguments, picked
from assistant.request_kinds.exchanges.staff_form import StaffExchangeForm
from assistant.request_kinds.exchanges.terms import Doubt, assess_exchange
from assistant.request_kinds.returns import possible_withdrawals
from assistant.request_kinds.returns.pickers import picker_asked
from assistant.request_kinds.returns.terms import MOST_LINES, WHOLE_NUMBER
from assistant.tools.declaration import object_schema, text_schema
from assistant.tools.editors import Page
from assistant.tools.kinds import SHOWS_AS_DONE, RequestKind, register
from assistant.tools.orders import ORDER_NUMBER
from assistant.tools.unshipped import has_shipped
from orders.actions.erasure import rename_wanted
from orders.balances import Account
from orders.models import Order, Product
from orders.rules.swaps import swaps_in

_WHY_STAFF: dict[str, str] = {
    Doubt.DEARER: "It costs more, so staff arrange the payment.",
    Doubt.STOCK_UNKNOWN: "Staff must check the stock. Do not promise it.",
    Doubt.NOT_IN_CATALOGUE: "Staff must check whether the shop has it. Do not promise it.",
}


@register
class Exchange(RequestKind):
    name = TOOL
    title, label = _("Exchange"), _("Preparing your exchange")
    topic = Topic.EXCHANGE
    description = "Propose another size, colour or variant, before or after shipping."
    mcp_description = (
        "Propose to exchange units of one order for another variant of the same product, before or after "
        "shipping. Look the order up first. The difference in price is computed for you. The customer is "
        "sent a card, which only they can confirm."
    )
    parameters = {
        "order_number": ORDER_NUMBER,
        "items": {
            "type": "array",
            "minItems": 1,
            "maxItems": MOST_LINES,
            "items": object_schema(
                {
                    "line": WHOLE_NUMBER,
                    "quantity": WHOLE_NUMBER,
                    "sku": text_schema(
                        "From the line's other_variants in lookup_order; if absent, the customer's words.",
                        MOST_CHARACTERS,
                    ),
                }
            ),
        },
    }
    amount_label = _("Paid for these items")
    review_reasons = dict(Doubt.choices)
    outlives_its_switch = True
    obstacle = _("A variant is out of stock by now, or the order has changed, so this is no longer possible.")
    expiry_causes = {
        "out_of_stock": _("Your choice has just sold out, so nothing was changed. You can ask for another.")
    }
    staff_form = StaffExchangeForm
    approval_template = "exchanges/templates/approval.html"

    assess = staticmethod(assess_exchange)
    run = staticmethod(granting.carry_out)
    shop_write = staticmethod(granting.swap_in_shop)
    needs_hands = staticmethod(granting.needs_hands)
    can_be_unmarked = staticmethod(granting.can_be_unmarked)
    unmark = staticmethod(granting.unmark)
    details = staticmethod(wording.details)
    packing_details = staticmethod(wording.packing_details)
    grant_notice = staticmethod(wording.grant_notice)
    question = staticmethod(wording.question)
    line_facts = staticmethod(variants_by_line)
    api_fields = staticmethod(exchange_facts)

    def refresh(self, request: Request) -> bool:
        wanted = [each.variant for each in changes_of(request)]
        return all(map(refresh_product, list(Product.objects.filter(variants__in=wanted).distinct())))

    def task_steps(self, request: Request) -> list[str]:
        return list(wording.task_steps(request))

    def task_warnings(self, request: Request) -> dict[str, str]:
        assert request.order
        order, warnings = request.order, super().task_warnings(request)
        own, account = (
            (each for each in swaps_in(order.swaps) if each.key == str(request.pk)),
            Account.of(order),
        )
        if any(account.refunded_since(each.earlier_refunds_cents, each.money_cents) for each in own):
            warnings[SHOWS_AS_DONE] = gettext(
                "The shop has made a refund on this order since. Do not refund twice."
            )
        return warnings

    def conflicts_with(self, request: Request, other: Request) -> bool:
        return False  # It takes only units that nothing else holds.

    def offer(self, request: Request) -> object:
        changes = [(each.old_sku, each.variant, each.difference_cents) for each in changes_of(request)]
        return request.amount_cents, changes, is_swap(request), request.calculation.get("fees")

    def editor(self, request: Request, page: Page) -> VariantPicker | None:
        return VariantPicker.of_card(request, page)

    def corrected(self, request: Request, entered: Mapping[str, Any]) -> Json | None:
        assert request.order
        asked = picked(entered)
        return None if asked == asked_in(request) else checked_arguments(request.order, asked)

    def starter(self, order: Order, page: Page) -> VariantPicker:
        return VariantPicker(order, Stock.on(page, order), template="exchanges/templates/on_order.html")

    def started(self, order: Order, entered: Mapping[str, Any]) -> Json:
        return checked_arguments(order, picked(entered))

    def instead_of(self, card: Request, page: Page) -> VariantPicker:
        assert card.order
        stock, ticked = Stock.on(page, card.order), card.calculation["items"]
        return VariantPicker(card.order, stock, ticked, "exchanges/templates/on_return.html")

    def starters_asked(self, conversation: Conversation, page: Page) -> dict[int, VariantPicker]:
        if not (found := picker_asked(conversation, page.entries, TOOL)):
            return {}
        position, order, asked = found
        ticked, template = asked.get("items", ()), "exchanges/templates/under_reply.html"
        picker = VariantPicker(order, Stock.on(page, order), ticked, template, takes_words=not ticked)
        return {position: picker} if picker.lines else {}

    def cancels(self, request: Request) -> bool:
        return False

    def subtitle(self, request: Request) -> str:
        return gettext("Before shipping") if is_swap(request) else gettext("Another variant wanted")

    def afterword(self, request: Request) -> str:
        return wording.afterword(request)

    def must_precede_shipping(self, request: Request) -> bool:
        return is_swap(request)

    def is_overtaken(self, request: Request) -> bool:
        assert request.order
        return is_swap(request) and request.state == Request.State.FAILED and has_shipped(request.order)

    def facts(self, request: Request) -> Json:
        return super().facts(request) | exchange_facts(request) | _why_staff(request)

    def proposal_facts(self, request: Request) -> Json:
        return super().proposal_facts(request) | exchange_facts(request) | _why_staff(request)

    def card_facts(self, request: Request) -> Json:
        corrected = {"corrected_by_customer": True} if request.original_id else {}
        return {"kind": TOOL} | exchange_facts(request) | corrected

    def grants(self, request: Request) -> list[str]:
        gives_back = (difference_of(changes_of(request)) or 0) < 0
        gives = ["order_change", "replacement"] if is_swap(request) else ["voucher", "replacement"]
        return gives + (["refund"] if gives_back else [])

    def on_confirmed(self, request: Request) -> None:
        possible_withdrawals.close_returned(request)

    def erase(self, request: Request) -> None:
        """An old item's options may be personal. So may a wish, which is kept only while it is open."""
        request.calculation.pop(granting.WAY_BACK, None)
        changes = request.calculation["changes"]
        for change in changes:
            change["old_name"] = change["title"]
            if change["variant"] is None and not request.is_open:
                change["asked"] = ERASED
        if request.voucher:
            rename_wanted(request.voucher, wanted_by_line(changes_of(request)))
        items = [
            {"line": each["line"], "quantity": each["quantity"], "sku": each["asked"]} for each in changes
        ]
        request.arguments = {"order_number": request.order.number if request.order else "", "items": items}


def _why_staff(request: Request) -> Json:
    told = {each: _WHY_STAFF[each] for each in request.review_reasons if each in _WHY_STAFF}
    is_undecided = request.is_open and not request.is_in_shop
    return {"why_staff": told} if told and is_undecided else {}
