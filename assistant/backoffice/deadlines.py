from datetime import date, datetime, timedelta

from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from orders.dates import written_date

SOON = timedelta(days=3)
SOON_TODAY = timedelta(hours=2)


def deadline_badge(day: date) -> str:
    today, written = timezone.localdate(), written_date(day)
    if day < today:
        return format_html('<span class="badge refused">{}</span>', _("Overdue: %(day)s") % {"day": written})
    style = " awaiting_approval" if day - today <= SOON else ""
    return format_html('<span class="badge{}">{}</span>', style, written)


def due_badge(due_at: datetime | None) -> str:
    """A badge for a reply that is due at a given hour. Its words say what its colour says."""
    if due_at is None:
        return ""
    left, local = due_at - timezone.now(), timezone.localtime(due_at)
    time = {
        "time": written_date(
            local, "TIME_FORMAT" if local.date() == timezone.localdate() else "DATETIME_FORMAT"
        )
    }
    if left < timedelta(0):
        style, text = " refused", _("Overdue since %(time)s")
    elif left <= SOON_TODAY:
        style, text = " awaiting_approval", _("Due soon: %(time)s")
    else:
        style, text = "", _("Due %(time)s")
    return format_html('<span class="badge{}">{}</span>', style, text % time)
