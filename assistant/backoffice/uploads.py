"""Importing orders or products from a file: choose it, check what was read, import it, see the result."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from assistant import audit
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.pages import PageAdmin, actor_of, require
from assistant.backoffice.upload_forms import FileForm, ReadingForm
from assistant.integrations.uploads import actions, storage
from assistant.integrations.uploads.labels import FORMATS
from assistant.models import Entry, Event, Upload, UploadChunk
from orders.models import Order

PERMISSION = "assistant.add_upload"
RECENT_UPLOADS = 20


class UploadAdmin(PageAdmin):
    routes = {"progress": "<int:object_id>/progress/", "skipped": "<int:object_id>/skipped.csv"}

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(PERMISSION)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return self.add_view(request)

    def add_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, PERMISSION)
        form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
        if form.is_valid():
            upload = actions.receive(form.cleaned_data["file"], actor=actor_of(request))
            return redirect("admin:assistant_upload_change", upload.pk)
        recent = Upload.objects.select_related("staff").defer("findings").order_by("-pk")[:RECENT_UPLOADS]
        return self.page(
            request, "backoffice/uploads.html", title=_("Import orders"), form=form, recent=recent
        )

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        upload = self.viewable(request, object_id)
        if request.POST.get("step") == "discard":
            actions.discard(upload)
            return redirect("admin:assistant_upload_changelist")
        guard = Guard(request, _subject(upload), ReadingForm)
        with guard.checked() as may_save:
            upload, form = guard.row, guard.form
            if may_save:
                _take_step(request, upload, form)
                return redirect(request.path)
        return self.page(
            request,
            "backoffice/upload.html",
            title=upload.file_name,
            upload=upload,
            findings=upload.findings,
            guard=guard,
            form=form,
            format=FORMATS.get(upload.findings.get("format")),
            first_orders=list(map(_readable, upload.findings.get("first_orders", []))),
        )

    def progress_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        upload = self.viewable(request, object_id)
        if not upload.is_busy:
            return HttpResponseClientRefresh()
        return self.page(request, "backoffice/upload_progress.html", upload=upload)

    def skipped_view(self, request: HttpRequest, object_id: str) -> StreamingHttpResponse:
        upload = self.viewable(request, object_id)
        if upload.is_busy or not upload.findings:
            raise Http404
        disposition = content_disposition_header(True, f"skipped-rows-{upload.pk}.csv")
        return StreamingHttpResponse(
            storage.read(upload, UploadChunk.Kind.SKIPPED_ROWS),
            headers={"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition},
        )


def _subject(upload: Upload) -> Subject:
    return Subject(
        upload,
        lambda upload: Upload.objects.select_for_update(no_key=True).get(pk=upload.pk),
        Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.IMPORT_STARTED, data__upload=upload.pk),
        lambda now: {"state": Fact(_("state"), now.state, now.get_state_display())},
    )


def _take_step(request: HttpRequest, upload: Upload, form: ReadingForm) -> None:
    if upload.state != Upload.State.READY:
        return
    wants_import = request.POST.get("step") == "import"
    if wants_import and not form.has_changed():
        actions.start_import(upload, actor=actor_of(request))
        return
    if wants_import:  # What is imported is always what was previewed.
        messages.warning(
            request, _("The settings have changed, so nothing was imported. Check the new preview.")
        )
    source = form.cleaned_data["source"]
    actions.preview_again(upload, source=source, options=form.options(), actor=actor_of(request))


def _readable(order: dict[str, Any]) -> dict[str, Any]:
    return order | {
        "ordered_on": date.fromisoformat(order["ordered_on"]),
        "status": Order.Status(order["status"]).label,
    }
