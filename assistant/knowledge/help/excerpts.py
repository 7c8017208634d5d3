"""The text to quote for each passage that a search found: its whole article, if that is short."""

from collections.abc import Sequence
from itertools import groupby

from django.db.models.functions import Length

from assistant.models import Passage

WHOLE_CHARACTERS = 1000
_MOST_MARKUP = 4  # A longer body is not worth reading to see whether its text is short.


def quotations(passages: Sequence[Passage]) -> dict[Passage, str]:
    """An article that is given whole comes once, under the first of its passages."""
    of_short_articles = Passage.objects.alias(size=Length("article__body")).filter(
        article__in={each.article_id for each in passages}, size__lte=_MOST_MARKUP * WHOLE_CHARACTERS
    )
    by_article = groupby(of_short_articles.order_by("article_id", "pk"), lambda each: each.article_id)
    wholes = {article: _joined(list(parts)) for article, parts in by_article}
    quoted: dict[Passage, str] = {}
    for passage in passages:
        whole = wholes.get(passage.article_id, "")
        if not 0 < len(whole) <= WHOLE_CHARACTERS:
            quoted[passage] = passage.text
        elif all(each.article_id != passage.article_id for each in quoted):
            quoted[passage] = whole
    return quoted


def _joined(parts: Sequence[Passage]) -> str:
    if len(parts) == 1:
        return parts[0].text
    return "\n\n".join(
        "\n".join(filter(None, [heading, *(each.text for each in section)]))
        for heading, section in groupby(parts, lambda each: each.heading)
    )
