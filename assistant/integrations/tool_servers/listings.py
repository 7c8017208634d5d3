"""Keeps the stored tools in step with what their server lists. One that has changed goes back to off."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from assistant import audit
from assistant.integrations.tool_servers import reaching
from assistant.integrations.tool_servers.definitions import ListedTool, definition_of, local_name
from assistant.integrations.tool_servers.exchanges import ServerError
from assistant.models import Definition, Event, Permission, ServerTool, ToolServer
from assistant.plumbing import jobs
from orders.actors import SYSTEM, Actor

WATCH_JOB = "sync.tools"
INTERVAL = timedelta(minutes=15)
LIST_SECONDS = 20  # So that the page comes back before a proxy gives up on it.


def watch(server: ToolServer, *, delay: timedelta = INTERVAL) -> None:
    jobs.enqueue(WATCH_JOB, server.pk, delay=delay)


@jobs.job(WATCH_JOB)
def _watch(server_id: str) -> timedelta | None:
    if not (server := ToolServer.objects.filter(pk=int(server_id)).first()):
        return None
    if server.is_in_use:
        with suppress(ServerError):  # Its page says so.
            read_tools(server, actor=SYSTEM)
    return INTERVAL


def read_tools(server: ToolServer, *, actor: Actor) -> None:
    """Raises `ServerError`. Call it outside any transaction."""
    save_listing(server, reaching.list_tools(server, LIST_SECONDS), actor=actor)


def save_listing(server: ToolServer, listing: list[ListedTool], *, actor: Actor) -> None:
    names = [local_name(server.name, tool.name) for tool in listing]
    counts = Counter(names)
    definitions = {
        name: definition_of(tool, has_twin=counts[name] > 1)
        for name, tool in zip(names, listing, strict=True)
    }
    with transaction.atomic():
        # This locks the server, and finds none if staff have pointed it elsewhere during the call.
        same = ToolServer.objects.filter(pk=server.pk, address=server.address)
        if same.update(listed_at=timezone.now(), failed_at=None, failure="", failure_detail=""):
            _save_definitions(server, definitions, actor)


def record(event: Event, server: ToolServer, actor: Actor, content: dict[str, Any], **data: Any) -> None:
    content = {"text": server.name, **content}
    audit.record(audit.SHOP_CHAIN, event, actor=actor, data={"server": server.pk, **data}, content=content)


def _save_definitions(server: ToolServer, definitions: dict[str, Definition], actor: Actor) -> None:
    stored = {tool.name: tool for tool in server.tools.all()}
    before = {name for name, tool in stored.items() if tool.is_listed}
    added, gone = sorted(definitions.keys() - before), sorted(before - definitions.keys())
    ServerTool.objects.bulk_create(
        ServerTool(server=server, name=name, listed_definition=asdict(definition))
        for name, definition in definitions.items()
        if name not in stored
    )
    for name, tool in stored.items():
        if name in definitions and definitions[name] != tool.listed:
            _redefine(tool, definitions[name], actor)
    server.tools.filter(name__in=added).update(is_listed=True)
    server.tools.filter(name__in=gone).update(is_listed=False)
    server.tools.filter(name__in=gone, approved_definition__isnull=True).delete()
    if added or gone:
        record(Event.TOOLS_LISTED, server, actor, {"added": added, "gone": gone}, count=len(definitions))


def _redefine(tool: ServerTool, definition: Definition, actor: Actor) -> None:
    was, permission = tool.listed_definition, tool.permission
    tool.listed_definition = asdict(definition)
    if permission != Permission.OFF:
        tool.permission, tool.needs_review = Permission.OFF, True
        change = {"text": tool.name, "from": was, "to": tool.listed_definition}
        record(Event.TOOL_REDEFINED, tool.server, actor, change, server_tool=tool.pk, was=permission)
    tool.save()
