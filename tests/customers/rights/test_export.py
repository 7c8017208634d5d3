"""A copy has all of one customer's data, nothing of another's, and no secret."""

import json
from base64 import b64decode
from io import BytesIO, StringIO
from zipfile import ZipFile

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from assistant.customers.identity.links import link_back
from assistant.models import AccessToken, Conversation, Entry, Event, Visit
from orders.models import Customer
from tests.support.connections import settling
from tests.support.customers import Chat, token
from tests.support.guests import Guest
from tests.support.links import open_link
from tests.support.markers import Person, traces_of
from tests.support.shop import EMAIL, add_order

DOWNLOAD = "/chat/data/download/"


def unzipped(response):
    archive = ZipFile(BytesIO(response.getvalue()))
    return archive, json.loads(archive.read("data.json"))


def test_each_copy_has_what_its_reader_may_see(administrator, model, signed_in, operator, agent):
    other = Person("wkother")
    add_order("200", 10_00, email=other.email, name=other.name)
    Chat(other.email).say(other.word("message"))
    person = Person("zqasks").live(model, administrator, 100)
    secrets = [settling(person.voucher).credit_code, *AccessToken.objects.values_list("digest", flat=True)]
    secrets += Visit.objects.values_list("key", flat=True)
    export = reverse("admin:orders_customer_export", args=[person.customer.pk])

    archive, own = unzipped(signed_in(person.email).get(DOWNLOAD))
    by_api = json.loads(person.chat.send("GET", "/export").getvalue())
    _archive, complete = unzipped(operator.post(export))
    call_command("customer", "export", person.email.upper(), stdout=(printed := StringIO()))
    by_command = json.loads(printed.getvalue())

    def places_in(copy):
        found = traces_of(person, [("", json.dumps(copy))])[""]
        return {word.removeprefix(person.marker) for word in found}

    shown = {
        *("home", "link", "event", "sent"),
        *("address", "first", "last", "tracking", "guest", "message", "reply", "note", "corrected", "photo"),
        *("comment", "cancelled", "refused", "street", "items", "number", "staff", "unanswered", "pdf"),
    }
    assert places_in(own) == places_in(by_api) == shown
    assert places_in(complete) == places_in(by_command)
    assert places_in(complete) == shown | {"internal", "gap", "clientid", "mcp", "token", "tag"}
    for text in map(json.dumps, (own, by_api, complete, by_command)):
        assert other.marker not in text.lower()
        assert not any(secret in text for secret in secrets)
    assert "threshold" not in json.dumps(own["audit_entries"])
    assert by_command["profile"]["name"] == person.name and printed.getvalue().isascii()
    assert own["orders"][0]["total"] == own["vouchers"][0]["amount"] == "30.00"
    assert own["mails"] and own["about"]["purposes"] and own["about"]["retention"][0]["days"] is None
    assert archive.read(own["files"][0]["path"]) == b64decode(by_api["files"][0]["base64"])
    assert archive.read(own["files"][1]["path"]).startswith(b"%PDF")
    assert (signed_in(agent).post(export).status_code, operator.get(export).status_code) == (403, 405)
    audited = Entry.objects.filter(event=Event.CUSTOMER_EXPORTED, customer=person.customer, digest="")
    assert [each.actor_kind for each in audited.order_by("pk")] == ["customer", "customer", "staff", "system"]


def test_the_menu_and_the_widget_offer_it_three_times_an_hour(chat, signed_in):
    browser, widget = signed_in(EMAIL), Client(headers={"Comptoir-Pass": f"token {token(EMAIL)}"})
    assert "/chat/data/" in browser.get(f"/chat/{chat.id}/").text
    assert "data-file=" in widget.get("/chat/data/").text

    for client in (browser, widget, widget):
        assert unzipped(client.get(DOWNLOAD))[1]["profile"]["id"] == Customer.objects.get().pk
    refused = browser.get(DOWNLOAD)

    assert (refused.status_code, chat.send("GET", "/export").status_code) == (429, 429)
    assert "try again in an hour" in refused.text and refused["Retry-After"]


def test_neither_a_guest_nor_the_holder_of_a_mailed_link_gets_one(chat):
    by_link = Client()
    open_link(by_link, link_back(Conversation.objects.get()))

    assert [client.get(DOWNLOAD).status_code for client in (by_link, Guest().client, Client())] == [401] * 3
    assert Client().get("/api/v1/export").status_code == 401
