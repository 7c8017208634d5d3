"""The cards that a customer could still confirm on an order, while staff start a request on it."""

from django.http import QueryDict
from django.utils import timezone

from assistant.customers.presentation.cards import RequestCard
from assistant.models import Request
from assistant.tools.kinds import RequestKind, kind_of
from orders.models import Order


class OpenCards:
    """The order is from `with_records`, so the latest card is the last."""

    def __init__(self, order: Order) -> None:
        own = (each for each in order.requests.all() if each.customer_id == order.customer_id)
        now = timezone.now()
        self._cards = [each for each in own if each.state == Request.State.PROPOSED and each.expires_at > now]

    def latest_of(self, kind: RequestKind) -> Request | None:
        return next((each for each in reversed(self._cards) if kind_of(each) is kind), None)

    def boxes(self, sent: QueryDict) -> list[tuple[RequestCard, bool]]:
        """Each is ticked, unless staff saw it and unticked it."""
        kept = set(sent.getlist("shown_card")) - set(sent.getlist("withdraw"))
        return [(RequestCard(each), str(each.pk) not in kept) for each in self._cards]

    def ticked(self, sent: QueryDict) -> list[Request]:
        return [each for each in self._cards if str(each.pk) in sent.getlist("withdraw")]
