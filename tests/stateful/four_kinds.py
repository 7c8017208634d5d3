"""One customer asks for returns, cancellations, addresses and exchanges, while staff and the shop act.

A weighted walk, since Hypothesis's even draws seldom take one order through five steps. Staff do as their
pages say, and think for themselves only when warned. A subclass is the shop.
"""

import json
import random
import re
from collections import Counter
from contextlib import suppress

from django.utils import translation

from assistant import gate
from assistant.conversations.log import lock_conversation
from assistant.gate.rules import change_rules
from assistant.gate.tasks import finish_task, give_up_task
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Request, Rules
from assistant.request_kinds.goodwill.limit import most_goodwill_cents
from assistant.tools import Caller
from assistant.tools.kinds import kind_of
from orders.actions import settlements
from orders.actors import ASSISTANT, SYSTEM
from orders.dues import due_on
from orders.models import Line, Order, Voucher
from tests.stateful.ledger import ADDRESS, CANCEL, EXCHANGE, RETURN, Row, Sale, Wish, check_threshold
from tests.stateful.strategies import REMEDIES
from tests.support.customers import Chat
from tests.support.staff_requests import make_gesture

SIZES = {"XS": 24_00, "S": 30_00, "M": 36_00, "L": 36_00, "XL": 42_00}
PRODUCTS = ("SHIRT", "JUMPER")
MONEY_DOUBTS = {"doubtful_order", "unexplained_refund", "already_refunded", "lines_changed", "unknown_worth"}


