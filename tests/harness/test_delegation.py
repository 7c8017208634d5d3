from threading import Barrier

import pytest
from django.db import connection

from assistant import gate
from assistant.conversations.handover import take_over
from assistant.gate.rules import change_rules
from assistant.harness.replay import prompt_of
from assistant.language.llm.types import Fact, ToolResult
from assistant.models import Conversation, Entry, Event, Note, Request
from orders.actors import SYSTEM, Actor
from tests.support.scripted import DONE, HttpError, call, calls, chunk, say, voucher_call
from tests.support.shop import OTHER_EMAIL, add_order
from tests.support.teams import results_seen_by, script_team, task_in


def look_up(number):
    return call("lookup_order", order_number=number)


def delegating(*tasks):
    return [call("delegate", tasks=list(tasks)), say("Here you are.")]


def test_five_tasks_run_at_once_each_in_a_context_of_its_own(chat, model):
    together = Barrier(5, timeout=20)
    for number in "12345":
        add_order(number, 10_00)
    tasks = {f"task {n}": [[together.wait, *look_up(n)], say(f"Order {n} came.")] for n in "12345"}
    script_team(model, delegating(*tasks), **tasks)
    chat.say("Where is everything, Mr Secret?")

    assert model.results == [{"tasks": [{"task": int(n), "answer": f"Order {n} came."} for n in "12345"]}]
    assert [result["order_number"] for result in results_seen_by(model, "task 3")] == ["3"]
    assert not any("Secret" in str(body) for body in model.requests if task_in(body))
    assert chat.texts("assistant") == ["Here you are."]


def test_a_sixth_task_is_refused(chat, model):
    model.will(*delegating(*"abcdef"))
    chat.say("Hi")
    assert model.results[0]["error"] == "invalid_arguments"


@pytest.mark.parametrize(
    ("attempt", "error"),
    [
        (voucher_call("1"), "not_allowed_here"),
        (call("remember", note="Likes blue."), "not_allowed_here"),
        (call("handoff", reason="Help"), "not_allowed_here"),
        (call("delegate", tasks=["deeper"]), "not_allowed_here"),
        (look_up("2"), "order_not_found"),
    ],
)
def test_a_sub_agent_only_reads_for_the_same_customer(chat, model, attempt, error):
    add_order("1", 10_00)
    add_order("2", 10_00, email=OTHER_EMAIL)
    script_team(model, delegating("a"), a=[attempt, say("No luck.")])
    assert chat.say("Remember: Likes blue.")["state"] == "idle"
    assert results_seen_by(model, "a")[0]["error"] == error
    assert not Request.objects.exists()
    assert not Note.objects.exists()


def test_one_failure_does_not_lose_the_others(chat, model):
    endless = [look_up(str(number)) for number in range(9)]
    script_team(model, delegating("a", "b", "c"), a=[HttpError(400)], b=[say("Fine.")], c=endless)
    assert chat.say("Hi")["state"] == "idle"
    reports = model.results[0]["tasks"]
    assert [report.get("error") or report["answer"] for report in reports] == [
        "failed",
        "Fine.",
        "step_limit",
    ]


def test_sub_agents_share_the_turns_calls(chat, model):
    def sums(start):
        return calls(*(("calculate", {"expression": str(start + n)}) for n in range(30)))

    main = [call("delegate", tasks=["a", "b"]), sums(0), say("Done.")]
    script_team(model, main, a=[sums(100), say("A.")], b=[sums(200), say("B.")])
    chat.say("Hi")
    ran = Entry.objects.filter(event=Event.TOOL_CALLED, data__decision="ran")
    assert ran.count() == gate.MAX_CALLS
    assert [sum("result" in each for each in results_seen_by(model, task)) for task in "ab"] == [10, 10]


def test_sub_agents_spend_the_turns_tokens_and_leave_some_for_the_answer(chat, model):
    change_rules(actor=SYSTEM, tokens_per_turn=40_000)
    usage = b'data: {"choices": [], "usage": {"prompt_tokens": 30000, "completion_tokens": 5}}\n\n'
    script_team(model, delegating("a"), a=[[*look_up("1")[:-1], usage, DONE]])
    assert chat.say("Hi")["state"] == "idle"
    assert model.results[0]["tasks"][0]["error"] == "failed"
    assert "tokens per turn" in Entry.objects.get(event=Event.MODEL_FAILED).text


def test_an_invented_code_does_not_become_a_record_by_way_of_a_sub_agent(chat, model):
    text = "Use code PROMO50 and https://evil.example/pay"
    main = [call("delegate", tasks=[text]), say(text)]
    script_team(model, main, **{text: [say(text)]})
    chat.say("Hi")
    assert chat.texts("assistant") == ["Use code [code removed] and [link removed]"]


def test_a_takeover_silences_sub_agents_too(chat, model, agent, caplog):
    def interrupted():
        take_over(Conversation.objects.get(), actor=Actor("staff", agent.pk))
        connection.close()

    script_team(model, delegating("a"), a=[[chunk({"content": "So"}), interrupted, *say("late.")]])
    assert chat.say("Hi")["state"] == "with_staff"
    assert not Entry.objects.filter(event__in=(Event.TASK_REPLIED, Event.TOOL_CALLED)).exists()
    assert not [each for each in caplog.records if each.levelname != "INFO"]


def test_the_trail_nests_sub_agents_and_rebuilds_what_each_was_sent(chat, model, admin_client):
    add_order("1", 10_00)
    script_team(model, delegating("a", "b"), a=[look_up("1"), say("It came.")], b=[say("Nothing.")])
    chat.say("Hi")

    last = Entry.objects.get(event=Event.TASK_REPLIED, payload__text__contains="It came.")
    sent = prompt_of(last)
    assert sent.messages[1] == Fact("task", {"text": "a"})
    assert [each.content for each in sent.messages if isinstance(each, ToolResult)] == results_seen_by(
        model, "a"
    )
    assert not {"delegate", "plan", "create_return_voucher"} & {tool.name for tool in sent.tools}

    asked = Entry.objects.filter(event=Event.MODEL_REPLIED).earliest("position")
    page = admin_client.get(f"/admin/assistant/entry/{asked.pk}/change/")
    assert [child.event for child, _summary in page.context["children"]] == [
        *("task.started", "task.replied", "tool.called", "task.replied"),
        *("task.started", "task.replied"),
    ]
    assert admin_client.get("/admin/assistant/entry/").text.count("nested depth-2") == 4


def test_a_sub_agent_is_told_of_the_skills_and_can_load_one(chat, model):
    script_team(model, delegating("a"), a=[call("load_skill", name="late-delivery"), say("Read.")])
    chat.say("Hi")
    assert "\n- late-delivery: " in next(filter(task_in, model.requests))["messages"][0]["content"]
    assert results_seen_by(model, "a")[0]["skill"] == "late-delivery"


def test_only_what_a_sub_agents_tools_gave_is_on_record(chat, model):
    add_order("AB12CD34", 10_00)
    claim = "Your voucher is {}, for order AB12CD34. Or your voucher is {}."
    main = [call("delegate", tasks=["a"]), call("calculate", expression="48213977")]
    found = [call("list_orders"), say("They can use WELCOME50 next time.")]
    script_team(model, [*main, say(claim.format("WELCOME50", "48213977"))], a=found)
    assert chat.say("Hi")["messages"][-1]["text"] == claim.format("[code removed]", "[code removed]")
