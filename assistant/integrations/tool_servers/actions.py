"""What staff do to a server and its tools. No entry holds an address or a token."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.integrations.tool_servers.listings import record, watch
from assistant.models import Event, Permission, ServerTool, ToolServer
from assistant.plumbing import jobs
from orders.actors import SYSTEM, Actor
from orders.encryption import encrypt


class NotAllowed(Exception):
    """The message is translated, for the admin."""


@transaction.atomic
def add_server(name: str, *, actor: Actor, token: str = "", **values: Any) -> ToolServer:
    server = ToolServer.objects.create(name=name, encrypted_token=_encrypted(token), **values)
    record(Event.SERVER_ADDED, server, actor, {}, is_program=not server.address)
    watch(server)
    return server


@jobs.chore
def add_declared_programs() -> None:
    """A program that the setting names gets a row, which holds its tools' permissions."""
    for name in settings.MCP_PROGRAMS:
        if not ToolServer.objects.filter(name=name).exists():
            with transaction.atomic():
                server, is_new = ToolServer.objects.get_or_create(name=name)
                if is_new:
                    record(Event.SERVER_ADDED, server, SYSTEM, {}, is_program=True)
                    watch(server, delay=timedelta())


@transaction.atomic
def change_server(server: ToolServer, *, actor: Actor, token: str | None = None, **values: Any) -> ToolServer:
    """A token of None keeps the stored one. At a new address is another server, so its tools start anew."""
    server = lock_server(server)
    fields = [name for name, value in values.items() if getattr(server, name) != value]
    if "address" in fields:
        server.tools.all().delete()
        server.listed_at, token = None, token or ""
    if token is not None and (token or server.encrypted_token):
        server.encrypted_token = _encrypted(token)
        fields.append("token")
    if fields:
        for name, value in values.items():
            setattr(server, name, value)
        server.failed_at, server.failure, server.failure_detail = None, "", ""
        server.save()
        record(Event.SERVER_CHANGED, server, actor, {}, fields=fields, is_active=server.is_active)
    return server


@transaction.atomic
def delete_server(server: ToolServer, *, actor: Actor) -> None:
    server = lock_server(server)
    record(Event.SERVER_DELETED, server, actor, {})
    server.delete()


@transaction.atomic
def permit_tool(
    tool: ServerTool,
    permission: Permission,
    *,
    actor: Actor,
    fingerprint: str,
    bindings: Mapping[str, str] | None = None,
    is_for_guests: bool = False,
    card_words: Json | None = None,
) -> ServerTool:
    """`fingerprint` is that of the definition that the admin read. Turning a tool off needs none."""
    bindings = dict(bindings or {})
    if not (current := lock_server(tool.server).tools.filter(pk=tool.pk).first()):
        raise NotAllowed(_("This tool no longer exists."))
    tool = current
    if tool.listed.fault:  # Its arguments cannot be read, so its form had none to bind.
        bindings = tool.bindings
    if is_for_guests and (bindings or permission not in (Permission.READ, Permission.OFF)):
        raise NotAllowed(
            _("Guests can only have a tool that reads, with no argument filled in from a sign-in.")
        )
    if permission != Permission.OFF:
        if tool.listed.fault:
            raise NotAllowed(tool.listed.cause)
        if fingerprint != tool.listed.fingerprint:
            raise NotAllowed(_("The tool has changed since you opened this page. Read it again."))
        if tool.approved != tool.listed:
            tool.approved_definition, tool.approved_at = tool.listed_definition, timezone.now()
    if bindings != tool.bindings:
        tool.approved_at = timezone.now()
    was = tool.permission
    tool.permission, tool.bindings, tool.is_for_guests = permission, bindings, is_for_guests
    tool.needs_review = tool.needs_review and fingerprint != tool.listed.fingerprint
    tool.card_words = tool.card_words if card_words is None or tool.listed.fault else card_words
    tool.save()
    data = {"was": was, "permission": permission, "is_for_guests": is_for_guests}
    content = {"text": tool.name, "bindings": bindings, "definition": tool.listed_definition}
    content["card_words"] = tool.card_words
    record(Event.TOOL_PERMITTED, tool.server, actor, content, server_tool=tool.pk, **data)
    return tool


def lock_server(server: ToolServer) -> ToolServer:
    return ToolServer.objects.select_for_update(no_key=True).get(pk=server.pk)


def _encrypted(token: str) -> str:
    return encrypt({"token": token}) if token else ""
