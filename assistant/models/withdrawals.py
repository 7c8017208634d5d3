import uuid
from datetime import date

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.log import ERASED
from assistant.models.requests import Request
from orders.mailboxes import spellings
from orders.models import Customer, Order, Remedy, Voucher
from orders.numbers import matching_numbers
from orders.rules.settlement import legal_deadline


class WithdrawalQuerySet(models.QuerySet["Withdrawal"]):
    def waiting(self) -> "WithdrawalQuerySet":
        """For staff: those that are only possible, and those that no card or voucher is seeing to."""
        expired = Request.objects.filter(state=Request.State.EXPIRED)  # A join would read all requests.
        cancelled = Request.objects.filter(voucher__state=Voucher.State.CANCELLED)
        is_unattended = (
            models.Q(request=None) | models.Q(request__in=expired) | models.Q(request__in=cancelled)
        )
        return self.filter(is_unattended | models.Q(is_possible=True), handled_at=None)


class Withdrawal(models.Model):
    """A customer's statement that they withdraw from an order, as they made it. Nobody has checked it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    stated_at = models.DateTimeField(_("stated"), default=timezone.now)
    language = models.CharField(max_length=8)
    name = models.CharField(_("name"), max_length=200)
    email = models.EmailField(_("e-mail"), db_index=True)
    order_number = models.CharField(_("order number"), max_length=100)
    items = models.TextField(blank=True)  # Empty for the whole order.
    # A change-of-mind card was left open. The customer has confirmed nothing, and has had no receipt.
    is_possible = models.BooleanField(default=False, db_default=False)

    customer = models.ForeignKey(Customer, models.PROTECT, null=True, related_name="withdrawals")
    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="withdrawals")
    request = models.ForeignKey(Request, models.PROTECT, null=True, related_name="withdrawals")
    handled_at = models.DateTimeField(_("handled"), null=True, db_index=True)
    handled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    objects = WithdrawalQuerySet.as_manager()

    class Meta:
        verbose_name = _("withdrawal")
        verbose_name_plural = _("withdrawals")
        default_permissions = ["view"]
        indexes = [models.Index(fields=["stated_at", "id"], name="latest_withdrawals")]

    def __str__(self) -> str:
        return f"{self.name} · {self.order_number}"

    @staticmethod
    def about(order: Order) -> list["Withdrawal"]:
        """Also those made before the order was imported."""
        emails = spellings(order.customer.email if order.customer else "")
        found = Withdrawal.objects.filter(models.Q(order=order) | models.Q(order=None, email__in=emails))
        return [
            each
            for each in found.prefetch_related("request__voucher").order_by("stated_at")
            if each.is_about(order)
        ]

    def is_about(self, order: Order) -> bool:
        """Of those that name this order, or that name none and are from its customer's address."""
        if self.order_id:
            return (self.order_id, self.customer_id) == (order.pk, order.customer_id)
        return bool(matching_numbers(self.order_number, [order.number]))

    @property
    def is_erased(self) -> bool:
        return self.email == ERASED

    def erase_terms(self) -> None:
        """What an erasure leaves for as long as it is owed. The caller saves."""
        self.order_number, self.items = ERASED, self.items and ERASED

    @property
    def reference(self) -> str:
        return self.pk.hex[:10].upper()

    @property
    def is_waiting(self) -> bool:
        """Nothing is owed on a voucher that has expired, until its parcel comes and revives it."""
        is_unattended = self.request is None or self.request.state == Request.State.EXPIRED
        return not self.handled_at and (is_unattended or self.is_possible or self.has_cancelled_voucher)

    @property
    def has_cancelled_voucher(self) -> bool:
        voucher = self.request.voucher if self.request else None
        return voucher is not None and voucher.state == Voucher.State.CANCELLED

    @property
    def refund_by(self) -> date:
        return legal_deadline(Remedy.REFUND, timezone.localdate(self.stated_at), None)
