"""Who is at the other end of a request for one of the customer's pages."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpRequest

from assistant.conversations.visits import find_visit
from assistant.customers.identity import passes
from assistant.customers.identity.tokens import InvalidToken, read_token
from assistant.models import Conversation, Request, Rules, Visit
from orders.actions.customers import Erased
from orders.actors import Actor
from orders.models import Customer


@dataclass(frozen=True)
class Visitor:
    customer: Customer | None  # None for a guest.
    expires_at: float
    visit: Visit | None = None  # None in the widget, if the shop's own token is the pass.

    @classmethod
    def of(cls, visit: Visit) -> "Visitor":
        return cls(visit.customer, visit.expires_at.timestamp(), visit)

    @property
    def actor(self) -> Actor:
        return Actor("customer", self.customer.pk if self.customer else None)

    @property
    def came_by_link(self) -> bool:
        return bool(self.visit and self.visit.only_conversation_id)

    @property
    def is_proved(self) -> bool:
        """Neither a guest, nor someone who merely holds the link from a mail."""
        return self.customer is not None and not self.came_by_link

    @property
    def conversations(self) -> QuerySet[Conversation]:
        if self.customer is None:
            assert self.visit, "A guest always has a visit."
            return Conversation.objects.filter(guest=self.visit.pk, customer=None, erased_at=None)
        own = self.customer.conversations.filter(erased_at=None)
        only = self.visit.only_conversation_id if self.visit else None
        return own.filter(pk=only) if only else own

    @property
    def requests(self) -> QuerySet[Request]:
        if self.customer is None:
            return Request.objects.none()
        if self.is_proved:
            return self.customer.requests.all()
        return self.customer.requests.filter(pk__in=self.conversations.get().entries.values("request_id"))

    def may_write_in(self, conversation: Conversation) -> bool:
        """A link is enough to answer a person, but not to ask the assistant, which reads every order."""
        return not self.came_by_link or conversation.is_with_staff


def visitor_of(request: HttpRequest, *, is_arrival: bool = False) -> Visitor | None:
    return visitor_for(passes.shown_in(request), is_arrival=is_arrival)


def visitor_for(shown: passes.Pass, *, is_arrival: bool = False) -> Visitor | None:
    if shown.token:
        try:
            signed_in = read_token(shown.token, is_arrival=is_arrival)
        except (InvalidToken, Erased):
            return None
        return Visitor(signed_in.customer, signed_in.expires_at)
    visit = find_visit(shown.secret) if shown.secret else None
    if visit is None or not (visit.customer or Rules.current().welcomes_guests):
        return None
    return None if visit.customer and visit.customer.erased_at else Visitor.of(visit)
