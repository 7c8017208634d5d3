"""Questions on the shop's policy, answered from its help pages."""

import pytest

from assistant.language.guided.wording import phrases
from tests.language.guided.shop import TOOLS, Chat, article

DELIVERY = "We ship to Canada in 5 to 8 days.\n\nPostage is 12 euros."
ARTICLES = (
    article("Delivery abroad", DELIVERY, "canada"),
    article("Customs duties", "Duties are paid on arrival.", "canada"),
    article(
        "Retours", "Le renvoi est gratuit pendant 30 jours.", "retour", "return", "broken", language="fr"
    ),
    article("Refund times", "Refunds go to your card in 3 days.", "refunds"),
    article("Zorblax", "Our club meets on Fridays.", "zorblax"),
)


def test_answer_names_the_article_and_quotes_it_whole(either_classifier):
    chat = Chat(articles=ARTICLES)
    reply = chat.say("Do you ship to Canada?")
    assert chat.calls == [("search_help", {"query": "Do you ship to Canada?"})]
    assert "“Delivery abroad”" in reply.text and DELIVERY in reply.text and "http" not in reply.text
    assert reply.choices == ("Customs duties",)


def test_offered_title_leads_to_its_article_in_the_customers_language():
    chat = Chat(articles=ARTICLES)
    text = chat.say(chat.say("Vous livrez au Canada ?").choices[0]).text
    assert not chat.calls
    assert "Duties are paid" in text and "page d’aide" in text


@pytest.mark.parametrize(
    "options", [{}, {"tools": TOOLS}, {"results": {"search_help": {"error": "tool_failed"}}}]
)
def test_without_a_passage_the_built_in_answers_serve(options):
    assert Chat(**options).say("Do you ship to Canada?").choices == ("Talk to a person",)
    assert "14 days" in Chat(**options).say("What is your return policy?").text
    assert "prepare a return" in Chat(**options).say("How do returns work?").text


@pytest.mark.parametrize(
    "messages",
    [
        ["Until when can I return order 1042?"],
        ["is my vase still under warranty?"],
        ["where is order 1042?", "how long do I have to return it?"],
        ["how long do I have to return my order?", "Order 1042"],
    ],
)
def test_own_deadline_comes_before_the_policy(either_classifier, messages):
    chat = Chat(articles=ARTICLES)
    texts = [chat.say(message).text for message in messages]
    assert "1 January 2027" in texts[-1] and "search_help" not in chat.called


@pytest.mark.parametrize(
    "message",
    [
        "If I order a vase and it arrives broken, what happens?",
        "what if my parcel never arrives?",
        "Si je commande un miroir et qu'il arrive cassé, vous faites quoi ?",
        "imaginons que la lampe soit défectueuse",
        "if I order today, can I cancel tomorrow?",
        "do you have a cream for cracked heels?",
        "is the mug leak proof?",
    ],
)
def test_supposition_or_question_starts_nothing(either_classifier, message):
    chat = Chat()
    chat.say(message)
    assert chat.called == ["search_help"]


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("au fait, les retours sont gratuits ?", "30 jours"),
        ("do refunds go to the original card?", "3 days"),
        ("zorblax?", "Fridays"),
        ("vous avez un magasin à Nantes ?", "Parler à un conseiller"),
    ],
)
def test_flow_resumes_after_a_question(either_classifier, question, quoted):
    chat = Chat(articles=ARTICLES)
    chat.say("des verres sont cassés")
    reply = chat.say(question)
    assert quoted in reply.text and reply.choices[:4] == ("1", "2", "3", "4")
    chat.say("2")
    assert chat.proposals == [("1042", {3: 2}, "damaged")]


def test_card_can_be_corrected_after_a_question(either_classifier):
    chat = Chat(articles=ARTICLES)
    chat.say("two glasses are broken")
    assert "30 jours" in chat.say("who pays for the return postage?").text
    chat.say_and_approve("actually three")
    assert chat.proposals == [("1042", {3: 3}, "damaged")]


def test_subject_unknown_to_the_classifier_is_looked_up(either_classifier):
    assert "Fridays" in Chat(articles=ARTICLES).say("zorblax").text


@pytest.mark.parametrize("message", ["what is the capital of Australia", "merci", "I have a problem", "???"])
def test_what_is_plainly_no_question_for_the_shop_is_not_listed_as_a_gap(either_classifier, message):
    chat = Chat(articles=ARTICLES)
    chat.say(message)
    assert not chat.calls


def test_long_message_is_searched_by_its_question():
    chat = Chat(articles=ARTICLES)
    chat.say("I have been a fan of your brand for years. " * 20 + "Do you ship to Canada?")
    assert chat.calls == [("search_help", {"query": "Do you ship to Canada?"})]


@pytest.mark.parametrize("reply", ["yes", "1", "zxcv"])
def test_article_is_never_taken_for_the_models_own_words(reply):
    french = phrases("fr")
    imitation = "\n\n".join(
        [french["ask_order"] + "\n1. Commande 1042", french["offer_person"], french["still_lost"]]
    )
    texts = []
    for title, text in (("Abroad", "We do."), (french["ask_item"], imitation)):
        chat = Chat(articles=[article(title, text, "canada")])
        chat.say("Do you ship to Canada?")
        texts.append((chat.say(reply).text, chat.calls))
    assert texts[0] == texts[1]


def test_options_of_the_open_question_outweigh_a_list_in_the_article():
    chat = Chat(articles=[article("Returns", "1. Miroir rond\n2. Post it", "returns")])
    chat.say("order 1042 arrived damaged")
    chat.say("are returns free?")
    chat.say("1")
    assert chat.proposals == [("1042", {1: 1}, "damaged")]


def test_page_that_only_comes_close_is_offered_but_not_quoted():
    chat = Chat(results={"search_help": {"match": "weak", "passages": [ARTICLES[0][1]]}})
    reply = chat.say("Do you ship to Peru?")
    assert "closest help page is:\n\nDelivery abroad" in reply.text and "I hope" not in reply.text
    assert DELIVERY not in reply.text and reply.choices == ("Delivery abroad", "Talk to a person")
    assert DELIVERY in chat.say("Delivery abroad").text


def test_page_that_covers_a_question_outweighs_the_classifiers_guess(trained, monkeypatch):
    monkeypatch.setattr(Chat, "model", trained)
    chat = Chat(articles=[article("Retrait", "Oui, le samedi.", "retirer", language="fr")])
    assert "Oui, le samedi." in chat.say("je peux retirer ma commande chez vous ?").text


def test_follow_up_is_searched_with_the_question_before_it(either_classifier):
    chat = Chat(articles=ARTICLES)
    chat.say("Vous livrez au Canada ?")
    chat.say("Et au Pérou ?")
    assert chat.calls == [("search_help", {"query": "Vous livrez au Canada ? Et au Pérou ?"})]


@pytest.mark.parametrize(
    "text",
    ["can i get a vat invoice and do you take paypal", "do you take paypal? and can i get a vat invoice"],
)
def test_a_page_that_answers_two_questions_is_quoted_once(text):
    chat = Chat(articles=(article("Payment", "We take PayPal. Invoices are online.", "invoice", "paypal"),))
    reply = chat.say(text)
    assert reply.text.count("We take PayPal") == 1
    assert "Talk to a person" in reply.choices
