import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.conversations import triage
from assistant.conversations.handover import HandoverConflict, ask_for_a_person, close, reply_as_staff
from assistant.conversations.log import append
from assistant.conversations.messages import post_message
from assistant.conversations.triage import Correction, correct_matter, updating
from assistant.customers.mail.work import waiting_work
from assistant.customers.rights.texts import erase_conversation
from assistant.gate import call_tool
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Event, Request, Rules
from assistant.models.queue_order import AWAITS_REPLY, QUEUE_ORDER
from assistant.tools import Caller
from orders.actions.customers import ensure_customer
from orders.actors import ASSISTANT, SYSTEM, Actor
from orders.models import Order
from tests.support.clock import later
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL, add_order, add_staff
from tests.support.unshipped import NANTES, add_unshipped

pytestmark = pytest.mark.django_db
INBOX = "/admin/assistant/conversation/"
PERSON = "Talk to a person"
MOVED = "I gave you the wrong address for my order"
STOCK = "Is the blue teapot back in stock?"
TRADE = "I represent a football club seeking sponsors"
BROKEN = "The vase arrived broken"


class Talk:
    def __init__(self, *texts, email=EMAIL):
        customer = ensure_customer(email) if email else None
        self.row = Conversation.objects.create(customer=customer, language="en")
        self.actor = Actor("customer", customer and customer.pk)
        self.say(*texts)

    def say(self, *texts):
        for text in texts:
            if text == PERSON:
                ask_for_a_person(self.row, actor=self.actor)
            else:
                post_message(self.row, text, actor=self.actor)
        return self

    def call(self, tool, **arguments):
        self.row.refresh_from_db()
        caller = Caller(self.row.customer, ASSISTANT, Rules.current(), self.row)
        call_tool(caller, ToolCall("call", tool, json.dumps(arguments)))
        return self

    @property
    def now(self):
        triage.catch_up()
        self.row.refresh_from_db()
        return self.row

    @property
    def matter(self):
        row = self.now
        stating = row.entries.filter(position=row.stating_position or 0).first()
        return row.topic, row.order and row.order.number, stating and stating.text, row.urgency


@pytest.fixture
def staff():
    return Actor("staff", add_staff("agent", "Agents").pk)


@pytest.fixture(autouse=True)
def orders():
    return add_order("1001", 40_00), add_unshipped("1002")


@pytest.mark.parametrize(
    ("texts", "matter"),
    [
        (["Hello", MOVED, "yes", "ana@example.org", PERSON], ("address", "1002", MOVED, "before_shipping")),
        ([PERSON, "Bonjour", BROKEN], ("fault", "1001", BROKEN, "")),
        (["Hello", PERSON, "hello?"], ("", None, None, "")),
        (["Cancel an order", PERSON], ("cancellation", "1002", "Cancel an order", "before_shipping")),
        (["Return an item", BROKEN, "I want a refund", PERSON], ("fault", "1001", BROKEN, "")),
        (["I have a problem", PERSON, BROKEN], ("fault", "1001", BROKEN, "")),
        ([BROKEN, STOCK, PERSON], ("product", None, STOCK, "")),
        ([MOVED, PERSON, STOCK], ("address", "1002", MOVED, "before_shipping")),
        ([MOVED, "1001", PERSON], ("address", "1001", MOVED, "")),
        ([BROKEN, PERSON, "I will do a chargeback"], ("fault", "1001", BROKEN, "complaint")),
    ],
)
def test_the_matter_is_read_from_the_customers_words(texts, matter):
    assert Talk(*texts).matter == matter


@pytest.mark.parametrize(
    "texts",
    [
        [BROKEN, PERSON, "can u send it to my mums insted, im not gonna be home"],
        ["can u send it to my mums insted, im not gonna be home", PERSON, STOCK, "hello??"],
        ["we've had to move out early because of a leak, is there any way to redirect the delivery", PERSON],
        ["en fait je prefererais la version sans parfum si c'est pas parti", PERSON],
        ["Could you make it 3 candles rather than 2?", PERSON],
        ["i put 14 but we live at 41 sorry!!", PERSON],
        ["Je souhaite exercer mon droit de rétractation pour ma commande d'hier", PERSON],
    ],
)
def test_what_may_be_a_change_comes_first_whatever_surrounds_it(texts):
    assert Talk(*texts).now.urgency == "before_shipping"


