"""What a shop has said of its own files and words, kept so that it need not say it again."""

from django.db import models


class ColumnMapping(models.Model):
    """How to read the tables that have exactly these headers."""

    source = models.CharField(max_length=64)
    headers_digest = models.CharField(max_length=64)
    columns = models.JSONField()  # Our column, by the header's place from 0. Blank ignores it.

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["source", "headers_digest"], name="one_mapping_per_header_row")
        ]

    def __str__(self) -> str:
        return self.source


class StatusMapping(models.Model):
    """What a shop's own statuses mean, in its files and through its connection alike."""

    source = models.CharField(max_length=64, unique=True)
    statuses = models.JSONField()  # Our status, by the shop's word as staff typed it.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.source
