"""What Comptoir does in the shop to settle a voucher."""

from django.db import models

from orders.models import Voucher, Write


class SettlementStep(models.Model):
    """A voucher's refund or its replacement order. The voucher's lock guards it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"  # Committed before the call. From here code only looks for the mark, and never sends.
        STOPPED = "stopped"  # It waits for staff.
        DONE = "done"
        DONE_BY_HAND = "done_by_hand"

    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="steps")
    write = models.CharField(max_length=16, choices=Write)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    cents = models.PositiveBigIntegerField(default=0)
    details = models.JSONField()  # The rest of the write, fixed so that each attempt is the same.
    # The shop's refunds on the order that Comptoir did not make, as far as staff have seen them.
    known_refunds_cents = models.BigIntegerField(default=0)
    may_be_done = models.BooleanField(default=False)  # An attempt had no clear answer, whatever came after.
    shop_said = models.TextField(blank=True)
    order_number = models.CharField(max_length=200, blank=True)  # The replacement's.

    class Meta:
        default_permissions = ()
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["voucher", "write"], name="one_step_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.voucher}: {self.get_write_display()}"

    @property
    def is_done(self) -> bool:
        return self.state in (self.State.DONE, self.State.DONE_BY_HAND)
