import re
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from assistant.conversations.attachments.adding import erase_guests_files
from assistant.conversations.handover import hand_off
from assistant.conversations.visits import forget_lapsed_visits
from assistant.gate.rules import change_rules
from assistant.harness.replay import prompt_of
from assistant.models import (
    Attachment,
    Code,
    Conversation,
    Entry,
    Event,
    Handover,
    Mail,
    Note,
    Payload,
    Request,
    Visit,
    Withdrawal,
)
from assistant.plumbing.limits import rates
from orders.actors import SYSTEM
from orders.models import Customer
from tests.support.clock import later
from tests.support.customers import Chat, run_due_turns
from tests.support.files import photo
from tests.support.guests import Guest
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say, voucher_call
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


@pytest.fixture
def guest(transactional_db):
    return Guest()


def offered(model):
    return {tool["function"]["name"] for tool in model.requests[-1]["tools"]}


def another(code):
    return f"{(int(code) + 1) % 1_000_000:06}"


@pytest.mark.parametrize(
    "attempt",
    [
        call("list_orders"),
        voucher_call("1"),
        call("remember", note="Hi"),
        call("search_history", query="vase"),
    ],
)
def test_a_guest_reaches_no_tool_for_customers(guest, model, attempt):
    add_order("1", 80_00, email="")  # Nobody's, as a guest is nobody.
    model.will(attempt, say("Sorry."))
    guest.say("Hi")
    assert offered(model) == {"handoff", "load_skill", "search_help", "verify_email"}
    assert model.results[-1]["error"] == "unknown_tool"
    assert not Request.objects.exists()
    assert not Note.objects.exists()


def test_after_the_code_the_assistant_goes_on_with_notes_and_orders(guest, model, mailbox):
    add_order("1", 80_00)
    model.will(call("remember", note="Likes blue."), say("Noted."))
    Chat().say("Remember: Likes blue.")
    model.will(call("verify_email"), say("See below."))
    assert '<details class="card" open>' in guest.say("My vase is broken")
    assert "blue" not in str(model.last_messages)

    model.will(voucher_call("1"), say("See the card."))
    code = guest.ask_for_code(mailbox, EMAIL.upper())
    guest.post("code", code=f"{code[:3]} {code[3:]}")
    run_due_turns()

    assert Request.objects.get().conversation == guest.conversation
    assert "verify_email" not in offered(model)
    assert "blue" in str(model.last_messages)
    assert code not in str(model.requests) + str(Payload.objects.values_list("text")) + str(
        Code.objects.values()
    )
    first, *_, last = guest.conversation.entries.filter(event=Event.MODEL_REPLIED)
    assert ("is a guest" in prompt_of(first).system, "is a guest" in prompt_of(last).system) == (True, False)


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["The item in order 1 arrived broken"], "€80.00"),
        (["Mon article est arrivé cassé", "c'est la commande 1", "d'accord"], "80,00"),
        (["The item in order 1 arrived broken", "it is someone@example.com"], "€80.00"),
        (["Hello", "Where is my order?"], "delivered"),
        (["What do you remember about me?"], "no notes"),
    ],
)
def test_the_built_in_model_asks_for_the_address_and_goes_on(guest, mailbox, messages, expected):
    add_order("1", 80_00)
    for message in messages:
        before = guest.say(message)
    assert guest.conversation.entries.filter(event=Event.ADDRESS_ASKED).exists()
    assert expected not in before
    assert expected in guest.prove(mailbox, EMAIL)


def test_known_and_unknown_addresses_get_the_same_card_and_mail(transactional_db, mailbox):
    add_order("1", 80_00)
    seen = []
    for email in (EMAIL, OTHER_EMAIL):
        card = Guest().post("address", email=email).text
        run_jobs()
        seen.append(re.sub(rf"{email}|[0-9a-f-]{{36}}|\d{{6}}", "", card + mailbox.texts[-1]))
    assert seen[0] == seen[1]
    assert [message["To"] for message in mailbox.messages] == [EMAIL, OTHER_EMAIL]
    assert Customer.objects.count() == 1


