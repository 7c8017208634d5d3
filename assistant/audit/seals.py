"""The digests that make the log tamper-evident. Stored entries depend on every byte of these formats."""

import hashlib
import hmac
import json
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from assistant.models import Checkpoint, Entry, Payload

SALT_BYTES = 16
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def payload_digest(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt}{text}".encode()).hexdigest()


def is_payload_of(entry: Entry, payload: Payload) -> bool:
    """The salt's fixed length is what marks where the text begins."""
    return len(payload.salt) == 2 * SALT_BYTES and payload_digest(payload.salt, payload.text) == entry.digest


def fingerprint(secret: str) -> str:
    return hmac.new(secret.encode(), b"fingerprint-1", "sha256").hexdigest()


def sign(*parts: Any) -> str:
    if not settings.AUDIT_KEY:
        raise ImproperlyConfigured("COMPTOIR_AUDIT_KEY is missing.")
    return hmac.new(settings.AUDIT_KEY.encode(), _canonical(parts).encode(), "sha256").hexdigest()


def sealed_time(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="microseconds")


def checkpoint_seal(checkpoint: Checkpoint, previous_seal: str) -> str:
    return sign(
        "checkpoint-1", previous_seal, checkpoint.number, sealed_time(checkpoint.at), checkpoint.heads
    )


def entry_seal(entry: Entry, previous_seal: str) -> str:
    return sign(
        "entry-1",
        previous_seal,
        entry.chain_id,
        entry.position,
        sealed_time(entry.at),
        entry.event,
        entry.actor_kind,
        entry.actor_id,
        entry.customer_id,
        str(entry.request_id or ""),
        entry.idempotency_key,
        entry.data,
        entry.digest,
    )
