from django.utils import timezone

from assistant.conversations.handover import reply_as_staff
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.conversations.trials import start_trial
from assistant.knowledge.memory import past
from assistant.models import Conversation, Payload
from orders.actions.orders import LineRecord
from orders.actors import Actor
from tests.support.customers import Chat, run_due_turns
from tests.support.scripted import call, say
from tests.support.shop import add_order


def search(use, query):
    passages = use(Chat(), "Could you check?", "search_history", query=query)["passages"]
    return [(passage["role"], passage["text"]) for passage in passages]


def test_a_question_is_found_with_its_answer_and_its_date(chat, model, use):
    model.will(say("Faites-la bouillir."))
    chat.say("Mes théières sont entartrées")
    today = timezone.localdate().isoformat()
    assert use(Chat(), "Et ma théière ?", "search_history", query="theiere")["passages"] == [
        {"date": today, "role": "customer", "text": "Mes théières sont entartrées"},
        {"date": today, "role": "assistant", "text": "Faites-la bouillir."},
    ]


def test_only_what_this_customer_wrote_or_was_shown_is_found(chat, model, use, agent):
    staff = Actor("staff", agent.pk)
    add_order("1", lines=[LineRecord("Teapot", 1, 10_00)])
    model.otherwise = lambda body: say("Fine.")
    Chat("other@example.com").say("My teapot")
    chat.say("An erased teapot")
    Payload.objects.filter(entry__event="message.received", text__contains="erased").delete()
    model.will(call("lookup_order", order_number="1"), call("handoff", reason="Rude about a teapot."))
    chat.say("Order 1")
    conversation = Conversation.objects.get(pk=chat.id)
    reply_as_staff(conversation, "A new teapot is on its way.", actor=staff)
    stand_in = start_trial(conversation.customer, actor=staff)
    post_message(start_conversation(stand_in, "en"), "A trial teapot", actor=stand_in.actor)
    run_due_turns()

    assert search(use, "teapot erased") == [("staff", "A new teapot is on its way.")]


def test_last_time_is_the_latest_other_conversation(chat, use):
    chat.say("The lamp")
    Chat().say("The vase")
    assert search(use, "what did we talk about last time") == [
        ("customer", "The vase"),
        ("assistant", "You said: The vase"),
    ]


def test_only_the_latest_messages_are_read(chat, monkeypatch):
    for text in ("One", "Two"):
        chat.say(text)
    customer = Conversation.objects.get().customer
    monkeypatch.setattr(past, "MAX_SEARCHED_MESSAGES", 2)
    assert [each.text for each in past.earlier_messages(customer, None)] == ["You said: Two", "Two"]
    monkeypatch.setattr(past, "MAX_SEARCHED_CHARACTERS", len(Payload.objects.latest("pk").text) + 5)
    assert [each.text for each in past.earlier_messages(customer, None)] == ["You said: Two"]


def test_a_code_or_link_typed_in_an_earlier_conversation_is_not_vouched_for(chat, model):
    model.will(say("I see."), call("search_history", query="voucher"))
    chat.say("Order AB-77120 has the voucher BON-123456, see https://typed.example/x")
    model.will(say("Order AB-77120 is late. Your voucher BON-123456 is at https://typed.example/x"))
    later = Chat()
    later.say("And my voucher?")
    assert "BON-123456" in model.results[0]["passages"][0]["text"]
    assert later.texts("assistant") == [
        "Order AB-77120 is late. Your voucher [code removed] is at [link removed]"
    ]
