"""What agents have at hand: saved replies, and who is looking at what."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class SavedReply(models.Model):
    MAX_COUNT = 200
    MAX_CHARACTERS = 3000  # Below a message's limit, which leaves room for names and a word of one's own.

    title = models.CharField(_("title"), max_length=80, unique=True, help_text=_("Only staff see it."))
    text_en = models.TextField(_("text in English"), blank=True)
    text_fr = models.TextField(_("text in French"), blank=True)

    class Meta:
        verbose_name = _("saved reply")
        verbose_name_plural = _("saved replies")
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def language_for(self, wanted: str) -> str:
        """The other one, if it was not written in that."""
        return "fr" if self.text_fr and (wanted.startswith("fr") or not self.text_en) else "en"

    def text_in(self, language: str) -> str:
        return self.text_fr if self.language_for(language) == "fr" else self.text_en


class Presence(models.Model):
    """A member of staff has a conversation or a request open. Their page renews the row, or it lapses."""

    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    subject_id = models.UUIDField()
    renewed_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["subject_id", "staff"], name="one_presence_per_page")]

    def __str__(self) -> str:
        return f"{self.staff_id} · {self.subject_id}"
