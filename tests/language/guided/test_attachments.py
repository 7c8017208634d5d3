import pytest

from assistant.language.guided.wording import recognise
from assistant.language.llm.types import Fact
from tests.language.guided.shop import Chat


def send(chat, *kinds, texts=()):
    chat.news += [Fact("attachment", {"type": kind}) for kind in kinds]
    return chat.say(*texts)


@pytest.mark.parametrize(
    ("opening", "caption", "answer"),
    [
        ("Un souci avec le vase de la commande 1042", "Voici la photo", "Il est cassé"),
        ("An issue with the vase from order 1042", "Here's the photo", "It is broken"),
    ],
)
def test_files_leave_the_open_question_and_then_the_card_standing(opening, caption, answer):
    chat = Chat()
    question = chat.say(opening)
    for reply in (send(chat, "photo", "photo"), chat.say(caption)):
        assert "ask_reason" in recognise(reply.text) and reply.choices == question.choices
        assert recognise(reply.text) & {"photos_received", "file_is_here"}

    assert {"photo_received", "see_card"} <= recognise(send(chat, "photo", texts=[answer]).text)
    reply = send(chat, "pdf")
    assert {"pdf_received", "card_still_open"} <= recognise(reply.text) and "?" not in reply.text


def test_a_photo_can_open_the_conversation():
    chat = Chat(language="en")
    assert "paper clip" in chat.say("Can I send you a photo?").text
    reply = send(chat, "photo")
    assert reply.text.startswith("Thank you for the photo.")
    assert "ask_order" in recognise(chat.say(reply.choices[0]).text)
