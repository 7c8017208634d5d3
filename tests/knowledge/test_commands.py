import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from assistant.models import Article
from tests.support.help import add_article

pytestmark = pytest.mark.django_db(transaction=True)
DATA = Path(__file__).with_name("data")


def run(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(output := io.StringIO()))
    return json.loads(output.getvalue())


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_a_folder_loads_and_loads_again(tmp_path):
    folder = tmp_path / "help"
    (folder / "fr").mkdir(parents=True)
    (folder / "fr" / "delais-de-retour.md").write_text("Vous avez quatorze jours.")
    (folder / "faq.csv").write_text("question,answer\nDo you wrap?,Yes we do.\nDo you wrap?,No.\nEmpty?,\n")
    (folder / ".draft.md").write_text("Hidden.")
    (folder / "logo.png").write_bytes(b"\x89PNG")
    (tmp_path / "private.md").write_text("Not for customers.")
    (folder / "link.md").symlink_to(tmp_path / "private.md")

    report = run("import_help", folder)
    assert (report["articles"], report["created"]) == (2, 2)
    assert [(each["file"], each["row"]) for each in report["skipped"]] == [("faq.csv", 3), ("faq.csv", 4)]
    assert ".png" in report["warnings"][0]
    assert set(Article.objects.values_list("key", "title", "language")) == {
        ("do-you-wrap", "Do you wrap?", "en"),
        ("fr/delais-de-retour", "Delais de retour", "fr"),
    }
    (folder / "fr" / "delais-de-retour.md").write_text("Vous avez trente jours.")
    report = run("import_help", folder)
    assert (report["created"], report["updated"], report["unchanged"]) == (0, 1, 1)


def test_ids_that_look_alike_get_pages_of_their_own(tmp_path):
    rows = [
        {"id": key, "title": "T", "body": "B\0", "lang": "en-GB"} for key in ("a b", "A-b", "日本", "../..")
    ]
    report = run("import_help", write_rows(tmp_path / "a.jsonl", *rows, rows[0] | {"lang": "de"}))
    assert sorted(Article.objects.values_list("slug", flat=True)) == ["a-b", "a-b-2", "article", "article-2"]
    assert "fr or en" in report["skipped"][0]["reason"]


def test_importing_nothing_is_an_error(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.md: It cannot be read"):
        run("import_help", tmp_path / "gone.md")


def test_an_import_goes_on_without_its_embedder(tmp_path, endpoint):
    endpoint.failure = (500, "{}")
    report = run("import_help", write_rows(tmp_path / "a.jsonl", {"id": "a", "title": "T", "body": "B"}))
    assert report["articles"] == 1
    assert "keywords serve alone" in report["warnings"][0]


def test_evaluate_scores_answerable_and_off_topic_questions_apart(tmp_path):
    rows = [("engraved pens", ["7"]), ("engraved pens", ["other"]), ("zebras", [7]), ("zebras", [])]
    path = write_rows(tmp_path / "q.jsonl", *({"query": query, "relevant": ids} for query, ids in rows))
    with pytest.raises(CommandError, match="import_help"):
        run("evaluate", "search", path)
    add_article("7", "Engraving", "We engrave pens.")
    summary = run("evaluate", "search", path)
    assert summary["results"] == [["7"], ["7"], [], []]
    assert (summary["hit_at_3"], summary["off_topic_unanswered"]) == (1 / 3, 1)
    assert "'other'" in summary["warnings"][0]


@pytest.mark.slow_so_only_on("postgresql")
def test_with_the_local_model_the_graph_helps_and_off_topic_goes_unanswered(local_embedder):
    assert run("import_help", DATA / "garden_articles.jsonl")["warnings"] == []
    with_graph, without = (
        run("evaluate", "search", DATA / "garden_queries.jsonl", *flags) for flags in ([], ["--no-graph"])
    )
    assert with_graph["hit_at_3"] >= 0.9
    assert with_graph["hit_at_3"] > without["hit_at_3"] + 0.1
    assert with_graph["off_topic_unanswered"] >= 0.75
