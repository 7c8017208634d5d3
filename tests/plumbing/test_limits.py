from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from assistant.models import OpenStream, Tally
from assistant.plumbing import limits
from assistant.plumbing.limits import streams
from tests.support.customers import Chat
from tests.support.shop import EMAIL, OTHER_EMAIL
from tests.support.waiting import at_once


def lapse(table):
    table.objects.update(until=timezone.now() - timedelta(seconds=1))


def test_past_the_message_limit_comes_a_429_until_the_minute_is_over(chat, settings, signed_in):
    settings.MESSAGES_PER_CUSTOMER = 2
    assert [chat.post("Hi", client_id).status_code for client_id in "abcb"] == [202, 202, 429, 202]
    refused = signed_in(EMAIL).post(f"/chat/{chat.id}/messages/", {"text": "Hi"})
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 60) == (429, True)
    assert "wait a minute" in refused.json()["detail"]
    assert Chat(OTHER_EMAIL).post("Hi").status_code == 202

    lapse(Tally)
    assert chat.post("Hi", "c").status_code == 202
    assert len(chat.texts("customer")) == 3


def test_new_conversations_are_limited_too(chat, settings):
    settings.MESSAGES_PER_CUSTOMER = 1
    assert chat.send("POST", "/conversations", {}).status_code == 429


def test_an_address_is_limited_across_customers_and_within_its_network(transactional_db, settings):
    settings.MESSAGES_PER_ADDRESS = 3
    counted = [partial(limits.count_message, number, f"2001:db8::{number}") for number in range(8)]
    assert at_once(*counted).count(None) == 3
    limits.count_message(9, "2001:db8:0:1::1")
    assert "2001:" not in str(list(Tally.objects.values()))


def test_wrong_passwords_are_limited_and_right_ones_are_not(client, agent, settings):
    settings.LOGIN_ATTEMPTS = 2

    def attempt(password, username="agent", address="192.0.2.1"):
        form = {"username": username, "password": password}
        return client.post("/admin/login/", form, REMOTE_ADDR=address, headers={"Accept": "text/html"})

    assert [attempt("secret").status_code for _ in range(3)] == [302] * 3
    assert [attempt("wrong", name).status_code for name in ("agent", " agent ", "ａgent")] == [200, 200, 429]
    assert "Too many attempts" in attempt("secret").text
    assert attempt("secret", address="192.0.2.2").status_code == 302
    spread = [attempt("wrong", address=f"198.51.100.{number}").status_code for number in range(9)]
    assert spread == [200] * 8 + [429]


@pytest.mark.parametrize("limit", ["STREAMS_PER_CUSTOMER", "STREAMS_PER_ADDRESS", "STREAMS_PER_PROCESS"])
def test_streams_are_limited_while_they_are_open(db, settings, monkeypatch, limit):
    monkeypatch.setattr(streams, "_open_here", set())
    setattr(settings, limit, 1)
    first = streams.open_stream(1, "192.0.2.1")
    lapse(OpenStream)
    streams.renew_streams()
    with pytest.raises(limits.LimitReached):
        streams.open_stream(1, "192.0.2.1")
    streams.close_stream(first)
    streams.open_stream(1, "192.0.2.1")


def test_what_has_lapsed_stops_counting_and_is_cleared(chat, settings):
    settings.STREAMS_PER_CUSTOMER = 1
    streams.open_stream(1, "192.0.2.1")
    lapse(OpenStream)
    lapse(Tally)
    streams.open_stream(1, "192.0.2.1")
    limits.forget_lapsed()
    assert (OpenStream.objects.count(), Tally.objects.count()) == (1, 0)
