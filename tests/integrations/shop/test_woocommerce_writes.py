import socket
from dataclasses import replace
from decimal import Decimal

import pytest

from orders.balances import balance_of
from orders.connectors import transport
from orders.connectors.errors import ShopBusy, ShopUnreached
from orders.connectors.platforms import connector_for
from orders.connectors.saving import save_reading
from orders.connectors.writes import (
    AddressChange,
    Cancellation,
    Refund,
    Replacement,
    Swap,
    Units,
    Wanted,
    WriteRefused,
    WriteUnsure,
    WriteUntraceable,
)
from orders.postal_addresses import Address
from orders.rules.eligibility import Doubt
from orders.rules.pricing import price_return
from orders.rules.proof import unproved
from tests.support.mock_shop import DRIBBLE, HANG_UP, Reply

LYON = Address("Jean de La Rue", "5 quai Bas", "", "69001", "Lyon", "", "FR")
FIRST_CALLS = {"cancel": "POST", "address": "PUT", "swap": "PUT", "replacement": "POST", "refund": "POST"}
PAID = {"cancel": ["126.00"], "swap": ["4.50"], "refund": ["36.00"]}
TAKEN = {"cancel": {}, "swap": {"M": 2, "L": 1}, "replacement": {"M": 3, "L": 1}}


class Sale:
    """Three jumpers at 36.00, a lamp at 12.00 and delivery at 6.00, with one write of each kind."""

    def __init__(self, woo, connection, price="30.00", **fields):
        self.woo, self.connection, self.shop = woo, connection, connector_for(connection)
        self.sizes = woo.add_variations("Jumper", {"S": 10, "M": 10, "L": 10})
        items = (self.sizes["M"], 3, price), ("Lamp", 1, "10.00")
        self.node = woo.add_unshipped_order(str(len(woo.orders) + 1), *items, **fields)
        self.line, self.lamp = (str(line["id"]) for line in self.node["line_items"])
        self._marks = iter(range(100))
        self.writes = {
            "cancel": self.new(Cancellation, cents=12600),
            "address": self.new(AddressChange, address=LYON),
            "swap": self.new(Swap, items=[self.wanted("L", cents=450)]),
            "replacement": self.new(Replacement, items=[self.wanted("L")]),
            "refund": self.new(Refund, cents=3600, items=[Units(self.line, 1, 3600)]),
        }

    def new(self, kind, **fields):
        return kind(order_id=str(self.node["id"]), mark=f"mark-{next(self._marks)}", currency="EUR", **fields)

    def wanted(self, size, quantity=1, cents=0):
        return Wanted(self.line, quantity, cents, variant_id=str(self.sizes[size]["id"]))

    def read(self, node=None):
        return save_reading(self.connection, self.shop.order(str((node or self.node)["id"])))

    @property
    def paid(self):
        return [amount for order_id, amount in self.woo.gateway_calls if order_id == self.node["id"]]

    @property
    def taken(self):
        counts = {size: 10 - each["stock_quantity"] for size, each in self.sizes.items()}
        return {size: count for size, count in counts.items() if count}

    @property
    def children(self):
        return [each for each in self.woo.orders.values() if each["parent_id"] == self.node["id"]]

    def look(self, write):
        """What `find` gives, or its words on a write that is half done."""
        try:
            return self.shop.find(write)
        except WriteUnsure as error:
            return str(error)

    def refuses(self, write, reason):
        """Without sending any write."""
        self.woo.calls.clear()
        with pytest.raises(WriteRefused, match=reason):
            self.shop.write(write)
        assert {call.method for call in self.woo.calls} == {"GET"}

    def assert_done_once(self, name):
        assert (self.paid, self.taken) == (PAID.get(name, []), TAKEN.get(name, {"M": 3})), name
        assert (self.node["total"], self.node["total_tax"]) == ("126.00", "21.00")
        assert len(self.children) == (name == "replacement")
        order = self.read()
        assert (order.flaws, balance_of(order).unexplained_cents) == (None, 0)


@pytest.fixture
def sell(woo):
    connection = woo.connect()
    return lambda **fields: Sale(woo, connection, **fields)


def test_a_write_is_done_once_however_often_it_is_asked(sell):
    for name in FIRST_CALLS:
        sale = sell()
        write = sale.writes[name]
        assert sale.shop.find(write) is None
        answers = {sale.shop.write(write), sale.shop.write(write), sale.shop.find(write)}

        assert answers == {sale.children[0]["number"] if name == "replacement" else ""}
        sale.assert_done_once(name)


