import csv
import json
from io import StringIO
from threading import Event as Flag

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from assistant import audit
from assistant.audit import export
from assistant.audit.verification import verify
from assistant.models import Entry, Event
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.customers import Chat
from tests.support.shop import add_order, add_staff
from tests.support.tampering import read_only

LOG = "/admin/assistant/entry/"


def note(text, **details):
    return audit.record("shop", Event.STAFF_NOTED, actor=SYSTEM, content={"text": text}, **details)


def command(*arguments):
    output, errors = StringIO(), StringIO()
    call_command("audit", "export", *arguments, stdout=output, stderr=errors)
    return output.getvalue(), errors.getvalue()


def test_the_page_and_the_command_export_what_is_filtered_and_are_recorded(operator):
    zoe = Customer.objects.create(email="zoe@example.com")
    wanted = [note("Un vase", customer_id=zoe.pk).pk for _each in range(2)]
    note("Un vase"), note("Une lampe", customer_id=zoe.pk)

    filters = {"customer": zoe.email, "q": "vase", "event": "staff.noted"}
    downloaded = operator.get(f"{LOG}export.jsonl", filters).getvalue().decode()
    printed, _errors = command("--customer", zoe.email, "--search", "vase", "--event", "staff.noted")

    assert downloaded == printed and [json.loads(line)["id"] for line in printed.splitlines()] == wanted
    records = Entry.objects.filter(event=Event.LOG_EXPORTED).order_by("pk")
    assert [each.actor_kind for each in records] == ["staff", "system"]
    for each in records:
        assert each.data == {"format": "jsonl", "filters": {"event": "staff.noted"}}
        assert (each.content, each.customer) == ({"search": "vase", "customer": zoe.email}, zoe)


@pytest.mark.parametrize(("language", "separator", "amount"), [("en", ",", "12.50"), ("fr", ";", "12,50")])
def test_the_csv_opens_in_excel_and_holds_no_formula(operator, language, separator, amount):
    text = 'Fêlé;=1+1,@A1\n"x"'
    note(text, idempotency_key=" =2;+3", data={"amount_cents": 12_50, "currency": "EUR"})
    note("a" * 40_000)
    written = operator.get(
        f"{LOG}export.csv?event=staff.noted", headers={"Accept-Language": language}
    ).getvalue()

    assert written.startswith(b"\xef\xbb\xbfid") and "Fêlé".encode() in written
    first, long = csv.DictReader(StringIO(written.decode("utf-8-sig")), delimiter=separator)
    assert (json.loads(first["content"])["text"], first["amount"]) == (text, amount)
    assert len(long["content"]) < 32_767
    for guessed in ",;":
        cells = [cell for row in csv.reader(StringIO(written.decode()), delimiter=guessed) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_a_download_comes_in_pieces_holds_no_connection_and_stops_with_its_reader(operator, monkeypatch):
    monkeypatch.setattr(export, "ENTRIES_PER_PIECE", 2)
    for number in range(9):
        note(str(number))
    has_left = Flag()
    pieces = operator.get(f"{LOG}export.jsonl", **{"asgi.scope": {"has_left": has_left}}).streaming_content
    for _piece in range(2):
        assert next(pieces).count(b"\n") <= 2 and connection.connection is None
    has_left.set()
    assert list(pieces) == []


def test_a_third_download_at_once_is_refused(operator):
    running = [operator.get(f"{LOG}export.csv").streaming_content for _each in range(2)]
    assert all(map(next, running))
    assert operator.get(f"{LOG}export.csv").status_code == 429
    for each in running:
        list(each)
    assert operator.get(f"{LOG}export.csv").getvalue()


def test_an_agent_can_neither_export_nor_verify(agent, signed_in):
    client = signed_in(agent)
    answers = client.get(f"{LOG}export.csv"), client.get(f"{LOG}export.jsonl"), client.post(f"{LOG}verify/")
    assert {answer.status_code for answer in answers} == {403}


@pytest.mark.parametrize(
    "arguments",
    [["--since", "yesterday"], ["--customer", ""], ["--event", "x"], ["--token", "-1"], ["--search", '""']],
)
def test_the_command_names_a_faulty_flag(db, arguments):
    with pytest.raises(CommandError, match=arguments[0]):
        command(*arguments)


def test_the_command_exports_from_a_read_only_database_and_says_that_it_left_no_record(db):
    note("Kept")
    with read_only():
        printed, errors = command()
    assert "Kept" in printed and "could not be recorded" in errors


def test_the_command_seals_nothing_with_another_key(db, settings):
    note("Kept")
    key, settings.AUDIT_KEY = settings.AUDIT_KEY, "another"
    assert "COMPTOIR_AUDIT_KEY" in command()[1]
    settings.AUDIT_KEY = key
    assert verify().entries == 1


def test_a_decision_that_two_conversations_show_is_summed_once(chat, model):
    add_order("1", 20_00)
    chat.propose(model, "1")
    Chat().claim(model, "1")
    rows = csv.DictReader(StringIO(command("--format", "excel", "--decision", "confirmed")[0]))
    assert [row["amount"] for row in rows] == ["20.00", ""]


@pytest.mark.parametrize("file_format", ["jsonl", "csv", "excel"])
def test_every_format_ends_with_the_name_of_the_member_of_staff(db, file_format):
    ada, gone = add_staff("ada"), add_staff("gone")
    for actor in (Actor("staff", ada.pk), Actor("staff", gone.pk), Actor("customer", ada.pk)):
        audit.record("shop", Event.STAFF_NOTED, actor=actor)
    deleted = {"data": {"change": "deleted", "user": gone.pk}, "content": {"text": "gone"}}
    audit.record("shop", Event.ACCESS_CHANGED, actor=SYSTEM, **deleted)
    gone.delete()
    ada.first_name, ada.last_name, ada.username, ada.is_active = "=Ada", "Martin", "amartin", False
    ada.save()

    lines = command("--format", file_format, "--event", "staff.noted")[0].splitlines()

    if file_format == "jsonl":
        assert [json.loads(line)["staff_name"] for line in lines] == ["=Ada Martin (amartin)", "gone", None]
    else:
        assert [row[-1] for row in csv.reader(lines)] == ["staff_name", "'=Ada Martin (amartin)", "gone", ""]
