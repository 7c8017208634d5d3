import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone, translation
from django.utils.functional import Promise

from assistant import audit, gate
from assistant.audit.finding import Filters, Walk, customers_called, walk
from assistant.backoffice.audit_log import pages
from assistant.backoffice.audit_log.rows import summary
from assistant.backoffice.audit_log.wording import SETTINGS
from assistant.models import Conversation, Entry, Event, Payload, Request
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.clock import at
from tests.support.customers import EMAIL, Chat
from tests.support.scripted import call, say
from tests.support.shop import add_order

LOG = "/admin/assistant/entry/"


@pytest.fixture
def shop(chat, model, agent):
    """A voucher of 80.00 at once; another customer's 240.00, reduced to 100.00; and a declined call."""
    add_order("A1", 80_00)
    add_order("B2", 240_00, email="zoe@example.com")
    Customer.objects.filter(email="zoe@example.com").update(name="Zoé Lefèvre")
    chat.claim(model, "A1")
    other = Chat("zoe@example.com")
    other.claim(model, "B2")
    gate.reduce(Request.objects.get(order__number="B2"), 100_00, "Une éraflure à 50%", staff=agent)
    model.will(call("lookup_order", order_number="nope"), say("No."))
    chat.say("And this one?")


def found(client, **filters):
    return [row.entry for row in client.get(LOG, filters).context["rows"]]


def events(client, **filters):
    return [entry.event for entry in found(client, **filters)]


def note(text="", event=Event.STAFF_NOTED, **data):
    return audit.record("shop", event, actor=SYSTEM, data=data, content={"text": text} if text else None)


def test_each_filter_narrows_and_they_combine(shop, operator):
    zoe = Customer.objects.get(email="zoe@example.com")
    hers = set(Entry.objects.filter(customer=zoe))
    assert (
        set(found(operator, customer="ZOE@example.com"))
        == set(found(operator, customer="zoe lefevre"))
        == hers
    )
    assert events(operator, actor="staff:agent") == ["request.reduced", "voucher.issued"]
    assert {entry.actor_kind for entry in found(operator, actor="assistant")} == {"assistant"}
    assert events(operator, event="voucher.issued") == ["voucher.issued"] * 2
    assert found(operator, tool="lookup_order") == found(operator, decision="declined") != []
    assert events(operator, decision="proposed") == ["tool.called"] * 2
    assert events(operator, decision="reduced") == ["request.reduced"]
    assert events(operator, min_amount="100,01") == ["request.escalated", "request.proposed"]
    assert len(found(operator, min_amount="80", max_amount="80.00", event="voucher.issued")) == 1
    assert found(operator, customer=EMAIL, decision="reduced") == found(operator, tool="x' OR 1=1") == []
    assert found(operator, decision="declined", event="voucher.issued") == []


def test_an_amount_is_read_in_its_own_currency(operator):
    yen, euros = note(amount_cents=500, currency="JPY"), note(amount_cents=500, currency="EUR")
    assert (found(operator, min_amount="500"), found(operator, max_amount="5")) == ([yen], [euros])


def test_days_are_the_shops_and_entries_are_in_order_of_time(operator):
    written = {}
    for time in ("2026-03-29 23:59", "2026-03-30 00:00", "2026-03-28 23:59", "2026-03-29 00:00"):
        with at(time):
            written[time] = note()
    assert found(operator, since="2026-03-29", until="2026-03-29") == [
        written["2026-03-29 23:59"],
        written["2026-03-29 00:00"],
    ]


def test_a_customers_entries_include_those_from_before_they_proved_their_address(shop, operator):
    guests = [Conversation.objects.create(guest=Conversation().pk, language="en") for _each in range(2)]
    hers, strangers = (
        audit.record(each.chain_key, "message.received", actor=Actor("customer")) for each in guests
    )
    operator.get(f"/admin/assistant/conversation/{guests[0].pk}/change/")
    Conversation.objects.filter(pk=guests[0].pk).update(customer=Customer.objects.get(email=EMAIL))
    for listed in (found(operator, customer=EMAIL), found(operator, q=EMAIL)):
        assert (hers in listed, strangers in listed, listed[0].event) == (True, False, "transcript.viewed")
        assert len(set(listed)) == len(listed)


