"""What a search names: a customer, an order, a voucher, a request or a conversation. Or else, words."""

import re
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import F, Q

from assistant.audit.finding.text_matching import name_patterns, words_in
from assistant.models import Conversation, Entry, Event, Request
from assistant.models.log_keys import data_is
from orders.mailboxes import spellings
from orders.models import Customer, Voucher
from orders.numbers import matching_numbers
from orders.references import orders_numbered, vouchers_coded
from orders.search import FEW, MayHold

MOST_NAMESAKES = 8
MOST_ORDERS = 8  # With one number, from several sources.


@dataclass(frozen=True)
class Subject:
    """`condition` holds for its entries, and each is on one of the `paths`, which an index serves."""

    kind: str
    name: str
    paths: list[Q] = field(default_factory=list)
    condition: Q = field(default_factory=Q)
    customer_id: int | None = None
    words: list[str] = field(default_factory=list)
    namesakes: list[Customer] = field(default_factory=list)


def subject_of(sought: str) -> Subject:
    """In quotation marks, it is always words."""
    if sought.startswith('"'):
        return Subject("words", sought, words=words_in(sought))
    if found := _by_id(sought) or _by_voucher_code(sought) or _by_order_number(sought):
        return found
    customers = customers_called(sought)
    if len(customers) == 1:
        return of_customer(customers[0])
    return Subject("words", sought, words=words_in(sought), namesakes=customers)


def customers_called(typed: str) -> list[Customer]:
    """By address, or by whole words of their name."""
    if "@" in typed:
        return list(Customer.objects.filter(email__in=spellings(typed)))
    if number := re.search(r" ([0-9]{1,18})$", typed):  # As the log names someone who was erased.
        erased = Customer.objects.filter(pk=number[1], erased_at__isnull=False).first()
        if erased and str(erased).casefold() == typed.casefold():
            return [erased]
    named = [Q(name__regex=pattern) for pattern in name_patterns(typed)]
    named += [Q(MayHold(F("name"), word)) for word in words_in(typed)]
    return list(Customer.objects.filter(*named, trial_of=None)[:MOST_NAMESAKES]) if named else []


def of_customer(customer: Customer) -> Subject:
    """A customer's entries, with those from before they proved their address, which name no customer."""
    paths = [Q(customer_id=customer.pk)]
    if as_guest := list(customer.conversations.exclude(guest=None).only("pk", "customer")):
        paths += _of_conversations(as_guest)
    return Subject("customer", str(customer), paths, reduce(or_, paths), customer.pk)


def _of_conversations(conversations: list[Conversation]) -> list[Q]:
    """The conversations' own entries, and those that record who read them."""
    own = Q(chain_id__in=[each.chain_key for each in conversations])
    return [own, data_is("conversation", *(each.pk for each in conversations))]


def _by_id(sought: str) -> Subject | None:
    try:
        key = UUID(sought.removeprefix("conversation:"))
    except ValueError:
        return None
    if conversation := Conversation.objects.filter(pk=key).first():
        paths = _of_conversations([conversation])
        return Subject("conversation", str(key), paths, reduce(or_, paths), conversation.customer_id)
    if request := Request.objects.filter(pk=key).select_related("voucher").first():
        return _of_return("request", str(key), request.customer_id, request, request.voucher)
    return None


def _by_voucher_code(sought: str) -> Subject | None:
    if voucher := vouchers_coded(sought).first():
        request = Request.objects.filter(voucher=voucher).first()
        return _of_return("voucher", voucher.code, voucher.customer_id, request, voucher)
    return None


def _of_return(
    kind: str, name: str, customer_id: int, request: Request | None, voucher: Voucher | None
) -> Subject:
    paths = [Q(request_id=request.pk)] if request else []
    if voucher:
        paths.append(Q(chain_id=f"order:{voucher.order_id}") & data_is("voucher", voucher.pk))
    return Subject(kind, name, paths, reduce(or_, paths), customer_id)


def _by_order_number(sought: str) -> Subject | None:
    if not (orders := list(orders_numbered(sought).filter(customer__trial_of=None)[:FEW])):
        return None
    # "42" is order 42 alone, where there is also an FR42.
    best = matching_numbers(sought, [order.number for order in orders])
    orders = [order for order in orders if order.number in best or not best][:MOST_ORDERS]
    own = Q(chain_id__in=[f"order:{order.pk}" for order in orders])
    owners = sorted({order.customer_id for order in orders if order.customer_id})
    # An import can give an order to someone else. Its own entries name whoever had it then.
    earlier = Entry.objects.filter(own).order_by().values_list("customer_id", flat=True).distinct()
    paths = [own, *(Q(customer_id=owner) for owner in sorted({*owners, *filter(None, earlier)}))]
    # A call that was proposed or declined names its order only in its arguments: JSON, inside JSON.
    quote = r'\\"'
    numbers = {each.removeprefix("#") for each in (sought, *(order.number for order in orders))}
    argument = f"order_number{quote}: *{quote}#?({'|'.join(map(re.escape, sorted(numbers)))}){quote}"
    calls = Q(event=Event.TOOL_CALLED, payload__text__iregex=argument)
    about = own | data_is("order", *(order.pk for order in orders)) | calls
    condition = reduce(or_, paths) & about
    name = ", ".join(dict.fromkeys(order.number for order in orders))
    return Subject("order", name, paths, condition, owners[0] if len(owners) == 1 else None)
