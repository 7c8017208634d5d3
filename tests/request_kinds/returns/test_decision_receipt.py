"""A voucher's receipt says what held at the decision, to its customer and to staff alike."""

import re
import uuid
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from assistant import gate
from assistant.api.mcp import calls
from assistant.conversations.log import start_conversation
from assistant.conversations.trials import start_trial
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.identity.access_tokens import make_token
from assistant.customers.identity.links import link_back
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Payload, Request, Rules
from assistant.request_kinds.returns import settling
from assistant.request_kinds.returns.stated_returns import return_for_withdrawal
from orders.actions.orders import LineRecord
from orders.actions.settlements import expire_vouchers, receive_goods
from orders.actors import SYSTEM, Actor
from orders.dues import due_on
from orders.models import Customer, Voucher, VoucherLine
from tests.support.clock import later
from tests.support.customers import Chat, token
from tests.support.links import open_link
from tests.support.scripted import voucher_arguments
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff
from tests.support.staff_requests import staff_return


@pytest.fixture
def reviewer(agent):
    User.objects.filter(pk=agent.pk).update(first_name="Rita", last_name="Reviewer")
    return User.objects.get(pk=agent.pk)


def as_actor(staff):
    return Actor("staff", staff.pk)


def receipt(chat):
    """That of the latest voucher. Its parts must add up, whatever the test."""
    facts = chat.send("GET", f"/vouchers/{Voucher.objects.latest('pk').code}/receipt").json()
    for line in facts["lines"]:
        shares = sum(share["quantity"] * Decimal(share["each"]) for share in line["unit_shares"])
        assert shares == Decimal(line["amount"])
    added = sum(Decimal(line["amount"]) for line in facts["lines"]) + Decimal(facts["delivery"])
    assert added - Decimal(facts["capped"]) - Decimal(facts["reduction"]) == Decimal(facts["amount"])
    return facts


def who(steps):
    return [(step["name"], step["by"]) for step in steps]


def customers_page():
    return reverse("chat:voucher_receipt", args=[Voucher.objects.latest("pk").code])


def staffs_page():
    return reverse("admin:orders_voucher_receipt", args=[Voucher.objects.latest("pk").pk])


def facts_on(response):
    assert response.status_code == 200
    return re.search(r'<div class="receipt">.*time zone', response.text, re.DOTALL).group()


def reduced_return(chat, model, reviewer):
    add_order("1", (3, 10_000), shipping_cents=690, discount_cents=1000)
    chat.claim(model, "1", {1: 3})
    return gate.reduce(Request.objects.get(), 150_00, "Only the <b>lid</b> broke.", staff=reviewer).voucher


def test_an_automatic_voucher_shows_each_units_share_and_the_threshold_check(chat, model):
    add_order("1", 50_00)
    chat.claim(model, "1")
    add_order("2", (3, 10_00), shipping_cents=490, discount_cents=200)
    chat.confirm(chat.propose(model, "2", {1: 3}), "store_credit")

    facts = receipt(chat)

    (line,) = facts["lines"]
    assert (line["unit_price"], line["discount"], line["amount"]) == ("10.00", "2.00", "28.00")
    assert line["unit_shares"] == [{"quantity": 1, "each": "9.34"}, {"quantity": 2, "each": "9.33"}]
    assert (facts["delivery"], facts["amount"], facts["remedy"]) == ("4.90", "32.90", "store_credit")
    assert facts["threshold"] == {
        **{"confirmed": "32.90", "others": "50.00", "sum": "82.90", "threshold": "200.00"},
        **{"days": 30, "is_within": True},
    }
    assert (facts["needed_a_person"], facts["rules_version"]) == (False, Rules.current().pk)
    assert who(facts["steps"]) == [("proposed", "assistant"), ("confirmed", "customer"), ("issued", "system")]


