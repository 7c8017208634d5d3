import json
from itertools import pairwise

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from assistant import gate
from assistant.conversations.log import raise_epoch, start_conversation
from assistant.conversations.messages import post_message
from assistant.gate.rules import change_rules
from assistant.harness import asking
from assistant.harness.model_choice import Candidate
from assistant.harness.replay import prompt_of
from assistant.harness.runtime.turns import run_due_turn
from assistant.harness.sizes import estimate, tokens_of
from assistant.language.llm.types import CustomerMessage, Reply, ToolCall, ToolResult
from assistant.models import Conversation, Entry, Request
from orders.actors import SYSTEM
from tests.support.scripted import HttpError, call, say
from tests.support.shop import add_order

OVERFLOW = HttpError(400, '{"error": {"code": "context_length_exceeded", "message": "Too long"}}')


@pytest.fixture(autouse=True)
def budget(settings):
    settings.CONTEXT_TOKENS, settings.MESSAGES_PER_CUSTOMER = 8000, 10**6


def size(request):
    """Of the whole body on the wire, at a stingy 3.3 bytes a token."""
    return len(json.dumps(request, ensure_ascii=False).encode()) / 3.3


@pytest.mark.slow_so_only_on("sqlite")
def test_500_turns_stay_within_8000_tokens_and_cost_no_more_queries(chat, model):
    add_order("1", 240_00)
    waiting = chat.claim(model, "1")
    conversation, queries = Conversation.objects.get(), []
    for number in range(2, 501):
        post_message(conversation, f"Question {number}: " + "how about this? " * 8, actor=SYSTEM)
        queries.append(0)

        def count(execute, *arguments):
            queries[-1] += 1
            return execute(*arguments)

        with connection.execute_wrapper(count):
            run_due_turn(conversation.pk)

    assert len(chat.texts("assistant")) == 500
    assert max(map(size, model.requests)) <= 8000
    assert queries[-1] <= queries[48]
    assert max(queries[-100:]) <= max(queries[:100])  # The turns that write a summary.
    assert all(waiting["id"] in str(request["messages"]) for request in model.requests[1:])
    assert "It is broken." in model.last_messages[1]["content"]
    # The prefix changes only when a summary is written.
    breaks = sum(
        new["messages"][: len(old["messages"])] != old["messages"] for old, new in pairwise(model.requests)
    )
    assert breaks == Entry.objects.filter(event="context.summarised").count()
    assert breaks < 40  # About 30: a turn is a little longer while the team is away.


class Recorder:
    """A model in this process, which plays a plan and leaves a reasoning block on each reply."""

    name, writes_markdown = "recorder", False

    def __init__(self):
        self.plan, self.prompts = [], []

    def reply(self, prompt, **_):
        self.prompts.append(prompt)
        step = self.plan.pop(0) if self.plan else 0
        if callable(step):
            step = step()
        calls = [
            ToolCall(
                f"c{len(self.prompts)}-{index}",
                "lookup_order",
                f'{{"order_number": "{"#" * (index + len(self.plan) * 4)}1"}}',
            )
            for index in range(step)
        ]
        return Reply("" if calls else "Done.", tuple(calls), echo={"block": len(self.prompts)})


@pytest.fixture
def recorder(transactional_db, monkeypatch):
    model = Recorder()
    monkeypatch.setattr(asking, "candidates", lambda: [Candidate(model, (0, 0, 0))])
    return model


def talk(conversation, text):
    post_message(conversation, text, actor=SYSTEM)
    while Conversation.objects.get(pk=conversation.pk).due_at:
        run_due_turn(conversation.pk)


TURNS = st.tuples(st.sampled_from([5, 400, 3900]), st.lists(st.integers(1, 3), max_size=2), st.booleans())


