"""For invariant 3: the shop refunds and imports again, while vouchers are granted, paid and cancelled.

The books follow the real goods, whatever the shop calls them, and each cent that goes out on either side.
"""

import json
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from assistant import gate
from assistant.conversations.log import lock_conversation
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Request, Rules
from assistant.request_kinds.returns import undoing
from assistant.tools import Caller
from orders.actions import corrections, settlements
from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actors import ASSISTANT, SYSTEM
from orders.dues import due_on
from orders.models import Voucher
from tests.stateful import strategies as some
from tests.stateful.machine import VOUCHER_TOOL, chosen
from tests.support.customers import Chat
from tests.support.shop import EMAIL

DELIVERY_CENTS = 4_90


@dataclass(eq=False)
class Product:
    sku: str
    title: str
    bought: int
    price: int
    on_vouchers: int = 0  # Units.
    refunded_directly: int = 0  # Units that the shop paid back, for no voucher.
    refunded_units: int = 0  # As the shop shows them: those, and the ones that it refunded for vouchers.
    cents_out: int = 0

    @property
    def kept(self):
        return self.bought - self.on_vouchers - self.refunded_directly


def _terms(voucher):
    lines = list(voucher.lines.values_list("quantity", "freed_quantity", "received_quantity", "value_cents"))
    return voucher.state, voucher.amount_cents, voucher.shipping_cents, voucher.send_by, lines


