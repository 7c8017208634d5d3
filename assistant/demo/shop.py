"""Loads the invented shop, through the same actions as a real one."""

from contextlib import suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.utils import timezone

from assistant.conversations.saved_replies import save_reply
from assistant.gate.rules import change_rules
from assistant.integrations.tool_servers.actions import add_server, permit_tool
from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.listings import save_listing
from assistant.knowledge.help.importing import Importer
from assistant.models import Article, Permission, Rules, SavedReply, ToolServer
from orders.actions.orders import ErasedOrder, LineRecord, OrderRecord, save_order
from orders.actors import SYSTEM

PASSWORD = "comptoir-demo"
GROUPS_BY_LOGIN = {"agent": "Agents", "supervisor": "Supervisors", "operator": "Operators", "admin": None}


@cache
def description() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("shop.yaml").read_text(encoding="utf-8")))


@transaction.atomic
def load() -> None:
    """Run at each start, which moves the orders' dates along so that their return windows stay open."""
    if not Rules.current().shop_name:
        change_rules(actor=SYSTEM, shop_name=description()["name"], return_address=description()["address"])
    if not Rules.current().team_email:
        change_rules(actor=SYSTEM, team_email="team@example.com")
    for customer in description()["customers"]:
        for order in customer["orders"]:
            with suppress(ErasedOrder):
                save_order(_record(customer, order), source="demo", actor=SYSTEM)
    if not Article.objects.exists():
        Importer(actor=SYSTEM).add_path(Path(__file__).with_name("help"))
    if not SavedReply.objects.exists():
        for reply in description()["saved_replies"]:
            save_reply(SavedReply(**reply), actor=SYSTEM)
    if not ToolServer.objects.filter(name="carrier").exists():
        add_carrier()
    hashed = ""
    for login, group in GROUPS_BY_LOGIN.items():
        if not User.objects.filter(username=login).exists():
            hashed = hashed or make_password(PASSWORD)  # Once: it is slow by design, and no secret.
            user = User.objects.create(username=login, password=hashed, is_staff=True, is_superuser=not group)
            user.groups.set(Group.objects.filter(name=group))


def add_carrier() -> None:
    """Store the demo carrier's tool as its server lists it, so the server can start on the first call."""
    server, listed = add_server("carrier", actor=SYSTEM), ListedTool(**description()["carrier"]["tool"])
    save_listing(server, [listed], actor=SYSTEM)
    permit_tool(server.tools.get(), Permission.READ, actor=SYSTEM, fingerprint=listed.fingerprint)


def _record(customer: dict[str, Any], order: dict[str, Any]) -> OrderRecord:
    today = timezone.localdate()
    return OrderRecord(
        number=order["number"],
        email=customer["email"],
        name=customer["name"],
        status="delivered" if "delivered" in order else "shipped",
        ordered_on=today - timedelta(days=order["ordered"]),
        delivered_on=today - timedelta(days=order["delivered"]) if "delivered" in order else None,
        lines=tuple(
            LineRecord(title, quantity, cents, sku) for sku, title, quantity, cents in order["lines"]
        ),
        discount_cents=order.get("discount", 0),
        shipping_cents=order.get("shipping", 0),
        tracking_numbers=(order["tracking"],),
    )
