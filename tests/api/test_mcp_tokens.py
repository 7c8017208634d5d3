"""Making and revoking tokens in the admin."""

import html
import json
import re

import pytest
from django.contrib.auth.models import Permission, User

from assistant.customers.identity.access_tokens import TokenRefused, find_token, make_token
from assistant.models import AccessToken, Entry, Event, Payload
from tests.support.mcp_door import TokenClient
from tests.support.shop import EMAIL, add_order, add_staff

LIST = "/admin/assistant/accesstoken/"


@pytest.fixture
def admin(transactional_db):
    return add_staff("admin")


def who_may_make_tokens(name, group):
    staff = add_staff(name, group)
    staff.user_permissions.add(Permission.objects.get(codename="add_accesstoken"))
    return staff


def make(client, holder, **fields):
    return client.post(f"{LIST}add/", {"name": "Desk <b>", "holder": holder, "days": "90", **fields})


def test_a_token_is_shown_once_and_kept_as_a_digest(admin, agent, signed_in, settings):
    settings.PUBLIC_URL, client = "https://help.example.com", signed_in(admin)
    page = make(client, agent.pk)
    secret, configuration = map(html.unescape, re.findall(r"<pre>(.*?)</pre>", page.text, re.DOTALL))
    token = find_token(secret)

    assert "no-store" in page["Cache-Control"] and "Desk <b>" not in page.text
    assert json.loads(configuration)["mcpServers"]["comptoir"] == {
        "type": "http",
        "url": "https://help.example.com/mcp",
        "headers": {"Authorization": f"Bearer {secret}"},
    }
    assert (token.staff, round((token.expires_at - token.made_at).total_seconds() / 86400)) == (agent, 90)
    assert secret not in str([*AccessToken.objects.values(), *Payload.objects.values()])
    assert secret not in client.get(f"{LIST}{token.pk}/change/").text
    assert "already has this name" in make(client, agent.pk).text

    for _click in range(2):
        client.post(f"{LIST}{token.pk}/change/")
    assert find_token(secret).state == "revoked"
    logged = Entry.objects.filter(data__mcp_token=token.pk).order_by("pk").values_list("event", "actor_id")
    assert list(logged) == [(Event.TOKEN_MADE, admin.pk), (Event.TOKEN_REVOKED, admin.pk)]
    assert "only this once" in make(client, agent.pk).text  # The name is free again.


def test_a_customers_token_needs_a_customer_and_an_address_needs_that_choice(admin, signed_in):
    customer, client = add_order("1", 1_000).customer, signed_in(admin)

    assert "one of the shop" in make(client, "customer", email="nobody@example.com").text
    assert "leave this empty" in make(client, admin.pk, email=EMAIL).text
    assert not AccessToken.objects.exists()
    make(client, "customer", email=EMAIL.upper(), days="")
    assert AccessToken.objects.values_list("customer", "staff", "expires_at").get() == (
        customer.pk,
        None,
        None,
    )


def test_nobody_makes_a_token_with_more_rights_than_their_own(admin, agent, signed_in):
    customer = add_order("1", 1_000).customer
    operator, lead = who_may_make_tokens("operator", "Operators"), who_may_make_tokens("lead", "Supervisors")

    assert make(signed_in(agent), agent.pk).status_code == 403
    for maker, holder in [(agent, agent), (lead, admin), (lead, agent), (operator, customer)]:
        make(signed_in(maker), holder.pk if isinstance(holder, User) else "customer")
        with pytest.raises(TokenRefused):
            make_token("Desk", holder, maker=maker)
    assert not AccessToken.objects.exists()

    make(signed_in(operator), operator.pk, name="Own")
    make(signed_in(lead), "customer", email=EMAIL)
    assert AccessToken.objects.count() == 2


def test_a_colleagues_token_is_neither_seen_nor_revoked_without_the_right(admin, agent, signed_in, operator):
    token, _secret = make_token("Of the agent", agent, maker=admin)
    page = f"{LIST}{token.pk}/change/"
    lead = signed_in(who_may_make_tokens("lead", "Supervisors"))

    assert token.name not in lead.get(LIST).text and lead.post(page).status_code == 404
    assert token.name in operator.get(LIST).text and operator.post(page).status_code == 403
    assert AccessToken.objects.get().state == "active"


def test_the_audit_log_names_the_token_of_each_call(admin, agent, signed_in):
    first, second, client = TokenClient(agent), TokenClient(agent), signed_in(admin)
    for each in (first, second):
        each.call("list_waiting_approvals")
    said = [f"Staff · agent · MCP · {each.token.name}" for each in (first, second)]

    listed = client.get("/admin/assistant/entry/", {"token": first.token.pk}).text
    assert [each in listed for each in said] == [True, False]
    assert all(each in client.get("/admin/assistant/entry/").text for each in said)
    last_call = Entry.objects.filter(event="tool.called").latest("pk")
    assert said[1] in client.get(f"/admin/assistant/entry/{last_call.pk}/change/").text
