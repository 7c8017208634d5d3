"""Loads the invented shop, through the same actions as a real one."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from assistant.conversations.saved_replies import save_reply
from assistant.demo import catalogue
from assistant.demo.description import description
from assistant.gate.rules import change_rules
from assistant.integrations.tool_servers.actions import add_server, permit_tool
from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.listings import save_listing
from assistant.knowledge.help.importing import Importer
from assistant.models import Article, Permission, Rules, SavedReply, ToolServer
from orders.actions.orders import ErasedOrder, OrderRecord, save_order
from orders.actions.products import save_products
from orders.actors import SYSTEM
from orders.models import Order
from orders.parcels import Parcel, ParcelStatus
from orders.postal_addresses import Address

SOURCE = "demo"
PASSWORD = "comptoir-demo"
AGENTS = ("agent", "agent2")
GROUPS_BY_LOGIN = {
    **dict.fromkeys(AGENTS, "Agents"),
    "supervisor": "Supervisors",
    "operator": "Operators",
    "admin": None,
}


@transaction.atomic
def load(site: str = "") -> None:
    """Run at each start, which renews the stock, and moves the dates so that return windows stay open.

    `site` is where the demo is served. Its products, parcels and labels link to its own pages.
    """
    site = site or f"http://127.0.0.1:{settings.PORT}"
    label_page = reverse("demo_label") + "?voucher={voucher_code}"
    if not Rules.current().shop_name:
        identity = {"shop_name": description()["name"], "return_address": description()["address"]}
        change_rules(actor=SYSTEM, label_link=site + label_page, **identity, **description()["rules"])
    if (link := Rules.current().label_link).endswith(label_page) and link != site + label_page:
        change_rules(actor=SYSTEM, label_link=site + label_page)
    if not Rules.current().team_email:
        change_rules(actor=SYSTEM, team_email="team@example.com")
    save_products(catalogue.products(site), source=SOURCE)
    addressed = {each.number for each in Order.objects.filter(source=SOURCE) if each.delivery_address}
    for customer in description()["customers"]:
        for order in customer["orders"]:
            record = _record(customer, order, site)
            if record.number in addressed:
                record.address = None  # A visitor may have changed it.
            with suppress(ErasedOrder):
                save_order(record, source=SOURCE, actor=SYSTEM)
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


def _record(customer: dict[str, Any], order: dict[str, Any], site: str) -> OrderRecord:
    parcel = _parcel(order, customer["language"], site) if "tracking" in order else None
    return OrderRecord(
        number=order["number"],
        email=customer["email"],
        name=customer["name"],
        status="pending" if parcel is None else "delivered" if parcel.is_delivered else "shipped",
        ordered_on=_days_ago(order["ordered"]),
        delivered_on=parcel.delivered_on if parcel else None,
        lines=[catalogue.line(customer["language"], *line) for line in order["lines"]],
        discount_cents=order.get("discount", 0),
        shipping_cents=order.get("shipping", 0),
        parcels=[parcel] if parcel else [],
        address=Address(name=customer["name"], **customer["address"]),
    )


def _parcel(order: dict[str, Any], language: str, site: str) -> Parcel:
    carrier = description()["carrier"]
    parcel = Parcel(
        order["tracking"],
        shipped_on=_days_ago(order["ordered"] - 1),
        carrier=carrier["name"],
        tracking_url=site + reverse("demo_parcel", query={"number": order["tracking"]}),
    )
    if "delivered" in order:
        return parcel._replace(status=ParcelStatus.DELIVERED, delivered_on=_days_ago(order["delivered"]))
    status = ParcelStatus.DELAYED if order["expected"] > 0 else ParcelStatus.IN_TRANSIT
    return parcel._replace(
        status=status,
        last_event=carrier["events"][status][language],
        last_event_at=timezone.make_aware(datetime.combine(_days_ago(1), time(18, 40))),
        expected_on=_days_ago(order["expected"]),
    )


def _days_ago(days: int) -> date:
    return timezone.localdate() - timedelta(days=days)