@pytest.mark.parametrize(
    ("texts", "is_urgent"),
    [
        (["Actually don't cancel it, I changed my mind"], False),
        (["Finalement n'annulez pas, je garde ma commande", "merci"], False),
        (["Don't cancel it", "Sorry, please cancel my order after all"], True),
        (["Don't cancel, just change the delivery address"], True),
        (["If you don't cancel it today it will be too late"], True),
        (["Si vous n'annulez pas, ce sera trop tard"], True),
        (["Don't cancel the whole order, only the mug"], True),
        (["I still want it cancelled, you did not cancel it"], True),
    ],
)
def test_a_cancellation_is_urgent_until_it_is_retracted(texts, is_urgent):
    assert bool(Talk("Please cancel my order", PERSON, *texts).now.urgency) == is_urgent


def test_another_size_is_urgent_only_for_an_order_that_has_not_shipped():
    for number, topic, urgency in ("1001", "exchange", ""), ("1002", "order_change", "before_shipping"):
        text = f"Can I swap the M for an L on order {number}?"
        assert Talk(text, PERSON).matter == (topic, number, text, urgency)


def test_another_customers_order_is_never_linked_and_tells_nothing():
    add_order("2001", 10_00, email="bob@example.org")
    for number in "2001", "9999":
        text = f"Please cancel order {number}"
        assert Talk(text, PERSON).matter == ("cancellation", None, text, "before_shipping")


def test_a_request_outranks_the_words_even_if_it_is_declined():
    talk = Talk("Is it too late for that thing from Tuesday?").call("cancel_order", order_number="1001")
    assert not Request.objects.exists()
    assert talk.say(PERSON).matter[:2] == ("cancellation", "1001")


@pytest.mark.parametrize("wait", [timedelta(minutes=5), timedelta(weeks=3)])
def test_an_earlier_return_does_not_label_todays_address_change(wait):
    items = [{"line": 1, "quantity": 1}]
    talk = Talk(BROKEN).call("create_return_voucher", order_number="1001", items=items, reason="damaged")
    assert Request.objects.exists()
    with later(seconds=wait.total_seconds()):
        assert talk.say(MOVED, PERSON).matter == ("address", "1002", MOVED, "before_shipping")


@pytest.mark.parametrize(
    ("texts", "matter"),
    [
        ([PERSON], ("fault", "1001", BROKEN, "")),
        ([TRADE, PERSON], ("other", None, TRADE, "")),
        ([PERSON, TRADE], ("other", None, TRADE, "")),
        ([MOVED, PERSON], ("address", "1002", MOVED, "before_shipping")),
    ],
)
def test_a_settled_matter_stays_only_until_something_else_is_said(texts, matter):
    talk = Talk(BROKEN).call("lookup_order", order_number="1001")
    append(talk.row, Event.OUTCOME_GIVEN, actor=talk.actor, data={"is_solved": True})
    talk.say(texts[0])
    if texts[0] == MOVED:
        talk.call("change_address", order_number="1001", address=NANTES)  # The model's guess, declined.
    assert talk.say(*texts[1:]).matter == matter


def test_a_bare_wish_for_a_person_weeks_later_states_nothing():
    talk = Talk(f"{BROKEN}. My lawyer will call you.").call("lookup_order", order_number="1001")
    with later(days=21):
        assert talk.say("Hello", PERSON).matter == ("", None, None, "")


def test_a_late_parcel_is_named_only_while_it_is_the_matter():
    add_unshipped("1003", days_ago=30)
    talk = Talk("Where is my order 1003?").call("lookup_order", order_number="1003").say(PERSON)
    assert (talk.now.topic_label, talk.row.order.number) == ("Late to ship", "1003")
    assert talk.say(MOVED).now.topic_label == "Address change"


def test_the_urgent_come_first_with_an_earlier_deadline_until_the_order_ships():
    with later(days=-3):
        overdue = Talk(STOCK, PERSON)
    ordinary, threat = Talk(BROKEN, PERSON), Talk("Refund me or I will sue you", PERSON)
    moved = Talk(MOVED, PERSON)
    rows = [each.now for each in (moved, threat, overdue, ordinary)]
    assert list(Conversation.objects.filter(AWAITS_REPLY).order_by(*QUEUE_ORDER)) == rows
    assert moved.row.due_by <= threat.row.due_by < ordinary.row.due_by
    assert {work.row: work.deadline for work in waiting_work(Rules.current())}[
        moved.row
    ] == moved.row.urgent_by
    Order.objects.filter(number="1002").update(status="shipped")
    assert (moved.now.urgency, moved.row.due_by) == ("", moved.row.reply_by)


def test_a_guest_is_taken_at_their_word_until_their_orders_are_known():
    text = "Please cancel order 1001"
    talk = Talk(text, PERSON, email=None)
    assert talk.matter == ("cancellation", None, text, "before_shipping")
    talk.row.customer = ensure_customer(EMAIL)
    talk.row.save()
    assert talk.matter == ("cancellation", "1001", text, "")


