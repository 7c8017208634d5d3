"""Kinds that the product has never heard of get all that a return gets, and are never taken for one."""

import re
from datetime import timedelta

import pytest
from django import forms
from django.utils import timezone

from assistant import gate
from assistant.api.mcp import calls, offer
from assistant.customers.identity.access_tokens import make_token
from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.sections import sections
from assistant.dashboard import what_if
from assistant.dashboard.periods import Period
from assistant.gate.rules import change_rules
from assistant.harness.card_answers import CANCEL, UNCLEAR, YES, answer_to
from assistant.models import ERASED, Request, Withdrawal
from assistant.tools import REGISTRY, Permission, tool
from assistant.tools.kinds import kind_of, register
from orders.actors import SYSTEM
from orders.models import Customer, Remedy, Voucher
from tests.support.invented_kinds import Cancellation, Move, Swap
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff

ONE_UNIT = [{"line": 1, "quantity": 1}]
HOME = {"street": "3 rue des Lilas", "country": "FR"}


@pytest.fixture(autouse=True)
def kinds(registries, transactional_db):
    for kind in (Cancellation, Move, Swap):
        register(kind)
    Move.sent.clear()
    for number in "123":
        add_order(number, 150_00)


def confirm(chat, card):
    return chat.send("POST", f"/requests/{card['id']}/confirm", {}).json()


def states(chat):
    return [card["state"] for card in chat.read()["requests"]]


def page_of(card):
    return f"/admin/assistant/request/{card['id']}/change/"


def declare_own(name, **parameters):
    def function(caller, **_arguments):
        return {}

    function.__name__ = name
    parameters = {"order_number": {"type": "string"}} | parameters
    tool("A shop's own.", permission=Permission.CONFIRM, parameters=parameters)(function)


def test_three_cancellations_do_not_pass_the_thresholds(chat, ask):
    change_rules(actor=SYSTEM, supervisor_above_cents=400_00)
    for number in "123":
        confirm(chat, ask("cancel_purchase", number))

    assert states(chat) == ["completed", "awaiting_approval", "awaiting_approval"]
    last = Request.objects.latest("confirmed_at")
    assert (last.review["sum_cents"], gate.most_without_supervisor(last)) == (450_00, 100_00)
    today = timezone.localdate()
    assert len(what_if.replay(Period(today, today), "EUR", 300_00).freed) == 1


@pytest.mark.parametrize(
    ("state", "days_ago", "outcome"),
    [
        ("completed", 29, "awaiting_approval"),
        ("completed", 31, "completed"),
        ("under_way", 31, "awaiting_approval"),
        ("failed", 0, "completed"),
    ],
)
def test_a_return_counts_what_stands_of_other_kinds(chat, model, ask, state, days_ago, outcome):
    confirm(chat, ask("cancel_purchase", "1"))
    Request.objects.update(state=state, confirmed_at=timezone.now() - timedelta(days=days_ago))
    assert chat.confirm(chat.start_return("2", {1: 1}).json()).json()["state"] == outcome


def test_the_daily_cap_counts_any_kind(chat, ask):
    change_rules(actor=SYSTEM, daily_voucher_cents=100_00)
    confirm(chat, ask("cancel_purchase", "1"))
    assert Request.objects.get().review_reasons == ["daily_cap"]


@pytest.mark.parametrize(
    ("name", "text", "state"),
    [
        ("cancel_purchase", "yes, cancel it", "completed"),
        ("cancel_purchase", "Oui, annulez la commande svp", "completed"),
        ("cancel_purchase", "cancel", "proposed"),
        ("cancel_subscription", "oui, annulez", "completed"),
        ("void_order", "yes, cancel it", "proposed"),
        ("void_order", "oui, annulez-la", "proposed"),
        ("void_order", "Oui, je souhaite annuler", "proposed"),
        ("void_order", "ok, cancel it", "proposed"),
        ("void_order", "cancel", "cancelled"),
    ],
)
def test_a_typed_cancel_never_does_the_opposite(chat, model, ask, name, text, state):
    if name not in REGISTRY:
        declare_own(name)
    ask(name, "1")
    last = chat.say(text)["messages"][-1]["text"]
    assert (states(chat), len(model.requests)) == ([state], 2)
    assert ("use the buttons" in last or "utiliser les boutons" in last) == (state == "proposed")


