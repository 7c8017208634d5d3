"""Measures how well the guided model reads labelled messages."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from assistant import Json
from assistant.language.guided import GuidedModel

SHIPPED = Path(__file__).with_name("data") / "intents.jsonl"
ROW = {
    "required": ["text", "accept"],
    "properties": {
        "text": {"type": "string"},
        "accept": {"type": "array", "minItems": 1, "items": {"type": "string", "pattern": r"\S"}},
    },
}


def measure(rows: Sequence[Json], model: GuidedModel) -> Json:
    """A row is right if it accepts the prediction. It counts towards the first intent that it accepts."""
    predictions = [model.intent_of(row["text"]) for row in rows]
    totals = Counter(row["accept"][0] for row in rows)
    right = Counter(
        row["accept"][0] for row, found in zip(rows, predictions, strict=True) if found in row["accept"]
    )
    return {
        "accuracy": right.total() / len(rows),
        "recall": {intent: right[intent] / totals[intent] for intent in sorted(totals)},
        "rows": dict(sorted(totals.items())),
        "sentence_model": model.reads_meaning,
        "predictions": predictions,
    }


def report(scores: Json) -> str:
    width = max(map(len, scores["recall"]))
    figures = {"accuracy": f"{scores['accuracy']:.3f}", "rows": len(scores["predictions"])}
    lines = [
        _("Accuracy: %(accuracy)s. Messages: %(rows)s.") % figures,
        _("Recall of each intent, and its number of messages:"),
    ]
    for intent, recall in scores["recall"].items():
        lines.append(f"  {intent:{width}}  {recall:.3f}  {scores['rows'][intent]:5}")
    return "\n".join(lines)
