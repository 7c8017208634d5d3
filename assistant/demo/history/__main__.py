"""The child process that `serve --demo` starts."""

import gc
import os
import signal
import sys
from threading import Thread

import django
from django.conf import settings


def _end_with_the_server() -> None:
    """Exit when the server closes our standard input. That is safe: each action is a transaction."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C stops the server, and that stops this.
    Thread(target=_end_with_the_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)  # Whoever is trying the demo comes first.
    gc.set_threshold(50_000)
    django.setup()
    if not settings.DEMO:
        sys.exit("Only the demo has an invented history.")
    from assistant.demo.history.making import make_once  # It needs the apps to be ready.

    make_once()
