"""Cards are drawn from rows, never from what a model wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet

from assistant.customers.presentation.progress import postage_text
from assistant.customers.presentation.sending import Sending
from assistant.models import Request, Rules
from assistant.tools import REGISTRY, find_tool
from assistant.tools.argument_rows import argument_rows
from assistant.tools.declaration import in_words
from assistant.tools.editors import Editor, Page
from assistant.tools.kinds import KINDS, RequestKind, kind_of, kind_tools
from orders.models import Line, Order, Remedy


@dataclass(frozen=True)
class Row:
    line: Line
    quantity: int
    cents: int | None


@dataclass(frozen=True)
class Offer:
    remedy: Remedy
    fee_cents: int
    cents: int


@dataclass(frozen=True)
class RequestCard:
    request: Request
    page: Page = field(default_factory=Page)

    @property
    def kind(self) -> RequestKind:
        return kind_of(self.request)

    @cached_property
    def title(self) -> str:
        return self.kind.title_of(self.request)

    @property
    def subtitle(self) -> str:
        return self.kind.subtitle(self.request)

    @cached_property
    def details(self) -> list[tuple[str, str]]:
        return self.kind.details(self.request)

    @property
    def packing_details(self) -> list[tuple[str, str]]:
        return self.kind.packing_details(self.request)

    @property
    def details_beside_fields(self) -> list[tuple[str, str]]:
        """Less what a field shows. A value that it may hide, such as one outside its choices, stays."""
        form = self.kind.form(self.request, self.request.arguments) if self.kind.form_class else None
        valid = {each.name: each.data for each in form or () if not (each.errors or each.is_hidden)}
        shown = {name: value for name, value in valid.items() if str(value).isprintable()}
        in_fields = argument_rows(shown, REGISTRY.get(self.request.tool))
        return [row for row in self.details if row not in in_fields]

    @property
    def question(self) -> str:
        return self.kind.question(self.request)

    @property
    def afterword(self) -> str:
        return self.kind.afterword(self.request)

    @property
    def starters(self) -> list[Editor]:
        """What the customer can do instead, if the order has shipped first."""
        order = self.request.order
        is_offered = order and order.customer_id == self.request.customer_id
        return (
            starters_on(order, self.page)
            if order and is_offered and self.kind.is_overtaken(self.request)
            else []
        )

    @cached_property
    def editor(self) -> Editor | None:
        is_proposed = self.request.state == Request.State.PROPOSED
        return self.kind.editor(self.request, self.page) if is_proposed else None

    @cached_property
    def alternative(self) -> Editor | None:
        name = self.kind.alternative_to(self.request)
        return (
            KINDS[name].instead_of(self.request, self.page) if self.editor and name in kind_tools() else None
        )

    @property
    def remedies(self) -> Sequence[Remedy]:
        return self.kind.remedies_for(self.request)

    @property
    def rows(self) -> list[Row]:
        lines = {line.number: line for line in self.request.order.lines.all()} if self.request.order else {}
        items = self.request.calculation.get("items", [])
        return [Row(lines[item["line"]], item["quantity"], item.get("cents")) for item in items]

    @property
    def reduction_cents(self) -> int:
        full = self.request.reduced_from_cents
        return full - (self.request.amount_cents or 0) if full else 0

    @property
    def already_refunded_cents(self) -> int:
        calculation = self.request.calculation
        return int(calculation.get("capped_cents", 0) - calculation.get("goodwill_cents", 0))

    @property
    def offers(self) -> list[Offer]:
        """What each remedy gives, while there is one to choose and they differ by a fee."""
        request = self.request
        return [
            Offer(each, request.fees.get(each, 0), request.cents_with(each))
            for each in (self.kind.remedies_for(request) if request.fees and not request.remedy else ())
        ]

    @property
    def fee_to_pay_cents(self) -> int:
        """That of a replacement, which has no money for it to come off."""
        is_replacement = self.request.remedy == Remedy.REPLACEMENT or not self.kind.remedies
        return self.request.fees.get(Remedy.REPLACEMENT, 0) if is_replacement and self.request.is_open else 0

    @property
    def postage(self) -> str:
        """Once there is a voucher, its progress says so."""
        request = self.request
        has_fee = any(each.fee_cents for each in self.offers) or bool(
            request.fee_cents or self.fee_to_pay_cents
        )
        return (
            postage_text(request.calculation.get("postage", ""), has_fee=has_fee) if request.is_open else ""
        )

    @property
    def sending(self) -> Sending | None:
        if not ((voucher := self.request.voucher) and voucher.awaits_parcel):
            return None
        if "rules" not in self.page.shared:
            self.page.shared["rules"] = Rules.current()
        return Sending(voucher, self.page.shared["rules"])

    @property
    def credit_cents(self) -> int:
        """The part of a refund that was not paid in money. Once there is a voucher, its progress says so."""
        is_foreseen = self.request.is_open and self.request.remedy in ("", Remedy.REFUND)
        return int(self.request.calculation.get("credit_cents", 0)) if is_foreseen else 0


def starters_on(order: Order, page: Page) -> list[Editor]:
    return list(filter(None, (KINDS[name].starter(order, page) for name in kind_tools())))


def title_of(tool_name: str) -> str:
    tool = find_tool(tool_name)
    return str(tool.title) if tool else in_words(tool_name)


def with_card_rows(requests: QuerySet[Request]) -> QuerySet[Request]:
    joined = requests.select_related("customer", "order", "voucher")
    return joined.prefetch_related("order__lines", "voucher__lines", "voucher__remainders", "voucher__steps")
