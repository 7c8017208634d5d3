"""How often a search of the shop's help gives a right article among its first three."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from assistant import Json
from assistant.evaluation.case_files import read_rows
from assistant.evaluation.isolation import EvaluationStopped
from assistant.knowledge.help import limits
from assistant.knowledge.help.graph import Background, Purchase
from assistant.knowledge.help.ranking import Match
from assistant.knowledge.help.search import Findings, search
from assistant.knowledge.help.vectors import embed_now
from assistant.models import Article

_TEXT = {"type": "string", "maxLength": 500}
_PURCHASE = {"type": "object", "properties": {"sku": _TEXT, "title": _TEXT}, "required": ["title"]}
ROW = {
    "type": "object",
    "properties": {
        "query": {"type": "string", "maxLength": 20 * limits.QUERY_CHARACTERS},
        "relevant": {"type": "array", "items": {"type": ["string", "integer"]}},
        "bought": {"type": "array", "items": _PURCHASE, "maxItems": 20},
        "carrier": _TEXT,
    },
    "required": ["query", "relevant"],
}


def evaluate_search(path: Path, *, use_graph: bool) -> tuple[list[Json], Json]:
    """The rows, and their summary. A question with no relevant article is scored apart."""
    rows = read_rows(path, ROW)
    if not Article.objects.filter(is_published=True).exists():
        raise EvaluationStopped(_("There are no help articles. Load some with import_help."))
    warnings = [*filter(None, [embed_now()]), *_unknown_articles(rows)]
    findings = [_search(row, use_graph=use_graph) for row in rows]
    results = [list(dict.fromkeys(passage.article.key for passage in each.passages)) for each in findings]
    pairs = [(set(map(str, row["relevant"])), found) for row, found in zip(rows, results, strict=True)]
    answerable = [(relevant, found) for relevant, found in pairs if relevant]
    sure = [(*pair, each.match == Match.GOOD) for pair, each in zip(pairs, findings, strict=True)]
    return rows, {
        "hit_at_3": _share([not relevant.isdisjoint(found[:3]) for relevant, found in answerable]),
        "hit_at_1": _share([not relevant.isdisjoint(found[:1]) for relevant, found in answerable]),
        "off_topic_unanswered": _share([not found for relevant, found in pairs if not relevant]),
        "sure_and_right": _share([is_sure and found[0] in right for right, found, is_sure in sure if right]),
        "off_topic_sure": _share([is_sure for right, _found, is_sure in sure if not right]),
        "answerable": len(answerable),
        "off_topic": len(pairs) - len(answerable),
        "embedder": settings.EMBEDDER,
        "warnings": warnings,
        "results": results,
    }


def search_report(rows: Sequence[Json], summary: Json) -> str:
    lines = [
        f"✗ {row['query']!r} → " + (", ".join(found) or _("no answer"))
        for row, found in zip(rows, summary["results"], strict=True)
        if (set(map(str, row["relevant"])).isdisjoint(found) if row["relevant"] else found)
    ]
    figures = [
        (_("Right article in the top 3"), "hit_at_3", "answerable"),
        (_("Right article first"), "hit_at_1", "answerable"),
        (_("Off-topic questions left unanswered"), "off_topic_unanswered", "off_topic"),
        (_("Right article first, as a good match"), "sure_and_right", "answerable"),
        (_("Off-topic questions with a good match"), "off_topic_sure", "off_topic"),
    ]
    for label, share, count in figures:
        if total := summary[count]:
            lines.append(f"{label:<45}{summary[share]:.3f} ({round(summary[share] * total)}/{total})")
    return "\n".join([*lines, *summary["warnings"]])


def _search(row: Json, *, use_graph: bool) -> Findings:
    purchases = [Purchase(each.get("sku", ""), each["title"]) for each in row.get("bought", ())]
    background = Background(purchases, {row.get("carrier", "").lower()} - {""})
    return search(row["query"], language=settings.LANGUAGE_CODE, background=background, use_graph=use_graph)


def _unknown_articles(rows: Sequence[Json]) -> list[str]:
    named = {str(key) for row in rows for key in row["relevant"]}
    unknown = named.difference(Article.objects.values_list("key", flat=True))
    ids = ", ".join(map(repr, sorted(unknown)[:10]))
    return [_("No article has these ids: %(ids)s.") % {"ids": ids}] if unknown else []


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
