"""Running totals for a day, so that a cap costs one row to check however long the log is."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant.models.log import Entry


class Spending(models.Model):
    """A day's calls to one model, or for one customer, all guests, or the guests of one network."""

    day = models.DateField()
    scope = models.CharField(max_length=255)  # "model:NAME", "customer:ID", "guests" or "guests:NETWORK".
    calls = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    fallbacks = models.PositiveIntegerField(default=0)  # Replies given in place of the main model.
    input_tokens = models.PositiveBigIntegerField(default=0)
    cached_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    cost_micros = models.PositiveBigIntegerField(default=0)  # Millionths of the prices' currency.
    last_failure = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+", db_index=False)
    is_key_rejected = models.BooleanField(default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("model")
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["scope", "day"], name="one_spending_per_day")]

    def __str__(self) -> str:
        return f"{self.scope} {self.day}"

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class AutomaticVouchers(models.Model):
    """A day's vouchers that no person approved."""

    day = models.DateField(primary_key=True)
    count = models.PositiveIntegerField(default=0)
    cents = models.JSONField(default=dict)  # By currency.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.day)
