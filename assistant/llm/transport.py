"""Posts to a provider and yields the streamed body, under one deadline."""

import threading
import time
from collections.abc import Iterator
from functools import cache

import httpx

from assistant.llm.types import Failure, Json, ModelError

CONNECT_SECONDS = 10
_ssl_context = cache(httpx.create_ssl_context)
_local = threading.local()


def _client() -> httpx.Client:
    # A shared client stops at 100 calls, and a new one costs 40 ms unless its SSL context is shared.
    if not hasattr(_local, "client"):
        _local.client = httpx.Client(verify=_ssl_context())
    client: httpx.Client = _local.client
    return client


def stream_post(url: str, headers: dict[str, str], body: Json, timeout_seconds: float) -> Iterator[bytes]:
    deadline = time.monotonic() + timeout_seconds
    timeout = httpx.Timeout(timeout_seconds, connect=min(CONNECT_SECONDS, timeout_seconds))
    try:
        with _client().stream("POST", url, headers=headers, json=body, timeout=timeout) as response:
            if not response.is_success:
                raise _http_error(response)
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:  # Keep-alives would defeat the read timeout.
                    raise ModelError("The model did not finish in time.", Failure.UNREACHABLE)
                yield chunk
    except httpx.HTTPError as error:
        raise ModelError(
            f"The model could not be reached ({type(error).__name__}).", Failure.UNREACHABLE
        ) from None


def _http_error(response: httpx.Response) -> ModelError:
    detail = next(response.iter_bytes(), b"").decode(errors="replace")[:500]
    is_passing = response.status_code in (408, 409, 429) or response.is_server_error
    return ModelError(
        f"HTTP {response.status_code}: {detail}", Failure.PASSING if is_passing else Failure.REJECTED
    )