@pytest.mark.parametrize(
    ("traits", "text", "answer"),
    [
        ({}, "oui, annulez-la", YES),
        ({}, "yes cancel", YES),
        ({}, "yes please cancel my order", YES),
        ({}, "no, don't cancel", None),
        ({}, "non, n'annulez pas", None),
        ({}, "annuler la carte", None),
        ({}, "oui, annulez la carte", None),
        ({}, "yes, cancel it?", None),
        ({"name": "request_cancellation"}, "yes, cancel it", UNCLEAR),
        ({"name": "revoke_purchase"}, "oui, annulez", UNCLEAR),
        ({"remedies": [Remedy.STORE_CREDIT]}, "yes, cancel it", UNCLEAR),
    ],
)
def test_a_kind_is_answered_as_was_meant_whatever_its_name(traits, text, answer):
    kind = register(type("Other", (Cancellation,), {"name": "cancel_all"} | traits))
    assert answer_to(Request(tool=kind.name), text) == answer


@pytest.mark.parametrize(("text", "answer"), [("yes, cancel it", CANCEL), ("oui, annulez la commande", None)])
def test_a_return_cancels_nothing_but_its_card(text, answer):
    assert answer_to(Request(tool="create_return_voucher", arguments={}), text) == answer


def test_a_second_card_of_an_own_tool_replaces_the_first_for_that_order_only(chat, ask):
    for name in ("change_street", "add_note"):
        declare_own(name, text={"type": "string"})
    confirmed = confirm(chat, ask("change_street", "1", text="Done"))
    Request.objects.filter(pk=confirmed["id"]).update(state="awaiting_approval")
    wrong = ask("change_street", "1", text="Wrong")
    ask("change_street", "2", text="Other order")
    ask("add_note", "1", text="Other tool")
    ask("change_street", "#1", text="Right")

    assert states(chat) == ["awaiting_approval", "cancelled", "proposed", "proposed", "proposed"]
    assert chat.send("POST", f"/requests/{wrong['id']}/confirm", {}).status_code == 409
    assert confirm(chat, chat.read()["requests"][-1])["state"] == "completed"


@pytest.mark.parametrize("named", [{}, {"order_number": None}, {"order_number": " "}, {"order_number": []}])
def test_own_cards_that_name_no_order_stay_side_by_side(named):
    first, second = (Request(tool="add_note", is_plain=True, arguments=named | {"n": n}) for n in (1, 2))
    assert not kind_of(second).replaces(second, first)


def test_a_conflict_that_arises_during_the_wait_stops_the_approval(chat, ask):
    chat.confirm(chat.start_return("1", {1: 1}).json())
    Voucher.objects.update(state="expired")
    change_rules(actor=SYSTEM, daily_voucher_cents=1_00)
    card = confirm(chat, ask("cancel_purchase", "1"))
    Voucher.objects.update(state="issued")  # Its parcel came late, and staff took it.

    with pytest.raises(gate.Conflict, match="excludes this one"):
        gate.approve(Request.objects.get(pk=card["id"]), seen_cents=150_00, staff=add_staff("boss"))
    assert states(chat) == ["completed", "awaiting_approval"]


def test_a_box_that_was_unticked_is_not_confirmed_as_ticked(chat, ask, signed_in):
    class Form(forms.Form):
        is_urgent = forms.BooleanField(required=False)

    @register
    class Hurry(Cancellation):
        name, form_class = "hurry", Form
        parameters = Cancellation.parameters | {"is_urgent": {"type": "boolean"}}

        def assess(self, caller, order_number, is_urgent):
            return super().assess(caller, order_number)

    card, browser = ask("hurry", "1", is_urgent=True), signed_in(EMAIL)
    form = re.search(r'<form id="picker-.*?</form>', browser.get(f"/chat/{chat.id}/").text, re.DOTALL)[0]
    sent = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w*)"', form))  # No unticked box is sent.

    assert browser.post(f"/chat/requests/{card['id']}/confirm/", sent).status_code == 409
    assert Request.objects.get(state="proposed").arguments["is_urgent"] is False


