"""Tells staff of new work, of a near deadline and of a missed one: once each, and several in one mail.

It only ever tells. No deadline approves, refuses or closes anything.
"""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations import triage
from assistant.customers.mail.paper import Letter, can_link, listing
from assistant.customers.mail.work import Work, waiting_work
from assistant.customers.presentation.filters import money
from assistant.customers.presentation.promises import day_and_time
from assistant.models import Alert, Conversation, Mail, Request, Rules, Urgency, Withdrawal
from assistant.plumbing import jobs
from assistant.plumbing.outbox import WATCH_WORK, can_send_mail, queue_mail
from orders.mailboxes import mailbox

WATCH_EVERY = timedelta(seconds=30)
BETWEEN_MAILS = timedelta(minutes=5)  # Anyone can make work, so this is what bounds a flood.
LISTED_WORK = 10


@jobs.job(WATCH_WORK)
def watch(_subject: str) -> timedelta | None:
    if not can_send_mail():
        return None
    triage.catch_up()  # An urgent matter has its own deadline, though nobody has opened the inbox.
    # Read before the work, so that what another worker adds meanwhile is not taken for finished.
    alerts = list(Alert.objects.order_by("stage"))
    rules, told = Rules.current(), {alert.work: alert.stage for alert in alerts}
    work = {each.key: each for each in waiting_work(rules)}
    if finished := [alert.pk for alert in alerts if alert.work not in work]:
        Alert.objects.filter(pk__in=finished[:500]).delete()
    news = [each for key, each in sorted(work.items()) if each.stage and each.stage > told.get(key, 0)]
    lately = Mail.objects.filter(kind=Mail.Kind.WORK, queued_at__gt=timezone.now() - BETWEEN_MAILS)
    if news and not lately.exists():
        with suppress(IntegrityError):  # Another worker has just told them.
            _tell(news, rules)
    return WATCH_EVERY


def staff_with(permission: str) -> dict[int, str]:
    """The address of each active member of staff who has one."""
    users = User.objects.with_perm(permission).filter(is_staff=True).exclude(email="")
    return {user.pk: mailbox(user.email) for user in users}


def _tell(news: list[Work], rules: Rules) -> None:
    staff = {permission: staff_with(permission) for permission in {each.permission for each in news}}
    keys_by_address, alerts = defaultdict(list), []
    for work in news:
        assert work.stage
        addresses = _addresses(work, staff[work.permission], rules)
        alerts += [Alert(work=work.key, stage=work.stage)] if addresses else []
        for address in addresses:
            keys_by_address[address].append(work.key)
    if alerts:
        with transaction.atomic():
            Alert.objects.bulk_create(alerts)
            for address, keys in keys_by_address.items():
                queue_mail(Mail.Kind.WORK, address, language=settings.LANGUAGE_CODE, items=keys)


def _addresses(work: Work, staff: dict[int, str], rules: Rules) -> set[str]:
    team = {mailbox(rules.team_email)} if rules.team_email else set(staff.values())
    if work.assignee_id is None or work.assignee_id not in staff:
        return team
    own = {staff[work.assignee_id]}
    return own | team if work.stage == Alert.Stage.OVERDUE else own  # The agent may be away.


def letter(mail: Mail, rules: Rules) -> Letter | None:
    """It names no customer and quotes nothing: that stays behind the admin's sign-in."""
    keys = set(mail.items)
    still_waiting = [each for each in waiting_work(rules) if each.key in keys]
    still_waiting.sort(key=lambda each: (each.deadline is None, each.deadline))
    groups = {
        str(stage.label): group
        for stage in reversed(Alert.Stage)
        if (group := [each for each in still_waiting if each.stage == stage])
    }
    if not groups:
        return None
    counts = listing((title, str(len(group))) for title, group in groups.items())
    paragraphs = []
    for title, group in groups.items():
        paragraphs += [title.upper(), *map(_line, group[:LISTED_WORK])]
        if more := len(group[LISTED_WORK:]):
            paragraphs.append(_("And %(count)s more, in the admin.") % {"count": more})
    return Letter(
        " · ".join([_("Customers are waiting"), *counts.splitlines()]),
        [*paragraphs, _("A deadline decides nothing: each of these waits until a person acts.")],
    )


def _line(work: Work) -> str:
    due = _("Due: %(time)s") % {"time": day_and_time(work.deadline)} if work.deadline else ""
    options = work.row._meta
    page = reverse(f"admin:{options.app_label}_{options.model_name}_change", args=[work.row.pk])
    return "\n".join(filter(None, [_title(work), due, settings.PUBLIC_URL + page if can_link() else ""]))


def _title(work: Work) -> str:
    match work.row:
        case Request(is_task=True):
            return _("Urgent: an order to change in the shop before it ships")
        case Request(is_urgent=True):
            return _("Urgent: a request to decide before its order ships")
        case Request(amount_cents=int(cents), currency=currency):
            return _("A request for %(amount)s to decide") % {"amount": money(cents, currency)}
        case Request(is_outcome_unknown=True):
            return _("A request whose outcome is unknown, to check")
        case Request():
            return _("A request to decide")
        case Conversation(waiting_since=None):
            return _("An assigned conversation to follow up")
        case Conversation(urgency=Urgency.BEFORE_SHIPPING):
            return _("Urgent: a conversation about an order to change before it ships")
        case Conversation(urgency=str(urgency)) if urgency:
            return _("Urgent: a conversation to answer")
        case Conversation():
            return _("A conversation to answer")
        case Withdrawal(is_possible=True):
            return _("A possible withdrawal to check within the legal time")
        case Withdrawal():
            return _("A withdrawal to refund within the legal time")
    return _("A return to settle within the legal time")