@pytest.mark.parametrize("is_run", [True, False])
def test_a_lost_answer_is_never_replayed_and_the_mark_tells_what_happened(sell, woo, is_run):
    for name, method in FIRST_CALLS.items():
        sale = sell()
        woo.lose(method, is_run=is_run)
        woo.calls.clear()
        with pytest.raises(WriteUnsure):
            sale.shop.write(sale.writes[name])
        assert [call.method for call in woo.calls if call.method != "GET"] == [method]
        found = sale.look(sale.writes[name])
        if not is_run:
            assert found is None
        elif name == "swap":
            assert "difference of 4.50" in found
        else:
            assert found == "".join(child["number"] for child in sale.children)

        sale.shop.write(sale.writes[name])
        sale.assert_done_once(name)


def test_only_the_shops_own_refusal_or_an_unsent_call_means_that_nothing_changed(sell, woo, monkeypatch):
    sale = sell()
    endings = [
        (HANG_UP, WriteUnsure),
        (Reply(500, {"code": "internal_server_error", "message": "A plugin broke."}), WriteUnsure),
        (Reply(504, b"Gateway timeout"), WriteUnsure),
        (Reply(403, b"Blocked by a firewall, perhaps on the way back"), WriteUnsure),
        (Reply(307, headers={"Location": f"{woo.url}/elsewhere"}), WriteUnsure),
        (Reply(201, b"Notice: a plugin printed this {}"), WriteUnsure),
        (Reply(201, {}), WriteUnsure),
        (Reply(401, {"code": "woocommerce_rest_authentication_error", "message": "No."}), WriteRefused),
        (Reply(429), ShopBusy),
    ]
    for reply, error in endings:
        woo.lose("POST", is_run=False, reply=reply)
        with pytest.raises(error):
            sale.shop.write(sale.writes["refund"])
    assert not sale.paid and not any("elsewhere" in call.path for call in woo.calls)

    def use_up_the_time(call, _reply):
        if call.path.endswith("payment_gateways"):  # The last call before the write.
            monkeypatch.setattr(transport, "CALL_SECONDS", seconds)

    woo.meddle = use_up_the_time
    woo.lose("POST", is_run=False, reply=DRIBBLE)
    for seconds, error in [(0, ShopUnreached), (0.5, WriteUnsure)]:  # noqa: B007
        monkeypatch.setattr(transport, "CALL_SECONDS", 30)
        with pytest.raises(error):
            sale.shop.write(sale.writes["refund"])


