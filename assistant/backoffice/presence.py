"""Who has which page open. It is only a hint to colleagues, so it locks nothing and is not audited."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.utils import timezone

from assistant.models import Presence
from assistant.plumbing import jobs

LIFETIME = timedelta(seconds=30)
RENEWAL = timedelta(seconds=10)  # A page asks for news more often than this, and most times writes nothing.


def attend(subject_id: UUID, staff: User) -> list[User]:
    """Mark this person as present, and return the colleagues who are."""
    now = timezone.now()
    present = _present([subject_id])
    if not any(each.staff == staff and each.renewed_at > now - RENEWAL for each in present):
        Presence.objects.bulk_create(
            [Presence(staff=staff, subject_id=subject_id, renewed_at=now)],
            update_conflicts=True,
            update_fields=["renewed_at"],
            unique_fields=["subject_id", "staff"],
        )
    return [each.staff for each in present if each.staff != staff]


def leave(subject_id: UUID, *, staff_id: int) -> None:
    Presence.objects.filter(subject_id=subject_id, staff_id=staff_id).delete()


def colleagues_on(subject_ids: Iterable[UUID], staff: User) -> dict[UUID, list[User]]:
    colleagues = defaultdict(list)
    for each in _present(subject_ids):
        if each.staff != staff:
            colleagues[each.subject_id].append(each.staff)
    return colleagues


@jobs.chore
def forget_lapsed() -> None:
    Presence.objects.filter(renewed_at__lte=timezone.now() - LIFETIME).delete()


def _present(subject_ids: Iterable[UUID]) -> list[Presence]:
    recent = Presence.objects.filter(subject_id__in=subject_ids, renewed_at__gt=timezone.now() - LIFETIME)
    return list(recent.select_related("staff").order_by("staff_id"))
