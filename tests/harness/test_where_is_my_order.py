"""The commonest question, from the customer's message to the staff's inbox."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.conversations import triage
from assistant.language.guided.wording import Wording
from assistant.models import Conversation, Entry, Event, Rules
from orders.parcels import Parcel
from orders.postal_addresses import Address
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order

pytestmark = pytest.mark.slow_so_only_on("sqlite")

NUMBER = "6A12345678901"
LINK = f"https://www.laposte.fr/outils/suivre-vos-envois?code={NUMBER}"
HOME = Address("Ana Roy", "3 rue des Tanneurs", "", "69001", "Lyon", "", "FR")


def shipped(number="1042", *, days_ago=0, address=HOME, **parcel):
    day = timezone.localdate() - timedelta(days=days_ago)
    sent = [Parcel(NUMBER, shipped_on=day)._replace(**parcel)]
    facts = {"status": "shipped", "delivered_on": None, "is_in_transit": True, "address": address}
    return add_order(number, 59_00, days_ago=days_ago, parcels=sent, **facts)


def pending(number="1042", *, days_ago=0):
    day = timezone.localdate() - timedelta(days=days_ago)
    return add_order(number, 59_00, status="pending", ordered_on=day, delivered_on=None)


def estimate(order, language="en"):
    return Wording(language).date(order.outlook(Rules.current().delivery_terms).expected_on.isoformat())


def lookup():
    return call("lookup_order", order_number="1042")


def test_a_model_sees_the_address_only_in_a_lookup_and_may_give_its_link_and_estimate(chat, model):
    reply = f"It should arrive by {estimate(shipped())}. Follow it at {LINK}"
    model.will(call("list_orders"), lookup(), say(reply))
    chat.say("Where is it?")

    assert ["Tanneurs" in json.dumps(each) for each in model.requests] == [False, False, True]
    assert chat.texts("assistant") == [reply]
    assert "Tanneurs" not in str(list(Entry.objects.values_list("data")))


@pytest.mark.parametrize(
    ("reply", "stands"),
    [
        ("Your parcel will arrive on {day}.", False),
        ("It is guaranteed to arrive by {day}, as estimated.", False),
        ("Your parcel will arrive by {day}. That is an estimate.", True),
        ("Votre colis arrivera le {jour}.", False),
        ("Votre colis devrait arriver le {jour}.", True),
    ],
)
def test_our_own_date_stands_only_as_an_estimate(chat, model, reply, stands):
    order = shipped()
    reply = reply.format(day=estimate(order), jour=estimate(order, "fr"))
    model.will(lookup(), say(reply), say("See the card."))
    chat.say("Where is it?")
    assert chat.texts("assistant")[0].startswith(reply if stands else "See the card.")


@pytest.mark.parametrize(
    ("reply", "stands"), [("It should have arrived by {day}.", True), ("It should arrive by {day}.", False)]
)
def test_a_missed_date_stands_only_as_missed(chat, model, reply, stands):
    missed = shipped(days_ago=30).outlook(Rules.current().delivery_terms).was_expected_on
    reply = reply.format(day=Wording("en").date(missed.isoformat()))
    model.will(lookup(), say(reply), say("See the card."))
    chat.say("Where is it?")
    assert chat.texts("assistant")[0].startswith(reply if stands else "See the card.")


def test_the_link_and_the_estimate_are_added_each_time_a_model_leaves_them_out(chat, model, signed_in):
    day, bare = shipped().outlook(Rules.current().delivery_terms).expected_on, f"Its number is {NUMBER}."
    model.will(lookup(), say(bare), say(bare), lookup(), say("It cost €59.00."))
    for question in ("Where is my order?", "But when will I get it?", "How much was it?"):
        chat.say(question)

    added = f"It should arrive by {day.day} {day:%B %Y}. That is an estimate. Track the parcel: {LINK}"
    assert chat.texts("assistant") == [f"{bare}\n\n{added}"] * 2 + ["It cost €59.00."]
    assert Entry.objects.filter(event=Event.MODEL_REPLIED).order_by("pk")[1].content["links"] == [LINK]


def test_a_bare_handoff_shows_staff_the_trouble_and_the_facts_on_record(chat, model, agent, signed_in):
    shipped(status="sent_back", last_event="Destinataire inconnu")
    model.will(lookup(), call("handoff", reason="Unhappy."))
    chat.say("Where is it?")

    staff = signed_in(agent)
    assert "Parcel sent back" in staff.get("/admin/assistant/conversation/").text
    page = staff.get(f"/admin/assistant/conversation/{chat.id}/change/").text
    summary = page.partition('id="summary"')[2].partition("</section>")[0]
    assert all(each in summary for each in ("Parcel sent back", LINK, "Destinataire inconnu", "Tanneurs"))


@pytest.mark.parametrize(("number", "trouble"), [("1042", "not_received"), ("7", ""), ("404", "")])
def test_a_handoff_names_only_the_customers_own_order_and_always_goes_through(chat, model, number, trouble):
    add_order("1042", 59_00)
    add_order("7", 59_00, email="other@example.com")
    model.will(call("handoff", reason="Lost.", order_number=number, parcel="late"))
    assert chat.say("It never came.")["state"] == "with_staff"
    triage.catch_up()
    assert Conversation.objects.get().parcel_trouble == trouble


def test_an_order_that_is_being_cancelled_has_no_date_and_nothing_to_return(chat, model):
    pending()
    model.will(call("cancel_order", order_number="1042"), say("See the card."), lookup(), say("See above."))
    (request,) = chat.say("Cancel it.")["requests"]
    chat.send("POST", f"/requests/{request['id']}/confirm", {})
    chat.say("Where is it?")
    order = model.results[-1]
    assert (order["delivery"], order["lines"][0]["returnable_quantity"]) == ({"stage": "being_cancelled"}, 0)


@pytest.mark.usefixtures("transactional_db")
class TestWithTheGuidedModel:
    def test_every_answer_has_the_link_and_the_estimate_and_none_is_repeated(self, signed_in):
        day, chat = estimate(shipped()), Chat()
        for question in ("Where is my order?", "When will it arrive?", "Where is my order?"):
            chat.say(question)
        answers = set(chat.texts("assistant"))
        assert len(answers) == 3
        assert all(LINK in each and day in each and "estimate" in each for each in answers)
        assert signed_in(EMAIL).get(f"/chat/{chat.id}/").text.count(f'href="{LINK}"') >= 4

    @pytest.mark.parametrize("question", ["Où sont mes commandes 1042 et 1043 ?", "où est ma commande ?"])
    def test_several_orders_each_get_their_date(self, question):
        orders, chat = [shipped(), pending("1043")], Chat(lang="fr")
        text = chat.say(question)["messages"][-1]["text"]
        assert LINK in text
        assert all(estimate(each, "fr") in text for each in orders)

    def test_a_pickup_point_is_named(self):
        shipped(
            status="ready_for_pickup",
            address=Address("", "1 quai Sud", "Tabac du Port", is_pickup_point=True),
        )
        seen = Chat(lang="fr").say("mon colis est dans quel point relais ?")
        assert "Tabac du Port, 1 quai Sud" in seen["messages"][-1]["text"]

    @pytest.mark.parametrize(
        ("make", "message", "trouble"),
        [
            (lambda: shipped(days_ago=30), "Where is my order?", "late"),
            (lambda: shipped(status="held"), "où est mon colis ?", "stuck"),
            (lambda: shipped(status="sent_back"), "Where is order 1042?", "sent_back"),
            (lambda: shipped(days_ago=1), "my parcel is being sent back to you, why?", "sent_back"),
            (lambda: shipped(days_ago=4), "le suivi de mon colis ne bouge plus", "stuck"),
            (lambda: pending(days_ago=14), "ma commande n'est toujours pas partie", "late_to_ship"),
            (lambda: add_order("1042", 59_00), "It says delivered but I have nothing", "not_received"),
        ],
    )
    def test_a_parcel_in_trouble_goes_to_staff_as_that(self, make, message, trouble):
        make()
        chat = Chat()
        seen = chat.say(message)
        assert (seen["state"], seen["requests"]) == ("with_staff", [])
        assert "1042" in chat.texts("assistant")[0]
        assert Entry.objects.get(event=Event.HANDED_OFF).data["trouble"] == trouble
