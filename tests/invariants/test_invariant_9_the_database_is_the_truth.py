from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from assistant.harness import loop
from assistant.harness.model_choice import candidates
from assistant.harness.runtime import leases
from assistant.harness.tool_calls import run_next_calls
from assistant.harness.turn import Superseded, Turn
from assistant.models import Conversation, Entry
from tests.support.customers import RemoteChat, run_due_turns
from tests.support.scripted import Pause, call, calls, say, voucher_arguments
from tests.support.shop import add_order


def test_a_server_killed_in_mid_turn_answers_once_after_its_restart(product, model):
    product.environment |= model.environment
    product.start_from_invented_shop()
    web, pause = product.serve(), Pause()
    model.will(call("lookup_order", order_number="1042"), [pause])
    chat = RemoteChat(web.url, "camille@example.com")
    chat.post("return 1042")
    pause.wait()

    for process in product.processes:
        process.stop()
    for process in product.processes:
        process.start()
    conversation = chat.wait()

    assert [message["text"] for message in conversation["messages"]] == ["return 1042", "See the card."]
    assert [request["amount"] for request in conversation["requests"]] == ["80.00"]
    assert [result.get("state") for result in model.results] == [None, "proposed"]


def test_a_restarted_turn_skips_the_calls_that_were_answered(chat, model, monkeypatch):
    add_order("1", 80_00)
    model.will(
        calls(("remember", {"note": "Blue."}), ("create_return_voucher", voucher_arguments("1"))),
        say("Done."),
    )
    with monkeypatch.context() as patch:
        patch.setattr(loop, "run_next_calls", lambda turn: run_next_calls(turn) or 1 / 0)
        assert chat.say("It is broken. I like blue.")["state"] == "working"

    assert chat.wait()["state"] == "idle"

    tools = [entry.data["tool"] for entry in Entry.objects.filter(event="tool.called").order_by("id")]
    assert tools == ["remember", "create_return_voucher"]
    assert len(model.requests) == 2


def test_a_message_that_keeps_crashing_its_turn_goes_to_staff(chat, monkeypatch):
    monkeypatch.setattr(Turn, "__init__", lambda *_: 1 / 0)
    chat.post("Hello")
    assert [chat.wait()["state"] for _ in range(4)] == ["working", "working", "working", "with_staff"]
    assert chat.texts("notice")[0].startswith("Sorry")


def test_a_worker_that_lost_its_lease_can_write_nothing(chat):
    chat.post("Hello")
    with leases.leased(chat.id) as conversation:
        turn = Turn(conversation)
    Conversation.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    run_due_turns()

    with pytest.raises(Superseded):
        turn.give_up("crashed")
    assert chat.texts("assistant") == ["You said: Hello"]


@pytest.mark.parametrize(("deadline_in", "is_renewed"), [(60, True), (-60, False)])
def test_a_lease_is_renewed_until_its_turn_is_past_the_deadline(chat, deadline_in, is_renewed):
    chat.post("Hello")
    with leases.leased(chat.id):
        now = timezone.now()
        Conversation.objects.update(lease_until=now, deadline=now + timedelta(seconds=deadline_in))
        leases.renew_leases()
        assert leases.claimable().exists() is not is_renewed


def test_no_connection_is_held_across_a_model_call(chat, monkeypatch):
    client = type(candidates()[0].model)
    held, reply = [], client.reply

    def watched(*arguments, **options):
        held.append(connection.connection)
        return reply(*arguments, **options)

    monkeypatch.setattr(client, "reply", watched)
    chat.say("Hello")
    assert held == [None]
