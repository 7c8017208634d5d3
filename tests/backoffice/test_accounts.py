"""A colleague has a role and an address, and is deactivated when they leave."""

import pytest
from django.contrib.auth.models import User

from assistant.models import AccessToken, Entry
from tests.support.forms import open_form
from tests.support.shop import add_staff

USERS = "/admin/auth/user/"
NEW = {"username": "sam", "password1": "a long phrase", "password2": "a long phrase"}


def test_a_new_colleague_needs_a_role_and_an_address(admin):
    page = admin.post(f"{USERS}add/", NEW).text
    assert "Give their e-mail address" in page and "Choose a role" in page
    assert "Cannot answer customers" in page and not User.objects.filter(username="sam").exists()

    admin.post(f"{USERS}add/", NEW | {"email": "sam@example.com", "is_superuser": "on"})
    assert User.objects.get(username="sam", is_staff=True, is_superuser=True)


def test_an_account_keeps_them_unless_it_is_deactivated(admin, agent):
    form = open_form(admin, f"{USERS}{agent.pk}/change/")
    assert "Give their e-mail address" in form.send().text
    assert "Choose a role" in form.send(email="al@example.com", groups=None).text
    assert form.send(is_active=None).status_code == 302


@pytest.mark.parametrize("is_bulk", [False, True])
def test_deleting_a_colleague_who_has_worked_offers_to_deactivate_them(admin, agent, signed_in, is_bulk):
    theirs = signed_in(agent)
    token = AccessToken.objects.create(name="laptop", digest="1", staff=agent, made_by=agent)
    address = USERS if is_bulk else f"{USERS}{agent.pk}/delete/"
    chosen = {"action": "delete_selected", "_selected_action": agent.pk} if is_bulk else {}

    page = admin.post(address, chosen | {"post": "yes"})
    assert "cannot be deleted once the shop's records name it" in page.text and "permission" not in page.text
    admin.post(address, chosen | {"action": "deactivate", "access": "off"})
    token.refresh_from_db()
    assert token.state == "revoked" and not Entry.objects.get(event="access.changed").data["can_sign_in"]

    admin.post(USERS, {"action": "reactivate", "_selected_action": agent.pk})
    assert theirs.get("/admin/").status_code == 302
    assert signed_in(User.objects.get(pk=agent.pk)).get("/admin/assistant/request/").status_code == 200


def test_an_account_made_by_mistake_can_be_deleted(admin):
    unused = add_staff("typo", "Agents")
    admin.post(USERS, {"action": "delete_selected", "_selected_action": unused.pk, "post": "yes"})
    assert not User.objects.filter(username="typo").exists()
