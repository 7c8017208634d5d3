from datetime import date, timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html
from django.utils.translation import gettext as _

SOON = timedelta(days=3)


def deadline_badge(day: date) -> str:
    today, written = timezone.localdate(), format_date(day, "j F Y")
    if day < today:
        return format_html('<span class="badge refused">{}</span>', _("Overdue: %(day)s") % {"day": written})
    return format_html(
        '<span class="badge{}">{}</span>', " awaiting_approval" * (day - today <= SOON), written
    )
