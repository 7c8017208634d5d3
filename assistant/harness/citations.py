"""Which help articles a reply rests on. The links come from the search's result, never from the model."""

import re
from collections.abc import Sequence

from assistant import Json
from assistant.language import words
from assistant.language.llm.types import Message, ToolResult

LEAST_SHARED_WORDS = 0.5
MOST_SOURCES = 3
_NO_ANSWER = re.compile(
    r"(?:not|n.t|cannot|unable to) (?:find|know|say|mention|cover|have (?:that|this|any|the))|no information"
    r"|ne (?:sais|trouve|dispose|precise\w*|mentionne\w*|dit) (?:pas|rien)|(?:pas|rien) trouve"
    r"|(?:pas (?:d.|cette |l.)|aucune )information"
)


def quoted_in(reply: str, messages: Sequence[Message]) -> list[Json]:
    return _sources([passage for passage in _passages(messages) if passage["text"] in reply])


def used_in(reply: str, exchange: Sequence[Message]) -> list[Json]:
    """A reply that shares no words with any passage, as a translation would, rests on the best one."""
    best = [result["passages"][0] for result in _searches(exchange) if result.get("match") == "good"]
    used = [passage for passage in _passages(exchange) if _is_used(passage, reply)]
    return _sources(used or ([] if admits_no_answer(reply) else best[-1:]))


def admits_no_answer(reply: str) -> bool:
    return bool(_NO_ANSWER.search(words.fold(reply)))


def _searches(exchange: Sequence[Message]) -> list[Json]:
    return [each.content for each in exchange if isinstance(each, ToolResult) and each.name == "search_help"]


def _passages(messages: Sequence[Message]) -> list[Json]:
    return [passage for result in _searches(messages) for passage in result.get("passages", ())]


def _sources(passages: Sequence[Json]) -> list[Json]:
    """One for each article, which leads to its first passage."""
    sources: dict[str, Json] = {}
    for each in passages:
        sources.setdefault(each["url"].partition("#")[0], {"title": each["title"], "url": each["url"]})
    return list(sources.values())[:MOST_SOURCES]


def _is_used(passage: Json, reply: str) -> bool:
    if passage["url"].partition("#")[0] in reply:
        return True
    said, written = (set(words.terms(text, passage["language"])) for text in (reply, passage["text"]))
    return len(said & written) >= max(LEAST_SHARED_WORDS * min(len(said), len(written)), 2)
