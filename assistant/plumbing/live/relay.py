"""Carries events to the streams that are open: directly when embedded, or through Redis."""

import json
import time
from functools import cache
from threading import Thread
from typing import Any

from django.conf import settings
from redis import RedisError

from assistant.plumbing import broker
from assistant.plumbing.live.listeners import deliver, nudge_everyone

RECONNECT_SECONDS = 1
PING_SECONDS = 5


def send(topic: str, kind: str, data: Any) -> None:
    if settings.REDIS_URL:
        broker.attempt(lambda redis: redis.publish(_channel(), json.dumps([topic, kind, data])))
    else:
        deliver(topic, kind, data)


def start_subscriber() -> None:
    """One subscription serves all of a web process's streams."""
    Thread(target=_subscribe_forever, name="subscriber", daemon=True).start()


@cache
def _channel() -> str:
    # Channels ignore the database number, which is what keeps two shops on one server apart.
    return f"comptoir:live:{broker.client().get_connection_kwargs().get('db', 0)}"


def _subscribe_forever() -> None:
    while True:
        try:
            _subscribe()
        except (RedisError, OSError):
            time.sleep(RECONNECT_SECONDS)


def _subscribe() -> None:
    with broker.client().pubsub() as subscription:
        subscription.subscribe(_channel())
        silences = 0
        while silences < 2:  # Not even the ping was answered, so the connection is dead.
            message = subscription.get_message(timeout=PING_SECONDS)
            silences = 0 if message else silences + 1
            if not message:
                subscription.ping()
            elif message["type"] == "message":
                deliver(*json.loads(message["data"]))
            elif message["type"] == "subscribe":  # What was published before now is lost.
                nudge_everyone()
