"""Tells staff when search runs on keywords alone, and why."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.knowledge import embedders
from assistant.knowledge.help import vectors
from assistant.language.embedding import LocalEmbedder
from assistant.plumbing import jobs


def search_status() -> str:
    """Blank if all is well."""
    embedder = embedders.configured()
    if not embedder:
        return _("COMPTOIR_EMBEDDER is off, so the assistant goes by keywords alone.")
    waiting, job = vectors.without_vectors(embedder).count(), jobs.find(vectors.EMBED, "")
    failure = job.last_error if job else ""
    if isinstance(embedder, LocalEmbedder) and (embedder.failure or not embedder.is_downloaded):
        failure = failure or embedder.failure
        if not failure and (embedder.is_downloading or waiting):
            message = _("The sentence model is being downloaded (%(percent)s%%). Keywords serve meanwhile.")
            return message % {"percent": embedder.percent_downloaded}
    if failure:
        return _("The embedder is unavailable, so keywords serve alone. %(cause)s") % {"cause": failure}
    message = ngettext(
        "%(count)s passage is being indexed. Keywords serve meanwhile.",
        "%(count)s passages are being indexed. Keywords serve meanwhile.",
        waiting,
    )
    return message % {"count": waiting} if waiting else ""
