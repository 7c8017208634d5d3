"""What a half-finished sign-in reaches, route by route, is in tests/permissions/."""

import re
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client

from assistant.backoffice.rules import RulesForm
from assistant.backoffice.two_factor import actions as two_factor
from assistant.gate.rules import change_rules
from assistant.models import Entry, Payload, RecoveryCode, Rules, SecondFactor
from orders.actors import SYSTEM
from tests.support.clock import at
from tests.support.shop import add_staff
from tests.support.two_factor import App, enrol
from tests.support.waiting import at_once

OWN, STEP, INBOX = "/admin/two-factor/", "/admin/login/second-step/", "/admin/assistant/conversation/"


@pytest.fixture(autouse=True)
def _stopped_clock():
    with at("2040-03-01 10:00"):
        yield


@pytest.fixture
def app(agent):
    return enrol(agent)


def after_password(name="agent", **form):
    client = Client()
    client.landing = client.post(
        "/admin/login/", {"username": name, "password": "secret", **form}, follow=True
    )
    return client


def is_in(client):
    return client.get("/admin/work/").status_code == 200


def gets_in(code):
    client = after_password()
    client.post(STEP, {"code": code})
    return is_in(client)


def codes_in(response):
    return re.findall(r"\b[a-z2-9]{4}(?:-[a-z2-9]{4}){3}\b", response.text)


def events():
    return list(Entry.objects.exclude(event="rules.changed").order_by("id").values_list("event", flat=True))


def is_on(staff):
    return SecondFactor.of(User.objects.get(pk=staff.pk)).is_on


def test_turning_it_on_takes_the_password_and_a_first_code_and_ends_other_sessions(agent):
    client, elsewhere = after_password(), after_password()
    assert "password is wrong" in client.post(OWN, {"password": "guess"}).text
    assert "<pre>" not in client.get(OWN).text
    shown = client.post(OWN, {"password": "secret"}, follow=True)
    app = App.shown_in(shown)
    assert "QR code" in shown.text and "no-store" in shown["Cache-Control"]
    assert App.shown_in(client.post(OWN, {"first_code": app.code(5)})).key == app.key
    assert not is_on(agent) and is_in(elsewhere)
    stored = [each.get_decoded() for each in Session.objects.all()]

    turned_on = client.post(OWN, {"first_code": app.code()})
    codes = codes_in(turned_on)
    assert "Earlier ones" not in turned_on.text
    assert len(set(codes)) == 10 and not codes_in(client.get(OWN))
    assert is_on(agent) and is_in(client) and not is_in(elsewhere)
    assert events() == ["staff.signed_in", "staff.signed_in", "two_factor.turned_on"]
    stored += [list(table.objects.values()) for table in (SecondFactor, RecoveryCode, Entry, Payload)]
    assert not any(each in str(stored) for each in (app.key, codes[0], codes[0].replace("-", "")))


def test_a_sign_in_is_complete_and_logged_only_after_the_code(app):
    client = after_password(next=INBOX)
    assert not is_in(client) and "staff.signed_in" not in events()
    assert INBOX + '"' not in client.landing.text and User.objects.get().last_login is None
    spaced = f" {app.code(1)[:3]} {app.code(1)[3:]}"
    assert client.post(client.landing.redirect_chain[-1][0], {"code": spaced}).url == INBOX
    assert is_in(client) and events().count("staff.signed_in") == 1


@pytest.mark.parametrize("wanted", ["https://example.com/", "//example.com/", "admin:logout"])
def test_it_leads_to_no_other_site(app, wanted):
    assert after_password().post(STEP, {"code": app.code(1), "next": wanted}).url == "/admin/"


def test_a_code_works_once_and_only_near_its_time(app):
    assert not gets_in(app.code()), "It confirmed the key."
    with at("2040-03-01 10:05"):
        tried = [gets_in(app.code(steps)) for steps in (-2, 2, -1, -1, 1, 0)]
    assert tried == [False, False, True, False, True, False]


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_of_two_who_send_one_code_at_once_one_gets_in(app, kind):
    code = app.code(1) if kind == "app" else app.recovery_codes[0]
    clients = [after_password(), after_password()]
    at_once(*(lambda client=client: client.post(STEP, {"code": code}) for client in clients))
    assert sorted(map(is_in, clients)) == [False, True]


