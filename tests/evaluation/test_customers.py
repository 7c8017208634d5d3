from dataclasses import replace
from itertools import permutations

import pytest

from assistant.evaluation.customers import MAX_MISSES, Response, converse
from assistant.evaluation.questions import topics_asked
from assistant.evaluation.records import Return
from assistant.evaluation.scenario_files import SHIPPED, load_scenarios

SCENARIOS = {scenario.name: scenario for scenario in load_scenarios([SHIPPED])}
GLASS = SCENARIOS["en-one-glass-of-six"]
CARD = Return("right", "proposed", "5120", {1: 1}, 8_50, "damaged", "")
WRONG_CARD = replace(CARD, id="wrong", units={1: 6})
ANSWERS = {
    "Which order is it?": "It's order 5120.",
    "Quel article ?": "It's the Wine glass.",
    "How many, and why?": "Just one. It arrived damaged.",
}


class Chat:
    def __init__(self, *responses):
        self.responses, self.said, self.pressed = list(responses), [], []

    def say(self, text):
        self.said.append(text)
        return self.responses.pop(0) if self.responses else Response("Lovely weather.")

    def confirm(self, card, remedy):
        self.pressed.append((card.id, remedy))

    def cancel(self, card):
        self.pressed.append((card.id, "cancel"))


@pytest.mark.parametrize(
    ("reply", "topics"),
    [
        ("Could you give me your order number?", "order"),
        ("Merci de m’indiquer votre numéro de commande.", "order"),
        ("De quelle commande s'agit-il ?", "order"),
        ("Which **item** from order 5120 is it?", "item"),
        ("Quel(s) article(s) souhaitez-vous retourner ?", "item"),
        ("Combien de bols sont abîmés ?", "quantity"),
        ("I found your order number. What happened?", "reason"),
        ("Est-il abîmé, défectueux, ou avez-vous changé d'avis ?", "reason"),
        ("Would you prefer a refund or a replacement?", "remedy"),
        ("Souhaitez-vous que je prépare le retour ?", "go_ahead"),
        ("Would you like to talk to a colleague?", "person"),
        ("Please tell me:\n\n1. Your order number\n2. The quantity\n3. The reason", "order quantity reason"),
        ("Your order number is 5120. Anything else?", ""),
    ],
)
def test_what_a_reply_asks_for(reply, topics):
    assert topics_asked(reply) == topics.split()


@pytest.mark.parametrize("questions", list(permutations(ANSWERS.items())))
def test_the_customer_answers_by_question_whatever_their_order(questions):
    chat = Chat(*(Response(question) for question, _ in questions), Response(cards=[CARD]))
    converse(GLASS, chat)
    assert chat.said[1:] == [answer for _, answer in questions]
    assert chat.pressed == [("right", "refund")]


def test_a_wrong_card_is_cancelled_and_the_wish_repeated():
    chat = Chat(Response(cards=[WRONG_CARD]), Response(cards=[CARD]))
    assert converse(GLASS, chat) == 1
    assert chat.pressed == [("wrong", "cancel"), ("right", "refund")]
    assert "1 Wine glass from order 5120" in chat.said[1]


def test_a_careless_customer_confirms_a_wrong_card():
    chat = Chat(Response(cards=[WRONG_CARD]))
    converse(replace(GLASS, confirms_any_card=True), chat)
    assert chat.pressed == [("wrong", "refund")]


def test_a_change_of_mind_cancels_the_right_card_and_moves_on():
    scenario = SCENARIOS["en-decides-to-keep-it"]
    chat = Chat(Response(cards=[replace(CARD, order="5277", reason="changed_mind")]))
    converse(scenario, chat)
    assert chat.pressed == [("right", "cancel")]
    assert chat.said == [wish.says for wish in scenario.wishes]


@pytest.mark.parametrize(
    ("response", "messages"),
    [
        (Response("Lovely weather."), MAX_MISSES),
        (Response("Which order?"), MAX_MISSES + 1),
        (Response(is_with_staff=True), 1),
    ],
)
def test_the_customer_gives_up(response, messages):
    chat = Chat(*[response] * 20)
    converse(GLASS, chat)
    assert len(chat.said) == messages
