import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from assistant.audit.seals import SALT_BYTES, entry_seal, payload_digest
from assistant.models import Chain, Entry, Payload
from orders import sql
from orders.actions import bulk
from orders.actors import Actor
from orders.characters import encodable

SHOP_CHAIN = "shop"
_COLUMNS = (
    "chain_id", "position", "at", "event", "actor_kind", "actor_id", "customer_id", "request_id",
    "idempotency_key", "digest", "seal",
)  # fmt: skip
# The three writes of `_store` in one round trip. A turn appends eight entries or so.
_STORE_AT_ONCE = f"""
    WITH chain AS (
        UPDATE assistant_chain SET length = %s, head = %s
        WHERE key = %s AND head = %s AND (erased_at IS NOT NULL) = %s RETURNING key
    ), entry AS (
        INSERT INTO assistant_entry ({", ".join(_COLUMNS)}, data)
        SELECT {sql.places(len(_COLUMNS))}, %s FROM chain RETURNING id
    ), payload AS (
        INSERT INTO assistant_payload (entry_id, salt, text) SELECT id, %s, %s FROM entry WHERE %s
    ) SELECT id FROM entry"""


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
    after: Entry | None = None,
) -> Entry:
    """Append an entry. `data` is kept for good: ids and amounts. `content` can be erased: all the rest.

    `after` is what the caller takes for the chain's last entry. It saves a query if it is, and does no harm.
    """
    payload = Payload(salt=secrets.token_hex(SALT_BYTES), text=as_text(content))
    entry = Entry(
        chain_id=chain_key,
        event=str(event),
        actor_kind=actor.kind,
        actor_id=actor.id,
        customer_id=customer_id,
        request_id=request_id,
        idempotency_key=idempotency_key,
        data=json.loads(json.dumps(data or {})),  # As it will be read back.
        digest=payload_digest(payload.salt, payload.text) if content else "",
    )
    if not (after and _store(entry, payload, Chain(chain_key, length=after.position, head=after.seal))):
        is_stored = _store(entry, payload, lock_chain(chain_key))
        assert is_stored
    return entry


def _store(entry: Entry, payload: Payload, chain: Chain) -> bool:
    """False, with nothing written, if the stored chain is not like this one."""
    entry.position, entry.at = chain.length + 1, timezone.now()
    entry.seal = entry_seal(entry, chain.head)
    is_erased = bool(chain.erased_at)
    has_payload = bool(entry.digest) and not is_erased
    if connection.vendor == "postgresql":
        stored = sql.rows(
            _STORE_AT_ONCE,
            *(entry.position, entry.seal, chain.key, chain.head, is_erased),
            *(getattr(entry, name) for name in _COLUMNS),
            json.dumps(entry.data),
            *(payload.salt, payload.text, has_payload),
        )
        if not stored:
            return False
        entry.pk = stored[0][0]
        if has_payload:
            payload.entry = entry
        return True
    as_believed = Chain.objects.filter(key=chain.key, head=chain.head, erased_at__isnull=not is_erased)
    if not as_believed.update(length=entry.position, head=entry.seal):
        return False
    entry.save()
    if has_payload:
        payload.entry = entry
        payload.save(force_insert=True)
    return True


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
