"""What WooCommerce's three exports tell of an order's lines, payment and progress."""

import json
from pathlib import Path

import pytest

from orders.imports.options import Options
from orders.imports.shops import woocommerce_json
from orders.models import Line, Order
from tests.orders.exports import DAY, as_csv, rest, webtoffee, woocommerce_items
from tests.orders.importing import paid, run_on
from tests.support.environment import outside_data

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

HARD = Path(__file__).parent / "hard_orders"
LAMP = {"id": 1, "name": "Lampe", "quantity": 1, "total": "60.00", "total_tax": "12.00"}
BOWLS = {"id": 2, "name": "Bol", "quantity": 2, "total": "20.00", "total_tax": "4.00"}


def lines(*names):
    return list(Line.objects.values_list(*names, flat=len(names) == 1))


def stored(*names):
    return Order.objects.values_list(*names, flat=len(names) == 1).get()


def meta(**entries):
    return [{"key": key, "value": value} for key, value in entries.items()]


def item_rows(*items, **order):
    cells = {"Order Number": "1042", "Order Status": "Completed", "Order Date": DAY}
    cells |= {"Email (Billing)": "zoe@example.com", "Order Currency": "EUR"}
    cells |= {name.replace("_", " "): value for name, value in order.items()}
    return as_csv([cells | {"Item #": 1, "Item Name": "Vase", "Quantity": 1} | item for item in items])


@pytest.mark.parametrize("content", [rest(), webtoffee(), woocommerce_items()])
def test_a_clean_order_has_no_flaw(run, content):
    run(content)
    assert stored("flaws", "shop_total_cents", "unpaid_cents", "knows_refunds") == (None, 10200, 0, True)
    assert lines("is_worth_known", "refunded_quantity") == [(True, 0), (True, 0)]


@pytest.mark.parametrize(("total", "worth"), [(110, 10200), (90, 9000)])
@pytest.mark.parametrize("write", [rest, webtoffee, woocommerce_items])
def test_an_order_that_does_not_add_up_is_doubtful(run, write, total, worth):
    changes = {rest: {"total": total}, webtoffee: {"order_total": total}}
    run(write(**changes.get(write, {"changes": {"Order Total Amount": total}})))
    assert stored("flaws", "total_cents") == ({"total_differs": [total * 100, 10200]}, worth)


def test_a_bundles_parts_have_no_known_worth():
    run_on(HARD / "woo-bundle-part.json")
    assert lines("shop_id", "paid_cents", "is_worth_known") == [
        ("1", 15000, True),
        ("2", 0, False),
        ("3", 0, False),
    ]
    assert stored("flaws") is None


@pytest.mark.parametrize(
    "content",
    [
        rest(
            line_items=[
                LAMP | {"meta_data": meta(_woosb_ids="4/2")},
                BOWLS | {"meta_data": meta(_woosb_parent_id=3)},
            ]
        ),
        rest(line_items=[LAMP | {"composite_children": [2]}, BOWLS | {"composite_parent": 1}]),
        webtoffee()
        .replace("tax:12.00", "tax:12.00|meta:_bundled_items:a:1")
        .replace("color:Red", "meta:_bundled_by:f3"),
    ],
)
def test_a_bundle_whose_price_is_partly_on_its_parts_has_no_known_worth(run, content):
    run(content)
    assert lines("is_worth_known", "options") == [(False, ""), (False, "")]


def test_a_gift_card_that_was_bought_has_no_known_worth_and_keeps_no_code(run):
    card = BOWLS | {"meta_data": meta(pw_gift_card_number="AAAA-BBBB", To="tom@example.com")}
    run(rest(line_items=[LAMP, card]))
    assert lines("is_worth_known", "options") == [(True, ""), (False, "")]


def test_a_cut_length_is_one_unit_that_shows_its_measure():
    run_on(HARD / "woo-decimal-quantity.json")
    assert [(line.name, line.quantity, line.paid_cents) for line in Line.objects.all()] == [
        *(("Linen by the metre (× 2.5)", 1, 4500), ("Scissors", 1, 2000))
    ]
    assert stored("flaws") is None


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (webtoffee().replace("quantity:1|", "quantity:0.750|"), (1, 7200, "× 0.75")),
        (webtoffee().replace("quantity:1|", "quantity:2.0|"), (2, 7200, "")),
        (
            item_rows({"Quantity": "2,5", "Item Cost": "18,00"}, Order_Total_Amount="45,00"),
            (1, 4500, "× 2.5"),
        ),
    ],
)
def test_tables_have_cut_lengths_too(run, content, expected):
    run(content)
    assert (lines("quantity", "paid_cents", "options")[0], stored("flaws")) == (expected, None)


def test_options_leave_out_what_is_hidden_or_a_plugins(run):
    shown = {
        "key": "pa_matiere",
        "value": "lin",
        "display_key": "Matière",
        "display_value": "<b>Lin</b> &amp; soie",
    }
    others = meta(pa_size="m", _reduced_stock="1", erp_item_code="X", extras={"a": 1}, Backordered="1")
    simple = BOWLS | {"variation_id": 0, "meta_data": meta(Message="For Tom")}
    run(rest(line_items=[LAMP | {"variation_id": 4, "meta_data": [shown, *others]}, simple]))
    assert lines("options") == ["Matière: Lin & soie; Size: m", ""]


