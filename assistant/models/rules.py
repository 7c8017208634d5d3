from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from orders.rules.eligibility import LEGAL_GUARANTEE_MONTHS, LEGAL_WITHDRAWAL_DAYS, Windows


class Permission(models.TextChoices):
    """What a tool call needs before it runs, from the loosest to the strictest."""

    READ = "read", _("Runs at once (reads only)")
    WRITE = "write", _("Runs at once")
    CONFIRM = "confirm", _("The customer confirms")
    APPROVE = "approve", _("The customer confirms, then staff approve")
    OFF = "off", _("Off")

    @property
    def strictness(self) -> int:
        return list(Permission).index(self)


def _default_thresholds() -> dict[str, int]:
    return {"EUR": 200_00}


class Rules(models.Model):
    """The shop's business rules. A change adds a row, so a decision can name the version it followed."""

    shop_name = models.CharField(_("shop name"), max_length=100, blank=True)
    currency = models.CharField(_("main currency"), max_length=3, default="EUR")
    thresholds = models.JSONField(default=_default_thresholds)  # Cents, by currency.
    threshold_days = models.PositiveIntegerField(
        _("days counted towards the threshold"),
        default=30,
        validators=[MaxValueValidator(3650)],
        help_text=_("Vouchers from this many days are added up. With 0, only those of the same order are."),
    )
    withdrawal_days = models.PositiveIntegerField(
        _("days for a change of mind"),
        default=LEGAL_WITHDRAWAL_DAYS,
        validators=[MinValueValidator(LEGAL_WITHDRAWAL_DAYS), MaxValueValidator(3650)],
    )
    guarantee_months = models.PositiveIntegerField(
        _("months for a fault"),
        default=LEGAL_GUARANTEE_MONTHS,
        validators=[MinValueValidator(LEGAL_GUARANTEE_MONTHS), MaxValueValidator(600)],
    )
    country = models.CharField(
        _("country"),
        max_length=2,
        default="FR",
        help_text=_("A two-letter code. Its public holidays extend the deadline for a change of mind."),
    )
    tool_permissions = models.JSONField(default=dict)
    changed_at = models.DateTimeField(_("changed"), default=timezone.now)
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", verbose_name=_("changed by")
    )

    class Meta:
        verbose_name = _("settings")
        verbose_name_plural = _("settings")
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return gettext("Version %(number)s") % {"number": self.pk}

    @classmethod
    def current(cls) -> "Rules":
        return cls.objects.latest("id")

    @property
    def windows(self) -> Windows:
        return Windows(self.withdrawal_days, self.guarantee_months, self.country)
