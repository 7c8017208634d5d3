import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from assistant.conversations.attachments.from_staff import read_staff_files
from assistant.conversations.handover import reply_as_staff
from assistant.conversations.taking_back import take_back
from assistant.customers.presentation.colours import Palette, contrast, rgb_of
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Event, Visit
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.customers import token
from tests.support.files import attach, photo
from tests.support.shop import EMAIL, OTHER_EMAIL

SHOP = "https://shop.example.com"


@pytest.fixture
def allowed(transactional_db):
    change_rules(actor=SYSTEM, allowed_origins=[SHOP])


def status(shown="none", origin=SHOP, **fields):
    return Client().post("/widget/status/", {"pass": shown, **fields}, headers={"Origin": origin})


def frame(shown):
    return Client(enforce_csrf_checks=True, headers={"Comptoir-Pass": shown})


def test_the_script_is_under_ten_kilobytes(client):
    script = client.get("/widget.js")
    assert (script.status_code, script["Content-Type"]) == (200, "text/javascript; charset=utf-8")
    assert len(script.content) < 10_000


def test_only_allowed_origins_may_show_the_frame_and_nobody_any_other_page(client, transactional_db):
    assert "frame-ancestors 'none'" in client.get("/widget/frame/")["Content-Security-Policy"]
    change_rules(actor=SYSTEM, allowed_origins=[SHOP])
    shell = client.get("/widget/frame/")
    assert re.search("frame-ancestors ([^;]*)", shell["Content-Security-Policy"])[1] == SHOP
    assert "X-Frame-Options" not in shell
    assert "frame-ancestors 'none'" in client.get("/chat/", follow=True)["Content-Security-Policy"]


@pytest.mark.parametrize(
    "origin", ["", "null", "http://shop.example.com", f"{SHOP}.example.org", "http://testserver"]
)
def test_another_origin_is_told_why_and_nothing_else(allowed, origin):
    refused = status(f"token {token()}", origin)
    assert (refused.status_code, list(refused.json())) == (403, ["detail"])


def test_a_page_view_stores_nothing(allowed):
    for shown in ("none", f"token {token()}", "token junk", "visit junk"):
        assert status(shown).json()["unread"] == 0
    assert (Customer.objects.count(), Visit.objects.count()) == (0, 0)


def test_a_refused_token_is_explained_and_never_becomes_a_guest(allowed):
    shown = f"token {token(lifetime=-1)}"
    assert "expiré" in status(shown, lang="fr").json()["refusal"]
    assert frame(shown).get("/chat/").status_code == 401


def test_replies_are_unread_until_the_chat_has_shown_them(allowed, chat, agent):
    shown = f"token {token()}"
    chat.say("Hello")
    reply_as_staff(Conversation.objects.get(), "Hello from us", actor=Actor("staff", agent.pk))
    assert (status(shown).json()["unread"], status(f"token {token(OTHER_EMAIL)}").json()["unread"]) == (2, 0)
    end = Conversation.objects.get().entries.count()
    for position, unread in [(end + 1, 2), (end, 0), (1, 0)]:
        assert frame(shown).post(f"/chat/{chat.id}/seen/", {"position": position}).status_code == 204
        assert status(shown).json()["unread"] == unread


def test_the_frame_neither_reads_nor_sets_a_cookie(signed_in, chat):
    client = signed_in(EMAIL)
    assert client.get(f"/chat/{chat.id}/", headers={"Comptoir-Pass": "none"}).status_code == 401
    begun = client.get("/chat/", headers={"Comptoir-Pass": "none"})
    page = frame(begun["Comptoir-Pass"]).get(begun["Location"])
    assert (page.status_code, dict(begun.cookies), dict(page.cookies)) == (200, {}, {})


def test_a_retired_pass_opens_nothing(allowed):
    begun = frame("none").get("/chat/")
    status(retired=begun["Comptoir-Pass"])
    assert frame(begun["Comptoir-Pass"]).get(begun["Location"]).status_code == 401


def test_pages_take_the_shops_colour(signed_in):
    change_rules(actor=SYSTEM, colour="#ffd400")
    client = signed_in(EMAIL)
    assert "/colours/ffd400.css" in client.get("/chat/", follow=True).text
    assert "--fill: #ffd400;" in client.get("/colours/ffd400.css").text


@given(st.binary(min_size=3, max_size=3))
def test_text_can_be_read_in_any_colour(colour):
    variables = re.findall(r"--([\w-]+): (.*);", Palette(f"#{colour.hex()}").stylesheet)
    shades = {name: list(map(rgb_of, re.findall("#\\w{6}", value))) for name, value in variables}
    for ink, ground in [("on-fill", "fill"), ("brand", "brand-wash"), ("on-brand", "brand")]:
        assert min(map(contrast, shades[ink], shades[ground])) >= 4.5


def test_a_file_that_arrives_late_marks_no_reply_as_read(allowed, chat, agent):
    chat.post("Hello")
    reply_as_staff(Conversation.objects.get(), "Do not send it back", actor=Actor("staff", agent.pk))
    attach(chat, photo())
    assert status(f"token {token()}").json()["unread"] == 1


def test_a_photo_from_staff_opens_in_the_frame_until_it_is_taken_back(allowed, chat, agent):
    chat.post("Hello")
    conversation, staff = Conversation.objects.get(), Actor("staff", agent.pk)
    files = read_staff_files([SimpleUploadedFile("example.jpg", photo())])
    reply_as_staff(conversation, "", actor=staff, files=files)
    own, other = frame(f"token {token()}"), frame(f"token {token(OTHER_EMAIL)}")
    assert status(f"token {token()}").json()["unread"] == 1
    address = re.search('data-private-src="([^"]+)"', own.get(f"/chat/{chat.id}/").text)[1]
    assert (own.get(address).status_code, other.get(address).status_code) == (200, 404)
    take_back(conversation, conversation.entries.get(event=Event.FILE_SENT).position, actor=staff)
    assert own.get(address).status_code == 404
    assert "example.jpg" not in own.get(f"/chat/{chat.id}/").text


def test_an_upgrade_leaves_nothing_unread(allowed, chat):
    chat.say("Hello")
    Conversation.objects.update(seen_position=0)
    upgrade = import_module("assistant.migrations.0006_read_so_far")
    upgrade.mark_as_read(apps, connection.schema_editor())
    assert status(f"token {token()}").json()["unread"] == 0
