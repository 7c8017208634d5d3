"""Anger, haste and second thoughts, in conversations written by a model."""

import pytest

from tests.language.guided.shop import Chat

pytestmark = pytest.mark.usefixtures("either_classifier")

RANT_EN = (
    "I am absolutely FURIOUS. I have been a customer for 6 years and have never been treated like this. "
    "Your website is a mess, your prices keep going up and nobody ever answers. I told all my friends. {} "
    "If this is not sorted by Friday I will leave a review everywhere. What a joke of a company!!!"
)
RANT_FR = (
    "Alors là bravo, c'est une honte. Cliente depuis 6 ans, jamais vu ça. J'ai écrit 3 mails, personne ne "
    "répond, votre site rame et vos prix explosent. {} Si rien ne bouge d'ici vendredi je préviens une "
    "association de consommateurs. Vous vous moquez du monde !!!"
)


def outcome(chat, reply):
    if chat.proposals:
        return chat.proposals[0]
    if "handoff" in chat.called:
        return chat.calls[-1][1]["reason"]
    return reply.text


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([RANT_EN.format("The mirror came in pieces.")], ("1042", {2: 1}, "damaged")),
        ([RANT_EN.format("Where is my blanket?")], "1044, placed"),
        ([RANT_EN.format("Cancel order 1044 now.")], "wants to cancel"),
        ([RANT_EN.format("I still haven't had my refund for order 1043.")], "any return or refund"),
        ([RANT_EN.format("Get me a manager.")], "asks for a person"),
        ([RANT_FR.format("Deux verres sont arrivés fêlés.")], ("1042", {3: 2}, "damaged")),
        ([RANT_FR.format("Je n'ai toujours pas reçu mon plaid.")], "1044, passée"),
        ([RANT_FR.format("Annulez ma commande 1044.")], "annulation"),
        ([RANT_FR.format("J'attends toujours mon remboursement pour la 1043.")], "aucune demande"),
        (["THE LAMP DOESNT WORK I WANT MY MONEY BACK"], ("1043", {2: 1}, "defective")),
        (["slt g recu la lampe el march pa"], ("1043", {2: 1}, "defective")),
        (["bjr ya 2 verre ki son kc"], ("1042", {3: 2}, "damaged")),
        (["c ou ma cmd stp"], "1044, passée"),
        (["jvx anulé ma comande"], "annulation"),
        (["hi teh miror arived craked"], ("1042", {2: 1}, "damaged")),
        (["wen is my ordr comin"], "1044, placed"),
        (["plz cancle my oder"], "wants to cancel"),
        (["I don't want to cancel, I just want to know where my order is"], "1044, placed"),
        (["je ne veux pas annuler, juste savoir quand ça arrive"], "1044, passée"),
        (["I don't need to talk to a person, just track order 1043"], "TRACK1043"),
        (
            ["la lampe ne marche pas, commande 550031", "Ah pardon, ça c'était ma facture. C'est la 1043."],
            ("1043", {2: 1}, "defective"),
        ),
        (
            ["the lamp is dead, order 99120", "oops that was my loyalty card number, the order is 1043"],
            ("1043", {2: 1}, "defective"),
        ),
        (["I want to return the vase", "no wait, the mirror", "it's scratched"], ("1042", {2: 1}, "damaged")),
        (["three glasses are broken", "sorry, I miscounted, it's two"], ("1042", {3: 2}, "damaged")),
        (["le vase est cassé", "pardon, en fait il manquait"], ("1042", {1: 1}, "missing")),
        (["I want to return something", "actually, where is order 1043?"], "TRACK1043"),
        (["je veux faire un retour", "non en fait annulez plutôt la 1044"], "annulation"),
        (["order 1042 is damaged", "forget it, let me talk to someone"], "asks for a person"),
        (["trois verres sont cassés", "2"], ("1042", {3: 2}, "damaged")),
        (["Mon plaid n'est jamais arrivé, remboursez-moi"], "pas encore été expédiée"),
        (["rien n'est cassé, je voulais juste savoir comment entretenir le miroir"], "ne rien inventer"),
        (["where is order 1042?", "and 1043?"], "TRACK1043"),
        (["où en est mon remboursement ?", "celle de la lampe"], "pour la commande 1043"),
        (["bonjour", "sorry, do you speak English? where is my order"], "1044, placed"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_conversation_ends_where_it_should(messages, expected):
    chat = Chat()
    replies = [chat.say_and_approve(message) for message in messages]
    found = outcome(chat, replies[-1])
    assert found == expected if isinstance(expected, tuple) else expected in found, (messages, found)


@pytest.mark.parametrize(
    "messages",
    [
        ("who won the world cup?", "tell me a joke"),
        ("j'ai un souci", "ça va pas du tout"),
        ("asdkj", "qwe rty"),
    ],
)
def test_first_miss_offers_choices_and_the_second_a_person(messages):
    chat = Chat()
    first, second = map(chat.say, messages)
    assert len(first.choices) == 4 and ("pass you" in second.text or "en relation" in second.text)
    chat.say("ok")
    assert chat.called == ["handoff"]
