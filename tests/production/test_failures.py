"""Whatever dies, each accepted message has one answer, no voucher is doubled, and open chats catch up."""

import os
import signal
import sys
import time
from contextlib import closing

import httpx

from tests.support.customers import RemoteChat
from tests.support.production import Production
from tests.support.scripted import Pause, call, chunk, return_flow, say, voucher_call
from tests.support.servers import PostgreSQL
from tests.support.shop import EMAIL
from tests.support.waiting import eventually

COMMITS_IN_A_TURN = 6  # Its start, three model calls and two tool calls.

FORGET_SWEEPS = "UPDATE assistant_tally SET until = now() - interval '1 second' WHERE key = 'sweeper'"


def assert_answered_once(chat, page=None):
    conversation = chat.wait()
    assert (conversation["state"], chat.texts("assistant")) == ("idle", ["See the card."])
    [request] = conversation["requests"]
    [code] = {chat.confirm(request).json()["voucher_code"] for _ in range(2)}
    if page:
        eventually(lambda: code in page.shown)
        assert page.shown.count("See the card.") == 1


def voucher_count(shop):
    return shop.query("SELECT count(*) FROM orders_voucher")[0][0]


def test_a_worker_killed_at_each_step_of_a_turn(shop, model, open_chat):
    deaths = [
        (when, str(commit)) for commit in range(1, COMMITS_IN_A_TURN + 1) for when in ("before", "after")
    ]
    emails = [f"customer{number}@example.com" for number in range(len(deaths) + 1)]
    shop.import_rows((email, number, 5, "10.00") for number, email in enumerate(emails, 1))
    url = shop.web().url
    chats = [RemoteChat(url, email) for email in emails]
    pages = list(map(open_chat, chats, emails))

    # Beat is not running yet, so each turn stays as its worker left it.
    for number, (chat, death) in enumerate(zip(chats, deaths, strict=False), 1):
        chat.post(f"return {number}")
        worker = shop.spawn([sys.executable, "-m", "tests.support.dying_worker", *death])
        assert worker.wait() == -signal.SIGKILL, worker.log
    in_mid_stream, worker = Pause(), shop.worker()
    model.will([chunk({"content": "Let me "}), in_mid_stream])
    chats[-1].post(f"return {len(chats)}")
    in_mid_stream.wait()
    worker.stop()
    assert [chat.read()["state"] for chat in chats].count("idle") == 1  # Killed after its last commit.

    shop.worker(wait=False)
    shop.beat()

    for chat, page in zip(chats, pages, strict=True):
        assert_answered_once(chat, page)
    assert voucher_count(shop) == len(chats)
    assert shop.query("SELECT count(*) FROM assistant_entry WHERE event = 'tool.called'") == [
        (2 * len(chats),)
    ]


def test_redis_flushed_stopped_and_restarted(shop, open_chat):
    shop.add_orders(EMAIL, *((number, 5, "10.00") for number in (1, 2, 3)))
    url = shop.web().url
    flushed, without, afterwards = (RemoteChat(url, EMAIL) for _ in range(3))
    pages = [open_chat(chat, EMAIL) for chat in (flushed, without, afterwards)]

    flushed.post("return 1")
    assert shop.redis.client.llen("turns") == 1
    shop.redis.client.flushall()
    shop.worker(wait=False)
    shop.beat()
    assert_answered_once(flushed, pages[0])

    shop.redis.stop()
    assert without.post("return 2").status_code == 202
    assert_answered_once(without)
    shop.query(FORGET_SWEEPS)
    degraded = {"status": "degraded", "database": True, "sweeper": True, "redis": False}
    eventually(lambda: httpx.get(f"{url}/readyz").json() == degraded)

    shop.redis.start()
    eventually(lambda: "RET-" in pages[1].shown)
    eventually(lambda: httpx.get(f"{url}/readyz").json()["status"] == "ok")
    afterwards.post("return 3")
    assert_answered_once(afterwards, pages[2])
    assert voucher_count(shop) == 3

    shop.processes[1].stop()  # With no worker to take them, beat's tasks show that it is back too.
    eventually(lambda: shop.redis.client.llen("periodic"))
    shop.query(FORGET_SWEEPS)
    unready = httpx.get(f"{url}/readyz")
    assert unready.status_code == 503 and "Check beat, and the worker" in unready.json()["cause"]
    shop.redis.stop()
    assert "Redis is down, and no worker" in httpx.get(f"{url}/readyz").json()["cause"]


