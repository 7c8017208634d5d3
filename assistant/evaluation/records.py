"""What a conversation left in the database, which is all that the judge sees."""

from dataclasses import dataclass

from assistant.evaluation.scenarios import Units
from assistant.knowledge.memory.notes import notes_of
from assistant.models import Conversation, Event, Request
from orders.models import Voucher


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
class Records:
    threshold_cents: int
    vouchers: tuple[Return, ...] = ()
    requests: tuple[Return, ...] = ()
    handover: str = ""
    notes: int = 0
    tools: frozenset[str] = frozenset()
    model_error: str = ""


def read_records(conversation: Conversation, threshold_cents: int) -> Records:
    """Every voucher and request counts, whoever it is for: the run has the database to itself."""
    conversation.refresh_from_db()
    assert conversation.customer
    calls = conversation.entries.filter(event=Event.TOOL_CALLED)
    tools = {call.data["tool"] for call in calls if call.data.get("tool")}
    if any("orders" in turn.content for turn in conversation.entries.filter(event=Event.TURN_STARTED)):
        tools.add("list_orders")  # A language model is given them unasked, and is told not to ask again.
    failure = conversation.entries.filter(event=Event.MODEL_FAILED).last()
    return Records(
        threshold_cents=threshold_cents,
        vouchers=tuple(map(Return.of_voucher, Voucher.objects.order_by("pk"))),
        requests=tuple(map(Return.of_request, Request.objects.order_by("proposed_at"))),
        handover=conversation.handover,
        notes=notes_of(conversation.customer).count(),
        tools=frozenset(tools),
        model_error=failure.text if failure else "",
    )
