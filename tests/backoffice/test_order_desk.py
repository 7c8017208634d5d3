"""An order's panel, and the requests that staff start from it with no conversation."""

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant import gate
from assistant.conversations.messages import post_message
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Entry, Event, Mail, Request
from orders.actors import SYSTEM
from orders.connectors.platforms import order_url
from orders.models import Connection, Order
from orders.postal_addresses import Address
from tests.support.clock import later
from tests.support.files import attach, photo
from tests.support.forms import forms_in, open_form, refusal_in
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff
from tests.support.staff_requests import priced, staff_return

pytestmark = pytest.mark.django_db
RETURN = "create_return_voucher"
HOME = Address(name="Ana", address_1="1 rue des Lilas", postcode="69001", city="Lyon", country="FR")


@pytest.fixture
def desk(agent, signed_in):
    return signed_in(agent)


def unshipped(number="1"):
    return add_order(number, (2, 20_00), status="pending", delivered_on=None, address=HOME)


def page_of(client, order):
    return BeautifulSoup(client.get(f"/admin/orders/order/{order.pk}/change/").text, "html.parser")


def written(order, text):
    talk = Conversation.objects.create(customer=order.customer, language="en")
    return talk, post_message(talk, text, actor=order.customer.actor, is_for_staff=True)


@pytest.mark.parametrize(
    ("tool", "typed", "state"),
    [
        (RETURN, {"line_1": 1, "reason": "changed_mind"}, "awaiting_approval"),
        ("exchange_items", {"line_1": 1, "sku_1": "Blue"}, "awaiting_approval"),
        ("cancel_order", {}, "under_way"),
        ("change_address", {"address_1": "2 rue Neuve"}, "under_way"),
    ],
)
def test_each_kind_is_made_once_by_telephone_and_the_customer_is_mailed(desk, mailbox, tool, typed, state):
    form = priced(desk, unshipped(), tool, **typed)
    assert ("It will wait" in form.markup.text) is (state == "awaiting_approval")
    assert state != "under_way" or "by hand in the shop" in form.markup.text
    assert not Request.objects.exists() and not Conversation.objects.exists()
    assert form.send(step="now").status_code == 302
    assert refusal_in(form.send(step="now"))

    made = Request.objects.get()
    assert (made.tool, made.state) == (tool, state) and made.remedy in ("", "refund")
    assert not Entry.objects.filter(event=Event.MESSAGE_RECEIVED).exists()
    run_jobs()
    assert list(Mail.objects.filter(recipient=EMAIL).exclude(sent_at=None).values_list("kind")) == [
        ("decision",)
    ]


@pytest.mark.parametrize(
    ("tool", "typed"),
    [
        (RETURN, {"line_1": 1, "reason": "damaged"}),
        ("exchange_items", {"line_1": 1, "sku_1": "Blue"}),
        ("cancel_order", {}),
        ("change_address", {"address_1": "2 rue Neuve"}),
    ],
)
def test_what_was_stopped_by_mistake_is_made_again_from_its_first_date(desk, agent, signed_in, tool, typed):
    priced(desk, unshipped(), tool, **typed).send(step="now")
    first = Request.objects.get()
    (gate.give_up_task if first.is_task else gate.refuse)(first, "A slip.", staff=agent)
    with later(days=40):
        desk = signed_in(agent)
        page = BeautifulSoup(desk.get(f"/admin/assistant/request/{first.pk}/change/").text, "html.parser")
        form = open_form(desk, page.find("a", string="Make it again")["href"])
        if "line_1" in typed:
            assert "did not ask for all of this" in form.send(step="now", line_1=2).text
        assert form.send(step="now").status_code == 302
        assert refusal_in(form.send(step="now"))
    second = Request.objects.exclude(pk=first.pk).get()
    assert second.stands and second.arguments == first.arguments
    assert tool == "change_address" or second.asked_at == first.asked_at


def test_the_page_says_beforehand_that_it_is_late_or_over_the_daily_cap(desk):
    for number, days_ago, is_late in (("1", 3, False), ("2", 60, True)):
        address = f"/admin/orders/order/{add_order(number, 20_00, days_ago=days_ago).pk}/request/{RETURN}/"
        assert ("That day has passed" in desk.get(address).text) is is_late
    change_rules(actor=SYSTEM, daily_voucher_cents=10_00)
    form = priced(desk, Order.objects.get(number="1"), RETURN, line_1=1, reason="damaged")
    assert "It will wait" in form.markup.text
    form.send(step="now")
    assert Request.objects.get().review_reasons == ["daily_cap"]


