"""Assigning, tagging, snoozing and reopening, and the way from one conversation to the next."""

import json
from datetime import date, datetime, time, timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from assistant.backoffice import presence
from assistant.conversations import teamwork
from assistant.conversations.handover import HandoverConflict, close, hand_back, hand_off, reply_as_staff
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.conversations.snoozes import moment_on
from assistant.conversations.taking_back import take_back
from assistant.customers.mail.work import waiting_work
from assistant.customers.presentation.promises import waiting_promise
from assistant.customers.presentation.timeline import Timeline
from assistant.customers.rights.texts import erase_conversation
from assistant.models import Alert, Conversation, Entry, Event, Handover, Rules, Tag
from assistant.models.queue_order import AWAITS_REPLY
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.customers import sweep_once
from tests.support.forms import open_form
from tests.support.shop import add_staff

pytestmark = pytest.mark.django_db
INBOX = "/admin/assistant/conversation/"
TUESDAY = date(2030, 3, 12)


def at(day, hour):
    return datetime.combine(day, time(hour), timezone.get_default_timezone())


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It starts on the Friday before `TUESDAY`, and ticks so that no two entries tie."""
    now = [at(date(2030, 3, 8), 10)]

    def tick():
        now[0] += timedelta(milliseconds=1)
        return now[0]

    monkeypatch.setattr(timezone, "now", tick)
    return now


@pytest.fixture
def ann():
    return add_staff("ann", "Agents")


@pytest.fixture
def bob():
    return add_staff("bob", "Agents")


@pytest.fixture
def desk(ann):
    return client_of(ann)


def client_of(staff):
    client = Client()
    client.force_login(staff)
    return client


def by(staff):
    return Actor("staff", staff.pk)


def asking(name="Zoé", *, waits=True):
    conversation = start_conversation(Customer.objects.create(name=name, email=f"{name}@example.com"), "en")
    post_message(conversation, "A question.", actor=SYSTEM)
    return hand_off(conversation, Handover.ASKED, actor=SYSTEM) if waits else fresh(conversation)


def fresh(conversation):
    return Conversation.objects.get(pk=conversation.pk)


def page_of(conversation, query=""):
    return f"{INBOX}{conversation.pk}/change/{query}"


def notices(conversation):
    said = [item.said for item in Timeline(fresh(conversation)).items()]
    return [each.text for each in said if each.role == "notice"]


def snooze(conversation, until, staff):
    teamwork.snooze(conversation, until, actor=by(staff), seen_position=conversation.entries.count())


def test_an_assigned_conversation_keeps_its_deadline_and_is_news_to_the_colleague(ann, bob, clock):
    waiting = asking()
    told = waiting_work(Rules.current())[0].key
    for _twice in range(2):
        teamwork.assign(waiting, bob, actor=by(ann))
    assert (fresh(waiting).assignee, fresh(waiting).reply_by) == (bob, waiting.reply_by)
    assert waiting.entries.filter(event=Event.PASSED_ON).count() == 1

    clock[0] += timedelta(minutes=2)
    [work] = waiting_work(Rules.current())
    assert (work.assignee_id, work.stage) == (bob.pk, Alert.Stage.NEW) and work.key != told


def test_a_colleague_hears_of_an_answered_conversation_until_they_write_in_it(ann, bob, clock):
    answered = asking()
    reply_as_staff(answered, "I will ask Bob.", actor=by(ann))
    teamwork.assign(answered, bob, actor=by(ann))
    clock[0] += timedelta(minutes=2)
    assert [each.stage for each in waiting_work(Rules.current())] == [Alert.Stage.NEW]
    reply_as_staff(answered, "Here I am.", actor=by(bob))
    assert waiting_work(Rules.current()) == []


def test_assigning_from_the_assistant_promises_a_reply_and_claims_no_agent(ann, bob):
    conversation = asking(waits=False)
    teamwork.assign(conversation, bob, actor=by(ann))
    assert notices(conversation) == ["This conversation has gone to our team. A person will reply here."]
    assert "will reply by" in waiting_promise(fresh(conversation)) and fresh(conversation).due_at is None


def test_of_two_who_assign_at_once_the_second_is_told(ann, bob, desk):
    conversation = asking()
    seen = conversation.entries.count()
    teamwork.assign(conversation, bob, actor=by(bob), seen_position=seen)
    assert "just changed hands" in desk.post(page_of(conversation), {"assign": ann.pk, "seen": seen}).text
    desk.post(page_of(conversation), {"assign": "", "seen": seen + 1})
    assert "ann left this conversation unassigned. It was with bob." in desk.get(page_of(conversation)).text


@pytest.mark.parametrize("loss", ["is_active", "role"])
def test_nothing_goes_to_or_stays_with_someone_who_cannot_reply(ann, bob, loss):
    conversation = asking()
    teamwork.assign(conversation, bob, actor=by(ann))
    bob.groups.clear() if loss == "role" else User.objects.filter(pk=bob.pk).update(is_active=False)
    teamwork.release_stranded()
    assert (fresh(conversation).assignee, fresh(conversation).reply_by) == (None, conversation.reply_by)
    with pytest.raises(HandoverConflict, match="cannot reply"):
        teamwork.assign(conversation, bob, actor=by(ann))


def test_a_tag_is_the_same_however_it_is_typed_and_takes_nothing_over(desk):
    conversation = asking(waits=False)
    for typed in ("Colis  abîmé, <b>VIP", " COLIS\u00a0ABI\u0302ME\u0301\u200b ,,"):
        desk.post(page_of(conversation), {"tag": typed})
    assert sorted(map(str, Tag.objects.all())) == ["<b>VIP", "Colis abîmé"]
    after = fresh(conversation)
    assert (after.handover, after.epoch, after.due_at) == ("", conversation.epoch, conversation.due_at)
    logged = Entry.objects.filter(event__contains="tag")
    assert len(logged) == 3 and not any(each.digest or "VIP" in json.dumps(each.data) for each in logged)

    desk.post(page_of(conversation), {"untag": Tag.objects.get(name="<b>VIP").pk})
    assert "ann untagged it: &lt;b&gt;VIP." in desk.get(page_of(conversation)).text
    assert ([*map(str, after.tags.all())], notices(conversation)) == (["Colis abîmé"], [])


def test_a_refused_tag_names_the_limit_and_makes_none(desk):
    conversation = asking()
    for typed, cause in {
        " ,": "Type a tag",
        "a," + "x" * 41: "limit is 40",
        ",".join("abcdefghijk"): "10 tags",
    }.items():
        assert cause in desk.post(page_of(conversation), {"tag": typed}).context["team_error"]
    assert not Tag.objects.exists()


def test_supervisors_rename_and_delete_tags(ann, desk):
    conversation, supervisor = asking(), client_of(add_staff("sue", "Supervisors"))
    teamwork.change_tags(conversation, add=["Été", "typo"], actor=by(ann))
    address = f"/admin/assistant/tag/{Tag.objects.get(name='typo').pk}/"
    assert "already has this name" in open_form(supervisor, f"{address}change/").send(name="ÉTÉ").text
    open_form(supervisor, f"{address}change/").send(name="Wholesale")
    assert "Wholesale" in desk.get(page_of(conversation)).text
    assert "comes off 1 conversation" in supervisor.get(f"{address}delete/").text
    open_form(supervisor, f"{address}delete/").send()
    assert "Été, (deleted tag)." in desk.get(page_of(conversation)).text


def test_erasure_ends_a_snooze_and_takes_the_tags_that_were_only_its_own(ann):
    erased, other = asking(), asking("Max")
    teamwork.change_tags(erased, add=["Zoé's lawyer", "VIP"], actor=by(ann))
    teamwork.change_tags(other, add=["vip"], actor=by(ann))
    snooze(erased, None, ann)
    erase_conversation(erased, actor=SYSTEM)
    assert [*map(str, Tag.objects.all())] == ["VIP"] and not (
        erased.tags.exists() or fresh(erased).is_snoozed
    )


def test_news_promised_for_tuesday_comes_back_once_and_is_due_on_tuesday(desk, clock):
    conversation = asking()
    form = {
        "text": "News on Tuesday.",
        "snooze": "chosen",
        "snooze_day": TUESDAY,
        "seen": 2,
        "client_id": "a",
    }
    desk.post(page_of(conversation), form), desk.post(page_of(conversation), form)
    events = [each.event for each in conversation.entries]
    assert (events.count(Event.STAFF_REPLIED), events.count(Event.SNOOZED)) == (1, 1)

    clock[0] = at(TUESDAY, 8)
    sweep_once()
    assert not Conversation.objects.filter(AWAITS_REPLY).exists()
    clock[0] = at(TUESDAY, 11)
    sweep_once(), sweep_once()
    back = Conversation.objects.get(AWAITS_REPLY)
    assert (back.waiting_since, back.due_by) == (at(TUESDAY, 9), at(TUESDAY, 17))
    assert back.entries.filter(event=Event.WOKEN).count() == 1
    assert (waiting_promise(back), back.promised_by) == ("", None)
    assert [each.stage for each in waiting_work(Rules.current())] == [Alert.Stage.NEW]


@pytest.mark.parametrize("meanwhile", ["thanks", "thanks, answered", "closed by mistake"])
def test_news_promised_for_tuesday_comes_back_whatever_happens_meanwhile(ann, desk, clock, meanwhile):
    conversation = asking()
    reply_as_staff(conversation, "News on Tuesday.", actor=by(ann))
    snooze(conversation, at(TUESDAY, 9), ann)
    if meanwhile == "closed by mistake":
        close(conversation, actor=by(ann), seen_position=9)
        teamwork.reopen(conversation, actor=by(ann))
    else:
        post_message(conversation, "Thanks!", actor=SYSTEM)
    if meanwhile == "thanks, answered":
        reply_as_staff(conversation, "You are welcome.", actor=by(ann))
    assert "To follow up on" in desk.get(INBOX, {"tab": "mine"}).text
    clock[0] = at(TUESDAY, 11)
    teamwork.wake_due()
    back = Conversation.objects.get(AWAITS_REPLY)
    assert back.due_by <= at(TUESDAY, 17) and back.snoozed_until is None


def test_taking_back_the_reply_ends_the_snooze_that_awaited_its_answer(ann):
    conversation = asking()
    reply_as_staff(conversation, "Meant for someone else.", actor=by(ann))
    snooze(conversation, None, ann)
    take_back(conversation, conversation.entries.get(event=Event.STAFF_REPLIED).position, actor=by(ann))
    assert Conversation.objects.get(AWAITS_REPLY).promised_by == conversation.reply_by


def test_taking_back_the_only_reply_reopens_what_was_closed(ann):
    conversation = asking()
    reply_as_staff(conversation, "Meant for someone else.", actor=by(ann))
    close(conversation, actor=by(ann), seen_position=conversation.last_message_position)
    take_back(conversation, conversation.entries.get(event=Event.STAFF_REPLIED).position, actor=by(ann))
    back = Conversation.objects.get(AWAITS_REPLY)
    assert (back.promised_by, back.assignee, back.closed_at) == (conversation.reply_by, ann, None)


def test_what_a_departed_colleague_had_answered_returns_to_the_queue(bob):
    reply_as_staff(asking(), "I will look into it.", actor=by(bob))
    User.objects.filter(pk=bob.pk).update(is_active=False)
    teamwork.release_stranded()
    assert waiting_promise(Conversation.objects.get(AWAITS_REPLY)) == ""


def test_a_day_off_means_the_next_opening_and_a_time_is_kept():
    saturday = date(2030, 3, 9)
    assert (moment_on(saturday), moment_on(saturday, time(7))) == (at(date(2030, 3, 11), 9), at(saturday, 7))


def test_a_refused_snooze_sends_nothing_and_keeps_the_reply(desk):
    conversation = asking()
    refusals = {
        ("2030-03-07", "", 2): "has passed",
        ("0001-01-01", "", 2): "has passed",
        ("", "09:00", 2): "has passed",
        ("9999-12-31", "23:59", 2): "too far off",
        ("2030-02-30", "", 2): "does not exist",
        ("", "", 2): "Choose the day",
        ("2030-03-12", "", 0): "just written again",
    }
    for (day, clock, seen), cause in refusals.items():
        form = {
            "text": "Kept words",
            "snooze": "chosen",
            "snooze_day": day,
            "snooze_time": clock,
            "seen": seen,
        }
        refused = desk.post(page_of(conversation), form)
        assert cause in refused.context["error"] and "Kept words" in refused.text
    assert conversation.entries.count() == 2


def test_a_snooze_withdraws_the_promise_and_the_customer_wakes_it(ann):
    conversation = asking()
    snooze(conversation, None, ann)
    assert waiting_promise(fresh(conversation)) == "" and waiting_work(Rules.current()) == []
    post_message(conversation, "Here is the number.", actor=SYSTEM)
    assert not fresh(conversation).is_snoozed and "will reply by" in waiting_promise(fresh(conversation))


def test_waking_by_hand_gives_back_the_former_place(ann, clock):
    conversation = asking()
    snooze(conversation, None, ann), snooze(conversation, at(TUESDAY, 9), ann)
    clock[0] += timedelta(hours=3)
    teamwork.wake(conversation, actor=by(ann))
    back = Conversation.objects.get(AWAITS_REPLY)
    assert (back.waiting_since, back.promised_by) == (conversation.waiting_since, conversation.reply_by)


@pytest.mark.parametrize("slip", ["close", "hand back"])
def test_reopening_gives_back_the_former_deadline(ann, desk, clock, slip):
    conversation = asking()
    snooze(conversation, None, ann)
    close(conversation, actor=by(ann), seen_position=9) if slip == "close" else hand_back(
        conversation, actor=by(ann)
    )
    assert not fresh(conversation).is_snoozed and 'name="reopen"' in desk.get(page_of(conversation)).text
    clock[0] += timedelta(hours=3)
    desk.post(page_of(conversation), {"reopen": 1}), desk.post(page_of(conversation), {"reopen": 1})

    back = Conversation.objects.get(AWAITS_REPLY)
    assert (back.assignee, back.reply_by, back.closed_at) == (ann, conversation.reply_by, None)
    assert notices(conversation)[2:] == ["Our team has reopened this conversation."]


def test_the_next_is_the_first_that_is_free_in_the_agents_own_list(ann, bob, desk):
    skipped, bobs, current, on_screen, untagged, last = queue = [asking(name) for name in "ABCDEF"]
    for each in set(queue) - {untagged}:
        teamwork.change_tags(each, add=["VIP"], actor=by(ann))
    teamwork.assign(bobs, bob, actor=by(ann))
    presence.attend(on_screen.pk, bob)
    query = f"?tag={Tag.objects.get().pk}"

    address = desk.get(f"{INBOX}{skipped.pk}/next/{query}").url
    assert address.startswith(page_of(current, query))
    address = desk.post(address, {"text": "Done.", "next": 1, "seen": 9}).url
    assert address.startswith(page_of(last, query)) and "Your reply was sent to C." in desk.get(address).text

    ended = desk.post(address, {"close": "next", "seen": 9}, follow=True)
    assert ended.redirect_chain[0][0].startswith(INBOX + query)
    assert "1 conversation that you skipped is still" in ended.text and "the last one" not in ended.text
    done = ended.context["just_done"]
    assert (done.words, done.undo) == ("You closed the conversation with F.", "reopen")
    desk.post(done.address, {done.undo: 1})
    assert fresh(last).reply_by == last.reply_by


def test_the_trace_and_the_audit_log_name_who_did_what(ann, bob):
    conversation, operator = asking(), client_of(add_staff("olga", "Operators"))
    teamwork.assign(conversation, bob, actor=by(ann))
    for address in (f"{INBOX}{conversation.pk}/trace/", "/admin/assistant/entry/"):
        assert "ann assigned this conversation to bob." in operator.get(address).text
