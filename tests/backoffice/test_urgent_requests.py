"""What must be done before an order ships stays urgent while it waits for approval."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from assistant import gate
from assistant.conversations.handover import hand_off
from assistant.conversations.messages import post_message
from assistant.conversations.triage.updating import bring_up_to_date
from assistant.customers.mail.work import waiting_work
from assistant.gate.staff_requests import StaffRequest
from assistant.models import Conversation, Handover, Request, Rules
from assistant.plumbing.hours import urgent_before_shipping
from assistant.tools.kinds import KINDS
from orders.postal_addresses import Address
from tests.support.shop import add_order
from tests.support.staff_requests import priced, staff_return

pytestmark = pytest.mark.django_db
HOME = Address(name="Ana", address_1="1 rue des Lilas", postcode="69001", city="Lyon", country="FR")


@pytest.fixture
def order():
    today = timezone.localdate()
    return add_order("1", (1, 300_00), status="pending", ordered_on=today, delivered_on=None, address=HOME)


@pytest.mark.parametrize(
    ("tool", "typed"),
    [
        ("change_address", {"address_1": "2 rue Neuve"}),
        ("cancel_order", {}),
        ("exchange_items", {"line_1": 1, "sku_1": "Blue"}),
    ],
)
def test_it_comes_first_and_is_a_click_away(agent, signed_in, order, tool, typed):
    calm = staff_return(add_order("2", (1, 300_00)), {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    Request.objects.update(decide_by=timezone.now() - timedelta(days=1))
    desk = signed_in(agent)
    form = priced(desk, order, tool, **typed)
    assert form.markup.select_one("[value=now]").text == "Send it for approval"
    after = desk.get(form.send(step="now").url)

    made = order.requests.get()
    assert f'{made.pk}/change/">Decide it now</a>' in after.text
    assert made.due_by <= urgent_before_shipping(order.ordered_on, timezone.now(), Rules.current())
    rows = BeautifulSoup(desk.get("/admin/assistant/request/").text, "html.parser").select("tbody tr")
    assert [(row["id"], "Urgent" in row.text) for row in rows] == [
        (f"row-{made.pk}", True),
        (f"row-{calm.pk}", False),
    ]
    assert [each.deadline for each in waiting_work(Rules.current()) if each.row == made] == [made.urgent_by]


def test_it_is_urgent_when_the_customer_confirms(agent, order):
    card = StaffRequest(KINDS["cancel_order"], order, {}, agent).send_card()
    assert not card.is_urgent
    waiting = gate.confirm(card, "refund", actor=order.customer.actor)
    assert waiting.is_urgent and waiting.urgent_by <= waiting.decide_by


def test_it_keeps_the_deadline_of_its_conversation(agent, order):
    due = timezone.now() + timedelta(minutes=5)
    talk = Conversation.objects.create(customer=order.customer, language="en", urgent_by=due)
    StaffRequest(KINDS["cancel_order"], order, {}, agent, talk).confirm(is_refreshed=True)
    assert Request.objects.get().due_by == due


@pytest.fixture
def talk(order):
    talk = Conversation.objects.create(customer=order.customer, language="en")
    post_message(talk, "Please cancel my order.", actor=order.customer.actor)
    bring_up_to_date([hand_off(talk, Handover.WANTED, actor=order.customer.actor)])
    return Conversation.objects.get()


@pytest.mark.parametrize("step", ["card", "now"])
def test_doing_it_now_is_the_main_button_and_a_card_ends_no_wait(agent, signed_in, order, talk, step):
    form = priced(signed_in(agent), order, "cancel_order", f"?conversation={talk.pk}")
    assert [each["value"] for each in form.markup.select("button.primary")] == ["now"]
    assert "nothing happens until the customer confirms" in form.markup.text
    assert form.send(step=step).status_code == 302
    bring_up_to_date([Conversation.objects.get()])
    assert talk.urgent_by
    assert Conversation.objects.get().urgent_by == (talk.urgent_by if step == "card" else None)


def test_a_gesture_takes_the_conversation_and_answers_it(agent, talk):
    delivered = add_order("2", (1, 300_00))
    gesture = StaffRequest(KINDS["make_goodwill_gesture"], delivered, {"cents": 5_00}, agent, talk)
    gesture.grant("refund", "Sorry.")
    talk.refresh_from_db()
    assert (talk.assignee, talk.waiting_since) == (agent, None)
