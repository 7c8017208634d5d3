"""The shop's catalogue. An order's line finds its variant by the shop's id, or by SKU."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Product(models.Model):
    source = models.CharField(_("source"), max_length=64)
    key = models.CharField(max_length=255)  # A file's `product_id`, or the shop's own id.
    title = models.CharField(_("title"), max_length=500)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_product_per_key")]

    def __str__(self) -> str:
        return self.title


class Variant(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    shop_id = models.CharField(max_length=100, blank=True)
    sku = models.CharField(_("SKU"), max_length=100, db_index=True)
    options = models.CharField(_("options"), max_length=500, blank=True)  # As "Size: M; Colour: Blue".
    price_cents = models.PositiveBigIntegerField()
    currency = models.CharField(_("currency"), max_length=3)
    stock = models.PositiveIntegerField(_("stock"), null=True)  # None if it is not known.
    url = models.CharField(max_length=2000, blank=True)
    checked_at = models.DateTimeField(_("data as of"), default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.sku
