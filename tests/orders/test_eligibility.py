from datetime import date

import pytest

from orders.rules.eligibility import (
    Doubt,
    Journey,
    Windows,
    find_doubt,
    guarantee_deadline,
    withdrawal_deadline,
)

day = date.fromisoformat
LEGAL = Windows()


def delivered(on):
    return Journey("delivered", day("2020-01-01"), day(on))


@pytest.mark.parametrize(
    ("received", "deadline"),
    [
        pytest.param("2025-03-03", "2025-03-17", id="the day of receipt does not count"),
        pytest.param("2025-03-01", "2025-03-17", id="Saturday"),
        pytest.param("2025-03-02", "2025-03-17", id="Sunday"),
        pytest.param("2025-06-30", "2025-07-15", id="14 July"),
        pytest.param("2025-04-05", "2025-04-22", id="a weekend, then Easter Monday"),
        pytest.param("2026-12-18", "2027-01-04", id="New Year, then a weekend"),
        pytest.param("2024-02-15", "2024-02-29", id="leap day"),
    ],
)
def test_withdrawal_ends_on_a_working_day(received, deadline):
    assert withdrawal_deadline(delivered(received), LEGAL) == day(deadline)


def test_holidays_are_those_of_the_shops_country():
    assert withdrawal_deadline(delivered("2025-06-30"), Windows(country="BE")) == day("2025-07-14")


def test_guarantee_from_a_leap_day_ends_with_february():
    assert guarantee_deadline(delivered("2024-02-29"), LEGAL) == day("2026-02-28")


@pytest.mark.parametrize(
    ("reason", "last_day", "next_day"),
    [
        ("changed_mind", "2025-03-17", "2025-03-18"),
        *((fault, "2027-03-03", "2027-03-04") for fault in ("damaged", "defective", "wrong_item", "missing")),
    ],
)
def test_window_runs_from_receipt_through_its_last_day(reason, last_day, next_day):
    journey = delivered("2025-03-03")
    assert find_doubt(journey, reason, day("2025-03-03"), LEGAL) is None
    assert find_doubt(journey, reason, day(last_day), LEGAL) is None
    assert find_doubt(journey, reason, day(next_day), LEGAL) == Doubt.LATE


def test_shop_may_give_longer_windows():
    journey, windows = delivered("2025-03-03"), Windows(withdrawal_days=30, guarantee_months=36)
    assert find_doubt(journey, "changed_mind", day("2025-04-02"), windows) is None
    assert find_doubt(journey, "defective", day("2028-03-03"), windows) is None


def test_without_a_delivery_date_the_order_date_grants_but_never_proves_lateness():
    journey = Journey("shipped", day("2025-03-03"), None)
    assert find_doubt(journey, "changed_mind", day("2025-03-17"), LEGAL) is None
    assert find_doubt(journey, "changed_mind", day("2025-03-18"), LEGAL) == Doubt.POSSIBLY_LATE


@pytest.mark.parametrize(
    ("journey", "doubt"),
    [
        (Journey("pending", day("2025-03-03"), None), Doubt.NOT_SHIPPED),
        (Journey("cancelled", day("2025-03-03"), day("2025-03-04")), Doubt.ORDER_CANCELLED),
        (Journey("delivered", day("2025-03-03"), day("2025-03-02")), Doubt.ODD_DATES),
        (Journey("delivered", day("2025-03-03"), day("2025-03-06")), Doubt.ODD_DATES),
        (Journey("shipped", day("2025-03-06"), None), Doubt.ODD_DATES),
    ],
)
def test_doubtful_order_goes_to_a_person(journey, doubt):
    assert find_doubt(journey, "damaged", day("2025-03-05"), LEGAL) == doubt
