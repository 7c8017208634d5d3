"""The list, an entry's page, the exports, and the button that verifies."""

import logging
from functools import partialmethod
from typing import Any

from django.contrib.auth.models import User
from django.db import DataError, IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assistant import audit
from assistant.audit import losses
from assistant.audit.finding import Filters, Walk
from assistant.audit.verdicts import Standing
from assistant.audit.verification import BrokenLog
from assistant.audit.verification_job import pending_verification, start_verification
from assistant.backoffice import live
from assistant.backoffice.audit_log.downloads import download
from assistant.backoffice.audit_log.entry import context_of
from assistant.backoffice.audit_log.form import FilterForm
from assistant.backoffice.audit_log.rows import rows_of
from assistant.backoffice.pages import PageAdmin, actor_of, name_of, whole_number
from assistant.models import AccessToken, Entry, Event, ServerTool, Verification
from assistant.tools import REGISTRY

logger = logging.getLogger(__name__)

ROWS = 50


class AuditLogAdmin(PageAdmin):
    routes = {"export_csv": "export.csv", "export_jsonl": "export.jsonl", "verify": "verify/"}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        job = pending_verification()
        # The page keeps itself up to date only if it was opened while a verification was under way.
        is_live = job or live.is_poll(request)
        version = live.version_of(job and (job.pk, job.last_error)) if is_live else ""
        if version and live.is_shown(request, version):
            return live.no_news()
        form = FilterForm(request.GET)
        return self.page(
            request,
            "backoffice/audit_log/list.html",
            title=_("Audit log"),
            form=form,
            job=job,
            version=version,
            tool_names=sorted({*REGISTRY, *ServerTool.objects.values_list("name", flat=True)}),
            **_standing(),
            **(_results(request, form.filters) if form.is_valid() else {}),
        )

    def export_view(self, request: HttpRequest, file_format: str) -> HttpResponseBase:
        self.require_view(request)
        if request.method != "GET":
            return HttpResponseNotAllowed(["GET"])
        form = FilterForm(request.GET)
        if form.is_valid():
            return download(request, form.filters, file_format)
        refusal = self.changelist_view(request)
        refusal.status_code = 400
        return refusal

    export_csv_view = partialmethod(export_view, file_format="csv")
    export_jsonl_view = partialmethod(export_view, file_format="jsonl")

    def verify_view(self, request: HttpRequest) -> HttpResponse:
        self.require_view(request)
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        start_verification(actor=actor_of(request))
        return redirect("admin:assistant_entry_changelist")

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        entry = self.viewable(request, object_id)
        if request.method != "GET":
            return HttpResponse(status=403)
        shown = context_of(entry)
        if entry.digest and not entry.is_erased:
            about = {"entry": entry.pk}
            if shown["conversation_id"]:
                about["conversation"] = shown["conversation_id"]
            audit.record_reading(
                Event.ENTRY_VIEWED, actor=actor_of(request), customer_id=entry.customer_id, **about
            )
        return self.page(request, "backoffice/audit_log/entry.html", title=str(entry), entry=entry, **shown)


def _results(request: HttpRequest, filters: Filters) -> dict[str, Any]:
    try:
        before = whole_number(request.GET.get("before"))
        after = Entry.objects.filter(pk=before).only("at").first() if before else None
        found = Walk(filters).page(ROWS, after=after, is_patient="further" in request.GET)
        # Without the page's place, so that leafing through counts once.
        audit.record_reading(Event.LOG_VIEWED, actor=actor_of(request), **filters.as_recorded())
    except (DataError, IntegrityError, TypeError):  # An edited time or head. Its verification must show.
        logger.exception("The audit log could not be listed")
        return {"is_unreadable": True}
    return {
        "filters": filters,
        "found": found,
        "rows": rows_of(found.entries),
        "token": filters.token_id and AccessToken.objects.filter(pk=filters.token_id).first(),
    }


def _standing() -> dict[str, Any]:
    """The last verification."""
    standing = Standing.now()
    failure = standing.result if standing.state == "failed" else standing.earlier_failure
    unvouched = standing.result and standing.result.findings.get("unvouched")
    return {
        "standing": standing,
        "verified_by": standing.result and _by_whom(standing.result),
        "unvouched": unvouched and losses.in_words(unvouched),
        "fault": failure and BrokenLog(**failure.findings).details,
    }


def _by_whom(result: Verification) -> str:
    if result.origin == "page":
        staff = User.objects.filter(pk=result.staff_id or 0).first()
        return _("by %(name)s") % {"name": name_of(staff) if staff else f"#{result.staff_id}"}
    return _("by the daily check") if result.origin == "daily" else _("from the command line")
