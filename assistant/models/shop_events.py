import uuid

from django.db import models
from django.utils import timezone

from assistant.models.log import Event
from assistant.models.requests import Request
from orders.models import Connection, Voucher


class ShopEvent(models.Model):
    """A change to a voucher or a request that the shop has yet to acknowledge. The row goes when it does."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # The same at every attempt.
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="shop_events")
    voucher = models.ForeignKey(Voucher, models.CASCADE, null=True, related_name="+")
    request = models.ForeignKey(Request, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=40)
    at = models.DateTimeField(default=timezone.now)
    body = models.TextField()  # Its subject as it was then.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(Event(self.name).label) if self.name in Event.values else self.name
