import csv
import hashlib
import hmac
import json
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from assistant.audit import checkpoints
from assistant.audit.checkpoints import make_checkpoint
from assistant.audit.seals import entry_seal, payload_digest
from assistant.audit.verification import BrokenLog, verify
from assistant.models import Chain, Checkpoint, Entry, Payload
from tests.support.environment import AUDIT_KEY
from tests.support.shop import add_order
from tests.support.tampering import remove_guards


@pytest.fixture
def key(chat, model):
    """The chain of a conversation with seven entries, which ends in a voucher."""
    add_order("1", 80_00)
    chat.claim(model, "1")
    assert verify().entries == 9
    return f"conversation:{chat.id}"


def sql(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def entry_id(key, position):
    return Entry.objects.get(chain=key, position=position).pk


def remove(key, position):
    doomed = entry_id(key, position)
    sql(
        f"DELETE FROM assistant_payload WHERE entry_id = {doomed}",
        f"DELETE FROM assistant_entry WHERE id = {doomed}",
    )


def cut_tail_neatly(key):
    remove(key, 7)
    Chain.objects.filter(key=key).update(
        length=6, covered_length=6, head=Entry.objects.get(chain=key, position=6).seal
    )


def first_fault(anchors=()):
    with pytest.raises(BrokenLog) as caught:
        verify(anchors)
    return caught.value.details


def audit(*arguments):
    output = StringIO()
    call_command("audit", *arguments, stdout=output)
    return output.getvalue()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE assistant_entry SET actor_id = 1",
        "DELETE FROM assistant_entry WHERE digest = ''",
        "UPDATE assistant_payload SET text = '{}'",
        "UPDATE assistant_checkpoint SET seal = ''",
        "DELETE FROM assistant_checkpoint",
    ],
)
def test_the_database_itself_refuses_changes(key, statement):
    make_checkpoint()
    with pytest.raises(IntegrityError, match="append-only"):
        sql(statement)


@pytest.mark.parametrize(
    "change",
    [
        "data = '{\"amount_cents\": 1}'",
        "event = 'note.saved'",
        "actor_kind = 'staff'",
        "actor_id = 99",
        "customer_id = NULL",
        "request_id = NULL",
        "digest = ''",
        "at = '2020-01-01 00:00:00'",
        "seal = 'f'",
    ],
)
def test_an_edited_entry_is_found(key, change):
    remove_guards()
    sql(f"UPDATE assistant_entry SET {change} WHERE id = {entry_id(key, 4)}")
    assert first_fault()["entry"] == entry_id(key, 4)


def test_edited_text_is_found_and_erased_text_is_not_a_fault(key):
    remove_guards()
    Payload.objects.filter(entry=entry_id(key, 1)).update(text='{"text":"Something else"}')
    assert first_fault()["entry"] == entry_id(key, 1)
    Payload.objects.filter(entry=entry_id(key, 1)).delete()
    assert verify().erased == 1


def test_text_moved_out_of_the_salt_is_found(key):
    remove_guards()
    sql("UPDATE assistant_payload SET text = salt || text, salt = ''")
    assert "text was edited" in first_fault()["problem"]


@pytest.mark.parametrize("change", ["covered_length = 1000", "length = 0, head = ''"])
def test_a_head_edited_to_escape_checkpoints_is_found(key, change):
    sql(f"UPDATE assistant_chain SET {change}")
    assert "head was edited" in first_fault()["problem"]


def test_a_date_that_cannot_be_read_is_a_fault_not_a_crash(key):
    remove_guards()
    sql("UPDATE assistant_entry SET at = 'infinity'")
    assert first_fault()


def test_replacing_or_truncating_is_refused_too(key):
    statements = {
        "sqlite": "REPLACE INTO assistant_entry SELECT * FROM assistant_entry",
        "postgresql": "TRUNCATE assistant_entry CASCADE",
    }
    with pytest.raises(IntegrityError, match="append-only"):
        sql(statements[connection.vendor])


@pytest.mark.parametrize("position", [3, 7])
def test_a_removed_entry_is_found(key, position):
    remove_guards()
    remove(key, position)
    assert first_fault().items() >= {"chain": key, "position": position}.items()


def test_reordered_entries_are_found(key):
    remove_guards()
    for entry, position in [(entry_id(key, 3), 99), (entry_id(key, 4), 3), (entry_id(key, 3), 4)]:
        Entry.objects.filter(pk=entry).update(position=position)
    assert first_fault()["position"] == 3


