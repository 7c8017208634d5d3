"""Mails what staff wrote or proposed in a conversation, if its customer has not come to read it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from assistant.conversations.log import appended, lock_conversation
from assistant.conversations.taking_back import reply_position, sent_by_staff, taken_back_from
from assistant.customers.mail.paper import Letter, quoted, way_back
from assistant.customers.mail.requests import summary_of
from assistant.customers.presentation.promises import day_and_time
from assistant.models import CARD_EVENTS, Conversation, Entry, Event, Mail, Request, Rules
from assistant.plumbing import jobs
from assistant.plumbing.outbox import GATHER_MISSED, can_mail, queue_mail

GRACE = timedelta(minutes=2)  # From the last reply, so that several make one mail.
_MAILED_EVENTS = (Event.STAFF_REPLIED, *CARD_EVENTS)


@receiver(appended)
def start_grace(conversation: Conversation, entry: Entry, **_details: Any) -> None:
    if entry.event in _MAILED_EVENTS and entry.actor_kind == "staff" and can_mail(conversation.customer):
        is_unasked = entry.data.get("is_unasked")  # Then nobody is in the chat, waiting for it.
        jobs.enqueue(GATHER_MISSED, conversation.pk, delay=timedelta() if is_unasked else GRACE)


@jobs.job(GATHER_MISSED)
@transaction.atomic
def gather(conversation_id: str) -> None:
    conversation = lock_conversation(Conversation.objects.get(pk=conversation_id))
    earlier = Mail.objects.filter(kind=Mail.Kind.MISSED, conversation=conversation)
    mailed = [position for items in earlier.values_list("items", flat=True) for position in items]
    unread = conversation.entries.filter(
        event__in=_MAILED_EVENTS,
        actor_kind="staff",
        customer__isnull=False,  # Not what was said to a guest, before they proved their address.
        position__gt=max([conversation.seen_position, *mailed]),
    ).exclude(position__in=list(taken_back_from(conversation)))
    if (customer := conversation.customer) and (positions := list(unread.values_list("position", flat=True))):
        queue_mail(
            Mail.Kind.MISSED,
            customer.email,
            language=conversation.language,
            customer=customer,
            conversation=conversation,
            items=positions,
        )


def letter(mail: Mail, rules: Rules) -> Letter | None:
    conversation = mail.conversation
    assert conversation
    unread = conversation.entries.filter(position__in=mail.items, position__gt=conversation.seen_position)
    positions = set(unread.values_list("position", flat=True)) - set(taken := taken_back_from(conversation))
    sent = sent_by_staff(conversation).filter(position__gte=min(positions, default=0), payload__isnull=False)
    told = [each for each in sent.exclude(position__in=list(taken)) if reply_position(each) in positions]
    replies = [_told(each) for each in told if each.text]
    cards = Request.objects.filter(pk__in=unread.values("request_id"), state=Request.State.PROPOSED)
    proposals = list(cards.order_by("proposed_at"))
    if not (replies or proposals):
        return None
    link = way_back(conversation, proposals[0].place if proposals else None)
    subject, lead = _heading(conversation, told) if replies else (_("Our team has a proposal for you"), "")
    return Letter(
        subject,
        [
            *([lead, *replies] if replies else []),
            *map(_proposal, proposals),
            link or _("To answer, open the chat on our site."),
        ],
    )


def _heading(conversation: Conversation, told: list[Entry]) -> tuple[str, str]:
    """The subject and the first line. Only what answers the customer is called a reply."""
    if conversation.last_message_position and not told[0].data.get("is_unasked"):
        return _("Our team has replied"), _("Our team wrote in your conversation:")
    number = told[0].content.get("order_number")
    about = _("A message about your order %(number)s") % {"number": number}
    return about if number else _("A message from our team"), _("Our team has written to you:")


def _told(entry: Entry) -> str:
    if entry.event == Event.FILE_SENT:
        return _("A file waits for you in the conversation: %(name)s") % {"name": entry.text}
    return quoted(entry.text)


def _proposal(request: Request) -> str:
    lead = _("Our team proposes this. You can confirm it in the chat until %(time)s.")
    return f"{lead % {'time': day_and_time(request.expires_at)}}\n{summary_of(request)}"
