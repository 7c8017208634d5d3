"""HMAC-SHA256 as the platforms sign their webhooks, and with a timestamp as Comptoir signs its own."""

import base64
import hmac
import re
import time
from collections.abc import Iterable, Mapping

from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from orders.connectors.errors import BadSignature

TIMESTAMP_HEADER = "Comptoir-Timestamp"
SIGNATURE_HEADER = "Comptoir-Signature"
REPLAY_WINDOW_SECONDS = 300


def check_platform_signature(signature: str, body: bytes, secrets: Iterable[str]) -> None:
    expected = (base64.b64encode(_digest(secret, body)) for secret in secrets if secret)
    if not any(constant_time_compare(signature, each) for each in expected):
        raise _mismatch()


def signed_headers(secret: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    return {TIMESTAMP_HEADER: timestamp, SIGNATURE_HEADER: _timed_signature(secret, timestamp, body)}


def check_signed_headers(headers: Mapping[str, str], body: bytes, secret: str) -> None:
    timestamp, signature = headers.get(TIMESTAMP_HEADER, ""), headers.get(SIGNATURE_HEADER, "")
    if not (re.fullmatch(r"[0-9]{1,11}", timestamp) and signature):
        raise BadSignature(_("Send Comptoir-Timestamp, in seconds since 1970, and Comptoir-Signature."))
    if not (secret and constant_time_compare(signature.lower(), _timed_signature(secret, timestamp, body))):
        raise _mismatch()
    if abs(time.time() - int(timestamp)) > REPLAY_WINDOW_SECONDS:
        message = _("Comptoir-Timestamp is more than %(limit)s seconds from our clock. Sign again.")
        raise BadSignature(message % {"limit": REPLAY_WINDOW_SECONDS})


def _timed_signature(secret: str, timestamp: str, body: bytes) -> str:
    return _digest(secret, timestamp.encode() + b"." + body).hex()


def _digest(secret: str, message: bytes) -> bytes:
    return hmac.digest(secret.encode(), message, "sha256")


def _mismatch() -> BadSignature:
    return BadSignature(_("The signature does not match. Check the secret, and sign the exact bytes sent."))
