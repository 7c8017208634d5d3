"""All writes to articles. Each earlier text stays in the audit trail."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from assistant import audit
from assistant.knowledge.help import limits, vectors
from assistant.knowledge.help.indexing import index_article
from assistant.knowledge.help.stamps import HELP_CHAIN
from assistant.language import words
from assistant.language.llm.unicode import well_formed
from assistant.models import Article, Entry, Event
from orders.actors import Actor
from orders.characters import storable_document

_WORD_BREAKS = re.compile("[\u00ad\u200b]")  # Unseen, but search would take them for the end of a word.


class BadArticle(Exception):
    """The message is for whoever wrote it."""


class Kept(Exception):
    """An import would have undone what staff, or another file, did. The message says which."""


class Change(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Document:
    """An article as a file or a form gives it."""

    key: str
    title: str
    body: str
    language: str

    def checked(self) -> "Document":
        key, title, body = " ".join(_tidy(self.key).split()), _tidy(self.title), _tidy(self.body)
        title = " ".join(title.split())
        if not title or not words.words(body):
            raise BadArticle(_("It has no text.") if title else _("It has no title."))
        sizes = [
            (_("id"), key, Article._meta.get_field("key").max_length or 0),
            (_("title"), title, Article._meta.get_field("title").max_length or 0),
            (_("text"), body, limits.BODY_CHARACTERS),
        ]
        for name, value, limit in sizes:
            if len(value) > limit:
                message = _("Its %(field)s has more than %(limit)s characters.")
                raise BadArticle(message % {"field": name, "limit": limit})
        return Document(key, title, body, self.language)


@dataclass(frozen=True)
class Origin:
    """The file that a document is imported from."""

    file_ending: str = ""
    states_id: bool = False  # Else the id comes from a name, which two files can share by accident.
    may_replace: bool = False


@transaction.atomic
def import_article(
    document: Document, *, actor: Actor, is_published: bool = True, origin: Origin | None = None
) -> tuple[Article, Change]:
    """Updates the article of the same id and language, or raises `Kept`. An unpublished one stays so."""
    audit.lock_chain(HELP_CHAIN)
    document, origin = document.checked(), origin or Origin()
    article = Article.objects.filter(key=document.key, language=document.language).first() or Article()
    is_published = is_published and article.is_published
    stored = article.title, article.body, article.is_published
    is_same = stored == (document.title, document.body, is_published)
    if not (is_same or origin.may_replace):
        if not article.pk and _was_deleted(document):
            raise Kept(
                _("“%(title)s” was deleted in the admin, so it stays out.") % {"title": document.title}
            )
        if article.is_edited:
            raise Kept(_("“%(title)s” was edited in the admin, so it is kept.") % {"title": article.title})
        if article.file_ending not in ("", origin.file_ending) and not origin.states_id:
            message = _("“%(title)s” came from a %(ending)s file with the same id, so it is kept.")
            raise Kept(message % {"title": article.title, "ending": article.file_ending})
        # Its file's ending is unknown. Plain text has no links or headings, so it may be a poorer copy.
        if article.pk and not article.file_ending and origin.file_ending == ".txt":
            message = _("“%(title)s” may have come from another kind of file, so it is kept.")
            raise Kept(message % {"title": article.title})
    article.is_named_by_title = False  # The next import must find it by this id.
    change = _save(article, document, is_published=is_published, actor=actor)
    Article.objects.filter(pk=article.pk).update(is_edited=False, file_ending=origin.file_ending)
    article.is_edited, article.file_ending = False, origin.file_ending
    return article, change


@transaction.atomic
def save_article(article: Article, document: Document, *, is_published: bool, actor: Actor) -> Change:
    """An edit by hand. Only unpublishing does not count as one, since no import undoes that."""
    audit.lock_chain(HELP_CHAIN)
    stored = Article.objects.filter(pk=article.pk, is_edited=False, **asdict(document.checked()))
    article.is_edited = not (stored.filter(is_published=True) if is_published else stored).exists()
    return _save(article, document, is_published=is_published, actor=actor)


def _save(article: Article, document: Document, *, is_published: bool, actor: Actor) -> Change:
    values = asdict(document.checked()) | {"is_published": is_published}
    change = Change.UPDATED if article.pk else Change.CREATED
    if Article.objects.filter(pk=article.pk, **values).exists():
        return Change.UNCHANGED
    if not article.pk:
        ensure_room()
        article.is_named_by_title = not values["key"]
    if not article.pk or _is_renamed(article, document.title):
        article.slug = _free_slug(document.title if article.is_named_by_title else document.key, article)
    for name, value in values.items():
        setattr(article, name, value)
    article.key = article.slug if article.is_named_by_title else article.key
    article.changed_at = article.indexed_at = timezone.now()
    article.save()
    index_article(article)
    vectors.ask_for_vectors()
    _record(article, Event.ARTICLE_SAVED, actor)
    return change


@transaction.atomic
def delete_article(article: Article, *, actor: Actor) -> None:
    _record(article, Event.ARTICLE_DELETED, actor)
    article.delete()


def ensure_room() -> None:
    if Article.objects.count() >= limits.ARTICLES:
        raise BadArticle(_("The help is full: it holds %(limit)s articles.") % {"limit": limits.ARTICLES})


def _record(article: Article, event: Event, actor: Actor) -> None:
    data = {"article": article.pk, "published": article.is_published}
    content = {"text": article.title, "id": article.key, "language": article.language, "body": article.body}
    audit.record(HELP_CHAIN, event, actor=actor, data=data, content=content)


def _was_deleted(document: Document) -> bool:
    """The id is in the payload, which is stored as text."""
    deletions = Entry.objects.filter(chain=HELP_CHAIN, event=Event.ARTICLE_DELETED)
    named = deletions.filter(payload__text__contains=json.dumps(document.key, ensure_ascii=False))
    contents = (each.content for each in named.select_related("payload"))
    return any(
        (each.get("id"), each.get("language")) == (document.key, document.language) for each in contents
    )


def _is_renamed(article: Article, title: str) -> bool:
    stored = Article.objects.get(pk=article.pk).title  # A form has already put the new one on `article`.
    return article.is_named_by_title and _slug_of(stored) != _slug_of(title)


def _slug_of(name: str) -> str:
    return slugify(re.sub(r"[/.'’]", " ", words.fold(name)))[:80].strip("-_") or "article"


def _free_slug(name: str, article: Article) -> str:
    base, others = _slug_of(name), Article.objects.exclude(pk=article.pk)
    taken = set(others.filter(slug__startswith=base).values_list("slug", flat=True))
    if article.is_named_by_title:  # The slug is its id too.
        taken.update(others.filter(key__startswith=base).values_list("key", flat=True))
    return next(slug for n in count(1) if (slug := base if n == 1 else f"{base}-{n}") not in taken)


def _tidy(text: str) -> str:
    lines = storable_document(re.sub(r"\r\n?|[\v\f]", "\n", well_formed(text)))
    return unicodedata.normalize("NFC", _WORD_BREAKS.sub("", lines)).strip()
