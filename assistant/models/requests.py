import uuid
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext, pgettext_lazy

from assistant.models.conversations import Conversation
from assistant.models.log import Event
from assistant.models.rules import Rules
from orders.models import Customer, Order, Remedy, Voucher
from orders.money import plain_amount
from orders.rules.eligibility import Doubt
from orders.rules.fees import kept


class ReviewReason(models.TextChoices):
    """Why a request waits for a person."""

    OVER_THRESHOLD = "over_threshold", _("Over the threshold")
    OTHER_CURRENCY = "other_currency", _("In a currency with no threshold, or in several")
    DECIDED_BEFORE = "decided_before", _("Staff refused, reduced or cancelled this before")
    ALWAYS_REVIEWED = "always_reviewed", _("The settings send all of these to staff")
    DAILY_CAP = "daily_cap", _("The day's cap on what is granted without a person is reached")
    PAID_WITH_CREDIT = "paid_with_credit", _("Part of this refund was paid by gift card or store credit")
    SHOP_UNREACHABLE = "shop_unreachable", _("The order could not be checked with the shop")
    EXCLUDED_PRODUCT = "excluded_product", _("The settings exclude this product from a change of mind")
    NO_PHOTO = "no_photo", _("The settings ask for a photo, and there is none")
    LATE_PHOTO = "late_photo", _("Confirmed without a photo; one has been added since")
    OUTCOME_UNKNOWN = "outcome_unknown", _("It was sent, and nobody knows whether it was done")
    EARLIER_UNKNOWN = "earlier_unknown", _("An earlier request of this kind may have been done already")
    NOT_SENT = "not_sent", _("It could not be sent, so nothing was done")
    MAY_HAVE_SHIPPED = "may_have_shipped", _("All or part of the order may have shipped")
    NOT_SHIPPED = Doubt.NOT_SHIPPED.value, _("Our data says that these items have not shipped")
    ORDER_CANCELLED = Doubt.ORDER_CANCELLED.value, _("Our data says that the order was cancelled")
    LATE = Doubt.LATE.value, _("Asked after the deadline")
    POSSIBLY_LATE = Doubt.POSSIBLY_LATE.value, _("Possibly late: the delivery date is unknown")
    ODD_DATES = Doubt.ODD_DATES.value, _("The order's dates are in the future or out of order")
    DOUBTFUL_ORDER = Doubt.DOUBTFUL_ORDER.value, _("The order cannot be priced exactly")
    LINES_CHANGED = Doubt.LINES_CHANGED.value, _("The shop has changed an item that has a voucher")
    UNEXPLAINED_REFUND = Doubt.UNEXPLAINED_REFUND.value, _("The shop has made a refund that names no item")
    UNPAID = Doubt.UNPAID.value, _("Our data does not show that these items were paid for")
    UNKNOWN_WORTH = Doubt.UNKNOWN_WORTH.value, _("The worth of an item is unknown")
    ALREADY_REFUNDED = Doubt.ALREADY_REFUNDED.value, _("The shop has already refunded these items")
    RETURN_IN_SHOP = Doubt.RETURN_IN_SHOP.value, _("A return of these items is already open in the shop")
    IN_TRANSIT = Doubt.IN_TRANSIT.value, _("Reported missing, but the parcel may still be on its way")
    WHOLE_PARCEL = Doubt.WHOLE_PARCEL.value, _("What is reported missing may be a whole parcel")


class TaskCause(models.TextChoices):
    """Why a person has to carry out a granted request in the shop."""

    NO_CONNECTION = "no_connection", _("No connection can change this order in the shop")
    SWITCHED_OFF = "switched_off", _("The connection is not allowed to make this change")
    NEEDS_HANDS = "needs_hands", _("The connection cannot do all that this takes")
    SHOP_DOWN = "shop_down", _("The shop could not be reached, so nothing was changed there")
    REFUSED = "refused", _("The shop refused, so nothing was changed there")
    CHANGED = "changed", _("The order or the settings changed after this was granted, so nothing was sent")
    UNSURE = "unsure", _("It may have reached the shop, and all or part of it may have been done")
    RESTORED = "restored", _("Comptoir was restored from a backup, and this may have been done since")


# What waits for a decision, and the tasks.
AWAITS_STAFF = models.Q(state="awaiting_approval") | models.Q(state="under_way", task_cause__gt="")
# Their order: the urgent, then the others, each by its `due_by`. Deadlines often tie.
CAN_WAIT = models.ExpressionWrapper(models.Q(urgent_by__isnull=True), models.BooleanField())
DUE = Coalesce("urgent_by", "decide_by", "confirmed_at")
WAITING_ORDER = (CAN_WAIT, DUE, models.F("confirmed_at"), models.F("id"))


