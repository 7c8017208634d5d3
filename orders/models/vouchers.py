import secrets
from datetime import date
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from orders.models.customers import Customer
from orders.models.orders import Line, Order
from orders.rules import fees, settlement
from orders.rules.exchanges import WantedVariant, for_units

if TYPE_CHECKING:
    from orders.models.credits import Remainder

# No 0, 1, I or O: people read codes aloud and copy them by hand.
CODE_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


CREDIT_CODE_LETTERS = 16


def _random_letters(count: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(count))


def new_code(prefix: str = "RET") -> str:
    """80 random bits, as RET-XXXX-XXXX-XXXX-XXXX."""
    return "-".join([prefix, *(_random_letters(4) for _ in range(4))])


def new_credit_code() -> str:
    """Shopify's codes may have no hyphen."""
    return _random_letters(CREDIT_CODE_LETTERS)


def credit_code_for(debt: str) -> str:
    """Always the same for one debt, so that after a restored backup the shop shows it as paid already."""
    digest = salted_hmac("comptoir.credit_code", debt, algorithm="sha256").digest()
    return "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in digest[:CREDIT_CODE_LETTERS])


class Reason(models.TextChoices):
    DAMAGED = "damaged", _("Arrived damaged")
    DEFECTIVE = "defective", _("Defective")
    WRONG_ITEM = "wrong_item", _("Wrong item")
    MISSING = "missing", _("Missing from the parcel")
    CHANGED_MIND = "changed_mind", _("Change of mind")


class Remedy(models.TextChoices):
    REFUND = "refund", _("Refund")
    REPLACEMENT = "replacement", _("Replacement")
    STORE_CREDIT = "store_credit", _("Store credit")


class Postage(models.TextChoices):
    """Who pays for the parcel that brings goods back."""

    CUSTOMER = "customer", _("The customer")
    SHOP = "shop", _("The shop")


class Correction(models.TextChoices):
    """What staff had got wrong about a voucher."""

    COUNTS = "counts"
    RECEIPT = "receipt"
    SETTLEMENT = "settlement"
    CANCELLATION = "cancellation"


GOODWILL = "goodwill"  # A voucher's reason that only staff can give, so it is no `Reason`.
LABEL_URL_CHARACTERS = 500
_REASONS = [*Reason.choices, (GOODWILL, _("Goodwill gesture"))]
_TO_SETTLE = models.Q(state__in=["received", "settling"]) | models.Q(state="issued", send_by=None)


class VoucherQuerySet(models.QuerySet["Voucher"]):
    def live(self) -> "VoucherQuerySet":
        return self.exclude(state__in=Voucher.VOID)

    def awaiting_parcel(self) -> "VoucherQuerySet":
        return self.filter(state=Voucher.State.ISSUED, send_by__isnull=False)

    def to_settle(self) -> "VoucherQuerySet":
        return self.filter(_TO_SETTLE | self._owing_a_remainder())

    def unsettled(self) -> "VoucherQuerySet":
        return self.live().filter(~models.Q(state=Voucher.State.SETTLED) | self._owing_a_remainder())

    def _owing_a_remainder(self) -> models.Q:
        """Reads their few ids first: under an OR, a subquery would keep the indexes from serving."""
        owing = Voucher.objects.filter(remainders__isnull=False, remainders__made_at=None)
        return models.Q(pk__in=list(owing.values_list("pk", flat=True)))


