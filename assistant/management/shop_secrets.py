"""No process may write without the secrets that the stored shop depends on, and none is made anew for it."""

from contextlib import suppress
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection

from assistant.audit import sealing_key
from assistant.audit.sealing_key import rows_if_any
from assistant.audit.seals import fingerprint
from assistant.management.other_processes import is_shop_running
from assistant.models import Entry, SecondFactor, ToolServer
from assistant.plumbing import secret_files
from assistant.plumbing.secret_files import AUDIT_KEY, SECRET_KEY, SHOP_SECRET
from orders.models import Connection

_IF_LOST = "If it is lost for good, run: comptoir audit key-lost"


@cache
def check_secrets() -> None:
    """Raise `ImproperlyConfigured`, or else make those that are missing and that nothing depends on."""
    if fault := audit_key_fault():
        raise ImproperlyConfigured(fault)
    # An empty log takes any key, but not two at once.
    is_another = sealing_key.stored_fingerprint() not in ("", fingerprint(settings.AUDIT_KEY))
    if is_another and not sealing_key.has_log() and is_shop_running():
        raise ImproperlyConfigured(f"{AUDIT_KEY}: Comptoir's running processes have another. Use theirs.")
    if not value_of(SECRET_KEY) and _holds_encrypted_secrets():
        raise ImproperlyConfigured(
            _missing(SECRET_KEY, "encrypts this shop's connections, tool servers' tokens or two-factor keys")
            + " If it is lost for good, set a new one (openssl rand -hex 32), and enter those again."
        )
    if not settings.SHOP_SECRET and _has_signed_customers_in():
        raise ImproperlyConfigured(
            _missing(SHOP_SECRET, "your site signs customers in with")
            + " If it is lost for good, set a new one (openssl rand -hex 32), here and on your site."
        )
    for name in secret_files.SETTINGS:
        make_if_missing(name)


def remember_audit_key() -> None:
    """After `check_secrets` and the migrations."""
    if sealing_key.stored_fingerprint() != fingerprint(settings.AUDIT_KEY):
        with suppress(DatabaseError):  # A replica can still be read.
            sealing_key.remember_key()


def refusal_to_start() -> str:
    """Why a process that another program started, such as an ASGI server, must not run. Empty if it may."""
    try:
        check_secrets()
        remember_audit_key()
    except (ImproperlyConfigured, DatabaseError) as error:
        return f"Comptoir cannot start. {error}"
    finally:
        connection.close()
    return ""


def audit_key_fault() -> str:
    if sealing_key.is_our_key():
        return ""
    if not settings.AUDIT_KEY:
        return f"{_missing(AUDIT_KEY, 'sealed the audit log')} {_IF_LOST}"
    place, path = place_of(AUDIT_KEY), secret_files.path_of(AUDIT_KEY, settings.DATA_DIR)
    hint = f" Unset the variable to try {path}." if place != str(path) and path.exists() else ""
    if loss := sealing_key.loss_of_our_key():
        return (
            f"{AUDIT_KEY}: the key in {place} sealed the audit log, but entry #{loss} declares it lost. "
            f"If nobody ran `comptoir audit key-lost`, the log was tampered with. Otherwise use the key that "
            f"replaced it, or if that is lost too, run that command with a new one.{hint}"
        )
    return (
        f"{AUDIT_KEY}: the key in {place} is not the one that sealed the audit log. "
        f"Put the right one back, from a backup or your other settings.{hint} {_IF_LOST}"
    )


def place_of(name: str) -> str:
    is_set = secret_files.in_environment(name)
    return f"${name}" if is_set else str(secret_files.path_of(name, settings.DATA_DIR))


def value_of(name: str) -> str:
    """Empty if it is missing."""
    try:
        return str(getattr(settings, secret_files.SETTINGS[name]))
    except ImproperlyConfigured:  # Django's answer to an empty SECRET_KEY.
        return ""


def make_if_missing(name: str) -> None:
    if not value_of(name):
        setattr(settings, secret_files.SETTINGS[name], secret_files.generate(name, settings.DATA_DIR))


def _missing(name: str, use: str) -> str:
    path = secret_files.path_of(name, settings.DATA_DIR)
    return (
        f"{name}: the key that {use} is missing. Set this variable to it, or put {path} back from a backup."
    )


def _holds_encrypted_secrets() -> bool:
    columns = {Connection: "encrypted_secrets", ToolServer: "encrypted_token", SecondFactor: "encrypted_key"}
    return any(rows_if_any(table).exclude(**{column: ""}).exists() for table, column in columns.items())


def _has_signed_customers_in() -> bool:
    return rows_if_any(Entry).filter(actor_kind="customer", customer__isnull=False).exists()
