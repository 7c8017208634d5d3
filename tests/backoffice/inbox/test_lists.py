from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from assistant.backoffice import paging, presence
from assistant.backoffice.inbox import search
from assistant.conversations import teamwork, triage
from assistant.conversations.handover import hand_off, leave_note, take_over
from assistant.conversations.messages import post_message
from assistant.harness.runtime.sweeper import upkeep
from assistant.models import Conversation, Handover, Payload, Presence, Tag
from assistant.models.queue_order import AWAITS_REPLY, QUEUE_ORDER
from orders.actors import SYSTEM, Actor
from orders.dates import written_moment
from orders.models import Customer
from tests.support.clock import later
from tests.support.shop import add_order, add_staff

INBOX = "/admin/assistant/conversation/"


def begun(name, text="Hello", *, is_waiting=True):
    customer = Customer.objects.create(email=f"c{Customer.objects.count()}@example.org", name=name)
    conversation = Conversation.objects.create(customer=customer, language="en")
    post_message(conversation, text, actor=customer.actor)
    return hand_off(conversation, Handover.ASKED, actor=SYSTEM) if is_waiting else conversation


def listed(client, **query):
    return [str(row.conversation.customer) for row in client.get(INBOX, query).context["inbox"].rows]


def test_the_tabs_hold_what_waits_by_deadline_what_is_mine_and_all_but_blanks(desk, agent):
    first, urgent, _ = begun("First"), begun("Urgent"), begun("Served", is_waiting=False)
    Conversation.objects.create(customer=first.customer, language="en")
    Conversation.objects.filter(pk=urgent.pk).update(reply_by=timezone.now() - timedelta(minutes=1))
    take_over(first, actor=Actor("staff", agent.pk))

    assert listed(desk) == ["Urgent", "First"]
    assert listed(desk, tab="mine") == ["First"]
    assert listed(desk, tab="all") == ["Served", "Urgent", "First"]
    shown = desk.get(INBOX)
    assert shown.context["inbox"].counts == {"waiting": 2, "mine": 1, "snoozed": 0, "all": 3}
    assert shown.text.count("Overdue since") == 1


def test_pages_part_the_list_and_odd_parameters_do_no_harm(desk, monkeypatch):
    monkeypatch.setattr(paging, "ROWS", 2)
    for name in "ABC":
        begun(name)
    assert (listed(desk), listed(desk, p=2)) == (["A", "B"], ["C"])
    assert listed(desk, p="-1", tab="nonsense") == ["A", "B"]
    assert listed(desk, p="9" * 18) == listed(desk, q="\x00%_" * 500) == []


def test_filters_combine_are_counted_and_named_and_follow_every_link(desk, agent, colleague, monkeypatch):
    monkeypatch.setattr(paging, "ROWS", 1)
    actor, (a, b, c, d) = Actor("staff", agent.pk), map(begun, "ABCD")
    for each in (a, b, c):
        teamwork.change_tags(each, add=["<VIP>"], actor=actor)
    teamwork.assign(a, agent, actor=actor), teamwork.assign(b, colleague, actor=actor)
    for each in (b, c, d):
        triage.correct_matter(each, triage.Correction(topic="refund"), actor=actor)
    tag = Tag.objects.get().pk

    assert listed(desk, assignee="me") == listed(desk, assignee=agent.pk) == ["A"]
    assert listed(desk, assignee=colleague.pk, topic="refund") == ["B"]
    assert (
        listed(desk, assignee="nobody", tag=tag, tab="all")
        == listed(desk, q="hello", tag=tag, assignee="nobody")
        == ["C"]
    )
    shown = desk.get(INBOX, {"topic": "refund", "tag": tag})
    assert shown.context["inbox"].counts == {"waiting": 2, "mine": 0, "snoozed": 0, "all": 2}
    query = f"topic=refund&amp;tag={tag}"
    for part in (
        "Topic: Refund",
        "Tag: &lt;VIP&gt;",
        f"{query}&amp;p=2",
        f"?tab=all&amp;{query}",
        f"/change/?{query}",
    ):
        assert part in shown.text
    assert f'href="{INBOX}">Clear the filters' in shown.text
    empty = desk.get(INBOX, {"topic": "payment"}).text
    assert "matches these filters" in empty and "Nobody is waiting" not in empty
    for junk in ("\x00", "-1", "9" * 18, "9" * 30, "<b>", "٣"):
        assert listed(desk, topic=junk, assignee=junk, tag=junk, tab=junk) == ["A"]


