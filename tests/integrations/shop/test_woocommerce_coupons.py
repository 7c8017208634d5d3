from dataclasses import replace

import pytest

from orders.connectors.errors import ShopError
from orders.connectors.interface import Credit
from orders.connectors.platforms import connector_for
from tests.support.mock_shop import Reply
from tests.support.shop import EMAIL

CREDIT = Credit("ABCDEFGH2345", 5000, "EUR", EMAIL, "Store credit")
SPENT = replace(CREDIT, amount_cents=2500)


@pytest.fixture
def connector(woo):
    connector = connector_for(woo.connect())
    connector.create_credit(CREDIT)
    woo.calls.clear()
    return connector


def test_a_coupon_is_lowered_once_and_never_raised(woo, connector):
    for credit in (SPENT, SPENT, CREDIT):
        connector.lower_credit(credit)

    assert [call.json for call in woo.calls if call.method != "GET"] == [{"amount": "25.00"}]
    assert woo.redeem(CREDIT.code) == "25.00"


def test_a_coupon_that_is_gone_is_not_made_again(woo, connector):
    woo.coupons.clear()
    connector.lower_credit(SPENT)

    assert [call.method for call in woo.calls] == ["GET"]


def test_a_shop_that_keeps_the_amount_is_an_error(woo, connector):
    woo.meddle = lambda call, _reply: Reply(200, {"amount": "50.00"}) if call.method == "PUT" else None
    with pytest.raises(ShopError, match="did not lower"):
        connector.lower_credit(SPENT)
