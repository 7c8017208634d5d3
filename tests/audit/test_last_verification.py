import json
from contextlib import suppress
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from assistant import audit
from assistant.audit import verification
from assistant.audit.checkpoints import make_checkpoint
from assistant.audit.verdicts import Standing
from assistant.harness.runtime.sweeper import upkeep
from assistant.models import Entry, Event, Job, Payload, Verification
from orders.actors import SYSTEM
from tests.support.clock import later
from tests.support.jobs import run_jobs
from tests.support.tampering import read_only, remove_guards

LOG = "/admin/assistant/entry/"


@pytest.fixture
def entry(transactional_db):
    return audit.record("shop", Event.STAFF_NOTED, actor=SYSTEM, content={"text": "As written"})


def verify(*arguments):
    output, errors = StringIO(), StringIO()
    with suppress(CommandError):
        call_command("audit", "verify", "--json", *arguments, stdout=output, stderr=errors)
    return json.loads(output.getvalue()), errors.getvalue()


def damage(entry):
    remove_guards()
    Payload.objects.filter(entry=entry).update(text="Not even JSON")


def test_an_operator_starts_a_verification_and_sees_its_result(operator):
    assert "not been verified yet" in operator.get(LOG).text
    operator.post(f"{LOG}verify/"), operator.post(f"{LOG}verify/")
    waiting = operator.get(LOG)
    polling = {"Shown-Version": waiting.context["version"]}
    assert "Verifying…" in waiting.text and operator.get(LOG, headers=polling).status_code == 204

    run_jobs()

    assert f"by operator. Entries: {Entry.objects.count()}." in operator.get(LOG, headers=polling).text
    assert Verification.objects.count() == 1


def test_it_runs_by_itself_once_a_day(entry, operator):
    for hours, runs in [(0, 1), (23, 1), (25, 2)]:
        with later(hours=hours):
            upkeep()
            run_jobs()
        assert Verification.objects.count() == runs
    assert "by the daily check" in operator.get(LOG).text and not Job.objects.filter(kind__contains="audit")
    with later(days=4):
        assert Standing.now().state == "overdue"


def test_a_failure_leads_to_its_entry_and_recording_it_writes_nothing_on_a_chain(entry, operator):
    damage(entry)
    before = Entry.objects.count()
    assert verify()[0] == verify()[0] and Entry.objects.count() == before

    page = operator.get(LOG).text
    assert "failed its verification" in page and f"First bad entry: #{entry.pk}" in page
    assert "Not even JSON" in operator.get(f"{LOG}{entry.pk}/change/").text
    assert "text was edited" not in operator.get(LOG, headers={"Accept-Language": "fr"}).text

    Payload.objects.filter(entry=entry).delete()  # Which passes for an erasure.
    assert verify()[0]["ok"] and "An earlier verification failed" in operator.get(LOG).text


def test_the_failure_shows_even_if_the_list_cannot(entry, operator):
    remove_guards()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE assistant_entry SET at = 'infinity'")
    verify()
    assert "failed its verification" in operator.get(LOG).text


@pytest.mark.parametrize("change", [{"is_intact": True}, {"findings": {"entries": 9}}, {"staff_id": 1}])
def test_an_edited_result_is_not_believed(entry, operator, change):
    damage(entry)
    verify()
    Verification.objects.update(**change)
    page = operator.get(LOG).text
    assert "cannot be trusted" in page and "Last verified" not in page


def test_a_pass_without_exported_checkpoints_does_not_clear_what_they_found(entry, operator, tmp_path):
    (tmp_path / "kept").write_text('{"checkpoint": 7, "seal": "cut"}')
    assert not verify("--checkpoints", tmp_path / "kept")[0]["ok"] and verify()[0]["ok"]
    assert "failed its verification" in operator.get(LOG).text


def test_a_result_sealed_with_another_key_hides_no_failure(entry, settings, tmp_path):
    (tmp_path / "kept").write_text('{"checkpoint": 7, "seal": "cut"}')
    verify("--checkpoints", tmp_path / "kept")
    key, settings.AUDIT_KEY = settings.AUDIT_KEY, "another"
    verify("--checkpoints", tmp_path / "kept")
    settings.AUDIT_KEY = key
    assert verify()[0]["ok"] and Standing.now().state == "failed"

    (tmp_path / "kept").write_text(json.dumps(vars(make_checkpoint())))
    verify("--checkpoints", tmp_path / "kept")
    assert (Standing.now().state, Standing.now().earlier_failure.pk) == (
        "verified",
        Verification.objects.earliest("pk").pk,
    )


def test_an_empty_log_leaves_no_result_that_would_block_moving_a_shop_in(db):
    assert verify()[0]["ok"] and not Verification.objects.exists()


def test_a_read_only_database_is_reported_on_all_the_same(entry):
    with read_only():
        result, errors = verify()
    assert result["ok"] and "could not be recorded" in errors
    damage(entry)
    with read_only():
        assert verify()[0]["entry"] == entry.pk


def test_a_long_chain_is_verified_a_batch_at_a_time(entry, monkeypatch):
    monkeypatch.setattr(verification, "ENTRIES_PER_BATCH", 2)
    *_others, last = [audit.record("shop", entry.event, actor=SYSTEM, content={"n": n}) for n in range(4)]
    assert verify()[0]["entries"] == 5
    damage(last)
    assert verify()[0]["entry"] == last.pk