def test_items_do_not_make_a_return(chat, ask, signed_in, monkeypatch):
    declare_own("exchange", items={"type": "array"}, reason={"type": "string"})
    own = ask("exchange", "2", items=ONE_UNIT, reason="changed_mind")
    assert (own["question"], own["remedies"], own["reason"]) == ("Shall we go ahead?", [], None)
    assert confirm(chat, own)["state"] == "completed" and not Withdrawal.objects.exists()

    card = ask("swap_items", "1", items=ONE_UNIT, size="39")
    assert (card["kind"], card["question"], card["remedies"]) == ("swap_items", "Shall we go ahead?", [])
    assert (card["amount"], card["difference"], len(card["items"])) == ("150.00", "-1.20", 1)

    monkeypatch.setattr(Swap, "difference", "-0.50")  # Nobody is held to what they did not see.
    confirm(chat, card)
    assert states(chat)[1:] == ["expired", "proposed"]
    code = confirm(chat, chat.read()["requests"][-1])["voucher_code"]
    assert code in chat.texts("notice")[-1]
    assert "<dt>Size</dt>" in signed_in(EMAIL).get(f"/vouchers/{code}/").text
    assert chat.send("GET", f"/vouchers/{code}/receipt").status_code == 200


def test_a_second_address_replaces_the_card_and_may_follow_a_change_that_is_done(chat, ask):
    ask("move_parcel", "1", street="1 Wrong Street", country="FR")
    card = ask("move_parcel", "1", **HOME)
    assert ask("move_parcel", "#1", **HOME)["id"] == card["id"]
    assert confirm(chat, card)["state"] == "under_way"
    assert ask("move_parcel", "1", street="Elsewhere", country="FR")["error"] == "conflicting_request"

    run_jobs()
    ask("move_parcel", "1", street="Elsewhere", country="FR")
    assert (states(chat), Move.sent) == (["cancelled", "completed", "proposed"], [(HOME["street"], False)])


def test_a_conflict_that_one_kind_declares_holds_both_ways_and_at_confirmation(chat, model, ask):
    returned = chat.propose(model, "1")
    confirm(chat, ask("cancel_purchase", "1"))
    assert states(chat) == ["cancelled", "completed"]
    assert chat.start_return("1", {1: 1}).status_code == 409
    Request.objects.filter(pk=returned["id"]).update(state="proposed")
    assert chat.confirm(returned).status_code == 409 and not Voucher.objects.exists()

    chat.claim(model, "2")
    assert ask("cancel_purchase", "2")["error"] == "conflicting_request"


def test_an_order_that_changes_hands_is_not_cancelled_twice(chat, ask):
    confirm(chat, ask("cancel_purchase", "1"))
    Request.objects.update(customer=add_order("4", 10_00, email=OTHER_EMAIL).customer)
    assert ask("cancel_purchase", "1")["error"] == "conflicting_request"


def test_an_order_lists_other_kinds_apart_from_its_returns(chat, model, ask):
    declare_own("exchange", items={"type": "array"})
    confirm(chat, ask("exchange", "1", items=ONE_UNIT))
    confirm(chat, ask("cancel_purchase", "1"))
    order = ask("lookup_order", "1")

    assert order["returns"] == []
    assert order["requests"] == [{"kind": "cancel_purchase", "state": "completed", "amount": "150.00"}]
    up_front = [each["content"] for each in model.last_messages if "older_orders" in (each["content"] or "")]
    assert "cancel_purchase" in up_front[-1] and '"returns"' not in up_front[-1]


