"""Words each kind of mail from its records as they stand, in the active language."""

from collections.abc import Callable

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.customers.mail import alerts, missed, proposals, requests
from assistant.customers.mail.paper import Letter, listing
from assistant.customers.presentation.withdrawal_receipts import receipt_rows
from assistant.models import Mail, Rules


def letter_for(mail: Mail, rules: Rules) -> Letter | None:
    """None if the mail is no longer worth sending. It then leaves the outbox."""
    return WRITERS[mail.kind](mail, rules)


def _code(mail: Mail, rules: Rules) -> Letter | None:
    """It holds nothing that the guest typed, and is the same whether or not the shop knows the address."""
    if mail.code is None or mail.code.expires_at <= timezone.now():
        return None
    return Letter(
        _("Your code for the chat"),
        [
            _("Your code is %(code)s. Type it in the chat within ten minutes.") % {"code": mail.code.digits},
            _("Give it to nobody: our team will never ask for it. If you asked for no code, do nothing."),
        ],
    )


def _test(mail: Mail, rules: Rules) -> Letter:
    return Letter(_("Test mail"), [_("Comptoir can send mail to your customers.")])


def _receipt(mail: Mail, rules: Rules) -> Letter:
    withdrawal = mail.withdrawal
    assert withdrawal
    return Letter(
        _("Receipt of your withdrawal %(reference)s") % {"reference": withdrawal.reference},
        [
            _("We have received your statement that you withdraw from this order."),
            listing(receipt_rows(withdrawal)),
            _("Please keep this receipt: it proves the date and time. If this was not you, tell us."),
        ],
    )


# `request_kinds/returns/letters.py` adds the voucher's.
WRITERS: dict[str, Callable[[Mail, Rules], Letter | None]] = {
    Mail.Kind.RECEIPT: _receipt,
    Mail.Kind.CODE: _code,
    Mail.Kind.DECISION: requests.decision_letter,
    Mail.Kind.MISSED: missed.letter,
    Mail.Kind.PROPOSAL: proposals.letter,
    Mail.Kind.WORK: alerts.letter,
    Mail.Kind.TEST: _test,
}
