"""The address and the parcels that files give."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from orders.actions.orders import LineRecord
from orders.models import Order
from orders.parcels import Parcel
from orders.postal_addresses import Address
from tests.orders.sheets import sheet
from tests.support.shop import add_order

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

PLACE = "address_1;address_2;postcode;city;country"
HOME = Address("", "3 rue du Relais", "Bât. B", "01000", "Bourg", "", "FR")


def lamps(headers, *rows):
    return sheet(f"quantity;unit_price;{headers}", *(f"1;40;{row}" for row in rows))


def address():
    return Order.objects.get().delivery_address


def parcels():
    return [each.parcel for each in Order.objects.get().shipments.all()]


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        (PLACE, "3 rue du Relais;Bât. B;01000;Bourg;fr"),
        ("Adresse;Complément d'adresse;CP;Ville;Pays", "3 rue du Relais;Bât. B;1000;Bourg;France"),
        (f"{PLACE};Ville", "3 rue du Relais;Bât. B;1000.0;Bourg;Frankreich;Lyon"),
        (f"{PLACE};Shipping City", "3 rue du Relais;Bât. B;'01000;Lyon;France (FR);Bourg"),
        ("Rue;Adresse 2;CP;Ville;Ville;Pays", "3 rue du Relais;Bât. B;01 000;Lyon;Bourg;FRA"),
    ],
)
def test_an_address_is_read_however_it_is_written(run, headers, cells):
    run(lamps(headers, cells))
    assert address() == HOME


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("country", "Narnia", "is not a country"),
        ("tracking_url", "javascript:alert(1)", "is not a link"),
        ("tracking_url", "https://user@carrier.example/", "is not a link"),
        ("shipped_at", "soon", "is not a date"),
        ("parcel_status", "lost at sea", "is not one of"),
        ("address_2", "x" * 256, "is longer than 255"),
    ],
)
def test_a_bad_cell_is_left_out_and_its_order_is_kept(run, column, cell, cause):
    report = run(lamps(f"status;tracking_number;address_1;{column}", f"shipped;6A1;1 Grand-Rue;{cell}"))
    assert [each for each in map(str, report["warnings"]) if column in each and cause in each]
    assert (Order.objects.get().flaws, address(), parcels()) == (
        None,
        Address("", "1 Grand-Rue"),
        [Parcel("6A1")],
    )


@pytest.mark.parametrize(
    ("cells", "is_pickup_point"),
    [
        ("1 rue du Relais;Colissimo;Domicile", False),
        ("1 rue Haute;Mondial Relay;", True),
        ("1 rue Haute;Mondial Relay;Livraison à domicile", False),
        ("1 rue Haute;;Colissimo Point Retrait", True),
        ("Point Relais Tabac du Port;;", True),
        ("4 Locker Lane;;", False),
    ],
)
def test_a_pickup_point_is_told_from_a_home(run, cells, is_pickup_point):
    run(lamps("address_1;carrier;shipping_method", cells))
    assert address().is_pickup_point is is_pickup_point


def test_a_file_that_tells_less_keeps_the_rest_and_another_place_keeps_nothing(run):
    run(
        lamps(
            f"{PLACE};tracking_number;carrier;shipped_at",
            "3 rue du Relais;Bât. B;01000;Bourg;FR;6A1;GLS;2025-03-17",
        )
    )
    for headers, cells in [("sku", "L"), ("city", "BOURG"), (PLACE, ";;;;"), ("tracking_number", "6A1")]:
        run(lamps(headers, cells))
        assert (address().address_2, parcels()) == ("Bât. B", [Parcel("6A1", None, date(2025, 3, 17), "GLS")])
    run(lamps("address_1;city", "9 quai Neuf;Lyon"))
    assert address() == Address(address_1="9 quai Neuf", city="Lyon")


def test_a_carrier_or_a_planned_day_does_not_make_an_order_shipped(run):
    run(lamps("status;carrier;shipped_at", f"pending;Colissimo;{timezone.localdate() + timedelta(days=2)}"))
    assert not Order.objects.get().may_have_shipped
    run(lamps("shipped_at", "2025-03-17"))
    assert Order.objects.get().status == "shipped"


def test_an_order_is_delivered_when_its_last_parcel_is(run):
    run(lamps("tracking_number;delivered_at", "A;2025-03-18", "B;"))
    order = Order.objects.get()
    assert (order.status, order.delivered_on, order.is_in_transit) == ("shipped", None, True)
    run(lamps("tracking_number;delivered_at", "A;2025-03-18", "B;2025-03-20"))
    assert parcels() == [Parcel("A", date(2025, 3, 18)), Parcel("B", date(2025, 3, 20))]
    assert Order.objects.get().delivered_on == date(2025, 3, 20)


def test_shopifys_export_gives_the_address_and_the_day_of_shipping(run):
    run(
        "Name,Email,Financial Status,Fulfillment Status,Fulfilled at,Currency,Subtotal,Total,Created at,"
        "Lineitem quantity,Lineitem name,Lineitem price,Shipping Method,Billing City,Shipping Name,"
        "Shipping Street,Shipping Address1,Shipping Address2,Shipping City,Shipping Zip,Shipping Country\n"
        "#1,a@example.com,paid,fulfilled,2025-03-17 09:00:00 +0100,EUR,40,40,2025-03-14 09:00:00 +0100,"
        "1,Lamp,40,Colissimo domicile,Lyon,Ana Roy,3 rue Haute B,3 rue Haute,B,Bourg,'01000,FR"
    )
    assert address() == Address("Ana Roy", "3 rue Haute", "B", "01000", "Bourg", "", "FR")
    assert parcels() == [Parcel(shipped_on=date(2025, 3, 17), carrier="Colissimo")]


def test_a_line_that_was_swapped_keeps_nothing_of_its_old_variant():
    add_order("1", lines=[LineRecord("Boots", 1, 90_00, "B-38", options="Size: 38", variant_shop_id="8")])
    line = add_order("1", lines=[LineRecord("Boots", 1, 90_00, "B-39")]).lines.get()
    assert (line.number, line.sku, line.options, line.variant_shop_id) == (1, "B-39", "", "")


def test_a_tracking_number_that_a_spreadsheet_rounded_is_pointed_out(run):
    result = run(lamps("tracking_number;carrier", "1,23457E+13;DPD"))
    assert any("has lost digits" in each for each in result["warnings"])
