"""Why a return was asked for, as its request has it."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant.models import Request, ReviewReason
from orders.models import Reason

TOOL = "create_return_voucher"


class Fit(models.TextChoices):
    """What a change of mind may add. In law it changes nothing."""

    TOO_SMALL = "too_small", _("Too small")
    TOO_BIG = "too_big", _("Too big")


def reason_of(request: Request) -> str:
    """Empty for another kind, whose tool may have an argument of that name."""
    return str(request.arguments.get("reason", "")) if request.tool == TOOL else ""


def fit_of(request: Request) -> Fit | None:
    return Fit(request.arguments["fit"]) if request.arguments.get("fit") else None


def is_withdrawal(request: Request) -> bool:
    return reason_of(request) == Reason.CHANGED_MIND


def is_late(request: Request) -> bool:
    """Or possibly so, by the day on which it was asked for."""
    return bool({ReviewReason.LATE, ReviewReason.POSSIBLY_LATE} & set(request.review_reasons))
