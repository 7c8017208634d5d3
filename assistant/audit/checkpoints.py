"""A chain cannot show that its own tail was cut off. A checkpoint, which remembers its head, can."""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.audit.seals import checkpoint_seal
from assistant.audit.trail import SHOP_CHAIN, lock_chain
from assistant.models import Chain, Checkpoint
from assistant.plumbing import jobs

logger = logging.getLogger(__name__)

HEADS_PER_CHECKPOINT = 1000


@dataclass(frozen=True)
class Anchor:
    """A checkpoint's number and seal, kept outside the database. It vouches for every earlier one too."""

    checkpoint: int
    seal: str


@jobs.chore
def make_checkpoint() -> Anchor | None:
    """Cover every chain that has grown, and return the latest anchor: None only if the log is empty."""
    last_key = ""
    while chains := _cover_chains_after(last_key):
        _mark_covered(chains)
        last_key = chains[-1].key
    latest = Checkpoint.objects.order_by("number").values_list("number", "seal").last()
    if latest and last_key:  # In the logs, it has a copy outside the database with nothing more to set up.
        fields = vars(Anchor(*latest))
        logger.info("Audit checkpoint", extra={"fields": fields})
    return Anchor(*latest) if latest else None


def read_anchors(lines: Iterable[str]) -> list[Anchor]:
    anchors = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                found = json.loads(line)
                anchors.append(Anchor(int(found["checkpoint"]), str(found["seal"])))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            message = _("Line %(line)s is not a checkpoint, as “audit checkpoint” prints it.")
            raise ValueError(message % {"line": number}) from None
    if not anchors:
        raise ValueError(_("The file holds no checkpoint."))
    return anchors


@transaction.atomic
def _cover_chains_after(key: str) -> list[Chain]:
    lock_chain(SHOP_CHAIN)  # One checkpoint at a time. Conversations are read, not locked.
    grown = Chain.objects.filter(length__gt=F("covered_length"), key__gt=key).order_by("key")
    chains = list(grown[:HEADS_PER_CHECKPOINT])
    if chains:
        number, seal = Checkpoint.objects.order_by("number").values_list("number", "seal").last() or (0, "")
        heads = {chain.key: [chain.length, chain.head] for chain in chains}
        checkpoint = Checkpoint(number=number + 1, at=timezone.now(), heads=heads)
        checkpoint.seal = checkpoint_seal(checkpoint, seal)
        checkpoint.save(force_insert=True)
    return chains


@transaction.atomic
def _mark_covered(chains: list[Chain]) -> None:
    """A chain that is in use, or has grown again, is left for the next checkpoint."""
    unchanged = Chain.objects.filter(key__in=[c.key for c in chains], head__in=[c.head for c in chains])
    free = unchanged.select_for_update(no_key=True, skip_locked=True).values("key")
    Chain.objects.filter(key__in=free).update(covered_length=F("length"))
