import pytest

from assistant import gate
from assistant.audit import receivers
from assistant.models import Entry, Payload, Request
from orders.models import Voucher
from tests.support.scripted import call, calls, say, voucher_arguments
from tests.support.shop import EMAIL, add_order


@pytest.fixture
def story(chat, model, agent):
    """A conversation in which every text that a person or a model wrote holds a marker."""
    add_order("MARKER-1", 240_00, name="MARKER")
    voucher = voucher_arguments("MARKER-1") | {"comment": "MARKER"}
    model.will(
        calls(("MARKER", {}), ("remember", {"note": "MARKER"}), ("create_return_voucher", voucher)),
        say("MARKER"),
    )
    chat.post("MARKER", client_id="MARKER")
    chat.confirm(chat.wait()["requests"][0])
    gate.reduce(Request.objects.get(), 100_00, "MARKER", staff=agent)
    return chat


def test_the_trail_tells_who_did_what(story, agent):
    trail = [(entry.event, entry.actor_kind) for entry in Entry.objects.order_by("id")]
    assert trail == [
        ("order.created", "system"),
        ("message.received", "customer"),
        ("turn.started", "system"),
        ("model.replied", "assistant"),
        ("tool.called", "assistant"),
        ("note.saved", "assistant"),
        ("note.shown", "assistant"),
        ("tool.called", "assistant"),
        ("request.proposed", "assistant"),
        ("tool.called", "assistant"),
        ("model.replied", "assistant"),
        ("request.escalated", "customer"),
        ("voucher.issued", "staff"),
        ("request.reduced", "staff"),
    ]
    assert Entry.objects.latest("id").actor_id == agent.pk


def test_entries_hold_no_personal_text(story):
    kept_for_good = str(list(Entry.objects.values()))
    assert "MARKER" not in kept_for_good
    assert EMAIL not in kept_for_good
    assert Voucher.objects.get().code not in kept_for_good


def test_equal_texts_have_different_digests(chat):
    chat.post("Yes")
    chat.post("Yes")
    assert len({(entry.digest, entry.payload.salt) for entry in Entry.objects.all()}) == 2


def test_deleted_payloads_read_as_erased_and_the_conversation_goes_on(story, model, signed_in):
    Payload.objects.all().delete()
    assert story.texts("customer") == ["[erased]"]
    assert signed_in(EMAIL).get(f"/chat/{story.id}/").status_code == 200

    model.will(call("list_orders"), say("Hello."))
    assert story.say("Hello")["state"] == "idle"
    [only] = [each["content"] for each in model.requests[-2]["messages"] if "MARKER" in str(each)]
    assert only.startswith('<record kind="orders">')  # Read again from the order, which is still there.


def test_a_voucher_is_not_issued_if_its_entry_cannot_be_written(chat, model, monkeypatch):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    monkeypatch.setattr(receivers, "record_together", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        chat.confirm(request)
    assert (Voucher.objects.count(), Request.objects.get().state) == (0, "proposed")
