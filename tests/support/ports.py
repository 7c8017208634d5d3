import os
import socket
from itertools import cycle

from tests.support.environment import ON_POSTGRESQL

# Below the range from which the system gives ports to clients, so a restarted server finds its own free.
_FIRST = 10_000 + (os.getpid() % 50 * 2 + ON_POSTGRESQL) * 200
_candidates = cycle(range(_FIRST, _FIRST + 200))


def free_port():
    while True:
        port = next(_candidates)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