def test_a_correction_holds_for_its_matter_and_can_be_given_back(staff, orders):
    talk = Talk(MOVED, PERSON)
    correct_matter(talk.row, Correction("payment", orders[0].pk), actor=staff)
    assert talk.say("Any news about the address?").matter == ("payment", "1001", MOVED, "")
    correct_matter(talk.row, Correction(is_urgent=False), actor=staff)
    assert talk.say("Please hurry").matter == ("address", "1002", MOVED, "")
    assert talk.say("I am calling my lawyer").now.urgency == "complaint"
    correct_matter(talk.row, Correction(), actor=staff)
    assert talk.matter == ("address", "1002", MOVED, "before_shipping")
    correct_matter(talk.row, Correction("other", 0, is_urgent=True), actor=staff)
    assert talk.matter == ("other", None, MOVED, "complaint")
    close(talk.row, actor=staff, seen_position=99)
    assert talk.say(STOCK, PERSON).matter == ("product", None, STOCK, "")
    correct_matter(talk.row, Correction(is_urgent=True), actor=staff)
    assert talk.now.urgency == "raised" and talk.row.urgent_by < talk.row.reply_by
    assert talk.row.entries.filter(event=Event.MATTER_CORRECTED).count() == 5


def test_a_correction_is_refused_for_a_strangers_order_or_over_a_colleagues(staff):
    talk, strangers = Talk(MOVED, PERSON), add_order("2001", 10_00, email="bob@example.org")
    with pytest.raises(HandoverConflict, match="own orders"):
        correct_matter(talk.row, Correction(order=strangers.pk), actor=staff)
    correct_matter(talk.row, Correction("payment"), actor=Actor("staff", add_staff("sam").pk))
    with pytest.raises(HandoverConflict, match="colleague"):
        correct_matter(talk.row, Correction("refund"), actor=staff, seen_position=1)


def test_what_is_written_during_triage_is_not_taken_for_read(monkeypatch):
    talk, store = Talk(PERSON), updating._store
    with monkeypatch.context() as patch:
        patch.setattr(updating, "_store", lambda batch: (talk.say(MOVED), store(batch)))
        triage.catch_up()
    assert talk.matter[0] == "address"


def test_a_broken_classifier_leaves_the_records_and_the_words(monkeypatch):
    monkeypatch.setattr(updating, "subject_of", lambda *_: 1 / 0)
    talk = Talk(MOVED).call("cancel_order", order_number="1002").say(PERSON)
    assert talk.matter == ("cancellation", "1002", MOVED, "before_shipping")


@pytest.mark.django_db(transaction=True)
def test_the_job_reaches_those_that_never_came_to_staff_at_a_fixed_cost(monkeypatch):
    counts = []
    for rows in 1, 3:
        talks = [Talk(BROKEN) for _ in range(rows)]
        fresh = list(Conversation.objects.filter(pk__in=[each.row.pk for each in talks]))
        with CaptureQueriesContext(connection) as queries:
            triage.bring_up_to_date(fresh)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    monkeypatch.setattr(updating, "BATCH", 3)
    Conversation.objects.update(topic="", triaged_revision=0)  # As after an upgrade.
    updating.ask_if_behind()
    run_jobs()
    assert set(Conversation.objects.values_list("topic", flat=True)) == {"fault"}


def test_erasure_leaves_the_topic_alone_of_all_the_matter():
    talk = Talk(MOVED, PERSON)
    erase_conversation(talk.now, actor=SYSTEM)
    triage.bring_up_to_date(Conversation.objects.all())
    assert talk.matter == ("address", None, None, "")


def test_the_list_and_the_summary_show_the_matter_and_take_a_correction(client, staff):
    client.force_login(add_staff("sam", "Agents"))
    talk, _silent = Talk(MOVED, PERSON, "Are you <b>there</b>?"), Talk(PERSON)
    page, form = f"{INBOX}{talk.row.pk}/change/", f"{INBOX}{talk.row.pk}/correct/"
    for shown in client.get(INBOX).text, client.get(page).text:
        for words in (
            "Address change",
            "Order 1002",
            MOVED,
            "Before it ships",
            "Has written since",
            "&lt;b&gt;",
        ):
            assert words in shown
    assert "has not said what it is about" in client.get(INBOX).text
    reply_as_staff(talk.row, "Here I am.", actor=staff)
    assert "Has written since" not in client.get(page).text

    assert client.post(f"{form}?tab=all", {"topic": "payment", "order": "0"}).url == f"{page}?tab=all"
    for odd in {"topic": "x"}, {"order": "-1"}, {"order": "9" * 18}, {"urgency": "x"}:
        assert "Choose " in client.post(form, odd, follow=True).text
    assert talk.matter == ("payment", None, MOVED, "")
    client.post(form, {"topic": "payment", "automatic": ""})
    assert talk.matter[0] == "address"
