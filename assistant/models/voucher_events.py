import uuid

from django.db import models
from django.utils import timezone

from assistant.models.log import Event
from orders.models import Connection, Voucher


class VoucherEvent(models.Model):
    """A change to a voucher that the shop has yet to acknowledge. The row goes when it does."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # The same at every attempt.
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="voucher_events")
    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="+")
    name = models.CharField(max_length=40)
    at = models.DateTimeField(default=timezone.now)
    body = models.TextField()  # The voucher as it was then.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(Event(self.name).label) if self.name in Event.values else self.name
