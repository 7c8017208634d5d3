"""Recognises a person's address and whole name in a text."""

import re
from dataclasses import dataclass
from functools import cached_property

from assistant.audit.finding.text_matching import folded
from orders.mailboxes import address_pattern

SHORTEST_SEARCH = 3
_START = r"(?:(?<![^\W_])|(?<=\\[nt]))"  # Also after a line break that is escaped, in JSON.


@dataclass(frozen=True)
class Names:
    email: str
    name: str

    @cached_property
    def address(self) -> re.Pattern[str]:
        """Not as part of another, as ana@example.com is of diana@example.com."""
        spelled = address_pattern(self.email)
        return re.compile(rf"{_START}(?<!\w[._+-]){spelled}(?![\w-]|\.\w)", re.IGNORECASE)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The address, or the whole name. A name of one word, such as Rose, would match too much."""
        words = self.name.split()
        if len(words) < 2:
            return self.address
        written = (f"(?:{re.escape(word)}|{re.escape(folded(word))})" for word in words)
        name = r"(?:[\s+_-]|%20)+".join(written)
        return re.compile(rf"{self.address.pattern}|{_START}{name}(?![^\W_])", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        """With any accents or none, as the audit log's search finds them."""
        return bool(self.pattern.search(text) or self.pattern.search(folded(text)))

    def were_sought_by(self, typed: str) -> bool:
        """Whether this is nothing but words of their name, or of their address before the @."""
        words = set(re.findall(r"\w+", folded(typed)))
        own = set(re.findall(r"\w+", folded(f"{self.name} {self.email.partition('@')[0]}")))
        return len(typed.strip()) >= SHORTEST_SEARCH and bool(words) and words <= own
