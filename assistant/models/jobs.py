from django.db import models


class Job(models.Model):
    """Background work that must happen at least once. The row goes when the work is done."""

    kind = models.CharField(max_length=64)  # Its first part is its queue, as in "mail.send".
    subject = models.CharField(max_length=64)  # The id of the row to work on.
    due_at = models.DateTimeField(null=True, db_index=True)  # None once it has been given up.
    times_asked = models.PositiveIntegerField(default=1)
    attempts = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)
    lease_token = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
