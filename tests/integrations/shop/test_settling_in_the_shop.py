"""One click refunds or replaces in the shop: once, and the voucher is settled only when that is done."""

import re

import pytest
from django.utils import timezone

from assistant.customers.presentation.progress import voucher_progress
from assistant.customers.rights.erasure import erase_records
from assistant.integrations.shop import writing
from assistant.integrations.shop.credit import CREDIT_JOB
from assistant.integrations.shop.settlement_steps import (
    MOST_ATTEMPTS,
    SETTLE_JOB,
    doubt_restored_steps,
    settle_in_shop,
)
from assistant.models import Entry, Job, Rules, SettlementStep
from assistant.plumbing import jobs
from assistant.request_kinds.returns.sheets import VoucherSheet
from orders.actions.settlements import receive_goods
from orders.actions.vouchers import issue_goodwill, issue_voucher
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.models import Connection, Order, Voucher, Write
from orders.rules.exchanges import WantedVariant
from tests.support.connections import make_trial
from tests.support.jobs import run_jobs
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.mock_shopify_writes import ADDRESS, WRITE_SCOPES
from tests.support.shopify_orders import line, transaction

pytestmark = pytest.mark.usefixtures("transactional_db")


class ShopifySale:
    """Two small shirts at 60.00, and 6.00 for delivery."""

    def __init__(self, shop, **fields):
        self.shop = shop
        shop.scopes |= WRITE_SCOPES
        self.variants = {size: shop.add_variant(f"Shirt - {size}", "60.00") for size in "SL"}
        shirts = line("Shirt - S", 2, "60.00", variant=self.variants["S"])
        self.order = shop.add_order("#1", shirts, shipping="6.00", shippingAddress=dict(ADDRESS), **fields)
        self.large_ids = "1", self.variants["L"]["legacyResourceId"]

    def paid(self):
        return [amount for _gateway, amount in self.shop.paid_back(self.order)]

    def sent(self):
        return [
            (each["name"], each["quantity"])
            for new in [*self.shop.orders.values()][1:]
            for each in new["lines"]
        ]

    def lose(self, write, **how):
        self.shop.lose("Refund" if write == Write.REFUND else "CreateOrder", **how)

    def refund_by_hand(self, amount):
        self.shop.refund(self.order, amount)

    def sell_out(self, size):
        self.variants[size]["inventoryQuantity"] = 0


class WooSale(ShopifySale):
    def __init__(self, shop):
        self.shop = shop
        self.variants = shop.add_variations("Shirt", {"S": 7, "L": 5})
        self.order = shop.add_unshipped_order("1", (self.variants["S"], 2, "50.00"), status="completed")
        self.large_ids = str(self.variants["L"]["parent_id"]), str(self.variants["L"]["id"])

    def paid(self):
        return [amount for _order, amount in self.shop.gateway_calls]

    def sent(self):
        return [
            (each["name"], each["quantity"])
            for new in [*self.shop.orders.values()][1:]
            for each in new["line_items"]
        ]

    def lose(self, _write, **how):
        self.shop.lose("POST", **how)

    def sell_out(self, size):
        self.variants[size].update(stock_quantity=0, stock_status="outofstock")


class Desk:
    """A voucher's page, whose buttons send what a browser would."""

    def __init__(self, client):
        self.client = client

    def issue(self, sale, remedy="refund", quantity=1, *, writes=Write.values, **terms):
        if not Connection.objects.exists():
            sale.shop.connect(writes=writes)
            run_jobs()
        terms = {"reason": "damaged", "idempotency_key": str(Voucher.objects.count()), **terms}
        voucher = issue_voucher(
            Order.objects.earliest("pk"), {1: quantity}, remedy=remedy, actor=SYSTEM, **terms
        )
        self.voucher = receive_goods(voucher, {1: quantity}, actor=SYSTEM)

    @property
    def path(self):
        return f"/admin/orders/voucher/{self.voucher.pk}/change/"

    def exchange(self, sale, **options):
        large = WantedVariant("L", "Shirt - L", 1, -4_00, *sale.large_ids)
        self.issue(sale, "replacement", wanted={1: [large]}, **options)

    @property
    def page(self):
        return self.client.get(self.path).text

    @property
    def state(self):
        return Voucher.objects.get(pk=self.voucher.pk).state

    def press(self, step, page=None, **ticked):
        (form,) = (each for each in (page or self.page).split("<form")[1:] if f'value="{step}"' in each)
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
        return self.client.post(self.path, {**hidden, "step": step, **ticked}, follow=True).text

    def force(self, step, **form):
        """A step for which the page has no button."""
        return self.client.post(self.path, {"step": step, **form}, follow=True).text

    def settle(self):
        self.press("settle_in_shop")
        wait_it_out()