def test_a_card_is_edited_approved_mailed_counted_exported_and_erased(chat, ask, signed_in, admin, mailbox):
    first, browser = ask("move_parcel", "1", **HOME), signed_in(EMAIL)
    assert [field["value"] for field in first["fields"]] == list(HOME.values())
    assert 'value="3 rue des Lilas"' in browser.get(f"/chat/{chat.id}/").text
    wrong = chat.send("POST", f"/requests/{first['id']}/correct", {"fields": {"street": "", "country": "FR"}})
    assert (wrong.status_code, "Street" in wrong.json()["detail"]) == (422, True)
    edited = {"street": "<b>Rue Haute</b>", "country": "BE"}
    assert browser.post(f"/chat/requests/{first['id']}/confirm/", edited).status_code == 409
    card = chat.read()["requests"][-1]
    assert browser.post(f"/chat/requests/{card['id']}/confirm/", edited).status_code == 204

    for page in (page_of(card), "/admin/assistant/request/", "/admin/assistant/entry/"):
        assert "It would go to another country" in admin.get(page).text
    assert "&lt;b&gt;Rue Haute" in admin.get(page_of(card)).text
    admin.post(page_of(card), {"decision": "approve", "seen_doubts": "abroad"})
    run_jobs()
    assert states(chat) == ["cancelled", "completed"]
    assert "New address: <b>Rue Haute</b>" in mailbox.texts[-1]
    assert "New address</th><td>1</td>" in admin.get("/admin/assistant/dashboard/").text

    exported = list(sections(Holdings.at(EMAIL), is_complete=False)["requests"])[-1]
    assert (exported["kind"], exported["arguments"]["street"]) == ("move_parcel", edited["street"])
    erase_on_request(Holdings.at(EMAIL), actor=SYSTEM)
    erased = Request.objects.get(pk=card["id"])
    assert erased.arguments == {"order_number": ERASED, "street": ERASED, "country": "BE"}
    assert erased.calculation == {"was": ERASED}
    assert admin.get(page_of(card)).status_code == 200


def test_a_withdrawal_has_its_receipt_is_granted_whole_and_outlives_an_erasure(chat, ask, admin, mailbox):
    confirm(chat, ask("cancel_purchase", "1"))
    run_jobs()
    subjects = " ".join(mail["Subject"] for mail in mailbox.messages)
    assert "Receipt of your withdrawal" in subjects and "(order 1): the outcome of your request" in subjects

    card = confirm(chat, ask("cancel_purchase", "2"))
    assert 'value="reduce"' not in admin.get(page_of(card)).text
    with pytest.raises(gate.InvalidDecision, match="in full"):
        gate.reduce(Request.objects.get(pk=card["id"]), 1_00, "No.", staff=add_staff("boss"))
    erase_on_request(Holdings.at(EMAIL), actor=SYSTEM)
    admin.post(page_of(card), {"decision": "approve", "seen_cents": 150_00})
    assert Request.objects.get(pk=card["id"]).state == "completed"


def test_a_token_proposes_any_kind_and_only_the_customer_confirms():
    staff = add_staff("boss")
    token, _secret = make_token("App", staff, maker=staff)
    offered = {each.spec.name: each.spec for each in offer.tools_for(token)}
    assert "customer_email" in offered["cancel_purchase"].schema["required"]

    told = calls.call(token.pk, "cancel_purchase", {"customer_email": EMAIL, "order_number": "1"}).content
    assert (told["state"], told["amount"]) == ("proposed", "150.00")
    assert Request.objects.get().conversation.customer == Customer.objects.get()


def test_a_request_stays_with_the_kind_that_made_it_when_a_shop_takes_the_name(chat, ask):
    ours, our_tool = ask("cancel_purchase", "1"), REGISTRY["cancel_purchase"]
    declare_own("cancel_purchase")
    theirs = ask("cancel_purchase", "2")
    confirm(chat, ours)
    REGISTRY["cancel_purchase"] = our_tool
    confirm(chat, theirs)

    cards = [(each["title"], each["amount"], each["state"]) for each in chat.read()["requests"]]
    assert cards == [("Cancellation", "150.00", "expired"), ("Cancel purchase", None, "expired")]
