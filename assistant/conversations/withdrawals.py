"""Records that a customer withdraws from an order, and sends them the receipt that the law requires."""

from collections import Counter
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant import Json, audit
from assistant.conversations.withdrawn_goods import shares_of, written_items
from assistant.models import Entry, Event, Mail, Request, Withdrawal
from assistant.plumbing import limits
from assistant.plumbing.outbox import queue_mail
from orders import queries
from orders.actions.customers import lock_customer, stored_email
from orders.actors import SYSTEM, Actor
from orders.mailboxes import spellings
from orders.models import Customer, Order

# Anyone can type any address, so the page must not become a way to fill a stranger's inbox.
DAILY_RECEIPTS_WITHOUT_AN_ORDER = 5


class WrongReturnStands(Exception):
    """The message is translated, for staff."""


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


def record_confirmed_withdrawal(request: Request, *, actor: Actor, stated_at: datetime | None = None) -> None:
    """Under the customer's lock, for a change of mind. Goods that were withdrawn already get no second one.

    It is dated from the customer's message, unless `stated_at` is given.
    """
    if units := reuse_withdrawals(request):
        withdrawal = _statement_behind(request, units, stated_at or request.asked_at)
        withdrawal.is_possible = False
        withdrawal.save()
        _record(withdrawal, actor=actor)


def record_possible_withdrawal(request: Request) -> None:
    """Under the customer's lock, for a change of mind that they neither confirmed nor declined."""
    if units := reuse_withdrawals(request):
        withdrawal = _statement_behind(request, units, request.asked_at)
        is_new = withdrawal._state.adding
        withdrawal.save()
        if is_new:
            _audit(withdrawal, Event.WITHDRAWAL_LEFT_OPEN, SYSTEM)


def reuse_withdrawals(request: Request) -> Counter[int]:
    """Tie the request to those on record for its goods. Gives the units, by line, that none is about."""
    assert request.order
    # A kind that names no units withdraws from the whole order.
    units = request.quantities or {line.number: line.quantity for line in request.order.lines.all()}
    shares, rest = shares_of(request.order, units, request)
    for share in shares:
        # One that waits for staff goes on waiting while part of it has no return.
        if not share.is_in_use and (share.is_whole or not share.withdrawal.is_waiting):
            Withdrawal.objects.filter(pk=share.withdrawal.pk).update(request=request)
    return rest


def _statement_behind(request: Request, units: Counter[int], stated_at: datetime) -> Withdrawal:
    """That of an earlier card for the same goods, or else a new one. Either is only possible. Not saved."""
    assert request.order
    items = "" if request.is_whole_order or not request.quantities else written_items(request.order, units)
    same = Withdrawal.objects.filter(order=request.order, items=items, is_possible=True, handled_at=None)
    # A customer's own card bears the date of an earlier one for as long as that counts.
    if earlier := (same if request.is_from_staff else same.filter(stated_at=stated_at)).first():
        earlier.request = request
        if request.message_id:
            earlier.stated_at = stated_at
        return earlier
    return Withdrawal(
        stated_at=stated_at,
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
def reopen(withdrawal: Withdrawal, *, actor: Actor) -> None:
    """It is work again. It lets go of a request that would keep it off the list, and the log names that."""
    withdrawal = lock_withdrawal(withdrawal)
    if not withdrawal.is_waiting:
        was = _make_it_wait(withdrawal)
        withdrawal.save()
        _audit(withdrawal, Event.WITHDRAWAL_REOPENED, actor, **was)


@transaction.atomic
def link_order(withdrawal: Withdrawal, order: Order | None, *, actor: Actor) -> None:
    """Staff have found which order was meant, or with None, that they chose the wrong one.

    Its voucher will go to the order's own customer. An order that it leaves keeps nothing of it.
    """
    withdrawal = lock_withdrawal(withdrawal)
    former = order_of(withdrawal)
    if order == former or not is_from_the_page(withdrawal):
        return
    if return_to_stop(withdrawal):
        raise WrongReturnStands(_("First cancel or refuse the return that was made on this order."))
    tied, was = withdrawal.request, _make_it_wait(withdrawal)
    if former:
        was |= {"former_order": former.pk, "redated": _take_back_date(withdrawal, former)}
    withdrawal.order, withdrawal.request = order, None
    if order:
        withdrawal.customer = order.customer
    elif not withdrawal.is_erased:
        withdrawal.customer = _author_of(withdrawal)
    withdrawal.save()
    _audit(withdrawal, Event.WITHDRAWAL_LINKED, actor, **was)
    if tied and tied.state in Request.CONFIRMED and not (tied.is_from_staff or tied.has_void_voucher):
        # That order's own customer withdrew too, and this statement had stood in for theirs.
        record_confirmed_withdrawal(tied, actor=tied.customer.actor, stated_at=tied.confirmed_at)


def is_from_the_page(withdrawal: Withdrawal) -> bool:
    """Only there is the order's number typed. A card is about its own order, beyond doubt."""
    entries = Entry.objects.filter(chain=f"withdrawal:{withdrawal.pk}", event=Event.WITHDRAWAL_STATED)
    return entries.filter(actor_kind="customer", actor_id=None).exists()


def return_to_stop(withdrawal: Withdrawal) -> Request | None:
    """The one that staff made of it, while it can still be stopped. It must not outlive a wrong link."""
    request = withdrawal.request
    if not (request and request.is_from_staff):
        return None
    is_open = request.voucher.is_open if request.voucher else request.state in Request.PENDING
    return request if is_open else None


def _make_it_wait(withdrawal: Withdrawal) -> Json:
    was: Json = {"former_request": str(withdrawal.request_id)} if withdrawal.request_id else {}
    withdrawal.handled_at = withdrawal.handled_by = None
    if not withdrawal.is_waiting:
        withdrawal.request = None
    return was


def _take_back_date(withdrawal: Withdrawal, order: Order) -> list[str]:
    """Undecided requests that were dated from it count from their own day again. What is granted stands."""
    undecided = (Request.State.PROPOSED, Request.State.EXPIRED, Request.State.AWAITING_APPROVAL)
    dated = order.requests.filter(asked_at=withdrawal.stated_at, state__in=undecided)
    ids = [str(pk) for pk in dated.values_list("pk", flat=True)]
    dated.update(asked_at=F("proposed_at"))
    return ids


def order_of(withdrawal: Withdrawal) -> Order | None:
    """Looked for again, since the order may have been imported after the statement."""
    if withdrawal.order and withdrawal.order.customer_id == withdrawal.customer_id:
        return withdrawal.order
    return order_named_by(withdrawal)


def order_named_by(withdrawal: Withdrawal) -> Order | None:
    """By its own number and address, whatever staff have linked it to."""
    return _own_order(_author_of(withdrawal), withdrawal.order_number)


def _author_of(withdrawal: Withdrawal) -> Customer | None:
    return Customer.objects.filter(email=stored_email(withdrawal.email)).first()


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


def _audit(
    withdrawal: Withdrawal, event: Event, actor: Actor, content: dict[str, str] | None = None, **more: object
) -> None:
    data = {"order": withdrawal.order_id, "stated_at": withdrawal.stated_at.isoformat(), **more}
    chain, customer_id = f"withdrawal:{withdrawal.pk}", withdrawal.customer_id
    audit.record(chain, event, actor=actor, customer_id=customer_id, data=data, content=content)
