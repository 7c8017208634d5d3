"""Starts the product's commands as forks of `fork_server.py`, since imports are most of a cold start."""

import atexit
import json
import os
import select
import socket
import subprocess
import sys
import threading
from functools import cache

from tests.support.environment import ROOT
from tests.support.waiting import eventually

_ENVIRONMENT = dict(os.environ)
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TMPDIR")


def start(command, *, env, stdout, stderr, **options):
    """As `subprocess.Popen`, in a session of its own."""
    if not options and _can_be_forked(command, env):
        return Fork(command, env, stdout, stderr)
    options = {"cwd": ROOT, "start_new_session": True} | options
    return subprocess.Popen(command, env=env, stdout=stdout, stderr=stderr, **options)


def _can_be_forked(command, environment):
    """Benchmarks run outside pytest, so they measure cold processes."""
    is_wanted = "PYTEST_CURRENT_TEST" in os.environ and not os.environ.get("COMPTOIR_TEST_COLD")
    is_ours = list(command[:2]) in ([sys.executable, str(ROOT / "manage.py")], [sys.executable, "-m"])
    needs_the_same_python = _read_at_start(environment) == _read_at_start(_ENVIRONMENT)
    return sys.platform == "linux" and is_wanted and is_ours and needs_the_same_python


def _read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


@cache
def _channel():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-m", "tests.support.fork_server", str(theirs.fileno())]
        server = subprocess.Popen(
            command, env=_ENVIRONMENT, cwd=ROOT, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
        )
    atexit.register(lambda: (ours.close(), server.wait()))
    return ours


class Fork:
    def __init__(self, command, environment, stdout, stderr):
        self.returncode, self._lock = None, threading.Lock()
        reading, writing = os.pipe()
        self._pipe = os.fdopen(reading, "rb", buffering=0)
        request = json.dumps([list(map(str, command[1:])), environment]).encode()
        socket.send_fds(_channel(), [request], [stdout.fileno(), stderr.fileno(), writing])
        os.close(writing)
        self.pid = int(self._pipe.readline())

    def poll(self):
        with self._lock:
            if self.returncode is None and select.select([self._pipe], [], [], 0)[0]:
                with self._pipe:
                    self.returncode = int(self._pipe.readline())
        return self.returncode

    def wait(self, timeout):
        eventually(lambda: self.poll() is not None, timeout)
        return self.returncode
