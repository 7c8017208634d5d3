"""A deleted note comes back neither through a search nor from the message that it rested on."""

import pytest

from assistant.knowledge.memory import notes
from assistant.models import Entry, Note, Payload
from orders.actors import ASSISTANT, Actor
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import EMAIL

SENTENCE = "I am allergic to walnuts."


def recalled(use, *queries):
    results = (use(Chat(), "Could you check?", "search_history", query=query) for query in queries)
    return " ".join(passage["text"] for result in results for passage in result["passages"])


def delete_note():
    note = Note.objects.get()
    notes.delete_note(note.customer, note.pk, actor=note.customer.actor)


@pytest.fixture
def note(chat, model):
    model.will(call("remember", note="Allergic to walnuts"), say("Noted: nothing from that tree for you."))
    chat.say(f"My teapot leaks. {SENTENCE}")
    model.will(say("It holds a litre. It has no walnut handle."))
    chat.say("How big is the teapot?")
    return Note.objects.get()


@pytest.mark.parametrize("how", ["chat", "page", "all", "undo", "correct", "staff", "expired"])
def test_a_deleted_note_is_not_recalled_and_the_rest_is(chat, model, use, note, signed_in, agent, how):
    client, shown = signed_in(EMAIL), Entry.objects.get(event="note.shown")
    if how == "chat":
        model.will(call("forget", note_id=note.pk), say("I no longer know about that tree."))
        Chat().say("Forget the thing about walnuts")
    elif how in ("staff", "expired"):
        notes.delete_note(note.customer, note.pk, actor=Actor("staff", agent.pk))
        if how == "expired":
            Payload.objects.filter(entry=note.version).delete()
    else:
        client.post(
            *{
                "page": (f"/chat/notes/{note.pk}/", {"delete": "1"}),
                "all": ("/chat/notes/delete/",),
                "undo": (f"/chat/{chat.id}/notes/{shown.position}/undo/",),
                "correct": (f"/chat/notes/{note.pk}/", {"text": "I like jazz"}),
            }[how]
        )
    found = recalled(use, "last time", "walnuts", "allergic", "tree", "teapot")
    assert [word for word in ("walnut", "allergic", "tree") if word in found] == []
    assert how == "expired" or ("My teapot leaks. […]" in found and "It holds a litre. […]" in found)


def test_an_answer_about_the_notes_goes_whatever_its_words(model, use, note):
    model.will(say("You avoid the fruit of one tree."))
    Chat().say("What do you know about me?")
    delete_note()
    assert recalled(use, "fruit") == ""


def test_a_note_in_a_models_words_takes_its_source_with_it(chat, use):
    chat.say("Je joue du violoncelle")
    source = Entry.objects.get(event="message.received")
    notes.save_note(source.customer, "Plays the cello", message_id=source.pk, actor=ASSISTANT)
    assert "violoncelle" in recalled(use, "violoncelle")
    delete_note()
    assert recalled(use, "violoncelle") == ""
    assert use(chat, "Merci", "remember", note="Je joue du violoncelle")["error"] == "not_from_customer"


def test_what_a_deleted_note_had_replaced_goes_too(remember, use):
    remember("I prefer pick-up points")
    remember("Deliver to my home from now on")
    assert "pick-up" in recalled(use, "pick-up")
    delete_note()
    assert recalled(use, "pick-up", "home") == ""


def test_the_same_thing_said_elsewhere_goes_and_a_mere_word_in_common_stays(remember, use):
    Chat().say("Du papier cadeau bleu, toujours. J'aime les emballages bleus.")
    Chat().say("My blue vase is broken")
    remember("I prefer blue wrapping")
    delete_note()
    found = recalled(use, "emballages", "vase")
    assert ("emballages" in found, "My blue vase is broken" in found) == (False, True)


def test_what_is_restored_or_said_afterwards_is_recalled(use, note):
    delete_note()
    Chat().say("Do you sell walnuts?")
    assert ("Do you sell" in (found := recalled(use, "walnuts")), SENTENCE in found) == (True, False)
    notes.bring_back(note.customer, note.version_id, actor=note.customer.actor)
    assert SENTENCE in recalled(use, "allergic")


def test_a_deleted_note_does_not_return_in_the_sentence_of_another(chat, remember, use):
    remember("I am allergic to walnuts and I like blue")
    delete_note()
    assert use(chat, "Thanks", "remember", note="I like blue")["error"] == "not_from_customer"


def test_the_request_to_forget_is_no_source(chat, model, use, note):
    model.will(call("forget", note_id=note.pk), call("remember", note=SENTENCE), say("Done."))
    chat.say(f"Forget that {SENTENCE}")
    assert use(chat, "Thanks", "remember", note=SENTENCE)["error"] == "not_from_customer"
    assert not Note.objects.exists()


def test_with_the_guided_model_a_note_is_agreed_to_and_then_forgotten_for_good(chat, settings):
    settings.MODEL, sentence = "guided", "I prefer delivery by cargo bike"
    chat.say(sentence)
    assert not Note.objects.exists()
    chat.say("yes")
    assert Note.objects.get().text == sentence
    later = Chat()
    later.say("Forget my note about the bike")
    later.say("What did I tell you last time about the bike?")
    assert (Note.objects.count(), "found nothing" in later.texts("assistant")[-1]) == (0, True)
