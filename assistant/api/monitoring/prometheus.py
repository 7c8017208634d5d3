"""The figures are the whole shop's, whichever web process is asked."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from assistant.harness.outages import failing_since
from assistant.harness.runtime import leases
from assistant.models import AWAITS_STAFF, Request
from assistant.plumbing import broker, metrics

_TIMINGS = {
    "turn": "From when a turn was due until its answer or handoff.",
    "first_token": "From a call to the model until its first text.",
}
_COUNTERS = {
    "tokens": ("Tokens, estimated where the provider reports none.", ["input", "output"]),
    "reclaims": ("Turns and jobs that were taken from a worker that died or hung.", ["turn", "job"]),
    "troubled_turns": ("Turns said to be slow, and those that the guided model took.", ["delayed", "guided"]),
    "errors": (
        "Failed model calls, tools, turns, triage and web requests.",
        ["model", "tool", "turn", "triage", "web"],
    ),
}


def report(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return JsonResponse({"detail": "COMPTOIR_METRICS_TOKEN is not set."}, status=404)
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_Shop()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Shop(Collector):
    def collect(self) -> Iterator[Metric]:
        approvals = Request.objects.filter(AWAITS_STAFF)
        with suppress(DatabaseError):  # The error counts matter most just then.
            yield from _backlog("approval", "requests that wait for staff", approvals, "confirmed_at")
            yield from _backlog("turn", "due turns that no worker has", leases.claimable(), "due_at")
            yield _model_outage()
        if settings.REDIS_URL:
            yield _queue_depths()
        if (totals := metrics.totals()) is not None:
            yield from _totals(totals)


def _backlog(name: str, what: str, rows: Any, since_field: str) -> Iterator[Metric]:
    found = rows.aggregate(count=Count("pk"), since=Min(since_field))
    since: datetime | None = found["since"]
    age = (timezone.now() - since).total_seconds() if since else 0
    yield GaugeMetricFamily(f"comptoir_waiting_{name}s", f"The number of {what}.", found["count"])
    yield GaugeMetricFamily(
        f"comptoir_oldest_waiting_{name}_seconds", f"The age of the oldest of the {what}.", age
    )


def _model_outage() -> Metric:
    since = failing_since()
    seconds = (timezone.now() - since).total_seconds() if since else 0
    return GaugeMetricFamily("comptoir_model_outage_seconds", "How long the model has only failed.", seconds)


def _queue_depths() -> Metric:
    family = GaugeMetricFamily("comptoir_queue_depth", "Tasks in each Celery queue.", labels=["queue"])
    depths: Any = broker.attempt(lambda redis: {queue: redis.llen(queue) for queue in settings.QUEUES})
    for queue, depth in (depths or {}).items():
        family.add_metric([queue], depth)
    return family


def _totals(totals: Counter[str]) -> Iterator[Metric]:
    for name, meaning in _TIMINGS.items():
        counts = accumulate(totals[f"{name}:{bound}"] for bound in metrics.BUCKET_SECONDS)
        buckets = list(zip(map(floatToGoString, metrics.BUCKET_SECONDS), counts, strict=True))
        yield HistogramMetricFamily(f"comptoir_{name}_seconds", meaning, buckets, totals[f"{name}:ms"] / 1000)
    for name, (meaning, kinds) in _COUNTERS.items():
        family = CounterMetricFamily(f"comptoir_{name}", meaning, labels=["kind"])
        for kind in kinds:
            family.add_metric([kind], totals[f"{name}:{kind}"])
        yield family
