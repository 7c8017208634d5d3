"""Against real SMTP servers on loopback, with certificates."""

from contextlib import ExitStack, closing

import pytest
from django.core.mail import EmailMessage

from assistant.config import environment
from assistant.customers.mail import sending
from assistant.plumbing import jobs
from tests.support.certificates import Authority
from tests.support.mailbox import Mailbox

both_ways = pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])


@pytest.fixture
def server(tmp_path, settings, monkeypatch):
    authority = Authority(tmp_path)

    def start(scheme, certified="127.0.0.1", *, is_trusted=True):
        option = "ssl_context" if scheme == "smtp+ssl" else "tls_context"
        options = {option: authority.server_context(certified)} if certified else {}
        mailbox = servers.enter_context(closing(Mailbox(**options)))
        url = mailbox.url.replace("smtp://", f"{scheme}://shop:hunter2@")
        monkeypatch.setenv("EMAIL_URL", url + (f"?ssl_ca_certs={authority.path}" if is_trusted else ""))
        for name, value in environment.mail_server("EMAIL_URL").items():
            setattr(settings, name, value)
        return mailbox

    with ExitStack() as servers:
        yield start


def send():
    sending._deliver(EmailMessage("Voucher", "Hello", "help@example.com", ["ana@example.com"]))


@both_ways
def test_a_trusted_server_gets_the_password_and_the_mail(server, scheme):
    mailbox = server(scheme)
    send()
    assert (mailbox.passwords, len(mailbox.messages)) == ([b"hunter2"], 1)


@both_ways
@pytest.mark.parametrize(
    ("certified", "is_trusted", "cause"),
    [("127.0.0.1", False, "issuer"), ("mail.example.com", True, "mismatch")],
)
def test_a_bad_certificate_gets_nothing_and_is_named(server, scheme, certified, is_trusted, cause):
    mailbox = server(scheme, certified, is_trusted=is_trusted)
    with pytest.raises(jobs.TryAgain, match=f"certificate.*{cause}"):
        send()
    assert mailbox.passwords == mailbox.messages == []


def test_a_server_that_offers_no_starttls_gets_no_password(server):
    mailbox = server("smtp+tls", certified=None)
    with pytest.raises(jobs.TryAgain, match="STARTTLS"):
        send()
    assert mailbox.passwords == mailbox.messages == []