def test_a_recovery_code_works_once_for_its_owner_and_is_audited(app):
    colleagues = enrol(add_staff("sam", "Agents")).recovery_codes
    typed = app.recovery_codes[0].upper().replace("-", " ")
    assert "9 recovery codes left" in after_password().post(STEP, {"code": typed}, follow=True).text
    assert events()[-2:] == ["two_factor.recovery_code_used", "staff.signed_in"]
    assert not gets_in(app.recovery_codes[0]) and not gets_in(colleagues[1])


@pytest.mark.parametrize("typed", ["", "12345", "é" * 16, "١٢٣٤٥٦", "12\x003456", "1" * 5000])
def test_what_is_no_code_is_refused_with_a_reason(app, typed):
    client = after_password()
    assert "errorlist" in client.post(STEP, {"code": typed}).text and not is_in(client)


def test_wrong_codes_are_limited_for_the_account_whatever_the_session_or_address(app):
    def guess(number):
        return after_password().post(STEP, {"code": app.code(9)}, REMOTE_ADDR=f"192.0.2.{number}")

    for hour in (10, 11, 12, 13):
        with at(f"2040-03-01 {hour}:00"):
            assert [guess(number).status_code for number in range(6)] == [200] * 5 + [429]
            assert not gets_in(app.code(1))
    with at("2040-03-01 14:00"):
        assert "24 hours" in guess(1).text and gets_in(app.recovery_codes[0])
    with at("2040-03-02 10:01"):
        assert gets_in(app.code())


def test_right_codes_are_not_limited(app):
    assert all(map(gets_in, app.recovery_codes[:7]))


@pytest.mark.parametrize("change", ["time", "password", "disabled", "reset", "cancel"])
def test_a_password_stops_counting_when_things_change_before_the_code(agent, app, change):
    client = after_password()
    if change == "password":
        agent.set_password("another")
    agent.is_active = change != "disabled"
    agent.save()
    if change == "reset":
        two_factor.reset(agent, actor=SYSTEM)
    if change == "cancel":
        client.post(STEP, {"cancel": ""})
    with at("2040-03-01 10:16" if change == "time" else "2040-03-01 10:01"):
        assert client.post(STEP, {"code": app.code()}).url.startswith("/admin/login/?")
        assert not is_in(client)


@pytest.mark.parametrize("change", ["turn_off", "renew", "new_key"])
def test_a_change_needs_the_password_and_a_fresh_code(agent, app, signed_in, change):
    client = signed_in(agent)
    for proof in ({}, {"password": "secret"}, {"password": "secret", "code": app.code()}):
        assert "<pre>" not in client.post(OWN, {"change": change, **proof}, follow=True).text
    client.post(OWN, {"change": change, "password": "guess", "code": app.recovery_codes[0]})
    assert is_on(agent) and gets_in(app.recovery_codes[0])


def test_passwords_cannot_be_guessed_at_from_an_open_session(agent, signed_in, settings):
    settings.LOGIN_ATTEMPTS, client = 2, signed_in(agent)
    assert [client.post(OWN, {"password": each}).status_code for each in ("a", "b", "secret")] == [
        200,
        200,
        429,
    ]


def test_renewing_replaces_the_codes(agent, app, signed_in):
    renewed = signed_in(agent).post(OWN, {"change": "renew", "password": "secret", "code": app.code(1)})
    codes = codes_in(renewed)
    assert "Earlier ones no longer work." in renewed.text
    assert events()[-1] == "two_factor.codes_renewed"
    assert gets_in(codes[0]) and not gets_in(app.recovery_codes[0])


def test_the_old_app_works_until_the_new_one_is_confirmed(agent, app, signed_in):
    client, proof = signed_in(agent), {"password": "secret", "code": app.recovery_codes[0]}
    new = App.shown_in(client.post(OWN, {"change": "new_key", **proof}, follow=True))
    assert gets_in(app.code(1))
    assert "Earlier ones no longer work." in client.post(OWN, {"first_code": new.code()}).text
    assert events()[-1] == "two_factor.moved" and is_in(client)
    with at("2040-03-01 10:05"):
        assert not gets_in(app.code()) and not gets_in(app.recovery_codes[1]) and gets_in(new.code())


