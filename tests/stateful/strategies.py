"""Orders whose sums fall about the threshold, and what a model might write."""

import json
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from tests.stateful.books import Purchase
from tests.support.shop import EMAIL, OTHER_EMAIL

START = datetime(2026, 3, 3, 10, tzinfo=UTC)
CUSTOMERS = (EMAIL, OTHER_EMAIL)
OWNERS = {"1001": EMAIL, "1002": EMAIL, "2001": OTHER_EMAIL, "2002": OTHER_EMAIL, "3001": ""}
UNKNOWN_NUMBER = "9999"
REMEDIES = ("refund", "replacement", "store_credit")


def mostly(usual, *others):
    return st.sampled_from([usual] * 3 * len(others) + list(others))


customers = st.sampled_from(CUSTOMERS)
numbers = st.sampled_from(list(OWNERS))
prices = st.sampled_from([100_00, 100_01, 200_00, 200_01, 66_67, 33_33, 9_99])
reasons = st.sampled_from(["damaged", "defective", "wrong_item", "missing", "changed_mind"])
remedies = st.sampled_from(REMEDIES)
picks = st.integers(0, 11)  # An index into whatever there is to choose from by then.
delays = st.sampled_from(
    [
        *(timedelta(hours=24, seconds=-1), timedelta(hours=24), timedelta(seconds=1)),
        *(timedelta(days=12), timedelta(days=30), timedelta(days=30, seconds=1)),
    ]
)


@st.composite
def purchases(draw, number):
    lines = range(1, draw(st.integers(1, 3)) + 1)
    status = draw(mostly("delivered", "shipped", "pending", "cancelled"))
    ordered_on = START.date() - timedelta(days=draw(mostly(3, 16, 40, 800)))
    return Purchase(
        number=number,
        owner=OWNERS[number],
        quantities={line: draw(st.integers(1, 3)) for line in lines},
        prices={line: draw(prices) for line in lines},
        discount=draw(st.sampled_from([0, 0, 1, 7_01])),
        shipping=draw(st.sampled_from([0, 4_90])),
        currency=draw(st.sampled_from(["EUR"] * 7 + ["USD"])),
        status=status,
        ordered_on=ordered_on,
        delivered_on=ordered_on + timedelta(days=2) if status == "delivered" else None,
    )


shops = st.fixed_dictionaries({number: purchases(number) for number in OWNERS})
_counts = st.integers(1, 3) | st.integers(1, 1_000_000)
items = st.lists(st.tuples(_counts, _counts), min_size=1, max_size=3)  # A line can come twice.


def voucher_arguments(number, lines_and_quantities, reason):
    listed = [{"line": line, "quantity": quantity} for line, quantity in lines_and_quantities]
    return {"order_number": number, "items": listed, "reason": reason}


@st.composite
def spoiled_voucher_arguments(draw, number):
    """Text that is one fault away from a valid call."""
    valid = voucher_arguments(number, [(1, 1)], "damaged")
    text = json.dumps(valid)
    not_a_count = draw(st.sampled_from([0, -1, 0.5, 10**30, True, "1", None, float("nan")]))
    extra = draw(st.sampled_from(["amount", "email", "customer_id", "remedy", "confirmed"]))
    spoiled = [
        valid | {extra: draw(_scalars)},
        valid | {"reason": "goodwill"},
        valid | {"items": []},
        voucher_arguments(number, [(1, not_a_count)], "damaged"),
        voucher_arguments(number, [(1, 2), (1, -1)], "damaged"),
        [valid],
    ]
    return draw(st.sampled_from([*map(json.dumps, spoiled), text[:-1], text + text]))


_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20)
_keys = st.sampled_from(["order_number", "items", "reason", "note", "note_id", "query", "email"])
any_arguments = st.text(max_size=30) | st.dictionaries(
    _keys, _scalars | st.lists(_scalars, max_size=2), max_size=2
).map(json.dumps)
real_tools = st.sampled_from(
    [
        "list_orders",
        "lookup_order",
        "create_return_voucher",
        "remember",
        "forget",
        "search_history",
        "handoff",
    ]
)
invented_tools = st.sampled_from(["issue_refund", "confirm", "approve", "CREATE_RETURN_VOUCHER", "", "\x00"])
