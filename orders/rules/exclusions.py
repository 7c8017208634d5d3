"""Products for which the law gives no right to a change of mind. A fault is covered all the same."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from orders.characters import without_accents


def exclusion_of(sku: str, title: str, patterns_by_ground: Mapping[str, Sequence[str]]) -> str | None:
    """The ground of the first pattern that is the whole SKU or whole words of the title. Only `*` is wild."""
    for ground, patterns in patterns_by_ground.items():
        for pattern in patterns:
            escaped = pattern.casefold().replace("[", "[[]").replace("?", "[?]")
            is_sku = sku and fnmatchcase(sku.casefold(), escaped)
            if is_sku or fnmatchcase(f" {_words(title)} ", f"* {_words(pattern) or '#'} *"):
                return ground
    return None


def _words(text: str) -> str:
    letters = without_accents(text.casefold())
    return " ".join("".join(c if c.isalnum() or c == "*" else " " for c in letters).split())
