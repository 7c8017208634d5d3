import re

import pytest
from django.db import transaction

from assistant.conversations.log import append, lock_conversation
from assistant.gate.rules import change_rules
from assistant.harness.history import History
from assistant.language.llm.types import Fact
from assistant.models import Conversation, Entry, Event, Request
from assistant.plumbing.limits import rates
from orders.actors import ASSISTANT, SYSTEM
from orders.models import Voucher
from tests.support.clock import later
from tests.support.customers import Chat, run_due_turns
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


@pytest.fixture(autouse=True)
def order(transactional_db):
    return add_order("1", (4, 12_00), 240_00, 30_00)


@pytest.fixture
def card(chat, model):
    return chat.propose(model, "1", {1: 1})


def live_cards(chat):
    return [each for each in chat.read()["requests"] if each["state"] == "proposed"]


def model_replies(**content):
    with transaction.atomic():
        locked = lock_conversation(Conversation.objects.get())
        append(locked, Event.MODEL_REPLIED, actor=ASSISTANT, data={"model": "m"}, content=content)


def test_a_correction_is_priced_by_code_and_only_its_own_id_confirms_it(chat, card):
    assert [(each["most"], each["quantity"]) for each in card["picker"]["lines"]] == [(4, 1), (1, 0), (1, 0)]
    corrected = chat.correct(card, {1: 3, 3: 1}).json()

    assert (corrected["amount"], corrected["reason"], corrected["original_id"]) == (
        "66.00",
        "damaged",
        card["id"],
    )
    assert live_cards(chat) == [corrected]
    assert chat.confirm(card).status_code == chat.correct(card, {1: 2}).status_code == 409
    assert chat.correct(corrected, {3: 1, 1: 3}).json() == corrected
    assert chat.confirm(corrected).json()["picker"] is None
    assert Voucher.objects.get().amount_cents == 66_00
    assert chat.correct(corrected, {1: 1}).status_code == 409
    audited = Entry.objects.get(event=Event.TOOL_CALLED, actor_kind="customer")
    assert (audited.data["tool"], audited.data["decision"]) == ("create_return_voucher", "proposed")


@pytest.mark.parametrize(("first", "last", "state"), [(1, 2, "awaiting_approval"), (2, 1, "completed")])
def test_a_correction_changes_whether_staff_are_needed(chat, model, first, last, state):
    corrected = chat.correct(chat.propose(model, "1", {first: 1}), {last: 1}).json()
    assert len(live_cards(chat)) == 1
    assert chat.confirm(corrected).json()["state"] == state


def test_the_model_reads_the_corrected_card(chat, card):
    corrected = chat.correct(card, {3: 1}, fit="too_big").json()
    chat.say("Is that right?")
    messages = History(Conversation.objects.get().entries).messages
    last = [each.data for each in messages if isinstance(each, Fact) and "request_id" in each.data][-1]
    assert (last["request_id"], last["items"]) == (corrected["id"], [{"line": 3, "quantity": 1}])
    assert (last["reason"], last["fit"], last["corrected_by_customer"]) == ("changed_mind", "too_big", True)


def test_a_correction_during_a_turn_is_not_the_answer_to_the_models_call(chat, model, card):
    model_replies(calls=[{"id": "call_1", "name": "list_orders", "arguments": "{}"}])
    chat.correct(card, {3: 1})
    chat.say("Well?")
    assert model.results[-1]["error"] == "not_run"


def test_staff_see_the_fit_and_the_receipt_says_who_chose(chat, card, admin):
    voucher_code = chat.confirm(chat.correct(card, {3: 1}, fit="too_small").json()).json()["voucher_code"]
    for page in (f"assistant/conversation/{chat.id}", f"orders/voucher/{Voucher.objects.get().pk}"):
        assert "Change of mind (too small)" in admin.get(f"/admin/{page}/change/").text
    assert "chosen by the customer" in chat.send("GET", f"/vouchers/{voucher_code}/receipt").text
    assert admin.get(f"/admin/assistant/conversation/{chat.id}/trace/").status_code == 200


