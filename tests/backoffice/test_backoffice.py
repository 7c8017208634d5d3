import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from assistant import gate
from assistant.backoffice.rules import RulesForm
from assistant.config.first_rows import add_first_rows
from assistant.models import Entry, Request, Rules
from orders.models import Customer, Voucher
from tests.support.forms import open_form
from tests.support.scripted import call
from tests.support.shop import EMAIL, add_order, add_staff


@pytest.fixture
def waiting(chat, model):
    add_order("1", 30_00)
    add_order("2", 240_00)
    chat.claim(model, "1")
    return f"/admin/assistant/request/{chat.claim(model, '2')['id']}/change/"


def test_the_queue_lists_what_waits_and_one_page_shows_the_case(waiting, agent, signed_in):
    client = signed_in(agent)
    queue = client.get("/admin/assistant/request/")
    assert [row.request.order.number for row in queue.context["queue"].rows] == ["2"]

    page = client.get(waiting).text
    for fact in ("It is broken.", "Order 2", "1 × Item 1", "Over the threshold", "€270.00", "€200.00"):
        assert fact in page
    assert "€30.00" in page.partition("other requests")[2].partition("</section>")[0]


@pytest.mark.parametrize(
    ("form", "state", "amount"),
    [
        ({"decision": "approve", "seen_cents": 240_00}, "completed", "240.00"),
        ({"decision": "reduce", "amount": "180,50", "reason": "Scratched."}, "completed", "180.50"),
        ({"decision": "refuse", "reason": "Scratched."}, "refused", "240.00"),
    ],
)
def test_a_decision_reaches_the_customer(waiting, chat, agent, signed_in, form, state, amount):
    assert signed_in(agent).post(waiting, form).status_code == 302
    request = chat.read()["requests"][-1]
    assert (request["state"], request["amount"], request["staff_reason"]) == (
        state,
        amount,
        form.get("reason"),
    )


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"decision": "refuse", "reason": " "}, "Tell the customer why"),
        ({"decision": "reduce", "amount": "100"}, "Tell the customer why"),
        ({"decision": "reduce", "reason": "Kept."}, "Enter the amount"),
        ({"decision": "reduce", "amount": "500", "reason": "Kept."}, "below the full amount"),
        ({"decision": "reduce", "amount": "1,000", "reason": "Kept."}, "too many decimals"),
        ({"decision": "reduce", "amount": "NaN", "reason": "Kept."}, "Enter a number"),
        ({"decision": "approve", "amount": "100", "seen_cents": 240_00}, "choose Reduce"),
        ({"decision": "approve", "seen_cents": 1}, "amount has changed"),
    ],
)
def test_a_faulty_decision_names_its_fault_and_decides_nothing(waiting, agent, signed_in, form, message):
    page = signed_in(agent).post(waiting, form).text
    assert message in page
    assert form.get("reason", "").strip() in page
    assert Request.objects.filter(state="awaiting_approval").exists()


def test_an_operator_cannot_approve_or_reply(waiting, chat, signed_in):
    operator = add_staff("operator", "Operators")
    client = signed_in(operator)
    assert 'value="approve"' not in client.get(waiting).text
    assert client.post(waiting, {"decision": "approve", "seen_cents": 240_00}).status_code == 403
    assert client.post(f"/admin/assistant/conversation/{chat.id}/change/", {"text": "Hi"}).status_code == 403
    with pytest.raises(PermissionDenied):
        gate.approve(Request.objects.get(state="awaiting_approval"), seen_cents=240_00, staff=operator)


def test_each_role_opens_its_own_pages(waiting, agent, signed_in):
    entry = Entry.objects.latest("id")
    pages = [
        waiting,
        "/admin/assistant/entry/",
        f"/admin/assistant/entry/{entry.pk}/change/",
        "/admin/assistant/rules/",
        "/admin/assistant/wording/",
        "/admin/assistant/spending/",
        "/admin/auth/user/",
    ]
    roles = [
        (EMAIL, [302] * 7),
        (add_staff("newcomer", "no group"), [403] * 7),
        (agent, [200] + [403] * 6),
        (add_staff("operator", "Operators"), [200] * 6 + [403]),
        (add_staff("admin"), [200] * 7),
    ]
    for who, statuses in roles:
        client = signed_in(who)
        assert [client.get(page).status_code for page in pages] == statuses, who


def test_the_menu_lists_every_page_once(admin_client):
    menu = admin_client.get("/admin/").context["app_list"]
    listed = [page["model"] for group in menu for page in group["models"]]

    assert sorted(listed, key=str) == sorted(admin.site._registry, key=str)


def test_the_menu_starts_with_the_daily_work_and_has_no_group_that_the_role_cannot_open(agent, signed_in):
    menu = signed_in(agent).get("/admin/").context["app_list"]

    assert [page["name"] for page in menu[0]["models"]][:2] == ["Inbox", "Approvals"]
    assert "Advanced" not in [group["name"] for group in menu]


def test_even_an_administrator_cannot_edit_the_log_or_a_voucher(waiting, signed_in):
    client = signed_in(add_staff("admin"))
    rows = [f"assistant/entry/{Entry.objects.latest('id').pk}", f"orders/voucher/{Voucher.objects.get().pk}"]
    statuses = {
        client.post(f"/admin/{row}/{verb}/").status_code for row in rows for verb in ("change", "delete")
    }
    assert statuses == {403}


