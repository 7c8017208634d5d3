import json

import pytest
from django.db import connection

from assistant.conversations.handover import hand_back, leave_note, reply_as_staff
from assistant.conversations.messages import post_message
from assistant.gate.rules import change_rules
from assistant.harness.replay import prompt_of
from assistant.models import Conversation, Entry, SavedReply
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order, add_staff

REPLIES = "/admin/assistant/savedreply/"


def position():
    return Conversation.objects.get().entries.last().position


def test_taking_over_without_a_word_silences_the_assistant_once(chat, model, page, desk, agent):
    chat.say("Hello")
    desk.post(page, {"take_over": ""}), desk.post(page, {"take_over": ""})
    conversation = Conversation.objects.get()
    assert (conversation.assignee, conversation.waiting_since) == (agent, None)
    assert Entry.objects.filter(event="conversation.assigned").count() == 1

    assert chat.say("Anyone?")["state"] == "with_staff"
    assert len(model.requests) == 1
    assert Conversation.objects.get().reply_by


def test_a_colleagues_conversation_is_taken_only_by_naming_them(
    handed_off, chat, page, desk, agent, colleague, signed_in
):
    assert "Take it over to reply" not in desk.get(page).text
    signed_in(colleague).post(page, {"take_over": ""})
    assert "sam has this conversation. Take it over to reply" in desk.get(page).text
    for form in (
        {"take_over": ""},
        {"hand_back": 1},
        {"close": 1, "seen": position()},
        {"text": "Kept words"},
    ):
        refused = desk.post(page, form).text
        assert "A colleague has this conversation" in refused
    assert "Kept words" in refused and "Take over from sam" in refused
    assert (Conversation.objects.get().assignee, chat.texts("staff")) == (colleague, [])

    desk.post(page, {"take_over": colleague.pk})
    taken = Entry.objects.filter(event="conversation.assigned").latest("id")
    assert (taken.actor_id, taken.data) == (agent.pk, {"taken_from": colleague.pk})
    assert "agent took this conversation over from sam" in desk.get(page).text


@pytest.mark.parametrize(("field", "event"), [("text", "staff.replied"), ("note", "staff.noted")])
def test_a_text_is_stored_once_and_a_refused_one_is_handed_back(handed_off, page, desk, field, event):
    for text in ("Once", "Once", "Reworded"):
        desk.post(page, {field: text, "client_id": "same"})
    refused = desk.post(page, {field: "x" * 4001}).text
    assert "the limit is 4000" in refused and "x" * 4001 in refused
    assert [entry.text for entry in Entry.objects.filter(event=event).order_by("id")] == ["Once", "Reworded"]


def test_a_note_reaches_staff_and_nobody_else(chat, model, page, desk, signed_in, settings):
    settings.CONTEXT_TOKENS = 4000
    chat.say("My teapot is late.")
    desk.post(page, {"note": "Teapot <b>zanzibar</b>"})
    assert chat.read()["state"] == "idle"
    assert "Teapot &lt;b&gt;zanzibar" in desk.get(page).text

    for _ in range(5):
        chat.say("And then? " * 100)
    model.will(call("search_history", query="teapot"), say("Found."))
    Chat().say("What did I say about my teapot?")

    customer, summaries = signed_in(EMAIL), Entry.objects.filter(event="context.summarised")
    assert summaries and "My teapot is late." in str(model.results)
    outside = [
        customer.get(f"/chat/{chat.id}/").text,
        customer.get(f"/chat/{chat.id}/updates/").text,
        json.dumps([chat.read(), model.requests, [each.content for each in summaries]]),
        repr(desk.get(page).context["summary"]),
    ]
    assert all("teapot" in text and "zanzibar" not in text for text in outside)


def test_a_note_does_not_disturb_a_running_turn(chat, model, agent):
    def note():
        leave_note(Conversation.objects.get(), "Watching.", actor=Actor("staff", agent.pk))
        connection.close()  # This is the scripted model's thread.

    model.will([note, *call("list_orders")], say("You have no orders."))
    chat.say("My orders?")
    assert Entry.objects.filter(event="staff.noted").exists()
    assert (chat.texts("assistant"), len(model.requests)) == (["You have no orders."], 2)


def test_closing_tells_the_customer_and_leaves_old_messages_unanswered(handed_off, chat, model, page, desk):
    chat.post("Never mind, thanks.")
    form = {"close": 1, "seen": position()}
    desk.post(page, form), desk.post(page, form)

    conversation = Conversation.objects.get()
    assert conversation.closed_at and not (conversation.assignee or conversation.reply_by)
    assert (chat.wait()["state"], len(model.requests)) == ("idle", 1)
    assert sum("has closed this conversation" in text for text in chat.texts("notice")) == 1
    Conversation.objects.update(is_solved=True)
    assert ">Solved<" in desk.get("/admin/assistant/conversation/?tab=all").text

    chat.say("Another thing.")
    sent = str(model.last_messages)
    assert sent.index("Never mind") < sent.index("closed_by_staff") < sent.index("Another thing")
    assert Conversation.objects.get().closed_at is None