class PayingOnce(RuleBasedStateMachine):
    """One order, under the threshold. Staff approve whatever they are shown, unless told of a change."""

    def __init__(self, staff, seen):
        super().__init__()
        self.staff, self.seen = staff, seen
        self._undo = ExitStack()
        self._undo.enter_context(transaction.atomic())
        self._undo.callback(transaction.set_rollback, True)

    def teardown(self):
        self._undo.close()

    @initialize(
        goods=st.lists(
            st.tuples(st.integers(1, 3), st.sampled_from([10_00, 10_00, 7_33, 19_99])), min_size=3, max_size=3
        ),
        gift_card=st.sampled_from([0, 0, 15_00, 45_00]),
        is_refunded_early=st.booleans(),
        remedies=st.permutations(some.REMEDIES),
    )
    def place_order(self, goods, gift_card, remedies, is_refunded_early):
        self.products = [Product(f"SKU{n}", f"Item {n}", *each) for n, each in enumerate(goods)]
        self.total = sum(each.bought * each.price for each in self.products) + DELIVERY_CENTS
        self.gift_card = min(gift_card, self.total)
        self.money_out = self.credit_out = 0
        self.is_untouched, self.open, self.steps = True, {}, 0
        self.paid, self.cancelled = [], {}
        self._import()
        self.chat = Chat()
        # Hypothesis switches some rules off in each run. With a past, a run goes deep whichever are left.
        self.customer_claims(0, 1, remedies[0])
        if is_refunded_early:
            self.shop_refunds_a_unit(1)
        self.customer_claims(2, 1, remedies[1])
        self.staff_settle(0, is_by_line=True)

    # The customer

    @rule(pick=some.picks, units=st.integers(1, 2), remedy=some.remedies)
    def customer_claims(self, pick, units, remedy):
        product = chosen(self.products, pick)
        line = self.order.lines.get(sku=product.sku, title=product.title, quantity__gt=0)
        arguments = some.voucher_arguments("1", [(line.number, units)], "damaged")
        conversation = lock_conversation(Conversation.objects.get(pk=self.chat.id))
        caller = Caller(conversation.customer, ASSISTANT, Rules.current(), conversation)
        result = gate.call_tool(caller, ToolCall("call", VOUCHER_TOOL, json.dumps(arguments))).content
        is_clean = self.is_untouched and not self.gift_card and units <= product.kept
        if "error" in result:
            assert not is_clean, "Invariant 6: a clean return was declined"
            return
        request = gate.confirm(Request.objects.get(pk=result["request_id"]), remedy, actor=SYSTEM)
        if request.state == "completed":
            assert units <= product.kept, "Invariant 3: a unit was granted twice, with no person"
            self.seen["granted after news" if not self.is_untouched else "granted"] += 1
        else:
            assert not is_clean, "Invariant 6: a clean return went to staff"
            self.seen.update(request.review["reasons"])
            if "lines_changed" in request.review_reasons:  # Only they can tell what the new name stands for.
                gate.refuse(request, "It has a voucher already.", staff=self.staff)
                return
            request = gate.approve(request, seen_cents=request.amount_cents, staff=self.staff)
        product.on_vouchers += units
        self.open[request.voucher] = (product, units)

    @rule(pick=some.picks, news=st.sampled_from(["refund", "rename", "amount"]), remedy=some.remedies)
    def customer_claims_what_the_shop_has_just_touched(self, pick, news, remedy):
        """By chance alone, the two would seldom meet on one product."""
        if news == "refund":
            self.shop_refunds_a_unit(pick)
        elif news == "rename":
            self.shop_renames_a_product(pick, ["sku", "title"])
        else:
            self.shop_refunds_an_amount(chosen(self.products, pick).price)
        self.customer_claims(pick, chosen(self.products, pick).bought, remedy)

    # Staff

    @precondition(lambda shop: shop.open)
    @rule(pick=some.picks, is_by_line=st.booleans())
    def staff_settle(self, pick, is_by_line):
        voucher = chosen(list(self.open), pick)
        product, units = self.open[voucher]
        voucher = self._ready_to_settle(voucher)
        due = due_on(voucher)
        if due.cautions or (voucher.remedy == "store_credit" and not due.amount_cents):
            self.staff_cancel(pick)  # The desk warns them, or tells them to.
            return
        self._mark_as_settled(voucher, due)
        self.paid += [voucher] if due.credit_cents else []
        del self.open[voucher]
        self.seen["settled"] += 1
        if voucher.remedy == "replacement":
            return
        for_goods = max(due.left_cents - due.shipping_cents, 0)
        product.cents_out += for_goods
        self.money_out += due.money_cents
        self.credit_out += due.credit_cents
        if is_by_line and for_goods == units * product.price and not due.credit_cents:
            product.refunded_units += units
        self._import()

    @precondition(lambda shop: shop.open)
    @rule(pick=some.picks)
    def staff_cancel(self, pick):
        voucher = chosen(list(self.open), pick)
        product, units = self.cancelled[voucher] = self.open.pop(voucher)
        settlements.cancel_voucher(voucher, "It was not broken.", actor=SYSTEM)
        product.on_vouchers -= units
        self.is_untouched = False

    @precondition(lambda shop: shop.cancelled)
    @rule(pick=some.picks)
    def staff_restore(self, pick):
        voucher = chosen(list(self.cancelled), pick)
        try:
            undoing.restore_voucher(voucher, actor=SYSTEM)
        except settlements.VoucherConflict:
            return
        product, units = self.open[voucher] = self.cancelled.pop(voucher)
        product.on_vouchers += units
        assert product.on_vouchers <= product.bought, "Invariant 3: a unit is on two vouchers"
        self.seen["restored"] += 1

    @precondition(lambda shop: shop.open)
    @rule(pick=some.picks, is_rest_claimed=st.booleans())
    def staff_slip_and_take_it_back(self, pick, is_rest_claimed):
        """They count one unit and mark it as paid, though nothing came and nothing went out."""
        voucher = chosen(list(self.open), pick)
        product, units = self.open[voucher]
        if not (voucher := Voucher.objects.get(pk=voucher.pk)).awaits_parcel:
            return
        before = _terms(voucher)
        voucher = settlements.receive_goods(voucher, {voucher.lines.get().line.number: 1}, actor=SYSTEM)
        due = due_on(voucher)
        if due.money_cents and not (due.cautions or due.credit_cents):
            self._mark_as_settled(voucher, due)
            product.on_vouchers -= units - 1
            if is_rest_claimed:
                self.is_untouched = False
                self.customer_claims(self.products.index(product), 1, "refund")
            undoing.take_back_settlement(voucher, "The wrong voucher.", actor=SYSTEM)
            self.open[voucher] = product, voucher.lines.get().quantity
            product.on_vouchers += self.open[voucher][1] - 1
            self.seen["taken back"] += 1
        voucher = corrections.take_back_receipt(voucher, actor=SYSTEM)
        assert product.on_vouchers <= product.bought, "Invariant 3: a unit is on two vouchers"
        if self.is_untouched and not is_rest_claimed:
            assert _terms(voucher) == before, "A slip that was taken back left a trace in the figures"

    @precondition(lambda shop: shop.paid)
    @rule(pick=some.picks)
    def staff_try_to_take_back_a_credit(self, pick):
        with pytest.raises(settlements.VoucherConflict):
            undoing.take_back_settlement(chosen(self.paid, pick), "A mistake.", actor=SYSTEM)

    def _ready_to_settle(self, voucher):
        voucher = Voucher.objects.get(pk=voucher.pk)
        return settlements.waive_parcel(voucher, actor=SYSTEM) if voucher.awaits_parcel else voucher

    def _mark_as_settled(self, voucher, due):
        settlements.begin_settlement(
            voucher,
            seen_cents=due.amount_cents,
            seen_credit_cents=due.credit_cents,
            explained_cents=due.other_refunds_cents,
            actor=SYSTEM,
        )
        settlements.finish_settlement(voucher, actor=SYSTEM)

    # The shop

    @rule(pick=some.picks)
    def shop_refunds_a_unit(self, pick):
        product = chosen(self.products, pick)
        is_unpaid = product.cents_out + product.price <= product.bought * product.price
        if is_unpaid and product.refunded_units < product.bought and self._can_refund(product.price):
            # With a refund voucher open for it, this is the shop paying that voucher early.
            owed = sum(n for each, (to, n) in self.open.items() if to is product and each.remedy == "refund")
            product.refunded_directly += not owed
            product.refunded_units += 1
            product.cents_out += product.price
            self._refund(product.price)

    @rule(cents=st.sampled_from([1, 5_00, 10_00]))
    def shop_refunds_an_amount(self, cents):
        if self._can_refund(cents):
            self._refund(cents)

    @rule(pick=some.picks, names=st.sampled_from([["sku"], ["title"], ["sku", "title"]]))
    def shop_renames_a_product(self, pick, names):
        product = chosen(self.products, pick)
        for name in names:
            setattr(product, name, f"{getattr(product, name)}-{self.steps}")
        self.is_untouched &= len(names) == 1
        self._import()

    @rule()
    def shop_lists_its_rows_the_other_way(self):
        self.products.reverse()
        self._import()

    @rule()
    def shop_sends_a_file_with_fewer_columns(self):
        lines = [LineRecord(each.title, each.bought, each.price) for each in self.products]
        unsaid = frozenset(("status", "delivered_on", "discount_cents", "shipping_cents"))
        self._save(lines=lines, status="shipped", unsaid=unsaid)

    # After every step

    @invariant()
    def nothing_is_paid_twice(self):
        for each in self.products:
            assert each.cents_out <= each.bought * each.price, "Invariant 3: a unit was paid twice"
        assert self.money_out + self.credit_out <= self.total, "Invariant 3: more went back than was paid"
        assert self.money_out <= self.total - self.gift_card, "Invariant 3: a gift card went back as money"
        assert Voucher.objects.live().filter(shipping_cents__gt=0).count() <= 1

    def _can_refund(self, cents):
        """A shop checks only its own total. This one also knows what credit went out."""
        return self.money_out + max(self.credit_out, self.gift_card) + cents <= self.total

    def _refund(self, cents):
        self.money_out, self.is_untouched = self.money_out + cents, False
        self._import()

    def _import(self):
        lines = [
            LineRecord(each.title, each.bought, each.price, each.sku, refunded_quantity=each.refunded_units)
            for each in self.products
        ]
        self._save(
            lines=lines,
            delivered_on=timezone.localdate(),
            shipping_cents=DELIVERY_CENTS,
            shop_total_cents=self.total,
            gift_card_cents=self.gift_card,
            shop_refunds_cents=self.money_out,
        )

    def _save(self, **fields):
        self.steps += 1
        record = OrderRecord("1", EMAIL, timezone.localdate() - timedelta(days=2), **fields)
        self.order = save_order(record, source="test", actor=SYSTEM)