def test_a_handed_off_conversation_is_listed_answered_and_handed_back(chat, model, agent, signed_in):
    model.will(call("handoff", reason="Wants to cancel."))
    chat.say("A person, please.")
    client, page = signed_in(agent), f"/admin/assistant/conversation/{chat.id}/change/"
    assert page in client.get("/admin/assistant/conversation/").text
    assert "Wants to cancel." in client.get(page).text

    client.post(page, {"text": "It is cancelled."})
    assert (chat.texts("staff"), chat.read()["state"]) == (["It is cancelled."], "with_staff")

    client.post(page, {"text": "Goodbye.", "hand_back": "1"})
    assert (chat.texts("staff")[-1], chat.read()["state"]) == ("Goodbye.", "idle")
    assert page not in client.get("/admin/assistant/conversation/").text


def test_a_reply_is_sent_once_and_does_not_answer_what_the_agent_had_not_seen(chat, model, agent, signed_in):
    model.will(call("handoff", reason="Wants a person."))
    chat.say("A person, please.")
    client, page = signed_in(agent), f"/admin/assistant/conversation/{chat.id}/change/"
    shown = client.get(page).context
    form = {"text": "Done.", "seen": shown["timeline"].position, "client_id": shown["client_id"]}
    chat.post("Wait, one more thing.")

    client.post(page, form)
    assert client.get("/admin/").context["waiting_conversations"] == 1
    client.post(page, form | {"hand_back": "1"})

    chat.wait()
    assert chat.texts("staff") == ["Done."]
    assert len(chat.texts("assistant")) == 1


def test_a_model_calls_entry_leads_to_what_the_model_was_sent(waiting, signed_in):
    step = Entry.objects.filter(event="model.replied").latest("id")
    page = signed_in(add_staff("operator", "Operators")).get(f"/admin/assistant/entry/{step.pk}/change/").text
    conversation_id = step.chain_id.removeprefix("conversation:")
    trace = reverse("admin:assistant_conversation_trace", args=[conversation_id])
    assert f"{trace}?at={step.position}#entry-{step.position}" in page
    assert reverse("admin:assistant_conversation_step", args=[conversation_id, step.position]) in page


def settings_form(**changes):
    shown = {field.name: field.value() for field in RulesForm(None, Rules.current())}
    return {name: value for name, value in shown.items() if value is not None} | changes


def test_the_threshold_is_a_versioned_and_audited_setting(chat, model, signed_in):
    admin, first = add_staff("admin"), Rules.current()
    signed_in(admin).post(
        "/admin/assistant/rules/", settings_form(threshold="50", other_thresholds="usd 60,5")
    )

    add_order("1", 50_01)
    assert chat.claim(model, "1")["state"] == "awaiting_approval"
    assert Rules.objects.get(pk=first.pk).thresholds == {"EUR": 200_00}
    entry = Entry.objects.get(event="rules.changed")
    assert entry.actor_id == admin.pk
    assert entry.content == {"thresholds": {"from": {"EUR": 200_00}, "to": {"EUR": 50_00, "USD": 60_50}}}


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": "-1"},
        {"threshold": "1,000"},
        {"currency": "XYZ"},
        {"other_thresholds": "dollars"},
        {"withdrawal_days": 7},
        {"country": "ZZ"},
        {"cost_per_day": 10},
        {"tool_create_return_voucher": "write"},
    ],
    ids=str,
)
def test_a_wrong_setting_is_refused(signed_in, change):
    page = signed_in(add_staff("admin")).post("/admin/assistant/rules/", settings_form(**change))
    assert "errorlist" in page.text
    assert Rules.objects.count() == 1


def test_an_operator_cannot_change_the_settings(signed_in):
    client = signed_in(add_staff("operator", "Operators"))
    for page in ("rules", "wording", "spending"):
        assert client.post(f"/admin/assistant/{page}/", settings_form(threshold="999")).status_code == 403


def test_a_new_colleague_can_work_at_once_and_is_audited(signed_in):
    agents = Group.objects.get(name="Agents")
    form = {
        "username": "sam",
        "email": "sam@example.com",
        "password1": "a long phrase",
        "password2": "a long phrase",
        "groups": agents.pk,
    }
    signed_in(add_staff("admin")).post("/admin/auth/user/add/", form)
    assert signed_in(User.objects.get(username="sam")).get("/admin/assistant/request/").status_code == 200
    assert Entry.objects.get(event="access.changed").data["groups"] == [agents.pk]


def test_a_long_list_counts_only_a_few_pages_ahead_and_still_reaches_its_end(admin_client):
    Customer.objects.bulk_create(Customer(email=f"{number}@example.com") for number in range(750))
    assert "600+ customers" in admin_client.get("/admin/orders/customer/").text
    last = admin_client.get("/admin/orders/customer/", {"p": 8}).text
    assert "750 customers" in last and ">0@example.com<" in last


def test_settings_put_the_policy_first_and_show_an_error_in_an_advanced_field(admin_client):
    page = open_form(admin_client, "/admin/assistant/rules/").send(tokens_per_turn="many").text
    marks = ('name="withdrawal_days"', 'name="days_to_ship"', 'id="advanced"', "Enter a whole number")

    assert sorted(marks, key=page.index) == list(marks) and "Nothing was saved" in page


def test_the_supervisors_of_an_older_shop_gain_the_right_to_write_help(db):
    supervisor, agent = add_staff("sue", "Supervisors"), add_staff("al", "Agents")
    supervisor.groups.get().permissions.clear()
    add_first_rows("default")

    rights = [f"assistant.{verb}_article" for verb in ("add", "change", "delete")]
    assert supervisor.has_perms(rights) and not any(map(agent.has_perm, rights))