def test_options_that_are_too_long_lose_no_order(run):
    run(rest(line_items=[LAMP | {"meta_data": meta(text="\x00é" * 900)}, BOWLS]))
    assert lines("options")[0] == "Text: " + "é" * 494


def test_tables_have_options_too(run):
    run(webtoffee().replace("tax:12.00", "tax:12.00|meta:pa_size:xl|meta:_reduced_stock:1|_variation_id:9"))
    assert lines("options") == ["Size: xl", "Color: Red"]
    item = {"Item Cost": "9", "Item ID": "31", "Product Variation": "Size: M | Colour: Blue"}
    run(item_rows(item, Order_Total_Amount="9"))
    assert lines("shop_id", "options")[-1] == ("31", "Size: M; Colour: Blue")


def test_two_variations_with_one_title_keep_their_lines_in_any_order(run):
    order = json.loads(outside_data("woocommerce/47-variations-with-same-name.json").read_text())["order"]
    for _turn in range(2):
        run(json.dumps(order))
        assert [(line.shop_id, line.name) for line in Line.objects.all()] == [
            ("90", "Chemise (Taille: S; Couleur: Bleu; Matière: Lin)"),
            ("91", "Chemise (Taille: M; Couleur: Rouge; Matière: Lin)"),
        ]
        order["line_items"].reverse()


def test_a_gift_card_is_part_of_what_was_paid():
    run_on(HARD / "woo-gift-card.json")
    assert (paid(), stored("gift_card_cents", "flaws")) == (([7000], 500), (3000, None))


YITH = meta(_ywgc_applied_gift_cards={"GC-1": 24})
REDUCED = [LAMP, BOWLS | {"subtotal": "20.00", "subtotal_tax": "4.00", "total": "0.00", "total_tax": "0.00"}]
CARD_COUPON = {"code": "gc-1", "discount": "20", "discount_tax": "4"}
GIFT_CARDS = {
    "two cards": rest(total="78", gift_cards=[{"amount": 20}, {"amount": "4.00"}]),
    "PW": rest(total="78", pw_gift_cards_redeemed=[{"number": "A", "amount": "24.00"}]),
    "YITH": rest(total="78", meta_data=YITH),
    "YITH as a fee": rest(
        total="78", meta_data=YITH, fee_lines=[{"name": "Gift Card (GC-1)", "total": "-24"}]
    ),
    "YITH as a coupon": rest(total="78", meta_data=YITH, line_items=REDUCED, coupon_lines=[CARD_COUPON]),
    "Smart Coupons": rest(total="78", coupon_lines=[CARD_COUPON | {"discount_type": "smart_coupon"}]),
    "WebToffee": webtoffee(
        order_total="78", fee_total="-24", fee_items="name:Carte cadeau|total:-24.00|tax:0.00"
    ),
}


@pytest.mark.parametrize("case", GIFT_CARDS)
def test_each_plugins_gift_card_is_a_payment_and_no_discount(run, case):
    run(GIFT_CARDS[case])
    assert (paid(), stored("gift_card_cents", "flaws")) == (([7200, 2400], 600), (2400, None))


@pytest.mark.parametrize(
    "content",
    [
        rest(fee_lines=[{"total": "-100.00"}], total="2.00"),
        webtoffee(fee_total="-100", order_total="2"),
        item_rows({"Item Cost": "96"}, Order_Shipping_Amount=6, Order_Total_Fee="-100", Order_Total_Amount=2),
    ],
)
def test_a_negative_fee_above_the_goods_is_doubtful(run, content):
    run(content)
    assert stored("total_cents", "shipping_cents", "flaws") == (
        200,
        200,
        {"discount_above_goods": [10000, 9600]},
    )


def test_a_discount_entered_as_a_product_is_shared(run):
    run(rest(line_items=[LAMP, {"name": "Geste", "quantity": 1, "total": "-9.60"}, BOWLS], total="92.40"))
    assert (paid(), stored("flaws")) == (([6480, 2160], 600), None)


def test_a_line_and_its_tax_are_rounded_together(run):
    candle = LAMP | {"total": "10.825000", "total_tax": "2.165000"}
    run(rest(line_items=[candle, BOWLS | {"total": "100", "total_tax": "20"}], total="138.99"))
    assert paid() == ([1299, 12000], 600)


