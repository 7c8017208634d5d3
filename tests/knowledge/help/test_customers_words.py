"""A customer's question never becomes an article's title or address, and one that did is taken back."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django import db
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from assistant.audit.verification import verify
from assistant.knowledge.help.articles import Document, save_article
from assistant.knowledge.help.gaps import gap_groups
from assistant.models import Article, Passage, Payload
from orders.actors import SYSTEM
from orders.models import Customer
from tests.support.help import add_article
from tests.support.scripted import call, say
from tests.support.shop import EMAIL

ARTICLES = "/admin/assistant/article/"
QUESTION = "I am Zoé Quillard, do you engrave pens?"
BODY = "We engrave pens."


@pytest.fixture
def gap(chat, model):
    add_article("times", "Delivery times", "Six working days.")
    Customer.objects.update(name="Zoé Quillard")
    model.will(call("search_help", query=QUESTION), say("I do not know."))
    chat.say(f"Hello. {QUESTION}")
    return gap_groups()[0].ids[0]


def write(admin, title, **fields):
    form = {"title": title, "body": BODY, "language": "en", "is_published": "on"} | fields
    assert admin.post(f"{ARTICLES}add/", form).status_code == 302
    return Article.objects.latest("pk")


def rename(admin, article, title):
    form = {"title": title, "body": BODY, "language": "en", "is_published": "on"}
    assert admin.post(f"{ARTICLES}{article.pk}/change/", form).status_code == 302
    article.refresh_from_db()


def places_of_the_name():
    tables = {
        "article": Article.objects,
        "passage": Passage.objects,
        "history": LogEntry.objects,
        "log": Payload.objects.filter(entry__chain="help"),
    }
    return {name for name, rows in tables.items() if "quillard" in str(list(rows.values())).lower()}


def upgrade():
    import_module("assistant.migrations.0016_article_names").mend_articles(
        apps, SimpleNamespace(connection=db.connection)
    )
    verify()


def test_the_question_is_shown_but_fills_no_field_and_no_address(gap, admin):
    page = admin.get(f"{ARTICLES}add/", {"gap": gap})
    assert QUESTION in page.text and "Quillard" not in str(page.context["adminform"].form)
    assert admin.get("/admin/assistant/gap/").text.count("Quillard") == 1
    assert QUESTION in admin.get(f"{ARTICLES}search/", {"gap": gap}).text


def test_renaming_cleans_the_address_and_an_erasure_the_log(gap, admin):
    article = write(admin, QUESTION, gap=gap)
    old_address = article.get_absolute_url()
    rename(admin, article, "Engraving")
    assert (article.slug, article.key, places_of_the_name()) == ("engraving", "engraving", {"log"})
    assert [Client().get(path).status_code for path in (old_address, "/help/engraving/")] == [404, 200]

    call_command("customer", "erase", EMAIL, "--yes")
    assert places_of_the_name() == set()
    verify()


def test_an_imported_article_keeps_its_address_and_its_id(admin):
    add_article("times", "Times", "Six working days.")
    rename(admin, article := Article.objects.get(), "Delivery")
    assert (article.slug, article.key) == ("times", "times")


@pytest.mark.parametrize("evidence", ["question", "closed gap"])
def test_upgrade_gives_a_renamed_article_the_address_of_its_title(gap, admin, evidence):
    article = write(admin, QUESTION, **({"gap": gap} if evidence == "closed gap" else {}))
    if evidence == "closed gap":
        Payload.objects.exclude(entry__chain="help").delete()
    article.is_named_by_title = False  # As the release renamed it.
    save_article(article, Document(article.key, "Engraving", BODY, "en"), is_published=True, actor=SYSTEM)
    assert places_of_the_name() == {"article", "history", "log"}
    if evidence == "closed gap":
        User.objects.all().delete()  # And with its author, the admin's history.
    upgrade()
    assert places_of_the_name() == set() and Client().get("/help/engraving/").status_code == 200


@pytest.mark.parametrize("is_erased", [False, True])
def test_upgrade_unpublishes_a_title_that_names_the_asker_and_spares_staffs_own(gap, admin, is_erased):
    own, copied = write(admin, "Returns within 30 days", gap=gap), write(admin, QUESTION)
    if is_erased:
        Payload.objects.exclude(entry__chain="help").delete()
        LogEntry.objects.filter(object_id=copied.pk).update(object_repr="I am [erased], do you engrave pens?")
    upgrade()
    copied.refresh_from_db()
    assert (copied.is_published, copied.body, places_of_the_name()) == (False, BODY, set())
    assert Client().get(own.get_absolute_url()).status_code == 200


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [
        ("Livrez-vous en 24h ?", True),
        ("Can I return 2 items after 30 days?", True),
        ("Livrez-vous au 12 bis rue des Lilas ?", False),
        ("Do you deliver to 4 Mill Lane?", False),
        ("Pouvez-vous appeler le 06 12 34 56 78 ?", False),
    ],
)
def test_upgrade_leaves_a_copied_question_that_names_nobody(chat, model, admin, question, is_kept):
    model.will(say("I do not know."))
    chat.say(question)
    article = write(admin, question)
    upgrade()
    article.refresh_from_db()
    assert (article.is_published, article.title == question) == (is_kept, is_kept)