def test_an_approval_at_a_new_price_and_under_new_rules_shows_both(chat, model, reviewer):
    add_order("1", 240_00)
    chat.claim(model, "1")
    first, second = Rules.current(), change_rules(actor=SYSTEM, thresholds={"EUR": 500_00})
    add_order("1", 240_00, shop_refunds_cents=30_00)
    gate.approve(Request.objects.get(), seen_cents=210_00, staff=reviewer, seen_doubts=["unexplained_refund"])

    facts = receipt(chat)

    assert (facts["capped"], facts["amount"]) == ("30.00", "210.00")
    assert (facts["threshold"]["confirmed"], facts["threshold"]["threshold"]) == ("240.00", "200.00")
    assert [each["code"] for each in facts["needed_a_person_because"]] == [
        "over_threshold",
        "unexplained_refund",
    ]
    assert (facts["rules_version"], facts["later_rules_version"]) == (first.pk, second.pk)
    assert who(facts["steps"])[-1] == ("approved", "staff")


def test_a_currency_with_no_threshold_has_no_sum(chat, model, reviewer, signed_in):
    add_order("1", 5000, currency="JPY")
    chat.claim(model, "1")
    gate.approve(Request.objects.get(), seen_cents=5000, staff=reviewer)

    assert (receipt(chat)["threshold"], receipt(chat)["amount"]) == (None, "5000")
    assert "In a currency with no threshold" in facts_on(signed_in(EMAIL).get(customers_page()))


def test_everyone_sees_the_same_facts_and_only_staff_see_names(chat, model, reviewer, signed_in, operator):
    reduced_return(chat, model, reviewer)
    name = f"<small>Rita Reviewer, account {reviewer.pk}</small>"

    own = facts_on(signed_in(EMAIL).get(customers_page()))
    agents = facts_on(signed_in(reviewer).get(staffs_page()))
    operators = facts_on(operator.get(staffs_page()))
    in_widget = Client().get(customers_page(), headers={"Comptoir-Pass": f"token {token()}"})

    assert name in agents
    assert agents == operators
    assert agents.replace(name, "") == own == facts_on(in_widget)
    assert all(text in own for text in ("€150.00", "−€146.90", "Only the &lt;b&gt;lid", "by our team"))
    assert "Rita" not in str(receipt(chat))


def test_nobody_else_can_read_it(chat, model, reviewer, signed_in):
    voucher = reduced_return(chat, model, reviewer)
    outsider = signed_in(add_staff("outsider", "No such group"))

    assert Client().get(customers_page()).status_code == 401
    assert signed_in(OTHER_EMAIL).get(customers_page()).status_code == 404
    assert Chat(OTHER_EMAIL).send("GET", f"/vouchers/{voucher.code}/receipt").status_code == 404
    assert chat.send("GET", "/vouchers/%00/receipt").status_code == 404
    assert signed_in(EMAIL).get(staffs_page()).status_code == 302
    assert [outsider.get(page).status_code for page in (staffs_page(), customers_page())] == [403, 401]


def test_it_is_linked_from_the_card_the_voucher_and_the_request(chat, model, reviewer, signed_in):
    voucher = reduced_return(chat, model, reviewer)
    customer, staff = signed_in(EMAIL), signed_in(reviewer)

    for page in (f"/chat/{chat.id}/", f"/vouchers/{voucher.code}/"):
        assert customers_page() in customer.get(page).text
    for page in (f"orders/voucher/{voucher.pk}", f"assistant/request/{voucher.request.pk}"):
        assert staffs_page() in staff.get(f"/admin/{page}/change/").text


def test_later_changes_to_the_order_the_rules_or_staff_do_not_alter_it(chat, model, reviewer, signed_in):
    reduced_return(chat, model, reviewer)
    staff = signed_in(reviewer)
    before = receipt(chat), facts_on(staff.get(staffs_page()))

    add_order("1", lines=[LineRecord("Renamed", 3, 70_00, sku="SKU1")], shop_refunds_cents=10_00)
    change_rules(actor=SYSTEM, thresholds={"EUR": 900_00}, threshold_days=0)
    User.objects.filter(pk=reviewer.pk).update(first_name="Someone", last_name="Else")

    assert VoucherLine.objects.get().line.title == "Renamed"
    assert (receipt(chat), facts_on(staff.get(staffs_page()))) == before


def test_settling_a_part_is_added_below_the_decision(chat, model, reviewer):
    voucher = reduced_return(chat, model, reviewer)
    before = receipt(chat)

    voucher = receive_goods(voucher, {1: 1}, actor=as_actor(reviewer))
    settling.record_settlement(voucher, seen_cents=due_on(voucher).amount_cents, actor=as_actor(reviewer))

    after = receipt(chat)
    assert after | {"later_steps": []} == before
    assert [(step["name"], step["amount"]) for step in after["later_steps"]] == [
        ("received", None),
        ("settled", "48.83"),
    ]


