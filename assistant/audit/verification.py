"""Checks the whole log against its seals and checkpoints. It takes no lock, so the shop can stay open."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.db import DataError
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from assistant.audit.batches import in_batches
from assistant.audit.checkpoints import Anchor
from assistant.audit.losses import Loss, seal_up_to
from assistant.audit.seals import checkpoint_seal, entry_seal, is_payload_of
from assistant.models import Chain, Checkpoint, Entry

CHAINS_PER_BATCH = 200
CHECKPOINTS_PER_BATCH = 20
ENTRIES_PER_BATCH = 500
_REMOVED = gettext_noop("This entry was removed or moved.")


class BrokenLog(Exception):
    def __init__(self, problem: str, **place: Any) -> None:
        where = ", ".join(f"{name} {value}" for name, value in place.items())
        super().__init__(f"{where}: {gettext(problem)}")
        self.details = {"problem": gettext(problem), **place}
        self.untranslated = {"problem": problem, **place}  # To store, for readers of either language.


@dataclass
class Verified:
    entries: int = 0
    erased: int = 0
    chains: int = 0
    checkpoints: int = 0
    loss: Loss = field(default_factory=Loss)

    @property
    def findings(self) -> dict[str, Any]:
        counts = {name: value for name, value in vars(self).items() if name != "loss"}
        return counts | {"unvouched": self.loss.findings} if self.loss.entries else counts


def verify(anchors: Sequence[Anchor] = ()) -> Verified:
    """Raise `BrokenLog` at the first fault. A lost key excuses its own seals, and nothing else."""
    verified = Verified(loss=(loss := Loss.latest()))
    for chains in in_batches(Chain.objects.all(), CHAINS_PER_BATCH):
        try:
            _verify_chains(chains, verified)
        except (DataError, ValueError):
            problem = gettext_noop("An entry of these chains holds a value that Comptoir never writes.")
            raise BrokenLog(problem, first_chain=chains[0].key, last_chain=chains[-1].key) from None
    if stray := Entry.objects.exclude(chain_id__in=Chain.objects.values("key")).order_by("id").first():
        raise BrokenLog(gettext_noop("Its chain's head is missing."), **_place(stray))
    _verify_checkpoints(verified)
    if loss.seal != seal_up_to(loss.last_entry, loss.last_checkpoint):
        problem = gettext_noop("What the lost key had sealed was changed after the loss was recorded.")
        raise BrokenLog(problem, last_entry=loss.last_entry)
    for anchor in anchors:
        if not Checkpoint.objects.filter(number=anchor.checkpoint, seal=anchor.seal).exists():
            problem = gettext_noop(
                "This exported checkpoint is not in the database: the log was cut or replaced."
            )
            raise BrokenLog(problem, checkpoint=anchor.checkpoint)
    return verified


def _verify_chains(chains: list[Chain], verified: Verified) -> None:
    """Short chains are read together. A reader's or the shop's may not fit in memory."""
    entries = Entry.objects.select_related("payload").order_by("chain_id", "position")
    short = entries.filter(chain__in=[each for each in chains if each.length <= ENTRIES_PER_BATCH])
    by_chain = {key: list(found) for key, found in groupby(short, lambda entry: entry.chain_id)}
    for chain in chains:
        is_long = chain.length > ENTRIES_PER_BATCH
        own = _in_order(entries.filter(chain=chain)) if is_long else by_chain.get(chain.key, [])
        _verify_chain(chain, own, verified)


def _in_order(entries: QuerySet[Entry]) -> Iterator[Entry]:
    batch = list(entries[:ENTRIES_PER_BATCH])
    while batch:
        yield from batch
        batch = list(entries.filter(position__gt=batch[-1].position)[:ENTRIES_PER_BATCH])


def _verify_chain(chain: Chain, entries: Iterable[Entry], verified: Verified) -> None:
    """The head was read first, so there may be newer entries beyond it, but never fewer."""
    count, previous, head = 0, None, None
    for count, entry in enumerate(entries, 1):
        if entry.position != count:
            raise BrokenLog(_REMOVED, chain=chain.key, position=count)
        if problem := _problem_with(entry, previous, verified.loss):
            raise BrokenLog(problem, **_place(entry))
        previous, head = entry, entry if count == chain.length else head
        verified.erased += entry.is_erased
    if count < chain.length:
        raise BrokenLog(_REMOVED, chain=chain.key, position=count + 1)
    if head and head.seal != chain.head:
        raise BrokenLog(gettext_noop("The chain's head is not this entry."), **_place(head))
    is_behind = count > chain.length and Chain.objects.filter(key=chain.key, length__lt=count).exists()
    if is_behind or chain.covered_length > chain.length:
        raise BrokenLog(gettext_noop("The chain's head was edited."), chain=chain.key)
    verified.chains += bool(count)
    verified.entries += count


def _problem_with(entry: Entry, previous: Entry | None, loss: Loss) -> str:
    is_excused = bool(loss.entries) and entry.pk <= loss.last_entry
    if not entry.at or not (is_excused or entry.seal == entry_seal(entry, previous.seal if previous else "")):
        return gettext_noop(
            "This entry was edited or moved, or COMPTOIR_AUDIT_KEY is not the key that sealed it."
        )
    if previous and previous.pk > entry.pk:
        return gettext_noop("This entry was renumbered.")
    if hasattr(entry, "payload") and not is_payload_of(entry, entry.payload):
        return gettext_noop("This entry's text was edited.")
    return ""


def _verify_checkpoints(verified: Verified) -> None:
    previous_seal = ""
    for batch in in_batches(Checkpoint.objects.all(), CHECKPOINTS_PER_BATCH):
        for checkpoint in batch:
            verified.checkpoints += 1
            if 0 < checkpoint.number <= verified.loss.last_checkpoint:
                is_sound = checkpoint.number == verified.checkpoints
            else:
                is_sound = checkpoint.seal == checkpoint_seal(checkpoint, previous_seal)
            if not is_sound:
                raise BrokenLog(
                    gettext_noop("This checkpoint was edited or removed."), checkpoint=verified.checkpoints
                )
            _verify_heads(checkpoint)
            previous_seal = checkpoint.seal


def _verify_heads(checkpoint: Checkpoint) -> None:
    lengths = {length for length, _seal in checkpoint.heads.values()}
    entries = Entry.objects.filter(chain_id__in=list(checkpoint.heads), position__in=lengths)
    found = set(entries.values_list("chain_id", "position", "seal"))
    for key, (length, seal) in checkpoint.heads.items():
        if (key, length, seal) not in found:
            problem = gettext_noop("The chain's tail was cut: a checkpoint saw this entry.")
            raise BrokenLog(problem, chain=key, position=length, checkpoint=checkpoint.number)


def _place(entry: Entry) -> dict[str, Any]:
    return {"entry": entry.pk, "chain": entry.chain_id, "position": entry.position}
