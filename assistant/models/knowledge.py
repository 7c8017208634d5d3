"""The shop's help articles. All else here is derived from them, or from the log, and can be made again."""

from typing import Any

import numpy as np
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assistant.language.embedding import Vectors
from assistant.models.log import Payload


class Article(models.Model):
    key = models.CharField(_("id"), max_length=200)  # The shop's own, by which an import finds it again.
    language = models.CharField(_("language"), max_length=2, choices=settings.LANGUAGES)
    slug = models.SlugField(max_length=100, unique=True)
    # True of one written in the admin: its slug and id keep no word that staff take out of its title.
    is_named_by_title = models.BooleanField(default=False, db_default=False)
    title = models.CharField(_("title"), max_length=300)
    body = models.TextField(_("text"))  # Markdown.
    is_published = models.BooleanField(_("published"), default=True)
    is_edited = models.BooleanField(default=False)  # In the admin, so an import leaves it as it is.
    file_ending = models.CharField(max_length=16, blank=True)  # Of the file that it last came from, if known.
    changed_at = models.DateTimeField(_("updated"))
    indexed_at = models.DateTimeField()  # When its passages or their vectors last changed.

    class Meta:
        verbose_name = _("help article")
        verbose_name_plural = _("help articles")
        constraints = [models.UniqueConstraint(fields=["key", "language"], name="one_article_per_key")]
        indexes = [models.Index(fields=["changed_at", "indexed_at"], name="help_stamps")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("chat:article", args=[self.slug])


class Passage(models.Model):
    """What stands under one heading of a published article, or a part of that if it is long."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="passages")
    heading = models.TextField()
    anchor = models.TextField()
    text = models.TextField()
    terms = models.TextField()  # Stems and codes. Each database has a full-text index on this column.

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.article.title} › {self.heading}" if self.heading else self.article.title

    def get_absolute_url(self) -> str:
        return self.article.get_absolute_url() + (f"#{self.anchor}" if self.anchor else "")


class Link(models.Model):
    """An edge of the graph, from a passage to what it names."""

    class Kind(models.TextChoices):
        PRODUCT = "product"
        CARRIER = "carrier"
        TOPIC = "topic"
        ARTICLE = "article"

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.CharField(max_length=200, db_index=True)
    mentions = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}"


class VectorField(models.Field):
    """pgvector's type on PostgreSQL, and bytes on SQLite."""

    def db_type(self, connection: Any) -> str:
        return "vector" if connection.vendor == "postgresql" else "blob"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str | bytes | None:
        if value is None:
            return None
        vector = np.asarray(value, dtype="<f4")
        return f"[{','.join(map(str, vector))}]" if connection.vendor == "postgresql" else vector.tobytes()

    def from_db_value(self, value: str | bytes | None, *_: Any) -> Vectors | None:
        if isinstance(value, str):
            return np.fromstring(value[1:-1], dtype=np.float32, sep=",")
        return None if value is None else np.frombuffer(value, dtype="<f4")


class Embedding(models.Model):
    class Kind(models.TextChoices):
        HEADING = "heading"
        TEXT = "text"
        ON_TOPIC = "on_topic"  # These two belong to no passage: they are the yardstick's examples.
        OFF_TOPIC = "off_topic"

    space = models.CharField(max_length=24)  # The embedder and its size. Never mixed.
    passage = models.ForeignKey(Passage, models.CASCADE, null=True, related_name="embeddings")
    kind = models.CharField(max_length=16, choices=Kind)
    vector = VectorField()
    tokens = models.BinaryField(null=True)  # Of a text, by the local model.

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["space", "passage"], name="help_vectors")]

    def __str__(self) -> str:
        return f"{self.kind} in {self.space}"


class Gap(models.Model):
    """A question that the help did not answer. It is erased with its words: a search's, or a message's."""

    call = models.OneToOneField(Payload, models.CASCADE, related_name="+", db_constraint=False)
    space = models.CharField(max_length=24, blank=True)
    vector = VectorField(null=True)

    class Meta:
        verbose_name = _("unanswered question")
        verbose_name_plural = _("unanswered questions")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.call_id)
