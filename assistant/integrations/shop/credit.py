"""Store credit, as a single-use code at the shop's checkout."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext as _

from assistant.integrations.shop.sync import failing_the_job, learn_facts
from assistant.models import Event
from assistant.plumbing import jobs
from orders.actions.changes import Change, changed
from orders.actions.connections import record_success
from orders.actions.credits import finish_remainder
from orders.actions.settlements import finish_settlement
from orders.actors import SYSTEM
from orders.connectors.errors import ShopError
from orders.connectors.interface import Credit
from orders.connectors.platforms import connector_for
from orders.models import Connection, Remainder, Voucher

CREDIT_JOB = "sync.credit"
REMAINDER_JOB = "sync.remainder"


def can_create_credit(voucher: Voucher) -> bool:
    """A code has no currency of its own: it is worth its figure in the shop's."""
    connection = _connection_of(voucher)
    return connection is not None and connection.credit_currency == voucher.currency


def request_credit(voucher: Voucher) -> None:
    """Call it in the transaction that begins the settlement, and again to retry."""
    jobs.enqueue(CREDIT_JOB, voucher.pk)


@receiver(changed)
def request_remainder(change: Change, **_kwargs: Any) -> None:
    """Queue the code for what an order left of a credit. With no connection, staff get it to settle."""
    if change.event == Event.CREDIT_LEFT_OVER:
        reissue(Remainder.objects.get(pk=change.data["remainder"]))


def reissue(remainder: Remainder) -> None:
    if can_create_credit(remainder.voucher):
        jobs.enqueue(REMAINDER_JOB, remainder.pk)


@jobs.job(CREDIT_JOB)
def create_credit(voucher_id: str) -> None:
    settling = Voucher.objects.filter(pk=int(voucher_id), state=Voucher.State.SETTLING)
    if voucher := settling.exclude(credit_code="").select_related("order", "customer").first():
        spent = [_credit(voucher, use.code, 0) for use in voucher.order.credit_uses.all()]
        _create(voucher, _credit(voucher, voucher.credit_code, voucher.credit_cents), spent)
        finish_settlement(voucher, actor=SYSTEM)


@jobs.job(REMAINDER_JOB)
def create_remainder(remainder_id: str) -> None:
    if remainder := Remainder.objects.filter(pk=int(remainder_id), made_at=None).first():
        voucher = remainder.voucher
        spent = _credit(voucher, remainder.spent_code, remainder.spent_cents)
        _create(voucher, _credit(voucher, remainder.code, remainder.cents), [spent])
        finish_remainder(remainder, actor=SYSTEM)


def _credit(voucher: Voucher, code: str, cents: int) -> Credit:
    label = _("Store credit for %(code)s") % {"code": voucher.code}
    return Credit(code, cents, voucher.currency, voucher.customer.email, label)


def _create(voucher: Voucher, credit: Credit, lowered: list[Credit]) -> None:
    """Create a code, after lowering the spent ones: a shop may revive those if their order is cancelled."""
    if not (connection := _connection_of(voucher)):
        raise jobs.GiveUp(_("This order's shop has no active connection that can create a code."))
    with failing_the_job(connection):
        connector = connector_for(connection)
        if learn_facts(connection, connector).credit_currency != credit.currency:
            message = _("The shop cannot create a code in %(currency)s.")
            raise ShopError(message % {"currency": credit.currency})
        for spent in lowered:
            connector.lower_credit(spent)
        if not connector.has_credit(credit):  # An attempt that timed out may have created it.
            connector.create_credit(credit)
    record_success(connection)


def _connection_of(voucher: Voucher) -> Connection | None:
    if voucher.customer.is_trial or voucher.customer.erased_at:  # A code is tied to an address.
        return None
    return Connection.objects.readable().filter(source=voucher.order.source).first()
