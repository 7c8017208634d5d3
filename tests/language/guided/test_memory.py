"""Preferences that are worth keeping, when they are brought up, and earlier conversations."""

from pathlib import Path

import pytest

from tests.language.guided.shop import Chat
from tests.support.note_pairs import read_pairs

RELAY, SIZE = "je préfère être livré en point relais", "I wear a size 12"
EARLIER = (
    {"date": "2026-11-03", "role": "customer", "text": "The lamp is for my attic."},
    {"date": "2026-11-03", "role": "staff", "text": "Which order is this about?\n1. Use a 40 W bulb."},
)
WORDINGS = read_pairs(Path(__file__).with_name("note_wordings.txt"))


@pytest.mark.parametrize("message", [message for label, message in WORDINGS if label == "kept"])
def test_lasting_preference_is_kept_whole(message):
    chat = Chat()
    chat.say(message)
    assert chat.calls == [("remember", {"note": message})]


@pytest.mark.parametrize("message", [message for label, message in WORDINGS if label == "not kept"])
def test_what_only_looks_like_one_is_not(message):
    chat = Chat()
    chat.say(message)
    assert not chat.notes


@pytest.mark.parametrize(
    ("answer", "is_kept"), [("yes", True), ("Keep this note", True), ("No thanks", False), ("hello", False)]
)
def test_doubtful_preference_is_kept_only_once_the_customer_agrees(answer, is_kept):
    chat, message = Chat(), "I prefer delivery by cargo bike"
    assert (chat.say(message).choices[0], chat.calls) == ("Keep this note", [])
    chat.say(answer)
    assert chat.calls == [("remember", {"note": message})] * is_kept


def test_sentence_too_long_for_a_note_is_not_cut():
    chat = Chat()
    assert "too long" in chat.say("Remember that I like " + "very " * 70 + "few things").text
    assert not chat.calls


@pytest.mark.parametrize("note", ["Don't call me Sam", "Call me Sam, not", "Only my mother may call me Sam"])
def test_customer_is_not_greeted_by_a_name_that_they_refused(note):
    assert "Sam" not in Chat(notes=[note]).say("Hello there").text


@pytest.mark.parametrize("message", ["don't delete my note about the size", "n'effacez pas mes notes"])
def test_note_that_the_customer_wants_kept_is_not_deleted(message):
    chat = Chat(notes=[SIZE])
    chat.say(message)
    assert list(chat.notes.values()) == [SIZE]


def test_claim_survives_a_preference_in_the_same_sentence():
    chat = Chat()
    chat.say("The vase is broken, and in future I prefer delivery to a locker")
    assert chat.notes and chat.proposals == [("1042", {1: 1}, "damaged")]


@pytest.mark.parametrize(
    ("error", "answer"),
    [
        ("memory_off", "setting is off"),
        ("sensitive", "sensitive"),
        ("too_many_notes", "forget one"),
        ("not_from_customer", "can’t keep"),
    ],
)
def test_refused_note_is_explained_only_to_who_asked_for_it(error, answer):
    results = {"remember": {"error": error}}
    text = Chat(results=results).say("Remember that I am away on Mondays").text
    assert answer in text and "made a note" not in text
    assert answer not in Chat(results=results).say("The vase is broken. I prefer e-mail.").text


def test_replaced_note_is_mentioned():
    chat = Chat(results={"remember": {"note_id": 2, "replaced": [1]}})
    assert "replaces" in chat.say("my size is 14").text


@pytest.mark.parametrize(
    ("message", "brought_up"),
    [
        ("Où est ma commande 1044 ?", [RELAY]),
        ("is there a size guide?", [SIZE]),
        ("Bonjour", []),
        ("le vase est cassé", []),
        ("do you take PayPal?", []),
    ],
)
def test_note_is_brought_up_where_it_is_relevant_and_once(message, brought_up):
    chat = Chat(notes=(RELAY, SIZE))
    first, second = chat.say(message).text, chat.say(message).text
    assert [note for note in (RELAY, SIZE) if note in first] == brought_up
    assert RELAY not in second and SIZE not in second


def test_customer_is_greeted_as_they_asked():
    assert Chat(notes=["Please call me Sam"]).say("Hello there").text.startswith("Hello Sam!")


@pytest.mark.parametrize(
    ("message", "quoted"),
    [
        ("What did I tell you last time about the lamp?", "attic"),
        ("what did you tell me about the bulb in our last chat?", "40 W"),
        ("Qu'est-ce que je vous avais dit sur la lampe la dernière fois ?", "attic"),
        ("que m'avez-vous conseillé la dernière fois pour l'ampoule ?", "40 W"),
    ],
)
def test_earlier_words_are_quoted_with_their_date(either_classifier, message, quoted):
    chat = Chat(earlier=EARLIER)
    text = chat.say(message).text
    assert chat.called == ["search_history"] and quoted in text and "2026" in text
    chat.say("1")
    assert not chat.calls


def test_nothing_earlier_is_admitted():
    assert "found nothing" in Chat().say("What did I tell you last time about the lamp?").text
