"""A lost key. An entry under the new one says so, and seals the log as it was found that day."""

from dataclasses import dataclass
from typing import Any

from django.db import DataError, transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.audit.batches import in_batches
from assistant.audit.sealing_key import is_sealed, remember_key
from assistant.audit.seals import checkpoint_seal, entry_seal
from assistant.audit.trail import SHOP_CHAIN, last_entry_id, lock_chain, record
from assistant.models import Checkpoint, Entry, Event, Verification
from orders.actors import SYSTEM


@dataclass(frozen=True)
class Loss:
    """Up to which entry and checkpoint the seals are a lost key's. `seal` covers those as they were found."""

    last_entry: int = 0
    last_checkpoint: int = 0
    seal: str = ""
    entries: int = 0
    lost_on: str = ""
    failed_on: str = ""  # The day of the last failed verification, whose own seal is lost too.

    @classmethod
    def latest(cls) -> "Loss":
        """The latest loss, which covers the earlier ones. One that our key did not seal is ignored."""
        entries = Entry.objects.filter(event=Event.KEY_LOST).order_by("-pk")
        try:
            return next((cls(**entry.data) for entry in entries if is_sealed(entry)), cls())
        except (DataError, ValueError):
            return cls()

    @property
    def findings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("entries", "last_entry", "lost_on", "failed_on")}


@transaction.atomic
def record_loss() -> Loss:
    """The configured key becomes the log's. Nothing else may be writing."""
    lock_chain(SHOP_CHAIN)
    last_entry = last_entry_id()
    last_checkpoint = Checkpoint.objects.aggregate(last=Max("number", default=0))["last"]
    failed_at = Verification.objects.filter(is_intact=False).aggregate(last=Max("at"))["last"]
    loss = Loss(
        last_entry,
        last_checkpoint,
        seal_up_to(last_entry, last_checkpoint),
        entries=Entry.objects.count(),
        lost_on=timezone.localdate().isoformat(),
        failed_on=timezone.localdate(failed_at).isoformat() if failed_at else "",
    )
    record(SHOP_CHAIN, Event.KEY_LOST, actor=SYSTEM, data=vars(loss))
    remember_key()
    return loss


def seal_up_to(last_entry: int, last_checkpoint: int) -> str:
    """Empty if a row holds a value that Comptoir never writes, which verification reports."""
    seal = ""
    try:
        for entries in in_batches(Entry.objects.filter(pk__lte=last_entry), 500):
            for entry in entries:
                seal = entry_seal(entry, f"{seal} {entry.pk} {entry.seal}")
        for checkpoints in in_batches(Checkpoint.objects.filter(number__lte=last_checkpoint), 20):
            for checkpoint in checkpoints:
                seal = checkpoint_seal(checkpoint, f"{seal} {checkpoint.seal}")
    except (DataError, ValueError, AttributeError):
        return ""
    return seal


def in_words(unvouched: dict[str, Any]) -> str:
    words = _(
        "The audit key was declared lost on %(lost_on)s. The entries up to #%(last_entry)s (%(entries)s in "
        "all) have not changed since, but nothing proves that they were not changed before."
    )
    if unvouched["failed_on"]:
        words += " " + _("A verification had failed on %(failed_on)s.")
    return words % unvouched


def summary(findings: dict[str, Any]) -> str:
    """What a verification that passed found, in words."""
    if unvouched := findings.get("unvouched"):
        partly = _("The audit log verifies only in part. Entries: %(entries)s.")
        return f"{partly % findings} {in_words(unvouched)}"
    whole = _(
        "The audit log verifies. Entries: %(entries)s, of which erased: %(erased)s. "
        "Checkpoints: %(checkpoints)s."
    )
    return whole % findings
