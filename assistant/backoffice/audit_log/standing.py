"""The last verification, as the log's page shows it."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from assistant.audit import losses
from assistant.audit.verdicts import Standing
from assistant.audit.verification import BrokenLog
from assistant.backoffice.pages import name_of
from assistant.models import Verification


def standing_context() -> dict[str, Any]:
    standing = Standing.now()
    failure = standing.result if standing.state == "failed" else standing.earlier_failure
    unvouched = standing.result and standing.result.findings.get("unvouched")
    return {
        "standing": standing,
        "verified_by": standing.result and _by_whom(standing.result),
        "unvouched": unvouched and losses.in_words(unvouched),
        "fault": failure and BrokenLog(**failure.findings).details,
    }


def _by_whom(result: Verification) -> str:
    if result.origin == "page":
        staff = User.objects.filter(pk=result.staff_id or 0).first()
        return _("by %(name)s") % {"name": name_of(staff) if staff else f"#{result.staff_id}"}
    return _("by the daily check") if result.origin == "daily" else _("from the command line")
