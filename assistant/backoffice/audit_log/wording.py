"""The names of what a row's summary tells. The entry's own page shows the rest, as it is stored."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from assistant.audit.finding.filters import DECISIONS
from assistant.customers.rights.periods import PERIODS
from assistant.models import Event, Handover, Mail, Rules
from assistant.models.conversations import PARCEL_TROUBLES
from assistant.models.log import ActorKind

# A code is told by its label alone.
CODES: dict[str, dict[Any, Any]] = {
    "actor_kind": dict(ActorKind.choices),
    "cause": dict(Handover.choices),
    "decision": DECISIONS,
    "event": dict(Event.choices),
    "is_solved": {True: _("It is solved."), False: _("It is not solved.")},
    "kind": dict(Mail.Kind.choices),
    "period": {period.name: period.label for period in PERIODS},
    "trouble": PARCEL_TROUBLES,
}
# Any other value is told after its name.
NAMES = {
    "cancelled_requests": _("cancelled requests"),
    "chain": _("chain"),
    "customer": _("customer"),
    "entry": _("audit entry"),
    "files": _("files"),
    "format": _("format"),
    "is_complete": _("with internal notes"),
    "last_entry": _("last entry under the lost key"),
    "max_amount": _("Amount up to"),
    "min_amount": _("Amount from"),
    "questions": _("questions"),
    "rules": _("settings version"),
    "search": _("search"),
    "since": _("First day"),
    "staff_id": _("member of staff"),
    "texts": _("texts"),
    "token_id": _("MCP token"),
    "tool": _("tool"),
    "total_cents": _("total"),
    "turns": _("turns"),
    "until": _("Last day"),
}
SETTINGS = {
    **{field.name: field.verbose_name for field in Rules._meta.fields},
    **{period.field: _("retention") for period in PERIODS},
    "allowed_origins": _("allowed sites"),
    "closed_days": _("closed days"),
    "daily_voucher_cents": _("Amount a day without a person"),
    "excluded_products": _("excluded products"),
    "keep_under_cents": _("No parcel for a damaged item under"),
    "opening_hours": _("Opening hours"),
    "photo_above_cents": _("A photo is required above"),
    "refund_fee_cents": _("Fee on a refund"),
    "replacement_fee_cents": _("Fee on a replacement or an exchange"),
    "store_credit_fee_cents": _("Fee on store credit"),
    "supervisor_above_cents": _("A supervisor grants above"),
    "thresholds": _("Approval threshold"),
    "tool_descriptions": _("tools' descriptions"),
    "tool_permissions": _("tools' permissions"),
}
