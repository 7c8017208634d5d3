"""Retention deletes what has outlived its period, spares what is open, and is off until someone sets it."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assistant.audit.verification import verify
from assistant.conversations.attachments.from_staff import read_staff_files
from assistant.conversations.handover import hand_off
from assistant.conversations.writing_first import write_first
from assistant.customers.rights import retention
from assistant.customers.rights.retention import APPLY, SUBJECT, watch_retention
from assistant.gate.rules import change_rules
from assistant.harness.runtime.sweeper import upkeep
from assistant.knowledge.memory.notes import delete_note, save_note
from assistant.models import Attachment, Conversation, Entry, Event, Handover, Mail, Note, Request, Rules
from assistant.plumbing import jobs
from assistant.plumbing.outbox import queue_mail
from orders.actions.orders import ErasedOrder
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.clock import later
from tests.support.customers import Chat
from tests.support.files import attach, pdf, photo
from tests.support.guests import Guest
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.markers import stored_rows
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff

PAGE = "/admin/assistant/retention/"


def applied(days_later, **periods):
    """All that is stored afterwards."""
    change_rules(actor=SYSTEM, **{f"keep_{name}_days": days for name, days in periods.items()})
    with later(days=days_later):
        watch_retention()
        run_jobs_later()
    assert not jobs.find(APPLY, SUBJECT).last_error
    verify()
    return " ".join(row for _table, row in stored_rows())


def test_by_default_nothing_is_ever_deleted(chat):
    chat.say("Keep this.")
    with later(days=4000):
        upkeep()
        run_jobs()

    assert chat.texts("customer") == ["Keep this."]
    assert jobs.find(APPLY, SUBJECT) is None


def test_old_conversations_go_but_not_those_with_something_open(chat, model, signed_in):
    add_order("1", 20_00)
    add_order("2", 240_00, email=OTHER_EMAIL)
    chat.cancel(chat.propose(model, "1"))
    chat.say("At rest.")
    waiting, handed = Chat(OTHER_EMAIL), Chat("cy@example.com")
    waiting.claim(model, "2")
    waiting.say("Awaits approval.")
    handed.say("With staff.")
    hand_off(Conversation.objects.get(pk=handed.id), Handover.ASKED, actor=SYSTEM)

    assert "At rest." in applied(29, conversations=30)
    stored = applied(31)

    assert [text in stored for text in ("At rest.", "Awaits approval.", "With staff.")] == [False, True, True]
    assert Entry.objects.get(event=Event.CONVERSATION_ERASED).data["rules"] == Rules.current().pk
    assert Request.objects.get(conversation=chat.id).amount == "20.00"
    assert signed_in(EMAIL).get(f"/chat/{chat.id}/").status_code == 404
    assert chat.post("Hello again").status_code == 404
    assert chat.id not in signed_in(EMAIL).get("/chat/").url


def test_guests_files_notes_and_mails_each_have_their_own_period(chat, mailbox):
    Guest().say("From a guest.")
    attach(chat, photo(), name="old-photo.jpg")
    chat.say("From a customer.")
    customer = Customer.objects.get()
    save_note(customer, "Likes blue", message_id=None, actor=SYSTEM)
    deleted = save_note(customer, "Has a dog", message_id=None, actor=SYSTEM).note
    delete_note(customer, deleted.pk, actor=SYSTEM)
    queue_mail(Mail.Kind.TEST, "old@example.com", language="en")
    run_jobs()
    texts = ["From a guest.", "old-photo", "Likes blue", "Has a dog", "old@example.com", "From a customer."]

    first, second = applied(15, guests=10, files=20, notes=10, mails=20), applied(25)

    assert [text for text in texts if text in first] == ["old-photo", "old@example.com", "From a customer."]
    assert [text for text in texts if text in second] == ["From a customer."]
    assert not Attachment.objects.exists() and not Note.objects.exists()
    assert Entry.objects.filter(event=Event.RETENTION_APPLIED).count() == 4
    assert chat.say("And now?")["state"] == "idle"


def test_a_first_message_that_was_never_answered_goes_with_its_file_and_its_customer(db, agent):
    customer, staff = add_order("1", 10_00).customer, Actor("staff", agent.pk)
    files = read_staff_files([SimpleUploadedFile("old-invoice.pdf", pdf("Invoice"))])
    write_first(customer, "Your vase is late.", actor=staff, language="en", files=files)
    left = applied(25, files=20)
    assert "Your vase" in left and "old-invoice" not in left and not Attachment.objects.exists()
    assert "Your vase" not in applied(35, conversations=30)
    write_first(customer, "It has left.", actor=staff, language="en")
    assert EMAIL not in applied(2000, conversations=None, customers=1000)


def test_an_inactive_customer_is_erased_but_never_during_a_guarantee_or_a_return(chat, model):
    add_order("1", 20_00)
    chat.claim(model, "1")
    add_order("2", 20_00, email="inactive@example.com", days_ago=800)
    add_order("3", 20_00, email="guaranteed@example.com")

    stored = applied(400, customers=365)
    assert ("inactive@" in stored, "guaranteed@" in stored) == (False, True)
    stored = applied(800)

    assert ("guaranteed@" in stored, EMAIL in stored) == (False, True)
    assert {each.data["cause"] for each in Entry.objects.filter(event=Event.CUSTOMER_ERASED)} == {"retention"}


def test_a_run_is_bounded_and_comes_back_soon_for_the_rest(chat, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 1)
    Chat()
    change_rules(actor=SYSTEM, keep_conversations_days=30)

    with later(days=31):
        runs = [
            (retention.apply_retention(SUBJECT), Conversation.objects.filter(erased_at=None).count())
            for _ in range(3)
        ]

    assert runs == [(retention.BETWEEN_BATCHES, 1), (retention.BETWEEN_BATCHES, 0), (retention.INTERVAL, 0)]


def test_the_page_suggests_previews_and_saves_a_version(chat, signed_in, operator):
    desk, version = signed_in(add_staff("admin")), Rules.current().pk
    Conversation.objects.update(active_at=timezone.now() - timedelta(days=40))
    month = {"keep_conversations_days": 30}

    assert 'value="1095"' in desk.get(PAGE, {"suggested": ""}).text
    assert desk.post(PAGE, month | {"preview": 1}).context["preview"][0][1] == 1
    for wrong in ("0", "6", "3651", "soon"):
        assert desk.post(PAGE, {"keep_files_days": wrong}).context["form"].errors
    assert (operator.get(PAGE).status_code, operator.post(PAGE, month).status_code) == (200, 403)
    assert Rules.current().pk == version

    assert "Next run" in desk.post(PAGE, month, follow=True).text
    upkeep()
    run_jobs()

    assert Entry.objects.get(event=Event.RULES_CHANGED).data["fields"] == ["keep_conversations_days"]
    assert not Conversation.objects.get().erased_at  # There is an hour to think again.
    assert "30 days" in signed_in(EMAIL).get("/chat/data/").text


def test_erasing_an_inactive_customer_spares_a_guest_who_gave_their_address_and_waits_for_staff(
    transactional_db,
):
    add_order("1", 20_00, days_ago=1200)
    Guest().say(f"I am {EMAIL} and my kettle caught fire.")
    hand_off(Conversation.objects.get(), Handover.ASKED, actor=SYSTEM)

    assert "caught fire" in applied(1, customers=1095)
    assert Customer.objects.get().erased_at and Conversation.objects.get().is_with_staff


def test_an_order_that_was_not_imported_yet_outlives_its_inactive_customer(transactional_db):
    add_order("1", 20_00, days_ago=800)
    applied(0, customers=365)

    with pytest.raises(ErasedOrder):
        add_order("1", 20_00, days_ago=800)
    assert add_order("2", 20_00, days_ago=3).customer.orders.count() == 1