def test_search_takes_a_name_a_number_a_code_an_id_or_words(shop, operator):
    request = Request.objects.get(order__number="B2")
    story = ["request.reduced", "voucher.issued", "request.escalated", "request.proposed"]
    assert events(operator, q=request.voucher.code.lower()) == events(operator, q=request.pk) == story
    assert set(events(operator, q="#b2")) == {*story, "tool.called", "order.created"}
    assert found(operator, q=request.conversation_id) == list(request.conversation.entries)[::-1]
    assert found(operator, q="LEFEVRE") == found(operator, customer="zoe@example.com")
    assert events(operator, q="ERAFLURE zoe") == events(operator, q="50%") == ["request.reduced"]
    assert found(operator, q="staff_reason") == found(operator, q="5_%") == found(operator, q="(\\[") == []
    assert "order.created" not in events(operator, q='"B2"')


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *((name, name) for name in ("Jo Strauß", "Văn Nguyễn", "Андрей Ли", "Νίκος", "김민준", "Zoe\u0301")),
        ("Jo Strauß", "STRAUSS"),
        ("Văn Nguyễn", "nguyen"),
        ("Ștefan Lebœuf", "stefan leboeuf"),
    ],
)
def test_a_name_is_found_in_any_alphabet(db, name, typed):
    customer = Customer.objects.create(email=EMAIL, name=name)
    assert customers_called(typed) == [customer]


def test_words_are_found_with_or_without_a_ligature(operator):
    notes = {note("Un œuf"), note("Un oeuf")}
    assert set(found(operator, q="oeuf")) == set(found(operator, q="Œuf")) == notes


def test_an_orders_entries_include_those_of_its_earlier_customer(chat, model, operator):
    add_order("A1", 80_00)
    model.will(call("lookup_order", order_number="A1"), say("Here."))
    chat.say("Where is A1?")
    add_order("A1", 80_00, email="zoe@example.com")
    assert events(operator, q="A1") == ["order.updated", "tool.called", "order.created"]


def test_an_orders_entries_include_the_calls_that_were_proposed_or_declined_for_it(chat, model, operator):
    add_order("A1", 80_00)
    add_order("A12", 10_00)
    chat.claim(model, "A1")
    chat.claim(model, "A12")
    again = call(
        "create_return_voucher", order_number="#a1", items=[{"line": 1, "quantity": 1}], reason="damaged"
    )
    model.will(again, say("No."))
    chat.say("Once more.")
    calls = found(operator, q="A1", tool="create_return_voucher", event="tool.called")
    assert [entry.data["decision"] for entry in calls] == ["declined", "proposed"]


def test_namesakes_are_offered_and_never_guessed(operator):
    for name in ("Ana", "Bea"):
        Customer.objects.create(email=f"{name.lower()}@example.com", name=f"{name} Martin")
    assert "?q=bea%40example.com" in operator.get(LOG, {"q": "martin"}).text
    assert "Several customers" in operator.get(LOG, {"customer": "martin"}).text


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"q": "a" * 255}, "at most 254"),
        ({"q": "a " * 13}, "12 words"),
        ({"q": "a\0"}, "Null characters"),
        ({"customer": "nobody@example.com"}, "No customer"),
        ({"min_amount": "NaN"}, "Enter a number"),
        ({"min_amount": "2", "max_amount": "1"}, "ends before"),
        ({"until": "9999-12-31"}, "2999"),
        ({"since": "03/04/2027"}, "2027-03-31"),
        ({"actor": "staff:nobody"}, "valid choice"),
        ({"token": "0"}, "greater than or equal to 1"),
        ({"token": "12x"}, "whole number"),
    ],
)
def test_a_faulty_filter_is_refused_and_neither_lists_nor_exports(operator, filters, cause):
    note("A secret")
    page, export = operator.get(LOG, filters), operator.get(f"{LOG}export.csv", filters)
    assert cause in page.text and "A secret" not in page.text
    assert (export.status_code, export.streaming) == (400, False)