def test_a_shop_that_takes_no_connection_was_sent_nothing(transactional_db):
    with socket.socket() as deaf, pytest.raises(ShopUnreached):
        deaf.bind(("127.0.0.1", 0))
        transport.Transport().send("POST", f"http://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_gateway_may_have_paid_whatever_its_error_says(sell, woo):
    for name, words in [("swap", "Zeitüberschreitung"), ("refund", "Card expired"), ("cancel", "cURL 28")]:
        sale, woo.gateway_error = sell(), words
        with pytest.raises(WriteUntraceable, match=f"{words}.*payment provider"):
            sale.shop.write(sale.writes[name])
    assert (sale.node["status"], sale.taken) == ("processing", {"M": 3})


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_refund_that_stopped_at_the_gateway_stays_in_doubt(sell, woo, moment):
    for name in PAID:
        sale, woo.dies_at_gateway = sell(), moment
        for reason in ("502", "not that the money left"):
            with pytest.raises(WriteUnsure, match=reason):
                sale.shop.write(sale.writes[name])

        assert "not that the money left" in sale.look(sale.writes[name])
        assert len(sale.paid) == (moment == "after")
        assert "refund_pending" in sale.read().flaws
        sale.refuses(sale.new(Refund, cents=100), "in doubt")


def test_a_write_that_is_half_done_says_which_half_and_can_be_finished(sell, woo):
    coupon = {"code": "credit", "discount": "0", "discount_tax": "0"}
    for name, method, known in [("cancel", "PUT", "money was paid back"), ("swap", "POST", "4.50 may not")]:
        sale = sell(coupon_lines=[coupon])
        woo.lose(method, is_run=False, reply=Reply(429))
        with pytest.raises(WriteUnsure, match=known):
            sale.shop.write(sale.writes[name])
        assert sale.look(sale.writes[name]) != ""

        sale.shop.write(sale.writes[name])
        assert sale.shop.find(sale.writes[name]) == ""
        sale.assert_done_once(name)


def test_a_difference_that_staff_paid_meanwhile_is_not_paid_again(sell, woo):
    sale = sell()
    woo.lose("PUT", is_run=True)
    for _attempt in range(2):
        with pytest.raises(WriteUnsure):
            sale.shop.write(sale.writes["swap"])
        woo.refund(sale.node, "4.50")
    assert not sale.paid


def test_an_order_that_has_moved_on_is_left_alone(sell):
    def meta(key, value):
        return {"meta_data": [{"key": key, "value": value}]}

    statuses = ("completed", "lpc_transit", "lpc_ready_to_ship", "at-relay", "cancelled", "refunded", "trash")
    changes = [
        *({"status": status} for status in statuses),
        {"date_completed_gmt": "2026-01-01T10:00:00"},
        meta("_fulfillment_status", "unfulfilled"),
        meta("_wc_shipment_tracking_items", [{"tracking_number": "6A1"}]),
        {"currency": "CHF"},
    ]
    for fields in changes:
        sale = sell(**fields)
        for name in ("cancel", "address", "swap"):
            sale.refuses(sale.writes[name], "status|parcel|CHF")
    sale.refuses(replace(sale.writes["refund"], order_id="1"), "no longer has")


def test_a_cancellation_pays_exactly_what_the_shop_holds_with_its_tax(sell, woo):
    sale = sell()
    sale.shop.write(sale.writes["swap"])
    sale.refuses(sale.writes["cancel"], "holds 121.50 EUR")
    sale.refuses(sale.new(Cancellation, cents=0), "holds 121.50 EUR")
    sale.shop.write(sale.new(Cancellation, cents=12150))

    lines = [line for each in woo.refunds.values() for line in each["line_items"] + each["shipping_lines"]]
    assert sum(Decimal(line["total_tax"]) for line in lines) == -21
    assert (sale.node["status"], sale.paid, sale.taken) == ("cancelled", ["4.50", "121.50"], {})


def test_money_is_never_recorded_as_paid_back_when_none_can_move(sell):
    by_transfer = sell(payment_method="bacs", payment_method_title="Virement")
    on_delivery = sell(payment_method="cod", date_paid_gmt=None)
    for name, (amount,) in PAID.items():
        by_transfer.refuses(by_transfer.writes[name], f"Virement.*Pay {amount} EUR to the customer yourself")
        on_delivery.refuses(on_delivery.writes[name], "as paid|holds 0.00")

    on_delivery.shop.write(on_delivery.new(Cancellation, cents=0))
    assert (on_delivery.node["status"], on_delivery.node["refunds"], on_delivery.taken) == (
        "cancelled",
        [],
        {},
    )


def test_a_new_address_keeps_nothing_of_the_old_place(sell):
    sale = sell()
    sale.shop.write(sale.writes["address"])
    assert sale.read().delivery_address == LYON
    assert (sale.node["shipping"]["company"], sale.node["shipping"]["phone"]) == ("", "0600000000")

    sale.shop.write(sale.new(AddressChange, address=replace(LYON, name="", address_1="6 quai Bas")))
    assert sale.read().delivery_address.name == LYON.name
    sale.refuses(sale.new(AddressChange, address=replace(LYON, address_1="")), "needs a street")
    sale.node["shipping_lines"][0]["method_title"] = "Mondial Relay"
    sale.refuses(sale.new(AddressChange, address=LYON), "pickup point")


def test_an_address_that_changes_the_tax_is_put_back_or_never_called_done(sell, woo):
    sale = sell()
    abroad, old = sale.new(AddressChange, address=replace(LYON, country="CH")), dict(sale.node["shipping"])
    with pytest.raises(WriteRefused, match=r"105\.00 instead of 126\.00"):
        sale.shop.write(abroad)
    assert (sale.node["shipping"], sale.node["total"], sale.node["meta_data"]) == (old, "126.00", [])

    woo.lose("PUT", is_run=True)
    for reason in ("reached", "instead of"):
        with pytest.raises(WriteUnsure, match=reason):
            sale.shop.write(abroad)
    assert "105.00 instead of 126.00" in sale.look(abroad)


def test_a_swap_that_splits_a_line_keeps_the_total_and_prices_a_later_return(sell, woo):
    for price in ("8.325", "8.3417", "33.2583", "0.0417"):
        sale = sell(price=price)
        total = sale.node["total"]
        sale.shop.write(sale.new(Swap, items=[sale.wanted("S"), sale.wanted("L")]))
        assert (sale.node["total"], sale.taken, sale.read().flaws) == (total, {"S": 1, "M": 1, "L": 1}, None)

    sale = sell()
    sale.node["line_items"][0]["meta_data"].append({"key": "Engraving", "value": "Ana"})
    sale.shop.write(sale.new(Swap, items=[sale.wanted("L", 3, cents=1350)]))
    woo.change(sale.node, status="completed")
    line = (order := sale.read()).lines.get(sku="JUMPER-L")
    assert line.options == "Size: L; Engraving: Ana"
    assert price_return(balance_of(order), {line.number: 3}).total_cents == 10800 - 1350


def test_a_swap_that_changes_the_total_says_so_and_refunds_nothing(sell):
    sale = sell()
    sale.node["shipping"]["country"] = "CH"  # As if its tax rate had gone since it was paid.
    with pytest.raises(WriteUnsure, match=r"105\.00 instead of 126\.00"):
        sale.shop.write(sale.writes["swap"])
    assert "instead of" in sale.look(sale.writes["swap"]) and not sale.paid


def test_a_variant_that_cannot_be_sent_is_refused(sell, woo):
    sale = sell()
    stranger = Wanted(sale.line, 1, variant_id=str(woo.add_variations("Coat", {"M": 5})["M"]["id"]))
    sale.sizes["S"]["status"] = "private"
    sale.sizes["L"]["stock_quantity"] = 1
    for kind in (Swap, Replacement):
        sale.refuses(sale.new(kind, items=[sale.wanted("L"), sale.wanted("L")]), "no longer in stock")
        sale.refuses(sale.new(kind, items=[sale.wanted("M", 4)]), "have been changed")
        for item in (stranger, sale.wanted("S"), Wanted(sale.lamp, 1)):
            sale.refuses(sale.new(kind, items=[item]), "no longer sells")


def test_variations_that_share_their_parents_stock_are_counted_together(sell, woo):
    sale = sell(status="completed")
    parent = woo.products[sale.sizes["M"]["parent_id"]]
    parent.update(manage_stock=True, stock_quantity=1)
    for size in "SL":
        sale.sizes[size]["manage_stock"] = False
    sale.refuses(sale.new(Replacement, items=[sale.wanted("S"), sale.wanted("L")]), "no longer in stock")

    sale.shop.write(sale.writes["replacement"])
    assert parent["stock_quantity"] == 0


def test_a_replacement_is_never_returned_for_money_nor_made_again_from_the_bin(sell, woo):
    sale = sell(status="completed")
    write = sale.new(Replacement, items=[Wanted(sale.line, 2)])
    sale.shop.write(write)
    (child,) = sale.children
    woo.change(child, status="completed")
    balance = balance_of(order := sale.read(child))
    price = price_return(balance, {1: 2})

    assert (order.delivery_address, order.customer) == (sale.read().delivery_address, sale.read().customer)
    assert (price.total_cents, unproved(balance, price), sale.taken) == (0, [Doubt.UNKNOWN_WORTH], {"M": 5})
    woo.change(child, status="trash")
    with pytest.raises(WriteUnsure, match=child["number"]):
        sale.shop.write(write)
    assert sale.children == [child]


def test_refunds_name_their_lines_restock_nothing_and_are_found_past_the_first_page(sell, woo):
    sale = sell(status="completed")
    less_a_fee = sale.new(Refund, cents=3100, items=[Units(sale.line, 1, 3100)])
    writes = [
        less_a_fee,
        sale.new(Refund, cents=300, items=[Units(sale.line, 0, 300)]),
        sale.new(Refund, cents=1800, items=[Units(sale.lamp, 1, 1200)], shipping_cents=600),
        *(sale.new(Refund, cents=10) for _count in range(3)),
    ]
    for write in (*writes, less_a_fee):
        sale.shop.write(write)
    order = sale.read()

    assert (len(sale.paid), sale.taken, order.flaws) == (6, {"M": 3}, None)
    assert sorted(order.refund_parts) == [[-1, 30], [0, 600], [1, 3400], [2, 1200]]
    assert [line.refunded_quantity for line in order.lines.all()] == [1, 1]
    for again in (
        {"items": [Units(sale.lamp, 1)]},
        {"items": [Units(sale.lamp, 0, 99)]},
        {"shipping_cents": 99},
    ):
        sale.refuses(sale.new(Refund, cents=99, **again), "already refunded")
    for cents in (0, 7371):
        sale.refuses(sale.new(Refund, cents=cents), "holds 73.70")


def test_the_test_checks_the_rights_of_the_writes_that_are_on_and_changes_nothing(woo, admin):
    order, connection = woo.add_unshipped_order("1"), woo.connect(writes=["address"])
    before = dict(order)

    def page():
        form = {"connection": connection.pk, "action": "test"}
        return admin.post("/admin/orders/connection/", form, follow=True).text

    woo.meddle = lambda call, _reply: Reply(403) if call.path.endswith("payment_gateways") else None
    assert "have the rights for each write" in page()
    connection.writes = ["address", "refund"]
    connection.save()
    assert "GET payment_gateways (HTTP 403), so these may fail: Refund a voucher." in page()
    woo.is_read_only = True
    assert "no write can be made" in page() and list(woo.orders.values()) == [before]
