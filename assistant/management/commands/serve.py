import logging
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils.translation import gettext as _

from assistant.demo import shop
from assistant.demo.history import making as history
from assistant.plumbing import live

logger = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 5
_ALL_ADDRESSES = ("0.0.0.0", "::")


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        live.dismiss_listeners()
        await super().shutdown(sockets)


class Command(BaseCommand):
    help = "Serve the chat, the API and the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # Listed for --help. The `comptoir` command takes it first, since it changes the settings.
        parser.add_argument("--demo", action="store_true", help="an invented shop, in its own data folder")
        parser.add_argument("--host", default=settings.HOST, help="default: %(default)s")
        parser.add_argument("--port", type=int, default=settings.PORT, help="default: %(default)s")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = _listen(host, port)
        name = "127.0.0.1" if host in _ALL_ADDRESSES else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        address = settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}"
        if settings.DEMO:
            shop.load(address)
        self._greet(address, host)
        if settings.DEMO and history.is_wanted():
            history.start_child()
        # SQLite's stays open: whenever its last connection closes, it writes its whole journal back.
        if settings.DATABASE_URL:
            connection.close()
        config = uvicorn.Config(
            "assistant.config.asgi:application",
            lifespan="on",
            log_config=None,
            access_log=False,  # A sign-in link carries its token in the address.
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        _allow_many_sockets()
        with suppress(KeyboardInterrupt):
            _Server(config).run([listener])

    def _greet(self, address: str, host: str) -> None:
        lines = [
            _("Comptoir is at %(address)s/") % {"address": address},
            _("Admin: %(address)s/admin/") % {"address": address},
            _("Model: %(model)s") % {"model": settings.MODEL},
            _("Data: %(folder)s") % {"folder": settings.DATA_DIR},
        ]
        if settings.DEMO:
            roles = {
                "agent": _("Staff"),
                "agent2": _("Staff"),
                "supervisor": _("Supervisor"),
                "operator": _("Operator"),
                "admin": _("Administrator"),
            }
            lines += ["", _("Demo logins (name / password):")]
            lines += [f"  {role:<15}{login} / {shop.PASSWORD}" for login, role in roles.items()]
            lines += [_("The shop is invented. Delete the data folder to start afresh.")]
            if history.is_wanted():
                lines += [_("Its past conversations are being invented. They take up to a minute to appear.")]
        elif not User.objects.filter(is_superuser=True).exists():
            lines += ["", _("There is no administrator yet. Create one with: comptoir createsuperuser")]
        if host in _ALL_ADDRESSES and not settings.PUBLIC_URL:
            lines += ["", _("To be reached by another name than localhost, set COMPTOIR_PUBLIC_URL.")]
        if settings.JSON_LOGS:
            logger.info(" ".join(filter(None, lines)))
        else:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()


def _allow_many_sockets() -> None:
    """Each open stream is a file, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows has no such module

        _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        message = _("Cannot listen on %(host)s:%(port)s (%(cause)s). Choose another --host or --port.")
        raise CommandError(message % {"host": host, "port": port, "cause": error}) from None
    # Accepted sockets inherit this. Without it, each small write can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
