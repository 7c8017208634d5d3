import pytest

from orders.connectors.platforms import connector_for

UNICODE, PUNYCODE = "anna@bücherwurm.example", "anna@xn--bcherwurm-q9a.example"


@pytest.mark.parametrize("email", [UNICODE, PUNYCODE])
def test_orders_are_found_under_both_spellings_of_a_domain(shop, email):
    for number, address in (("1", UNICODE), ("2", PUNYCODE), ("3", "anna@bucherwurm.example")):
        shop.add_order(number, email=address)
    assert connector_for(shop.connect()).order_ids_of(email).keys() == {"1", "2"}
