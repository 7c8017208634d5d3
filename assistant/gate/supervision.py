"""The second threshold. It counts the same sum as the first, so splitting a request gains nothing."""

from collections.abc import Sequence

from django.db.models import Q

from assistant.gate.review import amounts_in_play, live_vouchers
from assistant.gate.rivals import done_without_voucher
from assistant.models import Request, Rules
from orders.models import Voucher

_WAITING = Request.State.AWAITING_APPROVAL


def needs_supervisor(request: Request) -> bool:
    """Whether only a supervisor can grant this waiting request in full."""
    return request in those_needing_supervisor([request])


def those_needing_supervisor(requests: Sequence[Request]) -> set[Request]:
    """In as many queries for a whole list as for one."""
    limits = _limits([each for each in requests if each.state == _WAITING])
    return {request for request, most in limits.items() if (request.amount_cents or 0) > most}


def most_without_supervisor(request: Request) -> int | None:
    """The most cents that any agent may grant, or None if there is no limit."""
    return _limits([request]).get(request)


def _limits(requests: Sequence[Request]) -> dict[Request, int]:
    """If the settings have changed since the customer confirmed, the stricter of the two versions holds."""
    if not (priced := [each for each in requests if each.amount_cents is not None]):
        return {}
    current = Rules.current()
    versions = {
        request: limiting
        for request in priced
        if (
            limiting := [each for each in {request.rules, current} if each.supervisor_above_cents is not None]
        )
    }
    if not versions:
        return {}
    days = max(rules.threshold_days for each in versions.values() for rules in each)
    done_there = Q(state=Request.State.COMPLETED, order_id__in={each.order_id for each in priced})
    counted = Q(state__in=Request.PENDING) | done_there | done_without_voucher(days)
    theirs = list(Request.objects.filter(counted, customer_id__in={each.customer_id for each in priced}))
    vouchers = live_vouchers(priced, days)
    return {
        request: min(_room_under(rules, request, theirs, vouchers) for rules in limiting)
        for request, limiting in versions.items()
    }


def _room_under(rules: Rules, request: Request, theirs: list[Request], vouchers: list[Voucher]) -> int:
    others = [each for each in theirs if each.customer_id == request.customer_id and each != request]
    amounts = amounts_in_play(request, others, vouchers, rules)
    if any(currency != rules.currency for _cents, currency in amounts):
        return 0  # With no exchange rate, nothing shows that the sum is within the limit.
    counted_already = sum(cents for cents, _currency in amounts) - (request.amount_cents or 0)
    return max((rules.supervisor_above_cents or 0) - counted_already, 0)