def wait_it_out():
    for _attempt in range(MOST_ATTEMPTS + 1):
        for job in jobs.due_jobs() | Job.objects.filter(kind=SETTLE_JOB).exclude(due_at=None):
            Job.objects.filter(pk=job.pk).update(due_at=timezone.now())
            jobs.run_job(job.pk)


@pytest.fixture
def desk(agent, signed_in):
    return Desk(signed_in(agent))


@pytest.fixture
def sale(shop):
    return (ShopifySale if shop.platform == "shopify" else WooSale)(shop)


@pytest.fixture
def one_sale(shopify):
    """For what does not depend on the platform."""
    return ShopifySale(shopify)


def assert_matched():
    """Each refund that was read back has found its voucher."""
    order = Order.objects.earliest("pk")
    balance = balance_of(order)
    assert order.shop_refunds_cents and not order.flaws
    assert (balance.shop_refunds_cents, balance.unexplained_cents, balance.lines[1].refunded) == (0, 0, 0)


def test_one_click_refunds_and_only_then_is_the_voucher_settled(sale, desk, agent):
    desk.issue(sale, fee_cents=4_50, reason="changed_mind")
    opened = desk.page
    assert "Refund €55.50 now" in opened

    assert "Comptoir is doing this in the shop" in desk.press("settle_in_shop", opened)
    desk.press("settle_in_shop", opened)  # A double click, or a colleague.
    for step in ("made_by_hand", "step_done", "try_again", "cancel"):
        desk.force(step, write="refund", seen_state="settling", reason="No.", is_checked="on")
    assert (desk.state, sale.paid()) == ("settling", [])

    run_jobs()
    assert (desk.state, sale.paid()) == ("settled", ["55.50"])
    trail = Entry.objects.filter(data__voucher=desk.voucher.pk, chain__key__startswith="order:").order_by(
        "pk"
    )
    assert [(each.event, each.actor_kind) for each in trail][-4:] == [
        ("settlement.begun", "staff"),
        ("settlement.sent", "system"),
        ("settlement.step_done", "system"),
        ("voucher.settled", "system"),
    ]
    assert_matched()

    desk.issue(sale)  # It completes the order, so delivery goes back too.
    desk.settle()
    assert (desk.state, sale.paid()) == ("settled", ["55.50", "66.00"])
    assert_matched()


def test_a_goodwill_refund_names_no_item(sale, desk):
    desk.issue(sale)
    order = desk.voucher.order
    desk.voucher = issue_goodwill(order, 7_00, remedy="refund", idempotency_key="gift", actor=SYSTEM)
    desk.settle()
    assert (desk.state, sale.paid()) == ("settled", ["7.00"])
    assert_matched()


def test_what_was_refunded_by_hand_since_the_page_opened_is_not_paid_again(sale, desk):
    desk.issue(sale)
    opened = desk.page
    sale.refund_by_hand("20.00")

    page = desk.press("settle_in_shop", opened)
    assert "The amount has changed" in page and "Refund €40.00 now" in page
    desk.settle()
    assert (desk.state, sale.paid()[-1]) == ("settled", "40.00")
    assert_matched()


def test_a_refund_by_hand_between_the_click_and_the_call_stops_it_until_staff_explain(one_sale, desk):
    desk.issue(one_sale)
    desk.press("settle_in_shop")
    one_sale.refund_by_hand("6.00")
    run_jobs()
    assert "has refunded €6.00 on this order" in desk.page

    desk.press("try_again")
    run_jobs()
    assert one_sale.paid() == ["6.00"]
    desk.press("try_again", explained_cents=6_00)
    run_jobs()
    assert (desk.state, one_sale.paid()) == ("settled", ["6.00", "60.00"])


@pytest.mark.parametrize("write", [Write.REFUND, Write.REPLACEMENT])
def test_after_a_lost_answer_the_mark_is_found(sale, desk, write):
    desk.issue(sale, write)
    sale.lose(write, is_run=True)
    desk.settle()
    given = (["60.00"], []) if write == Write.REFUND else ([], [("Shirt - S", 1)])
    assert (desk.state, sale.paid(), sale.sent()) == ("settled", *given)


