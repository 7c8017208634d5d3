"""Holds the connector, and the mock that the other tests trust, to Shopify's published schema."""

import gzip
import json
import os
from pathlib import Path

import pytest
from graphql import (
    NoDeprecatedCustomRule,
    build_client_schema,
    graphql_sync,
    parse,
    specified_rules,
    validate,
)

from assistant.shop.credit import request_credit
from assistant.shop.refresh import fetch_order
from orders.connectors.shopify import documents
from orders.models import Order
from tests.support.connections import settling, voucher_for
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_graphql import Operation

DOCUMENTS = {text for name, text in vars(documents).items() if name[0] != "_" and "{" in str(text)}


@pytest.fixture
def schema():
    if not (path := os.environ.get("COMPTOIR_TEST_SHOPIFY_SCHEMA")):
        pytest.skip("COMPTOIR_TEST_SHOPIFY_SCHEMA is not set")
    assert documents.API_VERSION in Path(path).name
    return build_client_schema(
        json.loads(gzip.decompress(Path(path).read_bytes()))["data"], assume_valid=True
    )


def send_every_document(shopify):
    parcel = {"status": "SUCCESS", "deliveredAt": None, "trackingInfo": [{"number": "6A1"}]}
    shopify.add_order("#1", ("Cup", 2, "5.00"), fulfillments=[parcel], taxLines=[{"ratePercentage": 20.0}])
    shopify.fatal_ids.add(shopify.add_order("#2", *[("Pin", 1, "1.00")] * 101)["legacyResourceId"])
    shopify.connect()
    run_jobs()
    shopify.fatal_ids.clear()
    run_jobs_later()
    order = Order.objects.get(number="#1")
    fetch_order(order.customer, "1")
    request_credit(settling(voucher_for(order)))
    run_jobs()
    held, shopify.orders = shopify.orders, {}  # A code for someone who is no customer of the shop.
    request_credit(settling(voucher_for(order)))
    run_jobs()
    shopify.orders = held


def resolve(source, info, **arguments):
    found = source[info.field_name]
    return found(**arguments) if callable(found) else found


def test_every_document_its_variables_and_the_mocks_answers_fit_the_schema(schema, shopify):
    send_every_document(shopify)

    assert {document for document, _variables in shopify.exchanges} == DOCUMENTS
    assert len(shopify.codes) == 2
    for document in DOCUMENTS:
        assert validate(schema, parse(document), [*specified_rules, NoDeprecatedCustomRule]) == []
    for document, variables in shopify.exchanges:
        result = graphql_sync(
            schema, document, shopify.root, variable_values=variables, field_resolver=resolve
        )
        assert result.errors is None
        assert result.data == Operation(document, variables).run(shopify.root)


def test_no_document_costs_more_than_shopify_allows():
    costs = [Operation(document, {}).cost() for document in DOCUMENTS]
    assert len(costs) == 8 and 500 < max(costs) < 1000
