import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from orders.models.customers import Customer
from orders.models.orders import Line, Order

# No 0, 1, I or O: people read codes aloud and copy them by hand.
_CODE_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


def new_code() -> str:
    """80 random bits, as RET-XXXX-XXXX-XXXX-XXXX."""
    groups = ("".join(secrets.choice(_CODE_ALPHABET) for _ in range(4)) for _ in range(4))
    return "-".join(["RET", *groups])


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


class VoucherQuerySet(models.QuerySet["Voucher"]):
    def live(self) -> "VoucherQuerySet":
        return self.exclude(state__in=[Voucher.State.CANCELLED, Voucher.State.EXPIRED])


class Voucher(models.Model):
    """A return authorisation: units that may go back, their amount, and the remedy the customer chose."""

    class State(models.TextChoices):
        ISSUED = "issued", pgettext_lazy("voucher", "Issued")
        CANCELLED = "cancelled", pgettext_lazy("voucher", "Cancelled")
        EXPIRED = "expired", pgettext_lazy("voucher", "Expired")

    code = models.CharField(_("code"), max_length=32, unique=True, default=new_code)
    idempotency_key = models.CharField(max_length=64, unique=True)
    order = models.ForeignKey(Order, models.PROTECT, related_name="vouchers", verbose_name=_("order"))
    customer = models.ForeignKey(
        Customer, models.PROTECT, related_name="vouchers", verbose_name=_("customer")
    )
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.ISSUED)
    reason = models.CharField(_("reason"), max_length=16, choices=Reason)
    remedy = models.CharField(_("remedy"), max_length=16, choices=Remedy)
    currency = models.CharField(_("currency"), max_length=3)
    amount_cents = models.PositiveBigIntegerField()
    shipping_cents = models.PositiveBigIntegerField(default=0)
    issued_at = models.DateTimeField(_("issued"), default=timezone.now)

    objects = VoucherQuerySet.as_manager()

    class Meta:
        verbose_name = _("return voucher")
        verbose_name_plural = _("return vouchers")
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
    def deducted_cents(self) -> int:
        """What a cap or a reduction took off the value of the units and the delivery."""
        return sum(line.value_cents for line in self.lines.all()) + self.shipping_cents - self.amount_cents


class VoucherLine(models.Model):
    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="lines")
    line = models.ForeignKey(Line, models.PROTECT, related_name="returns", verbose_name=_("item"))
    quantity = models.PositiveIntegerField(_("quantity"))
    value_cents = models.PositiveBigIntegerField()  # The units' full share, before any reduction.

    class Meta:
        verbose_name = _("returned item")
        verbose_name_plural = _("returned items")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.line}"
