from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _


class BackofficeSite(admin.AdminSite):
    site_header = site_title = "Comptoir"
    index_title = _("Today")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        # By name, since Django loads this class before any model.
        requests, conversations = (
            apps.get_model("assistant", name).objects for name in ("Request", "Conversation")
        )
        counts = {
            "waiting_requests": requests.filter(state="awaiting_approval").count(),
            "waiting_conversations": conversations.exclude(handover="").exclude(waiting_since=None).count(),
        }
        return super().index(request, counts | (extra_context or {}))

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        daily_work_first = ["assistant", "orders", "auth"]
        return sorted(
            super().get_app_list(request, app_label), key=lambda app: daily_work_first.index(app["app_label"])
        )
