"""Tells a process when what it has worked out from the index is out of date."""

from collections.abc import Hashable

from django.db.models import Count, Max

from assistant.models import Article

HELP_CHAIN = "help"  # Every writer locks it, so `indexed_at` grows in the order of commits.


def index_stamp() -> Hashable:
    return tuple(Article.objects.aggregate(Count("pk"), Max("indexed_at")).values())
