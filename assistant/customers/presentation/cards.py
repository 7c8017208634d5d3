"""Cards are drawn from rows, never from what a model wrote."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assistant import Json
from assistant.customers.presentation.arguments import argument_rows
from assistant.customers.presentation.filters import money
from assistant.customers.presentation.pickers import Picker, Returnables
from assistant.models import Request
from assistant.tools import find_tool
from assistant.tools.declaration import in_words
from orders.models import Line, Remedy


@dataclass(frozen=True)
class Row:
    line: Line
    quantity: int
    cents: int


@dataclass(frozen=True)
class RequestCard:
    request: Request
    calculation: Json
    returnables: Returnables | None = None

    @classmethod
    def of(cls, request: Request) -> "RequestCard":
        return cls(request, request.calculation)

    @cached_property
    def title(self) -> str:
        return _("Return") if self.request.is_return else title_of(self.request.tool)

    @cached_property
    def details(self) -> list[tuple[str, str]]:
        """Exactly what will be done, for a request that is not a return."""
        if self.request.is_return:
            return []
        tool = find_tool(self.request.tool)
        return argument_rows(self.request.arguments, tool)

    @cached_property
    def picker(self) -> Picker | None:
        return Picker.of_card(self.request, self.returnables)

    @property
    def rows(self) -> list[Row]:
        lines = {line.number: line for line in self.request.order.lines.all()} if self.request.order else {}
        items = self.calculation.get("items", [])
        return [Row(lines[item["line"]], item["quantity"], item["cents"]) for item in items]

    @property
    def reason(self) -> str:
        return self.request.reason_display

    @property
    def reduction_cents(self) -> int:
        full = self.request.reduced_from_cents
        return full - (self.request.amount_cents or 0) if full else 0

    @property
    def credit_cents(self) -> int:
        """The part of a refund that was not paid in money. Once there is a voucher, its progress says so."""
        is_foreseen = self.request.is_open and self.request.remedy in ("", Remedy.REFUND)
        return int(self.calculation.get("credit_cents", 0)) if is_foreseen else 0

    @property
    def question(self) -> str:
        """What a typed "yes" agrees to."""
        if not self.request.remedies:
            return _("Shall we go ahead?")
        if not self.request.amount_cents:
            return _("Our records show nothing to pay back for this. Ask our team for a refund all the same?")
        amount = money(self.request.amount_cents or 0, self.request.currency)
        question = _(
            "Would you like a refund of %(amount)s? You can also choose a replacement or store credit."
        )
        return question % {"amount": amount}


def title_of(tool_name: str) -> str:
    tool = find_tool(tool_name)
    return str(tool.title) if tool else in_words(tool_name)


def with_card_rows(requests: QuerySet[Request]) -> QuerySet[Request]:
    joined = requests.select_related("customer", "order", "voucher")
    return joined.prefetch_related("order__lines", "voucher__lines", "voucher__remainders")
