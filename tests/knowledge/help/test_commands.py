import io
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from assistant.models import Article
from tests.support.help import add_article
from tests.support.shop import add_staff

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
    (folder / "faq.csv").write_text(
        "question,answer\nDo you wrap?,Yes we do.\nDo you wrap?,No,never\nEmpty?,\n"
    )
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


def upload(client, *files):
    documents = [SimpleUploadedFile(name, text.encode()) for name, text in files]
    return client.post(reverse("admin:assistant_article_import"), {"documents": documents}, follow=True)


def test_replacing_another_article_or_the_work_of_staff_is_said(tmp_path, client, endpoint):
    def warnings(title, body):
        row = {"id": "1", "title": title, "body": body, "lang": "en"}
        return run("import_help", write_rows(tmp_path / "a.jsonl", row))["warnings"]

    assert warnings("Returns", "14 days.") == warnings("Returns", "30 days.") == []
    assert warnings("Delivery", "By road.") == [
        "a.jsonl: “Delivery” replaced “Returns”; the earlier text is in the audit log."
    ]
    client.force_login(add_staff("ann"))
    page = upload(client, ("b.csv", "id,title,body,lang\n1,Gifts,We wrap.,en"))
    assert "“Gifts” replaced “Delivery”" in page.text
    assert "“Gifts” replaced “Gifts”" in warnings("Gifts", "We do not wrap.")[0]
    assert warnings("Gifts", "We wrap again.") == []


def test_the_admin_names_its_limit_on_files_and_still_checks_csrf(client):
    client.force_login(staff := add_staff("ann"))
    assert "at most 100 files" in upload(client, *[("a.md", "Text.")] * 101).text
    (strict := Client(enforce_csrf_checks=True)).force_login(staff)
    assert upload(strict, ("a.md", "Text.")).status_code == 403
    assert not Article.objects.exists()


@pytest.mark.parametrize("mark", ["draft: true", "published: false"])
def test_a_draft_is_not_published(tmp_path, mark):
    (tmp_path / "a.md").write_text(f"---\n{mark}\n---\nSoon.")
    assert "draft" in run("import_help", tmp_path)["warnings"][0]
    assert list(Article.objects.values_list("is_published", "passages")) == [(False, None)]


def test_a_question_asked_twice_is_numbered_and_unread_columns_are_named(tmp_path):
    (tmp_path / "a.csv").write_text(
        "question,answer,answer_en,rank\nDélai ?,Un jour.,A day.,1\nDélai ?,Un mois.,,2\nDélai ?,Un jour.,,3"
    )
    report = run("import_help", tmp_path)
    assert dict(Article.objects.values_list("key", "body")) == {"delai": "Un jour.", "delai-2": "Un mois."}
    assert report["warnings"][0] == "a.csv: the text in these columns was left out: answer_en."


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
    assert (summary["sure_and_right"], summary["off_topic_sure"]) == (1 / 3, 0)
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
