import pytest

from orders.numbers import matching_numbers


@pytest.mark.parametrize("stored", ["1042", "#1042", "CMD-1042", "001042", "FR1042"])
@pytest.mark.parametrize(
    "typed", ["1042", "#1042", " # 1042. ", "n° 1042", "Nº1042", "cmd-1042", "commande numéro 1042", "1 042"]
)
def test_number_matches_as_people_type_it(typed, stored):
    assert matching_numbers(typed, ["1041", stored, "10420"]) == [stored]


@pytest.mark.parametrize("typed", ["104", "042", "1043", "10420", "11042", "1042b", "", "#", "commande", "0"])
def test_near_miss_matches_nothing(typed):
    assert matching_numbers(typed, ["1042", "CMD-1042", "FR1042"]) == []


def test_one_series_never_finds_another():
    assert matching_numbers("EN1042", ["FR1042", "1042"]) == []


@pytest.mark.parametrize("typed", ["fr-1042", "n° FR 1042", "order #fr1042"])
def test_series_tells_two_orders_apart(typed):
    assert matching_numbers(typed, ["EN1042", "FR1042"]) == ["FR1042"]


def test_closest_spelling_wins():
    assert matching_numbers("#1042", ["1042", "#1042"]) == ["#1042"]
    assert matching_numbers("n° 1042", ["FR1042", "1042"]) == ["1042"]


def test_equally_good_matches_are_all_returned():
    assert matching_numbers("1042", ["EN1042", "FR1042"]) == ["EN1042", "FR1042"]
