"""The MCP servers that the shop has added, their tools, and what each may do."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from assistant import audit
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.pages import SettingsAdmin, actor_of, require, whole_number
from assistant.backoffice.tool_servers.differences import marked_against
from assistant.backoffice.tool_servers.forms import ServerForm, ToolForm
from assistant.backoffice.wording import most_tokens, too_many_tokens
from assistant.harness.prompts import Preamble
from assistant.harness.sizes import TOKENS_PER_MESSAGE, estimate
from assistant.integrations.tool_servers import actions
from assistant.integrations.tool_servers.exchanges import ServerError
from assistant.integrations.tool_servers.listings import read_tools
from assistant.models import Definition, Entry, Event, Rules, ServerTool, ToolServer

MAX_OFFERED_TOOLS = 128  # OpenAI's limit, and Groq's.
_LIST = "admin:assistant_toolserver_changelist"


class ToolServerAdmin(SettingsAdmin):
    routes = {"tool": "tools/<int:tool_id>/"}

    def settings_view(self, request: HttpRequest) -> HttpResponse:
        if request.POST.get("action") == "delete":
            return _delete(request)
        if request.method == "POST":
            server = self.viewable(request, request.POST.get("server", ""))
            if request.POST.get("action") != "read" or not server.is_in_use:
                return HttpResponseBadRequest(_("This server cannot do that."))
            _read(request, server)
            return redirect(_LIST)
        actions.add_declared_programs()
        servers = ToolServer.objects.order_by("name").prefetch_related("tools")
        return self.page(
            request,
            "backoffice/tool_servers/list.html",
            title=_("Tool servers"),
            servers=[(server, sorted(server.tools.all(), key=str)) for server in servers],
            declared=settings.MCP_PROGRAMS.keys(),
            tokens=Preamble.under(Rules.current()).tokens,
            limit=most_tokens(),
            is_guided=settings.MODEL == "guided",
        )

    @method_decorator(sensitive_post_parameters())
    def add_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "assistant.change_rules")
        form, actor = ServerForm(request.POST if request.method == "POST" else None), actor_of(request)
        if form.is_valid():
            try:
                server = actions.add_server(form.cleaned_data["name"], actor=actor, **form.new_values())
            except IntegrityError:  # A double click.
                form.add_error("name", _("Another server has this name."))
            else:
                return _saved(request, server)
        return self.page(request, "backoffice/connection.html", title=_("Add a tool server"), form=form)

    @method_decorator(sensitive_post_parameters())
    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "assistant.change_rules")
        server = self.viewable(request, object_id)
        if not server.address:  # A program is edited in the setting alone.
            return redirect(_LIST)
        guard = Guard(request, _server_subject(server), ServerForm)
        with guard.checked() as may_save:
            form = guard.form
            if may_save:
                try:
                    with _within_the_budget():
                        server = actions.change_server(server, actor=actor_of(request), **form.new_values())
                except actions.NotAllowed as error:
                    form.add_error("is_active", str(error))
        if may_save and not form.errors:
            return _saved(request, server)  # It calls the server, so not in the transaction.
        return self.page(request, "backoffice/connection.html", title=server.name, form=form, guard=guard)

    def tool_view(self, request: HttpRequest, tool_id: int) -> HttpResponse:
        self.require_view(request)
        if request.method == "POST":
            require(request, "assistant.change_rules")
        guard = Guard(request, _tool_subject(get_object_or_404(ServerTool, pk=tool_id)), ToolForm)
        with guard.checked() as may_save:
            tool, form = guard.row, guard.form
            if may_save:
                try:
                    with _within_the_budget():
                        actions.permit_tool(tool, actor=actor_of(request), **form.new_values())
                except actions.NotAllowed as error:
                    form.add_error(None, str(error))
                else:
                    messages.success(request, _("The tool's permission is saved."))
                    return redirect(_LIST)
        if tool.approved and tool.has_changed:
            versions = [
                _shown(_("As it was approved"), tool.approved, tool.listed),
                _shown(_("As it is now"), tool.listed, tool.approved),
            ]
        else:
            versions = [_shown(_("What its server says of it"), tool.listed, tool.listed)]
        offered = tool.name + tool.listed.description + tool.listed.usable_schema
        context: dict[str, Any] = {"tool": tool, "versions": versions, "form": form, "guard": guard}
        context["tokens"] = TOKENS_PER_MESSAGE + estimate(offered)
        context["unbound"] = [name for name in tool.bindings if f"bind_{name}" not in form.fields]
        return self.page(request, "backoffice/tool_servers/tool.html", title=tool.name, **context)

    def history_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        raise Http404  # It is in the audit log.


def _server_subject(server: ToolServer) -> Subject:
    history = Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.SERVER_CHANGED, data__server=server.pk)
    return Subject(
        server,
        actions.lock_server,
        history,
        lambda now: {"token": Fact(_("Bearer token"), now.encrypted_token)},
    )


def _tool_subject(tool: ServerTool) -> Subject:
    return Subject(
        tool,
        lambda tool: actions.lock_server(tool.server).tools.get(pk=tool.pk),
        Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.TOOL_PERMITTED, data__server_tool=tool.pk),
        lambda now: {"definition": Fact(_("What its server says of it"), now.listed.fingerprint)},
    )


@contextmanager
def _within_the_budget() -> Iterator[None]:
    """Undoes a change after which the prompt and its tools would leave too little for the conversation."""
    with transaction.atomic():
        before = Preamble.under(Rules.current())
        yield
        after = Preamble.under(Rules.current())
        if after.tokens > max(before.tokens, most_tokens()):
            raise actions.NotAllowed(too_many_tokens(after.tokens))
        if len(after.tools) > max(len(before.tools), MAX_OFFERED_TOOLS):
            message = _("A model can be offered %(limit)s tools at most. Turn another off first.")
            raise actions.NotAllowed(message % {"limit": MAX_OFFERED_TOOLS})


def _shown(heading: str, definition: Definition, other: Definition) -> dict[str, Any]:
    return {
        "heading": heading,
        "title": marked_against(definition.title or definition.name, other.title or other.name),
        "description": marked_against(definition.description, other.description),
        "schema": marked_against(_indented(definition.schema), _indented(other.schema)),
        "schema_differs": definition.schema != other.schema,
    }


def _indented(schema: str) -> str:
    with suppress(ValueError):  # One that was too large is stored cut.
        return json.dumps(json.loads(schema), indent=2, ensure_ascii=False)
    return schema


def _saved(request: HttpRequest, server: ToolServer) -> HttpResponse:
    messages.success(request, _("The server is saved."))
    if server.is_in_use:
        _read(request, server)
    return redirect(_LIST)


@transaction.atomic
def _delete(request: HttpRequest) -> HttpResponse:
    """A second tap finds nothing, and ends as the first did."""
    chosen = ToolServer.objects.filter(pk=whole_number(request.POST.get("server")) or 0)
    if server := chosen.select_for_update().first():
        if server.is_in_use:
            return HttpResponseBadRequest(_("This server cannot do that."))
        actions.delete_server(server, actor=actor_of(request))
    messages.success(request, _("The server is deleted."))
    return redirect(_LIST)


def _read(request: HttpRequest, server: ToolServer) -> None:
    try:
        read_tools(server, actor=actor_of(request))
    except ServerError as error:
        messages.error(request, str(error.failure.label))
    else:
        messages.success(request, _("The server answers, and its list of tools is up to date."))
