"""The demo's sample messages, and what a restart keeps."""

from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User

from assistant import gate
from assistant.conversations import triage
from assistant.demo import shop
from assistant.demo.description import description
from assistant.models import Conversation, Request, Rules
from orders.models import Order, Shipment, Variant
from tests.support.customers import Chat

SITE = "http://127.0.0.1:8123"


@pytest.mark.parametrize("person", description()["customers"], ids=lambda person: person["language"])
def test_the_samples_show_each_flow_and_a_restart_undoes_none(transactional_db, person):
    shop.load()

    def say(text):
        chat = Chat(person["email"], lang=person["language"])
        return chat, chat.say(text)

    for sample in person["samples"]["changes"]:
        chat, read = say(sample)
        assert chat.confirm(read["requests"][-1]).status_code == 200
    requests = list(Request.objects.order_by("proposed_at"))
    assert [(each.tool, each.is_task) for each in requests] == [
        ("cancel_order", True),
        ("change_address", True),
        ("exchange_items", True),
        ("exchange_items", False),
    ]
    label = say(person["samples"]["returns"][-1])[1]["messages"][-1]["text"]
    assert f"/demo/label/?voucher={requests[-1].voucher.code}" in label
    assert "#MAR-11" in say(person["samples"]["questions"][0])[1]["messages"][-1]["text"]
    late, _read = say(person["samples"]["parcels"][1])
    triage.catch_up()
    assert Conversation.objects.get(pk=late.id).parcel_trouble == "late"

    for task in requests[:3]:
        gate.finish_task(task, staff=User.objects.get(username="agent"))
    shop.load()

    cancelled, changed = (Order.objects.get(pk=each.order_id) for each in requests[:2])
    assert cancelled.status == "cancelled"
    assert changed.delivery_address.city == requests[1].arguments["address"]["city"]
    assert [line.sku for line in changed.lines.all() if line.quantity] == [
        f"MAR-11-L-NAV-{person['language'].upper()}"
    ]
    assert not changed.flaws


def test_every_link_opens_a_page_of_the_demo_wherever_it_is_served(db, client, settings):
    settings.DEMO = True
    shop.load()
    shop.load(SITE)

    assert Rules.current().label_link.startswith(f"{SITE}/demo/label/")
    for parcel in Shipment.objects.all():
        assert parcel.link.startswith(SITE)
        assert parcel.tracking_number in client.get(parcel.link.removeprefix(SITE)).text
    storefront = client.get("/demo/shop/").text
    for url in Variant.objects.values_list("url", flat=True):
        assert url.startswith(f"{SITE}/demo/shop/#")
        assert f'id="{urlsplit(url).fragment}"' in storefront
    assert "no such parcel" in client.get("/demo/parcel/", {"number": "\0"}).text
