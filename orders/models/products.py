"""The shop's catalogue. `orders.catalogue` finds the variant that an order's line is of."""

from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from orders.rules.keywords import option_pairs

STOCK_LIFE = timedelta(days=3)  # Since a file or the shop last gave it. After that it is unknown.


class Availability(models.TextChoices):
    IN_STOCK = "in_stock", pgettext_lazy("stock", "In stock")
    OUT_OF_STOCK = "out_of_stock", pgettext_lazy("stock", "Out of stock")
    UNKNOWN = "unknown", pgettext_lazy("stock", "Stock to be confirmed")


class Product(models.Model):
    source = models.CharField(_("source"), max_length=64)
    key = models.CharField(max_length=255)  # A file's `product_id`, or the shop's own id.
    title = models.CharField(_("title"), max_length=500)
    tags = models.CharField(_("tags"), max_length=1000, blank=True)  # With its type and brand.
    is_synced = models.BooleanField(default=False)  # A connection read it, so the shop knows its key.

    # For the search, from the variants that are on sale. The prices are in whole units, rounded outwards.
    keywords = models.TextField(blank=True)
    price_floor = models.PositiveBigIntegerField(default=0)
    price_ceiling = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_product_per_key")]

    def __str__(self) -> str:
        return self.title


class Variant(models.Model):
    """One that the shop withdraws stays, off sale, since old orders are still of it."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    shop_id = models.CharField(max_length=100, blank=True, db_index=True)
    shop_sku = models.CharField(max_length=100, blank=True, db_index=True)  # May be blank, or shared.
    sku = models.CharField(
        _("SKU"), max_length=100
    )  # The shop's, or one made up to be unique in the product.
    options = models.CharField(_("options"), max_length=500, blank=True)  # As "Size: M; Colour: Blue".
    price_cents = models.PositiveBigIntegerField()
    currency = models.CharField(_("currency"), max_length=3)
    stock = models.PositiveIntegerField(_("stock"), null=True)  # None if it is not counted, or not known.
    is_unlimited = models.BooleanField(default=False)  # The shop does not count it, and says that it has it.
    is_on_sale = models.BooleanField(_("on sale"), default=True)
    url = models.CharField(max_length=2000, blank=True)
    checked_at = models.DateTimeField(_("data as of"), default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.sku

    @property
    def label(self) -> str:
        """What tells it from the product's other variants, such as "M / Blue". May be blank."""
        return " / ".join(value for _name, value in option_pairs(self.options))

    @property
    def availability(self) -> Availability:
        known = {True: Availability.IN_STOCK, False: Availability.OUT_OF_STOCK, None: Availability.UNKNOWN}
        return known[self.has_in_stock()]

    def has_in_stock(self, quantity: int = 1) -> bool | None:
        """None if it is not known. What can only be back-ordered is not in stock."""
        if not self.is_on_sale:
            return False
        if self.checked_at < timezone.now() - STOCK_LIFE:
            return None
        if self.stock is None:
            return True if self.is_unlimited else None
        return self.stock >= quantity


class Keyword(models.Model):
    """A word that some product has, or once had. It tells a typing mistake from what the shop lacks."""

    token = models.CharField(max_length=64, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.token


class ProductSync(models.Model):
    """How far a connection has got in reading its shop's products, which it does over and over."""

    connection = models.OneToOneField("Connection", models.CASCADE, related_name="product_sync")
    epoch = models.PositiveIntegerField(default=0)  # The connection's, when the pass started.
    cursor = models.JSONField(default=dict)  # Empty between two passes.
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)  # For staff. It says nothing of the orders.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.connection)
