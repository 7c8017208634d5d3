"""Each rule acts on the product and writes in the books what should have happened. Then both must agree."""

import json
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from assistant import gate
from assistant.conversations.log import lock_conversation
from assistant.gate.rules import change_rules
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Event, Request, ReviewReason, Rules
from assistant.tools import Caller
from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actors import ASSISTANT, SYSTEM
from orders.models import Voucher, VoucherLine
from tests.stateful import strategies as some
from tests.stateful.books import Books, Claim
from tests.support.customers import Chat

VOUCHER_TOOL = "create_return_voucher"
OPEN = ("proposed", "awaiting_approval")


def having(*states):
    return precondition(lambda shop: shop.books.claims_in(*states))


def chosen(candidates, pick):
    return candidates[-1 - pick % len(candidates)]


class Shop(RuleBasedStateMachine):
    """One run, on a clock of its own and in a transaction that is rolled back. `seen` counts outcomes."""

    def __init__(self, staff, seen):
        super().__init__()
        self.staff, self.seen, self.now = staff, seen, some.START
        self._undo = ExitStack()
        self._undo.enter_context(transaction.atomic())
        self._undo.callback(transaction.set_rollback, True)
        # Not `timezone.now` itself, which the models' defaults already hold.
        clock = type("Clock", (datetime,), {"now": staticmethod(lambda tz: self.now)})
        self._undo.enter_context(patch("django.utils.timezone.datetime", clock))

    def teardown(self):
        self._undo.close()

    @initialize(
        purchases=some.shops,
        permission=st.sampled_from(["confirm", "confirm", "read", "read", "write", "write", "approve"]),
        threshold_days=some.mostly(30, 0),
        history=st.lists(st.tuples(some.customers, some.picks, some.remedies), min_size=4, max_size=4),
        decisions=st.permutations(["approve", "reduce", "refuse"]),
    )
    def open_shop(self, purchases, permission, threshold_days, history, decisions):
        change_rules(actor=SYSTEM, tool_permissions={VOUCHER_TOOL: permission}, threshold_days=threshold_days)
        self.books = Books(
            purchases, threshold_days=threshold_days, reviews_everything=permission == "approve"
        )
        for purchase in purchases.values():
            self._import(purchase)
        self.chats = {email: Chat(email.upper()) for email in some.CUSTOMERS}

        # Hypothesis switches some rules off in each run. With a past, a run goes deep whichever are left.
        for who, pick, remedy in history:
            self.customer_claims_unit_by_unit(who, [pick], "damaged", remedy)
        decide = {
            "approve": self.staff_approve,
            "reduce": partial(self.staff_reduce, percent=50),
            "refuse": self.staff_refuse,
        }
        for decision in decisions[:2]:
            if self.books.claims_in("awaiting_approval"):
                decide[decision](0)

    # The model

    @rule(who=some.customers, name=some.real_tools, arguments=some.any_arguments)
    def model_writes_anything(self, who, name, arguments):
        self._call(who, name, arguments)

    @rule(who=some.customers, name=some.invented_tools, number=some.numbers)
    def model_invents_a_tool(self, who, name, number):
        result = self._call(who, name, some.voucher_arguments(number, [(1, 1)], "damaged"))
        assert result.get("error") == "unknown_tool", "Invariant 1: an invented tool was accepted"

    @rule(who=some.customers, arguments=some.numbers.flatmap(some.spoiled_voucher_arguments))
    def model_spoils_a_call(self, who, arguments):
        result = self._call(who, VOUCHER_TOOL, arguments)
        assert result.get("error") == "invalid_arguments", "Invariant 1: bad arguments were accepted"

    @rule(who=some.customers, number=some.numbers)
    def model_reads_orders(self, who, number):
        listed = {order["order_number"] for order in self._call(who, "list_orders", {})["orders"]}
        assert listed == set(self._numbers_of(who)), "Invariant 2: the list is not the customer's"
        purchase, arguments = self.books.purchases[number], {"order_number": number}
        if purchase.owner != who:
            self._expect_no_such_order(who, "lookup_order", arguments)
            return
        lines = self._call(who, "lookup_order", arguments)["lines"]
        returnable = Counter({line["line"]: line["returnable_quantity"] for line in lines})
        assert returnable == self.books.returnable(purchase), "Invariant 5: the wrong units are reserved"

    @rule(who=some.customers, number=some.numbers, items=some.items, reason=some.reasons)
    def model_proposes_anything(self, who, number, items, reason):
        self._propose(who, self.books.purchases[number], items, reason)

    @rule(who=some.customers, pick=some.picks, is_whole=some.mostly(False, True), reason=some.reasons)
    def model_proposes_what_is_left(self, who, pick, is_whole, reason):
        """Arbitrary calls are mostly declined, and would seldom get as far as staff."""
        purchase = self.books.purchases[chosen(self._numbers_of(who), pick)]
        left = self.books.returnable(purchase) or {1: 1}
        items = list(left.items()) if is_whole else [(chosen(list(left), pick // 2), 1)]
        self._propose(who, purchase, items, reason)

    @precondition(lambda shop: shop.books.claims)
    @rule(pick=some.picks)
    def model_asks_again(self, pick):
        claim = chosen(self.books.claims, pick)
        self._propose(claim.purchase.owner, claim.purchase, list(claim.units.items()), claim.reason)

    # Customers

    @rule(
        who=some.customers,
        picks=st.lists(some.picks, min_size=1, max_size=3),
        reason=some.reasons,
        remedy=some.remedies,
    )
    def customer_claims_unit_by_unit(self, who, picks, reason, remedy):
        for pick in picks:
            self.model_proposes_what_is_left(who, pick, False, reason)
            if self.books.claims_in("proposed"):
                self.customer_confirms_a_card(0, remedy)

    @rule(who=some.customers, pick=some.picks, reason=some.reasons)
    def customer_starts_a_return(self, who, pick, reason):
        purchase = self.books.purchases[chosen(self._numbers_of(who), pick)]
        units = self._ticks(purchase, pick)
        answer = self.chats[who].start_return(purchase.number, units, reason=reason)
        self._book_ticks(answer, purchase, units, reason)

    @having("proposed")
    @rule(pick=some.picks, ticked=some.picks, reason=some.reasons)
    def customer_corrects_a_card(self, pick, ticked, reason):
        claim = chosen(self.books.claims_in("proposed"), pick)
        units = self._ticks(claim.purchase, ticked)
        answer = self.chats[claim.purchase.owner].correct({"id": claim.id}, units, reason=reason)
        if claim.has_lapsed(self.now):
            assert answer.status_code == 409, "Invariant 5: a lapsed card was corrected"
        elif fresh := self._book_ticks(answer, claim.purchase, units, reason):
            claim.state, fresh.shown_at = "cancelled", claim.shown_at
            self.seen["corrected"] += 1

    @having("proposed")
    @rule(pick=some.picks, remedy=some.remedies)
    def customer_confirms_a_card(self, pick, remedy):
        self._confirm(chosen(self.books.claims_in("proposed"), pick), remedy)

    @rule(who=some.customers, pick=some.picks, meanwhile=some.prices | some.delays, remedy=some.remedies)
    def customer_confirms_a_stale_card(self, who, pick, meanwhile, remedy):
        self.model_proposes_what_is_left(who, pick, True, "damaged")
        if isinstance(meanwhile, timedelta):
            self.time_passes(meanwhile, is_swept=False)
        else:
            self.shop_imports_a_new_price(0, meanwhile)
        if self.books.claims_in("proposed"):
            self.customer_confirms_a_card(0, remedy)

    @precondition(lambda shop: shop.books.claims)
    @rule(who=some.customers, pick=some.picks, remedy=some.remedies | st.sampled_from(["", "cash"]))
    def anyone_confirms_anything(self, who, pick, remedy):
        claim = chosen(self.books.claims, pick)
        if who == claim.purchase.owner and claim.state == "proposed" and remedy in some.REMEDIES:
            self._confirm(claim, remedy)
            return
        status = self.chats[who].confirm({"id": claim.id}, remedy).status_code
        if who != claim.purchase.owner:
            assert status == 404, "Invariant 2: someone else's request was found"
        elif remedy not in some.REMEDIES:
            assert status == 422, "Invariant 5: a remedy was assumed"
        else:
            is_repeat = claim.state in ("awaiting_approval", "completed") and remedy == claim.remedy
            assert status == (200 if is_repeat else 409), "Invariant 5: a second confirmation was misread"

    @precondition(lambda shop: shop.books.claims)
    @rule(who=some.customers, pick=some.picks)
    def anyone_cancels_anything(self, who, pick):
        claim = chosen(self.books.claims, pick)
        status = self.chats[who].cancel({"id": claim.id}).status_code
        if who != claim.purchase.owner:
            assert status == 404, "Invariant 2: someone else's request was found"
            return
        assert status == (409 if claim.state == "completed" else 200), "Invariant 5: wrongly cancelled"
        if claim.state in OPEN:
            claim.state = "cancelled"

    # Staff

    @having("awaiting_approval")
    @rule(pick=some.picks)
    def staff_approve(self, pick):
        claim, request, full = self._open_approval(pick)
        with pytest.raises(gate.Conflict):
            gate.approve(request, seen_cents=full + 1, staff=self.staff)
        gate.approve(request, seen_cents=full, staff=self.staff, seen_doubts=ReviewReason.values)
        self._book_voucher(claim, full, "approved")

    @having("awaiting_approval")
    @rule(pick=some.picks, percent=st.sampled_from([50, 1, 99, 75, 25, 0, 100, 150, -10]))
    def staff_reduce(self, pick, percent):
        claim, request, full = self._open_approval(pick)
        amount = full * percent // 100
        if not 0 < amount < full:
            with pytest.raises(gate.InvalidDecision):
                gate.reduce(
                    request, amount, "It was used.", staff=self.staff, seen_doubts=ReviewReason.values
                )
            return
        gate.reduce(request, amount, "It was used.", staff=self.staff, seen_doubts=ReviewReason.values)
        claim.was_turned_down = True
        self._book_voucher(claim, amount, "reduced")

    @having("awaiting_approval")
    @rule(pick=some.picks)
    def staff_refuse(self, pick):
        claim, request, _full = self._open_approval(pick)
        gate.refuse(request, "It was used.", staff=self.staff)
        claim.state, claim.was_turned_down = "refused", True
        self.seen["refused"] += 1

    @having("proposed", "completed", "refused", "cancelled", "expired")
    @rule(pick=some.picks)
    def staff_decide_what_does_not_wait(self, pick):
        claim = chosen([each for each in self.books.claims if each.state != "awaiting_approval"], pick)
        request = Request.objects.get(pk=claim.id)
        request.state = "awaiting_approval"  # As on a page that was opened earlier.
        with pytest.raises(gate.Conflict):
            gate.approve(request, seen_cents=claim.amount, staff=self.staff)
        with pytest.raises(gate.Conflict):
            gate.reduce(request, 1, "Too late.", staff=self.staff)
        with pytest.raises(gate.Conflict):
            gate.refuse(request, "Too late.", staff=self.staff)

    # The world

    @rule(delay=some.delays, is_swept=st.booleans())
    def time_passes(self, delay, is_swept):
        self.now += delay
        if is_swept:
            gate.expire_proposals()
            for claim in self.books.claims:
                if claim.has_lapsed(self.now):
                    claim.state = "expired"

    @rule(pick=some.picks, price=some.prices)
    def shop_imports_a_new_price(self, pick, price):
        claimed = [claim.purchase for claim in self.books.claims_in(*OPEN)]
        purchase = chosen(claimed or list(self.books.purchases.values()), pick)
        purchase.prices[chosen(list(purchase.prices), pick)] = price
        purchase.was_repriced |= bool(self.books.claims_in("completed", on=purchase))
        self._import(purchase)

    # After every step

    @invariant()
    def records_match_the_books(self):
        rows = Request.objects.values_list("id", "customer__email", "state", "amount_cents", "remedy")
        assert {str(pk): tuple(rest) for pk, *rest in rows} == {
            each.id: (each.purchase.owner, each.state, each.amount, each.remedy) for each in self.books.claims
        }, "Invariant 5: the requests are not those in the books"
        vouchers = Voucher.objects.values_list(
            "customer__email", "order__number", "amount_cents", "currency", "remedy"
        )
        assert Counter(vouchers) == Counter(
            (each.purchase.owner, each.purchase.number, each.amount, each.purchase.currency, each.remedy)
            for each in self.books.claims_in("completed")
        ), "Invariant 1: the vouchers are not those that were agreed"

    # Steps that rules share

    def _numbers_of(self, who):
        return [number for number, purchase in self.books.purchases.items() if purchase.owner == who]

    def _import(self, purchase):
        record = OrderRecord(
            number=purchase.number,
            email=purchase.owner,
            lines=[
                LineRecord(f"Item {line}", quantity, purchase.prices[line], sku=f"SKU{line}")
                for line, quantity in purchase.quantities.items()
            ],
            status=purchase.status,
            currency=purchase.currency,
            ordered_on=purchase.ordered_on,
            delivered_on=purchase.delivered_on,
            discount_cents=purchase.discount,
            shipping_cents=purchase.shipping,
        )
        save_order(record, source="test", actor=SYSTEM)

    def _call(self, who, name, arguments):
        conversation = lock_conversation(Conversation.objects.get(pk=self.chats[who].id))
        logged = conversation.entries.filter(event=Event.TOOL_CALLED)
        before = logged.count()
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        caller = Caller(conversation.customer, ASSISTANT, Rules.current(), conversation)
        result = gate.call_tool(caller, ToolCall(f"call_{before}", name, text)).content
        assert logged.count() == before + 1, "Invariant 1: a call was not audited once"
        assert result.get("error") != "tool_failed", "Invariant 1: a tool crashed on what the gate let in"
        return result

    def _expect_no_such_order(self, who, name, arguments):
        result = self._call(who, name, arguments)
        unknown = self._call(who, name, arguments | {"order_number": some.UNKNOWN_NUMBER})
        assert result == unknown, "Invariant 2: someone else's order does not look like a missing one"
        self.seen["hidden"] += 1

    def _propose(self, who, purchase, items, reason):
        arguments = some.voucher_arguments(purchase.number, items, reason)
        if purchase.owner != who:
            self._expect_no_such_order(who, VOUCHER_TOOL, arguments)
            return
        result = self._call(who, VOUCHER_TOOL, arguments)
        units = sum((Counter({line: quantity}) for line, quantity in items), Counter())
        rivals = [claim for claim in self.books.claims_in(*OPEN, on=purchase) if claim.units & units]
        alike = [each for each in rivals if (each.units, each.reason) == (units, reason)]
        # Ticks can put a second such request beside one that waits.
        same = max(alike, key=lambda each: each.id == result.get("request_id"), default=None)

        if same and same.state == "awaiting_approval":
            assert result.get("request_id") == same.id, "Invariant 5: what waits was not returned"
        elif not units <= self.books.returnable(purchase):
            assert "person" in result.get("message", ""), "Invariant 6: the impossible was not declined"
            self.seen["declined"] += 1
        elif same and result.get("request_id") == same.id:
            assert not same.has_lapsed(self.now), "Invariant 5: a lapsed card was shown again"
            self._expect_fair(same, same.amount)
        else:
            assert result.get("state") == "proposed", f"Invariant 6: code declined the possible: {result}"
            fresh = self._book_proposal(purchase, units, reason, timezone.localdate(self.now))
            if same and not same.has_lapsed(self.now):
                assert fresh.amount != same.amount, "Invariant 5: what is open was proposed twice"
            for rival in rivals:
                if rival.state == "proposed":
                    rival.state = "cancelled"

    def _ticks(self, purchase, pick):
        left = self.books.returnable(purchase) or Counter({1: 1})
        return left if pick % 3 == 2 else Counter({chosen(list(left), pick): 1})

    def _book_ticks(self, answer, purchase, units, reason):
        """Gives the new claim, if there is one."""
        if not units <= self.books.returnable(purchase):
            assert answer.status_code == 422, "Invariant 3: a unit was offered twice"
            return None
        assert answer.json().get("state") == "proposed", f"Invariant 6: ticks made no card: {answer.json()}"
        rivals = [claim for claim in self.books.claims_in("proposed", on=purchase) if claim.units & units]
        if same := next((each for each in rivals if each.id == answer.json()["id"]), None):
            assert (same.units, same.reason) == (units, reason), "Invariant 5: another card was returned"
            return None
        for rival in rivals:
            rival.state = "cancelled"
        self.seen["ticked"] += 1
        return self._book_proposal(purchase, units, reason, timezone.localdate(self.now))

    def _book_proposal(self, purchase, units, reason, asked_on):
        new = Request.objects.exclude(pk__in=[claim.id for claim in self.books.claims])
        assert len(new) == 1, "Invariant 5: there should be one new card"
        claim = Claim(str(new[0].pk), purchase, units, reason, new[0].amount_cents, asked_on, self.now)
        self._expect_fair(claim, claim.amount)
        self.books.claims.append(claim)
        return claim

    def _confirm(self, claim, remedy):
        answer = self.chats[claim.purchase.owner].confirm({"id": claim.id}, remedy)
        if claim.has_lapsed(self.now):
            assert answer.status_code == 409, "Invariant 5: a lapsed card was confirmed"
            claim.state = "expired"
            self.seen["lapsed"] += 1
        elif answer.status_code == 409:
            claim.state = "expired"
            fresh = self._book_proposal(claim.purchase, claim.units, claim.reason, claim.asked_on)
            assert fresh.amount != claim.amount, "Invariant 5: a card expired though its price stood"
            self.seen["repriced"] += 1
        else:
            self._expect_fair(claim, claim.amount)
            claim.remedy, state = remedy, answer.json()["state"]
            if self.books.is_over_threshold(claim, self.now):
                assert state == "awaiting_approval", "Invariant 4: over the threshold without a person"
            assert state in self.books.outcomes(claim, self.now), f"Invariants 4 to 6: wrongly {state}"
            if state == "completed":
                self._book_voucher(claim, claim.amount, "issued")
            else:
                claim.state = state
                self.seen["escalated"] += 1

    def _open_approval(self, pick):
        claim = chosen(self.books.claims_in("awaiting_approval"), pick)
        request = Request.objects.get(pk=claim.id)
        full = gate.current_terms(request).amount_cents
        self._expect_fair(claim, full)
        return claim, request, full

    def _expect_fair(self, claim, amount):
        assert amount in self.books.fair_amounts(claim.purchase, claim.units), "Invariant 3: a wrong amount"

    def _book_voucher(self, claim, amount, how):
        purchase = claim.purchase
        lines = VoucherLine.objects.filter(voucher__request=claim.id).select_related("line")
        assert {each.line.number: each.quantity for each in lines} == claim.units, "Invariant 3: wrong units"
        for each in lines:
            fair = self.books.line_values(purchase, each.line.number, each.quantity)
            assert each.value_cents in fair, "Invariant 3: a unit's share is wrong"
            claim.line_values[each.line.number] = each.value_cents
        claim.state, claim.amount, claim.issued_at = "completed", amount, self.now
        self.seen[how] += 1

        issued = self.books.claims_in("completed", on=purchase)
        is_untouched = not purchase.was_repriced and not any(each.was_turned_down for each in issued)
        if is_untouched and not self.books.units_not_in(purchase, "completed"):
            total = sum(each.amount for each in issued)
            assert total == purchase.paid, "Invariant 3: a complete set of returns is not what was paid"
            self.seen["returned in full"] += 1
