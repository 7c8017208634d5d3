from datetime import date

import pytest

from assistant.backoffice.inbox.saved_replies import replies_for
from assistant.conversations.handover import reply_as_staff
from assistant.conversations.saved_replies import ORDER_PLACEHOLDERS
from assistant.conversations.triage import Correction, correct_matter
from assistant.models import Conversation, Event, SavedReply
from assistant.plumbing.typed_text import InvalidText
from orders.actors import Actor
from orders.models import Order
from tests.support.shop import add_order

EVERYTHING = "|".join(f"{{{name}}}" for name in ORDER_PLACEHOLDERS)


@pytest.fixture
def conversation(db):
    order = add_order("FR7", 10_00, ordered_on=date(2026, 3, 30), delivered_on=date(2026, 4, 2))
    order.shipments.update(
        tracking_number="6A1", carrier="Vélo", tracking_url="https://t.example/1", shipped_on=date(2026, 4, 1)
    )
    return Conversation.objects.create(customer=order.customer, order=order, language="fr")


def offered(conversation, agent):
    return [(each.text, each.missing) for each in replies_for(conversation, agent).offers]


def test_a_reply_takes_the_orders_number_tracking_and_dates_in_its_own_language(conversation, agent):
    SavedReply.objects.create(title="A", text_fr=EVERYTHING, text_en="No.")
    SavedReply.objects.create(title="B", text_en="Left on {shipping_date}.")
    days = "30 mars 2026|1er avril 2026|{expected_date}|2 avril 2026|16 avril 2026"
    filled = f"FR7|https://t.example/1|6A1|Vélo|{days}"
    assert offered(conversation, agent) == [
        (filled, ["expected delivery date"]),
        ("Left on 1 April 2026.", []),
    ]


def test_every_parcel_is_named_and_an_order_on_its_way_has_no_delivery_date(conversation, agent):
    SavedReply.objects.create(title="A", text_fr="{tracking_number} {delivery_date}")
    conversation.order.shipments.create(tracking_number="6A2")
    assert offered(conversation, agent) == [("6A1, 6A2 {delivery_date}", ["delivery date"])]


def test_an_order_that_is_now_someone_elses_fills_nothing(conversation, agent):
    SavedReply.objects.create(title="A", text_fr=EVERYTHING)
    Order.objects.update(customer=add_order("8", 1_00, email="bea@example.com").customer)
    assert offered(conversation, agent)[0][0] == EVERYTHING


def test_the_page_names_the_order_and_what_is_missing(conversation, desk, agent):
    correct_matter(conversation, Correction(order=conversation.order_id), actor=Actor("staff", agent.pk))
    SavedReply.objects.create(title="A", text_fr="{order_number} {expected_date}")
    shown = desk.get(f"/admin/assistant/conversation/{conversation.pk}/change/").text
    assert "Filled in from order FR7." in shown and "Missing: expected delivery date" in shown


def test_without_a_script_a_chosen_reply_comes_back_in_the_box_unsent(conversation, desk):
    posted = {"text": "Hello.", "saved_reply": "It left."}
    shown = desk.post(f"/admin/assistant/conversation/{conversation.pk}/change/", posted).text
    assert ">Hello. It left.</textarea>" in shown
    assert not conversation.entries.filter(event=Event.STAFF_REPLIED).exists()


def test_an_unfilled_placeholder_is_never_sent_and_other_braces_are(conversation, agent):
    actor = Actor("staff", agent.pk)
    for text in ("Here: {tracking_link}", "Here: { Tracking_Link }"):
        with pytest.raises(InvalidText, match=r"\{tracking_link\} \(tracking link\)"):
            reply_as_staff(conversation, text, actor=actor)
    reply_as_staff(conversation, "Type {size} :-}", actor=actor)
    assert [each.text for each in conversation.entries.filter(event=Event.STAFF_REPLIED)] == [
        "Type {size} :-}"
    ]
