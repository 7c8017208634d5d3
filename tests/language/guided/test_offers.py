"""A yes accepts what was offered, a courtesy closes nothing else, and a doubt hands nothing over."""

import pytest

from assistant.language.guided.wording import recognise
from tests.language.guided.shop import Chat, article, order

pytestmark = pytest.mark.usefixtures("either_classifier")

CLOSINGS = {"okay", "welcome"}


def offered_a_person():
    chat = Chat()
    assert "offer_person" in recognise(chat.say("je voudrais modifier ma commande").text)
    return chat


@pytest.mark.parametrize(
    "message",
    [
        *("oui et vite", "oui vite avant que ca parte", "bah oui j'ai dit oui", "ouais mais vite"),
        *("oui svp c'est 12 rue des Lilas 44000 Nantes", "oui, changez l'adresse", "ok faites vite"),
        *("ça serait bien oui", "ok tell them its urgent"),
        *("yes please quick before it ships", "yeah go on then", "sure, I'm in all afternoon"),
        *("et transmettez ma plainte", "please escalate my complaint"),
    ],
)
def test_a_yes_with_more_words_accepts_a_person(message):
    chat = offered_a_person()
    chat.say(message)
    assert "handoff" in chat.called


@pytest.mark.parametrize(
    "message",
    [
        *("oui mais où est ma commande ?", "oui je sais", "yes but not now", "ok merci"),
        *("yeah no, leave it", "oui enfin je vais attendre", "yes I want to return the vase"),
    ],
)
def test_a_yes_that_is_taken_back_does_not(message):
    chat = offered_a_person()
    chat.say(message)
    assert "handoff" not in chat.called


def test_a_yes_with_more_words_keeps_the_note():
    chat = Chat()
    chat.say("for future orders please always leave parcels with my neighbour at number 12")
    chat.say("yes that would be handy")
    assert len(chat.notes) == 1


def test_the_closest_page_can_be_asked_for_in_words():
    _, page = article("Retours", "Vous avez 14 jours.", language="fr")
    chat = Chat(results={"search_help": {"passages": [page], "match": "weak"}})
    assert "only_close" in recognise(chat.say("vous livrez en Belgique ?").text)
    assert page["text"] in chat.say("oui montrez moi la page").text and not chat.calls


@pytest.mark.parametrize(
    ("message", "closes"),
    [
        *((each, True) for each in ("merci beaucoup", "ok", "great, thanks for your help", "parfait merci")),
        ("top merci pour l'info", True),
        ("thanks sorry for wasting ur time", True),
        ("super ça m'avance beaucoup. et je fais quoi moi si il est perdu", False),
        ("oui et vite", False),
        ("ok merci, prévenez le gardien", False),
    ],
)
def test_only_a_courtesy_gets_one(message, closes):
    chat = Chat()
    chat.say("où est la commande 1044 ?")
    assert bool(recognise(chat.say(message).text) & CLOSINGS) == closes


@pytest.mark.parametrize(
    ("messages", "phrase"),
    [
        (["also im away next week so dont send anything then"], "cannot_change"),
        (["je demande pas ou il est, je veux décaler la livraison"], "cannot_change"),
        (["où est ma commande", "comment ca tres bien ?? je veux mon robot"], "offer_person"),
        (["track my order", "which courier is it with? im never home"], "do_not_know"),
        (["if i buy her a dress and it doesnt fit how long does she have to return it?"], "legal_window"),
        (
            ["ok. i usually work from home but this week im at the office, has the dress been sent"],
            "tracking",
        ),
        (
            ["your driver was rude. nothings broken, i dont want to return anything"],
            "complaint",
        ),
    ],
)
def test_the_request_that_was_made_is_answered(messages, phrase):
    chat = Chat([order("2001", ("Robot pâtissier", 1), ("Summer dress", 1), status="shipped")])
    said = recognise([chat.say(each) for each in messages][-1].text)
    assert phrase in said and "i_am_a_bot" not in said and "handoff" not in chat.called


def test_a_question_after_a_refusal_goes_to_the_help():
    chat = Chat(articles=[article("Livraison", "Elle coûte 4,90 €.", "frais", language="fr")])
    chat.say("il me faudrait ma facture")
    assert "4,90" in chat.say("et les frais de port du coup").text


def test_a_question_beside_the_choice_of_a_remedy_is_answered_too():
    chat = Chat()
    chat.say("le vase est cassé")
    said = recognise(chat.say("un avoir ca me va. et le plaid il arrive quand ?").text)
    assert {"status_pending", "card_again"} <= said and len(chat.open_cards) == 1


def test_either_of_two_like_orders_will_do():
    chat = Chat([order(number, ("Cordless drill", 1), status="pending") for number in ("2002", "2001")])
    chat.say("I ordered the drill twice, please cancel one")
    chat.say("either, theyre the same")
    assert "2002" in chat.calls[-1][1]["reason"]


def test_both_orders_are_taken_one_at_a_time():
    chat = Chat([order("2002", ("Blue mug", 4)), order("2001", ("Coffee grinder", 1))])
    chat.say("the grinder stopped working and one of the mugs came chipped")
    assert "one_order_first" in recognise(chat.say("both").text)
    chat.say("ok the grinder first")
    assert ("lookup_order", {"order_number": "2001"}) in chat.calls


def test_a_threat_to_leave_is_no_note():
    chat = Chat()
    assert "offer_note" not in recognise(chat.say("notez que je vais aller ailleurs").text)
    assert not chat.notes


def test_a_question_on_a_day_is_no_goodbye():
    assert "bye" not in recognise(Chat().say("donc samedi c'est bon ou pas").text)


@pytest.mark.parametrize(
    "message", ["i have the receipt from the post office. get me someone", "what invoice?? yes a person"]
)
def test_a_demand_for_a_person_comes_before_any_other_subject(message):
    chat = Chat()
    chat.say(message)
    assert "handoff" in chat.called
