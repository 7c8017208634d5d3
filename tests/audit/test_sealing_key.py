"""Which key is the log's, and what is left to verify when it is lost."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from assistant import audit
from assistant.audit.checkpoints import make_checkpoint
from assistant.audit.losses import record_loss
from assistant.audit.sealing_key import is_our_key, remember_key
from assistant.audit.verdicts import examine
from assistant.audit.verification import BrokenLog, verify
from assistant.management.shop_secrets import audit_key_fault
from assistant.models import AuditKey, Checkpoint, Entry, Event, Payload
from orders.actors import SYSTEM
from tests.support.environment import AUDIT_KEY
from tests.support.tampering import remove_guards


def write(chain="shop", event=Event.REPLY_SAVED, **data):
    return audit.record(chain, event, actor=SYSTEM, data=data, content={"text": "Kept"})


def printed(*arguments):
    call_command("audit", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def log(db):
    """As a release left it: with no fingerprint."""
    entries = [write(chain) for chain in ("shop", "help", "help", "help")]
    make_checkpoint()
    remove_guards()
    return entries


def test_a_log_without_a_fingerprint_knows_its_key_by_its_seals(log, settings):
    assert is_our_key()
    for settings.AUDIT_KEY in ("another", ""):
        assert not is_our_key()


@pytest.mark.parametrize("has_fingerprint", [True, False])
def test_an_edited_log_is_reported_and_not_taken_for_a_wrong_key(log, has_fingerprint):
    if has_fingerprint:
        remember_key()
        Checkpoint.objects.all().delete()
    Entry.objects.update(actor_kind="staff")

    assert is_our_key()
    with pytest.raises(BrokenLog, match="edited"):
        verify()
    with pytest.raises(CommandError, match="is not lost"):
        printed("key-lost", "--yes")


def test_an_edited_fingerprint_and_first_entry_do_not_lock_the_right_key_out(log):
    AuditKey.objects.create(fingerprint="edited")
    Checkpoint.objects.all().delete()
    Entry.objects.filter(position=1).update(actor_kind="staff")
    assert is_our_key()


def test_after_a_loss_new_entries_verify_and_the_old_are_not_vouched_for(log, settings):
    anchor = make_checkpoint()
    settings.AUDIT_KEY = "the second key"
    with pytest.raises(CommandError, match="add --yes"):
        printed("key-lost")
    record_loss()
    later = write("help")
    make_checkpoint()

    assert verify([anchor]).entries == 6
    unvouched = json.loads(printed("verify", "--json"))["unvouched"]
    assert (unvouched["entries"], unvouched["last_entry"], unvouched["failed_on"]) == (4, log[-1].pk, "")
    assert "only in part" in printed("verify")
    settings.AUDIT_KEY = AUDIT_KEY  # Found again, too late.
    assert not is_our_key()
    settings.AUDIT_KEY = "the third key"
    record_loss()
    assert verify([anchor]).loss.last_entry == later.pk


@pytest.mark.parametrize(
    "edit",
    [
        lambda: Entry.objects.filter(chain="help", position=2).update(actor_kind="staff"),
        lambda: Entry.objects.filter(chain="help", position=2).update(seal="0" * 64),
        lambda: Entry.objects.filter(chain="help", position=4).update(actor_kind="staff"),
        lambda: Entry.objects.filter(event=Event.KEY_LOST).update(data={"last_entry": 10**9, "entries": 9}),
        lambda: Entry.objects.filter(event=Event.KEY_LOST).delete(),
        lambda: Checkpoint.objects.update(heads={}),
        lambda: Checkpoint.objects.all().delete(),
        lambda: Payload.objects.update(text="{}"),
    ],
)
def test_a_loss_hides_no_later_edit(log, settings, edit):
    settings.AUDIT_KEY = "the second key"
    record_loss()
    write("help")
    edit()
    assert is_our_key()
    with pytest.raises(BrokenLog):
        verify()


def test_a_loss_hides_no_earlier_fault_that_shows_without_the_key(log, settings):
    Entry.objects.filter(pk=log[-1].pk).update(position=F("position") + 1)
    settings.AUDIT_KEY = "the second key"
    record_loss()
    with pytest.raises(BrokenLog, match="removed"):
        verify()


def test_a_loss_recalls_that_a_verification_had_failed(log, settings, client, admin_user):
    Entry.objects.filter(pk=log[1].pk).update(actor_kind="staff")
    examine("daily").save()
    settings.AUDIT_KEY = "the second key"
    record_loss()

    assert "A verification had failed on" in printed("verify")
    client.force_login(admin_user)
    page = client.get("/admin/assistant/entry/", headers={"Accept-Language": "en"}).text
    assert "Verified in part" in page and "had failed on" in page and ">Intact<" not in page


def test_a_loss_that_another_key_sealed_excuses_nothing(log, settings):
    remember_key()
    Entry.objects.filter(pk=log[1].pk).update(actor_kind="staff")
    settings.AUDIT_KEY = "another"
    write("other", Event.KEY_LOST, last_entry=log[-1].pk, entries=4)
    settings.AUDIT_KEY = AUDIT_KEY

    assert is_our_key()
    with pytest.raises(BrokenLog, match=f"entry {log[1].pk}"):
        verify()


def test_a_forged_loss_does_not_talk_the_operator_into_a_real_one(log, settings):
    Entry.objects.filter(pk=log[1].pk).update(actor_kind="staff")
    settings.AUDIT_KEY = "another"
    record_loss()
    settings.AUDIT_KEY = AUDIT_KEY

    assert "the log was tampered with" in audit_key_fault()
    with pytest.raises(CommandError, match="declares it lost"):
        printed("key-lost", "--yes")
