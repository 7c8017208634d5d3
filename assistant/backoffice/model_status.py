"""Which model answers, what it costs, and what last went wrong."""

from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.knowledge.search_status import search_status
from assistant.backoffice.pages import SettingsAdmin, actor_of
from assistant.harness.doctor import examine_models
from assistant.harness.model_choice import Candidate, all_who_answer
from assistant.harness.spending import model_scope
from assistant.models import Spending

PERIOD_DAYS = 30
CHECK_SECONDS = 25  # For each model, so that the page comes back before a proxy gives up on it.
_TOTALS = ("calls", "failures", "fallbacks", "input_tokens", "cached_tokens", "output_tokens", "cost_micros")


class ModelStatusAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        findings = []
        if request.method == "POST":
            findings = examine_models(actor=actor_of(request), timeout_seconds=CHECK_SECONDS)
        models = [_status(candidate) for candidate in all_who_answer()]
        context = {"models": models, "findings": findings, "search_status": search_status}
        return self.page(request, "backoffice/model.html", title=_("Model"), **context)


def _status(candidate: Candidate) -> dict[str, Any]:
    days = Spending.objects.filter(scope=model_scope(candidate))
    failed = days.exclude(last_failure=None).select_related("last_failure__payload").order_by("day").last()
    today = timezone.localdate()
    periods = [
        days.filter(day__gte=since).aggregate(**{name: Sum(name, default=0) for name in _TOTALS})
        for since in (today, today - timedelta(days=PERIOD_DAYS - 1))
    ]
    return {"candidate": candidate, "periods": periods, "last_failure": failed and failed.last_failure}