def test_after_a_close_the_built_in_model_answers_only_the_new_message(
    handed_off, chat, page, desk, settings
):
    settings.MODEL = "guided"
    add_order("1042", 80_00)
    chat.post("Item 1 of order 1042 arrived broken, I want to return it.")
    desk.post(page, {"close": 1, "seen": position()})
    assert chat.say("Hello")["requests"] == []


@pytest.mark.parametrize("seen", ["before", "", "nonsense"])
def test_closing_does_not_swallow_an_unseen_message(handed_off, chat, page, desk, seen):
    seen = position() if seen == "before" else seen
    chat.post("Wait, one more thing.")
    refused = desk.post(page, {"close": 1, "seen": seen, "text": "Goodbye."}).text
    assert all(text in refused for text in ("has just written again", "Wait, one more thing.", "Goodbye."))
    assert (chat.read()["state"], chat.texts("staff")) == ("with_staff", [])


def test_the_assistant_knows_how_a_long_talk_with_staff_ended(handed_off, chat, model, agent, settings):
    settings.CONTEXT_TOKENS, settings.MESSAGES_PER_CUSTOMER = 5000, 1000
    conversation, staff = Conversation.objects.get(), Actor("staff", agent.pk)
    for number in range(40):
        post_message(conversation, f"Question {number}. " + "And this? " * 30, actor=SYSTEM)
        reply_as_staff(conversation, f"Answer {number}. " + "Like so. " * 30, actor=staff)
    reply_as_staff(conversation, "A courier comes on Monday.", actor=staff)
    hand_back(conversation, actor=staff)

    for text in ("Which day?", "Sure?"):
        assert chat.say(text)["state"] == "idle"
        sent = str(model.last_messages)
        assert "A courier comes on Monday." in sent and "A person, please." in sent
        replayed = prompt_of(Entry.objects.filter(event="model.replied").latest("id"))
        assert str(replayed.messages).count("Like so.") == sent.count("Like so.") < 40 * 30


def test_the_summary_and_the_records_stand_beside_the_conversation(chat, model, page, desk):
    add_order("1042", 30_00), add_order("1043", 50_00), add_order("999", 10_00, email="ben@example.com")
    chat.say("Hi")
    code = chat.claim(model, "1042")["voucher_code"]
    model.will(call("handoff", reason="Wants a gesture."))
    chat.say("A person.")

    shown = desk.get(page).context
    summary = shown["summary"]
    assert (summary.asked, summary.handover_reason) == ("It is broken.", "Wants a gesture.")
    assert [*map(str, summary.orders), *(each.state for each in summary.requests)] == ["1042", "completed"]
    assert [panel.order.number for panel in shown["panels"]] == ["1042", "1043"]
    assert code in desk.get(page).text


@pytest.mark.parametrize(
    ("name", "expected"), [("Zoé {shop_name}", "Bonjour Zoé, ici Maison."), ("", "Bonjour, ici Maison.")]
)
def test_a_saved_reply_comes_in_the_conversations_language(handed_off, page, desk, name, expected):
    change_rules(actor=SYSTEM, shop_name="Maison")
    SavedReply.objects.create(title="Hi", text_en="Hello.", text_fr="Bonjour {first_name}, ici {agent_name}.")
    Conversation.objects.update(language="fr"), Customer.objects.update(name=name)
    assert [each.text for each in desk.get(page).context["saved_replies"].offers] == [expected]


def test_supervisors_write_saved_replies_and_each_change_is_audited(desk, signed_in):
    supervisor, form = (
        signed_in(add_staff("lea", "Supervisors")),
        {"title": "Hi", "text_en": "Hi {first_name}"},
    )
    assert desk.post(f"{REPLIES}add/", form).status_code == 403
    faults = {
        "Hi {customer.email}": "no placeholder",
        " ": "at least one language",
        "x" * 3001: "limit is 3000",
    }
    for text, fault in faults.items():
        assert fault in supervisor.post(f"{REPLIES}add/", form | {"text_en": text}).text

    supervisor.post(f"{REPLIES}add/", form)
    deletion = {"action": "delete_selected", "_selected_action": SavedReply.objects.get().pk, "post": "yes"}
    supervisor.post(REPLIES, deletion)
    logged = Entry.objects.filter(event__startswith="reply.").order_by("id")
    assert [(each.event, each.text) for each in logged] == [("reply.saved", "Hi"), ("reply.deleted", "Hi")]
    assert not SavedReply.objects.exists()