class Voucher(models.Model):
    """What the shop owes on an order: an amount, a remedy, and the units that it is for, if any."""

    class State(models.TextChoices):
        ISSUED = "issued", pgettext_lazy("voucher", "Issued")
        RECEIVED = "received", pgettext_lazy("voucher", "Goods received")
        SETTLING = "settling", pgettext_lazy("voucher", "Being settled")
        SETTLED = "settled", pgettext_lazy("voucher", "Settled")
        CANCELLED = "cancelled", pgettext_lazy("voucher", "Cancelled")
        EXPIRED = "expired", pgettext_lazy("voucher", "Expired")

    VOID = (State.CANCELLED, State.EXPIRED)  # Its units can be returned again.

    code = models.CharField(_("code"), max_length=32, unique=True, default=new_code)
    idempotency_key = models.CharField(max_length=64, unique=True)
    order = models.ForeignKey(Order, models.PROTECT, related_name="vouchers", verbose_name=_("order"))
    customer = models.ForeignKey(
        Customer, models.PROTECT, related_name="vouchers", verbose_name=_("customer")
    )
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.ISSUED)
    reason = models.CharField(_("reason"), max_length=16, choices=_REASONS)
    remedy = models.CharField(_("remedy"), max_length=16, choices=Remedy)
    currency = models.CharField(_("currency"), max_length=3)
    amount_cents = models.PositiveBigIntegerField()  # What the customer gets, after any fee.
    # For a change of mind. A replacement has no money for it to come off, so staff collect it.
    fee_cents = models.PositiveBigIntegerField(default=0, db_default=0)
    # Its own fee, or for goodwill, the part of its amount that gives back other vouchers' fees.
    waived_fee_cents = models.PositiveBigIntegerField(default=0, db_default=0)
    shipping_cents = models.PositiveBigIntegerField(default=0)
    lost_delivery_cents = models.PositiveBigIntegerField(default=0)  # Delivery that settlement took off.
    # Refunded by transfer or in cash, so that no refund in the shop will ever match it.
    paid_elsewhere_cents = models.PositiveBigIntegerField(default=0)
    priced_cents = models.PositiveBigIntegerField(default=0)  # Before any reduction by staff, and any fee.
    # What the shop had refunded when this voucher was issued.
    earlier_refunds_cents = models.PositiveBigIntegerField(default=0)
    # What goes back as a code: all of a store credit, and the part of a refund that was not paid in money.
    credit_cents = models.PositiveBigIntegerField(default=0)
    # An exchange's, as its lines add up. Below zero it goes back at settlement; above, staff collect it.
    difference_cents = models.BigIntegerField(default=0, db_default=0)
    language = models.CharField(max_length=8, blank=True)
    credit_code = models.CharField(max_length=32, blank=True)  # Stored before the shop is asked to create it.
    cancel_reason = models.TextField(blank=True)
    # Set if its latest step put a mistake right, so that the customer is told so.
    correction = models.CharField(max_length=16, choices=Correction, blank=True, db_default="")
    correction_reason = models.TextField(blank=True, db_default="")
    terms_before_settlement = models.JSONField(null=True)  # The figures that settling rewrote.

    postage = models.CharField(max_length=8, choices=Postage, blank=True, db_default="")  # As was promised.
    # The label that staff attached is a link, or a `LabelFile` with this ending.
    label_url = models.URLField(max_length=LABEL_URL_CHARACTERS, blank=True, db_default="")
    label_ending = models.CharField(max_length=3, blank=True, db_default="")
    labelled_at = models.DateTimeField(null=True)  # It stays if they remove the label.

    asked_at = models.DateTimeField(default=timezone.now)  # Legal deadlines count from this.
    issued_at = models.DateTimeField(_("issued"), default=timezone.now)
    send_by = models.DateField(null=True)  # None if no parcel is needed.
    received_at = models.DateTimeField(null=True)
    settled_at = models.DateTimeField(null=True)

    objects = VoucherQuerySet.as_manager()

    class Meta:
        verbose_name = _("return voucher")
        verbose_name_plural = _("return vouchers")
        permissions = [("settle_voucher", "Can receive, settle and cancel vouchers")]
        indexes = [
            models.Index(fields=["state", "send_by"], name="vouchers_by_state"),
            models.Index(fields=["issued_at", "id"], name="latest_vouchers"),
            models.Index(fields=["asked_at", "-id"], condition=_TO_SETTLE, name="vouchers_to_settle"),
            models.Index(fields=["credit_code"], condition=~models.Q(credit_code=""), name="credit_codes"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["order"],
                condition=models.Q(shipping_cents__gt=0) & ~models.Q(state__in=["cancelled", "expired"]),
                name="delivery_on_one_live_voucher",
            )
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def is_goodwill(self) -> bool:
        return self.reason == GOODWILL

    @property
    def is_exchange(self) -> bool:
        return self.remedy == Remedy.REPLACEMENT and any(each.wanted for each in self.lines.all())

    @property
    def is_a_return(self) -> bool:
        """It is called so only if goods come back."""
        return self.needs_parcel or self.received_at is not None

    @property
    def title(self) -> str:
        if self.is_goodwill:
            return gettext("Goodwill gesture")
        return (
            gettext("Return voucher")
            if self.is_a_return
            else pgettext("with nothing to send back", "Voucher")
        )

    @property
    def kept_fee_cents(self) -> int:
        return fees.kept(self.remedy, self.fee_cents)

    @property
    def worth_cents(self) -> int:
        """What it uses up of the order, and adds to the threshold. The fee is in it, so it stays kept."""
        return self.amount_cents + self.kept_fee_cents

    @property
    def has_label(self) -> bool:
        return bool(self.label_url or self.label_ending)

    @property
    def postage_payer(self) -> str:
        """The law has the shop pay for a fault. Empty if the customer was never told."""
        return self.postage if self.reason == Reason.CHANGED_MIND else Postage.SHOP.value

    @property
    def needs_parcel(self) -> bool:
        return self.send_by is not None

    @property
    def awaits_parcel(self) -> bool:
        return self.state == self.State.ISSUED and self.needs_parcel

    @property
    def can_be_settled(self) -> bool:
        return self.is_open and not self.awaits_parcel

    @property
    def can_waive_parcel(self) -> bool:
        is_incomplete = self.state == self.State.RECEIVED and self.is_partly_received
        return self.awaits_parcel or is_incomplete or self.state == self.State.EXPIRED

    @property
    def can_ask_for_parcel(self) -> bool:
        may_have_goods = self.reason != Reason.MISSING or any(
            each.unshipped_quantity for each in self.lines.all()
        )
        return self.is_open and not (self.needs_parcel or self.is_goodwill) and may_have_goods

    @property
    def can_waive_fee(self) -> bool:
        return self.is_open and self.fee_cents > 0

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.ISSUED, self.State.RECEIVED)

    @property
    def is_partly_received(self) -> bool:
        lines = self.lines.all() if self.received_at and self.needs_parcel else []
        return any(line.recovered_quantity < line.issued_quantity for line in lines)

    @property
    def usable_credit_code(self) -> str:
        """Shown to the customer only once the shop has it."""
        if remainder := self.remainder:
            return remainder.code
        return self.credit_code if self.state == self.State.SETTLED else ""

    @property
    def remainder(self) -> "Remainder | None":
        """The latest remainder of its credit for which the shop has a code."""
        made = [each for each in self.remainders.all() if each.made_at] if self.credit_code else []
        return made[-1] if made else None

    @property
    def owes_a_remainder(self) -> bool:
        return bool(self.credit_code) and any(not each.made_at for each in self.remainders.all())

    @property
    def given_back_cents(self) -> int:
        """For an exchange to cheaper variants."""
        return max(-self.difference_cents, 0)

    @property
    def money_cents(self) -> int:
        if self.given_back_cents:
            return self.given_back_cents - self.credit_cents
        return self.amount_cents - self.credit_cents if self.remedy == Remedy.REFUND else 0

    @property
    def settle_by(self) -> date:
        received_on = timezone.localdate(self.received_at) if self.received_at else None
        return settlement.legal_deadline(self.remedy, timezone.localdate(self.asked_at), received_on)

    @property
    def deducted_cents(self) -> int:
        """What a cap or a reduction took off the value of the units and the delivery."""
        return sum(line.value_cents for line in self.lines.all()) + self.shipping_cents - self.worth_cents


