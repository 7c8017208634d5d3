from datetime import date, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from assistant.backoffice.hours_fields import ClosuresField, SpansField
from assistant.conversations.handover import hand_off, reply_as_staff
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Entry, Event, Handover, Request, Rules
from assistant.plumbing.hours import Schedule, decision_deadline, reply_deadline
from orders.actors import SYSTEM
from tests.support.clock import at, later
from tests.support.shop import EMAIL, add_order

PAGE = "/admin/assistant/hours/"
LUNCH = {"mon": [["09:00", "12:30"], ["14:00", "18:00"]], "tue": [["09:00", "12:30"]]}
NEVER = {"mon": []}


def local(text):
    return timezone.make_aware(datetime.fromisoformat(text))


@pytest.mark.parametrize(
    ("asked", "rules", "promised"),
    [
        ("2027-03-01 10:07", {}, "2027-03-02 10:15"),
        ("2027-03-01 06:00", {}, "2027-03-01 17:00"),
        ("2027-03-05 16:00", {"reply_within_hours": 2}, "2027-03-08 10:00"),
        ("2027-03-01 12:00", {"reply_within_hours": 1, "opening_hours": LUNCH}, "2027-03-01 14:30"),
        ("2027-07-13 17:00", {}, "2027-07-15 17:00"),  # Over Bastille Day.
        ("2027-07-13 17:00", {"country": "BE"}, "2027-07-14 17:00"),
        ("2027-03-26 16:00", {}, "2027-03-30 16:00"),  # Over summer time and Easter Monday.
        (
            "2027-03-28 00:00",
            {"opening_hours": {"sun": [["00:00", "24:00"]]}, "country": "JP"},
            "2027-03-28 09:00",
        ),
        ("2027-10-31 00:00", {"opening_hours": {"sun": [["00:00", "24:00"]]}}, "2027-10-31 07:00"),
        ("2027-03-01 09:00", {"closed_days": [["2027-02-27", "2027-03-03"]]}, "2027-03-04 17:00"),
        (
            "2027-03-29 08:00",
            {"reply_within_hours": 1, "opening_hours": LUNCH | {"holiday": [["10:00", "12:00"]]}},
            "2027-03-29 11:00",
        ),
        ("2027-03-01 09:00", {"opening_hours": NEVER}, None),
    ],
)
def test_only_opening_hours_count(asked, rules, promised):
    deadline = reply_deadline(local(asked), Rules(**rules))
    assert deadline == (promised and local(promised))


