import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from assistant.audit.seals import SALT_BYTES, entry_seal, payload_digest
from assistant.models import Chain, Entry, Payload
from orders.actions import bulk
from orders.actors import Actor
from orders.characters import encodable

SHOP_CHAIN = "shop"


def customer_chain(customer_id: int) -> str:
    return f"customer:{customer_id}"


def staff_chain(actor: Actor) -> str:
    return f"staff:{actor.id}"


def last_entry_id() -> int:
    return int(Entry.objects.aggregate(last=Max("pk", default=0))["last"])


def lock_chain(key: str) -> Chain:
    return Chain.objects.select_for_update(no_key=True).get_or_create(key=key)[0]


@transaction.atomic(savepoint=False)
def record(
    chain_key: str,
    event: str,
    *,
    actor: Actor,
    customer_id: int | None = None,
    request_id: UUID | None = None,
    idempotency_key: str = "",
    data: dict[str, Any] | None = None,
    content: dict[str, Any] | None = None,
) -> Entry:
    """Append an entry. `data` is kept for good: ids and amounts. `content` can be erased: all the rest."""
    chain = lock_chain(chain_key)
    salt, text = secrets.token_hex(SALT_BYTES), as_text(content)
    entry = Entry(
        chain=chain,
        position=chain.length + 1,
        at=timezone.now(),
        event=event,
        actor_kind=actor.kind,
        actor_id=actor.id,
        customer_id=customer_id,
        request_id=request_id,
        idempotency_key=idempotency_key,
        data=data or {},
        digest=payload_digest(salt, text) if content else "",
    )
    entry.seal = entry_seal(entry, chain.head)
    chain.length, chain.head = entry.position, entry.seal
    entry.save()
    chain.save(update_fields=["length", "head"])
    if content and not chain.erased_at:
        Payload.objects.create(entry=entry, salt=salt, text=text)
    return entry


@dataclass
class BareEntry:
    """An entry without content: the fields that a seal covers, but quicker to make than a model."""

    chain_id: str
    event: str
    actor_kind: str
    actor_id: int | None
    customer_id: int | None
    data: dict[str, Any]
    at: datetime
    position: int = 0
    request_id: None = None
    idempotency_key: str = ""
    digest: str = ""
    seal: str = ""


@transaction.atomic(savepoint=False)
def record_together(entries: Sequence[BareEntry]) -> None:
    """Whoever starts a chain here holds the lock on what it is about."""
    stored = bulk.lock(Chain.objects.all(), "key", {entry.chain_id for entry in entries})
    known = {chain["key"]: chain for chain in stored.values("key", "length", "head")}
    new: dict[str, dict[str, Any]] = {}
    for entry in entries:
        key = entry.chain_id
        chain = known.get(key) or new.setdefault(key, {"key": key, "length": 0, "head": ""})
        entry.position = chain["length"] + 1
        entry.seal = entry_seal(cast(Entry, entry), chain["head"])
        chain.update(length=entry.position, head=entry.seal)
    bulk.insert(Chain, list(new.values()))
    bulk.update(Chain, list(known.values()))
    bulk.insert(Entry, list(map(vars, entries)))


def as_text(content: dict[str, Any] | None) -> str:
    return encodable(json.dumps(content, ensure_ascii=False, separators=(",", ":")))
