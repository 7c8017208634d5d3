from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Upload(models.Model):
    """A file of orders or of products, sent in the admin. Its name and counts outlast its contents."""

    class State(models.TextChoices):
        CHECKING = "checking", pgettext_lazy("upload", "Being read")
        READY = "ready", pgettext_lazy("upload", "Not imported yet")
        IMPORTING = "importing", pgettext_lazy("upload", "Being imported")
        IMPORTED = "imported", pgettext_lazy("upload", "Imported")
        FAILED = "failed", pgettext_lazy("upload", "Failed")
        DISCARDED = "discarded", pgettext_lazy("upload", "Discarded")

    file_name = models.CharField(_("file"), max_length=255)
    size_bytes = models.PositiveBigIntegerField()
    uploaded_at = models.DateTimeField(_("uploaded"), default=timezone.now)
    # Who last acted on it: they answer for the import, and its messages are in their language.
    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=8)
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.CHECKING)
    source = models.CharField(_("source"), max_length=64)
    options = models.JSONField(default=dict)  # What staff said of the file.
    findings = models.JSONField(default=dict)  # They quote the file, so they are deleted too.
    holds_products = models.BooleanField(default=False, db_default=False)  # As its header shows.
    # In a file of products, these two count the products and their variants.
    orders = models.PositiveIntegerField(default=0)
    lines = models.PositiveIntegerField(default=0)
    skipped_rows = models.PositiveIntegerField(default=0)
    rows = models.PositiveIntegerField(default=0)  # As the preview counted them.
    rows_done = models.PositiveIntegerField(default=0)
    failure = models.TextField(blank=True)

    class Meta:
        verbose_name = _("order import")
        verbose_name_plural = _("order imports")
        default_permissions = ["add"]

    def __str__(self) -> str:
        return self.file_name

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)

    @property
    def can_be_imported(self) -> bool:
        return self.state == self.State.READY and self.orders > 0


class UploadChunk(models.Model):
    """A compressed piece of a file. It is in the database, since a worker may be on another machine."""

    class Kind(models.TextChoices):
        ORDERS = "orders"
        SKIPPED_ROWS = "skipped_rows"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["upload", "kind", "number"], name="one_chunk_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"
