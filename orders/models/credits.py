"""What becomes of a store-credit code once a customer spends it."""

from django.db import models

from orders.models.orders import Order
from orders.models.vouchers import Voucher, new_credit_code


class CreditUse(models.Model):
    code = models.CharField(max_length=32)
    order = models.ForeignKey(Order, models.CASCADE, related_name="credit_uses")
    cents = models.PositiveBigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["code", "order"], name="one_use_per_order")]

    def __str__(self) -> str:
        return self.code


class Remainder(models.Model):
    """What an order left of a code. A code works once, so the rest is issued under a new one."""

    voucher = models.ForeignKey(Voucher, models.PROTECT, related_name="remainders")
    order = models.ForeignKey(Order, models.PROTECT, related_name="+")  # The one that spent the old code.
    spent_code = models.CharField(max_length=32, db_index=True)
    spent_cents = models.PositiveBigIntegerField()
    code = models.CharField(max_length=32, unique=True, default=new_credit_code)
    cents = models.PositiveBigIntegerField()
    made_at = models.DateTimeField(null=True, db_index=True)  # None until the shop has the new code.

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.voucher)