def test_a_faulty_correction_names_its_cause_and_changes_nothing(chat, model):
    chat.claim(model, "1", {3: 1})
    card, one = chat.propose(model, "1"), [{"line": 1, "quantity": 1}]
    for body, cause in [
        ({}, "items"),
        ({"items": []}, "at least one item"),
        ({"items": one * 2}, "twice"),
        ({"items": one * 201}, "200"),
        ({"items": [{"line": 1, "quantity": "2"}]}, "quantity"),
        ({"items": [{"line": 1, "quantity": 0}]}, "from 1 to 4"),
        ({"items": [{"line": 1, "quantity": 10**30}]}, "from 1 to 4"),
        ({"items": [{"line": 9, "quantity": 1}]}, "no line 9"),
        ({"items": [{"line": 3, "quantity": 1}]}, "“Item 3” is in another request"),
        ({"items": one, "reason": "ugly"}, "changed_mind"),
        ({"items": one, "reason": "damaged", "fit": "too_big"}, "only a change of mind"),
    ]:
        answer = chat.send("POST", f"/requests/{card['id']}/correct", body)
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.json()
    assert Chat(OTHER_EMAIL).correct(card, {1: 2}).status_code == 404
    assert live_cards(chat) == [card]


def test_the_gates_permission_and_a_limit_hold(chat, card, monkeypatch):
    monkeypatch.setattr(rates, "CARDS_PER_CUSTOMER", 2)
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "off"})
    assert chat.correct(card, {1: 2}).status_code == 409
    assert Entry.objects.filter(actor_kind="customer", data__rule="tool_off").exists()
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "approve"})
    corrected = chat.correct(card, {1: 2}).json()
    assert chat.correct(corrected, {1: 3}).status_code == 429
    assert chat.confirm(corrected).json()["state"] == "awaiting_approval"


def test_a_correction_gives_a_card_no_longer_to_live(chat, card):
    with later(hours=20):
        corrected = chat.correct(card, {1: 2}).json()
    with later(hours=25):
        assert chat.correct(corrected, {1: 3}).status_code == 409


def test_on_the_page_changed_ticks_are_priced_and_never_confirmed(chat, card, signed_in):
    browser, ticks = signed_in(EMAIL), {"line": [1], "count_1": 2, "reason": "damaged", "remedy": "refund"}
    chat.say("A later message")
    cursor = chat.read()["position"]
    for _click in range(2):
        assert browser.post(f"/chat/requests/{card['id']}/confirm/", ticks).status_code == 409
    (corrected,) = live_cards(chat)
    assert corrected["amount"] == "24.00" and not Voucher.objects.exists()

    page = browser.get(f"/chat/{chat.id}/").text
    assert page.count('class="card request') == 1
    assert page.index(corrected["id"]) < page.index("A later message")
    update = browser.get(f"/chat/{chat.id}/updates/", {"after": cursor}).text
    assert re.findall(r'<article id="request-(\S+)"[^>]*(oob)', update) == [(card["id"], "oob")]
    assert browser.post(f"/chat/requests/{corrected['id']}/confirm/", ticks).status_code == 204


def test_a_typed_yes_confirms_nothing_while_ticks_are_being_changed(chat, card, signed_in):
    signed_in(EMAIL).post(f"/chat/{chat.id}/messages/", {"text": "yes", "is_editing": 1})
    run_due_turns()
    assert live_cards(chat) and "use the buttons" in chat.texts("notice")[-1]


def test_a_card_in_two_conversations_is_corrected_in_both(chat, model, card):
    other = Chat()
    other.propose(model, "1", {1: 1})
    corrected = other.correct(card, {1: 2}).json()
    assert live_cards(chat) == live_cards(other) == [corrected]


def test_a_return_starts_with_no_message(chat):
    add_order("2", 10_00, email=OTHER_EMAIL)
    assert chat.start_return("2", {1: 1}).json() == chat.start_return("3", {1: 1}).json()
    first, again = (chat.start_return("1", {1: 2}) for _click in range(2))
    assert (first.status_code, first.json()["reason"]) == (201, "changed_mind")
    assert live_cards(chat) == [first.json()] == [again.json()]
    assert chat.confirm(first.json()).json()["amount"] == "24.00"


