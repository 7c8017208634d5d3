from django.db import models


class AuditKey(models.Model):
    """The one row by which a process knows the log's key, whatever has been done to the log itself."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    fingerprint = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.fingerprint
