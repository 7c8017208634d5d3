"""What is not understood makes no card, and loses nothing that the customer has already said."""

import pytest

from tests.language.guided.shop import order
from tests.language.guided.test_messy_returns import HOME, THE, cards, play

CLOTHES = (order("4176", ("Wool Coat", 1), ("Leather Gloves", 1), ("Running Shoes Size 9", 1)),)
LIGHTS = (order("7370", ("Desk Lamp Black", 1), ("LED Bulb E27", 4)),)
SPORT = (order("7421", ("Baskets running 43", 1), ("Veste coupe-vent L", 1)),)
COFFEE = (order("6814", ("Ceramic Mug", 4), ("French Press", 1)), order("6805", ("Coffee Grinder", 1)))
TWO_ORDERS = "the grinder stopped working and one of the mugs came chipped"
KEPT_LAMP = ["you sent the wrong lamp", "actually we'll keep it. but one of the bulbs is dead"]


def ticks(reply):
    items = {item["line"]: item["quantity"] for item in reply.picker.get("items", [])}
    return items, reply.picker.get("fit") or reply.picker.get("reason")


@pytest.mark.parametrize(
    "text",
    [
        "ah attendez j'en vois un 3eme qui est fêlé",
        "ah attendez un de plus est cassé",
        "attendez il y en a un qui est fêlé",
        "ah non encore un",
        "oups 1 verre supplémentaire cassé",
    ],
)
def test_one_more_leads_to_a_picker_without_the_old_count(text):
    chat, reply = play(THE, ["2 verres cassés", text])
    assert not chat.open_cards and ticks(reply) == ({}, "damaged") and "vérifier" in reply.text


@pytest.mark.parametrize("text", ["hmm en fait j'en garde une", "actually I'll keep one of them"])
def test_keeping_one_of_two_does_not_drop_the_return(text):
    chat, reply = play(LIGHTS, ["I want to return 2 bulbs", text])
    assert not chat.open_cards and ticks(reply) == ({}, "changed_mind")


def test_asking_whether_something_else_is_cancelled_withdraws_no_card():
    chat, _reply = play(THE, ["2 verres cassés", "remboursement. et le mixeur il est annulé ?"])
    assert chat.open_cards


def test_a_reason_given_for_another_orders_goods_is_not_preset():
    orders = (order("7370", ("Rain jacket blue", 1)), order("7371", ("Running shoes 42", 1)))
    said = ["you sent me a red jacket, i ordered blue. also the shoes are too tight", "the jacket first then"]
    assert ticks(play(orders, said)[1]) == ({1: 1}, None)


def test_a_reason_that_is_denied_does_not_come_back():
    chat, reply = play(CLOTHES, ["the coat is too small", "its not too small, its the wrong colour"])
    assert "too_small" not in str([cards(chat), reply.picker])


def test_goods_that_may_be_kept_are_not_ticked():
    toys = (order("7372", ("Puzzle Venise", 1), ("Peluche lapin", 2)),)
    said = "la boite du puzzle est un peu écrasée mais je le garde. une des peluches a l'oreille déchirée"
    chat, reply = play(toys, [said])
    assert not chat.open_cards and 1 not in ticks(reply)[0]


def test_keeping_the_other_ones_gives_up_no_return():
    shirts = (order("7373", ("Oxford Shirt Blue", 1), ("Oxford Shirt White", 2)),)
    chat, reply = play(shirts, ["the blue shirt is too big, white ones fit great so im keeping those"])
    assert "too_big" in str([cards(chat), reply.picker])


def test_keeping_one_unit_does_not_take_its_whole_line_off_the_card():
    bed = (order("7374", ("Housse de couette", 1), ("Taie d'oreiller", 2)),)
    chat, reply = play(
        bed, ["je veux retourner la housse et les 2 taies", "attendez je garde aussi une taie"]
    )
    assert not chat.open_cards and ticks(reply) == ({1: 1}, "changed_mind")


def test_a_correction_that_changes_nothing_is_not_called_a_new_card():
    chat, reply = play(THE, ["1 verre cassé", "ah attendez celui d'à côté est fêlé"])
    assert not chat.proposals and chat.open_cards and "rien changé" in reply.text


@pytest.mark.parametrize(
    ("orders", "texts", "expected"),
    [
        (CLOTHES, ["coat is too big", "oh and the gloves too, same problem"], ({1: 1, 2: 1}, "too_big")),
        (HOME, ["the kettle leaks, had it less than 2 months"], ({3: 1}, "defective")),
        (HOME, ["the kettle leaks, had it less than 2 months", "ok"], ({3: 1}, "defective")),
        (HOME, ["all but one of the plates are broken"], ({}, "damaged")),
        (CLOTHES, ["return the coat and the gloves", "actually just the coat"], ({1: 1}, "changed_mind")),
        (CLOTHES, ["coat is too big", "sorry my mistake its the gloves"], ({2: 1}, "too_big")),
        (
            THE,
            ["je veux tout retourner sauf la carafe, la couleur me plait pas"],
            ({1: 1, 2: 6, 3: 1}, "changed_mind"),
        ),
        (LIGHTS, KEPT_LAMP, ({2: 1}, "defective")),
    ],
)
def test_the_picker_starts_from_what_is_known(orders, texts, expected):
    _, reply = play(orders, texts)
    assert ticks(reply) == expected and "its own return" not in reply.text


@pytest.mark.parametrize(
    ("orders", "texts", "expected"),
    [
        (LIGHTS, [*KEPT_LAMP, "just 1 bulb, doesnt light up"], [({2: 1}, "defective")]),
        (HOME, ["all but one of the plates are broken", "5 plates, rims cracked"], [({1: 5}, "damaged")]),
        (HOME, ["all but one of the plates are broken", "5 plates obviously"], [({1: 5}, "damaged")]),
        (HOME, ["all but one of the plates are broken", "5 plates, the box was crushed"], []),
        (COFFEE, ["order 6814 something is broken", "the grinder"], [({1: 1}, "damaged")]),
        (COFFEE, [TWO_ORDERS, "both", "ok the grinder first"], [({1: 1}, "defective")]),
        (
            SPORT,
            [
                "les baskets sont trop grandes et la veste est déchirée",
                "finalement les baskets je les garde avec une semelle ça ira, juste la veste",
            ],
            [({2: 1}, "damaged")],
        ),
    ],
)
def test_answers_end_on_these_cards(orders, texts, expected):
    assert cards(play(orders, texts)[0]) == expected
