"""No reply twice, every request answered, and an honest word where only staff can help."""

import random

import pytest

from assistant.language.guided.labels import Intent
from assistant.language.guided.matters import matter_of
from assistant.language.guided.repetition import TRIMMINGS
from assistant.language.guided.resources import LANGUAGES
from assistant.language.guided.utterance import heard
from assistant.language.guided.wording import language_of_reply, phrases, recognise, rewordings, without
from assistant.language.llm.types import Fact
from tests.language.guided.shop import SEARCHES, TOOLS, Chat, article, order

NO_HANDOFF = tuple(tool for tool in (*TOOLS, *SEARCHES) if tool != "handoff")
GUEST = ("verify_email", "search_help", "handoff")
POSTAGE = article("Returns", "Return postage is on us.", "address", "adresse", "charged", "stock", "code")
PERSON = {"Talk to a person", "Parler à un conseiller"}
MESSAGES = (
    *("hello", "thanks", "ok", "bye", "yes", "no", "zxcv", "where is order 1043?", "this is a joke"),
    *("I want to return something", "the vase is broken", "do you ship to Peru?", "add an item to my order"),
)


def guest():
    return Chat(tools=GUEST, articles=[POSTAGE], results={"verify_email": {"card_shown": True}})


def said(reply):
    return recognise(reply.text)


@pytest.mark.parametrize("tools", [(*TOOLS, *SEARCHES), NO_HANDOFF, GUEST], ids=["all", "alone", "guest"])
@pytest.mark.parametrize("seed", range(4))
def test_no_reply_is_sent_twice_whatever_its_lead_in(tools, seed):
    chance = random.Random(seed)
    chat = Chat(tools=tools, language="en", results={"verify_email": {"card_shown": True}})
    replies = [chat.say(text).text for text in chance.choices(chance.sample(MESSAGES, 5), k=25)]
    bare = [without(text, TRIMMINGS).strip() or text for text in replies if text]
    assert len(set(bare)) == len(bare)


@pytest.mark.parametrize("message", ["merci", "bonjour", "ok", "qui a gagné le match ?"])
def test_idle_talk_is_never_repeated_or_handed_over(message):
    chat, replies = Chat(), set()
    for _ in range(15):
        replies.add(chat.say(message).text)
        assert "handoff" not in chat.called
    assert len(replies) == 15


def test_the_same_question_gets_an_admission_and_then_a_person():
    chat = Chat()
    chat.say("where is order 1043?")
    assert {"nothing_new", "offer_person"} <= said(chat.say("where is order 1043?"))
    chat.say("where is order 1043?")
    assert chat.called[-1] == "handoff"


def test_whoever_declined_a_person_is_not_handed_over():
    chat = Chat()
    for text in ("add an item to my order", "no thanks", *["add an item to my order"] * 4):
        chat.say(text)
        assert "handoff" not in chat.called


def test_a_question_put_in_other_words_still_takes_its_answer():
    chat = Chat()
    chat.say("my order 1042 came damaged")
    assert PERSON & set(chat.say("zxcv qsdf").choices)
    chat.say("the second one")
    assert chat.proposals == [("1042", {2: 1}, "damaged")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_rewording_is_recognised_as_its_phrase_and_asks_only_if_that_does(language):
    for key, texts in rewordings(language).items():
        for text in texts:
            assert key in recognise(text) and language_of_reply(text) == language
            assert "?" not in text or "?" in phrases(language)[key]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("where is order 1043 and can i add a mug to my order?", {"status_delivered", "cannot_change"}),
        ("le vase est cassé et il me faudrait la facture", {"see_card", "cannot_invoice"}),
        ("the mirror is cracked. also where is order 1044?", {"see_card", "status_pending"}),
        ("où en sont la 1043 et la 1044 ?", {"status_delivered", "status_pending"}),
        ("the mirror is cracked, and please cancel order 1044", {"see_card", "not_yet_cancel_order"}),
    ],
)
def test_each_request_is_answered_or_named_as_left(either_classifier, message, expected):
    assert expected <= said(Chat(articles=[POSTAGE]).say(message))


@pytest.mark.parametrize(
    ("message", "phrase"),
    [
        ("can I add a candle to my order?", "cannot_change"),
        ("I was charged twice", "cannot_payment"),
        ("il me faut une facture", "cannot_invoice"),
        ("when is the mirror back in stock?", "cannot_stock"),
        ("the lamp is on sale now, can I have the difference", "cannot_discount"),
        ("vous m'avez remboursé 74,10 au lieu de 79", "cannot_check_amount"),
        ("il manque 4,90", "cannot_check_amount"),
        ("vous vous moquez de moi ?", "apology"),
        ("je veux un geste commercial pour le retard", "cannot_compensate"),
        ("thanks for nothing", "apology"),
        ("I must have used my other email", "other_address"),
    ],
)
def test_what_it_cannot_do_gets_a_plain_sentence_and_a_person(either_classifier, message, phrase):
    chat = Chat(articles=[POSTAGE])
    reply = chat.say(message)
    assert phrase in said(reply) and PERSON & set(reply.choices)
    assert "postage" not in reply.text and not chat.proposals and "handoff" not in chat.called


