from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.dashboard.failures import page_of_failures
from assistant.backoffice.dashboard.forms import FailuresForm, PeriodForm, WhatIfForm
from assistant.backoffice.dashboard.replays import replay_context
from assistant.backoffice.dashboard.sections import Sections
from assistant.backoffice.pages import PageAdmin, require
from assistant.dashboard import rollups, what_if
from assistant.dashboard.periods import Report
from assistant.models import Dashboard, Rules


class DashboardAdmin(PageAdmin):
    routes = {"failures": "failed/", "what_if": "what-if/"}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        form = PeriodForm(request.GET)
        context = {"title": _("Dashboard"), "form": form, "time_zone": settings.TIME_ZONE}
        if form.is_valid():
            context["is_lagging"] = not rollups.catch_up_briefly()
            report = Report(form.period)
            if report.whole:
                context["sections"] = Sections(report, Rules.current().currency)
            else:
                context["last_day"] = Dashboard.objects.exclude(figures={}).order_by("day").last()
        return self.page(request, "backoffice/dashboard/charts.html", **context)

    def failures_view(self, request: HttpRequest) -> HttpResponse:
        self.require_view(request)
        require(request, "assistant.view_conversation")
        form = FailuresForm(request.GET)
        context = {"title": _("Conversations that failed"), "form": form}
        if form.is_valid():
            context["is_lagging"] = not rollups.catch_up_briefly()
            context["page"] = page_of_failures(request, form)
        return self.page(request, "backoffice/dashboard/failures.html", **context)

    def what_if_view(self, request: HttpRequest) -> HttpResponse:
        self.require_view(request)
        require(request, "assistant.view_request")
        rules = Rules.current()
        form = WhatIfForm(request.GET, rules)
        context = {"form": form, "thresholds": rules.thresholds, "most_requests": what_if.MAX_REQUESTS}
        if form.is_valid() and (cents := form.cleaned_data.get("threshold_cents")) is not None:
            replay = what_if.replay(form.period, form.cleaned_data["currency"], cents)
            context |= replay_context(replay, request)
        return self.page(request, "backoffice/dashboard/what_if.html", title=_("What if?"), **context)

    def change_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        self.require_view(request)
        return redirect("admin:assistant_dashboard_changelist")
