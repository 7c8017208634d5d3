"""Money and authority hold across processes."""

from collections import Counter
from functools import partial

import httpx
import psycopg
import pytest

from tests.support.customers import RemoteChat
from tests.support.scripted import Pause, say, voucher_call
from tests.support.shop import EMAIL
from tests.support.staff import RemoteStaff
from tests.support.waiting import at_once, eventually


def test_50_simultaneous_confirmations_and_approvals_exceed_nothing(shop):
    shop.start_from_invented_shop()
    shop.add_orders(EMAIL, *((number, 1, "30.00") for number in range(1, 26)))
    shop.environment |= {"COMPTOIR_WEB_THREADS": "25", "COMPTOIR_DATABASE_CONNECTIONS": "26"}
    urls = [shop.serve().url, shop.web().url]
    chat, staff = RemoteChat(urls[0], EMAIL), RemoteStaff(urls[0])
    requests = [chat.say(f"return {number}")["requests"][-1] for number in range(1, 26)]

    def confirm(url, request):
        address = f"{url}/api/v1/requests/{request['id']}/confirm"
        return httpx.post(address, json={"remedy": "refund"}, headers=chat.headers, timeout=60)

    responses = at_once(*(partial(confirm, url, request) for request in requests for url in urls))
    assert [response.status_code for response in responses] == [200] * 50
    states = Counter(request["state"] for request in chat.read()["requests"])
    assert states == {"completed": 6, "awaiting_approval": 19}  # 180 EUR; a seventh would make 210.

    waiting = [request for request in chat.read()["requests"] if request["state"] == "awaiting_approval"]
    approvals = [partial(staff.approve, url, request) for request in waiting for url in urls]
    responses = at_once(*approvals, *(partial(confirm, urls[1], request) for request in requests[:12]))
    assert Counter(response.status_code for response in responses) == {302: 19, 200: 31}

    per_order = shop.query(
        "SELECT count(*), sum(amount_cents), sum(quantity) FROM orders_voucher v "
        "JOIN orders_voucherline l ON l.voucher_id = v.id GROUP BY order_id"
    )
    assert per_order == [(1, 30_00, 1)] * 25


def test_50_rival_claims_on_one_line_never_exceed_its_quantity(shop):
    shop.add_orders(EMAIL, (1, 3, "10.00"))
    urls = [shop.serve().url, shop.web().url]
    chats = [RemoteChat(url, EMAIL) for url in urls]
    chats[0].say("return 1")
    # The gate keeps one proposal open for a line. Copies show that confirmation does not rely on that.
    shop.query(
        "INSERT INTO assistant_request SELECT (jsonb_populate_record(r, jsonb_build_object('id', "
        "gen_random_uuid()))).* FROM assistant_request r, generate_series(1, 49)"
    )
    rivals = [{"id": row[0]} for row in shop.query("SELECT id FROM assistant_request")]

    responses = at_once(*(partial(chats[index % 2].confirm, rival) for index, rival in enumerate(rivals)))

    assert Counter(response.status_code for response in responses) == {200: 3, 409: 47}
    assert shop.query("SELECT count(*), sum(amount_cents) FROM orders_voucher") == [(3, 30_00)]


@pytest.mark.parametrize("move", ["decision", "takeover"])
def test_staff_who_act_in_mid_generation_win(shop, model, move):
    shop.start_from_invented_shop()
    shop.add_orders(EMAIL, (1, 1, "240.00"), (2, 1, "10.00"))
    web, pause = shop.serve(), Pause()
    chat, staff = RemoteChat(web.url, EMAIL), RemoteStaff(web.url)
    waiting = chat.confirm(chat.say("return 1")["requests"][0]).json()
    model.will([*say("It still waits.")[:2], pause, *voucher_call("2")], say("It is approved."))
    chat.post("Any news?")
    pause.wait()

    if move == "decision":
        staff.approve(web.url, waiting)
    else:
        staff.reply(chat, "I am on it.")
    conversation = chat.wait()  # The stale turn has not ended, and holds nothing up.
    pause.release()
    eventually(lambda: "superseded" in shop.processes[0].log)

    assert chat.read() == conversation
    assert len(conversation["requests"]) == 1
    assert conversation["messages"][-1]["text"] == (
        "It is approved." if move == "decision" else "I am on it."
    )


def test_one_customers_lock_holds_up_nobody_else(shop):
    url = shop.serve().url
    first, second = RemoteChat(url, EMAIL), RemoteChat(url, "ben@example.com")
    first.say("Hello")
    with psycopg.connect(shop.environment["DATABASE_URL"]) as holder:
        holder.execute("SELECT * FROM assistant_chain FOR UPDATE")
        holder.execute("SELECT * FROM orders_customer WHERE email = %s FOR UPDATE", [EMAIL])
        assert second.say("Hello")["messages"][-1]["text"] == "You said: Hello"
