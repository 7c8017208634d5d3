"""Tells from a provider's error what kind of failure it is, and so what is worth doing next."""

import json
import re
from collections.abc import Mapping
from typing import Any

from assistant import Json
from assistant.language.llm.delays import asked_delay, reset_delay
from assistant.language.llm.types import Failure, ModelError

# Providers share no codes, and most of these arrive as a plain 400. The first match wins.
_BY_WORDS = {
    Failure.NO_CREDIT: r"insufficient_quota|billing_error|credit balance is too low|insufficient balance",
    Failure.OVERFLOW: (
        r"context_length_exceeded|maximum context length|exceed_context_size_error|prompt is too long"
        r"|input token count.{0,80}exceeds|exceeds? (?:the )?(?:available )?context"
        r"|maximum (?:model|prompt) length|request[ _]too[ _]large"
    ),
    Failure.KEY_REJECTED: (
        r"api_key_invalid|invalid_api_key|authentication_error|api key (?:not valid|expired)|valid api key"
    ),
    Failure.NOT_FOUND: r"model_not_found|not_found_error|invalid_model|model not exist|not a valid model",
    Failure.UNUSABLE: r"tool_use_failed|output_parse_failed|json_validate_failed",
    Failure.REJECTED: r"requires moderation|content_filter|invalid_prompt",
}
_BY_STATUS = {
    401: Failure.KEY_REJECTED,
    402: Failure.NO_CREDIT,
    403: Failure.KEY_REJECTED,
    404: Failure.NOT_FOUND,
    405: Failure.NOT_FOUND,
    408: Failure.PASSING,
    409: Failure.PASSING,
    413: Failure.OVERFLOW,  # From Groq, when one request is over a minute's allowance of tokens.
    429: Failure.PASSING,
}
_BY_STATUS_CLASS = {3: Failure.NOT_FOUND, 5: Failure.PASSING}  # Redirects are not followed with the key.
_BY_FINISH_REASON = {
    Failure.OVERFLOW: r"model_length|context_window",
    Failure.UNUSABLE: r"length|max_\w*tokens|pause_turn|schema_enforcement|malformed|incomplete",
    Failure.REJECTED: r"filter|refusal|safety|recitation|prohibited|blocklist|sensitive",
    Failure.PASSING: r"error|failed|abort|cancel|timeout|insufficient_system_resource",
}


def http_error(status: int, headers: Mapping[str, str], body: str) -> ModelError:
    try:
        error = _unwrapped(json.loads(body))
    except (ValueError, RecursionError):
        error = {}
    words = _words(error) or body
    delay = asked_delay(headers, _quoted(error) or body)
    if delay is None and status == 429:
        delay = reset_delay(headers)
    failure = _obeying(headers.get("x-should-retry"), _failure(status, words, delay))
    return ModelError(f"HTTP {status}: {words}", failure, retry_after_seconds=delay)


def stream_error(reported: Any) -> ModelError:
    """An error that came after HTTP 200. The request was accepted, so by default it is worth another try."""
    error = _unwrapped(reported)
    words = _words(error)
    implied = 400 if error.get("type") == "invalid_request_error" else 500
    codes = (str(error.get(key)) for key in ("status_code", "code"))
    status = next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), implied)
    delay = asked_delay({}, _quoted(error))
    failure = _failure(status, words, delay)
    return ModelError(f"The provider reported an error: {words}", failure, retry_after_seconds=delay)


def finish_failure(reason: str) -> Failure | None:
    """None if a reply that ends for this reason is whole."""
    return _first_match(_BY_FINISH_REASON, reason)


def _unwrapped(body: Any) -> Json:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        body = body["error"]
    return body if isinstance(body, dict) else {"message": body}


def _words(error: Json) -> str:
    # Not the whole error: Groq's holds what the model wrote, which could pass for any failure.
    keys = ("message", "error", "detail", "type", "code", "status", "details", "metadata")
    words = [str(error[key]) for key in keys if error.get(key)]
    return " | ".join([*words, *([f"param: {error['param']}"] if error.get("param") else [])])


def _quoted(error: Json) -> str:
    """The error's message, with any field of its own about retrying."""
    fields = (f" | {key}: {value}" for key, value in error.items() if key.lower().startswith("retry"))
    return _words(error) + "".join(fields)


def _failure(status: int, words: str, delay: float | None) -> Failure:
    by_words = _first_match(_BY_WORDS, words)
    by_status = _BY_STATUS.get(status) or _BY_STATUS_CLASS.get(status // 100, Failure.REJECTED)
    # A limit for the minute is often worded as a matter of quota or billing. An empty account names no delay.
    if delay is not None and by_status == Failure.PASSING and by_words != Failure.OVERFLOW:
        return Failure.PASSING
    return by_words or by_status


def _first_match(patterns: dict[Failure, str], words: str) -> Failure | None:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, words.lower())), None)


def _obeying(should_retry: str | None, failure: Failure) -> Failure:
    if should_retry == "true" and failure != Failure.OVERFLOW:
        return Failure.PASSING
    if should_retry == "false" and failure == Failure.PASSING:
        return Failure.REJECTED
    return failure
