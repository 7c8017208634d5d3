"""What customers have lately felt of the main model's failures, for the admin's first page."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from assistant.backoffice.trace.wording import FAILURES
from assistant.harness.outages import REPORTED_PERIOD, failing_since, main_failures, replies
from assistant.harness.replay import was_sent
from assistant.language.guided import GuidedModel
from assistant.models import Entry, Event


@dataclass(frozen=True)
class Trouble:
    since: datetime
    until: datetime | None  # None while the model has not answered again.
    model: str
    cause: str
    delayed_turns: int
    guided_turns: int


def recent_trouble() -> Trouble | None:
    if GuidedModel.name == settings.MODEL:
        return None
    is_delayed, is_guided = Q(event=Event.TURN_DELAYED), Q(event=Event.GUIDED_STOOD_IN)
    felt = Entry.objects.filter(is_delayed | is_guided, at__gt=timezone.now() - REPORTED_PERIOD).aggregate(
        first=Min("at"),
        last=Max("at"),
        delayed=Count("pk", filter=is_delayed),
        guided=Count("pk", filter=is_guided),
    )
    failure = felt["last"] and main_failures().filter(at__lte=felt["last"]).last()
    if not failure:
        return None
    since, until = failing_since(), None
    if since is None or since > felt["last"]:  # It has answered since, whatever it does now.
        since = (main_failures().filter(at__lte=felt["first"]).last() or failure).at
        recovery = replies().filter(data__fallback=False, at__gt=failure.at).first()
        until = main_failures().filter(at__lt=recovery.at).latest("at").at if recovery else failure.at
    # All staff see this, and a provider's own words can quote a customer. A cap's words are ours.
    cause = str(FAILURES[failure.data["failure"]]) if was_sent(failure) else failure.text
    return Trouble(since, until, failure.data["model"], cause, felt["delayed"], felt["guided"])