def test_turning_it_off_revives_no_earlier_session(agent, signed_in):
    forgotten = after_password()
    app = enrol(agent)
    client = signed_in(agent)
    client.post(OWN, {"change": "turn_off", "password": "secret", "code": app.code(1)})
    assert events()[-1] == "two_factor.turned_off" and not RecoveryCode.objects.exists()
    assert is_in(client) and is_in(after_password()) and not is_in(forgotten)


def test_requiring_it_is_a_version_of_the_settings_and_reaches_open_sessions(agent, signed_in):
    admin, open_session = signed_in(add_staff("admin")), signed_in(agent)
    form = {each.name: each.value() for each in RulesForm(None, Rules.current()) if each.value() is not None}
    admin.post("/admin/assistant/rules/", form | {"requires_two_factor": "on"})
    assert "requires_two_factor" in Entry.objects.get(event="rules.changed").data["fields"]
    assert not is_in(admin) and not is_in(open_session)

    led = open_session.get(INBOX, follow=True)
    assert "requires two-factor" in led.text and "<pre>" not in led.text
    step = led.redirect_chain[-1][0]
    app = App.shown_in(open_session.post(step, {"password": "secret"}, follow=True))
    assert f'href="{INBOX}"' in open_session.post(step, {"first_code": app.code()}).text
    assert is_in(open_session)


def test_where_it_is_required_a_first_sign_in_sets_it_up_and_it_stays_on(agent):
    change_rules(actor=SYSTEM, requires_two_factor=True)
    client, rival = after_password(), after_password()
    assert not is_in(client) and events() == []
    app = App.shown_in(client.landing)
    assert len(codes_in(client.post(STEP, {"first_code": app.code()}))) == 10
    assert is_in(client) and events() == ["two_factor.turned_on", "staff.signed_in"]
    rival.post(STEP, {"first_code": App.shown_in(rival.landing).code()})
    client.post(OWN, {"change": "turn_off", "password": "secret", "code": app.code(1)})
    assert not is_in(rival) and gets_in(app.code(1))


def test_an_administrator_resets_a_colleagues_but_not_their_own(agent, app, signed_in):
    admin = add_staff("admin")
    enrol(admin)
    client, theirs = signed_in(admin), signed_in(agent)
    own, colleagues = (f"/admin/auth/user/{each.pk}/two-factor/" for each in (admin, agent))
    assert colleagues in client.get("/admin/auth/user/").text
    assert client.post(own).url == OWN and is_on(admin)
    client.post(colleagues)
    client.post(colleagues)
    entry = Entry.objects.get(event="two_factor.reset")
    assert (entry.actor_id, entry.data) == (admin.pk, {"user": agent.pk})
    assert colleagues not in client.get("/admin/auth/user/").text
    assert not is_in(theirs) and is_in(after_password())


def test_a_reactivated_account_keeps_it(agent, app, admin):
    for access in ("off", "on"):
        admin.post(f"/admin/auth/user/{agent.pk}/deactivate/", {"access": access})
    assert is_on(agent) and not is_in(after_password())


def test_the_command_resets_anyones(agent, app):
    said = StringIO()
    for _time in range(2):
        call_command("reset_two_factor", "agent", stdout=said)
    assert "is reset for agent" in said.getvalue() and "agent does not have" in said.getvalue()
    assert Entry.objects.get(event="two_factor.reset").actor_kind == "system" and is_in(after_password())
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_two_factor", "nobody")


def test_a_new_secret_key_lets_nobody_in_and_leaves_the_recovery_codes(app, settings):
    settings.SECRET_KEY = "another key, as long as the first one was, or nearly so"
    client = after_password()
    assert "SECRET_KEY has changed" in client.post(STEP, {"code": app.code(1)}).text and not is_in(client)
    new = App.shown_in(client.post(STEP, {"code": app.recovery_codes[0]}, follow=True))
    assert "Earlier ones no longer work." in client.post(OWN, {"first_code": new.code()}).text
    assert gets_in(new.code(1))
