"""The help says how sure it is, and a customer whom it fails reaches a person."""

from pathlib import Path

import pytest

from assistant import demo
from assistant.knowledge.help.gaps import gap_groups
from assistant.knowledge.help.graph import Background, Purchase
from assistant.knowledge.help.importing import Importer
from assistant.knowledge.help.names import in_full
from assistant.knowledge.help.referrals import says_to_contact_us
from assistant.knowledge.help.search import search
from assistant.knowledge.help.vectors import embed_now
from assistant.language.guided.objections import is_an_objection
from assistant.language.guided.wording import phrases
from assistant.models import Conversation, Gap, Payload
from orders.actors import SYSTEM
from tests.support.help import add_article
from tests.support.scripted import call, say

NOT_ANSWERED, PERSON = "This did not answer", "Talk to a person"
UNCOVERED = (
    "do you have a physical store?",
    "do you offer gift wrapping?",
    "is the candle vegan?",
    "proposez-vous des tarifs professionnels ?",
    "la livraison est-elle neutre en carbone ?",
)
SECTIONS = {
    "Quels sont vos délais de livraison ?": "Délais",
    "Quels sont les frais de livraison ?": "Frais",
    "comment nettoyer le miroir en laiton ?": "Nettoyage",
    "What does delivery cost?": "Costs",
}


@pytest.fixture
def guided(chat, settings):
    settings.MODEL = "guided"
    return lambda text: chat.say(text)["messages"][-1]


def listed():
    return [wording for group in gap_groups() for wording in group.wordings]


@pytest.mark.parametrize("has_vectors", [False, True])
@pytest.mark.slow_so_only_on("sqlite")
def test_only_the_section_that_holds_what_was_asked_is_a_good_match(transactional_db, request, has_vectors):
    if has_vectors:
        request.getfixturevalue("local_embedder")
    Importer(actor=SYSTEM).add_path(Path(demo.__file__).with_name("help"))
    embed_now()
    order = Background([Purchase("", "Vase en grès")], {"colissimo"})
    for question in UNCOVERED:
        assert search(question, language="fr", background=order).match != "good", question
    for question, heading in SECTIONS.items():
        found = search(question, language="fr", background=order)
        assert (found.match, found.passages[0].heading) == ("good", heading), question


def test_a_short_article_is_given_whole_and_a_long_one_by_its_section(guided):
    add_article("a", "Delivery", "## Costs\nIt costs €5.\n\n## Times\nAllow three days.")
    add_article("b", "Payment", f"## PayPal\nWe take PayPal.\n\n## Banks\n{'A transfer is slow. ' * 60}")
    reply = guided("What are your delivery times?")
    assert "Costs\nIt costs €5.\n\nTimes\nAllow three days." in reply["text"]
    assert reply["sources"] == [{"title": "Delivery", "url": "/help/a/#times"}]
    text = guided("Do you take PayPal?")["text"]
    assert "We take PayPal." in text and "transfer" not in text


@pytest.mark.parametrize(
    ("question", "button", "person"),
    [
        ("Do you take PayPal?", NOT_ANSWERED, PERSON),
        ("Est-ce que vous acceptez PayPal ?", "Cela ne répond pas à ma question", "Parler à un conseiller"),
    ],
)
def test_objection_offers_a_person_and_lists_the_question(guided, question, button, person):
    add_article("pay", "Payment", "We take PayPal.")
    add_article("pay", "Paiement", "Nous acceptons PayPal.", "fr")
    assert guided(question)["choices"] == [button] and not listed()
    assert guided(button)["choices"] == [person]
    assert listed() == [question]
    guided(person)
    assert Conversation.objects.get().is_with_staff


def test_closest_page_is_quoted_once_picked_and_its_question_is_listed_once(guided):
    add_article("cards", "Gift cards", "A gift card lasts a year.")
    question = "Do you offer gift wrapping?"
    offer = guided(question)
    assert "closest" in offer["text"] and offer["choices"] == ["Gift cards", PERSON]
    page = guided("Gift cards")
    assert "lasts a year" in page["text"] and page["choices"] == [NOT_ANSWERED]
    assert guided(NOT_ANSWERED)["choices"] == [PERSON]
    assert (listed(), Gap.objects.count()) == ([question], 1)


def test_objection_to_a_language_model_lists_the_customers_own_words(chat, model):
    add_article("cards", "Gift cards", "A gift card lasts a year.")
    question = "Can my aunt still use what I sent her?"
    model.will(call("search_help", query="gift cards"), say("A gift card lasts a year."), say("Sorry."))
    assert chat.say(question)["messages"][-1]["choices"] == [NOT_ANSWERED]
    assert chat.say("that's not what I asked")["messages"][-1]["choices"] == [PERSON]
    assert listed() == [question]
    Payload.objects.filter(entry__event="message.received").delete()
    assert not Gap.objects.exists()


def test_on_a_miss_a_language_model_is_told_the_helps_languages(chat, model):
    add_article("gravure", "Gravure", "Nous gravons vos stylos.", "fr")
    model.will(call("search_help", query="Do you engrave pens?"), say("I do not know."))
    chat.say("Do you engrave pens?")
    assert model.results[-1]["help_languages"] == ["fr"] and "search again" in model.results[-1]["message"]


