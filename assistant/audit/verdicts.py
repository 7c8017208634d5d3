"""What verifications found. Each is sealed, so that nobody without the key can write "verified"."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from assistant.audit.checkpoints import Anchor
from assistant.audit.seals import sealed_time, sign
from assistant.audit.verification import BrokenLog, verify
from assistant.models import Verification

INTERVAL = timedelta(days=1)
OVERDUE = 2 * INTERVAL
FAILURE_RECALLED = timedelta(days=30)


def examine(origin: str, *, staff_id: int | None = None, anchors: Sequence[Anchor] = ()) -> Verification:
    """Verify the log, and return the sealed result for the caller to save. It writes nothing."""
    result = Verification(at=timezone.now(), origin=origin, staff_id=staff_id, anchors=len(anchors))
    try:
        result.is_intact, result.findings = True, verify(anchors).findings
    except BrokenLog as fault:
        result.is_intact, result.findings = False, fault.untranslated
    result.seal = _seal(result)
    return result


def is_genuine(result: Verification) -> bool:
    return bool(result.at) and result.seal == _seal(result)


def _seal(result: Verification) -> str:
    who = result.origin, result.staff_id
    found = result.anchors, result.is_intact, result.findings
    return sign("verification-1", sealed_time(result.at), *who, *found)


@dataclass(frozen=True)
class Standing:
    """`state` is never, forged, failed, overdue or verified. `result` is the verification that says so."""

    state: str
    result: Verification | None = None
    earlier_failure: Verification | None = None

    @classmethod
    def now(cls) -> "Standing":
        results = Verification.objects.order_by("-pk")
        if not (latest := results.first()):
            return cls("never")
        if not is_genuine(latest):
            return cls("forged")
        if not latest.is_intact:
            return cls("failed", latest)
        # A failure against exported checkpoints stands until a verification with them passes.
        anchored = _first_genuine(results.filter(anchors__gt=0))
        if anchored and not anchored.is_intact:
            return cls("failed", anchored)
        failure = _first_genuine(results.filter(is_intact=False, at__gt=timezone.now() - FAILURE_RECALLED))
        state = "overdue" if latest.at < timezone.now() - OVERDUE else "verified"
        return cls(state, latest, failure)


def _first_genuine(results: QuerySet[Verification]) -> Verification | None:
    """The first result with a good seal. A forged one must not hide those before it."""
    found = results.first()
    while found and not is_genuine(found):
        found = results.filter(pk__lt=found.pk).first()
    return found


def is_due() -> bool:
    latest = Verification.objects.order_by("-pk").first()
    return not (latest and is_genuine(latest) and latest.at > timezone.now() - INTERVAL)
