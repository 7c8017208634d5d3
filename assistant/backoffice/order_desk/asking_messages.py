"""The field in which staff point to the message where the customer asked for something."""

from datetime import datetime, time

from django import forms
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from assistant.backoffice.transcripts import record_transcript_reading
from assistant.models import Entry, Event
from orders.dates import written_moment
from orders.models import Order

MOST_CONVERSATIONS, MOST_MESSAGES, QUOTED_CHARACTERS = 20, 100, 90


class AskingMessages:
    """The latest that the order's own customer has written since they ordered."""

    def __init__(self, order: Order) -> None:
        assert order.customer
        since = timezone.make_aware(datetime.combine(order.ordered_on, time.min))
        recent = order.customer.conversations.filter(erased_at=None, last_message_position__gt=0)
        self._conversations = {
            each.chain_key: each for each in recent.order_by("-active_at")[:MOST_CONVERSATIONS]
        }
        written = Entry.objects.filter(
            chain__in=list(self._conversations), event=Event.MESSAGE_RECEIVED, at__gte=since
        )
        latest = written.select_related("payload").order_by("-at", "-pk")[:MOST_MESSAGES]
        self.by_id = {str(each.pk): each for each in latest if each.text and not each.is_erased}

    def field(self) -> forms.ChoiceField:
        quoted = [
            (pk, f"{moment(each.at)} · {Truncator(' '.join(each.text.split())).chars(QUOTED_CHARACTERS)}")
            for pk, each in self.by_id.items()
        ]
        return forms.ChoiceField(
            label=_("The message in which the customer asked for it"),
            help_text=_("Choose one only if it asks for this. The request then counts from its date."),
            choices=[("", _("None: date it today")), *quoted],
            required=False,
        )

    def record_reading(self, request: HttpRequest) -> None:
        for key in sorted({each.chain_id for each in self.by_id.values()}):
            record_transcript_reading(request, self._conversations[key], "order")


def moment(at: datetime) -> str:
    return written_moment(at)