def test_what_is_snoozed_has_its_own_tab_which_says_until_when(desk, agent, news_on):
    actor, (a, b, _c) = Actor("staff", agent.pk), map(begun, "ABC")
    teamwork.assign(a, agent, actor=actor)
    teamwork.snooze(a, None, actor=actor, seen_position=9)
    teamwork.snooze(b, until := timezone.localtime() + timedelta(days=3), actor=actor, seen_position=9)
    assert [listed(desk, tab=tab) for tab in ("waiting", "mine", "snoozed")] == [["C"], [], ["B", "A"]]
    shown = desk.get(INBOX, {"tab": "snoozed"}).text
    assert f"Snoozed until {written_moment(until)}" in shown

    ask = news_on(desk, f"{INBOX}?tab=snoozed")
    assert ask().status_code == 204
    teamwork.change_tags(b, add=["Supplier"], actor=actor)
    assert 'dir="auto">Supplier<' in ask().text


def test_search_finds_customers_orders_vouchers_and_words(chat, model, desk, agent):
    add_order("#FR1042", 30_00)
    code, ana = chat.claim(model, "FR1042")["voucher_code"], str(Customer.objects.get())
    zoe = begun("Zoé Martin", 'Le vase "Été" est\nFÊLÉ')
    leave_note(zoe, "Ask the warehouse.", actor=Actor("staff", agent.pk))

    for sought in ("ANA@example", "fr1042", code.lower(), "broken"):
        assert listed(desk, q=sought) == [ana], sought
    for sought in ("martin zoé", 'fele "ete"', "zoe vase", "warehouse"):
        assert listed(desk, q=sought) == ["Zoé Martin"], sought
    for sought in ("client_id", "\\n", "vase broken"):  # The first two are in the JSON, but nobody said them.
        assert listed(desk, q=sought) == [], sought
    Payload.objects.filter(entry__chain=zoe.chain_key).delete()
    assert listed(desk, q="vase") == []


def test_words_are_read_in_recent_conversations_only_and_names_in_all(desk, monkeypatch):
    monkeypatch.setattr(search, "SEARCHED_CONVERSATIONS", 1)
    begun("Old", "teapot"), begun("New", "teapot")
    assert (listed(desk, q="teapot"), listed(desk, q="old")) == (["New"], ["Old"])


def test_a_guest_is_marked_and_has_no_records(desk):
    order = add_order("77", 10_00)
    guest = hand_off(Conversation.objects.create(language="en"), Handover.ASKED, actor=SYSTEM)
    for address in (INBOX, f"{INBOX}{guest.pk}/change/"):
        shown = desk.get(address).text
        assert "Guest" in shown and "Not verified" in shown
        assert "Order 77" not in shown and "Notes about" not in shown
    making_a_return = f"/admin/orders/order/{order.pk}/request/create_return_voucher/?conversation={guest.pk}"
    assert desk.get(making_a_return).status_code == 404
    assert desk.post(f"{INBOX}{guest.pk}/change/", {"text": "Hello."}).status_code == 302


@pytest.mark.parametrize("address", [INBOX, "/admin/", "{page}"])
def test_a_page_gets_no_news_until_there_is_some(desk, news_on, address):
    first, *_others = (begun(name) for name in "ABC")
    ask = news_on(desk, address.format(page=f"{INBOX}{first.pk}/change/"))
    assert ask().status_code == 204
    desk.post(f"{INBOX}{first.pk}/change/", {"text": "Here I am."})
    assert ask().status_code == 200


def test_the_work_bar_counts_only_what_its_reader_may_see(desk, signed_in):
    begun("A")
    bar = desk.get("/admin/work/").context["bar"]
    assert (bar["conversations"], bar["requests"]) == (1, 0)
    assert desk.get("/admin/work/", headers={"Shown-Version": bar["version"]}).status_code == 204
    newcomer = signed_in(add_staff("newcomer", "no group"))
    assert "Inbox" not in newcomer.get("/admin/work/").text
    assert newcomer.get(INBOX).status_code == newcomer.get("/admin/assistant/request/").status_code == 403


def test_a_colleague_is_seen_until_they_leave_or_their_page_falls_silent(desk, colleague, signed_in, news_on):
    conversation, sam = begun("A"), signed_in(colleague)
    page = f"{INBOX}{conversation.pk}/change/"
    ask = news_on(desk, page)
    sam.get(page)
    assert "sam has this open" in ask().text
    assert "sam has this open" in desk.get(INBOX).text
    assert "sam has this open" not in sam.get(page).text

    sam.post(f"/admin/leave/{conversation.pk}/")
    assert ask().status_code == 204

    sam.get(page)
    with later(seconds=presence.LIFETIME.seconds + 1):
        assert ask().status_code == 204
        upkeep()
    assert [each.staff.username for each in Presence.objects.all()] == ["agent"]


@pytest.mark.needs_postgresql  # SQLite sorts the queue itself.
def test_the_queue_is_read_in_order_from_its_index(db):
    connection.cursor().execute("SET LOCAL enable_sort = off")
    plan = Conversation.objects.filter(AWAITS_REPLY).order_by(*QUEUE_ORDER)[:25].explain()
    assert "using queue_order" in plan and "Sort" not in plan
