"""What a member of staff shows after their password: an authenticator app's code, or a recovery code."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class SecondFactor(models.Model):
    """The row outlives its key, so that a session from before a change never becomes good again."""

    staff = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="second_factor"
    )
    encrypted_key = models.TextField(default="")  # Empty while it is off.
    epoch = models.PositiveIntegerField(default=0)  # A new key or a deactivation ends sessions by it.
    last_step = models.BigIntegerField(default=0)  # The half-minute of the last code that was accepted.
    turned_on_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = verbose_name_plural = _("two-factor login")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.staff)

    @classmethod
    def of(cls, staff: User) -> "SecondFactor":
        """As it was when first read for this `staff`, so that one request sees one state."""
        return getattr(staff, "second_factor", None) or cls(staff_id=staff.pk)

    @property
    def is_on(self) -> bool:
        return bool(self.encrypted_key)


class RecoveryCode(models.Model):
    """Deleted when it is used."""

    factor = models.ForeignKey(SecondFactor, models.CASCADE, related_name="recovery_codes")
    digest = models.CharField(max_length=64)

    class Meta:
        verbose_name = _("recovery code")
        verbose_name_plural = _("recovery codes")
        default_permissions = ()

    def __str__(self) -> str:
        return gettext("recovery code")