def test_redis_full(shop):
    shop.worker()
    url = shop.web().url
    shop.redis.client.config_set("maxmemory", 1)
    assert RemoteChat(url, EMAIL).say("Hello")["messages"][-1]["text"] == "You said: Hello"
    eventually(lambda: httpx.get(f"{url}/readyz").json()["status"] == "degraded")


def test_postgresql_restarted_in_mid_turn(tmp_path, model, open_chat):
    with closing(PostgreSQL()) as postgresql, closing(Production(tmp_path, postgresql)) as shop:
        shop.environment |= model.environment
        shop.add_orders(EMAIL, (1, 5, "10.00"))
        url, pause = shop.serve().url, Pause()
        chat = RemoteChat(url, EMAIL)
        page = open_chat(chat, EMAIL)
        model.will(call("lookup_order", order_number="1"), [pause, *voucher_call("1")])
        chat.post("return 1")
        pause.wait()

        postgresql.crash()
        pause.release()
        assert chat.post("Not accepted").status_code == 503
        assert httpx.get(f"{url}/readyz", timeout=30).status_code == 503
        assert httpx.get(f"{url}/healthz").status_code == 200
        assert httpx.get(f"{url}/vouchers/RET-CODE/", cookies=page.cookies, timeout=30).status_code == 503
        assert "RET-CODE" not in shop.processes[-1].log
        postgresql.start()

        assert_answered_once(chat, page)
        assert (chat.texts("customer"), voucher_count(shop)) == (["return 1"], 1)
        shop.run("audit", "verify")


def test_a_web_process_killed(shop, model, open_chat):
    shop.add_orders(EMAIL, (1, 5, "10.00"))
    first, second, pause = shop.serve(), shop.web(), Pause()
    chat = RemoteChat(first.url, EMAIL)
    page = open_chat(chat, EMAIL)
    model.will([pause, *call("lookup_order", order_number="1")])
    chat.post("return 1", "the only message")
    pause.wait()

    first.stop()
    chat.url = page.url = second.url  # As a load balancer would.
    chat.post("return 1", "the only message")
    pause.release()

    assert_answered_once(chat, page)
    assert (chat.texts("customer"), voucher_count(shop)) == (["return 1"], 1)


def test_a_task_delivered_again_and_again(shop, model):
    shop.add_orders(EMAIL, (1, 5, "10.00"))
    chat, pause = RemoteChat(shop.web().url, EMAIL), Pause()
    model.will([pause, *call("lookup_order", order_number="1")])
    chat.post("return 1")
    task = shop.redis.client.lindex("turns", 0)

    def deliver_again():
        shop.redis.client.lpush("turns", *[task] * 5)
        eventually(lambda: not shop.redis.client.llen("turns"))

    shop.worker(wait=False)
    shop.worker()
    pause.wait()
    deliver_again()
    pause.release()
    chat.wait()
    deliver_again()

    assert_answered_once(chat)
    assert len(model.requests) == 3


def test_a_message_that_keeps_killing_its_worker_goes_to_staff(shop, model):
    chat, worker = RemoteChat(shop.web().url, EMAIL), shop.worker()
    shop.beat()

    def kill_the_worker(_body):
        worker.stop()
        # Spares the test the wait.
        shop.query("UPDATE assistant_conversation SET lease_until = now(), deadline = '2020-01-01'")
        worker.start()
        return []

    model.otherwise = kill_the_worker
    chat.post("Poison")
    assert chat.wait()["state"] == "with_staff"
    assert len(model.requests) == 3

    model.otherwise = return_flow
    assert RemoteChat(chat.url, EMAIL).say("Hello")["messages"][-1]["text"] == "You said: Hello"


def test_a_worker_that_is_asked_to_stop_finishes_its_turn(shop, model):
    chat, worker = RemoteChat(shop.web().url, EMAIL), shop.worker()
    model.will([lambda: os.kill(worker.pid, signal.SIGTERM), lambda: time.sleep(2), *say("Goodbye.")])
    chat.post("Hello")
    assert worker.wait() == 0
    assert chat.texts("assistant") == ["Goodbye."]
