from django.db import models
from django.utils.translation import gettext_lazy as _


class Connection(models.Model):
    """A live link with a shop. It shares its source with that shop's files, so no order comes in twice."""

    source = models.CharField(_("source"), max_length=64, unique=True)
    is_active = models.BooleanField(_("active"), default=True)

    class Meta:
        verbose_name = _("connection")
        verbose_name_plural = _("connections")

    def __str__(self) -> str:
        return self.source
