from contextlib import contextmanager
from threading import Thread

from assistant import gate
from assistant.conversations.handover import hand_back, reply_as_staff
from assistant.harness.model_choice import candidates
from assistant.harness.replay import prompt_of
from assistant.models import Conversation, Entry, Note, Request
from orders.actors import Actor
from tests.support.customers import run_due_turns
from tests.support.scripted import Pause, call, say, voucher_call
from tests.support.shop import add_order


@contextmanager
def in_mid_generation(chat, model, answer):
    pause = Pause()
    model.will([pause, *answer])
    chat.post("First")
    worker = Thread(target=run_due_turns)
    worker.start()
    pause.wait()
    try:
        yield
    finally:
        pause.release()
        worker.join()


def test_a_burst_gets_one_answer(chat, model):
    for text in ("One", "Two", "Three"):
        chat.post(text)
    chat.wait()
    assert chat.texts("assistant") == ["You said: Three"]
    assert [message["content"] for message in model.last_messages[-3:]] == ["One", "Two", "Three"]


def test_a_message_in_mid_turn_gets_a_turn_of_its_own(chat, model):
    with in_mid_generation(chat, model, call("list_orders")):
        chat.post("Second")
        run_due_turns()
        assert len(model.requests) == 1  # One turn at a time.
    assert chat.read()["state"] == "working"
    chat.wait()

    assert chat.texts("assistant") == ["You said: First", "You said: Second"]
    roles = [message["role"] for message in model.last_messages]
    assert roles == ["system", "user", "user", "assistant", "tool", "assistant", "user", "user"]


def test_a_takeover_in_mid_generation_wins(chat, model, agent):
    add_order("1", 80_00)
    with in_mid_generation(chat, model, voucher_call("1")):
        reply_as_staff(Conversation.objects.get(), "I will handle it.", actor=Actor("staff", agent.pk))
    conversation = chat.wait()
    assert (conversation["state"], conversation["requests"]) == ("with_staff", [])
    assert [message["role"] for message in conversation["messages"]] == ["customer", "notice", "staff"]


def test_a_decision_in_mid_generation_wins_and_the_turn_starts_again(chat, model, agent):
    add_order("1", 240_00)
    chat.claim(model, "1")
    with in_mid_generation(chat, model, say("It is still waiting.")):
        gate.refuse(Request.objects.get(), "It was used.", staff=agent)
    chat.wait()
    assert "It is still waiting." not in chat.texts("assistant")
    assert len(chat.texts("assistant")) == 2
    assert '"state":"refused"' in str(model.last_messages)


def test_the_assistant_is_silent_while_staff_have_it_and_knows_afterwards(chat, model, agent):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    conversation, staff = Conversation.objects.get(), Actor("staff", agent.pk)
    reply_as_staff(conversation, "A courier will call.", actor=staff)

    assert chat.say("Thanks. When?")["state"] == "with_staff"
    assert len(model.requests) == 2
    assert chat.confirm(request).json()["state"] == "completed"

    hand_back(conversation, actor=staff)
    assert chat.wait()["state"] == "idle"
    assert len(model.requests) == 3
    assert "A courier will call." in str(model.last_messages)


def test_every_context_can_be_rebuilt_from_the_log_and_the_recorded_versions(chat, model):
    add_order("1", 80_00)
    model.will(call("remember", note="Likes blue."), say("Noted."))
    chat.say("I like blue.")
    chat.claim(model, "1")
    model.will(call("forget", note_id=Note.objects.get().pk), say("Forgotten."))
    chat.say("Forget it.")

    prompts = map(prompt_of, Entry.objects.filter(event="model.replied").order_by("id"))
    assert list(map(candidates()[0].model.request_body, prompts)) == model.requests
