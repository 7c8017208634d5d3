"""Finds every page by trying every route, so that a new one is checked without being listed anywhere.

Run it in the product's shell.
"""

import inspect
import json
import re
import uuid
from itertools import product

from django.contrib.auth.models import User
from django.test import Client
from django.test.utils import setup_test_environment
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from assistant.conversations.writing_first import write_first
from assistant.demo import shop
from assistant.models import Article, Conversation, Handover, Request, Withdrawal
from orders.actors import Actor
from orders.connectors.platforms import PLATFORMS
from orders.models import Customer, Order, Voucher
from tests.support import busy_shop
from tests.support.customers import token

LEFT_OUT = re.compile(
    r"api-1:.*"  # JSON.
    r"|chat:(file|thumbnail|colours|voucher_label)|staff_(file|thumbnail)|demo_mail_file"  # Files.
    r"|chat:back"  # It leads to a conversation.
    r"|admin:(autocomplete|view_on_site|auth_.*_change|.*_history|.*_delete)"  # Wholly Django's.
    r"|admin:assistant_gap_change"  # The list is its only page.
)
QUERIES = {
    "demo_parcel": ["?number=DEMO2051GB"],
    "admin:assistant_article_search": ["?query=mirror"],
    "admin:orders_connection_add": [f"?platform={platform}" for platform in PLATFORMS],
}


def print_pages():
    setup_test_environment()
    shop.load()
    admin = User.objects.get(username="admin")
    busy_shop.fill(Actor("staff", admin.pk))
    customer = Customer.objects.get(email=busy_shop.CUSTOMER)
    write_first(customer, "Your parcel leaves tomorrow.", actor=Actor("staff", admin.pk), language="en")
    QUERIES["admin:assistant_conversation_write"] = ["", "?q=2042", f"?customer={customer.pk}"]
    client = Client()
    client.force_login(admin)
    client.get("/chat/", {"token": token(busy_shop.CUSTOMER)})

    pages, unreached = [], []
    for name, route, parameters in _routes(get_resolver()):
        if LEFT_OUT.fullmatch(name):
            continue
        answers = {address: client.get(address) for address in _addresses(name, route, parameters)}
        pages += [address for address, answer in answers.items() if _is_a_page(answer)]
        if all(answer.status_code in (401, 404) for answer in answers.values()):
            unreached.append(name)
    print(json.dumps({"pages": pages, "unreached": unreached}))


def _routes(resolver, prefix="", inherited=()):
    for route in resolver.url_patterns:
        parameters = (*inherited, *route.pattern.regex.groupindex)
        if isinstance(route, URLResolver):
            yield from _routes(
                route, f"{prefix}{route.namespace}:" if route.namespace else prefix, parameters
            )
        elif route.name:
            yield prefix + route.name, route, parameters


def _addresses(name, route, parameters):
    for values in product(*(_samples(route, parameter) for parameter in parameters)):
        try:
            path = reverse(name, args=values)
        except NoReverseMatch:
            continue
        yield from (path + query for query in QUERIES.get(name, [""]))


def _samples(route, parameter):
    if (route.name, parameter) == ("assistant_conversation_take_back", "object_id"):
        return Conversation.objects.filter(handover=Handover.WRITTEN_FIRST).values_list("pk", flat=True)[:1]
    if parameter == "object_id" and (model := _model_of(route)):
        rows = {getattr(row, "state", None): row.pk for row in model.objects.all()}
        return list(rows.values()) or [1]  # One in each state.
    known = {
        "app_label": ["assistant"],
        "code": Voucher.objects.values_list("code", flat=True),
        "conversation_id": Conversation.objects.values_list("pk", flat=True),
        "kind": ["create_return_voucher"],
        "order_id": Order.objects.filter(number="2042").values_list("pk", flat=True),
        "position": [3],  # A conversation's first model call, or the message with which staff began it.
        "request_id": Request.objects.filter(tool="cancel_order").values_list("pk", flat=True),
        "slug": Article.objects.values_list("slug", flat=True)[:1],
        "user_id": User.objects.filter(username="operator").values_list("pk", flat=True),
        "withdrawal_id": Withdrawal.objects.values_list("pk", flat=True)[:1],
    }
    # Any value will do for a route that only takes a POST. Others answer 404, and are reported.
    return known.get(parameter, [1, uuid.UUID(int=0)])


def _model_of(route):
    view = route.callback
    method = inspect.unwrap(view, stop=lambda each: hasattr(each, "__self__"))
    owner = getattr(view, "model_admin", None) or getattr(method, "__self__", None)
    return getattr(owner, "model", None)


def _is_a_page(answer):
    return answer.status_code == 200 and not answer.streaming and b"<html" in answer.content[:500]