class Request(models.Model):
    """A tool call that needs someone's agreement, or that writes outside. It runs with no model involved."""

    class State(models.TextChoices):
        PROPOSED = "proposed", pgettext_lazy("request", "To confirm")
        AWAITING_APPROVAL = "awaiting_approval", pgettext_lazy("request", "Awaiting approval")
        UNDER_WAY = "under_way", pgettext_lazy("request", "Under way")
        COMPLETED = "completed", pgettext_lazy("request", "Granted")
        FAILED = "failed", pgettext_lazy("request", "Failed")
        REFUSED = "refused", pgettext_lazy("request", "Refused")
        CANCELLED = "cancelled", pgettext_lazy("request", "Cancelled")
        EXPIRED = "expired", pgettext_lazy("request", "Expired")

    OPEN = (State.PROPOSED, State.AWAITING_APPROVAL, State.UNDER_WAY)
    PENDING = (State.AWAITING_APPROVAL, State.UNDER_WAY)  # It holds its units and its amount.
    CONFIRMED = (State.AWAITING_APPROVAL, State.UNDER_WAY, State.COMPLETED, State.FAILED, State.REFUSED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    customer = models.ForeignKey(
        Customer, models.PROTECT, related_name="requests", verbose_name=_("customer")
    )
    conversation = models.ForeignKey(Conversation, models.PROTECT, null=True, related_name="+")
    message_id = models.BigIntegerField(null=True)  # The entry of the customer's message that led to it.
    tool = models.CharField(max_length=64)
    # Its tool had no request kind. That holds for good, even if a kind takes the tool's name.
    is_plain = models.BooleanField(default=False, db_default=False)
    arguments = models.JSONField()
    fingerprint = models.CharField(max_length=64)  # Equal for two requests that ask for the same thing.
    state = models.CharField(_("state"), max_length=20, choices=State, default=State.PROPOSED)
    has_card = models.BooleanField(default=True)  # A write that runs at once has none, if all goes well.
    original_id = models.UUIDField(null=True)  # The first of the cards that were corrected into this one.
    times_sent = models.PositiveIntegerField(default=0)  # Outside. Above one, staff had it sent again.
    sent_at = models.DateTimeField(null=True)  # None while a sending is still to come.
    is_in_shop = models.BooleanField(default=False, db_default=False)  # Granted, to be carried out there.
    task_cause = models.CharField(max_length=16, choices=TaskCause, blank=True, db_default="")

    order = models.ForeignKey(
        Order, models.PROTECT, null=True, related_name="requests", verbose_name=_("order")
    )
    calculation = models.JSONField(default=dict)
    amount_cents = models.PositiveBigIntegerField(null=True)
    reduced_from_cents = models.PositiveBigIntegerField(null=True)
    currency = models.CharField(max_length=3, blank=True)
    remedy = models.CharField(_("remedy"), max_length=16, choices=Remedy, blank=True)
    voucher = models.OneToOneField(Voucher, models.PROTECT, null=True, related_name="request")

    rules = models.ForeignKey(Rules, models.PROTECT, related_name="+", db_index=False)
    review = models.JSONField(default=dict)  # The reasons to wait for staff, and the sum behind them.
    staff_reason = models.TextField(blank=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    staff_names = models.JSONField(default=dict)  # By event, as they were then: an account can be renamed.

    asked_at = models.DateTimeField(default=timezone.now)  # The customer's statement: deadlines count to it.
    proposed_at = models.DateTimeField(_("asked"), default=timezone.now)
    expires_at = models.DateTimeField()
    confirmed_at = models.DateTimeField(_("confirmed"), null=True)
    decide_by = models.DateTimeField(_("deadline"), null=True)  # Passing it decides nothing.
    # For staff, if its order must not ship first. It is never after `decide_by`, the customer's promise.
    urgent_by = models.DateTimeField(null=True)
    decided_at = models.DateTimeField(_("decided"), null=True)

    class Meta:
        verbose_name = _("request")
        verbose_name_plural = _("approvals")
        default_permissions = ["view"]
        permissions = [
            ("decide_request", "Can approve, reduce and refuse requests"),
            ("supervise_request", "Can grant requests above the supervisor's threshold"),
        ]
        indexes = [
            models.Index(fields=["state", "expires_at"], name="requests_by_state"),
            models.Index(
                fields=["confirmed_at"],
                condition=models.Q(confirmed_at__isnull=False),
                name="confirmed_requests",
            ),
            # The approvals' tabs, each in its order.
            models.Index(fields=["proposed_at"], name="latest_requests"),
            models.Index(fields=["state", "proposed_at", "id"], name="latest_requests_by_state"),
            models.Index(*WAITING_ORDER, condition=AWAITS_STAFF, name="requests_by_deadline"),
            models.Index(fields=["tool"], condition=models.Q(is_plain=True), name="plain_requests"),
        ]

    def __str__(self) -> str:
        return f"{self.customer} · {self.order or self.tool}"

    @property
    def is_task(self) -> bool:
        """It is granted, and a person has yet to carry it out in the shop."""
        return self.state == self.State.UNDER_WAY and bool(self.task_cause)

    @property
    def awaits_staff(self) -> bool:
        return self.is_task or self.state == self.State.AWAITING_APPROVAL

    @property
    def is_urgent(self) -> bool:
        return self.awaits_staff and self.urgent_by is not None

    @property
    def due_by(self) -> datetime | None:
        """The deadline to show staff."""
        return (self.urgent_by or self.decide_by) if self.awaits_staff else None

    @property
    def shop_mark(self) -> str:
        """What its write leaves in the shop, to be found again."""
        return f"comptoir-{self.pk.hex}"

    @property
    def is_outcome_unknown(self) -> bool:
        if self.is_task:
            return self.task_cause in (TaskCause.UNSURE, TaskCause.RESTORED)
        return self.state == self.State.AWAITING_APPROVAL and self.times_sent > 0

    @property
    def can_be_cancelled(self) -> bool:
        return self.is_open and self.state != self.State.UNDER_WAY and not self.times_sent

    @property
    def has_void_voucher(self) -> bool:
        """It stays `completed`, since it was run, but it gives nothing any more."""
        return self.voucher is not None and self.voucher.state in Voucher.VOID

    @property
    def stands(self) -> bool:
        """It waits, is under way, or gave something that is not void. A mere card does not."""
        return self.state in (*self.PENDING, self.State.COMPLETED) and not self.has_void_voucher

    def get_state_display(self) -> str:  # type: ignore[no-redef]
        if self.is_outcome_unknown:
            return pgettext("request", "Outcome unknown")
        if self.voucher and self.has_void_voucher:
            is_cancelled = self.voucher.state == Voucher.State.CANCELLED
            return str((Event.VOUCHER_CANCELLED if is_cancelled else Event.VOUCHER_EXPIRED).label)
        if self.state == self.State.COMPLETED and not self.voucher_id:
            return pgettext("request", "Done")
        return str(self.State(self.state).label)

    @property
    def amount(self) -> str | None:
        return None if self.amount_cents is None else plain_amount(self.amount_cents, self.currency)

    @property
    def fees(self) -> dict[str, int]:
        """By remedy, in cents. Once one is chosen, its fee has come off the amount."""
        return dict(self.calculation.get("fees", {}))

    @property
    def fee_cents(self) -> int:
        return self.fees.get(self.remedy, 0)

    @property
    def kept_fee_cents(self) -> int:
        return kept(self.remedy, self.fee_cents)

    @property
    def worth_cents(self) -> int:
        """What it adds to the threshold."""
        return (self.amount_cents or 0) + self.kept_fee_cents

    def cents_with(self, remedy: str) -> int:
        """What the customer gets by choosing this remedy."""
        return self.worth_cents - kept(remedy, self.fees.get(remedy, 0))

    @property
    def voucher_code(self) -> str | None:
        return self.voucher.code if self.voucher else None

    @property
    def place(self) -> uuid.UUID:
        """A corrected card stands where the one before it stood."""
        return self.original_id or self.pk

    @property
    def is_from_staff(self) -> bool:
        return Event.REQUEST_PROPOSED in self.staff_names

    @property
    def can_be_taken_back(self) -> bool:
        return self.state == self.State.PROPOSED and self.is_from_staff

    @property
    def was_stopped(self) -> bool:
        """It was refused, could not be done, or had its voucher cancelled."""
        if self.voucher:
            return self.voucher.state == Voucher.State.CANCELLED
        return self.state in (self.State.REFUSED, self.State.FAILED)

    @property
    def was_reopened(self) -> bool:
        """Staff marked its task as done, then took that back."""
        return Event.REQUEST_LEFT_TO_STAFF in self.staff_names

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def quantities(self) -> dict[int, int]:
        """The units that it is about, by line number."""
        return {item["line"]: item["quantity"] for item in self.calculation.get("items", [])}

    @property
    def is_whole_order(self) -> bool:
        """It takes back all that is left of its order, as a cancellation does."""
        return bool(self.calculation.get("is_whole_order"))

    @property
    def review_reasons(self) -> list[str]:
        """Values of `ReviewReason`, or its kind's own codes."""
        return list(self.review.get("reasons", []))
