"""Records that a customer withdraws from an order, and sends them the receipt that the law requires."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language

from assistant import audit
from assistant.models import Event, Mail, Request, Withdrawal
from assistant.plumbing import limits
from assistant.plumbing.outbox import queue_mail
from orders import queries
from orders.actions.customers import lock_customer, stored_email
from orders.actors import SYSTEM, Actor
from orders.mailboxes import spellings
from orders.models import Customer, Order

# Anyone can type any address, so the page must not become a way to fill a stranger's inbox.
DAILY_RECEIPTS_WITHOUT_AN_ORDER = 5


@transaction.atomic
def state_withdrawal(
    withdrawal_id: UUID, *, name: str, email: str, order_number: str, items: str, language: str, address: str
) -> Withdrawal:
    """From the public page. It stands whether or not we know the order, and the same id adds nothing."""
    email = stored_email(email)
    customer = Customer.objects.filter(email=email).first()
    if customer and lock_customer(customer.pk).erased_at:
        customer = None
    typed = {"name": name, "email": email, "order_number": order_number, "items": items, "language": language}
    found = {"customer": customer, "order": _own_order(customer, order_number)}
    withdrawal, is_new = Withdrawal.objects.get_or_create(pk=withdrawal_id, defaults=typed | found)
    if is_new:
        limits.count_withdrawal(address)
        _record(withdrawal, actor=Actor("customer"))  # With no id, since nobody has signed in.
    return withdrawal


def record_confirmed_withdrawal(request: Request) -> None:
    """Under the customer's lock, when they confirm a change of mind. It is dated from their message."""
    withdrawal = _statement_behind(request)
    has_its_receipt = not withdrawal.is_possible
    withdrawal.is_possible = False
    withdrawal.save()
    if not has_its_receipt:
        _record(withdrawal, actor=request.customer.actor)


def record_possible_withdrawal(request: Request) -> None:
    """Under the customer's lock, for a change of mind that they neither confirmed nor declined."""
    withdrawal = _statement_behind(request)
    is_new = withdrawal._state.adding
    withdrawal.save()
    if is_new:
        _audit(withdrawal, Event.WITHDRAWAL_LEFT_OPEN, SYSTEM)


def _statement_behind(request: Request) -> Withdrawal:
    """That of an earlier card for the same words, or else a new one, which is only possible. Not saved."""
    assert request.order
    titles = {line.number: line.name for line in request.order.lines.all()}
    items = "\n".join(f"{count} × {titles[line]}" for line, count in sorted(request.quantities.items()))
    items = "" if request.is_whole_order else items
    same = Withdrawal.objects.filter(order=request.order, items=items, stated_at=request.asked_at)
    if earlier := same.filter(handled_at=None).exclude(request__state__in=Request.CONFIRMED).first():
        earlier.request = request
        return earlier
    return Withdrawal(
        stated_at=request.asked_at,
        language=request.conversation.language if request.conversation else get_language(),
        name=str(request.customer)[:200],
        email=request.customer.email,
        order_number=request.order.number,
        items=items,
        is_possible=True,
        customer=request.customer,
        order=request.order,
        request=request,
    )


def close_statements(order: Order) -> None:
    """Call it when all of an order is in returns, which leaves staff nothing to do about them."""
    for withdrawal in (each for each in Withdrawal.about(order) if each.is_waiting and not each.is_possible):
        mark_handled(withdrawal, actor=SYSTEM)


def lock_withdrawal(withdrawal: Withdrawal) -> Withdrawal:
    if withdrawal.customer_id:
        lock_customer(withdrawal.customer_id)
    return Withdrawal.objects.select_for_update(no_key=True).get(pk=withdrawal.pk)


@transaction.atomic
def mark_handled(withdrawal: Withdrawal, *, actor: Actor, request: Request | None = None) -> None:
    withdrawal = lock_withdrawal(withdrawal)
    if withdrawal.handled_at is None:
        withdrawal.handled_at, withdrawal.handled_by_id = timezone.now(), actor.id
        withdrawal.request = request or withdrawal.request
        if withdrawal.is_erased:
            withdrawal.erase_terms()
        withdrawal.save()
        _audit(withdrawal, Event.WITHDRAWAL_HANDLED, actor)


@transaction.atomic
def link_order(withdrawal: Withdrawal, order: Order, *, actor: Actor) -> None:
    """Staff have found which order was meant. Its voucher will go to the order's own customer."""
    withdrawal = lock_withdrawal(withdrawal)
    if withdrawal.is_waiting:
        withdrawal.order, withdrawal.customer = order, order.customer
        withdrawal.save()
        _audit(withdrawal, Event.WITHDRAWAL_LINKED, actor)


def order_of(withdrawal: Withdrawal) -> Order | None:
    """Looked for again, since the order may have been imported after the statement."""
    if withdrawal.order and withdrawal.order.customer_id == withdrawal.customer_id:
        return withdrawal.order
    return _own_order(
        Customer.objects.filter(email=stored_email(withdrawal.email)).first(), withdrawal.order_number
    )


def _own_order(customer: Customer | None, number: str) -> Order | None:
    try:
        return queries.find_order(customer, number) if customer else None
    except (queries.OrderNotFound, queries.AmbiguousOrder):
        return None


def _record(withdrawal: Withdrawal, *, actor: Actor) -> None:
    said = {name: getattr(withdrawal, name) for name in ("name", "email", "order_number", "items")}
    _audit(withdrawal, Event.WITHDRAWAL_STATED, actor, said)
    today = Withdrawal.objects.filter(
        email__in=spellings(withdrawal.email), stated_at__gt=timezone.now() - timedelta(days=1)
    )
    if withdrawal.order or today.filter(order=None).count() <= DAILY_RECEIPTS_WITHOUT_AN_ORDER:
        queue_mail(
            Mail.Kind.RECEIPT,
            withdrawal.email,
            language=withdrawal.language,
            customer=withdrawal.customer,
            withdrawal=withdrawal,
        )


def _audit(withdrawal: Withdrawal, event: Event, actor: Actor, content: dict[str, str] | None = None) -> None:
    data = {"order": withdrawal.order_id, "stated_at": withdrawal.stated_at.isoformat()}
    chain, customer_id = f"withdrawal:{withdrawal.pk}", withdrawal.customer_id
    audit.record(chain, event, actor=actor, customer_id=customer_id, data=data, content=content)
