import signal
import stat

import httpx
import pytest

from tests.support.customers import RemoteChat, token
from tests.support.links import open_link


def test_serve_is_safe_by_default(embedded):
    del embedded.environment["COMPTOIR_SHOP_SECRET"], embedded.environment["COMPTOIR_AUDIT_KEY"]
    web = embedded.serve()

    assert "createsuperuser" in web.log
    assert "<strong>Guest</strong>" in httpx.get(web.url, follow_redirects=True).text
    assert [httpx.get(web.url + path).status_code for path in ("/demo/shop/", "/demo/mail/")] == [404, 404]
    assert "DEBUG" not in httpx.get(f"{web.url}/nowhere/").text
    assert httpx.get(f"{web.url}/chat/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert httpx.get(f"{web.url}/static/admin/css/base.css").is_success
    secrets = list((embedded.folder / "data" / "secrets").iterdir())
    assert len({path.read_text() for path in secrets}) == 3
    assert {stat.S_IMODE(path.stat().st_mode) for path in secrets} == {0o600}

    link = embedded.run("chat_link", "ana@example.com", "--port", web.url.rpartition(":")[2]).stdout.strip()
    with httpx.Client(follow_redirects=True) as browser:
        assert "AI assistant" in open_link(browser, link).text


def test_demo_logins_exist_only_under_demo(embedded):
    web = embedded.web("--demo", DATABASE_URL="postgres://127.0.0.1:1/the-real-shop")
    assert httpx.get(f"{web.url}/readyz").status_code == 200
    assert all(text in web.log for text in (web.url, "agent / comptoir-demo", "operator / comptoir-demo"))
    assert embedded.python("from django.contrib.auth.models import User; print(User.objects.count())") == "0"

    misuse = embedded.run("serve", check=False, COMPTOIR_DATA_DIR=str(embedded.folder / "data" / "demo"))
    assert misuse.returncode == 1
    assert "holds the demo" in misuse.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COMPTOIR_MODEL", "gpt"),
        ("COMPTOIR_MODEL", "compatible:no-url"),
        ("COMPTOIR_MODEL_URL", "localhost:8080"),
        ("COMPTOIR_MODEL_PRICES", "cheap"),
        ("COMPTOIR_PUBLIC_URL", "help.example.com"),
        ("COMPTOIR_PUBLIC_URL", "https://example.com/help"),
        ("COMPTOIR_TRUSTED_PROXIES", "nginx"),
        ("DATABASE_URL", "mysql://shop:hunter2@127.0.0.1/shop"),
        ("DATABASE_URL", "postgres://shop:hunter2@127.0.0.1:port/shop"),
        ("DATABASE_URL", "postgres://shop:hunter2@127.0.0.1:1/shop"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:1/0"),
        ("COMPTOIR_TIME_ZONE", "Paris"),
        ("COMPTOIR_TURN_SECONDS", "soon"),
        ("COMPTOIR_DATA_DIR", "/dev/null/data"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_its_name(embedded, name, value):
    done = embedded.run("serve", check=False, SECRET_KEY="set", **{name: value})
    assert done.returncode == 1
    assert name in done.stderr
    assert "Traceback" not in done.stderr
    assert "hunter2" not in done.stderr


def test_production_makes_up_no_secret(embedded):
    done = embedded.run("check", check=False, DATABASE_URL="postgres://127.0.0.1:1/shop")
    assert "SECRET_KEY: with DATABASE_URL it must be set" in done.stderr


def test_one_server_takes_odd_requests_and_stops_with_a_stream_open(product):
    web = product.serve()
    chat = RemoteChat(web.url, "ana@example.com")
    messages, events = (
        f"{web.url}/api/v1/conversations/{chat.id}/messages",
        f"{web.url}/chat/{chat.id}/events/",
    )

    assert (
        httpx.post(messages, content=iter([b'{"text":', b' "Hi"}']), headers=chat.headers).status_code == 202
    )
    assert httpx.post(messages, content=b"x" * 5_000_000, headers=chat.headers).status_code == 413
    assert "Choose another" in product.run("serve", "--port", web.url.rpartition(":")[2], check=False).stderr

    with httpx.Client() as browser:
        assert browser.get(events).status_code == 401
        browser.get(f"{web.url}/chat/", params={"token": token("ben@example.com")})
        assert browser.get(events).status_code == 404
        browser.get(f"{web.url}/chat/", params={"token": token("ana@example.com")})
        with browser.stream("GET", events) as stream:
            lines = stream.iter_lines()
            assert next(lines) == "event: changed"
            web.stop(signal.SIGTERM)
            list(lines)  # Would raise if the stream were cut, not ended.
    assert "Traceback" not in web.log