def follow(client, address):
    while address:
        page = client.get(address)
        yield page
        link = re.search(r'id="next-page"[^>]*href="([^"]+)"', page.text)
        address = link and LOG + link[1].replace("&amp;", "&")


def test_pages_miss_nothing_and_repeat_nothing_even_at_one_instant(operator, monkeypatch):
    monkeypatch.setattr(pages, "ROWS", 3)
    monkeypatch.setattr(walk, "FIRST_BATCH", 2)
    with at("2026-03-01 10:00"):
        notes = [note() for _each in range(9)]
    listed = [
        [row.entry for row in page.context["rows"]] for page in follow(operator, f"{LOG}?until=2026-03-01")
    ]
    assert listed == [notes[:5:-1], notes[5:2:-1], notes[2::-1]]


def test_a_bounded_search_says_how_far_it_looked_and_goes_on(operator, monkeypatch):
    monkeypatch.setattr(walk, "STEPS_IN_WHOLE_LOG", 3)
    monkeypatch.setattr(walk, "STEPS_WHEN_ASKED", 4)
    needle, *_hay = [note(text) for text in ["needle", *["hay"] * 9]]
    first, *_others, last = follow(operator, f"{LOG}?q=needle&actor=&event=")
    assert "Looked through 3 entries" in first.text and "No entry matches" not in first.text
    assert [row.entry for row in last.context["rows"]] == [needle] and "Looked through" not in last.text


def test_a_row_names_its_order_by_number(shop, operator):
    assert "Order B2 · Refund" in operator.get(LOG, {"event": "voucher.issued"}).text


@pytest.mark.parametrize(
    ("event", "data", "french"),
    [
        (Event.MAIL_SENT, {"kind": "test", "request": "5d1c"}, "E-mail d’essai"),
        (Event.ORDER_CREATED, {"total_cents": 5_00, "currency": "EUR"}, "total\xa0: 5,00\xa0€"),
        (Event.TRANSCRIPT_VIEWED, {"conversation": "5d1c", "page": "inbox"}, ""),
        (Event.LOG_VIEWED, {"filters": {"event": "mail.sent"}}, "E-mail envoyé"),
        (Event.RULES_CHANGED, {"fields": ["keep_files_days", "keep_notes_days"]}, "Conservation"),
        (
            Event.TOOL_CALLED,
            {"tool": "calculate", "rule": "superseded"},
            "calculate · Le tour a été interrompu.",
        ),
    ],
)
def test_a_summary_is_in_the_readers_words_and_never_in_stored_keys(event, data, french):
    with translation.override("fr"):
        assert summary(Entry(event=event, data=data)) == french


def test_every_setting_has_a_translated_name_for_its_summary():
    untranslated = {name for name, label in SETTINGS.items() if not isinstance(label, Promise)}
    assert untranslated <= {"id", "changed_at", "changed_by"}


def test_erased_edited_and_unforeseen_entries_are_listed(operator):
    Payload.objects.filter(entry=note("Gone")).delete()
    note(event="parcel.weighed", grams=250, total_cents=12_50, currency="EUR")
    odd = [note(event=Event.TOOL_CALLED), note(task=1, tools=3, review="late", amount_cents="x", currency=1)]
    page = operator.get(LOG).text
    assert all(said in page for said in ("[erased]", "parcel.weighed", "grams: 250", "total: €12.50"))
    assert {operator.get(f"{LOG}{entry.pk}/change/").status_code for entry in odd} == {200}


@pytest.mark.parametrize(
    ("filters", "index"),
    [
        (Filters(), "entries_by_actor_kind"),
        (Filters(event="voucher.issued", since=timezone.localdate() - timedelta(1)), "entries_by_event"),
        (Filters(tool="calculate"), "entries_by_tool"),
        (Filters(token_id=1), "entries_by_mcp_token"),
        (Filters(decision="declined"), "declined_calls"),
    ],
)
def test_a_walk_can_follow_its_index(db, filters, index):
    with CaptureQueriesContext(connection) as queries:
        Walk(filters).page(1)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_sort = off")  # The table is too small to need one.
        cursor.execute(f"{connection.ops.explain_query_prefix()} {queries[0]['sql']}")
        assert index in str(cursor.fetchall())
