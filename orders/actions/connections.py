"""Keeps what is learnt from a shop: how far the sync has got, its token, and what went wrong."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Least
from django.utils import timezone

from orders.actions.changes import announce
from orders.actors import Actor
from orders.encryption import encrypt
from orders.models import Connection, Order

BAD_SIGNATURES_COUNTED = 100
_BAD_SIGNATURE_PAUSE = timedelta(minutes=1)


def record_success(connection: Connection, **learnt: Any) -> bool:
    """False if the connection was changed or deleted meanwhile, and so nothing was kept."""
    return _update(connection, last_success_at=timezone.now(), **learnt)


def record_error(connection: Connection, message: str) -> None:
    _update(connection, last_error=message, last_error_at=timezone.now())


def record_credit_currency(connection: Connection, currency: str) -> None:
    _update(connection, credit_currency=currency)


def record_addresses_read(connection: Connection) -> None:
    _update(connection, has_read_addresses=True)


def record_where_keys_go(connection: Connection, *, in_url: bool) -> None:
    _update(connection, sends_keys_in_url=in_url)


def record_bad_signature(connection: Connection) -> None:
    """Anyone can send a bad signature, so past the highest count this writes once a minute at most."""
    now = timezone.now()
    is_due = Q(bad_signatures__lt=BAD_SIGNATURES_COUNTED) | Q(
        last_bad_signature_at__lt=now - _BAD_SIGNATURE_PAUSE
    )
    due = Connection.objects.filter(is_due, pk=connection.pk)
    if due.exists():  # On SQLite, an update takes the write lock even if it matches nothing.
        count = Least(F("bad_signatures") + 1, BAD_SIGNATURES_COUNTED)
        due.update(bad_signatures=count, last_bad_signature_at=now)


def record_good_signature(connection: Connection) -> None:
    if connection.bad_signatures:
        Connection.objects.filter(pk=connection.pk).update(bad_signatures=0, last_bad_signature_at=None)


def keep_token(connection: Connection, token: dict[str, str]) -> None:
    _update(connection, encrypted_token=encrypt(token))


def record_skip(connection: Connection, shop_id: str, number: str, reason: str) -> None:
    fields = {"number": number, "reason": reason, "at": timezone.now()}
    connection.skipped_orders.update_or_create(shop_id=shop_id, defaults=fields)


def forget_skip(connection: Connection, shop_id: str) -> None:
    connection.skipped_orders.filter(shop_id=shop_id).delete()


@transaction.atomic
def renumber_order(order: Order, number: str, *, actor: Actor) -> None:
    """Plugins renumber orders. If that made a second order, the same goods could be refunded twice."""
    order.number = number
    order.save(update_fields=["number", "updated_at"])
    announce("order.updated", order, actor=actor, total_cents=order.total_cents, currency=order.currency)


def _update(connection: Connection, **fields: Any) -> bool:
    for name, value in fields.items():
        setattr(connection, name, value)
    return bool(Connection.objects.filter(pk=connection.pk, epoch=connection.epoch).update(**fields))
