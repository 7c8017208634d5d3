"""Removes from a model's text the codes and links that come from no record.

It decides word by word, from what went before, so a streamed draft shows nothing that the stored reply
will lack. It also lists the addresses that it let through, which alone become links on the page.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.harness.assertions.offers import products_in
from assistant.harness.codes_and_links import (
    LINK,
    OUR_CODE,
    WORD,
    Code,
    address_key,
    as_code,
    as_it_reads,
    link_key,
)
from assistant.harness.prompts import EXAMPLES_TITLE
from assistant.integrations.tool_servers.definitions import LOCAL_NAME
from assistant.language.llm.types import CustomerMessage, Fact, Message, Prompt, Reply, ToolCall, ToolResult
from assistant.tools import REGISTRY

_PLAIN_WORD = re.compile(r"[A-Za-z][a-zà-ÿ]{0,30}[.,]?")  # Most words, and never a code or a link.
_HARMLESS_START = re.compile(r"[^\d@/:.-]*[.:]?")
_TARGET = re.compile(r"(?<=\]\()(?=[^)]*[/:.#])(?:[^()]|\([^()]*\))+")  # Of a Markdown link.
_WRITTEN_BY_A_MODEL = ("task", "reply_withheld")
MAX_WORD_CHARACTERS = 500
MAX_LABEL_CHARACTERS = 300


class OutputGuard:
    def __init__(self, prompt: Prompt, language: str) -> None:
        self._prompt, self._language = prompt, language
        self._safe = self._unfinished = self._recent = ""
        self.removed = 0
        self.links: list[str] = []  # As the records spell them.

    def clean(self, text: str) -> str:
        return self.stream(f"{text} ").removesuffix(" ")

    def vouch_for(self, text: str) -> str:
        """For what code adds from the records: its links can be clicked too."""
        for link in LINK.findall(as_it_reads(text)):
            self._note_link(link)
        return text

    def stream(self, piece: str) -> str:
        """All that can be shown so far. A word that may yet become a code or link is held back."""
        *finished, self._unfinished = re.split(r"(\s+)", self._unfinished + piece)
        for word, space in zip(finished[::2], finished[1::2], strict=True):
            self._safe += self._guard(word) + space
            if self.removed and ")" in word:
                self._keep_label()
            self._recent = f"{self._recent}{as_it_reads(word)} "[-80:]
        start = as_it_reads(self._unfinished)
        is_harmless = _HARMLESS_START.fullmatch(start) and not re.search("[A-Z]{2}", start)
        return self._safe + self._unfinished if is_harmless else self._safe

    def _guard(self, word: str) -> str:
        if _PLAIN_WORD.fullmatch(word):
            return word
        word = word.replace("![", "[")  # No image, even for a client that renders Markdown.
        if len(word) > MAX_WORD_CHARACTERS and word.isascii():  # No word, and slow to search.
            return word if word in self._trusted_text else self._remove(is_link=True)
        word = _TARGET.sub(lambda target: self._checked_target(target[0]), word)
        plain, removed_before = as_it_reads(word), self.removed
        parts, end = [], 0
        for link in LINK.finditer(plain):
            parts += [self._without_codes(plain[end : link.start()]), self._checked_link(link[0])]
            end = link.end()
        parts.append(self._without_codes(plain[end:]))
        return word if self.removed == removed_before else "".join(parts)

    def _checked_link(self, link: str) -> str:
        is_own_address = "@" in link and "/" not in link and link_key(link) in self._typed
        if not (is_own_address or link_key(link) in self._trusted):
            return self._remove(is_link=True)
        self._note_link(link)
        return link

    def _checked_target(self, target: str) -> str:
        """Whatever stands there is an address, even a bare path."""
        address = as_it_reads(target).strip("<>")
        return target if self._note_link(address) or LINK.fullmatch(address) else self._remove(is_link=True)

    def _note_link(self, link: str) -> bool:
        known = self._addresses.get(link_key(link), [])
        self.links += [each for each in known if each not in self.links]
        return bool(known)

    def _keep_label(self) -> None:
        """A Markdown link that has just lost its address becomes its label, then the mark."""
        mark = self._mark(is_link=True)
        gone = re.escape(mark)
        label = rf"(?:{gone}|[^\[\]\n]){{0,{MAX_LABEL_CHARACTERS}}}"
        start = max(len(self._safe) - MAX_LABEL_CHARACTERS - MAX_WORD_CHARACTERS, 0)
        self._safe = self._safe[:start] + re.sub(
            rf'\[({label})\]\(<?{gone}>?(?: "[^"\n]*")?\)',
            lambda link: f"{link[1].removesuffix(mark).strip()} {mark}".lstrip(),
            self._safe[start:],
        )

    def _without_codes(self, text: str) -> str:
        def checked(word: re.Match[str]) -> str:
            return (
                self._remove(is_link=False) if self._is_invented(word[0], text[: word.start()]) else word[0]
            )

        return WORD.sub(checked, text)

    def _is_invented(self, word: str, before: str) -> bool:
        code = as_code(word, self._recent + before[-80:])
        if code == Code.NO:
            return False
        if word.casefold() in (self._known_to_the_shop if OUR_CODE.match(word) else self._trusted):
            return False
        return code == Code.VOUCHER or word.casefold() not in self._typed

    def _remove(self, *, is_link: bool) -> str:
        self.removed += 1
        return self._mark(is_link=is_link)

    def _mark(self, *, is_link: bool) -> str:
        with translation.override(self._language):
            return _("[link removed]") if is_link else _("[code removed]")

    @cached_property
    def _messages(self) -> list[Message]:
        return list(_without_echoed_links(self._prompt.messages))

    @cached_property
    def _trusted_text(self) -> str:
        return self._records_among(map(_records, self._messages))

    @cached_property
    def _trusted(self) -> set[str]:
        return _codes_and_links(self._trusted_text)

    @cached_property
    def _known_to_the_shop(self) -> set[str]:
        """A server can give a link or a label's number, but no voucher: a web page can say anything."""
        messages = filterfalse(_is_from_a_server, self._messages)
        return _codes_and_links(self._records_among(map(_without_product_text, messages)))

    @cached_property
    def _addresses(self) -> dict[str, list[str]]:
        """Those that may be clicked, by key. Without a public address, a help page has only a path."""
        text, help_path = (
            self._records_among(map(_without_product_text, self._messages)),
            reverse("chat:help"),
        )
        found: dict[str, list[str]] = {}
        for word in dict.fromkeys(each for each in text.split() if len(each) <= MAX_WORD_CHARACTERS):
            for address in [word] if word.startswith(help_path) else LINK.findall(word):
                found.setdefault(address_key(address), []).append(address.rstrip("*`"))
        return found

    def _records_among(self, records: Iterable[Any]) -> str:
        shops_own = self._prompt.system.partition(EXAMPLES_TITLE)[0]
        return "\n".join([shops_own, *_strings(list(records))])

    @cached_property
    def _typed(self) -> set[str]:
        messages = (each for each in self._messages if _may_be_typed(each))
        return _codes_and_links("\n".join(_strings([asdict(each) for each in messages])))


