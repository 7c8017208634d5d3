"""Gives each passage its vectors, in the background. Those of two embedders are never compared."""

import hashlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import audit
from assistant.knowledge import embedders
from assistant.knowledge.help import nearest, yardstick
from assistant.knowledge.help.splitting import pieces
from assistant.knowledge.help.stamps import HELP_CHAIN
from assistant.language.embedding import Embedder, EmbedderUnavailable
from assistant.models import Article, Embedding, Passage
from assistant.plumbing import jobs
from orders.sql import release_connection

EMBED = "indexing.embed"
BATCH_PASSAGES = 32
WINDOW_CHARACTERS = 420  # With its heading, about all that the local model reads.


def space_of(embedder: Embedder, dimensions: int | str = "") -> str:
    """The name of an embedder's vector space. With no size, the prefix of all its spaces."""
    return f"{hashlib.sha256(embedder.name.encode()).hexdigest()[:12]}_{dimensions}"


def without_vectors(embedder: Embedder) -> QuerySet[Passage]:
    own = Embedding.objects.filter(passage=OuterRef("pk"), space__startswith=space_of(embedder))
    return Passage.objects.filter(~Exists(own))


def ask_for_vectors() -> None:
    if embedders.configured():
        jobs.enqueue(EMBED, "")


def ask_unless_asked() -> None:
    job = jobs.find(EMBED, "")
    if not (job and job.due_at):
        ask_for_vectors()


@jobs.chore
def catch_up() -> None:
    """Queue what lacks a vector or an index, after a change of embedder or database, or a long failure."""
    if not (embedder := embedders.configured()):
        return
    if without_vectors(embedder).exists():
        ask_unless_asked()
    if nearest.lacks_an_index(_spaces()):
        with transaction.atomic():
            audit.lock_chain(HELP_CHAIN)
            nearest.keep_indexes(_spaces())


def move_to(space: str) -> None:
    """Drop the old vectors of a server that now gives another size under the same model name."""
    same_name = Embedding.objects.filter(space__startswith=space.rstrip("0123456789"))
    if same_name.exclude(space=space).exists():
        same_name.exclude(space=space).delete()
    catch_up()


@jobs.job(EMBED)
def _embed(_subject: str) -> None:
    try:
        _embed_all()
    except EmbedderUnavailable as error:
        raise jobs.TryAgain(str(error)) from None


def embed_now() -> str:
    """Embed what is missing and wait, as a command does. Gives a warning if the embedder is down."""
    try:
        _embed_all()
    except EmbedderUnavailable as error:
        return _("The embedder is unavailable, so keywords serve alone. %(cause)s") % {"cause": error}
    return ""


def _embed_all() -> None:
    """In one pass, whatever another process deletes meanwhile. Raises `EmbedderUnavailable`."""
    if not (embedder := embedders.configured()):
        return
    release_connection()
    embedder.wait()
    embedder.embed(["?"])  # So that a failure shows, even with nothing to embed.
    waiting, last = without_vectors(embedder).select_related("article").defer("article__body"), 0
    while batch := list(waiting.filter(pk__gt=last)[:BATCH_PASSAGES]):
        last = batch[-1].pk
        wanted: list[tuple[int | None, str, str]] = [
            (passage.pk, kind, text) for passage in batch for kind, text in _texts(passage)
        ]
        if not _examples(embedder).exists():
            wanted += [(None, kind, text) for kind, text in yardstick.examples()]
        release_connection()
        found = embedder.encode([text for _passage, _kind, text in wanted])
        space, rows = space_of(embedder, len(found[0].vector)), []
        for (passage_id, kind, _text), (vector, tokens) in zip(wanted, found, strict=True):
            kept = tokens.to_bytes() if tokens and kind == Embedding.Kind.TEXT else None
            rows.append(Embedding(space=space, passage_id=passage_id, kind=kind, vector=vector, tokens=kept))
        _store(embedder, rows, space)


def _spaces() -> list[str]:
    """The latest to be begun comes first. Each has the yardstick's examples."""
    begun = Embedding.objects.filter(passage=None).values_list("space").annotate(last=Max("pk"))
    return [space for space, _last in begun.order_by("-last")]


def _texts(passage: Passage) -> Iterator[tuple[str, str]]:
    yield Embedding.Kind.HEADING, str(passage)
    for window in pieces(passage.text, WINDOW_CHARACTERS):
        yield Embedding.Kind.TEXT, f"{passage}. {window}"


def _examples(embedder: Embedder) -> QuerySet[Embedding]:
    return Embedding.objects.filter(passage=None, space__startswith=space_of(embedder))


@transaction.atomic
def _store(embedder: Embedder, rows: list[Embedding], space: str) -> None:
    audit.lock_chain(HELP_CHAIN)
    if space not in _spaces():
        # One other stays, or two processes with different settings would undo each other's work for ever.
        kept = [space, *_spaces()[:1]]
        Embedding.objects.exclude(space__in=kept).delete()
        nearest.keep_indexes(kept)
    # Meanwhile an article may have changed, or another process may have done the same work.
    waiting = without_vectors(embedder).filter(pk__in={row.passage_id for row in rows})
    wanted: set[int | None] = set(waiting.values_list("pk", flat=True))
    Article.objects.filter(passages__in=wanted).update(indexed_at=timezone.now())
    if not _examples(embedder).exists():
        wanted.add(None)
    Embedding.objects.bulk_create(row for row in rows if row.passage_id in wanted)