def test_a_code_has_three_tries(guest, mailbox):
    code = guest.ask_for_code(mailbox, EMAIL)
    assert "six digits" in guest.post("code", code="12").text  # Which uses no try.
    answers = [guest.post("code", code=typed).text for typed in [another(code)] * 3 + [code]]
    for answer, words in zip(
        answers, ["2 tries left", "1 try left", "last try", "no longer valid"], strict=True
    ):
        assert words in answer
    assert guest.conversation.customer is None


def test_a_code_lasts_ten_minutes(guest, mailbox):
    code = guest.ask_for_code(mailbox, EMAIL)
    with later(minutes=10, seconds=1):
        assert "no longer valid" in guest.post("code", code=code).text
    with later(minutes=9):
        guest.post("code", code=code)
    assert guest.conversation.customer.email == EMAIL


def test_a_code_serves_only_its_own_visit_until_it_is_replaced(guest, mailbox):
    code = guest.ask_for_code(mailbox, EMAIL)
    assert "no longer valid" in Guest().post("code", code=code).text
    guest.ask_for_code(mailbox, OTHER_EMAIL)
    assert "not the code" in guest.post("code", code=code).text


def test_codes_are_limited_by_mailbox_and_by_network(transactional_db, mailbox, settings):
    answers = [Guest(f"192.0.2.{n}").post("address", email=f"Ana+{n}@example.com").text for n in range(6)]
    assert ["Too many codes" in answer for answer in answers] == [False] * 5 + [True]
    settings.CODES_PER_ADDRESS = 1
    assert "Too many codes" in Guest("192.0.2.1").post("address", email=OTHER_EMAIL).text
    assert Mail.objects.count() == 5


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ana",
        "\u212aim@b.fr",
        "a@\uff42.fr",
        '"ana"@example.com',
        "a@b.fr\nBcc: c@d.fr",
        "a\x00@b.fr",
        "<b>" + "a" * 300 + "@b.fr",
    ],
)
def test_what_is_no_address_gets_no_mail(guest, mailbox, typed):
    card = guest.post("address", email=typed).text
    assert ("not an e-mail address" in card, "<b>" in card, Mail.objects.count()) == (True, False, 0)


def test_a_code_typed_as_a_message_is_hidden_from_the_model(guest, model, mailbox):
    guest.say("It is order 654321")
    code = guest.ask_for_code(mailbox, EMAIL)
    guest.say(f"My code is {code}, or {another(code)}")
    assert "654321" in str(model.last_messages)
    assert model.last_messages[-1]["content"].endswith("My code is ••••••, or ••••••")


def test_the_guided_model_sends_a_typed_code_to_the_form_and_goes_on_afterwards(guest, mailbox):
    add_order("1", 80_00)
    guest.say("Where is my order 1?")
    code = guest.ask_for_code(mailbox, EMAIL)
    assert "take a code from a message" in guest.say(f"the code is {code}")
    guest.post("code", code=code)
    run_due_turns()
    assert "marked as delivered" in guest.page


def test_the_guests_pass_is_worthless_after_the_code(guest, mailbox):
    copy = Client()
    copy.cookies = deepcopy(guest.client.cookies)
    guest.prove(mailbox, EMAIL)
    assert (copy.get(guest.path).status_code, guest.client.get(guest.path).status_code) == (401, 200)
    with later(hours=4, seconds=1):
        assert guest.client.get(guest.path).status_code == 401


def test_guests_see_nothing_of_each_other_or_of_customers(guest, chat, model):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    for path in (Guest().path, f"/chat/{chat.id}/"):
        assert guest.client.get(path).status_code == 404
        assert guest.client.post(f"{path}address/", {"email": EMAIL}).status_code == 404
    assert guest.client.post(f"/chat/requests/{request['id']}/cancel/").status_code == 404
    assert guest.client.get("/chat/notes/").status_code == 401


def test_without_mail_a_guest_is_offered_a_person(guest):
    page = guest.say("Where is my order 1042?")
    assert ("pass you to a person" in page, "Send a code" in page) == (True, False)
    guest.say("Yes")
    assert guest.conversation.state == "with_staff"


