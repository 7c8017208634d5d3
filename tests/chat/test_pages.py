from django.test import Client

from assistant.knowledge.memory.notes import MAX_NOTES
from assistant.models import Conversation, Note
from tests.support.clock import later
from tests.support.customers import Chat, token
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order


def test_a_signed_link_opens_the_chat_and_leaves_the_address_bar(client, transactional_db):
    page = client.get("/chat/", {"token": token(lang="fr")}, follow=True)
    assert page.status_code == 200
    assert "token" not in page.redirect_chain[-1][0]
    assert "assistant IA" in page.text


def test_a_bad_link_signs_out_whoever_was_there(signed_in):
    client = signed_in(EMAIL)
    assert "expired" in client.get("/chat/", {"token": token(lifetime=-1)}).text
    assert client.get("/chat/notes/").status_code == 401


def test_the_sign_in_ends_when_the_token_does(signed_in):
    client = signed_in(EMAIL)
    with later(seconds=3700):
        assert client.get("/chat/notes/").status_code == 401


def test_another_site_cannot_press_a_button(chat, model):
    add_order("1", 80_00)
    request, client = chat.propose(model, "1"), Client(enforce_csrf_checks=True)
    client.get("/chat/", {"token": token()})
    assert client.post(f"/chat/requests/{request['id']}/confirm/", {"remedy": "refund"}).status_code == 403


def test_new_conversation_does_not_pile_up_blank_ones(signed_in):
    client = signed_in(EMAIL)
    assert client.post("/chat/new/").url == client.post("/chat/new/").url
    assert Conversation.objects.count() == 1


def test_updates_hold_only_what_follows_the_cursor(chat, signed_in):
    chat.say("First")
    position = Conversation.objects.get().entries.count()
    chat.say("Second")
    updates = signed_in(EMAIL).get(f"/chat/{chat.id}/updates/", {"after": position}).text
    assert ("First" in updates, "You said: Second" in updates) == (False, True)


def remember(chat, model, note):
    model.will(call("remember", note=note), say("Noted."))
    chat.say(f"Remember: {note}")


def test_a_corrected_note_is_what_the_model_sees_next(chat, model, signed_in):
    remember(chat, model, "Likes blue.")
    client = signed_in(EMAIL)
    assert "Remember: Likes blue." in client.get("/chat/notes/").text.partition("<q>")[2]

    client.post(f"/chat/notes/{Note.objects.get().pk}/", {"text": "Likes green."})
    Chat().say("Hello")

    assert "Likes green." in model.last_messages[1]["content"]
    assert "blue" not in str(model.last_messages)


def test_a_correction_that_is_too_long_is_handed_back(chat, model, signed_in):
    remember(chat, model, "Likes blue.")
    page = signed_in(EMAIL).post(f"/chat/notes/{Note.objects.get().pk}/", {"text": "y" * 301})
    assert (page.status_code, Note.objects.get().text) == (422, "Remember: Likes blue.")
    assert "y" * 301 in page.text


def test_notes_do_not_repeat_and_have_a_limit(chat, model):
    remember(chat, model, "Likes blue.")
    remember(chat, model, "likes  BLUE.")
    note = Note.objects.get()
    Note.objects.bulk_create(Note(customer=note.customer, version=note.version) for _ in range(MAX_NOTES - 1))
    remember(chat, model, "One more.")
    assert model.results[-1]["error"] == "too_many_notes"


def test_a_granted_card_shows_the_delivery_that_its_amount_includes(chat, model, signed_in):
    add_order("1", 42_00, shipping_cents=4_90)
    chat.confirm(chat.propose(model, "1"))
    page = signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    card = page.partition('class="card request completed')[2].partition("</article>")[0]
    assert "<dt>Delivery</dt><dd>€4.90" in card and "<dt>Amount</dt><dd>€46.90" in card
