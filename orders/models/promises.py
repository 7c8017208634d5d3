from collections import Counter
from collections.abc import Collection

from django.db import models

from orders.models.products import Variant
from orders.models.vouchers import Voucher


class PromiseQuerySet(models.QuerySet["Promise"]):
    def units_of(self, variant_ids: Collection[int]) -> Counter[int]:
        """By variant, the units that its stock still counts: not sent yet, or sent since it was read."""
        read_at = models.F("variant__checked_at")
        is_unsent = models.Q(kept_at=None, voucher__settled_at=None) & ~models.Q(
            voucher__state__in=Voucher.VOID
        )
        is_counted = is_unsent | models.Q(kept_at__gte=read_at) | models.Q(voucher__settled_at__gte=read_at)
        counted = self.filter(is_counted, variant__in=variant_ids)
        return Counter(dict(counted.values_list("variant").annotate(models.Sum("quantity"))))


class Promise(models.Model):
    """Units of a variant that a granted exchange is to get."""

    key = models.CharField(max_length=64)
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    quantity = models.PositiveIntegerField()
    voucher = models.ForeignKey(Voucher, models.CASCADE, null=True, related_name="+")  # None before shipping.
    kept_at = models.DateTimeField(null=True)  # When the line was changed. A voucher has its own date.

    objects = PromiseQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["key", "variant"], name="one_promise_per_variant")]

    def __str__(self) -> str:
        return self.key
