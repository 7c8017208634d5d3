"""What customers are told of the team and the shop: by when, and what is going on. Also template tags."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import get_timezone_location
from django import template
from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.conversations.handover import may_offer_a_person
from assistant.conversations.outcomes import stage_of
from assistant.models import CARD_EVENTS, Conversation, Event, Request, Rules
from assistant.plumbing.hours import team_back_at
from assistant.plumbing.hours.notice import current_notice
from assistant.plumbing.outbox import can_mail
from orders.dates import written_date

AGENT_PRESENCE = timedelta(minutes=10)

register = template.Library()
register.filter("outcome_stage", stage_of)
register.simple_tag(may_offer_a_person)


@dataclass(frozen=True)
class Notice:
    language: str
    text: str


def shop_name(rules: Rules) -> str:
    return rules.shop_name or _("Customer service")


@register.simple_tag
def shop_notice(rules: Rules | None = None) -> Notice | None:
    """In the reader's language, or else in the one that the shop wrote."""
    texts = current_notice(rules or Rules.current())
    return next((Notice(each, texts[each]) for each in (get_language()[:2], *texts) if each in texts), None)


def away_notice(rules: Rules) -> str:
    """Empty while the team is there. It is never stored, so it is true whenever a page is drawn."""
    back_at = team_back_at(rules)
    return (
        _("Our team is away, and is back on %(time)s.") % {"time": day_and_time(back_at)} if back_at else ""
    )


@register.filter
def waiting_promise(conversation: Conversation) -> str:
    if not conversation.waiting_since or conversation.woken_at or _has_an_agent_now(conversation):
        return ""
    promise = reply_promise(conversation.reply_by) if conversation.reply_by else ""
    if can_mail(conversation.customer):
        return " ".join((promise, _("If you leave, we will e-mail you the reply."))).strip()
    return " ".join((promise, _("If you leave, come back to this chat to read the reply."))).strip()


def _has_an_agent_now(conversation: Conversation) -> bool:
    """Someone who is chatting with an agent should not read "by Monday" after each of their messages."""
    turns_of_hand = Q(event__in=(Event.HANDED_OFF, Event.ASSIGNED, Event.PASSED_ON, Event.STAFF_REPLIED))
    last = conversation.entries.filter(turns_of_hand | Q(event__in=CARD_EVENTS, actor_kind="staff")).last()
    if last is None or last.event == Event.PASSED_ON:  # Whoever has it now has yet to come.
        return False
    return last.actor_kind == "staff" and timezone.now() < last.at + AGENT_PRESENCE


def reply_promise(deadline: datetime) -> str:
    if deadline < timezone.now():
        return _("Sorry, our reply is taking longer than we promised. Your message is still with our team.")
    return _("Our team will reply by %(time)s.") % {"time": day_and_time(deadline)}


@register.filter
def decision_promise(request: Request) -> str:
    if not request.decide_by:
        promise = ""
    elif request.decide_by < timezone.now():
        promise = _("Sorry, this is taking longer than it should. Your request still stands.")
    else:
        promise = _("You will have a decision by %(time)s.") % {"time": day_and_time(request.decide_by)}
    by_mail = _("We will e-mail you the decision.") if can_mail(request.customer) else ""
    return f"{promise} {by_mail}".strip()


def day_and_time(moment: datetime) -> str:
    """Never "tomorrow", since a page or a mail may be read days later, and anywhere."""
    local = timezone.localtime(moment)
    if "/" in settings.TIME_ZONE and not settings.TIME_ZONE.startswith("Etc/"):
        city = get_timezone_location(local, locale=get_language()[:2], return_city=True)
        zone = _("%(city)s time") % {"city": city}
    else:
        zone = local.tzname() or ""
    parts = {
        "day": written_date(local, "WEEKDAY_FORMAT"),
        "time": written_date(local, "TIME_FORMAT"),
        "zone": zone,
    }
    return _("%(day)s at %(time)s (%(zone)s)") % parts
