from contextlib import suppress

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from orders.encryption import UnreadableSecrets, decrypt


class Write(models.TextChoices):
    """What a connection may do in its shop. Each is off until an administrator turns it on."""

    CANCEL = "cancel", _("Cancel and refund an order")
    ADDRESS = "address", _("Change a delivery address")
    SWAP = "swap", _("Swap an item before shipping")
    REPLACEMENT = "replacement", _("Create a replacement order")
    REFUND = "refund", _("Refund a voucher")


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def active(self) -> "ConnectionQuerySet":
        return self.filter(is_active=True)

    def readable(self) -> "ConnectionQuerySet":
        """The connections whose shop we can call, unlike those that only push their orders."""
        return self.active().exclude(platform=Connection.OTHER)


class Connection(models.Model):
    """A live link with a shop. It shares its source with that shop's files, so no order comes in twice."""

    OTHER = "other"  # The platform of a shop that has no connector. `connectors.platforms` lists them all.

    class State(models.TextChoices):
        OFF = "off", pgettext_lazy("connection", "Off")
        WAITING = "waiting", pgettext_lazy("connection", "No contact yet")
        WORKING = "working", pgettext_lazy("connection", "Works")
        FAILING = "failing", pgettext_lazy("connection", "Failing")

    source = models.CharField(_("source"), max_length=64, unique=True)
    is_active = models.BooleanField(_("active"), default=True)
    platform = models.CharField(max_length=16, default=OTHER)
    shop_url = models.CharField(max_length=500, blank=True)
    events_url = models.CharField(max_length=500, blank=True)  # Where changes to vouchers are sent.
    writes = models.JSONField(default=list, db_default=[])  # The values of `Write` that are on.
    encrypted_secrets = models.TextField(blank=True)
    # For WooCommerce hosts that drop the Authorization header. NULL until the shop has shown which it needs.
    sends_keys_in_url = models.BooleanField(null=True, default=False, db_default=False)
    # Raised when what was learnt from the shop is dropped, so that a call in flight cannot bring it back.
    epoch = models.PositiveIntegerField(default=0)

    encrypted_token = models.TextField(blank=True)  # An access token that expires.
    cursor = models.JSONField(default=dict)  # How far the sync has got, in the connector's own terms.
    # False after an upgrade from a version that read no address, until the open orders are asked for again.
    has_read_addresses = models.BooleanField(default=True, db_default=False)
    credit_currency = models.CharField(max_length=3, blank=True)  # Blank if no code can be created.
    synced_at = models.DateTimeField(null=True)  # When the sync last reached the end.
    last_success_at = models.DateTimeField(null=True)
    last_error_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    # Counted since the last good signature. Anyone can send a bad one, so they are not errors.
    bad_signatures = models.PositiveIntegerField(default=0)
    last_bad_signature_at = models.DateTimeField(null=True)

    objects = ConnectionQuerySet.as_manager()

    class Meta:
        verbose_name = _("connection")
        verbose_name_plural = _("connections")
        default_permissions = ()  # The permissions of the settings pages apply.

    def __str__(self) -> str:
        return self.source

    @property
    def secrets(self) -> dict[str, str]:
        return decrypt(self.encrypted_secrets)

    @property
    def readable_secrets(self) -> dict[str, str]:
        """Those that can no longer be decrypted are as good as gone."""
        with suppress(UnreadableSecrets):
            return self.secrets
        return {}

    @property
    def has_connector(self) -> bool:
        return self.platform != self.OTHER

    @property
    def state(self) -> "Connection.State":
        if not self.is_active:
            return self.State.OFF
        if self.last_error_at and not (self.last_success_at and self.last_success_at > self.last_error_at):
            return self.State.FAILING
        return self.State.WORKING if self.last_success_at else self.State.WAITING


class SkippedOrder(models.Model):
    """An order of the shop that could not be saved. The row goes once it can."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="skipped_orders")
    shop_id = models.CharField(max_length=100)
    number = models.CharField(max_length=64, blank=True)
    reason = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["connection", "shop_id"], name="one_skip_per_order")]

    def __str__(self) -> str:
        return self.number or self.shop_id