@pytest.mark.parametrize("rules", [{"closed_days": [["2027-08-01", "2027-08-31"]]}, {"opening_hours": NEVER}])
def test_a_long_closure_does_not_put_a_decision_past_the_laws_deadline(rules):
    asked = local("2027-08-02 10:00")
    request = Request(remedy="refund", asked_at=asked, confirmed_at=asked + timedelta(days=1))
    assert decision_deadline(request, Rules(**rules)) == local("2027-08-16 23:59")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("9:00-12:30, 14h-18h", "09:00-12:30, 14:00-18:00"),
        ("de 14 h à 18 h 30 et 9h–12h", "09:00-12:00, 14:00-18:30"),
        ("9h-12h 14h-18h", "09:00-12:00, 14:00-18:00"),
        ("9 to 12pm; 2-5.30PM", "09:00-12:00, 14:00-17:30"),
        ("0900-1300/12-17", "09:00-17:00"),
        ("18h-0h", "18:00-24:00"),
        ("24h/24", "00:00-24:00"),
        (" Fermé ", ""),
    ],
)
def test_hours_are_read_as_people_write_them(typed, read):
    assert SpansField().prepare_value(SpansField().clean(typed)) == read


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        (SpansField, "mornings", "Write hours such as"),
        (SpansField, "9-12, 14", "Write hours such as"),
        (SpansField, "22h-2h", "past midnight"),
        (SpansField, "9-25", "25:00 is not"),
        (SpansField, "9:75-12", "09:75 is not"),
        (ClosuresField, "30/02/2027", "is not a day"),
        (ClosuresField, "2027-08-20 - 2027-08-02", "ends before"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(field, typed, cause):
    with pytest.raises(ValidationError, match=cause):
        field().clean(typed)


def test_the_page_previews_then_saves_a_version(admin, operator):
    assert "assumes Monday to Friday" in admin.get(PAGE).text
    form = {"mon": "9-12", "reply_within_hours": 2, "notice_fr": "Grève\r\n<b>", "notice_until": "2999-01-31"}
    form["closed_days"] = "du 07/01/2019 au 8/1/2019\r\n2999-12-24"

    with at("2019-01-05 10:00"):
        assert "Monday 14 January at 11:00 (Paris time)" in admin.post(PAGE, form | {"preview": 1}).text
    refused = admin.post(PAGE, form | {"tue": "whenever", "notice_until": "2020-01-01"}).text
    assert 'value="whenever"' in refused and "This day has passed" in refused
    assert operator.post(PAGE, form).status_code == 403
    assert Rules.objects.count() == 1

    for _click in range(2):
        shown = admin.post(PAGE, form, follow=True)
    rules = Rules.current()
    assert (Rules.objects.count(), rules.notice_until, rules.notice_fr) == (
        2,
        date(2999, 1, 31),
        "Grève\n<b>",
    )
    assert rules.closed_days == [["2019-01-07", "2019-01-08"], ["2999-12-24", "2999-12-24"]]
    assert Entry.objects.get(event=Event.RULES_CHANGED).content["notice_until"]["to"] == "2999-01-31"
    again = {field.name: field.value() or "" for field in shown.context["form"]}
    assert admin.post(PAGE, again).status_code == 302 and Rules.objects.count() == 2


def test_a_waiting_customer_reads_the_promise_then_an_apology(chat, signed_in, staff):
    browser, page = signed_in(EMAIL), f"/chat/{chat.id}/"
    with at("2019-03-01 16:00"):
        hand_off(Conversation.objects.get(pk=chat.id), Handover.ASKED, actor=SYSTEM)
        assert "reply by Monday 4 March at 16:00 (Paris time)." in browser.get(page).text
        assert "e-mail you" not in browser.get(page).text
    assert "longer than we promised" in browser.get(page).text

    reply_as_staff(Conversation.objects.get(pk=chat.id), "Hello", actor=staff)
    chat.post("Hello")
    assert 'class="promise"' not in browser.get(page).text
    with later(minutes=11):
        assert "will reply by" in browser.get(page).text


@pytest.mark.parametrize(
    ("now", "rules", "back"),
    [
        ("2027-03-01 09:00", {}, None),
        ("2027-03-01 08:59", {}, "2027-03-01 09:00"),
        ("2027-03-01 17:00", {}, "2027-03-02 09:00"),
        ("2027-03-01 13:00", {"opening_hours": LUNCH}, "2027-03-01 14:00"),
        ("2027-03-26 18:00", {}, "2027-03-30 09:00"),  # Over summer time and Easter Monday.
        ("2027-03-01 10:00", {"closed_days": [["2027-02-27", "2027-03-03"]]}, "2027-03-04 09:00"),
        ("2027-03-02 00:00", {"opening_hours": {day: [["00:00", "24:00"]] for day in ("mon", "tue")}}, None),
        ("2027-03-01 10:00", {"opening_hours": NEVER}, None),
    ],
)
def test_the_team_is_back_at_its_next_opening(now, rules, back):
    assert Schedule(Rules(**rules)).back_at(local(now)) == (back and local(back))


def test_a_customer_reads_that_the_team_is_away_only_while_it_is(chat, model, signed_in):
    browser, page = signed_in(EMAIL), f"/chat/{chat.id}/"
    away = "Our team is away, and is back on Monday 4 March at 09:00 (Paris time). "
    with at("2019-03-01 20:00"):
        add_order("1", 240_00)
        chat.claim(model, "1")
        hand_off(Conversation.objects.get(pk=chat.id), Handover.ASKED, actor=SYSTEM)
        text = browser.get(page).text
        assert f"{away}Our team will reply by" in text and f"{away}You will have a decision" in text
        assert chat.send("GET", f"/conversations/{chat.id}/outcome").json()["team_back_at"]
    told = Entry.objects.filter(event=Event.TURN_STARTED).last().data
    assert told["staff_are_away_until"] == "2019-03-04T09:00+01:00"
    with at("2019-03-04 09:00"):
        text = browser.get(page).text
        assert "is away" not in text and "Our team will reply by" in text


def test_the_waiting_card_gives_the_deadline_of_the_decision(chat, model, signed_in, mailbox):
    add_order("1", 240_00)
    change_rules(actor=SYSTEM, reply_within_hours=3)
    chat.claim(model, "1")
    browser, page = signed_in(EMAIL), f"/chat/{chat.id}/"
    deadline = timezone.localtime(Request.objects.get().decide_by)
    assert f"at {deadline:%H:%M} (Paris time). We will e-mail you the decision." in browser.get(page).text
    Request.objects.update(decide_by=timezone.now())
    assert "Your request still stands" in browser.get(page).text
