from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from orders.models import Postage, Remedy
from orders.rules.eligibility import LEGAL_GUARANTEE_MONTHS, LEGAL_WITHDRAWAL_DAYS, Windows
from orders.rules.outlook import USUAL_DAYS_TO_DELIVER, USUAL_DAYS_TO_SHIP, DeliveryTerms
from orders.rules.settlement import LEGAL_SENDING_DAYS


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


class Autonomy(models.TextChoices):
    NORMAL = "normal", _("Normal: vouchers within the rules are issued at once")
    STAFF_APPROVE = "staff_approve", _("Staff approve every request")
    PAUSED = "paused", _("Paused: every request and every conversation goes to staff")


class Exclusion(models.TextChoices):
    """The law's grounds for giving no right to a change of mind."""

    PERSONALISED = "personalised", _("Personalised or made to order")
    PERISHABLE = "perishable", _("Perishable")
    SEALED = "sealed", _("Not returnable once unsealed (hygiene, software)")
    OTHER = "other", _("Another exception in the law")


def _default_thresholds() -> dict[str, int]:
    return {"EUR": 200_00}


class Rules(models.Model):
    """The shop's business rules. A change adds a row, so a decision can name the version it followed."""

    WORDING = ("tone", "instructions", "examples", "tool_descriptions")

    autonomy = models.CharField(_("mode"), max_length=16, choices=Autonomy, default=Autonomy.NORMAL)
    shop_name = models.CharField(_("shop name"), max_length=100, blank=True)
    currency = models.CharField(_("main currency"), max_length=3, default="EUR")
    thresholds = models.JSONField(default=_default_thresholds)  # Cents, by currency.
    threshold_days = models.PositiveIntegerField(
        _("days counted towards the threshold"),
        default=30,
        validators=[MaxValueValidator(3650)],
        help_text=_("Vouchers from this many days are added up. With 0, only those of the same order are."),
    )
    supervisor_above_cents = models.PositiveBigIntegerField(null=True)  # Both in the main currency.
    photo_above_cents = models.PositiveBigIntegerField(null=True)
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
    days_to_ship = models.PositiveIntegerField(
        _("working days to ship"),
        default=USUAL_DAYS_TO_SHIP,
        validators=[MaxValueValidator(250)],
        help_text=_("From the order, at most. Weekends and the country's public holidays do not count."),
    )
    days_to_deliver = models.PositiveIntegerField(
        _("working days to deliver"),
        default=USUAL_DAYS_TO_DELIVER,
        validators=[MaxValueValidator(250)],
        help_text=_(
            "From shipping, at most. Customers are given the date as an estimate. After it, a parcel is late."
        ),
    )
    excluded_products = models.JSONField(default=dict)  # Patterns, by ground.
    tool_permissions = models.JSONField(default=dict)

    return_address = models.TextField(
        _("return address"), max_length=500, blank=True, help_text=_("Printed on each voucher.")
    )
    return_instructions_en = models.TextField(
        _("return instructions in English"),
        max_length=2000,
        blank=True,
        help_text=_("Printed on each voucher that needs a parcel: the carrier, and where to drop it."),
    )
    return_instructions_fr = models.TextField(_("return instructions in French"), max_length=2000, blank=True)
    sending_days = models.PositiveIntegerField(
        _("days to send the goods back"),
        default=30,
        validators=[MinValueValidator(LEGAL_SENDING_DAYS), MaxValueValidator(3650)],
        help_text=_("The law gives 14 at least. A voucher with no parcel expires 14 days after this."),
    )
    keep_under_cents = models.PositiveBigIntegerField(default=0)  # For a unit, in the main currency.
    postage = models.CharField(
        _("who pays the postage after a change of mind"),
        max_length=8,
        choices=Postage,
        default=Postage.CUSTOMER,
        blank=True,
        help_text=_("As your terms of sale say. For a fault, the law has the shop pay."),
    )
    label_link = models.CharField(
        _("link for return labels"),
        max_length=300,
        blank=True,
        help_text=_("Optional. Where customers get a label. It may hold {order_number} and {voucher_code}."),
    )
    # For a change of mind, in the main currency.
    refund_fee_cents = models.PositiveBigIntegerField(default=0)
    replacement_fee_cents = models.PositiveBigIntegerField(default=0)
    store_credit_fee_cents = models.PositiveBigIntegerField(default=0)

    allowed_origins = models.JSONField(default=list)  # The sites that may show the widget.
    colour = models.CharField(_("colour"), max_length=7, blank=True)  # As #rrggbb.
    welcomes_guests = models.BooleanField(
        _("guests can chat"),
        default=True,
        help_text=_("Without it, only customers who are signed in on your site can."),
    )

    requires_two_factor = models.BooleanField(
        _("require two-factor login"),
        default=False,
        help_text=_("Staff who do not have it, you included, must set it up before they do anything else."),
    )

    opening_hours = models.JSONField(default=dict)
    closed_days = models.JSONField(default=list)
    reply_within_hours = models.PositiveIntegerField(
        _("opening hours to a reply or a decision"),
        default=8,
        validators=[MinValueValidator(1), MaxValueValidator(200)],
    )
    team_email = models.EmailField(_("the team's e-mail address"), blank=True)
    notice_en = models.TextField(_("notice in English"), max_length=500, blank=True)
    notice_fr = models.TextField(_("notice in French"), max_length=500, blank=True)
    notice_until = models.DateField(_("last day of the notice"), null=True, blank=True)

    daily_voucher_count = models.PositiveIntegerField(
        _("vouchers a day without a person"), default=500, help_text=_("Further ones wait for staff.")
    )
    daily_voucher_cents = models.PositiveBigIntegerField(default=10_000_00)  # In the main currency.
    tokens_per_turn = models.PositiveBigIntegerField(_("tokens for one turn"), default=200_000)
    tokens_per_customer = models.PositiveBigIntegerField(
        _("tokens a day for one customer"), default=10_000_000
    )
    tokens_for_guests = models.PositiveBigIntegerField(
        _("tokens a day for all guests together"), default=30_000_000
    )
    tokens_per_day = models.PositiveBigIntegerField(_("tokens a day for the shop"), default=100_000_000)
    cost_per_day = models.PositiveIntegerField(
        _("model cost a day"),
        null=True,
        blank=True,
        help_text=_("In the currency of COMPTOIR_MODEL_PRICES. Leave it empty for no cap."),
    )

    # Retention, in days. None keeps for ever.
    keep_conversations_days = models.PositiveIntegerField(null=True, blank=True)
    keep_guests_days = models.PositiveIntegerField(null=True, blank=True)
    keep_files_days = models.PositiveIntegerField(null=True, blank=True)
    keep_notes_days = models.PositiveIntegerField(null=True, blank=True)
    keep_mails_days = models.PositiveIntegerField(null=True, blank=True)
    keep_customers_days = models.PositiveIntegerField(null=True, blank=True)

    tone = models.TextField(
        _("tone"), max_length=1000, blank=True, help_text=_("How the assistant should sound.")
    )
    instructions = models.TextField(
        _("the shop's rules"),
        max_length=10_000,
        blank=True,
        help_text=_("What it should know and do. It may give customers the links and codes written here."),
    )
    examples = models.TextField(
        _("example exchanges"),
        max_length=10_000,
        blank=True,
        help_text=_("A few customer messages, each with the reply that you would like."),
    )
    tool_descriptions = models.JSONField(default=dict)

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
        return cls.objects.raw("SELECT * FROM assistant_rules ORDER BY id DESC LIMIT 1")[0]

    @property
    def windows(self) -> Windows:
        return Windows(self.withdrawal_days, self.guarantee_months, self.country)

    def fees_in(self, currency: str) -> dict[str, int]:
        """By remedy. With no exchange rate, an order in another currency bears none."""
        fees = {remedy: getattr(self, f"{remedy}_fee_cents") for remedy in Remedy.values}
        return fees if currency == self.currency else {}

    @property
    def delivery_terms(self) -> DeliveryTerms:
        return DeliveryTerms(self.days_to_ship, self.days_to_deliver, self.country)

    def return_instructions(self, language: str) -> str:
        english, french = self.return_instructions_en, self.return_instructions_fr
        return (french or english) if language.startswith("fr") else (english or french)


class YourSite(Rules):
    """The same rows, so that the widget has a page of its own in the admin."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("On your site")
        default_permissions = ()


class Wording(Rules):
    """The same rows, so that the prompt has a page of its own in the admin."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("prompt")
        default_permissions = ()
