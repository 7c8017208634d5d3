"""Reading an address, a wanted variant, and which of the two a message is about."""

import pytest

from assistant.language.guided import GuidedModel
from assistant.language.guided.intents import classify
from assistant.language.guided.postal import country_of, read_address
from assistant.language.guided.reader import Reader
from assistant.language.guided.utterance import heard
from assistant.language.guided.variants import asked_options, wish_in

PARTS = ("name", "address_1", "address_2", "postcode", "city", "region")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c'est 3 rue du Moulin 44000 Nantes et pas l'autre", "3 rue du Moulin|44000|Nantes|FR"),
        (
            "Jeanne Morel\n12 bis avenue de Gaulle\nBât B, appt 14\n92100 Boulogne-Billancourt\nFrance",
            "Jeanne Morel|12 bis avenue de Gaulle|Bât B, appt 14|92100|Boulogne-Billancourt|FR",
        ),
        ("8 bd Voltaire, 75011 Paris au lieu du 4 rue Neuve 69001 Lyon", "8 bd Voltaire|75011|Paris|FR"),
        (
            "j'ai mis 4 rue Neuve 69001 Lyon mais c'est 9 chemin des vignes 13100 aix en provence svp",
            "9 chemin des vignes|13100|aix en provence|FR",
        ),
        ("2 rue du 8 Mai 1945 93200 Saint-Denis", "2 rue du 8 Mai 1945|93200|Saint-Denis|FR"),
        ("Rue Haute 12, 1000 Bruxelles", "Rue Haute 12|1000|Bruxelles|BE"),
        ("chemin de la Forêt 5, CH-1018 Lausanne", "chemin de la Forêt 5|1018|Lausanne|CH"),
        (
            "order 10455 to Flat 2, 14 Mill Lane, Leeds LS1 4AB instead",
            "14 Mill Lane|Flat 2|LS1 4AB|Leeds|GB",
        ),
        (
            "from 1 High St, York YO1 7HH to 22 baker street london nw1 6xe",
            "22 baker street|NW1 6XE|london|GB",
        ),
        (
            "Tom Reed, 160 Pine Ave, San Francisco, CA 94109",
            "Tom Reed|160 Pine Ave|94109|San Francisco|CA|US",
        ),
        ("le 42 à la place du 40, commande 10449", ""),
        ("ordered 2 days ago, is it on the way", ""),
    ],
)
def test_an_address_is_read_as_it_is_typed(text, expected):
    parts = read_address(text).parts
    assert "|".join(filter(None, [*map(parts.get, PARTS), country_of(parts, "FR")])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it's too big, can I have a S?", {"Size": {"S"}}),
        ("j'ai pris du M mais il m'a l'air petit, du L svp", {"Size": {"L"}}),
        ("a large rather than a small", {"Size": {"L"}}),
        ("une taille au-dessus", {"Size": {"L"}}),
        ("two sizes up", {"Size": set()}),
        ("in blue", {"Colour": {"Bleu nuit", "Bleu ciel"}}),
        ("la bleue ciel, pas la bleu nuit", {"Colour": {"Bleu ciel"}}),
        ("it's the grey one that I'd like to swap", {}),
    ],
)
def test_a_wish_names_only_the_options_that_change(text, expected):
    colours, sizes = ("Gris", "Bleu nuit", "Bleu ciel"), ("L", "S", "M")
    variants = [{"options": f"Colour: {colour}; Size: {size}"} for colour in colours for size in sizes]
    assert asked_options(wish_in(text), variants, {"options": "Colour: Gris; Size: M"}) == expected


@pytest.mark.parametrize(
    ("text", "label", "public_name"),
    [
        ("le 44 à la place du 42 c'est possible ?", "exchange", "return"),
        ("vous m'avez envoyé du 44 au lieu du 42", "return", "return"),
        ("I picked the wrong size, cancel the order", "cancel_order", "cancel_order"),
        ("can one cancel an order?", "question.cancel", "question"),
        ("I gave you my old address", "change_address", "question"),
        ("we have moved, so delete the note about the porch", "forget", "forget"),
        ("is the desk lamp in stock?", "product", "question"),
        ("I forgot to enter my promo code", "question.discount", "question"),
        ("je n'ai pas reçu mon étiquette de retour", "return_label", "return"),
    ],
)
def test_a_wish_is_told_from_its_lookalikes_and_keeps_its_public_name(text, label, public_name):
    assert (classify(heard(text), Reader(None, {})).label, GuidedModel().intent_of(text)) == (
        label,
        public_name,
    )
