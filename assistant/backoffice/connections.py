"""The links with shops: their state, what they could not do, and their forms."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.db.models import Count, Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from assistant import audit
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.pages import SettingsAdmin, actor_of, require, whole_number
from assistant.integrations.shop import connections as actions
from assistant.integrations.shop.events import EVENT_JOB
from assistant.models import Entry, Event, Job, ShopEvent
from orders.actions.connections import BAD_SIGNATURES_COUNTED
from orders.connectors.errors import ShopError
from orders.connectors.forms import SecretField
from orders.connectors.platforms import PLATFORMS
from orders.models import Connection, Order, SkippedOrder, Write

LISTED_PROBLEMS = 20
_LIST = "admin:orders_connection_changelist"
_FORM = "backoffice/connection.html"
_BADGES = {Connection.State.WORKING: "completed", Connection.State.FAILING: "refused"}


class ConnectionAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        if request.POST.get("action") == "delete":
            return _delete(request)
        if request.method == "POST":
            return _act(request, self.viewable(request, request.POST.get("connection", "")))
        statuses = _statuses(request)
        return self.page(
            request,
            "backoffice/connections.html",
            title=_("Connections"),
            statuses=statuses,
            platforms=PLATFORMS,
        )

    @method_decorator(sensitive_post_parameters())
    def add_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "assistant.change_rules")
        if (platform := request.GET.get("platform", "")) not in PLATFORMS:
            return redirect(_LIST)
        form = PLATFORMS[platform].form(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                actions.add_connection(actor=actor_of(request), platform=platform, **form.new_values())
            except IntegrityError:  # A double click.
                form.add_error("source", _("This source already has a connection."))
            else:
                return _saved(request)
        return self.page(request, _FORM, title=PLATFORMS[platform].name, form=form)

    @method_decorator(sensitive_post_parameters())
    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "assistant.change_rules")
        connection = self.viewable(request, object_id)
        platform = PLATFORMS[connection.platform]
        guard = Guard(request, _subject(connection), platform.form)
        with guard.checked() as may_save:
            if may_save:
                values = guard.form.new_values()
                changed = actions.change_connection(guard.row, actor=actor_of(request), **values)
                if values.get("writes") and not changed.writes:
                    messages.warning(
                        request, _("The address has changed, so every write to the shop is off.")
                    )
                return _saved(request)
        return self.page(request, _FORM, title=platform.name, form=guard.form, guard=guard)

    def history_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        raise Http404  # It is in the audit log.


def _subject(connection: Connection) -> Subject:
    def secrets(connection: Connection) -> dict[str, Fact]:
        stored, fields = connection.readable_secrets, PLATFORMS[connection.platform].form.base_fields
        return {
            name: Fact(field.label, stored.get(name))
            for name, field in fields.items()
            if isinstance(field, SecretField)
        }

    history = Entry.objects.filter(
        chain=audit.SHOP_CHAIN, event=Event.CONNECTION_CHANGED, data__connection=connection.pk
    )
    return Subject(connection, actions.lock_connection, history, secrets)


@transaction.atomic
def _delete(request: HttpRequest) -> HttpResponse:
    """A second tap finds nothing, and ends as the first did."""
    chosen = Connection.objects.filter(pk=whole_number(request.POST.get("connection")) or 0)
    connection = chosen.select_for_update().first()
    if connection and connection.is_active:
        messages.error(request, _("Turn the connection off before deleting it."))
        return redirect(_LIST)
    if connection:
        actions.delete_connection(connection, actor=actor_of(request))
    messages.success(request, _("The connection is deleted. Its orders stay."))
    return redirect(_LIST)


def _saved(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("The connection is saved."))
    return redirect(_LIST)


def _act(request: HttpRequest, connection: Connection) -> HttpResponse:
    action, actor = request.POST.get("action"), actor_of(request)
    if action == "test" and connection.has_connector:
        _test(request, connection)
    elif action in ("sync", "sync_all") and connection.has_connector and connection.is_active:
        actions.sync_now(connection, actor=actor, from_start=action == "sync_all")
        messages.success(request, _("The sync has started. Reload this page to follow it."))
    elif action == "resend":
        actions.resend_events(connection, actor=actor)
        messages.success(request, _("The events are being sent again."))
    else:
        return HttpResponseBadRequest(_("This connection cannot do that."))
    return redirect(_LIST)


def _test(request: HttpRequest, connection: Connection) -> None:
    try:
        facts = actions.check_connection(connection, actor=actor_of(request))
    except ShopError as error:
        messages.error(request, str(error))
        return
    if facts.warnings:
        messages.info(request, _("The shop answers. Note what follows."))
    else:
        messages.success(request, _("The shop answers, and its orders can be read."))
        if connection.writes:
            messages.success(request, _("The keys have the rights for each write that is on."))
    for warning in facts.warnings:
        messages.warning(request, warning)


def _statuses(request: HttpRequest) -> list[dict[str, Any]]:
    skipped = SkippedOrder.objects.order_by("-at")[:LISTED_PROBLEMS]
    events = ShopEvent.objects.select_related("voucher", "request__order").order_by("at")[:LISTED_PROBLEMS]
    connections: QuerySet[Any] = (
        Connection.objects.select_related("product_sync")
        .order_by("source")
        .prefetch_related(
            Prefetch("skipped_orders", skipped, "skipped"), Prefetch("shop_events", events, "events")
        )
    )
    subjects = [str(event.pk) for each in connections for event in each.events]
    job_by_event = {job.subject: job for job in Job.objects.filter(kind=EVENT_JOB, subject__in=subjects)}
    skipped_counts, event_counts = _counts(SkippedOrder.objects.all()), _counts(ShopEvent.objects.all())
    doubtful = Order.objects.filter(source__in=[each.source for each in connections], flaws__isnull=False)
    doubtful_counts = dict(doubtful.values_list("source").annotate(Count("pk")))
    return [
        {
            "connection": each,
            "platform": PLATFORMS[each.platform].name,
            "writes": [write.label for write in Write if write in each.writes],
            "badge": _BADGES.get(each.state, ""),
            "address": _address(request, each),
            "is_address_local": not settings.PUBLIC_URL,
            "doubtful_count": doubtful_counts.get(each.source, 0),
            "has_more_bad_signatures": each.bad_signatures >= BAD_SIGNATURES_COUNTED,
            "skipped": each.skipped,
            "skipped_count": skipped_counts.get(each.pk, 0),
            "events": [(event, job_by_event.get(str(event.pk))) for event in each.events],
            "event_count": event_counts.get(each.pk, 0),
        }
        for each in connections
    ]


def _counts(problems: QuerySet[Any]) -> dict[int, int]:
    return dict(problems.values_list("connection").annotate(Count("pk")))


def _address(request: HttpRequest, connection: Connection) -> str:
    route = "shop_webhook" if connection.has_connector else "api-1:push_order"
    path = reverse(route, kwargs={"connection_id": connection.pk})
    return settings.PUBLIC_URL.rstrip("/") + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
