"""The decision receipt of a voucher, or of any request, as JSON."""

from datetime import datetime
from functools import partial
from uuid import UUID

from ninja import Field, Schema

from assistant.api.schemas import Detail
from assistant.customers.presentation import receipts
from assistant.customers.presentation.receipts import Step, ThresholdCheck
from assistant.models import Request
from assistant.request_kinds.returns.receipt_sums import ReceiptLine
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from assistant.tools.kinds import kind_of
from orders.money import plain_amount


class UnitShare(Schema):
    quantity: int
    each: str


class PricedLine(Schema):
    line: int
    title: str
    quantity: int
    unit_price: str
    discount: str = Field(description="On all these units.")
    unit_shares: list[UnitShare] = Field(description="What was paid for each unit. They add up to `amount`.")
    amount: str

    @classmethod
    def of(cls, line: ReceiptLine) -> "PricedLine":
        amount = partial(plain_amount, currency=line.currency)
        return cls(
            line=line.number,
            title=line.title,
            quantity=line.quantity,
            unit_price=amount(line.unit_price_cents),
            discount=amount(line.discount_cents),
            unit_shares=[UnitShare(quantity=count, each=amount(cents)) for count, cents in line.unit_shares],
            amount=amount(line.cents),
        )


class Threshold(Schema):
    confirmed: str = Field(description="This request, as it was priced at confirmation.")
    others: str = Field(description="The customer's other vouchers and waiting requests that counted.")
    sum: str
    threshold: str
    days: int
    is_within: bool

    @classmethod
    def of(cls, check: ThresholdCheck, currency: str) -> "Threshold":
        return cls(
            confirmed=plain_amount(check.confirmed_cents, currency),
            others=plain_amount(check.others_cents, currency),
            sum=plain_amount(check.sum_cents, currency),
            threshold=plain_amount(check.threshold_cents, currency),
            days=check.days,
            is_within=check.is_within,
        )


class Ground(Schema):
    code: str
    text: str

    @classmethod
    def all_of(cls, request: Request) -> list["Ground"]:
        return [cls(code=each, text=kind_of(request).reason_label(each)) for each in request.review_reasons]


class ReceiptStep(Schema):
    name: str
    at: datetime
    by: str = Field(description="customer, assistant, staff, application or system")
    text: str
    amount: str | None
    reason: str | None

    @classmethod
    def of(cls, step: Step, currency: str) -> "ReceiptStep":
        amount = None if step.amount_cents is None else plain_amount(step.amount_cents, currency)
        reason = step.reason or None
        return cls(name=step.name, at=step.at, by=step.by, text=step.text, amount=amount, reason=reason)


class RequestReceipt(Schema):
    request_id: UUID
    kind: str
    state: str
    is_trial: bool
    order_number: str | None
    asked_at: datetime
    details: list[Detail]
    amount: str | None
    currency: str | None
    threshold: Threshold | None = Field(
        description="Null with no amount, or if the currencies allowed no sum."
    )
    needed_a_person_because: list[Ground]
    rules_version: int
    later_rules_version: int | None = Field(description="If the rules changed before staff decided.")
    steps: list[ReceiptStep] = Field(
        description="proposed; confirmed; granted, approved, reduced or refused; done, not_done or cancelled"
    )

    @classmethod
    def of(cls, receipt: receipts.RequestReceipt) -> "RequestReceipt":
        request, currency = receipt.request, receipt.request.currency
        return cls(
            request_id=request.pk,
            kind=kind_of(request).public_name(request),
            state=request.state,
            is_trial=request.customer.is_trial,
            order_number=request.order.number if request.order else None,
            asked_at=request.asked_at,
            details=[Detail(label=label, value=value) for label, value in receipt.card.details],
            amount=request.amount,
            currency=currency or None,
            threshold=Threshold.of(receipt.threshold, currency) if receipt.threshold else None,
            needed_a_person_because=Ground.all_of(request),
            rules_version=request.rules_id,
            later_rules_version=receipt.later_rules_version,
            steps=[ReceiptStep.of(step, currency) for step in receipt.steps],
        )


class Receipt(Schema):
    voucher_code: str
    is_trial: bool
    order_number: str
    asked_at: datetime
    reason: str
    remedy: str
    currency: str
    details: list[Detail] = Field(description="For an exchange: the variants wanted, and the difference.")
    lines: list[PricedLine]
    delivery: str
    capped: str
    reduction: str
    reduction_reason: str | None
    fee: str = Field(description="What came off for a change of mind.")
    amount: str = Field(
        description="As granted: the lines and `delivery`, less `capped`, `reduction`, `fee`."
    )
    is_fully_recorded: bool = Field(default=True, description="Always true.")
    threshold: Threshold | None = Field(description="Null if the currencies allowed no sum.")
    needed_a_person: bool
    needed_a_person_because: list[Ground]
    rules_version: int
    later_rules_version: int | None = Field(description="If the rules changed before staff decided.")
    steps: list[ReceiptStep] = Field(description="proposed; confirmed; then issued, approved or reduced")
    later_steps: list[ReceiptStep] = Field(description="received, settled, cancelled, expired or reinstated")

    @classmethod
    def of(cls, receipt: DecisionReceipt) -> "Receipt":
        voucher, request, sums = receipt.voucher, receipt.request, receipt.arithmetic
        currency = voucher.currency
        return cls(
            voucher_code=voucher.code,
            is_trial=voucher.customer.is_trial,
            order_number=voucher.order.number,
            asked_at=voucher.asked_at,
            reason=voucher.reason,
            remedy=voucher.remedy,
            currency=currency,
            details=[Detail(label=label, value=value) for label, value in receipt.details],
            lines=[PricedLine.of(line) for line in sums.lines],
            delivery=plain_amount(sums.shipping_cents, currency),
            capped=plain_amount(sums.capped_cents, currency),
            reduction=plain_amount(sums.reduction_cents, currency),
            reduction_reason=receipt.reduction_reason or None,
            fee=plain_amount(sums.fee_cents, currency),
            amount=plain_amount(sums.amount_cents, currency),
            threshold=Threshold.of(receipt.threshold, currency) if receipt.threshold else None,
            needed_a_person=receipt.needed_a_person,
            needed_a_person_because=Ground.all_of(request),
            rules_version=request.rules_id,
            later_rules_version=receipt.later_rules_version,
            steps=[ReceiptStep.of(step, currency) for step in receipt.steps],
            later_steps=[ReceiptStep.of(step, currency) for step in receipt.later_steps],
        )
