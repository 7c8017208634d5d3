"""A server's own words, made fit to show."""

import unicodedata

from assistant.language.llm.rendering import neutralised

_SELECTORS = range(0xE0100, 0xE01F0)


def visible(text: str) -> str:
    """A model reads characters that a page does not draw. It must read only what the admin could."""
    return neutralised("".join("�" if _is_hidden(each) else each for each in text.replace("\r\n", "\n")))


def _is_hidden(character: str) -> bool:
    is_control = unicodedata.category(character).startswith("C") and character not in "\n\t"
    return is_control or ord(character) in _SELECTORS
