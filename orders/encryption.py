"""Keeps a shop's secrets unreadable in the database and its backups. The key derives from SECRET_KEY."""

import base64
import json
from collections.abc import Mapping

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class UnreadableSecrets(Exception):
    """They were encrypted under another SECRET_KEY."""


def encrypt(secrets: Mapping[str, str]) -> str:
    return _cipher().encrypt(json.dumps(secrets).encode()).decode()


def decrypt(encrypted: str) -> dict[str, str]:
    try:
        return dict(json.loads(_cipher().decrypt(encrypted))) if encrypted else {}
    except InvalidToken:
        raise UnreadableSecrets from None


def _cipher() -> Fernet:
    key = salted_hmac("comptoir.connections", "encryption", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
