from contextlib import closing

import pytest

from orders.connectors import transport
from orders.connectors.woocommerce import connector as woocommerce
from tests.support.mock_shop import MockServer
from tests.support.mock_shopify import MockShopify
from tests.support.mock_woocommerce import MockWooCommerce


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr(transport, "sleep", slept.append)
    return slept


@pytest.fixture
def woo(transactional_db, monkeypatch):
    monkeypatch.setattr(woocommerce, "PAGE_SIZE", 5)
    with closing(MockWooCommerce()) as server:
        yield server


@pytest.fixture
def shopify(transactional_db):
    with closing(MockShopify()) as server:
        yield server


@pytest.fixture(params=["woo", "shopify"])
def shop(request, transactional_db):
    return request.getfixturevalue(request.param)


@pytest.fixture
def listener():
    with closing(MockServer()) as server:
        yield server