@pytest.mark.slow_so_only_on("sqlite")
@hypothesis_settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(turns=st.lists(TURNS, min_size=4, max_size=8), budget_tokens=st.integers(3500, 6000))
def test_no_budget_parts_a_call_from_its_result(recorder, settings, turns, budget_tokens):
    settings.CONTEXT_TOKENS, recorder.prompts = budget_tokens, []
    conversation = start_conversation(add_order("1", *[10_00] * 12).customer, "en")

    @transaction.atomic
    def interrupt():
        raise_epoch(Conversation.objects.get(pk=conversation.pk))
        return 0

    for number, (length, steps, is_interrupted) in enumerate(turns):
        recorder.plan = [*steps, *([interrupt] if is_interrupted else [])]
        talk(conversation, f"{number}:{'x' * length}")
        said = [each.text for each in recorder.prompts[-1].messages if isinstance(each, CustomerMessage)]
        assert said[-1].startswith(f"{number}:")

    for prompt in recorder.prompts:
        assert estimate(prompt.system) + sum(map(tokens_of, prompt.messages)) <= budget_tokens
        awaited = []
        for message in prompt.messages:
            if isinstance(message, ToolResult):
                assert message.call_id == awaited.pop(0)
            else:
                assert not awaited
                awaited = [each.id for each in message.calls] if isinstance(message, Reply) else []
        assert not awaited
    for step in conversation.entries.filter(event="model.replied"):
        assert prompt_of(step) == recorder.prompts[step.content["echo"]["block"] - 1]


def test_reasoning_is_echoed_only_while_its_prefix_stands(recorder):
    conversation = start_conversation(add_order("1", 10_00).customer, "en")

    def echoes_after_a_turn():
        talk(conversation, "Hello")
        return [
            each.echo and each.echo["block"]
            for each in recorder.prompts[-1].messages
            if isinstance(each, Reply)
        ]

    assert (echoes_after_a_turn(), echoes_after_a_turn()) == ([], [1])
    change_rules(actor=SYSTEM, tone="Curt.")
    assert (echoes_after_a_turn(), echoes_after_a_turn()) == ([None, None], [None, None, 3])
    change_rules(actor=SYSTEM, tone="")
    assert echoes_after_a_turn() == [None] * 4


def test_a_large_result_is_cut_with_a_marker_and_logged_whole(chat, model):
    add_order("1", *[10_00] * 400)
    model.will(call("lookup_order", order_number="1"), say("That is a lot."))
    chat.say("What did I order?")
    [result] = model.results
    assert result["lines"][-1] == f"[cut: {401 - len(result['lines'])} more items]"
    assert (len(result["lines"]) > 20, "deadlines" in result) == (True, True)
    assert len(Entry.objects.get(event="tool.called").content["result"]["lines"]) == 400


def test_a_burst_larger_than_the_budget_is_cut_to_fit(chat, model):
    for number in range(20):
        chat.post(f"{number} " + "é" * 3990)
    assert chat.wait()["state"] == "idle"
    assert size(model.requests[0]) <= 8000
    assert "[cut: " in model.last_messages[-1]["content"]


def test_an_overflow_shrinks_the_context_and_retries(chat, model):
    for _ in range(6):
        chat.say("word " * 200)
    model.will(OVERFLOW)
    chat.say("The last one")
    assert chat.texts("assistant")[-1] == "You said: The last one"
    assert size(model.requests[-1]) < 0.8 * size(model.requests[-2])


def test_an_overflow_that_no_shrinking_mends_goes_to_the_guided_model(chat, model):
    model.otherwise = lambda _body: OVERFLOW
    assert "guided" in chat.say("Hello")["messages"][1]["text"]
    assert len(model.requests) == 2


def test_a_summary_keeps_the_question_that_is_being_answered(chat, model, settings):
    settings.CONTEXT_TOKENS = 3000
    model.will(say("word " * 900 + "The vase or the lamp?"))
    chat.say("It is broken.")
    chat.say("The second")
    assert '"summary"' in model.last_messages[1]["content"]
    assert "The vase or the lamp?" in model.last_messages[1]["content"]


@pytest.mark.slow_so_only_on("sqlite")
def test_a_request_that_is_settled_after_its_summary_is_told_as_settled(chat, model, agent):
    add_order("1", 240_00)
    chat.claim(model, "1")
    for _ in range(5):
        chat.say("word " * 700)
    assert Entry.objects.filter(event="context.summarised").exists()
    code = gate.approve(Request.objects.get(), seen_cents=240_00, staff=agent).voucher.code
    for _ in range(8):
        model.will(say(f"It is {code}. " + "word " * 700))
        chat.say("word " * 700)
    assert code in chat.texts("assistant")[-1]
    assert "awaiting_approval" not in str(model.last_messages)
