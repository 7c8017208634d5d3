"""No note is kept or deleted on a guess, and no note or order is passed over in silence."""

import pytest

from tests.language.guided.shop import Chat, order

NOTES = ["I prefer email", "Leave parcels with the neighbour", "Laissez les colis au voisin"]


@pytest.mark.parametrize(
    "message",
    [
        "forget everything except the email",
        "oublie tout sauf le voisin",
        "forget everything but the email",
        "delete my notes, not the email one",
        "forget all my notes apart from I prefer email",
        "keep the email note and forget the rest",
    ],
)
def test_exception_deletes_no_note(message):
    chat = Chat(notes=NOTES)
    assert list(chat.say(message).choices) == NOTES and not chat.calls
    chat.say(NOTES[1])
    assert list(chat.notes.values()) == [NOTES[0], NOTES[2]]


@pytest.mark.parametrize(
    "message",
    [
        "Remember that I prefer email. Actually no, scratch that, I changed my mind and I do not want you to "
        "keep anything about me at all.",
        "I prefer email. Cancel that.",
        "Remember that I prefer email. Cancel that.",
        "Je préfère le mail. Annulez ça.",
        "I prefer email. Just for this return.",
    ],
)
def test_preference_with_an_afterthought_is_only_offered(message):
    chat = Chat()
    assert len(chat.say(message).choices) == 3 and not chat.calls


def test_request_beside_a_doubtful_preference_is_answered():
    chat = Chat()
    text = chat.say("Remember that I prefer email. Scratch that, where is order 1044?").text
    assert "1044" in text and not chat.notes


@pytest.mark.parametrize("lead", ["Remember that ", ""])
def test_second_preference_is_named_as_left(lead):
    chat = Chat()
    assert "nuts" in chat.say(f"{lead}I prefer email. {lead}I am allergic to nuts.").text
    assert "nuts" in chat.say("yes").text
    assert list(chat.notes.values()) == [f"{lead}I prefer email"]


def test_corrected_preference_is_the_one_offered():
    text = Chat().say("I prefer email. Actually no, I prefer phone.").text
    assert "phone" in text and "email" not in text


def test_records_that_were_not_read_are_not_said_to_show_nothing():
    chat = Chat(results={"lookup_order": {"error": "unavailable"}})
    chat.say("where is order 1042?")
    text = chat.say("where is order 1043?").text
    assert "records" not in text and "still can’t" in text


@pytest.mark.parametrize(
    "message",
    [
        "where is my refund for orders 1042 and 1043?",
        "où en est mon remboursement pour les commandes 1042 et 1043 ?",
        "where are orders 1042, 9999 and 1043?",
    ],
)
def test_each_order_is_answered(message):
    reply = Chat().say(message)
    assert "1042" in reply.text and "1043" in reply.text and len(reply.choices) == 1


def test_orders_beyond_the_limit_are_named():
    numbers = [str(number) for number in range(1041, 1046)]
    chat = Chat([order(number, ("Desk lamp", 1), status="shipped") for number in numbers])
    chat.say("where is my order?")
    text = chat.say("all of them").text
    assert all(number in text for number in numbers) and "haven’t looked at" in text


def test_staff_are_told_of_each_order_to_cancel():
    chat = Chat([order(number, ("Desk lamp", 1), status="pending") for number in ("1044", "1045")])
    chat.say("cancel orders 1044 and 1045")
    summary = chat.calls[-1][1]["reason"].partition("Latest messages")[0]
    assert "1044" in summary and "1045" in summary


def test_preference_left_by_a_handoff_is_named():
    chat = Chat()
    assert "to remember" in chat.say("I prefer email. Can I talk to a human?").text
    assert chat.called == ["handoff"]


def test_a_word_that_only_begins_like_keeping_spares_no_note():
    chat = Chat(notes=["Je préfère les e-mails", "Laissez les colis au gardien"])
    chat.say("oubliez la note sur le gardien")
    assert list(chat.notes.values()) == ["Je préfère les e-mails"]
