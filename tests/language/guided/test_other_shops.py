"""Whole conversations, written by a model, in shops that sell other goods and number orders otherwise."""

import pytest

from tests.language.guided.shop import Chat, order

CLOTHES = (
    order(
        "FR-2026-0815",
        ("Robe longue fleurie - M", 1),
        ("Chaussettes laine (lot de 3)", 2),
        ("Ceinture cuir", 1),
    ),
    order("FR-2026-0790", ("Doudoune Alpes noire", 1), ("Legging sport", 2), ("Baskets blanches 39", 1)),
)
ELECTRONICS = (
    order("SO88213", ("Pixel 9 Phone Case", 2), ("USB-C Cable 2m", 3), ("Anker Power Bank 20000", 1)),
    order("SO88107", ('Dell 27" Monitor', 1), ("Wireless Mouse", 1), ("Sony WH-1000XM5 Headphones", 1)),
)
TOYS = (
    order("100004521", ("LEGO City Fire Station", 1), ("Wooden Train Set", 1), ("Plush Rabbit", 2)),
    order("100004388", ("Poupée Léa", 1), ("Voiture télécommandée", 1), ("Puzzle 1000 pièces", 2)),
)
FOOD = (
    order("XKBKNABJK", ("Huile d'olive 75 cl", 3), ("Miel de lavande", 4), ("Thé vert sencha", 1)),
    order("W-5512", ("Strawberry Jam", 6), ("Dark Chocolate Bar", 5), ("Red Wine Rioja 2019", 2)),
)
RANT_EN = (
    "This is the THIRD time I write and nobody answers. Customer for 10 years, I paid 349 euros and "
    "waited 2 weeks. Your courier left the box in the rain!!! "
)
RANT_FR = (
    "Franchement c'est inadmissible, ça fait 3 fois que j'écris et votre service client ne répond jamais. "
    "J'ai payé 89,90 € et attendu 15 jours pour un cadeau de Noël. "
)

CONVERSATIONS = [
    (CLOTHES, ["bonjour", "la robe est arrivée avec un accroc"], (0, {1: 1}, "damaged")),
    (
        CLOTHES,
        ["pb avec ma commande FR-2026-0790", "la fermeture de la doudoune est cassée"],
        (1, {1: 1}, "damaged"),
    ),
    (CLOTHES, ["les leggings sont troués", "les 2"], (1, {2: 2}, "damaged")),
    (CLOTHES, ["je veux renvoyer les chaussures", "elles sont trop petites"], (1, {3: 1}, "changed_mind")),
    (CLOTHES, [RANT_FR + "Et la ceinture est toute rayée !", "ok"], (0, {3: 1}, "damaged")),
    (CLOTHES, ["hi", "the seam of the dress has come undone"], (0, {1: 1}, "defective")),
    (CLOTHES, ["bjr", "g recu la doudoune dechirer"], (1, {1: 1}, "damaged")),
    (CLOTHES, ["bonsoir", "j'ai commandé la robe en M et j'ai reçu du XL"], (0, {1: 1}, "wrong_item")),
    (ELECTRONICS, ["hello", "my monitor has a crack across the screen"], (1, {1: 1}, "damaged")),
    (ELECTRONICS, ["order so88213", "2 of the 3 cables dont work"], (0, {2: 2}, "defective")),
    (
        ELECTRONICS,
        [RANT_EN + "And now the monitor is smashed. I want my money back.", "ok"],
        (1, {1: 1}, "damaged"),
    ),
    (ELECTRONICS, ["the powerbank is dented", "replacement please, not a refund"], (0, {3: 1}, "damaged")),
    (ELECTRONICS, ["la coque du téléphone est fendue", "une seule"], (0, {1: 1}, "damaged")),
    (ELECTRONICS, ["somthing arived brokn", "SO88107", "the mose"], (1, {2: 1}, "damaged")),
    (ELECTRONICS, ["the mouse is dead", "oh and the headphones too"], (1, {2: 1, 3: 1}, "defective")),
    (TOYS, ["one of the bunnies has a ripped ear", "yes"], (0, {3: 1}, "damaged")),
    (TOYS, ["bonjour", "il manque 3 pièces dans un des puzzles"], (1, {3: 1}, "missing")),
    (
        TOYS,
        [RANT_FR + "Ma fille a ouvert le paquet, la poupée a le bras arraché.", "oui"],
        (1, {1: 1}, "damaged"),
    ),
    (
        TOYS,
        ["commande 100004388", "la voiture n'avance pas même avec des piles neuves"],
        (1, {2: 1}, "defective"),
    ),
    (TOYS, ["my parcel was damaged", "the one with the lego", "the rabbits", "both"], (0, {3: 2}, "damaged")),
    (TOYS, ["the doll is broken", "sorry I meant the car"], (1, {2: 1}, "damaged")),
    (FOOD, ["bonjour", "deux bouteilles d'huile sont arrivées cassées"], (0, {1: 2}, "damaged")),
    (FOOD, ["mon colis est abîmé", "XKBKNABJK", "un pot de miel"], (0, {2: 1}, "damaged")),
    (FOOD, ["Order W-5512: 3 jars of jam smashed", "actually 4"], (1, {1: 4}, "damaged")),
    (FOOD, ["the chocolate arrived completely melted", "all of them"], (1, {2: 5}, "damaged")),
    (FOOD, ["bonjour", "le thé est périmé depuis octobre"], (0, {3: 1}, "defective")),
    (FOOD, [RANT_EN + "One bottle of wine was broken and it soaked the box.", "ok"], (1, {3: 1}, "damaged")),
    (FOOD, ["hello", "I ordered 6 jams but there were only 4 in the box"], (1, {1: 2}, "missing")),
]


@pytest.mark.parametrize(("orders", "messages", "expected"), CONVERSATIONS)
def test_conversation_ends_on_the_right_card(orders, messages, expected):
    chat = Chat(orders)
    replies = [chat.say_and_approve(message).text for message in messages]
    index, items, reason = expected
    assert chat.proposals == [(orders[index]["order_number"], items, reason)], replies