@pytest.mark.parametrize("details", ["mettre 2 plaids au lieu d'un", "c'est 75011 pas 75001"])
def test_details_of_a_change_open_no_return_and_name_no_order(either_classifier, details):
    chat = Chat()
    chat.say("je voudrais modifier ma commande")
    assert "details_for_staff" in said(chat.say(details)) and not chat.calls


@pytest.mark.parametrize(
    ("message", "phrase"),
    [
        ("ok so when exactly", "no_delivery_date"),
        ("and the mirror?", "status_delivered"),
        ("zxcv", "cannot_follow_up"),
    ],
)
def test_a_short_message_follows_on_from_the_answer(either_classifier, message, phrase):
    chat = Chat()
    chat.say("where is order 1044?")
    assert phrase in said(chat.say(message))


def test_an_orders_contents_come_from_its_record():
    text = Chat().say("what is in order 1043?").text
    assert "Stoneware mug (2), Desk lamp (1)" in text and "€180.00" in text


def test_a_parcel_still_not_found_goes_to_a_person():
    chat = Chat([order("1042", ("Vase", 1))])
    chat.say("Colissimo indique livré mais je n'ai RIEN")
    assert chat.called[-1] == "handoff"


def test_a_move_given_as_the_reason_to_forget_changes_no_order(either_classifier):
    chat = Chat(notes=["I prefer the pick-up point"])
    chat.say("I've moved, so please forget my note about the pick-up point")
    assert not chat.notes


def test_a_long_overdue_parcel_gets_a_person():
    late = order("1", ("Rug", 1), status="shipped") | {"delivery": {"was_expected_on": "2026-12-24"}}
    assert {"overdue", "offer_person"} <= said(Chat([late]).say("track order 1"))


@pytest.mark.parametrize(
    "message",
    [
        "please dont ever phone me, email only",
        "ne m'appelez jamais",
        "no need to transfer me",
        "do not send me to a human please",
        "ne me passez pas de conseiller",
        "I dont want to cancel, just tell me when my plaid arrives",
    ],
)
def test_a_negated_wish_is_not_that_wish(either_classifier, message):
    chat = Chat()
    reply = chat.say(message)
    assert "handoff" not in chat.called and not chat.proposals and "ask_item" not in said(reply)


@pytest.mark.parametrize(
    ("answer", "is_accepted"),
    [("yes", True), ("ben oui", True), ("go on then", True), ("ok thanks", False), ("nah I'll wait", False)],
)
def test_a_short_answer_is_read_against_the_offer(answer, is_accepted):
    chat = Chat()
    chat.say("I was charged twice")
    chat.say(answer)
    assert ("handoff" in chat.called) == is_accepted


def test_beside_a_card_the_offer_is_a_question_so_that_a_yes_confirms_nothing():
    chat = Chat()
    chat.say("the vase is broken")
    assert chat.say("I was charged twice").text.endswith("?")
    chat.say("yes")
    assert chat.called == ["handoff"]


@pytest.mark.parametrize(
    ("message", "language"),
    [("thanks", "fr"), ("ok yes", "fr"), ("and what about my lamp", "en"), ("in english please", "en")],
)
def test_language_changes_with_a_sentence_and_not_with_a_word(message, language):
    chat = Chat()
    chat.say("où est ma commande 1042 ?")
    assert language_of_reply(chat.say(message).text) == language


@pytest.mark.parametrize(
    ("message", "phrase"),
    [
        ("the code is 123456", "code_in_form"),
        ("voilà le code : ••••••", "code_in_form"),
        ("it's ana@example.com", "address_in_form"),
        ("I didn't get any code", "no_code"),
        ("I must have used my other email", "other_address_in_form"),
    ],
)
def test_a_guest_is_led_to_the_form(message, phrase):
    chat = guest()
    for text in ("where is my order?", "ok"):
        chat.say(text)
    assert phrase in said(chat.say(message)) and not chat.calls


def test_a_guest_who_insists_hears_of_the_form_and_never_of_records():
    chat = guest()
    replies = [chat.say("where is my order?") for _ in range(6)]
    assert all(said(reply) & {"prove_address", "proof_needed"} for reply in replies)


def test_a_guest_who_proves_their_other_address_is_not_sent_away_again():
    chat = guest()
    assert "prove_address" in said(chat.say("I ordered with my other email"))
    chat.tools, chat.news = TOOLS, [Fact("signed_in", {})]
    assert "1044" in chat.say().text


def test_deleting_an_account_cancels_no_order():
    said = heard("Please delete my account and stop the newsletters")

    assert matter_of(said, Intent("cancel_order")) == Intent("question.account")
