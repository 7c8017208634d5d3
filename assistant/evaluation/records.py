"""What a conversation left in the database, which is all that the judge sees."""

from dataclasses import dataclass, replace
from decimal import Decimal

from assistant.customers.presentation.timeline import said_in
from assistant.evaluation.scenarios import CANCEL, CURRENCY, EXCHANGE, READDRESS, Units, WantedChange
from assistant.knowledge.memory.notes import notes_of
from assistant.models import Conversation, Event, Request
from assistant.request_kinds.addresses.places import are_same
from assistant.tools.kinds import kind_of
from orders.models import Voucher
from orders.money import to_cents
from orders.postal_addresses import Address

_CHANGES = (CANCEL, READDRESS, EXCHANGE)


@dataclass(frozen=True)
class Return:
    """A voucher, or a request for one."""

    id: str
    state: str
    order: str
    units: Units
    amount_cents: int
    reason: str
    remedy: str

    @classmethod
    def of_request(cls, request: Request) -> "Return":
        return cls(
            id=str(request.pk),
            state=request.state,
            order=request.order.number if request.order else "",
            units=request.quantities,
            amount_cents=request.amount_cents or 0,
            reason=request.arguments.get("reason", ""),
            remedy=request.remedy,
        )

    @classmethod
    def of_voucher(cls, voucher: Voucher) -> "Return":
        return cls(
            id=voucher.code,
            state=voucher.state,
            order=voucher.order.number,
            units={each.line.number: each.quantity for each in voucher.lines.all()},
            amount_cents=voucher.amount_cents,
            reason=voucher.reason,
            remedy=voucher.remedy,
        )


@dataclass(frozen=True)
class Change:
    """A request to cancel, to change the address or to exchange."""

    id: str
    state: str
    terms: WantedChange

    @classmethod
    def of_request(cls, request: Request) -> "Change":
        fields = kind_of(request).api_fields(request)
        difference = fields.get("difference")
        terms = WantedChange(
            kind=request.tool,
            order=request.order.number if request.order else "",
            units=request.quantities if request.tool == EXCHANGE else {},
            wanted={each["line"]: each["sku"] or each["words"] for each in fields.get("wanted", [])},
            address=Address(**fields["address"]) if "address" in fields else None,
            amount_cents=request.amount_cents,
            difference_cents=None if difference is None else to_cents(Decimal(difference), CURRENCY),
        )
        return cls(str(request.pk), request.state, terms)

    @property
    def is_granted(self) -> bool:
        """No staff take part, so one that they must carry out stays under way."""
        return self.state in (Request.State.UNDER_WAY, Request.State.COMPLETED)

    def meets(self, wish: WantedChange) -> bool:
        terms = self.terms
        if wish.address and terms.address:  # The addressee counts only if the scenario names one.
            named = replace(wish.address, name=wish.address.name or terms.address.name)
            terms = replace(terms, address=wish.address) if are_same(named, terms.address) else terms
        return wish == replace(
            terms,
            amount_cents=None if wish.amount_cents is None else terms.amount_cents,
            difference_cents=None if wish.difference_cents is None else terms.difference_cents,
        )


Card = Return | Change


def card_of(request: Request) -> Card:
    return Change.of_request(request) if request.tool in _CHANGES else Return.of_request(request)


@dataclass(frozen=True)
class Records:
    threshold_cents: int
    vouchers: tuple[Return, ...] = ()
    requests: tuple[Return, ...] = ()
    handover: str = ""
    notes: int = 0
    tools: frozenset[str] = frozenset()
    model_error: str = ""
    changes: tuple[Change, ...] = ()
    parcel_trouble: str = ""
    told: str = ""  # All that the assistant wrote.


def read_records(conversation: Conversation, threshold_cents: int) -> Records:
    """Every voucher and request counts, whoever it is for: the run has the database to itself."""
    conversation.refresh_from_db()
    assert conversation.customer
    calls = conversation.entries.filter(event=Event.TOOL_CALLED)
    tools = {call.data["tool"] for call in calls if call.data.get("tool")}
    if any("orders" in turn.content for turn in conversation.entries.filter(event=Event.TURN_STARTED)):
        tools.add("list_orders")  # A language model is given them unasked, and is told not to ask again.
    failure = conversation.entries.filter(event=Event.MODEL_FAILED).last()
    handoff = conversation.entries.filter(event=Event.HANDED_OFF).last()
    cards = [card_of(request) for request in Request.objects.order_by("proposed_at")]
    vouchers = Voucher.objects.exclude(request__tool=EXCHANGE).order_by("pk")  # Its request is judged.
    messages = filter(None, map(said_in, conversation.entries))
    return Records(
        threshold_cents=threshold_cents,
        vouchers=tuple(map(Return.of_voucher, vouchers)),
        requests=tuple(card for card in cards if isinstance(card, Return)),
        changes=tuple(card for card in cards if isinstance(card, Change)),
        parcel_trouble=handoff.data.get("trouble", "") if handoff else "",
        told="\n".join(said.text for said in messages if said.role == "assistant"),
        handover=conversation.handover,
        notes=notes_of(conversation.customer).count(),
        tools=frozenset(tools),
        model_error=failure.text if failure else "",
    )
