"""A page that was opened earlier overwrites nothing, and loses nothing that was typed."""

from fnmatch import fnmatchcase

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant.backoffice.edits.stock import GuardedAdmin
from assistant.customers.identity.access_tokens import make_token
from assistant.gate.rules import change_rules
from assistant.integrations.shop.connections import add_connection
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.types import Skill
from assistant.models import Article, Rules, StoredSkill
from orders.actors import SYSTEM
from orders.admin import ReadOnly
from orders.models import Connection, Voucher
from tests.support.forms import forms_in, open_form, refusal_in
from tests.support.help import add_article
from tests.support.permissions.routes import all_routes
from tests.support.permissions.rows import Rows
from tests.support.shop import add_order, add_staff

pytestmark = pytest.mark.django_db
RULES = "/admin/assistant/rules/"
# "ROUTE CONTROL": a form on that page with that control, or with no named one, needs no guard.
UNGUARDED = {
    "It only adds": [
        *("*_add *", "*_upload *", "assistant_upload_changelist *", "assistant_example_changelist *"),
        *("assistant_storedskill_change add_file", "assistant_storedskill_change copy"),
        "assistant_conversation_write *",
    ],
    "It changes no record": [
        *("assistant_mail_changelist *", "assistant_spending_changelist *", "assistant_entry_changelist *"),
        *("assistant_yoursite_changelist token", "orders_customer_change "),
        "orders_product_change *",
    ],
    "Its button names the whole outcome, which is checked under the lock": [
        *("orders_connection_changelist connection", "assistant_toolserver_changelist action"),
        *("assistant_storedskill_changelist o[nf]*", "assistant_gap_changelist gap", "*_erase *"),
        *("assistant_accesstoken_change ", "auth_user_two_factor ", "assistant_article_import replaces_all"),
        *("assistant_conversation_take_back ", "orders_order_change conversation"),
        *("auth_user_deactivate access", "auth_user_delete access"),
    ],
    "The gate or the handover is told what was seen": [
        *("assistant_request_change seen_cents", "assistant_conversation_change *"),
        "assistant_conversation_changelist action",
    ],
    "It is one's own sign-in": ["password_change *", "two_factor *"],
}


def client_of(name):
    client = Client()
    client.force_login(add_staff(name))
    return client


@pytest.fixture
def ann():
    return client_of("ann")


@pytest.fixture
def bob():
    return client_of("bob")


def test_no_registered_admin_edits_rows_without_the_guard():
    for model, page in admin.site._registry.items():
        assert isinstance(page, GuardedAdmin | ReadOnly), model
        assert not page.list_editable, f"The guard does not cover {model}'s editable list yet."
        assert all(issubclass(each, ReadOnly) for each in page.inlines), model


