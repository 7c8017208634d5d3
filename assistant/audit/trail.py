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
    entry.save(force_insert=True)
    if content:
        Payload.objects.create(entry=entry, salt=salt, text=text)
    Chain.objects.filter(key=chain_key).update(length=entry.position, head=entry.seal)
    return entry


@transaction.atomic(savepoint=False)
def record_together(entries: Sequence[Entry]) -> None:
    """Append entries that have no content. Whoever starts a chain here holds the lock on what it is about."""
    keys = bulk.among("key", {entry.chain_id for entry in entries})
    known = Chain.objects.filter(keys).select_for_update(no_key=True).order_by("key")
    chains = {chain["key"]: dict(chain) for chain in known.values("key", "length", "head")}
    known_keys, now = set(chains), timezone.now()
    for entry in entries:
        chain: dict[str, Any] = chains.setdefault(
            entry.chain_id, {"key": entry.chain_id, "length": 0, "head": ""}
        )
        entry.position, entry.at = chain["length"] + 1, now
        entry.seal = entry_seal(entry, chain["head"])
        chain.update(length=entry.position, head=entry.seal)
    bulk.insert(Chain, [chain for key, chain in chains.items() if key not in known_keys])
    bulk.update(Chain, [chains[key] for key in known_keys])
    names = [field.attname for field in Entry._meta.concrete_fields]
    bulk.insert(Entry, [{name: getattr(entry, name) for name in names} for entry in entries])


def _as_text(content: dict[str, Any] | None) -> str:
    # JSON from outside can carry half of a surrogate pair, which no database stores.
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
