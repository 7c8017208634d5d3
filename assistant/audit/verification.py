"""Checks the whole log against its seals and checkpoints. It takes no lock, so the shop can stay open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db import DataError
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from assistant.audit.checkpoints import Anchor
from assistant.audit.seals import checkpoint_seal, entry_seal, is_payload_of
from assistant.models import Chain, Checkpoint, Entry

CHAINS_PER_BATCH = 200
CHECKPOINTS_PER_BATCH = 20


class BrokenLog(Exception):
    def __init__(self, problem: str, **place: Any) -> None:
        where = ", ".join(f"{name} {value}" for name, value in place.items())
        super().__init__(f"{where}: {problem}")
        self.details = {"problem": problem, **place}


@dataclass
class Verified:
    entries: int = 0
    erased: int = 0
    chains: int = 0
    checkpoints: int = 0


def verify(anchors: Sequence[Anchor] = ()) -> Verified:
    """Raise `BrokenLog` at the first fault."""
    verified = Verified()
    for chains in in_batches(Chain.objects.all(), CHAINS_PER_BATCH):
        entries = (
            Entry.objects.filter(chain__in=chains).select_related("payload").order_by("chain_id", "position")
        )
        try:
            by_chain = {key: list(found) for key, found in groupby(entries, lambda entry: entry.chain_id)}
        except (DataError, ValueError):
            problem = _("An entry of these chains holds a value that Comptoir never writes.")
            raise BrokenLog(problem, first_chain=chains[0].key, last_chain=chains[-1].key) from None
        for chain in chains:
            _verify_chain(chain, by_chain.get(chain.key, []), verified)
    if stray := Entry.objects.exclude(chain_id__in=Chain.objects.values("key")).order_by("id").first():
        raise BrokenLog(_("Its chain's head is missing."), **_place(stray))
    _verify_checkpoints(verified)
    for anchor in anchors:
        if not Checkpoint.objects.filter(number=anchor.checkpoint, seal=anchor.seal).exists():
            problem = _("This exported checkpoint is not in the database: the log was cut or replaced.")
            raise BrokenLog(problem, checkpoint=anchor.checkpoint)
    return verified


def in_batches(rows: QuerySet[Any], size: int) -> Iterator[list[Any]]:
    """By primary key, a short query at a time."""
    batch: list[Model] = list(rows.order_by("pk")[:size])
    while batch:
        yield batch
        batch = list(rows.order_by("pk").filter(pk__gt=batch[-1].pk)[:size])


def _verify_chain(chain: Chain, entries: list[Entry], verified: Verified) -> None:
    """The head was read first, so there may be newer entries beyond it, but never fewer."""
    for position, entry in enumerate(entries, 1):
        if entry.position != position:
            raise BrokenLog(_("This entry was removed or moved."), chain=chain.key, position=position)
        if problem := _problem_with(entry, entries[position - 2] if position > 1 else None):
            raise BrokenLog(problem, **_place(entry))
    if len(entries) < chain.length:
        raise BrokenLog(_("This entry was removed or moved."), chain=chain.key, position=len(entries) + 1)
    if chain.length and entries[chain.length - 1].seal != chain.head:
        raise BrokenLog(_("The chain's head is not this entry."), **_place(entries[chain.length - 1]))
    if chain.covered_length > chain.length:
        raise BrokenLog(_("The chain's head was edited."), chain=chain.key)
    if len(entries) > chain.length and Chain.objects.filter(key=chain.key, length__lt=len(entries)).exists():
        raise BrokenLog(_("The chain's head was edited."), chain=chain.key)
    verified.chains += bool(entries)
    verified.entries += len(entries)
    verified.erased += sum(entry.is_erased for entry in entries)


def _problem_with(entry: Entry, previous: Entry | None) -> str:
    if not entry.at or entry.seal != entry_seal(entry, previous.seal if previous else ""):
        return _("This entry was edited or moved, or COMPTOIR_AUDIT_KEY is not the key that sealed it.")
    if previous and previous.pk > entry.pk:
        return _("This entry was renumbered.")
    if hasattr(entry, "payload") and not is_payload_of(entry, entry.payload):
        return _("This entry's text was edited.")
    return ""


def _verify_checkpoints(verified: Verified) -> None:
    previous_seal = ""
    for batch in in_batches(Checkpoint.objects.all(), CHECKPOINTS_PER_BATCH):
        for checkpoint in batch:
            verified.checkpoints += 1
            if checkpoint.seal != checkpoint_seal(checkpoint, previous_seal):
                raise BrokenLog(_("This checkpoint was edited or removed."), checkpoint=verified.checkpoints)
            _verify_heads(checkpoint)
            previous_seal = checkpoint.seal


def _verify_heads(checkpoint: Checkpoint) -> None:
    lengths = {length for length, _seal in checkpoint.heads.values()}
    entries = Entry.objects.filter(chain_id__in=list(checkpoint.heads), position__in=lengths)
    found = set(entries.values_list("chain_id", "position", "seal"))
    for key, (length, seal) in checkpoint.heads.items():
        if (key, length, seal) not in found:
            problem = _("The chain's tail was cut: a checkpoint saw this entry.")
            raise BrokenLog(problem, chain=key, position=length, checkpoint=checkpoint.number)


def _place(entry: Entry) -> dict[str, Any]:
    return {"entry": entry.pk, "chain": entry.chain_id, "position": entry.position}