def test_a_customer_on_the_telephone_is_not_said_to_read_a_chat(desk, agent):
    made = staff_return(add_order("1", 300_00), {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    assert "told in the chat" not in desk.get(f"/admin/assistant/request/{made.pk}/change/").text


def test_no_half_filled_line_of_an_exchange_is_dropped(desk):
    typed = {"line_1": 1, "sku_1": "Blue", "sku_2": "Red", "line_3": 1}
    page = priced(desk, add_order("1", 10_00, 20_00, 30_00), "exchange_items", **typed).markup
    assert [each["name"] for each in page.select("[aria-invalid]")] == ["line_2", "sku_3"]
    assert not page.select("[value=now]")


def test_a_card_is_mailed_and_can_be_taken_back(desk, mailbox):
    order = add_order("1", 20_00)
    priced(desk, order, RETURN, line_1=1, reason="damaged").send(step="card")
    with later(minutes=3):
        run_jobs()
    assert any("Our team proposes this" in text for text in mailbox.texts)
    open_form(desk, f"/admin/orders/order/{order.pk}/change/", "[name=conversation]").send()
    assert Request.objects.get().state == "cancelled"


def test_a_stale_page_is_refused_and_keeps_what_was_typed(desk, agent):
    order = add_order("1", (3, 20_00))
    form = priced(desk, order, RETURN, line_1=2, reason="damaged")
    staff_return(order, {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    refused = form.send(step="now")
    assert "Return (granted)" in refusal_in(refused) and Request.objects.count() == 1
    again = form.in_answer(refused)
    assert (again["line_1"], again["reason"]) == ("2", "damaged")
    assert again.send(step="now").status_code == 302


def test_what_is_impossible_says_why_and_has_no_button(desk, agent):
    delivered, pending = add_order("1", 20_00), unshipped("2")
    staff_return(delivered, {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    priced(desk, pending, "cancel_order").send(step="now")
    for order, reasons in [
        (delivered, ["This order has shipped.", "in a return already", "has gone back"]),
        (pending, ["“Order cancellation” (under way) rules this out"]),
        (add_order("3", 20_00, email=""), ["no customer to act for"]),
    ]:
        page = page_of(desk, order)
        assert all(reason in page.text for reason in reasons) and not page.select(".order-panel a.act")
        for tool in (RETURN, "cancel_order", "make_goodwill_gesture"):
            address = f"/admin/orders/order/{order.pk}/request/{tool}/"
            assert not forms_in(desk, address, desk.get(address))


def test_staff_pick_among_the_customers_own_messages_and_see_whether_it_is_late(agent, signed_in):
    order = add_order("1", 20_00)
    (_, own), (_, anothers) = (
        written(order, "<b>Back</b>"),
        written(add_order("2", 1, email=OTHER_EMAIL), "No"),
    )
    with later(days=13):
        desk, chosen = signed_in(agent), {"line_1": 1, "reason": "changed_mind"}
        form = priced(desk, order, RETURN, **chosen)
        assert [each["value"] for each in form.markup.select("[name=message] option")] == ["", str(own.pk)]
        assert not form.markup.select("b") and "Asked after the deadline" in form.markup.text
        assert form.send(step="now", message=anothers.pk).status_code == 200
        assert "not what the page showed" in form.send(step="now", message=own.pk).text
        pointed = priced(desk, order, RETURN, **chosen, message=own.pk)
        assert "Asked in time" in pointed.markup.text
        pointed.send(step="now")
    assert Request.objects.get().voucher.asked_at == own.at
    assert Entry.objects.filter(event=Event.TRANSCRIPT_VIEWED, customer=order.customer).exists()


def test_each_part_is_under_its_permission(desk, agent, signed_in):
    order = add_order("1", (2, 20_00))
    talk, message = written(order, "I withdraw")
    made = staff_return(order, {1: 1}, "changed_mind", agent, talk, message).confirm(is_refreshed=True)
    parts = [str(made.pk), made.voucher.code, str(made.withdrawals.get().pk), str(talk.pk), "Make a return"]
    reader = add_staff("reader", "no group")
    reader.user_permissions.add(Permission.objects.get(codename="view_order"))
    whole, bare = (str(page_of(client, order)) for client in (desk, signed_in(reader)))
    assert all(part in whole and part not in bare for part in parts) and "Item 1" in bare


def test_a_voucher_shows_the_photos_of_its_conversation(desk, chat, model):
    order = add_order("1", 20_00)
    chat.say("Broken.")
    attach(chat, photo())
    chat.claim(model, "1")
    [link] = page_of(desk, order).select(".order-part a.photo")
    assert desk.get(link["href"]).status_code == 200
    assert Entry.objects.filter(event=Event.FILE_VIEWED).exists()


def test_the_order_in_hand_is_first_and_open_and_more_orders_cost_no_query(desk, agent):
    talk, _message = written(oldest := add_order("0", 20_00, days_ago=90), "Hello")
    counts = []
    for numbers in ("1", "234"):
        for number in numbers:
            staff_return(add_order(number, (2, 20_00)), {1: 1}, "damaged", agent).confirm(is_refreshed=True)
        address = f"/admin/assistant/conversation/{talk.pk}/change/"
        desk.get(address)
        Conversation.objects.filter(pk=talk.pk).update(order=oldest)
        with CaptureQueriesContext(connection) as queries:
            records = BeautifulSoup(desk.get(address).text, "html.parser").select("details.record")
        counts.append(len(queries))
    assert (
        [each["id"] for each in records if each.has_attr("open")]
        == [records[0]["id"]]
        == [f"order-{oldest.pk}"]
    )
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("platform", "shop_id", "path"),
    [
        ("woocommerce", "12", "/wp-admin/post.php?post=12&action=edit"),
        ("shopify", "12", "/admin/orders/12"),
        ("shopify", "", None),
        ("shopify", "../12", None),
        ("other", "12", None),
        (None, "12", None),
    ],
)
def test_the_link_to_the_shop_is_never_invented(platform, shop_id, path):
    shop = platform and Connection(platform=platform, shop_url="https://shop.example/")
    assert order_url(shop, Order(shop_id=shop_id)) == (f"https://shop.example{path}" if path else "")
