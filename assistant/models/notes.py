from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant.models.log import Entry
from orders.models import Customer


class Note(models.Model):
    """Something remembered about a customer. Its text is the payload of its latest version."""

    customer = models.ForeignKey(Customer, models.PROTECT, related_name="notes")
    source = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+", db_index=False)
    version = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        verbose_name = _("note")
        verbose_name_plural = _("notes")
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return self.version.text if self.version else ""


class MemoryOptOut(models.Model):
    """There while a customer has memory turned off."""

    customer = models.OneToOneField(Customer, models.PROTECT, primary_key=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.customer_id)