class LabelFile(models.Model):
    """Apart from its voucher, so that no list reads the bytes."""

    voucher = models.OneToOneField(Voucher, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.voucher)


class VoucherLine(models.Model):
    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="lines")
    line = models.ForeignKey(Line, models.PROTECT, related_name="returns", verbose_name=_("item"))
    quantity = models.PositiveIntegerField(_("quantity"))  # Settlement lowers it to what was received.
    received_quantity = models.PositiveIntegerField(default=0)
    unshipped_quantity = models.PositiveIntegerField(default=0)  # Never sent, so no parcel brings them.
    freed_quantity = models.PositiveIntegerField(default=0)  # What settlement took off.
    value_cents = models.PositiveBigIntegerField()  # The units' full share, before any reduction.
    refunded_cents = models.PositiveBigIntegerField(default=0)  # The part of it that the shop had refunded.
    # The line as it was, since the shop can change it.
    issued_title = models.CharField(max_length=500, blank=True)
    issued_unit_price_cents = models.PositiveBigIntegerField()
    wanted = models.JSONField(null=True)  # As `wanted_variants`, for the units as issued. None for a return.

    class Meta:
        verbose_name = _("returned item")
        verbose_name_plural = _("returned items")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.line}"

    @property
    def wanted_variants(self) -> list[WantedVariant]:
        """What an exchange sends for `quantity`. Units of one line may be exchanged for several variants."""
        return list(for_units((WantedVariant(**each) for each in self.wanted or ()), self.quantity))

    @property
    def difference_cents(self) -> int:
        return sum(each.difference_cents for each in self.wanted_variants)

    @property
    def issued_quantity(self) -> int:
        return self.quantity + self.freed_quantity

    @property
    def recovered_quantity(self) -> int:
        return self.received_quantity + self.unshipped_quantity

    @property
    def parcel_quantity(self) -> int:
        return self.quantity - self.unshipped_quantity

    def was_for(self, line: Line) -> bool:
        """Whether the line is still the same item: its title or its price may have changed, but not both."""
        has_same_price = self.issued_unit_price_cents == line.unit_price_cents
        return has_same_price or self.issued_title.casefold() == line.title.casefold()
