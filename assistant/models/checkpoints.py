from django.db import models


class Checkpoint(models.Model):
    """The heads of the chains that grew since the last checkpoint, sealed together with that one's seal."""

    number = models.PositiveIntegerField(primary_key=True)
    at = models.DateTimeField()
    heads = models.JSONField()  # [length, seal], by chain.
    seal = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.number)
