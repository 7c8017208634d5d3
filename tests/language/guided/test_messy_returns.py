"""Untidy conversations: what is known stays known, and no card is wrong or left behind."""

import json

import pytest

from tests.language.guided.shop import Chat, order

YOGA = (order("3749", ("Yoga Mat", 1), ("Cork Block", 2), ("Cotton Strap", 1), ("Water Bottle", 1)),)
HIKE = (
    order("6290", ("Rain Jacket Green", 1), ("Hiking Boots 43", 1), ("Beanie", 1)),
    order("6708", ("Head Torch", 1), status="pending"),
)
HOME = (order("7063", ("Dinner Plate", 6), ("Cereal Bowl", 4), ("Electric Kettle", 1), ("Toaster", 1)),)
DECOR = (order("7100", ("Scented Candle", 2), ("Round Mirror", 1), ("Coffee Beans 250g", 3)),)
THE = (order("2735", ("Théière en fonte", 1), ("Verre à vin", 6), ("Thé vert sencha", 1), ("Carafe", 1)),)
MODE = (order("2846", ("Jean slim T40", 1), ("Housse de couette bleue", 1), ("Casque bluetooth", 1)),)
JOUETS = (order("9432", ("Puzzle", 1), ("Peluche lapin", 2)), order("9876", ("Trottinette enfant", 1)))
KETTLE = "the kettle leaks all over the counter, want my money back"
JEAN = "le jean est trop petit"


def play(orders, texts):
    chat = Chat(orders)
    return chat, [chat.say_and_approve(text) for text in texts][-1]


def cards(chat):
    """Each open card's items, and its fit or else its reason."""
    calls = [call for message in chat.messages for call in getattr(message, "calls", ())]
    fits = {
        tuple(item["line"] for item in arguments["items"]): arguments.get("fit")
        for arguments in (
            json.loads(call.arguments) for call in calls if call.name == "create_return_voucher"
        )
    }
    found = [(items, fits[tuple(items)] or reason) for _, items, reason in chat.open_cards]
    return sorted(found, key=lambda card: min(card[0]))


