"""Preferences that are worth keeping, when they are brought up, and earlier conversations."""

import pytest

from tests.guided.shop import Chat

RELAY, SIZE = "je préfère être livré en point relais", "I wear a size 12"
EARLIER = (
    {"date": "2026-11-03", "role": "customer", "text": "The lamp is for my attic."},
    {"date": "2026-11-03", "role": "staff", "text": "Which order is this about?\n1. Use a 40 W bulb."},
)


@pytest.mark.parametrize(
    ("message", "note"),
    [
        (
            "Pourriez-vous noter pour la prochaine fois que je suis absent le lundi ?",
            "je suis absent le lundi",
        ),
        ("Could you note for future orders that I live on the 3rd floor?", "I live on the 3rd floor"),
        ("Au fait, je chausse du 39", "je chausse du 39"),
        ("my shoe size is 9", "my shoe size is 9"),
        ("Please call me Sam.", "Please call me Sam"),
        ("appelez-moi Léa", "appelez-moi Léa"),
        ("I always use the pick-up point", "I always use the pick-up point"),
        ("vous pouvez me tutoyer", "vous pouvez me tutoyer"),
    ],
)
def test_lasting_preference_is_kept(message, note):
    chat = Chat()
    chat.say(message)
    assert chat.calls == [("remember", {"note": note})]


@pytest.mark.parametrize(
    "message",
    [
        "call me back",
        "Call me ASAP",
        "appelez-moi demain",
        "I'm a size 12, will it fit?",
        "je fais du 40 et la robe est trop petite",
        "I'd prefer delivery tomorrow",
        "I'd prefer a bigger size",
    ],
)
def test_wish_of_the_moment_is_not(message):
    chat = Chat()
    chat.say(message)
    assert not chat.notes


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