@pytest.mark.slow_so_only_on("sqlite")
def test_every_form_of_every_route_checks_its_version_or_has_a_reason(
    transactional_db, model, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    rows = Rows(model)
    make_token("ann", rows.colleague, maker=add_staff("maker"))
    routes = [each for each in all_routes(rows) if each.name.startswith("admin:") and not each.variant]
    client, guarded, faults = client_of("ann"), set(), []
    excuses = [each for listed in UNGUARDED.values() for each in listed]
    for route in routes:
        name, page = route.name.removeprefix("admin:"), client.get(route.address)
        for form in [] if page.streaming else forms_in(client, route.address, page):
            if "opened" not in form.values:
                controls = {each["name"] for each in form.markup.select("[name]")} - {"csrfmiddlewaretoken"}
                if not any(fnmatchcase(f"{name} {c}", each) for c in controls or [""] for each in excuses):
                    faults.append(f"{name}: a form with {sorted(controls)} has no guard")
                continue
            guarded.add(name)
            for button in form.markup.select("button") or [{}]:
                pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
                faults += [
                    f"{name} {pressed}: {fault}" for fault in faults_of(form, pressed | {"reason": "Why"})
                ]
    assert not faults, "\n".join(faults)
    assert {"assistant_rules_changelist", "auth_group_change", "orders_voucher_change"} <= guarded


def faults_of(form, pressed):
    if pressed.get("step") == "discard":  # Whatever its settings, the file is not wanted.
        return
    with transaction.atomic():
        if refusal := refusal_in(form.send(**pressed)):
            yield f"refused though nothing changed: {refusal}"
        transaction.set_rollback(True)
    with CaptureQueriesContext(connection) as queries:
        form.send(**pressed, opened="of another time")
    if written := [each["sql"] for each in queries if each["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]:
        yield f"wrote from a stale page: {written[0][:80]}"


def test_an_old_settings_tab_is_refused_and_then_keeps_both_changes(ann, bob):
    old = open_form(ann, RULES)
    open_form(bob, RULES).send(threshold="100")
    open_form(client_of("eve"), "/admin/assistant/hours/").send(notice_en="Closed today.")

    refused = old.send(shop_name="<b>Mine</b>")
    assert "Changed by bob. Approval threshold Now: 100.00" in refusal_in(refused)
    assert Rules.current().shop_name != "<b>Mine</b>"
    assert old.in_answer(refused).send().status_code == 302
    assert (Rules.current().shop_name, Rules.current().thresholds) == ("<b>Mine</b>", {"EUR": 100_00})


def test_a_form_that_failed_validation_keeps_its_version(ann, bob):
    old = open_form(ann, RULES)
    open_form(bob, RULES).send(threshold="100")
    again = old.in_answer(old.send(country="??"))
    assert again["opened"] == old["opened"]
    assert "Approval threshold" in refusal_in(again.send(country="BE"))


def test_neither_a_double_click_nor_another_tab_is_a_conflict(ann):
    form = open_form(ann, RULES)
    change_rules(actor=SYSTEM, tone="Warm.")
    assert [form.send(threshold="150,5").status_code for _click in range(2)] == [302, 302]


def test_where_both_changed_a_field_theirs_is_shown_as_text_and_mine_is_kept(ann, bob):
    page = f"/admin/assistant/article/{add_article('care', 'Care', 'Wipe it.').pk}/change/"
    old = open_form(ann, page)
    open_form(bob, page).send(body="<i>Wash</i> it.", is_published=None)

    refused = old.send(body="Dust it.")
    assert "Now: <i>Wash</i> it. You changed this too." in refusal_in(refused)
    assert Article.objects.get().body == "<i>Wash</i> it."
    old.in_answer(refused).send()
    assert Article.objects.values_list("body", "is_published").get() == ("Dust it.", False)


def test_deleting_what_was_edited_asks_again_and_an_edit_of_what_was_deleted_is_given_back(ann, bob):
    article, listing = add_article("care", "Care", "Wipe it."), "/admin/assistant/article/"
    single = open_form(ann, f"{listing}{article.pk}/delete/")
    bulk = single.in_answer(ann.post(listing, {"action": "delete_selected", "_selected_action": article.pk}))
    bulk.address = bulk.page = listing
    (editor := open_form(bob, f"{listing}{article.pk}/change/")).send(body="Wash it.")

    assert "Changed by bob. Care" in refusal_in(single.send())
    refused = bulk.send()
    assert "Changed by bob. Care" in refusal_in(refused)
    assert Article.objects.exists()
    again = bulk.in_answer(refused)
    assert [each.send().status_code for each in (again, again, single)] == [302] * 3
    assert not Article.objects.exists()
    assert "An hour of work." in editor.send(body="An hour of work.").text


def test_a_sign_in_is_no_change_to_an_account_but_a_new_group_is(ann, bob):
    agent = add_staff("agent", "Agents")
    User.objects.update(email="team@example.com")
    page, now = f"/admin/auth/user/{agent.pk}/change/", timezone.now()
    old = open_form(ann, page)
    User.objects.filter(pk=agent.pk).update(last_login=now)
    assert open_form(bob, page).send(groups=Group.objects.get(name="Operators").pk).status_code == 302

    refused = old.send(first_name="Ada")
    assert refusal_in(refused).count("Now:") == 1 and "Now: Operator" in refusal_in(refused)
    old.in_answer(refused).send()
    agent.refresh_from_db()
    assert (agent.first_name, agent.groups.get().name, agent.last_login) == ("Ada", "Operators", now)


def test_a_connections_secrets_reach_no_page_and_a_sync_is_no_change(ann, bob):
    first, theirs, mine = "f" * 32, "t" * 32, "m" * 32
    shop = add_connection(actor=SYSTEM, platform="other", source="site", secrets={"push_secret": first})
    page = f"/admin/orders/connection/{shop.pk}/change/"
    old = open_form(ann, page)
    Connection.objects.update(synced_at=timezone.now(), epoch=7)
    assert old.send().status_code == 302
    open_form(bob, page).send(push_secret=theirs)

    refused = old.send(push_secret=mine)
    assert "It has changed." in refusal_in(refused) and "again: a secret" in refusal_in(refused)
    assert not any(secret in refused.text for secret in (first, theirs, mine))
    assert Connection.objects.get().secrets == {"push_secret": theirs}

    old.in_answer(refused).send(is_active=None)
    taps = [ann.post("/admin/orders/connection/", {"connection": shop.pk, "action": "delete"}) for _ in "12"]
    assert [each.status_code for each in taps] == [302, 302] and not Connection.objects.exists()
    assert mine not in old.send(push_secret=mine).text


def test_a_skill_and_its_files_are_guarded_apart(ann, bob):
    add_skill(Skill("wrap", "Gifts.", "Wrap it.", files={"references/a.md": "Paper."}), actor=SYSTEM)
    page = "/admin/assistant/storedskill/wrap/change/"
    text, file, whole = (open_form(ann, page, f"[name={name}]") for name in ("save", "save_file", "delete"))
    open_form(bob, page, "[name=save_file]").send(save_file="references/a.md", text="Ribbon.")

    assert text.send(save="", body="Wrap it well.").status_code == 302
    assert "bob" in refusal_in(file.send(save_file="references/a.md", text="String."))
    assert refusal_in(file.send(delete_file="references/a.md")) and refusal_in(whole.send(delete=""))
    assert StoredSkill.objects.get().files == {"references/a.md": "Ribbon."}
    for having, pressed in [("delete_file", "references/a.md"), ("delete", "")]:
        form = open_form(ann, page, f"[name={having}]")
        assert [form.send(**{having: pressed}).status_code for _tap in range(2)] == [302, 302]
    assert not StoredSkill.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_cancelling_is_refused_once_a_colleague_has_received_the_parcel(chat, model, ann, bob):
    add_order("1", (2, 40_00))
    chat.claim(model, "1", {1: 2})
    page = f"/admin/orders/voucher/{Voucher.objects.get().pk}/change/"
    old, counting = (open_form(ann, page, f"[value={step}]") for step in ("cancel", "receive"))
    open_form(bob, page, "[value=receive]").send(step="receive", line_1=1)

    refused = old.send(step="cancel", reason="Nothing came.")
    assert "Changed by bob." in refusal_in(refused) and "1 × Item 1" in refusal_in(refused)
    assert refusal_in(counting.send(step="receive"))
    assert Voucher.objects.values_list("state", "lines__received_quantity").get() == ("received", 1)
    old.in_answer(refused, "[value=cancel]").send(step="cancel")
    assert Voucher.objects.values_list("state", "cancel_reason").get() == ("cancelled", "Nothing came.")


@pytest.mark.django_db(transaction=True)
def test_the_tick_for_a_payment_outside_the_shop_outlives_a_refusal(chat, model, ann, bob):
    add_order("1", (2, 40_00))
    chat.claim(model, "1", {1: 2})
    page = f"/admin/orders/voucher/{Voucher.objects.get().pk}/change/"
    open_form(bob, page, "[value=receive]").send(step="receive", line_1=1)
    old = open_form(ann, page, "[value=settle]")
    open_form(bob, page, "[value=receive]").send(step="receive", line_1=2)

    refused = old.in_answer(old.send(step="settle", is_paid_elsewhere="on"), "[value=settle]")
    other_amount = refused.send(step="settle", seen_cents=1)
    open_form(ann, other_amount.url, "[value=settle]").send(step="settle")
    assert Voucher.objects.values_list("state", "paid_elsewhere_cents").get() == ("settled", 80_00)
    assert "Paid outside the shop" in ann.get(page).text
