import re
import uuid
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db.models import Q
from django.test import Client
from django.utils import timezone

from assistant.backoffice.inbox.bulk import bar
from assistant.conversations import handover, teamwork, triage
from assistant.conversations.messages import post_message
from assistant.models import Conversation, Tag
from orders.actors import Actor
from tests.backoffice.inbox.test_lists import INBOX, begun
from tests.support.shop import add_staff

pytestmark = pytest.mark.django_db


class Desk:
    def __init__(self, name, group="Agents"):
        self.staff, self.client = add_staff(name, group), Client()
        self.actor = Actor("staff", self.staff.pk)
        self.client.force_login(self.staff)

    def ticks(self):
        return re.findall('name="row" value="([^"]*)"', self.client.get(INBOX, {"tab": "all"}).text)

    def post(self, **posted):
        """What was done, each row that was not with its cause, and what undoes it."""
        result = self.client.post(INBOX, posted, follow=True).context["bulk"].result
        refused = {str(each.customer): cause for each, cause in result["refused"]}
        return result["text"], refused, result.get("undo")


@pytest.fixture
def ann():
    return Desk("ann")


def rows():
    triage.catch_up(Q())
    kept = "handover", "assignee", "waiting_since", "reply_by", "snoozed_until", "topic"
    return {
        str(each.customer): (
            *(getattr(each, name) for name in kept),
            each.is_snoozed,
            bool(each.closed_at),
            set(each.tags.all()),
        )
        for each in Conversation.objects.all()
    }


def test_each_action_says_what_it_did_and_can_be_undone(ann):
    bob, in_a_week = Desk("bob"), timezone.localdate() + timedelta(days=7)
    waiting, answered, bobs, closed = map(begun, ["Waiting", "Answered", "Bob's", "Closed"])
    handover.reply_as_staff(answered, "Here I am.", actor=ann.actor)
    teamwork.assign(bobs, bob.staff, actor=bob.actor)
    teamwork.snooze(bobs, timezone.now() + timedelta(days=2), actor=bob.actor, seen_position=9)
    handover.close(closed, actor=ann.actor, seen_position=9)
    teamwork.change_tags(waiting, add=["VIP"], actor=ann.actor)
    ticks, before, vip = ann.ticks(), rows(), Tag.objects.get().pk

    for posted, said, left in [
        ({"action": "assign", "colleague": bob.staff.pk}, "3 conversations assigned.", {"Bob's"}),
        ({"action": "assign", "colleague": "nobody"}, "2 conversations unassigned.", {"Waiting", "Closed"}),
        ({"action": "add_tag", "new_tags": "vip"}, "3 conversations tagged.", {"Waiting"}),
        ({"action": "remove_tag", "old_tag": vip}, "Tag removed from 1", {"Answered", "Bob's", "Closed"}),
        ({"action": "set_topic", "new_topic": "refund"}, "Topic set on 4", set()),
        ({"action": "snooze", "day": in_a_week}, "2 conversations snoozed.", {"Bob's", "Closed"}),
        ({"action": "await_reply"}, "2 conversations snoozed.", {"Bob's", "Closed"}),
        ({"action": "wake"}, "1 conversation woken.", {"Waiting", "Answered", "Closed"}),
        ({"action": "close"}, "2 conversations closed.", {"Bob's", "Closed"}),
        ({"action": "reopen"}, "1 conversation reopened.", {"Waiting", "Answered", "Bob's"}),
    ]:
        text, refused, undo = ann.post(row=ticks, **posted)
        assert text.startswith(said) and set(refused) == left and rows() != before, posted
        assert ann.post(undo=undo)[1] == {} and rows() == before, posted


@pytest.mark.parametrize("action", ["close", "await_reply"])
def test_a_row_whose_customer_wrote_since_is_named_and_left(ann, action):
    _quiet, chatty = begun("Quiet"), begun("Chatty")
    ticks = ann.ticks()
    post_message(chatty, "One more thing.", actor=chatty.customer.actor)
    text, refused, _undo = ann.post(row=ticks, action=action)
    assert text.startswith("1 conversation") and "has just written again" in refused["Chatty"]
    assert Conversation.objects.exclude(waiting_since=None).get() == chatty


def test_an_urgent_row_is_snoozed_only_from_its_page_which_warns(ann):
    urgent = begun("Urgent")
    post_message(urgent, "Refund me or I will sue you", actor=urgent.customer.actor)
    for posted in (
        {"action": "await_reply"},
        {"action": "snooze", "day": timezone.localdate() + timedelta(30)},
    ):
        assert "too late" in ann.post(row=ann.ticks(), **posted)[1]["Urgent"]
    assert "This is urgent, and due by" in ann.client.get(f"{INBOX}{urgent.pk}/change/").text


def test_a_promised_day_outlives_a_sweep_of_the_rows(ann):
    thanked = begun("Thanked")
    teamwork.snooze(thanked, timezone.now() + timedelta(days=2), actor=ann.actor, seen_position=9)
    post_message(thanked, "Thanks!", actor=thanked.customer.actor)
    ticks, before = ann.ticks(), rows()
    assert "set day" in ann.post(row=ticks, action="close")[1]["Thanked"]
    ann.post(undo=ann.post(row=ticks, action="await_reply")[2])
    assert rows() == before


def test_neither_an_action_nor_its_undoing_overrules_a_colleague_unseen(ann):
    bob, taken, later_on = Desk("bob"), begun("Taken"), begun("Later")
    ticks = ann.ticks()
    handover.take_over(taken, actor=bob.actor)
    _text, refused, undo = ann.post(row=ticks, action="assign", colleague=ann.staff.pk)
    assert "changed hands" in refused["Taken"]
    assert "too late" in bob.post(undo=undo)[0]
    with patch.object(bar, "UNDO_WITHIN", timedelta(seconds=-1)):
        assert "too late" in ann.post(undo=undo)[0]
    teamwork.assign(later_on, bob.staff, actor=bob.actor)
    assert "changed since" in ann.post(undo=undo)[1]["Later"]
    assert {each.assignee for each in Conversation.objects.all()} == {bob.staff}


def test_a_faulty_bar_comes_back_with_its_cause_and_its_ticks(ann):
    begun("A")
    ticks, before = ann.ticks(), rows()
    for posted, cause in [
        ({"row": ["x", "1:2:3"], "action": "close"}, "Tick at least one"),
        (
            {"row": [f"{uuid.uuid4().hex}:1:0" for _ in range(26)], "action": "close"},
            "25 conversations at most",
        ),
        ({"row": ticks, "action": "delete"}, "Choose what to do"),
        ({"row": ticks, "action": "assign", "day": "junk"}, "Choose a colleague"),
        ({"row": ticks, "action": "add_tag", "new_tags": "a" * 41}, "too long"),
        ({"row": ticks, "action": "snooze", "day": "2020-01-01"}, "has passed"),
        ({"row": ticks, "action": "snooze", "day": "2999-12-31"}, "too far off"),
    ]:
        shown = ann.client.post(INBOX, posted).text
        assert cause in shown and shown.count('class="problem"') == 1, posted
    assert re.search('name="row"[^>]* checked', shown) and rows() == before


def test_whoever_may_not_reply_has_no_bar():
    begun("A")
    reader = Desk("olga", "Operators")
    assert 'id="bulk"' not in reader.client.get(INBOX).text and reader.ticks() == []
    assert reader.client.post(INBOX, {"action": "close"}).status_code == 403
