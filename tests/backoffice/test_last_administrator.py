"""Someone can always sign in and administer the shop."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.db import connections

from assistant.backoffice.access import accounts
from tests.support import shop
from tests.support.forms import open_form

USERS, REFUSAL = "/admin/auth/user/", "no administrator would be left"


def add_staff(name, group=None):
    """With an address and a second role, so that the form itself has nothing to object to."""
    staff = shop.add_staff(name, group)
    staff.groups.add(Group.objects.get(name="Agents"))
    User.objects.filter(pk=staff.pk).update(email=f"{name}@example.com")
    return staff


def administrators():
    every = User.objects.filter(is_active=True, is_staff=True, is_superuser=True)
    return [each.username for each in every if each.has_usable_password()]


def test_the_only_administrator_cannot_lock_themself_out(db, client):
    client.force_login(ann := add_staff("ann"))
    User.objects.create_superuser("former", password="secret", is_active=False)
    for box in ("is_active", "is_staff", "is_superuser"):
        form = open_form(client, f"{USERS}{ann.pk}/change/")
        page = form.send(first_name="Ann", **{box: None})
        assert REFUSAL in page.text and "successfully" not in page.text
        assert form.in_answer(page)["first_name"] == "Ann"
    for address, data in {
        f"{USERS}{ann.pk}/deactivate/": {"access": "off"},
        f"{USERS}{ann.pk}/password/": {"usable_password": "false", "unset-password": "1"},
        USERS: {"action": "deactivate", "_selected_action": ann.pk, "access": "off"},
    }.items():
        assert REFUSAL in client.post(address, data, follow=True).text
    assert administrators() == ["ann"]

    add_staff("bob")
    open_form(client, f"{USERS}{ann.pk}/change/").send(is_superuser=None)
    assert administrators() == ["bob"]


def test_nor_can_one_who_administers_through_a_group(db, client):
    group = Group.objects.create(name="Owners")
    group.permissions.set(Permission.objects.filter(content_type__app_label="auth"))
    client.force_login(ann := add_staff("ann", "Owners"))
    page = f"/admin/auth/group/{group.pk}/"

    assert REFUSAL in open_form(client, f"{page}change/").send(permissions=None).text
    assert (
        REFUSAL
        in open_form(client, f"{USERS}{ann.pk}/change/").send(groups=Group.objects.get(name="Agents").pk).text
    )
    assert REFUSAL in client.post(f"{page}delete/", {"post": "yes"}, follow=True).text
    assert User.objects.get().has_perm("auth.change_user")


@pytest.mark.django_db(transaction=True)
def test_of_two_who_demote_each_other_at_once_one_remains(signed_in, monkeypatch):
    ann, bob, both_are_in = add_staff("ann"), add_staff("bob"), Barrier(2, timeout=30)
    forms = [
        open_form(signed_in(one), f"{USERS}{other.pk}/change/") for one, other in [(ann, bob), (bob, ann)]
    ]
    attempt = accounts._unless_locked_out
    monkeypatch.setattr(accounts, "_unless_locked_out", lambda *args: (both_are_in.wait(), attempt(*args))[1])

    def demote(form):
        with closing(connections["default"]):
            return form.send(is_superuser=None).status_code

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(demote, forms)) == [200, 302]
    assert len(administrators()) == 1