ENDINGS = [
    (HIKE, ["I hereby withdraw from the contract", "Order 6708"], [({1: 1}, "changed_mind")]),
    (DECOR, ["I hereby withdraw from the contract"], [({1: 2, 2: 1, 3: 3}, "changed_mind")]),
    (MODE, ["le casque est cassé", "je me suis trompée c'est le jean", "le jean"], []),
    (HOME, [KETTLE, "i tried to fix it already"], [({3: 1}, "defective")]),
    (HOME, [KETTLE, "please send me the label"], [({3: 1}, "defective")]),
    (THE, ["3 verres cassés", "ils étaient au fond du carton"], [({2: 3}, "damaged")]),
    (HOME, ["I received everything but the kettle"], []),
    (MODE, [JEAN, "non pardon trop grand"], [({1: 1}, "too_big")]),
    (MODE, [JEAN, "et le casque aussi je le rends"], [({1: 1}, "too_small"), ({3: 1}, "changed_mind")]),
    (THE, ["3 verres cassés", "non 2 pardon"], [({2: 2}, "damaged")]),
    (THE, ["tout est cassé sauf la carafe"], [({1: 1, 2: 6, 3: 1}, "damaged")]),
    (
        HOME,
        ["the kettle is broken and I want to return the toaster", "I changed my mind"],
        [({3: 1}, "damaged"), ({4: 1}, "changed_mind")],
    ),
    (
        YOGA,
        [
            "id like to send back everything except the bottle, just not going to use it tbh",
            "I changed my mind",
            "hm actually ill keep the strap",
        ],
        [({1: 1, 2: 2}, "changed_mind")],
    ),
    (
        YOGA,
        ["return both blocks", "never mind", "no!! i still want to return the blocks"],
        [({2: 2}, "changed_mind")],
    ),
    (
        HIKE,
        ["jacket is too big and the boots came with the sole peeling off. returning both"],
        [({1: 1}, "too_big"), ({2: 1}, "defective")],
    ),
    (
        HIKE,
        [
            "ordered a green jacket and you sent me a red one. also when does the torch ship",
            "replacement, in green this time. and you didnt answer about the torch",
        ],
        [({1: 1}, "wrong_item")],
    ),
    (HIKE, ["just the jacket, its the wrong colour, not what i ordered"], [({1: 1}, "wrong_item")]),
    (
        HOME,
        ["hi box came tuesday and two of the plates are in pieces. bowls are fine thankfully"],
        [({1: 2}, "damaged")],
    ),
    (HOME, [KETTLE], [({3: 1}, "defective")]),
    (HOME, [KETTLE, "you know what leave it, my husband says he can fix it"], []),
    (HOME, [KETTLE, "the neighbour has a spare so whatever", "Cancel this request"], []),
    (HOME, [KETTLE, "the neighbour has a spare so whatever", "Keep this request"], [({3: 1}, "defective")]),
    (
        HOME,
        [
            "want to return the toaster, it doesnt heat up",
            "oh wait sorry i meant the kettle, toaster is fine",
        ],
        [({3: 1}, "defective")],
    ),
    (
        DECOR,
        ["return the candles and the mirror is chipped too", "both candles", "I changed my mind"],
        [({1: 2}, "changed_mind"), ({2: 1}, "damaged")],
    ),
    (
        DECOR,
        [
            "i paid for 3 bags of coffee and theres only 2 in the box",
            "i dont want a refund just send the missing bag",
        ],
        [({3: 1}, "missing")],
    ),
    (
        THE,
        [
            "la théière est arrivée cassée et il manque le thé",
            "ah pardon le thé était au fond du carton, je l'ai trouvé",
        ],
        [({1: 1}, "damaged")],
    ),
    (
        THE,
        [
            "bonjour jai recu mes verres et y en a 2 de cassés, la carafe ca va",
            "ah mince en fait 3, je viens d'en voir un autre fêlé",
        ],
        [({2: 3}, "damaged")],
    ),
    (
        THE,
        ["je veux tout retourner sauf la carafe, j'ai changé d'avis", "hmm en fait je garde les verres"],
        [({1: 1, 3: 1}, "changed_mind")],
    ),
    (
        MODE,
        [
            "le jean me serre trop je rentre pas dedans, je voudrais le renvoyer",
            "je peux avoir le 42 a la place ?",
            "le jean ! je veux l'échanger contre une taille 42",
        ],
        [({1: 1}, "too_small")],
    ),
    (MODE, ["le casque est défectueux, pas de son a gauche"], [({3: 1}, "defective")]),
    (
        MODE,
        [
            "J'ai commandé une housse bleue et j'en reçois une rose. Bravo.",
            "je veux juste la bleue que j'ai commandée",
        ],
        [({2: 1}, "wrong_item")],
    ),
    (
        JOUETS,
        [
            "il manque une peluche dans le colis et la trottinette a le guidon tordu",
            "et pour la peluche du coup",
            "je veux juste qu'on me l'envoie",
        ],
        [({1: 1}, "damaged"), ({2: 1}, "missing")],
    ),
]


@pytest.mark.parametrize(("orders", "texts", "expected"), ENDINGS)
def test_conversation_ends_on_these_cards(either_classifier, orders, texts, expected):
    assert cards(play(orders, texts)[0]) == expected


def test_what_is_not_understood_beside_a_card_offers_to_keep_or_cancel_it():
    _, reply = play(HOME, [KETTLE, "the neighbour has a spare so whatever"])
    assert reply.choices == ("Keep this request", "Cancel this request")


def test_a_picker_for_several_reasons_starts_from_the_first_and_can_be_left():
    chat, reply = play(HIKE, ["the jacket is too big rather than not, and the boots are faulty or something"])
    assert reply.picker["items"] == [{"line": 1, "quantity": 1}] and reply.picker["fit"] == "too_big"
    assert "its own return" in reply.text
    assert "not opening any return" in chat.say(reply.choices[0]).text


def test_a_smell_of_burning_gets_a_word_on_safety_first():
    assert play(HOME, ["the toaster died, smells of burning"])[1].text.startswith("For your safety")
