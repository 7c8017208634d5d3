"""The parts of an export, as plain values. Each field is named here, so a new column leaks nothing."""

from collections.abc import Iterator
from typing import Any

from assistant import Json
from assistant.audit.batches import in_batches
from assistant.conversations.taking_back import standing
from assistant.customers.presentation.timeline import said_in
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.periods import NOTE_VERSIONS
from assistant.knowledge.memory.switch import is_memory_off
from assistant.models import ERASED, Conversation, Entry, Event, Request, Withdrawal
from assistant.tools.kinds import kind_of
from orders.models import Order, Voucher
from orders.money import plain_amount
from orders.parcels import Parcel

_AMONG_STAFF = (
    *(Event.PASSED_ON, Event.TAGGED, Event.SNOOZED, Event.WOKEN, Event.MATTER_CORRECTED),
    *(Event.SUGGESTION_ASKED, Event.SUGGESTION_CALLED, Event.SUGGESTION_REPLIED, Event.SUGGESTION_FAILED),
)
# The rest of an entry's data is the shop's own workings: its thresholds, prompts and models.
_FOR_CUSTOMERS = ("tool", "decision", "state", "amount_cents", "total_cents", "currency", "remedy", "kind")


def sections(holdings: Holdings, *, is_complete: bool) -> dict[str, Any]:
    """The long ones are iterators. `is_complete` adds what the customer was never shown."""
    orders = holdings.orders.prefetch_related("lines", "shipments").order_by("ordered_on", "pk")
    vouchers = holdings.vouchers.select_related("order").prefetch_related("lines__line").order_by("pk")
    conversations = holdings.conversations.order_by("started_at")
    requests = holdings.requests.select_related("order", "voucher").order_by("proposed_at")
    to_them = holdings.mails.filter(recipient__in=holdings.emails).order_by("queued_at")
    return {
        "profile": _profile(holdings),
        "orders": map(_order, orders),
        "conversations": (_conversation(each, is_complete=is_complete) for each in conversations),
        "requests": map(_request, requests),
        "vouchers": map(_voucher, vouchers),
        "withdrawals": [_withdrawal(each, holdings) for each in holdings.withdrawals.order_by("stated_at")],
        "notes": [
            {"id": note.pk, "text": note.text, "written_at": note.version and note.version.at}
            for note in holdings.notes.select_related("version__payload")
        ],
        "mails": list(to_them.values("kind", "recipient", "language", "queued_at", "sent_at")),
        "audit_entries": _entries(holdings, is_complete=is_complete),
    }


def _fields(row: object, *names: str) -> Json:
    return {name: getattr(row, name) for name in names}


def _amounts(row: object, currency: str, *names: str) -> Json:
    return {name: plain_amount(getattr(row, f"{name}_cents"), currency) for name in names}


def _profile(holdings: Holdings) -> Json:
    if (customer := holdings.customer) is None:
        return {"email": holdings.email}
    return _fields(customer, "id", "email", "name", "created_at") | {"is_memory_off": is_memory_off(customer)}


def _order(order: Order) -> Json:
    return {
        **_fields(order, "source", "number", "status", "ordered_on", "currency"),
        **_amounts(order, order.currency, "total", "discount", "shipping", "shop_refunds"),
        **_amounts(order, order.currency, "unpaid", "gift_card", "credit"),
        "lines": [
            _fields(line, "number", "sku", "title", "options", "quantity")
            | _amounts(line, order.currency, "unit_price", "paid")
            for line in order.lines.all()
        ],
        "address": order.address,
        "shipments": [_fields(each, *Parcel._fields) for each in order.shipments.all()],
    }


def _conversation(conversation: Conversation, *, is_complete: bool) -> Json:
    entries = list(conversation.entries)
    notes = [{"text": each.text, "at": each.at} for each in entries if each.event == Event.STAFF_NOTED]
    tags = [tag.name for tag in conversation.tags.all()]
    said = () if conversation.erased_at else filter(None, map(said_in, standing(entries)))
    return {
        **_fields(conversation, "id", "language", "started_at", "closed_at", "is_solved", "erased_at"),
        "messages": [_fields(each, "role", "text", "at") for each in said],
        **({"internal_notes": notes} if is_complete else {"internal_notes_withheld": len(notes)}),
        **(_fields(conversation, "topic", "urgency") if is_complete else {}),
        **({"tags": tags} if is_complete else {"tags_withheld": len(tags)}),
    }


def _request(request: Request) -> Json:
    return {
        **_fields(request, "id", "conversation_id"),
        "kind": kind_of(request).public_name(request),
        **_fields(request, "state", "arguments", "amount", "currency"),
        **_fields(request, "remedy", "voucher_code", "staff_reason"),
        **_fields(request, "asked_at", "confirmed_at", "decided_at"),
        "order_number": request.order and request.order.number,
        **(
            {"details": dict(kind_of(request).details(request))}
            if request.order_id and not request.voucher_id
            else {}
        ),
        "decided_by_a_person": request.decided_by_id is not None,
    }


def _voucher(voucher: Voucher) -> Json:
    return {
        **_fields(voucher, "code", "state", "reason", "remedy", "currency", "cancel_reason"),
        **_fields(voucher, "correction_reason"),
        **_amounts(voucher, voucher.currency, "amount", "shipping", "priced", "credit", "difference"),
        **_amounts(voucher, voucher.currency, "fee", "waived_fee"),
        "postage_payer": voucher.postage_payer or None,
        "label_url": voucher.label_url or None,
        **_fields(voucher, "issued_at", "send_by", "received_at", "settled_at"),
        "order_number": voucher.order.number,
        "lines": [
            {"title": each.line.title, **_fields(each, "quantity", "received_quantity")}
            | _amounts(each, voucher.currency, "value")
            | {"wanted": [variant.published(voucher.currency) for variant in each.wanted_variants]}
            for each in voucher.lines.all()
        ],
    }


def _withdrawal(withdrawal: Withdrawal, holdings: Holdings) -> Json:
    """Staff may have matched someone else's statement to their order."""
    author = _fields(withdrawal, "name", "email") if withdrawal.email in holdings.emails else {}
    stated = _fields(withdrawal, "id", "stated_at", "order_number", "items", "is_possible", "handled_at")
    return stated | author


def _entries(holdings: Holdings, *, is_complete: bool) -> Iterator[Json]:
    entries = holdings.entries if is_complete else holdings.entries.exclude(event__in=_AMONG_STAFF)
    for batch in in_batches(entries.select_related("payload"), 1000):
        for entry in batch:
            shown = {name: value for name, value in entry.data.items() if name in _FOR_CUSTOMERS}
            yield {
                **_fields(entry, "id", "at", "event", "actor_kind", "request_id"),
                **({"chain": entry.chain_id, "actor_id": entry.actor_id} if is_complete else {}),
                "data": entry.data if is_complete else shown,
                **_content(entry, is_complete=is_complete),
            }


def _content(entry: Entry, *, is_complete: bool) -> Json:
    is_on_their_chain = not entry.chain_id.startswith("staff:")  # A search there may name others too.
    if not (entry.digest and is_on_their_chain and (is_complete or entry.event in NOTE_VERSIONS)):
        return {}
    # A provider's echo is its own signed or encrypted state, which says nothing to a reader.
    content = {name: value for name, value in entry.content.items() if name != "echo"}
    return {"content": ERASED if entry.is_erased else content}
