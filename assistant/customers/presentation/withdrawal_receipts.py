"""What the receipt of a withdrawal says, on its page and in its mail."""

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import Withdrawal
from orders.dates import written_date


def receipt_rows(withdrawal: Withdrawal) -> list[tuple[str, str]]:
    stated_at = timezone.localtime(withdrawal.stated_at)
    return [
        (_("Received"), f"{written_date(stated_at, 'PRECISE_DATETIME_FORMAT')} (UTC{stated_at:%z})"),
        (_("Reference"), withdrawal.reference),
        (_("Name"), withdrawal.name),
        (_("E-mail"), withdrawal.email),
        (_("Order"), withdrawal.order_number),
        (_("Items"), withdrawal.items or _("The whole order")),
    ]
