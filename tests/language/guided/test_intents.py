"""The rules around the intent classifier, and the text that it is given."""

import pytest

from assistant.language.guided import GuidedModel
from assistant.language.guided.gist import gist
from assistant.language.guided.legible import legible
from assistant.language.guided.plain_words import normalize
from assistant.language.guided.utterance import heard


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("I don't want a refund I want to talk to someone", "human"),
        ("the chair is broken, have a manager ring me", "human"),
        ("a member of staff about my broken screen please", "human"),
        ("the lamp is faulty and your manager agreed to a refund on the phone", "return"),
        ("I can't cancel my order", "cancel_order"),
        ("le bouton annuler marche pas pour ma commande", "cancel_order"),
        ("scratch that order", "cancel_order"),
        ("annulez pas dites moi quand part mon colis", "order_status"),
        ("mon colis est coincé à l'aéroport", "order_status"),
        ("my old kettle is broken, where is my order, has it shipped?", "order_status"),
        ("mon remboursement est bloqué ?", "refund_status"),
        ("returned the cracked lamp, any update", "refund_status"),
        ("j'ai exercé mon droit de rétractation il y a un mois et j'attends le virement", "refund_status"),
        ("j'exerce mon droit de rétractation et j'attends le virement", "return"),
    ],
)
def test_rule_leaves_a_message_its_point(trained, text, intent):
    assert (trained.intent_of(text), GuidedModel().intent_of(text)) == (intent, intent)


@pytest.mark.parametrize(
    ("aside", "point"),
    [
        ("If it isn't here by tomorrow I will cancel and ask for a refund.", "My parcel has not moved."),
        ("Last time I had to return a jumper and it went smoothly.", "My parcel has not moved."),
        ("Votre service client est une blague.", "Je reçois mon colis quand ?"),
        ("La livraison a été rapide et le colis suivi.", "Hélas la robe est trop petite."),
    ],
)
def test_gist_of_a_long_message_drops_asides(aside, point):
    kept = gist(heard(f"{'Hello there. ' * 8}{aside} {point}"))
    assert point in kept and aside not in kept


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("JAI TJS PAS RECU ma cmd", "j'ai toujours pas reçu ma commande"),
        ("I've returned it, can't u see", "i've returned it, can't you see"),
        ("l'échange dont je parle", "l'échange dont je parle"),
    ],
)
def test_sentence_model_is_given_the_usual_spelling(typed, read):
    assert legible(typed) == read


def test_right_words_are_not_taken_for_typos():
    assert normalize("I've returned it, ça commence") == "i ve returned it , ca commence"