def test_proving_an_address_takes_nothing_from_staff(guest, model, mailbox):
    model.will(call("verify_email"), say("See below."))
    guest.say("My vase is broken")
    hand_off(guest.conversation, Handover.TAKEOVER, actor=SYSTEM)
    guest.prove(mailbox, EMAIL)
    assert (guest.conversation.state, len(model.requests)) == ("with_staff", 2)


def test_what_was_said_as_a_guest_is_found_later(guest, model, mailbox):
    guest.say("My teapot whistles")
    guest.prove(mailbox, EMAIL)
    model.will(call("search_history", query="teapot"), say("Found."))
    Chat().say("What did I say?")
    assert "whistles" in str(model.results[-1])


def test_guests_cannot_use_up_the_customers_tokens(guest, model):
    change_rules(actor=SYSTEM, tokens_for_guests=1)
    assert "a guided assistant is answering" in guest.say("Hello")
    assert Chat().say("Hello")["messages"][-1]["text"] == "You said: Hello"


def test_new_guests_and_their_messages_are_limited_by_network(transactional_db, settings):
    settings.GUESTS_PER_ADDRESS = 1
    guest = Guest()
    assert Client(REMOTE_ADDR="192.0.2.1").get("/chat/").status_code == 429
    assert [guest.post("messages", text="Hi").status_code for _ in range(6)] == [202] * 5 + [429]


def test_a_shop_can_turn_guests_off(guest):
    change_rules(actor=SYSTEM, welcomes_guests=False)
    assert (guest.client.get(guest.path).status_code, Client().get("/chat/").status_code) == (401, 401)


def test_lapsed_visits_go_with_their_blank_conversations_and_addresses(guest, model, mailbox):
    guest.say("Hello")
    guest.ask_for_code(mailbox, EMAIL)
    Guest()
    entries = Entry.objects.count()
    with later(days=15):
        forget_lapsed_visits()
    assert EMAIL not in str(Payload.objects.values_list("text"))
    assert [table.objects.count() for table in (Visit, Code, Mail, Conversation, Entry)] == [
        0,
        0,
        0,
        1,
        entries,
    ]


def test_a_code_takes_up_only_the_conversation_in_which_it_is_typed(guest, mailbox):
    add_order("1", 80_00)
    guest.say("I changed my mind, I want to return order 1")
    left = guest.conversation
    guest.path = guest.client.post("/chat/new/").url
    guest.say("Where is my order 1?")
    assert "delivered" in guest.prove(mailbox, EMAIL)
    guest.path = f"/chat/{left.pk}/"
    guest.say("Hello")
    assert (Request.objects.count(), Withdrawal.objects.count()) == (0, 0)


def test_a_mailbox_with_no_orders_shares_the_guests_tokens(guest, model, mailbox):
    guest.prove(mailbox, EMAIL)
    guest.say("Hello")
    change_rules(actor=SYSTEM, tokens_for_guests=1)
    guest.path = guest.client.post("/chat/new/").url
    assert "a guided assistant is answering" in guest.say("Hello")
    add_order("1", 80_00)
    guest.path = guest.client.post("/chat/new/").url
    assert "You said: Hello" in guest.say("Hello")


def test_a_guest_reaches_a_person_even_where_customers_confirm_that(guest):
    change_rules(actor=SYSTEM, tool_permissions={"handoff": "confirm"})
    guest.say("I want to talk to a person")
    assert guest.conversation.state == "with_staff"


def test_a_guest_cannot_fill_the_log_by_changing_their_answer(guest):
    guest.say("Hello")
    answers = [guest.post("outcome", answer=answer).status_code for answer in ["yes", "no"] * 3]
    assert answers == [204] * 5 + [409]


def test_guests_files_share_a_quota_of_stored_bytes_and_are_not_kept(guest, monkeypatch):
    def send(data):
        return guest.post("files", file=SimpleUploadedFile("vase.jpg", data)).status_code

    monkeypatch.setattr(rates, "GUEST_KILOBYTES", 1)
    assert [send(b"junk"), send(photo(size=(8, 8))), send(photo(size=(8, 8)))] == [422, 202, 429]
    for days, kept in [(29, 1), (31, 0)]:
        with later(days=days):
            erase_guests_files()
        assert Attachment.objects.count() == kept