def test_an_entry_moved_in_the_operators_list_is_found(key):
    remove_guards()
    moved = entry_id(key, 2)
    sql(
        f"UPDATE assistant_entry SET id = {10**9} WHERE id = {moved}",
        f"UPDATE assistant_payload SET entry_id = {10**9} WHERE entry_id = {moved}",
    )
    assert "renumbered" in first_fault()["problem"]


def test_a_tail_cut_behind_a_checkpoint_is_found_even_if_the_chain_grows_again(key, chat):
    make_checkpoint()
    remove_guards()
    cut_tail_neatly(key)
    assert first_fault().items() >= {"chain": key, "position": 7, "checkpoint": 1}.items()
    chat.say("Hello")
    make_checkpoint()
    assert first_fault()["position"] == 7


def test_a_whole_chain_removed_behind_a_checkpoint_is_found(key):
    make_checkpoint()
    remove_guards()
    sql(
        "DELETE FROM assistant_entry WHERE chain_id LIKE 'order:%'",
        "DELETE FROM assistant_chain WHERE key LIKE 'order:%'",
    )
    assert first_fault()["chain"].startswith("order:")


def test_an_exported_checkpoint_finds_that_the_checkpoints_were_cut_too(key):
    anchor = make_checkpoint()
    remove_guards()
    cut_tail_neatly(key)
    Checkpoint.objects.all().delete()
    verify()  # Nothing inside the database can tell.
    assert first_fault([anchor])["checkpoint"] == 1


def test_checkpoints_cover_every_head_once_and_vouch_for_each_other(key, chat, monkeypatch):
    monkeypatch.setattr(checkpoints, "HEADS_PER_CHECKPOINT", 1)
    assert make_checkpoint() == make_checkpoint()
    chat.say("Hello")
    make_checkpoint()
    assert [next(iter(each.heads)).partition(":")[0] for each in Checkpoint.objects.order_by("number")] == [
        "conversation",
        "order",
        "conversation",
    ]
    remove_guards()
    Checkpoint.objects.filter(number=2).delete()
    assert first_fault()["checkpoint"] == 2


def test_another_key_does_not_verify(key, settings):
    settings.AUDIT_KEY = "another"
    assert "COMPTOIR_AUDIT_KEY" in first_fault()["problem"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_reads_back_the_checkpoints_that_it_printed(key, tmp_path, encoding):
    (tmp_path / "kept").write_text(audit("checkpoint") + "\r\n", encoding=encoding)
    result = json.loads(audit("verify", "--json", "--checkpoints", tmp_path / "kept"))
    assert result == {"ok": True, "entries": 9, "erased": 0, "chains": 2, "checkpoints": 1}


@pytest.mark.parametrize(
    ("text", "problem"), [("", "no checkpoint"), ("[1]", "Line 1"), (None, "No such file")]
)
def test_a_faulty_checkpoint_file_never_passes(key, tmp_path, text, problem):
    if text is not None:
        (tmp_path / "kept").write_text(text)
    output = StringIO()
    with pytest.raises(CommandError):
        call_command("audit", "verify", "--json", "--checkpoints", tmp_path / "kept", stdout=output)
    assert problem in json.loads(output.getvalue())["problem"]


def test_the_export_has_every_entry_and_no_formula(key, chat):
    chat.post("=HYPERLINK(1)\n2")
    Payload.objects.filter(entry=entry_id(key, 1)).delete()
    rows = [json.loads(line) for line in audit("export").splitlines()]
    cells = list(csv.DictReader(StringIO(audit("export", "--format", "csv"))))

    seals = [entry.seal for entry in Entry.objects.order_by("id")]  # Each export then adds its own entry.
    assert ([row["seal"] for row in rows], [row["seal"] for row in cells]) == (seals[:-2], seals[:-1])
    assert (rows[1]["content"], rows[-1]["content"]["text"]) == ("[erased]", "=HYPERLINK(1)\n2")
    assert not any(cell.startswith("=") for row in cells for cell in row.values())


def test_the_formats_of_stored_seals_do_not_change():
    entry = Entry(
        chain_id="shop", position=1, at=datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC), event="rules.changed"
    )
    entry.actor_kind, entry.data, entry.digest = "system", {"b": 1, "a": ["é"]}, payload_digest("salt", "{}")
    canonical = (
        '["entry-1","","shop",1,"2026-01-02T03:04:05.000000+00:00","rules.changed","system",null,null,"","",'
        f'{{"a":["\\u00e9"],"b":1}},"{hashlib.sha256(b"salt{}").hexdigest()}"]'
    )
    assert entry_seal(entry, "") == hmac.new(AUDIT_KEY.encode(), canonical.encode(), "sha256").hexdigest()