class FourKinds:
    def __init__(self, seed, staff, seen):
        self.random, self.staff, self.seen, self.story = random.Random(seed), staff, seen, []
        self.pick = self.random.choice
        fees = {f"{remedy}_fee_cents": self.pick([0, 4_90, 4_90]) for remedy in REMEDIES}
        change_rules(actor=SYSTEM, **fees)
        self.prices = {f"{name}-{size}": cents for name in PRODUCTS for size, cents in SIZES.items()}
        self.sales = [self._new_sale(number) for number in "12"[: self.pick([1, 1, 2])]]
        self.open_shop()
        self.chat = Chat()

    def close(self):
        pass

    def play(self, steps):
        late_from = self.random.randrange(steps)
        for step in range(steps):
            sale = self.pick([each for each in self.sales if each.status != "cancelled"] or self.sales)
            odds = _odds(sale, is_late=step >= late_from)
            self._step(*self.random.choices(list(odds), list(odds.values())), sale)
        for sale in self.sales:
            self._wind_up(sale)

    # The customer

    def asks_to_return(self, sale):
        reason = self.pick(["changed_mind", "changed_mind", "damaged"])
        self._ask(sale, RETURN, items=[self._some_units(sale)], reason=reason)

    def asks_to_exchange(self, sale):
        item = self._some_units(sale)
        product = sale.rows[item["line"]].sku.partition("-")[0]
        self._ask(sale, EXCHANGE, items=[item | {"sku": f"{product}-{self.pick([*SIZES, 'XS', 'S'])}"}])

    def asks_to_cancel(self, sale):
        self._ask(sale, CANCEL)

    def asks_to_move(self, sale):
        city, postcode = self.pick([("Lyon", "69001"), ("Nantes", "44000")])
        address = {"address_1": "5 quai Bas", "postcode": postcode, "city": city, "country": "FR"}
        self._ask(sale, ADDRESS, address=address)

    def confirms(self, sale):
        if cards := self._requests(sale, state="proposed"):
            self._confirm(self.pick(cards))

    # Staff

    def staff_decide(self, sale):
        if not (waiting := self._requests(sale, state="awaiting_approval")):
            return
        request = self.pick(waiting)
        with suppress(gate.Conflict):
            terms = gate.current_terms(request)
            doubts = {*map(str, terms.doubts), *request.review_reasons}
            self.note(request.tool, terms.amount_cents, sorted(doubts))
            sale.was_judged |= bool(doubts & MONEY_DOUBTS)
            if self.chance(0.9) and ("already_refunded" not in doubts or request.tool == CANCEL):
                gate.approve(request, seen_cents=terms.amount_cents, staff=self.staff, seen_doubts=doubts)
                self.seen["approved"] += 1
                return
        gate.refuse(request, "We cannot.", staff=self.staff)
        self.seen["refused"] += 1

    def staff_close_a_task(self, sale):
        if not (tasks := [each for each in self._requests(sale, state="under_way") if each.is_task]):
            return
        request = self.pick(tasks)
        is_done = self.do_by_hand(sale, request)
        request = Request.objects.get(pk=request.pk)
        warnings = kind_of(request).task_warnings(request)
        self.note(request.tool, request.task_cause, "done" if is_done else "not done")
        try:
            if is_done:
                finish_task(request, staff=self.staff, seen_warnings=warnings)
            else:
                give_up_task(request, "Too late.", staff=self.staff, seen_warnings=warnings)
        except gate.Conflict:  # The shop had news. They read it, and click again.
            self.seen["task had news"] += 1

    def read_task(self, request):
        """Its warnings, and the money and the credit that its steps say to give back."""
        with translation.override("en"):
            kind = kind_of(request)
            steps, warnings = " ".join(kind.task_steps(request)), kind.task_warnings(request)
        self.note(steps, warnings)
        return warnings, _cents_after("Refund", steps), _cents_after("Give", steps)

    def staff_settle(self, sale):
        if not (vouchers := [each for each in self._vouchers(sale) if each.is_open]):
            return
        voucher = self.pick(vouchers)
        if voucher.awaits_parcel:
            sent = {each.line.number: each.parcel_quantity for each in voucher.lines.all()}
            if self.chance(0.3):
                sent = {line: min(units, 1) for line, units in sent.items()}
            voucher = settlements.receive_goods(voucher, sent, actor=SYSTEM)
        due = due_on(voucher)
        self.note(voucher.remedy, due.amount_cents, due.money_cents, due.credit_cents, due.cautions)
        is_warned = set(due.cautions) - {"shipped"} or due.other_refunds_cents
        if is_warned or not due.amount_cents or self.chance(0.05):
            settlements.cancel_voucher(voucher, "It is not owed.", actor=SYSTEM)
            sale.was_judged = True
            return
        seen = {"seen_cents": due.amount_cents, "seen_credit_cents": due.credit_cents}
        with suppress(settlements.VoucherConflict):
            self.settle(sale, voucher, due, seen | {"checked": due.cautions, "actor": SYSTEM})

    def staff_make_a_gesture(self, sale):
        order = Order.objects.get(number=sale.number)
        cents = self.pick([5_00, 6_00, 6_00, 20_00, most_goodwill_cents(order) or 1])
        with suppress(gate.Conflict):
            make_gesture(order, cents, self.pick(["refund", "store_credit"]), "Sorry.", staff=self.staff)
            sale.for_nothing += cents
            self.note(cents)

    # The shop

    def refunds_by_hand(self, sale):
        """It knows of the credit that went out, and of the units that were granted, but not of open money."""
        line = self.pick(list(sale.rows))
        row, units = sale.rows[line], self.pick([0, 1])
        cents = row.worth(1) if units else self.pick([5_00, 6_00])
        is_free = sale.held(with_waiting=False)[line] + row.refunded_by_hand < row.quantity
        room = sale.paid - sale.money_out - max(sale.credit_out, sale.gift_card) - sale.replaced
        if cents <= room and (is_free or not units) and self.refund(sale, row, units, cents):
            row.refunded_by_hand += units
            row.cents_by_hand += cents * units
            sale.for_nothing += 0 if units else cents
            sale.money_out += cents
            self.note(line, units, cents)
            self.tell(sale)

    def changes_its_catalogue(self, _sale):
        sku = self.pick(list(self.prices))
        self.prices[sku] = self.pick(list(SIZES.values()))
        self.restock(sku, self.pick([0, 1, 9, 9]))
        self.note(sku, self.prices[sku])

    # The ledger follows

    def book_settlement(self, sale, voucher, money_cents, credit_cents):
        sale.money_out += money_cents
        sale.credit_out += credit_cents
        if voucher.remedy == "replacement":
            worth = sum(sale.rows[each.line.number].worth(each.quantity) for each in voucher.lines.all())
            sale.replaced += worth - money_cents - credit_cents
        else:
            sale.fees += voucher.fee_cents
            self.seen["fee kept"] += bool(voucher.fee_cents)

    def book_change(self, sale, request, money_cents, credit_cents=0):
        """The shop has just done what was granted."""
        sale.money_out += money_cents
        sale.credit_out += credit_cents
        if request.tool == CANCEL:
            sale.status = "cancelled"
        elif request.tool == ADDRESS:
            sale.city = request.arguments["address"]["city"]
        else:
            (change,) = request.calculation["changes"]
            row, units, cents = sale.rows[change["line"]], change["quantity"], change["difference_cents"]
            assert money_cents + credit_cents == max(-cents, 0), "Invariant 3: another difference was paid"
            self.seen["swapped again"] += row.sku != row.first_sku
            self.seen["swapped a part"] += units < row.quantity
            self.seen["swapped for " + ("less" if cents < 0 else "more" if cents else "the same")] += 1
            sale.swap(change["line"], units, change["asked"], change["price_gap_cents"], cents)

    def follow(self):
        """Read what has become of each request."""
        sales, is_granted_alone = {sale.number: sale for sale in self.sales}, False
        for request in Request.objects.exclude(confirmed_at=None).select_related("voucher", "order"):
            wishes = sales[request.order.number].wishes
            wish = wishes.setdefault(request.pk, Wish(request.tool, Counter(request.quantities), 0))
            was, voucher = wish.state, request.voucher
            wish.state, wish.has_voucher = request.state, bool(voucher)
            wish.cents = (voucher or request).worth_cents
            if voucher and not voucher.is_open:
                wish.state = "void" if voucher.state in Voucher.VOID else "settled"
            if wish.state == was:
                continue
            self.seen[f"{request.tool} {wish.state}"] += 1
            if wish.state == "settled":  # What did not come back is the customer's again.
                wish.units = Counter(dict(voucher.lines.values_list("line__number", "quantity")))
            if not was and wish.cents and wish.state != "awaiting_approval" and not request.decided_by_id:
                is_granted_alone = True
        if is_granted_alone:
            check_threshold(self.sales)
        for sale in self.sales:
            sale.check()

    def note(self, *facts):
        self.story[-1] += " " + " ".join(map(str, facts))

    def chance(self, odds):
        return self.random.random() < odds

    def _step(self, name, sale):
        self.story.append(f"{sale.number} {name}")
        getattr(self, name)(sale)
        self.follow()

    def _wind_up(self, sale):
        """All that is left comes back, so that the customer must have had all that they paid."""
        self._clear_the_desk(sale)
        if sale.status == "pending" and self.chance(0.5):
            self._step("_cancels_at_last", sale)
            self._clear_the_desk(sale)
        self._step("ships", sale)
        self._step("_returns_the_rest", sale)
        self._clear_the_desk(sale)
        if not (sale.was_judged or sale.free()):
            sale.check_paid_in_full()
            self.seen["paid in full"] += 1

    def _clear_the_desk(self, sale):
        for _round in range(30):
            states = {each.state for each in sale.wishes.values()}
            if "under_way" in states:
                self._step("tells_us", sale)
                self._step("staff_close_a_task", sale)
            elif "awaiting_approval" in states:
                self._step("staff_decide", sale)
            elif vouchers := self._vouchers(sale):
                self._step("staff_settle" if all(each.is_open for each in vouchers) else "tells_us", sale)
            else:
                return
        raise AssertionError("Invariant 5: a request or a voucher cannot be ended")

    def _cancels_at_last(self, sale):
        self._ask(sale, CANCEL, odds=1)

    def _returns_the_rest(self, sale):
        self.tell(sale)
        if items := [{"line": line, "quantity": units} for line, units in sale.free().items()]:
            self._ask(sale, RETURN, odds=1, items=items, reason="changed_mind")

    def _new_sale(self, number):
        percent, rows = self.pick([100, 100, 75]), {}
        for line, name in enumerate(PRODUCTS[: self.pick([1, 2])], 1):
            sku, units = f"{name}-M", self.pick([1, 2, 3])
            paid = units * self.prices[sku] * percent // 100
            rows[line] = Row(sku, units, self.prices[sku], paid, sku, paid)
        return Sale(number, rows, self.pick([0, 6_00]), status=self.pick(["pending"] * 2 + ["delivered"]))

    def _some_units(self, sale):
        line = self.pick(list(sale.rows))
        return {"line": line, "quantity": self.pick([1, 1, sale.rows[line].quantity])}

    def _ask(self, sale, tool, odds=0.85, **arguments):
        conversation = lock_conversation(Conversation.objects.get(pk=self.chat.id))
        caller = Caller(conversation.customer, ASSISTANT, Rules.current(), conversation)
        call = ToolCall("call", tool, json.dumps({"order_number": sale.number, **arguments}))
        result = gate.call_tool(caller, call).content
        self.note(arguments, result.get("error") or result["amount"], result.get("difference", ""))
        assert result.get("error") not in ("tool_failed", "invalid_arguments"), result
        if result.get("state") == "proposed":
            request = Request.objects.get(pk=result["request_id"])
            self._check_card(sale, request)
            if self.chance(odds):
                self._confirm(request)

    def _check_card(self, sale, request):
        """Unless money has been given or collected by hand, an exchange's figures are known."""
        is_touched = any(row.refunded_by_hand or row.collected for row in sale.rows.values())
        is_paying = any(wish.state == "under_way" for wish in sale.wishes.values())
        is_in_doubt = is_paying and MONEY_DOUBTS.intersection(request.review_reasons)
        if request.tool != EXCHANGE or sale.for_nothing or is_touched or is_in_doubt:
            return
        (item,) = request.arguments["items"]
        row, units = sale.rows[item["line"]], item["quantity"]
        assert Line.objects.get(order=request.order, number=item["line"]).sku == row.sku
        assert abs(request.amount_cents - row.worth(units)) <= 1, "Invariant 3: a wrong amount"
        gap = (self.known_price(item["sku"]) - self.known_price(row.sku)) * units
        fair = (
            gap
            if gap >= 0
            else max(gap * row.paid / max(row.quantity * row.list_price, 1), -row.worth(units))
        )
        assert abs(request.calculation["difference_cents"] - fair) <= 1, "Invariant 3: a wrong difference"

    def _confirm(self, request):
        with suppress(gate.Conflict):
            request = gate.confirm(request, self.pick(["refund", *REMEDIES]), actor=SYSTEM)
            self.note(request.tool, request.remedy, request.state, request.review_reasons)

    def _requests(self, sale, **where):
        return list(Request.objects.filter(order__number=sale.number, **where).order_by("proposed_at"))

    def _vouchers(self, sale):
        return list(Voucher.objects.live().filter(order__number=sale.number, settled_at=None).order_by("pk"))


def _odds(sale, *, is_late):
    """By step. What ends an order's choices comes late, and nobody is called who has nothing to do."""
    states = {wish.state for wish in sale.wishes.values()}
    is_pending, has_units = sale.status == "pending", bool(sale.free())
    has_voucher = any(wish.has_voucher and wish.state == "completed" for wish in sale.wishes.values())
    return {
        "asks_to_return": 5 if has_units and not is_pending else 1,
        "asks_to_exchange": 8 if has_units else 1,
        "asks_to_cancel": 3 if is_pending and is_late else 0.3,
        "asks_to_move": 1 if is_pending else 0.2,
        "confirms": 1,
        "staff_decide": 10 * ("awaiting_approval" in states),
        "staff_close_a_task": 12 * ("under_way" in states),
        "staff_settle": 5 * has_voucher,
        "staff_make_a_gesture": 1,
        "ships": 2 * (is_pending and is_late),
        "refunds_by_hand": 0.7,
        "changes_its_catalogue": 1,
        "tells_us": 3,
    }


def _cents_after(verb, steps):
    found = re.search(rf"{verb} [^.\d]*(\d+)\.(\d\d)", steps)
    return int("".join(found.groups())) if found else 0
