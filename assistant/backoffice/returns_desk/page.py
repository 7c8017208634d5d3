"""Draws a voucher's page, and checks what it sends against what it showed."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.labels import LabelForm
from assistant.backoffice.pages import actor_of, require
from assistant.backoffice.returns_desk.forms import (
    ReasonForm,
    SettlementForm,
    ShopSettlementForm,
    TakingBackForm,
    counts_form,
)
from assistant.backoffice.returns_desk.standing import deadline_of, stage_of, subject_of
from assistant.backoffice.returns_desk.steps import take_step
from assistant.backoffice.telling import how_told
from assistant.integrations.shop import settlement_steps
from assistant.integrations.shop.credit import CREDIT_JOB, REMAINDER_JOB, can_create_credit
from assistant.integrations.shop.events import is_told_of, was_settled_before
from assistant.integrations.shop.settlement_plans import writes_for
from assistant.integrations.shop.writing import connection_for
from assistant.models import Rules
from assistant.plumbing import jobs
from assistant.request_kinds.returns import settling, undoing
from assistant.request_kinds.returns.sheets import VoucherSheet
from orders.actions.settlements import VoucherConflict, receive_goods
from orders.dues import due_on
from orders.models import Voucher, Write

_SEEN = {"settle": SettlementForm, "settle_in_shop": ShopSettlementForm}
_CORRECTIONS = ("take_back_receipt", "take_back_settlement", "restore")


class VoucherPage:
    """The counts are in the same form as the buttons that settle, so that none of those can miss an edit."""

    def __init__(self, request: HttpRequest, voucher: Voucher) -> None:
        self.request, self.voucher, self.step = request, voucher, request.POST.get("step", "")
        sends_counts = any(name.startswith("line_") for name in request.POST)
        self.has_counts = self.step == "receive" or (self.step in _SEEN and sends_counts)
        subject = subject_of(voucher)
        self.counting = Guard(request, subject, counts_form, is_sent=self.has_counts)
        self.guard = Guard(request, subject, is_sent=not self.has_counts)
        self.cancellation = ReasonForm(self._sent_by("cancel"))
        self.taking_back = TakingBackForm(self._sent_by("take_back_settlement"), voucher)
        self.is_paid_elsewhere = "is_paid_elsewhere" in (request.POST or request.GET)

    def submit(self) -> str | None:
        """Where to go next. None if the page must come back, with what was typed."""
        require(self.request, "orders.settle_voucher")
        if self.cancellation.errors or self.taking_back.errors:
            return None
        tick = ["is_paid_elsewhere"] if self.is_paid_elsewhere else []  # It must outlive a redirect.
        sent = self.counting if self.has_counts else self.guard
        try:
            entered = self._entered()
            only_counts = self.step == "receive" or self._has_edited_counts()
            if not only_counts:
                self._ask_the_shop(entered)
            with sent.checked() as may_save:
                if may_save and (only_counts or self._has_edited_counts()):  # Again, now under the lock.
                    self._save_counts(sent.row)
                elif may_save:
                    self._take_step(sent.row, entered)
        except settling.OrderNotChecked:
            return f"{self.request.path}?{'&'.join(['unchecked', *tick])}"
        except VoucherConflict as error:
            messages.warning(self.request, str(error))
        else:
            if not may_save:
                self.voucher = self.guard.row = self.counting.row = sent.row
                return None
        return "?".join([self.request.path, *tick])

    def context(self) -> dict[str, Any]:
        voucher, state = self.voucher, self.voucher.state
        return {
            "title": voucher.code,
            "voucher": voucher,
            "sheet": VoucherSheet(voucher, Rules.current()),
            "stage": stage_of(voucher),
            "deadline": deadline_of(voucher),
            "told": how_told(voucher),
            **_settlement(voucher),
            **_ways_back(voucher),
            "has_automatic_credit": can_create_credit(voucher),
            "is_unchecked": "unchecked" in self.request.GET,
            "is_paid_elsewhere": self.is_paid_elsewhere,
            "credit_job": jobs.find(CREDIT_JOB, voucher.pk) if state == Voucher.State.SETTLING else None,
            "remainders": [
                (each, jobs.find(REMAINDER_JOB, each.pk))
                for each in voucher.remainders.select_related("order")
            ],
            "unshipped": [each for each in voucher.lines.all() if each.unshipped_quantity],
            "can_receive": voucher.needs_parcel and (voucher.is_open or state == Voucher.State.EXPIRED),
            "units": self.counting.form,
            "counting": self.counting,
            "guard": self.guard,
            "texts": [reason] if (reason := self.request.POST.get("reason")) else [],
            "cancellation": self.cancellation,
            "taking_back": self.taking_back,
            "label_form": LabelForm(),
        }

    def _sent_by(self, step: str) -> Any:
        return self.request.POST if self.step == step else None

    def _has_edited_counts(self) -> bool:
        return self.has_counts and bool(self.counting.form.has_changed())

    def _entered(self) -> dict[str, Any]:
        if self.step in _SEEN:
            if not (seen := _SEEN[self.step](self.request.POST)).is_valid():
                raise PermissionDenied
            return seen.cleaned_data
        typed = (form for form in (self.cancellation, self.taking_back) if form.is_bound)
        return next((form.cleaned_data for form in typed), {})

    def _ask_the_shop(self, entered: dict[str, Any]) -> None:
        """Before the transaction, which no call to a shop may hold open."""
        is_checked_by_hand = entered.pop("is_checked_by_hand", False)
        if self.step == "settle":
            cents = entered["seen_credit_cents"]
            settling.check_order(self.voucher, credit_cents=cents, is_checked_by_hand=is_checked_by_hand)
        elif self.step == "settle_in_shop" or (
            self.step in ("take_back_settlement", "restore") and not self.voucher.order.erased_at
        ):
            settling.read_order_again(self.voucher)

    def _take_step(self, voucher: Voucher, entered: dict[str, Any]) -> None:
        take_step(self.request, voucher, entered)
        if self.step in _CORRECTIONS:
            voucher.refresh_from_db()
            told = how_told(voucher) if voucher.correction else ""
            messages.success(self.request, " ".join([gettext("It is taken back."), told]).strip())

    def _save_counts(self, voucher: Voucher) -> None:
        """A button that settles names an amount, which was for the counts as they were."""
        is_news = self.counting.form.has_changed() or not voucher.received_at
        receive_goods(voucher, self.counting.form.quantities, actor=actor_of(self.request))
        if self.step != "receive":
            text = gettext(
                "You changed the counts. They are saved, but nothing is settled yet: check the new amount."
            )
            messages.warning(self.request, text)
        elif is_news:
            messages.success(self.request, " ".join([gettext("The counts are saved."), how_told(voucher)]))


def _settlement(voucher: Voucher) -> dict[str, Any]:
    due = due_on(voucher) if voucher.can_be_settled else None
    step = settlement_steps.next_step(voucher)
    return {
        "due": due,
        "shop_writes": writes_for(voucher, due) if due else [],
        "step": step,
        "was_shop_told": (due or step) and was_settled_before(voucher) and is_told_of(voucher.order),
        "new_refunds_cents": step and settlement_steps.new_refunds_cents(step),
        "can_try_again": step and connection_for(voucher.order, Write(step.write)),
        "can_cancel": voucher.is_open or settling.can_be_abandoned(voucher),
    }


def _ways_back(voucher: Voucher) -> dict[str, Any]:
    """`obstacle` says why the latest step stands, and what to do instead."""
    if voucher.state == Voucher.State.CANCELLED:
        return {"obstacle": undoing.why_cancellation_stands(voucher)}
    if not undoing.has_settlement_to_take_back(voucher):
        return {}
    return {
        "has_settlement": True,
        "obstacle": undoing.why_settlement_stands(voucher),
        "is_shop_told": voucher.state == Voucher.State.SETTLED and is_told_of(voucher.order),
    }
