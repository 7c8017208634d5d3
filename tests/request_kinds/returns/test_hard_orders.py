"""Awkward exports, from the file to the customer's claim. Their rows are invented."""

import pytest

from assistant.models import Request
from tests.orders.importing import run_on
from tests.support.clock import at
from tests.support.customers import Chat
from tests.support.environment import ROOT

FILES = ROOT / "tests" / "orders" / "hard_orders"
WIX = ["--map", "Contact email=email", "--map", "Date created=ordered_at"]
AMAZON = ["--map", "buyer-email=email", "--map", "quantity-purchased=quantity"]


@pytest.mark.parametrize(
    ("name", "flags", "email", "number", "line", "reason", "amount", "doubts"),
    [
        ("shopify-unpaid-balance.csv", [], "ua@", "#7101", 2, "missing", "45.00", ["unpaid", "not_shipped"]),
        ("shopify-unpaid-balance.csv", [], "ua@", "#7101", 1, "damaged", "90.00", []),
        (
            "shopify-unshipped-refunded.csv",
            [],
            "ra@",
            "#7103",
            2,
            "missing",
            "50.00",
            ["unexplained_refund", "not_shipped"],
        ),
        ("shopify-gift-card-discount.csv", [], "ga@", "#7105", 1, "damaged", "40.00", []),
        ("shopify-gift-card-discount.csv", [], "ga@", "#7105", 2, "damaged", "100.00", ["unknown_worth"]),
        ("line-discount.csv", [], "la@", "7401", 1, "damaged", "30.00", []),
        ("total-ignored.csv", WIX, "wa@", "7301", 1, "damaged", "40.00", []),
        ("refund-column-ignored.csv", WIX, "fa@", "7303", 1, "damaged", "0.00", ["already_refunded"]),
        ("amazon-line-total.txt", AMAZON, "aa@", "402-1000001-2000001", 1, "damaged", "12.00", []),
        ("woo-bundle-part.json", [], "ka@", "7505", 3, "damaged", "0.00", ["unknown_worth"]),
        ("woo-gift-card.json", [], "ca@", "7501", 1, "damaged", "75.00", ["paid_with_credit"]),
        ("woo-decimal-quantity.json", [], "da@", "7503", 1, "damaged", "45.00", []),
        ("idn-address.csv", [], "anna@xn--bcherwurm-q9a.example", "7601", 1, "damaged", "20.00", []),
    ],
)
def test_a_claim_gets_the_right_amount_or_goes_to_staff(
    transactional_db, model, name, flags, email, number, line, reason, amount, doubts
):
    with at("2026-12-28 10:00"):
        result = run_on(FILES / name, *flags)
        chat = Chat(email + "example.com" * email.endswith("@"))
        request = chat.claim(model, number, {line: 1}, reason)

    assert (result["orders"], result["skipped"], result["doubtful"]) == (1, [], [])
    assert (request["amount"], Request.objects.get().review["reasons"]) == (amount, doubts)
    assert request["state"] == ("awaiting_approval" if doubts else "completed")
