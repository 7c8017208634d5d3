from django.db import models


class PromptVersion(models.Model):
    """A system prompt and its tools, stored once, under the digest that each model call records."""

    digest = models.CharField(primary_key=True, max_length=64)
    system = models.TextField()
    tools = models.TextField()  # JSON as text, since PostgreSQL would reorder the keys.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest[:12]
