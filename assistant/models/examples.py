from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Example(models.Model):
    """A message, and the intent that the shop wants the guided model to read in it."""

    MAX_CHARACTERS = 500
    MAX_COUNT = 500  # Each message is compared with them all.

    class Intent(models.TextChoices):
        QUESTION = "question", _("A question for the help pages")
        RETURN = "return", _("Return an item")
        ORDER_STATUS = "order_status", _("Track an order")
        REFUND_STATUS = "refund_status", _("Check on a refund")
        CANCEL_ORDER = "cancel_order", _("Cancel an order")
        HUMAN = "human", _("Talk to a person")
        SMALLTALK = "smalltalk", _("Small talk")
        OTHER = "other", _("Off topic")
        UNSURE = "unsure", _("Unclear: offer choices")

    text = models.CharField(_("message"), max_length=MAX_CHARACTERS, unique=True)
    intent = models.CharField(_("intent"), max_length=20, choices=Intent)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["-id"]
        verbose_name = _("example message")
        verbose_name_plural = _("example messages")

    def __str__(self) -> str:
        return self.text

    @classmethod
    def intents(cls) -> dict[str, str]:
        """The intent of each text, the newest first."""
        return dict(cls.objects.values_list("text", "intent"))