def _without_echoed_links(messages: Iterable[Message]) -> Iterator[Message]:
    """A shop's or a server's tool may give back what the model sent it, which vouches for no link."""
    sent: set[str] = set()

    def unless_sent(word: str) -> str:
        return "" if sent & _links_in(word) else word

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(cleaned, value))
        return " ".join(map(unless_sent, value.split())) if isinstance(value, str) else value

    for message in messages:
        match message:
            case Reply(_, calls):
                sent.update(*(_links_in(word) for call in calls for word in _words_of(call)))
            case ToolResult(_, name, content) if sent and not _is_built_in(name):
                message = replace(message, content=cleaned(content))
            case Fact("tool_result", data) if sent:
                message = replace(message, data=cleaned(data))
        yield message


def _words_of(call: ToolCall) -> list[str]:
    try:
        return " ".join(_strings(json.loads(call.arguments))).split()
    except (ValueError, RecursionError):  # Such a call reached no tool.
        return []


def _links_in(word: str) -> set[str]:
    return set(map(link_key, LINK.findall(as_it_reads(word)))) if len(word) <= MAX_WORD_CHARACTERS else set()


def _is_built_in(name: str) -> bool:
    return name in REGISTRY and REGISTRY[name].is_built_in


def _may_be_typed(message: Message) -> bool:
    is_history = isinstance(message, ToolResult) and message.name == "search_history" and not message.is_error
    is_record = isinstance(message, Fact) and message.kind not in _WRITTEN_BY_A_MODEL
    return is_history or is_record or isinstance(message, CustomerMessage)


def _records(message: Message) -> Any:
    """What the shop vouches for. A model writes notes, and an error's message can quote its arguments."""
    match message:
        case ToolResult(_, "search_history", content):  # Typing a code last week does not make it real.
            return [each for each in content.get("passages", []) if _is_from_staff(each)]
        case ToolResult(_, "calculate" | "delegate" | "remember", _):  # A model's words, or the customer's.
            return None
        case ToolResult(_, "search_products", _) if _is_built_in(message.name):  # The rest quotes the query.
            return [[each.get(key) for key in ("title", "url", "variants")] for each in products_in(message)]
        case ToolResult(_, _, content):
            return {
                key: value for key, value in content.items() if not (message.is_error and key == "message")
            }
        case Fact("summary", summary):
            return {
                key: value
                for key, value in summary.items()
                if not key.startswith(("customer_", "assistant_"))
            }
        case Fact(kind, data) if kind not in ("notes", "attachment", *_WRITTEN_BY_A_MODEL):
            return data
    return None


def _without_product_text(message: Message) -> Any:
    """A buyer or a supplier wrote a title or an address. It can be repeated, but is no voucher or link."""
    match message:
        case Fact("orders", content) | ToolResult(_, "list_orders" | "lookup_order", content):
            orders = (each for each in content.get("orders", [content]) if isinstance(each, dict))
            return [
                order | {"lines": None, "items": None, "message": None, "address": None} for order in orders
            ]
        case ToolResult(_, "search_products", _) if _is_built_in(message.name):
            return [each.get("url") for each in products_in(message)]
    return _records(message)


def _is_from_a_server(message: Message) -> bool:
    match message:
        case ToolResult(_, name, _) | Fact("tool_result", {"tool": name}):
            return bool(LOCAL_NAME.fullmatch(str(name)))
    return False


def _is_from_staff(passage: Any) -> bool:
    return isinstance(passage, dict) and passage.get("role") == "staff"  # A cut list ends with a marker.


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _codes_and_links(text: str) -> set[str]:
    plain = " ".join(word for word in map(as_it_reads, set(text.split())) if len(word) <= MAX_WORD_CHARACTERS)
    codes = set(WORD.findall(plain.casefold()))
    groups = {group for code in codes for group in code.split("-")}  # A code may be spelled out with spaces.
    return codes | groups | set(map(link_key, LINK.findall(plain)))
