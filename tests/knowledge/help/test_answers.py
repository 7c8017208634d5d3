"""From a customer's question to the cited reply, or to a gap that staff fill."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from assistant.audit.verification import verify
from assistant.knowledge.help.gaps import gap_groups
from assistant.models import Article, Entry, Gap, Payload
from orders.actions.orders import LineRecord
from tests.support.customers import Chat
from tests.support.help import add_article, found
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff

ARTICLES, GAPS = "/admin/assistant/article/", "/admin/assistant/gap/"


def ask(chat, model, question, reply="Here you are."):
    model.will(call("search_help", query=question), say(reply))
    return chat.say(question)["messages"][-1]


def test_a_reply_links_to_the_article_that_it_used(chat, model, signed_in, settings):
    settings.PUBLIC_URL = "https://help.example.com"
    add_article("costs", "Delivery <b>costs</b>", "## Abroad\nDelivery abroad costs nine euros.")
    add_article("times", "Delivery times", "Delivery abroad takes six working days.")
    reply = ask(chat, model, "delivery abroad", "It costs nine euros: [see](/help/made-up/).")
    url = "https://help.example.com/help/costs/#abroad"
    assert {each["article"] for each in model.results[-1]["passages"]} == {"costs", "times"}
    assert reply["sources"] == [{"title": "Delivery <b>costs</b>", "url": url}]
    assert reply["text"] == f"It costs nine euros: see [link removed].\n\nDelivery <b>costs</b>: {url}"
    page = signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    assert f'<a href="{url}" target="_blank">Delivery &lt;b&gt;costs&lt;/b&gt;</a>' in page
    assert '<h2 id="abroad">' in Client().get("/help/costs/").text

    assert ask(chat, model, "delivery times", "Sechs Tage.")["sources"][0]["title"] == "Delivery times"
    assert chat.say("Thanks")["messages"][-1]["sources"] == []
    assert not Gap.objects.exists()


def test_a_model_that_finds_no_answer_in_the_passages_cites_none_and_leaves_a_gap(chat, model):
    add_article("cards", "Gift cards", "They last a year. See https://bank.example.com/help/cards")
    reply = ask(chat, model, "gift cards", "Sorry, I couldn't find that.")
    assert model.results[-1]["match"] == "good"
    assert (reply["sources"], reply["choices"], Gap.objects.count()) == ([], ["Talk to a person"], 1)
    link = "[here](https://bank.example.com/help/cards)"
    assert link in ask(chat, model, "gift cards", f"They last a year: see {link}")["text"]


def test_the_guided_model_cites_what_it_quotes_and_nothing_else(chat, settings):
    settings.MODEL = "guided"
    add_article(
        "pay", "Payment", "We take **PayPal** and cards.\n\nSee https://pay.example.com, code VX-200."
    )
    add_article("cards", "Gift cards", "We take PayPal for gift cards.")
    reply = chat.say("Can I pay with PayPal?")["messages"][-1]
    assert "See https://pay.example.com, code VX-200." in reply["text"]
    assert reply["sources"] == [{"title": "Payment", "url": "/help/pay/"}]
    assert chat.say("Do you engrave pens?")["messages"][-1]["sources"] == []


def test_it_means_the_order_in_hand_and_never_another_customers(chat, model):
    for key, title in [("pan", "Iron pan"), ("rug", "Wool rug"), ("mug", "Clay mug")]:
        add_article(key, title, "## Cleaning\nWith water.")
    add_order("1", days_ago=30, lines=[LineRecord("Clay mug", 1, 900)])
    add_order("2", days_ago=9, lines=[LineRecord("Candle", 1, 900)])
    add_order("3", lines=[LineRecord("Wool rug", 1, 900)])
    add_order("4", days_ago=1, email=OTHER_EMAIL, lines=[LineRecord("Iron pan", 1, 900)])
    assert ask(chat, model, "how do I clean it?")["sources"][0]["title"] == "Wool rug"
    model.will(call("lookup_order", order_number="1"))
    assert ask(chat, model, "how do I clean it?")["sources"][0]["title"] == "Clay mug"


def test_unanswered_questions_are_grouped_and_closed_by_an_article(chat, model, signed_in):
    add_article("times", "Delivery times", "Six working days.")
    reply = ask(chat, model, "Do you engrave pens?", "I do not know.")
    assert model.results[-1]["passages"] == []
    assert (reply["sources"], reply["choices"]) == ([], ["Talk to a person"])
    ask(chat, model, "<i>Any vegan glue?</i>")
    ask(Chat(OTHER_EMAIL), model, "engraving on a pen")
    assert [(len(group.members), group.customers) for group in gap_groups()] == [(2, 2), (1, 1)]

    admin, (pens, glue) = signed_in(add_staff("admin")), gap_groups()
    assert "&lt;i&gt;Any vegan glue" in admin.get(GAPS).text
    assert "<blockquote>engraving on a pen<" in admin.get(f"{ARTICLES}add/", {"gap": pens.ids[-1]}).text
    fields = {"title": "Engraving", "body": "We engrave pens.", "language": "en", "is_published": "on"}
    assert admin.post(f"{ARTICLES}add/", fields | {"gap": pens.ids[-1]}).status_code == 302
    assert found("Do you engrave pens?") == ["engraving"]
    assert [group.ids for group in gap_groups()] == [glue.ids]
    admin.post(GAPS, {"gap": glue.ids[0]})
    assert gap_groups() == []
    verify()


def test_a_gap_and_its_vector_are_erased_with_the_question(chat, model):
    ask(chat, model, "Do you engrave pens?")
    Payload.objects.filter(entry__data__tool="search_help").delete()
    assert not Gap.objects.exists()


def test_staff_import_edit_try_and_delete(transactional_db, admin):
    files = {
        "wrapping.md": b"# Gift wrap\nWe wrap the Clay mug. See [it](other.md).",
        "other.txt": b"Other\n\nText.",
        "a.pdf": b"x",
    }
    uploads = [SimpleUploadedFile(name, data) for name, data in files.items()]
    page = admin.post(f"{ARTICLES}import/", {"documents": uploads}).text
    assert "2 articles read" in page
    assert "a.pdf: It is not a PDF" in page

    add_order("1", lines=[LineRecord("Gift wrap", 1, 900)])
    article = Article.objects.get(key="wrapping")
    editor = f"{ARTICLES}{article.pk}/change/"
    assert admin.get(editor).context["links"] | {"topics": 0} == {
        "passages": 1, "products": ["Gift wrap"], "carriers": [], "topics": 0, "articles": ["Other"],
    }  # fmt: skip
    assert '<a href="/help/other/">it</a>' in Client().get("/help/wrapping/").text
    fields = {"title": "Gift wrap", "body": "With ribbons.", "language": "en", "is_published": "on"}
    assert "It has no text" in admin.post(editor, fields | {"body": "---"}).text
    admin.post(editor, fields)
    page = admin.get(f"{ARTICLES}search/", {"query": "ribbon", "order": "1"}).text
    assert "With ribbons." in page
    assert "Product of the order" in page

    admin.post(editor, fields | {"is_published": ""})
    assert Client().get("/help/wrapping/").status_code == 404
    assert "Gift wrap" not in Client().get("/help/").text
    admin.post(ARTICLES, {"action": "delete_selected", "_selected_action": [article.pk], "post": "yes"})
    assert not Article.objects.filter(pk=article.pk).exists()
    trail = Entry.objects.filter(data__article=article.pk).order_by("pk")
    assert [each.event for each in trail] == ["article.saved"] * 3 + ["article.deleted"]
    assert "Clay mug" in trail[0].content["body"]


def test_agents_read_the_help_but_do_not_change_it(agent, signed_in):
    client, article = signed_in(agent), add_article("a", "A", "Text.")
    for page in (ARTICLES, f"{ARTICLES}{article.pk}/change/", f"{ARTICLES}search/?query=text", GAPS):
        assert client.get(page).status_code == 200, page
    for page in ("add/", "import/", f"{article.pk}/change/", f"{article.pk}/delete/", "../gap/"):
        assert client.post((ARTICLES + page).replace("article/../", ""), {"gap": 1}).status_code == 403, page
    nobody = signed_in(add_staff("nobody", "No such group"))
    assert [nobody.get(page).status_code for page in (f"{ARTICLES}search/", GAPS)] == [403, 403]
