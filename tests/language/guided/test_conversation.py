"""Everything but returns: status, handoffs, notes, language, and prompts that are out of the ordinary."""

import subprocess
import sys
from itertools import combinations

import pytest

from assistant.language.guided import GuidedModel
from assistant.language.llm.types import CustomerMessage, Fact, Reply, ToolCall, ToolResult
from tests.language.guided.shop import TOOLS, Chat, order

NOTES = ("I prefer to be contacted by e-mail", "je préfère être livré en point relais")


def test_status_gives_dates_and_tracking():
    text = Chat().say("Où en est ma commande 1042 ?").text
    assert "18 décembre 2026" in text and "TRACK1042" in text


def test_status_without_a_number_is_about_the_order_under_way():
    assert "1044" in Chat().say("where's my parcel?").text


def test_refund_status_comes_from_the_order():
    voucher = {"state": "completed", "amount": "80.00", "remedy": "refund", "voucher_code": "RV-7"}
    text = Chat([order("1042", ("Vase", 1, 0), returns=[voucher])]).say("où en est mon remboursement ?").text
    assert "RV-7" in text and "80,00" in text


def test_refusal_is_told_with_its_reason():
    chat = Chat()
    chat.say("the vase is broken")
    chat.settle("refused", order_number="1042", staff_reason="No photo.")
    assert "No photo." in chat.say("any news about my refund?").text


def test_cancellation_is_handed_off_with_the_facts():
    chat = Chat()
    chat.say("Please cancel my order")
    assert chat.called[-1] == "handoff"
    assert "1044" in chat.calls[-1][1]["reason"]


def test_return_window_uses_the_deadlines_of_the_order():
    assert "1er janvier 2027" in Chat().say("Jusqu'à quand puis-je retourner la commande 1042 ?").text


def test_unknown_policy_is_admitted_and_a_yes_reaches_a_person():
    chat = Chat()
    assert "don’t know" in chat.say("Do you ship to Canada?").text
    chat.say("yes please")
    assert chat.called == ["handoff"]


def test_it_says_that_it_is_automated():
    assert "automated, guided" in Chat().say("are you a bot?").text


def test_second_miss_offers_a_person():
    chat = Chat()
    assert "en relation" not in chat.say("zxcv qsdf").text
    reply = chat.say("blurp")
    assert "en relation" in reply.text and "Parler à un conseiller" in reply.choices


@pytest.mark.parametrize("greeting", ["Bonjour", "Hello"])
def test_menu_buttons_lead_where_they_say(greeting):
    intents = [GuidedModel().intent_of(label) for label in Chat().say(greeting).choices]
    assert intents == ["return", "order_status", "refund_status", "human"]


@pytest.mark.parametrize(
    "message",
    ["Je préfère un remboursement", "Please note that the vase is broken", "I don't remember my number"],
)
def test_passing_remark_is_no_note(message):
    chat = Chat()
    chat.say(message)
    assert not chat.notes


def test_note_and_claim_in_one_message_are_both_handled():
    chat = Chat()
    chat.say("Le vase est cassé. Retenez que je suis absent le lundi.")
    assert chat.called == ["remember", "list_orders", "lookup_order", "create_return_voucher"]


def test_notes_are_listed_and_forgotten():
    chat = Chat(notes=NOTES)
    listed = chat.say("What do you know about me?").text
    assert all(note in listed for note in NOTES)
    assert "forgotten" in chat.say("forget the thing about email").text
    assert NOTES[0] not in chat.say("What do you know about me?").text


def test_unclear_forgetting_asks_which_note():
    chat = Chat(notes=NOTES)
    assert chat.say("Oubliez ma préférence").choices == NOTES
    assert "oublié" in chat.say(NOTES[0]).text
    assert chat.calls == [("forget", {"note_id": 1})]


def test_everything_can_be_forgotten():
    chat = Chat(notes=NOTES)
    chat.say("forget everything about me")
    assert not chat.notes


