"""Tells the model of the shop's notice and hours, through the log: when they change, and in each summary."""

from django.conf import settings
from django.utils import timezone

from assistant import Json
from assistant.models import Rules
from assistant.plumbing import hours
from assistant.plumbing.hours.notice import current_notice

_LIFTED = {"earlier_notice": "lifted: it no longer applies"}


def promise_now(rules: Rules) -> Json:
    """For the data of a turn's first entry. The model could not count opening hours itself."""
    times = {
        "staff_are_away_until": hours.team_back_at(rules),
        "staff_would_reply_by": hours.reply_deadline(timezone.now(), rules),
    }
    return {name: hours.written(time) for name, time in times.items() if time}


def shop_news(rules: Rules, told: Json | None) -> Json:
    """For the content of a turn's first entry, unless the model has been told the same already."""
    told, shop = told or {}, _shop(rules)
    if shop == {name: value for name, value in told.items() if name not in _LIFTED}:
        return {}
    return {"shop": shop | _LIFTED if "notice" in told and "notice" not in shop else shop}


def _shop(rules: Rules) -> Json:
    shop: Json = {"notice": notice} if (notice := current_notice(rules)) else {}
    if rules.opening_hours:  # Hours that are only assumed are no fact to give to customers.
        days = rules.opening_hours.items()
        shop["staff_hours"] = {day: ", ".join(map("-".join, spans)) or "closed" for day, spans in days}
        shop["time_zone"] = settings.TIME_ZONE
    today = timezone.localdate().isoformat()
    if closures := [f"{first} to {last}" for first, last in rules.closed_days if last >= today]:
        shop["staff_next_away"] = closures[:3]
    return shop
