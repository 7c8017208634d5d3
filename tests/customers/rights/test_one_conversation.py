"""Conversations that may mention an erased customer are listed, and any one can be erased."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from assistant.audit.verification import verify
from assistant.backoffice.rights import customers
from assistant.conversations.messages import post_message
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.likely_mentions import likely_mentions
from assistant.harness.runtime.turns import run_due_turn
from assistant.knowledge.guided_examples import save_example
from assistant.models import Attachment, Conversation, Entry, Event, Gap, Note
from orders.actors import SYSTEM, Actor
from tests.customers.rights.test_erasure import amounts, erase, is_stored
from tests.support.customers import Chat
from tests.support.files import attach, photo
from tests.support.guests import Guest
from tests.support.scripted import Pause, call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order

CLUES = {
    "Je suis ZOE LEFEVRE-ROY": ["name"],
    "Lefèvre Roy, Zoé, commande n°1042": ["name", "order"],
    "About #1042": ["order"],
    "fr 77001 never came": ["order"],
    "Livrez au 3, Rue des Lilas": ["street"],
    "Parcel 6A12345678": ["code"],
    "Zoé is my cat, and Lefèvre my town": [],
    "I paid 1042 euros for 12 cups in 77001 Melun": [],
    "Order 12, or order 10421": [],
    "13 rue des Lilas": [],
    f"I am {EMAIL}": [],  # The erasure takes this one by itself.
}


def written(text, customer=None):
    conversation = Conversation.objects.create(customer=customer, guest=uuid.uuid4(), language="en")
    post_message(conversation, text, actor=Actor("customer"))
    return conversation


def command(*arguments):
    call_command("conversation", *map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def page_of(conversation_id):
    return reverse("admin:assistant_conversation_erase", args=[conversation_id])


def test_a_likely_mention_is_of_a_whole_name_a_street_or_a_telling_number(transactional_db):
    for number in ("12", "1042", "FR-77001"):
        order = add_order(number, 20_00, name="Zoé Lefèvre-Roy", tracking_numbers=["6A12345678"])
    written("Zoé Lefèvre-Roy, 3 rue des Lilas à Melun.", order.customer)
    neighbours = written(f"It is for {EMAIL}", add_order("9", 10_00, email=OTHER_EMAIL).customer)
    texts = {written(text): text for text in CLUES}

    found = {each.conversation: each.clues for each in likely_mentions(Holdings.at(EMAIL)).mentions}

    assert found.pop(neighbours) == ["email"]
    assert {texts[each]: clues for each, clues in found.items()} == {
        text: clues for text, clues in CLUES.items() if clues
    }


def test_the_pages_list_them_before_and_after_the_erasure(
    transactional_db, operator, agent, signed_in, monkeypatch
):
    customer = add_order("1042", 20_00, name="Ana Roy").customer
    guests, _later = written("Roy Ana here"), written("Hello")
    page = reverse("admin:orders_customer_erase", args=[customer.pk])
    erasing = f"{page_of(guests.pk)}?for={customer.pk}"
    with monkeypatch.context() as patched:
        patched.setattr(customers, "SEARCHED_MESSAGES", 1)
        assert "Only the latest 1 messages" in operator.get(page).text

    assert erasing in operator.get(page).text
    assert erasing in operator.post(page, {"email": EMAIL}, follow=True).text
    assert "Roy Ana here" in operator.get(erasing).text
    assert signed_in(agent).post(erasing).status_code == 403
    assert "nothing was erased" in operator.post(erasing, {"seen": 0}).text
    for _click in range(2):
        shown = operator.post(erasing, {"seen": 1}, follow=True).text
        assert "Erased on" in shown and erasing not in shown

    assert not is_stored("Roy Ana")
    assert Entry.objects.get(event=Event.CONVERSATION_ERASED).actor_kind == "staff"
    assert (
        operator.get(
            f"/admin/assistant/entry/{Entry.objects.get(event=Event.CUSTOMER_ERASED).pk}/change/"
        ).status_code
        == 200
    )
    verify()


def test_the_commands_list_show_and_erase_them(transactional_db):
    add_order("1042", 20_00, name="Ana Roy")
    guests = written("Ana Roy, order 1042")
    with pytest.raises(CommandError, match=str(guests.pk)):
        call_command("customer", "erase", EMAIL)

    assert json.loads(erase(EMAIL, "--json"))["mentions"][0]["clues"] == ["name", "order"]
    assert str(guests.pk) in erase() and "order 1042" in command("show", guests.pk)
    with pytest.raises(CommandError, match="Add --yes"):
        command("erase", guests.pk)
    with pytest.raises(CommandError, match="No conversation"):
        command("erase", uuid.uuid4(), "--yes")
    command("erase", guests.pk, "--yes")

    assert not is_stored("Ana Roy") and str(guests.pk) not in erase()


def test_all_that_was_drawn_from_it_goes_and_the_rest_stays(chat, model):
    add_order("1", 20_00)
    chat.claim(model, "1")
    fact = "I prefer zqnote wrapping"
    model.will(call("remember", note=fact), call("search_help", query="zqgap"))
    model.will(say("zqreply"))
    chat.say(fact)
    chat.say("The zqmessage is under the stairs")
    save_example("The zqmessage is under the stairs", "other", actor=SYSTEM)
    attach(chat, photo(), name="zqphoto.jpg")
    chat.wait()
    other = Chat()
    model.will(call("search_history", query="stairs"), say("I found it."))
    other.say("What did I say of the stairs?")
    assert Note.objects.exists() and Gap.objects.exists()
    sums = amounts()

    command("erase", chat.id, "--yes")

    assert not is_stored("zq")
    assert not (Note.objects.exists() or Gap.objects.exists() or Attachment.objects.exists())
    assert amounts() == sums and chat.post("Hello?").status_code == 404
    assert other.say("And now?")["state"] == "idle" and len(other.texts("customer")) == 2
    verify()


def test_a_guests_address_goes_with_it(transactional_db, mailbox):
    guest = Guest()
    guest.say("Hello")
    guest.post("address", email=EMAIL)
    assert is_stored(EMAIL)

    command("erase", Conversation.objects.get().pk, "--yes")

    guest.post("address", email=EMAIL)
    assert not is_stored(EMAIL)


def test_a_running_turn_cannot_write_it_back(chat, model):
    model.will([pause := Pause(), *call("remember", note="I prefer zqnote wrapping")])
    chat.post("I prefer zqnote wrapping")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(run_due_turn, uuid.UUID(chat.id))
        pause.wait()
        command("erase", chat.id, "--yes")
        pause.release()

    assert not is_stored("zqnote") and not Note.objects.exists()
