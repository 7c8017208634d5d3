"""What the receipt of a withdrawal says, on its page and in its mail."""

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import Withdrawal
from assistant.plumbing.days import written_day


def receipt_rows(withdrawal: Withdrawal) -> list[tuple[str, str]]:
    return [
        (_("Received"), written_day(timezone.localtime(withdrawal.stated_at), r"j F Y, H:i:s (\U\T\CO)")),
        (_("Reference"), withdrawal.reference),
        (_("Name"), withdrawal.name),
        (_("E-mail"), withdrawal.email),
        (_("Order"), withdrawal.order_number),
        (_("Items"), withdrawal.items or _("The whole order")),
    ]
