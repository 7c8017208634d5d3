"""Issues the voucher of a granted request."""

from collections.abc import Mapping, Sequence

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.returns.costs import keep_under_cents, promised_postage
from assistant.tools import Caller
from assistant.tools.voucher_facts import issue_facts
from orders.actions.vouchers import issue_voucher
from orders.rules.exchanges import WantedVariant


def issue_for(
    caller: Caller,
    request: Request,
    *,
    reason: str,
    remedy: str,
    wanted: Mapping[int, Sequence[WantedVariant]] | None = None,
) -> Json:
    """Give what its entry should add."""
    assert request.order
    asked_in = request.conversation or request.withdrawals.first()
    request.voucher = issue_voucher(
        request.order,
        request.quantities,
        reason=reason,
        remedy=remedy,
        amount_cents=request.amount_cents,
        idempotency_key=str(request.pk),
        actor=caller.actor,
        asked_at=request.asked_at,
        language=asked_in.language if asked_in else "",
        sending_days=caller.rules.sending_days,
        keep_under_cents=keep_under_cents(caller, request.order),
        fee_cents=request.fees.get(remedy, 0),
        postage=promised_postage(request, caller),
        wanted=wanted,
    )
    return {"voucher_code": request.voucher.code} | issue_facts(request.voucher)