def test_an_expired_voucher_says_so(chat, model, signed_in):
    add_order("1", 80_00)
    chat.claim(model, "1")
    with later(days=60):
        expire_vouchers()

    assert who(receipt(chat)["later_steps"]) == [("expired", "system")]
    assert "This voucher has expired" in facts_on(signed_in(EMAIL).get(customers_page()))


def test_it_keeps_its_amounts_once_cancelled_and_erased(chat, model, reviewer, signed_in):
    voucher = reduced_return(chat, model, reviewer)
    settling.cancel(voucher, "You kept it.", seen_state=voucher.state, actor=as_actor(reviewer))
    assert receipt(chat)["later_steps"][0]["reason"] == "You kept it."

    Payload.objects.all().delete()
    Request.objects.update(arguments={}, staff_reason="")
    Voucher.objects.update(cancel_reason="")
    Customer.objects.update(name="", email="erased@erased.invalid")

    page = facts_on(signed_in(reviewer).get(staffs_page()))
    assert page.count("The reason has been erased.") == 2
    assert all(text in page for text in ("€150.00", "−€146.90", "Arrived damaged", "Voucher cancelled"))


def test_an_agents_refund_from_the_inbox_is_not_put_down_to_the_customer(chat, reviewer, signed_in):
    order = add_order("1", 80_00)
    made = staff_return(order, {1: 1}, "damaged", reviewer, Conversation.objects.get())
    made.confirm(is_refreshed=True)

    assert who(receipt(chat)["steps"]) == [
        ("proposed", "staff"),
        ("confirmed", "staff"),
        ("issued", "system"),
    ]
    assert facts_on(signed_in(reviewer).get(staffs_page())).count("Rita Reviewer, account") == 2


def test_a_return_from_a_withdrawal_names_the_statement(chat, reviewer):
    order = add_order("1", 80_00)
    said = {"name": "Ana", "email": EMAIL, "order_number": "1", "items": "", "language": "en"}
    statement = state_withdrawal(uuid.uuid4(), **said, address="127.0.0.1")
    return_for_withdrawal(statement, order, {1: 1}, actor=as_actor(reviewer))

    assert "statement of withdrawal" in receipt(chat)["steps"][0]["text"]


def test_a_tokens_proposal_is_an_applications_and_the_choice_the_customers(chat):
    customer = add_order("1", 80_00).customer
    access, _secret = make_token("App", customer, maker=add_staff("admin"))
    calls.call(access.pk, "create_return_voucher", voucher_arguments("1"))
    chat.confirm({"id": Request.objects.get().pk}, "replacement")

    assert who(receipt(chat)["steps"])[:2] == [("proposed", "application"), ("confirmed", "customer")]


def test_a_trials_receipt_says_that_it_has_no_value(reviewer, signed_in):
    stand_in = start_trial(add_order("1", 80_00).customer, actor=as_actor(reviewer))
    conversation = start_conversation(stand_in, "en")
    made = staff_return(stand_in.orders.get(), {1: 1}, "damaged", reviewer, conversation)
    gate.confirm(made.send_card(), "refund", actor=stand_in.actor)

    assert "This is a trial" in facts_on(signed_in(reviewer).get(staffs_page()))
    assert signed_in(EMAIL).get(customers_page()).status_code == 404


def test_its_queries_do_not_grow_with_its_lines(chat, model, django_assert_max_num_queries):
    add_order("1", *[1_00] * 20)
    chat.claim(model, "1", dict.fromkeys(range(1, 21), 1))

    with django_assert_max_num_queries(6):
        assert len(receipt(chat)["lines"]) == 20


def test_a_mails_link_does_not_show_the_sum_of_other_returns(chat, model, signed_in, settings):
    settings.PUBLIC_URL, holder = "http://testserver", Client()
    add_order("1", 20_00)
    address = reverse("chat:voucher_receipt", args=[chat.claim(model, "1")["voucher_code"]])
    open_link(holder, link_back(Conversation.objects.get()), follow=True)

    assert "Total, within" in signed_in(EMAIL).get(address).text
    assert "Amount granted" in (page := holder.get(address).text) and "Total, within" not in page
