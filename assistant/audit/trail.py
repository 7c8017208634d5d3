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
_COLUMNS = [field.attname for field in Entry._meta.concrete_fields if field.name not in ("id", "data")]
# This locks the chain, and matches nothing unless it ends where the writer believed.
_EXTEND = """UPDATE assistant_chain SET length = %s, head = %s
    WHERE key = %s AND head = %s AND (erased_at IS NOT NULL) = %s"""
_INSERT_ENTRY = (
    f"INSERT INTO assistant_entry ({', '.join(_COLUMNS)}, data) SELECT {sql.places(len(_COLUMNS) + 1)}"
)
_INSERT_PAYLOAD = "INSERT INTO assistant_payload (salt, text, entry_id) SELECT %s, %s,"
_ALL_AT_ONCE = f"""WITH chain AS ({_EXTEND} RETURNING key),
    entry AS ({_INSERT_ENTRY} FROM chain RETURNING id),
    payload AS ({_INSERT_PAYLOAD} id FROM entry WHERE %s) SELECT id FROM entry"""


def customer_chain(customer_id: int) -> str:
    return f"customer:{customer_id}"


def staff_chain(actor: Actor) -> str:
    return f"staff:{actor.id}"


def last_entry_id() -> int:
    return int(Entry.objects.aggregate(last=Max("pk", default=0))["last"])


def lock_chain(key: str) -> Chain:
    locking = f"WHERE key = %s {sql.row_lock()}"
    if found := sql.select(Chain, locking, key):
        return found[0]
    insert = """INSERT INTO assistant_chain (key, length, head, covered_length) VALUES (%s, 0, '', 0)
        ON CONFLICT DO NOTHING"""
    return Chain(key=key) if sql.change(insert, key) else sql.select(Chain, locking, key)[0]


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
    is_kept = bool(entry.digest) and not chain.erased_at
    extension = [entry.position, entry.seal, chain.key, chain.head, bool(chain.erased_at)]
    values = [*(getattr(entry, name) for name in _COLUMNS), json.dumps(entry.data)]
    if connection.vendor == "postgresql":
        made = sql.rows(_ALL_AT_ONCE, *extension, *values, payload.salt, payload.text, is_kept)
    else:  # SQLite cannot join writes in one statement, and has no round trips to save.
        is_made = sql.change(_EXTEND, *extension) and sql.change(_INSERT_ENTRY, *values)
        made = sql.rows("SELECT last_insert_rowid()") if is_made else []
        if made and is_kept:
            sql.change(f"{_INSERT_PAYLOAD} %s", payload.salt, payload.text, made[0][0])
    if not made:
        return False
    [(entry.pk,)] = made
    if is_kept:
        payload.entry = entry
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