def test_language_follows_the_customer_but_not_titles_or_numbers():
    chat = Chat(language="fr")
    chat.say("my parcel came damaged")
    assert "Which item" in chat.say("1042").text
    assert "How many" in chat.say("Verre à eau").text
    assert "carte" in chat.say("il y en a deux").text
    assert "placed on" in Chat(language="en").say("1042").text


@pytest.mark.parametrize("tools", [(), *combinations(TOOLS, 5)])
def test_tools_that_are_off_are_never_called(tools):
    for message in (
        "le vase est cassé",
        "annulez la 1044",
        "un humain",
        "Retenez que je dors",
        "oubliez tout",
    ):
        Chat(tools=tools, notes=NOTES).say(message)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("result", [{"error": "tool_failed", "message": "Boom"}, {"erased": True}])
def test_failing_tool_still_gets_an_answer(tool, result):
    for message in (
        "le vase est cassé",
        "annulez la 1044",
        "un humain",
        "Retenez que je dors",
        "oubliez tout",
    ):
        assert "Boom" not in Chat(results={tool: result}, notes=NOTES).say(message).text


def test_erased_and_foreign_history_is_tolerated():
    chat = Chat()
    chat.messages = [
        Fact("weather", {}),
        Fact("request", {"erased": True}),
        CustomerMessage("[erased]"),
        Reply(calls=(ToolCall("a", "lookup_order", "[erased]"),)),
        ToolResult("a", "lookup_order", {"erased": True}),
        Reply("[erased]"),
    ]
    chat.say("the vase is broken")
    assert chat.proposals


def test_messages_for_staff_and_for_cards_are_not_answered():
    chat = Chat()
    chat.say("le vase est cassé")
    chat.messages.append(CustomerMessage("remboursement"))
    chat.settle("completed")
    assert "plaisir" in chat.say("merci").text
    chat.messages += [Fact("handed_off", {}), CustomerMessage("le miroir est cassé")]
    chat.messages += [Fact("staff_message", {"text": "Je m'en occupe."}), Fact("handed_back", {})]
    chat.say("merci")
    assert not chat.calls


def test_long_message_after_a_long_history_is_understood():
    chat = Chat()
    chat.say("Où est ma commande 1042 ?")
    chat.messages *= 500
    rant = "Franchement je suis furieux, cela fait des semaines que j'attends et personne ne répond. " * 44
    chat.say(rant + "Le miroir est cassé.")
    assert chat.proposals == [("1042", {2: 1}, "damaged")]


def test_import_leaves_scikit_learn_for_later():
    code = "import sys, assistant.language.guided; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("after_steps", [0, 1, 2])
def test_interrupted_turn_is_carried_on(after_steps):
    chat = Chat()
    chat.interrupt("the mirror is broken", after_steps=after_steps)
    chat.say()
    assert chat.called == ["list_orders", "lookup_order", "create_return_voucher"][after_steps:]
    assert chat.proposals == [("1042", {2: 1}, "damaged")]


def test_message_after_an_interruption_adds_to_the_unanswered_one():
    chat = Chat()
    chat.interrupt("my order 1042 came damaged")
    chat.say("the mirror")
    assert chat.proposals == [("1042", {2: 1}, "damaged")]


@pytest.mark.parametrize("staff", [[], [CustomerMessage("le vase est cassé"), Fact("staff_message", {})]])
def test_message_that_staff_left_unanswered_is_answered(staff):
    chat = Chat()
    chat.say("je veux parler à un conseiller")
    chat.news = [
        Fact("handed_off", {}),
        *staff,
        CustomerMessage("le miroir est cassé"),
        Fact("handed_back", {}),
    ]
    chat.say()
    assert chat.proposals == [("1042", {2: 1}, "damaged")]


@pytest.mark.parametrize("between", [(), ("merci",), ("Que savez-vous de moi ?",)])
@pytest.mark.parametrize("message", ["oubliez ça", "forget that", "en fait oublie ça stp"])
def test_note_just_saved_or_listed_can_be_taken_back(between, message):
    chat = Chat()
    for text in ("Retenez que je suis absent le lundi", *between, message):
        chat.say(text)
    assert not chat.notes
