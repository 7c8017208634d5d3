"""Which lines go on the card, when a message names more than it claims or titles look alike."""

import pytest

from tests.language.guided.shop import Chat, order

BIKES = (
    order(
        "5101",
        ("Chambre à air 700x25", 4),
        ("Chambre à air 700x32", 2),
        ("Casque urbain", 1),
        ("Bidon 750 ml", 3),
        ("Pompe à pied", 1),
    ),
)
MUSIC = (
    order(
        "7301", ("Guitar strap", 1), ("Jack cable 3 m", 2), ("Jack cable 6 m", 3), ("Tuner", 1), ("Capo", 2)
    ),
)
TEA = (
    order("5201", ("Théière en fonte", 1), ("Tasse bleue", 4), ("Tasse blanche", 2), ("Thé noir", 2)),
    order("5150", ("Théière en verre", 1), ("Boîte à thé", 3)),
)
SHIRTS = (
    order(
        "3001",
        ("T-shirt - S", 1),
        ("T-shirt - M", 1),
        ("T-shirt - L", 1),
        ("Bougie 200 g", 3),
        ("Bougie 500 g", 2),
    ),
)


def talk(orders, *texts):
    chat = Chat(orders)
    return chat, [chat.say_and_approve(text) for text in texts][-1]


def card(orders, *texts):
    chat, _ = talk(orders, *texts)
    return {line: count for _, items, _ in chat.proposals for line, count in items.items()}


@pytest.mark.parametrize(
    ("orders", "texts", "lines"),
    [
        (BIKES, ["je garde le casque, je renvoie la pompe"], {5: 1}),
        (BIKES, ["le casque et la pompe sont cassés", "en fait pas la pompe"], {3: 1}),
        (MUSIC, ["the tuner and 2 capos are broken", "remove the tuner"], {5: 2}),
    ],
)
def test_what_is_kept_stays_off_the_card(orders, texts, lines):
    assert card(orders, *texts) == lines


@pytest.mark.parametrize(
    ("orders", "text"),
    [
        (BIKES, "je garde le casque, je renvoie le reste, ça ne me plaît pas"),
        (BIKES, "Le casque est cassé. La pompe ça va, les bidons aussi."),
        (BIKES, "La pompe est cassée. Du coup je ne peux pas mettre mon casque."),
        (BIKES, "la pompe a rayé le casque dans le carton"),
        (BIKES, "le casque est cassé et la pompe fait un bruit bizarre"),
        (MUSIC, "I received everything but the strap"),
        (MUSIC, "The strap is fine but I don't like it"),
        (MUSIC, "The tuner is broken. I love the strap though."),
        (MUSIC, "The tuner is broken so I can't use my capos"),
        (MUSIC, "neither capo works"),
        (SHIRTS, "un t-shirt est troué et une bougie est cassée"),
    ],
)
def test_goods_that_may_or_may_not_be_claimed_are_left_to_the_picker(orders, text):
    chat, reply = talk(orders, text)
    assert reply.picker and not chat.proposals


def test_goods_of_another_order_are_not_taken_for_their_look_alike():
    chat, reply = talk(TEA, "la théière en fonte est cassée et deux boîtes à thé sont cabossées")
    assert chat.proposals == [("5150", {2: 2}, "damaged")] and "Théière en fonte" in reply.text


@pytest.mark.parametrize(
    ("orders", "texts", "lines"),
    [
        (MUSIC, ["two of the 6 m cables are dead and one capo is snapped"], {3: 2, 5: 1}),
        (MUSIC, ["one of the cables is faulty", "the 3m one"], {2: 1}),
        (BIKES, ["une chambre à air est percée", "la 700x32"], {2: 1}),
        (SHIRTS, ["le t-shirt taille L est troué"], {3: 1}),
        (SHIRTS, ["le t-shirt m'est arrivé troué"], {}),
        (TEA, ["ma théière est cassée", "celle en fonte"], {1: 1}),
        (TEA, ["une tasse est cassée", "pas la bleue", "une tasse blanche"], {3: 1}),
        (TEA, ["deux tasses sont cassées"], {}),
        (TEA, ["deux tasses sont cassées", "Tout"], {}),
        (
            TEA,
            ["deux tasses sont cassées", "une de chaque", "1 tasse bleue et 1 tasse blanche"],
            {2: 1, 3: 1},
        ),
    ],
)
def test_look_alike_lines_are_told_apart_or_asked_about(orders, texts, lines):
    assert card(orders, *texts) == lines


@pytest.mark.parametrize("correction", ["sorry, only 1 capo", "sorry, only the tuner"])
def test_a_correction_that_may_drop_the_other_items_is_left_to_the_picker(correction):
    chat, reply = talk(MUSIC, "the tuner and 2 capos are broken", correction)
    assert reply.picker and not chat.open_cards


def test_an_order_chosen_by_a_detail_stays_chosen():
    orders = (order("7401", ("Ceramic bowl", 4)), order("7350", ("Steel bowl", 2)))
    chat, _ = talk(orders, "my bowl arrived cracked", "not the steel one", "3")
    assert chat.proposals == [("7401", {1: 3}, "damaged")]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("la boîte à thé est intacte, c'est le casque qui est cassé", "5101"),
        ("la théière est cassée, pas la boîte à thé", "5150"),
    ],
)
def test_the_order_is_that_of_the_faulty_item_and_a_sound_one_only_settles_a_tie(text, number):
    chat = Chat([*TEA, *BIKES])
    chat.say(text)
    assert chat.proposals[0][0] == number


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        ("I want to return the Ripped jeans", ({1: 1}, "changed_mind")),
        ("the salt and pepper mill is broken", ({2: 1}, "damaged")),
        ("2 Mug, blue and 1 Mug, red are broken", ({3: 2, 4: 1}, "damaged")),
        ("one Pain sans gluten is missing", ({5: 1}, "missing")),
    ],
)
def test_the_words_of_a_title_say_nothing_of_the_claim(text, proposal):
    lines = [("Ripped jeans", 1), ("Salt and pepper mill", 1), ("Mug, blue", 3), ("Mug, red", 2)]
    chat, _ = talk([order("4001", *lines, ("Pain sans gluten", 2))], text)
    assert chat.proposals == [("4001", *proposal)]
