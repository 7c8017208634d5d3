"""Tells a process when what it has worked out from the help is out of date."""

from collections.abc import Hashable
from typing import NamedTuple

from django.db.models import Count, Max

from assistant.models import Article

HELP_CHAIN = "help"  # Every writer locks it, so an article's times grow in the order of commits.


class Stamps(NamedTuple):
    text: Hashable
    vectors: Hashable


def stamps() -> Stamps:
    count, changed, indexed = Article.objects.aggregate(
        Count("pk"), Max("changed_at"), Max("indexed_at")
    ).values()
    return Stamps((count, changed), (count, indexed))
