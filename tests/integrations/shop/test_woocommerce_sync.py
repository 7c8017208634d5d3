"""Refunds by line, the bin, and the shop's own statuses."""

import html
import re

import pytest

from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Entry
from orders.imports.statuses import keep_statuses, statuses_of
from orders.models import Order
from tests.integrations.shop.test_connection_pages import PAGE, edit
from tests.support.connections import stored_connection
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply

ITEMS = [("Vase", 1, "30.00"), ("Candle", 12, "10.00")]


def refunds(number="1"):
    order = Order.objects.get(number=number)
    return dict(order.refund_parts), [line.refunded_quantity for line in order.lines.all()], order.flaws


def is_for_refunds(call):
    return call.path.endswith("/refunds")


def synced(woo):
    woo.wait(hours=1)  # So that a later pass does not reach back to these orders.
    woo.connect()
    run_jobs()


def test_the_sync_reads_refunds_by_line_only_for_orders_that_have_some(woo):
    woo.refund(
        woo.add_order("1", *ITEMS, shipping_total="5.00", total="185.00"), "41.00", (0, 1, 30), shipping=5
    )
    woo.add_order("2")
    synced(woo)

    assert refunds() == ({1: 3600, 0: 500}, [1, 0], None)
    assert sum(map(is_for_refunds, woo.calls)) == 1


def test_a_single_read_has_every_page_of_refunds_and_sees_one_deleted(woo):
    held = woo.add_order("1", *ITEMS)
    synced(woo)
    for _unit in range(11):
        woo.refund(held, "12.00", (1, 1, 10))
    assert refresh_order(Order.objects.get())
    assert refunds() == ({2: 13200}, [0, 11], None)

    held["refunds"] = []  # The shop does not date this change.
    assert refresh_order(Order.objects.get())
    assert refunds() == ({}, [0, 0], None)


def test_the_refunded_vase_goes_to_staff_and_the_candles_keep_their_price(woo, chat, model):
    held = woo.add_order("1001", *ITEMS)
    synced(woo)
    woo.refund(held, "36.00", (0, 1, 30))

    assert chat.claim(model, "1001", {2: 12})["state"] == "completed"
    assert Order.objects.get().vouchers.get().amount_cents == 14400
    assert chat.claim(model, "1001", {1: 1})["state"] == "awaiting_approval"


@pytest.mark.parametrize("reply", [Reply(500), Reply(403), Reply(200, {"code": "x"}), HANG_UP])
def test_refunds_that_cannot_be_read_make_the_order_doubtful_until_they_can(woo, reply):
    for number in "12":
        woo.refund(woo.add_order(number, *ITEMS), "36.00", (0, 1, 30))
    woo.add_order("3")
    woo.meddle = lambda call, _reply: reply if is_for_refunds(call) else None
    synced(woo)
    assert refunds("1") == refunds("2") == ({-1: 3600}, [0, 0], {"refund_unsure": []})
    assert refunds("3") == ({}, [0], None)
    refresh_order(Order.objects.get(number="1"))
    assert refunds("1") == ({-1: 3600}, [0, 0], {"refund_unsure": []})

    woo.meddle = lambda _call, _reply: None
    assert refresh_order(Order.objects.get(number="1"))
    assert refunds() == ({1: 3600}, [1, 0], None)


def test_a_single_read_stores_an_order_whose_refunds_are_refused(woo):
    held = woo.add_order("1", *ITEMS)
    synced(woo)
    woo.refund(held, "36.00", (0, 1, 30))
    woo.meddle = lambda call, _reply: Reply(404) if is_for_refunds(call) else None

    assert refresh_order(Order.objects.get())
    assert refunds() == ({-1: 3600}, [0, 0], {"refund_unsure": []})


def test_orders_that_do_not_list_their_refunds_cost_the_sync_no_further_call(woo):
    woo.add_order("1", *ITEMS, refunds=None)
    woo.meddle = lambda call, _reply: Reply(404) if is_for_refunds(call) else None
    synced(woo)

    assert not any(map(is_for_refunds, woo.calls))
    assert Order.objects.values_list("flaws", "knows_refunds").get() == (None, False)