def test_with_no_mark_staff_are_asked_and_can_neither_retry_nor_cancel_unawares(sale, desk):
    desk.issue(sale)
    sale.lose(Write.REFUND, is_run=False)
    desk.settle()
    assert "This may have been done" in desk.page
    assert "To finish in the shop" in desk.client.get("/admin/orders/voucher/?stage=to_settle").text

    desk.press("cancel", reason="Never mind.")
    desk.press("try_again")
    desk.press("look_again")
    wait_it_out()
    assert (desk.state, sale.paid()) == ("settling", [])

    desk.press("try_again", is_checked="on")
    run_jobs()
    assert (desk.state, sale.paid()) == ("settled", ["60.00"])


def test_a_refusal_after_a_lost_answer_does_not_say_that_nothing_was_done(one_sale, desk):
    desk.issue(one_sale)
    one_sale.lose(Write.REFUND, is_run=False)
    desk.settle()
    one_sale.lose(Write.REFUND, is_run=False, reply=Reply(403))
    desk.press("try_again", is_checked="on")
    run_jobs()
    assert "This may have been done" in desk.page and "HTTP 403" in desk.page

    desk.press("cancel", reason="Paid at the till.", is_checked="on")
    assert desk.state == "cancelled"


def test_a_payment_that_is_confirmed_late_is_found_and_not_made_again(one_sale, desk):
    desk.issue(one_sale)
    one_sale.shop.refund_status["shopify_payments"] = "PENDING"
    desk.settle()
    assert desk.state == "settling" and "Shopify has recorded the refund" in desk.page

    one_sale.order["transactions"][-1]["status"] = "SUCCESS"
    desk.press("try_again", is_checked="on")
    run_jobs()
    assert (desk.state, one_sale.paid()) == ("settled", ["60.00"])