@pytest.mark.parametrize(
    ("figures", "expected", "flaws"),
    [
        ({"Order Total Tax Amount": "16", "Order Total Amount": "101"}, ([7200, 2400], 500), None),
        ({"Order Total Tax Amount": "4.68", "Order Total Amount": "89.68"}, ([6330, 2110], 528), None),
        (
            {"Order Total Tax Amount": "14.10", "Order Total Amount": "99.10"},
            ([6995, 2332], 583),
            {"tax_unsure": []},
        ),
        (
            {"Order Total Tax Amount": "13", "Order Shipping Tax Amount": "1", "Order Total Amount": "98"},
            *(([6900, 2300], 600), {"tax_unsure": []}),
        ),
    ],
    ids=["delivery untaxed", "all at 5.5%", "20% and 5.5%", "a blend that looks like 15%"],
)
def test_tax_for_the_whole_order_is_doubtful_only_if_rates_are_mixed(run, figures, expected, flaws):
    run(woocommerce_items(figures))
    assert (paid(), stored("flaws")) == (expected, flaws)


def test_line_totals_make_mixed_rates_exact(run):
    vase = {"Item Cost": "60", "Order Line Total": "60", "Order Line Tax": "12"}
    book = {
        "Item #": 2,
        "Item Name": "Livre",
        "Item Cost": "20",
        "Order Line Total": "20",
        "Order Line Tax": "1.10",
    }
    run(
        item_rows(
            vase, book, Order_Shipping_Amount=5, Order_Total_Tax_Amount="14.10", Order_Total_Amount="99.10"
        )
    )
    assert (paid(), stored("flaws")) == (([7200, 2110], 600), None)


def test_a_line_total_is_not_shared_over_the_units_that_a_refund_left(run):
    item = {"Quantity": 2, "Item Cost": "10", "Order Line Total": "30", "Order Line Tax": "0"}
    run(item_rows(item, Order_Total_Amount="30"))
    assert (paid(), stored("flaws")) == (([2000], 0), {"total_differs": [3000, 2000]})


def test_items_that_repeat_for_each_coupon_count_once(run):
    run(item_rows(*({"Item Cost": "30", "Coupon Code": code} for code in "ab"), Order_Total_Amount="30"))
    assert (paid(), stored("flaws")) == (([3000], 0), None)


PAID_ON = f"{DAY}T11:00:00"


@pytest.mark.parametrize(
    ("content", "unpaid"),
    [
        *(
            (rest(status=status, date_paid=None), 10200)
            for status in ("pending", "on-hold", "failed", "cancelled")
        ),
        (rest(status="on-hold", date_paid=PAID_ON), 0),
        (rest(status="processing"), 0),
        (rest(status="completed", date_paid=None), 0),
        (rest(status="processing", payment_method="cod", date_paid=None), 10200),
        (rest(status="lpc_transit", payment_method="cod", date_paid=None), 10200),
        (rest(status="completed", payment_method="cod"), 0),
        (rest(status="on-hold", total="72", gift_cards=[{"amount": 30}]), 7200),
        (webtoffee(status="wc-on-hold", paid_date=""), 10200),
        (webtoffee(status="on-hold", paid_date=DAY), 0),
        (webtoffee(status="on-hold", paid_date="1970-01-01 00:00:00"), 10200),
        (woocommerce_items({"Order Status": "Attente paiement"}), 10200),
        (
            woocommerce_items(
                {"Order Status": "En cours", "Payment Method Title": "Paiement à la livraison"}
            ),
            10200,
        ),
    ],
)
def test_what_is_unpaid(run, content, unpaid):
    run(content)
    assert stored("unpaid_cents", "flaws") == (unpaid, None)


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        *((status, ("shipped", True, None)) for status in ("lpc_transit", "wc-lpc_anomaly")),
        ("lpc_delivered", ("delivered", False, None)),
        ("lpc_ready_to_ship", ("pending", False, None)),
        ("lpc_partial_exp", ("shipped", True, {"partly_shipped": []})),
        ("trash", ("cancelled", False, None)),
        ("packed", ("pending", False, {"unknown_status": ["packed"]})),
    ],
)
def test_a_plugins_status(run, theirs, expected):
    run(rest(status=theirs))
    assert stored("status", "is_in_transit", "flaws") == expected

    run(rest(status="completed"))
    assert stored("status", "is_in_transit", "flaws") == ("shipped", False, None)


def test_the_shops_mapping_comes_first():
    options = Options(statuses={"At relay": "delivered", "completed": "pending"})
    for theirs, ours in [("wc-at-relay", "delivered"), ("completed", "pending")]:
        (draft,) = woocommerce_json.read_orders(rest(status=theirs), options)
        assert (draft.record.status, draft.record.flaws) == (ours, {})


@pytest.mark.parametrize(
    ("files", "shipped"),
    [
        ([rest(status="refunded", date_completed=PAID_ON)], [1, 2]),
        ([webtoffee(status="refunded", completed_date=DAY)], [1, 2]),
        ([rest(status="lpc_delivered"), *[rest(status="refunded", date_completed=None)] * 2], [1, 2]),
        ([rest(status="processing"), rest(status="refunded", date_completed=None)], [0, 0]),
    ],
)
def test_a_refunded_order_keeps_the_fact_that_it_shipped(run, files, shipped):
    for content in files:
        run(content)
    assert [line.shipped_units for line in Line.objects.all()] == shipped