def test_page_whose_answer_is_contact_us_is_quoted_and_handed_off(chat, guided):
    add_article("trade", "Wholesale", "For wholesale prices, please get in touch.")
    said = chat.say("Do you offer wholesale prices?")["messages"]
    assert any("please get in touch" in each["text"] and each["sources"] for each in said)
    assert Conversation.objects.get().is_with_staff


@pytest.mark.parametrize(
    ("title", "body", "question"),
    [
        ("Payment", "We take PayPal. Any doubt? Contact us.", "Do you take PayPal?"),
        ("Lost gift cards", "If a gift card is lost, write to us.", "What if I lose a gift card?"),
    ],
)
def test_contact_us_beside_the_answer_or_for_a_supposition_offers_the_handoff(guided, title, body, question):
    add_article("a", title, body)
    reply = guided(question)
    assert body in reply["text"] and reply["choices"] == [PERSON, NOT_ANSWERED]
    assert not Conversation.objects.get().is_with_staff
    guided("yes")
    assert Conversation.objects.get().is_with_staff


def test_language_model_that_repeats_contact_us_has_a_person_under_its_reply(chat, model):
    add_article("trade", "Wholesale", "For wholesale prices, contact us.")
    model.will(call("search_help", query="wholesale prices"), say("For wholesale prices, contact us."))
    assert chat.say("wholesale prices?")["messages"][-1]["choices"] == [PERSON, NOT_ANSWERED]
    assert model.results[-1]["needs_a_person"] and "call handoff" in model.results[-1]["message"]


def test_contact_us_is_known_in_its_usual_wordings():
    referrals = (
        "Please contact our customer care team.|Drop us a line.|Just let us know.|Reach out any time.|"
        "Email help@example.com.|Call us on 0113 496 0000.|Use the contact form.|Send us a photo.|"
        "Speak to our team.|Contactez-nous.|N’hésitez pas à nous écrire.|Écrivez à sav@example.com.|"
        "Contactez le service client.|Rapprochez-vous de notre équipe.|Appelez le 01 23 45 67 89.|"
        "Merci de prendre contact avec notre SAV.|Signalez-le-nous sous 48 h.|Envoyez-nous un e-mail."
    )
    others = (
        "Contact your bank.|No need to contact us.|We will get in touch.|We e-mail the tracking number.|"
        "Avoid contact with water.|Contactez votre banque.|Inutile de nous contacter.|"
        "Nous vous contactons par SMS.|Le transporteur vous appelle.|Send the parcel back to us."
    )
    assert [each for each in referrals.split("|") if not says_to_contact_us(each)] == []
    assert [each for each in others.split("|") if says_to_contact_us(each)] == []


def test_objection_is_known_by_its_button_and_in_other_words():
    objections = [phrases(language)["button_not_answered"] for language in ("en", "fr")]
    objections += [
        "that doesn't answer my question",
        "not helpful",
        "ça ne m'aide pas",
        "c'est pas ma question",
    ]
    others = ["this is not what I asked for", "you did not answer my email", "la télécommande ne répond pas"]
    assert [each for each in objections + others if is_an_objection(each)] == objections


def test_filler_and_synonyms_are_covered_and_another_subject_is_not(transactional_db, local_embedder):
    add_article("wood", "Cleaning a wooden table", "Wipe the oak with a damp cloth, then dry it at once.")
    add_article("sofa", "Cleaning your sofa", "Vacuum the sofa weekly. Blot a stain with soapy water.")
    add_article("returns", "Returns", "You have 30 days to return an item.")
    embed_now()
    covered = {
        "how do i clean my couch": "sofa",
        "ok so basically how long do u give to send stuff back lol": "returns",
    }
    for question, key in covered.items():
        found = search(question, language="en")
        assert (found.match, found.passages[0].article.key) == ("good", key), question
    for question in ("how do i clean a leather jacket", "do you sell sofa beds"):
        assert search(question, language="en").match != "good", question


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("quel est le délai de remboursement ?", "Remboursements"),
        ("on recupere ses sous au bout de combien de tps apres un retour", "Remboursements"),
        ("faut attendre combien de temps pour recevoir un colis", "Livraison"),
        ("où en est mon remboursement ?", None),
        ("quel est le délai pour ma commande ?", None),
        ("le colis arrive quand ?", None),
    ],
)
def test_a_general_question_goes_to_the_help_and_ones_own_case_to_the_order(guided, question, title):
    add_article(
        "refunds", "Remboursements", "Après un retour, le délai de remboursement est de 5 jours.", "fr"
    )
    add_article("delivery", "Livraison", "Vous recevez votre colis sous 3 jours.", "fr")
    text = guided(question)["text"]
    assert [each for each in ("Remboursements", "Livraison") if each in text] == ([title] if title else [])


@pytest.mark.parametrize(
    ("text", "is_a_referral"),
    [
        ("Please do not contact us before the fifth day.", False),
        ("Merci de ne pas nous contacter avant 5 jours.", False),
        ("Vous n'avez pas à nous contacter.", False),
        ("Customers often ask us about sizes.", False),
        ("Do not hesitate to contact us.", True),
        ("N'hésitez pas à nous contacter.", True),
    ],
)
def test_being_told_not_to_write_is_no_referral(text, is_a_referral):
    assert says_to_contact_us(text) is is_a_referral


def test_initials_are_no_shorthand():
    assert in_full("do u ship a u-lock to the u.k. or u.s? thx.", "en") == (
        "do you ship a u-lock to the u.k. or u.s? thanks."
    )
