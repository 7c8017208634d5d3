import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from assistant.evaluation import intents
from assistant.evaluation.case_files import read_rows
from assistant.models import Example

pytestmark = pytest.mark.django_db

ROWS = [
    {"text": "Où est ma commande ?", "accept": ["order_status"]},
    {"text": "hello", "accept": ["order_status"]},
    {"text": "I want to change the delivery address on my order", "accept": ["human", "question"]},
    {"text": "", "accept": ["unsure"], "lang": "en"},
]


def evaluate(tmp_path, rows, *options):
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call_command("evaluate", "intents", str(path), *options, stdout=(output := StringIO()))
    return output.getvalue()


def test_predictions_follow_the_rows_and_recall_their_first_intent(tmp_path, capsys):
    scores = json.loads(evaluate(tmp_path, ROWS, "--json"))
    assert scores["predictions"] == ["order_status", "smalltalk", "question", "unsure"]
    assert (scores["accuracy"], scores["recall"]) == (0.75, {"human": 1, "order_status": 0.5, "unsure": 1})
    assert not scores["sentence_model"] and capsys.readouterr().err


def test_report_counts_the_shops_examples(tmp_path):
    Example.objects.create(text="hello", intent="order_status")
    assert "order_status  1.000      2" in evaluate(tmp_path, ROWS)


@pytest.mark.parametrize("accept", [[], "return", [1]])
def test_faulty_row_is_named(tmp_path, accept):
    with pytest.raises(CommandError, match=r"rows\.jsonl: \w+ 2: accept"):
        evaluate(tmp_path, [ROWS[0], {"text": "a", "accept": accept}])


def test_shipped_set_is_well_formed():
    assert len(read_rows(intents.SHIPPED, intents.ROW)) > 100
