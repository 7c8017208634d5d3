"""An import replaces only what came from its own files."""

import json
from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection

from assistant.models import Article
from tests.support.forms import open_form
from tests.support.shop import add_staff

pytestmark = pytest.mark.django_db
LIST = "/admin/assistant/article/"


@pytest.fixture
def run(tmp_path):
    def import_file(name, text, *options):
        (tmp_path / name).write_text(
            f"Livraison\n\n{text}" if name.endswith("txt") else f"# Livraison\n\n{text}"
        )
        call_command("import_help", tmp_path / name, "--json", *options, stdout=(output := StringIO()))
        return " ".join(json.loads(output.getvalue())["warnings"])

    return import_file


@pytest.fixture
def ann(client):
    client.force_login(add_staff("ann"))
    return client


def edit(client, key="livraison", **typed):
    assert (
        open_form(client, f"{LIST}{Article.objects.get(key=key).pk}/change/").send(**typed).status_code == 302
    )


def upload(client, name, text, **typed):
    file = SimpleUploadedFile(name, f"# Livraison\n\n{text}".encode())
    return client.post(f"{LIST}import/", {"documents": file, **typed}).text


def body():
    return Article.objects.get().body


def test_an_edited_article_is_kept_until_its_replacement_is_asked_for(run, ann):
    run("livraison.md", "Nous livrons en un jour.")
    edit(ann, body="Nous livrons en deux jours.")
    assert "--replace=livraison" in run("livraison.md", "Nous livrons en un mois.", "--replace=other")
    assert "is kept. To take the file" in upload(ann, "livraison.md", "Nous livrons en un mois.")
    assert body() == "Nous livrons en deux jours."

    assert "replaced" in run("livraison.md", "Nous livrons en un mois.", "--replace=livraison")
    assert run("livraison.md", "Nous livrons en un an.") == ""
    edit(ann, body="Nous livrons en deux jours.")
    upload(ann, "livraison.md", "Nous livrons le lundi.", replaces_all="on")
    assert body() == "Nous livrons le lundi."


def test_unpublishing_stops_no_update(run, ann):
    run("livraison.md", "Nous livrons en un jour.")
    edit(ann, is_published=None)
    assert run("livraison.md", "Nous livrons en un mois.") == ""
    assert Article.objects.values_list("body", "is_published").get() == ("Nous livrons en un mois.", False)


def test_a_file_of_another_kind_does_not_take_an_articles_place(run):
    run("livraison.md", "Nous livrons en un jour.")
    assert "came from a .md file" in run("livraison.txt", "Nous livrons en un mois.")
    assert body() == "Nous livrons en un jour."


def test_plain_text_does_not_take_the_place_of_an_article_from_before_the_upgrade(run):
    run("livraison.md", "Nous livrons en un jour.")
    Article.objects.update(file_ending="")
    assert "may have come from" in run("livraison.txt", "Nous livrons en un mois.")
    assert body() == "Nous livrons en un jour."
    run("livraison.md", "Nous livrons en un an.")
    assert body() == "Nous livrons en un an."


def test_a_deleted_article_stays_out_until_it_is_asked_for(run, ann):
    run("délais.md", "Nous livrons en un jour.")
    open_form(ann, f"{LIST}{Article.objects.get().pk}/delete/").send()
    assert "was deleted in the admin" in run("délais.md", "Nous livrons en un mois.")
    assert not Article.objects.exists()
    run("délais.md", "Nous livrons en un mois.", "--replace-all")
    assert run("délais.md", "Nous livrons en un an.") == ""
    assert body() == "Nous livrons en un an."


def test_the_upgrade_tells_an_edit_from_an_upload(ann):
    for name in ("edited", "uploaded", "overwritten"):
        upload(ann, f"{name}.md", "Nous livrons en un jour.")
    edit(ann, "uploaded")
    for name in ("edited", "overwritten"):
        edit(ann, name, body="Nous livrons en deux jours.")
    upload(ann, "overwritten.md", "Nous livrons en un mois.", replaces_all="on")
    Article.objects.update(is_edited=False)

    import_module("assistant.migrations.0018_edited_articles").mark_edited(apps, connection.schema_editor())
    assert Article.objects.get(is_edited=True).key == "edited"