@pytest.mark.parametrize("is_run", [True, False])
def test_a_worker_that_dies_after_the_intent_is_followed_only_by_a_look(one_sale, desk, monkeypatch, is_run):
    desk.issue(one_sale)
    desk.press("settle_in_shop")
    usual = writing.write

    def die(*arguments):
        if is_run:
            usual(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(writing, "write", die)
        settle_in_shop(str(desk.voucher.pk))
    wait_it_out()
    assert (desk.state, one_sale.paid()) == (("settled", ["60.00"]) if is_run else ("settling", []))


def test_what_waited_in_a_restored_backup_is_looked_for_and_never_sent(one_sale, desk):
    desk.issue(one_sale, "replacement")
    desk.press("settle_in_shop")
    doubt_restored_steps()
    wait_it_out()
    assert one_sale.sent() == [] and "This may have been done" in desk.page


def test_a_code_made_since_the_backup_is_not_made_again(one_sale, desk):
    desk.issue(one_sale, "store_credit")
    codes = set()
    for _settlement in range(2):
        Voucher.objects.update(state="received", settled_at=None, credit_code="")
        desk.press("settle")
        run_jobs()
        codes.add(Voucher.objects.get().usable_credit_code)
    assert [one_sale.shop.redeem(code) for code in codes] == ["60.00"]


def test_a_refund_by_hand_just_before_the_write_stops_it(woo, desk, monkeypatch):
    desk.issue(sale := WooSale(woo))
    write = writing.write
    monkeypatch.setattr(writing, "write", lambda *args: (sale.refund_by_hand("6.00"), write(*args))[1])
    desk.settle()
    assert (desk.state, sale.paid()) == ("settling", [])
    assert "has refunded €6.00 on this order" in desk.page


def test_after_a_gateways_error_staff_look_at_the_provider_before_a_new_try(woo, desk):
    desk.issue(sale := WooSale(woo))
    woo.gateway_error = "Error desconocido"
    desk.press("settle_in_shop")
    run_jobs()
    assert "at the payment provider that no money has left" in desk.page
    assert not jobs.find(SETTLE_JOB, desk.voucher.pk)

    woo.gateway_error = ""
    for ticked, paid in [({}, []), ({"is_checked": "on"}, ["60.00"])]:
        desk.press("try_again", **ticked)
        run_jobs()
        assert sale.paid() == paid


def test_a_replacement_made_since_the_backup_is_not_made_again(sale, desk):
    desk.issue(sale, "replacement")
    desk.settle()
    SettlementStep.objects.all().delete()
    Voucher.objects.update(state="received", settled_at=None)

    desk.settle()
    assert (desk.state, sale.sent()) == ("settled", [("Shirt - S", 1)])


def test_an_exchange_sends_the_variant_wanted_and_refunds_the_difference(sale, desk):
    desk.exchange(sale)
    assert "Create the order and refund €4.00" in desk.page
    desk.settle()

    assert (desk.state, sale.sent(), sale.paid()) == ("settled", [("Shirt - L", 1)], ["4.00"])
    number = [*sale.shop.orders.values()][1].get("number", "#9002")
    assert f"Replacement order {number}" in desk.page
    assert ("Replacement order", number) in VoucherSheet(Voucher.objects.get(), Rules.current()).facts
    assert f"Its order number is {number}." in voucher_progress(Voucher.objects.get())
    assert_matched()


def test_out_of_stock_nothing_is_refunded_until_staff_have_replaced_by_hand(sale, desk):
    desk.exchange(sale)
    sale.sell_out("L")
    desk.settle()
    refused = desk.page
    assert "changed nothing in the shop" in refused and "stock" in refused
    assert (desk.state, sale.sent(), sale.paid()) == ("settling", [], [])

    desk.press("step_done", refused)
    run_jobs()
    desk.press("cancel", refused, reason="From an old page.")
    assert (desk.state, sale.sent(), sale.paid()) == ("settled", [], ["4.00"])


def test_a_write_that_is_off_is_left_to_staff_and_what_was_sent_cannot_be_cancelled(one_sale, desk):
    desk.exchange(one_sale, writes=[Write.REPLACEMENT])
    desk.settle()
    assert (len(one_sale.sent()), one_sale.paid()) == (1, [])

    desk.force("cancel", reason="No.", seen_state="settling", is_checked="on")
    desk.force("step_done", write="replacement")  # A second click, meant for the step before.
    assert desk.state == "settling"
    desk.press("step_done", is_paid_elsewhere="on")
    assert (desk.state, Voucher.objects.get().paid_elsewhere_cents) == ("settled", 4_00)


def test_what_a_gift_card_paid_becomes_a_code_once_the_money_is_back(shopify, desk):
    sale = ShopifySale(shopify, transactions=[transaction(100, "gift_card"), transaction(26)])
    desk.issue(sale)
    desk.press("settle_in_shop")
    desk.force("retry")
    assert not jobs.find(CREDIT_JOB, desk.voucher.pk)
    run_jobs()

    assert (desk.state, shopify.paid_back(sale.order)) == ("settled", [("shopify_payments", "26.00")])
    assert shopify.redeem(Voucher.objects.get().credit_code) == "34.00"
    assert_matched()


def test_nothing_begins_while_the_shop_is_down_and_a_click_before_that_ends_with_staff(one_sale, desk):
    desk.issue(one_sale)
    one_sale.shop.will(Reply(503))
    assert "nothing was done" in desk.press("settle_in_shop")
    assert desk.state == "received"

    desk.press("settle_in_shop")
    one_sale.shop.meddle = lambda _call, _reply: HANG_UP
    wait_it_out()
    assert "changed nothing in the shop" in desk.page


def test_an_erasure_after_the_click_stops_it_and_keeps_none_of_the_shops_words(one_sale, desk):
    desk.issue(one_sale)
    desk.press("settle_in_shop")
    SettlementStep.objects.update(shop_said="3 rue des Lilas")
    erase_records(desk.voucher.customer, actor=SYSTEM, up_to=None)
    assert SettlementStep.objects.get().shop_said == ""

    run_jobs()
    assert one_sale.paid() == [] and 'value="try_again"' not in desk.page
    desk.press("step_done")
    assert desk.state == "settled"


@pytest.mark.parametrize("case", ["off", "trial", "erased", "wish in words"])
def test_otherwise_it_is_settled_by_hand(one_sale, desk, case):
    wanted = {1: [WantedVariant("", "a larger one", 1)]} if case == "wish in words" else None
    desk.issue(one_sale, "replacement", writes=[] if case == "off" else Write.values, wanted=wanted)
    if case == "trial":
        make_trial(desk.voucher.customer)
    elif case == "erased":
        erase_records(desk.voucher.customer, actor=SYSTEM, up_to=None)

    assert 'value="settle_in_shop"' not in desk.page
    desk.force("settle_in_shop", seen_cents=60_00, seen_money_cents=0)
    assert desk.state == "received"
    desk.press("settle")
    run_jobs()
    assert (desk.state, one_sale.sent()) == ("settled", [])
