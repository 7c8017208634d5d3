"""Everyone who may knock, each having come in by the real way. routes.txt describes them."""

import base64
import hmac
from collections.abc import Callable
from dataclasses import dataclass, field

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client

from assistant.customers.identity.access_tokens import make_token
from assistant.customers.identity.links import link_back
from assistant.gate.rules import change_rules
from orders.actors import SYSTEM
from orders.connectors.signatures import signed_headers
from tests.support.customers import token
from tests.support.links import open_link
from tests.support.permissions.rows import SHOP_SIGNING_SECRET
from tests.support.shop import EMAIL, OTHER_EMAIL, add_staff
from tests.support.two_factor import enrol


@dataclass(frozen=True)
class Role:
    cookies: dict = field(default_factory=dict)
    headers: Callable[[bytes], dict] = lambda _body: {}
    tries_every_admin_route: bool = True


def all_roles(rows):
    """The shop requires two-factor login, so that those who lack it can be tried beside the others."""
    roles = {
        "anonymous": Role(),
        "guest": _visitor("/chat/"),
        "owner": _visitor(f"/chat/sign-in/#token={token(EMAIL)}"),
        "other": _visitor(f"/chat/sign-in/#token={token(OTHER_EMAIL)}"),
        "link": Role(_visitor(link_back(rows.conversation)).cookies, tries_every_admin_route=False),
        "no-group": _staff("no-group", "No such group"),
        "agent": _staff("agent", "Agents"),
        "supervisor": _staff("supervisor", "Supervisors"),
        "operator": _staff("operator", "Operators"),
        "admin": _staff("admin"),
        "inactive": _staff("inactive"),
        "ex-staff": Role(_staff("ex-staff").cookies, tries_every_admin_route=False),
        "password-only": _password_only(),
        "not-set-up": _staff("not-set-up", has_two_factor=False),
    }
    User.objects.filter(username="inactive").update(is_active=False)
    User.objects.filter(username="ex-staff").update(is_staff=False)
    change_rules(actor=SYSTEM, requires_two_factor=True)
    return roles | _tokens(rows)


def _tokens(rows):
    admin = User.objects.get(username="admin")

    def mcp(holder):
        return _bearer(make_token(str(holder), holder, maker=admin)[1])

    return {
        "owner-jwt": _bearer(token(EMAIL)),
        "other-jwt": _bearer(token(OTHER_EMAIL)),
        "owner-widget": _sending(lambda _body: {"Comptoir-Pass": f"token {token(EMAIL)}"}),
        "other-widget": _sending(lambda _body: {"Comptoir-Pass": f"token {token(OTHER_EMAIL)}"}),
        "owner-mcp": mcp(rows.order.customer),
        "admin-mcp": mcp(admin),
        "inactive-mcp": mcp(User.objects.get(username="inactive")),
        "metrics": _bearer(settings.METRICS_TOKEN),
        "push-signature": _sending(lambda body: signed_headers(SHOP_SIGNING_SECRET, body)),
        "hook-signature": _sending(_as_woocommerce_signs),
    }


def _as_woocommerce_signs(body):
    digest = hmac.digest(SHOP_SIGNING_SECRET.encode(), body, "sha256")
    return {"X-WC-Webhook-Signature": base64.b64encode(digest).decode()}


def _sending(headers):
    return Role(headers=headers, tries_every_admin_route=False)


def _bearer(secret):
    return _sending(lambda _body: {"Authorization": f"Bearer {secret}"})


def _visitor(address):
    client = Client()
    landed = open_link(client, address, follow=True) if "#" in address else client.get(address, follow=True)
    assert landed.status_code == 200
    return _with_cookies_of(client)


def _staff(name, group=None, *, has_two_factor=True):
    client, staff = Client(), add_staff(name, group)
    if has_two_factor:
        enrol(staff)
    client.force_login(staff)
    return _with_cookies_of(client)


def _password_only():
    client = Client()
    enrol(add_staff("password-only"))
    assert (
        client.post("/admin/login/", {"username": "password-only", "password": "secret"}).status_code == 302
    )
    return _with_cookies_of(client)


def _with_cookies_of(client):
    return Role({name: cookie.value for name, cookie in client.cookies.items()})
