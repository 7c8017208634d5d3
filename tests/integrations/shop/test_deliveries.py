"""The address and the parcels that a connected shop gives."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from assistant.integrations.shop.refresh import refresh_parcels
from orders.models import Connection, Order
from orders.parcels import Parcel
from orders.postal_addresses import Address
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import Reply
from tests.support.shopify_orders import carriage, event, line, parcel

pytestmark = pytest.mark.slow_so_only_on("sqlite")

SHOPIFYS = {
    "name": "Ana Roy",
    "address1": "3 rue Haute",
    "zip": "69001",
    "city": "Lyon",
    "countryCodeV2": "FR",
}
WOOS = {
    "first_name": "Ana",
    "last_name": "Roy",
    "address_1": "3 rue Haute",
    "postcode": "69001",
    "city": "Lyon",
    "country": "FR",
}
HOME = Address("Ana Roy", "3 rue Haute", "", "69001", "Lyon", "", "FR")


def synced(shop):
    shop.connect()
    run_jobs()
    return Order.objects.get()


def parcels():
    return [each.parcel for each in Order.objects.get().shipments.all()]


def meta(**values):
    return [{"key": key, "value": value} for key, value in values.items()]


def test_shopify_gives_the_address_the_variant_and_the_last_event(shopify):
    events = [event("IN_TRANSIT", "2026-03-03T08:00:00Z"), event("DELAYED", "2026-03-04T08:00:00Z", "Neige")]
    sent = parcel("6A1", company="GLS", url="https://gls.example/6A1", displayStatus="DELAYED", events=events)
    sent |= {"createdAt": "2026-03-02T23:30:00Z", "estimatedDeliveryAt": "2026-03-06T10:00:00Z"}
    lamp = line("Lamp", 1, "60.00", variant={"legacyResourceId": "77"})
    shopify.add_order("#1", lamp, shippingAddress=SHOPIFYS, fulfillments=[sent])
    order = synced(shopify)

    assert (order.delivery_address, order.lines.get().variant_shop_id) == (HOME, "77")
    at, link = datetime(2026, 3, 4, 8, tzinfo=UTC), "https://gls.example/6A1"
    left = timezone.localdate(datetime(2026, 3, 2, 23, 30, tzinfo=UTC))
    assert parcels() == [Parcel("6A1", None, left, "GLS", link, "delayed", "Neige", at, date(2026, 3, 6))]


def test_shopify_syncs_without_the_right_to_addresses_or_products(shopify):
    def deny(call, reply):
        if "query ChangedOrders" in str(call.body):
            paths = [["orders", "nodes", 0, "shippingAddress", "address1"], ["orders", "nodes", 0, "variant"]]
            reply.body["errors"] = [
                {"message": "No.", "path": each, "extensions": {"code": "ACCESS_DENIED"}} for each in paths
            ]

    shopify.add_order(
        "#1",
        shippingAddress=SHOPIFYS | {"address1": None},
        shippingLines=[carriage("0", title="Point Relais")],
    )
    shopify.meddle = deny
    assert synced(shopify).delivery_address == Address(is_pickup_point=True)


def test_an_event_that_the_sync_missed_is_read_when_the_data_is_old(shopify):
    sent = parcel("6A1", displayStatus="IN_TRANSIT")
    shopify.add_order("#1", fulfillments=[sent])
    order = synced(shopify)
    sent["displayStatus"] = "FAILURE"

    assert not refresh_parcels(order)
    order.checked_at -= timedelta(minutes=16)
    assert refresh_parcels(order)
    assert parcels()[0].status == "sent_back"


def test_open_orders_get_their_address_after_the_upgrade(woo):
    placed = woo.add_order("1", status="processing")
    woo.wait(hours=1)
    synced(woo)
    placed["shipping"] = WOOS
    run_jobs_later()
    assert Order.objects.get().address is None

    Connection.objects.update(has_read_addresses=False)
    run_jobs_later()
    assert (Order.objects.get().delivery_address, Connection.objects.get().has_read_addresses) == (HOME, True)


def test_woocommerces_plugins_give_parcels_and_pickup_points(woo):
    item = {
        "tracking_provider": "",
        "custom_tracking_provider": "Vélo",
        "tracking_number": "V1",
        "date_shipped": "1772539200",
    }
    item["custom_tracking_link"] = "https://velo.example/?n=%1$s"
    plugins = meta(
        _wc_shipment_tracking_items={"1": item},
        lpc_outward_parcel_number="6A1",
        _lpc_meta_pickUpLocationId="0123",
    )
    woo.add_order("1", status="lpc_anomaly", shipping=WOOS, meta_data=plugins, date_completed_gmt=None)

    assert synced(woo).delivery_address.is_pickup_point
    assert parcels() == [
        Parcel("6A1", carrier="Colissimo", status="held"),
        Parcel("V1", None, date(2026, 3, 3), "Vélo", "https://velo.example/?n=V1", "held"),
    ]


@pytest.mark.parametrize(("yes", "no"), [(True, False), ("1", "0")])
def test_a_fulfilment_ships_its_items_though_the_order_is_still_processing(woo, yes, no):
    marks = meta(_fulfillment_status="partially_fulfilled")
    placed = woo.add_order(
        "1", ("Lamp", 1, "5"), ("Cup", 2, "5"), status="processing", meta_data=marks, date_completed_gmt=None
    )
    items = [{"item_id": placed["line_items"][0]["id"], "qty": 1}]
    told = meta(
        _items=items, _tracking_number="1Z1", _shipment_provider="ups", _date_fulfilled="2026-03-03 10:00:00"
    )
    listed = [
        {"is_fulfilled": yes, "meta_data": told},
        {"is_fulfilled": no, "meta_data": meta(_tracking_number="2")},
    ]
    woo.meddle = lambda call, _reply: Reply(200, listed) if call.path.endswith("/fulfillments") else None
    order = synced(woo)

    assert (order.status, [each.shipped_units for each in order.lines.all()]) == ("shipped", [1, 0])
    assert parcels() == [Parcel("1Z1", shipped_on=date(2026, 3, 3), carrier="ups")]
