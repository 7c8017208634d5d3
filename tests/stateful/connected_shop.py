"""A connected WooCommerce that loses answers, and workers that die. Its gateway and stock are the oracle."""

from collections import Counter
from contextlib import suppress
from decimal import Decimal
from unittest.mock import patch

from django.utils import timezone

from assistant.integrations.shop import settlement_steps, writing
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Job, Request
from assistant.plumbing import jobs
from assistant.request_kinds.returns import settling
from orders.actors import SYSTEM
from orders.models import Line, Order, Variant, Voucher, Write
from tests.stateful.four_kinds import PRODUCTS, SIZES, FourKinds
from tests.stateful.ledger import ADDRESS, CANCEL
from tests.support.mock_woocommerce import MockWooCommerce


class Killed(BaseException):
    """No handler sees it, as none sees SIGKILL."""


class ConnectedShop(FourKinds):
    def open_shop(self):
        self.woo, self.orders, self.variants, self.paid_by_hand = MockWooCommerce(), {}, {}, {}
        self.stock, self.booked = Counter(dict.fromkeys(self.prices, 20)), set()
        for name in PRODUCTS:
            for node in self.woo.add_variations(name, dict.fromkeys(SIZES, 20)).values():
                self.variants[node["sku"]], node["price"] = node, _amount(self.prices[node["sku"]])
        for sale in self.sales:
            rows = sale.rows.values()
            items = [(self.variants[row.sku], row.quantity, _untaxed(row.worth(1))) for row in rows]
            order = self.woo.add_unshipped_order(sale.number, *items, delivery=_untaxed(sale.delivery))
            for line, row in zip(order["line_items"], rows, strict=True):
                line["subtotal"] = _untaxed(row.list_price * row.quantity)
            self.woo.price_again(order)
            self.orders[sale] = order
            if sale.status == "delivered":
                self._complete(order)
        self.woo.connect(writes=Write.values)
        for job in Job.objects.all():
            jobs.run_job(job.pk)
        Job.objects.all().delete()  # The shop is read again only when somebody asks.
        self.story.append(str(self.sales))

    def close(self):
        self.woo.close()

    def known_price(self, sku):
        return Variant.objects.get(sku=sku).price_cents

    def restock(self, sku, units):
        self.stock[sku] += units - self.variants[sku]["stock_quantity"]
        self.woo.set_stock(sku, units)
        self.variants[sku]["price"] = _amount(self.prices[sku])

    def ships(self, sale):
        if self.orders[sale]["status"] == "processing":
            sale.status = "delivered"
            self._complete(self.orders[sale])

    def refund(self, sale, row, units, cents):
        if not self._is_at_rest(sale):
            return False
        number = next(number for number, each in sale.rows.items() if each is row)
        line_id = int(Line.objects.get(order__number=sale.number, number=number).shop_id or 0)
        named = [{"id": line_id, "quantity": 1, "refund_total": _amount(cents)}] * units
        return self._pay(sale, cents, line_items=named)

    def tell(self, sale):
        refresh_order(Order.objects.get(number=sale.number))

    def tells_us(self, _sale):
        """A worker takes each job once."""
        mishap = self.pick([None] * 4 + ["answer lost", "killed after"] * 2 + ["call lost", "killed before"])
        self.note(mishap)
        Job.objects.exclude(due_at=None).update(due_at=timezone.now(), lease_token=None, lease_until=None)
        real_write = writing.write

        def write(connection, shop_write):
            self.seen[mishap or "written"] += 1
            if mishap in ("answer lost", "call lost"):
                self.woo.lose(self.pick(["POST", "POST", "PUT"]), is_run=mishap == "answer lost")
            outcome = None if mishap == "killed before" else real_write(connection, shop_write)
            if mishap in ("killed before", "killed after"):
                raise Killed
            return outcome

        with patch.object(writing, "write", write):
            for job in jobs.due_jobs().filter(kind__startswith="sync.").order_by("pk"):
                with suppress(Killed):
                    jobs.run_job(job.pk)
        self.follow()

    def staff_close_a_task(self, sale):
        self.tells_us(sale)
        super().staff_close_a_task(sale)

    def do_by_hand(self, sale, request):
        """They look in the shop, finish what was begun, and give up the rest."""
        order, mark = self.orders[sale], request.shop_mark
        is_paid = any(mark in self.woo.refunds[each["id"]].get("reason", "") for each in order["refunds"])
        if request.tool == CANCEL:
            if not is_paid and sale.status == "pending":
                _warnings, money_cents, _credit_cents = self.read_task(request)
                is_paid = not money_cents or self._pay(sale, money_cents, reason=mark)
                self.paid_by_hand[request] = money_cents
            if is_paid:
                self.woo.edit_order(order, {"status": "cancelled"})
            return is_paid
        if request.tool == ADDRESS:
            return order["shipping"]["city"] == request.arguments["address"]["city"]
        is_swapped = mark in str(order["line_items"])
        if is_swapped and not is_paid and (cents := -request.calculation["difference_cents"]) > 0:
            self._pay(sale, cents, reason=mark)
        return is_swapped

    def settle(self, sale, voucher, due, seen):
        money_cents = due.money_cents if voucher.remedy == "refund" or due.difference_cents < 0 else 0
        if money_cents or voucher.remedy == "replacement":
            settling.settle_in_shop(voucher, seen_money_cents=money_cents, **seen)
        else:
            settling.record_settlement(voucher, **seen)
        self.tells_us(sale)

    def follow(self):
        for sale in self.sales:
            self._book_what_is_done(sale)
            assert self._paid_out(sale) <= sale.paid, "Invariant 3: the gateway paid back more than it took"
        super().follow()
        if all(map(self._is_at_rest, self.sales)):
            self._check_the_shop()

    def _book_what_is_done(self, sale):
        on_order = {"order__number": sale.number}
        for request in Request.objects.filter(is_in_shop=True, state="completed", **on_order).order_by(
            "confirmed_at"
        ):
            if request not in self.booked:
                self.booked.add(request)
                given_back = max(-request.calculation.get("difference_cents", 0), 0)
                cents = request.amount_cents if request.tool == CANCEL else given_back
                self.book_change(sale, request, self.paid_by_hand.get(request, cents))
        for voucher in Voucher.objects.filter(state__in=["settling", "settled"], **on_order):
            if voucher.state == "settling":
                self._see_to(sale, voucher)
            elif voucher not in self.booked:
                self._book(sale, voucher)

    def _see_to(self, sale, voucher):
        """Staff have a stopped step tried again without looking. If the shop said no, they give it up."""
        step = settlement_steps.next_step(voucher)
        if not (step and step.state == "stopped"):
            return
        self.note("stopped:", step.shop_said)
        news = settlement_steps.new_refunds_cents(step)
        if not step.may_be_done and settling.can_be_abandoned(voucher):
            settling.cancel(voucher, "It is not owed.", seen_state=voucher.state, actor=SYSTEM)
            sale.was_judged = True
        else:
            for sku in self.variants if "stock" in step.shop_said else ():
                self.restock(sku, 20)
            settlement_steps.try_again(
                voucher, step.write, is_checked=True, explained_cents=news, actor=SYSTEM
            )
            self.seen["tried again"] += 1

    def _book(self, sale, voucher):
        self.booked.add(voucher)
        coupon = self.woo.coupons.get(voucher.credit_code.lower(), {"amount": 0})
        money_cents = sum(step.cents for step in voucher.steps.all())
        self.book_settlement(sale, voucher, money_cents, int(Decimal(coupon["amount"]) * 100))
        for each in voucher.lines.all() if voucher.remedy == "replacement" else ():
            sku = each.wanted[0]["sku"] if each.wanted else sale.rows[each.line.number].sku
            self.stock[sku] -= each.quantity

    def _check_the_shop(self):
        stock = self.stock.copy()
        for sale, order in self.orders.items():
            assert self._paid_out(sale) == sale.money_out, "Invariant 3: the gateway paid another amount"
            assert order["shipping"]["city"] == sale.city, "Invariant 7: the shop has another address"
            for row in sale.rows.values():
                stock[row.sku] -= 0 if sale.status == "cancelled" else row.quantity
        shelves = {sku: node["stock_quantity"] for sku, node in self.variants.items()}
        assert shelves == dict(stock), "Invariant 3: a unit moved twice in the shop, or not at all"

    def _is_at_rest(self, sale):
        on_order = {"order__number": sale.number}
        is_sent = Request.objects.filter(state="under_way", sent_at__isnull=False, **on_order).exists()
        return not (is_sent or Voucher.objects.filter(state="settling", **on_order).exists())

    def _paid_out(self, sale):
        calls = self.woo.gateway_calls
        return sum(int(Decimal(amount) * 100) for order, amount in calls if order == self.orders[sale]["id"])

    def _pay(self, sale, cents, **fields):
        fields |= {"amount": _amount(cents), "api_restock": False}
        return self.woo.create_refund(self.orders[sale], fields).status == 201

    def _complete(self, order):
        self.woo.change(order, status="completed", date_completed_gmt=order["date_modified_gmt"])


def _amount(cents):
    return f"{Decimal(cents) / 100:.2f}"


def _untaxed(cents):
    return _amount(cents * 100 // 120)
