"""What staff do to a connection. Entries name the fields that changed, and hold no address or secret."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from assistant import audit
from assistant.integrations.shop.events import request_delivery
from assistant.integrations.shop.products import request_products
from assistant.integrations.shop.sync import learn_facts, request_sync
from assistant.models import Event, ShopEvent
from orders.actions.connections import record_error, record_success
from orders.actors import Actor
from orders.connectors.errors import ShopError
from orders.connectors.interface import ShopFacts
from orders.connectors.platforms import connector_for
from orders.encryption import encrypt
from orders.imports.statuses import keep_statuses, statuses_of
from orders.imports.text_cells import status_key
from orders.models import Connection, Write

CHECK_SECONDS = 20  # So that the page comes back before a proxy gives up on it.


@transaction.atomic
def add_connection(
    *, actor: Actor, secrets: Mapping[str, str], statuses: Mapping[str, str] | None = None, **values: Any
) -> Connection:
    """`statuses` joins those that the source's files have already mapped."""
    connection = Connection.objects.create(encrypted_secrets=encrypt(secrets), **values)
    if statuses:
        entered, known = set(map(status_key, statuses)), statuses_of(connection.source)
        kept = {word: status for word, status in known.items() if status_key(word) not in entered}
        keep_statuses(connection.source, {**kept, **statuses})
    fields = {"fields": ["statuses"]} if statuses else {}
    _record(Event.CONNECTION_ADDED, connection, actor, writes=connection.writes, **fields)
    _start(connection)
    return connection


@transaction.atomic
def change_connection(
    connection: Connection,
    *,
    actor: Actor,
    secrets: Mapping[str, str],
    statuses: Mapping[str, str] | None = None,
    **values: Any,
) -> Connection:
    """`secrets` and `statuses` replace all those that are stored."""
    connection = lock_connection(connection)
    stored = connection.readable_secrets
    if values.get("shop_url", connection.shop_url) != connection.shop_url:
        values["writes"] = []  # In another shop, the ids of our orders are those of other people's.
    fields = [name for name, value in values.items() if getattr(connection, name) != value]
    fields += sorted(name for name in {*secrets, *stored} if secrets.get(name) != stored.get(name))
    if statuses is not None and statuses != statuses_of(connection.source):
        keep_statuses(connection.source, statuses)
        fields.append("statuses")
        connection.cursor = {}  # Stored orders do not keep the shop's word, so all are read again.
    if not fields:
        return connection
    for name, value in values.items():
        setattr(connection, name, value)
    if "shop_url" in fields:
        connection.cursor, connection.credit_currency, connection.synced_at = {}, "", None
    elif secrets != stored:
        connection.synced_at = None  # So that the next sync finds out what the new keys may do.
    connection.encrypted_secrets, connection.encrypted_token = encrypt(secrets), ""
    connection.epoch += 1
    connection.save()
    state = {"is_active": connection.is_active, "writes": connection.writes}
    _record(Event.CONNECTION_CHANGED, connection, actor, fields=fields, **state)
    _start(connection)
    return connection


@transaction.atomic
def delete_connection(connection: Connection, *, actor: Actor) -> None:
    """Its orders stay."""
    connection = lock_connection(connection)
    _record(Event.CONNECTION_DELETED, connection, actor)
    connection.delete()


@transaction.atomic
def sync_now(connection: Connection, *, actor: Actor, from_start: bool = False) -> None:
    connection = lock_connection(connection)
    if from_start:
        connection.cursor, connection.epoch = {}, connection.epoch + 1
        connection.save(update_fields=["cursor", "epoch"])
    _record(Event.SYNC_REQUESTED, connection, actor, from_start=from_start)
    _start(connection)


def check_connection(connection: Connection, *, actor: Actor) -> ShopFacts:
    """Raises `ShopError`. Call it outside any transaction."""
    try:
        connector = connector_for(connection, deadline=time.monotonic() + CHECK_SECONDS)
        facts = learn_facts(connection, connector)
        if switches := [write for write in Write if write in connection.writes]:
            facts = replace(facts, warnings=[*facts.warnings, *connector.missing_rights(switches)])
    except ShopError as error:
        with transaction.atomic():
            record_error(connection, str(error))
            _record(Event.CONNECTION_CHECKED, connection, actor, works=False)
        raise
    with transaction.atomic():
        record_success(connection)
        _record(Event.CONNECTION_CHECKED, connection, actor, works=True)
    return facts


@transaction.atomic
def resend_events(connection: Connection, *, actor: Actor) -> int:
    events = list(ShopEvent.objects.filter(connection=connection).defer("body").order_by("at"))
    if events:
        _record(Event.EVENTS_RESENT, connection, actor, events=len(events))
    for event in events:
        request_delivery(event)
    return len(events)


def lock_connection(connection: Connection) -> Connection:
    return Connection.objects.select_for_update(no_key=True).get(pk=connection.pk)


def _start(connection: Connection) -> None:
    if connection.is_active and connection.has_connector:
        request_sync(connection)
        request_products(connection)


def _record(event: Event, connection: Connection, actor: Actor, **data: Any) -> None:
    data = {"connection": connection.pk, "platform": connection.platform, **data}
    audit.record(audit.SHOP_CHAIN, event, actor=actor, data=data, content={"text": connection.source})