def test_an_orders_card_starts_a_return(chat, model, order, signed_in):
    model.will(call("lookup_order", order_number="1"), say("Here it is."))
    chat.say("My order?")
    browser, others = signed_in(EMAIL), add_order("2", 10_00, email=OTHER_EMAIL)
    assert "Return items from this order" in browser.get(f"/chat/{chat.id}/").text
    address, ticks = f"/chat/{chat.id}/returns/", {"order": order.pk, "line": [3], "reason": "too_big"}
    assert browser.post(address, ticks | {"order": others.pk}).status_code == 404
    assert browser.post(address, ticks | {"count_3": "x"}).status_code == 422
    assert browser.post(address, ticks).status_code == 204
    assert [(each["amount"], each["fit"]) for each in live_cards(chat)] == [("30.00", "too_big")]


def test_a_reply_shows_the_picker_of_the_customers_own_order_until_a_card_follows(chat, signed_in):
    add_order("2", 10_00, email=OTHER_EMAIL)
    chat.say("Hello")

    def picker():
        given = [each["picker"] for each in chat.read()["messages"] if each["picker"]]
        assert signed_in(EMAIL).get(f"/chat/{chat.id}/").text.count("card asked") == len(given)
        return given

    model_replies(text="Which?", picker={"order_number": "2"})
    assert not picker()
    model_replies(text="Which?", picker={"order_number": "1", "reason": "damaged"})
    assert [(each["order_number"], each["reason"], len(each["lines"])) for each in picker()] == [
        ("1", "damaged", 3)
    ]
    chat.start_return("1", {1: 1})
    assert not picker()


@pytest.mark.parametrize(
    ("has_picker", "hours", "is_dated"), [(True, 5, True), (True, 30, False), (False, 5, False)]
)
def test_ticks_are_dated_from_the_message_whose_reply_asked_for_them(chat, has_picker, hours, is_dated):
    chat.say("Hello")
    model_replies(text="Which?", picker={"order_number": "1"} if has_picker else None)
    with later(hours=hours):
        chat.start_return("1", {1: 1})
    sent_at = Entry.objects.get(event=Event.MESSAGE_RECEIVED).at
    assert (Request.objects.get().asked_at == sent_at) is is_dated


def test_a_picker_offers_what_is_neither_on_a_live_voucher_nor_waiting(chat, model):
    chat.claim(model, "1", {3: 1})
    Voucher.objects.update(state="cancelled")
    chat.claim(model, "1", {1: 3})
    assert chat.claim(model, "1", {2: 1})["state"] == "awaiting_approval"
    offered = {each["line"]: each["most"] for each in chat.propose(model, "1")["picker"]["lines"]}
    assert offered == {1: 1, 3: 1}


def test_the_other_unit_gets_its_own_card_while_one_waits(chat, model):
    add_order("2", (2, 250_00))
    first = chat.claim(model, "2")
    assert chat.propose(model, "2")["id"] == first["id"]
    second = chat.start_return("2", {1: 1}, reason="damaged").json()
    assert (second["state"], second["amount"]) == ("proposed", "250.00")
    assert chat.start_return("2", {1: 1}, reason="damaged").json() == chat.propose(model, "2") == second
    assert chat.confirm(second).json()["state"] == "awaiting_approval"


def test_cards_and_their_errors_are_in_the_language_that_the_customer_writes(chat, signed_in):
    chat.say("Bonjour, je voudrais renvoyer mon vase")
    card = chat.start_return("1", {1: 1}).json()
    assert live_cards(chat) == [card]
    card = chat.correct(card, {1: 2}).json()
    assert live_cards(chat) == [card]
    assert chat.cancel(card).json() == chat.read()["requests"][-1]
    other = chat.start_return("1", {3: 1}).json()
    assert chat.confirm(other).json() == chat.read()["requests"][-1]
    clicked = signed_in(EMAIL).post(f"/chat/requests/{card['id']}/confirm/", {"remedy": "refund"})
    assert clicked.json() == chat.confirm(card).json()
    assert "demande" in clicked.json()["detail"]
