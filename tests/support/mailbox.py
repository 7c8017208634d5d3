"""A real SMTP server on loopback."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.ports import free_port


class Mailbox:
    def __init__(self, **tls):
        self.messages, self.passwords, self.refusal = [], [], ""
        options = {"authenticator": self._let_in, "auth_require_tls": False, **tls}
        self._server = Controller(
            self, hostname="127.0.0.1", port=free_port(), server_hostname="localhost", **options
        )
        self._server.start()
        self.url = f"smtp://127.0.0.1:{self._server.port}"

    def _let_in(self, _server, _session, _envelope, _mechanism, credentials):
        self.passwords.append(credentials.password)
        return AuthResult(success=True)

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @property
    def texts(self):
        return [message.get_body().get_content() for message in self.messages]

    def close(self):
        self._server.stop()
