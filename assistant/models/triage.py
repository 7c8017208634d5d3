"""How staff sort conversations: what each is about, why it comes first, and their own tags."""

from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Topic(models.TextChoices):
    DELIVERY = "delivery", pgettext_lazy("topic", "Delivery")
    CANCELLATION = "cancellation", pgettext_lazy("topic", "Cancellation")
    ADDRESS = "address", pgettext_lazy("topic", "Address change")
    ORDER_CHANGE = "order_change", pgettext_lazy("topic", "Order change")
    FAULT = "fault", pgettext_lazy("topic", "Damaged or wrong item")
    RETURN = "return", pgettext_lazy("topic", "Return")
    EXCHANGE = "exchange", pgettext_lazy("topic", "Exchange")
    REFUND = "refund", pgettext_lazy("topic", "Refund")
    PRODUCT = "product", pgettext_lazy("topic", "Product or stock")
    PAYMENT = "payment", pgettext_lazy("topic", "Payment or invoice")
    DISCOUNT = "discount", pgettext_lazy("topic", "Discount")
    ACCOUNT = "account", pgettext_lazy("topic", "Account or personal data")
    QUESTION = "question", pgettext_lazy("topic", "Question on the shop")
    OTHER = "other", pgettext_lazy("topic", "Other")


class Urgency(models.TextChoices):
    BEFORE_SHIPPING = "before_shipping", pgettext_lazy("urgency", "Before it ships")
    COMPLAINT = "complaint", pgettext_lazy("urgency", "Threat of complaint")
    RAISED = "raised", pgettext_lazy("urgency", "Marked by staff")


class Tag(models.Model):
    MAX_COUNT = 200
    MAX_CHARACTERS = 40
    MOST_ON_A_CONVERSATION = 10

    name = models.CharField(_("name"), max_length=MAX_CHARACTERS)

    class Meta:
        verbose_name = _("tag")
        verbose_name_plural = _("tags")
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint(Lower("name"), name="one_tag_per_name")]

    def __str__(self) -> str:
        return self.name
