import json

import httpx
from celery import current_app
from prometheus_client.parser import text_string_to_metric_families

from tests.support.customers import RemoteChat, token
from tests.support.production import METRICS_TOKEN
from tests.support.scripted import DONE, HttpError, chunk
from tests.support.shop import EMAIL
from tests.support.waiting import eventually

PUBLIC = "https://help.example.com"


def scrape(url):
    text = httpx.get(f"{url}/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}


def test_metrics_and_logs_tell_of_a_turn_but_not_of_its_words(shop, model):
    shop.add_orders(EMAIL, (1, 1, "240.00"))
    web = shop.web()
    chat = RemoteChat(web.url, EMAIL)
    chat.post("return 1 MARKER")
    assert scrape(web.url).items() >= {"comptoir_queue_depth turns": 1, "comptoir_waiting_turns": 1}.items()

    worker = shop.worker()
    chat.confirm(chat.wait()["requests"][0])
    before = scrape(web.url)
    usage = b'data: {"choices": [], "usage": {"prompt_tokens": 70, "completion_tokens": 5}}\n\n'
    model.will(HttpError(500, "Cannot answer MARKER"), [chunk({"content": "MARKER"}, "stop"), usage, DONE])
    chat.say("MARKER")

    figures = eventually(lambda: (found := scrape(web.url))["comptoir_turn_seconds_count"] == 2 and found)
    assert figures["comptoir_first_token_seconds_count"] == 2
    tokens = [f"comptoir_tokens_total {kind}" for kind in ("input", "output")]
    assert [figures[name] - before[name] for name in tokens] == [70, 5]
    assert figures["comptoir_errors_total model"] == figures["comptoir_waiting_approvals"] == 1
    assert figures["comptoir_oldest_waiting_approval_seconds"] > 0
    assert httpx.get(f"{web.url}/metrics").status_code == 401
    for process in (web, worker):
        assert chat.id in [json.loads(line).get("conversation_id") for line in process.log.splitlines()]
        assert "MARKER" not in process.log
        assert EMAIL not in process.log


def test_each_kind_of_work_has_its_own_queue(shop):
    for queue in ("turns", "mail", "indexing", "sync"):
        assert current_app.amqp.router.route({}, f"{queue}.anything")["queue"].name == queue
    shop.redis.client.lpush("sync", *["a long import"] * 1000)
    shop.worker("--queues=turns,periodic")
    assert RemoteChat(shop.web().url, EMAIL).say("Hello")["state"] == "idle"
    assert shop.redis.client.llen("sync") == 1000


def test_limits_are_shared_between_processes(shop):
    shop.environment |= {"COMPTOIR_MESSAGES_PER_CUSTOMER": "3", "COMPTOIR_STREAMS_PER_CUSTOMER": "1"}
    one, other = (RemoteChat(shop.web().url, EMAIL) for _ in range(2))
    assert [chat.post("Hello").status_code for chat in (one, other, one, other, one)] == [
        202,
        202,
        202,
        429,
        429,
    ]

    with httpx.Client() as browser:
        browser.get(f"{one.url}/chat/", params={"token": token(lang="fr")})

        def second_stream():
            with browser.stream("GET", f"{other.url}/chat/{other.id}/events/") as stream:
                return stream.status_code, stream.is_error and stream.read().decode()

        with browser.stream("GET", f"{one.url}/chat/{one.id}/events/"):
            status, message = second_stream()
            assert (status, "Trop de conversations" in message) == (429, True)
        eventually(lambda: second_stream()[0] == 200)


def test_it_works_behind_a_tls_proxy(shop):
    shop.environment |= {"COMPTOIR_PUBLIC_URL": PUBLIC, "COMPTOIR_MESSAGES_PER_ADDRESS": "1"}
    assert "no issues (0 silenced)" in shop.run("check", "--deploy", "--fail-level=WARNING").stdout
    url, distrustful = shop.web().url, shop.web(COMPTOIR_TRUSTED_PROXIES="192.0.2.1").url
    proxied = {"Host": "help.example.com", "X-Forwarded-Proto": "https", "Origin": PUBLIC}
    jar = {}

    def send(method, path, client="198.51.100.1", **options):
        cookie = "; ".join(map("=".join, jar.items()))
        headers = proxied | {"X-Forwarded-For": client, "X-CSRFToken": jar.get("comptoir_csrf", "")}
        response = httpx.request(
            method, url + path, headers=headers | ({"Cookie": cookie} if jar else {}), **options
        )
        jar.update(response.cookies)
        return response

    entered = send("GET", f"/chat/?token={token()}")
    assert "Secure" in entered.headers["Set-Cookie"]
    assert "max-age" in entered.headers["Strict-Transport-Security"]
    page = send("GET", "/chat/").headers["Location"]
    assert send("GET", page).status_code == 200
    clients = ["198.51.100.1", "203.0.113.9, 198.51.100.1", "198.51.100.2"]
    posted = [send("POST", f"{page}messages/", client, data={"text": "Hi"}).status_code for client in clients]
    assert posted == [202, 429, 202]

    assert httpx.get(f"{distrustful}/chat/", headers=proxied).headers["Location"] == f"{PUBLIC}/chat/"
    assert httpx.get(f"{url}/readyz", headers={"Host": "10.0.0.7"}).json()["database"]


def test_a_database_without_its_tables_stops_the_start(production):
    empty = production.postgresql.url(production.postgresql.new_database())
    assert "Run: comptoir migrate" in production.run("worker", check=False, DATABASE_URL=empty).stderr


def test_a_wrong_redis_password_stops_the_start_and_a_short_secret_fails_the_check(production):
    wrong = production.redis.url.replace("//", "//nobody:wrong@")
    assert "REDIS_URL: check its password" in production.run("serve", check=False, REDIS_URL=wrong).stderr
    assert "COMPTOIR_AUDIT_KEY is short" in production.run("check", "--deploy", COMPTOIR_AUDIT_KEY="x").stderr
