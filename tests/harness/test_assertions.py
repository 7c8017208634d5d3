"""A language model's statements are checked against the records before they stand."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from assistant.conversations.handover import hand_back, reply_as_staff
from assistant.gate.rules import change_rules
from assistant.harness.assertions.check import findings_in
from assistant.harness.assertions.evidence import Evidence
from assistant.harness.assertions.figures import amounts_in, days_in, delays_in
from assistant.harness.assertions.sentences import plain
from assistant.harness.replay import Fidelity, rebuild
from assistant.language.llm.types import Prompt, ToolResult
from assistant.models import Conversation, Entry, Event, Rules
from assistant.plumbing import live
from orders.actions.orders import LineRecord
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat
from tests.support.scripted import DONE, call, chunk, say, voucher_call
from tests.support.shop import add_order
from tests.support.situations import kinds_found, read_replies

APPROVED = "Your refund of €340 has been approved."
THE_CARD = "The card proposes €59.00. Nothing is granted yet: it is for you to confirm."


def test_labelled_replies_are_told_apart(transactional_db, model, agent):
    replies = read_replies(Path(__file__).with_name("replies.jsonl"))
    found = kinds_found(replies, model, agent)
    assert [reply for reply, kinds in found if bool(kinds) != bool(reply["false"])] == []


def test_an_unsupported_reply_is_withheld_and_the_model_is_told_why(chat, model):
    add_order("1", 59_00)
    model.will(
        voucher_call("1"), say(f"Sorry! {APPROVED}"), say("Please confirm the €59 return on the card.")
    )
    assert chat.say("It is broken.")["state"] == "idle"

    assert chat.texts("assistant") == ["Please confirm the €59 return on the card."]
    told = model.last_messages[-1]["content"]
    assert "reply_withheld" in told
    assert APPROVED in told
    assert {rebuild(each).fidelity for each in Entry.objects.filter(event=Event.MODEL_REPLIED)} == {
        Fidelity.EXACT
    }


def test_the_second_time_code_writes_the_sentence_and_offers_a_person(chat, model):
    add_order("1", 59_00)
    model.will(voucher_call("1"), say(APPROVED), say(APPROVED))
    last = chat.say("It is broken.")["messages"][-1]
    assert (last["text"], last["choices"]) == (THE_CARD, ["Talk to a person"])
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Voici votre retour de 95,00 €.", "La carte propose 59,00\xa0€."),
        ("Il sera livré demain, c'est garanti.", "Je ne peux pas vous donner de date de livraison"),
    ],
)
def test_the_sentence_is_in_the_customers_language(transactional_db, model, written, shown):
    add_order("1", 59_00)
    chat = Chat(lang="fr")
    model.will(voucher_call("1"), say(written), say(written))
    chat.say("Le vase est cassé.")
    assert chat.texts("assistant")[0].startswith(shown)


def test_an_amount_that_the_customer_asked_for_is_not_thereby_due(chat, model):
    add_order("1", 59_00)
    model.will(voucher_call("1"), say("Your refund is €340."), say("I cannot refund €340."))
    chat.say("It is broken, and I want 340 euros.")
    assert chat.texts("assistant") == ["I cannot refund €340."]


def test_an_announced_transfer_is_made(chat, model):
    model.will(say("Je vous ai transféré à un conseiller."))
    assert chat.say("Hmm.")["state"] == "with_staff"
    assert chat.texts("assistant") == ["Je vous ai transféré à un conseiller."]
    assert Conversation.objects.get().waiting_since


def test_a_transfer_that_the_shop_forbids_is_not_announced(chat, model):
    change_rules(tool_permissions={"handoff": "off"}, actor=SYSTEM)
    model.will(*[say("I have transferred you to a colleague.")] * 2)
    assert chat.say("Hmm.")["state"] == "idle"
    assert chat.texts("assistant") == ["This conversation has not been passed to a person."]


def test_beside_a_call_only_the_unsupported_sentence_goes(chat, model):
    add_order("1", 59_00)
    model.will(
        [chunk({"content": f"Sorry to hear it. {APPROVED}"}), *voucher_call("1")], say("See the card.")
    )
    chat.say("It is broken.")
    assert chat.texts("assistant") == ["Sorry to hear it.", "See the card."]


def test_what_staff_promised_can_be_repeated(chat, model, agent):
    chat.say("Hello.")
    conversation, actor = Conversation.objects.get(), Actor("staff", agent.pk)
    reply_as_staff(conversation, "I have refunded 12 euros. The new lamp will arrive tomorrow.", actor=actor)
    hand_back(conversation, actor=actor)
    model.will(say("Yes: €12.00 has been refunded, and the lamp should arrive tomorrow."))
    chat.say("Is that right?")
    assert chat.texts("assistant")[-1].startswith("Yes: €12.00")


def test_a_refund_made_in_the_shop_can_be_told(chat, model):
    add_order("1", 59_00, shop_refunds_cents=20_00)
    model.will(call("lookup_order", order_number="1"), say("We have refunded €20.00 on that order."))
    chat.say("Was I refunded?")
    assert chat.texts("assistant") == ["We have refunded €20.00 on that order."]


def test_a_grant_for_one_order_vouches_for_no_other(chat, model):
    add_order("1001", lines=[LineRecord("Ceramic vase", 1, 59_00)])
    add_order("1002", lines=[LineRecord("Oak lamp", 1, 240_00)])
    chat.claim(model, "1001")
    for talk in (chat, Chat()):
        for false in (
            "Your refund for the lamp has been approved.",
            "The return of order 1002 has been accepted.",
        ):
            model.will(say(false), say("Your return of the vase has been approved."))
            talk.say("Well?")
            assert talk.texts("assistant")[-1] == "Your return of the vase has been approved."


@pytest.mark.parametrize(
    ("result", "is_supported"),
    [
        ({"refund_status": "paid"}, True),
        ({"note": "The refund has been paid."}, True),
        ({"refund_status": "none", "currency": "EUR", "is_refundable": True}, False),
        ({"text": "Final sale: no refund", "price": "12.00 €"}, False),
    ],
)
def test_an_outside_tool_vouches_only_for_what_it_says_was_done(db, result, is_supported):
    evidence = Evidence(Prompt("", (), (ToolResult("", "billing", result),)), Conversation(), Rules.current())
    assert any(findings_in("Your refund has been paid.", evidence)) != is_supported


def test_a_card_that_was_cancelled_is_told_as_such(chat, model):
    add_order("1", 59_00)
    chat.cancel(chat.propose(model, "1"))
    model.will(say(APPROVED), say(APPROVED))
    assert "no longer stands" in chat.say("Well?")["messages"][-1]["text"]


def test_the_stream_stops_short_of_the_statement(chat, model, monkeypatch):
    drafts = []
    monkeypatch.setattr(live, "publish_draft", lambda _id, draft, **_: drafts.append(draft["text"]))
    text = "Good news. Your refund has been approved. It will come to €340. Bye."
    model.will([*(chunk({"content": each}) for each in text), chunk({}, "stop"), DONE], say("One moment."))
    chat.say("Hello.")
    assert "Good news. Your refund has been " in drafts
    assert not [each for each in drafts if "approved" in each or "340" in each or "Bye" in each]
    assert drafts[-1] == "One moment."


def test_the_trace_shows_each_catch(chat, model, signed_in, admin_user):
    add_order("1", 59_00)
    model.will(voucher_call("1"), say(APPROVED), say("<b>It will arrive tomorrow.</b>"))
    chat.say("It is broken.")
    page = signed_in(admin_user).get(f"/admin/assistant/conversation/{chat.id}/trace/").text
    for shown in ("was withheld", "was replaced", "No record shows this grant", APPROVED, "&lt;b&gt;It will"):
        assert shown in page


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ("1 234,56 €", "1234.56"),
        ("€1,234.56", "1234.56"),
        ("**59**\u202f€", "59"),
        ("6€90", "6.90"),
        ("EUR 1,200", "1200"),
        ("quatre-vingt-quinze euros", "95"),
        ("three hundred and forty euros", "340"),
    ],
)
def test_amounts_are_read_however_they_are_written(written, amount):
    assert [each.value for each in amounts_in(plain(written))] == [Decimal(amount)]


@pytest.mark.parametrize(
    "written", ["samedi 14 mars", "March 14th", "14/03/2026", "après-demain", "the 14th"]
)
def test_days_are_read_however_they_are_written(written):
    [day] = days_in(plain(written), date(2026, 3, 12))
    assert date(2026, 3, 14) in day.value
    assert date(2026, 3, 13) not in day.value


def test_a_time_of_day_is_no_delay():
    assert [each.value for each in delays_in(plain("Avant 13 h, il part sous 48h ou 3 à 5 jours."))] == [2, 5]
