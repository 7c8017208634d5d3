"""When an order should arrive, what is wrong with it, and the link to its carrier."""

from datetime import UTC, date, datetime

import pytest

from orders.carriers import tracking_link
from orders.parcels import Parcel
from orders.postal_addresses import Address
from orders.rules.outlook import Consignment, DeliveryTerms, Outlook, outlook_of

TERMS = DeliveryTerms(days_to_ship=2, days_to_deliver=3)


def may(day):
    """In 2026, the 1st, 8th, 14th and 25th are French holidays, and the 4th is a Monday."""
    return date(2026, 5, day)


def noon(day):
    return datetime(2026, 5, day, 12, tzinfo=UTC)


def outlook(today, *parcels, status="shipped", **facts):
    return outlook_of(Consignment(status, may(4), parcels, **facts), TERMS, may(today), UTC)


@pytest.mark.parametrize(
    ("ordered", "days", "due"), [(4, 2, 6), (7, 1, 11), (9, 0, 11), (4, 0, 4), (13, 2, 18)]
)
def test_weekends_and_holidays_do_not_count(ordered, days, due):
    assert DeliveryTerms(days_to_ship=days).ship_by(may(ordered)) == may(due)


def test_an_order_is_late_to_ship_the_day_after_it_should_have_left_unless_it_is_unpaid():
    assert outlook(6, status="pending") == Outlook("preparing", may(6), may(12))
    assert outlook(7, status="pending") == Outlook("preparing", may(6), trouble="late_to_ship")
    assert outlook(7, Parcel("6A1"), status="pending", is_unpaid=True) == Outlook("preparing", may(6))


def test_a_parcel_is_late_only_where_the_shop_would_know_of_its_arrival():
    parcel = Parcel(shipped_on=may(5))
    assert outlook(11, parcel) == Outlook("on_its_way", expected_on=may(11))
    assert outlook(12, parcel) == Outlook("on_its_way", was_expected_on=may(11))
    assert outlook(12, parcel, is_in_transit=True).trouble == "late"
    assert outlook(4).expected_on == may(7)  # It has left already, whatever the shop's usual time.


@pytest.mark.parametrize(
    ("facts", "stage", "expected", "trouble"),
    [
        ({"status": "delayed", "expected_on": may(22)}, "on_its_way", may(22), None),
        ({"status": "delayed", "expected_on": may(19)}, "on_its_way", None, "late"),
        ({"status": "out_for_delivery", "last_event_at": noon(20)}, "on_its_way", may(20), None),
        ({"status": "out_for_delivery", "last_event_at": noon(19)}, "on_its_way", None, "late"),
        ({"status": "in_transit", "last_event_at": noon(11)}, "on_its_way", None, "stuck"),
        ({"status": "in_transit", "last_event_at": noon(12)}, "on_its_way", None, "late"),
        ({"status": "attempted", "last_event_at": noon(19)}, "on_its_way", None, None),
        ({"status": "ready_for_pickup", "last_event_at": noon(6)}, "at_pickup_point", None, None),
        ({"status": "held", "expected_on": may(22)}, "on_its_way", None, "stuck"),
        ({"status": "sent_back", "expected_on": may(22)}, "on_its_way", None, "sent_back"),
        ({"status": "delivered"}, "delivered", None, None),
    ],
)
def test_the_carriers_news_outranks_the_shops_usual_days(facts, stage, expected, trouble):
    found = outlook(20, Parcel(shipped_on=may(5), **facts))
    assert (found.stage, found.expected_on, found.trouble) == (stage, expected, trouble)


def test_of_several_parcels_the_worst_or_the_last_counts():
    came, soon, later = (
        Parcel("A", may(6)),
        Parcel("B", expected_on=may(11)),
        Parcel("C", expected_on=may(13)),
    )
    assert outlook(7, came, later, soon) == Outlook("on_its_way", expected_on=may(13), is_estimate=False)
    assert outlook(7, later, Parcel("D", status="sent_back")).trouble == "sent_back"
    assert outlook(7, came, has_more_to_ship=True).trouble == "late_to_ship"


@pytest.mark.parametrize(
    ("carrier", "number", "country", "ending"),
    [
        ("", "6a 1234567890 1", "FR", "laposte.fr/outils/suivre-vos-envois?code=6A12345678901"),
        ("", "1Z999AA10123456784", "", "ups.com/track?tracknum=1Z999AA10123456784"),
        ("Chronopost (La Poste)", "XY123456789FR", "FR", "suivi-page?listeNumerosLT=XY123456789FR"),
        ("mondial_relay", "12345678", "FR", "?numeroExpedition=12345678&codePostal=01000"),
        ("InPost", "12345678", "FR", "?numeroExpedition=12345678&codePostal=01000"),
        ("InPost", "12345678", "PL", "inpost.pl/sledzenie-przesylek?number=12345678"),
        ("COLIS PRIVE", "D1234567", "FR", "?numColis=D1234567"),
        ("DPD Predict", "1234567", "FR", "trace.dpd.fr/fr/trace/1234567"),
        ("dpd", "1234567", "DE", "tracking.dpd.de/parcelstatus?query=1234567"),
        ("Post NL", "3SABC123", "NL", "/3SABC123-NL-01000"),
    ],
)
def test_a_link_is_built_from_the_carrier_or_from_a_number_that_only_one_has(
    carrier, number, country, ending
):
    address = Address(postcode="01000", country=country)
    assert tracking_link(Parcel(number, carrier=carrier), address).endswith(ending)


@pytest.mark.parametrize(
    ("carrier", "number"),
    [
        ("", "123456789012"),
        ("Pickups Ltd", "1234567"),
        ("UPS", "to follow"),
        ("GLS", "1234567, 1234568"),
        ("GLS", ""),
    ],
)
def test_no_link_is_guessed(carrier, number):
    assert tracking_link(Parcel(number, carrier=carrier), None) == ""
