import json
import secrets
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from assistant.audit.seals import SALT_BYTES, entry_seal, payload_digest
from assistant.models import Chain, Entry, Payload
from orders.actions import bulk
from orders.actors import Actor

SHOP_CHAIN = "shop"


def customer_chain(customer_id: int) -> str:
    return f"customer:{customer_id}"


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
    salt, text = secrets.token_hex(SALT_BYTES), _as_text(content)
    entry = Entry(
        chain=chain,
        event=event,
        actor_kind=actor.kind,
        actor_id=actor.id,
        customer_id=customer_id,
        request_id=request_id,
        idempotency_key=idempotency_key,
        data=data or {},
        digest=payload_digest(salt, text) if content else "",
    )
    _append(entry, chain)
    entry.save(force_insert=True)
    if content:
        Payload.objects.create(entry=entry, salt=salt, text=text)
    Chain.objects.filter(key=chain_key).update(length=entry.position, head=entry.seal)
    return entry


@transaction.atomic(savepoint=False)
def record_together(entries: Sequence[Entry]) -> None:
    """Append entries that have no content. Whoever starts a chain here holds the lock on what it is about."""
    keys = {entry.chain_id for entry in entries}
    known = Chain.objects.select_for_update(no_key=True).order_by("key").in_bulk(keys)
    new = {key: Chain(key=key) for key in keys - known.keys()}
    chains = known | new
    for entry in entries:
        _append(entry, chains[entry.chain_id])
    bulk.insert(list(new.values()))
    bulk.update(list(known.values()), ["length", "head"])
    bulk.insert(entries)


def _append(entry: Entry, chain: Chain) -> None:
    entry.position, entry.at = chain.length + 1, timezone.now()
    entry.seal = entry_seal(entry, chain.head)
    chain.length, chain.head = entry.position, entry.seal


def _as_text(content: dict[str, Any] | None) -> str:
    # JSON from outside can carry half of a surrogate pair, which no database stores.
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
