"""The conversations that failed, and the way from each to its trace and its fix."""

import re
from html import unescape

import pytest

from assistant.conversations.handover import ask_for_a_person, close
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.customers.rights.texts import erase_conversation
from assistant.dashboard import rollups
from assistant.harness.turn import MAX_STEPS
from assistant.models import Entry, Event, Gap, Setback
from orders.actions.customers import ensure_customer
from tests.support.customers import run_due_turns
from tests.support.help import add_article
from tests.support.history import on, stored_days
from tests.support.scripted import call, say, voucher_call
from tests.support.shop import add_staff

PAGE, JUNE = "/admin/assistant/dashboard/failed/", {"first": "2026-06-01", "last": "2026-06-30"}
WRAPPING = "Gift wrapping is free on every order: tick the box at the checkout."


@pytest.fixture
def guided(history, settings):
    settings.MODEL = "guided"

    def chat(name, *texts):
        with on("01 10:00"):
            conversation = start_conversation(ensure_customer(f"{name}@example.com"), "en")
            for text in texts:
                post_message(conversation, text, actor=conversation.customer.actor)
                run_due_turns()
        return conversation

    return chat


def failures(history, time):
    history.report(time)
    found = [(each, Entry.objects.get(pk=each.question_id)) for each in Setback.objects.all()]
    return sorted((question.text, each.cause, each.miss) for each, question in found)


def links_in(response):
    rows = response.text.partition('class="failures"')[2].partition("</ol>")[0]
    return {unescape(label): unescape(url) for url, label in re.findall('href="([^"]+)">([^<]+)<', rows)}


def test_a_language_models_dead_ends_are_read_from_the_log(history):
    history.order("fay", "1", 30_00)
    lost = say("Sorry, I didn't quite understand.")
    thanked = history.chat("ana", "01 10:00", call("search_help", query="vegan"), say("Hm."), text="Vegan?")
    history.chat(thanked, "01 10:01", say("My pleasure."), text="ok thanks")
    history.chat("ben", "01 10:00", call("lookup_order", order_number="9"), say("Not there."), text="Order 9")
    history.chat(history.chat("cy", "01 10:00", say("Soon.")), "01 10:01", say("Soon."), text="But when?")
    late = history.chat("dee", "01 10:00", lost, text="Blorp")
    with on("01 10:01"):
        helped = history.chat("eve", "01 10:00", lost)
        ask_for_a_person(helped, actor=helped.customer.actor)
    history.chat(history.chat("fay", "01 10:00", lost), "01 10:01", voucher_call("1"), say("See the card."))

    assert failures(history, "01 10:04") == []
    assert failures(history, "01 10:10") == [
        ("Blorp", "dead_end", "not_understood"),
        ("But when?", "dead_end", "repeated"),
        ("Order 9", "dead_end", "no_order"),
        ("Vegan?", "dead_end", "no_article"),
    ]
    history.chat(late, "01 11:00", say("We open at nine."), text="When do you open?")
    history.says(thanked, "01 11:00", is_solved=False)
    history.says(late, "01 11:00", is_solved=False)
    history.says(late, "01 11:00", is_solved=True)  # A slip, mended at once.
    assert history.report("01 12:00").whole.under("failed") == {"dead_end": 2, "not_solved": 1}


def test_a_breakdown_is_a_dead_end_only_if_no_person_follows(history):
    chat = history.chat(
        "ana", "01 10:00", *(call("lookup_order", order_number=str(n)) for n in range(MAX_STEPS))
    )
    assert failures(history, "02 10:00") == []
    with on("02 11:00"):
        close(chat, actor=history.staff, seen_position=100)
    assert failures(history, "02 12:00") == [("Hello", "dead_end", "model_failed")]


def test_each_row_leads_to_its_turn_and_to_the_fixes_that_the_reader_may_make(
    history, guided, admin, signed_in
):
    add_article("wrap", "Gift wrapping", WRAPPING)
    objected = guided("ana", "Do you offer gift wrapping?", "This did not answer")
    guided("ben", "<b>xqzt vlorp</b>", "thanks")
    assert failures(history, "01 11:00") == [
        ("<b>xqzt vlorp</b>", "dead_end", "not_understood"),
        ("Do you offer gift wrapping?", "not_answered", ""),
    ]
    links = links_in(admin.get(PAGE, JUNE | {"cause": "not_answered"}))
    quoting = next(each for each in objected.entries if "sources" in each.content)
    assert links["Trace"].endswith(f"{objected.pk}/trace/?at={quoting.position}#entry-{quoting.position}")
    assert (
        "<blockquote>Do you offer gift wrapping?" in admin.get(links["Edit the article “Gift wrapping”"]).text
    )
    writing = admin.get(links["Write a help article"])
    assert (
        Gap.objects.get(pk=writing.context["adminform"].form.initial["gap"]).call.entry.chain_id
        == objected.chain_key
    )

    page = admin.get(PAGE, JUNE | {"cause": "dead_end"})
    assert "&lt;b&gt;xqzt" in page.text and "gift wrapping" not in page.text
    assert "&lt;b&gt;xqzt vlorp&lt;/b&gt;</textarea>" in admin.get(links_in(page)["Teach this example"]).text
    assert "No failed conversation" in admin.get(PAGE, JUNE | {"topic": "address"}).text
    assert "valid choice" in admin.get(PAGE, {"cause": "\0x"}).text

    supervisor = add_staff("sue", "Supervisors")
    client = signed_in(supervisor)
    page = client.get(PAGE, JUNE)
    reading = Entry.objects.get(event=Event.TRANSCRIPT_VIEWED, actor_id=supervisor.pk)
    assert str(objected.pk) in reading.data["conversations"]
    assert "Teach this example" in links_in(page)
    assert {client.get(url).status_code for url in links_in(page).values()} == {200}
    assert not re.search(r"/assistant/entry/|/trace/\d", client.get(links["Trace"]).text)
    page = signed_in(add_staff("olga", "Operators")).get(PAGE, JUNE)
    assert set(links_in(page)) == {"Conversation", "Trace"} and "For an administrator: Teach" in page.text


def test_an_erased_failure_shows_no_words_and_survives_a_recount(history, guided, admin):
    chat = guided("ana", "xqzt vlorp")
    history.report("03 10:00")
    before, teach = stored_days(), links_in(admin.get(PAGE, JUNE))["Teach this example"]
    erase_conversation(chat, actor=history.staff)
    rollups.start_again()
    page = admin.get(PAGE, JUNE)
    assert stored_days() == before and "have been erased" in page.text
    assert "xqzt" not in page.text + admin.get(teach).text and "Teach this example" not in page.text
