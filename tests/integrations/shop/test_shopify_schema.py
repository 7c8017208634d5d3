"""Holds the connector, and the mock that the other tests trust, to Shopify's published schema."""

import gzip
import json
import re
from contextlib import closing
from dataclasses import replace

import pytest
from graphql import (
    NoDeprecatedCustomRule,
    TypeInfo,
    TypeInfoVisitor,
    Visitor,
    build_client_schema,
    get_named_type,
    graphql_sync,
    is_input_object_type,
    parse,
    specified_rules,
    type_from_ast,
    validate,
    visit,
)

from assistant.integrations.shop.credit import request_credit
from assistant.integrations.shop.refresh import fetch_order
from orders.connectors.shopify import documents, products
from orders.connectors.shopify.writes import documents as write_documents
from orders.connectors.writes import AddressChange, Cancellation, Refund, Replacement, Swap
from orders.models import Order
from tests.support.connections import settling, voucher_for
from tests.support.environment import given_path
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_graphql import Operation
from tests.support.shopify_orders import discount, line, parcel, shop_return, tax
from tests.support.shopify_store import Store

DOCUMENTS = {text for name, text in vars(documents).items() if name[0] != "_" and "{" in str(text)}
DOCUMENTS |= {products.PRODUCTS, products.PRODUCT}
WRITE_DOCUMENTS = {text for name, text in vars(write_documents).items() if name[0] != "_"}


@pytest.fixture(scope="module")
def schema():
    path = given_path("COMPTOIR_TEST_SHOPIFY_SCHEMA", "Shopify's schema")
    assert documents.API_VERSION in path.name
    return build_client_schema(json.loads(gzip.decompress(path.read_bytes()))["data"], assume_valid=True)


def send_every_document(shopify):
    cups = line("Cup", 3, "5.00", discounts=[discount("1", "A"), discount("2")], taxes=[tax("2")])
    fields = {"fulfillments": [parcel("6A1", holds=[(cups, 3)])], "returns": [shop_return(cups, 1)]}
    shopify.add_order("#1", ("Cup", 2, "5.00"))
    returned = shopify.add_order("#3", cups, shipping="6", total="18", returnStatus="IN_PROGRESS", **fields)
    shopify.refund(returned, "10", (cups, 1, "4", "0.67"), shipping=("5", "1"))
    shopify.scopes.add("read_returns")
    shopify.add_product("Rug", *((f"R{size}", {"Size": str(size)}, "5.00", 2) for size in range(16)))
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


def deprecated_inputs(value, kind):
    kind = get_named_type(kind)
    if isinstance(value, list):
        return [name for each in value for name in deprecated_inputs(each, kind)]
    if not (value and is_input_object_type(kind)):
        return []
    inside = [name for key, each in value.items() for name in deprecated_inputs(each, kind.fields[key].type)]
    return [key for key in value if kind.fields[key].deprecation_reason] + inside


def test_every_write_runs_through_the_schema_with_nothing_deprecated(schema, monkeypatch):
    sent, faults = set(), []

    def run_through_the_schema(_operation, root):
        document, variables = store.exchanges[-1]
        result = graphql_sync(schema, document, root, variable_values=variables, field_resolver=resolve)
        sent.add(document)
        faults.extend(result.errors or ())
        for each in parse(document).definitions[0].variable_definitions:
            kind = type_from_ast(schema, each.type)
            faults.extend(deprecated_inputs(variables.get(each.variable.name.value), kind))
        return result.data

    monkeypatch.setattr(Operation, "run", run_through_the_schema)
    for kind in (Cancellation, AddressChange, Swap, Replacement, Refund):
        with closing(Store()) as store:
            write = store.writing(kind)
            store.connector.write(
                replace(write, cents=41_00, shipping_cents=2_00) if kind is Refund else write
            )

    assert (faults, sent) == ([], WRITE_DOCUMENTS)
    for document in WRITE_DOCUMENTS:
        assert validate(schema, parse(document), [*specified_rules, NoDeprecatedCustomRule]) == []


def test_no_document_costs_more_than_shopify_allows():
    costs = [Operation(document, {}).cost() for document in DOCUMENTS]
    assert len(costs) == 13 and 500 < max(costs) < 1000


def test_only_the_returns_document_needs_a_scope_that_a_shop_may_not_have_granted(schema):
    path = given_path("COMPTOIR_TEST_SHOPIFY_SCHEMA", "Shopify's schema")
    types = json.loads(gzip.decompress(path.read_bytes()))["data"]["__schema"]["types"]
    needs = {(each["name"], ""): each.get("requiredAccess") for each in types} | {
        (each["name"], field["name"]): field.get("requiredAccess")
        for each in types
        for field in each["fields"] or ()
    }

    def lacks_a_scope(document):
        info, used = TypeInfo(schema), []

        class Fields(Visitor):
            def enter_field(self, node, *_):
                if node.name.value in documents.OPTIONAL_FIELDS:
                    return self.SKIP
                parent, kind = info.get_parent_type().name, get_named_type(info.get_type()).name
                used.extend([(parent, node.name.value), (kind, "")])
                return None

        visit(parse(document), TypeInfoVisitor(info, Fields()))
        return any(
            "access scope" in (needs.get(key) or "") and "`read_orders`" not in needs[key] for key in used
        )

    about_orders = [text for text in DOCUMENTS if re.search(r"\borders?\(", text)]
    assert len(about_orders) == 7
    assert list(filter(lacks_a_scope, about_orders)) == [documents.RETURNS]
