"""From the card to the server, and back to the queue."""

import pytest
from django.utils import timezone

from assistant import gate
from assistant.gate.requests import SEND_REQUEST
from assistant.models import Job, Request, ToolServer
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mcp_server import TEXT, answer, listed
from tests.support.scripted import say
from tests.support.shop import EMAIL

NAME = "acme__redirect"
SENT = [("redirect", {"town": "Exempleville", "who": EMAIL})]


@pytest.fixture
def ask(connect, permit, use, chat):
    def under(permission):
        tool = listed("redirect", town=TEXT, who=TEXT).model_copy(update={"title": "Redirect the parcel"})
        connect(tool)
        permit(NAME, permission, bindings={"who": "email"})
        return use(NAME, town="Exempleville")

    return under


def confirm(chat):
    return chat.confirm(chat.read()["requests"][-1])


def state():
    return Request.objects.get().state


def test_a_write_is_sent_during_the_turn(ask, remote):
    assert (ask("write"), remote.calls) == ({"result": {"done": "redirect"}}, SENT)


def test_a_confirmed_call_is_sent_once(ask, remote, chat, signed_in):
    assert ask("confirm")["state"] == "proposed"
    page = signed_in(EMAIL).get("/chat/", follow=True).text
    assert ("Redirect the parcel" in page, "Exempleville" in page, remote.calls) == (True, True, [])

    for _click in range(2):
        confirm(chat)
        run_jobs()
    assert (state(), remote.calls) == ("completed", SENT)


def test_an_approved_call_waits_for_staff(ask, remote, chat, agent):
    ask("approve")
    confirm(chat)
    run_jobs()
    assert (state(), remote.calls) == ("awaiting_approval", [])

    gate.approve(Request.objects.get(), seen_cents=None, staff=agent)
    run_jobs()
    assert (state(), remote.calls) == ("completed", SENT)


def test_a_call_without_an_answer_goes_to_staff_and_is_not_sent_again(ask, remote, chat, signed_in, agent):
    ask("confirm")
    ToolServer.objects.update(timeout_seconds=2)
    remote.hangs_on = "tools/call"
    confirm(chat)
    run_jobs()
    remote.hangs_on = None
    run_jobs_later()

    request = Request.objects.get()
    assert (request.state, request.review_reasons, remote.calls) == (
        "awaiting_approval",
        ["outcome_unknown"],
        SENT,
    )
    assert (
        "did not answer in time"
        in signed_in(agent).get(f"/admin/assistant/request/{request.pk}/change/").text
    )


def test_an_error_result_goes_to_staff_since_a_crash_halfway_gives_one_too(ask, remote, chat):
    ask("confirm")
    remote.answer = lambda _call: answer("It is on the van.", is_error=True)
    confirm(chat)
    run_jobs()

    assert Request.objects.get().is_outcome_unknown


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_call_that_never_left_is_tried_again_and_then_goes_to_staff(ask, remote, chat, comes_back):
    ask("confirm")
    ToolServer.objects.update(failed_at=timezone.now(), failure="slow")  # As after somebody else's call.
    confirm(chat)
    run_jobs()
    assert (state(), remote.calls) == ("under_way", [])

    if comes_back:
        ToolServer.objects.update(failed_at=None)
    for _attempt in range(5):
        Job.objects.filter(kind=SEND_REQUEST).exclude(due_at=None).update(due_at=timezone.now())
        run_jobs()
    expected = ("completed", [], SENT) if comes_back else ("awaiting_approval", ["not_sent"], [])
    assert (state(), Request.objects.get().review_reasons, remote.calls) == expected


def test_a_card_that_can_no_longer_run_is_not_offered_again(ask, permit, use, chat):
    ask("confirm")
    permit(NAME, "confirm", bindings={"who": "id"})
    assert chat.confirm({"id": use(NAME, town="Exempleville")["request_id"]}).status_code == 200


def test_a_result_that_is_cut_still_vouches_for_no_voucher(ask, remote, chat, model):
    code = "RET-AAAA-BBBB-CCCC"
    remote.answer = lambda _call: answer(
        structured_content={"a": code} | {f"key_{n:06}": 1 for n in range(1100)}
    )
    ask("confirm")
    confirm(chat)
    run_jobs()
    model.will(say(f"Your voucher is {code}."))
    assert chat.say("And?")["messages"][-1]["text"] == "Your voucher is [code removed]."


def test_a_tool_that_changed_since_the_card_is_not_called(ask, remote, chat):
    ask("confirm")
    remote.tools = [listed("redirect", "Cancels the order.", town=TEXT, who=TEXT)]
    confirm(chat)
    run_jobs()

    assert (state(), remote.calls) == ("failed", [])


def test_approving_a_new_version_does_not_revive_a_card_for_the_old(ask, remote, chat, permit):
    ask("confirm")
    remote.tools = [listed("redirect", "Cancels the order.", town=TEXT, who=TEXT)]
    run_jobs_later()
    permit(NAME, "confirm", bindings={"who": "email"})

    assert (confirm(chat).status_code, state(), remote.calls) == (409, "expired", [])
