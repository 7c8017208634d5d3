"""What an outside application shows at `/mcp`. It speaks for one member of staff, or for one customer."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from orders.actors import Actor
from orders.models import Customer


class AccessToken(models.Model):
    """Never deleted, since the audit log names it."""

    class State(models.TextChoices):
        ACTIVE = "active", pgettext_lazy("token", "Active")
        SUSPENDED = "suspended", pgettext_lazy("token", "Account disabled")
        EXPIRED = "expired", pgettext_lazy("token", "Expired")
        REVOKED = "revoked", pgettext_lazy("token", "Revoked")

    name = models.CharField(_("name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    customer = models.ForeignKey(Customer, models.PROTECT, null=True, related_name="+")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(pgettext_lazy("token", "expires"), null=True)
    last_used_at = models.DateTimeField(_("last used"), null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("MCP token")
        verbose_name_plural = _("MCP tokens")
        default_permissions = ["add", "view"]
        permissions = [("revoke_accesstoken", "Can revoke anyone's MCP token")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(staff=None, customer__isnull=False)
                | models.Q(staff__isnull=False, customer=None),
                name="one_holder_per_token",
            ),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(revoked_at=None), name="one_token_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def state(self) -> "AccessToken.State":
        if self.revoked_at:
            return self.State.REVOKED
        if self.expires_at and self.expires_at <= timezone.now():
            return self.State.EXPIRED
        if self.staff and not (self.staff.is_active and self.staff.is_staff):
            return self.State.SUSPENDED
        return self.State.ACTIVE

    @property
    def actor(self) -> Actor:
        return self.customer.actor if self.customer else Actor("staff", self.staff_id)
