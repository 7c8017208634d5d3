import re
from collections.abc import Iterable
from datetime import date

from django.db import models
from django.utils import timezone
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from orders.carriers import carrier_name, tracking_link
from orders.flaw_reasons import reasons_for
from orders.models.customers import Customer
from orders.money import local_amount
from orders.parcels import Parcel, ParcelStatus
from orders.postal_addresses import Address
from orders.rules.eligibility import Journey
from orders.rules.flaws import Flaw
from orders.rules.outlook import Consignment, DeliveryTerms, Outlook, outlook_of
from orders.rules.refunds import UNNAMED, Parts, cents_by_target
from orders.rules.swaps import swaps_in


class Order(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("order", "Being prepared")
        SHIPPED = "shipped", pgettext_lazy("order", "Shipped")
        DELIVERED = "delivered", pgettext_lazy("order", "Delivered")
        CANCELLED = "cancelled", pgettext_lazy("order", "Cancelled")

    source = models.CharField(_("source"), max_length=64)
    number = models.CharField(_("number"), max_length=64)
    # An order without an e-mail address belongs to nobody.
    customer = models.ForeignKey(
        Customer, models.PROTECT, null=True, related_name="orders", verbose_name=_("customer")
    )
    status = models.CharField(_("status"), max_length=16, choices=Status)
    is_in_transit = models.BooleanField(default=False)  # The shop follows the parcel, which has not arrived.
    has_more_to_ship = models.BooleanField(default=False, db_default=False)  # Only part of it has left.
    ordered_on = models.DateField(_("ordered on"))
    address = models.JSONField(null=True)  # As `delivery_address`. None if the shop has given none.
    currency = models.CharField(_("currency"), max_length=3)
    discount_cents = models.PositiveBigIntegerField(default=0)
    shipping_cents = models.PositiveBigIntegerField(default=0)
    total_cents = models.PositiveBigIntegerField()  # The lines' `paid_cents`, plus shipping.
    # The parts of that total which were not paid in money.
    unpaid_cents = models.PositiveBigIntegerField(default=0)
    gift_card_cents = models.PositiveBigIntegerField(default=0)
    credit_cents = models.PositiveBigIntegerField(default=0)  # With our own store-credit codes.
    # The shop's own total, which counts our codes as discounts.
    shop_total_cents = models.PositiveBigIntegerField(null=True)
    flaws = models.JSONField(null=True)  # As `Flaws`. None unless the order is doubtful.
    knows_refunds = models.BooleanField(default=False)  # Whether its source has ever told of refunds.
    shop_refunds_cents = models.PositiveBigIntegerField(default=0)  # Matched to a voucher or not.
    named_refunds = models.JSONField(null=True)  # As `refund_parts`, if any names a line or delivery.
    swaps = models.JSONField(null=True)  # Exchanges before shipping, which the shop's data may never show.
    # If Comptoir had it cancelled: the "cents" that went back, their "credit_cents", "earlier_refunds_cents".
    cancellation = models.JSONField(null=True)
    shop_id = models.CharField(max_length=100, blank=True)  # The shop's own key, which is not the number.
    shop_updated_at = models.DateTimeField(null=True)  # By the shop's clock, if it says.
    checked_at = models.DateTimeField(_("data as of"), default=timezone.now)  # Set even if nothing changed.
    updated_at = models.DateTimeField(_("updated"), auto_now=True)
    erased_at = models.DateTimeField(null=True)  # Erased with its customer. The shop cannot change it.

    class Meta:
        verbose_name = _("order")
        verbose_name_plural = _("orders")
        constraints = [models.UniqueConstraint(fields=["source", "number"], name="one_order_per_number")]
        indexes = [
            models.Index(fields=["source"], condition=models.Q(flaws__isnull=False), name="doubtful_orders")
        ]

    def __str__(self) -> str:
        return self.number

    @property
    def delivery_address(self) -> Address | None:
        return Address(**self.address) if self.address else None

    @property
    def delivered_on(self) -> date | None:
        """The receipt of the last parcel, from which the law counts."""
        return self.journey.delivered_on

    @property
    def journey(self) -> Journey:
        return self.journey_of(self.shipments.all())

    def journey_of(self, shipments: Iterable["Shipment"]) -> Journey:
        days = [shipment.delivered_on for shipment in shipments]
        is_whole = all(days) and not self.has_more_to_ship
        last_day = max(filter(None, days), default=None) if is_whole else None
        return Journey(self.status, self.ordered_on, last_day, self.is_in_transit, parcels=len(days))

    def outlook(self, terms: DeliveryTerms) -> Outlook:
        parcels = [shipment.parcel for shipment in self.shipments.all()]
        facts = Consignment(
            self.status,
            self.ordered_on,
            parcels,
            self.is_in_transit,
            self.has_more_to_ship,
            bool(self.unpaid_cents),
        )
        return outlook_of(facts, terms, timezone.localdate(), timezone.get_current_timezone())

    @property
    def may_have_shipped(self) -> bool:
        if self.status in (self.Status.SHIPPED, self.Status.DELIVERED):
            return True
        return Flaw.UNKNOWN_STATUS in (self.flaws or ()) or bool(self.shipments.all())

    @property
    def paid_cents(self) -> int:
        return max(self.total_cents - self.unpaid_cents, 0)

    @property
    def given_back_cents(self) -> int:
        """By exchanges before shipping. It is off the lines' worth and the total already."""
        return sum(each.given_back_cents for each in swaps_in(self.swaps))

    @property
    def unseen_difference_cents(self) -> int:
        """What those exchanges had staff collect, and the total does not include."""
        return sum((self.flaws or {}).get(Flaw.DIFFERENCE_UNSEEN, ()))

    @property
    def prepaid_cents(self) -> int:
        """The part of the total that cannot go back as money."""
        given_back = sum(each.credit_cents for each in swaps_in(self.swaps) if each.given_back_cents)
        return max(self.gift_card_cents + self.credit_cents - given_back, 0)

    @property
    def refund_parts(self) -> Parts:
        return self.named_refunds or ([[UNNAMED, self.shop_refunds_cents]] if self.shop_refunds_cents else [])

    @property
    def why_doubtful(self) -> list[str]:
        return reasons_for(self.flaws, self.currency)


class Line(models.Model):
    """One product of an order. A line that the shop removes stays at quantity 0, and keeps its number."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="lines", db_index=False)
    number = models.PositiveIntegerField(_("line"))
    shop_id = models.CharField(max_length=100, blank=True)
    variant_shop_id = models.CharField(max_length=100, blank=True)
    sku = models.CharField(_("SKU"), max_length=100, blank=True)
    title = models.CharField(_("item"), max_length=500)
    options = models.CharField(_("options"), max_length=500, blank=True)
    quantity = models.PositiveIntegerField(_("quantity"))
    unit_price_cents = models.PositiveBigIntegerField()
    paid_cents = models.PositiveBigIntegerField()  # For all units, after discount, with tax.
    is_worth_known = models.BooleanField(default=True)
    # None where the shop tells only of the whole order.
    paid_quantity = models.PositiveIntegerField(null=True)
    shipped_quantity = models.PositiveIntegerField(null=True)
    refunded_quantity = models.PositiveIntegerField(default=0)  # By the shop.
    returning_quantity = models.PositiveIntegerField(default=0)  # In a return that is open in the shop.

    class Meta:
        verbose_name = _("line")
        verbose_name_plural = _("lines")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["order", "number"], name="one_line_per_number")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """Its title, with the options that tell it from another variation, unless the title has them."""
        values = (option.rpartition(":")[2].strip() for option in self.options.split(";"))
        title_words = set(re.findall(r"\w+", self.title.casefold()))
        is_told = all(title_words.issuperset(re.findall(r"\w+", value.casefold())) for value in values)
        return self.title if is_told else f"{self.title} ({self.options})"

    @property
    def paid_units(self) -> int:
        """While part of the order is unpaid, only those that the shop names are known to be paid."""
        if self.paid_quantity is None:
            return 0 if self.order.unpaid_cents else self.quantity
        return self.paid_quantity

    @property
    def shipped_units(self) -> int:
        if self.shipped_quantity is None:
            return self.quantity if self.order.may_have_shipped else 0
        return self.shipped_quantity

    @property
    def remarks(self) -> list[str]:
        """What staff should know of it before they grant or pay anything."""
        cents, currency = cents_by_target(self.order.refund_parts)[self.number], self.order.currency
        counts = [
            (
                self.paid_quantity is not None and self.quantity - self.paid_quantity,
                _("units unpaid: %(count)s"),
            ),
            (
                self.shipped_quantity is not None and self.quantity - self.shipped_quantity,
                _("units not shipped: %(count)s"),
            ),
            (self.refunded_quantity, _("units refunded in the shop: %(count)s")),
            (self.returning_quantity, _("units in a return in the shop: %(count)s")),
        ]
        remarks = [text % {"count": count} for count, text in counts if count > 0]
        if cents:
            remarks.append(
                _("amount refunded: %(amount)s") % {"amount": local_amount(cents, currency, get_language())}
            )
        return remarks


class Shipment(models.Model):
    """A stored `Parcel`."""

    STATUSES = {
        ParcelStatus.ANNOUNCED.value: pgettext_lazy("parcel", "Waiting for the carrier"),
        ParcelStatus.IN_TRANSIT.value: pgettext_lazy("parcel", "In transit"),
        ParcelStatus.OUT_FOR_DELIVERY.value: pgettext_lazy("parcel", "Out for delivery"),
        ParcelStatus.READY_FOR_PICKUP.value: pgettext_lazy("parcel", "Ready for pickup"),
        ParcelStatus.ATTEMPTED.value: pgettext_lazy("parcel", "Delivery attempted"),
        ParcelStatus.DELAYED.value: pgettext_lazy("parcel", "Delayed"),
        ParcelStatus.HELD.value: pgettext_lazy("parcel", "Held up by a problem"),
        ParcelStatus.SENT_BACK.value: pgettext_lazy("parcel", "Not delivered, or sent back"),
        ParcelStatus.DELIVERED.value: pgettext_lazy("parcel", "Delivered"),
    }

    order = models.ForeignKey(Order, models.CASCADE, related_name="shipments")
    tracking_number = models.CharField(_("tracking number"), max_length=100, blank=True)
    delivered_on = models.DateField(_("delivered on"), null=True)
    shipped_on = models.DateField(_("shipped on"), null=True)
    carrier = models.CharField(_("carrier"), max_length=100, blank=True, db_default="", default="")
    tracking_url = models.CharField(max_length=500, blank=True, db_default="", default="")
    status = models.CharField(
        _("status"), max_length=20, choices=STATUSES, blank=True, db_default="", default=""
    )
    last_event = models.CharField(_("last event"), max_length=200, blank=True, db_default="", default="")
    last_event_at = models.DateTimeField(_("time of the last event"), null=True)
    expected_on = models.DateField(_("expected on"), null=True)

    class Meta:
        verbose_name = _("shipment")
        verbose_name_plural = _("shipments")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.tracking_number

    @property
    def parcel(self) -> Parcel:
        return Parcel(*(getattr(self, name) for name in Parcel._fields))

    @property
    def carrier_name(self) -> str:
        return carrier_name(self.parcel, self.order.delivery_address)

    @property
    def link(self) -> str:
        return tracking_link(self.parcel, self.order.delivery_address)
