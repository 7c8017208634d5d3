from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from assistant import limits
from assistant.models import Conversation, Request


class BackofficeSite(admin.AdminSite):
    site_header = site_title = "Comptoir"
    index_title = _("Today")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        counts = {
            "waiting_requests": Request.objects.filter(state=Request.State.AWAITING_APPROVAL).count(),
            "waiting_conversations": Conversation.objects.exclude(handover="")
            .exclude(waiting_since=None)
            .count(),
        }
        return super().index(request, counts | (extra_context or {}))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.method != "POST":
            return super().login(request, extra_context)
        attempt = request.POST.get("username", ""), request.META.get("REMOTE_ADDR", "")
        limits.count_login(*attempt)
        response = super().login(request, extra_context)
        if isinstance(response, HttpResponseRedirect):  # The password was right.
            limits.forgive_login(*attempt)
        return response

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        daily_work_first = ["assistant", "orders", "auth"]
        return sorted(
            super().get_app_list(request, app_label), key=lambda app: daily_work_first.index(app["app_label"])
        )