@pytest.mark.parametrize("reply", [Reply(400), Reply(403), Reply(500), Reply(200, {"code": "x"})])
def test_a_bin_that_cannot_be_listed_holds_back_no_later_order(woo, reply):
    woo.meddle = lambda call, _reply: reply if call.query.get("status") == "trash" else None
    synced(woo)
    woo.add_order("1")
    run_jobs_later()

    assert (Order.objects.count(), stored_connection().state) == (1, "working")


def test_refunds_that_an_outage_hid_are_asked_for_again(woo):
    woo.refund(woo.add_order("1", *ITEMS), "36.00", (0, 1, 30))
    woo.meddle = lambda call, _reply: Reply(503) if is_for_refunds(call) else None
    synced(woo)
    woo.meddle = lambda _call, _reply: None
    run_jobs_later()

    assert refunds() == ({1: 3600}, [1, 0], None)


@pytest.mark.parametrize(
    "differ", [lambda _: [], lambda its: [*its, {"id": 1}], lambda its: [its[0] | {"amount": "1"}]]
)
def test_refunds_that_disagree_with_the_orders_list_make_it_doubtful(woo, differ):
    woo.refund(woo.add_order("1", *ITEMS), "36.00", (0, 1, 30))
    woo.meddle = lambda call, reply: Reply(200, differ(reply.body)) if is_for_refunds(call) else None
    synced(woo)

    assert refunds()[2] == {"refund_unsure": []}


def test_the_sync_follows_orders_into_the_bin_and_out_of_it(woo):
    orders = [woo.add_order(str(number)) for number in range(13)]
    synced(woo)
    for status, cancelled in [("trash", 12), ("completed", 0)]:
        for order in orders[1:]:
            woo.change(order, status=status)
        woo.wait(hours=1)
        run_jobs_later()
        assert Order.objects.filter(status="cancelled").count() == cancelled


def test_mapping_a_status_is_audited_and_reads_the_orders_again(woo, admin):
    woo.add_order("1", status="at-relay")
    woo.add_order("2")
    synced(woo)
    link = re.search(r'go to staff</dt><dd><a href="(.+?)">1<', admin.get(PAGE).text)[1]
    assert list(map(str, admin.get(html.unescape(link)).context["cl"].result_list)) == ["1"]

    edit(admin, woo, statuses="\r\n wc-at-relay = Livrée \r\n<b>=pending")
    run_jobs()
    assert Order.objects.values_list("status", "flaws").get(number="1") == ("delivered", None)
    assert "go to staff</dt><dd>0<" in admin.get(PAGE).text

    form = admin.get(f"{PAGE}{stored_connection().pk}/change/")
    assert "wc-at-relay=delivered" in form.text and "&lt;b&gt;=pending" in form.text
    edit(admin, woo, statuses=form.context["form"].initial["statuses"])
    assert Entry.objects.get(event="connection.changed").data["fields"] == ["statuses"]


def test_a_new_connection_keeps_the_statuses_that_files_have_mapped(woo, admin):
    keep_statuses("shop", {"packed": "pending", "At relay": "shipped"})
    admin.post(f"{PAGE}add/?platform=woocommerce", woo.form() | {"statuses": "at-relay=delivered"})

    assert statuses_of("shop") == {"packed": "pending", "at-relay": "delivered"}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("packed", "“packed” is not written as"),
        ("packed=gone", "“packed=gone” is not one of pending"),
        ("packed=shipped\nwc-Packed=pending", "two meanings"),
        ("\n".join(f"s{index}=shipped" for index in range(101)), "at most 100"),
    ],
    ids=["no sign", "no such status", "twice", "too many"],
)
def test_a_wrong_mapping_is_refused_with_its_cause(woo, admin, typed, cause):
    woo.connect()
    assert cause in edit(admin, woo, statuses=typed).text
    assert statuses_of("shop") == {}
