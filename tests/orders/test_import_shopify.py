import pytest

from orders.models import Order
from tests.orders.exports import shopify, shopify_item
from tests.orders.importing import paid

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

FIGURES = {
    "order discount": ({"Discount Amount": "9.60", "Subtotal": "86.40", "Total": "92.40"}, [6480, 2160], 600),
    "line discount": (
        {"Lineitem discount": "12.00", "Discount Amount": "12.00", "Subtotal": "84.00", "Total": "90.00"},
        [6000, 2400],
        600,
    ),
    "line discount apart": ({"Lineitem discount": "12", "Subtotal": "84", "Total": "90"}, [6000, 2400], 600),
    "free delivery": ({"Discount Amount": "6.00", "Total": "96.00"}, [7200, 2400], 0),
    "all free": ({"Discount Amount": "102.00", "Subtotal": "0", "Taxes": "0", "Total": "0"}, [0, 0], 0),
    "tax added": ({"Taxes": "10.20", "Total": "112.20"}, [7920, 2640], 660),
    "tax on goods only": ({"Taxes": "9.60", "Total": "111.60", "Tax 1 Name": "Tax 10%"}, [7920, 2640], 600),
    "exempt item": ({"Lineitem taxable": "false", "Taxes": "3.00", "Total": "105.00"}, [7200, 2640], 660),
    "duties": ({"Duties": "4.00", "Total": "106.00"}, [7200, 2400], 1000),
}


@pytest.mark.parametrize("case", FIGURES)
def test_what_was_paid_lands_on_the_right_line(run, case):
    changes, lines, shipping = FIGURES[case]
    run(shopify(changes))
    assert paid() == (lines, shipping)


def test_tip_is_paid_but_is_no_item_to_return(run):
    run(shopify({"Total": "105.00"}, more=[shopify_item("Tip", 1, "3.00")]))
    assert paid() == ([7200, 2400], 900)


def test_row_cut_short_skips_its_order(run):
    assert "cut short" in run(shopify().rstrip(",\r\n"))["error"]


def test_order_without_an_address_is_kept_with_a_warning(run):
    assert "No e-mail address" in run(shopify({"Email": ""}))["warnings"][0]
    assert Order.objects.get().customer is None


def test_an_older_export_does_not_undo_a_refund(run):
    run(shopify({"Refunded Amount": "22.00", "Financial Status": "partially_refunded"}))
    assert "lower refunds" in run(shopify())["warnings"][0]
    assert Order.objects.get().shop_refunds_cents == 22_00
