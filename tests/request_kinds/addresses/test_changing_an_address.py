import json
from dataclasses import replace

import pytest

from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.sections import sections
from assistant.integrations.shop.connections import add_connection
from assistant.models import Entry, Request, ShopEvent
from assistant.request_kinds.addresses.forms import AddressForm
from orders.actors import SYSTEM
from orders.models import Customer, Order
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL
from tests.support.unshipped import LYON, NANTES, SHIPPED, add_unshipped, confirm, decide, page_of, row_of

BRUSSELS = NANTES | {"postcode": "1000", "city": "Bruxelles", "country": "Belgique"}


@pytest.fixture
def move(chat, ask):
    return lambda address: confirm(chat, ask("change_address", "1", address=address))


def test_the_card_can_be_edited_and_the_customer_is_mailed_before_and_after(chat, ask, admin, mailbox):
    add_unshipped()
    first = ask("change_address", "1", address=NANTES)
    fields = {each["name"]: each["value"] for each in first["fields"]} | {"address_2": "Bât. C"}
    path = f"/requests/{first['id']}/correct"
    assert "Postcode – " in chat.send("POST", path, {"fields": fields | {"postcode": "4"}}).json()["detail"]
    card = confirm(chat, chat.send("POST", path, {"fields": fields}).json())
    run_jobs()

    new = "Ana Roy, 8 quai de la Fosse, Bât. C, 44000 Nantes, France"
    assert [each["value"] for each in card["details"]] == [
        "Ana Roy, 3 rue des Lilas, 69003 Lyon, France",
        new,
    ]
    assert (card["state"], card["amount"], Order.objects.get().delivery_address) == ("under_way", None, LYON)
    [warning] = mailbox.texts
    assert new in warning and "not done yet" in warning and "If you did not ask" in warning
    assert f"of order 1 to: {new}" in admin.get(page_of(card)).text

    decide(admin, card, "done")
    run_jobs()
    assert Order.objects.get().delivery_address.city == "Nantes"
    assert len(mailbox.texts) == 2 and "has been changed" in mailbox.texts[1]


@pytest.mark.parametrize(
    ("order", "address", "reason"),
    [
        ({}, BRUSSELS, "other_country"),
        ({}, NANTES | {"postcode": "97400"}, "other_country"),
        ({}, NANTES | {"address_2": "Point Relais Tabac"}, "pickup_point"),
        ({"address": replace(LYON, is_pickup_point=True)}, NANTES, "pickup_point"),
        ({"shipping_cents": 140_01}, NANTES, "large_order"),
        ({"shipping_cents": 140_00}, NANTES, None),
        ({"currency": "USD"}, NANTES, "other_currency"),
        ({"address": None}, NANTES, "no_address"),
    ],
)
def test_what_could_be_a_theft_goes_to_staff(move, order, address, reason):
    add_unshipped(**order)
    assert row_of(move(address)).review_reasons == ([reason] if reason else [])


def test_what_is_no_change_or_too_late_is_declined(ask):
    add_unshipped("1")
    add_unshipped("2", **SHIPPED)
    same = {"address_1": "3, RUE DES LILAS", "postcode": "69 003", "city": "lyon", "country": "fr"}

    assert ask("change_address", "1", address=same)["error"] == "same_address"
    assert ask("change_address", "2", address=NANTES)["error"] == "already_shipped"
    assert list(ask("change_address", "1", address=NANTES | {"country": "ZZ"})["faults"]) == ["country"]


@pytest.mark.parametrize(
    ("typed", "faulty"),
    [
        ({"city": "Nan\u202etes"}, ["city"]),
        ({"name": "A\x1bna"}, ["name"]),
        ({"address_1": "..."}, ["address_1"]),
        ({"address_1": "x" * 151}, ["address_1"]),
        ({"postcode": "４４０００"}, ["postcode"]),
        ({"postcode": ""}, ["postcode"]),
        ({"postcode": "", "country": "IE"}, []),
        ({"postcode": "sw1a 1aa", "country": "GB"}, []),
    ],
)
def test_the_form_names_what_is_wrong(typed, faulty):
    assert list(AddressForm(NANTES | typed).errors) == faulty


def test_a_later_wish_takes_the_place_of_one_that_is_not_done(chat, ask, admin, move):
    add_unshipped()
    first, second = move(NANTES), move(NANTES | {"address_1": "9 quai de la Fosse"})
    assert (row_of(first).state, second["state"]) == ("cancelled", "under_way")
    assert "no longer waiting" in decide(admin, first, "done")

    assert confirm(chat, ask("cancel_order", "1"))["state"] == "under_way"
    assert row_of(second).state == "cancelled"


def test_a_second_change_slips_nothing_through_a_stale_file(admin, move):
    add_unshipped()
    first = move(BRUSSELS)
    decide(admin, first, "approve")
    decide(admin, first, "done")
    add_unshipped()  # It still says Lyon.

    back = {"address_1": LYON.address_1, "postcode": "69003", "city": "Lyon", "country": "FR"}
    assert row_of(move(back)).review_reasons == ["other_country"]


def test_the_address_is_exported_and_erased_and_never_in_audit_data(admin, move):
    secrets = {"events_secret": "s" * 32}
    add_connection(
        actor=SYSTEM, source="test", events_url="http://127.0.0.1:1/", secrets=secrets
    )  # No job runs.
    add_unshipped()
    card, holdings = move(NANTES), Holdings.of(Customer.objects.get())
    assert "Fosse" in ShopEvent.objects.get().body
    assert "Fosse" not in json.dumps(list(Entry.objects.values_list("data", flat=True)))
    exported = json.dumps(list(sections(holdings, is_complete=False)["requests"]), default=str)
    assert "Fosse" in exported and "Lilas" in exported

    erase_on_request(holdings, actor=SYSTEM)
    left = str([*Request.objects.values(), *ShopEvent.objects.values(), admin.get(page_of(card)).text])
    assert "Fosse" not in left and "Lilas" not in left
    assert ShopEvent.objects.get().name == "request.not_done"


def test_both_kinds_start_from_the_orders_card(chat, ask, signed_in):
    order, browser = add_unshipped(), signed_in(EMAIL)
    ask("lookup_order", "1")
    page = browser.get(f"/chat/{chat.id}/").text
    assert "Cancel the whole order" in page and 'value="3 rue des Lilas"' in page

    for kind in ("change_address", "cancel_order"):
        assert (
            browser.post(f"/chat/{chat.id}/returns/", {"kind": kind, "order": order.pk, **NANTES}).status_code
            == 204
        )
    cards = chat.read()["requests"]
    assert [(each["kind"], each["state"]) for each in cards] == [
        ("change_address", "cancelled"),
        ("cancel_order", "proposed"),
    ]
    confirm(chat, cards[1])
    assert "Cancel the whole order" not in browser.get(f"/chat/{chat.id}/").text
